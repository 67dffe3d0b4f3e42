"""Writing a file so that it is either whole or as it was before, and a lock for changing it."""

import errno
import os
import secrets
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

import filelock

from semantics.errors import InputError

Target = str | os.PathLike[str] | BinaryIO
PARTIAL = ".partial"  # ends the name of a file that is still being written
_PAUSES = [0.01 * 2**n for n in range(9)] if sys.platform == "win32" else []  # 5 s in all
_LOCK_SECONDS = 60
Result = TypeVar("Result")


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
        if folders:
            _make_folders(path)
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


class Lock:
    """One holder at a time, among all threads and processes. A holder may take it again.

    The system releases it when a process is killed. `on_taken` runs for each new holder, to drop
    what was cached before others changed the files.
    """

    def __init__(self, path: Path, on_taken: Callable[[], None] = lambda: None) -> None:
        self._path, self._on_taken = path, on_taken
        self._lock = filelock.FileLock(path, _LOCK_SECONDS)

    def __enter__(self) -> None:
        try:
            _make_folders(self._path)
            self._lock.acquire(poll_interval=0.01)
        except filelock.Timeout as error:
            raise InputError("Another change is still being saved. Try again soon.") from error
        except OSError as error:
            raise not_saved(error) from error
        if self._lock.lock_counter == 1:
            self._on_taken()

    def __exit__(self, *error: object) -> None:
        self._lock.release()


def patiently(action: Callable[[], Result]) -> Result:
    """Windows refuses a file for a moment while another thread reads or replaces it, so wait."""
    for pause in _PAUSES:
        with suppress(PermissionError):
            return action()
        time.sleep(pause)
    return action()


def if_there(read: Callable[[], Result]) -> Result | None:
    """What `read` gives, or None if its file does not exist. Any other failure is an error."""
    try:
        return patiently(read)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise InputError(
            f"Your saved work could not be read ({error.strerror}), and was left as it is. Try "
            "again. If this goes on, check that the app may read all files in its data folder."
        ) from error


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


def _make_folders(path: Path) -> None:
    for folder in reversed(path.parents):
        if not folder.is_dir():
            folder.mkdir(0o700, exist_ok=True)


def _flush_folder(folder: Path) -> None:
    """Make the new name outlast a power cut. Windows cannot open a folder, and has no need to."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
