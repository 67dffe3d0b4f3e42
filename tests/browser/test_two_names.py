"""localhost and 127.0.0.1 have separate cookies, and must reach the same work."""

import dataclasses
import secrets

from playwright.sync_api import expect

from server.hosting import hosting
from server.visitors import COOKIE
from server.workspace import open_workspace


def test_work_saved_under_either_name_is_found_under_both(browser, server, planted, monkeypatch):
    urls = [server.url, server.url.replace("127.0.0.1", "localhost")]
    page = browser.new_page()
    with monkeypatch.context() as patch:
        patch.setenv("SEMANTICS_DATA_DIR", server.environment["SEMANTICS_DATA_DIR"])
        hosting.cache_clear()
        for number, url in enumerate(urls):
            text = dataclasses.replace(planted, name=f"Diary {number}", key=f"{number:032x}")
            open_workspace(key := secrets.token_urlsafe(32)).add_corpus(text)
            page.context.add_cookies([{"name": COOKIE, "value": key, "url": url}])
    hosting.cache_clear()
    for number, url in [(1, urls[0]), (0, urls[1]), (1, urls[1])]:
        page.goto(address := f"{url}/corpus?corpus={number:032x}")
        expect(page.get_by_role("combobox", name="Corpus")).to_have_value(f"Diary {number}")
        assert page.url == address
    page.context.close()
