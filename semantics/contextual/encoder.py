"""What every contextual encoder offers: a sentence in, a vector for each layer and token out."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from semantics import limits
from semantics.contextual.tagged import TOKENS, built_in_senses
from semantics.core.similarity import unit_rows
from semantics.corpus.language import UNKNOWN, detect
from semantics.corpus.tokens import tokenize
from semantics.errors import InputError
from semantics.progress import Progress, silent

Sentence = Sequence[str]
SURROUNDING = "Surrounding words, weighted by likeness"


class Encoder(ABC):
    key: str  # names these weights in caches
    layer_names: tuple[str, ...]
    recipe: dict[str, Any]  # how it was made; `text` says what it learned from

    @property
    @abstractmethod
    def language(self) -> str:
        """The code of the language that it learned."""

    @abstractmethod
    def encode_batch(self, sentences: Sequence[Sentence]) -> list[np.ndarray]:
        """Layers x tokens x dimensions, for each of a few sentences that passed the checks."""

    @abstractmethod
    def untrained(self) -> "Encoder":
        """The control for probes: the same layer 0, and random weights in every layer above it."""

    @property
    def surroundings(self) -> "Encoder | None":
        """An encoder that only sums this one's word vectors, if it has one."""
        return None

    def sample(self) -> Sequence[Sentence]:
        """Some sentences, on which to measure the cosine of unrelated words."""
        return built_in_senses().sentences[::2]

    def encode(self, tokens: Sentence) -> np.ndarray:
        """Layers x tokens x dimensions. Text in an unfamiliar language gets a warning."""
        check_sentences([tokens])
        if doubt := self.doubt([tokens]):
            warnings.warn(doubt, stacklevel=2)
        return self.encode_batch([tokens])[0]

    def encode_at(
        self,
        sentences: Sequence[Sentence],
        positions: Sequence[Sequence[int]],
        progress: Progress = silent,
    ) -> np.ndarray:
        """Layers x positions x dimensions: each sentence's vectors at its positions, in order."""
        check_sentences(sentences)
        found: dict[int, np.ndarray] = {}
        for batch in batches(sentences, progress, "Reading sentences"):
            encoded = self.encode_batch([sentences[i] for i in batch])
            found |= {i: v[:, list(positions[i])] for i, v in zip(batch, encoded, strict=True)}
        return np.concatenate([found[i] for i in range(len(sentences))], axis=1)

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """A vector for each of a few texts: the mean over its tokens and over the layers."""
        sentences = [tokenize(text, TOKENS)[: limits.SENTENCE_TOKENS] or ["."] for text in texts]
        return np.array([unit(v).mean(axis=(0, 1)) for v in self.encode_batch(sentences)])

    def doubt(self, sentences: Iterable[Sentence]) -> str:
        """A message if the text seems to be in a language that the model never saw, or ""."""
        words = [word for tokens in sentences for word in tokens if any(map(str.isalpha, word))]
        text = " ".join(words)
        if len(words) < 4 and text.isascii():  # too short to tell
            return ""
        if UNKNOWN in (languages := {detect([text]), self.language}) or len(languages) == 1:
            return ""
        return (
            "This seems to be a language that the model never saw. It learned from "
            f"{self.recipe.get('text', 'English Wikipedia')}, so the results may show little more "
            "than spelling. For another language, train a model on text in that language."
        )


def unit(vectors: np.ndarray) -> np.ndarray:
    return unit_rows(vectors.reshape(-1, vectors.shape[-1])).reshape(vectors.shape)


def check_sentences(sentences: Sequence[Sentence]) -> None:
    if not len(sentences):
        raise InputError("There are no sentences. Give at least one.")
    for tokens in sentences:
        listed = isinstance(tokens, list | tuple | np.ndarray)
        if listed and len(tokens) > limits.SENTENCE_TOKENS:
            raise InputError(
                f"A sentence has {len(tokens):,} tokens, and the limit is "
                f"{limits.SENTENCE_TOKENS}. Split it into shorter sentences."
            )
        if not listed or not all(isinstance(token, str) for token in tokens):
            raise InputError('Give a sentence as a list of words, such as ["The", "play"].')
        if not len(tokens):
            raise InputError("A sentence has no words. Give at least one.")


def batches(
    sentences: Sequence[Sentence], progress: Progress, step: str, tokens: int = 1_000
) -> Iterator[list[int]]:
    """Indices of sentences of like length, so that little work goes into padding."""
    order = sorted(range(len(sentences)), key=lambda i: -len(sentences[i]))
    done, read, total = 0, 0, sum(map(len, sentences))
    while done < len(order):
        progress(read / total, step)
        batch = order[done : done + max(1, tokens // len(sentences[order[done]]))]
        yield batch
        done, read = done + len(batch), read + sum(len(sentences[i]) for i in batch)
