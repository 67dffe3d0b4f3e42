"""GloVe (Pennington, Socher & Manning 2014): vectors whose dot products predict log counts.

    loss = ½ Σ f(X) (w·c + b_w + b_c - ln X)²,   f(X) = min(X / x_max, 1)^0.75

over the counts X that are not zero. The steps are AdaGrad's, as in Stanford's code.

The table is cut into blocks. Threads work on blocks that share no word and no context, so a seed
gives the same vectors on any number of threads.
"""

import numpy as np

from semantics._fast.compiled import in_threads
from semantics.errors import InputError
from semantics.models.counts.counting import window_counts
from semantics.models.task import Task
from semantics.models.word2vec.monitor import Monitor
from semantics.progress import part
from semantics.space import Space

_GROUPS = 16  # of words, and of contexts
_FEW_CELLS = 200_000  # make one block


def glove(task: Task) -> Space:
    from semantics._fast.adagrad import fit_cells  # these load numba
    from semantics._fast.tiles import padded_zeros

    size, s = task.checked_size(), task.settings
    assert s.dimensions and s.epochs and s.x_max
    monitor = Monitor(task._replace(progress=part(task.progress, 0.05, 1)))
    counts = window_counts(task.corpus, size, s, part(task.progress, 0, 0.05), task.limits).tocoo()
    if not counts.nnz:
        raise InputError("No word has a context. Use text with several words in a sentence.")

    random, groups = np.random.default_rng(s.seed), _GROUPS if counts.nnz > _FEW_CELLS else 1
    block = (counts.row % groups * groups + counts.col % groups).astype(np.uint8)
    blocks = []
    for cells in np.split(
        np.argsort(block, kind="stable"), np.cumsum(np.bincount(block, minlength=groups**2))[:-1]
    ):
        random.shuffle(cells)
        x = counts.data[cells].astype(np.float32)
        weights = np.minimum(x / s.x_max, 1) ** 0.75
        blocks.append((counts.row[cells], size + counts.col[cells], np.log(x), weights))

    d = s.dimensions  # each table has a row for each word, and then for each context
    table, squares, biases = (padded_zeros(2 * size, columns) for columns in (d, d, 2))
    table[:, :d] = (random.random((2 * size, d), np.float32) - 0.5) / d
    squares[:], biases[:, 1] = 1, 1
    vectors = table[:size, :d], table[size:, :d]

    def train(cells: tuple[np.ndarray, ...]) -> float:
        return fit_cells(*cells, table, squares, biases, np.float32(s.learning_rate))

    for epoch in range(s.epochs):
        loss = 0.0
        for turn, shift in enumerate(random.permutation(groups)):
            monitor.report((epoch + turn / groups) / s.epochs)
            apart = [blocks[g * groups + (g + shift) % groups] for g in range(groups)]
            loss += sum(in_threads(train, apart, s.threads))
        monitor.record((epoch + 1) / s.epochs, loss, counts.nnz, lambda: vectors)
    return monitor.finish(*vectors, np.bincount(counts.row, minlength=size) == 0)
