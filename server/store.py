"""The files that a visitor brings or types: uploads, tables, word lists, test sets, a report.

A file is KIND/DIGEST, and holds its name as one line of JSON and then its bytes. So any name is
safe on any system, and one write stores both.
"""

import hashlib
import json
import math
import re
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from semantics.errors import InputError
from semantics.storage.atomic import Lock, if_there, not_saved, patiently, writing

KIND = re.compile(r"[a-z0-9][a-z0-9.-]{0,99}")
DIGEST = "[0-9a-f]" * 32
OTHER = "Other "  # goes before a name that is taken
_NAME_LENGTH = 1_000
_DAMAGED = "Damaged file "  # and its digest: the name of a file whose own cannot be read


class NewFile(NamedTuple):
    """What a job returns to have a file stored."""

    kind: str
    name: str
    data: bytes


@dataclass(frozen=True)
class StoredFile:
    """A job that is given one receives `File(name, bytes)`, which is what the readers take."""

    kind: str
    name: str
    size: int
    written: int = field(repr=False)  # nanoseconds
    path: Path = field(repr=False)

    def read(self) -> bytes:
        data = if_there(partial(_content, self.path))
        if data is None:
            data = if_there(self._read_moved)
        if data is None:
            raise InputError(f"“{self.name}” was deleted. Add it again.")
        return data

    def _read_moved(self) -> bytes | None:
        """It may have been given another kind while a job that needs it was waiting."""
        for path in self.path.parent.parent.glob(f"*/{self.path.name}"):
            if path.stat().st_mtime_ns == self.written:
                return _content(path)
        return None


class Store:
    """`check_room` raises if so many more bytes may not be stored.

    Hold `lock` from reading a file until its changed version is stored.
    """

    def __init__(self, path: Path, check_room: Callable[[int], None]) -> None:
        self._path, self._check_room = path, check_room
        self._bytes, self._counted = 0, -math.inf
        self._leaving: list[StoredFile] = []
        self.lock = Lock(path / "_lock")

    @property
    def bytes_used(self) -> int:
        """Counted afresh only now and then, or storing a folder would take quadratic time."""
        if time.monotonic() - self._counted > 10:
            with suppress(InputError):  # one unreadable file must not stop all saving
                self._bytes = sum(file.size for file in self.list())
            self._counted = time.monotonic()
        return self._bytes - sum(file.size for file in self._leaving)

    def put(self, kind: str, name: str, data: bytes) -> StoredFile:
        """Store a file. It replaces one of the same kind and name."""
        if len(name) > _NAME_LENGTH:
            raise InputError(f"A name may have {_NAME_LENGTH:,} characters. Shorten it.")
        old, path = self.get(kind, name), self._place(kind, name)
        self._check_room(more := len(data) - (old.size if old else 0))
        with writing(path, folders=True) as file:
            file.write(json.dumps(name).encode() + b"\n")
            file.write(data)
        self._bytes += more
        return StoredFile(kind, name, len(data), path.stat().st_mtime_ns, path)

    def add(self, kind: str, name: str, data: bytes) -> StoredFile:
        """Store a file, unless it is there. If its name is taken, it gets a longer one."""
        with self.lock:
            tried = re.sub(f"^({OTHER})+", "", name)  # it may be back from another workspace
            while (taken := self.get(kind, tried)) or len(tried) < len(name):
                if taken and taken.size == len(data) and taken.read() == data:
                    return taken
                tried = OTHER + tried
            return self.put(kind, tried, data)

    def get(self, kind: str, name: str) -> StoredFile | None:
        return if_there(partial(_described, self._place(kind, name)))

    @contextmanager
    def consuming(self, file: StoredFile) -> Iterator[None]:
        """Delete a file if the block ends well. Meanwhile, its room counts as free."""
        self._leaving.append(file)
        try:
            yield
        finally:
            self._leaving.remove(file)
        self.delete(file.kind, file.name)

    def delete(self, kind: str, name: str | None = None) -> None:
        """Delete one file, or all of a kind. What is not there is no error."""
        if name is None:
            shutil.rmtree(self._folder(kind), ignore_errors=True)
            self._counted = -math.inf
        elif file := self.get(kind, name):
            with suppress(OSError):
                patiently(file.path.unlink)
                self._bytes -= file.size

    def move(self, file: StoredFile, kind: str) -> None:
        """Give a file another kind, without copying it. One that was deleted stays so."""
        try:
            self._folder(kind).mkdir(exist_ok=True)
            patiently(lambda: file.path.replace(self._place(kind, file.name)))
        except FileNotFoundError:
            return
        except OSError as error:
            raise not_saved(error) from error

    def take(self, other: "Store") -> None:
        """Move in another store's files."""
        for file in other.list():
            with suppress(InputError):  # it stays there, for the next attempt
                self.add(file.kind, file.name, file.read())
                other.delete(file.kind, file.name)

    def kinds(self) -> list[str]:
        return [path.name for path in children(self._path) if KIND.fullmatch(path.name)]

    def list(self, kind: str | None = None) -> list[StoredFile]:
        """The files of one kind, or all, oldest first."""
        folders = map(self._folder, [kind] if kind else self.kinds())
        paths = [path for f in folders for path in children(f) if re.fullmatch(DIGEST, path.name)]
        files = filter(None, (if_there(partial(_described, path)) for path in paths))
        return sorted(files, key=lambda file: (file.written, file.name))

    def _folder(self, kind: str) -> Path:
        if not KIND.fullmatch(kind):
            raise ValueError(f"A kind of file is lowercase letters, digits and dashes: {kind!r}")
        return self._path / kind

    def _place(self, kind: str, name: str) -> Path:
        if re.fullmatch(_DAMAGED + DIGEST, name):
            return self._folder(kind) / name.removeprefix(_DAMAGED)
        return self._folder(kind) / _digest(name)


def children(folder: Path) -> list[Path]:
    """Unlike `Path.glob`, this does not take a folder that it cannot read for an empty one."""
    return if_there(lambda: list(folder.iterdir())) or []


def _content(path: Path) -> bytes:
    with path.open("rb") as file:
        file.readline()
        return file.read()


def _digest(name: str) -> str:
    return hashlib.sha256(json.dumps(name).encode()).hexdigest()[:32]


def _described(path: Path) -> StoredFile:
    with path.open("rb") as file:
        line, status = file.readline(12 * _NAME_LENGTH + 3), path.stat()
    name = _DAMAGED + path.name
    with suppress(ValueError, RecursionError):
        if isinstance(found := json.loads(line), str) and _digest(found) == path.name:
            name = found
    return StoredFile(path.parent.name, name, status.st_size - len(line), status.st_mtime_ns, path)
