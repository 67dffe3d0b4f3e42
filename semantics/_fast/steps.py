"""The compiled twins of the core's training steps, for skip-gram, CBOW and GloVe.

In word2vec, for a word vector w and a context vector c, with sign +1 if true and -1 if noise:

    odds = exp(-sign * w·c)                 the odds against the right answer
    loss = log(1 + odds)                    which is -log σ(sign * w·c)
    error = sign * odds / (1 + odds)        which is 1 - σ(w·c) if true, and -σ(w·c) if noise
    w += rate * error * c,   c += rate * error * w

Several words share one set of contexts (Ji et al. 2016), which makes a step three small matrix
products. They are done on tiles: six contexts by sixteen dimensions at a time. A noise word that
is drawn twice gets both updates; in a later tile, it is scored as the first update left it.
"""

import warnings

import numpy as np

from semantics._fast import compiled
from semantics._fast.compiled import HEIGHT, WIDTH, kernel, padded_zeros

MOST_WORDS = 10  # in one step; their changes to a context add up, and more would overshoot

try:
    from semantics._fast import tiled_steps as loops

    if not loops.works():
        raise ArithmeticError("the tiles give wrong answers")
except Exception as error:  # a change to numba's internals could raise any kind
    warnings.warn(f"Training will be slower with this version of numba: {error}", stacklevel=1)
    compiled.variant = "-plain"
    from semantics._fast import plain_steps as loops  # type: ignore[no-redef]

prefetch, add_row, copy_row, dot = loops.prefetch, loops.add_row, loops.copy_row, loops.dot
skipgram_step, cbow_step, adagrad = loops.skipgram_step, loops.cbow_step, loops.adagrad


@kernel
def fetch_row(table: np.ndarray, row: int) -> None:
    """Ask memory for a row that will be needed soon."""
    for at in range(0, table.shape[1], WIDTH):
        prefetch(table, row * table.shape[1] + at)


def work_space(dimensions: int, negatives: int) -> tuple[np.ndarray, ...]:
    """A step's contexts and their signs (1, -1, -1, ...), two spare matrices, and its tally."""
    groups = negatives // HEIGHT + 1
    signs = padded_zeros(1, groups * HEIGHT + WIDTH)  # a sign of 0 marks an unused place
    signs[0, : 1 + negatives] = [1] + [-1] * negatives
    errors, spare = (padded_zeros(MOST_WORDS, n) for n in (HEIGHT, dimensions))
    return np.zeros(groups * HEIGHT, np.uint32), signs, errors, spare, np.array([0.0, 1.0])


@kernel
def take_loss(tally: np.ndarray) -> float:
    """The loss of the steps since the last call. They multiply, which saves a logarithm each."""
    loss, tally[0], tally[1] = tally[0] + np.log(tally[1]), 0, 1
    return loss


@kernel
def fit_cells(
    words: np.ndarray,
    contexts: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
    table: np.ndarray,
    squares: np.ndarray,
    biases: np.ndarray,
    rate: float,
) -> float:
    """GloVe's step for each cell. Returns their total loss.

    `squares` holds the sums of squared steps so far. A row of `biases` starts with the bias and its
    own such sum.
    """
    total = 0.0
    for i in range(len(words)):
        for ahead in (words[min(i + 3, len(words) - 1)], contexts[min(i + 3, len(words) - 1)]):
            fetch_row(table, ahead)
            fetch_row(squares, ahead)
            fetch_row(biases, ahead)
        w, c = words[i], contexts[i]
        miss = dot(table, w, table, c) + biases[w, 0] + biases[c, 0] - targets[i]
        error = min(max(weights[i] * miss, -100), 100)
        total += 0.5 * error * miss

        adagrad(table, squares, w, c, -rate * error)
        for row in (w, c):
            biases[row, 0] -= error / np.sqrt(biases[row, 1])
            biases[row, 1] += error * error
    return total
