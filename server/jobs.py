"""The two queues of jobs, and the allowances of memory and time.

A job is long if its estimate, or the processor time that it has used, is over half a minute. Long
jobs run in the order of asking, at low priority. Quick jobs run shortest first on workers of their
own, one of which is left for views that have lately taken only an instant.
"""

import logging
import threading
import time
from functools import cache
from statistics import median_low
from typing import Any

import psutil

from semantics.errors import InputError
from server import memory
from server.hosting import MB, hosting
from server.job import LONG_SECONDS, Call, Job, Stopped
from server.worker import UNEXPECTED, Worker

_INSTANT = 0.2  # seconds
_SHORT_TEXT = 20_000  # words, which take about as long as a job's fixed costs
_QUICK_WORKERS = 3
_PER_OWNER = 8  # unfinished jobs
_PATIENCE = 3  # seconds for which a quick job waits for the same visitor's earlier one
_PAUSE = 3  # seconds without a job, after which a worker loads compiled code
_GRACE = 1  # seconds in which a canceled quick job may end, which saves its worker
_IDLE_BYTES, _IDLE_SECONDS = 700 * MB, 300  # past these, an idle worker is ended
_WORKER_BYTES = 250 * MB  # with a text, before the work that an estimate is of
_LIBRARY_BYTES = 150 * MB  # that only workers load
_SMALLER = "Use less text or smaller settings."
_log = logging.getLogger(__name__)


