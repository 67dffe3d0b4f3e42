"""Type sentences, hide a word, and carry learned weights to the sliders."""

from playwright.sync_api import expect

from benchmarks.driver import settle


def test_words_in_context(page):
    page.goto("/context")
    expect(page.locator(".legendtext").last).to_have_text("Two random words")

    page.get_by_role("radio", name="Predictions").click()
    page.get_by_role("button", name="childhood").click()
    expect(page.get_by_text("From the words before it, childhood")).to_be_visible()
    page.reload()
    expect(page.get_by_text("From the words before it, childhood")).to_be_visible()

    page.get_by_role("radio", name="Probes").click()
    page.get_by_role("button", name="Set the sliders").click()
    expect(page.get_by_role("textbox", name="Sentences")).to_be_visible()
    settle(page)
    assert all(f"lambda{layer}=" in page.url for layer in (0, 2))
