"""Merging the copies of the vectors that several threads have trained in one round.

The table comes from `padded_zeros`. Its first block holds V word vectors and then V context
vectors, and `needed[t]` marks those that thread t uses. The `contested` rows are those that several
use. Each thread has a further block, whose i-th row is its copy of the i-th contested row.
"""

import numpy as np

from semantics._fast.compiled import kernel
from semantics._fast.steps import add_row, dot, fetch_row

_AHEAD = 7  # how many rows early their memory is asked for
_OVERSHOOT = 1.5  # equal changes merge to this multiple of one; from 2 on, errors stop shrinking


@kernel
def common_directions(vectors: np.ndarray, sample: np.ndarray) -> np.ndarray:
    """Unit vectors along the mean word vector and the mean context vector of a sample of words."""
    sums = np.zeros((2, vectors.shape[1]), np.float32)
    for side in range(2):
        for word in sample:
            add_row(sums, side, 1, vectors, side * len(vectors) // 2 + word)
        sums[side] /= np.sqrt(dot(sums, side, sums, side)) + np.float32(1e-30)
    return sums


@kernel
def merge(
    table: np.ndarray,
    contested: np.ndarray,
    needed: np.ndarray,
    directions: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """Update the rows contested[start:stop] from their copies.

    Adding up the threads' changes is right when each has learned something different. But threads
    that all correct the same error would correct it several times over. So, for each row:

    - Along the direction that all vectors share, every thread settles within a few steps. That
      part of the changes is averaged.
    - The rest is added up, and scaled back as far as the changes agree. Agreement is measured as
      in Adasum (Maleki et al. 2021): the square of the sum against the sum of the squares.
    """
    threads, block = needed.shape
    copies = np.zeros(threads, np.int64)  # where the copies of one row are
    for i in range(start, stop):
        row, ahead, n = contested[i], min(i + _AHEAD, stop - 1), 0
        fetch_row(table, contested[ahead])
        for t in range(threads):
            fetch_row(table, (1 + t) * block + ahead)
            copies[n] = (1 + t) * block + i
            n += needed[t, row]  # or else the next copy overwrites this one
        # A word vector moves along context vectors, and the other way around.
        _add_changes(table, row, copies[:n], directions, 1 if row < block // 2 else 0)


@kernel
def _add_changes(
    table: np.ndarray, row: int, copies: np.ndarray, directions: np.ndarray, side: int
) -> None:
    """Move a row by the changes in its `copies`, which are overwritten."""
    total, along, apart = copies[0], 0.0, 0.0
    for own in copies:
        add_row(table, own, -1, table, row)  # the copy becomes its change
        common = dot(table, own, directions, side)
        along += common
        apart += dot(table, own, table, own) - common**2
        if own != total:
            add_row(table, total, 1, table, own)
    together = dot(table, total, table, total) - along**2  # both leave out the common direction
    allowed = _OVERSHOOT * abs(apart)
    share = 1 if together <= allowed else allowed / together
    add_row(table, row, share, table, total)
    # Along the common direction, this turns the scaled sum into the average.
    add_row(table, row, along / len(copies) - share * along, directions, side)
