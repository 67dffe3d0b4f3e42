"""One step of gradient descent for word2vec with negative sampling (Mikolov et al. 2013).

For a word vector w and a context vector c, with sign +1 for the true context and -1 for noise:

    odds = exp(-sign * w·c)                 the odds against the right answer
    loss = log(1 + odds)                    which is -log σ(sign * w·c)
    error = sign * odds / (1 + odds)        which is 1 - σ(w·c) if true, and -σ(w·c) if noise
    w += rate * error * c,   c += rate * error * w

Several words share one set of contexts (Ji et al. 2016), which makes a step three small matrix
products. They are done on tiles: six contexts by sixteen dimensions at a time. A noise word that
is drawn twice gets both updates; in a later tile, it is scored as the first update left it.
"""

from typing import Any

import numpy as np

from semantics._fast import tiles
from semantics._fast.compiled import kernel
from semantics._fast.products import add_row
from semantics._fast.tiles import HEIGHT, WIDTH, add_to, load, store

MOST_WORDS = 10  # in one step; their changes to a context add up, and more would overshoot


def work_space(dimensions: int, negatives: int) -> tuple[np.ndarray, ...]:
    """The last five arguments of `step`. The signs are 1, -1, -1, ..."""
    groups = negatives // HEIGHT + 1
    signs = tiles.padded_zeros(1, groups * HEIGHT + WIDTH)  # a sign of 0 marks an unused place
    signs[0, : 1 + negatives] = [1] + [-1] * negatives
    errors, changes = (tiles.padded_zeros(MOST_WORDS, n) for n in (HEIGHT, dimensions))
    return np.zeros(groups * HEIGHT, np.uint32), signs, errors, changes, np.array([0.0, 1.0])


@kernel
def take_loss(tally: np.ndarray) -> float:
    """The loss of the steps since the last call. They multiply, which saves a logarithm each."""
    loss, tally[0], tally[1] = tally[0] + np.log(tally[1]), 0, 1
    return loss


@kernel
def step(
    table: np.ndarray,
    words: Any,
    rate: float,
    contexts: np.ndarray,
    signs: np.ndarray,
    errors: np.ndarray,
    changes: np.ndarray,
    tally: np.ndarray,
) -> None:
    """Train the rows `words` of `table` against its rows `contexts`, and tally the loss before.

    `table` comes from `tiles.padded_zeros`. `changes` is left with what was added to each word.
    """
    columns = table.shape[1]
    for g in range(0, len(contexts), HEIGHT):
        c = contexts[g:]
        group, sign = (c[0], c[1], c[2], c[3], c[4], c[5]), load(signs, 0, g)

        for i in range(len(words)):
            products = load(table, group, 0) * load(table, words[i], 0)
            for at in range(WIDTH, columns, WIDTH):
                products += load(table, group, at) * load(table, words[i], at)
            store(errors, i, 0, tiles.row_sums(products))

        for i in range(len(words)):  # in a loop of its own, one word need not wait for another
            odds = sign * sign * _exp(-1 * sign * load(errors, i, 0))
            store(errors, i, 0, rate * sign * odds / (1 + odds))
            tally[1] *= tiles.product(1 + odds)
            if tally[1] > 1e200:
                tally[0] = take_loss(tally)

        for i in range(len(words)):
            error = tiles.load_column(errors, i, 0)
            for at in range(0, columns, WIDTH):
                change = tiles.column_sums(error * load(table, group, at))
                store(changes, i, at, change + load(changes, i, at) if g else change)

        for at in range(0, columns, WIDTH):
            moves = tiles.load_column(errors, 0, 0) * load(table, words[0], at)
            for i in range(1, len(words)):
                moves += tiles.load_column(errors, i, 0) * load(table, words[i], at)
            add_to(table, group, at, moves)

    for i in range(len(words)):
        add_row(table, words[i], 1, changes, i)


@kernel
def _exp(x: Any) -> Any:
    """exp(x / 32) by its Taylor series, squared five times. The sigmoid is then right to 1e-6."""
    x = tiles.minimum(tiles.maximum(x, -16), 16) * (1 / 32)
    y = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24))))
    for _ in range(5):
        y = y * y
    return y
