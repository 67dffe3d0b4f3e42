"""Corpus: upload or paste text, and read it in a worker."""

from functools import partial
from typing import Any

import streamlit as st

from pages.ui import address, controls, jobs, selection, state, uploads
from pages.ui.text import md
from semantics.corpus.corpus import Corpus
from semantics.corpus.read import OPTIONS, File
from semantics.errors import InputError
from semantics.files.documents import label
from semantics.files.metadata import sheets_of
from server import archive, originals
from server.hosting import hosting
from server.jobs import queue
from server.store import StoredFile

CHOICES = ["header_row", *(name for kind in OPTIONS for name in kind.describe())]  # under Prepare
ABOUT_ONE_TEXT = [*CHOICES, "by", "group", "page", "document", "unsaved"]  # in the address
_WAYS = {"files": "Files", "folder": "Folder", "paste": "Paste"}


def show(corpus: Corpus | None) -> None:
    way, box = controls.choice("Add your own text", _WAYS, "add"), st.container()
    extendable = corpus and has_uploads(corpus)
    old = corpus if extendable and controls.toggle("Add to the corpus shown", "append") else None
    with box:
        if way == "paste":
            hint = "Type or paste anything. A few short lines become one document each."
            text = controls.text("Text", "", "pasted", lines=5, placeholder=hint)
            if controls.action("Read this text") and text.strip():
                file = File("pasted.txt", text.encode("utf-8-sig", "replace"))
                _take(old, [file], label(text.strip().partition("\n")[0]))
        else:
            uploads.uploader(
                "Text files" if way == "files" else "A folder of text files",
                f"upload-{way}",
                partial(_take, old),
                accept_multiple_files=True if way == "files" else "directory",
                max_upload_size=hosting().upload_mb,
                label_visibility="collapsed",
            )
            st.caption(
                "Text, PDF, Word, EPUB, HTML, subtitles, chats, CSV, Excel, JSON and more, in any "
                "language. Zip many files to upload them faster."
            )


def waiting(corpus: Corpus | None) -> None:
    """The uploads that failed or were canceled."""
    old = corpus if corpus and has_uploads(corpus) and address.get("append") == "true" else None
    for kind in () if is_reading() else (originals.WAITING, originals.WAITING_SHEET):
        for stored in state.workspace().files.list(kind):
            _waiting(stored, old)


def set_open(wanted: bool) -> None:
    address.go(add="Files" if wanted else None, append=None)


def is_reading() -> bool:
    return queue().is_using(state.workspace().owner, originals.WAITING)


def is_own(corpus: Corpus) -> bool:
    return any(e.key == corpus.key and not e.shared for e in state.workspace().corpora())


def has_uploads(corpus: Corpus) -> bool:
    files = originals.files_of(state.workspace(), corpus)
    return "sample" not in corpus.source and originals.from_the_start(corpus, files)


def files_for(old: Corpus, options: dict[str, Any]) -> list[StoredFile]:
    """The stored files of a corpus, without tables of metadata that the options no longer name."""
    removed = set(sheets_of(originals.options_of(old))) - set(sheets_of(options))
    return [file for file in originals.files_of(state.workspace(), old) if file.name not in removed]


def read(
    options: dict[str, Any], old: Corpus | None, new: StoredFile | None = None, name: str = ""
) -> None:
    """Start reading `old` again, or a `new` upload, or both together."""
    old = old and selection.whole(old)
    kept = files_for(old, options) if old else []
    files = [file for file in kept if not new or file.name != new.name] + ([new] if new else [])
    keep = partial(originals.keep, old.key if old and is_own(old) else None, files)
    name = old.name if old else name
    # The worker needs the old corpus only for its text, or to carry its edits over.
    source = old if old and ("edits" in options or not has_uploads(old)) else None
    title = f"Reading {_label(new) if new else name}"
    jobs.start(
        title, originals.read, files, options, source, name, keep=keep, uses=[originals.WAITING]
    )


def _take(old: Corpus | None, files: list[File], name: str = "") -> None:
    if any(file.name.endswith(archive.SUFFIX) for file in files):
        raise InputError("This is a workspace file. Open it under Report > All my work.")
    stored = originals.store(state.workspace(), files)
    address.change(pasted=None, add=None)
    if not old:
        address.change(word=None, lead=None, **dict.fromkeys(ABOUT_ONE_TEXT))
    read(_options(old), old, stored, name)


def _options(old: Corpus | None) -> dict[str, Any]:
    """A corpus that gains a file keeps its documents."""
    if not old:
        return {}
    lone = old.source.get("read") == 1 and old.source.get("split") not in (None, "file")
    divided = {"split": "auto"} if lone else {}
    return divided | originals.options_of(old)


def _waiting(file: StoredFile, old: Corpus | None) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.caption(f"Not read yet: {md(_label(file))}")
        if file.kind == originals.WAITING and controls.action("Read", f"read-{file.name}"):
            read(_options(old), old, file)
        if controls.action("Discard", f"discard-{file.name}"):
            state.workspace().files.delete(file.kind, file.name)
            st.rerun()


def _label(file: StoredFile) -> str:
    return file.name.split("/", 1)[-1]
