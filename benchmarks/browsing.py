"""Every view of every page in Chromium, with a model of the corpus active, and with a tiny one.

For each page this gives its slowest first load of a view, and its slowest main interaction: a new
word in the view's first text box, or else another choice in its first row of buttons. A time ends
when the script has run; a background job that it starts is then awaited, untimed.
"""

import os
import secrets
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Page
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

import semantics
from app import PAGES
from benchmarks.driver import Server, chromium, settle
from benchmarks.measure import Row
from semantics.web.hosting import hosting
from semantics.web.server import COOKIE
from semantics.web.workspace import open_workspace

_ENDS: list[float] = []  # when each run of the script ended
_WORD_BOXES = ("word", "c", "find", "use", "verb", "question", "left")


def run(corpus: Path) -> list[Row]:
    rows = []
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        os.environ["SEMANTICS_DATA_DIR"] = folder
        hosting.cache_clear()
        with Server(Path(folder)) as server:
            for text in (semantics.read_corpus(corpus), semantics.sample_corpus("royals")):
                workspace = open_workspace(key := secrets.token_urlsafe(32))
                workspace.active_model = workspace.add_model(semantics.build(text))
                workspace.active_corpus = text.key
                page = browser.new_page(viewport={"width": 1366, "height": 900})
                page.context.add_cookies([{"name": COOKIE, "value": key, "url": server.url}])
                page.on("websocket", lambda socket: socket.on("framereceived", _note_end))
                page.goto(f"{server.url}/cosine")
                page.wait_for_timeout(10_000)  # the server warms up
                for address, title in (pair for group in PAGES.values() for pair in group.items()):
                    loads, changes = _page(page, title)
                    note = "; ".join(f"{view} {s:.2f}" for view, s in changes.items() if s > 1)
                    slowest = max(loads, key=loads.__getitem__)
                    job = f"/{address} on {text.name}"
                    rows.append(Row(f"{job}: load", loads[slowest], None, "1 s", slowest))
                    if changes:
                        rows.append(
                            Row(f"{job}: interaction", max(changes.values()), None, "1 s", note)
                        )
                page.close()
    return rows


def _page(page: Page, title: str) -> tuple[dict[str, float], dict[str, float]]:
    link = page.get_by_test_id("stSidebarNav").get_by_role("link", name=title, exact=True)
    first = _timed(page, link.evaluate, "link => link.click()")
    tabs = page.locator(".st-key-view button")
    loads, changes = {}, {}
    for number, view in enumerate(tabs.all_inner_texts() or [title]):
        tab = tabs.nth(number)
        shown = not tabs.count() or tab.get_attribute("aria-checked") == "true"
        loads[view] = first if shown else _timed(page, tab.evaluate, "tab => tab.click()")
        boxes = page.locator(
            ", ".join(f".st-key-{key} input[type=text]:not([role])" for key in _WORD_BOXES)
        )
        others = page.locator(":not(.st-key-view) > .stButtonGroup [aria-checked=false]")
        if boxes.count():
            boxes.first.fill("wine" if boxes.first.input_value() != "wine" else "milk")
            changes[view] = _timed(page, boxes.first.evaluate, "box => box.blur()")
        elif others.count():
            changes[view] = _timed(page, others.first.evaluate, "button => button.click()")
    return loads, changes


def _note_end(frame: bytes | str) -> None:
    message = ForwardMsg.FromString(frame)
    if message.HasField("script_finished") and not message.script_finished:  # 0 is success
        _ENDS.append(time.perf_counter())


def _timed(page: Page, evaluate: Callable[[str], object], action: str) -> float:
    _ENDS.clear()
    start = time.perf_counter()
    evaluate(action)
    while not _ENDS:
        assert time.perf_counter() < start + 30, f"nothing happened on {page.url}"
        page.wait_for_timeout(5)
    seconds = _ENDS[0] - start
    settle(page, 600)
    assert not page.get_by_test_id("stException").count(), f"an error on {page.url}"
    return seconds
