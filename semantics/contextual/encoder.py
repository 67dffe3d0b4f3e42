"""What every contextual encoder offers: a sentence in, a vector for each layer and token out."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from importlib.util import find_spec
from typing import Any

import numpy as np

from semantics import limits
from semantics.errors import InputError
from semantics.progress import Progress, silent

Sentence = Sequence[str]
UNSEEN_RANK = 50_000
# The geometric mean of the words' ranks is near 200 in the model's language, and in the thousands
# in any other.
_FOREIGN_RANK = 1_800
INSTALL_NEURAL = 'pip install ".[neural]"'
_NEURAL = ("jax", "optax", "onnx", "onnxruntime", "tokenizers", "huggingface_hub")


class Encoder(ABC):
    key: str  # names these weights in caches
    layer_names: tuple[str, ...]
    recipe: dict[str, Any]  # how it was made; `text` says what it learned from

    @abstractmethod
    def rank(self, word: str) -> int:
        """From 1 up, by how often the model saw the word. UNSEEN_RANK if it has no entry."""

    @abstractmethod
    def encode_batch(self, sentences: Sequence[Sentence]) -> list[np.ndarray]:
        """Layers x tokens x dimensions, for each of a few sentences that passed the checks."""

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

    def doubt(self, sentences: Iterable[Sentence]) -> str:
        """A message if the text seems to be in a language that the model never saw, or ""."""
        words = [word for tokens in sentences for word in tokens if any(map(str.isalpha, word))]
        # A name or a title has only rare words, so short ASCII text gets the benefit of the doubt.
        if len(words) < 4 and "".join(words).isascii():
            return ""
        if np.log([self.rank(word) for word in words]).mean() < np.log(_FOREIGN_RANK):
            return ""
        return (
            "This may be a language that the model never saw. It learned from "
            f"{self.recipe.get('text', 'English Wikipedia')}, where most of these words are rare "
            "or absent, so the results may show little more than spelling. For another language, "
            "train a model on text in that language."
        )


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


def has_neural() -> bool:
    return all(map(find_spec, _NEURAL))


def require_neural(task: str) -> None:
    if not has_neural():
        raise InputError(
            f"{task} needs the neural extra. In the project's folder, run: {INSTALL_NEURAL}"
        )
