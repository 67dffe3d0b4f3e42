"""The models and corpora that are open, for all visitors together."""

import gc
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, cast
from weakref import WeakValueDictionary

import numpy as np

from semantics._fast.release import release_memory
from semantics.corpus.corpus import Corpus
from semantics.space import Extras, Space
from semantics.storage import model_file
from semantics.storage.atomic import writing
from server.cache import RESULTS, Cache, size_of
from server.cgroup import capped
from server.hosting import MB, hosting
from server.library import Entry

# A model or a page may still hold what has left the cache. It is then taken back, not loaded twice.
_alive: WeakValueDictionary[Any, Space | Corpus] = WeakValueDictionary()


def footprint(thing: Space | Corpus) -> int:
    """The bytes of a corpus, or of a model without its corpus."""
    return size_of(dict(vars(thing), corpus=None))


@cache
def memory() -> Cache:
    most = capped(hosting().total_memory_mb * MB, 0.25)
    return Cache(most, hosting().idle_minutes * 60, footprint)


def opened(entry: Entry) -> Any:
    """The entry's model, without its corpus, or its corpus."""
    place = _place(entry)
    return memory().remember(place, lambda: hold(entry, _alive.get(place) or _load(entry)))


def hold(entry: Entry, thing: Space | Corpus) -> Space | Corpus:
    _alive[_place(entry)] = thing
    return memory().put(_place(entry), thing)


def forget(entry: Entry) -> None:
    _alive.pop(_place(entry), None)
    memory().drop(_place(entry))


def tidy(shrink: bool = False) -> None:
    """Give back to the system what nobody uses; to `shrink`, also what can be had again."""
    RESULTS.sweep(shrink)
    memory().sweep(shrink)
    gc.collect()  # a finished page is a cycle that holds its model
    release_memory()


def store_beside(entry: Entry, arrays: dict[str, np.ndarray]) -> None:
    """Keep extras for a shared model, whose own file is not ours to change."""
    with writing(_beside(entry) / f"{min(arrays)}.npz", folders=True) as file:
        np.savez(file, allow_pickle=False, **arrays)


def _place(entry: Entry) -> tuple[Path, str, float]:
    return entry.path, entry.kind, entry.about["created"]


def _beside(entry: Entry) -> Path:
    return hosting().folder / "derived" / f"{entry.key}-{entry.about['created']}"


def _load(entry: Entry) -> Space | Corpus:
    if entry.kind == "corpus":
        return model_file.load_corpus(entry.path)
    space = model_file.load(entry.path, corpus=False)
    for path in _beside(entry).glob("*.npz") if entry.shared else ():
        with suppress(Exception), np.load(path, allow_pickle=False) as arrays:  # or compute again
            space.extras |= cast(Extras, dict(arrays))
    return space
