"""The atlas, by mouse, keyboard and touch, in its page and as a file."""

import csv
import io
import re
from itertools import combinations

import numpy as np
from PIL import Image
from playwright.sync_api import expect

import semantics
from benchmarks.driver import settle
from pages.figures.atlas import Atlas

LABELS = "atlases.word.atlas.marks.filter(mark => mark.text).map(m => [m.x, m.y, m.w, m.size])"


def saved(page, button):
    with page.expect_download() as download:
        page.locator(".atlas").get_by_role("button", name=button).click()
    return download.value.path().read_bytes()


def listed(page):
    return page.locator(".card .row span")


def test_search_pan_lasso_and_link(page):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    page.emulate_media(reduced_motion="reduce")
    page.goto("/map")
    page.get_by_placeholder("Find a word").fill("Guitar")
    page.keyboard.press("Enter")
    true = semantics.ready_made("wikipedia-skipgram").neighbors("guitar")["word"].tolist()
    expect(listed(page)).to_have_text(true)
    expect(page).to_have_url(re.compile("word=Guitar"))
    settle(page)
    boxes = page.evaluate(LABELS)
    assert len(boxes) > 30
    for (x, y, w, h), (x2, y2, w2, h2) in combinations(boxes, 2):
        assert 2 * abs(x - x2) >= w + w2 or 2 * abs(y - y2) >= h + h2

    flown, trips = page.url, len(sent)
    page.mouse.move(600, 500)
    page.mouse.down()
    page.mouse.move(700, 550, steps=3)
    page.mouse.up()
    expect(page).not_to_have_url(flown)
    assert len(sent) == trips

    page.keyboard.press("s")  # selects all in view
    expect(page).to_have_url(re.compile("lasso="))
    link, words, view = page.url, listed(page).all_inner_texts(), page.evaluate(LABELS)
    rows = list(
        csv.DictReader(io.StringIO(saved(page, re.compile("^Download$")).decode("utf-8-sig")))
    )
    assert "guitar" in words and [row["word"] for row in rows][: len(words)] == words
    page.get_by_role("button", name="Map these alone").click()
    expect(page.get_by_text(f"{len(rows):,} of 60,000 words")).to_be_visible()
    page.go_back()
    expect(listed(page)).to_have_text(words)
    page.goto(link)
    expect(listed(page)).to_have_text(words)
    settle(page)
    assert abs(len(page.evaluate(LABELS)) - len(view)) <= 2


def test_the_file_is_alive_and_its_text_stays_text(browser, tmp_path):
    labels = ["<img src=x>", "=1+1", "</script>\x01", "&amp;"]
    near = {"nearest": np.array([[1], [0], [3], [2]]), "cosines": np.full((4, 1), 0.5)}
    points = np.array([[-1, 0], [0, 0], [1, 0.5], [1, -0.5]])
    atlas = Atlas(points, labels, labels[0], groups=labels, notes=labels, **near)
    (tmp_path / "map.html").write_text(atlas.to_html(), "utf-8")
    context = browser.new_context(offline=True, has_touch=True, reduced_motion="reduce")
    page = context.new_page()
    page.goto((tmp_path / "map.html").as_uri())
    canvas = page.locator("canvas")
    canvas.tap()
    expect(page.locator(".card h2 span")).to_have_text("=1+1")
    expect(listed(page)).to_have_text(["<img src=x>"])
    assert not page.locator("img").count()

    touch = context.new_cdp_session(page)
    canvas.press("0")
    expect(page).to_have_url(re.compile("_1$"))
    for kind, reach in (("touchStart", 40), ("touchMove", 120)):
        fingers = [{"x": 500 + side * reach, "y": 400} for side in (-1, 1)]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(page).to_have_url(re.compile("_3$"))  # the zoom

    canvas.press("0")
    expect(page).to_have_url(re.compile("_1$"))
    canvas.press("s")
    assert b'"\'=1+1"' in saved(page, re.compile("^Download$"))
    svg = saved(page, "as SVG").decode()
    assert "&lt;img src=x&gt;" in svg and "<img" not in svg and "\x01" not in svg
    assert round(Image.open(io.BytesIO(saved(page, "as PNG"))).info["dpi"][0]) == 300
    context.close()
