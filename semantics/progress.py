"""The one callback that all long work takes, for progress and for cancel."""

from typing import Any, Protocol


class Cancelled(Exception):
    """Raise this from a progress callback to stop the work."""


class Progress(Protocol):
    """Receives the share done (0 to 1), the current step, and any results so far."""

    def __call__(self, done: float, step: str, /, **live: Any) -> None: ...


def silent(done: float, step: str, /, **live: Any) -> None:
    """The default callback."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """A callback for a step that fills `start` to `end` of the whole."""

    def report(done: float, step: str, /, **live: Any) -> None:
        progress(start + done * (end - start), step, **live)

    return report
