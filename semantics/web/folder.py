"""A workspace's folder: its records, the visitor's choices, and the clearing of old folders."""

import json
import logging
import os
import shutil
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.space import Space
from semantics.storage.atomic import PARTIAL, patiently, writing
from semantics.storage.model_file import SUFFIX, save, save_corpus
from semantics.web.library import Entry

_CHOICES = "active"
_HOUR = 3600


class Folder:
    """It is made by the first write. The time it last changed is the time of the last visit."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._entries: dict[str, Entry] = {}
        self._choices: dict[str, str | None] = {}
        self._read_at: int | None = None  # the folder's time of change when it was last read
        self._looked = 0.0
        self._lock = threading.RLock()

    def entries(self) -> dict[str, Entry]:
        """By key, newest first."""
        with self._lock:
            # Asking the disk gives up the interpreter lock, which a build can be slow to return.
            if self._read_at is not None and time.monotonic() - self._looked < 1:
                return self._entries
            self._looked = time.monotonic()
            try:
                changed = self._path.stat().st_mtime_ns
                if time.time() - changed / 1e9 > _HOUR:
                    with suppress(OSError):
                        os.utime(self._path)
            except OSError:
                changed = 0
            if changed != self._read_at:
                self._read()
                self._read_at = changed
            return self._entries

    def add(self, entry: Entry, thing: Space | Corpus) -> None:
        """A record counts only once its file is there, so the file is written last."""
        path = self._path / f"{entry.key}{SUFFIX}"
        self.write(entry)
        try:
            if isinstance(thing, Space):
                save(thing, path)
            else:
                save_corpus(thing, path)
        except InputError:
            path.with_suffix(".json").unlink()
            raise
        with self._lock:
            self._read_at = None

    def write(self, entry: Entry) -> None:
        self._write(f"{entry.key}.json", {"name": entry.name, "kind": entry.kind, **entry.about})
        with self._lock:
            self._read_at = None

    def delete(self, entry: Entry) -> None:
        with self._lock:
            self._read_at = None
            try:
                patiently(lambda: entry.path.unlink(missing_ok=True))
                entry.path.with_suffix(".json").unlink(missing_ok=True)
            except OSError as error:
                raise InputError(f"This could not be deleted ({error.strerror}).") from error

    def chosen(self, kind: str) -> str | None:
        self.entries()
        return self._choices.get(kind)

    def choose(self, kind: str, key: str | None) -> None:
        with self._lock:
            if self.chosen(kind) != key:
                self._choices = self._choices | {kind: key}
                try:
                    self._write(_CHOICES, self._choices)
                except InputError:  # on a full disk, the choice still holds for now
                    with suppress(OSError):
                        self._read_at = self._path.stat().st_mtime_ns

    def _write(self, name: str, value: Any) -> None:
        with writing(self._path / name, folders=True) as file:
            file.write(json.dumps(value).encode())

    def _read(self) -> None:
        entries = []
        for path in self._path.glob(f"*{SUFFIX}"):
            try:
                about = json.loads(path.with_suffix(".json").read_bytes())
                name, kind = about.pop("name"), about.pop("kind")
                about["bytes"] = path.stat().st_size
                entries.append(Entry(path.stem, name, False, about, kind, path))
            except FileNotFoundError:
                continue  # it is being deleted
            except (OSError, ValueError, KeyError):
                logging.getLogger(__name__).warning("The record of %s is damaged", path)
        entries.sort(key=lambda entry: -entry.about["created"])
        self._entries = {entry.key: entry for entry in entries}
        with suppress(OSError, ValueError):
            self._choices = json.loads((self._path / _CHOICES).read_bytes())


def tidy(workspaces: Path, retention_days: int | None) -> None:
    """Remove what interrupted writes left behind, and the folders that retention has run out on."""
    now = time.time()
    for folder in workspaces.glob("[0-9a-f]" * 32):
        with suppress(OSError):
            visited = folder.stat().st_mtime
            # A visit is recorded only once an hour.
            if retention_days and now - visited > (retention_days * 24 + 1) * _HOUR:
                shutil.rmtree(folder)
                continue
            idle = [r for r in folder.glob("*.json") if not r.with_suffix(SUFFIX).exists()]
            for path in [*folder.glob(f"*{PARTIAL}"), *idle]:
                if now - path.stat().st_mtime > _HOUR:
                    path.unlink()
                    os.utime(folder, (visited, visited))  # tidying is no visit
