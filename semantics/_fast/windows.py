"""The core's `count_windows`, compiled. It fills one row at a time, so it needs no hash table."""

from itertools import pairwise

import numpy as np
from scipy import sparse

from semantics._fast.compiled import in_threads, kernel
from semantics.errors import InputError
from semantics.limits import SPARSE_CELLS
from semantics.progress import Progress, silent

_BATCH = 2_000_000  # pairs counted between progress reports


def count_rows(
    ids: np.ndarray,
    sentence_starts: np.ndarray,
    row_of: np.ndarray,
    weights: np.ndarray,
    steps: list[int],
    threads: int | None = None,
    most_cells: int = SPARSE_CELLS,
    progress: Progress = silent,
) -> sparse.csr_array:
    """The contexts of word w are added to row `row_of[w]`. Words past its end are not counted."""
    text = np.insert(ids, sentence_starts, -1)  # -1 stands at every sentence boundary
    places, starts = _places_by_row(text, row_of)
    size, reach = len(row_of), len(steps) * len(weights)
    cells: list[int] = []

    def count(span: tuple[int, int]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        progress(starts[span[0]] / max(len(places), 1), "Counting contexts")
        own = starts[span[0] : span[1] + 1]
        room = int(np.minimum(np.diff(own) * reach, size).sum())
        rows = _fill_rows(text, places, own, size, weights, np.array(steps), room)
        cells.append(len(rows[0]))
        if sum(cells) > most_cells:
            raise InputError(
                f"The counts would fill more than {most_cells:,} cells. "
                "Use a shorter window or a higher minimum count."
            )
        return rows

    cuts = np.searchsorted(starts, np.arange(0, len(places), _BATCH // reach))
    parts = in_threads(count, pairwise(np.union1d(cuts, [0, len(starts) - 1])), threads)
    values, columns, lengths = map(np.concatenate, zip(*parts, strict=True))
    ends = np.append(0, np.cumsum(lengths)).astype(np.int32)
    return sparse.csr_array((values, columns, ends), (len(lengths), size))


@kernel
def _places_by_row(text: np.ndarray, row_of: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A counting sort: the words of row r stand at places[starts[r] : starts[r + 1]]."""
    starts = np.zeros(row_of.max() + 3, np.int64)
    for word in text:
        if 0 <= word < len(row_of):
            starts[row_of[word] + 2] += 1
    for row in range(len(starts) - 1):
        starts[row + 1] += starts[row]
    places = np.empty(starts[-1], np.int32)
    for place, word in enumerate(text):
        if 0 <= word < len(row_of):
            places[starts[row_of[word] + 1]] = place
            starts[row_of[word] + 1] += 1
    return places, starts[:-1]


@kernel
def _fill_rows(
    text: np.ndarray,
    places: np.ndarray,
    starts: np.ndarray,
    size: int,
    weights: np.ndarray,
    steps: np.ndarray,
    room: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Rows of the matrix, one word at a time: visit its places and add up what stands nearby."""
    totals = np.zeros(size)
    values, columns = np.empty(room), np.empty(room + 1, np.int32)
    lengths = np.zeros(len(starts) - 1, np.int64)
    filled = 0
    for row in range(len(lengths)):
        first = filled
        for place in places[starts[row] : starts[row + 1]]:
            for step in steps:
                for d in range(len(weights)):
                    context = text[place + step * (d + 1)]
                    if context < 0:
                        break
                    if context < size:
                        columns[filled] = context
                        filled += totals[context] == 0  # keeps the column only if it is new
                        totals[context] += weights[d]
        for cell in range(first, filled):
            values[cell] = totals[columns[cell]]
            totals[columns[cell]] = 0
        lengths[row] = filled - first
    return values[:filled], columns[:filled], lengths
