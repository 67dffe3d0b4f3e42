"""A process that runs jobs for the server, one at a time, and that the server can end.

Each worker is a pebble pool of one process, so that the queue can measure and end a single job.
loky starts it as a new interpreter. `multiprocessing` would run the main module again in it, and
Streamlit puts the current page in that place.

The call, its progress and its result are pickles in a private temporary folder, since the pool's
pipe would need two more copies of a large model in memory. Only our own two processes write there.
"""

import logging
import os
import shutil
import sys
import tempfile
import threading
import time
from concurrent import futures
from contextlib import suppress
from multiprocessing.util import Finalize
from pathlib import Path
from typing import Any

import psutil

import semantics
from semantics._fast.release import release_memory
from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.files.unpack import File
from semantics.libraries import explaining
from semantics.limits import Limits
from semantics.progress import Progress
from semantics.space import Space
from server.cache import size_of
from server.hosting import MB, hosting
from server.job import Call
from server.process import worker_process
from server.transfer import Stamp, load, save, stamp

UNEXPECTED = "Something went wrong. The server's log has the details."
_HELD_BYTES = 200 * MB  # of models and corpora that a worker holds for its next jobs
_REPORT_SECONDS = 0.1  # between reports of progress
_held: dict[Stamp, Any] = {}  # in the worker's process; the last used is last


class Worker:
    """The server's handle on the process."""

    def __init__(self, warm_up: bool = False) -> None:
        self._folder = tempfile.TemporaryDirectory(
            prefix="semantics-job-", ignore_cleanup_errors=True
        )
        self._pool = worker_process()
        self._pid = self._pool.schedule(_set_up, [os.getpid(), self._folder.name])
        self._warm_up = self._pool.schedule(_warm_up) if warm_up else self._pid
        self._kernels: futures.Future[None] | None = None
        self._held: list[Stamp] = []
        self._cpu_before, self.last_used, self.low_priority = 0.0, time.monotonic(), False

    @property
    def alive(self) -> bool:
        return self._pool.active

    @property
    def ready(self) -> bool:
        """Whether it has nothing left to load."""
        return self._warm_up.done() and not self.compiling

    @property
    def compiling(self) -> bool:
        """On a fresh install this lasts many seconds, so no job should wait for it."""
        return bool(self._kernels and not self._kernels.done())

    def load_kernels(self) -> None:
        self._kernels = self._kernels or self._pool.schedule(load_kernels)

    @property
    def bytes(self) -> int:
        """Without the libraries' files, which Linux holds once for all processes."""
        with suppress(psutil.Error):
            used = self._process().memory_info()
            return used.rss - getattr(used, "shared", 0)
        return 0

    @property
    def cpu_seconds(self) -> float:
        """Of the present or last call. Time spent waiting for a core does not count."""
        with suppress(psutil.Error):
            return sum(self._process().cpu_times()[:2]) - self._cpu_before
        return 0

    def run(self, call: Call, progress: Progress) -> Any:
        """What the call returns, or its InputError. Any other error means the process is lost."""
        folder, host = Path(self._folder.name), hosting()
        self._cpu_before += self.cpu_seconds
        sent = save(folder / "call", call, {name: name for name in self._held})
        future = self._pool.schedule(_execute, [folder, host.limits, host.memory_mb * MB])
        while not futures.wait([future], _REPORT_SECONDS).done and self.alive:
            with suppress(OSError):  # nothing new was reported
                (done, step, live), _ = load(folder / "progress", sent)
                progress(done, step, **live)
        self._held, self.last_used = future.result(0), time.monotonic()
        (folder / "progress").unlink(missing_ok=True)
        (value, error), _ = load(folder / "result", sent)
        if error:
            raise error
        return value

    def lower_priority(self) -> None:
        """Run only when pages and quick jobs leave time. This cannot be undone."""
        with suppress(psutil.Error, OSError):
            process, self.low_priority = self._process(), True
            if sys.platform == "linux":  # where each thread has its own priority
                for thread in process.threads():
                    os.setpriority(os.PRIO_PROCESS, thread.id, 19)
            else:
                process.nice(getattr(psutil, "IDLE_PRIORITY_CLASS", 19))

    def end(self) -> None:
        self._pool.stop()
        with suppress(psutil.Error):  # the pool would wait for compiled code to return
            self._process().kill()
        threading.Thread(target=self._clean_up, daemon=True).start()

    def _clean_up(self) -> None:
        self._pool.join()
        self._folder.cleanup()

    def _process(self) -> psutil.Process:
        if not self._pid.done() or self._pid.exception():
            raise psutil.Error("The worker has not started.")
        return psutil.Process(self._pid.result())


