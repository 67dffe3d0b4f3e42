import numpy as np
import pytest

import semantics
from semantics.corpus.tokens import TokenOptions
from tests.models.test_topical import book


@pytest.fixture
def square(visitor):
    """Four words at right angles, and one between the first two."""
    vectors = np.vstack([np.eye(4), [1, 1, 0, 0]]).astype("f4")
    visitor.use(semantics.Space(["north", "south", "east", "west", "both"], vectors))
    return visitor


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ({"view": "Odd one out", "odd": "north south east"}, "There is no odd one out"),
        ({"view": "Odd one out", "odd": "north both east west"}, "a tie: **east, west**"),
        ({"view": "Rank a list", "word": "both", "list": "south north"}, "a tie: **south, north**"),
        ({"view": "Two words", "word": "north", "other": "east"}, "has rank 2 to 4 (a tie)"),
        ({"word": "north"}, "The last 3 score 0 or less"),
        ({"word": "both", "n": "1"}, "have the same score as the last one"),
        ({"page": "analogies", "view": "Arithmetic", "sum": "both"}, "**north, south** (a tie)"),
    ],
)
def test_ties_are_ties(square, query, said):
    square.open(**{"page": "neighbors"} | query)
    assert said in square.text


@pytest.mark.parametrize("view", ["Nearest", "Two words", "Rank a list", "Odd one out"])
def test_euclidean_downloads_hold_the_distances_on_screen(square, view):
    square.open("neighbors", view=view, measure="Euclidean")
    assert square.result.table["distance"].min() >= 0
    assert square.check_code() == 1


def test_phrases_are_items_and_are_explained(visitor):
    visitor.open("neighbors", view="Odd one out", odd="new york, los angeles, chicago, banana")
    assert "The odd one out is **banana**" in visitor.text
    assert len(visitor.result.table) == 4
    visitor.open("neighbors", word="the king of france", n="20")
    assert "the average vector of the, king, of, france" in visitor.text
    assert len(visitor.result.table) == 20
    visitor.click("Search without function words: king, france")
    assert not {"in", "and", "which"} & set(visitor.result.table["word"])
    visitor.open("analogies", expected="new york")
    assert "cannot be an answer" in visitor.text


def test_a_list_says_which_words_were_read_as_others(visitor):
    corpus = semantics.Corpus.from_texts(
        "Cats chase mice. Dogs chase cats.", options=TokenOptions(language="en", lemmas=True)
    )
    visitor.use(semantics.build(corpus, "counts"))
    visitor.open("neighbors", view="Rank a list", word="dog", list="Cat, cats, mouse")
    assert "“cats” is read as cat." in visitor.text


def test_a_sum_takes_weights_and_an_expected_word(visitor):
    visitor.open("analogies", view="Arithmetic", sum="king - man + 0.9 woman = quen")
    assert "king − man + 0.9 × woman ≈" in visitor.text
    visitor.click("queen")
    assert "**queen**, ranks **1**" in visitor.text


@pytest.mark.parametrize(
    "query",
    [
        {"page": "analogies", "pairs": "cofee, cup"},
        {"page": "analogies", "expected": "cofee"},
        {"page": "analogies", "view": "Arithmetic", "sum": "tea-cofee+cat"},
        {"page": "neighbors", "view": "Rank a list", "list": "tea, cofee"},
        {"page": "clusters", "find": "cofee"},
        {"page": "clusters", "view": "Tree", "list": "cofee, tea, cat"},
        {"page": "ppmi", "table": "My corpus", "contexts": "cup, cofee"},
    ],
)
def test_every_box_offers_near_spellings(visitor, dense_space, query):
    visitor.use(dense_space)
    visitor.open(**query)
    visitor.click("coffee")
    assert "cofee" not in str(visitor.address)


def test_a_clicked_neighbor_shows_lines_of_both_words(visitor, dense_space):
    visitor.use(dense_space)
    visitor.open("neighbors", word="tea")
    visitor.click("**wine**")
    assert "**tea** and **wine**" in visitor.text
    lines = next(text.value for text in visitor.at.markdown if text.value.startswith("- "))
    assert "**tea**" in lines and "**wine**" in lines
    visitor.click("Go to wine")
    assert visitor.address["word"] == "wine"


def test_both_orders_are_downloaded(visitor, dense_space):
    visitor.use(dense_space)
    visitor.open("neighbors", view="Nearby or alike", word="tea")
    assert set(visitor.result.table["order"]) == {1, 2}


def test_an_unseen_word_shows_its_pieces(visitor, planted):
    space = visitor.use(semantics.build(planted, "fasttext", epochs=1, dimensions=4))
    visitor.open("neighbors", word="cofee")
    assert f"[{space.pieces('cofee')[0][0]}]" in visitor.text
    assert visitor.result


def test_the_ready_made_models_give_evidence(visitor):
    visitor.open("neighbors", view="Why similar?", word="tea", other="coffee")
    assert {"drink", "drinks", "cup"} & set(visitor.result.table["context"].head(10))
    visitor.open("neighbors", view="Why similar?", word="dog", other="france")
    assert "share none of their strongest contexts" in visitor.text
    visitor.open("neighbors", view="Nearby or alike", word="piano", model="wikipedia-svd")
    assert {"sonata", "concerto"} & set(visitor.result.table.query("order == 1")["word"])


@pytest.mark.parametrize(
    "query",
    [
        {"page": "neighbors", "word": "coff*"},
        {"page": "neighbors", "view": "Rank a list", "list": "cat, coff*"},
        {"page": "analogies", "a": "coff*"},
        {"page": "analogies", "view": "Arithmetic", "sum": "coff* - cat"},
        {"page": "map", "word": "coff*"},
    ],
)
def test_a_star_names_what_it_matched(visitor, dense_space, query):
    visitor.use(dense_space)
    assert not visitor.open(**query).warning
    assert "“coff*” matches 1 word: coffee." in visitor.text


def test_a_hyphen_joins_words_in_a_sum_with_spaces(visitor):
    visitor.open("analogies", view="Arithmetic", sum="ice cream + hot")
    expected = visitor.result.table
    visitor.open("analogies", view="Arithmetic", sum="ice-cream + hot")
    assert visitor.result.table.equals(expected)


@pytest.mark.parametrize("page", ["neighbors", "map"])
def test_one_switch_shows_function_words(visitor, page):
    visitor.use(semantics.build(book(), "topical", dimensions=3))
    for asked, shown in (({}, False), ({"function_words": "true"}, True)):
        visitor.open(page, word="mice", n="50", **asked)
        assert ("the" in set(visitor.result.table["word"])) == shown
        assert visitor.check_code() == 1
