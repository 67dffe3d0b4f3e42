"""Every view's own link gives the same screen in a fresh page."""

import pytest
from playwright.sync_api import expect

from benchmarks.driver import IDLE, open_view, settle, view_names
from pages.ui.menu import TITLES

SMALL = {"width": 900, "height": 600}  # less to paint
SCREEN = """() => {
  const main = document.querySelector("[data-testid=stMain]") ?? document.body;
  const controls = [...main.querySelectorAll('input, textarea, [role=radio]')];
  return [main.innerText, controls.map((c) => [c.value, c.checked, c.ariaChecked].join())];
}"""


@pytest.fixture(scope="module")
def tabs(browser, server, planted):
    """Two tabs of a browser whose latest text and model are small, so that every view is quick."""
    table = planted.metadata.assign(text=[planted.text(i) for i in range(len(planted.metadata))])
    file = {
        "name": "farm.csv",
        "mimeType": "text/csv",
        "buffer": table.to_csv(index=False).encode(),
    }
    with browser.new_context(
        base_url=server.url, viewport=SMALL, reduced_motion="reduce"
    ) as context:
        context.set_default_timeout(60_000)
        page = context.new_page()
        page.goto("/corpus")
        page.locator("input[type=file]").set_input_files(file)
        expect(page.get_by_role("button", name="Rename")).to_be_visible()
        page.locator(".st-key-picture-0").wait_for()  # by then its vectors are built
        yield page, context.new_page()


@pytest.mark.parametrize("address", [name for name in TITLES if name not in ("start", "manual")])
def test_a_link_gives_the_same_screen(tabs, address):
    page, fresh = tabs  # each load starts a new session on the server
    page.goto(f"/{address}")
    settle(page)
    for name in view_names(page) or [None]:
        if name:
            open_view(page, name)
        fresh.goto(page.url)
        fresh.wait_for_function(IDLE, polling=50)
        for _ in range(200):  # both draw their figures a moment after their scripts end
            if (seen := fresh.evaluate(SCREEN)) == page.evaluate(SCREEN):
                break
            page.wait_for_timeout(150)
        assert seen == page.evaluate(SCREEN), page.url
