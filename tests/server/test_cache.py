import copy
import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import semantics
from server.cache import MISSING, Cache, key_of, size_of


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


def test_equal_calls_have_one_key_and_any_difference_gives_another(dense_space):
    def key(*args, **keywords):
        return key_of(semantics.word_map, args, keywords)

    word, table = "cat", pd.DataFrame({"key": ["a"], "n": [1]})
    assert key([word, word], a=1, b=2) == key(["cat", "".join("cat")], b=2, a=1)
    assert key(table) == key(table.copy())
    assert key(dense_space) == key(copy.copy(dense_space))
    big = np.zeros(100_000)
    changed = big.copy()
    changed[54_321] = 1
    different = [1, 1.0, True, "1", [1], big, changed, table, table.assign(n=2), dense_space]
    different += [replace(dense_space, corpus=None), replace(dense_space, name="Renamed")]
    assert len({key(value) for value in different}) == len(different)
    assert key_of(dense_space.neighbors, ["cat"]) != key_of(dense_space.vector, ["cat"])
    with pytest.raises((pickle.PicklingError, AttributeError)):
        key_of(lambda: word)
