from playwright.sync_api import expect

from benchmarks.driver import settle


def test_build_reads_what_was_typed_without_enter_and_a_reload_keeps_it(page):
    page.goto("/models?corpus=lee")
    settle(page)
    build = page.get_by_role("button", name="Build SVD")
    page.get_by_role("spinbutton", name="Window").fill("80")
    build.click()
    expect(page.get_by_text("Window must be from 1 to 50, not 80.")).to_be_in_viewport()

    page.get_by_role("spinbutton", name="Window").fill("3")
    page.get_by_role("spinbutton", name="Dimensions").fill("21")
    build.dblclick()
    expect(page.get_by_text("× 21 dimensions")).to_be_visible()
    page.reload()
    expect(page.get_by_role("spinbutton", name="Dimensions")).to_have_value("21")

    page.get_by_text("My models").click()
    expect(page.get_by_role("button", name="yours")).to_have_count(1)
