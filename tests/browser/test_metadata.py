import pandas as pd
from playwright.sync_api import expect

from benchmarks.driver import settle


def type_down(page, values):
    """From the first cell of the last column."""
    settle(page)
    grid = page.get_by_test_id("stDataFrame")
    cell = {"x": grid.bounding_box()["width"] - 60, "y": 52}
    grid.hover(position=cell)
    page.wait_for_timeout(500)  # the table ignores a click that comes with the pointer
    grid.click(position=cell, delay=80)
    expect(grid.locator("td[aria-selected=true]")).to_have_count(1)
    for value in values:
        page.keyboard.type(value[0])
        expect(page.locator("#portal textarea")).to_be_focused()
        page.keyboard.type(value[1:], delay=30)
        page.keyboard.press("Enter")
        expect(page.locator("#portal textarea")).to_have_count(0)
        page.wait_for_timeout(100)


def saved(page):
    page.get_by_role("button", name="Save changes").click()
    page.wait_for_url(lambda url: "unsaved" not in url)
    settle(page)
    page.locator(".st-key-download-result").get_by_role("button").click()
    with page.expect_download() as download:
        page.get_by_role("menuitem", name="Table").click()
    return pd.read_csv(download.value.path())["genre"].tolist()


def test_values_typed_down_a_column_outlast_a_reload_and_another_view(page):
    page.goto("/corpus?view=Documents&column=genre")
    settle(page)
    files = [{"name": f"{i}.txt", "mimeType": "text/plain", "buffer": b"Tea."} for i in "abcde"]
    page.locator("input[type=file]").first.set_input_files(files)
    expect(page.get_by_role("button", name="5 words")).to_be_visible()
    values = [f"value{i}" for i in range(5)]
    type_down(page, values)
    expect(page.get_by_text("Not saved yet: 5 cells")).to_be_visible()
    page.wait_for_url(lambda url: "value4" in url)
    page.reload()
    assert saved(page) == values

    type_down(page, ["other"])
    for view in "Tokens", "Documents":
        page.get_by_role("radio", name=view).click()
        settle(page)
    expect(page.get_by_text("Not saved yet: 1 cell")).to_be_visible()
    assert saved(page) == ["other", *values[1:]]
