"""One visitor's corpora, models and files, within their allowances."""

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
from typing import Any, cast

import numpy as np

from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.space import Extras, Space
from semantics.storage import model_file
from semantics.storage.atomic import Lock
from server import filters, memory
from server.folder import Folder
from server.hosting import MB, hosting
from server.library import About, Entry, library, unique
from server.store import DIGEST, NewFile, Store

MOST_ENTRIES = 500
_NAME_LENGTH = 80
_ENCODER = "language-model.npz"


class Workspace:
    def __init__(self, path: Path, *, persistent: bool) -> None:
        self.owner = path.name  # a digest of the cookie, which cannot be turned back into it
        self.path, self.persistent = path, persistent
        self.files = Store(path / "files", self.check_disk)
        self._folder = Folder(path)
        self._deleted: set[str] = set()  # so that a build that ends cannot bring its corpus back
        self._unreadable: set[str] = set()  # damage that showed only when a file was opened
        # While it is held, no other tab or server changes the models and corpora.
        self.lock = Lock(path / "lock", on_taken=self._folder.refresh)
        with suppress(OSError, InputError):  # version 1 kept it beside the models
            self.files.put("encoder", _ENCODER, (path / _ENCODER).read_bytes())
            (path / _ENCODER).unlink()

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

    def damaged(self) -> list[Entry]:
        """The visitor's files that do not open. They are in no other list, and can be deleted."""
        return [entry for entry in self._folder.entries().values() if not self._is_readable(entry)]

    def find(self, key: str | None, kind: str) -> Entry | None:
        entry = key and (library().entries().get(key) or self._folder.entries().get(key))
        return entry if entry and entry.kind == kind and self._is_readable(entry) else None

    def model(self, key: str) -> Space:
        entry = self._entry(key, "model")
        space: Space = self._open(entry)
        text, corpus = self.find(entry.about["corpus"], "corpus"), None
        # A library file may since have been replaced by one with another text.
        if text and (entry.shared or text.about["words"] == entry.about["corpus_words"]):
            with suppress(InputError):  # an intact model opens without it
                corpus = self._open(text)
        space.corpus = corpus
        return space

    def corpus(self, key: str) -> Corpus:
        return self._open(self._entry(key, "corpus"))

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
        with self.lock:
            if self.find(key := self.own_key(space), "model"):
                return key
            gone = space.corpus and filters.whole_key(space.corpus.key) in self._deleted
            corpus = None if gone else space.corpus
            new = [corpus] if corpus and not self.find(self.own_key(corpus), "corpus") else []
            self._check_room([space, *new], [space, corpus] if corpus else [space])
            if corpus is None:
                return self._add(space, About(corpus=None, corpus_words=None))
            text = self.add_corpus(corpus)
            return self._add(space, About(corpus=text, corpus_words=len(corpus.ids)))

    def add_corpus(self, corpus: Corpus) -> str:
        with self.lock:
            if not (entry := self.find(self.own_key(corpus), "corpus")):
                self._check_room([corpus], [corpus])
                return self._add(corpus, {})
            if corpus.parse is not None and not entry.shared and not entry.about["parsed"]:
                self._check_room([], [corpus])  # parsing is slow, and comes after reading
                self.corpus(entry.key).parse = corpus.parse
                model_file.save_corpus(corpus, entry.path)
                self._folder.refresh()
            return entry.key

    def replace_corpus(self, old: str, corpus: Corpus) -> str:
        """Put a corpus in another's place: it takes over the name, the files and the models.

        Hold `lock` from reading the old one until this returns, so that no other save is undone.
        """
        with self.lock:
            name, key = self._own(old).name, self.add_corpus(corpus)
            for kind in self._kinds_of(old):
                for file in self.files.list(kind):
                    self.files.move(file, kind.replace(old, key))
            self._relink(old, key)
            self.delete(old)
            self.rename(key, name)
            return key

    def link(self, key: str, corpus: Corpus) -> None:
        """Give a model that has lost its text that text again."""
        with self.lock:
            if not self.find((entry := self._own(key)).about["corpus"], "corpus"):
                about = About(corpus=self.add_corpus(corpus), corpus_words=len(corpus.ids))
                self._folder.write(dataclasses.replace(entry, about=entry.about | about))

    def attach(self, key: str, arrays: dict[str, np.ndarray]) -> None:
        """Add to a model's `extras`, for good if there is room. A deleted model stays deleted."""
        with suppress(InputError), self.lock:
            entry, space = self._entry(key, "model"), self.model(key)
            space.extras = space.extras | cast(Extras, arrays)
            if entry.shared:
                memory.store_beside(entry, arrays)
            else:
                self.check_disk(sum(array.nbytes for array in arrays.values()))
                model_file.save(space, entry.path)

    def rename(self, key: str, name: str) -> None:
        with self.lock:
            entry = self._own(key)
            if not name.strip():
                raise InputError("A name cannot be empty. Type one.")
            self._folder.write(dataclasses.replace(entry, name=self._name(name, entry.kind, key)))

    def delete(self, key: str) -> None:
        """The models of a deleted corpus stay, but can no longer quote it."""
        with self.lock:
            self._folder.delete(entry := self._own(key))
            self._deleted.add(key)
            memory.forget(entry)
            for kind in self._kinds_of(key):
                self.files.delete(kind)
            with suppress(InputError):  # on a full disk, a dead link does no harm
                self._relink(key, None)

    def absorb(self, other: "Workspace") -> None:
        """Move in all that another workspace of the same visitor holds.

        Nothing leaves the other before it is here, so an interrupted call can simply be repeated.
        """
        if other is self or not (other._folder.entries() or other.files.list()):
            return
        first, second = sorted((self, other), key=lambda workspace: workspace.path)
        with first.lock, second.lock, other.files.lock:
            self._folder.take(other._folder)
            self.files.take(other.files)

    @property
    def active_model(self) -> str:
        for key in (self._folder.chosen("model"), model_file.DEFAULT_MODEL):
            if key and self.find(key, "model"):
                return key
        return next((entry.key for entry in self.models()), "")

    @active_model.setter
    def active_model(self, key: str) -> None:
        self._folder.choose("model", self._entry(key, "model").key)

    @property
    def active_corpus(self) -> str | None:
        entry = self.find(self._folder.chosen("corpus"), "corpus")
        return entry.key if entry else None

    @active_corpus.setter
    def active_corpus(self, key: str | None) -> None:
        self._folder.choose("corpus", key and self._entry(key, "corpus").key)

    def check_disk(self, size: int) -> None:
        if size > 0 and (used := self.bytes_used) + size > hosting().disk_mb * MB:
            raise InputError(
                f"This needs about {size / MB:,.1f} MB, and you have used {used / MB:,.1f} of your "
                f"{hosting().disk_mb:,} MB. Delete a model, a corpus or a file, and try again."
            )

    def _kinds_of(self, key: str) -> list[str]:
        return [kind for kind in self.files.kinds() if kind.endswith(key)]

    def _is_readable(self, entry: Entry) -> bool:
        return not entry.damaged and entry.key not in self._unreadable

    def _list(self, kind: str) -> list[Entry]:
        entries = [*self._folder.entries().values(), *library().entries().values()]
        return [entry for entry in entries if entry.kind == kind and self._is_readable(entry)]

    def _entry(self, key: str, kind: str) -> Entry:
        if entry := self.find(key, kind):
            return entry
        raise InputError(
            f"That {kind} is not available. It is private to someone else, or was deleted. "
            "Choose one from your own list."
        )

    def _own(self, key: str) -> Entry:
        if entry := library().entries().get(key):
            raise InputError(f"This {entry.kind} is shared, so it cannot be renamed or deleted.")
        if entry := self._folder.entries().get(key):
            return entry
        raise InputError("That is not available any more. It may have been deleted in another tab.")

    def _open(self, entry: Entry) -> Any:
        try:
            thing = memory.opened(entry)
        except model_file.DamagedError as error:
            if not entry.shared:
                self._unreadable.add(entry.key)
            raise InputError(f"The {entry.kind} “{entry.name}” is damaged.") from error
        thing.key, thing.name = entry.key, entry.name
        return thing

    def own_key(self, thing: Space | Corpus) -> str:
        """A key becomes a file name, so the visitor's copy of a sample gets another."""
        if re.fullmatch(DIGEST, thing.key) or thing.key in library().entries():
            return thing.key
        return uuid.uuid5(uuid.NAMESPACE_OID, self.owner + thing.key).hex

    def _name(self, wanted: str, kind: str, key: str) -> str:
        name = " ".join(wanted.split())[:_NAME_LENGTH] or kind.title()
        return unique(name, {entry.name for entry in self._list(kind) if entry.key != key})

    def _relink(self, old: str, new: str | None) -> None:
        for model in self._folder.entries().values():
            if model.about["corpus"] == old:
                memory.forget(model)
                self._folder.write(dataclasses.replace(model, about=model.about | {"corpus": new}))

    def _check_room(self, stored: list[Any], opened: list[Any]) -> None:
        if (size := sum(map(_size, opened))) > hosting().memory_mb * MB:
            raise InputError(
                f"This needs {size / MB:,.1f} MB of memory, and each visitor has "
                f"{hosting().memory_mb:,} MB. Use less text, fewer words or fewer dimensions."
            )
        self.check_disk(sum(map(_size, stored)))
        if len(self._folder.entries()) + len(stored) > MOST_ENTRIES:
            raise InputError(f"You may keep {MOST_ENTRIES} models and corpora. Delete some.")

    def _add(self, thing: Space | Corpus, about: About) -> str:
        thing, kind = copy.copy(thing), "model" if isinstance(thing, Space) else "corpus"
        key = thing.key = self.own_key(thing)
        thing.name = self._name(thing.name, kind, "")
        about = cast(About, model_file.summary(thing)) | about | {"created": time.time()}
        self._folder.add(Entry(key, thing.name, False, about, kind), thing)
        self._deleted.discard(key)
        self._unreadable.discard(key)
        memory.hold(self._entry(key, kind), thing)
        return key


def _size(thing: Space | Corpus) -> int:
    """Its bytes without the counts and indexes that it has gathered in use."""
    return memory.footprint(dataclasses.replace(thing))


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
