"""The count-based methods: count contexts, reweight the table, and perhaps reduce it by SVD."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import sparse

from semantics.errors import InputError
from semantics.measures import row_norms
from semantics.models.counts import counting, weighting
from semantics.models.counts.dependencies import dependency_counts
from semantics.models.counts.svd import truncated_svd
from semantics.models.counts.weighting import Table
from semantics.models.task import Task
from semantics.progress import part
from semantics.space import Recipe, Space


def counts(task: Task) -> Space:
    """The table of raw counts, in float64, which holds large whole numbers exactly."""
    space = _count(task)
    space.vectors = space.vectors.copy()  # the corpus keeps its own, for the next model
    return space


def frequencies(task: Task) -> Space:
    return _weighted(task, weighting.frequencies)


def ppmi(task: Task) -> Space:
    s = task.settings
    weigh = partial(weighting.ppmi, smoothing=s.smoothing, add_k=s.add_k, shift=s.shift)
    return _weighted(task, weigh, fills_zeros=s.add_k > 0)


def ttest(task: Task) -> Space:
    return _weighted(task, weighting.ttest, fills_zeros=True)


def tfidf(task: Task) -> Space:
    local, overall = task.settings.local_weight, task.settings.global_weight
    assert local and overall
    return _weighted(task, partial(weighting.tfidf, local_weight=local, global_weight=overall))


def svd(task: Task) -> Space:
    tables = {table.__name__: table for table in (ppmi, ttest, tfidf, frequencies, counts)}
    return _reduced(task, tables[task.settings.weighting])


def lsa(task: Task) -> Space:
    return _reduced(task, tfidf)


def _weighted(task: Task, weigh: Callable[[Table], Table], fills_zeros: bool = False) -> Space:
    space = _count(task._replace(progress=part(task.progress, 0, 0.8)))
    task.progress(0.8, "Weighting")
    table = weigh(space.vectors)
    table.data = table.data.astype(np.float32)
    space.vectors = table
    if fills_zeros and np.prod(table.shape, dtype=float) > weighting.EVERY_CELL:
        space.recipe["notes"].append("To keep this large table sparse, unseen pairs stay at zero.")
    return space


def _reduced(task: Task, make_table: Callable[[Task], Space]) -> Space:
    """X ≈ W S C. The vectors are the rows of W S^exponent."""
    space = make_table(task._replace(progress=part(task.progress, 0, 0.35)))
    table, s, wanted = space.vectors, task.settings, task.settings.dimensions or 1
    if not table.nnz:
        return space
    if s.emphasis and space.counts is not None:
        weights = (np.maximum(space.counts, 1) ** s.emphasis).astype(np.float32)
        table.data = table.data * np.repeat(weights, np.diff(table.indptr))
    w, singular, _ = truncated_svd(
        table,
        wanted + s.drop,
        seed=s.seed,
        threads=s.threads,
        progress=part(task.progress, 0.35, 1),
        limits=task.limits,
    )
    rank = int(np.count_nonzero(singular > singular[0] * 1e-6))  # the rest is rounding noise
    if s.drop >= rank:
        raise InputError(f"The table has only {rank} dimensions. Drop fewer than that.")
    if (dimensions := rank - s.drop) < wanted:
        space.recipe["notes"].append(
            f"Dimensions were lowered from {wanted:,} to {dimensions:,}, all that the data has."
        )
    kept = slice(s.drop, rank)
    vectors = (w[:, kept] * singular[kept] ** s.exponent).astype(np.float32, order="C")
    # A word that the kept dimensions do not reach has only rounding noise, and no direction.
    vectors[row_norms(w[:, kept] * singular[kept]) <= 1e-6 * row_norms(table)] = 0
    vectors[np.diff(table.indptr) == 0] = 0
    space.vectors, space.contexts = vectors, None
    space.extras["singular_values"] = singular[:rank]
    space.recipe.setdefault("settings", {})["dimensions"] = dimensions
    return space


def _count(task: Task) -> Space:
    if isinstance(task.source, Space):
        space = _given_counts(task.source)
    elif task.settings.contexts in ("verbs", "dependencies"):
        space = dependency_counts(task.source, task.settings, task.progress)
    else:
        space = _text_counts(task)
    if not space.vectors.nnz:
        raise InputError("No word has a context. Use text with several words in a sentence.")
    space.recipe.setdefault("notes", [])
    return space


def _text_counts(task: Task) -> Space:
    corpus, size, notes, kind = task.corpus, task.checked_size(), [], task.settings.contexts
    if kind == "documents" and len(corpus.metadata) == 1:
        kind = "sentences"
        notes.append("The corpus is a single document, so its sentences serve as documents.")
    if kind == "window":
        table = counting.window_counts(corpus, size, task.settings, task.progress, task.limits)
        names = corpus.words[:size]
    elif kind == "documents":
        table = counting.span_counts(corpus.ids, corpus.document_token_starts, size).astype(float)
        names = corpus.metadata["name"].astype(str).tolist()
    else:
        table = counting.span_counts(corpus.ids, corpus.sentence_starts, size).astype(float)
        names = [f"sentence {i + 1}" for i in range(table.shape[1])]
    recipe = Recipe(notes=notes, settings={"contexts": kind})
    return Space(corpus.words[:size], table, recipe, counts=corpus.counts[:size], contexts=names)


def _given_counts(source: Space) -> Space:
    table = sparse.csr_array(source.vectors, dtype=np.float64, copy=True)
    if table.nnz and table.data.min() < 0:
        raise InputError("This model has negative values, so it is not a table of counts.")
    recipe = Recipe(settings={"contexts": source.recipe.get("settings", {}).get("contexts")})
    return Space(source.words, table, recipe, counts=source.counts, contexts=source.contexts)
