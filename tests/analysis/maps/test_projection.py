import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE, trustworthiness

import semantics
from semantics import Cancelled, InputError, Space
from semantics.analysis.maps.projection import project
from semantics.analysis.maps.tsne import affinities

RNG = np.random.default_rng(0)
BLOBS = np.repeat(RNG.normal(size=(6, 20)), 25, axis=0) + RNG.normal(size=(150, 20)) * 0.4


@pytest.mark.parametrize("shape", [(40, 6), (8, 30)])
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
    row = affinities(np.column_stack([np.cos(angles), np.sin(angles)]), 10).toarray()[0] * 100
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
