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
def average(table: np.ndarray, rows: np.ndarray, n: int, into: int) -> None:
    table[into] = 0
    for i in range(n):
        add_row(table, into, 1 / n, table, rows[i])


@kernel
def dot(table: np.ndarray, a: int, b: int) -> float:
    total = np.float32(0)
    for k in range(table.shape[1]):
        total += table[a, k] * table[b, k]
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
def step(
    table: np.ndarray,
    words: Any,
    rate: float,
    contexts: np.ndarray,
    signs: np.ndarray,
    errors: np.ndarray,
    changes: np.ndarray,
    tally: np.ndarray,
) -> None:
    changes[: len(words)] = 0
    for g in range(0, len(contexts), HEIGHT):
        for i in range(len(words)):
            for j in range(HEIGHT):
                sign, context = signs[0, g + j], contexts[g + j]
                odds = (
                    sign * sign * np.exp(min(max(-sign * dot(table, words[i], context), -16), 16))
                )
                errors[i, j] = rate * sign * odds / (1 + odds)
                tally[0] += np.log1p(odds)
                add_row(changes, i, errors[i, j], table, context)
        for i in range(len(words)):
            for j in range(HEIGHT):
                add_row(table, contexts[g + j], errors[i, j], table, words[i])
    for i in range(len(words)):
        add_row(table, words[i], 1, changes, i)
