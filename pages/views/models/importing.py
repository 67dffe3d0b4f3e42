"""The job that imports a model. A worker runs it, so it does not import Streamlit."""

import io
from typing import Any

from semantics.errors import InputError, Unclear
from semantics.files.metadata import as_text
from semantics.files.unpack import File
from semantics.limits import Limits
from semantics.progress import Progress
from semantics.space import Space
from semantics.storage import model_file
from semantics.storage.counts import read_counts
from semantics.storage.imported import name_of
from semantics.storage.vectors import read_vectors
from server.workspace import Workspace


def read_model(
    files: list[File], counts: bool, *, progress: Progress, limits: Limits, **options: Any
) -> Space:
    """`options` are the reader's: how many words to keep, and answers on how to read the file."""
    saved = any(
        model_file.is_model_file(data[:64]) or name.lower().endswith(model_file.SUFFIX)
        for name, data in files
    )
    if (saved or counts) and len(files) > 1:
        raise InputError("Import one file at a time.")
    if saved:
        space = model_file.load(io.BytesIO(files[0].data))
        space.name = space.name or name_of(files[0].name)
        return space
    if counts:
        return read_counts(files[0], limits=limits, progress=progress, **options)
    space = read_vectors(files, limits=limits, progress=progress, **options)
    if space.metadata is not None and space.columns and "label" not in options:
        guess, *others = space.metadata.columns
        rows = space.metadata.head(4).apply(as_text).to_numpy().tolist()
        raise Unclear(
            f"Which column should label the vectors in “{space.recipe['file']}”? The map and the "
            "lists of neighbors show the labels. The other columns are kept too.",
            {"label": {"": guess} | {name: name for name in others}},  # the guess may be renamed
            list(enumerate([[guess, *others], *rows], 1)),
        )
    return space


def keep_model(batch: str, workspace: Workspace, space: Space) -> list[str]:
    """The upload goes only once its model is safe."""
    keys = workspace.keep(space)
    workspace.files.delete(batch)
    return keys
