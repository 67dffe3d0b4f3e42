"""Jobs whose result is kept in a workspace.

Each has a record there until it ends well, so one that failed or was lost to a restart is reported
on the next visit, and can be run again.
"""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from semantics.errors import InputError, Unclear
from server import desk
from server.cache import MISSING, RESULTS, key_of
from server.calls import Call, from_json, to_json
from server.hosting import hosting
from server.job import Job
from server.server import queue
from server.store import StoredFile
from server.workspace import Workspace

KIND = "job"
_READING = 10_000_000  # bytes a second
_LOST = "The server was restarted."
Keep = Callable[[Workspace, Any], list[str]]


class Failure(NamedTuple):
    key: str
    label: str
    plan: Any  # as JSON; None if the job cannot be run again
    message: str
    question: Unclear | None = None  # whose answers let it go on


def start(
    workspace: Workspace,
    label: str,
    call: Call,
    keep: Keep = Workspace.keep,
    estimate: float = 0,
    needs: int = 0,
) -> Job:
    key, estimate = key_of(*call), estimate or _bytes(call.args) / _READING
    if same := [job for job in queue().active(workspace.owner) if job.key == key]:
        return same[0]
    job = Job(workspace.owner, key, label, call, estimate=estimate, needs=needs)
    record: dict[str, Any] = {"id": job.id, "label": label, "plan": None}
    with suppress(TypeError):
        record["plan"] = to_json([call, keep, estimate, needs])

    def finish(result: Any) -> list[str]:
        keys = keep(workspace, result)
        for entry in [*workspace.models(), *workspace.corpora()]:
            if entry.key in keys:
                setattr(workspace, f"active_{entry.kind}", entry.key)
        return keys

    def ended(job: Job) -> None:
        if not job.error:
            return workspace.files.delete(KIND, key)
        record["message"] = job.error.args[0]
        if isinstance(job.error, Unclear):
            record["question"] = to_json([job.error.choices, job.error.rows])
        try:
            workspace.files.put(KIND, key, json.dumps(record).encode())
        except InputError:  # on a full disk, the reason is known for a while
            RESULTS.put(job.id, record)

    job.finish, job.ended = finish, ended
    workspace.files.put(KIND, key, json.dumps(record).encode())
    try:
        return queue().add(job)
    except InputError:
        workspace.files.delete(KIND, key)
        raise


def failures(workspace: Workspace) -> list[Failure]:
    if not (files := workspace.files.list(KIND)):
        return []
    own = {job.key for job in queue().active(workspace.owner)}
    running = {row["id"] for row in desk.listing(hosting().folder)}  # on another server
    found = []
    for file in files:
        try:
            record = json.loads(file.read())
            record |= {} if (known := RESULTS.get(record["id"])) is MISSING else known
            if "message" in record or (file.name not in own and record["id"] not in running):
                found.append(_failure(file.name, record, workspace))
        except InputError:
            continue  # it has just ended
        except (ValueError, LookupError, TypeError):
            found.append(Failure(file.name, "A job", None, "Its record is damaged."))
    return found


def run_again(
    workspace: Workspace, failure: Failure, source: Callable[[str], Any], **answers: Any
) -> Job:
    """`source` gives the model or corpus that has a key. `answers` are further keywords."""
    try:
        call, *rest = from_json(failure.plan, source, workspace.files)
    except (ImportError, AttributeError, LookupError, TypeError) as error:
        raise InputError("This job is from another version of the app. Start it anew.") from error
    call = call._replace(keywords=call.keywords | answers)
    job = start(workspace, failure.label, call, *rest)
    if job.key != failure.key:
        dismiss(workspace, failure)
    return job


def dismiss(workspace: Workspace, failure: Failure) -> None:
    workspace.files.delete(KIND, failure.key)


def _failure(key: str, record: dict[str, Any], workspace: Workspace) -> Failure:
    message, asked = str(record.get("message", _LOST)), record.get("question")
    question = asked and Unclear(message, *from_json(asked, workspace.model, workspace.files))
    return Failure(key, str(record["label"]), record["plan"], message, question)


def _bytes(value: Any) -> int:
    """Of the stored files among a call's arguments."""
    if isinstance(value, list | tuple):
        return sum(map(_bytes, value))
    return value.size if isinstance(value, StoredFile) else 0
