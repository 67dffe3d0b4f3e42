"""A library that is missing or does not load costs only the features that need it.

Such libraries are imported on first use. The pages, the jobs and the command line run inside
`explaining`, which turns a failed import into a message with a remedy. Code that has another way
to do its work asks `problem` first.
"""

import ctypes
import os
import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from traceback import walk_tb

from semantics.errors import InputError

PARSER = "en_core_web_sm"
NEURAL, PARSE = ("jax", "optax"), ("spacy", PARSER)  # what the two optional parts need
_OURS = ("semantics", "server", "pages", "__main__")


class LibraryError(InputError):
    """A library is missing or does not load. The message names it and gives the remedy."""


@contextmanager
def explaining() -> Iterator[None]:
    """Raise a LibraryError in place of any error that comes from importing a library."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # a binary that does not load may raise any kind
        if name := _being_imported(error):
            raise LibraryError(_message(name, error)) from error
        raise


@cache
def problem(name: str) -> str:
    """Import a library. Returns the message for its failure, or "" if it loads."""
    try:
        with explaining():
            import_module(name)
    except LibraryError as error:
        return str(error)
    return ""


def missing(*names: str) -> str:
    """The message for the first that is not installed, or "". It imports none, so is quick."""
    return next((_message(name) for name in names if not find_spec(name)), "")


def require(*names: str) -> None:
    if message := missing(*names):
        raise LibraryError(message)


def _being_imported(error: Exception) -> str:
    """The library whose import raised the error, or "" if it has another cause."""
    frames = [f for f, _ in walk_tb(error.__traceback__) if f.f_code.co_name == "<module>"]
    names = [f.f_globals["__name__"] for f in frames if f.f_globals.get("__spec__")]
    names.append(error.name if isinstance(error, ImportError) else "")
    libraries = (name.partition(".")[0] for name in names if name)
    return next((name for name in libraries if name not in _OURS), "")


def _message(name: str, cause: Exception | None = None) -> str:
    said = str(cause).strip().partition("\n")[0][:200]
    state = f"did not load ({said})" if cause and find_spec(name) else "is not installed"
    if cause is None or isinstance(cause, ModuleNotFoundError):
        remedy = _no_wheel(name) or f"Stop the app, and in its folder run: {_command(name)}"
    elif sys.platform == "win32":
        remedy = "Install the latest Microsoft Visual C++ Redistributable (x64), and start again."
    else:
        remedy = "Stop the app, delete .venv in its folder, and install it again."
    return f"This needs the library {name}, which {state}. {remedy}"


def _command(name: str) -> str:
    """An environment that `uv run` made has no pip."""
    extra = "neural" if name in NEURAL else "parse" if name in PARSE else ""
    if "UV" in os.environ:
        command, python = "uv sync --inexact" + (extra and f" --extra {extra}"), "uv run python"
    else:
        command, python = f'pip install ".[{extra}]"' if extra else "pip install .", "python"
    return command + (f", and then: {python} -m spacy download {PARSER}" if name in PARSE else "")


def _no_wheel(name: str) -> str:
    """Why the markers in pyproject.toml leave it out on this system, or "" if they do not."""
    if platform.system() != "Darwin":
        return ""
    if name in NEURAL and platform.machine() == "x86_64":
        return "It has no version for Intel Macs. Use another computer for this step."
    if name == "onnxruntime" and platform.release().startswith("21."):
        return "On macOS 12 it needs Python 3.12. Start the app with start-mac.command."
    return ""


def _borrow_cpp_runtime() -> None:
    """numba, gensim and fastText expect Windows to have Microsoft's C++ library, and a student may
    not be allowed to install it. scikit-learn has a copy, which serves them all once it is loaded.
    """
    if sys.platform == "win32" and (spec := find_spec("sklearn")) and spec.origin:
        for library in "msvcp140.dll", Path(spec.origin).parent / ".libs" / "msvcp140.dll":
            with suppress(OSError):
                ctypes.WinDLL(str(library))
                return


_borrow_cpp_runtime()
