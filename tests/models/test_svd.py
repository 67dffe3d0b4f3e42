import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.linalg import svds

import semantics
from semantics.core import svd
from semantics.errors import InputError
from semantics.models import counts
from semantics.models.counts import truncated_svd
from semantics.progress import Cancelled


@pytest.fixture(autouse=True)
def compiled(monkeypatch):
    """Even matrices of the size that these tests use go through the compiled products."""
    monkeypatch.setattr(counts, "_FEW_PRODUCTS", 0)


@pytest.fixture(scope="module")
def large():
    """Too large for the exact path: twelve planted blocks over noise, in several pieces of work."""
    random = np.random.default_rng(0)
    noise = sparse.random_array((4_500, 3_000), density=0.002, rng=random)
    blocks = [sparse.random_array((375, 250), density=0.05 + i / 99, rng=random) for i in range(12)]
    return sparse.csr_array(noise + sparse.block_diag(blocks))


def test_a_small_matrix_by_hand():
    u, s, vt = truncated_svd(np.array([[0, -2], [3, 0], [0, 0]]), 5)
    np.testing.assert_allclose(s, [3, 2])
    np.testing.assert_allclose(u, [[0, 1], [1, 0], [0, 0]], atol=1e-12)
    np.testing.assert_allclose(vt, [[1, 0], [0, -1]], atol=1e-12)


@pytest.mark.parametrize("shape", [(1, 1), (1, 6), (6, 1), (9, 5), (5, 9)])
def test_small_matrices_are_exact(shape):
    matrix = np.random.default_rng(1).normal(size=shape)
    for form in (matrix, sparse.coo_array(matrix)):
        u, s, vt = truncated_svd(form, 9)
        np.testing.assert_allclose(u * s @ vt, matrix, atol=1e-12)


@pytest.mark.parametrize("form", [sparse.csr_array, sparse.csc_matrix, sparse.csr_array.toarray])
def test_large_matrices_agree_with_arpack(large, form):
    u, s, vt = truncated_svd(form(large), 12)
    true_u, true_s, true_vt = svds(large, 12, random_state=0)
    clear = slice(10)  # the last two are barely above the noise, where iteration is slow
    np.testing.assert_allclose(s[clear], true_s[::-1][clear], rtol=2e-3)
    assert np.abs(np.sum(u * true_u[:, ::-1], axis=0))[clear].min() > 0.99
    assert np.abs(np.sum(vt * true_vt[::-1], axis=1))[clear].min() > 0.99
    assert np.sum(s**2) > 0.995 * np.sum(true_s**2)
    np.testing.assert_allclose(u.T @ u, np.eye(12), atol=1e-4)
    np.testing.assert_allclose(large @ vt.T, u * s, atol=1e-4)


def test_threads_change_nothing_and_seeds_keep_the_signs(large):
    one, eight = (truncated_svd(large, 5, seed=1, threads=threads) for threads in (1, 8))
    for a, b in zip(one, eight, strict=True):
        np.testing.assert_array_equal(a, b)
    assert np.sum(one[0] * truncated_svd(large, 5, seed=2)[0], axis=0).min() > 0.99


@pytest.mark.parametrize("rank", [3, 400])
def test_the_top_of_a_small_matrix_is_that_of_the_whole_svd(rank):
    random = np.random.default_rng(0)
    matrix = random.normal(size=(350, rank)) @ random.normal(size=(rank, 400))
    (u, s, vt), (whole_u, whole_s, whole_vt) = (
        decompose(matrix, 8) for decompose in (truncated_svd, svd.truncated_svd)
    )
    np.testing.assert_allclose(u * s, whole_u * whole_s, atol=1e-7)
    np.testing.assert_allclose(vt[:rank], whole_vt[:rank], atol=1e-7)


def test_little_work_gives_the_same_without_compiled_code(large, monkeypatch):
    twins = truncated_svd(large, 12)
    monkeypatch.setattr(counts, "_FEW_PRODUCTS", np.inf)
    for twin, plain in zip(twins, truncated_svd(large, 12), strict=True):
        assert twin.dtype == plain.dtype
        np.testing.assert_allclose(twin, plain, atol=1e-3)


@pytest.mark.parametrize("few", [0, np.inf])
@pytest.mark.parametrize("rank", [0, 1, 3])
def test_dimensions_that_a_large_matrix_lacks_are_zero(rank, few, monkeypatch):
    monkeypatch.setattr(counts, "_FEW_PRODUCTS", few)
    random = np.random.default_rng(0)
    matrix = random.normal(size=(1_500, rank)) @ random.normal(size=(rank, 1_200))
    u, s, vt = truncated_svd(matrix, 8)
    assert np.count_nonzero(s > 1e-6 * s[0]) == rank
    np.testing.assert_allclose(u * s @ vt, matrix, atol=1e-3)


def test_progress_rises_and_can_cancel(large):
    seen = []

    def progress(done, step):
        seen.append(done)
        if done > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        truncated_svd(large, 5, threads=1, progress=progress)
    assert seen == sorted(seen) and seen[-1] < 0.7


def test_too_much_memory_is_refused():
    with pytest.raises(InputError, match="fewer dimensions"):
        truncated_svd(sparse.csr_array((2_000, 3_000_000)), 500)


def test_emphasis_weighs_each_row_by_its_count(planted, sparse_space):
    space = semantics.build(planted, "svd", dimensions=4, emphasis=0.5, exponent=1)
    u, s, _ = np.linalg.svd(sparse_space.vectors.toarray() * np.sqrt(space.counts)[:, None])
    np.testing.assert_allclose(abs(space.vectors), abs(u[:, :4] * s[:4]), atol=1e-3)


@pytest.mark.parametrize("form", [sparse.csr_array, sparse.csr_array.toarray])
def test_the_compiled_products_give_the_cores_answer(large, form):
    matrix, k = form(large), 16 - svd.SPARE  # so that the twin adds no directions of its own
    assert not svd.is_small(matrix)
    for twin, plain in zip(truncated_svd(matrix, k), svd.truncated_svd(matrix, k), strict=True):
        np.testing.assert_allclose(twin, plain, atol=1e-4)
