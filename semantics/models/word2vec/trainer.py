"""Skip-gram and CBOW with negative sampling (Mikolov et al. 2013), repeatable on many threads.

Training goes in short rounds. In a round each thread trains on its own sentences. Where several
need the same vector, each gets a copy, and then the copies are merged. No thread sees another's
half-made changes, so a seed and a thread count always give the same vectors. Hierarchical softmax
and subwords are left to gensim.
"""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from math import ceil
from typing import Any

import numpy as np

from semantics._fast.compiled import kernel, padded_zeros
from semantics._fast.steps import (
    MOST_WORDS,
    cbow_step,
    copy_row,
    fetch_row,
    skipgram_step,
    take_loss,
    work_space,
)
from semantics.models.base import copy_base
from semantics.models.task import POINTS, Monitor, Task
from semantics.models.word2vec.batches import Batch, deal, draw_batch
from semantics.models.word2vec.examples import Examples
from semantics.models.word2vec.merging import common_directions, merge

_WORDS_A_THREAD = 20_000  # a shorter text is not worth another thread
_ROUNDS_A_THREAD = 30  # in all, at least: the more copies, the more often they must be merged
_ROUND_WORDS = 200_000  # for one thread between merges, at most
_ROUND_WORK = 5e9  # likewise in multiplications, so that the threads stop soon after a cancel
_AHEAD = 7  # how many rows early their memory is asked for


def train(
    task: Task, examples: Examples, cbow: bool, random: np.random.Generator, monitor: Monitor
) -> tuple[np.ndarray, np.ndarray]:
    """The word vectors and the context vectors."""
    s = task.settings
    assert s.dimensions and s.negatives and s.epochs and s.learning_rate and s.threads
    size, words, d, negatives = len(examples.keep), len(examples.ids), s.dimensions, s.negatives
    room = max(task.limits.dense_cells // (2 * size * d), 2)  # for this many copies
    threads = max(1, min(s.threads, words // _WORDS_A_THREAD, room))
    table = padded_zeros((1 + threads) * 2 * size, d)  # as merging.py describes it
    table[:size, :d] = (random.random((size, d), np.float32) - 0.5) * min(10 / d, 0.2)
    vectors = table[:size, :d], table[size : 2 * size, :d]
    copy_base(task, *vectors)

    work_a_word = 2 * len(examples.reach) * (1 + negatives) * d
    rounds = ceil(words / threads / min(_ROUND_WORDS, _ROUND_WORK / work_a_word))  # in an epoch
    fewest = ceil(max(POINTS, _ROUNDS_A_THREAD * threads) / s.epochs)
    rounds = min(max(rounds, fewest), len(examples.sentences))
    rates = np.linspace(s.learning_rate, 0, s.epochs * rounds + 1)

    shares = deal(examples.sentences, s.epochs, rounds, threads, random)
    draws, spaces = random.spawn(threads), [work_space(d, negatives) for _ in range(threads)]
    pool = ThreadPoolExecutor(threads)

    def run(work: Callable[..., Any], *arguments: Iterable[Any]) -> list[Any]:
        futures = [pool.submit(work, *job) for job in zip(*arguments, strict=True)]
        while wait(futures, timeout=0.25).not_done:  # compiling, or a slow round
            monitor.report()
        return [future.result() for future in futures]

    def draw(t: int, sentences: np.ndarray) -> Batch:
        return draw_batch(examples, sentences, negatives, draws[t])

    def learn(t: int, batch: Batch, upcoming: np.ndarray) -> tuple[Any, Batch]:
        """One thread's part of a round: it trains on its batch, and draws its next one."""
        own_rows = _copy_rows(table, t, contested, batch.needed)
        settings = (examples, cbow, negatives, rates[turn], rates[turn + 1])
        return _learn(batch, *settings, table, own_rows, spaces[t]), draw(t, upcoming)

    try:
        batches: Sequence[Batch] = run(draw, range(threads), next(shares))
        for turn, upcoming in enumerate(shares):
            needed = np.stack([batch.needed for batch in batches])
            contested = np.flatnonzero(needed.sum(axis=0, dtype=np.uint16) > 1)
            results, batches = zip(*run(learn, range(threads), batches, upcoming), strict=True)
            if len(contested):
                axes = common_directions(table[: 2 * size], examples.noise[:1_000])
                edges = np.linspace(0, len(contested), threads + 1).astype(int)
                run(partial(merge, table, contested, needed, axes), edges[:-1], edges[1:])
            loss, predictions = np.sum(results, axis=0)
            monitor.record((turn + 1) / (s.epochs * rounds), loss, predictions, lambda: vectors)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return vectors


@kernel
def _learn(
    batch: Batch,
    examples: Examples,
    cbow: bool,
    negatives: int,
    first_rate: float,
    last_rate: float,
    table: np.ndarray,
    rows: np.ndarray,
    work: tuple[np.ndarray, ...],
) -> tuple[float, int]:
    """Train the `rows` from `_copy_rows`. Returns the total loss and the number of predictions."""
    words, bounds, reaches, noise, first_draws, _ = batch
    contexts, signs, _, _, tally = work
    size, before, after = len(examples.keep), examples.before, examples.after
    word_rows, context_rows, noise_rows = rows[words], rows[size:][words], rows[size:][noise]
    contexts[:] = context_rows[0] if len(words) else 0  # even unused places name a row of its own

    window = np.empty(2 * len(examples.reach) + 1, np.uint32)
    predictions = 0
    fresh = 0  # from this place on, the noise words are not yet in the cache
    for number in range(len(bounds) - 1):
        rate = first_rate + (last_rate - first_rate) * number / (len(bounds) - 1)
        start, end = np.int64(bounds[number]), np.int64(bounds[number + 1])
        drawn = int(first_draws[number])
        for center in range(start, end):
            fetch_row(table, word_rows[min(center + _AHEAD, len(words) - 1)])
            fetch_row(table, context_rows[min(center + 2, len(words) - 1)])

            first, last = center - reaches[center] * before, center + reaches[center] * after
            n = 0
            for i in range(max(first, start), min(last + 1, end)):
                window[n] = word_rows[i]
                n += i != center  # so the next word overwrites the center
            if n == 0:
                continue

            while fresh < min(drawn + 2 * negatives, len(noise)):  # as far as the next step's
                fetch_row(table, noise_rows[fresh])
                fresh += 1
            contexts[0] = context_rows[center]
            for j in range(1, 1 + negatives):  # noise that is the true word gets a sign of 0
                contexts[j] = noise_rows[drawn]
                signs[0, j] = -np.float32(contexts[j] != contexts[0])
                drawn += 1

            if cbow:  # the window's average predicts the center
                cbow_step(table, window[:n], rate, work)
                predictions += 1
            else:  # each word of the window predicts the center
                for i in range(0, n, MOST_WORDS):
                    skipgram_step(table, window[i : min(i + MOST_WORDS, n)], rate, work)
                predictions += n
    return take_loss(tally), predictions


@kernel
def _copy_rows(
    table: np.ndarray, thread: int, contested: np.ndarray, needed: np.ndarray
) -> np.ndarray:
    """Copy the contested vectors that a thread needs. Returns where it now finds each vector."""
    rows = np.empty(len(needed), np.uint32)
    for row in range(len(rows)):
        rows[row] = row
    for i, row in enumerate(contested):
        fetch_row(table, contested[min(i + _AHEAD, len(contested) - 1)])
        if needed[row]:
            rows[row] = (1 + thread) * len(needed) + i
            copy_row(table, rows[row], table, row)
    return rows
