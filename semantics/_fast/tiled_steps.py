"""The innermost loops of training, on tiles. plain_steps.py has the same as ordinary loops."""

from functools import partial
from typing import Any

import numpy as np

from semantics._fast import compiled, tiles
from semantics._fast.compiled import HEIGHT, WIDTH
from semantics._fast.tiles import add_to, load, prefetch, store

__all__ = ["adagrad", "add_row", "cbow_step", "copy_row", "dot", "prefetch", "skipgram_step"]

# These loops make no arrays, so numba need not count references to any, which is slow.
kernel = partial(compiled.kernel, _nrt=False)


@kernel
def add_row(target: np.ndarray, a: int, factor: float, source: np.ndarray, b: int) -> None:
    """target[a] += factor * source[b]"""
    for at in range(0, target.shape[1], WIDTH):
        add_to(target, a, at, factor * load(source, b, at))


@kernel
def copy_row(target: np.ndarray, a: int, source: np.ndarray, b: int) -> None:
    """target[a] = source[b]"""
    for at in range(0, target.shape[1], WIDTH):
        store(target, a, at, load(source, b, at))


@kernel
def dot(left: np.ndarray, a: int, right: np.ndarray, b: int) -> float:
    """left[a] · right[b]"""
    products = load(left, a, 0) * load(right, b, 0)
    for at in range(WIDTH, left.shape[1], WIDTH):
        products += load(left, a, at) * load(right, b, at)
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
def skipgram_step(table: np.ndarray, words: np.ndarray, rate: float, work: Any) -> None:
    """Train each of the rows `words` of `table` against the contexts, and tally the loss before.

    `table` comes from `padded_zeros`, and `work` from `work_space`.
    """
    contexts, signs, errors, before, tally = work  # `before` keeps the words' old vectors
    columns = table.shape[1]
    for g in range(0, len(contexts), HEIGHT):
        group = _group(contexts, g)
        for i in range(len(words)):
            if g == 0:
                scores = _scores(table, group, table, words[i], before, i)
            else:
                scores = _scores(table, group, before, i, before, i)
            store(errors, i, 0, scores)
        _find_errors(errors, len(words), load(signs, 0, g), rate, tally)

        for i, word in enumerate(words):
            error = tiles.load_column(errors, i, 0)
            for at in range(0, columns, WIDTH):
                add_to(table, word, at, tiles.column_sums(error * load(table, group, at)))
        for at in range(0, columns, WIDTH):
            moves = tiles.load_column(errors, 0, 0) * load(before, 0, at)
            for i in range(1, len(words)):
                moves += tiles.load_column(errors, i, 0) * load(before, i, at)
            add_to(table, group, at, moves)


@kernel
def cbow_step(table: np.ndarray, words: np.ndarray, rate: float, work: Any) -> None:
    """Likewise for the mean of the rows `words`, which all get the change that it would get."""
    contexts, signs, errors, spare, tally = work
    columns, mean, change = table.shape[1], 0, 1  # two rows of `spare`
    for at in range(0, columns, WIDTH):
        total = load(table, words[0], at)
        for i in range(1, len(words)):
            total += load(table, words[i], at)
        store(spare, mean, at, total * (1 / len(words)))

    for g in range(0, len(contexts), HEIGHT):
        group = _group(contexts, g)
        store(errors, 0, 0, _scores(table, group, spare, mean, spare, mean))
        _find_errors(errors, 1, load(signs, 0, g), rate, tally)
        error = tiles.load_column(errors, 0, 0)
        for at in range(0, columns, WIDTH):
            more = tiles.column_sums(error * load(table, group, at))
            store(spare, change, at, more + load(spare, change, at) if g else more)
            add_to(table, group, at, error * load(spare, mean, at))
    for word in words:
        add_row(table, word, 1, spare, change)


@kernel
def _group(contexts: np.ndarray, start: int) -> Any:
    c = contexts[start:]
    return c[0], c[1], c[2], c[3], c[4], c[5]


@kernel
def _scores(
    table: np.ndarray, group: Any, source: np.ndarray, a: int, copies: np.ndarray, b: int
) -> Any:
    """The dot products of source[a] with the rows `group`. On the way, copies[b] = source[a]."""
    piece = load(source, a, 0)
    store(copies, b, 0, piece)
    products = load(table, group, 0) * piece
    for at in range(WIDTH, table.shape[1], WIDTH):
        piece = load(source, a, at)
        products += load(table, group, at) * piece
        store(copies, b, at, piece)
    return tiles.row_sums(products)


@kernel
def _find_errors(rows: np.ndarray, n: int, sign: Any, rate: float, tally: np.ndarray) -> None:
    """Turn the scores in the first n rows into errors, times the rate."""
    for i in range(n):  # in a loop of its own, one word need not wait for another
        odds = sign * sign * _exp(-1 * sign * load(rows, i, 0))
        store(rows, i, 0, tiles.first_half(rate * sign * odds / (1 + odds)))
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
    mean = tiles.first(tiles.row_sums(threes + 1)) / WIDTH
    return mean + tiles.product(tiles.first_half(threes))
