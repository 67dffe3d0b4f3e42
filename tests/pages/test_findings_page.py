from pathlib import Path
from urllib.parse import parse_qs

import pytest

from pages.views.corpus import findings


def upload(visitor, name, text):
    Path(name).write_text(text, "utf-8")  # for "Show the code"
    visitor.open("corpus", add="Files").file_uploader[0].upload(name, text.encode())
    visitor.run()


def own_models(visitor):
    return [entry for entry in visitor.workspace.models() if not entry.shared]


@pytest.fixture
def book(planted):
    scenes = (f"Then Anna and Boris came. {planted.text(i)}" for i in range(len(planted.metadata)))
    return "\n\n".join(scenes)


def test_an_upload_is_built_once_and_a_deleted_model_stays_deleted(visitor, book):
    assert visitor.open("corpus").file_uploader and not visitor.result
    upload(visitor, "farm.txt", book)
    (model,) = own_models(visitor)
    assert visitor.workspace.active_model == model.key and not visitor.at.file_uploader
    titles = [part.title for part in visitor.result.parts]
    assert titles[:3] == ["Findings in farm", "Key words", "Who and what appears where"]
    assert "Unusual uses" in titles and visitor.check_code() == 1

    visitor.open("corpus")
    assert own_models(visitor) == [model]
    visitor.workspace.delete(model.key)
    visitor.open("corpus")
    assert not own_models(visitor) and visitor.result.title == "Key words"
    visitor.click("Build vectors")
    assert len(own_models(visitor)) == 1 and visitor.result.title == "Findings in farm"
    visitor.click("Add a text")
    assert visitor.at.file_uploader


def test_a_long_text_waits_for_one_click(visitor, book, monkeypatch):
    monkeypatch.setattr(findings, "_AT_ONCE", 100)
    upload(visitor, "farm.txt", book)
    assert not own_models(visitor) and "Anna" in visitor.text
    visitor.click("Build vectors")
    assert visitor.result.title == "Findings in farm"


@pytest.mark.parametrize("renamed", [False, True])
def test_the_first_model_follows_its_text_unless_it_was_renamed(visitor, book, renamed):
    upload(visitor, "farm.txt", book)
    if renamed:
        visitor.workspace.rename(own_models(visitor)[0].key, "Mine")
    visitor.open("corpus", view="Prepare", stop_words="tea")
    visitor.click("Apply")
    visitor.open("corpus")
    assert len(own_models(visitor)) == len(visitor.workspace.corpora()) == 1 + renamed
    assert "tea" not in visitor.workspace.model(visitor.workspace.active_model)


@pytest.mark.parametrize("column", ["year", "shelf", "coin"])
def test_each_question_leads_to_its_answer(visitor, planted, column):
    """Only one shelf has the owls. The sides of the coin do not differ, so nothing asks how."""
    cells = (lambda i: 1900 + i) if column == "year" else (lambda i: "ab"[i % 2])
    owls = ["Owls hoot. " * 5 if column == "shelf" else "", ""]
    texts = [planted.text(i) for i in range(len(planted.metadata))]
    rows = [f'{cells(i)},"{owls[i % 2]}{" ".join(texts[i::20])}"' for i in range(20)]
    upload(visitor, "farm.csv", "\n".join([f"{column},text", *rows]))
    links = [link.proto for link in visitor.at.get("page_link") if link.proto.label.endswith("?")]
    second = {"year": "change", "shelf": "groups", "coin": "documents"}[column]
    assert len(links) == 3 and links[1].page == second
    for link in links:
        visitor.open(link.page, **parse_qs(link.query_string))
        assert visitor.result and "not available" not in visitor.text and not visitor.at.warning
        assert all(word in visitor.result.title for word in link.label.split("**")[1::2])


def test_short_answers_open_on_their_themes(visitor, planted):
    rows = [f'"{line}"' for line in planted.sentences.to_pylist()[:80]]
    upload(visitor, "survey.csv", "\n".join(["answer", *rows]))
    assert "theme" in visitor.result.finding and visitor.result.sections[0].title == "Key words"


def test_links_to_the_absorbed_views_lead_with_them(visitor):
    visitor.open("corpus", view="Top words", corpus="pets")
    assert visitor.result.title == "Key words" and "not available" not in visitor.text
    visitor.open("models", view="Unusual uses", corpus="lee")
    assert visitor.address["lead"] == "unusual"
    visitor.open("corpus", **visitor.address)
    assert visitor.result.title == "Unusual uses" and visitor.check_code() == 1


def test_nothing_is_built_while_a_text_is_being_read(visitor, monkeypatch):
    monkeypatch.setattr("pages.views.corpus.add.is_reading", lambda: True)
    visitor.open("corpus", corpus="pets")
    assert "being read" in visitor.text and not own_models(visitor)
