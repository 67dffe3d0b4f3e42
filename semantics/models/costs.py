"""The rough time and memory of a build, known before it starts.

The constants were measured on two cores of an AMD EPYC. `python -m benchmarks estimates` shows how
near they come on another machine. Compiling, which happens once a machine, is left out.
"""

import dataclasses
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from semantics.core.counts import STEPS, distance_weights
from semantics.core.text import keep_probabilities
from semantics.models.adapted import FITTING_WORDS
from semantics.models.base import width_of
from semantics.models.task import Task
from semantics.space import Space

# A setting: the factor that makes a build cheaper, and that change in words.
_REMEDIES = {
    "epochs": (0.5, "fewer epochs"),
    "dimensions": (0.5, "fewer dimensions"),
    "window": (0.5, "a shorter window"),
    "negatives": (0.5, "fewer negative samples"),
    "min_count": (4, "a higher minimum count"),
    "threads": (0.5, "fewer threads"),
}
_MATRICES = {"word": 2, "context": 2, "sum": 3, "concatenation": 4}  # that a trained model keeps


class Cost(NamedTuple):
    seconds: float
    bytes: float  # at the peak, above what the source takes


class Estimate(NamedTuple):
    seconds: float
    bytes: int
    faster: str  # what would save most time, such as "fewer epochs or fewer dimensions"
    leaner: str  # and most memory


def estimate(cost: Callable[[Task], Cost], task: Task, settings: list[str]) -> Estimate:
    """The task's cost, and which of these settings to change to lower it."""
    now, after = cost(task), {}
    for name, (factor, remedy) in _REMEDIES.items():
        if name in settings:
            value: Any = int(np.clip(getattr(task.settings, name) * factor, 1, 1_000_000))
            changed = dataclasses.replace(task.settings, **{name: value})
            after[remedy] = cost(task._replace(settings=changed))

    def best(i: int) -> str:
        useful = [remedy for remedy in after if after[remedy][i] < 0.85 * now[i]]
        return " or ".join(sorted(useful, key=lambda r: after[r][i])[:2]) or "less text"

    return Estimate(now.seconds, int(now.bytes), best(0), best(1))


def counted(task: Task) -> Cost:
    cells, _ = _table(task)
    if isinstance(task.source, Space):
        return Cost(3e-8 * cells, 32 * cells)
    tokens, s = len(task.source.ids), task.settings
    if s.contexts in ("verbs", "dependencies"):
        return Cost(tokens * (1e-4 if task.source.parse is None else 1e-6), 200 * tokens)
    pairs = _kept(task).sum() * _reach(task) if s.contexts == "window" else 0
    return Cost(3e-8 * tokens + 6e-9 * pairs + 4e-8 * cells, 12 * tokens + 32 * cells)


def reduced(task: Task) -> Cost:
    (cells, columns), s, rows = _table(task), task.settings, task.size
    width = int(min((s.dimensions or 1) + s.drop, rows, columns))
    task.check_room(rows, width)
    work = 8e-10 * cells * width + 4e-10 * (rows + columns) * width**2
    counting = counted(task)
    return Cost(
        counting.seconds + work / _speedup(task),
        max(counting.bytes, 28 * cells + 12 * (rows + columns) * (width + 16)),
    )


def skipgram(task: Task) -> Cost:
    return _word2vec(task, predictions=_reach(task, drawn=True))


def cbow(task: Task) -> Cost:
    return _word2vec(task, predictions=1, rows=_reach(task, drawn=True))


def fasttext(task: Task) -> Cost:
    reach = _reach(task, drawn=True)
    plain = _word2vec(task, predictions=reach, rows=20 * reach, more_matrices=5)
    return Cost(plain.seconds + 1e-4 * task.size, plain.bytes + 40 * _numbers(task))


def glove(task: Task) -> Cost:
    s, (cells, _), counting = task.settings, _table(task), counted(task)
    assert s.dimensions and s.epochs and s.vectors
    task.check_room(task.size, s.dimensions, _MATRICES[s.vectors])
    cells *= 1 + 0.7 * (s.zeros or 0)  # the other draws fall on cells that are filled
    steps = cells * s.epochs * 5e-10 * (s.dimensions + 32) / _speedup(task)
    return Cost(counting.seconds + 6e-8 * cells + steps, 44 * cells + 32 * _numbers(task))


