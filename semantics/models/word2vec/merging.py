"""Merge the copies of a table of word2vec vectors that several threads have trained apart.

Adding up the threads' changes is right when each has learned something different. But threads that
all correct the same error would correct it several times over, and the vectors would swing wildly.
So, for each row:

- Along the direction that all vectors share, a few steps are enough to settle, and every thread
  gets there. That part of the changes is averaged.
- The rest is added up, and scaled back as far as the changes agree. The measure of agreement is
  that of Adasum (Maleki et al. 2021): the square of the sum against the sum of the squares.
"""

import numpy as np

from semantics._fast.compiled import kernel
from semantics._fast.products import fetch_row

_AHEAD = 4  # rows
_OVERSHOOT = 1.5  # equal changes merge to this multiple of one; from 2 on, errors stop shrinking


def common_directions(table: np.ndarray, sample: np.ndarray) -> np.ndarray:
    """Unit vectors along the mean word vector and the mean context vector of a sample of words."""
    means = np.stack([table[first + sample].mean(axis=0) for first in (0, len(table) // 2)])
    return means / (np.linalg.norm(means, axis=1, keepdims=True) + np.float32(1e-30))


@kernel
def merge(
    shared: np.ndarray,
    copies: np.ndarray,
    touched: np.ndarray,
    directions: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """Update these rows of `shared` and of every copy, and clear their `touched` marks."""
    columns = range(shared.shape[1])
    change = np.empty(shared.shape[1], np.float32)
    for row in range(start, stop):
        # A word vector moves along context vectors, and the other way around.
        side = 1 if row < len(shared) // 2 else 0
        ahead = min(row + _AHEAD, stop - 1)
        fetch_row(shared, ahead)
        for t in range(len(copies)):
            fetch_row(copies[t], ahead)
        change[:] = 0
        threads, along, apart, together = 0, np.float32(0), np.float32(0), np.float32(0)
        for t in range(len(copies)):
            if touched[t, row]:
                touched[t, row], own = False, np.float32(0)
                for k in columns:
                    moved = copies[t, row, k] - shared[row, k]
                    change[k] += moved
                    apart += moved * moved
                    own += moved * directions[side, k]
                threads, along, apart = threads + 1, along + own, apart - own * own
        if not threads:
            continue
        for k in columns:
            change[k] -= along * directions[side, k]
            together += change[k] * change[k]
        allowed = _OVERSHOOT * abs(apart)
        share = np.float32(1 if together <= allowed else allowed / together)
        along /= np.float32(threads)
        for k in columns:
            shared[row, k] += share * change[k] + along * directions[side, k]
        for t in range(len(copies)):
            for k in columns:
                copies[t, row, k] = shared[row, k]
