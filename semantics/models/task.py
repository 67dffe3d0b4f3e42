"""What a method's builder is given, the checks that builders share, and their progress reports."""

import math
import time
from collections.abc import Callable
from typing import NamedTuple, cast

import numpy as np

from semantics.core.similarity import row_norms
from semantics.corpus.corpus import Corpus
from semantics.corpus.query import find_word, unknown_word
from semantics.errors import InputError
from semantics.limits import DEFAULT, Limits
from semantics.models.settings import ModelSettings
from semantics.progress import Progress, silent
from semantics.space import Extras, Recipe, Space

POINTS = 100  # on the loss curve, at most; they are evenly spaced over the training
_NEIGHBORS = 8
_LOOK_EVERY = 0.2  # seconds
_BLOWN_UP = 1e4  # sound vectors hold numbers of about 1


class Task(NamedTuple):
    source: Corpus | Space  # a Space is a table of counts
    settings: ModelSettings  # with every default filled in
    limits: Limits = DEFAULT
    progress: Progress = silent
    base: Space | None = None  # a larger model to start from

    @property
    def corpus(self) -> Corpus:
        """The source, for a method that cannot start from counts."""
        assert isinstance(self.source, Corpus)
        return self.source

    @property
    def size(self) -> int:
        """How many words get a vector. They are the first of the source's."""
        if isinstance(self.source, Space):
            return len(self.source.words)
        s = self.settings
        return min(self.source.vocabulary_size(s.min_count or 1), s.max_words)

    def checked_size(self) -> int:
        corpus = self.corpus
        if len(corpus.words) < 2:
            raise InputError(
                f"The text has only one distinct word, “{corpus.words[0][:40]}”, so there is "
                "nothing to compare. Use at least a few sentences."
            )
        if self.size < 2:
            raise InputError(
                f"Fewer than two words occur {self.settings.min_count:,} times. "
                f"Lower the minimum count to {corpus.counts[1]:,} or less."
            )
        return self.size

    def check_room(self, words: int, dimensions: int, matrices: int = 1) -> None:
        """Refuse a dense model that would hold more numbers than the limit allows."""
        if matrices * words * dimensions > self.limits.dense_cells:
            copies = f", in {matrices} matrices," if matrices > 1 else ""
            raise InputError(
                f"{words:,} words by {dimensions:,} dimensions{copies} is over the limit of "
                f"{self.limits.dense_cells:,} numbers. Use fewer dimensions or a higher minimum "
                "count."
            )


def _chosen(words: np.ndarray, contexts: np.ndarray | None, choice: str | None) -> np.ndarray:
    if contexts is None or choice == "word":
        return words
    if choice == "context":
        return contexts
    return words + contexts if choice == "sum" else np.hstack([words, contexts])


class Monitor:
    """Engines tell it how training goes. It calls `progress` with `losses` and `neighbors`."""

    def __init__(self, task: Task) -> None:
        self.losses: list[float] = []  # the mean loss of a prediction
        self._neighbors: list[str] = []
        self._corpus, self._settings, self._progress = task.corpus, task.settings, task.progress
        self._watched = _watched(task) if task.settings.watch.strip() else None
        self._done = self._loss = self._predictions = 0.0
        self._point, self._looked = 0, -math.inf

    def record(
        self,
        done: float,
        loss: float,
        predictions: float,
        vectors: Callable[[], tuple[np.ndarray, np.ndarray | None]],
    ) -> None:
        """Take the total loss of the latest predictions. `vectors` is called only if needed."""
        self._loss += loss
        self._predictions += predictions
        if (point := int(done * POINTS + 1e-9)) > self._point and self._predictions:
            self.losses.append(float(self._loss / self._predictions))
            self._point, self._loss, self._predictions = point, 0.0, 0.0
        due = done == 1 or time.monotonic() > self._looked + _LOOK_EVERY
        if self._watched is not None and due:
            self._look(_chosen(*vectors(), self._settings.vectors), self._watched)
        self.report(done)

    def report(self, done: float | None = None) -> None:
        """Pass on the latest state, which also lets the user cancel."""
        self._done = self._done if done is None else done
        epochs = self._settings.epochs or 1
        epoch = min(int(self._done * epochs) + 1, epochs)
        step = f"Training, epoch {epoch:,} of {epochs:,}" if self._done else "Preparing to train"
        self._progress(self._done, step, losses=list(self.losses), neighbors=self._neighbors)

    def finish(
        self, words: np.ndarray, contexts: np.ndarray | None, untrained: np.ndarray
    ) -> Space:
        """The model. Words marked `untrained` hold only their random start, so they get zeros."""
        (size, dimensions), s, notes = words.shape, self._settings, []
        learned = {"word_vectors": words, "context_vectors": contexts}
        extras = {name: matrix.copy() for name, matrix in learned.items() if matrix is not None}
        for matrix in extras.values():
            if not max(matrix.max(), -matrix.min()) < _BLOWN_UP:  # true of NaN too
                raise InputError(
                    f"Training blew up: a learning rate of {s.learning_rate:g} is too high "
                    "for this text and window. Use a lower one."
                )
            matrix[untrained] = 0
        if dimensions > size:
            notes = [
                f"There are more dimensions ({dimensions}) than words ({size}); fewer would do."
            ]
        return Space(
            self._corpus.words[:size],
            _chosen(extras["word_vectors"], extras.get("context_vectors"), s.vectors),
            Recipe(notes=notes, losses=self.losses),
            counts=self._corpus.counts[:size],
            extras=cast(Extras, extras),
        )

    def _look(self, vectors: np.ndarray, row: int) -> None:
        with np.errstate(all="ignore"):
            scores = np.einsum("ij,j->i", vectors, vectors[row]) / row_norms(vectors)
        order = np.argsort(-scores)[: _NEIGHBORS + 1].tolist()
        self._neighbors = [self._corpus.words[i] for i in order if i != row][:_NEIGHBORS]
        self._looked = time.monotonic()


def _watched(task: Task) -> int:
    corpus, size, settings = task.corpus, task.size, task.settings
    row = find_word(settings.watch, corpus.index, corpus.options)
    if row is None or row >= size:
        count = 0 if row is None else int(corpus.counts[row])
        words = corpus.words[:size]
        reason = unknown_word(settings.watch, words, corpus.options, count, settings.min_count)
        raise InputError(f"{reason} Watch another word, or none.")
    return row
