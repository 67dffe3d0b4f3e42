"""Start-up and a neighbor query in Chromium, against a Streamlit page with one widget.

Times are medians, and end when the answer is in the page and a frame has been drawn.
"""

import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page

import semantics
from benchmarks.driver import ROOT, Server, chromium
from benchmarks.measure import Row

BARE = """import streamlit as st
st.markdown(f"The words nearest to {st.text_input('Word', 'king')} by")
"""
_QUERY = """([box, text]) => new Promise(resolve => {
  const start = performance.now();
  const shown = () => document.body.textContent.includes(text) &&
    document.querySelector('[data-test-script-state=notRunning]');
  const check = () => shown() ? resolve(performance.now() - start) : requestAnimationFrame(check);
  box.dispatchEvent(new KeyboardEvent('keydown', {key: 'Enter', keyCode: 13, bubbles: true}));
  box.blur();
  check();
})"""


def run(corpus: Path) -> list[Row]:
    text = semantics.read_corpus(corpus)
    words = [word for word in text.words[200:400] if word.isalpha()][:20]
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        folder, target = Path(name), "0.5x"
        (bare := folder / "bare.py").write_text(BARE)
        starts = [
            (
                _start(browser, Server(folder), ".atlas .card .row"),
                _start(browser, Server(folder, bare), "text=nearest to king"),
            )
            for _ in range(5)
        ]
        rows = [
            Row(
                "Start until the first useful screen",
                *map(median, zip(*starts, strict=True)),
                target,
            )
        ]
        with Server(folder, bare) as server:
            peer = _query(browser.new_page(), server.url, words)
        for method in ("svd", "ppmi"):
            space = semantics.build(text, method, min_count=1, max_words=50_000)
            space.save(folder / f"{method}.semantics")
            with Server(folder, ROOT / "app.py", library=folder) as server:
                ours = _query(browser.new_page(), f"{server.url}/neighbors?model={method}", words)
            kind = "sparse" if space.is_sparse else "dense"
            rows.append(Row(f"Type a word, {len(space.words):,} words, {kind}", ours, peer, target))
    return rows


def _start(browser: Browser, server: Server, ready: str) -> float:
    page = browser.new_page()
    start = time.perf_counter()
    with server:
        page.goto(server.url, wait_until="commit")
        while not page.locator(ready).count():
            time.sleep(0.02)
        seconds = time.perf_counter() - start
        page.close()
    return seconds


def _query(page: Page, url: str, words: list[str]) -> float:
    page.goto(url)
    box, times = page.get_by_role("textbox").first, []
    box.wait_for()
    page.wait_for_timeout(10_000)  # the server warms up
    for word in words:
        box.fill(word)
        times.append(page.evaluate(_QUERY, [box.element_handle(), f"Nearest to {word} by"]) / 1000)
        page.wait_for_timeout(200)
    page.close()
    return median(times)
