import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import semantics
from semantics import File, InputError, load, read_corpus
from semantics.cli import main
from semantics.corpus.prepare import mend_hyphens
from semantics.files.books import chapters
from semantics.files.documents import split_text

WRAPPED = (
    "It was a bright day, and the people of the town had all come\n"
    "down to the river to see the boats. Nobody could remember such\n"
    "a crowd.\n\n"
)
SENTENCE = "The people of the town came down to the river. "
ENTRY = (
    "weir\n    n 1: a low wall that is built across a river, so as to raise\n"
    "         its level\n    2: a fence of stakes\n"
)
PLAYS = [File("plays/Henry_V.txt", b"The king wins."), File("plays/b.txt", b"The fool laughs.")]


def read(text, **options):
    return read_corpus(File("a.txt", text.encode()), **options)


def book(*headings):
    return "".join(f"{heading}\n\n{WRAPPED * 3}" for heading in headings)


@pytest.mark.parametrize(
    ("text", "split"),
    [
        ("the cat sat\nthe dog ran\n\nthe bird flew", "line"),
        (WRAPPED * 3, "paragraph"),
        (WRAPPED * 200, "length"),
        (f"River\n{SENTENCE * 4}\n{SENTENCE}\n\n" * 200, "paragraph"),
        (f"{SENTENCE}\n" * 500, "line"),
        ("word " * 5000, "length"),
        (book(*range(1, 60)), "length"),
        (book("Chapter 7", "Chapter 11") + WRAPPED * 200, "length"),
        (book("Chapter 1", "Chapter 2", "Chapter 3") + WRAPPED * 20, "chapter"),
        (book("II.", "C.", "IX.", "I.", "C.", "VIII.", "II.") * 8, "length"),
        (book("I.", "II.", "IV.", "V.", "I.", "II."), "chapter"),
        (ENTRY * 200, "length"),
        (f" {SENTENCE}\n" * 500, "line"),
    ],
    ids=[
        "typed",
        "essay",
        "book",
        "articles",
        "list",
        "one line",
        "page numbers",
        "strays",
        "uneven",
        "numerals in no order",
        "numerals that start again",
        "dictionary",
        "indented list",
    ],
)
def test_the_default_split(text, split):
    assert read(text).source["split"] == split


def test_passages_end_with_sentences_and_have_about_the_length_asked():
    pieces = split_text([SENTENCE * 300], "length", 100)
    assert all(piece.endswith("river.") and 50 <= len(piece.split()) <= 150 for piece in pieces)


@pytest.mark.parametrize(
    "headings",
    [
        ["CHAPTER I. The Start", "CHAPTER II. The End"],
        ["Chapter One", "Chapter Twenty-Two", "Chapter the Last"],
        ["Erstes Kapitel", "Zweites Kapitel"],
        ["ГЛАВА I", "ГЛАВА II"],
        ["第一回 开始", "第二回 结束"],
        ["I.", "II.", "III."],
        ["ACT I", "ACT II"],
    ],
    ids=lambda headings: headings[0],
)
def test_chapters_name_the_documents_and_a_table_of_contents_is_none(headings):
    for front in ("", "Contents\n\n" + "\n".join(headings) + "\n\n"):
        assert read(front + book(*headings)).metadata["name"].tolist() == headings


def test_marked_headings_are_chapters_and_their_absence_is_noted():
    found = chapters(book("The Storm", "The Calm"), ["The Storm", "The Calm"])
    assert [title for title, _ in found] == ["The Storm", "The Calm"]
    assert "No chapters" in read(WRAPPED * 3, split="chapter").notes[0]


@given(
    st.lists(
        st.sampled_from(["word", "é😀", ".", " ", "\n", "\n\n", "\nChapter 2\n"]), max_size=80
    ),
    st.sampled_from(["file", "paragraph", "line", "length"]),
)
def test_splitting_loses_nothing(parts, split):
    text = "".join(parts)
    assert " ".join(split_text([text], split, 10)).split() == text.split()
    assert " ".join(t for _, t in chapters(text) or [("", text)]).split() == text.split()


def test_words_divided_at_line_ends_are_rejoined():
    corpus = read("The tele-\nphone rang in Zor-\nbia and a good-\nlooking man from Zorbia ran.")
    assert len(corpus.metadata) == 1
    assert corpus.text(0) == "The telephone rang in Zorbia and a good-looking man from Zorbia ran."


@pytest.mark.parametrize("breaks", [1, 40])
def test_a_typed_text_rejoins_only_the_words_that_it_has_elsewhere(breaks):
    divided = "Zor-\nbia has a mill-\npond and a fête-\nday.\n" + "So it is.\n" * 400
    counts = read(divided * breaks + "“ZORBIA’s” millponds, the 2fêteday").word_counts
    assert counts[["zorbia", "mill-pond", "fêteday"]].tolist() == [breaks] * 3


@pytest.mark.parametrize("word", ["λόγος", "größe", "дорога"])
@pytest.mark.parametrize("elsewhere", ["{}", "«{}»", "anti-{}", "{}—so"])
def test_a_divided_word_is_found_in_capitals_far_away_among_many_others(word, elsewhere):
    others = "".join(f"{'m' * n}-\npond\n" for n in range(1, 40))
    capitals = elsewhere.format(word.replace("ß", "ẞ").upper())
    text = f"{word[:2]}-\n{word[2:]}\n{others}" + "So it is.\n" * 60_000 + capitals
    assert mend_hyphens(text).startswith(f"{word}\nm-pond\nmm-pond\n")


