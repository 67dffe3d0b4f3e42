"""Word sense induction: give each use of a word a vector, and cluster the vectors.

A use's vector is the weighted sum of the vectors of the words around it (Schütze 1998), or comes
from a contextual encoder. The groups are kinds of context. They often match senses, but a topic or
a set phrase makes a group too.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from semantics.analysis.clusters.grouping import silhouette
from semantics.analysis.kmeans import cluster_means, kmeans
from semantics.analysis.maps.projection import project
from semantics.contextual.encoder import Encoder
from semantics.contextual.in_context import Lambdas, encode_uses, mix, typed_uses
from semantics.contextual.tagged import TOKENS
from semantics.core.projection import principal_axes
from semantics.core.similarity import dense, unit_rows
from semantics.corpus import concordance, language, tokens
from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.progress import Progress, silent
from semantics.space import Space

USES = 400  # at most, spread over the corpus
_AMBIGUOUS = ("interest", "party", "bank", "play", "line")
_WINDOW = 10
_COMPONENTS = 20
_COLUMNS = 1_000  # kept of a sparse model


class Uses(NamedTuple):
    vectors: np.ndarray  # a row for each line
    lines: pd.DataFrame  # left, word, right, document
    total: int  # how often the corpus has the word


def word_senses(
    space: Space, word: str, k: int | None = None, *, corpus: Corpus | None = None, seed: int = 0
) -> pd.DataFrame:
    """The uses of a word, in groups: see `group_uses`. The corpus is the model's own by default."""
    corpus = corpus or space.text
    if corpus is None:
        raise InputError("This model does not hold its text. Give a corpus to look for uses in.")
    vectors, lines, _ = uses(space, corpus, word)
    return group_uses(vectors, lines, k, seed)


def example_word(corpus: Corpus) -> str:
    """A word with well-known senses if the corpus uses one often, or else a frequent word."""
    return language.example_word(corpus, _AMBIGUOUS, corpus.vocabulary_size(60))


def uses(space: Space, corpus: Corpus, word: str) -> Uses:
    everywhere = concordance.positions(corpus, word)
    places = concordance.spread(everywhere, USES)
    vectors = context_vectors(space, corpus, places)
    known = vectors.any(axis=1)
    if len(everywhere) > 2 and known.sum() <= 2:
        raise InputError(
            f"The model knows too few of the words around “{word[:60]}”. "
            "Use a model that was built from this text."
        )
    return Uses(vectors[known], concordance.lines(corpus, places[known], word), len(everywhere))


def context_vectors(space: Space, corpus: Corpus, places: np.ndarray) -> np.ndarray:
    """For each place, the sum of its sentence's word vectors. Near and rare words weigh more."""
    steps = concordance.window(_WINDOW)
    around = concordance.around(corpus, places, steps)
    use, step = np.nonzero(around >= 0)
    ids, columns = np.unique(around[use, step], return_inverse=True)
    bags = np.zeros((len(places), len(ids)), np.float32)
    np.add.at(bags, (use, columns), np.abs(steps[step]) ** -0.5)
    bags *= np.log(1 + corpus.counts[0] / corpus.counts[ids])

    rows = np.array([-1 if (r := space.find(corpus.words[i])) is None else r for i in ids], int)
    vectors = space.unit(rows[rows >= 0])
    if space.is_sparse:
        vectors = dense(vectors[:, np.argsort(-abs(vectors).sum(axis=0))[:_COLUMNS]])
    return bags[:, rows >= 0] @ vectors


