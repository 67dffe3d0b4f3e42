"""A word's vectors in typed sentences: compare them, and mix their layers.

The mix is ELMo's weighted sum of layers (Peters et al. 2018), each scaled to length 1. Cosines
come with the level of random pairs, since contextual vectors all lean one way (Ethayarajh 2019).
"""

from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pandas as pd

from semantics import limits
from semantics.contextual.encoder import SURROUNDING, Encoder, check_sentences, unit
from semantics.contextual.tagged import TOKENS
from semantics.corpus.query import Query, find_word
from semantics.corpus.tokens import is_word, tokenize
from semantics.errors import InputError, UnknownWordError
from semantics.progress import Progress, silent

Lambdas = Sequence[float] | None  # a weight for each layer; None is `usual_lambdas`
Use = tuple[list[str], range]  # a sentence's tokens, and the places of a word or phrase in it
MIX, RANDOM = "Mix", "random words"
NEAR_TIE = 0.02  # cosines that differ by no more than this have no winner


def usual_lambdas(layers: int) -> list[float]:
    """The top layer weighs most. That helps a transformer, and matters little to the LSTM."""
    return [0.25] * (layers - 1) + [1.0]


def mix(layers: np.ndarray, lambdas: Lambdas = None) -> np.ndarray:
    """The sum over layers j of λ_j h_j, with the λ scaled to add up to 1."""
    weights = np.asarray(usual_lambdas(len(layers)) if lambdas is None else lambdas, float)
    if weights.shape != (len(layers),) or not np.isfinite(weights).all() or weights.min() < 0:
        raise InputError(f"Give {len(layers)} weights λ of 0 or more, one for each layer.")
    if not weights.any():
        raise InputError("Every weight λ is 0, which leaves no vector. Raise one of them.")
    return np.tensordot((weights / weights.sum()).astype(layers.dtype), unit(layers), 1)


def places_in(word: str, tokens: list[str]) -> list[range]:
    """Where a typed query stands or, failing that, an English inflection of it."""
    from simplemma import lemmatize

    if not word.strip():
        raise InputError("Type a word, such as “play”.")
    return _matches(word, tokens) or _matches(
        word, [lemmatize(token.removesuffix("'s") or token, "en").lower() for token in tokens]
    )


def _matches(word: str, tokens: list[str]) -> list[range]:
    index = {token: i for i, token in enumerate(tokens)}
    query = Query(word, SimpleNamespace(words=tokens, index=index, options=TOKENS))
    ends = {}
    for phrase in sorted(query.phrases, key=len):  # of two that start together, the longer counts
        with suppress(UnknownWordError):  # a * that fits nothing in this sentence
            wanted = [{find_word(s, index, TOKENS) for s in query.spellings(w)} for w in phrase]
            for start in range(len(tokens) - len(wanted) + 1):
                if all(index[tokens[i]] in ids for i, ids in enumerate(wanted, start)):
                    ends[start] = start + len(wanted)
    return [range(start, end) for start, end in sorted(ends.items())]


def typed_uses(word: str, sentences: Sequence[str]) -> list[Use]:
    """A use for every time that the word stands in the sentences."""
    uses = []
    for sentence in filter(str.strip, [sentences] if isinstance(sentences, str) else sentences):
        tokens = tokenize(sentence, TOKENS)
        check_sentences([tokens])
        if not (places := places_in(word, tokens)):
            raise InputError(
                f"“{word.strip()[:60]}” is not in the sentence “{sentence.strip()[:80]}”. "
                "Use it there, or change the word."
            )
        uses += [(tokens, place) for place in places]
    if len(uses) > limits.CONTEXT_USES:
        raise InputError(
            f"The word is used {len(uses):,} times, and the limit is {limits.CONTEXT_USES}. "
            "Remove some sentences."
        )
    return uses


