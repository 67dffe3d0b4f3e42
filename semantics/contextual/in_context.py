"""A word's vectors in context: compare them, mix their layers, and group them into senses.

The mix is ELMo's weighted sum of layers (Peters et al. 2018), each scaled to length 1. Cosines
come with the level of random pairs, since contextual vectors all lean one way (Ethayarajh 2019).
"""

from collections.abc import Sequence
from itertools import chain, combinations

import numpy as np
import pandas as pd

from semantics import limits
from semantics.analysis.clusters import senses
from semantics.contextual.encoder import Encoder, check_sentences
from semantics.contextual.tagged import TOKENS, built_in_senses, window
from semantics.corpus import concordance
from semantics.corpus.corpus import Corpus
from semantics.corpus.tokens import ENGLISH_STOP_WORDS, TokenOptions, is_word, tokenize
from semantics.errors import InputError
from semantics.measures import ratio, unit_rows
from semantics.progress import Progress, silent

Lambdas = Sequence[float] | None  # a weight for each layer; None weighs them equally
MIX, RANDOM = "Mix", "random words"
_AMBIGUOUS = ("right", "present", "play", "light", "bank", "state", "well")


def unit(vectors: np.ndarray) -> np.ndarray:
    return unit_rows(vectors.reshape(-1, vectors.shape[-1])).reshape(vectors.shape)


def mix(layers: np.ndarray, lambdas: Lambdas = None) -> np.ndarray:
    """The sum over layers j of λ_j h_j, with the λ scaled to add up to 1."""
    weights = np.ones(len(layers)) if lambdas is None else np.asarray(lambdas, float)
    if weights.shape != (len(layers),) or not np.isfinite(weights).all() or weights.min() < 0:
        raise InputError(f"Give {len(layers)} weights λ of 0 or more, one for each layer.")
    if not weights.any():
        raise InputError("Every weight λ is 0, which leaves no vector. Raise one of them.")
    return np.tensordot((weights / weights.sum()).astype(layers.dtype), unit(layers), 1)


def typed_uses(word: str, sentences: Sequence[str]) -> list[tuple[list[str], int]]:
    """Tokens and a position, for every time that the word stands in the sentences."""
    if len(wanted := tokenize(word, TOKENS)) != 1:
        raise InputError("Type one word, such as “play”.")
    uses = []
    for sentence in filter(str.strip, [sentences] if isinstance(sentences, str) else sentences):
        tokens = tokenize(sentence, TOKENS)
        check_sentences([tokens])
        if wanted[0] not in tokens:
            raise InputError(
                f"“{wanted[0][:60]}” is not in the sentence “{sentence.strip()[:80]}”. "
                "Use the word in just that form, or change the word."
            )
        uses += [(tokens, i) for i, token in enumerate(tokens) if token == wanted[0]]
    if len(uses) > limits.CONTEXT_USES:
        raise InputError(
            f"The word is used {len(uses):,} times, and the limit is {limits.CONTEXT_USES}. "
            "Remove some sentences."
        )
    return uses


def encode_uses(
    encoder: Encoder, uses: Sequence[tuple[list[str], int]], progress: Progress = silent
) -> np.ndarray:
    """Layers x uses x dimensions."""
    return encoder.encode_at([tokens for tokens, _ in uses], [[at] for _, at in uses], progress)


def label(number: int, tokens: list[str], at: int) -> str:
    before, after = (
        [t for t in tokens[:at] if is_word(t)],
        [t for t in tokens[at + 1 :] if is_word(t)],
    )
    shown = " ".join([*before[-4:], f"[{tokens[at]}]", *after[:5]])
    return f"{number}: {'… ' * (len(before) > 4)}{shown}{' …' * (len(after) > 5)}"


def random_pairs(encoder: Encoder) -> np.ndarray:
    """Layers x 2 x pairs x dimensions: different words, drawn from different sentences."""
    sentences = encoder.recipe.get("sample") or built_in_senses().sentences[::2]
    places = [(i, j) for i, s in enumerate(sentences) for j, t in enumerate(s) if is_word(t)]
    vectors = encoder.encode_at(
        sentences, [[j for j, t in enumerate(s) if is_word(t)] for s in sentences]
    )
    numbers = np.array([i for i, _ in places])
    words = np.array([sentences[i][j] for i, j in places], object)
    a, b = np.random.default_rng(0).integers(len(places), size=(2, 500))
    apart = (words[a] != words[b]) & ((numbers[a] != numbers[b]) | (len(sentences) == 1))
    return vectors[:, np.stack([a[apart], b[apart]])]


