"""Count how often each word occurs in each context: the first step of every count-based model.

Windows stop at the ends of sentences, or of documents. A word below the minimum count keeps its
place in a window but is not counted; one skipped by subsampling gives its place up, as in word2vec.
"""

from collections import defaultdict
from itertools import pairwise

import numpy as np
from scipy import sparse

from semantics._fast.release import LARGE, release_memory
from semantics.corpus.corpus import Corpus
from semantics.corpus.stream import Stream
from semantics.limits import DEFAULT, Limits
from semantics.models.settings import ModelSettings
from semantics.progress import Progress, silent

STEPS = {"both": [-1, 1], "left": [-1], "right": [1]}  # which ways a window looks
_SHORT = 500  # words; so few are counted before the compiled loop has loaded


def count_plainly(
    text: Stream, size: int, weights: np.ndarray, steps: list[int]
) -> sparse.csr_array:
    """size x size: how often each of the `size` top words has each of them in its window."""
    counts: dict[tuple[int, int], float] = defaultdict(float)
    for start, end in pairwise(text.starts.tolist()):
        sentence = text.ids[start:end].tolist()
        for place, word in enumerate(sentence):
            for distance, weight in enumerate(weights, 1):
                for other in (place + step * distance for step in steps):
                    if 0 <= other < len(sentence) and word < size and sentence[other] < size:
                        counts[word, sentence[other]] += weight
    words, contexts = np.array(list(counts), np.int32).reshape(-1, 2).T
    return sparse.csr_array((list(counts.values()), (words, contexts)), (size, size), float)


def distance_weights(window: int, distance: str) -> np.ndarray:
    """The weight of a context 1, 2, ... `window` words away."""
    d = np.arange(1, window + 1)
    weights = {"flat": np.ones(window), "linear": (window - d + 1) / window, "harmonic": 1 / d}
    return weights[distance]


def keep_probabilities(counts: np.ndarray, threshold: float) -> np.ndarray:
    """word2vec's chance of keeping a word: sqrt(t / f) + t / f, for its share f of the text."""
    if not threshold:
        return np.ones(len(counts))
    rarity = threshold * counts.sum() / counts
    return np.minimum(np.sqrt(rarity) + rarity, 1)


def subsampled(corpus: Corpus, threshold: float | None, seed: int) -> Stream:
    """The text, less a random share of the uses of its most frequent words."""
    if not threshold:
        return corpus.stream
    chances = keep_probabilities(corpus.counts, threshold).astype(np.float32)
    draws = np.random.default_rng(seed).random(len(corpus.ids), np.float32)
    return corpus.stream.keep(draws < chances[corpus.ids])


def counted_text(corpus: Corpus, s: ModelSettings) -> Stream:
    """The subsampled text, cut into the stretches that a window stays within."""
    text = subsampled(corpus, s.subsample, s.seed)
    if s.within == "document":
        return text._replace(starts=text.starts[corpus.document_starts])
    return text


def count_windows(
    text: Stream, size: int, s: ModelSettings, progress: Progress = silent, limits: Limits = DEFAULT
) -> sparse.csr_array:
    """What `count_plainly` gives, at any length of text."""
    assert s.window and s.distance
    weights, steps = distance_weights(s.window, s.distance), STEPS[s.side]
    if len(text.ids) <= _SHORT:
        return count_plainly(text, size, weights, steps)
    from semantics._fast.windows import count_rows  # loads numba

    rows, most = np.arange(size), limits.sparse_cells
    return count_rows(text.ids, text.starts, rows, weights, steps, s.threads, most, progress)


def window_counts(
    corpus: Corpus,
    size: int,
    s: ModelSettings,
    progress: Progress = silent,
    limits: Limits = DEFAULT,
) -> sparse.csr_array:
    """The word-by-word table. The corpus keeps the latest for the next model: do not change it."""
    key = (size, s.window, s.side, s.distance, s.within, s.subsample, s.subsample and s.seed)
    cached_key, table = corpus.cache.get("window_counts", (None, None))
    if cached_key != key:
        table = count_windows(counted_text(corpus, s), size, s, progress, limits)
        corpus.cache["window_counts"] = key, table
        if len(corpus.ids) > LARGE:
            release_memory()
    return table


def span_counts(ids: np.ndarray, starts: np.ndarray, size: int) -> sparse.csr_array:
    """size x spans: how often each top word occurs in each span, such as a document.

    Span i is ids[starts[i] : starts[i + 1]]. The counts are integers.
    """
    cells = np.ones(len(ids), np.int32), ids, starts.astype(np.int32)
    shape = max(size, ids.max(initial=0) + 1), len(starts) - 1
    table = sparse.csc_array(cells, shape).tocsr()
    table.sum_duplicates()
    return table[:size] if shape[0] > size else table
