"""GloVe's steps, compiled. See models/glove.py for the loss, and tiles.py for `load`."""

import numpy as np

from semantics._fast.compiled import kernel
from semantics._fast.products import fetch_row
from semantics._fast.tiles import WIDTH, add_to, first, load, row_sums, sqrt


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
    """One step for each cell. Returns their total loss.

    `squares` holds the sums of squared steps so far. A row of `biases` starts with the bias and its
    own such sum.
    """
    total, columns = 0.0, table.shape[1]
    for i in range(len(words)):
        for ahead in (words[min(i + 3, len(words) - 1)], contexts[min(i + 3, len(words) - 1)]):
            fetch_row(table, ahead)
            fetch_row(squares, ahead)
            fetch_row(biases, ahead)
        w, c = words[i], contexts[i]
        products = load(table, w, 0) * load(table, c, 0)
        for at in range(WIDTH, columns, WIDTH):
            products += load(table, w, at) * load(table, c, at)
        miss = first(row_sums(products)) + biases[w, 0] + biases[c, 0] - targets[i]
        error = min(max(weights[i] * miss, -100), 100)
        total += 0.5 * error * miss

        for at in range(0, columns, WIDTH):
            w_step, c_step = -rate * error * load(table, c, at), -rate * error * load(table, w, at)
            add_to(table, w, at, w_step / sqrt(load(squares, w, at)))
            add_to(table, c, at, c_step / sqrt(load(squares, c, at)))
            add_to(squares, w, at, w_step * w_step)
            add_to(squares, c, at, c_step * c_step)
        for row in (w, c):
            biases[row, 0] -= error / np.sqrt(biases[row, 1])
            biases[row, 1] += error * error
    return total
