"""Ordinary files that are easy to misread, and damaged ones."""

import json

import pytest

from benchmarks import fuzz
from semantics import File, InputError, Unclear, read_benchmark, read_corpus
from semantics.files.matching import match

INDEX = (
    "<text><table-of-content><table-of-content-source><index-title-template>Contents"
    "</index-title-template></table-of-content-source></table-of-content><p>Hot tea</p></text>"
)


def words(name, data):
    corpus = read_corpus(File(name, data if isinstance(data, bytes) else data.encode()))
    return " ".join(corpus.words[i] for i in corpus.ids)


@pytest.mark.parametrize(
    ("name", "data", "expected"),
    [
        ("a.txt", "Утро было тёплым.".encode() + b"\xff", "утро было тёплым"),
        ("a.csv", "text\nУтро было".encode() + b"\xff\n" + "тёплым".encode(), "утро было тёплым"),
        (
            "a.json",
            json.dumps([{"text": "Un thé glacé".encode().decode("latin-1")}]),
            "un thé glacé",
        ),
        ("a.json", json.dumps([{"text": "Un thé glacé", "\ud83d": "x"}]), "un thé glacé"),
        ("a.csv", "text\n&amp;#x200B; hot &amp;amp; tea", "hot tea"),
        ("a.xml", "<TEI><p>Hot <gap><desc>torn</desc></gap> tea</p></TEI>", "hot tea"),
        ("a.odt", fuzz.zipped({"content.xml": INDEX}), "hot tea"),
        ("a.rtf", r"{\rtf1 Hot {\b\deleted\revauthdel1 caf\'e9 \} no }tea}", "hot tea"),
        ("a.rtf", r"{\rtf1\viewkind4 Hot \deleted no\deleted0 tea \v x\plain now}", "hot tea now"),
        ("a.json", '{"columns": [[], "text"], "data": [[1, "hot tea"]]}', "hot tea"),
        ("a.json", '{"columns": ["text"], "data": [{"text": "hot tea"}]}', "hot tea"),
        ("a.json", '{"columns": [{"name": "text"}], "data": [["hot"], ["tea"]]}', "hot tea"),
    ],
)
def test_only_the_authors_words_are_read(name, data, expected):
    assert words(name, data) == expected


@pytest.mark.parametrize(
    "text", ["Оля,суп был\nИван,да", "Ann,no\nBob,the tea was very good", "cat\ndog\nowl"]
)
def test_a_short_first_row_is_asked_about_and_not_dropped(text):
    file = File("a.csv", text.encode())
    with pytest.raises(Unclear, match="Line 1 may name the columns"):
        read_corpus(file)
    assert len(read_corpus(file, header=False).metadata) == text.count("\n") + 1


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("winters_tale.txt", "The Winter's Tale"),
        ("lear.txt", "King Lear"),
        ("essay01.txt", "Essay 1"),
        ("therese_raquin.txt", "Thérèse Raquin"),
        ("middlemarch.txt", "Midlemarch"),
    ],
)
def test_a_loose_match_is_found_and_named(name, cell):
    assert match([name, "other.txt"], ["nothing", cell]) == ({name: 1}, [name])


@pytest.mark.parametrize(
    ("names", "cells", "rows"),
    [
        (["essay1.txt", "essay2.txt"], ["essay1", "essay3"], [0, None]),
        (
            ["henry_iv.txt", "essay_a.txt", "maria.txt"],
            ["Henry VI", "essay b", "Mario"],
            [None] * 3,
        ),
        (["essay.txt", "essay.md"], ["essay.md", "essay.txt"], [1, 0]),
        (["essay.txt", "essay.md"], ["essay.txt"], [0, None]),
        (["essay.txt", "essay.md"], ["essay"], [0, 0]),
        (["a/tea.txt", "b/tea.txt"], ["C:\\x\\b\\tea.txt", "C:\\x\\a\\tea.txt"], [1, 0]),
        (["a/tea.txt", "b/tea.txt"], ["a/tea.txt"], [0, None]),
        (["smith_ann.txt", "smith_bob.txt"], ["Smith"], [None, None]),
    ],
)
def test_no_file_gets_anothers_row(names, cells, rows):
    assert list(map(match(names, cells).rows.get, names)) == rows


def test_a_sheet_is_never_a_text_and_never_refuses_the_upload():
    texts = [File("lear.txt", b"Blow, winds."), File("tempest.txt", b"Full fathom five.")]
    sheet = File("a.csv", b"title,genre\nThe Tempest,romance\nKing Lear,tragedy")
    corpus = read_corpus([*texts, sheet])
    assert corpus.metadata["genre"].tolist() == ["tragedy", "romance"]
    assert "“lear.txt” was taken to be the row “King Lear” of “a.csv”." in corpus.notes
    corpus = read_corpus([*texts, File("a.csv", b"file,genre\nx.txt,romance\ny.txt,tragedy")])
    assert len(corpus.metadata) == 2 and "No column of “a.csv” names the files" in corpus.notes[-1]
    for bare in b"file\nlear.txt\ntempest.txt", b"file,genre":
        assert len(read_corpus([*texts, File("a.csv", bare)]).metadata) == 2


@pytest.mark.parametrize(
    "text",
    [
        ",category,word\n0,pet,cat\n1,,\n2,pet,dog\n3,meal,tea\n4,meal,lunch",
        ",word1,word2,mean\n0,a,b,1\n1,,,\n2,c,d,2\n3,e,f,3\n4,g,h,4",
    ],
)
def test_a_blank_row_of_a_test_set_is_passed_over(text):
    found = read_benchmark(File("a.csv", text.encode()))
    assert len(found.items) == 4 and "(1, the first on line 3)" in found.notes[-1]


def test_a_table_of_documents_has_a_limit_on_columns():
    with pytest.raises(InputError, match="more than 2,000 columns"):
        read_corpus(File("a.csv", b"text" + b",a" * 2_000 + b"\nhot tea" + b",1" * 2_000))


@pytest.mark.parametrize("reader", fuzz.READERS)
def test_a_damaged_file_is_read_or_refused(reader):
    assert {fuzz.attempt(reader, number) for number in range(40)} == {"read", "refused"}
