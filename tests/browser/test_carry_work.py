"""A report goes to a second browser and back. Its download address serves nobody else."""

from playwright.sync_api import expect

from benchmarks.driver import settle
from server.report.worksheets import offered


def download(page, path):
    page.goto("/report?view=All+my+work")
    with page.expect_download() as started:
        page.get_by_role("button", name="Download all my work").click()
    started.value.save_as(path)
    return started.value.url


def bring(page, path):
    page.goto("/report?view=All+my+work")
    settle(page)
    page.locator("input[type=file]").set_input_files(path)
    page.get_by_text("was merged with your work").wait_for()


def answers(page, *texts):
    page.goto("/report")
    boxes = page.get_by_role("textbox", name="Your answer")
    for number, text in enumerate(texts):
        settle(page)
        boxes.nth(number).fill(text)
        boxes.nth(number).blur()
    settle(page)
    return boxes


def test_a_report_is_carried_there_and_back(page, browser, server, tmp_path):
    with browser.new_context(base_url=server.url) as context:
        away, file = context.new_page(), tmp_path / "my-work.semantics-work"
        for each in (page, away):
            each.goto(f"/report?worksheet={next(iter(offered()))}")
            expect(each.get_by_role("textbox", name="Your answer")).to_be_visible()
        count = answers(page, "At home.").count()

        address = download(page, file)
        assert page.request.get(address).status == 200
        assert away.request.get(address).status == 403
        with browser.new_context() as no_cookie:
            assert no_cookie.request.get(address).status == 403

        bring(away, file)
        answers(away, "At school.", "Only at school.")
        download(away, file)
    bring(page, file)
    expect(page.get_by_text("more than one version of 1 answer")).to_be_visible()
    boxes = answers(page)
    expect(boxes.nth(1)).to_have_value("Only at school.")
    assert boxes.first.input_value().startswith("At home.")
    assert boxes.first.input_value().endswith("At school.") and boxes.count() == count
