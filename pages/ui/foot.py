"""The foot of every view: its table, its figure, its code, and a way into the report."""

import re
import uuid
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
import streamlit as st
from starlette.responses import FileResponse
from starlette.routing import Route

from pages.figures import theme
from pages.ui import address, controls, frame, state
from pages.ui.text import md
from semantics.storage.sharing import to_csv
from server.cache import size_of
from server.large_files import making
from server.report import sources
from server.report.outline import Report, View, table_json

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_SAVE = Path(__file__).with_name("figure_file.js").read_text("utf-8")
_REPORT_ROWS = 1_000
DOWNLOAD: dict[str, Any] = {"icon": ":material/download:", "on_click": "ignore"}


def share(
    name: str,
    rows: pd.DataFrame | Callable[[], pd.DataFrame] | None,
    figure: "Figure | Callable[[], Figure] | None",
    code: str | None,
    *,
    title: str = "",
    page: Callable[[], str] | None = None,
) -> None:
    """`rows` is the whole table, and the last line of `code` equals it (see server/snippets.py).

    `title` says what was asked, as plain text: "Neighbors of king". A picture that saves itself
    gives `page`, its own HTML; `figure` is then only the still for the report.
    """
    shown = frame.current()
    used, title = list(shown.used.values()), title or shown.view or shown.title
    origin = " · ".join(map(sources.label, used))
    file = "-".join(re.findall(r"\w+", " ".join([title[:60], *(u.name for u in used[:1])])))[:120]

    def html() -> str:
        return page() if page else theme.to_html(theme.titled(_made(figure), title, origin))

    def csv() -> bytes:
        table = _made(rows)
        with making(4 * size_of(table)):
            return to_csv(table)

    with st.container(key=f"foot-{name}"):
        with st.container(horizontal=True, gap="xsmall"):
            keep = controls.action("Add to report", f"report-{name}", icon=":material/note_add:")
            if rows is not None:
                st.download_button("Table", csv, f"{file}.csv", key=f"{name}.csv", **DOWNLOAD)
            if figure is not None or page:
                about = "One HTML file that works offline."
                st.download_button(
                    "Figure", html, f"{file}.html", None, f"{name}.html", about, **DOWNLOAD
                )
            formats = ("SVG", "PNG") if figure is not None and not page else ()
            asked = [f for f in formats if controls.action(f, f"{name}.{f}", icon=DOWNLOAD["icon"])]
            if code is not None:
                with st.popover("Show the code", icon=":material/code:"):
                    st.code(code, wrap_lines=True)
        if origin:
            st.caption(md(origin))
        if asked:
            whole = theme.titled(_made(figure), title, origin).to_json()
            data = {"figure": whole, "format": asked[0].lower(), "name": file}
            mount = st.components.v2.component("figure_file", js=_SAVE)
            mount(data=data | {"ticket": uuid.uuid4().hex}, height=0)
    if keep:
        table = None if rows is None else _made(rows)
        labels = [sources.label(thing) for thing in used]
        if table is not None and len(table) > _REPORT_ROWS:
            labels.append(f"The first {_REPORT_ROWS:,} of {len(table):,} rows")
        view = View(
            address.link(),
            labels,
            sources.paragraphs(used),
            sources.recipes(used),
            code,
            sources.needs(used, code or ""),
            None if table is None else table_json(table.head(_REPORT_ROWS)),
            None if figure is None else theme.for_paper(_made(figure)).to_json(),
        )
        Report.open(state.workspace().files).add(title, view)
        st.toast(f"**{md(title)}** is in your report.", icon=":material/check:")


def _made(thing: Any) -> Any:
    """What is slow to make comes as a function, which is called only when someone asks."""
    return thing() if callable(thing) else thing


def plotly_route() -> Route:
    """Streamlit keeps its copy of plotly.js to itself, so figure_file.js loads Plotly's own."""
    spec = find_spec("plotly")
    assert spec and spec.origin
    script = Path(spec.origin).parent / "package_data" / "plotly.min.js"
    return Route("/plotly.js", lambda _: FileResponse(script))
