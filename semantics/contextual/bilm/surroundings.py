"""A vector in context with no network: the surrounding words, weighted by likeness.

A word's vector is a weighted sum of the other words in its sentence. Words that are like it weigh
most, and so do rare words (Arora et al. 2017). This is a first step toward attention, which also
sums the other words, but learns the weights. Word order plays no part.
"""

from collections.abc import Sequence

import numpy as np

from semantics.contextual.bilm.vocabulary import Vocabulary
from semantics.contextual.encoder import SURROUNDING, Encoder, Sentence
from semantics.measures import unit_rows

_RARE = 1e-3  # a word with this share of all text weighs half
_LIKENESS = 3.0  # a word weighs exp(this × its cosine with the word in question)


class Surroundings(Encoder):
    layer_names = (SURROUNDING,)

    def __init__(
        self, model: Encoder, vocabulary: Vocabulary, vectors: np.ndarray, shares: np.ndarray
    ) -> None:
        """`vectors` and `shares` of all text have a row for each word of the model's vocabulary."""
        self.key, self.recipe = f"{model.key}-surroundings", model.recipe
        self._model, self._vocabulary, self._vectors = model, vocabulary, vectors
        self._rarity = _RARE / (_RARE + shares)
        self._center = np.average(unit_rows(vectors), axis=0, weights=self._rarity * shares)

    def __reduce__(self) -> tuple[object, ...]:
        """Another process gets it from the model."""
        return getattr, (self._model, "surroundings")

    @property
    def language(self) -> str:
        return self._model.language

    def sample(self) -> Sequence[Sentence]:
        return self._model.sample()

    def untrained(self) -> Encoder:
        """It has no network to train."""
        return self

    def encode_batch(self, sentences: Sequence[Sentence]) -> list[np.ndarray]:
        return [self._sums(tokens)[None] for tokens in sentences]

    def _sums(self, tokens: Sentence) -> np.ndarray:
        ids = self._vocabulary.rows(tokens)[:, 0]
        words = unit_rows(self._vectors[ids]) - self._center
        cosines = unit_rows(words) @ unit_rows(words).T  # tokens x tokens
        weights = self._rarity[ids] * np.exp(_LIKENESS * cosines)
        np.fill_diagonal(weights, 0)
        return weights @ words
