from playwright.sync_api import expect

from benchmarks.driver import settle


def test_a_click_on_a_bar_follows_that_word(page):
    page.goto("/change")
    settle(page)
    word = page.locator(".ytick").all_text_contents()
    box = page.locator(".bars .point").first.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y, steps=3)
    page.wait_for_timeout(400)
    page.mouse.click(x, y)
    expect(page.get_by_text("The words around")).to_be_visible(timeout=120_000)
    typed = page.get_by_role("textbox", name="Word").input_value()
    assert typed in (word[0], word[-1])  # the axis may list its ticks from either end
    assert f"word={typed}" in page.url
