import numpy as np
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


def test_a_phrase_stands_for_its_content_words():
    space = semantics.ready_made()
    assert space.terms("the King of France") == ["king", "france"]
    assert space.terms("of the") == ["of", "the"]
    assert not {"in", "and", "which"} & set(space.neighbors("the king of france")["word"])
