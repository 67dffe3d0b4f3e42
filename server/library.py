"""The models that every visitor has: the host's library, then those that come with the app."""

import hashlib
import logging
import re
import threading
import time
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypedDict, cast

from semantics.errors import InputError
from semantics.storage import model_file
from semantics.storage.token_table import stored_tables
from server.cache import RESULTS
from server.hosting import hosting

_RESCAN_SECONDS = 3


class About(TypedDict, total=False):
    """What is known of a model or a corpus without opening it."""

    words: int  # of a model's vocabulary, or of a corpus's text
    bytes: int
    created: float
    origin: str  # own, library, ready-made or pretrained
    dimensions: int  # this and the next four describe a model
    method: str
    sparse: bool
    corpus: str | None  # the key of its text
    corpus_words: int | None
    documents: int  # this and the next two describe a corpus
    vocabulary: int
    parsed: bool


@dataclass(frozen=True)
class Entry:
    """A model or corpus, as a list shows it."""

    key: str
    name: str
    shared: bool
    about: About
    kind: str = "model"  # or "corpus"
    path: Path = field(default=Path(), repr=False)
    damaged: bool = False


def unique(name: str, taken: Collection[str]) -> str:
    names = (name if n == 1 else f"{name} ({n})" for n in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)


class Library:
    """Files may come and go while the server runs."""

    def __init__(self) -> None:
        self._entries: dict[str, Entry] = {}
        self._scanned = -float("inf")
        self._lock = threading.Lock()

    def entries(self) -> dict[str, Entry]:
        with self._lock:
            if time.monotonic() - self._scanned > _RESCAN_SECONDS:
                before, self._entries, self._scanned = self._entries, _scan(), time.monotonic()
                if any(self._entries.get(key) != entry for key, entry in before.items()):
                    RESULTS.clear()  # a replaced file keeps its key, so that links still work
            return self._entries

    def refresh(self) -> None:
        self._scanned = -float("inf")


@cache
def library() -> Library:
    return Library()


def _files(folder: Path) -> list[Path]:
    files = folder.rglob(f"*{model_file.SUFFIX}")
    return sorted(files, key=lambda path: (path.stem != model_file.DEFAULT_MODEL, path))


def _scan() -> dict[str, Entry]:
    ready = _files(model_file.READY_MADE)
    folder = Path(hosting().library).expanduser() if hosting().library else None
    origins = dict.fromkeys(_files(folder) if folder else [], "library")
    origins |= dict.fromkeys(ready, "ready-made") | dict.fromkeys(
        stored_tables(folder), "pretrained"
    )
    entries: dict[str, Entry] = {}
    for path, origin in origins.items():
        key = path.stem
        if origin != "ready-made":
            within = folder if folder and origin == "library" else path.parent
            relative = path.relative_to(within).with_suffix("").as_posix()
            key = re.sub(r"\W+", "-", relative.lower()).strip("-") if within == folder else key
            if not key or key in entries or key in [other.stem for other in ready]:
                key += "-" + hashlib.sha256(relative.encode(errors="replace")).hexdigest()[:6]
        try:
            status = path.stat()
            found = contents(path, status.st_size, status.st_mtime)
        except (OSError, InputError):
            continue
        common = {"bytes": status.st_size, "created": status.st_mtime, "origin": origin}
        keys = {"model": key, "corpus": f"{key}.corpus"}
        for kind, about in found.items():
            names = [entry.name for entry in entries.values() if entry.kind == kind]
            name, about = unique(about["name"] or path.stem, names), about | common
            if kind == "model":
                about["corpus"] = keys["corpus"] if "corpus" in found else None
            entries[keys[kind]] = Entry(keys[kind], name, True, cast(About, about), kind, path)
    return entries


@lru_cache(10_000)
def contents(path: Path, size: int, changed: float) -> dict[str, dict[str, Any]]:
    """`model_file.peek`, once for each state of a file. Nothing, if the file is damaged."""
    try:
        return model_file.peek(path)
    except model_file.DamagedError as error:
        logging.getLogger(__name__).warning("%s: %s", path, error)
        return {}
