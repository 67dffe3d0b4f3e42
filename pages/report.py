"""What the student hands in, the worksheets that lead to it, and their work as one file."""

from functools import partial

import streamlit as st

from pages.ui import address, controls, jobs, output, state, uploads, widgets, worksheet
from pages.ui.text import counted, listed, md
from semantics.errors import InputError
from semantics.files.unpack import File
from server import archive
from server.hosting import MB, hosting
from server.job import Call
from server.jobs import queue
from server.large_files import made_by_job
from server.report import export, sources
from server.report.outline import DIVIDER, Item, Report
from server.report.views import View
from server.report.worksheets import Worksheet, offered, read_worksheet

_UPLOADED = "_uploaded_work"  # the name of the file that this tab sent last
_PAGE = 40  # entries


def my_report() -> None:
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
    name = output.file_name(report.title, report.author)
    notebook = partial(export.to_notebook, report, workspace)

    def with_data() -> bytes:
        return sources.with_files(notebook(), needs, workspace)

    about = "One file that opens offline and prints well."
    page = partial(export.to_html, report)
    output.download("HTML", page, f"{name}.html", help=about, type="primary")
    about = "To edit in Word or LibreOffice. It has the pictures and tables, but not the code."
    output.download("Word", partial(_as_word, report), f"{name}.docx", help=about)
    about = "Its cells run with Semantics Lab's Python library, and give the whole tables."
    output.download("Notebook", notebook, f"{name}.ipynb", help=about)
    if needs:
        with st.popover("Notebook and data", icon=":material/download:"):
            files = listed(list(dict.fromkeys(file for _, file in needs)))
            st.markdown(
                f"The notebook's cells open {files}. This ZIP holds those too, with **your whole "
                "texts and every column of your tables**. Share it only if others may read them."
            )
            output.download("Download the ZIP", with_data, f"{name}.zip")
    if gone := sources.missing(needs, workspace):
        st.caption(f"The notebook's cells need {listed(gone)}, which you no longer have here.")


def _as_word(report: Report) -> bytes:
    from server.report.word import to_word  # python-docx is slow to import

    page, owner = export.for_word(report), state.workspace().owner
    return made_by_job(owner, "Writing the Word file", 3 * len(page), Call(to_word, (page,)))


def worksheets() -> None:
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


def all_my_work() -> None:
    workspace, host = state.workspace(), hosting()
    models, texts = (
        sum(not e.shared for e in own) for own in (workspace.models(), workspace.corpora())
    )
    report = Report.open(workspace.files)
    items, size = len(report.items), workspace.bytes_used / MB
    st.markdown(
        f"Your work belongs to this browser: {counted(models, 'model')}, {counted(texts, 'text')}, "
        f"a report of {counted(items, 'item')}, and your files, {size:,.1f} MB in all."
    )
    output.download(
        "Download all my work",
        partial(archive.pack, workspace),
        f"my-work{archive.SUFFIX}",
        type="primary",
        disabled=size > host.memory_mb,
    )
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


VIEWS = {"My report": my_report, "Worksheets": worksheets, "All my work": all_my_work}
follow_link()
VIEWS[controls.view(*VIEWS)]()
