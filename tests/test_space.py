import copy

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.spatial import distance

import semantics
from semantics import Corpus, InputError, Space
from semantics.corpus.tokens import TokenOptions
from semantics.errors import UnknownWordError

REFERENCE = {
    "cosine": lambda a, b: 1 - distance.cosine(a, b),
    "dot": np.dot,
    "euclidean": lambda a, b: -distance.euclidean(a, b),
    "jaccard": lambda a, b: np.minimum(a, b).sum() / np.maximum(a, b).sum(),
    "dice": lambda a, b: 1 - distance.braycurtis(a, b),
}


@pytest.fixture(scope="module")
def random_space():
    vectors = np.random.default_rng(0).normal(size=(60, 8)).astype(np.float32)
    return Space([f"w{i}" for i in range(60)], vectors)


@given(
    arrays(int, (4, 5), elements=st.integers(0, 5)), st.sampled_from(list(REFERENCE)), st.booleans()
)
def test_measures_equal_scipys(counts, measure, is_sparse):
    rows = (counts + np.eye(4, 5)).astype(float)
    space = Space(list("abcd"), sparse.csr_array(rows) if is_sparse else rows)
    found = space.neighbors("a", measure=measure)
    expected = [REFERENCE[measure](rows[0], rows[space.index[word]]) for word in found["word"]]
    assert sorted(found["word"]) == list("bcd")
    assert found["similarity"].is_monotonic_decreasing
    assert_allclose(found["similarity"], expected, atol=1e-7)
    assert space.similarity("a", found["word"][0], measure=measure) == pytest.approx(
        expected[0], abs=1e-7
    )


def test_jaccard_is_refused_for_negative_values(random_space):
    with pytest.raises(InputError, match="negative"):
        random_space.neighbors("w0", measure="jaccard")


def test_neighbors_and_analogies_equal_gensims(random_space):
    theirs, question = random_space.to_gensim(), {"positive": ["w1", "w2"], "negative": ["w0"]}
    for ours, expected in [
        (random_space.neighbors("w0"), theirs.most_similar("w0")),
        (random_space.neighbors("w0 w1"), theirs.most_similar(["w0", "w1"])),
        (random_space.analogy("w0", "w1", "w2"), theirs.most_similar(**question)),
        (semantics.arithmetic(random_space, "w1 - w0 + w2"), theirs.most_similar(**question)),
        (
            random_space.analogy("w0", "w1", "w2", method="3cosmul"),
            theirs.most_similar_cosmul(**question),
        ),
    ]:
        assert ours["word"].tolist() == [word for word, _ in expected]
        assert_allclose(ours["similarity"], [score for _, score in expected], rtol=1e-4)


def test_pair_direction_and_several_pairs(random_space):
    unit = random_space.unit(range(60))
    found = random_space.analogy(["w0", "w3"], ["w1", "w4"], "w2", method="pairdirection")
    relation = unit[1] + unit[4] - unit[0] - unit[3]
    expected = [1 - distance.cosine(unit[int(w[1:])] - unit[2], relation) for w in found["word"]]
    assert_allclose(found["similarity"], expected, atol=1e-5)
    scores, inputs = random_space.analogy_scores(["w0", "w3"], ["w1", "w4"], "w2", "pairdirection")
    assert random_space.rank(found["word"][6], scores, inputs) == 7
    assert random_space.rank("w2", scores, inputs) is None


def test_the_royal_analogy():
    space = semantics.build(semantics.sample_corpus("royals"), "ppmi")
    assert space.analogy("man", "woman", "king")["word"][0] == "queen"
    assert len(space.analogy("man", "woman", "king", 999, exclude=False)) == len(space.words)


@pytest.mark.parametrize(
    ("typed", "reason", "suggestions"),
    [
        ("kimg", "does not occur", ["king"]),
        ("jester", "too rare: it occurs once", []),
        ("The", "stop word", []),
        ("1984", "as a number", []),
        ("?", "as punctuation", []),
        (" ", "Type a word", []),
    ],
)
def test_an_unknown_word_says_why(typed, reason, suggestions):
    options = TokenOptions(stop_words=["the"], numbers="drop")
    corpus = Corpus.from_texts(
        ["The king's queen saw the king in 1984. " * 2 + "Jester."], options=options
    )
    space = semantics.build(corpus, "counts", min_count=2)
    assert space.row("King ") == space.index["king"]
    assert space.row("king’s") == space.index["king's"]
    with pytest.raises(UnknownWordError, match=reason) as caught:
        space.neighbors(typed)
    assert caught.value.suggestions[:1] == suggestions