# The functions below run in the worker's process.


def _set_up(server: int, folder: str) -> int:
    # On Windows, an idle worker finds its pipe broken, and pebble then waits for no thread.
    Finalize(None, shutil.rmtree, [folder, True], exitpriority=0)
    # Not a daemon thread: an idle worker would exit before its folder is removed.
    threading.Thread(target=_end_with_server, args=[server, folder]).start()
    return os.getpid()


def _end_with_server(pid: int, folder: str) -> None:
    """Even if the server was killed."""
    with suppress(psutil.Error):
        server = psutil.Process(pid)
        while server.is_running() and server.status() != psutil.STATUS_ZOMBIE:
            time.sleep(1)
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(1)


def _warm_up() -> None:
    """Load the libraries that a short text needs, from its reading to its map."""
    from semantics.models.methods import FOR_A_FIRST_LOOK

    semantics.word_atlas(semantics.build(_made_up_text(40, 100), FOR_A_FIRST_LOOK))


def load_kernels() -> None:
    """Load the compiled code that the commonest large jobs need. The first time, compile it."""
    corpus = _made_up_text(1_601, 30_000)
    semantics.word_atlas(semantics.build(corpus, "svd", dimensions=100, window=8, subsample=0))
    semantics.build(corpus, "skipgram", dimensions=8, epochs=1)  # long enough for several threads
    release_memory()


def _made_up_text(words: int, sentences: int) -> Corpus:
    names = [f"cat{n}" for n in range(words)]
    text = " ".join(
        f"Then {names[n % words]} and the {names[n % (words - 9)]} went to {names[n % 31]}’s café."
        for n in range(sentences)
    )
    return semantics.read_corpus([File("warm-up.txt", text.encode())])


def _execute(folder: Path, limits: Limits, most_bytes: int) -> list[Stamp]:
    """Run the call that is in the folder. Returns the stamps of what the worker now holds."""
    began = time.process_time()
    call, given = load(folder / "call", _held)
    known = {stamp(thing): name for name, thing in given.items()}
    has_grown = not given.keys() <= _held.keys()
    save(folder / "result", _outcome(call, _reporter(folder), limits, most_bytes, given), known)
    for name, thing in given.items():
        _held.pop(name, None)
        if stamp(thing) in known:  # the job has not changed it
            _held[name] = thing
    del call, given
    while has_grown and _held and _size(list(_held.values())) > _HELD_BYTES:
        del _held[next(iter(_held))]
    if time.process_time() - began > 0.5:
        release_memory()
    return list(_held)


def _size(things: list[Space | Corpus]) -> int:
    seen: set[int] = set()  # so that a corpus that several models share counts once
    return sum(size_of(thing, seen) for thing in things)


def _outcome(
    call: Call, progress: Progress, limits: Limits, most_bytes: int, given: dict[Stamp, Any]
) -> tuple[Any, InputError | None]:
    try:
        with explaining():
            value = call.run(progress, limits)
    except InputError as error:
        return None, error
    except MemoryError:
        return None, InputError("There is not enough memory. Use less text or smaller settings.")
    except Exception:
        logging.getLogger(__name__).exception("A job failed")
        return None, InputError(UNEXPECTED)
    if (size := size_of(value, set(map(id, given.values())))) > most_bytes:
        return None, InputError(
            f"The result takes {size / MB:,.0f} MB, and each visitor has "
            f"{most_bytes // MB:,} MB. Use less text, fewer words or fewer dimensions."
        )
    return value, None


def _reporter(folder: Path) -> Progress:
    reported, so_far = 0.0, dict[str, Any]()

    def report(done: float, step: str, /, **live: Any) -> None:
        nonlocal reported
        so_far.update(live)
        if time.monotonic() - reported > _REPORT_SECONDS:
            reported = time.monotonic()
            with suppress(OSError):  # on Windows, while the server reads the last report
                save(folder / "progress", (float(done), step, dict(so_far)), {})

    return report
