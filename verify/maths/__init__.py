"""The mathematics of the paper. It reads no files, and knows of no options and no terminal."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
