"""A trained bidirectional language model: vectors in context, predictions and perplexity.

Its file is a numpy archive of numbers and JSON, with nothing pickled. The two word tables are
rounded to 8 bits a number, with a scale for each row, and the LSTMs to 16 bits.
"""

import json
import uuid
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from semantics import limits
from semantics.contextual import network
from semantics.contextual.encoder import SURROUNDING, Encoder, Sentence, batches, check_sentences
from semantics.contextual.network import BOUNDARY, SPECIAL, Vocabulary, token_vectors
from semantics.core.similarity import unit_rows
from semantics.corpus.language import detect
from semantics.errors import InputError
from semantics.paths import DATA
from semantics.progress import Progress, silent
from semantics.storage.atomic import Target, writing

_RARE = 1e-3  # a word with this share of all text weighs half
_LIKENESS = 3.0  # a word weighs exp(this × its cosine with the word in question)
TABLES = ("tokens", "outputs")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, MemoryError, OSError)


class Perplexity(NamedTuple):
    forward: float
    backward: float
    unigram: float  # of a model that knows only how frequent each word is


@dataclass(eq=False, repr=False)
class BiLM(Encoder):
    vocabulary: Vocabulary
    tokens: np.ndarray  # (words + subword rows) x size
    outputs: np.ndarray  # words x size
    prior: np.ndarray  # each word's log unigram probability, the softmax's bias
    weights: network.Weights
    recipe: dict[str, Any] = field(default_factory=dict)
    key: str = field(default_factory=lambda: uuid.uuid4().hex)

    layer_names = ("Layer 0", "Layer 1", "Layer 2")

    def __reduce_ex__(self, protocol: Any) -> Any:
        """Another process opens the built-in model itself."""
        return (built_in, ()) if self.key == "bilm" else super().__reduce_ex__(protocol)

    @cached_property
    def language(self) -> str:
        return detect([" ".join(self.vocabulary.words[len(SPECIAL) :][:200])])

    @staticmethod
    def load(path: Target) -> "BiLM":
        try:
            with zipfile.ZipFile(path) as archive:
                if sum(member.file_size for member in archive.infolist()) > limits.ENCODER_BYTES:
                    raise ValueError("too large")
                arrays = {
                    name.removesuffix(".npy"): np.lib.format.read_array(archive.open(name))
                    for name in archive.namelist()
                }
            return _from_arrays(arrays)
        except (*_DAMAGE, ValueError, LookupError, TypeError, AttributeError) as error:
            raise InputError(
                "This is not a language model saved by Semantics Lab, or it is damaged or larger "
                f"than {limits.ENCODER_BYTES / 1e6:.0f} MB. Save or download the model again."
            ) from error

    def save(self, path: Target) -> None:
        about = {"words": self.vocabulary.words, "recipe": self.recipe}
        arrays = {"about": np.frombuffer(json.dumps(about).encode(), np.uint8), "prior": self.prior}
        for name in TABLES:
            table = getattr(self, name)
            scale = np.abs(table).max(axis=1, keepdims=True) / 127 + 1e-12
            arrays |= {name: np.rint(table / scale).astype(np.int8), f"{name}_scale": scale}
        arrays |= {name: weight.astype(np.float16) for name, weight in self.weights.items()}
        with writing(path) as file:
            np.savez(file, allow_pickle=False, **arrays)

    @property
    def surroundings(self) -> Encoder:
        return Surroundings(self)

    def untrained(self) -> Self:
        weights = network.initial_weights(self.tokens.shape[1], np.random.default_rng(0))
        return replace(self, weights=weights, key=f"{self.key}-untrained")

    def sample(self) -> Sequence[Sentence]:
        """A user's model may know any language, so its words are drawn by their frequency."""
        if self.key == "bilm":
            return super().sample()
        shares = np.exp(self.prior.astype(float))
        shares[BOUNDARY] = 0
        random = np.random.default_rng(0)
        drawn = random.choice(len(shares), size=(80, 12), p=shares / shares.sum())
        return [[self.vocabulary.words[i] for i in ids] for ids in drawn]

    def encode_batch(self, sentences: Sequence[Sentence]) -> list[np.ndarray]:
        """Each layer joins the forward half and the backward half."""
        halves = self._read(self._rows(sentences))
        joined = np.concatenate([np.stack(halves[way]) for way in network.DIRECTIONS], axis=-1)
        return [joined[:, 1 : len(tokens) + 1, i] for i, tokens in enumerate(sentences)]

    def predict(self, tokens: Sentence, position: int, n: int = 10) -> pd.DataFrame:
        """Each direction's likeliest words at `position`, and its rank for the real one.

        The forward model has seen only the tokens before it, the backward model those after it.
        """
        check_sentences([tokens])
        if not 0 <= position < len(tokens):
            raise InputError(f"position must be from 0 to {len(tokens) - 1}, not {position}.")
        rows = self._rows([tokens])
        actual, tables = rows[position + 1, 0, 0], []
        for direction, layers in self._read(rows).items():
            neighbor = position if direction == "forward" else position + 2
            chances = np.exp(self._log_probabilities(direction, layers[-1][neighbor, 0]))
            order = np.argsort(-chances, kind="stable")
            ranks = np.flatnonzero((np.arange(len(order)) < n) | (order == actual))
            table = {
                "direction": direction,
                "rank": ranks + 1,
                "word": [self.vocabulary.words[i] for i in order[ranks]],
                "probability": chances[order[ranks]],
                "actual": order[ranks] == actual,
            }
            tables.append(pd.DataFrame(table))
        return pd.concat(tables, ignore_index=True)

    def perplexity(self, sentences: Sequence[Sentence], progress: Progress = silent) -> Perplexity:
        """By the full softmax, over every token and one boundary a sentence.

        All words outside the vocabulary count as one word, for the unigram baseline too.
        """
        check_sentences(sentences)
        totals, count = np.zeros(3), 0
        for batch in batches(sentences, progress, "Measuring perplexity", tokens=500):
            chosen = [sentences[i] for i in batch]
            rows = self._rows(chosen)
            ids, halves = rows[..., 0], self._read(rows)
            real = np.arange(len(ids) - 1)[:, None] <= np.array([len(s) for s in chosen])
            pairs = (
                (halves["forward"][-1][:-1], ids[1:]),
                (halves["backward"][-1][1:], ids[:-1]),
            )
            for i, (top, wanted) in enumerate(pairs):
                scores = self._log_probabilities(network.DIRECTIONS[i], top[real])
                totals[i] += scores[np.arange(len(scores)), wanted[real]].sum()
            totals[2] += self.prior[ids[1:][real]].sum()
            count += real.sum()
        return Perplexity(*np.exp(-totals / count).tolist())

    def _rows(self, sentences: Sequence[Sentence]) -> np.ndarray:
        """Time x batch x 9, with boundaries before and after each sentence."""
        boundary = self.vocabulary.rows([SPECIAL[BOUNDARY]])
        rows = np.tile(boundary, (max(map(len, sentences)) + 2, len(sentences), 1))
        for i, tokens in enumerate(sentences):
            rows[1 : len(tokens) + 1, i] = self.vocabulary.rows(tokens)
        return rows

    def _read(self, rows: np.ndarray) -> dict[str, tuple[np.ndarray, ...]]:
        vectors = token_vectors(self.tokens, rows)
        inside = (rows[..., 0] != BOUNDARY).astype(np.float32)
        return {
            way: network.layers(self.weights, way, vectors, inside) for way in network.DIRECTIONS
        }

    def _log_probabilities(self, direction: str, top: np.ndarray) -> np.ndarray:
        scores = network.expectation(self.weights, direction, top) @ self.outputs.T + self.prior
        scores -= scores.max(axis=-1, keepdims=True)
        return scores - np.log(np.exp(scores).sum(axis=-1, keepdims=True))


