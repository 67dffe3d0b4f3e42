"""The student's own report, and the files to hand in."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from pages.ui import controls, output, state, widgets, worksheet
from pages.ui.text import listed, md
from semantics.errors import InputError
from server.job import Call
from server.large_files import made_by_job
from server.report import export, sources
from server.report.outline import Item, Report
from server.report.views import View

_PAGE = 40  # entries


def show() -> None:
    report = Report.open(state.workspace().files)
    if not report.items:
        st.info(
            "Your report is empty. Click **Add to report** under any result, or take a worksheet."
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            controls.onward("Choose a worksheet", "report", {"view": "Worksheets"}, type="primary")
            st.page_link("pages/neighbors.py", label="Look up a word")
        return
    if not report.author and (signed_in := state.signed_in()):
        with output.problems():
            report.write("author", signed_in, "")
    with widgets.row():
        for name, label in (("title", "Title"), ("author", "Your name")):
            bound = worksheet.bind(f"report-{name}", name, getattr(report, name))
            st.text_input(label, max_chars=200, width=280, **bound)
        downloads = st.container(horizontal=True, width="content")
    starts = range(0, len(report.items), _PAGE)
    pages = {start: f"{start + 1} to {min(start + _PAGE, len(report.items))}" for start in starts}
    start = controls.select("Entries", pages, "entries", width=200) if len(pages) > 1 else 0
    titles = export.worksheet_titles(report)
    for item in report.items[start : start + _PAGE]:
        if item.id in titles:
            st.subheader(md(titles[item.id]), anchor=False)
        with st.container(border=True):
            _heading(report, item)
            with output.problems():
                if item.question:
                    worksheet.entry(export.question(item))
                else:
                    _view(item, report.view(item))
            worksheet.note(item)
    views = list(export.views_of(report).values())
    if paragraphs := export.methods(views):
        st.subheader("Methods", anchor=False)
        st.text("\n\n".join(paragraphs))
    with downloads:
        _downloads(report, [need for view in views for need in view.needs])


def _heading(report: Report, item: Item) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        title = f"Question {item.number}" if item.question else md(item.heading or item.title)
        st.markdown(f"##### {title}", width="stretch")
        if not item.question:
            _edit_titles(item)
        for label, steps, end in (("Up", -1, 0), ("Down", 1, -1)):
            if controls.action(label, f"{label}-{item.id}", disabled=item is report.items[end]):
                report.move(item, steps)
                st.rerun()
        with st.popover("Remove", key=f"remove-{item.id}"):
            if controls.action("Remove it and its note", f"remove-{item.id}", type="primary"):
                report.remove(item)
                st.rerun()


def _edit_titles(item: Item) -> None:
    with st.popover("Title and caption", icon=":material/edit:", key=f"edit-{item.id}"):
        for part, label, usual in (("heading", "Title", item.title), ("caption", "Caption", "")):
            bound = worksheet.bind(f"{part}-{item.id}", item, getattr(item, part), part)
            st.text_input(label, placeholder=usual, width=480, **bound)


def _view(item: Item, view: View) -> None:
    picture = export.picture(item, view) + export.caption(item)
    worksheet.entry(export.finding(view), picture, export.remarks(view))
    if view.plot is not None:
        output.chart(view.plot, item.title, key=f"figure-{item.id}")
    if (rows := view.rows) is not None:
        output.table(rows, height=min(38 + 35 * len(rows), 248))
    with st.container(horizontal=True, vertical_alignment="center"):
        worksheet.link("Open this view again", view.link, item.id)
        if view.code:
            st.popover("Its code", key=f"code-{item.id}").code(view.code, wrap_lines=True)
        st.caption(md(" · ".join(filter(None, [view.about_table, *view.sources]))))


def _downloads(report: Report, needs: list[tuple[str, str]]) -> None:
    workspace = state.workspace()
    sheets = dict.fromkeys(item.worksheet for item in report.items if item.question)
    name = output.file_name(report.author, *(sheets or [report.title]))
    notebook = partial(export.to_notebook, report, workspace)

    def offer(label: str, make: Callable[[], bytes | str], suffix: str, **more: Any) -> None:
        def named() -> bytes | str:
            if sheets and not report.author.strip():
                raise InputError("Type your name above first. It names the file that you hand in.")
            return make()

        output.download(label, named, f"{name}.{suffix}", **more)

    def with_data() -> bytes:
        return sources.with_files(notebook(), needs, workspace)

    about = "One file that opens offline and prints well."
    page = partial(export.to_html, report)
    offer("HTML", page, "html", help=about, type="primary")
    about = "To edit in Word or LibreOffice. It has the pictures and tables, but not the code."
    offer("Word", partial(_as_word, report), "docx", help=about)
    about = "Its cells run with Semantics Lab's Python library, and give the whole tables."
    offer("Notebook", notebook, "ipynb", help=about)
    if needs:
        with st.popover("Notebook and data", icon=":material/download:"):
            files = listed(list(dict.fromkeys(file for _, file in needs)))
            st.markdown(
                f"The notebook's cells open {files}. This ZIP holds those too, with **your whole "
                "texts and every column of your tables**. Share it only if others may read them."
            )
            offer("Download the ZIP", with_data, "zip")
    if gone := sources.missing(needs, workspace):
        st.caption(f"The notebook's cells need {listed(gone)}, which you no longer have here.")


def _as_word(report: Report) -> bytes:
    from server.report.word import to_word  # python-docx is slow to import

    page, owner = export.for_word(report), state.workspace().owner
    return made_by_job(owner, "Writing the Word file", 3 * len(page), Call(to_word, (page,)))
