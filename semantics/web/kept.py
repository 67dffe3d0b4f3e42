"""Jobs whose result is kept in a workspace.

Each has a record there until it ends well, so one that failed or was lost to a restart is reported
on the next visit, and can be run again.
"""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from semantics.errors import InputError
from semantics.web import desk
from semantics.web.cache import key_of
from semantics.web.calls import Call, from_json, to_json
from semantics.web.hosting import hosting
from semantics.web.job import Job
from semantics.web.server import queue
from semantics.web.workspace import Workspace

KIND = "job"
_MESSAGE = 1_000  # characters
_LOST = "The server was restarted."
Keep = Callable[[Workspace, Any], list[str]]


class Failure(NamedTuple):
    key: str
    label: str
    message: str
    plan: Any  # as JSON; None if the job cannot be run again


def start(
    workspace: Workspace, label: str, call: Call, keep: Keep = Workspace.keep, estimate: float = 0
) -> Job:
    key = key_of(*call)
    if same := [job for job in queue().active(workspace.owner) if job.key == key]:
        return same[0]
    record: dict[str, Any] = {"label": label, "message": "", "plan": None}
    with suppress(TypeError):
        record["plan"] = to_json([call, keep, estimate])

    def finish(result: Any) -> list[str]:
        keys = keep(workspace, result)
        for entry in [*workspace.models(), *workspace.corpora()]:
            if entry.key in keys:
                setattr(workspace, f"active_{entry.kind}", entry.key)
        return keys

    def ended(job: Job) -> None:
        if not job.error:
            return workspace.files.delete(KIND, key)
        with suppress(InputError):  # the message has room already, unless the disk is full
            write(str(job.error)[:_MESSAGE])

    def write(message: str) -> None:
        text = json.dumps(record | {"id": job.id, "message": message})
        workspace.files.put(KIND, key, text.encode().ljust(len(json.dumps(record)) + _MESSAGE))

    job = Job(workspace.owner, key, label, call, finish, ended, estimate)
    write("")
    try:
        return queue().add(job)
    except InputError:
        workspace.files.delete(KIND, key)
        raise


def failures(workspace: Workspace) -> list[Failure]:
    found = []
    active = {job.key for job in queue().active(workspace.owner)}
    for file in workspace.files.list(KIND):
        try:
            record = json.loads(file.read())
            label, message, plan, job = (record[n] for n in ("label", "message", "plan", "id"))
        except InputError:
            continue  # it has just ended
        except (ValueError, KeyError, TypeError):
            label, message, plan, job = "A job", "Its record is damaged.", None, ""
        elsewhere = not message and any(row["id"] == job for row in desk.listing(hosting().folder))
        if file.name not in active and not elsewhere:
            found.append(Failure(file.name, label, message or _LOST, plan))
    return found


def run_again(workspace: Workspace, failure: Failure, source: Callable[[str], Any]) -> Job:
    """`source` gives the model or corpus that has a key."""
    try:
        call, keep, estimate = from_json(failure.plan, source, workspace.files)
    except (ImportError, AttributeError, LookupError, TypeError) as error:
        raise InputError("This job is from another version of the app. Start it anew.") from error
    job = start(workspace, failure.label, call, keep, estimate)
    if job.key != failure.key:
        dismiss(workspace, failure)
    return job


def dismiss(workspace: Workspace, failure: Failure) -> None:
    workspace.files.delete(KIND, failure.key)
