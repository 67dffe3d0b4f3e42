"""Which documents are alike, which words make them so, and which clusters they form."""

import numpy as np
import pandas as pd
from scipy import sparse

from semantics import limits
from semantics.analysis.documents.vectors import METHODS, DocumentVectors, document_vectors
from semantics.analysis.kmeans import dot_products, kmeans
from semantics.analysis.maps.projection import Projection, project
from semantics.contextual.tagged import built_in_senses
from semantics.core.similarity import dense, top, unit_rows
from semantics.corpus.concordance import spread
from semantics.corpus.corpus import Corpus
from semantics.corpus.tokens import tokenize
from semantics.errors import InputError
from semantics.models.counts import truncated_svd
from semantics.progress import Progress, part, silent
from semantics.space import Space

MOST_CLUSTERS = 500
NO_CLUSTER = "(no vector)"
_BLOCK = 30_000  # documents
_NAME_WORDS = 3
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
    for method in ["tfidf", "average", "lm"] + (["sentence"] if sentence else []):
        progress(len(rows) / 4, METHODS[method])
        known = method != "average" or any(word in space for word in corpus.words)
        vectors = document_vectors(corpus, method, space=space) if known else None
        if vectors is not None and np.isin([0, 1], vectors.usable).all():
            cosines = np.array([vectors.cosines(0), vectors.cosines(1)], float).clip(-1, 1)
            rows.append((METHODS[method], cosines[0, 1], cosines[:, 2:].mean()))
    return pd.DataFrame(rows, columns=["vectors", "cosine", "unrelated"])


def _longest(vectors: DocumentVectors, most: int) -> np.ndarray:
    if not 2 <= most <= MOST:
        raise InputError(f"Compare 2 to {MOST:,} documents, not {most:,}.")
    return np.sort(vectors.compared[top(vectors.lengths[vectors.compared], most)])


def cluster_documents(
    vectors: DocumentVectors, k: int, *, seed: int = 0, progress: Progress = silent
) -> pd.DataFrame:
    """A row for each document, in order: document, cluster, name and centrality.

    Cluster 1 is the largest, and 0 holds the documents with no vector. Centrality is the cosine
    with the cluster's center. Copies stay together, so there may be fewer than k clusters.
    """
    usable = vectors.compared
    if not 1 <= k <= (most := min(len(usable), MOST_CLUSTERS)):
        raise InputError(f"Ask for 1 to {most:,} clusters of these documents, not {k:,}.")
    # K-means runs on an even sample. Then every document goes to the nearest center.
    sample = vectors.rows(spread(usable, limits.MAP_WORDS))
    points = sample
    if sparse.issparse(sample):  # k-means would put all that share few words into one large cluster
        w, singular, _ = truncated_svd(sample, min(4 * k, 300), progress=part(progress, 0, 0.3))
        points = unit_rows(w * singular)
    found = kmeans(dot_products(points), k, seed, part(progress, 0.3, 0.7))
    members = sparse.csr_array((np.ones(len(found), np.float32), (found, np.arange(len(found)))))
    centers, labels = unit_rows(dense(members @ sample)), np.full(len(vectors.names), -1)
    centrality = np.full(len(labels), np.nan)
    for start in range(0, len(usable), _BLOCK):
        progress(0.7 + 0.3 * start / len(usable), "Sorting the documents")
        block = usable[start : start + _BLOCK]
        cosines = vectors.rows(block) @ centers.T
        labels[block], centrality[block] = cosines.argmax(axis=1), cosines.max(axis=1)
    numbers = np.argsort(np.argsort(-np.bincount(labels[usable]), kind="stable")) + 1
    clusters = np.where(labels < 0, 0, numbers[labels])
    names = np.array([NO_CLUSTER, *_names(vectors, clusters)], object)[clusters]
    return pd.DataFrame(
        {"document": vectors.names, "cluster": clusters, "name": names, "centrality": centrality}
    )


def _names(vectors: DocumentVectors, clusters: np.ndarray) -> list[str]:
    """A word scores p log(p / q), if a share p of the cluster's documents has it, and q of all."""
    has, size = vectors.weights, len(vectors.words)
    everywhere = np.bincount(has.indices, minlength=size) / len(vectors.usable)
    names: list[str] = []
    for cluster in range(1, clusters.max() + 1):
        members = np.flatnonzero(clusters == cluster)
        here = np.bincount(has[members].indices, minlength=size) / len(members)
        found = np.flatnonzero((here > 0) & vectors.content)
        scores = here[found] * np.log(here[found] / everywhere[found])
        name = " · ".join(vectors.words[i] for i in found[top(scores, _NAME_WORDS)])
        names.append(name if name and name not in names else f"{name} ({cluster})".strip())
    return names
