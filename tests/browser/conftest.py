"""A real server and a real browser."""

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


@pytest.fixture(scope="module")  # Playwright runs an event loop, which must not outlive these tests
def browser():
    if not driver.chromium_path():
        pytest.skip("No Chromium on PATH. Install it, or set CHROMIUM to its path.")
    with driver.chromium(SHORT_VISITS) as chromium:
        yield chromium


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with driver.Server(tmp_path_factory.mktemp("data")) as running:
        yield running


@pytest.fixture
def page(browser, server):
    """A new visitor. The page may ask no other host for anything."""
    context = browser.new_context(base_url=server.url, viewport={"width": 1366, "height": 900})
    context.set_default_timeout(60_000)
    asked = []
    context.on("request", lambda request: asked.append(request.url))
    yield context.new_page()
    context.close()
    ours = ("http://127.0.0.1:", "http://localhost:", "blob:", "data:")
    assert not [url for url in asked if not url.startswith(ours)]
