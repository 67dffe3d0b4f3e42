"""What a view returns. The screen, the downloads, the code and the report are all drawn from it.

Only the browser knows how a picture is turned and zoomed. So a click that needs the picture sends
a request to capture.js, and a later run gets the answer.
"""

import itertools
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import pandas as pd
import streamlit as st

from pages.ui import address, controls, frame, output, state
from pages.ui.atlas import Map
from pages.ui.text import counted, md
from semantics.storage.sharing import to_csv
from server.cache import size_of
from server.large_files import making
from server.report import export, sources
from server.report.outline import Report
from server.report.views import View, readable, table_json

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_CAPTURE = Path(__file__).with_name("capture.js").read_text("utf-8")
_REPORT_ROWS = 100
_FILES = {
    "Table": "Table, every row (CSV)",
    "Figure": "Figure that works offline (HTML)",
    "SVG": "Picture (SVG)",
    "PNG": "Picture (PNG)",
}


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
    sections: Sequence["Result"] = ()  # further findings, each drawn under its title

    @property
    def parts(self) -> list["Result"]:
        return [self, *self.sections]

    @property
    def rows(self) -> pd.DataFrame | None:
        """The table that is meant for reading."""
        return self.table if self.summary is None else self.summary


def show(result: Result | None) -> None:
    """Draw a view's result. A view that is only a form has none."""
    frame.current().result = result
    if result is None:
        return
    result.caveats = [*result.caveats, *frame.current().caveats]
    numbers, bottoms = itertools.count(), []
    for place, part in enumerate(result.parts):
        own = f"-{place}" if place else ""
        with st.container(key=f"result{own}" if place else "body"):
            if place:
                st.subheader(md(part.title), anchor=False)
            if part.finding:
                st.container(key=f"finding{own}").markdown(part.finding)
            _pictures(part, numbers)
            if caveats := " ".join(filter(None, part.caveats)):
                st.container(key=f"caveats{own}").caption(caveats)
            _quotations(part.quotations)
        bottoms.append(part.below and st.container(key=f"below{own}"))
    with (
        st.container(),
        output.problems(),
    ):  # first, since a job that `below` waits for ends the run
        _foot(result)
    for part, bottom in zip(result.parts, bottoms, strict=True):
        if part.below and bottom:
            with bottom, output.problems():
                part.below()


def _pictures(result: Result, numbers: Iterator[int]) -> None:
    """The first picture gets more room than what stands beside it."""
    others = len(result.pictures[1:]) + (result.beside is not None)
    places = st.columns([3, *[2] * others], gap="medium") if others else [st.container()]
    for place, picture in zip(places, result.pictures, strict=False):
        with place.container(key=f"picture-{next(numbers)}"):
            picture.draw()
    if not result.pictures and result.rows is not None and len(result.rows):
        with places[0]:
            numbered = pd.api.types.is_integer_dtype(result.rows.index)
            output.table(_readable(result, result.rows), hide_index=numbered)
    if result.beside:
        with places[-1], output.problems():
            result.beside()


def _readable(result: Result, rows: pd.DataFrame) -> pd.DataFrame:
    return readable(rows, result.headers, sources.own_columns(frame.current().used.values()))


def _quotations(groups: Sequence[Quotations]) -> None:
    if not groups:
        return
    with st.grid(min_column_width=380):
        for heading, lines in groups:
            with st.container(border=True, height="stretch"):
                st.markdown(heading)
                output.corpus_lines(lines)


