"""The queue of jobs: whose turn it is, and the allowances of memory and time.

A job is quick, medium or long, by its estimate or else by the time that it has had. Long jobs may
fill `builds` workers, medium ones one more, and one more is always left for quick ones. A job that
outgrows its place goes on until someone needs that place, and then waits to start again. A
view of a kind that has lately taken only an instant may use yet another worker.

Large jobs share the memory of one job. One that does not fit beside the others waits.
"""

import logging
import threading
import time
from collections.abc import Sequence
from statistics import median

import psutil

from semantics.errors import InputError
from server.calls import Call
from server.hosting import MB, hosting
from server.job import LENGTHS, LONG, MEDIUM, QUICK, Job, Stopped
from server.memory import tidy
from server.worker import Worker

_PER_OWNER = 8
_LOOK = 0.05  # seconds between looks at the workers
_TIDY = 3  # seconds between tries to find memory in the server itself
_GRACE = 1  # seconds in which a canceled quick job may end, which saves its worker
_AGING = 50  # seconds for which shorter jobs may pass one that takes a second
_INSTANT = 0.2  # seconds
_IDLE_BYTES, _IDLE_SECONDS = 700 * MB, 300  # past these, an idle worker is ended
_LARGE = 0.1  # of the server's memory
_WORKER = 250 * MB  # with a text, before the work that an estimate is of
_LIBRARIES = 150 * MB  # that only workers load
_SMALLER = "Use less text or smaller settings."


