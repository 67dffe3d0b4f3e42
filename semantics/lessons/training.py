"""word2vec step by step on a few sentences, and the matrix that a real model factorizes.

Unlike the real trainer, the small one goes through the text in order, with a fixed window and no
subsampling. Its vectors start larger, to be seen, and a step's noise words differ from each
other and from its own words.
"""

import dataclasses
from collections.abc import Iterator
from itertools import count, islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from semantics.core.counts import Window, windows
from semantics.core.ppmi import pmi_of, smoothed
from semantics.core.word2vec import Prediction, examples, learn, predict
from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.lessons.windows import toy_corpus
from semantics.models.counts import window_counts
from semantics.models.methods import method_of
from semantics.models.settings import SMOOTHING, ModelSettings
from semantics.progress import Progress, part, silent
from semantics.space import Space

TOY_WORLD = """\
furry cats sleep
furry dogs sleep
wise kings rule
wise queens rule
hot tea steams
hot coffee steams"""
_MOST_PAIRS = 20_000


class Task(NamedTuple):
    window: Window
    inputs: list[int]  # words
    target: int
    place: int  # of the target, in the corpus


class Step(NamedTuple):
    task: Task
    prediction: Prediction
    before: np.ndarray  # W and C, stacked
    after: np.ndarray
    loss_after: float  # of the same prediction, made again


class Training(NamedTuple):
    corpus: Corpus
    history: np.ndarray  # passes + 1 snapshots of W and C, the first before any training
    losses: list[float]  # the mean of each pass
    steps: list[Step]  # the next few, after those passes

    @property
    def vectors(self) -> pd.DataFrame:
        """W after the last pass."""
        w = self.history[-1, 0]
        return pd.DataFrame(w, self.corpus.words, [str(i + 1) for i in range(w.shape[1])])

    @property
    def log(self) -> pd.DataFrame:
        """The steps as a table: input, target, loss, loss_after."""
        words = self.corpus.words
        rows = [
            (" ".join(words[i] for i in t.inputs), words[t.target], p.loss, after)
            for t, p, _, _, after in self.steps
        ]
        return pd.DataFrame(rows, columns=["input", "target", "loss", "loss_after"])


def tasks(corpus: Corpus, method: str, reach: int) -> list[Task]:
    """Skip-gram predicts each neighbor from the center; CBOW, the center from all of them."""
    if method not in ("skipgram", "cbow"):
        raise InputError(f"There is no method “{method}” here. Use skipgram or cbow.")
    ids = corpus.ids.tolist()
    return [
        Task(window, [ids[place] for place in inputs], ids[target], target)
        for window in windows(corpus.sentence_starts, reach)
        for inputs, target in examples(window.center, window.around, method == "cbow")
    ]


def explain_word2vec(
    text: str,
    method: str = "skipgram",
    *,
    negatives: int | None = 2,
    window: int = 1,
    dimensions: int = 3,
    learning_rate: float = 0.3,
    passes: int = 0,
    steps: int = 24,
    seed: int = 0,
    progress: Progress = silent,
) -> Training:
    """Train for some `passes`, then record `steps` in full. With negatives=None, use softmax.

    The rate falls evenly over the passes. The recorded steps all use the full rate.
    """
    ModelSettings(  # refuses values out of range
        negatives=negatives,
        window=window,
        dimensions=dimensions,
        learning_rate=learning_rate,
        seed=seed,
    )
    corpus, random = toy_corpus(text), np.random.default_rng(seed)
    todo = tasks(corpus, method, window)
    both = random.uniform(-0.8, 0.8, (2, len(corpus.words), dimensions)).round(2)
    w, c = both

    def one_pass() -> Iterator[tuple[Task, np.ndarray | None]]:
        if negatives is None:
            return ((task, None) for task in todo)
        noise = _draw(corpus.counts**SMOOTHING, todo, negatives, random)
        return zip(todo, noise, strict=True)

    history, losses, record = [both.copy()], [], []
    with np.errstate(all="ignore"):  # a blown-up network is refused below
        for done in range(passes):
            progress(done / passes, "Training")
            total = 0.0
            for task, noise in one_pass():
                prediction = predict(w, c, task.inputs, task.target, noise)
                learn(w, c, task.inputs, prediction, learning_rate * (1 - done / passes))
                total += prediction.loss
            history.append(both.copy())
            losses.append(total / len(todo))
        for task, noise in islice((each for _ in count() for each in one_pass()), steps):
            before, prediction = both.copy(), predict(w, c, task.inputs, task.target, noise)
            learn(w, c, task.inputs, prediction, learning_rate)
            again = predict(w, c, task.inputs, task.target, noise)
            record.append(Step(task, prediction, before, both.copy(), again.loss))
    if not np.abs(both).max() < 100:
        raise InputError(
            f"The vectors blew up: a learning rate of {learning_rate:g} overshoots here. Lower it."
        )
    return Training(corpus, np.array(history), losses, record)


