"""One piece of work for a worker: its call, its state and how long it is."""

import logging
import secrets
import threading
import time
from bisect import bisect
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from semantics.errors import InputError
from server.calls import Call
from server.hosting import MB, hosting

if TYPE_CHECKING:
    from semantics.models.costs import Estimate

State = Literal["queued", "running", "saving", "done", "failed", "canceled"]
QUICK, MEDIUM, LONG = range(3)
LENGTHS = [3, 30]  # seconds at which a job becomes medium, and long


class Stopped(InputError):
    """The server ended the work, so another try may go better."""


@dataclass(eq=False)
class Job:
    owner: str
    key: Any  # names the work, so that asking twice runs it once
    label: str
    call: Call | None
    finish: Callable[[Any], Any] | None = None  # runs in the server, on what the call returns
    ended: Callable[["Job"], None] | None = None  # runs at the end, unless the server is stopping
    estimate: float = 0  # seconds; 0 if unknown
    needs: int = 0  # bytes, likewise
    shared: bool = False  # its result serves everyone who asks with the same key
    page: str = ""  # where it was asked for
    id: str = field(default_factory=lambda: secrets.token_hex(4))
    state: State = "queued"
    done: float = 0
    step: str = ""
    live: dict[str, Any] = field(default_factory=dict)  # results so far
    result: Any = None  # what `finish` returned
    error: InputError | None = None
    asked: float = field(default_factory=time.monotonic)
    started: float = 0
    stopped: float = 0
    spent: float = 0  # seconds of work
    bytes: int = 0
    _over: threading.Event = field(default_factory=threading.Event)

    @property
    def active(self) -> bool:
        return not self._over.is_set()

    @property
    def kind(self) -> str:
        function = self.call and self.call.function
        return getattr(getattr(function, "func", function), "__qualname__", self.label)

    @property
    def length(self) -> int:
        return bisect(LENGTHS, max(self.estimate, self.spent - 2 * self.estimate))

    @property
    def seconds_left(self) -> float | None:
        """A guess from the pace so far; None until there is enough to go on."""
        spent = time.monotonic() - self.started
        if self.state != "running" or self.done < 0.02 or spent < 1:
            return None
        return spent * (1 - self.done) / self.done

    def wait(self, seconds: float | None = None) -> bool:
        return self._over.wait(seconds)

    def report(self, done: float, step: str, /, **live: Any) -> None:
        self.done, self.step, self.live = min(max(done, self.done), 1), step, self.live | live

    def end(self, state: State, error: InputError | None = None) -> None:
        if self.active:
            self.state, self.error, self.stopped = state, error, time.monotonic()
            try:
                if self.ended:
                    self.ended(self)
            except Exception:  # it must still give up its place
                logging.getLogger(__name__).exception("The end of a job was not recorded")
            self.call = self.finish = self.ended = None
            self._over.set()


def check_fits(needs: "Estimate") -> dict[str, Any]:
    """The job's `estimate` and `needs`. Work that is clearly past the allowances is refused."""
    host = hosting()
    if host.job_minutes and needs.seconds > 1.5 * 60 * host.job_minutes:
        raise InputError(
            f"This would take {duration(needs.seconds)}, and a job may have "
            f"{host.job_minutes:,} min. Use {needs.faster}."
        )
    if needs.bytes > host.job_bytes:
        raise InputError(
            f"This would take about {needs.bytes / MB:,.0f} MB of memory, and a job may have "
            f"{host.job_bytes // MB:,} MB. Use {needs.leaner}."
        )
    return {"estimate": needs.seconds, "needs": needs.bytes}


def duration(seconds: float) -> str:
    unit, size = ("h", 3600) if seconds > 5400 else ("min", 60) if seconds > 90 else ("s", 1)
    return f"about {max(seconds / size, 1):,.0f} {unit}"
