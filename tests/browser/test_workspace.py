"""Work survives a reload and a killed server, and two browser profiles share only the library."""

import gzip

import numpy as np
import pytest
from playwright.sync_api import expect

import semantics
from benchmarks.driver import Server, settle
from server.visitors import COOKIE

SECRET = "The zorblat drinks warm tea. The quenmix drinks warm tea. A dog runs home fast.\n\n" * 30


@pytest.fixture(scope="module")
def host(browser, tmp_path_factory, dense_space):
    library = tmp_path_factory.mktemp("library")
    dense_space.save(library / "week-1.semantics", corpus=True)
    with Server(tmp_path_factory.mktemp("data"), library=library, retention_days=30) as running:
        yield running


@pytest.fixture
def profile(browser, host):
    """Makes a page with cookies of its own."""
    contexts = []

    def make():
        contexts.append(browser.new_context(base_url=host.url))
        contexts[-1].set_default_timeout(60_000)
        return contexts[-1].new_page()

    yield make
    for context in contexts:
        context.close()


def visit(page, address):
    page.goto(address)
    settle(page)


def upload(page, name, data):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
    page.locator("input[type=file]").set_input_files(file)


def neighbors(page):
    return page.locator(".st-key-ranking-neighbor").inner_text()


def offered(page, label):
    """Every name in the page's list of models or of corpora."""
    page.get_by_role("combobox", name=label).click()
    expect(page.get_by_role("option").first).to_be_visible()
    return " ".join(page.get_by_role("option").all_inner_texts())


def test_work_survives_and_stays_private(host, profile):
    ada, bo = profile(), profile()
    addresses = []
    ada.on("request", lambda request: addresses.append(request.url))
    visit(ada, "/corpus")
    expect(ada.get_by_text("30 days")).to_be_visible()
    upload(ada, "diary.txt", SECRET.encode())
    expect(ada.get_by_role("button", name="Rename")).to_be_visible()
    ada.locator(".st-key-picture-0").wait_for()  # by then its vectors are built

    visit(ada, "/neighbors?word=zorblat")
    private, answer = ada.url, neighbors(ada)
    assert answer.split()[0] == "quenmix" and "model=" in private
    [cookie] = [cookie for cookie in ada.context.cookies(host.url) if cookie["name"] == COOKIE]
    assert cookie["httpOnly"] and cookie["value"] not in ada.evaluate("document.cookie")
    assert not any(cookie["value"] in address for address in [*addresses, private])

    visit(bo, private)
    expect(bo.get_by_text("private to someone else")).to_be_visible()
    assert "quenmix" not in bo.content() and "diary" not in bo.content()
    visit(bo, "/corpus?corpus=diary")
    assert "zorblat" not in bo.content() and "diary" not in offered(bo, "Corpus")

    ada.goto("about:blank")
    host.kill()
    host.start()
    visit(ada, "/neighbors?word=zorblat")
    assert neighbors(ada) == answer
    assert "diary" in offered(ada, "Model")

    for page in (ada, bo):
        visit(page, "/neighbors?model=week-1&word=tea")
    assert neighbors(ada) == neighbors(bo) and "coffee" in neighbors(bo)


def test_vectors_go_in_and_come_out(profile):
    page = profile()
    visit(page, "/models?view=Import")
    upload(page, "glove.txt.gz", gzip.compress(b"cat 1 0.5\ndog 0.5 1\ntea -1 0.25\n"))
    expect(page.get_by_text("Active model: glove")).to_be_visible()
    for label, read in [
        ("Model file", semantics.load),
        ("word2vec binary", semantics.read_vectors),
    ]:
        visit(page, f"/models?view=My models&format={label}")
        with page.expect_download() as download:
            page.get_by_role("button", name="Download the model").click()
        space = read(download.value.path())
        assert space.words == ["cat", "dog", "tea"]
        assert np.array_equal(space.vectors, [[1, 0.5], [0.5, 1], [-1, 0.25]])


def test_a_build_carries_on_through_a_reload_an_upload_and_a_delete(profile):
    page = profile()
    visit(page, "/corpus")
    upload(page, "diary.txt", SECRET.encode() * 40)
    expect(page.get_by_role("button", name="Rename")).to_be_visible()
    page.goto("/models?method=Skip-gram&dimensions=1000&epochs=5000&subsample=0")
    page.get_by_role("button", name="Build Skip-gram").click()
    expect(building := page.get_by_text("Building Skip-gram from diary")).to_be_in_viewport()
    page.goto("/corpus")
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("button", name="Yes, delete it").click()
    expect(page.get_by_role("button", name="Rename")).to_be_hidden()
    expect(page.get_by_text("No text at hand?")).to_be_visible()
    upload(page, "notes.txt", SECRET.encode())
    text = page.get_by_role("combobox", name="Corpus")
    expect(text).to_have_value("notes", timeout=60_000)  # its worker gives way to the other tests
    expect(building).to_be_in_viewport()
    # The new text's findings may be under way too, with a Cancel button of their own.
    row = page.get_by_test_id("stHorizontalBlock").filter(has=building).last
    row.get_by_role("button", name="Cancel").click()
    expect(building).to_be_hidden()
    assert "diary" not in offered(page, "Corpus")
