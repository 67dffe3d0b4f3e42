from playwright.sync_api import expect

from benchmarks.driver import settle


def test_an_animation_plays_without_the_server(page):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", sent.append))
    page.goto("/word2vec?view=Vectors+settle")
    expect(page.get_by_text("before training")).to_be_visible()
    settle(page)
    assert sent
    sent.clear()

    page.get_by_role("button", name="Step", exact=True).click()
    expect(page.get_by_text("in pass 1", exact=True)).to_be_visible()
    page.get_by_role("button", name="Play").click()
    expect(page.get_by_text("in pass 60")).to_be_visible()
    page.get_by_role("button", name="Reset").click()
    expect(page.get_by_text("before training")).to_be_visible()
    assert not sent


def test_a_cell_is_picked_and_an_edit_lasts_across_pages(page):
    page.goto("/ppmi")
    page.locator('[data-pick="2,0"]').first.click()
    expect(page.locator(".katex-html").last).to_contain_text("1.663")

    def type_in_first_cell(count):
        page.locator(".dvn-scroller").dblclick(position={"x": 330, "y": 52})
        page.locator("#portal input").fill(count)
        page.keyboard.press("Enter")

    page.get_by_text("Edit the counts").click()
    settle(page)
    type_in_first_cell("-1")
    expect(page.get_by_text("is negative")).to_be_visible()
    type_in_first_cell("77")
    expect(page.locator(".board td", has_text="77").first).to_be_visible()

    page.get_by_role("link", name="Next:").click()
    expect(page.get_by_text("Dot product")).to_be_visible()
    page.get_by_role("link", name="Counts and PPMI").click()
    expect(page.get_by_text("as you edited them")).to_be_visible()
