"""Files that a visitor brings. They go to the workspace at once, and never stay in a widget."""

import io
from collections.abc import Callable
from typing import Any

import streamlit as st

from pages.ui import address, controls, frame, internals, state
from semantics.files.unpack import File
from server.hosting import hosting
from server.store import StoredFile


def uploader(label: str, key: str, take: Callable[[list[File]], None], **more: Any) -> None:
    """An upload box. `take` gets each upload once, in the run that it starts, and must keep it."""
    versions = st.session_state.setdefault("_uploads", {})
    held = st.session_state.get(f"{key}-{versions.setdefault(key, 0)}") or []
    held = held if isinstance(held, list) else [held]
    uploads: list[Any] = [
        upload for upload in held if isinstance(upload, io.BytesIO)
    ]  # not those dropped
    versions[key] += bool(held)  # a box under a new key is an empty one
    st.file_uploader(label, key=f"{key}-{versions[key]}", **more)
    for upload in uploads:
        internals.free_upload(upload.file_id)
    if len(uploads) < len(held):
        st.warning(
            f"These files were not kept. One upload may hold {hosting().upload_mb:,} MB in all. "
            "Choose fewer, or zip them, and try again."
        )
    elif uploads:
        take([File(upload.name, upload.getvalue()) for upload in uploads])
        st.rerun()


def brought(
    label: str, kind: str, key: str, *, latest: bool = True, **more: Any
) -> StoredFile | None:
    """One of the visitor's files of a kind, with ways to add one and to delete it.

    It opens on their latest or, without `latest`, on none. `more` goes to the upload box.
    """
    store = state.workspace().files

    def take(files: list[File]) -> None:
        address.change(**{key: store.put(kind, *files[0]).name})

    uploader(label, f"upload-{key}", take, **more)
    files = {file.name: file for file in reversed(store.list(kind))}
    if not files and not address.get(key):
        return None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        first = next(iter(files), None) if latest else None
        name = controls.select(
            "Your files", files.keys(), key, first, placeholder="None", width=280
        )
        if name:
            address.note(**{key: name})
            frame.current().used[f"{kind}/{name}"] = files[name]
        if name and controls.action("Delete", f"delete-{key}", icon=":material/delete:"):
            store.delete(kind, name)
            address.go(**{key: None})
    return files.get(name)
