"""The board on which the Learn pages draw, and the way from each page to the next."""

import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import streamlit as st

from pages.ui import address, controls

_CSS, _JS = (Path(__file__).with_suffix(kind).read_text("utf-8") for kind in (".css", ".js"))
_HTML = """<div class="board"><div class="controls" hidden>
<button class="play">Play</button><button class="step">Step</button>
<button class="back">Back</button><button class="reset">Reset</button>
<input type="range" min="0" aria-label="Frame"><output aria-live="off"></output></div>
<div class="stage" role="figure"></div></div>"""


def board(
    key: str,
    alt: str,
    *frames: str,
    start: int = 0,
    milliseconds: int = 800,
    picks: Mapping[str, Sequence[str]] | None = None,
) -> None:
    """Show HTML from `pages.views.learn.figures`. Several frames get a player, run by the browser.

    `picks` names two controls and their options: a click on a cell sets them by row and column.
    """
    data = {
        "frames": frames,
        "alt": alt,
        "start": start % len(frames),
        "milliseconds": milliseconds,
        "digest": zlib.crc32("".join(frames).encode()),
    }
    mount = st.components.v2.component("lesson_board", html=_HTML, css=_CSS, js=_JS)
    cell = mount(key=f"board-{key}", data=data, on_pick_change=lambda: None).get("pick")
    if cell and picks:
        places = zip(picks.items(), cell.split(","), strict=True)
        address.go(**{name: options[int(place)] for (name, options), place in places})


def next_step(page: str, label: str, query: Mapping[str, Any] | None = None) -> None:
    controls.onward(f"**Next:** {label}", page, query, icon=":material/arrow_forward:")
