"""What a user sees while word2vec trains: the loss curve, and the neighbors of a watched word."""

import math
import time
from collections.abc import Callable

import numpy as np

from semantics.corpus import lookup
from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.measures import row_norms
from semantics.models.settings import ModelSettings
from semantics.progress import Progress

POINTS = 100  # on the loss curve, at most; they are evenly spaced over the training
_NEIGHBORS = 8
_LOOK_EVERY = 0.2  # seconds


def chosen_vectors(
    words: np.ndarray, contexts: np.ndarray | None, choice: str | None
) -> np.ndarray:
    if contexts is None or choice == "word":
        return words
    if choice == "context":
        return contexts
    return words + contexts if choice == "sum" else np.hstack([words, contexts])


class Monitor:
    """Engines tell it how training goes. It calls `progress` with `losses` and `neighbors`."""

    def __init__(self, corpus: Corpus, size: int, settings: ModelSettings, progress: Progress):
        self.losses: list[float] = []  # the mean loss of a prediction
        self._neighbors: list[str] = []
        self._words, self._settings, self._progress = corpus.words, settings, progress
        self._watched = _watched(corpus, size, settings) if settings.watch.strip() else None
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
            self._look(chosen_vectors(*vectors(), self._settings.vectors), self._watched)
        self.report(done)

    def report(self, done: float | None = None) -> None:
        """Pass on the latest state, which also lets the user cancel."""
        self._done = self._done if done is None else done
        epochs = self._settings.epochs or 1
        epoch = min(int(self._done * epochs) + 1, epochs)
        step = f"Training, epoch {epoch:,} of {epochs:,}" if self._done else "Preparing to train"
        self._progress(self._done, step, losses=list(self.losses), neighbors=self._neighbors)

    def _look(self, vectors: np.ndarray, row: int) -> None:
        with np.errstate(all="ignore"):
            scores = np.einsum("ij,j->i", vectors, vectors[row]) / row_norms(vectors)
        order = np.argsort(-scores)[: _NEIGHBORS + 1].tolist()
        self._neighbors = [self._words[i] for i in order if i != row][:_NEIGHBORS]
        self._looked = time.monotonic()


def _watched(corpus: Corpus, size: int, settings: ModelSettings) -> int:
    row = lookup.find(settings.watch, corpus.index, corpus.options)
    if row is None or row >= size:
        count = 0 if row is None else int(corpus.counts[row])
        words = corpus.words[:size]
        reason = lookup.unknown(settings.watch, words, corpus.options, count, settings.min_count)
        raise InputError(f"{reason} Watch another word, or none.")
    return row
