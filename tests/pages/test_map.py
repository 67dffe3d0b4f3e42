import json

import numpy as np
import pytest

from semantics import Space
from semantics.analysis.maps.layout import STORED


def scene(visitor):
    return json.loads(visitor.at.get("bidi_component")[-1].proto.json)


def test_the_atlas_is_computed_once_and_shows_true_neighbors(visitor, dense_space):
    space = visitor.use(dense_space)
    visitor.open("map", word="Coffee", color="axis", left="cat", right="car")
    card = scene(visitor)["card"]
    assert [word for word, _, _ in card["near"]] == space.neighbors("coffee")["word"].tolist()
    assert [word.lower() for _, word, _, _ in card["quotes"]] == ["coffee"] * 3
    assert visitor.result.table["word"].tolist() == space.words
    assert visitor.result.summary["near coffee"].tolist() == [word for word, _, _ in card["near"]]
    assert visitor.check_code() == 1
    assert set(STORED) <= set(visitor.workspace.model(space.key).extras)


@pytest.mark.parametrize("page", ["map", ""])
def test_an_unknown_word_leaves_the_map_and_offers_spellings(visitor, dense_space, page):
    visitor.use(dense_space)
    visitor.open(page, word="cofee")
    assert scene(visitor)["card"] is None
    visitor.click("coffee")
    assert scene(visitor)["card"]["title"] == "coffee"


def test_an_analogy_is_drawn(visitor):
    visitor.open("map", analogy="true")
    words = visitor.result.table["word"]
    drawn = [words[arrow].tolist() for arrow in scene(visitor)["card"]["arrows"]]
    assert drawn == [["man", "woman"], ["king", "queen"]]


def test_a_selection_is_mapped_alone_unless_it_is_of_another_map(visitor, dense_space):
    visitor.use(dense_space)
    visitor.open("map")
    whole, stamp = visitor.result.table, scene(visitor)["stamp"]
    visitor.open("map", only=f"{stamp}_0")
    expected = whole["word"][whole["region"].cat.codes == 0]
    assert visitor.result.table["word"].tolist() == expected.tolist()
    assert visitor.check_code() == 1
    visitor.open("map", only="zzzz_0")
    assert "made on another map" in visitor.text and len(visitor.result.table) == len(whole)


def test_typed_groups_keep_phrases_and_their_names(visitor, sparse_space):
    visitor.use(sparse_space)
    groups = "pets: cat, dog, zzzz; mixed: coffee tea, bus, cat"
    visitor.open("map", view="Groups", groups=groups, dimensions="3-D")
    table = visitor.result.table
    assert table["word"].tolist() == ["cat", "dog", "coffee tea", "bus"] and "z" in table
    assert table["group"].tolist() == ["pets and mixed", "pets", "mixed", "mixed"]
    assert "zzzz" in visitor.text and visitor.check_code() == 1


def test_custom_axes_name_every_word_and_have_zero_in_the_middle(visitor):
    at = visitor.open("map", view="Custom axes", left="man, he, him", right="woman, she, her")
    assert "the average vector of man, he, him" in visitor.text
    layout = json.loads(at.get("plotly_chart")[0].proto.spec)["layout"]
    for axis in (layout["xaxis"], layout["yaxis"]):
        low, high = axis["autorangeoptions"]["include"]
        assert axis["zeroline"] and low == -high


def test_words_along_one_axis(visitor, sparse_space):
    visitor.use(sparse_space)
    visitor.open("map", view="Custom axes", left="cat", right="car", low=" ", words="bus, dog")
    assert visitor.result.table["word"].tolist() == ["dog", "bus"]


@pytest.mark.parametrize("view", ["Groups", "Custom axes"])
def test_examples_suit_odd_words_and_twins(visitor, view):
    words = ["man", "woman", "a:b", "c,d", "tea", "cup", "pot"]
    vectors = np.random.default_rng(0).normal(size=(7, 4)).astype(np.float32)
    vectors[1] = vectors[0]
    visitor.use(Space(words, vectors))
    assert not visitor.open("map", view=view).warning and visitor.result
