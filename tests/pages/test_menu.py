"""The menu, the manual and the glossary."""

import re
from collections import Counter
from html import unescape
from urllib.parse import parse_qs

import pytest

from pages.ui import controls, manual, menu
from semantics.errors import InputError
from semantics.paths import APP


def test_the_menu_is_short_and_holds_every_page():
    entries = [entry for entry in menu.PAGES if entry]
    assert len(entries) <= 9 and entries[0] == "Your text"
    scripts = {path.stem for path in (APP / "pages").glob("[a-z]*.py")}
    assert set(menu.TITLES) == set(manual.PARTS) == scripts


def test_no_name_stands_for_two_things_and_former_names_lead_somewhere(visitor, monkeypatch):
    views = {}

    def stop_at_the_tabs(*names, **options):
        views[page] = names
        raise InputError("Only the tabs are needed.")

    monkeypatch.setattr(controls, "view", stop_at_the_tabs)
    for page in menu.TITLES.keys() - {"start", "bias", "change"}:  # no tabs, or those of /groups
        visitor.open(page, corpus="pets")
    names = Counter([*{*menu.TITLES.values()}, *(name for tabs in views.values() for name in tabs)])
    assert len(views) > 10 and not [name for name, uses in names.items() if uses > 1]
    views["change"] = views["groups"]
    for page, renamed in menu.FORMER_VIEWS.items():
        assert set(renamed.values()) <= set(views[page]) and not set(renamed) & set(views[page])


def test_a_link_with_a_former_name_opens_the_view(visitor, dense_space):
    visitor.use(dense_space)
    at = visitor.open("map", view="groups", groups="pets: cat, dog, cow")
    assert visitor.address["view"] == "Word lists" and not at.info
    assert len(visitor.result.table) == 3


@pytest.mark.parametrize("page", manual.PARTS)
def test_each_page_has_its_part_of_the_manual(page):
    chapter, _, section = manual.PARTS[page].partition("#")
    html = manual.chapter_html(chapter)
    assert html and (not section or f'id="section-{section}"' in html)


def test_the_manuals_links_stay_under_a_path_prefix_and_lead_somewhere():
    html = "".join(map(manual.chapter_html, manual.chapters()))
    links = [unescape(link) for link in re.findall(r'href="(?!http)([^"]*)"', html)]
    assert len(links) > 20
    for link in links:
        page, _, query = link.partition("?")
        assert page in menu.TITLES, link
        if sections := (asked := parse_qs(query)).get("section"):
            assert f'id="section-{sections[0]}"' in manual.chapter_html(asked["chapter"][0]), link


def test_the_manual_opens_only_its_own_chapters(visitor):
    at = visitor.open("manual", chapter="../README", section='")</script>')
    assert at.selectbox(key="chapter").value == "using" and "not available" in visitor.text
    assert not [html for html in at.get("html") if "scrollIntoView" in html.proto.body]


def test_every_line_of_the_glossary_is_read_and_each_name_has_one_meaning():
    terms, text = manual.glossary(), (manual.FOLDER / "glossary.md").read_text("utf-8")
    assert len(terms) == text.count("\n- ")
    names = [name.casefold() for term in terms for name in term.names]
    assert len(names) == len(set(names))
    assert not [term for term in terms if len(term.meaning) > 130]
    # Streamlit drops a script in which anything looks like a tag.
    assert not re.search(r"<[/\w!]", manual.glossary_script())
