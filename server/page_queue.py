"""Pages run one after another, while each is brief.

They share one interpreter, so running them together gains nothing. When dozens do, all end late,
and the threads that send answers and watch the workers hardly get to run. If several wait, a tab
that has just had several runs comes after one that has had none.
"""

import heapq
import threading
import time
from collections.abc import Iterator, MutableMapping
from contextlib import contextmanager
from typing import Any

_LONGEST = 0.25  # seconds for which the next run waits for a slow one
_SPACING, _FARTHEST = 3, 9  # seconds by which each recent run puts a tab back, and all together
_waiting: list[tuple[float, int, threading.Event]] = []  # priority queue; the first runs next
_lock, _own = threading.Lock(), threading.local()
_latest = threading.Event()  # set when the latest run lets the next begin
_latest.set()


@contextmanager
def turn(tab: MutableMapping[Any, Any]) -> Iterator[None]:
    """`tab` is where this tab's place is kept from run to run."""
    global _latest
    now, is_first = time.monotonic(), threading.Event()
    place = tab["_place"] = min(max(now, tab.get("_place", 0) + _SPACING), now + _FARTHEST)
    with _lock:
        heapq.heappush(_waiting, (place, id(is_first), is_first))
        if len(_waiting) == 1:
            _wake_first()
    is_first.wait()
    _latest.wait(_LONGEST)
    _latest = _own.over = threading.Event()
    with _lock:
        heapq.heappop(_waiting)
        _wake_first()
    try:
        yield
    finally:
        let_next_run()


def let_next_run() -> None:
    """Let the next run begin, since this one is about to wait."""
    if over := getattr(_own, "over", None):
        over.set()


def _wake_first() -> None:
    """It gets the highest priority, so that no later run can pass it."""
    if _waiting:
        _waiting[0] = (0, 0, _waiting[0][2])
        _waiting[0][2].set()
