"""Long work in the background: a queue of jobs with progress, time left and cancel."""

import logging
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal

from semantics.errors import InputError
from semantics.progress import Cancelled, Progress

State = Literal["queued", "running", "done", "failed", "cancelled"]


@dataclass(eq=False)
class Job:
    owner: str
    key: Any  # names the work, so that asking twice runs it once
    label: str
    work: Callable[[Progress], Any] | None
    quick: bool = False  # seconds of work that a page is waiting for, not a build
    state: State = "queued"
    done: float = 0.0
    step: str = ""
    live: dict[str, Any] = field(default_factory=dict)  # results so far
    result: Any = None
    error: str = ""
    started: float = 0.0
    _stop: threading.Event = field(default_factory=threading.Event)
    _ended: threading.Event = field(default_factory=threading.Event)

    @property
    def active(self) -> bool:
        return not self._ended.is_set()

    @property
    def seconds_left(self) -> float | None:
        """A guess from the pace so far; None until there is enough to go on."""
        spent = time.monotonic() - self.started
        if self.state != "running" or self.done < 0.02 or spent < 1:
            return None
        return spent * (1 - self.done) / self.done

    def wait(self, seconds: float | None = None) -> bool:
        return self._ended.wait(seconds)

    def _report(self, done: float, step: str, /, **live: Any) -> None:
        if self._stop.is_set() and done < 1:
            raise Cancelled
        self.done, self.step, self.live = min(max(done, self.done), 1), step, self.live | live

    def _run(self) -> None:
        assert self.work
        try:
            self.result = self.work(self._report)
            self._end("done")
        except Cancelled:
            self._end("cancelled")
        except InputError as error:
            self._end("failed", str(error))
        except MemoryError:
            self._end("failed", "There is not enough memory. Use less text or smaller settings.")
        except Exception:
            logging.getLogger(__name__).exception("A job failed")
            self._end("failed", "Something went wrong. The server's log has the details.")

    def _end(self, state: State, error: str = "") -> None:
        self.state, self.error, self.work = state, error, None
        self._ended.set()


class JobQueue:
    """Runs `workers` jobs at a time, in order, and one at a time for each owner.

    Quick jobs have a lane of their own, of the same size, so that no map waits for a build.
    """

    def __init__(self, workers: int = 2, per_owner: int = 8) -> None:
        self.workers, self.per_owner = workers, per_owner
        self._jobs: list[Job] = []  # queued and running
        self._lock = threading.Lock()

    def submit(
        self, owner: str, key: Any, label: str, work: Callable[[Progress], Any], quick: bool = False
    ) -> Job:
        """Queue the work, or return the owner's unfinished job with the same key."""
        with self._lock:
            own = self.active(owner)
            if same := [job for job in own if job.key == key and not job._stop.is_set()]:
                return same[0]
            if len(own) >= self.per_owner:
                raise InputError(
                    f"You have {len(own)} jobs waiting. Let one finish, or cancel one."
                )
            job = Job(owner, key, label, work, quick)
            self._jobs.append(job)
            self._start_next()
            return job

    def active(self, owner: str) -> list[Job]:
        return [job for job in self._jobs if job.owner == owner and job.active]

    def position(self, job: Job) -> int:
        """1 for the next in line; 0 for a job that is not waiting."""
        waiting = [
            other for other in self._jobs if other.state == "queued" and other.quick == job.quick
        ]
        return waiting.index(job) + 1 if job in waiting else 0

    def cancel(self, job: Job) -> None:
        with self._lock:
            job._stop.set()
            if job.state == "queued":
                job._end("cancelled")
                self._start_next()

    def stop(self) -> None:
        """Cancel everything, and give a job that is saving its result a moment to finish."""
        jobs, end = list(self._jobs), time.monotonic() + 10
        for job in reversed(jobs):
            self.cancel(job)
        for job in jobs:
            job.wait(max(end - time.monotonic(), 0))

    def _start_next(self) -> None:
        self._jobs = [job for job in self._jobs if job.active]
        for job in self._jobs:
            busy = {j.owner for j in self._jobs if j.state == "running" and j.quick == job.quick}
            if job.state == "queued" and len(busy) < self.workers and job.owner not in busy:
                job.state, job.started = "running", time.monotonic()
                threading.Thread(target=self._run, args=[job], daemon=True).start()

    def _run(self, job: Job) -> None:
        _give_way(job.quick)
        try:
            job._run()
        finally:
            with self._lock:
                self._start_next()


def _give_way(quick: bool) -> None:
    """Let pages run first. On Linux a priority holds for one thread and those it starts."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.nice(3 if quick else 10)
