"""Count how often each word occurs in each context.

Windows stop at the ends of sentences. A word below the minimum count keeps its place in a window
but is not counted; a word skipped by subsampling gives its place up, as in word2vec.
"""

import numpy as np
from scipy import sparse

from semantics import limits
from semantics._fast.compiled import in_threads, kernel
from semantics._fast.release import LARGE, release_memory
from semantics.corpus.corpus import Corpus
from semantics.corpus.sentences import batches, offsets
from semantics.corpus.stream import Stream
from semantics.errors import InputError
from semantics.models.settings import ModelSettings
from semantics.progress import Progress, silent

_BATCH = 2_000_000  # pairs counted between progress reports


def distance_weights(window: int, distance: str) -> np.ndarray:
    """The weight of a context 1, 2, ... `window` words away."""
    d = np.arange(1, window + 1)
    return {"flat": np.ones(window), "linear": (window - d + 1) / window, "harmonic": 1 / d}[
        distance
    ]


def keep_probabilities(counts: np.ndarray, threshold: float) -> np.ndarray:
    """word2vec's chance of keeping a word: sqrt(t / f) + t / f, for its share f of the text."""
    if not threshold:
        return np.ones(len(counts))
    rarity = threshold * counts.sum() / counts
    return np.minimum(np.sqrt(rarity) + rarity, 1)


def window_counts(
    corpus: Corpus, size: int, settings: ModelSettings, progress: Progress = silent
) -> sparse.csr_array:
    """size x size: how often each of the top words has each of them in its window."""
    s = settings
    assert s.window and s.distance
    key = (size, s.window, s.side, s.distance, s.subsample, s.seed if s.subsample else None)
    cached = corpus.cache.get("window_counts")
    if cached is None or cached[0] != key:
        stream = _subsampled(corpus, s.subsample, s.seed) if s.subsample else corpus.stream
        weights = distance_weights(s.window, s.distance)
        cached = key, _count_windows(stream, size, weights, s.side, s.threads, progress)
        corpus.cache["window_counts"] = cached
        if len(corpus.ids) > LARGE:
            release_memory()
    return cached[1]


def span_counts(corpus: Corpus, size: int, starts: np.ndarray) -> sparse.csr_array:
    """size x spans: how often each top word occurs in each span, such as a document."""
    stream = Stream([], corpus.ids, starts).keep(corpus.ids < size)
    ones = np.ones(len(stream.ids), np.int32)
    table = sparse.csc_array((ones, stream.ids, stream.starts), (size, len(starts) - 1)).tocsr()
    table.sum_duplicates()
    return table.astype(np.float64)


def _subsampled(corpus: Corpus, threshold: float, seed: int) -> Stream:
    chances = keep_probabilities(corpus.counts, threshold).astype(np.float32)
    draws = np.random.default_rng(seed).random(len(corpus.ids), np.float32)
    return corpus.stream.keep(draws < chances[corpus.ids])


def _count_windows(
    stream: Stream, size: int, weights: np.ndarray, side: str, threads: int | None, report: Progress
) -> sparse.csr_array:
    text = np.insert(stream.ids, stream.starts, -1)  # -1 stands at every sentence boundary
    places, starts = _places_by_word(text, size)
    steps = np.array({"both": [-1, 1], "left": [-1], "right": [1]}[side])
    reach = len(steps) * len(weights)
    cells: list[int] = []

    def count(span: tuple[int, int]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        report(starts[span[0]] / max(len(places), 1), "Counting contexts")
        own = starts[span[0] : span[1] + 1]
        room = int(np.minimum(np.diff(own) * reach, size).sum())
        rows = _count_rows(text, places, own, size, weights, steps, room)
        cells.append(len(rows[0]))
        if sum(cells) > limits.SPARSE_CELLS:
            raise InputError(
                f"The counts would fill more than {limits.SPARSE_CELLS:,} cells. "
                "Use a shorter window or a higher minimum count."
            )
        return rows

    parts = in_threads(count, batches(starts, _BATCH // reach), threads)
    values, columns, lengths = map(np.concatenate, zip(*parts, strict=True))
    return sparse.csr_array((values, columns, offsets(lengths).astype(np.int32)), (size, size))


@kernel
def _places_by_word(text: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """A counting sort: word w stands at places[starts[w] : starts[w + 1]]."""
    starts = np.zeros(size + 2, np.int64)
    for word in text:
        if 0 <= word < size:
            starts[word + 2] += 1
    for word in range(size):
        starts[word + 2] += starts[word + 1]
    places = np.empty(starts[-1], np.int32)
    for place, word in enumerate(text):
        if 0 <= word < size:
            places[starts[word + 1]] = place
            starts[word + 1] += 1
    return places, starts[:-1]


@kernel
def _count_rows(
    text: np.ndarray,
    places: np.ndarray,
    starts: np.ndarray,
    size: int,
    weights: np.ndarray,
    steps: np.ndarray,
    room: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Rows of the matrix, one word at a time: visit its places and add up what stands nearby."""
    totals = np.zeros(size)
    values, columns = np.empty(room), np.empty(room + 1, np.int32)
    lengths = np.zeros(len(starts) - 1, np.int64)
    filled = 0
    for row in range(len(lengths)):
        first = filled
        for place in places[starts[row] : starts[row + 1]]:
            for step in steps:
                for d in range(len(weights)):
                    context = text[place + step * (d + 1)]
                    if context < 0:
                        break
                    if context < size:
                        columns[filled] = context
                        filled += totals[context] == 0  # keeps the column only if it is new
                        totals[context] += weights[d]
        for cell in range(first, filled):
            values[cell] = totals[columns[cell]]
            totals[columns[cell]] = 0
        lengths[row] = filled - first
    return values[:filled], columns[:filled], lengths
