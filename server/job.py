"""One piece of work for a worker: its call and its state."""

import inspect
import logging
import secrets
import threading
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import semantics
from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.files.unpack import File
from semantics.limits import Limits
from semantics.progress import Progress
from semantics.space import Space
from server.hosting import MB, hosting
from server.store import StoredFile

if TYPE_CHECKING:
    from semantics.models.costs import Estimate

State = Literal["queued", "running", "saving", "done", "failed", "canceled"]
LONG_SECONDS = 30
_WORD_BYTES = 6


class Call(NamedTuple):
    function: Callable[..., Any]
    args: tuple[Any, ...] = ()
    keywords: dict[str, Any] = {}  # noqa: RUF012

    def run(self, progress: Progress, limits: Limits) -> Any:
        """The function also gets `progress` and the host's `limits`, if it names them."""
        named = inspect.signature(self.function).parameters
        keywords = {n: v for n, v in {"progress": progress, "limits": limits}.items() if n in named}
        keywords |= {name: _read(value) for name, value in self.keywords.items()}
        return self.function(*_read(self.args), **keywords)


def _read(value: Any) -> Any:
    if type(value) in (list, tuple):
        return type(value)(map(_read, value))
    return File(value.name, value.read()) if isinstance(value, StoredFile) else value


def _words_in(value: Any) -> int:
    """About how many words of text a job's arguments hold."""
    if type(value) in (list, tuple):
        return sum(map(_words_in, value[:1_000]))
    if isinstance(value, StoredFile):
        return value.size // _WORD_BYTES
    return len(value.ids) if isinstance(value, Corpus) else 0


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
    uses: Collection[str] = ()  # the keys of corpora, and the kinds of stored files, that it needs
    shared: bool = False  # it is a view, whose result serves everyone who asks with the same key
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
    bytes: int = 0

    def __post_init__(self) -> None:
        function = self.call and self.call.function
        self.kind = getattr(getattr(function, "func", function), "__qualname__", self.label)
        self.words = _words_in(self.call.args) if self.call else 0
        self.long, self._over = self.estimate > LONG_SECONDS, threading.Event()

    @property
    def active(self) -> bool:
        return not self._over.is_set()

    def wait(self, seconds: float | None = None) -> bool:
        return self._over.wait(seconds)

    def report(self, done: float, step: str, /, **live: Any) -> None:
        self.done, self.step, self.live = min(max(done, self.done), 1), step, live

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


def named_build(
    source: Corpus | Space,
    method: str,
    name: str,
    settings: dict[str, Any],
    progress: Progress,
    limits: Limits,
) -> Space:
    space: Space = Call(semantics.build, (source, method), settings).run(progress, limits)
    space.name = name.strip() or space.name
    return space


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
