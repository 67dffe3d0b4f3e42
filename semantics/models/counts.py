"""The count-based methods: count contexts, reweight the table, and perhaps reduce it by SVD.

The formulas are the core's. A word below the minimum count keeps its place in a window but is not
counted; one skipped by subsampling gives its place up, as in word2vec.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from semantics import libraries
from semantics._fast.compiled import WIDTH
from semantics._fast.release import LARGE, release_memory
from semantics.core import ppmi as weighting
from semantics.core import svd as core_svd
from semantics.core.counts import STEPS, distance_weights, span_counts
from semantics.core.counts import count_windows as count_plainly
from semantics.core.ppmi import Table
from semantics.core.similarity import Matrix, dense, row_norms
from semantics.core.text import survivors
from semantics.corpus.corpus import Corpus
from semantics.corpus.stream import Stream
from semantics.errors import InputError
from semantics.limits import DEFAULT, Limits
from semantics.models.parsing import dependency_counts
from semantics.models.settings import ModelSettings
from semantics.models.task import Task
from semantics.progress import Progress, part, silent
from semantics.space import Recipe, Space

# Work this small is done by the core before the compiled loops have loaded.
_FEW_PAIRS, _FEW_PRODUCTS = 2_000_000, 30_000_000


def counts(task: Task) -> Space:
    """The table of raw counts, in float64, which holds large whole numbers exactly."""
    space = _count(task)
    space.vectors = space.vectors.copy()  # the corpus keeps its own, for the next model
    return space


def frequencies(task: Task) -> Space:
    return _weighted(task, weighting.frequencies)


def ppmi(task: Task, without: np.ndarray | None = None) -> Space:
    """`without` lists columns that are not to count as contexts."""
    s = task.settings

    def weigh(table: Table) -> Table:
        assert s.smoothing is not None
        if without is not None:
            table = table.copy()  # the corpus keeps its own
            table.data[np.isin(table.indices, without)] = 0
            table.eliminate_zeros()
        return weighting.ppmi(table, smoothing=s.smoothing, add_k=s.add_k, shift=s.shift)

    return _weighted(task, weigh, fills_zeros=s.add_k > 0)


def ttest(task: Task) -> Space:
    return _weighted(task, weighting.ttest, fills_zeros=True)


def tfidf(task: Task) -> Space:
    local, overall = task.settings.local_weight, task.settings.global_weight
    assert local and overall
    return _weighted(task, partial(weighting.tfidf, local_weight=local, global_weight=overall))


def svd(task: Task) -> Space:
    tables = {table.__name__: table for table in (ppmi, ttest, tfidf, frequencies, counts)}
    return reduced(task, tables[task.settings.weighting])


def lsa(task: Task) -> Space:
    return reduced(task, tfidf)


def _weighted(task: Task, weigh: Callable[[Table], Table], fills_zeros: bool = False) -> Space:
    space = _count(task._replace(progress=part(task.progress, 0, 0.8)))
    task.progress(0.8, "Weighting")
    table = weigh(space.vectors)
    table.data = table.data.astype(np.float32)
    space.vectors = table
    if fills_zeros and np.prod(table.shape, dtype=float) > weighting.EVERY_CELL:
        space.recipe["notes"].append("To keep this large table sparse, unseen pairs stay at zero.")
    return space


def reduced(task: Task, make_table: Callable[[Task], Space]) -> Space:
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
    dimensions = rank - s.drop
    if dimensions < wanted:
        space.recipe["notes"].append(
            f"Dimensions were lowered from {wanted:,} to {dimensions:,}, all that the data has."
        )
    kept = slice(s.drop, rank)
    w, strengths = w[:, kept], singular[kept].astype(w.dtype)
    vectors = np.ascontiguousarray(w * strengths**s.exponent, np.float32)
    # A word that the kept dimensions do not reach has only rounding noise, and no direction.
    vectors[row_norms(w * strengths) <= 1e-6 * row_norms(table)] = 0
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
    has_words = np.diff(corpus.document_starts) > 0  # an empty document must not count in idf
    if kind == "documents" and has_words.sum() == 1:
        kind = "sentences"
        notes.append("The corpus is a single document, so its sentences serve as documents.")
    if kind == "window":
        table = window_counts(corpus, size, task.settings, task.progress, task.limits)
        names = corpus.words[:size]
    elif kind == "documents":
        table = span_counts(corpus.ids, np.unique(corpus.document_token_starts), size).astype(float)
        names = corpus.metadata["name"][has_words].astype(str).tolist()
    else:
        table = span_counts(corpus.ids, corpus.sentence_starts, size).astype(float)
        names = [f"sentence {i + 1}" for i in range(table.shape[1])]
    recipe = Recipe(notes=notes, settings={"contexts": kind})
    return Space(corpus.words[:size], table, recipe, counts=corpus.counts[:size], contexts=names)


def _given_counts(source: Space) -> Space:
    table = sparse.csr_array(source.vectors, dtype=np.float64, copy=True)
    if table.nnz and table.data.min() < 0:
        raise InputError("This model has negative values, so it is not a table of counts.")
    recipe = Recipe(settings={"contexts": source.recipe.get("settings", {}).get("contexts")})
    return Space(source.words, table, recipe, counts=source.counts, contexts=source.contexts)


def counted_text(corpus: Corpus, s: ModelSettings) -> Stream:
    """The subsampled text, cut into the stretches that a window stays within."""
    text = corpus.stream
    if s.subsample:
        text = text.keep(survivors(corpus.ids, corpus.counts, s.subsample, s.seed))
    if s.within == "document":
        return text._replace(starts=text.starts[corpus.document_starts])
    return text


def count_windows(
    text: Stream, size: int, s: ModelSettings, progress: Progress = silent, limits: Limits = DEFAULT
) -> sparse.csr_array:
    """What the core's `count_windows` gives, at any length of text."""
    assert s.window and s.distance
    weights, steps = distance_weights(s.window, s.distance), STEPS[s.side]
    pairs = len(text.ids) * len(weights) * len(steps)
    if pairs <= limits.sparse_cells and (pairs <= _FEW_PAIRS or libraries.problem("numba")):
        return count_plainly(text.ids, text.starts, size, weights, steps)
    from semantics._fast.windows import count_rows  # loads numba

    rows, most = np.arange(size), limits.sparse_cells
    return count_rows(text.ids, text.starts, rows, weights, steps, s.threads, most, progress)


