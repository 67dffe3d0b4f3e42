"""Type sentences, hide a word, and carry learned weights to the sliders."""

from playwright.sync_api import expect

from benchmarks.driver import settle


def test_words_in_context(page):
    page.goto("/context?word=bank")
    sentences = page.get_by_role("textbox", name="Sentences")
    sentences.fill("The bank approved my loan.\nA muddy river bank.\nBanks lend money.")
    page.get_by_role("radio", name="Predictions").click()
    page.get_by_role("button", name="childhood").click()
    expect(page.get_by_text("From the words before it, childhood")).to_be_visible()

    page.get_by_role("button", name="More").click()
    page.get_by_role("menuitem", name="Probes").click()
    page.get_by_role("button", name="Set the sliders").click()
    expect(page.get_by_text("In the mix of the layers")).to_be_visible()
    settle(page)
    learned = page.get_by_test_id("stSlider").all_inner_texts()
    assert "lambda1=" in page.url and not any("0.25" in slider for slider in learned)
    page.reload()
    expect(page.get_by_test_id("stSlider")).to_have_text(learned, use_inner_text=True)
    expect(page.get_by_text("1: the [bank] approved my loan")).to_be_visible()
