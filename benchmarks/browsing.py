"""Every view of every page in Chromium, with a model of the corpus, and of a novel's length of it.

Each view is opened for the first time, and then changed: a new word in its first text box, or else
another choice in its first row of buttons. A time runs from the click until the page and the jobs
that it starts have ended. Work that waits for a button is timed by `calls`.
"""

import os
import secrets
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import Page
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

import semantics
from benchmarks.driver import Server, chromium, link_to, open_view, settle, view_names
from benchmarks.measure import Row, dated, opening
from pages.ui.menu import TITLES
from server.hosting import hosting
from server.visitors import COOKIE
from server.workspace import open_workspace

_ENDS: list[float] = []  # when each run of the script ended
_WORD_BOXES = ("word", "c", "find", "use", "verb", "question", "left")


def run(corpus: Path) -> list[Row]:
    rows = []
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        os.environ["SEMANTICS_DATA_DIR"] = folder
        hosting.cache_clear()
        with Server(Path(folder)) as server:
            for path in opening(corpus, Path(folder)), corpus:
                text = dated(semantics.read_corpus(path))
                workspace = open_workspace(key := secrets.token_urlsafe(32))
                workspace.active_model = workspace.add_model(semantics.build(text))
                workspace.active_corpus = text.key
                with browser.new_page(viewport={"width": 1366, "height": 900}) as page:
                    page.set_default_timeout(600_000)
                    page.context.add_cookies([{"name": COOKIE, "value": key, "url": server.url}])
                    page.on("websocket", lambda socket: socket.on("framereceived", _note_end))
                    page.goto(f"{server.url}/cosine")
                    page.wait_for_timeout(10_000)  # the server warms up
                    titles = list(dict.fromkeys(TITLES.values()))[1:]  # Start has no link
                    times = dict(pair for title in titles for pair in _page(page, title))
                rows += _summary(times, f"{len(text.ids):,} words")
    return rows


def _summary(times: dict[str, float], size: str) -> list[Row]:
    note = f"{sum(seconds < 1 for seconds in times.values())} of {len(times)} under 1 s"
    slow = sorted((job for job in times if times[job] > 1), key=times.__getitem__, reverse=True)
    middle = Row(f"{size}: median view or change", median(times.values()), None, "1 s", note)
    return [middle, *(Row(f"{size}: {job}", times[job]) for job in slow)]


def _page(page: Page, title: str) -> Iterator[tuple[str, float]]:
    yield title, _timed(page, link_to(page, title).click)
    for view in view_names(page) or [""]:
        if view and (seconds := _timed(page, partial(open_view, page, view))):
            yield f"{title}, {view}", seconds
        boxes = page.locator(
            ", ".join(f".st-key-{key} input[type=text]:not([role]):visible" for key in _WORD_BOXES)
        )
        others = page.locator(":not(.st-key-view) > .stButtonGroup [aria-checked=false]:visible")
        if boxes.count():
            boxes.first.fill("wine" if boxes.first.input_value() != "wine" else "milk")
            yield f"{title}, {view}: new word", _timed(page, boxes.first.blur)
        elif others.count() and (choice := others.first.inner_text()):
            yield f"{title}, {view}: {choice}", _timed(page, others.first.click)


def _note_end(frame: bytes | str) -> None:
    message = ForwardMsg.FromString(frame)
    if message.HasField("script_finished") and not message.script_finished:  # 0 is success
        _ENDS.append(time.perf_counter())


def _timed(page: Page, act: Callable[[], object]) -> float:
    """0 if the page did not run."""
    _ENDS[:] = [start := time.perf_counter()]
    act()
    settle(page, 600)
    assert not page.get_by_text("Something went wrong").count(), f"an error on {page.url}"
    return _ENDS[-1] - start
