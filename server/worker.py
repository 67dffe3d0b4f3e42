"""A process that runs jobs for the server, one at a time, and that the server can end.

It is a new interpreter on every system. `multiprocessing` would run the main module again in it,
and Streamlit puts the current page in that place.
"""

import logging
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import psutil

from semantics._fast.release import release_memory
from semantics.errors import InputError
from semantics.limits import DEFAULT, Limits
from semantics.paths import APP
from semantics.progress import Progress, silent
from server.cache import size_of
from server.calls import Call
from server.channel import Channel, stamp
from server.hosting import MB

_HELD_BYTES = 200 * MB  # of models and corpora that a worker keeps for its next jobs
_REPORTS = 0.1  # seconds between reports of progress
_BRIEF = 1.5  # seconds for which a job will wait for a rehearsal


class Worker:
    """The server's handle on the process. While idle, it runs the `rehearsals`."""

    def __init__(self, rehearsals: Sequence[Call] = ()) -> None:
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(os.getpid())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join([*sys.path, str(APP)])},
            process_group=0,  # Ctrl+C is for the server. In a new session, Linux may ignore `nice`.
        )
        assert self._child.stdin and self._child.stdout
        self._pipes = self._child.stdout, self._child.stdin
        self._channel = Channel(*self._pipes)
        self._process = psutil.Process(self._child.pid)
        self._rehearsals = list(rehearsals)
        self._began: tuple[float, float] | None = None  # a call, by the clock and the processor
        self._turn = threading.Lock()
        self.idle_since, self.humble, self._ended = 0.0, False, False
        self.took = 0.0  # what the last call spent

    @property
    def alive(self) -> bool:
        return not self._ended and self._child.poll() is None

    @property
    def free(self) -> bool:
        return not self._turn.locked()

    @property
    def ready(self) -> bool:
        """Whether a job could start soon. The first rehearsals ever compile for a while."""
        return not (began := self._began) or time.monotonic() - began[0] < _BRIEF

    @property
    def bytes(self) -> int:
        """Without the libraries' files, which Linux holds once for all processes."""
        with suppress(psutil.Error):
            return (used := self._process.memory_info()).rss - getattr(used, "shared", 0)
        return 0

    @property
    def spent(self) -> float:
        """Seconds of the present call. Waiting, for a core or the network, counts a quarter."""
        if began := self._began:
            with suppress(psutil.Error):
                passed = time.monotonic() - began[0]
                return min(passed, max(sum(self._process.cpu_times()[:2]) - began[1], passed / 4))
        return 0

    def run(self, call: Call, progress: Progress, limits: Limits, most_bytes: int) -> Any:
        """What the call returns or raises. If the process ends, EOFError or the like."""
        with self._turn:
            return self._run(call, progress, limits, most_bytes)

    def rest(self) -> None:
        self.idle_since = time.monotonic()
        if self._rehearsals:
            threading.Thread(target=self._rehearse, daemon=True).start()

    def give_way(self) -> None:
        """Run only when pages and short jobs leave time. This cannot be undone."""
        self.humble = True
        with suppress(psutil.Error, OSError):
            if sys.platform == "linux":  # where each thread has its own priority
                for thread in self._process.threads():
                    os.setpriority(os.PRIO_PROCESS, thread.id, 19)
            else:
                self._process.nice(getattr(psutil, "IDLE_PRIORITY_CLASS", 19))

    def end(self) -> None:
        self._ended = True
        with suppress(psutil.Error):
            self._process.kill()
        self._child.kill()
        threading.Thread(target=self._bury, daemon=True).start()

    def _bury(self) -> None:
        self._child.wait()
        with self._turn:
            for pipe in self._pipes:
                with suppress(OSError):
                    pipe.close()

    def _rehearse(self) -> None:
        with self._turn, suppress(Exception):  # a job will meet the same error, and report it
            while self.idle_since and self._rehearsals:
                self._run(self._rehearsals.pop(0), silent, DEFAULT, 100 * MB)

    def _run(self, call: Call, progress: Progress, limits: Limits, most_bytes: int) -> Any:
        channel = self._channel
        try:
            channel.send((call, limits, most_bytes))
            while True:
                match channel.receive():
                    case "began", pid, seconds:  # on Windows, our child may be only a launcher
                        self._process, self._began = (
                            psutil.Process(pid),
                            (time.monotonic(), seconds),
                        )
                    case "progress", done, step, live:
                        progress(done, step, **live)
                    case "ended", value, error, held:
                        channel.theirs, self.took = dict(zip(held, held, strict=True)), self.spent
                        break
        finally:
            channel.ours, self._began = {}, None
        if error:
            raise error
        return value


def _serve(server: psutil.Process) -> None:
    incoming = os.fdopen(0, "rb")
    channel = Channel(incoming, os.fdopen(os.dup(1), "wb"))
    os.dup2(2, 1)  # whatever a library prints must stay out of the pipe
    threading.Thread(target=_follow, args=[server], daemon=True).start()
    while incoming.peek(1):
        began = time.process_time()
        _answer(channel)
        if time.process_time() - began > _BRIEF / 3:
            release_memory()


def _answer(channel: Channel) -> None:
    channel.theirs = {}
    call, limits, most_bytes = channel.receive()
    channel.send(("began", os.getpid(), time.process_time()))
    reported, pending = 0.0, dict[str, Any]()

    def progress(done: float, step: str, /, **live: Any) -> None:
        nonlocal reported, pending
        pending = pending | live
        if time.monotonic() - reported > _REPORTS:
            reported, live, pending = time.monotonic(), pending, {}
            with suppress(OSError):  # the server has gone, and we are about to follow
                channel.send(("progress", float(done), step, live))

    value, error = None, None
    try:
        value = call.run(progress, limits)
        if (size := size_of(value, set(map(id, channel.ours.values())))) > most_bytes:
            raise InputError(
                f"The result takes {size / MB:,.0f} MB, and each visitor has "
                f"{most_bytes // MB:,} MB. Use less text, fewer words or fewer dimensions."
            )
    except InputError as caught:
        value, error = None, caught
    except MemoryError:
        error = InputError("There is not enough memory. Use less text or smaller settings.")
    except Exception:
        logging.getLogger(__name__).exception("A job failed")
        error = InputError("Something went wrong. The server's log has the details.")
    held = _worth_holding(channel)
    channel.send(("ended", value, error, list(held)))
    channel.ours = held


def _worth_holding(channel: Channel) -> dict[Any, Any]:
    """The latest models and corpora that fit, unless the job has changed them."""
    changed = [name for own, name in channel.theirs.items() if stamp(channel.ours[name]) != own]
    held, size, seen = [], 0, set[int]()
    for name, thing in reversed(channel.ours.items()):
        if (size := size + size_of(thing, seen)) < _HELD_BYTES and name not in changed:
            held.append((name, thing))
    return dict(reversed(held))


def _follow(server: psutil.Process) -> None:
    """End with the server, even if that was killed."""
    with suppress(psutil.Error):
        while server.is_running() and server.status() != psutil.STATUS_ZOMBIE:
            time.sleep(1)
    os._exit(1)


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(5)  # pages come first
    gone = psutil.NoSuchProcess, BrokenPipeError, EOFError, pickle.UnpicklingError
    with suppress(*gone):  # the server has
        _serve(psutil.Process(int(sys.argv[1])))
