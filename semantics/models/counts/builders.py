"""The count-based methods: count contexts, reweight the table, and perhaps reduce it by SVD."""

import numpy as np
from scipy import sparse

from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.measures import row_norms
from semantics.models.counts import counting, weighting
from semantics.models.counts.weighting import Table
from semantics.models.methods import checked_size, fitting_dimensions
from semantics.models.settings import ModelSettings
from semantics.progress import Progress, part
from semantics.space import Space


def build(source: Corpus | Space, method: str, s: ModelSettings, progress: Progress) -> Space:
    reduced = method in ("svd", "lsa")
    share = 0.3 if reduced else 0.8
    if isinstance(source, Corpus):
        space = count(source, s, part(progress, 0, share))
    else:
        space = _given_counts(source)
    if not space.vectors.nnz:
        raise InputError("No word has a context. Use text with several words in a sentence.")

    progress(share, "Weighting")
    scheme = {"svd": s.weighting, "lsa": "tfidf"}.get(method, method)
    table = reweight(space.vectors, scheme, s)
    if np.prod(table.shape, dtype=float) > weighting.EVERY_CELL and (
        scheme == "ttest" or (scheme == "ppmi" and s.add_k)
    ):
        space.recipe["notes"].append("To keep this large table sparse, unseen pairs stay at zero.")
    if method != "counts":  # those stay in float64, which holds large whole numbers exactly
        table.data = table.data.astype(np.float32)
    space.vectors = table
    if reduced and table.nnz:
        _reduce(space, s, part(progress, share + 0.05, 1))
    return space


def count(corpus: Corpus, s: ModelSettings, progress: Progress) -> Space:
    """The table of raw counts for the contexts that the settings name."""
    if s.contexts in ("verbs", "dependencies"):
        from semantics.models.counts.dependencies import dependency_counts

        space = dependency_counts(corpus, s, progress)
        space.recipe.setdefault("notes", [])
        return space
    size, notes, kind = checked_size(corpus, s), [], s.contexts
    if kind == "documents" and len(corpus.metadata) == 1:
        kind = "sentences"
        notes.append("The corpus is a single document, so its sentences serve as documents.")
    if kind == "window":
        table, names = counting.window_counts(corpus, size, s, progress), corpus.words[:size]
    elif kind == "documents":
        table = counting.span_counts(corpus.ids, corpus.document_token_starts, size).astype(float)
        names = corpus.metadata["name"].astype(str).tolist()
    else:
        table = counting.span_counts(corpus.ids, corpus.sentence_starts, size).astype(float)
        names = [f"sentence {i + 1}" for i in range(table.shape[1])]
    recipe = {"notes": notes, "settings": {"contexts": kind}}
    return Space(corpus.words[:size], table, recipe, counts=corpus.counts[:size], contexts=names)


def reweight(counts: Table, scheme: str, s: ModelSettings) -> Table:
    match scheme:
        case "ppmi":
            return weighting.ppmi(counts, smoothing=s.smoothing, add_k=s.add_k, shift=s.shift)
        case "tfidf":
            assert s.local_weight and s.global_weight
            return weighting.tfidf(
                counts, local_weight=s.local_weight, global_weight=s.global_weight
            )
        case "ttest":
            return weighting.ttest(counts)
        case "frequencies":
            return weighting.frequencies(counts)
    return counts.copy()  # the corpus keeps its own, for the next model


def _given_counts(source: Space) -> Space:
    table = sparse.csr_array(source.vectors, dtype=np.float64, copy=True)
    if table.nnz and table.data.min() < 0:
        raise InputError("This model has negative values, so it is not a table of counts.")
    kind = source.recipe.get("settings", {}).get("contexts")
    recipe = {"notes": [], "settings": {"contexts": kind}}
    return Space(source.words, table, recipe, counts=source.counts, contexts=source.contexts)


def _reduce(space: Space, s: ModelSettings, progress: Progress) -> None:
    """X ≈ W S C. The vectors are the rows of W S^exponent."""
    from semantics.models.counts.svd import truncated_svd

    table, notes, wanted = space.vectors, space.recipe["notes"], s.dimensions or 1
    k = fitting_dimensions(wanted + s.drop, min(table.shape), table.shape[0], [])
    w, singular, _ = truncated_svd(table, k, seed=s.seed, threads=s.threads, progress=progress)
    rank = int(np.count_nonzero(singular > singular[0] * 1e-6))  # the rest is rounding noise
    if s.drop >= rank:
        raise InputError(f"The table has only {rank} dimensions. Drop fewer than that.")
    dimensions = fitting_dimensions(wanted, rank - s.drop, len(w), notes)
    kept = slice(s.drop, s.drop + dimensions)
    vectors = (w[:, kept] * singular[kept] ** s.exponent).astype(np.float32, order="C")
    # A word that the kept dimensions do not reach has only rounding noise, and no direction.
    vectors[row_norms(w[:, kept] * singular[kept]) <= 1e-6 * row_norms(table)] = 0
    vectors[np.diff(table.indptr) == 0] = 0
    space.vectors, space.contexts = vectors, None
    space.extras["singular_values"] = singular[:rank]
    space.recipe.setdefault("settings", {})["dimensions"] = dimensions