def _draw(weights: np.ndarray, todo: list[Task], k: int, random: np.random.Generator) -> np.ndarray:
    """For each task, k other words by weight: those with the smallest exponential draws."""
    times = random.exponential(size=(len(todo), len(weights))) / weights
    for row, task in zip(times, todo, strict=True):
        row[task.inputs] += 1e6  # only if no other word is left
        row[task.target] = np.inf
    return times.argsort(axis=1)[:, : min(k, len(weights) - 1)]


def factorizes(space: Space) -> bool:
    """Whether the model is skip-gram with negative sampling, with both matrices and its text."""
    return (
        method_of(space).factorizes_pmi
        and space.corpus is not None
        and space.corpus.words[: len(space.words)] == space.words
        and all(space.extras.get(name) is not None for name in ("word_vectors", "context_vectors"))
    )


def shifted_pmi(space: Space, least: float = 5, *, progress: Progress = silent) -> pd.DataFrame:
    """word, context, count, shifted_pmi and dot, for pairs with a count of at least `least`.

    Skip-gram sees a pair #(w, c) times as real and k #(w) Q(c) times as noise, so its loss is least
    when w·c = ln P(c | w) / Q(c) - ln k (Levy & Goldberg 2014). Pairs are counted with the model's
    window and subsampling, and Q comes from raw counts, as in training.

    Rows are in random order, and at most 20,000.
    """
    if space.corpus is None or not factorizes(space):
        raise InputError("This needs a skip-gram model with negative samples, and its text.")
    s, size = ModelSettings(**space.recipe["settings"]), len(space.words)
    text = space.corpus.stream.keep(space.corpus.ids < size)  # training skips rarer words
    frequencies = space.corpus.counts[:size]
    seen = dataclasses.replace(
        space.corpus, ids=text.ids, sentence_starts=text.starts, counts=frequencies
    )
    counts = window_counts(seen, size, s, part(progress, 0, 0.9))
    assert s.smoothing is not None
    noise = smoothed(frequencies, s.smoothing)

    often = np.flatnonzero(counts.data >= least - 1e-9)
    if len(often) < 3:
        raise InputError(f"Hardly any pairs have a count of {least:g}. Lower it, or use more text.")
    cells = np.random.default_rng(0).choice(often, min(len(often), _MOST_PAIRS), replace=False)
    words, contexts = np.searchsorted(counts.indptr, cells, "right") - 1, counts.indices[cells]
    bits = pmi_of(counts.data[cells], counts.sum(axis=1)[words], noise[contexts])
    w, c = space.extras["word_vectors"][words], space.extras["context_vectors"][contexts]
    return pd.DataFrame(
        {
            "word": [space.words[row] for row in words],
            "context": [space.words[row] for row in contexts],
            "count": counts.data[cells],
            "shifted_pmi": bits * np.log(2) - np.log(s.negatives or 1),
            "dot": np.einsum("ij,ij->i", w, c, dtype=float),
        }
    )