def group_uses(
    vectors: np.ndarray, lines: pd.DataFrame, k: int | None = None, seed: int = 0
) -> pd.DataFrame:
    """The lines with group (1 is the largest), typicality and map position x, y; typical first.

    Any vectors will do, one for each line. Without k, the number with the best silhouette is used.
    `attrs["map"]` says how much the map distorts.
    """
    n = len(lines)
    if n < max(k or 0, 3):
        raise InputError(
            f"There {'is only 1 use' if n == 1 else f'are only {n} uses'} to go on, too few for "
            f"{k or 'several'} groups. Try a more frequent word, or fewer groups."
        )
    unit = unit_rows(np.asarray(vectors, np.float32))
    if np.ptp(unit, axis=0).max() < 1e-6:
        raise InputError("Every use has the same context, so there are no groups. Try more text.")
    # The main components hold what many uses share; the rest is mostly the noise of single lines.
    points = (unit - unit.mean(axis=0)) @ principal_axes(unit)[0][:_COMPONENTS].T
    directions = unit_rows(points)
    cosines = directions @ directions.T
    tried = [kmeans(cosines, size, seed) for size in ([k] if k else range(2, min(6, n)))]
    labels = max(tried, key=lambda labels: silhouette(cosines, labels))
    centers = unit_rows(cluster_means(directions, labels))
    by_size = np.argsort(np.argsort(-np.bincount(labels), kind="stable"))
    table = lines.assign(
        group=by_size[labels] + 1,
        typicality=np.einsum("ij,ij->i", directions, centers[labels]).astype(float),
    )
    order = np.lexsort((-table["typicality"], table["group"]))
    flat = project(directions[order], "tsne")
    x, y = flat.points.T
    table.attrs["map"] = flat.summary("use")
    return table.iloc[order].reset_index(drop=True).assign(x=x, y=y)


def cue_words(table: pd.DataFrame, corpus: Corpus, n: int = 4) -> dict[int, list[str]]:
    """For each group, the content words that its lines have most often beyond their share."""
    words = (table["left"] + " " + table["right"]).map(
        lambda text: sorted({*tokens.tokenize(text, corpus.options)})
    )
    pairs = pd.DataFrame({"group": table["group"], "word": words}).explode("word").dropna()
    pairs = pairs[pairs["word"].isin({*pairs["word"]} & {*language.content_words(corpus)})]
    seen = pairs.value_counts().rename("seen").reset_index()
    share = seen["group"].map(table["group"].value_counts(normalize=True))
    expected = seen.groupby("word")["seen"].transform("sum") * share
    seen["score"] = seen["seen"] * np.log(seen["seen"] / expected) - (seen["seen"] - expected)
    best = seen[seen["seen"] > expected].sort_values(["score", "word"], ascending=[False, True])
    return {
        int(g): best["word"][best["group"] == g].head(n).tolist() for g in table["group"].unique()
    }


def contextual_senses(
    encoder: Encoder,
    corpus: Corpus,
    word: str,
    k: int | None = None,
    *,
    lambdas: Lambdas = None,
    progress: Progress = silent,
) -> pd.DataFrame:
    """The uses of a word in groups, with the columns of `group_uses`."""
    uses = corpus_uses(encoder, corpus, word, progress)
    return group_uses(mix(uses.vectors, lambdas), uses.lines, k)


def corpus_uses(encoder: Encoder, corpus: Corpus, word: str, progress: Progress = silent) -> Uses:
    """Uses from all over the corpus, as layers x uses x dimensions.

    The encoder reads the lines as written, since the corpus may have dropped or changed words.
    """
    everywhere = concordance.positions(corpus, word)
    lines, uses = concordance.lines(corpus, concordance.spread(everywhere, USES), word), []
    for line in lines[["left", "word", "right"]].to_numpy():
        left, own, right = (tokens.tokenize(text.strip("…"), TOKENS) for text in line)
        own = own or [word]
        uses.append(([*left, *own, *right], range(len(left), len(left) + len(own))))
    return Uses(encode_uses(encoder, uses, progress), lines, len(everywhere))


def nearest_uses(
    encoder: Encoder, uses: Uses, word: str, sentence: str, lambdas: Lambdas, n: int = 5
) -> pd.DataFrame:
    """The lines whose use of the word is most like its first use in a typed sentence."""
    typed = mix(encode_uses(encoder, typed_uses(word, [sentence])[:1]), lambdas)
    similarity = unit_rows(mix(uses.vectors, lambdas)) @ unit_rows(typed)[0]
    return uses.lines.assign(similarity=similarity.astype(float)).nlargest(n, "similarity")
