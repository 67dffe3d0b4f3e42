"""The worksheet's current question, beside whatever view is open."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pages.ui import controls, state
from pages.ui.text import md
from semantics.web.report.outline import Item, Report


def beside(page: str) -> Any:
    """Draw the question, if one is being asked, and return the place that is left for the page."""
    report = Report.open(state.workspace().files)
    if page == "report" or not (item := report.find(report.asking)):
        return st.container()
    left, right = st.columns([5, 2], gap="medium")
    with right.container(border=True, key="worksheet"):
        _question(report, item)
    return left


def note(item: Item) -> None:
    """The box for an answer or a note, which is saved as soon as it is left."""
    bound = controls.bind(f"note-{item.id}", item.note, saver("note", item.id))
    label = "Your answer" if item.question else "Your note"
    st.text_area(label, item.note, height="content", **bound)


def saver(name: str, id: str | None = None) -> Callable[[str], None]:
    """A callback that saves a field of the report, or of one of its items."""

    def save(text: str) -> None:
        report = Report.open(state.workspace().files)
        if target := report.find(id) if id else report:
            setattr(target, name, text)
            report.save()

    return save


def link(label: str, target: str, key: str) -> None:
    if controls.action(md(label), f"link-{key}", icon=":material/arrow_forward:", wrap=True):
        controls.follow(target)


def _question(report: Report, item: Item) -> None:
    questions, number = report.questions(item.worksheet), report.number(item)
    st.caption(f"{md(item.worksheet)} · question {number} of {len(questions)}")
    st.text(item.title)
    with st.container(horizontal=True, gap="xsmall"):
        for i, (label, target) in enumerate(item.links):
            link(label, target, f"{item.id}-{i}")
    note(item)
    with st.container(horizontal=True, gap="xsmall"):
        last = number == len(questions)
        back = controls.action("Previous", "previous-question", disabled=number == 1)
        on = controls.action("Finish" if last else "Next", "next-question", type="primary")
        close = controls.action("Close", "close-worksheet", type="tertiary")
    if back or on or close:
        asked = None if close or (on and last) else questions[number if on else number - 2]
        report.asking = asked.id if asked else None
        report.save()
        if on and last:
            controls.follow("/report")
        if asked and asked.links:
            controls.follow(asked.links[0][1])
        st.rerun()
