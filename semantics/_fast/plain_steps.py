"""tiled_steps.py as ordinary loops: slower, but they use only numba's public interface."""

from typing import Any

import numpy as np

from semantics._fast.compiled import HEIGHT, kernel


@kernel
def prefetch(array: np.ndarray, place: int) -> None:
    """Only a hint to the processor, so it can be left out."""


@kernel
def add_row(target: np.ndarray, a: int, factor: float, source: np.ndarray, b: int) -> None:
    for k in range(target.shape[1]):
        target[a, k] += np.float32(factor) * source[b, k]


@kernel
def copy_row(target: np.ndarray, a: int, source: np.ndarray, b: int) -> None:
    for k in range(target.shape[1]):
        target[a, k] = source[b, k]


@kernel
def dot(left: np.ndarray, a: int, right: np.ndarray, b: int) -> float:
    total = np.float32(0)
    for k in range(left.shape[1]):
        total += left[a, k] * right[b, k]
    return float(total)


@kernel
def adagrad(table: np.ndarray, squares: np.ndarray, w: int, c: int, factor: float) -> None:
    for k in range(table.shape[1]):
        w_step, c_step = np.float32(factor) * table[c, k], np.float32(factor) * table[w, k]
        table[w, k] += w_step / np.sqrt(squares[w, k])
        table[c, k] += c_step / np.sqrt(squares[c, k])
        squares[w, k] += w_step * w_step
        squares[c, k] += c_step * c_step


@kernel
def skipgram_step(table: np.ndarray, words: np.ndarray, rate: float, work: Any) -> None:
    changes = _step(table, table[words], rate, work)
    for i, word in enumerate(words):
        add_row(table, word, 1, changes, i)


@kernel
def cbow_step(table: np.ndarray, words: np.ndarray, rate: float, work: Any) -> None:
    mean = np.zeros_like(table[:1])
    for word in words:
        add_row(mean, 0, 1 / len(words), table, word)
    changes = _step(table, mean, rate, work)
    for word in words:
        add_row(table, word, 1, changes, 0)


@kernel
def _step(table: np.ndarray, vectors: np.ndarray, rate: float, work: Any) -> np.ndarray:
    """Move the contexts, and return the change that each of `vectors` should get."""
    contexts, signs, errors, changes, tally = work
    changes[: len(vectors)] = 0
    for g in range(0, len(contexts), HEIGHT):
        for i in range(len(vectors)):
            for j in range(HEIGHT):
                sign, context = signs[0, g + j], contexts[g + j]
                score = dot(vectors, i, table, context)
                odds = sign * sign * np.exp(min(max(-sign * score, -16), 16))
                errors[i, j] = rate * sign * odds / (1 + odds)
                tally[0] += np.log1p(odds)
                add_row(changes, i, errors[i, j], table, context)
        for i in range(len(vectors)):
            for j in range(HEIGHT):
                add_row(table, contexts[g + j], errors[i, j], vectors, i)
    return changes
