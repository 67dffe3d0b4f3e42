"""From the click on "Use your own text", through the upload of a text, to its map on the screen.

    python -m benchmarks.first_minute TEXT [--rounds N] [--before FOLDER]

Each round copies the app without its bytecode and compiled kernels, as after a fresh install, and
starts it twice. The libraries keep their bytecode, which pip and `uv run` make when they install.
There is no pause: the click comes as soon as the first screen is drawn, and the upload as soon as
there is a place for it. Times are medians.
"""

import argparse
import os
import shutil
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page

from benchmarks.__main__ import HEADER, line
from benchmarks.driver import ROOT, Server, chromium
from benchmarks.measure import Row

_PARTS = ("semantics", "server", "pages", "data", "docs", ".streamlit")
_TARGETS = {"a fresh install": "6 s", "a restart": "2.5 s"}
_MAP = ".atlas .card .row"  # drawn with the points
_OWN_MAP = f"body:has(.st-key-summary):not(:has(input[type=file])) {_MAP}"


def measure(text: Path, rounds: int, before: Path | None = None) -> list[Row]:
    """`before` is another checkout, whose first screen is timed in turn with ours."""
    for name in ("PYTHONDONTWRITEBYTECODE", "PYTHONPYCACHEPREFIX", "NUMBA_CACHE_DIR"):
        os.environ.pop(name, None)
    starts, peers, maps = (defaultdict[str, list[float]](list) for _ in range(3))
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        for number in range(rounds):
            ours = _fresh_copy(ROOT, Path(folder) / f"ours-{number}")
            theirs = before and _fresh_copy(before, Path(folder) / f"theirs-{number}")
            for state in _TARGETS:
                start, seconds = _visit(browser, ours, text)
                starts[state].append(start)
                maps[state].append(seconds)
                if theirs:
                    peers[state].append(_visit(browser, theirs)[0])
    rows = []
    for state, target in _TARGETS.items():
        peer, times = median(peers[state]) if before else None, maps[state]
        spread = f"{min(times):.2f} to {max(times):.2f} s in {rounds} rounds, with no pause"
        rows.append(Row(f"First screen, after {state}", median(starts[state]), peer))
        rows.append(Row(f"Click, upload, map, after {state}", median(times), None, target, spread))
    return rows


def _fresh_copy(app: Path, folder: Path) -> Path:
    for part in _PARTS:
        shutil.copytree(app / part, folder / part, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(app / "app.py", folder)
    return folder


def _visit(browser: Browser, app: Path, text: Path | None = None) -> tuple[float, float]:
    """A new visitor's seconds until the first screen, and from the click until the text's map."""
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    started = time.perf_counter()
    with Server(app / "visitors", app / "app.py") as server:
        page.goto(server.url, wait_until="commit")
        first = last = _when(page, _MAP)
        if text:
            page.get_by_role("button", name="Use your own text").click()
            _when(page, "input[type=file]")
            page.locator("input[type=file]").set_input_files(text)
            last = _when(page, _OWN_MAP)
        page.close()
    return first - started, last - first


def _when(page: Page, selector: str) -> float:
    """Playwright's own waiting looks ever more seldom, and would add up to half a second."""
    for _ in range(2_000):
        if page.locator(selector).count():
            return time.perf_counter()
        time.sleep(0.03)
    raise TimeoutError(f"No {selector} on the page, which says: {page.inner_text('body')}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.first_minute")
    parser.add_argument("text", type=Path, help="a short book")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--before", type=Path, help="a checkout to compare the first screen with")
    given = parser.parse_args()
    print(HEADER, *map(line, measure(given.text, given.rounds, given.before)), sep="\n")
