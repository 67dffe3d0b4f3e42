import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from semantics._fast.tiles import WIDTH, padded_zeros
from semantics.models.word2vec.fast_step import MOST_WORDS, step, take_loss, work_space


def run_step(vectors, words, contexts, rate):
    """contexts[0] is the true one. Returns the loss, the vectors after, and the whole table."""
    rows, dimensions = np.shape(vectors)
    table = padded_zeros(rows, dimensions)
    table[:, :dimensions] = vectors
    work = work_space(dimensions, len(contexts) - 1)
    work[0].flat[: len(contexts)] = contexts
    step(table, np.array(words, np.uint32), rate, *work)
    return take_loss(work[-1]), table[:, :dimensions], table


def test_a_step_by_hand():
    # w·c = 0.5 and w·n = -1, so the errors are 1 - σ(0.5) = 0.377541 and -σ(-1) = -0.268941.
    loss, after, _ = run_step([[1, 0], [0.5, 1], [-1, 2]], [0], [1, 2], rate=0.1)
    assert loss == pytest.approx(0.474077 + 0.313262, abs=1e-5)
    expected = [[1.045771, -0.016034], [0.537754, 1], [-1.026894, 2]]
    np.testing.assert_allclose(after, expected, atol=1e-5)


@given(st.integers(1, 70), st.integers(1, MOST_WORDS), st.integers(1, 20), st.integers(0, 99))
def test_a_step_equals_three_matrix_products(dimensions, n, negatives, seed):
    random = np.random.default_rng(seed)
    vectors = random.normal(size=(30, dimensions)) * 1.5 / dimensions**0.25
    words = random.integers(5, size=n)  # with repeats
    contexts = 5 + random.choice(25, 1 + negatives, replace=negatives < 6)
    loss, after, table = run_step(vectors, words, contexts, rate=0.05)

    scores, signs = vectors[words] @ vectors[contexts].T, np.r_[1, -np.ones(negatives)]
    errors = 0.05 * signs * expit(-signs * scores)
    expected = vectors.copy()
    np.add.at(expected, words, errors @ vectors[contexts])
    np.add.at(expected, contexts, errors.T @ vectors[words])
    np.testing.assert_allclose(after, expected, atol=1e-5)
    assert loss == pytest.approx(np.logaddexp(0, -signs * scores).sum(), rel=1e-3, abs=1e-5)
    assert not table[:, dimensions:].any()


def test_extreme_scores_stay_finite():
    vectors = np.r_[[[30.0]], [[-30.0]], np.full((50, 1), 30.0)]
    loss, after, _ = run_step(vectors, [0] * MOST_WORDS, range(1, 52), rate=0.001)
    assert 15 * 510 < loss < 17 * 510  # scores are clipped at 16
    assert np.isfinite(after).all()


def test_padded_rows_start_on_cache_lines():
    for columns in (1, WIDTH, 100):
        table = padded_zeros(3, columns)
        assert table.ctypes.data % 64 == 0 and table.strides[0] % 64 == 0
        assert columns <= table.shape[1] < columns + WIDTH
