"""Codes of ±1 vectors, the packings of tensors that they give, and the lower bound on samples."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
