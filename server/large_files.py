"""Uploads and downloads. Streamlit holds each whole in memory, so large ones wait for room."""

import asyncio
import dataclasses
import io
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack, contextmanager
from typing import TYPE_CHECKING, Any

import psutil
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.limits import Limits
from semantics.space import Space
from semantics.storage import export, model_file
from server.cache import size_of
from server.hosting import MB, hosting
from server.job import Call, Job
from server.jobs import queue
from server.workspace import Workspace

if TYPE_CHECKING:
    from semantics.analysis.documents.vectors import DocumentVectors

_SMALL = 5 * MB  # these never wait
_PATIENCE = 45  # seconds
_FULL = "The server is busy with other large files. Try again in a minute."
_NUMBER_BYTES = 13  # of a number that is written as text, at most
_making = threading.Lock()


def _waits(size: int) -> Iterator[float]:
    """Pauses, until the file fits in the half of the memory that is the server's own."""
    host, end = hosting(), time.monotonic() + _PATIENCE
    most = host.server_bytes / 2 if host.is_class else host.server_bytes
    while size > _SMALL and psutil.Process().memory_info().rss + size > most:
        if time.monotonic() > end:
            raise InputError(_FULL)
        yield 0.2


@contextmanager
def making(size: int) -> Iterator[None]:
    """For making a download of about so many bytes. Large ones take turns."""
    with _making if size > _SMALL else threading.Lock():
        for pause in _waits(size):
            time.sleep(pause)
        yield


def made_by_job(owner: str, label: str, size: int, call: Call) -> Any:
    """A result of about `size` bytes, which a worker makes while this thread waits."""
    made: list[Any] = []
    with making(size):
        job = queue().submit(Job(owner, object(), label, call, made.append, shared=True))
    job.wait()
    if not made:
        raise job.error or InputError("Canceled.")
    return made[0]


def exportable(space: Space) -> bool:
    """Whether it may be written as text."""
    return export.exportable(space, Limits(dense_cells=hosting().memory_mb * MB // _NUMBER_BYTES))


def exported(workspace: Workspace, key: str, format: str, with_text: bool) -> bytes:
    """A model as a file. `with_text` adds its text, or the other columns of its items."""
    space = workspace.model(key)
    if format != "model":
        space = dataclasses.replace(space, corpus=None)
    rows, columns = space.vectors.shape
    size = size_of(space) if format == "model" else _NUMBER_BYTES * rows * columns
    call = Call(_written, (space, format, with_text))
    return made_by_job(workspace.owner, f"Writing {space.name}", size, call)


def documents_exported(
    owner: str, vectors: "DocumentVectors", corpus: Corpus, format: str, with_text: bool
) -> bytes:
    """Documents' vectors as a file. `with_text` adds their text and their other columns."""
    from semantics.analysis.documents.export import document_space  # it needs SciPy

    space = document_space(vectors, corpus)
    rows, columns = space.vectors.shape
    if not exportable(space):
        raise InputError(
            f"Written out in full, {rows:,} documents by {columns:,} dimensions are too much for "
            "this server. Choose shorter vectors, such as LSA."
        )
    call = Call(_written, (space, format, with_text))
    return made_by_job(owner, "Writing the vectors", _NUMBER_BYTES * rows * columns, call)


def _written(space: Space, format: str, with_text: bool, limits: Limits) -> bytes:
    file = io.BytesIO()
    if format == "model":
        model_file.share(space, file, corpus=with_text, metadata=with_text)
    else:
        export.write_vectors(space, file, format, metadata=with_text, limits=limits)
    return file.getvalue()


class Uploads:
    """An upload goes to a temporary file, and into memory once it is whole. So its end waits.

    A page takes a batch only when the last file is there. `drop_over` drops each tab's files if
    they hold more than so many bytes together, so that no batch can take the others' room.
    """

    def __init__(self, app: ASGIApp, drop_over: Callable[[int], None]) -> None:
        self.app, self._drop_over, self._turn = app, drop_over, asyncio.Lock()
        self._arrived = 0  # bytes since the last look

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "PUT":
            return await self.app(scope, receive, send)
        size = 0

        async def in_turn() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size > _SMALL and message["type"] == "http.request" and not message.get("more_body"):
                await held.enter_async_context(self._turn)
                try:
                    for pause in _waits(size):
                        await asyncio.sleep(pause)
                except InputError:
                    raise HTTPException(503, _FULL) from None
            return message

        async with AsyncExitStack() as held:
            await self.app(scope, in_turn, send)
        self._arrived += size
        if self._arrived > _SMALL and hosting().is_class:
            self._arrived = 0
            self._drop_over(hosting().upload_mb * 2**20)  # Streamlit's megabytes
