"""Map: the atlas of the whole vocabulary."""

import copy
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.figures.atlas import Atlas, Card
from pages.figures.atlas.words import analogy_card, atlas_of, quotes, word_card
from pages.ui import address, controls, frame, jobs, output, selection, state
from pages.ui.atlas import Map
from pages.ui.query import explain, function_word_switch
from pages.ui.result import Result
from pages.ui.text import counted, listed, md
from pages.views import items
from pages.views.items import named
from semantics import limits
from semantics.analysis.maps import layout as layouts
from semantics.analysis.maps.layout import Layout
from semantics.analysis.words import examples
from semantics.corpus.filters import described
from semantics.space import Space
from server import snippets

_COLUMN = "column:"  # in a link, before the name of the column to color by
_BARE: dict[str, Any] = {"label_visibility": "collapsed", "width": 110}
_WORDS_A_SECOND = 8_000  # of a layout, so that a small map goes before a large one


def atlas(space: Space, bar: DeltaGenerator | None = None, example: str = "") -> Result:
    """The controls go in `bar`. Without one, there are none."""
    coloring, question, passed, agreement = "region", [], "", ""
    asked: dict[str, Any] = {}
    switch: dict[str, Any] = {}
    where: dict[str, Any] = {}
    with st.container():  # always there, so that the map is not mounted anew
        if bar is not None:
            with bar:
                coloring, asked = _coloring(space)
                chosen, where = items.chosen_filter(space)
                passed = described(chosen)
                analogy = controls.toggle("Analogy", "analogy", clears=["word"])
                switch = function_word_switch(space)
            question = _analogy(space) if analogy else []
        whole, shown = _whole(space, switch | where)
        layout, shown = (whole, shown) if bar is None else _narrowed(space, whole, shown, bar)
        table, colored = layouts.layout_table(space, layout), {}
        with output.problems():
            explain(space, *([asked["like"]] if "like" in asked else asked.get("axis", [])))
            table, colored = layouts.layout_table(space, layout, **asked), asked
            if "column" in asked:
                shown, agreement = items.colored(space, layout, shown, asked["column"])
            else:
                _shade(shown, table, coloring, asked)
        if question:
            with output.problems():
                explain(space, *question)
                shown.card = analogy_card(space, layout, *question)
        word = _pick(space, layout, shown, example, switch)

    which = _which(space, layout, switch, passed)
    title, summary = shown.title, table.groupby("region", observed=True).size().rename("words")
    alike = "Words that are used alike" if space.noun == "word" else "Similar items"
    finding = agreement or (
        f"{alike} form {counted(len(summary), 'region')}. The largest is "
        f"**{md(str(summary.idxmax()))}**, with {counted(int(summary.max()), space.noun)}."
    )
    if card := shown.card:
        title, column = f"{title}: {card.title[:80]}", f"near {card.title[:80]}"
        near = pd.DataFrame(card.near, columns=[column, "point", "score"]).drop(columns="point")
        finding = _where(space, card, layout) if word or not question else _answer(card)
        finding = f"{finding} {agreement}".strip()
    words = [] if layout is whole else [layout.words]
    quoting = partial(quotes, space) if space.corpus else None
    row = None if space.metadata is None else partial(items.row_of, space)
    alone = bar is not None and shown.regions  # a group of a column is mapped alone by the filter
    if words:
        where = {}
    elif "where" in where:  # a range must stay a tuple
        where["where"] = snippets.Name(repr(where["where"]))
    return Result(
        title=title,
        finding=finding,
        pictures=[Map(shown, "word", alone, example or word, quoting, row)],
        caveats=[f"The map shows {md(which)}.", shown.about, "Long distances mean little."],
        table=table,
        headers={"word": "Item", "words": "Items"} if space.noun == "item" else {},
        summary=near if card else summary.reset_index(),
        method=f"The map shows {which}. They are laid out by t-SNE, and joined into regions by "
        "Ward's method.",
        code=snippets.on_space(
            space, layouts.word_atlas, space, *words, **colored, **switch, **where
        ),
    )


def _where(space: Space, card: Card, layout: Layout) -> str:
    """The card lists a word's neighbors, so the finding says where on the map they lie."""
    if len(card.points) != 1:
        title = f"**{named(space, card.title)}**"
        if not card.points:
            return f"{title} is not on this map. The card lists its nearest {space.noun}s."
        return f"The card lists the {space.noun}s that are nearest to {title}."
    region = layout.regions[card.points[0]]
    inside = sum(point >= 0 and layout.regions[point] == region for _, point, _ in card.near)
    where = f"**{named(space, card.title)}** lies in the region called **{md(region)}**."
    if not card.near:
        return where
    nearest = named(space, card.near[0][0])
    return (
        f"{where} Its nearest {space.noun} is **{nearest}**, and {inside} of the nearest "
        f"{len(card.near)} are in that region too."
    )


def _answer(card: Card) -> str:
    best = listed([label for label, _, _ in card.near[:1]])
    return f"The best answer to **{md(card.title)}** is **{best}**."


