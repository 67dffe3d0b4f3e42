from pathlib import Path

import pytest

from pages.ui import state
from semantics.web.cache import Cache

VIEWS = ["Top words", "Zipf's law", "Tokens", "Concordance", "Documents"]
ESSAY = ("essay.txt", "The Café sold tea.\nThe café sold cake in 1984.".encode())
TABLE = ("r.csv", b"title,stars,review\nFine tea,5,The tea was very good\nBad cake,1,It was dry\n")


def upload(visitor, *files):
    for name, data in files:
        Path(name).write_bytes(data)  # for "Show the code"
    visitor.at.file_uploader[0].set_value([(name, data, "text/plain") for name, data in files])
    return visitor.run()


def widget(elements, label):
    return next(element for element in elements if element.label == label)


def numbers(visitor):
    return [metric.value for metric in visitor.at.metric]


def names(visitor):
    return [entry.name for entry in visitor.workspace.corpora() if not entry.shared]


@pytest.fixture
def student(visitor):
    visitor.open("corpus", corpus="Pets (sample)")
    return visitor


def test_upload_check_and_build(student):
    upload(student, ESSAY)
    assert numbers(student) == ["2", "10", "7"]
    assert widget(student.at.selectbox, "Encoding").options[0] == "utf-8 (detected)"
    student.click("Build vectors")
    assert "café" in student.workspace.model(student.workspace.active_model)
    assert "Explore the vectors" in student.text


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("file", [TABLE, ("x.txt", b"word"), ("zh.txt", "我喜欢喝茶。".encode())])
def test_every_view_has_code_that_gives_its_table(student, view, file):
    upload(student, file)
    student.open("corpus", view=view)
    assert not student.at.warning
    assert student.check_code() == 1


def test_the_text_column_can_be_changed(student):
    upload(student, TABLE)
    assert numbers(student)[1] == "8"
    widget(student.at.selectbox, "Text column").set_value("title")
    student.run()
    assert numbers(student)[1] == "4"
    assert names(student) == ["r"]
    assert student.check_code() == 1


def test_the_encoding_and_split_can_be_changed(student):
    upload(student, ESSAY)
    widget(student.at.selectbox, "One document for each").set_value("file")
    student.run()
    widget(student.at.selectbox, "Encoding").set_value("windows-1252")
    student.run()
    corpus = student.workspace.corpus(student.workspace.active_corpus)
    assert len(corpus.metadata) == 1
    assert "cafã" in corpus.words


def test_a_failed_upload_changes_nothing(student):
    upload(student, ESSAY)
    student.click("Build vectors")
    before = student.workspace.active_model, student.workspace.active_corpus, numbers(student)
    upload(student, ("scan.png", b"\x89PNG"))
    assert "“scan.png” could not be read. It is a picture" in student.text
    assert before == (
        student.workspace.active_model,
        student.workspace.active_corpus,
        numbers(student),
    )


def test_one_bad_file_is_named_and_more_can_be_added(student):
    upload(student, ESSAY, ("broken.zip", b"PK"))
    assert "broken" in student.at.warning[0].value
    widget(student.at.checkbox, "Add to the corpus shown").check()
    upload(student, ("essay.txt", b"More tea."))
    assert numbers(student)[:2] == ["2", "12"]
    assert len(names(student)) == 1


def test_token_options_never_change_a_models_text(student):
    upload(student, ESSAY)
    student.click("Build vectors")
    student.click("Add English stop words")
    student.click("Apply")
    assert numbers(student)[1] == "7"
    assert len(student.workspace.model(student.workspace.active_model).corpus.ids) == 10


def test_token_options_work_once_the_files_are_gone(student, monkeypatch):
    upload(student, ESSAY)
    monkeypatch.setattr(state, "RESULTS", Cache(10**8, 60))
    widget(student.run().toggle, "Lowercase").set_value(False)
    student.run()
    student.click("Apply")
    assert "Café" in student.workspace.corpus(student.workspace.active_corpus).words
    assert "upload the files again" in student.text


def test_paste_rename_and_delete(visitor):
    visitor.open("corpus", add="Paste", corpus="Pets (sample)")
    visitor.at.text_area(key="pasted").set_value("the cat sat\nthe dog ran\nthe end")
    visitor.click("Read this text")
    assert numbers(visitor) == ["3", "8", "6"]
    widget(visitor.at.text_input, "New name").set_value("Mine")
    visitor.click("Save")
    assert names(visitor) == ["Mine"]
    visitor.click("Yes, delete it")
    assert names(visitor) == []


def test_a_sample_builds_in_one_click(student):
    student.click("Build vectors")
    assert names(student) == ["Pets"]
    assert "Explore the vectors" in student.text
