"""Writing a file so that it is either whole or as it was before, whatever happens meanwhile."""

import errno
import os
import secrets
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from semantics.errors import InputError

Target = str | os.PathLike[str] | BinaryIO
PARTIAL = ".partial"  # ends the name of a file that is still being written
_PAUSES = [0.01 * 2**n for n in range(9)] if sys.platform == "win32" else []  # 5 s in all


@contextmanager
def writing(target: Target, *, folders: bool = False) -> Iterator[BinaryIO]:
    """A file that replaces `target` once it is safely on disk. An open file is used as it is.

    With `folders`, those that are missing are made, for this user alone.
    """
    if not isinstance(target, str | os.PathLike):
        yield target
        return
    path = Path(target).expanduser()
    partial = path.parent / f".{secrets.token_hex(8)}{PARTIAL}"
    try:
        for folder in reversed(path.parents) if folders else ():
            if not folder.is_dir():
                folder.mkdir(0o700, exist_ok=True)
        with partial.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        patiently(lambda: partial.replace(path))
        _flush_folder(path.parent)
    except OSError as error:
        raise not_saved(error) from error
    finally:
        with suppress(OSError):
            partial.unlink()


def patiently(change: Callable[[], object]) -> None:
    """Windows cannot replace or delete a file while it is being read, so wait for the reader."""
    for pause in _PAUSES:
        with suppress(PermissionError):
            change()
            return
        time.sleep(pause)
    change()


def not_saved(error: OSError) -> InputError:
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return InputError(
            "The disk is full, so this was not saved. What was saved before is intact. "
            "Delete something that you no longer need, and try again."
        )
    return InputError(
        f"This could not be saved ({error.strerror}). Check that the folder exists and is "
        "writable, and that no other program has the file open."
    )


def _flush_folder(folder: Path) -> None:
    """Make the new name outlast a power cut. Windows cannot open a folder, and has no need to."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
