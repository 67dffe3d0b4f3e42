"""The worked examples of the lectures."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose
from scipy import sparse

import semantics
from semantics import Space
from semantics.core import ppmi as weighting


def table(words, rows):
    return Space(words.split(), sparse.csr_array(np.array(rows, float)), {"method": "counts"})


FRUIT = table(
    "apricot pineapple digital information",
    [[0, 0, 1, 0, 1], [0, 0, 1, 0, 1], [2, 1, 0, 1, 0], [1, 6, 0, 4, 0]],
)
PLAYS = table(
    "battle soldier fool clown", [[1, 1, 8, 15], [2, 2, 12, 36], [37, 58, 1, 5], [6, 117, 0, 0]]
)
TITLES = table(
    "human interface computer user system response time EPS survey trees graph minors",
    [
        list(map(int, row))
        for row in """100100000 101000000 110000000 011010000 011200000 010010000 010010000
        001100000 010000001 000001110 000000111 000000011""".split()  # noqa: SIM905
    ],
)


@pytest.mark.parametrize(
    ("settings", "fruit", "digital", "data", "result"),
    [
        ({"smoothing": 1.0}, 2.248, 1.663, 0.566, 0.467),
        ({"smoothing": 0.75}, 1.982, 1.544, 0.752, 0.531),
        ({"smoothing": 1.0, "add_k": 2}, 0.561, 0.616, 0.583, 0.375),
        ({"smoothing": 1.0, "shift": 2}, 1.248, 0.663, 0, 0),
    ],
)
def test_ppmi(settings, fruit, digital, data, result):
    expected = [[0, 0, fruit, 0, fruit]] * 2 + [[digital, 0, 0, 0, 0], [0, data, 0, result, 0]]
    space = semantics.build(FRUIT, "ppmi", **settings)
    assert space.is_sparse
    assert_allclose(space.vectors.toarray(), expected, atol=6e-4)


def test_cosines():
    small = table("apricot digital information", [[2, 0], [0, 1], [1, 6]])
    assert small.similarity("apricot", "information") == pytest.approx(0.164, abs=6e-4)
    assert small.similarity("digital", "information") == pytest.approx(0.986, abs=6e-4)
    assert small.similarity("apricot", "digital") == 0
    pairs = [("battle", "soldier"), ("fool", "clown"), ("battle", "fool")]
    assert_allclose([PLAYS.similarity(*pair) for pair in pairs], [0.986, 0.867, 0.151], atol=6e-4)
    plays = table("ayli night caesar henry", PLAYS.vectors.toarray().T)
    assert plays.similarity("caesar", "henry") == pytest.approx(0.980, abs=6e-4)


def test_lsa():
    raw = {"local_weight": "raw", "global_weight": "none", "exponent": 1}
    full = semantics.build(TITLES, "lsa", dimensions=9, **raw)
    expected = [3.341, 2.542, 2.354, 1.645, 1.505, 1.306, 0.846, 0.560, 0.364]
    assert_allclose(np.linalg.norm(full.vectors, axis=0), expected, atol=6e-4)
    ws, x = semantics.build(TITLES, "lsa", dimensions=2, **raw).vectors, TITLES.vectors.toarray()
    rebuilt = ws @ np.linalg.lstsq(ws, x)[0]
    assert_allclose(np.corrcoef(x)[0, [3, 11]], [-0.378, -0.286], atol=6e-4)
    assert_allclose(np.corrcoef(rebuilt)[0, [3, 11]], [0.939, -0.831], atol=6e-4)
    dropped = semantics.build(TITLES, "lsa", dimensions=2, drop=1, **raw | {"exponent": 0.5})
    assert_allclose(np.linalg.norm(dropped.vectors, axis=0) ** 2, expected[1:3], atol=6e-4)


def test_ttest():
    counts = table("a b c d", [[1, 4, 3, 0], [2, 43, 7, 12], [5, 6, 19, 0], [1, 11, 1, 4]])
    first = semantics.build(counts, "ttest").vectors.toarray()[0]
    assert_allclose(first, [0.04655, -0.01337, 0.06346, -0.09507], atol=6e-6)


def test_tfidf_and_entropy():
    weights = semantics.build(PLAYS, "tfidf").vectors.toarray()
    assert_allclose(
        weights, [[0] * 4] * 3 + [[6 * np.log10(2), 117 * np.log10(2), 0, 0]], rtol=1e-6
    )
    counts = table("once even half", [[7, 0, 0, 0], [3, 3, 3, 3], [1, 1, 0, 0]]).vectors
    logged = weighting.tfidf(counts, local_weight="log", global_weight="entropy").toarray()
    assert_allclose(logged, [[3, 0, 0, 0], [0, 0, 0, 0], [0.5, 0.5, 0, 0]], atol=1e-9)


@given(arrays(int, (4, 5), elements=st.integers(0, 9)), st.floats(0, 1), st.sampled_from([0, 0.5]))
def test_ppmi_equals_the_dense_formula(counts, smoothing, add_k):
    counts[0, 0] += 1
    x = counts + add_k
    context = np.where(x.sum(0) > 0, x.sum(0) ** smoothing, 0)
    with np.errstate(all="ignore"):
        expected = np.log2(x / x.sum(1, keepdims=True) / (context / context.sum()))
    found = weighting.ppmi(sparse.csr_array(counts.astype(float)), smoothing=smoothing, add_k=add_k)
    assert_allclose(found.toarray(), np.where(expected > 0, expected, 0), atol=1e-9)


@pytest.mark.parametrize("weigh", [weighting.ppmi, weighting.ttest])
@pytest.mark.parametrize("batch", [1, 7, 50])
def test_the_batch_size_changes_nothing(weigh, batch, monkeypatch):
    counts = np.random.default_rng(0).poisson(0.8, (20, 12)).astype(float)
    counts[[0, 9, 19]] = 0
    whole = weigh(sparse.csr_array(counts)).toarray()
    monkeypatch.setattr(weighting, "_BATCH", batch)
    assert_allclose(weigh(sparse.csr_array(counts)).toarray(), whole)
