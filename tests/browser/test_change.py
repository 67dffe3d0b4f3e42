from playwright.sync_api import expect

from benchmarks.driver import settle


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
    expect(page.get_by_text("The words around")).to_be_visible(timeout=120_000)
    typed = page.get_by_role("textbox", name="Word").input_value()
    assert typed in (word[0], word[-1])  # the axis may list its ticks from either end
    assert f"word={typed}" in page.url


def test_a_click_on_a_distinctive_word_opens_it_and_back_returns(page):
    page.goto("/groups?view=What+sets+a+group+apart")
    settle(page)
    word = page.locator(".textpoint").first.text_content()
    click(page, page.locator(".scatterlayer .point").first)
    expect(page.get_by_role("textbox", name="Words")).to_have_value(word, timeout=120_000)
    page.go_back()
    expect(page.get_by_text("Click a word to see its uses")).to_be_visible()
