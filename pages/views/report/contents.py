"""Report: its entries, with notes, to reorder and to download."""

import re

import streamlit as st

from pages.ui import controls, output, state, widgets, worksheet
from pages.ui.text import listed, md
from server.report import export, sources
from server.report.outline import Item, Report, View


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
    with widgets.row():
        for name, label in (("title", "Title"), ("author", "Your name")):
            bound = worksheet.bind(f"report-{name}", name, getattr(report, name))
            st.text_input(label, max_chars=200, width=280, **bound)
        downloads = st.container(horizontal=True, width="content")
    views = []
    for item in report.items:
        with st.container(border=True), output.problems():
            _heading(report, item)
            if not item.question:
                views.append(report.view(item))
                _view(item, views[-1])
            worksheet.note(item)
    if paragraphs := export.methods(views):
        st.subheader("Methods", anchor=False)
        st.text("\n\n".join(paragraphs))
    with downloads:
        _downloads(report, [need for view in views for need in view.needs])


def _heading(report: Report, item: Item) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        title = f"Question {report.number(item)}" if item.question else md(item.title)
        st.markdown(f"##### {title}", width="stretch")
        for label, steps, end in (("Up", -1, 0), ("Down", 1, -1)):
            if controls.action(label, f"{label}-{item.id}", disabled=item is report.items[end]):
                report.move(item, steps)
                st.rerun()
        with st.popover("Remove", key=f"remove-{item.id}"):
            if controls.action("Remove it and its note", f"remove-{item.id}", type="primary"):
                report.remove(item)
                st.rerun()
    if item.question:
        st.text(item.title)


def _view(item: Item, view: View) -> None:
    rows = view.rows
    places = iter(st.columns([3, 2]) if view.figure and rows is not None else [st.container()])
    if view.plot is not None:
        with next(places):
            output.chart(view.plot, item.title, key=f"figure-{item.id}")
    if rows is not None:
        with next(places):
            output.table(rows, height=min(38 + 35 * len(rows), 388))
    with st.container(horizontal=True, vertical_alignment="center"):
        worksheet.link("Open this view again", view.link, item.id)
        if view.code:
            st.popover("Its code", key=f"code-{item.id}").code(view.code, wrap_lines=True)
        st.caption(md(" · ".join(view.sources)))


def _downloads(report: Report, needs: list[tuple[str, str]]) -> None:
    workspace = state.workspace()
    name = "-".join(re.findall(r"\w+", f"{report.title} {report.author}"))[:100] or "report"

    def latest() -> Report:  # a note that was typed just before the click is in it
        return Report.open(workspace.files)

    def page() -> str:
        return export.to_html(latest())

    def notebook() -> str:
        return export.to_notebook(latest(), workspace)

    def with_data() -> bytes:
        return sources.with_files(notebook(), needs, workspace)

    about = "One file that opens offline and prints well."
    st.download_button("HTML", page, f"{name}.html", help=about, type="primary", **output.DOWNLOAD)
    about = "Its cells run with Semantics Lab's Python library, and give the same tables."
    st.download_button("Notebook", notebook, f"{name}.ipynb", help=about, **output.DOWNLOAD)
    if needs:
        with st.popover("Notebook and data", icon=output.DOWNLOAD["icon"]):
            files = listed(list(dict.fromkeys(file for _, file in needs)))
            st.markdown(
                f"The notebook's cells open {files}. This ZIP holds those too, with **your whole "
                "texts and every column of your tables**. Share it only if others may read them."
            )
            st.download_button("Download the ZIP", with_data, f"{name}.zip", **output.DOWNLOAD)
    if gone := sources.missing(needs, workspace):
        st.caption(f"The notebook's cells need {listed(gone)}, which you no longer have here.")
