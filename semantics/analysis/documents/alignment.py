"""Where two texts may share a passage, and the best alignment of their words there.

A seed is a pair of short windows with like words or the same phrases. An index says in which
windows a word or phrase stands, so no window is compared with all others.
"""

import numpy as np
import pandas as pd
from scipy import sparse

from semantics._fast.compiled import kernel
from semantics.analysis.documents.overlap import run_codes
from semantics.analysis.documents.vectors import tfidf_rows
from semantics.core.counts import span_counts
from semantics.core.similarity import Matrix, top
from semantics.measures import nearest_rows
from semantics.progress import Progress, part

STEP = 8  # words; a window is two steps
_SEEDS = 2_000  # of each kind
_PLACES = 30  # windows in which a word or phrase is looked up, so that work grows with the text
_STAND_INS = 3  # similar words that are looked up for each word
_BLOCK = 2_000  # windows


def find_seeds(
    a: np.ndarray,
    b: np.ndarray,
    content: np.ndarray,
    unit: np.ndarray,
    cosine: float,
    progress: Progress,
) -> np.ndarray:
    """The middles of the likeliest pairs of windows, as places in the two arrays of word ids.

    Only `content` words count alone. Words are similar if their `unit` vectors reach `cosine`.
    """
    if min(len(a), len(b)) < 3:
        return np.zeros((0, 2), int)
    first, second = (_windows(ids, len(ids), len(content)) for ids in (a, b))
    first = first @ _stand_ins(a, b, unit, cosine, part(progress, 0, 0.4))
    by_words = _best_pairs(first[:, content], second[:, content], part(progress, 0.4, 0.8))
    codes, phrases = pd.factorize(np.concatenate([run_codes(a, 3), run_codes(b, 3)]))
    first = _windows(codes[: len(a) - 2], len(a), len(phrases))
    second = _windows(codes[len(a) - 2 :], len(b), len(phrases))
    by_phrases = _best_pairs(first, second, part(progress, 0.8, 1))
    return (np.unique(np.vstack([by_words, by_phrases]), axis=0) + 1) * STEP


def _best_pairs(first: Matrix, second: Matrix, progress: Progress) -> np.ndarray:
    """Rows of `first`, each with the row of `second` that has the highest cosine by tf-idf."""
    weights, split = tfidf_rows(sparse.vstack([first, second])), first.shape[0]
    places = weights[split:].T.tocsr()
    earlier = np.arange(places.nnz) - np.repeat(places.indptr[:-1], np.diff(places.indptr))
    places.data[earlier >= _PLACES] = 0
    places.eliminate_zeros()
    best, scores = np.zeros(split, int), np.zeros(split)
    for start in range(0, split, _BLOCK):
        progress(start / split, "Looking for like passages")
        block = slice(start, min(start + _BLOCK, split))
        cosines = weights[block] @ places
        best[block], scores[block] = cosines.argmax(axis=1), cosines.max(axis=1).toarray()
    chosen = top(np.where(scores > 0, scores, -np.inf), _SEEDS)
    return np.column_stack([chosen, best[chosen]])


def _windows(ids: np.ndarray, words: int, size: int) -> Matrix:
    """windows x size: how often each id occurs in each window of a text of so many words."""
    starts = np.minimum(np.arange(0, max(words, STEP + 1) + STEP, STEP), len(ids))
    steps = span_counts(ids, starts, size).T.tocsr()
    return steps[:-1] + steps[1:]


def _stand_ins(
    a: np.ndarray, b: np.ndarray, unit: np.ndarray, cosine: float, progress: Progress
) -> Matrix:
    """words x words: each word stands for itself, and one of a for a few similar ones of b."""
    own, others = (ids[unit[ids].any(axis=1)] for ids in (np.unique(a), np.unique(b)))
    near, cosines = nearest_rows(unit[own], _STAND_INS + 1, unit[others], progress=progress)
    rows, ranks = np.nonzero((cosines >= cosine) & (others[near] != own[:, None]))
    cells = np.full(len(rows), 0.5), (own[rows], others[near[rows, ranks]])
    return sparse.eye_array(len(unit)) + sparse.csr_array(cells, (len(unit), len(unit)))


@kernel
def align(scores: np.ndarray, gap: float) -> tuple[float, np.ndarray]:
    """The best local alignment (Smith & Waterman 1981): its total, and its pairs (i, j).

    scores[i, j] is earned by pairing i with j, and `gap` is the cost of skipping a word.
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
