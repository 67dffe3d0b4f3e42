import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.driver import settle


@pytest.fixture
def page(page, topics):
    """A visitor with dated documents in groups. From 1960 on, a cat is a vehicle."""
    rng, rows = np.random.default_rng(0), []
    for year in range(1900, 2020):
        topic = list(topics)[year % 3]
        words = [word for word in topics[topic] if word != "cat"]
        words += ["cat"] * (topic == ("animal" if year < 1960 else "vehicle"))
        text = ". ".join(" ".join(rng.choice(words, 6)).capitalize() for _ in range(30))
        rows.append({"year": year, "topic": topic, "text": text})
    table = pd.DataFrame(rows).to_csv(index=False).encode()
    page.goto("/corpus")
    file = {"name": "farm.csv", "mimeType": "text/csv", "buffer": table}
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_role("button", name="Rename")).to_be_visible()
    return page


def click(page, mark):
    mark.scroll_into_view_if_needed()
    box = mark.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y, steps=3)
    page.wait_for_timeout(400)
    page.mouse.click(x, y)


def test_a_click_on_a_bar_follows_that_word(page):
    page.goto("/change")
    settle(page)
    word = page.locator(".ytick").all_text_contents()
    click(page, page.locator(".bars .point").first)
    finding = page.locator(".st-key-finding")
    expect(finding).to_contain_text("The words around", timeout=120_000)  # with its capital
    typed = page.get_by_role("textbox", name="Word").input_value()
    assert typed in (word[0], word[-1])  # the axis may list its ticks from either end
    assert typed == "cat" and "word=cat" in page.url


def test_a_click_on_a_distinctive_word_opens_it_and_back_returns(page):
    page.goto("/groups?view=What+sets+a+group+apart")
    settle(page)
    word = page.locator(".textpoint").first.text_content()
    click(page, page.locator(".scatterlayer .point").first)
    expect(page.get_by_role("textbox", name="Words")).to_have_value(word, timeout=120_000)
    page.go_back()
    expect(page.get_by_text("Click a word to see its uses")).to_be_visible()
