"""The best local alignment of two sequences (Smith & Waterman 1981)."""

import numpy as np

from semantics._fast.compiled import kernel


@kernel
def align(scores: np.ndarray, gap: float) -> tuple[float, np.ndarray]:
    """The total and the aligned pairs (i, j), given the score for pairing each i with each j.

    best[i, j] is the best total of an alignment that ends just before i and j, and at least 0.
    """
    rows, columns = scores.shape
    best = np.zeros((rows + 1, columns + 1))
    moves = np.zeros((rows + 1, columns + 1), np.int8)  # 0 start, 1 pair, 2 skip i, 3 skip j
    for i in range(rows):
        for j in range(columns):
            options = (0.0, best[i, j] + scores[i, j], best[i, j + 1] - gap, best[i + 1, j] - gap)
            for move in range(1, 4):
                if options[move] > best[i + 1, j + 1]:
                    best[i + 1, j + 1], moves[i + 1, j + 1] = options[move], move
    end = best.argmax()
    row, column = end // (columns + 1), end % (columns + 1)
    total, pairs, count = best[row, column], np.empty((min(rows, columns), 2), np.int64), 0
    while moves[row, column] != 0:
        last = moves[row, column]
        row -= 0 if last == 3 else 1
        column -= 0 if last == 2 else 1
        if last == 1:
            pairs[count, 0], pairs[count, 1] = row, column
            count += 1
    return total, pairs[:count][::-1].copy()
