import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import semantics
from semantics import InputError
from semantics.lessons.tables import EXAMPLES, as_text, checked, count_table


def table(rows, words=("a", "b"), contexts=("x", "y")):
    return pd.DataFrame(rows, list(words), list(contexts))


@pytest.mark.parametrize(
    ("edited", "message"),
    [
        (table([[1, None], [1, 1]]), "“a” and “y” is blank"),
        (table([[1, 1], [" ", 1]]), "“b” and “x” is blank"),
        (table([[1, 1], [1, -2]]), "“b” and “y” is negative"),
        (table([[1, "many"], [1, 1]]), "“a” and “y” is not a number"),
        (table([[1, np.inf], [1, 1]]), "too large"),
        (table([[1, 1], [0, 0]]), "“b” is all zeros"),
        (table([[1, 1], [1e-300, 0]]), "“b” is all zeros"),
        (table([[1, 1], [1, 1]], ["a", None]), "Row 2 has no name"),
        (table([[1, 1], [1, 1]], ["a", "a "]), "Two rows are named “a”"),
        (table([[1, 1], [1, 1]], contexts="xx"), "Two columns are named “x”"),
        (table([[1, 1]], "a"), "2 to 40 rows, not 1"),
        (table([[1, 1]], "a").iloc[:0], "rows, not 0"),
        (pd.DataFrame(np.ones((2, 41))), "columns, not 41"),
    ],
)
def test_a_bad_edit_is_named(edited, message):
    with pytest.raises(InputError, match=message):
        checked(edited)


def test_a_new_empty_row_and_an_unseen_context_are_fine():
    edited = table([[1, 0], ["2", 0], [None, None]], ["a", "b", None])
    pd.testing.assert_frame_equal(checked(edited), table([[1.0, 0.0], [2.0, 0.0]]))


@pytest.mark.parametrize("example", EXAMPLES.values())
def test_examples_open_on_their_own_words(example):
    pd.testing.assert_frame_equal(checked(example.counts), example.counts)
    assert example.counts.loc[example.cell] > 0
    assert set(example.pair) <= set(example.counts.index)


NAMES = st.lists(
    st.text('ab1 ,;"|茶', min_size=1).map(lambda s: " ".join(f"x{s}y".split())),
    min_size=2,
    unique=True,
)


@given(NAMES, NAMES)
def test_the_editors_text_reads_back(words, contexts):
    counts = table(
        np.arange(1.0, len(words) * len(contexts) + 1).reshape(len(words), -1) / 2, words, contexts
    )
    space = semantics.read_counts(semantics.File("t.csv", as_text(counts).encode()), header=True)
    assert (space.words, space.contexts) == (words, contexts)
    assert (space.vectors.toarray() == counts).all(axis=None)


def test_a_piece_of_a_model_holds_telling_contexts(planted):
    counts = semantics.build(planted, "counts", window=4)  # so that every word meets "the"
    piece = count_table(counts, ["Cat", "tea"])
    assert piece.index.tolist() == ["cat", "tea"]
    assert "the" not in piece.columns[:4]
    assert ((piece.iloc[:, :4] > 0).sum() == 1).all()  # the topics share no other context
    asked = count_table(counts, ["cat"], ["Fur"])
    assert asked.loc["cat", "fur"] == counts.vector("cat")[counts.index["fur"]] > 0
    with pytest.raises(InputError, match="“purr” is not among the contexts"):
        count_table(counts, ["cat"], ["purr"])


def test_the_words_to_open_on_come_in_related_pairs(planted):
    piece = count_table(semantics.build(planted, "counts", window=2))
    cosines = semantics.explain_cosine(checked(piece)).cosine.to_numpy()
    assert piece.shape == (6, 8)
    assert min(cosines[0, 1], cosines[2, 3], cosines[4, 5]) > 0.5


def test_documents_with_one_name_stay_apart():
    names = pd.DataFrame({"name": ["note", "note"]})
    corpus = semantics.Corpus.from_texts(["a b", "a a"], names)
    piece = count_table(semantics.build(corpus, "counts", contexts="documents"), ["a", "b"])
    assert sorted(piece.columns) == ["note", "note 2"]
