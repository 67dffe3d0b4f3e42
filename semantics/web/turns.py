"""Pages run one after another, while each is brief.

They share one interpreter, so running them together gains nothing. When dozens do, all end late,
and the threads that send answers and attend to workers hardly get to run.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

_LONGEST = 0.25  # seconds for which the next run waits for a slow one
_door, _own = threading.Lock(), threading.local()
_latest = threading.Event()
_latest.set()


@contextmanager
def turn() -> Iterator[None]:
    global _latest
    with _door:
        _latest.wait(_LONGEST)
        _latest = _own.over = threading.Event()
    try:
        yield
    finally:
        pass_on()


def pass_on() -> None:
    """Let the next run begin, since this one is about to wait."""
    if over := getattr(_own, "over", None):
        over.set()
