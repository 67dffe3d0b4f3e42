from pathlib import Path

import pandas as pd
import pytest

import semantics
from pages.views.documents import choose

VIEWS = ["Heat map", "Map", "Nearest", "Search", "Shared passages"]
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


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize(
    ("method", "group"), [("tf-idf", "play"), ("LSA", "speaker"), ("Word vectors", "(as given)")]
)
def test_views_and_their_code(visitor, plays, view, method, group):
    visitor.use(semantics.build(plays, "svd" if method == "LSA" else "ppmi"))
    at = visitor.open("documents", view=view, method=method, group=group, question="tea")
    assert not at.warning and at.session_state["group"] == group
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


@pytest.mark.parametrize(
    "texts", [["我喜欢喝茶。", "他也喜欢喝茶。"], ["Just one text, of a few words."]]
)
@pytest.mark.parametrize("view", VIEWS)
def test_tiny_corpora_give_a_result_or_a_next_step(visitor, texts, view):
    visitor.use(semantics.build(semantics.Corpus.from_texts(texts, name="Tiny"), "counts"))
    visitor.open("documents", view=view)
    assert visitor.shared or "Corpus page" in visitor.text or "share no passage" in visitor.text
