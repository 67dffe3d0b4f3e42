"""Start the app on loopback and drive it in Chromium. The browser tests use this too."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote_plus

from playwright.sync_api import Browser, Locator, Page, sync_playwright

from pages.ui.menu import PAGES

ROOT = Path(__file__).resolve().parent.parent
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
_QUIET += ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"]
IDLE = """() => document.querySelector('[data-test-script-state=notRunning] h1') &&
  !document.querySelector('[data-stale=true], [data-testid=stSkeleton], [data-testid=stProgress]')
"""


def chromium_path() -> str | None:
    names = (os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium(*flags: str) -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path(), args=[*_QUIET, *flags])


class Server:
    """`streamlit run` on a free port. `settings` become SEMANTICS_* variables."""

    def __init__(self, data: Path, script: Path = ROOT / "app.py", **settings: object) -> None:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.url, self.script = f"http://127.0.0.1:{self.port}", script
        settings["data_dir"] = data
        self.environment = {f"SEMANTICS_{k.upper()}": str(v) for k, v in settings.items()}

    def start(self) -> "Server":
        flags = [f"--server.port={self.port}", "--server.address=127.0.0.1"]
        flags += ["--server.headless=true", "--browser.gatherUsageStats=false"]
        self.process = subprocess.Popen(
            [sys.executable, "-m", "streamlit", "run", str(self.script), *flags],
            cwd=self.script.parent,
            env=os.environ | self.environment,
            stdout=subprocess.DEVNULL,
        )
        for _ in range(12_000):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return self
            if self.process.poll() is not None:
                break
            time.sleep(0.01)
        self.kill()
        raise RuntimeError("The server did not start.")

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    __enter__ = start

    def __exit__(self, *error: object) -> None:
        self.kill()


def settle(page: Page, seconds: float = 120) -> None:
    """Wait until the page has run, its jobs have ended and all is drawn."""
    for _ in range(2):
        page.wait_for_timeout(250)
        page.wait_for_function(IDLE, timeout=seconds * 1000, polling=50)


def link_to(page: Page, title: str) -> Locator:
    """The link to the page with this title. If it has none in the menu, its entry is opened."""
    entry, pages = next((entry, pages) for entry, pages in PAGES.items() if title in pages.values())
    link = page.get_by_test_id("stSidebarNav").get_by_role("link", name=entry, exact=True)
    if title == next(iter(pages.values())):
        return link
    sibling = page.locator(".st-key-siblings").get_by_role("link", name=title)
    if not sibling.count():
        link.click()
        settle(page)
    return sibling


def view_names(page: Page) -> list[str]:
    """The page's tabs, and those under More."""
    bar = page.locator(".st-key-views")
    names = bar.get_by_role("radio").all_inner_texts()
    if (more := bar.get_by_role("button", name="More")).count():
        more.click()
        page.get_by_role("menuitem").first.wait_for()
        names += page.get_by_role("menuitem").all_inner_texts()
        page.keyboard.press("Escape")
    return names


def open_view(page: Page, name: str) -> None:
    bar = page.locator(".st-key-views")
    if not (tab := bar.get_by_role("radio", name=name, exact=True)).count():
        bar.get_by_role("button", name="More").click()
        page.get_by_role("menuitem", name=name, exact=True).click()
    elif not tab.is_checked():
        tab.click()
    else:
        return
    page.wait_for_url(lambda url: f"view={quote_plus(name)}" in url)
    page.wait_for_function(IDLE)
