"""The innermost loops of training, on tiles. plain_steps.py has the same as ordinary loops."""

from typing import Any

import numpy as np

from semantics._fast import tiles
from semantics._fast.compiled import HEIGHT, WIDTH, kernel
from semantics._fast.tiles import add_to, load, prefetch, store

__all__ = ["adagrad", "add_row", "average", "dot", "prefetch", "step"]


@kernel
def add_row(target: np.ndarray, a: int, factor: float, source: np.ndarray, b: int) -> None:
    """target[a] += factor * source[b]"""
    for at in range(0, target.shape[1], WIDTH):
        add_to(target, a, at, factor * load(source, b, at))


@kernel
def average(table: np.ndarray, rows: np.ndarray, n: int, into: int) -> None:
    """table[into] = the mean of table[rows[:n]]"""
    for at in range(0, table.shape[1], WIDTH):
        total = load(table, rows[0], at)
        for i in range(1, n):
            total += load(table, rows[i], at)
        store(table, into, at, total * (1 / n))


@kernel
def dot(table: np.ndarray, a: int, b: int) -> float:
    products = load(table, a, 0) * load(table, b, 0)
    for at in range(WIDTH, table.shape[1], WIDTH):
        products += load(table, a, at) * load(table, b, at)
    return tiles.first(tiles.row_sums(products))


@kernel
def adagrad(table: np.ndarray, squares: np.ndarray, w: int, c: int, factor: float) -> None:
    """Move each of two rows by `factor` times the other, and less where it has moved much."""
    for at in range(0, table.shape[1], WIDTH):
        w_step, c_step = factor * load(table, c, at), factor * load(table, w, at)
        add_to(table, w, at, w_step / tiles.sqrt(load(squares, w, at)))
        add_to(table, c, at, c_step / tiles.sqrt(load(squares, c, at)))
        add_to(squares, w, at, w_step * w_step)
        add_to(squares, c, at, c_step * c_step)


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
    """Train the rows `words` of `table` against its rows `contexts`, and tally the loss before.

    `table` comes from `padded_zeros`. `changes` is left with what was added to each word.
    """
    columns = table.shape[1]
    for g in range(0, len(contexts), HEIGHT):
        c = contexts[g:]
        group, sign = (c[0], c[1], c[2], c[3], c[4], c[5]), load(signs, 0, g)
        _find_errors(table, words, group, sign, rate, errors, tally)

        alone = len(words) == 1  # then the contexts can move in the same pass as the word
        for i in range(len(words)):
            error = tiles.load_column(errors, i, 0)
            for at in range(0, columns, WIDTH):
                change = tiles.column_sums(error * load(table, group, at))
                store(changes, i, at, change + load(changes, i, at) if g else change)
                if alone:
                    add_to(table, group, at, error * load(table, words[0], at))
        if alone:
            continue

        for at in range(0, columns, WIDTH):
            moves = tiles.load_column(errors, 0, 0) * load(table, words[0], at)
            for i in range(1, len(words)):
                moves += tiles.load_column(errors, i, 0) * load(table, words[i], at)
            add_to(table, group, at, moves)

    for i in range(len(words)):
        add_row(table, words[i], 1, changes, i)


@kernel
def _find_errors(
    table: np.ndarray,
    words: Any,
    group: Any,
    sign: Any,
    rate: float,
    errors: np.ndarray,
    tally: np.ndarray,
) -> None:
    """errors[i] = rate times the error of words[i] against each context of the group."""
    for i in range(len(words)):
        products = load(table, group, 0) * load(table, words[i], 0)
        for at in range(WIDTH, table.shape[1], WIDTH):
            products += load(table, group, at) * load(table, words[i], at)
        store(errors, i, 0, tiles.row_sums(products))

    for i in range(len(words)):  # in a loop of its own, one word need not wait for another
        odds = sign * sign * _exp(-1 * sign * load(errors, i, 0))
        store(errors, i, 0, rate * sign * odds / (1 + odds))
        tally[1] *= tiles.product(1 + odds)
        if tally[1] > 1e200:
            tally[0], tally[1] = tally[0] + np.log(tally[1]), 1


@kernel
def _exp(x: Any) -> Any:
    """exp(x / 32) by its Taylor series, squared five times. The sigmoid is then right to 1e-6."""
    x = tiles.minimum(tiles.maximum(x, -16), 16) * (1 / 32)
    y = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24))))
    for _ in range(5):
        y = y * y
    return y


def works() -> bool:
    """Whether this numba compiles every tile instruction, and they give the right answer."""
    return _probe(np.full((1, WIDTH), 4, np.float32)) == 4 + 3**HEIGHT


@kernel
def _probe(fours: np.ndarray) -> float:
    prefetch(fours, 0)
    total = tiles.column_sums(tiles.load_column(fours, 0, 0) * load(fours, (0, 0, 0, 0, 0, 0), 0))
    store(fours, 0, 0, tiles.sqrt(total / (4 * HEIGHT)))  # now they are twos
    add_to(fours, 0, 0, tiles.minimum(tiles.maximum(load(fours, 0, 0), 0), 1))  # and now threes
    threes = load(fours, 0, 0)
    return tiles.first(tiles.row_sums(threes + 1)) / WIDTH + tiles.product(threes)
