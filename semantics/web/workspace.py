"""One visitor's corpora and models, kept in a folder of their own.

Each thing is a model file, KEY.semantics, and a small record, KEY.json, with its name.
There is no index to go stale, so a crash, or a second server on the same folder, loses nothing.
"""

import copy
import dataclasses
import hashlib
import re
import shutil
import tempfile
import threading
import time
import uuid
import weakref
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.space import Space
from semantics.storage import model_file
from semantics.storage.atomic import writing
from semantics.web.folder import Folder
from semantics.web.hosting import MB, hosting
from semantics.web.library import Entry, library, unique
from semantics.web.memory import MEMORY, Place, footprint
from semantics.web.store import NewFile, Store

__all__ = ["Entry", "Workspace", "open_workspace"]

_MOST_ENTRIES = 500
_NAME_LENGTH = 80


class Workspace:
    def __init__(self, path: Path, *, persistent: bool) -> None:
        self.owner = path.name  # a digest of the cookie, which cannot be turned back into it
        self.path, self.persistent = path, persistent
        self._folder = Folder(path)
        self.files = Store(path / "files", self._check_disk)
        self._deleted: set[str] = set()  # so that a build that ends cannot bring its corpus back
        self._saving = threading.RLock()  # so that two saves cannot both take the last of the quota
        self._naming = threading.Lock()

    @property
    def retention_days(self) -> int | None:
        return hosting().retention_days

    @property
    def bytes_used(self) -> int:
        kept = sum(entry.about["bytes"] for entry in self._folder.entries().values())
        return kept + self.files.bytes_used

    def models(self) -> list[Entry]:
        """The visitor's own, newest first, then the library's, then the ready-made."""
        return self._list("model")

    def corpora(self) -> list[Entry]:
        return self._list("corpus")

    def model(self, key: str) -> Space:
        entry = self._entry(key, "model")
        space = MEMORY.get(self._place(entry), lambda: _load_model(entry))
        text = self._find(entry.about["corpus"], "corpus")
        # A library file may since have been replaced by one with another text.
        same = text and (entry.shared or text.about["words"] == entry.about["corpus_words"])
        space.corpus = self.corpus(entry.about["corpus"]) if same else None
        space.key, space.name = key, entry.name
        return space

    def corpus(self, key: str) -> Corpus:
        entry = self._entry(key, "corpus")
        corpus = MEMORY.get(self._place(entry), lambda: model_file.load_corpus(entry.path))
        corpus.key, corpus.name = key, entry.name
        return corpus

    def keep(self, result: Any) -> list[str]:
        """Store a model, a corpus, a NewFile, or a list or dict of them. Returns the new keys."""
        if isinstance(result, NewFile):
            self.files.put(*result)
            return []
        if isinstance(result, Space):
            return [self.add_model(result)]
        if isinstance(result, Corpus):
            return [self.add_corpus(result)]
        parts = result.values() if isinstance(result, dict) else result or ()
        return [key for part in parts for key in self.keep(part)]

    def add_model(self, space: Space) -> str:
        """Keep a model, and its corpus if that is new. Returns its key."""
        with self._saving:
            if self._find(key := self._own_key(space), "model"):
                return key
            space = copy.copy(space)
            if space.corpus and space.corpus.key in self._deleted:
                space.corpus = None
            corpus = space.corpus
            new = [corpus] if corpus and not self._find(self._own_key(corpus), "corpus") else []
            self._check_room([space, *new], [space, corpus] if corpus else [space])
            key = self.add_corpus(corpus) if corpus else None
            about = {"corpus": key, "corpus_words": corpus and len(corpus.ids)}
            return self._add(space, "model", about)

    def add_corpus(self, corpus: Corpus) -> str:
        with self._saving:
            if entry := self._find(self._own_key(corpus), "corpus"):
                if corpus.parse is not None and not entry.shared and not entry.about["parsed"]:
                    self._keep_parse(dataclasses.replace(corpus, key=entry.key))
                return entry.key
            self._check_room([corpus], [corpus])
            return self._add(copy.copy(corpus), "corpus", {})

    def attach(self, key: str, name: str, array: np.ndarray) -> None:
        """Store an array with a model, as one of its `extras`. A deleted model stays deleted."""
        with self._saving, self._naming, suppress(InputError):  # it can be computed again
            entry, space = self._entry(key, "model"), self.model(key)
            space.extras = space.extras | {name: array}
            if entry.shared:
                with writing(_derived(entry) / f"{name}.npy", folders=True) as file:
                    np.save(file, array, allow_pickle=False)
            else:
                self._check_disk(array.nbytes)
                model_file.save(space, entry.path)

    def rename(self, key: str, name: str) -> None:
        with self._naming:
            entry = self._own(key)
            if not name.strip():
                raise InputError("A name cannot be empty. Type one.")
            self._folder.write(dataclasses.replace(entry, name=self._name(name, entry.kind, key)))

    def delete(self, key: str) -> None:
        """The models of a deleted corpus stay, but can no longer quote it."""
        with self._naming:
            entry = self._own(key)
            self._folder.delete(entry)
            self._deleted.add(key)
            MEMORY.drop(self._place(entry))
            for kind in {file.kind for file in self.files.list() if file.kind.endswith(key)}:
                self.files.delete(kind)
            for model in self._folder.entries().values():
                if model.about.get("corpus") == key:
                    MEMORY.drop(self._place(model))
                    with suppress(InputError):  # on a full disk, the dead link does no harm
                        about = model.about | {"corpus": None}
                        self._folder.write(dataclasses.replace(model, about=about))

    @property
    def active_model(self) -> str:
        for key in (self._folder.chosen("model"), model_file.DEFAULT_MODEL):
            if key and self._find(key, "model"):
                return key
        return next((entry.key for entry in self.models()), "")

    @active_model.setter
    def active_model(self, key: str) -> None:
        self._folder.choose("model", self._entry(key, "model").key)

    @property
    def active_corpus(self) -> str | None:
        entry = self._find(self._folder.chosen("corpus"), "corpus")
        return entry.key if entry else None

    @active_corpus.setter
    def active_corpus(self, key: str | None) -> None:
        self._folder.choose("corpus", key and self._entry(key, "corpus").key)

    def _list(self, kind: str) -> list[Entry]:
        entries = [*self._folder.entries().values(), *library().entries().values()]
        return [entry for entry in entries if entry.kind == kind]

    def _find(self, key: str | None, kind: str) -> Entry | None:
        entry = key and (self._folder.entries().get(key) or library().entries().get(key))
        return entry if entry and entry.kind == kind else None

    def _entry(self, key: str, kind: str) -> Entry:
        if entry := self._find(key, kind):
            return entry
        raise InputError(
            f"That {kind} is not available. It is private to someone else, or was deleted. "
            "Choose one from your own list."
        )

    def _own(self, key: str) -> Entry:
        entry = self._find(key, "corpus") or self._entry(key, "model")
        if entry.shared:
            raise InputError(f"This {entry.kind} is shared, so it cannot be renamed or deleted.")
        return entry

    def _own_key(self, thing: Space | Corpus) -> str:
        """A key becomes a file name, so the visitor's copy of a sample gets another."""
        if re.fullmatch("[0-9a-f]{32}", thing.key) or thing.key in library().entries():
            return thing.key
        return uuid.uuid5(uuid.NAMESPACE_OID, self.owner + thing.key).hex

    def _place(self, entry: Entry) -> Place:
        return "" if entry.shared else self.owner, f"{entry.key} {entry.about['created']}"

    def _name(self, wanted: str, kind: str, key: str) -> str:
        name = " ".join(wanted.split())[:_NAME_LENGTH] or kind.title()
        return unique(name, {entry.name for entry in self._list(kind) if entry.key != key})

    def _check_room(self, stored: list[Any], opened: list[Any]) -> None:
        host = hosting()
        if (size := sum(map(_size, opened))) > host.memory_mb * MB:
            raise InputError(
                f"This needs {size / MB:,.1f} MB of memory, and each visitor has "
                f"{host.memory_mb:,} MB. Use less text, fewer words or fewer dimensions."
            )
        self._check_disk(sum(map(_size, stored)))
        if len(self._folder.entries()) + len(stored) > _MOST_ENTRIES:
            raise InputError(f"You may keep {_MOST_ENTRIES} models and corpora. Delete some.")

    def _check_disk(self, size: int) -> None:
        if size > 0 and (used := self.bytes_used) + size > hosting().disk_mb * MB:
            raise InputError(
                f"This needs about {size / MB:,.1f} MB, and you have used {used / MB:,.1f} of your "
                f"{hosting().disk_mb:,} MB. Delete a model, a corpus or a file, and try again."
            )

    def _keep_parse(self, corpus: Corpus) -> None:
        """Parsing is slow, and happens after the corpus was first stored."""
        self._check_room([], [corpus])
        self.corpus(corpus.key).parse = corpus.parse
        model_file.save_corpus(corpus, self._own(corpus.key).path)
        with self._naming:
            entry = self._own(corpus.key)
            self._folder.write(dataclasses.replace(entry, about=entry.about | {"parsed": True}))

    def _add(self, thing: Space | Corpus, kind: str, about: dict[str, Any]) -> str:
        thing.key = self._own_key(thing)
        self._deleted.discard(thing.key)
        about |= model_file.summary(thing) | {"created": time.time(), "origin": "own"}
        thing.name = self._name(thing.name, kind, "")
        entry = Entry(thing.key, thing.name, False, about, kind)
        MEMORY.put(self._place(entry), thing)
        try:
            self._folder.add(entry, thing)
        except InputError:
            MEMORY.drop(self._place(entry))
            raise
        return entry.key


