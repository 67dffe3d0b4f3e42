"""Corpus: upload or paste text, and read it in the background."""

import uuid
from collections.abc import Callable
from typing import Any

import streamlit as st

from pages.ui import jobs, state, widgets
from pages.ui.text import counted, md
from semantics import limits
from semantics.corpus.corpus import Corpus
from semantics.corpus.read import File, read_corpus
from semantics.errors import InputError
from semantics.files.decode import COMMON_ENCODINGS
from semantics.files.split import label
from semantics.progress import Progress, part
from semantics.web.cache import MISSING
from semantics.web.jobs import Job
from semantics.web.server import queue

_READS = "corpus"  # the first item of such a job's key
_FAILED = "failed"  # in place of a corpus's key, for an upload whose encoding was not found


def show() -> None:
    ways = {"files": "Files", "folder": "Folder", "paste": "Paste"}
    way = widgets.choice("Add your own text", ways, "add")
    key = f"upload-{way}-{st.session_state.setdefault('_uploads', 0)}"
    if way == "paste":
        with st.form("paste", border=False):
            hint = "Type or paste anything. A few short lines become one document each."
            st.text_area("Text", key="pasted", height=170, placeholder=hint)
            st.form_submit_button("Read this text", on_click=_pasted)
        return
    st.file_uploader(
        "Text files" if way == "files" else "A folder of text files",
        accept_multiple_files=True if way == "files" else "directory",
        key=key,
        on_change=_uploaded,
        args=[key],
        max_upload_size=limits.TEXT_BYTES // 1_000_000,
        label_visibility="collapsed",
    )
    st.caption(
        "Text, PDF, Word, EPUB, HTML, Markdown, subtitles, CSV, Excel, JSON or CoNLL-U, in any "
        "language. Zip many files to upload them faster."
    )
    if files_of(st.session_state.get("corpus")):
        st.checkbox("Add to the corpus shown", key=f"append-{key}")


def follow() -> bool:
    """Show reading under way (then True), or why it failed. At its end, switch to the corpus."""
    watched: list[Job] = st.session_state.setdefault("_reading", [])
    active = queue().active(state.workspace().owner)
    watched += [job for job in active if job.key[0] == _READS and job not in watched]
    for job in [job for job in watched if job.state in ("done", "cancelled")]:
        watched.remove(job)
        if job.state == "done":
            show_next(job.result)
    if (key := st.session_state.pop("_next_corpus", None)) is not None:
        st.session_state["corpus"] = key
    with st.container():
        for job in watched:
            if job.state == "failed":
                st.error(f"{md(job.error)} Your corpora and models are as they were.")
                _offer_encoding(job)
        if running := [job for job in watched if job.state != "failed"]:
            jobs.watch(running)
    return bool(running)


def show_next(key: str) -> None:
    st.session_state["_next_corpus"] = key


def files_of(key: str | None) -> list[File]:
    """Uploads stay in memory for a while, so that they can be read again in another way."""
    files = state.RESULTS.get((_READS, state.workspace().owner, key))
    return [] if files is MISSING else files


def read(
    files: list[File], options: dict[str, Any], old: Corpus | None = None, name: str = ""
) -> None:
    def work(progress: Progress) -> Corpus:
        corpus = read_corpus(files, progress=progress, **options)
        corpus.name = name or corpus.name
        return corpus

    start(f"Reading {name or counted(len(files), 'file')}", work, files, old)


def start(
    title: str, work: Callable[[Progress], Corpus], files: list[File], old: Corpus | None = None
) -> None:
    """Keep the corpus that `work` makes. It replaces `old`, unless a model was built from that."""
    workspace = state.workspace()
    place = (_READS, workspace.owner)

    def run(progress: Progress) -> str:
        try:
            corpus = work(part(progress, 0, 0.9))
        except InputError as error:
            state.RESULTS.put((*place, _FAILED), files if _is_undecoded(str(error)) else [])
            raise
        progress(0.9, "Saving")
        workspace.active_corpus = key = workspace.add_corpus(corpus)
        spare = {e.key for e in workspace.corpora() if not e.shared}
        if old and old.key in spare - {e.about.get("corpus") for e in workspace.models()}:
            workspace.delete(old.key)
            workspace.rename(key, corpus.name)
            state.RESULTS.put((*place, old.key), [])
        state.RESULTS.put((*place, key), files)
        return key

    job = queue().submit(workspace.owner, (_READS, uuid.uuid4().hex), title, run)
    earlier = [other for other in st.session_state.get("_reading", []) if other.active]
    st.session_state["_reading"] = [*earlier, job]
    st.session_state["_uploads"] = st.session_state.get("_uploads", 0) + 1  # empties the widgets
    job.wait(0.6)


def changed(key: str) -> None:
    """After a rename, stay on the corpus. After a delete, let go of its files and show another."""
    workspace = state.workspace()
    keys = [entry.key for entry in workspace.corpora()]
    if key not in keys:
        state.RESULTS.put((_READS, workspace.owner, key), [])
    workspace.active_corpus = key if key in keys else next(iter(keys), None)
    show_next(workspace.active_corpus or "sotu")


def options_of(corpus: Corpus) -> dict[str, Any]:
    return corpus.source.get("options", {}) | corpus.options.changed()


def _uploaded(key: str) -> None:
    files = widgets.take_uploads(key)
    earlier = (
        files_of(st.session_state.get("corpus")) if st.session_state.get(f"append-{key}") else []
    )
    if files and earlier:
        old = state.workspace().corpus(st.session_state["corpus"])
        read([*earlier, *files], options_of(old), old, old.name)
    elif files:
        read(files, {})


def _pasted() -> None:
    text = st.session_state["pasted"]
    file = File("pasted.txt", text.encode("utf-8-sig", "replace"))
    read([file], {}, name=label(text.strip().partition("\n")[0]))


def _is_undecoded(error: str) -> bool:
    return "utf-8" in error.lower()


def _offer_encoding(job: Job) -> None:
    with widgets.row():
        if _is_undecoded(job.error) and (files := files_of(_FAILED)):
            st.selectbox(
                "Or try this encoding",
                COMMON_ENCODINGS,
                index=None,
                key=f"retry-{id(job)}",
                on_change=lambda: read(files, {"encoding": st.session_state[f"retry-{id(job)}"]}),
                width=220,
            )
        st.button(
            "Dismiss",
            f"dismiss-{id(job)}",
            on_click=st.session_state["_reading"].remove,
            args=[job],
        )
