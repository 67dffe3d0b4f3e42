"""GloVe at full size. core/glove.py has the loss and the plain step.

In a text of millions of words, not billions, most counts are 1 or less, and what tells words apart
is whether they meet at all. So, unlike the paper, we also fit a sample of the zeros.

The table is cut into blocks. Threads work on blocks that share no word and no context, so a seed
gives the same vectors on any number of threads.
"""

import numpy as np
from scipy import sparse

from semantics._fast.compiled import in_threads, padded_zeros
from semantics.core.glove import cell_weights
from semantics.core.ppmi import smoothed
from semantics.errors import InputError
from semantics.models.counts import window_counts
from semantics.models.task import Monitor, Task
from semantics.progress import part
from semantics.space import Space

_GROUPS = 16  # of words, and of contexts
_FEW_CELLS = 200_000  # make one block
_ZERO_COUNT, _ZERO_WEIGHT = 0.03, 0.1  # stand in for X and f(X) where X is 0
_MARK = 1e-30  # too small to change a count, but it keeps its cell in a sum of sparse tables


def glove(task: Task) -> Space:
    from semantics._fast.steps import fit_cells  # loads numba

    size, s = task.checked_size(), task.settings
    assert s.dimensions and s.epochs and s.x_max
    monitor = Monitor(task._replace(progress=part(task.progress, 0.05, 1)))
    counts = window_counts(task.corpus, size, s, part(task.progress, 0, 0.05), task.limits)
    if not counts.nnz:
        raise InputError("No word has a context. Use text with several words in a sentence.")

    random, groups = np.random.default_rng(s.seed), _GROUPS if counts.nnz > _FEW_CELLS else 1
    untrained = np.diff(counts.indptr) == 0
    counts = with_zeros(counts, s.zeros, random) if s.zeros else counts.tocoo()
    block = (counts.row % groups * groups + counts.col % groups).astype(np.uint8)
    blocks = []
    for cells in np.split(
        np.argsort(block, kind="stable"), np.cumsum(np.bincount(block, minlength=groups**2))[:-1]
    ):
        random.shuffle(cells)
        x = counts.data[cells].astype(np.float32)
        weights = np.where(x > 0, cell_weights(x, s.x_max), _ZERO_WEIGHT)
        targets = np.log(np.where(x > 0, x, _ZERO_COUNT))
        blocks.append((counts.row[cells], size + counts.col[cells], targets, weights))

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
    return monitor.finish(*vectors, untrained)


def with_zeros(
    counts: sparse.csr_array, share: float, random: np.random.Generator
) -> sparse.coo_array:
    """The table with some of its zeros stored: those among `share` random pairs for each count.

    Words are drawn as word2vec draws its negatives, so the zeros of frequent words come first.
    """
    draws, size = int(share * counts.nnz), counts.shape[0]
    rows, columns = (
        random.multinomial(draws, smoothed(counts.sum(axis=axis), 0.75)) for axis in (1, 0)
    )
    contexts = np.repeat(np.arange(size, dtype=np.int32), columns)
    random.shuffle(contexts)
    starts = np.append(0, rows.cumsum()).astype(np.int32)
    drawn = sparse.csr_array((np.full(draws, _MARK, np.float32), contexts, starts), counts.shape)
    cells = (counts.astype(np.float32) + drawn).tocoo()
    cells.data[cells.data < _MARK**0.5] = 0
    return cells
