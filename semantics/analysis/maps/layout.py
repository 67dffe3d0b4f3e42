"""The atlas of a model: every word's place, region and true neighbors, computed once."""

from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple, cast

import numpy as np
import pandas as pd

from semantics import limits
from semantics.analysis.kmeans import cluster_means, lloyd
from semantics.analysis.maps.naming import item_names
from semantics.analysis.maps.projection import Projection, direction, project
from semantics.core.similarity import Matrix, dense, top
from semantics.corpus.filters import described, filter_of, passing
from semantics.corpus.language import content_words, is_content
from semantics.corpus.query import split_list
from semantics.errors import InputError, listed
from semantics.progress import Progress, part, silent
from semantics.space import Space

_PARTS = 20  # of a text, over which the spread of a word is judged

Arrays = Mapping[str, np.ndarray]
# What `lay_out` gives, and a model keeps among its extras.
STORED = tuple(
    f"map_{part}" for part in ("rows", "points", "regions", "telling", "kept", "near", "cosines")
)


class Layout(NamedTuple):
    rows: np.ndarray  # of the model, in order
    words: list[str]
    projection: Projection
    regions: pd.Categorical


def mapped_rows(
    space: Space,
    function_words: bool | None = None,
    where: Mapping[str, Any] | None = None,
    containing: str = "",
) -> np.ndarray:
    """The rows that have a vector, are not hidden and pass the filter, up to the limit."""
    rows = np.setdiff1d(np.flatnonzero(space.norms > 0), space.hidden_rows(function_words))
    if said := described(chosen := filter_of(where or {}, containing)):
        table = (
            space.metadata if space.metadata is not None else pd.DataFrame({"word": space.words})
        )
        holds = table.iloc[:, 0].astype(str).str.contains(containing, case=False, regex=False)
        rows = rows[(passing(table, chosen) & holds.to_numpy())[rows]]
        if len(rows) < 2:
            raise InputError(
                f"Fewer than two {space.noun}s pass the filter: {said}. Make it wider."
            )
    return rows[: limits.MAP_POINTS]


def lay_out(
    space: Space, rows: np.ndarray | None = None, *, progress: Progress = silent
) -> dict[str, np.ndarray]:
    """The map of some rows, or of the `mapped_rows`, as arrays to store."""
    rows = mapped_rows(space) if rows is None else rows
    if len(rows) < 2:
        raise InputError("A map needs at least two words that have vectors.")
    unit = space.unit(rows).astype(np.float32, copy=False)
    flat = project(unit, "tsne", progress=part(progress, 0, 0.95))
    assert flat.nearest is not None and flat.cosines is not None
    progress(0.95, "Naming regions")
    regions = find_regions(flat.points, unit)

    def cosines(some: np.ndarray, others: np.ndarray) -> np.ndarray:
        return unit[some] @ unit[others].mean(axis=0)

    # A function word or a number names a region only if the region has no other words.
    favor = 100 * is_content(space)[rows] + 3 * np.log(unevenness(space)[rows])
    names = telling_words(space, rows, cosines, regions, favor)
    arrays = (
        rows.astype(np.int32),
        flat.points.astype(np.float32),
        regions.astype(np.int8),
        names.astype(np.int8),
        np.array([flat.faithfulness, flat.neighbors]),
        flat.nearest.astype(np.int32),
        np.rint(100 * flat.cosines).astype(np.int8),
    )
    return dict(zip(STORED, arrays, strict=True))


def read_layout(space: Space, arrays: Arrays) -> Layout:
    rows, points, regions, places, (kept, judged), near, cosines = (arrays[key] for key in STORED)
    words = [space.words[row] for row in rows.tolist()]
    names = group_names(space, words, regions, places)
    flat = Projection(points.astype(float), None, float(kept), int(judged), near, cosines / 100)
    return Layout(rows, words, flat, pd.Categorical.from_codes(regions, pd.Index(names)))


def group_names(
    space: Space, words: list[str], groups: np.ndarray, places: np.ndarray
) -> list[str]:
    """Each group's name, from the `places` that `telling_words` gives."""
    pairs: list[list[str]] = [[] for _ in range(groups.max() + 1)]
    for i in (*np.flatnonzero(places == 1), *np.flatnonzero(places == 2)):
        pairs[groups[i]].append(words[i])
    if space.noun == "item":
        return item_names(words, groups, [pair[0] for pair in pairs])
    return [" · ".join(pair) for pair in pairs]


def layout_table(
    space: Space,
    layout: Layout,
    like: str | None = None,
    axis: Sequence[str] | None = None,
    column: str | None = None,
) -> pd.DataFrame:
    table = layout.projection.table(layout.words).assign(region=layout.regions)
    if space.counts is not None:
        table["frequency"] = space.counts[layout.rows]
    if like is not None:
        table["similarity"] = space.scores(space.vector(like))[layout.rows].astype(float)
    if axis is not None:
        table["axis"] = space.scores(direction(space, *axis))[layout.rows].astype(float)
    if column is not None:
        if space.metadata is None or column not in space.columns:
            raise InputError(
                f"There is no column “{column}”. This model has: {listed(space.columns) or 'none'}."
            )
        cells = space.metadata[column].iloc[layout.rows]
        table[f"{column} (column)" if column in table else column] = cells.array
    return table


