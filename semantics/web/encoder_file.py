"""A visitor's own language model: one file in their workspace, which the next model replaces."""

from pathlib import Path

from semantics.contextual.bilm.file import write_bilm
from semantics.contextual.bilm.model import BiLM
from semantics.storage.atomic import not_saved, writing
from semantics.web.workspace import Workspace

NAME = "language-model.npz"


def own_path(workspace: Workspace) -> Path:
    return workspace.path / NAME


def own_key(workspace: Workspace) -> str | None:
    """Names the saved model in caches; None if there is none."""
    path = own_path(workspace)
    return f"{workspace.owner}-{path.stat().st_mtime_ns}" if path.exists() else None


def keep(workspace: Workspace, model: BiLM) -> None:
    path = own_path(workspace)
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise not_saved(error) from error
    with writing(path) as file:
        write_bilm(model, file)
