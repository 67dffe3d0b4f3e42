import numpy as np
from numpy.testing import assert_array_equal
from scipy import sparse

import semantics
from semantics.models import glove


def test_a_seed_repeats_the_vectors_on_any_number_of_threads(planted, monkeypatch):
    monkeypatch.setattr(glove, "_FEW_CELLS", 0)
    monkeypatch.setattr("semantics.models.methods.processors", lambda: 8)
    a, b, c = (
        semantics.build(planted, "glove", epochs=4, seed=seed, threads=threads)
        for seed, threads in [(1, 1), (1, 5), (2, 5)]
    )
    assert_array_equal(a.vectors, b.vectors)
    assert not np.array_equal(a.vectors, c.vectors)
    losses = a.recipe["losses"]
    assert losses == b.recipe["losses"] == sorted(losses, reverse=True) and len(losses) == 4


def test_defaults_find_planted_topics():
    random = np.random.default_rng(0)
    topic = random.integers(5, size=(3_000, 1))
    topic = np.where(random.random((3_000, 8)) < 0.4, random.integers(5, size=(3_000, 8)), topic)
    lines = [" ".join(f"t{t}w{random.integers(12)}" for t in line) for line in topic]
    space = semantics.build(semantics.Corpus.from_texts(lines), "glove")
    assert all(space.neighbors(word, 1)["word"].item()[:2] == word[:2] for word in space.words)


def test_sampled_zeros_leave_the_counts_as_they_are():
    random = np.random.default_rng(0)
    counts = random.poisson(0.15, (40, 40)) / 4
    counts[3], counts[:, 5] = 0, 0
    cells = glove.with_zeros(sparse.csr_array(counts), 1, random)
    assert_array_equal(cells.data, counts[cells.row, cells.col])
    assert np.count_nonzero(cells.data) == np.count_nonzero(counts)
    assert 50 <= np.count_nonzero(cells.data == 0) <= np.count_nonzero(counts)
    assert 3 not in cells.row and 5 not in cells.col
