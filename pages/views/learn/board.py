"""The board on which the Learn pages draw, and the link from each page to the next."""

import zlib
from collections.abc import Callable
from pathlib import Path

import streamlit as st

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
    on_pick: Callable[[int, int], None] | None = None,
) -> None:
    """Show HTML from `semantics.plots.lessons_*`. Several frames get a player, run by the browser.

    `on_pick` is called with the row and column of a clicked cell.
    """

    def picked() -> None:
        if on_pick and (cell := st.session_state[f"board-{key}"].get("pick")):
            on_pick(*map(int, cell.split(",")))

    data = {
        "frames": frames,
        "alt": alt,
        "start": start % len(frames),
        "milliseconds": milliseconds,
        "digest": zlib.crc32("".join(frames).encode()),
    }
    mount = st.components.v2.component("lesson_board", html=_HTML, css=_CSS, js=_JS)
    mount(key=f"board-{key}", data=data, on_pick_change=picked)


def next_step(page: str, label: str, **query: str) -> None:
    st.page_link(
        f"pages/{page}.py",
        label=f"**Next:** {label}",
        icon=":material/arrow_forward:",
        query_params=query or None,
    )
