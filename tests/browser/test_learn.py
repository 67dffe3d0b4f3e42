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


def test_an_edit_goes_on_with_a_tap_and_outlasts_a_reload_and_back(page):
    page.goto("/ppmi")
    page.locator('[data-pick="2,0"]').first.click()
    expect(page.locator(".katex-html").last).to_contain_text("1.663")

    page.get_by_text("Edit the counts").click()
    page.get_by_role("textbox", name="Contexts on top").fill("w, sip, purr\ntea, 77, 1\ncat, 2, 9")
    page.get_by_role("button", name="Next:").click()  # with no Enter
    expect(page.locator(".board text", has_text="purr")).to_be_visible()
    page.reload()
    expect(page.locator(".board text", has_text="purr")).to_be_visible()
    page.go_back()
    expect(page.locator(".board td", has_text="77").first).to_be_visible()


def test_the_word_picked_on_the_map_goes_to_neighbors_and_back(page):
    menu, box = page.get_by_test_id("stSidebar"), page.get_by_role("textbox", name="Word or phrase")
    page.goto("/map?word=guitar")
    settle(page)
    menu.get_by_role("link", name="Explore words").click()
    expect(box).to_have_value("guitar")
    box.fill("tea")
    box.press("Enter")
    settle(page)
    menu.get_by_role("link", name="Map").click()
    expect(page.locator(".st-key-finding")).to_contain_text("tea lies in the region")


def test_back_shows_the_example_again_and_a_closed_menu_leaves_room(page):
    box = page.get_by_role("textbox", name="Word or phrase")
    page.goto("/neighbors")
    expect(box).to_have_value("king")
    box.fill("tea")
    box.press("Enter")
    expect(page.locator(".st-key-finding")).to_contain_text("Nearest to tea")
    page.go_back()
    expect(box).to_have_value("king")

    # With the menu closed, the app's name must not cover the links above the title.
    page.get_by_test_id("stSidebar").hover()
    page.get_by_test_id("stSidebarCollapseButton").locator("button").click()
    expect(page.get_by_test_id("stMainBlockContainer")).to_have_css("padding-top", "80px")


def test_boards_fit_a_projector_and_name_their_rows_on_a_phone(page):
    hidden = "panels => panels.filter(p => p.scrollWidth > p.clientWidth + 2).length"
    page.set_viewport_size({"width": 1024, "height": 768})
    page.goto("/word2vec")
    expect(page.get_by_text("wanted")).to_be_in_viewport()
    assert page.locator(".board .scroll").evaluate_all(hidden) == 0
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto("/svd")
    expect(page.locator(".board th:visible", has_text="minors")).to_have_count(2)
