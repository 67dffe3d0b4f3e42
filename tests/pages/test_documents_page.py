from pathlib import Path

import pandas as pd
import pytest

import semantics
from pages.views.documents import choose

VIEWS = ["Heat map", "Map", "Clusters", "Nearest", "Search", "Shared passages"]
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
    assert len(visitor.shared[0][0]) == 4


def test_a_long_list_of_documents_is_typed_into(visitor, dense_space, monkeypatch):
    monkeypatch.setattr(choose, "_LISTED", 10)
    visitor.use(dense_space)
    visitor.open("documents", view="Nearest", document="VEHICLE 5")
    assert "Nearest to **vehicle 5**" in visitor.text


@pytest.mark.parametrize("view", VIEWS)
def test_two_tiny_documents_give_a_result(visitor, view):
    corpus = semantics.Corpus.from_texts(["我喜欢喝茶。", "他也喜欢喝茶。"], name="Tiny")
    visitor.use(semantics.build(corpus, "counts"))
    assert not visitor.open("documents", view=view).warning and len(visitor.shared) == 1


@pytest.mark.parametrize("view", [view for view in VIEWS if view != "Search"])
def test_one_document_leads_to_splitting_it(visitor, view):
    visitor.use(semantics.build(semantics.Corpus.from_texts(["Just one short text."]), "counts"))
    [warning] = visitor.open("documents", view=view).warning
    assert "Corpus page" in warning.value and not visitor.shared


def test_a_tie_is_called_one(visitor):
    visitor.use(semantics.build(semantics.Corpus.from_texts(["a b", "c d", "e f"]), "counts"))
    visitor.open("documents")
    assert "all equally alike (0.000)" in visitor.text


def test_many_short_texts_open_on_all_of_them_in_named_clusters(visitor):
    texts = [f"{topic} n{i}" for i in range(260) for topic in ("lost card today", "slow transfer")]
    visitor.use(semantics.build(semantics.Corpus.from_texts(texts), "counts"))
    visitor.open("documents", clusters="2")
    assert "520 documents in 2 clusters" in visitor.text and "(24 MB)" in visitor.text


def test_a_pair_that_shares_text_is_one_click_away(visitor):
    tail = " Nobody in the whole town could say where they had gone."
    texts = ["Cats sleep." + tail, LINE, "Dogs bark.", LINE, tail]
    visitor.use(semantics.build(semantics.Corpus.from_texts(texts), "counts"))
    visitor.open("documents", view="Shared passages")
    assert "poured" in visitor.shared[0][0]["first"][0]
    visitor.click("document 1 and document 5")
    assert (
        "Nobody" in visitor.shared[0][0]["first"][0] and visitor.address["second"] == "document 5"
    )
