import numpy as np
import pytest
from scipy import sparse
from sklearn.neighbors import NearestNeighbors

from semantics.core.similarity import unit_rows
from semantics.measures import nearest_rows

UNIT = unit_rows(np.random.default_rng(0).normal(size=(300, 8)))


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_nearest_rows_equal_scikit_learns(form):
    distances, expected = NearestNeighbors(n_neighbors=5, metric="cosine").fit(UNIT).kneighbors()
    found, cosines = nearest_rows(form(UNIT), 5)
    assert (found == expected).all()
    np.testing.assert_allclose(cosines, 1 - distances)


def test_rows_search_others_and_skip_what_they_are_told():
    found, _ = nearest_rows(UNIT[:2], 9, UNIT[:3], skip=np.array([0, -1]))
    assert sorted(found[0]) == [1, 2] and found[1, 0] == 1
    assert nearest_rows(UNIT[:1], 3)[0].shape == (1, 0)