def test_speaker_labels_and_lines_like_a_pattern_are_dropped():
    text = (
        "Page 3 of 12\n[Enter the Queen]\nHAMLET. To be or not\nFirst Guard: I said: go.\n"
        "LADY ANNE\nI. am [not] here.\n[00:12] Speaker 2: Yes."
    )
    corpus = read(
        text, split="file", drop_speakers=True, drop_lines=["page # of #", "[*]", "(a+)+"]
    )
    assert corpus.text(0, "|") == "To be or not|I said: go.|I.|am [not] here.|Yes."
    assert corpus.notes[-2:] == [
        "Lines like “(a+)+” were not found.",
        "Speaker labels were left out (4).",
    ]
    assert read("Page 1\nTea.", drop_lines=["page #"]).metadata["name"].tolist() == ["Tea."]
    assert len(read("a" * 50_000, drop_lines=["*a" * 90 + "b"]).ids) == 1  # and it does not hang


def test_abbreviated_labels_are_dropped_only_where_they_are_the_rule():
    play = "  Ham. Speak.\n_1. Clo._ I dig\nall day.\n" * 3 + "Farewell. I go."
    corpus = read(play, split="file", drop_speakers=True)
    assert corpus.text(0) == "Speak. I dig all day. " * 3 + "Farewell. I go."
    for text in "Ann: Tea?\nBob: Please.\nYes. Now.\n" * 3, ("Mr. Yes came\n" + "on\n" * 30) * 3:
        assert read(text, split="file", drop_speakers=True).word_counts["yes"] == 3


@pytest.mark.parametrize("names", [("henry v", "B.TXT"), ("plays\\Henry_V.txt", "./plays/b.txt")])
def test_a_table_beside_the_texts_describes_them(names):
    table = "Genre;File;Year\nhistory;{};1599\ncomedy;{};\nfarce;lost.txt;1600".format(*names)
    sheet = File("about.csv", table.encode())
    for corpus in (read_corpus([*PLAYS, sheet]), read_corpus(PLAYS, metadata=sheet)):
        about = corpus.metadata.set_index("name")
        assert about["Genre"].to_dict() == {"Henry_V": "history", "b": "comedy"}
        assert about.loc["Henry_V", "year"] == 1599
        assert "match nothing, or repeat an earlier row: “lost.txt”." in corpus.notes[-1]


@pytest.mark.parametrize("top", ["", "play,kind\n", "My plays\n\nplay,kind\n"])
def test_a_table_of_words_alone_describes_texts_with_or_without_a_header(top):
    sheet = File("about.csv", f"{top}henry v,history\nb,comedy\n".encode())
    for corpus in (read_corpus([*PLAYS, sheet]), read_corpus(PLAYS, metadata=sheet)):
        assert sorted(corpus.metadata.iloc[:, -1]) == ["comedy", "history"]


def test_metadata_names_what_it_misses_and_can_be_edited():
    table = pd.DataFrame({"play": ["b"], "acts": [5]})
    edits = {"Henry_V": {"name": "Harry", "acts": "4", "mood": "proud"}}
    corpus = read_corpus(PLAYS, metadata=table, edits=edits)
    assert "has no row for “plays/Henry_V.txt”" in corpus.notes[-1]
    rows = corpus.metadata[["name", "acts", "mood"]].to_numpy().tolist()
    assert sorted(rows) == [["Harry", 4, "proud"], ["b", 5, ""]]
    with pytest.raises(InputError, match="No column of “metadata” names the files"):
        read_corpus(PLAYS, metadata=table.assign(play="z"))


def test_a_table_of_texts_beside_other_files_stays_text():
    reviews = File("r.csv", b"play,text\nb,It was fine\nb,It was long\nb,I slept well\n")
    assert len(read_corpus([*PLAYS, reviews]).metadata) == 5


def test_the_command_line_prepares_too(tmp_path):
    (tmp_path / "a.txt").write_text("ACT 1\nKING: New York honours kings. Honour the king.")
    (tmp_path / "g.csv").write_text("file,genre\na,farce")
    flags = ["--lemmas", "--drop-speakers", "--drop-lines", "act #", "--split", "file"]
    flags += ["--replacements", "new york=nyc", "--metadata", str(tmp_path / "g.csv")]
    out = ["--method", "counts", "--with-text", "--quiet", "--out", str(tmp_path / "m")]
    assert main(["build", str(tmp_path / "a.txt"), *flags, *out]) == 0
    corpus = load(tmp_path / "m").corpus
    assert corpus.word_counts.to_dict() == {"honour": 2, "king": 2, "nyc": 1, "the": 1}
    assert corpus.metadata["genre"].tolist() == ["farce"]


def test_a_lemma_replaced_by_nothing_takes_its_forms_along():
    file = File("a.txt", b"The chat ended. Two chats began, and the dogs chatted.")
    corpus = read_corpus(file, language="en", lemmas=True, replacements=["chat="])
    assert sorted(corpus.words) == ["and", "begin", "dog", "end", "the", "two"]
    assert semantics.concordance(corpus, "begin").loc[0, ["left", "word"]].tolist() == [
        "Two chats",
        "began",
    ]
    with pytest.raises(InputError, match="replaced by nothing"):
        semantics.concordance(corpus, "chats")


def test_labels_that_differ_in_case_are_one_group_but_codes_are_not():
    files = [File(f"{name}.txt", b"Some words.") for name in "abcd"]
    sheet = b"file,genre,code\na,comedy,Aa\nb,Comedy,AA\nc,Comedy,dQw4\nd,Tragedy,DqW4"
    corpus = read_corpus(files, metadata=File("about.csv", sheet))
    assert corpus.metadata["genre"].tolist() == ["Comedy", "Comedy", "Comedy", "Tragedy"]
    assert corpus.metadata["code"].nunique() == 4 and "“Comedy”" in corpus.notes[-1]
