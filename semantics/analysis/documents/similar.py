"""Which documents are alike, and which words make them so."""

import numpy as np
import pandas as pd

from semantics.analysis.clusters.kmeans import dot_products
from semantics.analysis.documents.vectors import DocumentVectors
from semantics.analysis.maps.projection import project
from semantics.corpus.concordance import spread
from semantics.errors import InputError
from semantics.measures import top
from semantics.progress import Progress, part, silent

MOST = 2_000  # documents that are all compared with each other, or mapped


def nearest_documents(
    vectors: DocumentVectors, document: str | int, n: int = 10, *, farthest: bool = False
) -> pd.DataFrame:
    """document and similarity, indexed by position. `document` is a name or a position."""
    number = vectors.find(document)
    cosines = (vectors.weights @ vectors.word_scores(number)).clip(-1, 1).astype(float)
    others = _usable(vectors)[vectors.usable != number]
    rows = others[top(-cosines[others] if farthest else cosines[others], n)]
    return pd.DataFrame({"document": vectors.names[rows], "similarity": cosines[rows]}, rows)


def explain_match(
    vectors: DocumentVectors, first: str | int, second: str | int, n: int = 15
) -> pd.DataFrame:
    """word, contribution and where it occurs. All the contributions add up to the cosine.

    The cosine is a sum over the words of either document: each word's weight, times its dot
    product with the other document. A word's contribution is the mean of the two.
    """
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
    """Every cosine among the `most` longest documents. attrs["positions"] says which they are."""
    if not 2 <= most <= MOST:
        raise InputError(f"Compare 2 to {MOST:,} documents, not {most:,}.")
    rows = np.sort(_usable(vectors)[top(vectors.lengths[vectors.usable], most)])
    cosines = dot_products(vectors.rows(rows), progress).clip(-1, 1)
    table = pd.DataFrame(
        cosines, pd.Index(vectors.names[rows], name="document"), vectors.names[rows]
    )
    table.attrs["positions"] = tuple(rows.tolist())
    return table


def document_extremes(
    vectors: DocumentVectors, most: int = MOST, *, progress: Progress = silent
) -> pd.DataFrame:
    """Each of the `most` longest documents, with the most and least similar of the others.

    The closest pair comes first. The index holds positions.
    """
    table = document_similarities(vectors, most, progress=progress)
    cosines, names = table.to_numpy(copy=True), table.index
    np.fill_diagonal(cosines, np.nan)
    columns = {
        "document": names,
        "most similar": names[np.nanargmax(cosines, axis=1)],
        "highest": np.nanmax(cosines, axis=1),
        "least similar": names[np.nanargmin(cosines, axis=1)],
        "lowest": np.nanmin(cosines, axis=1),
    }
    extremes = pd.DataFrame(columns, list(table.attrs["positions"]))
    return extremes.sort_values("highest", ascending=False, kind="stable")


def document_map(
    vectors: DocumentVectors, method: str = "pca", most: int = 1_000, *, progress: Progress = silent
) -> pd.DataFrame:
    """document, x and y for an even sample, indexed by position. `attrs` is as for `word_map`."""
    rows = spread(_usable(vectors), most)
    result = project(vectors.rows(rows), method, progress=part(progress, 0.1, 1))
    x, y = result.points.T
    table = pd.DataFrame({"document": vectors.names[rows], "x": x, "y": y}, rows)
    table.attrs = {name: v for name, v in result._asdict().items() if name != "points"}
    return table


def example_document(vectors: DocumentVectors) -> int:
    """One about a third of the way in: of the State of the Union addresses, one of Lincoln's."""
    return int(_usable(vectors)[len(vectors.usable) * 31 // 100])


def example_pair(vectors: DocumentVectors) -> tuple[int, int]:
    """The closest pair among the longest documents."""
    table = document_similarities(vectors)
    above = np.where(np.tri(len(table), dtype=bool), -np.inf, table.to_numpy())
    first, second = divmod(int(above.argmax()), len(table))
    return table.attrs["positions"][first], table.attrs["positions"][second]


def _usable(vectors: DocumentVectors) -> np.ndarray:
    if len(vectors.usable) < 2:
        raise InputError(
            "Fewer than two documents have a vector, so there is nothing to compare. Use a corpus "
            "of several documents, or split this one on the Corpus page."
        )
    return vectors.usable
