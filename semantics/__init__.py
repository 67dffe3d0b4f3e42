"""Semantics Lab: train, explain and explore word embeddings. See docs/api.md.

__init__.pyi lists the public names. Each is imported on first use, so `import semantics` is quick.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
