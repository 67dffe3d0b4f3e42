"""The address is a view's state: typing and tapping, reloading, and going Back."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks import driver


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    script = Path(__file__).with_name("controls_app.py")
    with driver.Server(tmp_path_factory.mktemp("data"), script) as running:
        yield running


def shows(page, text):
    expect(page.get_by_test_id("stText")).to_have_text(
        [re.compile(re.escape(text))]
    )  # no stale one
    page.wait_for_function("window.semanticsShell")
    driver.settle(page)


def test_an_action_reads_the_controls_as_they_are(page):
    page.goto("/")
    shows(page, "One cat 10")
    build, built = page.get_by_role("button", name="Build"), []
    for size in (21, 22):
        page.get_by_label("Size").fill(str(size))
        build.click()
        built.append(f"cat{size}")
        shows(page, f"One cat {size} 0 built={built}")
        assert f"n={size}" in page.url
    build.dblclick(delay=120)
    shows(page, f"built={[*built, 'cat22']}")
    page.get_by_label("Size").fill("80")
    build.click()
    expect(page.get_by_text("Size must be from 1 to 50, not 80.")).to_be_visible()
    page.get_by_label("Size").fill("8")
    page.get_by_label("Size").press("Enter")
    shows(page, f"One cat 8 0 built={[*built, 'cat22']}")


def test_a_link_a_reload_and_back_give_the_same_screen(page):
    page.goto("/second?word=fox")
    shows(page, "fox")
    page.get_by_role("link", name="first").click()
    shows(page, "One cat 10")
    assert page.url.endswith("?model=wikipedia-skipgram")
    page.get_by_label("Word").fill("hen")
    page.get_by_label("Size").fill("20")
    page.get_by_role("radio", name="Two").click()
    shows(page, "Two hen None")
    page.get_by_role("radio", name="One").click()
    shows(page, "One hen 20")
    page.reload()
    shows(page, "One hen 20")
    expect(page.get_by_label("Size")).to_have_value("20")
    page.go_back()
    shows(page, "Two hen None")
    expect(page.get_by_label("Size")).to_have_value("")
    page.go_forward()
    shows(page, "One hen 20")

    page.goto("/second?word=fox")
    page.get_by_role("link", name="first").click()
    shows(page, "One cat 10")
    page.go_back()  # naming the model in the address was no step
    shows(page, "fox")


def test_nothing_typed_or_uploaded_is_lost(page):
    page.goto("/?view=Two&n=many")
    expect(page.get_by_text("“many” is not available")).to_be_visible()
    shows(page, "Two cat None 0")
    page.get_by_role("button", name="More").click()
    page.get_by_label("Long").fill("word, " * 9_000)
    page.keyboard.press("Escape")
    shows(page, "Two cat None 54000")
    file = {"name": "a.txt", "mimeType": "text/plain", "buffer": b"owl"}
    page.locator("input[type=file]").set_input_files(file)
    shows(page, "Two owl None 54000")
    page.reload()
    shows(page, "Two owl None 54000")


def test_a_control_that_has_left_the_page_changes_nothing(page):
    """A slow browser sends its value once more, with the next click."""
    held, is_slow = [], False

    def connect(browser_end):
        def from_server(message):
            held.append((browser_end, message)) if is_slow else browser_end.send(message)

        browser_end.connect_to_server().on_message(from_server)

    page.route_web_socket("**/stream", connect)
    page.goto("/second?word=fox")
    shows(page, "fox")
    is_slow = True
    for label in ("Remove", "Again"):
        page.get_by_role("button", name=label).click()
        page.wait_for_timeout(1_000)
    is_slow = False
    for browser_end, message in held:
        browser_end.send(message)
    shows(page, "None again=True")