def test_every_word_of_a_phrase_or_a_list_counts():
    space = Space(["the", "not", "very", "happy", "he", "she", "man", "woman"], np.eye(8))
    assert space.terms("the Man, he") == ["the", "man", "he"]
    ranked = semantics.rank_words(space, "happy", ["not happy", "not very happy", "man"])
    assert_allclose(ranked["similarity"], [2**-0.5, 3**-0.5, 0])
    placed = semantics.word_axes(space, ["he", "she"], ["man, he", "woman, she"])
    assert_allclose(placed["x"], [-0.5, 0.5])


@pytest.mark.parametrize(
    ("options", "typed", "reason"),
    [
        ({"stop_words": ["not"]}, "not happy", "“not” was filtered out as a stop word"),
        ({"replacements": ["not="]}, "not happy", "“not” was replaced by nothing"),
        ({"numbers": "drop"}, "happy 1984", "“1984” was filtered out as a number"),
    ],
)
def test_a_phrase_with_a_filtered_word_is_refused(options, typed, reason):
    corpus = Corpus.from_texts("He was not happy in 1984.", options=TokenOptions(**options))
    with pytest.raises(UnknownWordError, match=reason):
        semantics.build(corpus, "counts").neighbors(typed)


def test_the_commas_of_a_list_are_not_its_words():
    space = Space(["a", "b", ","], np.eye(3), options=TokenOptions(punctuation=True))
    assert space.terms("a, b") == ["a", "b"]


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_vectors_are_read_only_but_not_copied(form):
    mine = form(np.eye(3) + 1)
    space = Space(list("abc"), mine, extras={"word_vectors": mine})
    assert space.extras["word_vectors"] is space.vectors
    for each in (space, copy.deepcopy(space)):
        with pytest.raises(ValueError, match="read-only"):
            each.vectors *= 2
        with pytest.raises(ValueError, match="read-only"):
            each.vectors[0, 0] = 2
    given, held = (m.data if space.is_sparse else m for m in (mine, space.vectors))
    assert given.flags.writeable and np.shares_memory(given, held)
    assert space.to_gensim().vectors.flags.writeable


def test_unsorted_cells_are_locked_by_the_first_query_without_a_copy():
    mine = sparse.csr_array(([1.0, 2, 3, 4], [1, 0, 1, 0], [0, 2, 4]))
    space = Space(["a", "b"], mine)
    assert space.similarity("a", "b", measure="dot") == 11
    assert np.shares_memory(space.vectors.data, mine.data) and space.vectors.T.max() == 4
    with pytest.raises(ValueError, match="read-only"):
        space.vectors *= 2


def test_new_vectors_leave_nothing_of_the_old(random_space):
    space = Space(random_space.words, abs(random_space.vectors))
    key, _, _ = space.key, semantics.word_atlas(space), space.neighbors("w0", measure="dice")
    space.vectors = random_space.vectors * 10
    fresh = Space(space.words, random_space.vectors * 10)
    pd.testing.assert_frame_equal(space.neighbors("w0"), fresh.neighbors("w0"))
    pd.testing.assert_frame_equal(semantics.word_atlas(space), semantics.word_atlas(fresh))
    assert space.key != key and "dice" not in space.measures


@pytest.mark.parametrize("form", [list, np.array, pd.DataFrame, sparse.coo_matrix])
def test_whole_numbers_work_as_vectors(form):
    rows = [[1, 0, 1], [0, 1, 1], [1, 0, 3], [0, 1, 3]]
    whole, floats = Space(list("abcd"), form(rows)), Space(list("abcd"), np.array(rows, float))
    pd.testing.assert_frame_equal(whole.analogy("a", "b", "c"), floats.analogy("a", "b", "c"))
    assert whole.analogy("a", "b", "c")["similarity"][0] > 0.9


@pytest.mark.parametrize("vectors", [np.eye(3), np.ones(2), [["x"], ["y"]]])
def test_vectors_that_do_not_fit_the_words_are_refused(vectors):
    with pytest.raises(InputError, match="for each word"):
        Space(["a", "b"], vectors)
