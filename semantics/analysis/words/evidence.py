"""The contexts behind a vector: which a word favors, and which two words share.

A sparse model names its contexts, so its own cells are the answer. A dense model's dimensions mean
nothing by themselves, so the evidence is the word's row in a PPMI model of the same text.
"""

import numpy as np
import pandas as pd

from semantics.corpus import concordance
from semantics.corpus.corpus import Corpus
from semantics.measures import ratio, top, unit_rows
from semantics.models.associations import associations, has_associations
from semantics.space import Space

_FAR = 15  # words; as far as a relation, or a window over subsampled text, is looked for


def has_evidence(space: Space) -> bool:
    return space.contexts is not None or has_associations(space)


def shared_contexts(space: Space, first: str, second: str, n: int | None = 10) -> pd.DataFrame:
    """The contexts that add most to the cosine of two words: context, contribution, share.

    For a dense model that is the cosine of their PPMI rows. With n=None, all contexts are listed.
    """
    (names, a), (_, b) = _profile(space, first), _profile(space, second)
    products = np.prod(unit_rows(np.array([a, b])), axis=0)
    best = top(np.where(products > 0, products, -np.inf), len(names) if n is None else n)
    contexts = pd.Series([names[i] for i in best], dtype=str)
    share = ratio(products[best], products[products > 0].sum())
    return pd.DataFrame({"context": contexts, "contribution": products[best], "share": share})


def associates(space: Space, word: str, n: int = 10) -> pd.DataFrame:
    """First-order associates: what stands near a word more than chance would have it.

    Columns are context and weight. From a text, the weight is PPMI, and the order is that of
    PPMI × log(1 + count), so that one-off meetings do not lead.
    """
    if space.contexts is None or has_associations(space):
        names, counts, weights = associations(space, space.rows(word))
        order = weights * np.log1p(counts)
    else:
        names, weights = _profile(space, word)
        order = weights
    best = top(np.where(order > 0, order, -np.inf), n)
    contexts = pd.Series([names[i] for i in best], dtype=str)
    return pd.DataFrame({"context": contexts, "weight": weights[best].astype(float)})


def evidence_lines(space: Space, word: str, context: str, n: int = 3) -> pd.DataFrame:
    """Lines of the model's text in which a word meets a context from `shared_contexts`."""
    corpus, settings = space.corpus, space.recipe.get("settings", {})
    assert corpus is not None
    places = _places(space, corpus, word)
    if space.contexts and (kind := settings.get("contexts")) in ("documents", "sentences"):
        sentences = corpus.sentence_of(places)
        columns = corpus.document_of(sentences) if kind == "documents" else sentences
        found = np.isin(columns, [i for i, name in enumerate(space.contexts) if name == context])
    else:
        partner = corpus.index.get(context, corpus.index.get(context.rpartition("/")[0], -2))
        for reach in (settings.get("window") or _FAR, _FAR):
            steps = concordance.window(reach, settings.get("side"))
            if (found := (concordance.around(corpus, places, steps) == partner).any(axis=1)).any():
                break
    return concordance.lines(corpus, concordance.spread(places[found], n))


def _profile(space: Space, word: str) -> tuple[list[str], np.ndarray]:
    if space.contexts is not None:
        return space.contexts, space.vector(word).astype(float)
    names, _, ppmi = associations(space, space.rows(word))
    return names, ppmi


def _places(space: Space, corpus: Corpus, word: str) -> np.ndarray:
    ids = [corpus.index.get(space.words[row], -1) for row in space.rows(word)]
    return concordance.spread(np.flatnonzero(np.isin(corpus.ids, ids)), 50_000)
