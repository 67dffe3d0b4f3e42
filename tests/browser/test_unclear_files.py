from playwright.sync_api import expect

from benchmarks.driver import settle


def upload(page, name, data):
    settle(page)
    file = {"name": name, "mimeType": "text/plain", "buffer": data}
    page.locator("input[type=file]").set_input_files([file])


def answer(page, question, option):
    page.get_by_role("combobox", name=question).click()
    page.get_by_role("option", name=option).click()
    page.get_by_role("button", name="Read it this way").click()


def test_an_encoding_and_then_a_header_are_asked_about(page):
    page.goto("/corpus")
    table = "Аня,чай и ещё сок\nБоря,мы за кофе"
    upload(page, "stay.csv", table.encode("cp1251"))
    answer(page, "The encoding that looks right", "windows-1251: Аня")
    answer(page, "That line", "Is a row like the others")
    expect(page.get_by_role("button", name="7 words")).to_be_visible()
