"""The atlas of a model: every word's place, region and true neighbors, computed once."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from semantics import limits
from semantics.analysis.maps.projection import Projection, direction, project
from semantics.analysis.maps.regions import find_regions, telling_words
from semantics.corpus.query import split_list
from semantics.errors import InputError
from semantics.progress import Progress, part, silent
from semantics.space import Space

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


def lay_out(
    space: Space, rows: np.ndarray | None = None, *, progress: Progress = silent
) -> dict[str, np.ndarray]:
    """The map of some rows, or of all that have a vector up to the limit, as arrays to store."""
    rows = np.flatnonzero(space.norms > 0)[: limits.MAP_POINTS] if rows is None else rows
    if len(rows) < 2:
        raise InputError("A map needs at least two words that have vectors.")
    unit = space.unit(rows).astype(np.float32)
    flat = project(unit, "tsne", progress=part(progress, 0, 0.95))
    assert flat.nearest is not None and flat.cosines is not None
    progress(0.95, "Naming regions")
    regions = find_regions(flat.points, unit)
    names = telling_words(
        space, rows, lambda some, others: unit[some] @ unit[others].mean(axis=0), regions
    )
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
    telling = np.r_[np.flatnonzero(places == 1), np.flatnonzero(places == 2)]
    names = [
        " · ".join(words[i] for i in telling[regions[telling] == region])
        for region in range(regions.max() + 1)
    ]
    flat = Projection(points.astype(float), None, float(kept), int(judged), near, cosines / 100)
    return Layout(rows, words, flat, pd.Categorical.from_codes(regions, pd.Index(names)))


def layout_table(
    space: Space, layout: Layout, like: str | None = None, axis: Sequence[str] | None = None
) -> pd.DataFrame:
    table = layout.projection.table(layout.words).assign(region=layout.regions)
    if space.counts is not None:
        table["frequency"] = space.counts[layout.rows]
    if like is not None:
        table["similarity"] = space.scores(space.vector(like))[layout.rows].astype(float)
    if axis is not None:
        table["axis"] = space.scores(direction(space, *axis))[layout.rows].astype(float)
    return table


def word_atlas(
    space: Space,
    words: Sequence[str] | None = None,
    *,
    like: str | None = None,
    axis: Sequence[str] | None = None,
    progress: Progress = silent,
) -> pd.DataFrame:
    """word, x, y, region and frequency, for the whole vocabulary or for `words` alone.

    `like` adds each word's similarity to a word, and `axis` its lean between two words.
    The whole layout stays in `space.extras`, and so is saved with the model.
    """
    arrays = space.extras
    if words is not None:
        rows = np.unique([space.row(word) for word in split_list(words)])
        arrays = lay_out(space, rows, progress=progress)
    elif not arrays.keys() >= set(STORED):
        arrays |= lay_out(space, progress=progress)
    return layout_table(space, read_layout(space, arrays), like, axis)
