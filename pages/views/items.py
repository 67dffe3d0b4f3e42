"""What the views need for imported items: their labels in a sentence, their rows and columns."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pages.figures.atlas import Atlas
from pages.ui import address, filter_box, frame
from pages.ui.text import listed, md
from semantics.analysis.maps.layout import Layout
from semantics.analysis.maps.naming import shortened
from semantics.corpus.dates import is_ordered, ordered_values
from semantics.corpus.filters import BLANK, Filter, columns_of
from semantics.files.metadata import as_text
from semantics.space import Space
from server import filters

_QUOTED = 70  # letters of a label in a sentence
_CELL = 5_000  # letters of a cell on a card
_CATEGORIES = 20  # a column of numbers with no more values than this names groups
_COLORS = 300  # the commonest values of a column get a color


def named(space: Space, *labels: str) -> str:
    """Words or items as Markdown. An item's label may be a sentence, so it is quoted and cut."""
    if space.noun == "word":
        return listed(labels)
    return listed([f"“{shortened(label, _QUOTED)}”" for label in labels])


def as_typed(space: Space, labels: Sequence[str]) -> str:
    return (", " if space.noun == "word" else "\n").join(labels)


def row_of(space: Space, label: str) -> list[tuple[str, str]]:
    """Each column's name and cell. The label is there only if it was too long to be shown whole."""
    if space.metadata is None or (row := space.find(label)) is None:
        return []
    cells = [
        (str(name), as_text(cell).iloc[0]) for name, cell in space.metadata.iloc[[row]].items()
    ]
    start = 1 if space.words[row].startswith(cells[0][1]) else 0
    return [(name, shortened(cell, _CELL)) for name, cell in cells[start:]]


def chosen_filter(space: Space) -> tuple[Filter, dict[str, Any]]:
    """Draw the filter's button. Returns the filter, and its keywords for the library."""
    if not space.columns:
        return Filter(values={}, ranges={}, containing=""), {}
    chosen, unknown = filters.parsed(space, address.get_all("where") or [])
    if unknown:
        frame.notice(f"This model has no column for “{md(unknown[0][:80])}”, so that was not used.")

    def change(new: Filter) -> None:
        address.change(where=filters.written(new), **dict.fromkeys(("only", "lasso", "at")))

    filter_box.show(space, chosen, change, f"{space.noun}s")
    keywords = {"where": columns_of(chosen), "containing": chosen["containing"]}
    return chosen, {name: value for name, value in keywords.items() if value}


def colored(space: Space, layout: Layout, shown: Atlas, column: str) -> tuple[Atlas, str]:
    """The atlas in a column's colors, and a sentence on how well neighbors agree in it."""
    assert space.metadata is not None and layout.projection.nearest is not None
    cells, nearest = space.metadata[column].iloc[layout.rows], layout.projection.nearest[:, 0]
    lead = f"Colors show **{md(column)}**."
    if is_ordered(cells) and cells.nunique() > _CATEGORIES:
        values = _shade(shown, ordered_values(cells), column)
        ranks = pd.Series(values).rank()
        agreement = ranks.corr(pd.Series(ranks.to_numpy()[nearest]))
        return shown, (
            f"{lead} Between each {space.noun} and its nearest neighbor, the values have a rank "
            f"correlation of **{agreement:z.2f}**. Unrelated values would give about 0."
        )
    texts = as_text(cells).replace("", BLANK)
    sizes, codes = texts.value_counts(), pd.factorize(texts)[0]
    chance = (sizes * (sizes - 1.0)).sum() / (len(texts) * (len(texts) - 1))
    gray = f" Only the {_COLORS} commonest values have a color." if len(sizes) > _COLORS else ""
    common = texts.isin(sizes.index[:_COLORS])
    order = cells[common].sort_values().index if is_ordered(cells) else None
    names = sizes.index[:_COLORS] if order is None else texts[order].unique()
    groups = pd.Categorical(texts.where(common), names)
    return dataclasses.replace(shown, groups=groups, regions=False, legend_title=column), (
        f"{lead} **{np.mean(codes == codes[nearest]):.0%}** of the {space.noun}s have the same "
        f"value as their nearest neighbor, where chance would give {chance:.0%}.{gray}"
    )


def _shade(shown: Atlas, values: pd.Series, column: str) -> np.ndarray:
    """Color by numbers or dates. The scale leaves out the most extreme at each end."""
    ends = values.quantile([0.01, 0.99], interpolation="nearest")
    low, high = (f"{end:%Y-%m-%d}" if values.dtype.kind == "M" else f"{end:g}" for end in ends)
    if values.dtype.kind == "M":
        values, ends = ((each - values.min()).dt.total_seconds() for each in (values, ends))
    shown.values, shown.value_title = values.to_numpy(float), column
    shown.value_range, shown.value_ends = tuple(ends), (f"≤ {low}", f"≥ {high}")
    return shown.values