def adapted(task: Task) -> Cost:
    assert task.base is not None
    base, tokens, width = task.base, len(task.corpus.ids), width_of(task.base)
    task.check_room(task.size, width, 3)
    words = len(task.corpus.words)
    if base.corpus is not None:
        tokens, words = (
            tokens + min(len(base.corpus.ids), FITTING_WORDS),
            words + len(base.corpus.words),
        )
    reducing = 1e-9 * base.vectors.size * width if width < base.vectors.shape[1] else 0
    rows = 4 * len(base.words) + 9 * words
    seconds = tokens * (2e-7 + 1.5e-9 * width) + 3e-9 * rows * width + reducing
    return Cost(seconds, 40 * tokens + 3 * rows * width)


def _word2vec(task: Task, predictions: float, rows: float = 0, more_matrices: int = 0) -> Cost:
    """For each word of the text, it makes so many predictions and averages so many rows."""
    s = task.settings
    assert s.dimensions and s.epochs and s.negatives and s.threads and s.vectors
    matrices = _MATRICES[s.vectors] + more_matrices
    task.check_room(task.size, s.dimensions, matrices)
    steps, tokens = _kept(task).sum() * s.epochs, len(task.corpus.ids)
    if s.engine == "gensim":
        contexts = np.log2(task.size + 1) if s.objective == "hierarchical" else 1 + s.negatives
        a_step = (predictions * contexts + rows) * (3e-8 + 5e-10 * s.dimensions)
        seconds = 2.5 + 2e-7 * tokens * s.epochs + steps * a_step / _speedup(task)
        return Cost(seconds, 3e7 + 4 * (matrices + 2) * _numbers(task))
    contexts = 6 * (s.negatives // 6 + 1)
    a_step = 8e-8 + ((predictions + 2) * contexts + 2 * rows) * 1e-10 * (s.dimensions + 32)
    copies = min(s.threads, max(2, task.limits.dense_cells // max(2 * _numbers(task), 1)))
    merging = 1e-9 * _numbers(task) * max(100, tokens * s.epochs / 4e5) * (copies > 1)
    seconds = (1e-8 * tokens * s.epochs + steps * a_step) / _speedup(task) + merging
    return Cost(seconds, 2 * tokens + 4 * (2 * copies + matrices) * _numbers(task))


def _numbers(task: Task) -> int:
    return task.size * (task.settings.dimensions or 1)


def _speedup(task: Task) -> float:
    return (task.settings.threads or 1) ** 0.8


def _kept(task: Task) -> np.ndarray:
    """Each word's count after subsampling."""
    counts = task.corpus.counts
    return (counts * keep_probabilities(counts, task.settings.subsample or 0))[: task.size]


def _reach(task: Task, drawn: bool = False) -> float:
    """The mean number of words in a window, which the ends of sentences or documents cut short."""
    corpus, s = task.corpus, task.settings
    assert s.window and s.distance
    starts = corpus.document_token_starts if s.within == "document" else corpus.sentence_starts
    lengths = np.diff(starts)[:: len(starts) // 1_000 + 1]
    lengths = lengths * max(_kept(task).sum(), 1) / len(corpus.ids)
    shares = (lengths[:, None] - np.arange(1, s.window + 1)).clip(0).sum(axis=0) / lengths.sum()
    weights = distance_weights(s.window, s.distance if drawn else "flat")
    return len(STEPS[s.side]) * float(shares @ weights)


def _table(task: Task) -> tuple[float, int]:
    """The filled cells of the table of counts, were words to meet at random, and its columns."""
    if isinstance(task.source, Space):
        return task.source.vectors.size, task.source.vectors.shape[1]
    corpus, kind = task.source, task.settings.contexts
    if kind == "window":
        rows = columns = _kept(task)
        pairs = rows.sum() * _reach(task)
    else:
        whole = kind == "documents" and len(corpus.metadata) > 1
        spans = np.diff(corpus.document_token_starts if whole else corpus.sentence_starts)
        rows, columns = corpus.counts[: task.size], spans
        pairs = rows.sum()
    (words, p), (contexts, q) = _bins(rows), _bins(columns)
    return float(words @ -np.expm1(-pairs * np.outer(p, q)) @ contexts), len(columns)


def _bins(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For bins of similar counts: how many items each holds, and one item's share of the total."""
    bin_of = (2 * np.log2(1 + counts)).astype(int)
    items = np.bincount(bin_of)
    return items, np.bincount(bin_of, counts) / np.maximum(items, 1) / max(counts.sum(), 1)
