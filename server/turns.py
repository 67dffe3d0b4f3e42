"""Pages run one after another, while each is brief.

They share one interpreter, so running them together gains nothing. When dozens do, all end late,
and the threads that send answers and attend to workers hardly get to run. If there is a line, a
tab that has just had several runs stands behind one that has had none.
"""

import heapq
import threading
import time
from collections.abc import Iterator, MutableMapping
from contextlib import contextmanager
from typing import Any

_LONGEST = 0.25  # seconds for which the next run waits for a slow one
_SPACING, _FARTHEST = 3, 9  # seconds by which each recent run puts a tab back, and all together
_line: list[tuple[float, int, threading.Event]] = []  # a heap; its first stands at the door
_guard, _own = threading.Lock(), threading.local()
_latest = threading.Event()
_latest.set()


@contextmanager
def turn(tab: MutableMapping[Any, Any]) -> Iterator[None]:
    """`tab` is where this tab's place is kept from run to run."""
    global _latest
    now, called = time.monotonic(), threading.Event()
    place = tab["_place"] = min(max(now, tab.get("_place", 0) + _SPACING), now + _FARTHEST)
    with _guard:
        heapq.heappush(_line, (place, id(called), called))
        if len(_line) == 1:
            _call()
    called.wait()
    _latest.wait(_LONGEST)
    _latest = _own.over = threading.Event()
    with _guard:
        heapq.heappop(_line)
        _call()
    try:
        yield
    finally:
        pass_on()


def pass_on() -> None:
    """Let the next run begin, since this one is about to wait."""
    if over := getattr(_own, "over", None):
        over.set()


def _call() -> None:
    """Bring the first in line to the door, where nobody can pass it."""
    if _line:
        _line[0] = (0, 0, _line[0][2])
        _line[0][2].set()
