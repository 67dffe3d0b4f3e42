"""Map: typed groups of words, and axes from one word to another."""

from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.figures.atlas import Atlas
from pages.figures.map import ALL_LABELED, axes_map, scatter_map
from pages.ui import controls, jobs, output, widgets
from pages.ui.atlas import Map
from pages.ui.query import explain, words_in
from pages.ui.result import Chart, Picture, Result
from pages.ui.text import counted, md
from semantics import limits
from semantics.analysis.maps import projection
from semantics.analysis.words import examples, typed
from semantics.corpus.query import split_labels
from semantics.errors import InputError
from semantics.space import Space
from server import snippets


def groups(space: Space, bar: DeltaGenerator) -> Result:
    with bar:
        with st.popover("Edit the words", icon=":material/edit:"):
            about = "One group on each line, as in “pets: cat, dog”. The name is optional."
            example = examples.groups_text(space)
            if are_items := space.noun == "item":  # a label may hold commas and colons
                about, example = "One label on each line.", "\n".join(examples.top_words(space, 16))
            text = controls.text(about, example, "groups", lines=8, width=520)
        method, dimensions, settings = _projection()
    given = {"items": split_labels(text, space.index)} if are_items else typed.split_groups(text)
    items = dict.fromkeys(item for group in given.values() for item in group)
    words = words_in(space, items, limits.MAP_WORDS)
    if len(words) < 2:
        raise InputError("Use “Edit the words” to list at least two words that the model knows.")
    known = {name: set(typed.known_items(space, group)[0]) for name, group in given.items()}
    names = [" and ".join(name for name in given if word in known[name]) for word in words]

    size, unit = counted(len(words), "word"), projection.unit_vectors(space, words)[0]
    flat = jobs.compute(f"Mapping {size}", projection.project, unit, method, dimensions, **settings)
    what = f"{size} by {projection.PROJECTIONS[method]}"
    title = f"{what}: {', '.join(given if len(given) > 1 else words)}"[:100]
    picture: Picture
    if len(words) > ALL_LABELED and dimensions == 2:  # these need a map that zooms
        picture = Map(
            Atlas(flat.points, words, title, flat.summary(space.noun), groups=names), "word"
        )
    else:
        width = output.chart_width()
        height = max(540, min(len(words) * 6_000 // width, 1_400))
        figure = scatter_map(
            flat.points, words, groups=names, one_scale=method != "tsne", width=width, height=height
        )
        picture = Chart(figure, "A map of the listed words")
    call = snippets.call(projection.word_map, space, words, method, dimensions, **settings)
    code = f"{call}.{snippets.call('assign', group=names)}"
    return Result(
        title=title,
        finding=f"This map places {what}, which reduces their {space.vectors.shape[1]:,} "
        f"dimensions to {dimensions}.",
        pictures=[picture],
        caveats=[flat.summary(space.noun)],
        table=flat.table(words).assign(group=names),
        method=f"Vectors of length 1 are projected by {projection.PROJECTIONS[method]}.",
        code=snippets.script(snippets.open_space(space), code),
    )


def axes(space: Space, _bar: DeltaGenerator) -> Result:
    ends = examples.example_ends(space)
    example = [word for word in examples.OCCUPATIONS.split() if word in space]
    if len(example) <= 5:  # an end itself would be furthest along its axis
        example = [word for word in examples.top_words(space, 20) if word not in ends] or ends
    with widgets.row():
        left = controls.text("Across, from", ends[0], "left", width=150)
        right = controls.text("to", ends[1], "right", width=150)
        about = "Clear this to rank the words along one axis."
        low = controls.text("Upward, from", ends[2], "low", width=150, help=about)
        high = controls.text("up to", ends[3], "high", width=150)
    words = words_in(space, controls.text("Words to place", ", ".join(example), "words"))
    if not words:
        raise InputError("List at least one word that the model knows.")
    across, upward = [left, right], [low, high] if low.strip() and high.strip() else None
    explain(space, *across, *(upward or ()))
    table = projection.word_axes(space, words, across, upward)
    order = table.sort_values("x")["word"].tolist()
    figure = axes_map(table, across, upward, output.chart_width())
    return Result(
        title=f"Words from {left} to {right}" + (f", and from {low} to {high}" if upward else ""),
        finding=f"Of these words, **{md(order[0])}** leans most toward {md(left)}, and "
        f"**{md(order[-1])}** leans most toward {md(right)}.",
        pictures=[Chart(figure, "Words along the chosen axes")],
        caveats=[
            "Each value is a word's cosine with the arrow from one end to the other. A value of "
            "0 means that the word is equally like both ends. This reflects how the text uses "
            "words, stereotypes included."
        ],
        table=table,
        headers={"x": f"{left} to {right}", "y": f"{low} to {high}"},
        method="Each word is placed by its cosine with the difference between two ends' vectors.",
        code=snippets.on_space(space, projection.word_axes, space, words, across, upward),
    )


def _projection() -> tuple[str, int, dict[str, Any]]:
    with st.popover("Projection", icon=":material/tune:"):
        about = (
            "t-SNE keeps neighbors together, but its long distances mean little. PCA keeps the "
            "directions of most variance. MDS keeps all distances as well as it can."
        )
        method = controls.choice("Projection", projection.PROJECTIONS, "projection", help=about)
        dimensions = controls.choice("Dimensions", {2: "2-D", 3: "3-D"}, "dimensions")
        if method != "tsne":
            return method, dimensions, {}
        about = "About how many neighbors each word keeps, up to a third of the words."
        usual = projection.PERPLEXITY
        value = controls.slider("Perplexity", "perplexity", 2, 100, usual, help=about)
        return method, dimensions, {"perplexity": value}