class JobQueue:
    def __init__(self) -> None:
        self._jobs: list[Job] = []  # those that have not ended, oldest first
        self._running: dict[Job, Worker] = {}
        self._idle: list[Worker] = []  # the last used is last
        self._rehearsals: Sequence[Call] = ()
        self._took: dict[str, list[float]] = {}  # the seconds of the latest jobs of each kind
        self._lock = threading.Condition()
        self._watching, self._alert, self._tidied = False, False, 0.0

    def add(self, job: Job) -> Job:
        """Queue the job, or return the owner's unfinished one with the same key."""
        with self._lock:
            own = self.active(job.owner)
            if same := [other for other in own if other.key == job.key]:
                return same[0]
            if len(own) >= _PER_OWNER:
                raise InputError(f"You have {len(own)} jobs waiting. Let one end, or cancel one.")
            self._jobs.append(job)
            self._advance()
            return job

    def active(self, owner: str | None = None) -> list[Job]:
        return [job for job in self._jobs if job.active and owner in (None, job.owner)]

    def position(self, job: Job) -> int:
        """1 for the next in line; 0 for a job that is not waiting."""
        line = [other for other in self._waiting() if other.length == job.length]
        return line.index(job) + 1 if job in line else 0

    def cancel(self, job: Job, reason: str = "") -> None:
        """With a reason, the job fails, and its owner is told."""
        with self._lock:
            if job.state != "saving":
                job.end("failed", Stopped(reason)) if reason else job.end("canceled")

    def keep_ready(self, rehearsals: Sequence[Call]) -> None:
        """From now on, have workers in reserve that have made these calls."""
        with self._lock:
            self._rehearsals = rehearsals
            self._advance()

    def stop(self) -> None:
        """End every worker, and give a job that is saving its result a moment to finish."""
        with self._lock:
            jobs, self._rehearsals = self.active(), ()
            for job in jobs:
                if job.state != "saving":
                    job.ended = None
                    job.end("canceled")
            for worker in [*self._running.values(), *self._idle]:
                worker.end()
            self._running, self._idle = {}, []
        for job in jobs:
            job.wait(10)

    def _waiting(self) -> list[Job]:
        """Shorter jobs first. Quick ones go by what they will take, less a share of their wait."""
        waiting = [job for job in self._jobs if job.state == "queued"]
        return sorted(
            waiting, key=lambda j: (j.length, j.asked + _AGING * self._usual(j) * (not j.length))
        )

    def _usual(self, job: Job) -> float:
        return job.estimate or median(self._took.get(job.kind, [_INSTANT]))

    def _room(self, length: int) -> int:
        """How many more jobs of at least this length may run."""
        return hosting().builds + LONG - length - sum(j.length >= length for j in self._running)

    def _advance(self) -> None:
        self._jobs, full = self.active(), False
        for job in self._waiting():
            if any(_in_the_way(other, job) for other in self._running):
                continue
            # A shorter job has little to lose, so it may try first.
            if _size(job) and (job.length == LONG or job.started):
                held = sum(map(_size, self._running))
                if full := full or bool(held and held + _size(job) > _shared()):
                    continue
            if self._room(job.length) <= 0 and self._room(job.length + 1) < 0:
                outgrown = [
                    o for o in self._running if o.length > job.length and o.state != "saving"
                ]
                if outgrown:
                    self._send_back(min(outgrown, key=lambda o: (o.estimate, -o.started)))
            spare = job.shared and job.length == QUICK and self._usual(job) < _INSTANT
            if all(self._room(length) + spare > 0 for length in range(job.length + 1)):
                self._start(job)
        if not self._watching:
            self._watching = True
            threading.Thread(target=self._watch, name="jobs", daemon=True).start()
        if not self._alert:
            self._lock.notify()

    def _send_back(self, job: Job) -> None:
        self._running.pop(job).end()
        if job.active:
            job.state, job.done, job.step, job.live = "queued", 0, "", {}

    def _start(self, job: Job) -> None:
        self._idle = [worker for worker in self._idle if worker.alive]
        ready = sorted((worker for worker in self._idle if worker.ready), key=lambda w: w.free)
        try:
            # A long job can wait for a new one, and would use up one that is warm.
            worker = ready[-1] if ready and job.length < LONG else Worker(self._rehearsals)
        except (OSError, psutil.Error):
            logging.getLogger(__name__).exception("A worker did not start")
            return job.end("failed", Stopped("The server is overloaded. Try again later."))
        self._idle = [other for other in self._idle if other is not worker]
        self._running[job], worker.idle_since = worker, 0
        job.state, job.started = "running", time.monotonic()
        threading.Thread(target=self._run, args=[job, job.call, worker], daemon=True).start()

    def _run(self, job: Job, call: Call, worker: Worker) -> None:
        host, value, error = hosting(), None, None
        try:
            value = worker.run(call, job.report, host.limits, host.memory_mb * MB)
        except InputError as caught:
            error = caught.with_traceback(None)
        except Exception:
            if self._running.get(job) is worker:
                logging.getLogger(__name__).exception("A worker broke off")
            worker.end()
            error = Stopped(f"The work broke off, perhaps for lack of memory. {_SMALLER}")
        with self._lock:
            if self._running.get(job) is not worker:
                return
            if job.active and not error:
                self._took[job.kind] = [*self._took.get(job.kind, [])[-4:], worker.took]
            finish, job.state = job.finish, "saving" if job.active else job.state
        try:
            if finish and not error:
                job.result = finish(value)
        except InputError as caught:
            error = caught.with_traceback(None)
        except Exception:
            logging.getLogger(__name__).exception("A result could not be kept")
            error = InputError("Something went wrong. The server's log has the details.")
        with self._lock:
            twins = [o for o in self._waiting() if finish and o.shared and o.key == job.key]
            for each in [job] if error else [job, *twins]:
                each.end("failed" if error else "done", error)
            fit = worker.alive and not worker.humble and worker.bytes < _IDLE_BYTES
            if self._running.pop(job, None) and fit:
                self._idle.append(worker)
                self._advance()
                if worker in self._idle:
                    worker.rest()
            else:
                worker.end()
                self._advance()

    def _watch(self) -> None:
        with self._lock:
            while True:
                try:
                    self._enforce()
                    self._advance()
                    self._keep_reserve()
                except Exception:
                    logging.getLogger(__name__).exception("The jobs could not be checked")
                self._alert = bool(self._running)
                self._lock.wait(_LOOK if self._alert else 5)

    def _enforce(self) -> None:
        host, now = hosting(), time.monotonic()
        for job, worker in self._running.items():
            # On a busy machine a job may stop being quick by the clock, but not turn long by it.
            passed = min(now - job.started, LENGTHS[MEDIUM] / 2)
            job.bytes, job.spent = worker.bytes, max(job.spent, worker.spent, passed)
            if job.bytes > host.job_bytes:
                needs = f"the {host.job_bytes // MB:,} MB of memory"
            elif host.job_minutes and now - job.started > 60 * host.job_minutes:
                needs = f"the {host.job_minutes:,} min"
            else:
                needs = ""
            if needs:
                self.cancel(job, f"It needed more than {needs} that a job may have. {_SMALLER}")
            if job.length == LONG and not worker.humble:
                worker.give_way()
        if self._running and self._bytes_left() < 0:
            self._make_room()
        for job in [job for job in self._running if not job.active]:
            if job.error or job.length > QUICK or now - job.stopped > _GRACE:
                self._running.pop(job).end()

    def _make_room(self) -> None:
        """Caches go first, then idle workers, then the large job that has done least."""
        now = time.monotonic()
        large = [job for job in self._running if _size(job) and job.state == "running"]
        if now - self._tidied > _TIDY:
            self._tidied = now
            tidy(shrink=True)
        elif self._idle:
            self._idle.pop(0).end()
        elif len(large) > 1:
            (latest := max(large, key=lambda job: job.started)).needs = _shared()  # to run alone
            self._send_back(latest)
        else:
            largest = max(self._running, key=lambda job: job.bytes)
            self.cancel(largest, f"The server ran short of memory. Try later. {_SMALLER}")

    def _bytes_left(self) -> float:
        workers = sum(worker.bytes for worker in [*self._running.values(), *self._idle])
        return hosting().server_bytes - _LIBRARIES - workers - psutil.Process().memory_info().rss

    def _keep_reserve(self) -> None:
        now, least = time.monotonic(), 3 if hosting().is_class else 1
        if len(self._idle) > least and now - self._idle[0].idle_since > _IDLE_SECONDS:
            self._idle.pop(0).end()
        # Starting one takes a core for a while, so it waits until no worker is about to come free.
        calm = all(now - job.started > 1.5 for job in self._running)
        short = len(self._idle) + sum(job.length < LONG for job in self._running)
        wanted = short < least or (not self._idle and self._room(QUICK) > 0)
        calm = calm and all(worker.free for worker in self._idle)
        if self._rehearsals and wanted and calm and self._bytes_left() > _IDLE_BYTES:
            self._idle.insert(0, Worker(self._rehearsals))
            self._idle[0].rest()


def _shared() -> int:
    return min(hosting().job_bytes, hosting().server_bytes // 2)


def _size(job: Job) -> int:
    """The bytes that a large job has or will need; 0 for any other."""
    size = max(job.needs + _WORKER, job.bytes) if job.needs else job.bytes
    return size if size > _LARGE * hosting().server_bytes else 0


def _in_the_way(running: Job, job: Job) -> bool:
    """A visitor has one job of each length at a time, and the same work is not done twice."""
    if running.owner == job.owner and running.length == job.length:
        return True
    return running.active and running.shared and running.key == job.key
