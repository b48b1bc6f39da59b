"""Program (7): the least network that fits some data. proofs/recover.md has the arguments."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