def word_in_context(
    encoder: Encoder,
    word: str,
    sentences: Sequence[str],
    lambdas: Lambdas = None,
    *,
    chance: np.ndarray | None = None,
) -> pd.DataFrame:
    """The cosine of every two uses of a word: first, second, a column for each layer, and Mix.

    The last row is the mean for random pairs of words. `chance` saves computing `random_pairs`.
    """
    uses = typed_uses(word, sentences)
    if len(uses) < 2:
        raise InputError("Type at least two sentences that use the word, one on each line.")

    def cosines(pairs: np.ndarray) -> np.ndarray:
        vectors = unit(np.concatenate([pairs, mix(pairs, lambdas)[None]]))
        return (vectors[:, 0] * vectors[:, 1]).sum(axis=-1, dtype=float).T

    pairs = np.array(list(combinations(range(len(uses)), 2)))
    levels = cosines(random_pairs(encoder) if chance is None else chance)
    values = [*cosines(encode_uses(encoder, uses)[:, pairs.T]), ratio(levels.sum(0), len(levels))]
    names = [label(i + 1, *use) for i, use in enumerate(uses)]
    table = pd.DataFrame(np.round(values, 5), columns=[*encoder.layer_names, MIX])
    table.insert(0, "first", [*(names[i] for i in pairs[:, 0]), RANDOM])
    table.insert(1, "second", [*(names[i] for i in pairs[:, 1]), RANDOM])
    return table


def example_word(corpus: Corpus) -> str:
    """A word of several senses if the corpus has one often, or else a frequent content word."""
    often = set(corpus.words[: corpus.vocabulary_size(20)])
    content = (w for w in corpus.words if w.isalpha() and w.lower() not in ENGLISH_STOP_WORDS)
    return next(chain((w for w in _AMBIGUOUS if w in often), content), corpus.words[0])


def corpus_uses(
    encoder: Encoder, corpus: Corpus, word: str, progress: Progress = silent
) -> tuple[senses.Uses, str]:
    """Uses from all over the corpus, as layers x uses x dimensions, and the encoder's doubt."""
    if word not in corpus.index and len(tokenize(word, TOKENS)) != 1:
        raise InputError("Type one word, such as “play”.")
    everywhere = concordance.positions(corpus, word)
    places = concordance.spread(everywhere, senses.USES)
    uses = [_use_at(corpus, place) for place in places.tolist()]
    found = encode_uses(encoder, uses, progress), concordance.lines(corpus, places), len(everywhere)
    return senses.Uses(*found), encoder.doubt(tokens for tokens, _ in uses)


def contextual_senses(
    encoder: Encoder,
    corpus: Corpus,
    word: str,
    k: int | None = None,
    *,
    lambdas: Lambdas = None,
    progress: Progress = silent,
) -> pd.DataFrame:
    """The uses of a word in groups, with the columns of `senses.group_uses`."""
    uses, _ = corpus_uses(encoder, corpus, word, progress)
    return senses.group_uses(mix(uses.vectors, lambdas), uses.lines, k)


def nearest_uses(
    encoder: Encoder, uses: senses.Uses, word: str, sentence: str, lambdas: Lambdas, n: int = 5
) -> pd.DataFrame:
    """The lines whose use of the word is most like its first use in a typed sentence."""
    typed = mix(encode_uses(encoder, typed_uses(word, [sentence])[:1]), lambdas)
    similarity = unit(mix(uses.vectors, lambdas)) @ unit(typed)[0]
    return uses.lines.assign(similarity=similarity.astype(float)).nlargest(n, "similarity")


def _use_at(corpus: Corpus, place: int) -> tuple[list[str], int]:
    """The sentence as it was written, since the corpus may have dropped marks and stop words."""
    sentence = int(corpus.sentence_of(np.array(place)))
    start, end = corpus.sentence_starts[sentence : sentence + 2].tolist()
    if end - start <= limits.SENTENCE_TOKENS:
        options = TokenOptions(lowercase=corpus.options.lowercase, punctuation=True)
        tokens = tokenize(corpus.sentences[sentence].as_py(), options)
        found = [i for i, token in enumerate(tokens) if token == corpus.words[corpus.ids[place]]]
        same = np.flatnonzero(corpus.ids[start:end] == corpus.ids[place]).tolist()
        if len(found) == len(same):  # not so for a joined phrase or a merged number
            return window(tokens, found[same.index(place - start)])
    ids, at = window(corpus.ids[start:end], place - start)
    return [corpus.words[i] for i in ids], at