class JobQueue:
    def __init__(self) -> None:
        self._jobs: list[Job] = []  # those that have not ended, oldest first
        self._running: dict[Job, Worker] = {}
        self._idle: list[Worker] = []  # the last used is last
        self._took: dict[str, list[float]] = {}  # each kind's latest seconds for a unit of `_size`
        self._lock, self._caches_shrunk = threading.RLock(), 0.0
        self._keep_warm = False
        threading.Thread(target=self._monitor, name="jobs", daemon=True).start()

    def submit(self, job: Job) -> Job:
        """Queue the job, or return the owner's unfinished one with the same key."""
        with self._lock:
            own = self.active(job.owner)
            if same := [other for other in own if other.key == job.key]:
                return same[0]
            if len(own) >= _PER_OWNER:
                raise InputError(f"You have {len(own)} jobs waiting. Let one end, or cancel one.")
            self._jobs.append(job)
            self._schedule()
            return job

    def active(self, owner: str | None = None) -> list[Job]:
        return [job for job in self._jobs if job.active and owner in (None, job.owner)]

    def is_using(self, owner: str, name: str) -> bool:
        """Whether an unfinished job of this owner has the name in its `uses`."""
        return any(name in job.uses for job in self.active(owner))

    def position(self, job: Job) -> int:
        """1 for the next in its queue; 0 for a job that is not waiting."""
        waiting = [other for other in self._waiting() if other.long == job.long]
        return waiting.index(job) + 1 if job in waiting else 0

    def cancel(self, job: Job, reason: str = "") -> None:
        """With a reason, the job fails, and its owner is told."""
        with self._lock:
            if job.state != "saving":
                job.end("failed", Stopped(reason)) if reason else job.end("canceled")

    def warm_up(self) -> None:
        """From now on, have workers ready before jobs come."""
        with self._lock:
            self._keep_warm = True
            self._keep_reserve()

    def stop(self) -> None:
        """End every worker, and give a job that is saving its result a moment to finish."""
        with self._lock:
            jobs, self._keep_warm = self.active(), False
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
        waiting = [job for job in self._jobs if job.state == "queued"]
        return sorted(waiting, key=lambda job: LONG_SECONDS if job.long else self._expected(job))

    def _expected(self, job: Job) -> float:
        return job.estimate or median_low(self._took.get(job.kind, [_INSTANT])) * _size(job)

    def _is_instant(self, job: Job) -> bool:
        return job.shared and self._expected(job) < _INSTANT

    def _long_has_room(self) -> bool:
        return sum(job.long for job in self._running) < hosting().builds

    def _quick_has_room(self, job: Job) -> bool:
        quick = [other for other in self._running if not other.long]
        slower = [other for other in [*quick, job] if not self._is_instant(other)]
        return len(quick) < _QUICK_WORKERS and (job not in slower or len(slower) < _QUICK_WORKERS)

    def _schedule(self) -> None:
        self._jobs, memory_is_full = self.active(), False
        for job in self._waiting():
            if any(_must_wait_for(job, other) for other in self._running):
                continue
            if job.long and _large_bytes(job):  # it waits for memory, and so do later large ones
                held = sum(map(_large_bytes, self._running))
                memory_is_full |= bool(held) and held + _large_bytes(job) > _large_allowance()
                if memory_is_full:
                    continue
            if self._long_has_room() if job.long else self._quick_has_room(job):
                self._start(job)

    def _start(self, job: Job) -> None:
        self._idle = [worker for worker in self._idle if worker.alive]
        # One that is still warming up is further along than a new one would be.
        free = [worker for worker in self._idle if not worker.compiling]
        try:
            # A long job can wait for a new worker, and would use up one that is warm.
            worker = free[-1] if free and not job.long else Worker()
        except (OSError, RuntimeError):
            _log.exception("A worker did not start")
            return job.end("failed", Stopped("The server is overloaded. Try again later."))
        self._idle = [other for other in self._idle if other is not worker]
        self._running[job] = worker
        job.state, job.started = "running", time.monotonic()
        threading.Thread(target=self._run, args=[job, job.call, worker], daemon=True).start()

    def _run(self, job: Job, call: Call, worker: Worker) -> None:
        value, error = None, None
        try:
            value = worker.run(call, job.report)
        except InputError as caught:
            error = caught.with_traceback(None)
        except Exception:
            if job.active and self._running.get(job) is worker:
                _log.exception("A worker was lost")
            error = Stopped(f"The work broke off, perhaps for lack of memory or disk. {_SMALLER}")
        with self._lock:
            if self._running.get(job) is not worker:
                return
            if job.active and not error:
                # A kind's first run also loads libraries, so it alone does not make it slow.
                earlier = self._took.get(job.kind, [_INSTANT])[-4:]
                self._took[job.kind] = [*earlier, worker.cpu_seconds / _size(job)]
                job.state = "saving"
        self._end(job, worker, _finish(job, value) if job.state == "saving" else error)

    def _end(self, job: Job, worker: Worker, error: InputError | None) -> None:
        with self._lock:
            same = [other for other in self._waiting() if other.shared and other.key == job.key]
            for each in (
                [job, *same] if job.shared and job.state == "saving" and not error else [job]
            ):
                each.end("failed" if error else "done", error)
            if self._running.pop(job, None):  # unless the server has stopped meanwhile
                if isinstance(error, Stopped) or job.long or worker.bytes > _IDLE_BYTES:
                    worker.end()
                else:
                    self._idle.append(worker)
            self._schedule()

    def _restart_as_long(self, job: Job) -> None:
        self._running.pop(job).end()
        job.state, job.long, job.done, job.step, job.live = "queued", True, 0, "", {}

    def _monitor(self) -> None:
        while True:
            time.sleep(0.05 if self._running else 0.2)
            try:
                with self._lock:
                    for job, worker in list(self._running.items()):
                        self._check(job, worker)
                    if self._running and self._bytes_left() < 0:
                        self._free_memory()
                    self._schedule()
                    self._keep_reserve()
            except Exception:
                _log.exception("The jobs could not be checked")

    def _check(self, job: Job, worker: Worker) -> None:
        host, now = hosting(), time.monotonic()
        job.bytes, overrun = worker.bytes, "It needed more than the {} that a job may have. {}"
        if job.bytes > host.job_bytes:
            self.cancel(job, overrun.format(f"{host.job_bytes // MB:,} MB of memory", _SMALLER))
        if host.job_minutes and now - job.started > 60 * host.job_minutes:
            self.cancel(job, overrun.format(f"{host.job_minutes:,} min", _SMALLER))
        seconds = min(worker.cpu_seconds, now - job.started)  # several threads count as one
        if not job.active and (job.error or job.long or now - job.stopped > _GRACE):
            self._running.pop(job).end()
        elif job.state == "running" and not job.long and seconds > LONG_SECONDS + job.estimate:
            job.long = self._long_has_room()
            if not job.long:
                self._restart_as_long(job)
        elif job.long and not worker.low_priority:
            worker.lower_priority()

    def _free_memory(self) -> None:
        """Caches go first, then idle workers, then the large job that has done least."""
        large = [job for job in self._running if _large_bytes(job) and job.state == "running"]
        if time.monotonic() - self._caches_shrunk > 3:
            self._caches_shrunk = time.monotonic()
            memory.tidy(shrink=True)
        elif self._idle:
            self._idle.pop(0).end()
        elif len(large) > 1:
            latest = max(large, key=lambda job: job.started)
            latest.needs = _large_allowance()  # so that it runs alone
            self._restart_as_long(latest)
        else:
            largest = max(self._running, key=lambda job: job.bytes)
            self.cancel(largest, f"The server ran short of memory. Try later. {_SMALLER}")

    def _bytes_left(self) -> float:
        workers = sum(worker.bytes for worker in [*self._running.values(), *self._idle])
        own = psutil.Process().memory_info().rss
        return hosting().server_bytes - _LIBRARY_BYTES - workers - own

    def _keep_reserve(self) -> None:
        wanted = _QUICK_WORKERS if hosting().is_class else 1
        spare = len(self._idle) + sum(not job.long for job in self._running) - wanted
        if spare > 0 and self._idle and time.monotonic() - self._idle[0].last_used > _IDLE_SECONDS:
            self._idle.pop(0).end()
        # Warming up takes a core for a while, so workers do it one at a time.
        may_warm_up = self._keep_warm and all(worker.ready for worker in self._idle)
        if spare < 0 and may_warm_up and self._bytes_left() > _IDLE_BYTES:
            self._idle.insert(0, Worker(warm_up=True))
        elif may_warm_up and not self._running and self._bytes_left() > _IDLE_BYTES:
            self._load_kernels()

    def _load_kernels(self) -> None:
        """A short text needs none, so this waits for a pause between jobs."""
        for worker in self._idle:
            if worker.alive and time.monotonic() - worker.last_used > _PAUSE:
                worker.load_kernels()
            if worker.compiling:
                return


