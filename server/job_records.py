"""What is on disk about jobs.

A job whose result goes to a workspace has a record there until it ends well. So one that failed or
was lost to a restart is reported on the next visit, and can be run again.

Each server also lists its jobs in the data folder, and cancels a job when a file ID.cancel appears
there. That is how `semantics jobs` reaches them without a port.
"""

import dataclasses
import inspect
import json
import os
import pkgutil
import secrets
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from semantics.corpus.corpus import Corpus
from semantics.errors import InputError, Unclear
from semantics.space import Space
from server.cache import MISSING, RESULTS, key_of
from server.hosting import MB, hosting
from server.job import Call, Job
from server.jobs import queue
from server.store import Store, StoredFile
from server.workspace import Workspace

KIND = "job"
_READING = 10_000_000  # bytes a second
_LIST = f"{os.getpid()}-{secrets.token_hex(4)}.json"  # this server's
_STALE = 5  # seconds after which a list is that of an earlier process with the same number
_OTHER_VERSION = ImportError, AttributeError, LookupError, TypeError
Keep = Callable[[Workspace, Any], list[str]]
Row = dict[str, Any]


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
    uses: Collection[str] = (),
) -> Job:
    """Record the job and submit it. By default it `uses` the corpora and files in its arguments."""
    key, given = key_of(*call), list(_flattened(call.args))
    if same := [job for job in queue().active(workspace.owner) if job.key == key]:
        return same[0]
    files = [value for value in given if isinstance(value, StoredFile)]
    corpora = [value for value in given if isinstance(value, Corpus)]
    uses = uses or [file.kind for file in files] + [corpus.key for corpus in corpora]
    estimate = estimate or sum(file.size for file in files) / _READING
    job = Job(workspace.owner, key, label, call, estimate=estimate, needs=needs, uses=uses)
    record: dict[str, Any] = {"id": job.id, "label": label, "plan": None}
    with suppress(TypeError):
        record["plan"] = _to_json([call, keep, estimate, needs, uses])

    def write() -> None:
        workspace.files.put(KIND, key, json.dumps(record).encode())

    def finish(result: Any) -> list[str]:
        if isinstance(result, Space | Corpus):
            record["result"] = result.key
            write()
        return _keep(workspace, keep, result)

    def ended(job: Job) -> None:
        if not job.error:
            return workspace.files.delete(KIND, key)
        record["message"] = job.error.args[0]
        if isinstance(job.error, Unclear):
            record["question"] = _to_json([job.error.choices, job.error.rows])
        try:
            write()
        except InputError:  # on a full disk, the reason is known for a while
            RESULTS.put(job.id, record)

    job.finish, job.ended = finish, ended
    write()
    try:
        return queue().submit(job)
    except InputError:
        workspace.files.delete(KIND, key)
        raise


def _flattened(values: Any) -> Iterator[Any]:
    for value in values:
        yield from _flattened(value) if isinstance(value, list | tuple) else [value]


def _keep(workspace: Workspace, keep: Keep, result: Any) -> list[str]:
    keys = keep(workspace, result)
    for entry in [*workspace.models(), *workspace.corpora()]:
        if entry.key in keys:
            setattr(workspace, f"active_{entry.kind}", entry.key)
    return keys


def failures(workspace: Workspace) -> list[Failure]:
    if not (files := workspace.files.list(KIND)):
        return []
    own = {job.key for job in queue().active(workspace.owner)}
    running = {row["id"] for row in listing(hosting().folder)}  # on another server
    found = []
    for file in files:
        try:
            record = json.loads(file.read())
            record |= {} if (known := RESULTS.get(record["id"])) is MISSING else known
            if "message" not in record and (file.name in own or record["id"] in running):
                continue
            if "message" not in record and _resume_saving(workspace, record):
                workspace.files.delete(KIND, file.name)
            else:
                found.append(_failure(file.name, record, workspace))
        except InputError:
            continue  # it has just ended
        except (ValueError, LookupError, TypeError):
            found.append(Failure(file.name, "A job", None, "Its record is damaged."))
    return found


