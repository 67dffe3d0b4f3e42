"""The models and corpora that are open. The least recently used leave when space or time is up."""

import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from weakref import WeakValueDictionary

from semantics.web.cache import size_of
from semantics.web.hosting import MB, hosting

Place = tuple[str, str]  # who holds it ("" for everyone), and its key


def footprint(thing: Any) -> int:
    """The bytes of a corpus, or of a model without its corpus."""
    return size_of(dict(vars(thing), corpus=None))


@dataclass
class _Held:
    thing: Any
    size: int
    used: float


class Memory:
    def __init__(self) -> None:
        self._held: dict[Place, _Held] = {}  # least recently used first
        # A job may still be using what has left. It is then taken back, and never loaded twice.
        self._alive: WeakValueDictionary[Place, Any] = WeakValueDictionary()
        self._loading: WeakValueDictionary[Place, Any] = WeakValueDictionary()
        self._lock = threading.Lock()

    def get(self, place: Place, load: Callable[[], Any]) -> Any:
        with self._lock:
            if held := self._held.pop(place, None):
                held.used, self._held[place] = time.monotonic(), held
                return held.thing
            turn = self._loading.setdefault(place, threading.Lock())
        with turn:  # a class that opens one link at once loads the model once
            return self.put(place, self._alive.get(place) or load())

    def put(self, place: Place, thing: Any) -> Any:
        held = _Held(thing, footprint(thing), time.monotonic())
        with self._lock:
            self._held.pop(place, None)
            self._held[place], self._alive[place] = held, thing
            self._trim()
        return thing

    def drop(self, place: Place) -> None:
        with self._lock:
            self._held.pop(place, None)
            self._alive.pop(place, None)

    @property
    def lingering(self) -> bool:
        """Whether something that has left is still in memory."""
        return len(self._alive) > len(self._held)

    def sweep(self) -> None:
        """Measure again, since things grow indexes as they are used, and let the idle go."""
        for held in list(self._held.values()):
            with suppress(RuntimeError):  # it grew while being measured
                held.size = footprint(held.thing)
        with self._lock:
            self._trim()

    def _trim(self) -> None:
        host, now = hosting(), time.monotonic()
        sizes, total = Counter[str](), 0
        for rank, (place, held) in enumerate(reversed(list(self._held.items()))):
            full = total + held.size > host.total_memory_mb * MB or (
                place[0] and sizes[place[0]] + held.size > host.memory_mb * MB
            )
            # The newest two may be one model and its corpus, which a page is about to use.
            if (full and rank > 1) or now - held.used > host.idle_minutes * 60:
                del self._held[place]
            else:
                sizes[place[0]] += held.size
                total += held.size


MEMORY = Memory()
