"""Upload a text, follow its findings, build three more kinds of model, and explore each."""

import re

from playwright.sync_api import expect

from benchmarks.driver import link_to, settle


def go(page, title):
    link_to(page, title).click()
    expect(page.get_by_role("heading", name=title, level=1)).to_be_visible()
    settle(page)


def enter(page, label, text):
    box = page.get_by_role("textbox", name=label, exact=True)
    box.fill(text)
    box.press("Enter")
    settle(page)


def ranked(page, name):
    return page.locator(f".st-key-ranking-{name} strong:visible").all_inner_texts()


def test_upload_build_and_explore(page, planted, topics):
    text = "\n\n".join(map(planted.text, range(len(planted.metadata))))
    page.goto("/")
    page.get_by_role("button", name="Use your own text").click()
    upload = {"name": "farm.txt", "mimeType": "text/plain", "buffer": text.encode()}
    page.locator("input[type=file]").set_input_files(upload)
    expect(page.get_by_role("button", name="3,600 words")).to_be_visible()
    expect(page.locator("input[type=file]")).to_have_count(0)
    page.get_by_role("link", name="Which words go with").wait_for()
    assert page.locator(".st-key-picture-0 canvas").first.bounding_box()["y"] < 768 / 2
    page.get_by_role("link", name="Which words go with").click()
    expect(page.get_by_role("combobox", name="Model")).to_have_value(re.compile("^farm"))

    for method in ("PPMI", "SVD", "Skip-gram"):
        go(page, "Models")
        page.get_by_role("radio", name=method, exact=True).click()
        page.get_by_role("button", name=f"Build {method}").click()
        expect(page.get_by_text(f"Active model: farm · {method}")).to_be_visible()

        go(page, "Neighbors")
        enter(page, "Word or phrase", "Tea ")
        assert "word=Tea" in page.url
        first = ranked(page, "neighbor")[0]
        assert first in topics["drink"]
        page.locator(".st-key-neighbor-0 button:visible").click()
        page.get_by_role("button", name=f"Go to {first}").click()
        expect(page.get_by_role("textbox", name="Word or phrase")).to_have_value(first)

        go(page, "Map")
        expect(page.get_by_text(f"shows all {len(planted.words)} words")).to_be_visible()

        go(page, "Analogies")
        for label, word in [("A", "cat"), ("is to B", "tea"), ("as C is to …", "dog")]:
            enter(page, label, word)
        assert set(ranked(page, "answer")[:5]) & set(topics["drink"])
        arrows = page.locator(".annotation-arrow-g:has(path + path)")  # a leader has no head
        expect(arrows).to_have_count(2)


def test_a_button_to_another_page_leaves_this_one_as_it_was(page):
    page.goto("/ppmi?view=Sliding+window&case=true")
    page.get_by_role("textbox", name="Sentences").fill("Owls hunt mice\nCats hunt mice")
    page.get_by_role("button", name="Next").click()
    expect(page.get_by_role("heading", name="Cosine", level=1)).to_be_visible()
    settle(page)
    assert "Sliding" not in page.url and "case" not in page.url
    page.go_back()
    expect(page.get_by_role("textbox", name="Sentences")).to_have_value(re.compile("^Owls"))
    expect(page.get_by_role("switch", name="Keep case")).to_be_checked()
