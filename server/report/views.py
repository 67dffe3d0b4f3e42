"""A view as a report keeps it, and its table as people read it."""

import html
import json
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

_LETTERS = 95  # that fit across a printed table
IMAGE = re.compile("data:image/(png|jpeg);base64,[A-Za-z0-9+/=]+")


@dataclass
class View:
    """All that a view showed. It needs nothing else in the workspace."""

    link: str  # its address, which holds the query
    sources: list[str] = field(default_factory=list)  # the models and texts that it used
    methods: list[str] = field(default_factory=list)  # how each was made, in prose
    recipes: dict[str, Any] = field(default_factory=dict)  # the same in full, by name
    code: str | None = None
    needs: list[tuple[str, str]] = field(default_factory=list)  # see sources.needs
    table: str | None = None  # as JSON
    figure: str | None = None  # Plotly's JSON, which earlier releases kept in place of a picture
    picture: str | None = None  # an image as a data address; "" until the browser has sent it
    about_table: str = ""
    finding: str = ""  # Markdown, as are the caveats and quotations
    caveats: str = ""
    quotations: list[tuple[str, str]] = field(default_factory=list)  # a heading and its lines
    method: str = ""

    def __post_init__(self) -> None:
        if self.picture and not IMAGE.fullmatch(self.picture):
            raise ValueError("A picture is a PNG or a JPEG image.")

    @cached_property
    def plot(self) -> "go.Figure | None":
        if self.figure is None:
            return None
        drawn = go.Figure(json.loads(self.figure), skip_invalid=True)
        drawn.layout.images = ()  # ours have none, and another's could name any host
        return drawn

    @cached_property
    def rows(self) -> pd.DataFrame | None:
        if self.table is None:
            return None
        return pd.DataFrame(**json.loads(self.table))


def readable(rows: pd.DataFrame, headers: Mapping[str, str], own: Collection[str]) -> pd.DataFrame:
    """The rows with plain headers and cells. The user's `own` columns keep their names."""
    is_matrix = not pd.api.types.is_integer_dtype(rows.index)  # its columns are users' words
    plain, names = rows.copy(), []
    for place, (name, column) in enumerate(rows.items()):
        header = str(name) if name in own or is_matrix else str(name).replace("_", " ")
        names.append(headers.get(str(name), header))
        if name in own and pd.api.types.is_integer_dtype(column):  # an id is no quantity
            plain.isetitem(place, column.astype("string").array)
        elif column.dtype == object or pd.api.types.is_bool_dtype(column):
            plain.isetitem(place, column.map(_in_words).array)
    return plain.set_axis(names, axis=1) if len(set(names)) == len(names) else plain


def table_json(rows: pd.DataFrame) -> str:
    if not pd.api.types.is_integer_dtype(rows.index):
        rows = rows.reset_index(allow_duplicates=True, names=[n or "" for n in rows.index.names])
    rows = rows.rename(columns=str).replace({float("inf"): "∞", -float("inf"): "−∞"})
    return rows.to_json(orient="split", index=False, double_precision=15, default_handler=str)


def table_html(rows: pd.DataFrame) -> str:
    """A table too wide for paper is cut into several, each with the first column."""
    columns = [[str(name), *(_cell(v, str(name)) for v in cells)] for name, cells in rows.items()]
    widths = [min(max(map(len, column)), 30) + 3 for column in columns]
    parts, room = [columns[:1]], _LETTERS - sum(widths[:1])
    for column, width in zip(columns[1:], widths[1:], strict=True):
        if width > room:
            parts.append(columns[:1])
            room = _LETTERS - widths[0]
        parts[-1].append(column)
        room -= width
    lines = ([*zip(*part, strict=True)] for part in parts if part)
    return "".join(grid(head, body) for head, *body in lines)


def _cell(value: Any, header: str) -> str:
    if not isinstance(value, int | float) or isinstance(value, bool):
        return "" if value is None else str(value)
    if pd.isna(value):
        return ""
    if abs(value) < 1_000:
        return f"{value:.4g}" if abs(value) >= 1e-4 else f"{value:.8f}".rstrip("0").rstrip(".")
    is_year = re.search(r"\b(year|decade|period)\b", header, re.IGNORECASE)
    return f"{value:.0f}" if is_year else f"{value:,.0f}"


def grid(head: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    def line(name: str, cells: Sequence[str]) -> str:
        return f"<tr>{''.join(f'<{name}>{html.escape(cell)}</{name}>' for cell in cells)}</tr>"

    body = "".join(line("td", row) for row in rows)
    return f"<table><thead>{line('th', head)}</thead>{body}</table>"


def _in_words(value: Any) -> Any:
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, list | tuple | np.ndarray):
        return ", ".join(map(str, value))
    return value
