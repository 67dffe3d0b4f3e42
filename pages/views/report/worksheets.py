"""Choosing a worksheet, or starting one from a link or a file."""

import streamlit as st

from pages.ui import address, controls, output, state, uploads
from pages.ui.text import counted, md
from semantics.errors import InputError
from semantics.files.unpack import File
from server.report.outline import Report
from server.report.worksheets import Worksheet, offered, read_worksheet


def show() -> None:
    st.markdown("A worksheet's questions stand beside every view. Your answers fill your report.")
    for name, path in offered().items():
        with st.container(border=True), output.problems():
            sheet = read_worksheet(path.name, path.read_bytes())
            with st.container(horizontal=True, vertical_alignment="center"):
                size = counted(len(sheet.questions), "question")
                st.markdown(f"**{md(sheet.title)}** · {size}", width="stretch")
                if controls.action("Start", f"start-{name}", type="primary"):
                    _begin(sheet)
    uploads.uploader(
        "Or open a worksheet that you were given (Markdown)", "worksheet", _open_worksheet
    )


def follow_link() -> None:
    """/report?worksheet=NAME starts one."""
    if name := address.get("worksheet"):
        address.note(worksheet=None)
        with output.problems():
            if not (path := offered().get(name)):
                raise InputError(f"There is no worksheet “{name}”. Choose one under Worksheets.")
            _begin(read_worksheet(path.name, path.read_bytes()))


def _open_worksheet(files: list[File]) -> None:
    _begin(read_worksheet(*files[0]))


def _begin(sheet: Worksheet) -> None:
    first = Report.open(state.workspace().files).begin(sheet)
    controls.follow(first.links[0][1] if first.links else "/")
