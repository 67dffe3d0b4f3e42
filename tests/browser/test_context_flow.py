"""Type sentences, hide a word, and carry learned weights to the sliders."""

from playwright.sync_api import expect

from benchmarks.driver import settle
from semantics.contextual.bilm.training import untrained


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
    learned = page.get_by_test_id("stSlider").all_inner_texts()
    assert not any("0.50" in slider for slider in learned)
    page.reload()
    expect(page.get_by_test_id("stSlider")).to_have_text(learned, use_inner_text=True)

    page.get_by_role("radio", name="Probes").click()  # again, now that the sliders have been drawn
    page.get_by_role("radio", name="Word senses").click()
    expect(page.get_by_text("Most frequent sense").first).to_be_visible()
    page.get_by_role("button", name="Set the sliders").click()
    expect(page.get_by_test_id("stSlider")).to_have_count(3)
    expect(page.get_by_test_id("stSlider").nth(1)).not_to_have_text(learned[1], use_inner_text=True)


def test_switching_to_a_model_of_ones_own(page, planted, tmp_path):
    untrained(planted, size=8).save(tmp_path / "mine.npz")
    page.goto("/context")
    settle(page)
    page.get_by_role("radio", name="Train").click()
    page.get_by_text("Open a downloaded").click()
    page.locator("input[type=file]").set_input_files(tmp_path / "mine.npz")
    page.get_by_role("button", name="Use it").click()
    expect(page.get_by_text("Every two uses")).to_be_visible()
    expect(page.get_by_text("language that the model never saw")).to_be_visible()
    assert "encoder=Your+LSTM" in page.url
