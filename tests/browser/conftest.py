"""A real server and a real browser."""

from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from benchmarks import driver

expect.set_options(timeout=30_000)

# Tests load many short-lived pages, on which optimizing scripts and collecting garbage cost more
# than they save.
SHORT_VISITS = (
    "--js-flags=--no-maglev --no-turbofan --no-flush-bytecode"
    " --min-semi-space-size=64 --max-semi-space-size=64 --initial-old-space-size=512"
)


@pytest.fixture(scope="package")
def browser():
    """Playwright runs an event loop, which must not outlive these tests."""
    if not driver.chromium_path():
        pytest.skip("No Chromium on PATH. Install it, or set CHROMIUM to its path.")
    with driver.chromium(SHORT_VISITS, "--process-per-site") as chromium:
        yield chromium


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with driver.Server(tmp_path_factory.mktemp("data")) as running:
        yield running


@pytest.fixture(scope="package")
def warm_tab(browser):
    """While it is open, its profile's tabs share one process, which has compiled the app's scripts.

    That makes a first visit twice as fast.
    """
    with browser.new_context(viewport={"width": 1366, "height": 900}) as context:
        context.set_default_timeout(60_000)
        yield context.new_page()


@pytest.fixture
def page(warm_tab, server):
    """A new visitor. The page may ask no other host for anything."""
    context, asked = warm_tab.context, []
    warm_tab.goto(f"{server.url}/_stcore/health")
    warm_tab.evaluate("localStorage.clear()")
    context.clear_cookies()

    def note(request):
        asked.append(request.url)

    context.on("request", note)
    tab = context.new_page()
    goto = tab.goto
    tab.goto = lambda address, **more: goto(urljoin(server.url, address), **more)
    yield tab
    context.remove_listener("request", note)
    for other in context.pages:
        if other is not warm_tab:
            other.close()
    ours = ("http://127.0.0.1:", "http://localhost:", "blob:", "data:")
    assert not [url for url in asked if not url.startswith(ours)]
