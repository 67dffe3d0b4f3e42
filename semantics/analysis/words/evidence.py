"""The contexts behind a vector: which a word favors, and which two words share.

A sparse model names its contexts, so its own cells are the answer. A dense model's dimensions mean
nothing by themselves, so the evidence is PPMI over the corpus's windows, times the logarithm of the
count so that one-off meetings do not lead.
"""

import numpy as np
import pandas as pd

from semantics.corpus.concordance import lines, spread
from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.measures import ratio, top, unit_rows
from semantics.space import Space

_MOST_USES = 50_000  # of one word; more change nothing but the time


def has_evidence(space: Space) -> bool:
    return space.contexts is not None or space.corpus is not None


def shared_contexts(space: Space, first: str, second: str, n: int = 10) -> pd.DataFrame:
    """The contexts that add most to the cosine of two words: context, contribution, share."""
    (names, a), (_, b) = _profile(space, first), _profile(space, second)
    products = np.prod(unit_rows(np.array([a, b])), axis=0)
    best = top(np.where(products > 0, products, -np.inf), n)
    contexts = pd.Series([names[i] for i in best], dtype=str)
    share = ratio(products[best], products[products > 0].sum())
    return pd.DataFrame({"context": contexts, "contribution": products[best], "share": share})


def associates(space: Space, word: str, n: int = 10) -> pd.DataFrame:
    """First-order associates: what stands near a word more than chance would have it.

    Columns are context and weight. From a corpus, the weight is PPMI.
    """
    if space.corpus is None:
        names, weights = _profile(space, word)
        order = weights
    else:
        names, (order, weights) = space.corpus.words, _window_ppmi(space, word)
    best = top(np.where(order > 0, order, -np.inf), n)
    contexts = pd.Series([names[i] for i in best], dtype=str)
    return pd.DataFrame({"context": contexts, "weight": weights[best].astype(float)})


def evidence_lines(space: Space, word: str, context: str, n: int = 3) -> pd.DataFrame:
    """Lines of the corpus in which a word meets a context from `shared_contexts`."""
    corpus = _corpus(space)
    kind = space.recipe.get("settings", {}).get("contexts") if space.contexts else "window"
    places, around = _windows(space, word, whole_sentence=kind in ("verbs", "dependencies"))
    sentences = corpus.sentence_of(places)
    if space.contexts and kind in ("documents", "sentences"):
        columns = corpus.document_of(sentences) if kind == "documents" else sentences
        found = np.isin(columns, [i for i, name in enumerate(space.contexts) if name == context])
    else:
        partner = corpus.index.get(context, corpus.index.get(context.rpartition("/")[0], -2))
        found = (around == partner).any(axis=1)
    return lines(corpus, spread(places[found], n))


def _profile(space: Space, word: str) -> tuple[list[str], np.ndarray]:
    if space.contexts is not None:
        return space.contexts, space.vector(word).astype(float)
    return _corpus(space).words, _window_ppmi(space, word)[0]


def _window_ppmi(space: Space, word: str) -> tuple[np.ndarray, np.ndarray]:
    """A word's row of PPMI times log count, and of PPMI = log2 P(c | w) / P(c) itself."""
    corpus, (_, around) = _corpus(space), _windows(space, word)
    counts = np.bincount(around[around >= 0], minlength=len(corpus.words))
    counts[corpus.counts < (space.recipe.get("settings", {}).get("min_count") or 1)] = 0
    lift = ratio(counts * corpus.counts.sum(), counts.sum() * corpus.counts)
    ppmi = np.log2(np.maximum(lift, 1))
    return ppmi * np.log1p(counts), ppmi


def _windows(
    space: Space, word: str, whole_sentence: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """A word's places in the corpus, and the ids in the window of each (-1 past a sentence end)."""
    corpus, settings = _corpus(space), space.recipe.get("settings", {})
    ids = [corpus.index.get(space.words[row], -1) for row in space.rows(word)]
    places = spread(np.concatenate([np.flatnonzero(corpus.ids == i) for i in ids]), _MOST_USES)
    steps = np.arange(1, (15 if whole_sentence else settings.get("window") or 5) + 1)
    sides = {"left": [-steps], "right": [steps]}.get(settings.get("side"), [-steps, steps])
    near = places[:, None] + np.concatenate(sides)
    sentences = corpus.sentence_of(places)[:, None]
    inside = (near >= corpus.sentence_starts[sentences]) & (
        near < corpus.sentence_starts[sentences + 1]
    )
    return places, np.where(inside, corpus.ids.take(near, mode="clip"), -1)


def _corpus(space: Space) -> Corpus:
    if space.corpus is None:
        raise InputError(
            "This model came without its text. Build one from a corpus to see contexts."
        )
    return space.corpus
