"""A model as a download, within the host's limits."""

import dataclasses
import io

from semantics.errors import InputError
from semantics.limits import Limits
from semantics.space import Space
from semantics.storage import model_file, vectors
from server.cache import size_of
from server.calls import Call
from server.hosting import MB, hosting
from server.job import Job
from server.server import queue
from server.transit import making
from server.workspace import Workspace

_BYTES = 13  # of a number that is written out, at most


def exportable(space: Space) -> bool:
    """Whether it may be written as text."""
    return vectors.exportable(space, Limits(dense_cells=hosting().memory_mb * MB // _BYTES))


def exported(workspace: Workspace, key: str, format: str, with_text: bool) -> bytes:
    """A model as a file. Writing numbers out is slow, so a worker does that."""
    space, made = workspace.model(key), list[bytes]()
    if format == "model":
        with making(size_of(space)):
            model_file.share(space, file := io.BytesIO(), corpus=with_text)
            return file.getvalue()
    with making(_BYTES * space.vectors.shape[0] * space.vectors.shape[1]):
        call = Call(_written, (dataclasses.replace(space, corpus=None), format))
    job = Job(workspace.owner, object(), f"Writing {space.name}", call, made.append, shared=True)
    queue().add(job).wait()
    if not made:
        raise job.error or InputError("Canceled.")
    return made[0]


def _written(space: Space, format: str, limits: Limits) -> bytes:
    vectors.write_vectors(space, file := io.BytesIO(), format, limits=limits)
    return file.getvalue()
