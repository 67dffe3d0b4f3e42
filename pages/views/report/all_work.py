"""A whole workspace as one file, to download or to open here."""

from functools import partial

import streamlit as st

from pages.ui import address, controls, jobs, output, state, uploads
from pages.ui.text import counted, md
from semantics.files.unpack import File
from server import archive
from server.hosting import MB, hosting
from server.jobs import queue
from server.report import hand_ins
from server.report.outline import DIVIDER, Report

_UPLOADED = "_uploaded_work"  # the name of the file that this tab sent last


def show() -> None:
    workspace, host = state.workspace(), hosting()
    models, texts = (
        sum(not e.shared for e in own) for own in (workspace.models(), workspace.corpora())
    )
    report = Report.open(workspace.files)
    items, size = len(report.items), workspace.bytes_used / MB
    owner = md(state.signed_in()) or "this browser"
    st.markdown(
        f"Your work belongs to {owner}: {counted(models, 'model')}, {counted(texts, 'text')}, "
        f"a report of {counted(items, 'item')}, and your files, {size:,.1f} MB in all."
    )
    output.download(
        "Download all my work",
        partial(archive.pack, workspace),
        f"my-work{archive.SUFFIX}",
        type="primary",
        disabled=size > host.memory_mb,
    )
    if workspace.files.list(hand_ins.KIND):
        st.caption("The hand-ins of your students are left out of this file.")
    if size > host.memory_mb:
        st.warning(f"One file may hold {host.memory_mb:,} MB. Download large models one by one.")
    elif size > host.upload_mb:
        st.warning(f"This server takes files of up to {host.upload_mb:,} MB back.")
    label = "Open such a file here. It is merged with your work, and nothing is replaced."
    uploads.uploader(label, "work", _open_work, max_upload_size=host.upload_mb)
    _outcome(report)
    if typed := workspace.files.list(address.TYPED):
        st.caption(f"You have typed {counted(len(typed), 'text')} too long for a link.")
        if controls.action("Delete what I typed", icon=":material/delete:"):
            workspace.files.delete(address.TYPED)
            st.rerun()


def _outcome(report: Report) -> None:
    """A file stays until it has been opened, so that a failed job can be run again."""
    workspace = state.workspace()
    if queue().active(workspace.owner):
        return
    if (name := st.session_state.get(_UPLOADED)) and not workspace.files.get(archive.UPLOAD, name):
        st.success(f"“{md(name)}” was merged with your work.")
        if doubled := sum(DIVIDER in item.note for item in report.items):
            st.info(
                f"Your report shows more than one version of {counted(doubled, 'answer')}. "
                "Under **My report**, delete what you do not want."
            )
    for file in workspace.files.list(archive.UPLOAD):
        st.caption(f"“{md(file.name)}” was not opened. It takes {file.size / MB:,.1f} MB.")
        if controls.action("Delete this file", f"delete-{file.name}", icon=":material/delete:"):
            workspace.files.delete(file.kind, file.name)
            st.session_state.pop(_UPLOADED, None)
            st.rerun()


def _open_work(files: list[File]) -> None:
    stored = state.workspace().files.add(archive.UPLOAD, *files[0])
    st.session_state[_UPLOADED] = stored.name
    jobs.start("Opening your work", archive.unpack, stored, keep=partial(archive.keep, stored))
