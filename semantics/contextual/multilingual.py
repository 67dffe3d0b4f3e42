"""Sentence embeddings in about 50 languages: paraphrase-multilingual-MiniLM-L12-v2, run by NumPy.

It is a BERT network (Devlin et al. 2019) that was trained to give a sentence and its translations
the same vector (Reimers & Gurevych 2020). A text's vector is the mean of its last layer.
"""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from semantics.corpus.pieces import Tokenizer

_LAYERS, _HEADS, _MOST_PIECES = 12, 12, 510


class Multilingual:
    def __init__(self, weights_file: Path, tokenizer_file: Path) -> None:
        self._tokenizer = Tokenizer(tokenizer_file.read_bytes())
        self._weights = _mapped(weights_file)

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """The pieces of all the texts are rows of one table. Only attention keeps them apart."""
        start, end = (self._tokenizer.vocabulary[mark] for mark in ("<s>", "</s>"))
        pieces = [[start, *self._tokenizer.ids(text)[:_MOST_PIECES], end] for text in texts]
        sizes = list(map(len, pieces))
        cuts, positions = np.cumsum(sizes)[:-1], np.concatenate(list(map(np.arange, sizes)))
        x = self._weights["embeddings.word_embeddings.weight"][np.concatenate(pieces)]
        x += self._weights["embeddings.position_embeddings.weight"][positions]
        x += self._weights["embeddings.token_type_embeddings.weight"][0]
        x = self._normalize(x, "embeddings")
        for layer in range(_LAYERS):
            x = self._layer(x, cuts, f"encoder.layer.{layer}")
        return np.array([own.mean(axis=0) for own in np.split(x, cuts)])

    def _layer(self, x: np.ndarray, cuts: np.ndarray, name: str) -> np.ndarray:
        queries, keys, values = (
            np.split(self._linear(x, f"{name}.attention.self.{role}"), cuts)
            for role in ("query", "key", "value")
        )
        mixed = np.concatenate(list(map(_attend, queries, keys, values)))
        x = x + self._linear(mixed, f"{name}.attention.output.dense")
        x = self._normalize(x, f"{name}.attention.output")
        h = self._linear(x, f"{name}.intermediate.dense")
        h *= 0.5 + 0.5 * np.tanh(0.7978846 * h * (1 + 0.044715 * h * h))  # GELU
        return self._normalize(x + self._linear(h, f"{name}.output.dense"), f"{name}.output")

    def _linear(self, x: np.ndarray, name: str) -> np.ndarray:
        return x @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _normalize(self, x: np.ndarray, name: str) -> np.ndarray:
        scale, shift = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return (x - x.mean(axis=1, keepdims=True)) / x.std(axis=1, keepdims=True) * scale + shift


def _attend(*parts: np.ndarray) -> np.ndarray:
    """softmax(Q Kᵀ / √d) V in each head, given one text's queries, keys and values."""
    q, k, v = (part.reshape(len(part), _HEADS, -1).swapaxes(0, 1) for part in parts)
    scores = q @ k.swapaxes(1, 2) / q.shape[-1] ** 0.5
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
    mixed = weights / weights.sum(axis=-1, keepdims=True) @ v
    return mixed.swapaxes(0, 1).reshape(parts[0].shape)


def _mapped(file: Path) -> dict[str, np.ndarray]:
    """The tables of a safetensors file. They stay on disk, since most words are never looked up."""
    data = np.asarray(np.memmap(file, np.uint8, "r"))
    start = 8 + int.from_bytes(data[:8].tobytes(), "little")
    return {
        name: data[start:][slice(*about["data_offsets"])].view("<f4").reshape(about["shape"])
        for name, about in json.loads(data[8:start].tobytes()).items()
        if about.get("dtype") == "F32"
    }


open_multilingual = cache(Multilingual)
