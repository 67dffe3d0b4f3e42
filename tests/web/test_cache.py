import numpy as np

from semantics.web.cache import MISSING, Cache, size_of


def test_the_least_recently_used_goes_first():
    cache = Cache(2_500, idle_seconds=999)
    cache.put("a", np.zeros(125))
    cache.put("b", np.zeros(125))
    cache.get("a")
    cache.put("c", np.zeros(125))
    assert [cache.get(key) is MISSING for key in "abc"] == [False, True, False]


def test_idle_results_go():
    cache = Cache(2_500, idle_seconds=0)
    assert cache.remember("a", lambda: 1) == 1
    assert cache.get("a") is MISSING


def test_size_looks_inside_objects(sparse_space):
    assert (
        size_of([sparse_space]) > sparse_space.vectors.data.nbytes + sparse_space.corpus.ids.nbytes
    )
