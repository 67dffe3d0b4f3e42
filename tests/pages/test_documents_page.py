from pathlib import Path

import pandas as pd
import pytest

import semantics
from pages.views.documents import choose

VIEWS = ["Heat map", "Map", "Themes", "Nearest", "Search", "Shared passages"]
LINE = "Tea <img src=x> and *coffee* are poured into a warm cup every single morning."


@pytest.fixture
def plays(visitor):
    """A table of lines, with names that could be taken for markup, a formula and a number."""
    texts = [
        LINE,
        LINE + " Cats sleep.",
        "The dog runs to the barn.",
        "A horse runs.",
        "Tea is warm.",
    ]
    table = {"play": ["<b>", "*x*", "=1+1", "=1+1", "1984"], "speaker": [*"ABABA"], "text": texts}
    pd.DataFrame(table).to_csv(Path("lines.csv"), index=False)
    return semantics.read_corpus("lines.csv")


@pytest.mark.parametrize(
    ("view", "method", "group"),
    [
        *((view, "tf-idf", "play") for view in [*VIEWS, "Two sentences"]),
        ("Heat map", "LSA", "speaker"),
        ("Nearest", "Word vectors", "(as given)"),
        ("Nearest", "Language model", "(as given)"),
    ],
)
def test_views_and_their_code(visitor, plays, view, method, group):
    visitor.use(semantics.build(plays, "svd" if method == "LSA" else "ppmi"))
    at = visitor.open("documents", view=view, method=method, group=group, question="tea")
    assert not at.warning and not at.info
    assert visitor.check_code() == 1
    assert not any("<img" in part.proto.body for part in at.get("html"))


def test_the_most_and_least_similar_play(visitor, plays):
    visitor.use(semantics.build(plays, "ppmi"))
    visitor.open("documents", group="play")
    assert "most alike are **<b>** and ***x***" in visitor.text
    assert len(visitor.result.table) == 4


def test_a_long_list_of_documents_is_typed_into(visitor, dense_space, monkeypatch):
    monkeypatch.setattr(choose, "_LISTED", 10)
    visitor.use(dense_space)
    visitor.open("documents", view="Nearest", document="VEHICLE 5")
    assert "Nearest to **vehicle 5**" in visitor.text


@pytest.mark.parametrize("view", VIEWS)
def test_two_tiny_documents_give_a_result(visitor, view):
    corpus = semantics.Corpus.from_texts(["我喜欢喝茶。", "他也喜欢喝茶。"], name="Tiny")
    visitor.use(semantics.build(corpus, "counts"))
    assert not visitor.open("documents", view=view).warning and visitor.result


@pytest.mark.parametrize("view", [view for view in VIEWS if view != "Search"])
def test_one_document_leads_to_splitting_it(visitor, view):
    visitor.use(semantics.build(semantics.Corpus.from_texts(["Just one short text."]), "counts"))
    [warning] = visitor.open("documents", view=view).warning
    assert "under Your text" in warning.value and not visitor.result


def test_a_tie_is_called_one(visitor):
    visitor.use(semantics.build(semantics.Corpus.from_texts(["a b", "c d", "e f"]), "counts"))
    visitor.open("documents")
    assert "all equally alike (0.000)" in visitor.text


def test_many_short_texts_open_on_all_of_them_in_themes(visitor):
    texts = [f"{topic} n{i}" for i in range(260) for topic in ("lost card today", "slow transfer")]
    visitor.use(semantics.build(semantics.Corpus.from_texts(texts), "counts"))
    visitor.open("documents", clusters="2")
    assert "520 texts fall into 2 themes" in visitor.text
    assert visitor.address["method"] == "tfidf"  # so the link is the same once MiniLM is here
    visitor.click("Use sentence embeddings")
    assert "(24 MB)" in visitor.text


@pytest.fixture
def survey(visitor):
    topics = ["The bus is late", "The rent is high", "Cold food is served"]
    rows = [(f"{topics[i % 3]} n{i}", "old" if i % 3 == 0 or i < 6 else "young") for i in range(60)]
    pd.DataFrame(rows, columns=["answer", "age"]).to_csv("survey.csv", index=False)
    corpus = semantics.read_corpus("survey.csv")
    visitor.workspace.active_corpus = visitor.workspace.add_corpus(corpus)


def test_edited_themes_outlast_the_page_and_become_a_column(visitor, survey):
    visitor.open("documents", view="Clusters", name="<b>Buses", theme="Bus is late")
    before = visitor.address
    assert before["view"] == "Themes" and "chance" not in visitor.result.finding
    visitor.click("Rename it")
    assert visitor.result.table["theme"][0] == "<b>Buses" and visitor.check_code() == 1
    visitor.open("documents", **before)  # as Back does
    assert visitor.result.table["theme"][0] == "Bus is late"
    visitor.open("documents", view="Themes", clusters="2")
    visitor.click("Return to the themes")
    assert visitor.result.table["theme"][0] == "<b>Buses"
    visitor.open("documents", view="Themes", change="Add a theme", name="zebras")
    visitor.click("Find its texts")
    assert "No text is close" in visitor.text and visitor.check_code() == 1
    visitor.click("Save as a column")
    saved = visitor.workspace.corpus(visitor.workspace.active_corpus).metadata
    assert saved["theme"][:3].tolist() == ["<b>Buses", "Rent is high", "Cold food is served"]
    visitor.open("documents", view="Themes", by="age")
    assert "**<b>Buses** has 83.3% of the texts in **old**, but 0.0%" in visitor.text
    assert visitor.check_code() == 1


