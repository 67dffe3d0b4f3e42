"""What a view returns. The screen, the downloads, the code and the report are all drawn from it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import pandas as pd
import streamlit as st

from pages.ui import address, frame, output
from pages.ui.text import md

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


class Picture(Protocol):
    """A Chart, a Ranking, a Map, a Board or some Html."""

    def draw(self) -> None: ...


@dataclass
class Chart:
    figure: "Figure"
    alt: str  # what it shows, for screen readers
    # A click on a mark sets these controls. The mark's `customdata` is its place in this list.
    clicks: Sequence[Mapping[str, Any]] = ()

    def draw(self) -> None:
        if not self.clicks:
            output.chart(self.figure, self.alt)
            return
        key = f"chart-{next(frame.current().counter)}-{address.link()}"

        def clicked() -> None:
            for point in st.session_state[key]["selection"]["points"]:
                address.change(**self.clicks[point["customdata"]])

        output.chart(self.figure, self.alt, key=key, on_select=clicked, selection_mode="points")


@dataclass
class Ranking:
    """Words (the first column) as bars (the second). A click puts the word under `sets`."""

    table: pd.DataFrame
    name: str
    sets: str

    def draw(self) -> None:
        table, name = self.table, self.name
        words, values = table.iloc[:, 0].tolist(), table.iloc[:, 1].to_numpy()
        counts = table["frequency"].tolist() if "frequency" in table else [None] * len(table)
        shares = values.clip(min=0) / max(float(values.max(initial=0)), 1)
        bars = "".join(f".st-key-{name}-{i}{{--bar:{s:.1%}}}" for i, s in enumerate(shares))
        st.html(f"<style>{bars}</style>")
        with st.container(key=f"ranking-{name}", gap="xxsmall"):
            for i, (word, value, count) in enumerate(zip(words, values, counts, strict=True)):
                number = f"{value:,.0f}" if abs(value) >= 1_000 else f"{value:.3f}"
                label = f"**{md(word)}** {number}" + ("" if count is None else f" *{count:,}×*")
                go = {self.sets: word}
                st.button(label, f"{name}-{i}", on_click=address.change, kwargs=go, width="stretch")


@dataclass
class Html:
    markup: str  # in which users' text is escaped

    def draw(self) -> None:
        st.html(self.markup)


class Quotations(NamedTuple):
    heading: str  # Markdown
    lines: pd.DataFrame  # left, word, right and document, as the concordance gives them


@dataclass(kw_only=True)
class Result:
    """Its Markdown holds only bold and italics, and users' text that went through `md`."""

    title: str  # what was asked, as plain text: "Neighbors of king"
    finding: str  # the answer in a sentence or two of Markdown, computed from the table
    pictures: Sequence[Picture] = ()  # side by side; with none, the summary or the table is drawn
    caveats: Sequence[str] = ()  # Markdown; empty ones are skipped
    quotations: Sequence[Quotations] = ()
    table: pd.DataFrame | None = None  # every row, for the download
    # What a reader needs of a table that is long, or that holds columns which the screen does not
    # show. The report keeps this in the table's place.
    summary: pd.DataFrame | None = None
    headers: Mapping[str, str] = field(default_factory=dict)  # where a column's name is not plain
    method: str = ""  # plain text that names each step and its source, but for building the model
    code: str | None = None  # a script whose last line gives the table: see server/snippets.py
    # These draw what helps to explore the result, such as further controls. They are not saved.
    beside: Callable[[], object] | None = None
    below: Callable[[], object] | None = None


def show(result: Result | None) -> None:
    """Draw a view's result. A view that is only a form has none."""
    frame.current().result = result
    if result is None:
        return
    st.container(key="finding").markdown(result.finding)
    places = iter(_columns(max(len(result.pictures), 1) + (result.beside is not None)))
    for number, picture in enumerate(result.pictures):
        with next(places).container(key=f"picture-{number}"):
            picture.draw()
    rows = result.table if result.summary is None else result.summary
    if not result.pictures:
        with next(places):
            if rows is not None and len(rows):
                output.table(rows)
    if result.beside:
        with next(places), output.problems():
            result.beside()
    if caveats := " ".join(filter(None, result.caveats)):
        st.caption(caveats)
    _quotations(result.quotations)
    bottom, end = st.container(), st.container()
    with end:  # first, since a job that `below` waits for ends the run
        figure = next((p.figure for p in result.pictures if isinstance(p, Chart)), None)
        output.share("result", result.table, figure, result.code, title=result.title)
    if result.below:
        with bottom, output.problems():
            result.below()


def _columns(count: int) -> Sequence[Any]:
    """The first picture gets more room than what stands beside it."""
    if count == 1:
        return [st.container()]
    return st.columns([3, *[2] * (count - 1)], gap="medium")


def _quotations(groups: Sequence[Quotations]) -> None:
    if not groups:
        return
    with st.grid(min_column_width=380):
        for heading, lines in groups:
            with st.container(border=True, height="stretch"):
                st.markdown(heading)
                output.corpus_lines(lines)
