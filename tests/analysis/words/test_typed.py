"""Typed lists: phrases are items, nothing is cut, and what is unclear is refused by name."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as some

import semantics
from semantics import InputError
from semantics.analysis.words import typed
from semantics.core.similarity import dense
from semantics.corpus.query import split_list


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("a b  c", ["a", "b", "c"]),
        ("new york, los angeles, chicago", ["new york", "los angeles", "chicago"]),
        ("new york\r\nchicago\n\n", ["new york", "chicago"]),
        ('"new york" chicago “los angeles”', ["new york", "chicago", "los angeles"]),
        ("1,000;b\nb", ["1,000", "b"]),
        ("1860,1957", ["1860", "1957"]),
        ("猫，狗、马", ["猫", "狗", "马"]),
    ],
)
def test_lists(text, items):
    assert split_list(text) == items


@given(
    some.lists(some.from_regex(r"[a-zé猫]+( [a-z]+)?", fullmatch=True), min_size=2, unique=True),
    some.sampled_from([",", ", ", " ; ", "\t", "\n", "\r\n"]),
)
def test_any_separator_gives_the_same_items(items, separator):
    assert split_list(separator.join(items)) == items


def test_a_long_list_is_whole():
    words = [f"word{i}x" for i in range(4_000)]
    assert split_list(", ".join(words)) == words


@pytest.mark.parametrize(
    "text",
    [
        "animals: dog, cat\ncolors: red",
        "animals: dog, cat; colors: red",
        "animals: dog; cat; colors: red",
        "animals: dog cat\n\ncolors：red",
        "animals:\ndog\ncat\ncolors:\nred",
    ],
)
def test_groups(text):
    assert typed.split_groups(text) == {"animals": ["dog", "cat"], "colors": ["red"]}


def test_groups_without_names_and_unclear_ones():
    assert typed.split_groups("a, b\ntea\nwine") == {
        "group 1": ["a", "b"],
        "words": ["tea", "wine"],
    }
    with pytest.raises(InputError, match="animals: dog, cat, colors: red"):
        typed.split_groups("animals: dog, cat, colors: red")


def test_a_group_of_one_phrase():
    assert typed.split_groups("pets: dog, cat; places: new york")["places"] == ["new york"]


def test_pairs():
    text = "boy girl\n\nbig: bigger\nnew york -> albany\nhotel, hotel"
    pairs = [("boy", "girl"), ("big", "bigger"), ("new york", "albany"), ("hotel", "hotel")]
    assert typed.split_pairs(text) == pairs
    with pytest.raises(InputError, match="“a b c” is not a pair"):
        typed.split_pairs("a b c")


@pytest.mark.parametrize("kind", ["dense_space", "sparse_space"])
def test_a_phrase_is_one_item(kind, request):
    space = request.getfixturevalue(kind)
    known, unknown = typed.known_items(space, ["Cat ", "warm  tea", "dog yak", "cat"])
    assert (known, unknown) == (["cat", "warm tea"], ["dog yak"])
    items = typed.as_space(space, known)
    assert items.words == known
    np.testing.assert_allclose(dense(items.vectors), [space.vector(i) for i in known], rtol=1e-6)


def test_respelling_changes_only_that_word():
    assert typed.respell("Kng - kngs + (kng)", "kng", r"k\1") == r"k\1 - kngs + (k\1)"


def test_one_string_is_a_list_of_words_and_not_of_letters(dense_space):
    for function in (semantics.odd_one_out, semantics.word_map, semantics.word_atlas):
        assert sorted(function(dense_space, "cat, dog, bus")["word"]) == ["bus", "cat", "dog"]