def window_counts(
    corpus: Corpus,
    size: int,
    s: ModelSettings,
    progress: Progress = silent,
    limits: Limits = DEFAULT,
) -> sparse.csr_array:
    """The word-by-word table. The corpus keeps the latest for the next model: do not change it."""
    key = (size, s.window, s.side, s.distance, s.within, s.subsample, s.subsample and s.seed)
    cached_key, table = corpus.cache.get("window_counts", (None, None))
    if cached_key != key:
        table = count_windows(counted_text(corpus, s), size, s, progress, limits)
        corpus.cache["window_counts"] = key, table
        if len(corpus.ids) > LARGE:
            release_memory()
    return table


def _exact_top(matrix: Matrix, k: int) -> core_svd.Factors:
    """The same as the whole SVD, but quicker: the rows of vt are the top eigenvectors of XᵀX."""
    from scipy.linalg import eigh

    x, columns = dense(matrix).astype(float), matrix.shape[1]
    _, directions = eigh(x.T @ x, subset_by_index=[columns - k, columns - 1])
    u, s, rotation = core_svd.decompose_product(x, directions)
    return core_svd.strongest(u, s, rotation @ directions.T, k)


def truncated_svd(
    matrix: Matrix,
    k: int,
    *,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress = silent,
    limits: Limits = DEFAULT,
) -> core_svd.Factors:
    """The core's `truncated_svd`, with the products of a large matrix compiled and on threads."""
    rows, columns = matrix.shape
    k = min(k, rows, columns)
    if columns * k > 2 * limits.dense_cells:
        raise InputError(
            f"{columns:,} contexts by {k:,} dimensions is over the limit of "
            f"{2 * limits.dense_cells:,} numbers. Use fewer dimensions, or longer documents."
        )
    progress(0, "Finding dimensions")
    with threadpool_limits(1, "blas"):  # its threads would fight ours, and those of other builds
        if core_svd.is_small(matrix):
            worthwhile = 300 < columns <= 2 * rows
            return (_exact_top if worthwhile else core_svd.truncated_svd)(matrix, k)
        tried = k + core_svd.SPARE + -(k + core_svd.SPARE) % WIDTH  # as the compiled loops round it
        products = (matrix.size + (rows + columns) * tried) * tried
        if products <= _FEW_PRODUCTS or libraries.problem("numba"):
            precise = matrix.astype(float)
            u, s, vt = core_svd.iterate(precise, precise.T, tried, seed)
            return core_svd.strongest(u.astype(np.float32), s, vt.astype(np.float32), k)
        from semantics._fast.products import iterate  # loads numba

        return core_svd.strongest(*iterate(matrix, tried, seed, threads, progress), k)
