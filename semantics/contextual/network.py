"""The network of ELMo (Peters et al. 2018), written once for numpy and for JAX.

A forward and a backward two-layer LSTM read the same token vectors, and each predicts the next
token in its own direction. A token's vector is its word's row plus hashed rows for its beginnings
and endings, as in fastText (Bojanowski et al. 2017), so that an unseen word still gets one. Left
out: the character convolutions, the projections inside the LSTM cells, and dropout.

Arrays are time x batch x dimensions.
"""

import zlib
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from semantics.corpus.tokens import normalize

Array = Any  # of numpy or of JAX
Weights = dict[str, Array]
DIRECTIONS = ("forward", "backward")
BOUNDARY, UNKNOWN = 0, 1
SPECIAL = ("(sentence boundary)", "(rare word)")
BEGINNINGS, ENDINGS = (3, 4, 5, 6), (1, 2, 3, 4)
# How much each row adds to a token's vector: the word's own, then its subwords'.
SHARES = np.array([1] + [0.35] * (len(BEGINNINGS) + len(ENDINGS)), np.float32)


def spelling(token: str) -> str:
    return normalize(token, lowercase=True)


class Vocabulary:
    def __init__(self, words: Sequence[str], buckets: int) -> None:
        """`words` starts with SPECIAL; `buckets` is the number of subword rows."""
        self.words, self.buckets = list(words), buckets
        self.index = {word: row for row, word in enumerate(self.words)}

    def rows(self, tokens: Sequence[str]) -> np.ndarray:
        """Tokens x 9 rows of the token table. Column 0 is the word's id, or UNKNOWN."""
        return np.array([self._rows(spelling(token)) for token in tokens], dtype=np.int32)

    def _rows(self, word: str) -> list[int]:
        parts = [f"<{word[:n]}" for n in BEGINNINGS] + [f"{word[-n:]}>" for n in ENDINGS]
        hashes = (zlib.crc32(part.encode(errors="replace")) for part in parts)
        return [
            self.index.get(word, UNKNOWN),
            *(len(self.words) + value % self.buckets for value in hashes),
        ]


def token_vectors(table: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return SHARES @ table[rows]


class Backend(NamedTuple):
    xp: ModuleType  # numpy or jax.numpy
    scan: Callable[..., Any]  # a loop over time, called as jax.lax.scan is


def _loop(step: Callable[..., Any], state: Any, inputs: tuple[Array, ...], reverse: bool) -> Any:
    order = slice(None, None, -1 if reverse else 1)
    outputs = []
    for now in zip(*(values[order] for values in inputs), strict=True):
        state, output = step(state, now)
        outputs.append(output)
    return state, np.stack(outputs[order])


NUMPY = Backend(np, _loop)


def initial_weights(size: int, random: np.random.Generator) -> Weights:
    def matrix(columns: int, scale: float = 1.0) -> Array:
        return random.normal(0, scale / size**0.5, (size, columns)).astype(np.float32)

    weights = {}
    for direction in DIRECTIONS:
        for layer in (1, 2):
            weights[f"{direction}{layer}.input"] = matrix(4 * size)
            weights[f"{direction}{layer}.state"] = matrix(4 * size, 0.5)
            # The forget gate starts open, so that early gradients reach far back.
            weights[f"{direction}{layer}.bias"] = np.repeat([0, 1, 0, 0], size).astype(np.float32)
        weights[f"{direction}.output"] = matrix(size, 0.5)
        weights[f"{direction}.bias"] = np.zeros(size, np.float32)
    return weights


def normalized(x: Array) -> Array:
    return x / ((x * x).mean(axis=-1, keepdims=True) + 1e-6) ** 0.5


def lstm(weights: Weights, name: str, x: Array, inside: Array, backend: Backend) -> Array:
    """One layer. `inside` is 0 at a sentence boundary, where the memory is wiped."""
    xp = backend.xp

    def sigmoid(z: Array) -> Array:
        return 0.5 + 0.5 * xp.tanh(0.5 * z)

    def step(state: tuple[Array, Array], now: tuple[Array, Array]) -> Any:
        (h, c), (from_input, keep) = state, now
        gates = from_input + (keep * h) @ weights[f"{name}.state"]
        write, forget, read, candidate = xp.split(gates, 4, axis=-1)
        c = sigmoid(forget) * keep * c + sigmoid(write) * xp.tanh(candidate)
        h = sigmoid(read) * xp.tanh(c)
        return (h, c), h

    # The input's share of the gates needs no loop, so it is one large product.
    from_input = _affine(x, weights[f"{name}.input"], weights[f"{name}.bias"])
    empty = xp.zeros_like(x[0])
    inputs = (from_input, inside[..., None])
    return backend.scan(step, (empty, empty), inputs, reverse=name.startswith("backward"))[1]


def layers(
    weights: Weights, direction: str, tokens: Array, inside: Array, backend: Backend = NUMPY
) -> tuple[Array, Array, Array]:
    """The three layers of one direction. A residual connection joins the two LSTMs."""
    zero = normalized(tokens)
    one = lstm(weights, f"{direction}1", zero, inside, backend)
    two = one + lstm(weights, f"{direction}2", normalized(one), inside, backend)
    return zero, one, two


def expectation(weights: Weights, direction: str, top: Array) -> Array:
    """The vector whose dot product with a word's output vector scores it as the next word."""
    return _affine(normalized(top), weights[f"{direction}.output"], weights[f"{direction}.bias"])


def _affine(x: Array, matrix: Array, bias: Array) -> Array:
    return (x.reshape(-1, x.shape[-1]) @ matrix + bias).reshape(*x.shape[:-1], -1)
