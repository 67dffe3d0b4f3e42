import dataclasses

import pytest
from numpy.testing import assert_allclose

import semantics
from semantics.models.associations import associations, strongest_contexts


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"window": 3, "side": "left", "distance": "harmonic", "subsample": 0.01, "seed": 4},
        {"smoothing": 0.5, "add_k": 2, "shift": 1.5, "max_words": 25},
    ],
)
def test_a_dense_model_gives_the_rows_of_the_table_it_came_from(planted, settings):
    ppmi, svd = (semantics.build(planted, method, **settings) for method in ("ppmi", "svd"))
    for row in (0, 7, 20):
        found = associations(svd, [row])
        assert found.contexts == ppmi.contexts
        assert_allclose(found.ppmi, ppmi.vectors[[row]].toarray()[0], atol=1e-6)


def test_counts_by_hand():
    space = semantics.build(semantics.Corpus.from_texts(["a b a c"]), "cbow", window=1)
    assert associations(space, [space.row("a")]).counts.tolist() == [0, 2, 1]
    assert associations(space, [space.row("b"), space.row("c")]).counts.tolist() == [3, 0, 0]


def test_stored_contexts_are_the_strongest_of_the_counted_ones(planted, dense_space):
    extras = strongest_contexts(dense_space, planted)
    bare = dataclasses.replace(dense_space, corpus=None, extras=extras)
    for row in (0, 7, 30):
        stored, counted = (associations(space, [row]) for space in (bare, dense_space))
        kept = stored.counts > 0
        assert kept[counted.ppmi.argmax()]
        assert_allclose(stored.counts[kept], counted.counts[kept], rtol=1e-3)
        assert_allclose(stored.ppmi[kept], counted.ppmi[kept], atol=1e-3)