def word_atlas(
    space: Space,
    words: Sequence[str] | None = None,
    *,
    like: str | None = None,
    axis: Sequence[str] | None = None,
    column: str | None = None,
    where: Mapping[str, Any] | None = None,
    containing: str = "",
    function_words: bool | None = None,
    progress: Progress = silent,
) -> pd.DataFrame:
    """word, x, y, region and frequency, for the whole vocabulary or for `words` alone.

    `like` adds each word's similarity to a word, and `axis` its lean between two words.
    `column` adds one of its metadata. `where` filters by that, as `Corpus.where` does, and
    `containing` by a part of the label.
    `function_words` says whether to map words such as "the". Models for one book do not.
    The whole layout stays in `space.extras`, and so is saved with the model. The default
    ready-made model comes with a layout of its most frequent words.
    """
    arrays = cast(dict[str, np.ndarray], space.extras)
    if words is not None:
        rows = np.unique([space.row(word) for word in split_list(words)])
        arrays = lay_out(space, rows, progress=progress)
    elif where or containing or function_words not in (None, space.shows_function_words):
        rows = mapped_rows(space, function_words, where, containing)
        arrays = lay_out(space, rows, progress=progress)
    elif not arrays.keys() >= set(STORED):
        arrays |= lay_out(space, progress=progress)
    return layout_table(space, read_layout(space, arrays), like, axis, column)


def find_regions(points: np.ndarray, unit: Matrix) -> np.ndarray:
    """A region for each point, numbered around the map's center.

    The map is cut into small cells. Ward's method then joins cells that lie close together and
    whose mean vectors are alike, so that borders follow meaning.
    """
    from scipy.cluster import hierarchy

    n = len(points)
    seeds = points[np.random.default_rng(0).permutation(n)[: min(n // 4 + 1, 700)]]
    *_, last = islice(lloyd(points, seeds), 7)  # the fourth assignment of k-means
    cells = np.unique(last.labels, return_inverse=True)[1]
    seeds = cluster_means(points, cells)
    if len(seeds) < 2:
        return np.zeros(n, int)
    means = cluster_means(unit, cells)
    alike = dense(means @ means.T).astype(float)
    first, second = np.triu_indices(len(seeds), 1)
    meaning = (alike[first, first] + alike[second, second] - 2 * alike[first, second]).clip(0)
    place = ((seeds[first] - seeds[second]) ** 2).sum(axis=1)
    squares = meaning / (meaning.mean() or 1) + 3 * place / place.mean()
    tree = hierarchy.linkage(np.sqrt(squares), "ward")
    count = int(np.clip(np.sqrt(n) / 6, min(n // 8 + 1, 8), 30))
    regions = hierarchy.fcluster(tree, count, "maxclust")[cells] - 1
    x, y = (cluster_means(points, regions) - points.mean(axis=0)).T
    return np.argsort(np.argsort(np.arctan2(y, x)))[regions]


def unevenness(space: Space) -> np.ndarray:
    """For each word, how much more it gathers in some parts of the text than chance would have it.

    This is the G statistic of its counts in equal parts, over its degrees of freedom, and at least
    1. A text's own names and subjects come and go. The words that every text has are spread evenly.
    """
    if (text := space.text) is None or len(text.ids) < _PARTS:
        return np.ones(len(space.words))
    statistic = np.zeros(len(text.words) + 1)  # the last is for words that the text lacks
    for ids in np.array_split(text.ids, _PARTS):
        found = np.bincount(ids, minlength=len(text.words))
        expected = text.counts * len(ids) / len(text.ids)
        statistic[:-1] += 2 * found * np.log(found.clip(1) / expected)
    return (statistic[[text.index.get(word, -1) for word in space.words]] / (_PARTS - 1)).clip(1)


def telling_words(
    space: Space,
    rows: np.ndarray,
    cosines: Callable[..., np.ndarray],
    regions: np.ndarray,
    favor: np.ndarray | float = 0,
) -> np.ndarray:
    """1 and 2 for the words that name each region, and 0 for the rest.

    They are near the region's mean, but also common enough to be known. `cosines(some, others)`
    gives the mean cosine of each of some positions with the others. `favor` is added to each score.
    """
    content = set(islice(content_words(space), rows.max() + 1))
    words = [space.words[row] for row in rows]
    known = 3.0 * np.array([word in content for word in words]) - 0.9 * np.log(rows + 100.0)
    known += favor
    places = np.zeros(len(rows), int)
    for region in range(regions.max() + 1):
        members = np.flatnonzero(regions == region)
        central = cosines(members, members)
        scores = central / (central.std() or 1) + known[members]
        first = members[scores.argmax()]
        echo = cosines(members, [first])  # the second word should add something
        scores -= 0.2 * echo / (echo.std() or 1)
        scores -= [10 * (words[i][:4] == words[first][:4]) for i in members]
        scores[members == first] = -np.inf
        places[first], places[members[top(scores, 1)]] = 1, 2
    return places
