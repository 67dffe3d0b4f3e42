"""The Learn pages' picture: frames of HTML, and the pieces that they are made of.

board.css styles them. Every function that takes users' text escapes it. Arguments named `html` are
ours already.
"""

import zlib
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from pages.figures.theme import short_names
from pages.ui import address

Cell = tuple[int, int]
_CSS, _JS = (Path(__file__).with_suffix(kind).read_text("utf-8") for kind in (".css", ".js"))
_HTML = """<div class="board"><div class="controls" hidden>
<button class="play">Play</button><button class="step">Step</button>
<button class="back">Back</button><button class="reset">Reset</button>
<input type="range" min="0" aria-label="Frame"><output aria-live="off"></output></div>
<div class="stage" role="figure"></div></div>"""


@dataclass
class Board:
    alt: str  # what it shows, for screen readers
    frames: Sequence[str]  # several get a player, which the browser runs
    start: int = 0
    milliseconds: int = 800
    # Two controls and their options. A click on a cell sets them by its row and column.
    picks: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def draw(self) -> None:
        data = {
            "frames": self.frames,
            "alt": self.alt,
            "start": self.start % len(self.frames),
            "milliseconds": self.milliseconds,
            "digest": zlib.crc32("".join(self.frames).encode()),
        }
        mount = st.components.v2.component("lesson_board", html=_HTML, css=_CSS, js=_JS)
        cell = mount(key="board", data=data, on_pick_change=lambda: None).get("pick")
        if cell and self.picks:
            places = zip(self.picks.items(), cell.split(","), strict=True)
            address.go(**{name: options[int(place)] for (name, options), place in places})


def number(value: float, digits: int = 2) -> str:
    if not np.isfinite(value):
        return "−∞" if value < 0 else "∞" if value > 0 else "–"
    places = 0 if abs(value) >= 1_000 else digits
    return f"{round(float(value), places) + 0:,.{places}f}".replace("-", "−")


def percent(share: float) -> str:
    """With the decimals that it takes not to round up to 100%, unless it is all."""
    if share > 1 - 1e-12:
        return "100%"
    return next(text for d in range(13) if not (text := f"{share:.{d}%}").startswith("100"))


def digits_for(values: Any, digits: int = 2) -> int:
    """No decimals if all the values are whole."""
    return 0 if np.allclose(values, np.round(values), rtol=0, atol=1e-9) else digits


def word(text: Any, style: str = "") -> str:
    name = str(text)
    short = escape(name if len(name) <= 24 else name[:23] + "…")
    return f'<bdi class="{style}">{short}</bdi>' if style else f"<bdi>{short}</bdi>"


def box(style: str, *html: str) -> str:
    return f'<div class="{style}">{"".join(html)}</div>'


def panel(title_html: str, *html: str, style: str = "") -> str:
    return box(f"panel {style}", box("title", title_html), *html)


def cell(value: float, largest: float, digits: int = 2, style: str = "", more: str = "") -> str:
    """A table cell: blue above zero, red below, and stronger the nearer to `largest`."""
    if value == 0 and not (style or more):
        return "<td>0"
    strength = min(abs(value) / largest, 1) if np.isfinite(value) else 0.25
    tone = "p" if value > 0 else "n" if value < 0 else ""
    text = number(value, digits) if value else "0"
    return f'<td class="{tone} {style}" style="--v:{strength:.2f}"{more}>{text}'


def matrix(
    table: pd.DataFrame,
    *,
    digits: int = 2,
    largest: float | None = None,
    marked: Collection[Cell] = (),
    margins: tuple[str, pd.Series, pd.Series | None] | None = None,
    faded: Callable[[int, int], bool] | None = None,
    pick: bool = False,
    repeats: bool = False,
) -> str:
    """A heat map with its numbers. `margins` is a heading, a value a row, and a value a column.

    `faded` cells shrink to a sliver of color. With `pick`, a click reports "row,column".
    A table that `repeats` the rows of the one before it names them only if it has to go below it.
    """
    values = table.to_numpy(float)
    largest = largest or float(np.abs(values[np.isfinite(values)]).max(initial=0)) or 1
    shown = digits_for(values[np.isfinite(values)], digits)
    rows, columns = {r for r, _ in marked}, {c for _, c in marked}

    def heading(name: Any, on: bool, off: bool = False) -> str:
        return "<th>" if off else f"<th{' class=on' if on else ''}>{word(name)}"

    def total(value: float, among: pd.Series) -> str:
        return f'<td class="total">{number(value, digits_for(among, digits))}'

    names = short_names(table.columns, 24)
    head = [heading(n, c in columns, bool(faded and faded(0, c))) for c, n in enumerate(names)]
    lines = ["<th>" + "".join(head) + (f"<th><i>{margins[0]}</i>" if margins else "")]
    for r, name in enumerate(short_names(table.index, 24)):
        line = heading(name, r in rows, bool(faded and faded(r, 0)))
        for c, value in enumerate(values[r].tolist()):
            style = "on" if (r, c) in marked else "off" if faded and faded(r, c) else ""
            line += cell(value, largest, shown, style, f' data-pick="{r},{c}"' if pick else "")
        lines.append(line + (total(margins[1].iloc[r], margins[1]) if margins else ""))
    if margins and (below := margins[2]) is not None:
        foot = "".join(total(value, below) for value in below)
        name = margins[0].replace("(w)", "(c)")
        lines.append(f"<th><i>{name}</i>{foot}{total(below.sum(), below)}")
    styles = ["repeats"] if repeats else []
    if table.shape[1] > 14 or len(table) > 24:
        styles.append("small")
    elif max(table.shape) > 8:
        styles.append("medium")
    if table.shape[1] > 6 and max(len(str(name)) for name in table) > 3:
        styles.append("upright")
    body = "<tr>".join(lines[1:])
    return f'<table class="{" ".join(styles)}"><thead><tr>{lines[0]}<tbody><tr>{body}</table>'


def bars(
    names: Iterable[Any], values: Any, full: float, *, lit: int | None = None, split: int = 0
) -> str:
    """Labeled bars. Those after the first `lit` are gray, and a rule follows the first `split`."""
    lines, digits = [], digits_for(values)
    for i, (name, value) in enumerate(zip(names, np.asarray(values).tolist(), strict=True)):
        style = "off" if lit is not None and i >= lit else "n" if value < 0 else ""
        bar = f'<span class="{style}" style="--w:{min(abs(value) / (full or 1), 1):.1%}"></span>'
        rule = "<hr>" if i + 1 == split else ""
        lines.append(f"{word(name)}{bar}<b>{number(value, digits)}</b>{rule}")
    return box("bars", *lines)


def sentence(tokens: Sequence[str], styles: dict[int, str], start: int = 0, label: str = "") -> str:
    """Words in a line. `styles` maps a place, counted from `start`, to "center" or "near"."""
    words = (word(token, styles.get(start + i, "far")) for i, token in enumerate(tokens))
    return box("sentence", f"<i>{label}</i>" if label else "", *words)
