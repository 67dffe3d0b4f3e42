import re

from playwright.sync_api import expect

from benchmarks.driver import Server, settle

HOSTILE = "![x](http:evil.png) <img src=x> **b**"


def upload(page, files):
    settle(page)
    page.locator("input[type=file]").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files.items()]
    )


def size(page):
    return page.get_by_role("button", name=re.compile(r"\d words?, "))


def test_a_table_is_read_as_text_and_survives_a_reload(page):
    page.goto("/corpus?view=Tokens")
    table = f"{HOSTILE};text\n{HOSTILE};{HOSTILE} 我喜欢喝茶\nplain;=1+1 is a sum\n"
    upload(page, {f"{HOSTILE}.csv": table.encode(), f"{HOSTILE}.png": b"x"})
    expect(page.get_by_text("Document, from 1 to 2")).to_be_visible()
    expect(page.get_by_test_id("stAlert")).to_contain_text("<img src=x> **b**")
    expect(page.locator("bdi", has_text="喜欢")).to_be_visible()
    assert page.get_by_test_id("stMain").locator("img, a[href*=evil]").count() == 0

    page.get_by_role("button", name="Add a text").click()
    upload(page, {"empty.txt": b" "})
    expect(page.get_by_text("It has no text")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Document, from 1 to 2")).to_be_visible()


def test_a_folder_becomes_vectors(page, tmp_path):
    folder = tmp_path / "essays"
    for name in "cats/2020.txt", "dogs/2020.txt", "dogs/.DS_Store":
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"The {name[:4]} eat food. The birds eat seeds.")
    page.goto("/corpus?add=Folder")
    settle(page)
    page.locator("input[type=file]").set_input_files(folder)
    expect(size(page)).to_contain_text("16 words")
    page.locator(".st-key-picture-0").wait_for()
    page.goto("/map")
    expect(page.get_by_role("combobox", name="Model")).to_have_value(re.compile("essays"))


def test_a_double_click_reads_once(page):
    page.goto("/corpus?add=Paste")
    settle(page)
    page.get_by_role("textbox", name="Text").fill("the cat sat\nthe dog sat")
    page.get_by_role("button", name="Read this text").dblclick()
    expect(size(page)).to_contain_text("6 words")
    page.get_by_role("button", name="Add a text").click()
    upload(page, {"eau.txt": "Il boit de l'eau, car l'eau est fraîche.".encode()})
    expect(size(page)).to_contain_text("French")
    page.get_by_role("combobox", name="Corpus").click()
    expect(page.get_by_role("option", name="the cat sat")).to_have_count(1)


def test_a_batch_past_the_limit_is_dropped_and_a_file_that_fails_is_named(browser, tmp_path):
    with Server(tmp_path, upload_mb=6, job_mb=2_000) as server, browser.new_page() as page:
        page.goto(f"{server.url}/corpus")
        upload(page, {f"{n}.txt": b"Some words. " * 250_000 for n in range(5)})
        expect(page.get_by_text("One upload may hold 6 MB in all")).to_be_visible()
        assert not list(tmp_path.rglob("*.semantics"))
        with page.expect_event("dialog") as told:
            upload(page, {"a.txt": b"Cats eat fish.", "large.txt": b"x" * 7_000_000})
        assert re.match(r"1 of 2 files did not.*\nlarge.txt.*or smaller", told.value.message)
        told.value.dismiss()
        expect(size(page)).to_contain_text("3 words")
