"""Semantics Lab: train, explain and explore word embeddings. See docs/api.md.

__init__.pyi lists the public names. Each is imported on first use, so `import semantics` is quick,
and `semantics.core` runs with only NumPy and SciPy installed.
"""

import ast
from importlib import import_module
from pathlib import Path
from typing import Any

_STUB = ast.parse(Path(__file__).with_suffix(".pyi").read_text("utf-8"))
_HOMES = {alias.name: line.module for line in _STUB.body for alias in line.names}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'semantics' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"semantics.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return list(__all__)
