"""A workspace's folder: its records, the visitor's choices, and the clearing of old folders.

Each model or corpus is a model file, KEY.semantics, and a small record, KEY.json, with its name.
There is no index to go stale, so a crash, or a second server on the same folder, loses nothing.
"""

import json
import os
import shutil
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.space import Space
from semantics.storage.atomic import PARTIAL, if_there, patiently, writing
from semantics.storage.model_file import SUFFIX, save, save_corpus
from server.library import About, Entry, contents
from server.store import DIGEST, children

_CHOICES = "active"
_RECORD: dict[str, Any] = {
    "name": str,
    "kind": str,
    "created": int | float,
    "corpus": str | None,
    "corpus_words": int | None,
}
_HOUR = 3600


class Folder:
    """It is made by the first write. The time it last changed is the time of the last visit.

    Its workspace holds a lock while it adds, changes or deletes an entry.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._entries: dict[str, Entry] = {}
        self._choices: dict[str, str | None] = {}
        self._read_at: int | None = None  # the folder's time of change when it was last read
        self._lock = threading.RLock()

    def entries(self) -> dict[str, Entry]:
        """By key, newest first."""
        with self._lock:
            changed = self._changed()
            if time.time() - changed / 1e9 > _HOUR:
                with suppress(OSError):
                    os.utime(self._path)
            if changed != self._read_at:
                self._read()
                self._read_at = changed
            return self._entries

    def refresh(self) -> None:
        """Read the folder again. Its clock may be too coarse to show a change."""
        with self._lock:
            self._read_at = None

    def add(self, entry: Entry, thing: Space | Corpus) -> None:
        """A record counts only once its file is there, so the file is written last."""
        path, before = self._path / f"{entry.key}{SUFFIX}", self.entries()
        self.write(entry)
        try:
            if isinstance(thing, Space):
                save(thing, path)
            else:
                save_corpus(thing, path)
        except InputError:
            if entry.key not in before:
                path.with_suffix(".json").unlink()
            raise
        # Reading every record again would make an import of many models take quadratic time.
        with self._lock:
            if added := _entry(path):
                added.about.setdefault("corpus", None)
                self._entries = {entry.key: added} | before | {entry.key: added}
                self._read_at = self._changed()

    def write(self, entry: Entry) -> None:
        self._write(f"{entry.key}.json", {**entry.about, "name": entry.name, "kind": entry.kind})
        self.refresh()

    def delete(self, entry: Entry) -> None:
        try:
            patiently(lambda: entry.path.unlink(missing_ok=True))
            entry.path.with_suffix(".json").unlink(missing_ok=True)
        except OSError as error:
            raise InputError(f"This could not be deleted ({error.strerror}).") from error
        finally:
            self.refresh()

    def take(self, other: "Folder") -> None:
        """Move in the models and corpora of another folder."""
        present = self.entries()
        for entry in other.entries().values():
            with suppress(OSError, InputError):  # it stays there, for the next attempt
                if entry.key not in present:
                    self.write(entry)
                    entry.path.rename(self._path / entry.path.name)
        self.refresh()
        other.refresh()
        for kind in ("model", "corpus"):
            self.choose(kind, self.chosen(kind) or other.chosen(kind))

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

    def _changed(self) -> int:
        return if_there(lambda: self._path.stat().st_mtime_ns) or 0

    def _write(self, name: str, value: Any) -> None:
        with writing(self._path / name, folders=True) as file:
            file.write(json.dumps(value).encode())

    def _read(self) -> None:
        paths = [path for path in children(self._path) if path.suffix == SUFFIX]
        entries = [entry for path in paths if (entry := _entry(path))]
        texts = {e.about["words"]: e.key for e in entries if e.kind == "corpus" and not e.damaged}
        for entry in entries:  # a model that lost its record finds its text by the length
            entry.about.setdefault("corpus", texts.get(entry.about.get("corpus_words") or 0))
        entries.sort(key=lambda entry: -entry.about["created"])
        self._entries = {entry.key: entry for entry in entries}
        choices = _fields(self._path / _CHOICES, {"model": str | None, "corpus": str | None})
        self._choices = choices or self._choices


def _entry(path: Path) -> Entry | None:
    """The file itself stands in for whatever its record lacks."""
    if not (status := if_there(path.stat)):
        return None  # it is being deleted
    try:
        found = contents(path, status.st_size, status.st_mtime)
    except InputError:
        if path.exists():
            raise
        return None
    kind, about = next(iter(found.items()), ("", {}))
    about = {"name": path.stem[:8], "created": status.st_mtime} | about
    about |= _fields(path.with_suffix(".json"), _RECORD)
    about |= {"bytes": status.st_size, "origin": "own"}
    name, recorded = str(about.pop("name")), str(about.pop("kind", "file"))
    kind = kind or recorded
    return Entry(path.stem, name, False, cast(About, about), kind, path, damaged=not found)


def _fields(path: Path, kinds: dict[str, Any]) -> dict[str, Any]:
    """The fields of a JSON file that have the right type."""
    data = if_there(path.read_bytes) or b"{}"
    try:
        found = json.loads(data).items()
    except (ValueError, AttributeError, RecursionError):
        return {}
    return {name: value for name, value in found if isinstance(value, kinds.get(name, ()))}


def tidy(workspaces: Path, retention_days: int | None) -> None:
    """Remove what interrupted writes left behind, and the folders that retention has run out on."""
    now = time.time()
    for folder in workspaces.glob(DIGEST):
        with suppress(OSError):
            visited = folder.stat().st_mtime
            # A visit is recorded only once an hour.
            if retention_days and now - visited > (retention_days * 24 + 1) * _HOUR:
                shutil.rmtree(folder)
                continue
            idle = [r for r in folder.glob("*.json") if not r.with_suffix(SUFFIX).exists()]
            for path in [*folder.rglob(f"*{PARTIAL}"), *idle]:
                if now - path.stat().st_mtime > _HOUR:
                    path.unlink()
                    os.utime(folder, (visited, visited))  # tidying is no visit
