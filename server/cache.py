"""A cache that is bounded in bytes and forgets what nobody has asked for lately, and its keys."""

import dataclasses
import hashlib
import pickle
import sys
import threading
from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import islice
from types import SimpleNamespace
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import pandas as pd
from cachetools import TTLCache

from semantics import limits
from server.cgroup import capped

Result = TypeVar("Result")
MISSING: Any = object()


def key_of(
    function: Callable[..., Any], args: Sequence[Any] = (), keywords: Mapping[str, Any] = {}
) -> str:
    """Names a call by its content. The function must be importable: a closure hides its inputs."""
    digest = hashlib.sha256()
    describer = _Describer(SimpleNamespace(write=digest.update), protocol=5)
    describer.fast = True  # so that equal values give equal bytes, be they one object or two
    describer.dump((function, tuple(args), sorted(keywords.items())))
    return digest.hexdigest()[:32]


class _Describer(pickle.Pickler):
    """Its output is only hashed. What has a `key` is described by that, and is not read."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, type | pd.DataFrame | pd.Series):
            return NotImplemented
        if isinstance(key := getattr(value, "key", None), str) and key:
            about = [key, getattr(value, "name", None), getattr(value, "corpus", None)]
        elif dataclasses.is_dataclass(value):  # without what it has cached in use
            about = [getattr(value, f.name) for f in dataclasses.fields(value) if f.init]
        else:
            return NotImplemented
        return tuple, ([type(value), *about],)


def size_of(value: Any, seen: set[int] | None = None) -> int:
    """About how many bytes a value holds. Long lists are judged by their first items."""
    seen = set() if seen is None else seen
    if id(value) in seen:
        return 0
    seen.add(id(value))
    if isinstance(value, pd.DataFrame):
        return value.index.nbytes + sum(cells.nbytes for _, cells in value.items())
    if isinstance(getattr(value, "nbytes", None), int):
        return value.nbytes
    if isinstance(value, dict | list | tuple | set):
        items = list(islice(value.values() if isinstance(value, dict) else value, 50))
        first = sum(size_of(item, seen) for item in items)
        return sys.getsizeof(value) + first * len(value) // max(len(items), 1)
    if hasattr(value, "__dict__") and not callable(value):
        return size_of(vars(value), seen)
    return sys.getsizeof(value)


class Cache:
    """The least recently used go first. The newest stays whatever its size: a page needs it."""

    def __init__(
        self, most_bytes: int, idle_seconds: float, measure: Callable[[Any], int] = size_of
    ) -> None:
        self._items: TTLCache[Hashable, Any] = TTLCache(
            most_bytes, idle_seconds, getsizeof=lambda value: min(measure(value), most_bytes)
        )
        self._turns: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
        self._lock = threading.RLock()

    def get(self, key: Hashable) -> Any:
        """The value, or MISSING. It is measured again, since things grow indexes in use."""
        with self._lock:
            value = self._items.pop(key, MISSING)
            return value if value is MISSING else self.put(key, value)

    def put(self, key: Hashable, value: Result) -> Result:
        with self._lock:
            self._items[key] = value
        return value

    def remember(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        with self._lock:
            turn = self._turns.setdefault(key, threading.RLock())
        with turn:  # a class that opens one link at once computes it once
            value = self.get(key)
            return self.put(key, compute()) if value is MISSING else value

    def drop(self, key: Hashable) -> None:
        with self._lock:
            self._items.pop(key, None)

    def sweep(self, shrink: bool = False) -> None:
        """Drop what has expired. To `shrink`, drop the older half too, down to a fifth full."""
        with self._lock:
            self._items.expire()
            wanted = max(self._items.currsize / 2, self._items.maxsize / 5)
            while shrink and len(self._items) > 1 and self._items.currsize > wanted:
                self._items.popitem()

    def clear(self) -> None:
        with self._lock:
            self._items.clear()


RESULTS = Cache(capped(limits.RESULT_BYTES, 0.1), idle_seconds=1_800)  # what pages have computed