def _whole(space: Space, switch: dict[str, Any]) -> tuple[Layout, Atlas]:
    """The model keeps its usual map. One with a filter or the other switch is only cached."""
    rows = state.cached(layouts.mapped_rows, space, **switch)
    label = f"Mapping {counted(len(rows), space.noun)}"
    if switch:
        return _opened(space, jobs.compute(label, layouts.lay_out, space, rows))
    seconds = min(len(space.words), limits.MAP_POINTS) / _WORDS_A_SECOND
    arrays = jobs.derived(label, layouts.STORED, layouts.lay_out, space, estimate=seconds)
    return _opened(space, arrays)


def _opened(space: Space, arrays: layouts.Arrays) -> tuple[Layout, Atlas]:
    """The atlas is this run's own, but shares with all visitors what is slow to make."""
    layout, shown = state.cached(_read, space, arrays)
    return layout, copy.copy(shown)


def _read(space: Space, arrays: layouts.Arrays) -> tuple[Layout, Atlas]:
    shown = atlas_of(space, layout := layouts.read_layout(space, arrays))
    assert shown.map_json  # made now, so that it is cached
    return layout, shown


def _pick(space: Space, layout: Layout, shown: Atlas, example: str, switch: dict[str, Any]) -> str:
    """Give the map a word's card. The word last used is taken unless the link asks for more."""
    taken = shown.card or any(address.get(key) for key in ("at", "lasso", "only"))
    word = example if taken and address.get("word") is None else selection.word(space, example)
    if word:
        frame.current().boxes["word"] = word  # so that a near spelling can replace it
        with output.problems():
            label = word if (point := shown.find(word)) is None else layout.words[point]
            explain(space, label)
            shown.card = word_card(space, layout, label, **switch)
    return word


def _which(space: Space, layout: Layout, switch: dict[str, Any], passed: str) -> str:
    n, words = len(layout.rows), len(space.words)
    which = f"all {n:,} {space.noun}s" if n == words else f"{n:,} of {words:,} {space.noun}s"
    if passed:
        which += f" ({passed})"
    if n < np.count_nonzero(space.norms) and n in (limits.MAP_POINTS, layout.rows[-1] + 1):
        by_frequency = space.counts is not None and (np.diff(space.counts) <= 0).all()
        return f"the {'most frequent' if by_frequency else 'first'} {which}"
    if not switch.get("function_words", space.shows_function_words):
        return f"{which} (function words and numbers are left out)"
    if n == np.count_nonzero(space.norms) < words:
        return f"{which} (the others' vectors are all zeros)"
    return which


def _coloring(space: Space) -> tuple[str, dict[str, Any]]:
    """What to color by, and the keywords that add its column to the table."""
    kinds = ["region", *(["frequency"] if space.counts is not None else []), "similarity", "axis"]
    labels = {kind: f"Color by {kind}" for kind in kinds}
    labels |= {_COLUMN + name: f"Color by “{name}”" for name in space.columns}
    more: dict[str, Any] = _BARE | {"width": 190, "clears": ["lasso"] if space.columns else []}
    kind = controls.select("Color by", labels, "color", **more)
    if kind.startswith(_COLUMN):
        return kind, {"column": kind.removeprefix(_COLUMN)}
    if kind == "similarity":
        picked = address.get("word") or ""
        word = picked if picked in space else examples.example_words(space)[0]
        st.markdown("to", width="content")
        return kind, {"like": controls.text("Similar to", word, "like", **_BARE)}
    if kind == "axis":
        ends = examples.example_ends(space)
        left = controls.text("Axis from", ends[0], "left", **_BARE)
        st.markdown("to", width="content")
        return kind, {"axis": [left, controls.text("Axis to", ends[1], "right", **_BARE)]}
    return kind, {}


def _analogy(space: Space) -> list[str]:
    words, links = [], ("is to", "as", "is to what?")
    with st.container(horizontal=True, vertical_alignment="center"):
        for key, example, link in zip("abc", examples.example_analogy(space), links, strict=False):
            words.append(controls.text(key.upper(), example, key, clears=["word"], **_BARE))
            st.markdown(link, width="content")
    return words


def _narrowed(
    space: Space, layout: Layout, shown: Atlas, bar: DeltaGenerator
) -> tuple[Layout, Atlas]:
    """The map of each selection in `only`, each taken from the one before."""
    if selections := address.get_all("only"):
        back = dict.fromkeys(("only", "lasso", "at"))
        bar.button("Whole map", icon=":material/undo:", on_click=address.change, kwargs=back)
    for lasso in selections or ():
        rows = layout.rows[shown.inside(lasso)]
        if len(rows) < 2:
            frame.notice("The selection was made on another map, so it was not used.")
            break
        arrays = jobs.compute(
            f"Mapping {counted(len(rows), space.noun)}", layouts.lay_out, space, rows
        )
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
        shown.value_title = f"Cosine with the axis, ±{reach:.2f}"
        shown.value_range, shown.value_ends = (-reach, reach), asked["axis"]
