"""What word2vec trains on: the sentences, and the chances behind each of its random choices."""

from typing import NamedTuple

import numpy as np

from semantics.core.counts import distance_weights
from semantics.core.text import keep_probabilities
from semantics.corpus.corpus import Corpus
from semantics.corpus.sentences import spans
from semantics.models.settings import ModelSettings

LONGEST = 1_000  # a longer sentence is cut into pieces, as in the original word2vec


class Examples(NamedTuple):
    ids: np.ndarray  # the text. Words outside the vocabulary give up their place in a window.
    sentences: np.ndarray  # a row each: its start and end in `ids`
    keep: np.ndarray  # for each word of the vocabulary, its chance of surviving subsampling
    noise: np.ndarray  # words drawn in advance, in proportion to count ** smoothing
    reach: np.ndarray  # the chance that a window reaches 1, 2, ... words from its center
    before: bool  # whether a window holds the words before its center
    after: bool


def examples_of(
    corpus: Corpus, size: int, settings: ModelSettings, random: np.random.Generator
) -> Examples:
    assert settings.window and settings.distance and settings.smoothing is not None
    counts = corpus.counts[:size]
    return Examples(
        ids=np.ascontiguousarray(corpus.ids),
        sentences=_pieces(corpus.sentence_starts),
        keep=keep_probabilities(counts, settings.subsample or 0).astype(np.float32),
        noise=_noise(counts**settings.smoothing, random),
        reach=distance_weights(settings.window, settings.distance),
        # The words of a window predict its center. So for a word's vector to describe what
        # stands to its left, the word must come after the center.
        before=settings.side != "left",
        after=settings.side != "right",
    )


def _pieces(starts: np.ndarray) -> np.ndarray:
    pieces = -(-np.diff(starts) // LONGEST)
    cuts = np.repeat(starts[:-1], pieces) + LONGEST * spans(np.zeros_like(pieces), pieces)
    return np.column_stack([cuts, np.append(cuts[1:], starts[-1])])


def _noise(weights: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Each word its share of times, shuffled. Reading on from any place is a run of draws."""
    length = np.clip(32 * len(weights), 100 * LONGEST, 8_000_000)
    ends = np.rint(np.cumsum(weights) / weights.sum() * length).astype(np.int64)
    words = np.arange(len(weights), dtype=np.uint32)
    return random.permutation(np.repeat(words, np.diff(ends, prepend=0)))
