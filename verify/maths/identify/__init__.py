"""Whether a design tells apart all tensors of rank at most r. proofs/prop_3_1.md has the arguments.

`schedule.decide` answers a `Question` by giving turns to the routes in the table of `routes`.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