def _derived(entry: Entry) -> Path:
    """Where arrays are stored for a shared model, whose own file is not ours to change."""
    return hosting().workspaces.parent / "derived" / f"{entry.key}-{entry.about['created']}"


def _load_model(entry: Entry) -> Space:
    space = model_file.load(entry.path, corpus=False)
    for path in _derived(entry).glob("*.npy") if entry.shared else ():
        with suppress(OSError, ValueError, EOFError):
            space.extras[path.stem] = np.load(path, allow_pickle=False)
    return space


def _size(thing: Space | Corpus) -> int:
    """Its bytes without the counts and indexes that it has gathered in use."""
    return footprint(dataclasses.replace(thing))


_open: weakref.WeakValueDictionary[Path, Workspace] = weakref.WeakValueDictionary()
_recent: deque[Workspace] = deque(maxlen=500)  # stay open between one page load and the next
_lock = threading.Lock()


def open_workspace(visitor: str | None) -> Workspace:
    """The workspace of a cookie's value. With no cookie, one that lasts as long as the object."""
    if not visitor:
        path = Path(tempfile.gettempdir()) / f"semantics-{uuid.uuid4().hex}"
        temporary = Workspace(path, persistent=False)
        weakref.finalize(temporary, shutil.rmtree, path, ignore_errors=True)
        return temporary
    path = hosting().workspaces / hashlib.sha256(visitor.encode()).hexdigest()[:32]
    with _lock:
        if not (workspace := _open.get(path)):
            workspace = _open[path] = Workspace(path, persistent=True)
            _recent.append(workspace)
        return workspace