def test_themes_saved_under_a_filter_keep_the_other_rows(visitor, survey):
    visitor.open("documents", view="Themes", where="age=young")
    visitor.click("Save as a column")
    [entry] = [entry for entry in visitor.workspace.corpora() if not entry.shared]
    saved = visitor.workspace.corpus(entry.key).metadata
    assert len(saved) == 60 and ((saved["theme"] != "") == (saved["age"] == "young")).all()


def test_a_pair_that_shares_text_is_one_click_away(visitor):
    tail = " Nobody in the whole town could say where they had gone."
    texts = ["Cats sleep." + tail, LINE, "Dogs bark.", LINE, tail]
    visitor.use(semantics.build(semantics.Corpus.from_texts(texts), "counts"))
    visitor.open("documents", view="Shared passages")
    assert "poured" in visitor.result.table["first"][0]
    visitor.click("document 1 and document 5")
    assert (
        "Nobody" in visitor.result.table["first"][0] and visitor.address["second"] == "document 5"
    )


def test_typed_names():
    names = pd.Series(["Henry V (part)", "Henry V", "Hamlet"])
    assert [choose.find_by_name(names, t) for t in ("Henry V", "(PART", " #3")] == [1, 0, 2]
    with pytest.raises(semantics.InputError, match="#1 to #3"):
        choose.find_by_name(names, "#4")


@pytest.mark.parametrize("view", ["Themes", "Map", "Heat map", "Nearest"])
def test_a_table_can_be_pasted_beside_the_sheet(visitor, view):
    tea = "Tea and coffee are poured into a warm cup every single morning."
    texts = [tea, "", "The dog runs to the barn.", "", tea + " Cats sleep.", "A dog runs."]
    own = ["ann@a.test", "bo@a.test"] * 3
    sheet = pd.DataFrame({"id": range(11, 17), "cluster": own, "x": own, "answer": texts})
    sheet.to_csv("sheet.csv", index=False)
    visitor.workspace.active_corpus = visitor.workspace.add_corpus(
        semantics.read_corpus("sheet.csv")
    )
    visitor.open("documents", view=view, color="(nothing)")
    table = visitor.result.table
    pd.testing.assert_frame_equal(table[list(sheet)], sheet, check_dtype=False)
    assert "a.test" not in visitor.result.summary.to_csv() and visitor.check_code() == 1
    if view == "Themes":
        assert table["theme"].factorize()[0].tolist() == [0, 1, 2, 1, 0, 2]


def test_long_names_show_the_part_that_differs(visitor):
    names = [f"ENG101 Assignment 2 - Final Draft - Section 4 - {who}" for who in ("Ann", "Al")]
    corpus = semantics.Corpus.from_texts([LINE, LINE], pd.DataFrame({"name": names}))
    visitor.workspace.active_corpus = visitor.workspace.add_corpus(corpus)
    at = visitor.open("documents", view="Shared passages")
    assert "…Ann and …Al" in visitor.text and at.selectbox("first").options == ["…Ann", "…Al"]


def test_a_search_reads_stars(visitor, plays):
    visitor.workspace.active_corpus = visitor.workspace.add_corpus(plays)
    visitor.open("documents", view="Search", question="Is it a hor*?", embeddings="false")
    found = visitor.result.table.query("ranking == 'keywords'")
    assert found[["passage", "same"]].to_numpy().tolist() == [["A horse runs.", "horse"]]


def test_a_search_cuts_passages_and_shows_a_vector(visitor, plays):
    visitor.workspace.active_corpus = visitor.workspace.add_corpus(plays)
    link = {"view": "Search", "question": "barn", "size": "4", "embeddings": "false"}
    at = visitor.open("documents", **link, overlap="1", passage="Vectors 2")
    assert visitor.result.table["passage"][0] == "to the barn." and visitor.check_code()
    found = semantics.search_passages(
        plays, "barn", semantics.ready_made(), ranking="vectors", size=4, overlap=1, vectors=True
    )
    assert at.code[0].value.startswith("[{:.3f}, {:.3f}, ".format(*found["vector"][1]))
    assert "<img" not in visitor.result.pictures[0].markup
    visitor.open("documents", **link, overlap="4")
    assert "overlap must be less" in visitor.text and not visitor.result


def test_a_search_is_scored_on_a_file(visitor, plays):
    visitor.workspace.active_corpus = visitor.workspace.add_corpus(plays)
    link = {"view": "Search", "ask": "File of questions", "embeddings": "false"}
    for text, verdict in [
        ("Who runs?,horse\nWho *sings*?,a bird\n", "at least 7 questions"),
        ("".join(f"Which barn{'?' * n},dog\n" for n in range(1, 9)), "could be chance"),
        ("".join(f"Which pony{'?' * n},horse\n" for n in range(1, 9)), "beats the keyword ranking"),
    ]:
        Path("asked.csv").write_text(text)
        file = visitor.workspace.files.put("questions", "asked.csv", text.encode())
        visitor.open("documents", **link, file=file.name)
        assert verdict in visitor.result.finding
        assert ("beats" in visitor.result.finding) == ("pony" in text)
        assert ("word for word:** “Who *sings*?”" in visitor.text) == ("sings" in text)
        visitor.workspace.files.delete("questions", file.name)
    assert visitor.check_code()
