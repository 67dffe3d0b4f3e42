"""A file holds what is on the screen: what was just typed, and the picture as it was left."""

import io
import json
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from benchmarks.driver import open_view, settle

PLACES = """chart =>
  [...chart.querySelectorAll(".points > .point")].map(dot => dot.getAttribute("transform"))"""

SLOW_SERVER = """() => {
  const { send } = WebSocket.prototype, held = [];
  WebSocket.prototype.send = function (data) { held.push(() => send.call(this, data)) };
  window.answer = () => { WebSocket.prototype.send = send; held.forEach((late) => late()) };
}"""


def saved(page, button):
    with page.expect_download() as download:
        button.click()
    return download.value.path().read_bytes()


def chosen(page, file):
    page.locator(".st-key-download-result").get_by_role("button").click()
    return saved(page, page.get_by_role("menuitem", name=file))


def texts(svg):
    return [node.text for node in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def places(svg):
    dots = ElementTree.fromstring(svg).iterfind(".//{*}g[@class='points']/{*}path")
    return [dot.get("transform") for dot in dots]


def drag(page, target, across, down):
    box = target.bounding_box()
    x, y = box["x"] + box["width"] / 3, box["y"] + box["height"] / 3
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + across, y + down, steps=4)
    page.mouse.up()


def test_a_click_straight_after_typing_gives_what_was_typed(page):
    page.goto("/neighbors")
    settle(page)
    box = page.get_by_role("textbox").first
    box.fill("guitar")
    assert b"guitars," in chosen(page, "Table")
    box.fill("tea\vcoffee")
    assert any("tea coffee" in text for text in texts(chosen(page, "SVG")) if text)
    box.fill("piano")
    assert b"piano</h1>" in chosen(page, "Figure")
    box.fill("violin")
    page.get_by_role("button", name="Add to report").click()
    page.get_by_text("is in your report").wait_for()

    page.goto("/report")
    settle(page)
    for button in ("HTML", "Notebook"):
        page.get_by_role("textbox", name="Your note").fill(f"Typed for {button}")
        file = saved(page, page.get_by_role("button", name=re.compile(f"{button}$")))
        assert f"Typed for {button}".encode() in file and b"cello" in file
        assert b"image/png" in file and len(file) < 400_000


def test_the_download_menu_outlasts_a_late_run(page):
    """A note on how a phrase was read stands above the menu, so Streamlit draws the menu anew."""
    page.goto("/neighbors?word=tea")
    table = page.get_by_role("menuitem", name="Table")
    for typed, chosen_early in ("tea coffee", False), ("piano", False), ("sun moon", True):
        settle(page)
        page.evaluate(SLOW_SERVER)
        page.get_by_role("textbox").first.fill(typed)
        page.locator(".st-key-download-result").get_by_role("button").click()
        table.click(trial=not chosen_early)
        with page.expect_download() as download:
            page.evaluate("answer()")
            expect(page.locator(".st-key-finding")).to_contain_text(typed)
            settle(page)
            expect(table).to_have_count(int(not chosen_early))
            if not chosen_early:
                table.click()
        assert typed.replace(" ", "-") in download.value.suggested_filename


def test_a_picture_is_saved_as_it_is_turned_and_zoomed(page):
    page.emulate_media(reduced_motion="reduce")
    page.goto("/map?view=Groups")
    settle(page)
    chart, whole = page.locator(".js-plotly-plot"), places(chosen(page, "SVG"))
    drag(page, chart, 200, 120)
    assert places(chosen(page, "SVG")) == chart.evaluate(PLACES) != whole
    ranges = json.dumps(chart.evaluate("chart => chart.layout.xaxis.range"))
    assert ranges.encode() in chosen(page, "Figure")

    page.goto("/map?view=Groups&dimensions=3")
    settle(page)
    before = Image.open(io.BytesIO(chosen(page, "PNG")))
    assert round(before.info["dpi"][0]) == 300
    drag(page, chart, 250, 60)
    turned = Image.open(io.BytesIO(chosen(page, "PNG")))
    assert (np.array(before) != np.array(turned)).mean() > 0.01
    eye = json.loads(re.findall(rb'"eye": (\{.*?\})', chosen(page, "Figure"))[-1])
    assert eye == pytest.approx(chart.evaluate("e => e._fullLayout.scene._scene.getCamera().eye"))
    assert eye["x"] != pytest.approx(0.4)  # where it starts


def test_the_atlas_keeps_its_zoom(page):
    page.emulate_media(reduced_motion="reduce")
    page.goto("/map")
    settle(page)
    whole = texts(chosen(page, "SVG"))
    for _ in range(2):
        page.get_by_title("Zoom in").click()
    expect(page).to_have_url(re.compile(r"at=\w+_0_0_[3-9]"))
    zoom = re.compile(re.search("at=[^&]*", page.url)[0])
    for kind in ("frequency", "region"):
        box = page.locator(".st-key-color").get_by_role("combobox")
        box.scroll_into_view_if_needed()
        settle(page)  # a scroll would close the list
        box.click()
        page.get_by_role("option", name=kind).click()
        expect(page).to_have_url(re.compile(f"color={kind}"))
        settle(page)
        expect(page).to_have_url(zoom)
    for view in ("Word lists", "Atlas"):
        open_view(page, view)
    settle(page)
    expect(page).to_have_url(zoom)
    assert texts(chosen(page, "SVG")) != whole
