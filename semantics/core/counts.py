"""Count how often each word occurs in each context: the first step of every count-based model.

A context is a nearby word, or a span of text such as a document. Most words never meet most
contexts, so the tables are sparse: they store only the cells that are not zero.

Left out: contexts from grammar, and speed (`count_windows` has a twin in _fast/windows.py).
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

STEPS = {"both": [-1, 1], "left": [-1], "right": [1]}  # which ways a window looks


class Window(NamedTuple):
    sentence: int
    center: int  # a place in the running text
    around: list[int]  # the other places in the window


def windows(starts: np.ndarray, reach: int) -> Iterator[Window]:
    """Every word in turn, with up to `reach` words on each side of it in its sentence."""
    for sentence, (start, end) in enumerate(pairwise(starts.tolist())):
        for center in range(start, end):
            places = range(max(center - reach, start), min(center + reach + 1, end))
            yield Window(sentence, center, [place for place in places if place != center])


def distance_weights(window: int, distance: str = "flat") -> np.ndarray:
    """The weight of a context 1, 2, ... `window` words away."""
    d = np.arange(1, window + 1)
    weights = {"flat": np.ones(window), "linear": (window - d + 1) / window, "harmonic": 1 / d}
    return weights[distance]


def count_windows(
    ids: np.ndarray,
    starts: np.ndarray,
    size: int,
    weights: np.ndarray,
    steps: Sequence[int] = (-1, 1),
) -> sparse.csr_array:
    """(V x V) How often each of the first `size` words has each of them in its window."""
    sentence = np.repeat(np.arange(len(starts) - 1), np.diff(starts))  # of each place in the text
    to_the_right = sparse.csr_array((size, size))
    for distance, weight in enumerate(weights, 1):
        # Pair every word with the one that stands 1, 2, ... places after it in the same sentence.
        words, contexts = ids[:-distance], ids[distance:]
        together = sentence[:-distance] == sentence[distance:]
        counted = together & (words < size) & (contexts < size)

        # Each pair adds the weight to its cell of the table.
        cells = words[counted], contexts[counted]
        to_the_right += sparse.csr_array((np.full(counted.sum(), weight), cells), (size, size))

    # If b stands to the right of a, then a stands to the left of b.
    sides = {1: to_the_right, -1: to_the_right.T}
    return sparse.csr_array(sum(sides[step] for step in steps))


def span_counts(ids: np.ndarray, starts: np.ndarray, size: int) -> sparse.csr_array:
    """(V x spans) How often each of the first `size` words occurs in each span, as integers.

    Span i, such as a document, is ids[starts[i] : starts[i + 1]].
    """
    # Each use of a word puts a 1 in the word's row, in the column of its span.
    cells = np.ones(len(ids), np.int32), ids, starts.astype(np.int32)
    shape = max(size, ids.max(initial=0) + 1), len(starts) - 1
    table = sparse.csc_array(cells, shape).tocsr()
    table.sum_duplicates()  # add up the ones that fell in the same cell
    return table[:size] if shape[0] > size else table
