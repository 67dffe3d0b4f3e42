"""The compiled training steps, on tiles and as plain loops, against the core."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.special import expit

from semantics._fast import plain_steps, steps
from semantics._fast.compiled import WIDTH, padded_zeros
from semantics._fast.steps import MOST_WORDS, take_loss, work_space
from semantics.core import glove, word2vec

both = pytest.mark.parametrize("loops", [steps.loops, plain_steps], ids=["chosen", "plain"])


def run_step(loops, vectors, words, contexts, rate, cbow=False):
    """contexts[0] is the true one. Returns the loss, the vectors after, and the whole table."""
    rows, dimensions = np.shape(vectors)
    table = padded_zeros(rows, dimensions)
    table[:, :dimensions] = vectors
    work = work_space(dimensions, len(contexts) - 1)
    work[0].flat[: len(contexts)] = contexts
    (loops.cbow_step if cbow else loops.skipgram_step)(table, np.uint32(words), rate, work)
    return take_loss(work[-1]), table[:, :dimensions], table


@both
def test_a_step_by_hand(loops):
    # w·c = 0.5 and w·n = -1, so the errors are 1 - σ(0.5) = 0.377541 and -σ(-1) = -0.268941.
    loss, after, _ = run_step(loops, [[1, 0], [0.5, 1], [-1, 2]], [0], [1, 2], rate=0.1)
    assert loss == pytest.approx(0.474077 + 0.313262, abs=1e-5)
    expected = [[1.045771, -0.016034], [0.537754, 1], [-1.026894, 2]]
    np.testing.assert_allclose(after, expected, atol=1e-5)


@both
@pytest.mark.parametrize("cbow", [False, True])
@given(st.integers(1, 70), st.integers(1, MOST_WORDS), st.integers(1, 20), st.integers(0, 99))
def test_a_step_equals_three_matrix_products(loops, cbow, dimensions, n, negatives, seed):
    random = np.random.default_rng(seed)
    vectors = random.normal(size=(30, dimensions)) * 1.5 / dimensions**0.25
    words = random.integers(5, size=n)  # with repeats
    contexts = 5 + random.choice(25, 1 + negatives, replace=negatives < 6)
    loss, after, table = run_step(loops, vectors, words, contexts, 0.05, cbow)

    inputs = vectors[words].mean(axis=0, keepdims=True) if cbow else vectors[words]
    scores, signs = inputs @ vectors[contexts].T, np.r_[1, -np.ones(negatives)]
    errors = 0.05 * signs * expit(-signs * scores)
    expected = vectors.copy()
    np.add.at(expected, words, errors @ vectors[contexts])
    np.add.at(expected, contexts, errors.T @ inputs)
    np.testing.assert_allclose(after, expected, atol=1e-5)
    assert loss == pytest.approx(np.logaddexp(0, -signs * scores).sum(), rel=1e-3, abs=1e-5)
    assert not table[:, dimensions:].any()


@both
def test_extreme_scores_stay_finite(loops):
    vectors = np.r_[[[30.0]], [[-30.0]], np.full((50, 1), 30.0)]
    loss, after, _ = run_step(loops, vectors, [0] * MOST_WORDS, range(1, 52), rate=0.001)
    assert 15 * 510 < loss < 17 * 510  # scores are clipped at 16
    assert np.isfinite(after).all()


def test_padded_rows_start_on_cache_lines():
    for columns in (1, WIDTH, 100):
        table = padded_zeros(3, columns)
        assert table.ctypes.data % 64 == 0 and table.strides[0] % 64 == 0
        assert columns <= table.shape[1] < columns + WIDTH


@both
@pytest.mark.parametrize(
    ("noise", "rate"), [([4, 0, 5], 0.3), ([4, 0, 4, 5, 2], 0.3), ([4, 0, 4, 5, 2, 0, 4], 0.001)]
)
def test_the_word2vec_step_is_the_cores(loops, noise, rate):
    """A second tile sees the first one's updates, which matters little only at a small rate."""
    w, c = np.random.default_rng(1).normal(size=(2, 6, 3))
    loss, after, _ = run_step(loops, np.vstack([w, c]), [1], 6 + np.array([2, *noise]), rate)
    p = word2vec.predict(w, c, [1], 2, np.array(noise))
    word2vec.learn(w, c, [1], p, rate)
    assert_allclose(after, np.vstack([w, c]), atol=1e-5)
    assert_allclose(loss, p.loss, rtol=1e-5 if len(noise) < 6 else rate)


@both
@pytest.mark.parametrize("d", [3, 16, 50])
def test_the_glove_step_is_the_cores(loops, d, monkeypatch):
    fit_cells = steps.fit_cells
    if loops is plain_steps:  # not compiled, since its machine code holds the chosen loops
        fit_cells = fit_cells.py_func
        monkeypatch.setattr(steps, "dot", loops.dot)
        monkeypatch.setattr(steps, "adagrad", loops.adagrad)
    random = np.random.default_rng(d)
    words, contexts = random.integers(4, size=(2, 20), dtype=np.int32) + np.int32([[0], [4]])
    cells = words, contexts, *random.random((2, 20), np.float32)
    table, squares, biases = (padded_zeros(8, columns) for columns in (d, d, 2))
    table[:, :d], squares[:], biases[:, 1] = random.normal(size=(8, d)) / 2, 1, 1

    model = glove.Model(table[:, :d].astype(float), np.zeros(8), np.ones((8, d)), np.ones(8))
    loss = sum(glove.step(model, *cell, 0.05) for cell in zip(*cells, strict=True))
    found = fit_cells(*cells, table, squares, biases, np.float32(0.05))
    assert found == pytest.approx(loss, rel=1e-4)
    assert_allclose(table[:, :d], model.vectors, atol=1e-4)
    assert_allclose(biases[:, 0], model.biases, atol=1e-4)
    assert not table[:, d:].any()


@both
def test_rows_are_copied_added_and_multiplied_between_tables(loops):
    a, b = padded_zeros(2, 40), padded_zeros(3, 40)
    b[:] = np.random.default_rng(0).normal(size=b.shape)
    loops.copy_row(a, 1, b, 2)
    loops.add_row(a, 1, -0.5, b, 0)
    assert_allclose(a, [0 * b[0], b[2] - b[0] / 2], atol=1e-6)
    assert loops.dot(a, 1, b, 1) == pytest.approx(a[1] @ b[1], abs=1e-5)
