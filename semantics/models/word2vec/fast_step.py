"""One step of gradient descent for word2vec with negative sampling (Mikolov et al. 2013).

For a word vector w and a context vector c, with sign +1 for the true context and -1 for noise:

    odds = exp(-sign * w·c)                 the odds against the right answer
    loss = log(1 + odds)                    which is -log σ(sign * w·c)
    error = sign * odds / (1 + odds)        which is 1 - σ(w·c) if true, and -σ(w·c) if noise
    w += rate * error * c,   c += rate * error * w

Several words share one set of contexts (Ji et al. 2016), which makes a step three small matrix
products. They are done on tiles: six contexts by sixteen dimensions at a time.
"""

from typing import Any

import numpy as np

from semantics._fast import tiles
from semantics._fast.compiled import kernel
from semantics._fast.products import add_row
from semantics._fast.tiles import HEIGHT, WIDTH, add_to, load, store

MOST_WORDS = 10  # in one step; their changes to a context add up, and more would overshoot


def work_space(dimensions: int, negatives: int) -> tuple[np.ndarray, ...]:
    """`contexts`, `signs`, `errors` and `changes` for `step`; the signs are 1, -1, -1, ..."""
    groups = negatives // HEIGHT + 1
    signs = tiles.padded_zeros(groups, HEIGHT)  # a sign of 0 marks an unused place
    signs[:, :HEIGHT].flat[: 1 + negatives] = [1] + [-1] * negatives
    errors, changes = (tiles.padded_zeros(MOST_WORDS, n) for n in (HEIGHT, dimensions))
    return np.zeros((groups, HEIGHT), np.uint32), signs, errors, changes


@kernel
def step(
    table: np.ndarray,
    words: np.ndarray,
    rate: float,
    contexts: np.ndarray,
    signs: np.ndarray,
    errors: np.ndarray,
    changes: np.ndarray,
) -> float:
    """Train the rows `words` of `table` against its rows `contexts`; return the loss before.

    `table` comes from `tiles.padded_zeros`. `changes` is left with what was added to each word.
    """
    columns = table.shape[1]
    loss, surprise = 0.0, 1.0  # multiplying saves taking a logarithm of every term
    for g in range(len(contexts)):
        c = contexts[g]
        group, sign = (c[0], c[1], c[2], c[3], c[4], c[5]), load(signs, g, 0)

        for i in range(len(words)):
            products = load(table, group, 0) * load(table, words[i], 0)
            for at in range(WIDTH, columns, WIDTH):
                products += load(table, group, at) * load(table, words[i], at)
            odds = sign * sign * _exp(-1 * sign * tiles.row_sums(products))
            store(errors, i, 0, rate * sign * odds / (1 + odds))
            surprise *= tiles.product(1 + odds)
            if surprise > 1e200:
                loss, surprise = loss + np.log(surprise), 1.0

        for at in range(0, columns, WIDTH):
            old = load(table, group, at)
            moves = 0 * old
            for i in range(len(words)):
                error = tiles.load_column(errors, i, 0)
                moves += error * load(table, words[i], at)
                change = tiles.column_sums(error * old)
                store(changes, i, at, change + load(changes, i, at) if g else change)
            add_to(table, group, at, moves)

    for i in range(len(words)):
        add_row(table, words[i], 1, changes, i)
    return loss + np.log(surprise)


@kernel
def _exp(x: Any) -> Any:
    """exp(x / 32) by its Taylor series, squared five times. The sigmoid is then right to 1e-6."""
    x = tiles.minimum(tiles.maximum(x, -16), 16) * (1 / 32)
    y = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24))))
    for _ in range(5):
        y = y * y
    return y
