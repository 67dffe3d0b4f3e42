"""Skip-gram and CBOW with negative sampling (Mikolov et al. 2013), repeatable on many threads.

Training goes in short rounds. In a round each thread trains its own copy of the vectors on its own
sentences, and then the copies are merged. No thread sees another's half-made changes, so a seed and
a thread count always give the same vectors. Hierarchical softmax and subwords are left to gensim.

A table holds V word vectors, then V context vectors, then one spare row for CBOW's average.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import pairwise
from math import ceil
from typing import Any

import numpy as np

from semantics._fast.compiled import kernel, padded_zeros
from semantics._fast.steps import (
    MOST_WORDS,
    add_row,
    average,
    fetch_row,
    prefetch,
    step,
    take_loss,
    work_space,
)
from semantics.models.base import copy_base
from semantics.models.task import POINTS, Monitor, Task
from semantics.models.word2vec.examples import Examples

_REUSE = 4  # sentences in a row that meet a noise word, while its vector is in the cache
_WORDS_A_THREAD = 20_000  # a shorter text is not worth another thread
_ROUNDS_A_THREAD = 30  # in all, at least: the more copies, the more often they must be merged
_ROUND_WORDS = 200_000  # for one thread between merges, at most
_ROUND_WORK = 5e9  # likewise in multiplications, so that the threads stop soon after a cancel
_AHEAD = 7  # how many rows or sentences early their memory is asked for
_OVERSHOOT = 1.5  # equal changes merge to this multiple of one; from 2 on, errors stop shrinking


def train(
    task: Task, examples: Examples, cbow: bool, random: np.random.Generator, monitor: Monitor
) -> tuple[np.ndarray, np.ndarray]:
    """The word vectors and the context vectors."""
    s = task.settings
    assert s.dimensions and s.negatives and s.epochs and s.learning_rate and s.threads
    size, d, words = len(examples.keep), s.dimensions, len(examples.ids)
    shared = padded_zeros(2 * size + 1, d)
    shared[:size, :d] = (2 * random.random((size, d), np.float32) - 1) * min(5 / d, 0.1)
    vectors = shared[:size, :d], shared[size:-1, :d]
    copy_base(task, *vectors)

    room = max(task.limits.dense_cells // shared.size, 2)  # for this many copies
    threads = max(1, min(s.threads, words // _WORDS_A_THREAD, room))
    copies = shared[None]
    if threads > 1:
        copies = padded_zeros(threads * len(shared), d).reshape(threads, *shared.shape)
    touched = np.zeros((threads, len(shared)), bool)
    own = [
        (copies[t], touched[t], draws, work_space(d, s.negatives))
        for t, draws in enumerate(random.spawn(threads))
    ]
    rows = np.linspace(0, 2 * size, 4 * threads + 1).astype(int)
    work_a_word = 2 * len(examples.reach) * (1 + s.negatives) * d
    rounds = ceil(words / threads / min(_ROUND_WORDS, _ROUND_WORK / work_a_word))  # in an epoch
    fewest = ceil(max(POINTS, _ROUNDS_A_THREAD * threads) / s.epochs)
    rounds = min(max(rounds, fewest), len(examples.sentences))
    rates = np.linspace(s.learning_rate, 0, s.epochs * rounds + 1)

    pool = ThreadPoolExecutor(threads)

    def run(work: Callable[..., Any], jobs: list[tuple[Any, ...]]) -> list[Any]:
        futures = [pool.submit(work, *job) for job in jobs]
        while wait(futures, timeout=0.25).not_done:  # compiling, or a slow round
            monitor.report()
        return [future.result() for future in futures]

    try:
        if threads > 1:
            run(np.copyto, [(copy, shared) for copy in copies])
        for turn in range(s.epochs * rounds):
            if turn % rounds == 0:
                order = np.array_split(random.permutation(len(examples.sentences)), rounds)
            shares = np.array_split(order[turn % rounds], threads)
            common = (examples, cbow, s.negatives, rates[turn], rates[turn + 1])
            results = run(_learn, [(shares[t], *common, *own[t]) for t in range(threads)])
            if threads > 1:
                axes = common_directions(copies[0], examples.noise[:1_000])
                run(merge, [(shared, copies, touched, axes, *span) for span in pairwise(rows)])
            loss, predictions = np.sum(results, axis=0)
            monitor.record((turn + 1) / (s.epochs * rounds), loss, predictions, lambda: vectors)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return vectors


@kernel
def _learn(
    chosen: np.ndarray,
    examples: Examples,
    cbow: bool,
    negatives: int,
    first_rate: float,
    last_rate: float,
    table: np.ndarray,
    touched: np.ndarray,
    random: np.random.Generator,
    work: tuple[np.ndarray, ...],
) -> tuple[float, int]:
    """Train on the chosen sentences. Returns the total loss and the number of predictions."""
    ids, sentences, keep, noise, chances, before, after = examples
    contexts, signs, errors, changes, tally = work
    size = len(keep)
    window = np.empty(2 * len(chances) + 1, np.uint32)
    spare = np.uint32(2 * size)
    predictions, run = 0, int(random.random() * len(noise))
    kept, bounds = _subsample(ids, sentences[chosen], keep, random)
    for number in range(len(chosen)):
        rate = first_rate + (last_rate - first_rate) * number / len(chosen)
        start, end = bounds[number], bounds[number + 1]
        drawn = run if run + (end - start + 1) * negatives <= len(noise) else 0
        run = drawn + ceil((end - start) * negatives / _REUSE)  # the next sentence's first draw

        for center in range(start, end):
            touched[kept[center]] = touched[size + kept[center]] = True
            fetch_row(table, kept[center + _AHEAD])
            fetch_row(table, size + kept[center + 2])

            # Draw a window, and then noise words. Noise that is the true word is left out.
            draw, reach, n = random.random(), 0, 0
            for chance in chances:
                reach += draw < chance
            first, last = center - reach * before, center + reach * after
            for i in range(max(first, start), min(last + 1, end)):
                window[n] = kept[i]
                n += i != center  # so the next word overwrites the center
            if n == 0:
                continue

            contexts[0] = size + kept[center]
            for j in range(1, 1 + negatives):
                contexts[j] = row = size + noise[drawn]
                signs[0, j], touched[row] = 0 if row == contexts[0] else -1, True
                fetch_row(table, size + noise[drawn + negatives])
                drawn += 1

            if cbow:  # the window's average predicts the center, and all its words move alike
                average(table, window, n, spare)
                step(table, (spare,), rate, contexts, signs, errors, changes, tally)
                for i in range(n):
                    add_row(table, window[i], 1, changes, 0)
                predictions += 1
            else:  # each word of the window predicts the center
                for i in range(0, n, MOST_WORDS):
                    words = window[i : min(i + MOST_WORDS, n)]
                    step(table, words, rate, contexts, signs, errors, changes, tally)
                predictions += n
    return take_loss(tally), predictions


@kernel
def _subsample(
    ids: np.ndarray, sentences: np.ndarray, keep: np.ndarray, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The words that survive, and the bounds of the sentences among them.

    A few spare places follow the words, so that the caller can look ahead.
    """
    kept = np.zeros((sentences[:, 1] - sentences[:, 0]).sum() + _AHEAD, np.uint32)
    bounds = np.zeros(len(sentences) + 1, np.int64)
    length = 0
    for number in range(len(sentences)):
        # Shuffled sentences lie far apart in memory, so ask for a later one early.
        prefetch(ids, sentences[min(number + _AHEAD, len(sentences) - 1), 0])
        for place in range(sentences[number, 0], sentences[number, 1]):
            if ids[place] < len(keep):
                kept[length] = ids[place]
                length += random.random() < keep[ids[place]]
        bounds[number + 1] = length
    return kept, bounds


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
    columns = range(shared.shape[1])
    change = np.zeros(shared.shape[1], np.float32)  # the sum of the threads' changes to one row
    all_copies = copies.reshape(-1, shared.shape[1])
    rows = start + np.flatnonzero(touched[:, start:stop].sum(axis=0))
    for place, row in enumerate(rows):
        # A word vector moves along context vectors, and the other way around.
        side = 1 if row < len(shared) // 2 else 0
        ahead = rows[min(place + _AHEAD, len(rows) - 1)]
        fetch_row(shared, ahead)
        threads, along, apart, together = 0, np.float32(0), np.float32(0), np.float32(0)
        for t in range(len(copies)):
            fetch_row(all_copies, t * len(shared) + ahead)
            if touched[t, row]:
                touched[t, row] = False
                own = together = np.float32(0)
                for k in columns:
                    moved = copies[t, row, k] - shared[row, k]
                    change[k] += moved
                    together += change[k] * change[k]
                    apart += moved * moved
                    own += moved * directions[side, k]
                threads, along, apart = threads + 1, along + own, apart - own * own
        together -= along * along  # like `apart`, it now leaves out the common direction
        allowed = _OVERSHOOT * abs(apart)
        share = np.float32(1 if together <= allowed else allowed / together)
        # Along the common direction, this turns the scaled sum into the average.
        correction = np.float32(along / threads - share * along)
        for k in columns:
            shared[row, k] += share * change[k] + correction * directions[side, k]
            change[k] = 0
        for t in range(len(copies)):
            for k in columns:
                copies[t, row, k] = shared[row, k]