def _failure(key: str, record: dict[str, Any], workspace: Workspace) -> Failure:
    message, asked = str(record.get("message", "The server was restarted.")), record.get("question")
    question = asked and Unclear(message, *_from_json(asked, workspace.model, workspace.files))
    return Failure(key, str(record["label"]), record["plan"], message, question)


def _resume_saving(workspace: Workspace, record: dict[str, Any]) -> bool:
    """If a lost job had stored its result, do what was left of saving it, and return True."""
    key = record.get("result", "")
    is_model = workspace.find(key, "model")
    if not is_model and not workspace.find(key, "corpus"):
        return False
    with suppress(InputError, *_OTHER_VERSION):  # what it refers to is gone once it has ended
        _, _, plan_of_keep, *_ = record["plan"]
        keep = _from_json(plan_of_keep, workspace.corpus, workspace.files, moved_to=key)
        _keep(workspace, keep, workspace.model(key) if is_model else workspace.corpus(key))
    return True


def run_again(
    workspace: Workspace, failure: Failure, source: Callable[[str], Any], **answers: Any
) -> Job:
    """`source` gives the model or corpus that has a key. `answers` are further keywords."""
    try:
        call, *rest = _from_json(failure.plan, source, workspace.files)
    except _OTHER_VERSION as error:
        raise InputError("This job is from another version of the app. Start it anew.") from error
    call = call._replace(keywords=call.keywords | answers)
    job = start(workspace, failure.label, call, *rest)
    if job.key != failure.key:
        workspace.files.delete(KIND, failure.key)
    return job


def _to_json(value: Any) -> Any:
    """Plain values stand for themselves, and others are [form, ...]. TypeError if there is none."""
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, Space | Corpus):
        return ["source", value.key]
    if isinstance(value, StoredFile):
        return ["file", value.kind, value.name]
    if isinstance(value, partial):
        return ["partial", *map(_to_json, (value.func, value.args, value.keywords))]
    if inspect.isfunction(value) or inspect.isclass(value):
        return ["name", f"{value.__module__}:{value.__qualname__}"]
    if dataclasses.is_dataclass(value):
        fields = {f.name: getattr(value, f.name) for f in dataclasses.fields(value) if f.init}
        return ["new", _to_json(type(value)), _to_json(fields)]
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        return ["new", _to_json(type(value)), _to_json(value._asdict())]
    if type(value) in (list, tuple, dict):
        parts = value.items() if isinstance(value, dict) else value
        return [type(value).__name__, *map(_to_json, parts)]
    raise TypeError(f"{type(value).__name__} cannot be stored")


def _from_json(value: Any, source: Callable[[str], Any], files: Store, moved_to: str = "") -> Any:
    """Only for what this server wrote. A file may now belong to the corpus `moved_to`."""
    if not isinstance(value, list):
        return value
    parts = [_from_json(part, source, files, moved_to) for part in value[1:]]
    match value[0], *parts:
        case "source", key:
            return source(key)
        case "file", kind, name:
            others = [other for other in files.kinds() if moved_to and other.endswith(moved_to)]
            if found := [file for each in [kind, *others] if (file := files.get(each, name))]:
                return found[0]
            raise InputError(f"“{name}” was deleted. Add it again.")
        case "partial", function, args, keywords:
            return partial(function, *args, **keywords)
        case "name", name if name.startswith(("semantics.", "server.", "pages.")):
            name = name.replace("semantics.web.calls", "server.job")  # as release 2.0 named them
            return pkgutil.resolve_name(name.replace("semantics.web.", "server."))
        case "new", kind, fields:
            return kind(**fields)
    return {"list": list, "tuple": tuple, "dict": dict}[value[0]](parts)


def update_listing() -> None:
    """Carry out the host's requests to cancel, and write this server's list."""
    folder, now, rows = hosting().folder / "jobs", time.monotonic(), []
    for job in queue().active():
        if (folder / f"{job.id}.cancel").exists():
            queue().cancel(job, "The host canceled it.")
        row = {"id": job.id, "visitor": job.owner[-8:], "state": job.state, "label": job.label}
        numbers = {"seconds": now - job.asked, "megabytes": job.bytes / MB, "done": job.done}
        if job.active:
            rows.append(row | numbers)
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
