import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE, trustworthiness
from sklearn.neighbors import NearestNeighbors
from threadpoolctl import threadpool_limits

import semantics
from semantics import Cancelled, InputError, Space
from semantics.analysis.maps import projection
from semantics.analysis.maps.barnes_hut import Tree, tree_forces
from semantics.analysis.maps.projection import project, true_neighbors
from semantics.analysis.maps.tsne import affinities, exact_forces

RNG = np.random.default_rng(0)
BLOBS = np.repeat(RNG.normal(size=(6, 20)), 25, axis=0) + RNG.normal(size=(150, 20)) * 0.4


@pytest.mark.parametrize("shape", [(40, 6), (8, 30), (90, 4)])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_pca_equals_scikit_learns(shape, form):
    vectors = np.random.default_rng(1).random(shape)
    ours, theirs = project(form(vectors)), PCA(2).fit(vectors)
    assert_allclose(np.abs(ours.points), np.abs(theirs.transform(vectors)), atol=1e-6)
    assert ours.variance == pytest.approx(theirs.explained_variance_ratio_.sum())


@pytest.mark.parametrize("method", ["pca", "mds"])
def test_a_plane_is_kept_whole(method):
    flat = np.random.default_rng(2).normal(size=(30, 2)) @ np.linalg.qr(BLOBS[:9, :2])[0].T
    result = project(flat, method)
    assert_allclose(pdist(result.points), pdist(flat), atol=1e-5)
    assert result.faithfulness == 1


@pytest.mark.parametrize("dimensions", [2, 3])
def test_tsne_is_as_trustworthy_as_scikit_learns(dimensions):
    points = project(BLOBS, "tsne", dimensions).points
    theirs = TSNE(dimensions, random_state=0, method="exact", max_iter=400).fit_transform(BLOBS)
    assert trustworthiness(BLOBS, points) > trustworthiness(BLOBS, theirs) - 0.005
    assert (points == project(BLOBS, "tsne", dimensions).points).all()


def test_affinities_have_the_perplexity_asked_for():
    angles = np.arange(100) * 2 * np.pi / 100  # on a circle, P is symmetric to begin with
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    row = affinities(*true_neighbors(circle, 30), 10).toarray()[0] * 100
    assert np.exp(-(row[row > 0] * np.log(row[row > 0])).sum()) == pytest.approx(10, rel=0.01)


@pytest.mark.parametrize("method", ["pca", "tsne", "mds"])
@pytest.mark.parametrize(
    "vectors", [np.ones((9, 4)), np.eye(2), np.eye(4), BLOBS[:6, :1], np.eye(3).repeat(3, 0)]
)
def test_degenerate_input_stays_finite(method, vectors):
    assert np.isfinite(project(vectors, method, 3).points).all()


def test_cancel_and_limits():
    def stop(done, step):
        raise Cancelled

    with pytest.raises(Cancelled):
        project(BLOBS, "tsne", progress=stop)
    with pytest.raises(InputError, match="2 to 1,000"):
        project(np.ones((1_001, 2)), "mds")


def test_custom_axes():
    space = Space(
        ["man", "woman", "aunt", "rock"], np.array([[1, 0, 0], [0, 1, 0], [0, 2, 0], [0, 0, 3.0]])
    )
    table = semantics.word_axes(space, ["aunt", "rock", "man"], ["man", "woman"])
    assert table["word"].tolist() == ["man", "rock", "aunt"]
    assert_allclose(table["x"], [-(0.5**0.5), 0, 0.5**0.5])


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_true_neighbors_equal_scikit_learns(form):
    distances, expected = NearestNeighbors(n_neighbors=5).fit(BLOBS).kneighbors()
    near, squares = true_neighbors(form(BLOBS), 5)
    assert (near == expected).all()
    assert_allclose(squares, distances**2)


def test_a_search_by_cells_finds_nearly_all(monkeypatch):
    monkeypatch.setattr(projection, "_REACH", 700)
    rng = np.random.default_rng(3)
    vectors = rng.normal(size=(30, 12)).repeat(100, 0) + rng.normal(size=(3_000, 12)) * 0.5
    exact, found = (true_neighbors(vectors, 10, sketch=s)[0] for s in (None, vectors))
    assert (exact[:, :, None] == found[:, None]).sum() / exact.size > 0.95


@pytest.mark.parametrize("dimensions", [2, 3])
def test_the_tree_repels_as_all_pairs_do(dimensions):
    y = np.zeros((1_003, 3), np.float32)
    y[:, :dimensions] = np.random.default_rng(4).normal(size=(1_003, dimensions)) * 15
    tree = Tree(len(y))
    tree.follow(y)
    for share in range(3):
        tree.repel(share, 3)
    offsets = y[:, None] - y
    w = 1 / (1 + (offsets**2).sum(axis=2))
    push = np.einsum("ij,ijk->ik", w**2, offsets)
    assert np.linalg.norm(tree.push - push) < 0.03 * np.linalg.norm(push)
    assert tree.sums.sum() == pytest.approx(w.sum() - len(y), rel=0.03)


@pytest.mark.parametrize("room", [1e-20, 0.15])
def test_small_and_large_maps_feel_the_forces_of_the_formula(room):
    y = np.random.default_rng(4).normal(size=(300, 3)).astype(np.float32) * 4
    p = affinities(*true_neighbors(y, 15), 10)
    offsets = (y[:, None] - y).astype(float)
    squares = (offsets**2).sum(axis=2)
    w = 1 / (1 + squares)
    pull = np.einsum("ij,ijk->ik", p.toarray() * w * squares / (room + squares), offsets)
    push = np.einsum("ij,ijk->ik", w**2, offsets) / (w.sum() - len(y))
    exact, approximate = exact_forces(p, y, room), tree_forces(p, None)(y, room)
    for found, wanted, error in zip(
        [*exact, *approximate], [pull, push] * 2, [1e-4, 1e-4, 1e-4, 0.03], strict=True
    ):
        assert np.linalg.norm(found - wanted) < error * np.linalg.norm(wanted)


@pytest.mark.parametrize("method", ["pca", "tsne"])
def test_faithfulness_is_the_share_of_neighbors_kept(method):
    flat = project(BLOBS, method)
    true, shown = (
        NearestNeighbors(n_neighbors=10).fit(x).kneighbors()[1] for x in (BLOBS, flat.points)
    )
    shared = [len(set(a) & set(b)) for a, b in zip(true, shown, strict=True)]
    assert flat.faithfulness == pytest.approx(np.mean(shared) / 10)


def test_a_phrase_is_one_point_and_the_vocabulary_skips_empty_rows():
    space = Space(["new", "york", "rock", "void"], np.eye(4, 3))
    assert semantics.word_map(space, ["New York", "Rock"])["word"].tolist() == ["New York", "rock"]
    assert semantics.word_map(space, space.words, "tsne")["word"].tolist() == space.words[:3]


def test_a_map_is_the_same_however_many_threads_blas_has():
    space, maps = semantics.ready_made(), []
    for threads in (1, 2):
        with threadpool_limits(threads, "blas"):
            maps.append(semantics.word_map(space, space.words[300:348], "tsne"))
    assert maps[0].equals(maps[1])
