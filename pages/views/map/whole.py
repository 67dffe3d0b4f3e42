"""Map: the atlas of the whole vocabulary."""

import copy
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from pages.figures.atlas import Atlas
from pages.figures.atlas.words import analogy_card, atlas_of, quotes, word_card
from pages.ui import address, atlas, controls, frame, jobs, output, state
from pages.ui.query import explain
from pages.ui.text import counted
from pages.views.map.axes import example_ends
from semantics import limits
from semantics.analysis.maps import layout as layouts
from semantics.analysis.maps.layout import Layout
from semantics.analysis.words import examples
from semantics.space import Space
from server import snippets

_BARE: dict[str, Any] = {"label_visibility": "collapsed", "width": 110}


def show(space: Space, bar: Any) -> None:
    with bar:
        coloring, asked = _coloring(space)
        analogy = controls.toggle("Analogy", "analogy", clears=["word"])
    with (above := st.container()):  # always there, so that the map is not mounted anew
        question = _analogy(space) if analogy else None
        whole, shown = map_of(space)
        layout, shown = _narrowed(space, whole, shown, bar)
    table = None
    with above:
        with output.problems():
            table = layouts.layout_table(space, layout, **asked)
            explain(space, *_typed(asked))
            _shade(shown, table, coloring, asked)
        if question:
            with output.problems():
                explain(space, *question)
                shown.card = analogy_card(space, layout, *question)
        pick(space, layout, shown)
    atlas.show(shown, "word", alone=True, quotes=quoting(space))
    st.caption(caption(space, layout))
    if table is not None:
        words = [] if layout is whole else [layout.words]
        code = snippets.on_space(space, layouts.word_atlas, space, *words, **asked)
        atlas.share("map", table, shown, code)


def map_of(space: Space) -> tuple[Layout, Atlas]:
    label = f"Mapping {counted(min(len(space.words), limits.MAP_POINTS), 'word')}"
    return _opened(space, jobs.derived(label, layouts.STORED, layouts.lay_out, space))


def _opened(space: Space, arrays: layouts.Arrays) -> tuple[Layout, Atlas]:
    """The atlas is this run's own, but shares with all visitors what is slow to make."""
    layout, shown = state.cached(_read, space, arrays)
    return layout, copy.copy(shown)


def _read(space: Space, arrays: layouts.Arrays) -> tuple[Layout, Atlas]:
    shown = atlas_of(space, layout := layouts.read_layout(space, arrays))
    assert shown.map_json
    return layout, shown


def pick(space: Space, layout: Layout, shown: Atlas, example: str = "") -> None:
    """Give the map the card of the word in the address."""
    if word := example if (asked := address.get("word")) is None else asked:
        frame.current().boxes["word"] = word  # so that a near spelling can replace it
        word = word if (point := shown.find(word)) is None else layout.words[point]
        with output.problems():
            shown.card = word_card(space, layout, word)


def quoting(space: Space) -> Callable[[str], list[list[str]]] | None:
    return partial(quotes, space) if space.corpus else None


def caption(space: Space, layout: Layout) -> str:
    n, (words, dimensions) = len(layout.rows), space.vectors.shape
    which = f"All {n:,} words" if n == words else f"{n:,} of {words:,} words"
    if n == limits.MAP_POINTS < words:
        which = f"The first {which}"
    elif n == np.count_nonzero(space.norms) < words:
        which += " (the others' vectors are all zeros)"
    return (
        f"{which}, from {dimensions:,} dimensions down to 2 by t-SNE. "
        f"{layout.projection.summary()} Long distances on it mean little."
    )


def _coloring(space: Space) -> tuple[str, dict[str, Any]]:
    """What to color by, and the keywords that add its column to the table."""
    kinds = ["region", *(["frequency"] if space.counts is not None else []), "similarity", "axis"]
    labels = {kind: f"Color by {kind}" for kind in kinds}
    kind = controls.select("Color by", labels, "color", label_visibility="collapsed", width=190)
    if kind == "similarity":
        picked = address.get("word") or ""
        word = picked if picked in space else examples.example_words(space)[0]
        st.markdown("to", width="content")
        return kind, {"like": controls.text("Similar to", word, "like", **_BARE)}
    if kind == "axis":
        ends = example_ends(space)
        left = controls.text("Axis from", ends[0], "left", **_BARE)
        st.markdown("to", width="content")
        return kind, {"axis": [left, controls.text("Axis to", ends[1], "right", **_BARE)]}
    return kind, {}


def _typed(asked: dict[str, Any]) -> list[str]:
    return [asked["like"]] if "like" in asked else asked.get("axis", [])


def _analogy(space: Space) -> list[str]:
    words, links = [], ("is to", "as", "is to what?")
    with st.container(horizontal=True, vertical_alignment="center"):
        for key, example, link in zip("abc", examples.example_analogy(space), links, strict=False):
            words.append(controls.text(key.upper(), example, key, clears=["word"], **_BARE))
            st.markdown(link, width="content")
    return words


def _narrowed(space: Space, layout: Layout, shown: Atlas, bar: Any) -> tuple[Layout, Atlas]:
    """The map of each selection in `only`, each taken from the one before."""
    if selections := address.get_all("only"):
        back = dict.fromkeys(("only", "lasso", "at"))
        bar.button("Whole map", icon=":material/undo:", on_click=address.change, kwargs=back)
    for lasso in selections or ():
        rows = layout.rows[shown.inside(lasso)]
        if len(rows) < 2:
            frame.notice("The selection was made on another map, so it was not used.")
            break
        arrays = jobs.compute(f"Mapping {counted(len(rows), 'word')}", layouts.lay_out, space, rows)
        layout, shown = _opened(space, arrays)
    return layout, shown


def _shade(shown: Atlas, table: pd.DataFrame, kind: str, asked: dict[str, Any]) -> None:
    if kind == "region":
        return
    values = shown.values = table[kind].to_numpy()
    if kind == "frequency":
        shown.values = np.log(np.maximum(values, 1))
        low, high = np.percentile(np.maximum(values, 1), [0, 99]).round()
        shown.value_title, shown.value_ends = "Occurrences", (f"{low:,.0f}", f"{high:,.0f} or more")
        shown.value_range = np.log(low), np.log(high)
    elif kind == "similarity":
        low, high = np.percentile(values, [30, 99.8])
        shown.value_title, shown.value_range = f"Cosine with {asked['like']}", (low, high)
        shown.value_ends = f"{low:.2f} or less", f"{high:.2f} or more"
    else:
        reach = np.percentile(np.abs(values), 99)
        shown.value_title, shown.value_range = (
            f"Cosine with the axis, ±{reach:.2f}",
            (-reach, reach),
        )
        shown.value_ends = asked["axis"]
