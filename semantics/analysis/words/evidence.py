"""The contexts behind a vector: which a word favors, and which two words share.

A sparse model names its contexts, so its own cells are the answer. A dense model's dimensions mean
nothing by themselves, so the evidence is the word's row in a PPMI model of the same text.
"""

import numpy as np
import pandas as pd

from semantics.core.similarity import ratio, top, unit_rows
from semantics.corpus import concordance
from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.models.associations import Associations, associations, has_associations
from semantics.space import Space

_FAR = 15  # words; as far as a relation, or a window over subsampled text, is looked for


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
        names, counts, weights = _associations(space, word)
        order = weights * np.log1p(counts)
        if len(terms := space.terms(word)) > 1:  # of course a phrase's words stand near each other
            order[np.isin(names, terms)] = 0
    else:
        names, weights = _profile(space, word)
        order = weights
    best = top(np.where(order > 0, order, -np.inf), n)
    contexts = pd.Series([names[i] for i in best], dtype=str)
    return pd.DataFrame({"context": contexts, "weight": weights[best].astype(float)})


def nearby_and_alike(space: Space, word: str, n: int = 10) -> pd.DataFrame:
    """A word's associates (order 1) above its neighbors (order 2): word, score, order."""
    first = associates(space, word, n).set_axis(["word", "score"], axis=1)
    second = space.neighbors(word, n)[["word", "similarity"]].set_axis(["word", "score"], axis=1)
    return pd.concat([first.assign(order=1), second.assign(order=2)], ignore_index=True)


def evidence_lines(space: Space, word: str, context: str, n: int = 3) -> pd.DataFrame:
    """Lines of the model's text in which a word meets a context from `shared_contexts`."""
    return _lines(space, _in_context(space, _places(space, word), context), n)


def pair_lines(space: Space, first: str, second: str) -> dict[str, pd.DataFrame]:
    """For up to two contexts that two words share, a line for each. Under "", lines with both."""
    places = [_places(space, word) for word in (first, second)]
    a, b = map(_text(space).sentence_of, places)
    apart = places[0][~np.isin(a, b)], places[1][~np.isin(b, a)]
    found = {}
    for context in shared_contexts(space, first, second, 20)["context"]:
        each = [_in_context(space, uses, context) for uses in apart]
        if all(map(len, each)):
            found[context] = _lines(space, np.array([uses[0] for uses in each]), 2)
        if len(found) == 2:
            break
    row = space.find(second)
    together = _near(space, places[0], second if row is None else space.words[row])
    return {"": _lines(space, together, 2)} | found if len(together) else found


def _profile(space: Space, word: str) -> tuple[list[str], np.ndarray]:
    if space.contexts is not None:
        return space.contexts, space.vector(word).astype(float)
    names, _, ppmi = _associations(space, word)
    return names, ppmi


def _associations(space: Space, text: str) -> Associations:
    """A phrase gets the mean PPMI of its words. Pooled counts would be those of its commonest."""
    each = [associations(space, [row]) for row in space.rows(text)]
    counts = np.sum([found.counts for found in each], axis=0)
    return Associations(each[0].contexts, counts, np.mean([found.ppmi for found in each], axis=0))


def _in_context(space: Space, places: np.ndarray, context: str) -> np.ndarray:
    corpus, kind = _text(space), space.recipe.get("settings", {}).get("contexts")
    if not (space.contexts and kind in ("documents", "sentences")):
        word = context if context in corpus.index else context.rpartition("/")[0]  # grow/subject
        return _near(space, places, word)
    sentences = corpus.sentence_of(places)
    columns = corpus.document_of(sentences) if kind == "documents" else sentences
    return places[np.isin(columns, [i for i, name in enumerate(space.contexts) if name == context])]


def _near(space: Space, places: np.ndarray, word: str) -> np.ndarray:
    corpus, settings = _text(space), space.recipe.get("settings", {})
    for reach in (settings.get("window") or _FAR, _FAR):
        near = concordance.around(corpus, places, concordance.window(reach, settings.get("side")))
        if (found := (near == corpus.index.get(word, -2)).any(axis=1)).any():
            break
    return places[found]


def _lines(space: Space, places: np.ndarray, n: int) -> pd.DataFrame:
    return concordance.lines(_text(space), concordance.spread(places, n))


def _places(space: Space, word: str) -> np.ndarray:
    corpus = _text(space)
    ids = [corpus.index.get(space.words[row], -1) for row in space.rows(word)]
    theirs = np.isin(corpus.ids, np.array(ids, np.int32), kind="sort")  # quickest for a few
    return concordance.spread(np.flatnonzero(theirs), 50_000)


def _text(space: Space) -> Corpus:
    if (text := space.text) is None:
        raise InputError("This model came without its text, so there are no lines to show.")
    return text
