"""The worksheet's current question, beside whatever view is open."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from pages.ui import controls, frame, output, state
from pages.ui.text import md
from semantics.errors import InputError
from server.report import export
from server.report.outline import Item, Report


@dataclass
class _Box:
    """What this tab knows of one of the report's text boxes."""

    about: Item | str  # see Report.write
    part: str
    before: str  # the saved text from which the visitor began typing
    unsaved: str | None = None
    problem: str = ""


def beside(page: str) -> Any:
    """Draw the question, if one is being asked, and return the place that is left for the page."""
    report = Report(state.workspace().files)
    # The page works even if the report cannot be read.
    with frame.current().notices, output.problems():
        _save_again()
        report = Report.open(report.store)
    if page == "report" or not (item := report.find(report.asking)):
        return st.container(key="whole-page")
    left, right = st.columns([5, 2], gap="medium")
    with right.container(border=True, key="worksheet"), output.problems():
        _question(report, item)
    return left


def entry(*markup: str) -> None:
    """Parts of a report, as its file has them."""
    st.html(f'<div class="entry">{"".join(markup)}</div>')


def note(item: Item) -> None:
    """The box for an answer or a note."""
    label = "Your answer" if item.question else "Your note"
    st.text_area(label, height="content", **bind(f"note-{item.id}", item, item.note))


def bind(key: str, about: Item | str, saved: str, part: str = "note") -> dict[str, Any]:
    """The keywords of a text box that is saved as soon as it is left.

    If saving fails, the box keeps what was typed, and every later run tries again.
    """
    box = _boxes().setdefault(key, _Box(about, part, saved))
    if box.unsaved is None:
        box.before = saved

    def changed(text: str) -> None:
        box.unsaved = text
        _save(box)

    value = saved if box.unsaved is None else box.unsaved
    return {"value": value} | controls.bind(key, value, changed)


def _boxes() -> dict[str, _Box]:
    return st.session_state.setdefault("_report_boxes", {})


def _save(box: _Box) -> None:
    if box.unsaved is None:
        return
    try:
        Report(state.workspace().files).write(box.about, box.unsaved, box.before, box.part)
        box.before, box.unsaved = box.unsaved, None
    except InputError as error:
        box.problem = str(error)


def _save_again() -> None:
    for box in _boxes().values():
        _save(box)
    if problems := [box.problem for box in _boxes().values() if box.unsaved is not None]:
        st.warning(f"What you typed is not saved yet, so keep this tab open. {md(problems[0])}")
        st.button("Try saving again")


def link(label: str, target: str, key: str) -> None:
    if controls.action(md(label), f"link-{key}", icon=":material/arrow_forward:", wrap=True):
        controls.follow(target)


def _question(report: Report, item: Item) -> None:
    questions = report.questions(item.worksheet)
    place, most = questions.index(item), max(other.number for other in questions)
    st.caption(f"{md(item.worksheet)} · question {item.number} of {most}")
    entry(export.question(item))
    with st.container(horizontal=True, gap="xsmall"):
        for i, (label, target) in enumerate(item.links):
            link(label, target, f"{item.id}-{i}")
    note(item)
    with st.container(horizontal=True, gap="xsmall"):
        last = item is questions[-1]
        back = controls.action("Previous", "previous-question", disabled=place == 0)
        on = controls.action("Finish" if last else "Next", "next-question", type="primary")
        close = controls.action("Close", "close-worksheet", type="tertiary")
    if back or on or close:
        asked = None if close or (on and last) else questions[place + 1 if on else place - 1]
        report.ask(asked)
        if on and last:
            controls.follow("/report")
        if asked and asked.links:
            controls.follow(asked.links[0][1])
        st.rerun()
