"""How the host reaches the jobs: through files in the data folder, so no port is opened.

Each server keeps a list of its jobs in jobs/, and cancels a job when ID.cancel appears there.
"""

import json
import os
import secrets
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from semantics.errors import InputError
from server.hosting import MB, hosting
from server.jobs import JobQueue

_LIST = f"{os.getpid()}-{secrets.token_hex(4)}.json"  # this server's
_STALE = 5  # seconds after which a list is that of an earlier process with the same number
Row = dict[str, Any]


def attend(queue: JobQueue) -> None:
    """The server's part, done twice a second."""
    folder, now, rows = hosting().folder / "jobs", time.monotonic(), []
    for job in queue.active():
        if (folder / f"{job.id}.cancel").exists():
            queue.cancel(job, "The host canceled it.")
        row = {"id": job.id, "visitor": job.owner[-8:], "state": job.state, "label": job.label}
        numbers = {"seconds": now - job.asked, "megabytes": job.bytes / MB, "done": job.done}
        rows += [row | numbers] * job.active
    with suppress(OSError):
        if not rows:
            return (folder / _LIST).unlink()
        folder.mkdir(0o700, exist_ok=True)
        (folder / _LIST).with_suffix(".new").write_text(json.dumps(rows))
        (folder / _LIST).with_suffix(".new").replace(folder / _LIST)


def listing(data: Path) -> list[Row]:
    """The jobs of all the servers that use a data folder."""
    rows = []
    for path in (data / "jobs").glob("*.json"):
        with suppress(OSError, ValueError, psutil.Error):
            alive = (
                psutil.Process(int(path.name.partition("-")[0])).status() != psutil.STATUS_ZOMBIE
            )
            if alive and time.time() - path.stat().st_mtime < _STALE:
                rows += json.loads(path.read_bytes())
    return sorted(rows, key=lambda row: -row["seconds"])


def cancel(data: Path, names: list[str]) -> list[Row]:
    """Cancel these jobs, the jobs of these visitors, or "all", and wait until they have ended."""
    rows = [row for row in listing(data) if {row["id"], row["visitor"], "all"} & {*names}]
    if unknown := {*names} - {"all", *(row[name] for row in rows for name in ("id", "visitor"))}:
        raise InputError(f"There is no job or visitor “{min(unknown)}”. See: semantics jobs")
    requests = {row["id"]: data / "jobs" / f"{row['id']}.cancel" for row in rows}
    try:
        for request in requests.values():
            request.touch()
        for _ in range(100):
            if not any(row["id"] in requests for row in listing(data)):
                return rows
            time.sleep(0.1)
    except OSError as error:
        raise InputError(f"{error.strerror}. Run this as the server's user.") from error
    finally:
        for request in requests.values():
            request.unlink(missing_ok=True)
    raise InputError("The server did not answer. Try again.")