def encode_uses(encoder: Encoder, uses: Sequence[Use], progress: Progress = silent) -> np.ndarray:
    """Layers x uses x dimensions. A phrase is the mean of its tokens."""
    sentences, places = zip(*uses, strict=True)
    sizes = np.array([len(at) for at in places])
    vectors = encoder.encode_at(sentences, places, progress)
    return np.add.reduceat(vectors, sizes.cumsum() - sizes, axis=1) / np.float32(sizes[:, None])


def _label(tokens: list[str], at: range) -> str:
    before, after = ([*filter(is_word, side)] for side in (tokens[: at.start], tokens[at.stop :]))
    if len(before) > 4:
        before = ["…", *before[-4:]]
    if len(after) > 5:
        after = [*after[:5], "…"]
    return " ".join([*before, f"[{' '.join(tokens[at.start : at.stop])}]", *after])


def random_pairs(encoder: Encoder) -> np.ndarray:
    """Layers x 2 x pairs x dimensions: different words, drawn from different sentences."""
    sentences = encoder.sample()
    places = [[j for j, token in enumerate(tokens) if is_word(token)] for tokens in sentences]
    numbers = np.repeat(np.arange(len(sentences)), [len(at) for at in places])
    words = np.array([token for tokens in sentences for token in filter(is_word, tokens)], object)
    a, b = np.random.default_rng(0).integers(len(words), size=(2, 500))
    apart = (words[a] != words[b]) & (numbers[a] != numbers[b])
    return encoder.encode_at(sentences, places)[:, np.stack([a[apart], b[apart]])]


def word_in_context(
    encoder: Encoder,
    word: str,
    sentences: Sequence[str],
    lambdas: Lambdas = None,
    *,
    chance: np.ndarray | None = None,
) -> pd.DataFrame:
    """The cosine of every two uses of a word: first, second, a column for each layer, and Mix.

    The LSTM adds a column for the surrounding words, which are no layer and no part of the mix.
    The last row is the mean for random pairs of words. `chance` saves computing `random_pairs`.
    """
    uses = typed_uses(word, sentences)
    if len(uses) < 2:
        raise InputError("Type at least two sentences that use the word, one on each line.")

    pairs = np.array(list(combinations(range(len(uses)), 2)))
    layers = encode_uses(encoder, uses)[:, pairs.T]
    chance = random_pairs(encoder) if chance is None else chance
    columns = dict(zip(encoder.layer_names, map(_cosines, layers, chance), strict=True))
    columns[MIX] = _cosines(mix(layers, lambdas), mix(chance, lambdas))
    if sums := encoder.surroundings:
        columns[SURROUNDING] = _cosines(encode_uses(sums, uses)[0, pairs.T], random_pairs(sums)[0])
    names = [f"{number}: {_label(*use)}" for number, use in enumerate(uses, 1)]
    table = pd.DataFrame(columns).round(5)
    table.insert(0, "first", [*(names[i] for i in pairs[:, 0]), RANDOM])
    table.insert(1, "second", [*(names[i] for i in pairs[:, 1]), RANDOM])
    return table


def _cosines(pairs: np.ndarray, chance: np.ndarray) -> np.ndarray:
    """Each pair's cosine, then the mean for random pairs. Both are 2 x pairs x dimensions."""
    own, random = ((a * b).sum(axis=-1, dtype=float) for a, b in (unit(pairs), unit(chance)))
    return np.append(own, random.mean() if len(random) else 0)


def nearest_of_each(table: pd.DataFrame, column: str = MIX) -> list[list[int]]:
    """From `word_in_context`: for each use, the numbers of the nearest and of all near ties."""
    cosines = pair_cosines(table, column)
    np.fill_diagonal(cosines, -np.inf)
    return [(np.flatnonzero(row >= row.max() - NEAR_TIE) + 1).tolist() for row in cosines]


def pair_cosines(table: pd.DataFrame, column: str = MIX) -> np.ndarray:
    """From `word_in_context`: one column's cosines, as uses x uses."""
    size = table["first"].nunique()  # the last use is never first, but the random words are
    grid = np.zeros((size, size))
    grid[np.triu_indices(size, 1)] = table[column].iloc[:-1]
    return grid + grid.T + np.eye(size)
