"""Skip-gram and CBOW with negative sampling (Mikolov et al. 2013), repeatable on many threads.

Training goes in short rounds. In a round each thread trains its own copy of the vectors on its own
sentences, and then the copies are merged. No thread sees another's half-made changes, so a seed and
a thread count always give the same vectors. Hierarchical softmax and subwords are left to gensim.

A table holds V word vectors, and then V context vectors.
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
    cbow_step,
    fetch_row,
    prefetch,
    skipgram_step,
    take_loss,
    work_space,
)
from semantics.models.base import copy_base
from semantics.models.task import POINTS, Monitor, Task
from semantics.models.word2vec.examples import Examples
from semantics.models.word2vec.merging import common_directions, merge

_REUSE = 4  # sentences in a row that meet a noise word, while its vector is in the cache
_WORDS_A_THREAD = 20_000  # a shorter text is not worth another thread
_ROUNDS_A_THREAD = 30  # in all, at least: the more copies, the more often they must be merged
_ROUND_WORDS = 200_000  # for one thread between merges, at most
_ROUND_WORK = 5e9  # likewise in multiplications, so that the threads stop soon after a cancel
_AHEAD = 7  # how many rows or sentences early their memory is asked for


def train(
    task: Task, examples: Examples, cbow: bool, random: np.random.Generator, monitor: Monitor
) -> tuple[np.ndarray, np.ndarray]:
    """The word vectors and the context vectors."""
    s = task.settings
    assert s.dimensions and s.negatives and s.epochs and s.learning_rate and s.threads
    size, d, words = len(examples.keep), s.dimensions, len(examples.ids)
    shared = padded_zeros(2 * size, d)
    shared[:size, :d] = (2 * random.random((size, d), np.float32) - 1) * min(5 / d, 0.1)
    vectors = shared[:size, :d], shared[size:, :d]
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
    contexts, signs, _, _, tally = work
    size = len(keep)
    window = np.empty(2 * len(chances) + 1, np.uint32)
    predictions, run = 0, int(random.random() * len(noise))
    fresh = run  # from this place on, the noise words are not yet in the cache
    kept, bounds = _subsample(ids, sentences[chosen], keep, random)
    reaches = _draw_reaches(np.int64(bounds[-1]), chances, random)
    for number in range(len(chosen)):
        rate = first_rate + (last_rate - first_rate) * number / len(chosen)
        start, end = np.int64(bounds[number]), np.int64(bounds[number + 1])
        if run + (end - start + 1) * negatives > len(noise):
            run = fresh = 0
        drawn = run
        run += ceil((end - start) * negatives / _REUSE)  # the next sentence's first draw

        for center in range(start, end):
            word = kept[center]
            touched[word] = touched[size + word] = True
            fetch_row(table, kept[center + _AHEAD])
            fetch_row(table, size + kept[center + 2])

            first, last = center - reaches[center] * before, center + reaches[center] * after
            n = 0
            for i in range(max(first, start), min(last + 1, end)):
                window[n] = kept[i]
                n += i != center  # so the next word overwrites the center
            if n == 0:
                continue

            while fresh < drawn + 2 * negatives:  # as far as the next step's noise
                fetch_row(table, size + noise[fresh])
                fresh += 1
            contexts[0] = size + word
            for j in range(1, 1 + negatives):  # noise that is the true word gets a sign of 0
                other = noise[drawn]
                contexts[j], signs[0, j] = size + other, -np.float32(other != word)
                touched[size + other] = True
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
def _subsample(
    ids: np.ndarray, sentences: np.ndarray, keep: np.ndarray, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The words that survive, and the bounds of the sentences among them.

    A few spare places follow the words, so that the caller can look ahead.
    """
    kept = np.zeros((sentences[:, 1] - sentences[:, 0]).sum() + _AHEAD, np.uint32)
    bounds = np.zeros(len(sentences) + 1, np.uint32)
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


@kernel
def _draw_reaches(n: int, chances: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """How far each of n windows reaches from its center."""
    draws, reaches = random.random(n), np.zeros(n, np.uint32)
    for chance in chances:
        for i in range(n):
            reaches[i] += draws[i] < chance
    return reaches