def _foot(result: Result) -> None:
    """The way into the report, the downloads and the code."""
    used = list(frame.current().used.values())
    origin = " · ".join(map(sources.label, used))
    name = output.file_name(result.title[:60], *(source.name for source in used[:1]))
    with st.container(key="foot", horizontal=True, gap="xsmall"):
        keep = controls.action("Add to report", "report-result", icon=":material/note_add:")
        asked = _menu(result, "download-result")
        if result.code is not None:
            with st.popover("Show the code", icon=":material/code:"):
                st.code(result.code, wrap_lines=True)
        if result.method:
            st.popover("Method", icon=":material/info:").text(result.method)
        st.caption(md(origin), width="stretch")
    request = {"heading": [result.title[:120], origin[:160]], "name": name}
    atlas = next((picture.atlas for picture in result.pictures if isinstance(picture, Map)), None)
    if keep:
        item = Report.open(state.workspace().files).add(result.title, _entry(result, used))
        if result.pictures:
            _ask(request, "report", item.id)
        else:
            _confirm(result)
    if asked == "Table" and result.table is not None:
        with making(4 * size_of(result.table)):
            output.send(to_csv(result.table), f"{name}.csv")
    elif asked == "Figure" and atlas:  # its zoom is in the address
        output.send(atlas.to_html(), f"{name}.html")
    elif asked:
        _ask(request, asked, uuid.uuid4().hex)
    _await_picture(result, request, origin)


def _menu(result: Result, key: str) -> str | None:
    """The file that was chosen. As with an action, the choice lasts until a run gets this far."""
    offered = [] if result.table is None else ["Table"]
    if result.pictures:
        offered += ["Figure", "SVG", "PNG"]
    if offered:
        st.menu_button(
            "Download",
            offered,
            key=key,
            icon=":material/download:",
            format_func=_FILES.__getitem__,
            on_click=lambda: frame.press(f"{key}-{st.session_state[key]}"),
        )
    return next((file for file in offered if frame.pressed(f"{key}-{file}")), None)


def _ask(request: dict[str, Any], purpose: str, ticket: str) -> None:
    st.session_state["_capture"] = request | {"purpose": purpose, "ticket": ticket}


def _await_picture(result: Result, request: dict[str, Any], origin: str) -> None:
    """A request stands until the browser answers it, or until the screen shows something else."""
    waiting = st.session_state.get("_capture")
    if not waiting or waiting["heading"] != request["heading"]:
        st.session_state.pop("_capture", None)
        return
    mount = st.components.v2.component("capture", js=_CAPTURE)
    answer = mount(key="capture", data=waiting, on_answer_change=lambda: None).get("answer")
    if not answer or answer["ticket"] != waiting["ticket"]:
        st.caption("Saving the picture…")
        return
    del st.session_state["_capture"]
    if answer.get("failed"):
        st.warning("This browser could not copy the picture. Reload the page, and try again.")
    elif waiting["purpose"] == "report":
        Report(state.workspace().files).add_picture(waiting["ticket"], answer["image"])
        _confirm(result)
    elif waiting["purpose"] == "Figure":
        page = export.figure_html(result.title, origin, answer.get("charts"), answer.get("image"))
        output.send(page, f"{request['name']}.html")


def _confirm(result: Result) -> None:
    st.toast(f"**{md(result.title)}** is in your report.", icon=":material/check:")


def _entry(result: Result, used: list[sources.Source]) -> View:
    rows, about = result.rows, ""
    if rows is not None and len(rows) > _REPORT_ROWS:
        about = f"The first {_REPORT_ROWS:,} of {len(rows):,} rows."
    elif result.summary is not None and result.table is not None:
        about = f"This is a summary. The whole table has {counted(len(result.table), 'row')}."
    return View(
        address.link(),
        sources=[sources.label(source) for source in used],
        methods=sources.paragraphs(used),
        recipes=sources.recipes(used),
        code=result.code,
        needs=sources.needs(used, result.code or ""),
        table=None if rows is None else table_json(_readable(result, rows.head(_REPORT_ROWS))),
        about_table=about,
        finding="\n\n".join(part.finding for part in result.parts if part.finding),
        caveats=" ".join(caveat for part in result.parts for caveat in part.caveats if caveat),
        quotations=[
            (heading, output.quoted(lines.head(_REPORT_ROWS)))
            for part in result.parts
            for heading, lines in part.quotations
        ],
        method=result.method,
        picture="" if result.pictures else None,
    )
