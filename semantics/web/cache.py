"""A cache of results that is bounded in bytes and forgets what nobody has asked for lately."""

import sys
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from itertools import islice
from typing import Any, TypeVar

import pandas as pd

from semantics import limits

Result = TypeVar("Result")
MISSING: Any = object()


class Cache:
    def __init__(self, most_bytes: int, idle_seconds: float) -> None:
        self.most_bytes, self.idle_seconds = most_bytes, idle_seconds
        self._items: OrderedDict[Hashable, tuple[Any, int, float]] = OrderedDict()  # oldest first
        self._bytes = 0
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Any:
        """The value, or MISSING."""
        with self._lock:
            self._trim()
            if key not in self._items:
                return MISSING
            value, size, _ = self._items.pop(key)
            self._items[key] = value, size, time.monotonic()
            return value

    def put(self, key: Hashable, value: Result) -> Result:
        size = size_of(value) + size_of(key)
        with self._lock:
            self._bytes += size - self._items.pop(key, (None, 0, 0))[1]
            self._items[key] = value, size, time.monotonic()
            self._trim()
        return value

    def remember(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        value = self.get(key)
        return self.put(key, compute()) if value is MISSING else value

    def sweep(self) -> None:
        with self._lock:
            self._trim()

    def clear(self) -> None:
        with self._lock:
            self._items.clear()
            self._bytes = 0

    def _trim(self) -> None:
        """The newest item stays whatever its size, since a page is waiting for it."""
        while self._items:
            _, size, used = next(iter(self._items.values()))
            full = self._bytes > self.most_bytes and len(self._items) > 1
            if not full and time.monotonic() - used < self.idle_seconds:
                return
            self._items.popitem(last=False)
            self._bytes -= size


RESULTS = Cache(limits.RESULT_BYTES, idle_seconds=1_800)  # what pages have computed


def size_of(value: Any, seen: set[int] | None = None) -> int:
    """About how many bytes a value holds. Long lists are judged by their first items."""
    seen = set() if seen is None else seen
    if id(value) in seen:
        return 0
    seen.add(id(value))
    if isinstance(value, pd.DataFrame):
        return int(value.memory_usage().sum())
    if isinstance(getattr(value, "nbytes", None), int):
        return value.nbytes
    items = value.values() if isinstance(value, dict) else value
    if isinstance(value, dict | list | tuple | set):
        first = [size_of(item, seen) for item in islice(items, 50)]
        return sys.getsizeof(value) + sum(first) * len(value) // max(len(first), 1)
    if hasattr(value, "__dict__") and not callable(value):
        return size_of(vars(value), seen)
    return sys.getsizeof(value)
