import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.feature_extraction.text import CountVectorizer

import semantics
from semantics import Corpus, InputError
from semantics._fast import windows
from semantics.limits import Limits
from semantics.models import counts as counting
from semantics.models.associations import associations

SENTENCES = st.lists(
    st.lists(st.sampled_from("abcdefg"), min_size=1, max_size=9), min_size=1, max_size=6
)


@given(
    SENTENCES,
    st.integers(1, 4),
    st.sampled_from(["both", "left", "right"]),
    st.sampled_from(["flat", "linear", "harmonic"]),
    st.integers(1, 2),
)
def test_counts_equal_a_plain_loop(sentences, window, side, distance, min_count):
    corpus = Corpus.from_texts([" ".join(" ".join(words) + "!" for words in sentences)])
    size = corpus.vocabulary_size(min_count)
    expected = np.zeros((len(corpus.words),) * 2)
    for words in sentences:
        for i, word in enumerate(words):
            for j, context in enumerate(words):
                d = abs(i - j)
                if 0 < d <= window and side in ("both", "left" if j < i else "right"):
                    weight = {"flat": 1, "linear": 1 - (d - 1) / window, "harmonic": 1 / d}
                    expected[corpus.index[word], corpus.index[context]] += weight[distance]
    assume(size > 1 and expected[:size, :size].any())
    settings = {"window": window, "side": side, "distance": distance, "min_count": min_count}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(windows, "_BATCH", 24)
        for few in (0, 10**6):  # compiled, then plain
            patch.setattr(counting, "_FEW_PAIRS", few)
            corpus.cache.clear()
            space = semantics.build(corpus, "counts", **settings)
            assert_allclose(space.vectors.toarray(), expected[:size, :size])


def test_windows_stop_at_document_ends():
    space = semantics.build(Corpus.from_texts(["a b", "c d"]), "counts", window=5)
    assert space.vectors.toarray().tolist() == [
        [0, 1, 0, 0],
        [1, 0, 0, 0],
        [0, 0, 0, 1],
        [0, 0, 1, 0],
    ]


def test_document_counts_equal_scikit_learns(planted):
    space = semantics.build(planted, "counts", contexts="documents")
    texts = [planted.text(i) for i in range(len(planted.metadata))]
    expected = CountVectorizer(vocabulary=space.words).transform(texts).T
    assert (space.vectors != expected).nnz == 0
    assert space.contexts == planted.metadata["name"].tolist()


def test_subsampling_thins_frequent_words_and_repeats(planted):
    def total(**settings):
        planted.cache.clear()
        return semantics.build(planted, "counts", **settings).vectors[[0]].sum()

    assert total(subsample=0.01, seed=1) == total(subsample=0.01, seed=1) < total() / 2
    assert total(subsample=0.01, seed=1) != total(subsample=0.01, seed=2)


def test_a_second_model_reuses_the_counts_and_leaves_them_alone(planted, monkeypatch):
    first = semantics.build(planted, "counts", window=3).vectors.toarray()
    monkeypatch.setattr(counting, "count_windows", None)
    for method in ("ppmi", "svd", "ttest"):
        semantics.build(planted, method, window=3, distance="flat", subsample=0)
    assert (semantics.build(planted, "counts", window=3).vectors.toarray() == first).all()


def test_too_many_cells_are_refused(planted):
    with pytest.raises(InputError, match="shorter window"):
        semantics.build(planted, "ppmi", window=7, limits=Limits(sparse_cells=10))


@pytest.mark.parametrize("repeats", [1, 200])  # counted plainly, and compiled
def test_a_window_may_cross_sentences_but_not_documents(repeats):
    corpus = Corpus.from_texts(["Red fox. Blue jay.", "Green frog."] * repeats)
    for within, met in [("sentence", 0), ("document", repeats)]:
        space = semantics.build(corpus, "counts", window=1, within=within)
        fox, blue, jay, green = (space.index[word] for word in ("fox", "blue", "jay", "green"))
        assert (space.vectors[fox, blue], space.vectors[jay, green]) == (met, 0)
        assert associations(space, [fox]).counts[blue] == met
