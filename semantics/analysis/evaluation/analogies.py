"""Answer thousands of analogies at once, by 3CosAdd or 3CosMul (Levy & Goldberg 2014).

Google's 19,544 questions use only 905 words. Both methods need only each candidate's cosines with
a, b and c, so those are computed once a word, for a block of candidates at a time.
"""

import numpy as np
from threadpoolctl import threadpool_limits

from semantics._fast.compiled import in_threads, kernel
from semantics.core.similarity import Matrix, dense
from semantics.progress import Progress
from semantics.space import Space

_BLOCK = 512  # candidates; their cosines stay in the processor's cache
_PIECE = 8 * _BLOCK


def solve(
    space: Space, questions: np.ndarray, same: np.ndarray, multiply: bool, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """For rows (a, b, c, expected): the row of the best answer, and the rank of the expected one.

    The candidates are the first len(same) words. `same` maps each to the row that stands for all
    its spellings, in upper or lower case. a, b and c may not answer; earlier rows win ties.
    """
    words, asked = np.unique(questions, return_inverse=True)
    asked, unit = asked.reshape(-1, 4), space.unit(words).astype(np.float32)
    turned = unit.T.tocsr() if space.is_sparse else unit.T
    cosines = [_paired_dots(unit, asked[:, i], asked[:, 3]).astype(np.float32) for i in range(3)]
    targets = _score.py_func(*cosines, multiply)  # type: ignore[attr-defined]
    candidates = np.flatnonzero(space.norms[: len(same)]).astype(np.int32)
    questions, same = questions.astype(np.int32), same.astype(np.int32)

    def search(start: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        best = np.full(len(asked), -4, np.float32)  # below every score
        winners, ahead = np.full(len(asked), -1), np.zeros(len(asked), np.int64)
        for first in range(start, min(start + _PIECE, len(candidates)), _BLOCK):
            progress(first / len(candidates), "Answering analogies")
            rows = candidates[first : first + _BLOCK]
            table = np.ascontiguousarray(dense(space.unit(rows).astype(np.float32) @ turned).T)
            _scan(
                table, rows, same[rows], asked, questions, targets, multiply, best, winners, ahead
            )
        return best, winners, ahead

    with threadpool_limits(1, "blas"):
        pieces = in_threads(search, range(0, len(candidates), _PIECE))
    best, winners, ahead = map(np.array, zip(*pieces, strict=True))
    answers = winners[best.argmax(axis=0), np.arange(len(asked))]
    right = (answers >= 0) & (same[answers] == questions[:, 3])
    ranks = np.where(right, 1, np.maximum(ahead.sum(axis=0), 1) + 1).astype(float)
    ranks[(questions[:, :3] == questions[:, 3:]).any(axis=1)] = np.inf
    return answers, ranks


def _paired_dots(unit: Matrix, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """unit[first[i]] · unit[second[i]], without a copy of a row for each i."""
    dots = np.empty(len(first))
    for start in range(0, unit.shape[0], _BLOCK):
        here = (start <= first) & (first < start + _BLOCK)
        others, columns = np.unique(second[here], return_inverse=True)
        table = dense(unit[start : start + _BLOCK] @ unit[others].T)
        dots[here] = table[first[here] - start, columns]
    return dots


@kernel
def _score(a: np.float32, b: np.float32, c: np.float32, multiply: bool) -> np.float32:
    """In the same order as `measures.analogy_scores`, without its constant factors."""
    one = np.float32(1)
    return (one + b) * (one + c) / (a + np.float32(1 + 2e-6)) if multiply else b - a + c


@kernel
def _scan(
    cosines: np.ndarray,
    rows: np.ndarray,
    same: np.ndarray,
    asked: np.ndarray,
    questions: np.ndarray,
    targets: np.ndarray,
    multiply: bool,
    best: np.ndarray,
    winners: np.ndarray,
    ahead: np.ndarray,
) -> None:
    """Update each question's best answer so far, and how many words beat the expected one."""
    scores = np.empty(len(rows), np.float32)
    for q in range(len(asked)):
        to_a, to_b, to_c = cosines[asked[q, 0]], cosines[asked[q, 1]], cosines[asked[q, 2]]
        a, b, c, d = questions[q, 0], questions[q, 1], questions[q, 2], questions[q, 3]
        target, top, before, better = targets[q], best[q], np.int32(0), np.int32(0)
        for j in range(len(rows)):  # no branches, so that the processor takes many at a time
            allowed = (same[j] != a) & (same[j] != b) & (same[j] != c)
            scores[j] = score = _score(to_a[j], to_b[j], to_c[j], multiply)
            beats = (score > target) | ((score == target) & (rows[j] < d))
            before = np.int32(before + (allowed & beats & (same[j] != d)))
            better = np.int32(better + (allowed & (score > top)))
        ahead[q] += before
        for j in range(len(rows) if better else 0):
            if scores[j] > best[q] and same[j] != a and same[j] != b and same[j] != c:
                best[q], winners[q] = scores[j], rows[j]
