"""One thread's work for one round, with every random choice made in advance."""

from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

import numpy as np

from semantics._fast.compiled import kernel
from semantics._fast.steps import prefetch
from semantics.models.word2vec.examples import Examples

_REUSE = 4  # sentences in a row that meet a noise word, while its vector is in the cache
_AHEAD = 7  # how many sentences early their memory is asked for
_SIDES = 2**16  # of a die, as in the original word2vec


class Batch(NamedTuple):
    words: np.ndarray  # those that survived subsampling
    bounds: np.ndarray  # where each sentence starts among them, and where the last one ends
    reaches: np.ndarray  # for each word, how far its window reaches
    noise: np.ndarray  # a run of noise words
    first_draws: np.ndarray  # where each sentence starts to read that run
    needed: np.ndarray  # whether it uses each of the V word vectors and V context vectors


def deal(
    sentences: np.ndarray, epochs: int, rounds: int, threads: int, random: np.random.Generator
) -> Iterator[list[np.ndarray]]:
    """Each thread's sentences for each round of each epoch, and at last for an empty round."""
    for _ in range(epochs):
        shuffled = sentences.take(random.permutation(len(sentences)), axis=0)
        for part in np.array_split(shuffled, rounds):
            yield np.array_split(part, threads)
    yield [sentences[:0]] * threads


def draw_batch(
    examples: Examples, sentences: np.ndarray, negatives: int, random: np.random.Generator
) -> Batch:
    dice = _roll(int((sentences[:, 1] - sentences[:, 0]).sum()), random)
    words, bounds = _subsample(examples.ids, sentences, examples.keep, dice)
    reaches = _reaches(examples.reach, _roll(len(words), random))
    place = random.integers(len(examples.noise))
    noise, first_draws = _read_noise(examples.noise, place, bounds, negatives)
    needed = _needed(words, noise, len(examples.keep))
    return Batch(words, bounds, reaches, noise, first_draws, needed)


def _roll(n: int, random: np.random.Generator) -> np.ndarray:
    """n random whole numbers below _SIDES. Each raw draw of 64 bits gives four."""
    return random.bit_generator.random_raw(ceil(n / 4)).view(np.uint16)[:n]


@kernel
def _subsample(
    ids: np.ndarray, sentences: np.ndarray, keep: np.ndarray, dice: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The words that survive, and the bounds of the sentences among them."""
    kept, bounds = np.empty(len(dice), np.uint32), np.zeros(len(sentences) + 1, np.uint32)
    length = rolled = 0
    for number in range(len(sentences)):
        # Shuffled sentences lie far apart in memory, so ask for a later one early.
        prefetch(ids, sentences[min(number + _AHEAD, len(sentences) - 1), 0])
        for place in range(sentences[number, 0], sentences[number, 1]):
            if ids[place] < len(keep):
                kept[length] = ids[place]
                length += dice[rolled] < keep[ids[place]] * _SIDES
                rolled += 1
        bounds[number + 1] = length
    return kept[:length], bounds


@kernel
def _reaches(chances: np.ndarray, dice: np.ndarray) -> np.ndarray:
    """For each die, how far a window reaches from its center."""
    reaches = np.zeros(len(dice), np.uint32)
    for chance in chances:
        for i in range(len(dice)):
            reaches[i] += dice[i] < chance * _SIDES
    return reaches


@kernel
def _read_noise(
    noise: np.ndarray, place: int, bounds: np.ndarray, negatives: int
) -> tuple[np.ndarray, np.ndarray]:
    """A run of `noise` from `place` on, and where each sentence starts to read it."""
    firsts, length = np.zeros(len(bounds), np.uint32), 0
    for number in range(len(bounds) - 1):
        wanted = np.int64(bounds[number + 1] - bounds[number]) * negatives
        firsts[number + 1] = firsts[number] + ceil(wanted / _REUSE)
        length = max(length, firsts[number] + wanted)
    run = np.empty(length, np.uint32)
    for i in range(length):
        run[i] = noise[place]
        place = place + 1 if place + 1 < len(noise) else 0
    return run, firsts


@kernel
def _needed(words: np.ndarray, noise: np.ndarray, size: int) -> np.ndarray:
    needed = np.zeros(2 * size, np.bool_)
    for word in words:
        needed[word] = needed[size + word] = True
    for word in noise:
        needed[size + word] = True
    return needed
