"""Which documents are alike, and which words make them so."""

from typing import Any

import numpy as np
import pandas as pd

from semantics import limits
from semantics.analysis.documents.embedding import model_for
from semantics.analysis.documents.vectors import METHODS, DocumentVectors, document_vectors
from semantics.analysis.kmeans import dot_products
from semantics.analysis.maps.projection import Projection, project
from semantics.contextual.tagged import built_in_senses
from semantics.core.similarity import top
from semantics.corpus.concordance import spread
from semantics.corpus.corpus import Corpus
from semantics.corpus.tokens import tokenize
from semantics.errors import InputError
from semantics.progress import Progress, silent
from semantics.space import Space

MOST = 2_000  # documents that are all compared with each other


def nearest_documents(
    vectors: DocumentVectors, document: str | int, n: int = 10, *, farthest: bool = False
) -> pd.DataFrame:
    """document and similarity, indexed by position. `document` is a name or a position."""
    number = vectors.find(document)
    cosines = vectors.cosines(number).clip(-1, 1).astype(float)
    others = vectors.compared[vectors.usable != number]
    rows = others[top(-cosines[others] if farthest else cosines[others], n)]
    return pd.DataFrame({"document": vectors.names[rows], "similarity": cosines[rows]}, rows)


def explain_match(
    vectors: DocumentVectors, first: str | int, second: str | int, n: int = 15
) -> pd.DataFrame:
    """word, contribution and where it occurs. All the contributions add up to the cosine.

    The cosine is a sum over the words of either document: each word's weight, times its dot
    product with the other document. A word's contribution is the mean of the two.
    """
    if vectors.encoded is not None:
        raise InputError(
            "An encoder's vector is no sum over words, so a match does not split into words. "
            "Use tf-idf, LSA or word vectors for that."
        )
    pair = [vectors.find(first), vectors.find(second)]
    a, b = vectors.weights[pair].toarray()
    parts = (a * vectors.word_scores(pair[1]) + b * vectors.word_scores(pair[0])) / 2
    rows = top(np.where(parts != 0, parts, -np.inf), n)
    where = np.array(["", "first", "second", "both"])[(a[rows] > 0) + 2 * (b[rows] > 0)]
    words = [vectors.words[row] for row in rows]
    return pd.DataFrame({"word": words, "contribution": parts[rows].astype(float), "in": where})


def document_similarities(
    vectors: DocumentVectors, most: int = 300, *, progress: Progress = silent
) -> pd.DataFrame:
    """Every cosine among the `most` longest documents."""
    rows = _longest(vectors, most)
    cosines, names = dot_products(vectors.rows(rows), progress).clip(-1, 1), vectors.names[rows]
    return pd.DataFrame(cosines, pd.Index(names, name="document"), names)


def document_extremes(vectors: DocumentVectors, *, progress: Progress = silent) -> pd.DataFrame:
    """Each of the 2,000 longest documents, with the most and least similar of the others.

    The closest pair comes first. The index holds positions.
    """
    table = document_similarities(vectors, MOST, progress=progress)
    cosines, names = table.to_numpy(copy=True), table.index
    np.fill_diagonal(cosines, np.nan)
    columns = {
        "document": names,
        "most similar": names[np.nanargmax(cosines, axis=1)],
        "highest": np.nanmax(cosines, axis=1),
        "least similar": names[np.nanargmin(cosines, axis=1)],
        "lowest": np.nanmin(cosines, axis=1),
    }
    extremes = pd.DataFrame(columns, _longest(vectors, MOST))
    return extremes.sort_values("highest", ascending=False, kind="stable")


def document_map(
    vectors: DocumentVectors, method: str = "tsne", *, progress: Progress = silent
) -> pd.DataFrame:
    """document, x and y, indexed by position. Of very many, an even sample is mapped."""
    return document_layout(vectors, method, progress=progress)[0]


def document_layout(
    vectors: DocumentVectors, method: str, *, progress: Progress = silent
) -> tuple[pd.DataFrame, Projection]:
    """`document_map`, and the projection behind it."""
    rows = spread(vectors.compared, limits.MAP_POINTS)
    result = project(vectors.rows(rows), method, progress=progress)
    x, y = result.points.T
    return pd.DataFrame({"document": vectors.names[rows], "x": x, "y": y}, rows), result


def compare_sentences(
    first: str, second: str, space: Space, *, sentence: bool = False, progress: Progress = silent
) -> pd.DataFrame:
    """vectors, cosine and unrelated. With `sentence`, MiniLM takes part, and is downloaded once.

    Each kind of vector has its own level, so `unrelated` is the mean cosine of the two with some
    80 other English sentences. Those also give the idf weights.
    """
    if not all(map(tokenize, (first, second))):
        raise InputError("Type two sentences, each with at least one word.")
    others = [" ".join(tokens) for tokens in built_in_senses().sentences[::2]]
    corpus = Corpus.from_texts([first, second, *others])
    rows: list[tuple[str, float, float]] = []
    asked: dict[str, Any] = {
        "space": space,
        "multilingual": model_for([first, second]) == "multilingual",
    }
    for method in ["tfidf", "average", "lm"] + (["sentence"] if sentence else []):
        progress(len(rows) / 4, METHODS[method])
        known = method != "average" or any(word in space for word in corpus.words)
        vectors = document_vectors(corpus, method, **asked) if known else None
        if vectors is not None and np.isin([0, 1], vectors.usable).all():
            cosines = np.array([vectors.cosines(0), vectors.cosines(1)], float).clip(-1, 1)
            rows.append((METHODS[method], cosines[0, 1], cosines[:, 2:].mean()))
    return pd.DataFrame(rows, columns=["vectors", "cosine", "unrelated"])


def _longest(vectors: DocumentVectors, most: int) -> np.ndarray:
    if not 2 <= most <= MOST:
        raise InputError(f"Compare 2 to {MOST:,} documents, not {most:,}.")
    return np.sort(vectors.compared[top(vectors.lengths[vectors.compared], most)])