@cache
def built_in() -> BiLM:
    return replace(BiLM.load(DATA / "context" / "bilm.npz"), key="bilm")


class Surroundings(Encoder):
    """A vector in context with no network: a weighted sum of the other words in the sentence.

    Words that are like the word weigh most, and so do rare words (Arora et al. 2017). This is a
    first step toward attention, which learns the weights. Word order plays no part.
    """

    layer_names = (SURROUNDING,)

    def __init__(self, model: BiLM) -> None:
        self._model, self.key, self.recipe = model, f"{model.key}-surroundings", model.recipe
        shares = np.exp(model.prior)
        self._rarity = _RARE / (_RARE + shares)
        self._center = np.average(unit_rows(model.outputs), axis=0, weights=self._rarity * shares)

    def __reduce__(self) -> tuple[object, ...]:
        """Another process gets it from the model."""
        return Surroundings, (self._model,)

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
        ids = self._model.vocabulary.rows(tokens)[:, 0]
        words = unit_rows(self._model.outputs[ids]) - self._center
        cosines = unit_rows(words) @ unit_rows(words).T  # tokens x tokens
        weights = self._rarity[ids] * np.exp(_LIKENESS * cosines)
        np.fill_diagonal(weights, 0)
        return weights @ words


def _from_arrays(arrays: dict[str, np.ndarray]) -> BiLM:
    about = json.loads(arrays.pop("about").tobytes())
    words, recipe = about["words"], dict(about["recipe"])
    rows, size = arrays["tokens"].shape
    if tuple(words[:2]) != SPECIAL or rows <= len(words) or not 0 < size <= limits.DIMENSIONS:
        raise ValueError("the vocabulary does not fit")
    names = network.initial_weights(size, np.random.default_rng(0))
    shapes = {name: weight.shape for name, weight in names.items()} | {"prior": (len(words),)}
    for name, length in zip(TABLES, (rows, len(words)), strict=True):
        shapes |= {name: (length, size), f"{name}_scale": (length, 1)}
    if {name: array.shape for name, array in arrays.items()} != shapes:
        raise ValueError("the arrays do not fit")
    numbers = {name: array.astype(np.float32) for name, array in arrays.items()}
    if not all(np.isfinite(array).all() for array in numbers.values()):
        raise ValueError("a number is not finite")
    recipe.pop("sample", None)  # older files hold sentences, which must not be passed on
    for name in {"perplexity", "perplexity_before"} & set(recipe):
        recipe[name] = {field: float(recipe[name][field]) for field in Perplexity._fields}
    vocabulary = Vocabulary([str(word) for word in words], rows - len(words))
    tokens, outputs = (numbers[name] * numbers[f"{name}_scale"] for name in TABLES)
    weights = {name: numbers[name] for name in names}
    return BiLM(vocabulary, tokens, outputs, numbers["prior"], weights, recipe)
