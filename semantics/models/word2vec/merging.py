"""Merging the copies of the vectors that the threads have trained, after each round.

A table holds V word vectors and then V context vectors, and comes from `padded_zeros`.
"""

import numpy as np

from semantics._fast.compiled import kernel
from semantics._fast.steps import add_row, copy_row, dot, fetch_row

_AHEAD = 7  # how many rows early their memory is asked for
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
    """Update these rows of `shared` and of every copy, and clear their `touched` marks.

    Adding up the threads' changes is right when each has learned something different. But threads
    that all correct the same error would correct it several times over. So, for each row:

    - Along the direction that all vectors share, every thread settles within a few steps. That
      part of the changes is averaged.
    - The rest is added up, and scaled back as far as the changes agree. Agreement is measured as
      in Adasum (Maleki et al. 2021): the square of the sum against the sum of the squares.
    """
    every = copies.reshape(-1, shared.shape[1])  # the copies, one after another
    changed = np.zeros(len(copies), np.int64)  # the places in `every` of one row's changed copies
    rows = start + np.flatnonzero(touched[:, start:stop].sum(axis=0))
    for place, row in enumerate(rows):
        ahead, n = rows[min(place + _AHEAD, len(rows) - 1)], 0
        fetch_row(shared, ahead)
        for t in range(len(copies)):
            fetch_row(every, t * len(shared) + ahead)
            changed[n] = t * len(shared) + row
            n += touched[t, row]  # or else the next copy overwrites this one
            touched[t, row] = False
        if n == 1:
            copy_row(shared, row, every, changed[0])
        else:
            _add_changes(shared, row, every, changed[:n], directions)
        for own in range(row, len(every), len(shared)):
            if n > 1 or own != changed[0]:
                copy_row(every, own, shared, row)


@kernel
def _add_changes(
    shared: np.ndarray, row: int, every: np.ndarray, changed: np.ndarray, directions: np.ndarray
) -> None:
    """Move a shared row by the changes in its copies every[changed], which are overwritten."""
    # A word vector moves along context vectors, and the other way around.
    side = 1 if row < len(shared) // 2 else 0
    total, along, apart = changed[0], 0.0, 0.0
    for own in changed:
        add_row(every, own, -1, shared, row)  # the copy becomes its change
        common = dot(every, own, directions, side)
        along += common
        apart += dot(every, own, every, own) - common**2
        if own != total:
            add_row(every, total, 1, every, own)
    together = dot(every, total, every, total) - along**2  # both leave out the common direction
    allowed = _OVERSHOOT * abs(apart)
    share = 1 if together <= allowed else allowed / together
    add_row(shared, row, share, every, total)
    # Along the common direction, this turns the scaled sum into the average.
    add_row(shared, row, along / len(changed) - share * along, directions, side)
