"""For the instructor: a class's reports, read one question at a time."""

import html

import pandas as pd
import streamlit as st

from pages.ui import address, controls, output, state, uploads, widgets, worksheet
from pages.ui.text import counted, listed, md
from semantics.files.unpack import File
from semantics.storage.sharing import to_csv
from server import page_queue
from server.job import Call
from server.large_files import made_by_job
from server.report import export, hand_ins
from server.report.hand_ins import KIND, MISSING, HandIn, Question, Row, Sheet
from server.store import StoredFile


def show() -> None:
    stored = state.workspace().files.list(KIND)
    label = "For instructors: drop your students' reports here, or the ZIP from your course site."
    with output.problems():
        uploads.uploader(label, "hand-ins", _add, accept_multiple_files=True)
    if not stored:
        st.caption(
            "HTML, Word and Notebook files can be read, under any file name. PDFs cannot. "
            "Hand-ins stay out of your own report and out of **Download all my work**."
        )
        return
    files, sheets = state.cached(_opened, stored)
    _files(files)
    if not sheets:
        return
    with widgets.row():
        titles = {title: f"{title} ({len(sheet.rows):,})" for title, sheet in sheets.items()}
        title = controls.select("Worksheet", titles, "sheet", width=300, clears=["question"])
        sheet = sheets[title]
        labels = {place: question.label for place, question in enumerate(sheet.questions, 1)}
        place = controls.select("Question", labels, "question", width=300)
        about = "A CSV file for a spreadsheet: a row for each student, a column for each question."
        name = f"{output.file_name(title, 'answers')}.csv"
        output.download("Download the sheet", lambda: to_csv(sheet.table()), name, help=about)
        about = "Tables, and the charts of reports from version 2.0, are only in the files."
        pictures = controls.toggle("Show pictures", "pictures", help=about)
    if others := [other for other in sheets if other != title]:
        st.caption(f"Also under **Worksheet**: {listed([titles[other] for other in others])}.")
    _answers(sheet, sheet.questions[place - 1], pictures)


def _add(files: list[File]) -> None:
    workspace, size = state.workspace(), sum(len(file.data) for file in files)
    page_queue.let_next_run()
    with st.spinner("Reading the reports"):
        call = Call(hand_ins.read_files, (files,))
        for record in made_by_job(workspace.owner, "Reading hand-ins", size, call):
            workspace.files.put(*record)


def _opened(stored: list[StoredFile]) -> tuple[dict[str, HandIn], dict[str, Sheet]]:
    files = dict(sorted(hand_ins.load(stored).items(), key=lambda pair: pair[1].file))
    return files, hand_ins.sheets(list(files.values()))


def _files(files: dict[str, HandIn]) -> None:
    """What became of each file, and ways to remove it."""
    unread = {key: hand_in for key, hand_in in files.items() if hand_in.problem}
    for problem in dict.fromkeys(hand_in.problem for hand_in in unread.values()):
        names = [hand_in.file for hand_in in unread.values() if hand_in.problem == problem]
        st.warning(f"Not read: {listed(names)}. {md(problem)}")
    summary = f"{len(files) - len(unread):,} of {counted(len(files), 'file')} read"
    with st.expander(f"{summary}. List or remove files"):
        rows = [(h.file, h.student, h.problem or "Read") for h in (unread | files).values()]
        output.table(pd.DataFrame(rows, columns=["File", "Student", "Outcome"]))
        with widgets.row():
            names_by_key = {key: f"{h.file} ({h.student or 'no name'})" for key, h in files.items()}
            key = controls.select("File", names_by_key, "file", placeholder="Choose", width=420)
            one = controls.action("Remove this file", disabled=not key)
            with st.popover("Remove all"):
                every = controls.action("Remove every hand-in", type="primary")
    if every or (one and key):
        state.workspace().files.delete(KIND, None if every else key)
        address.go(file=None, sheet=None, question=None)


def _answers(sheet: Sheet, question: Question, pictures: bool) -> None:
    answered = sum(bool(row.texts.get(question)) for row in sheet.rows)
    st.markdown(f"**{md(question.label)}**")
    st.caption(f"Answered in {answered:,} of {counted(len(sheet.rows), 'report')}.")
    worksheet.entry(*(_answer(row, question, pictures) for row in sheet.rows))


def _answer(row: Row, question: Question, pictures: bool) -> str:
    name = html.escape(row.student or "No name")
    about = html.escape(" · ".join(filter(None, [row.remark, *row.files])))
    text = html.escape(row.texts.get(question, MISSING) or "(No answer.)")
    addresses = row.pictures.get(question, []) if pictures else []
    images = "".join(export.image(data, f"A picture by {row.student}") for data in addresses)
    heading = f"<strong>{name}</strong><small>{about}</small>"
    return f'<article>{heading}<p dir="auto">{text}</p>{images}</article>'
