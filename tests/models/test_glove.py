import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import semantics
from semantics._fast.adagrad import fit_cells
from semantics._fast.tiles import padded_zeros
from semantics.models import glove


@pytest.mark.parametrize("d", [3, 16, 50])
def test_steps_equal_plain_adagrad(d):
    random = np.random.default_rng(d)
    words, contexts = random.integers(4, size=(2, 20), dtype=np.int32) + np.int32([[0], [4]])
    targets, weights = random.random((2, 20), np.float32)
    table, squares, biases = (padded_zeros(8, columns) for columns in (d, d, 2))
    table[:, :d], squares[:], biases[:, 1] = random.normal(size=(8, d)) / 2, 1, 1

    v, v2, b, b2, loss = table[:, :d].astype(float), np.ones((8, d)), np.zeros(8), np.ones(8), 0
    for w, c, target, weight in zip(words, contexts, targets, weights, strict=True):
        miss = v[w] @ v[c] + b[w] + b[c] - target
        loss += weight * miss**2 / 2
        steps = 0.05 * weight * miss * v[[c, w]]
        v[[w, c]] -= steps / np.sqrt(v2[[w, c]])
        v2[[w, c]] += steps**2
        b[[w, c]] -= weight * miss / np.sqrt(b2[[w, c]])
        b2[[w, c]] += (weight * miss) ** 2

    found = fit_cells(words, contexts, targets, weights, table, squares, biases, np.float32(0.05))
    assert found == pytest.approx(loss, rel=1e-4)
    assert_allclose(table[:, :d], v, atol=1e-4)
    assert_allclose(biases[:, 0], b, atol=1e-4)
    assert not table[:, d:].any()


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