@cache
def queue() -> JobQueue:
    return JobQueue()


def _finish(job: Job, value: Any) -> InputError | None:
    try:
        job.result = job.finish(value) if job.finish else None
    except InputError as error:
        return error.with_traceback(None)
    except Exception:
        _log.exception("A result could not be saved")
        return InputError(UNEXPECTED)
    return None


def _size(job: Job) -> float:
    """1 for a job with no text, and more as its text grows, so that a note passes a novel."""
    return 1 + job.words / _SHORT_TEXT


def _large_allowance() -> int:
    """The bytes that large jobs share."""
    return min(hosting().job_bytes, hosting().server_bytes // 2)


def _large_bytes(job: Job) -> int:
    """The bytes that a job has or will need, if that is a tenth of the server's; otherwise 0."""
    size = max(job.needs + _WORKER_BYTES, job.bytes) if job.needs else job.bytes
    return size if size > hosting().server_bytes / 10 else 0


def _must_wait_for(job: Job, running: Job) -> bool:
    """No view is computed twice, and a visitor's views take turns, as do their other jobs."""
    if running.active and running.shared and running.key == job.key:
        return True
    if (running.owner, running.long, running.shared) != (job.owner, job.long, job.shared):
        return False
    return job.long or time.monotonic() - running.started < _PATIENCE
