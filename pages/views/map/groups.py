"""Map: typed groups of words, by themselves."""

from typing import Any

import streamlit as st

from pages.figures.atlas import Atlas
from pages.figures.map import ALL_LABELED, scatter_map
from pages.ui import atlas, controls, jobs, output
from pages.ui.query import words_in
from pages.ui.text import counted
from semantics import limits
from semantics.analysis.maps import projection
from semantics.analysis.words import examples, typed
from semantics.corpus.query import split_list
from semantics.errors import InputError
from semantics.space import Space
from server import snippets


def show(space: Space, bar: Any) -> None:
    with bar:
        with st.popover("Edit the words", icon=":material/edit:"):
            about = "One group on each line, as in “pets: cat, dog”. The name is optional."
            text = controls.text(about, _example(space), "groups", lines=8, width=520)
        method, dimensions, settings = _projection()
    groups = typed.split_groups(text)
    listed = dict.fromkeys(item for items in groups.values() for item in items)
    words = words_in(space, listed, limits.MAP_WORDS)
    if len(words) < 2:
        raise InputError("Use “Edit the words” to list at least two words that the model knows.")
    known = {name: set(typed.known_items(space, items)[0]) for name, items in groups.items()}
    names = [" and ".join(name for name in groups if word in known[name]) for word in words]

    label, unit = counted(len(words), "word"), projection.unit_vectors(space, words)[0]
    flat = jobs.compute(
        f"Mapping {label}", projection.project, unit, method, dimensions, **settings
    )
    table, title = flat.table(words), f"{label} by {projection.PROJECTIONS[method]}"
    call = snippets.call(projection.word_map, space, words, method, dimensions, **settings)
    table["group"] = names
    code = snippets.script(
        snippets.open_space(space), f"{call}.{snippets.call('assign', group=names)}"
    )
    caption = f"{title}, from {space.vectors.shape[1]:,} dimensions down to {dimensions}. "
    caption += flat.summary()
    asked = list(groups) if len(groups) > 1 else words
    title += f": {', '.join(asked[:6])[:80]}{', …' * (len(asked) > 6)}"
    if len(words) > ALL_LABELED and dimensions == 2:  # these need a map that zooms
        shown = Atlas(flat.points, words, title, flat.summary(), groups=names)
        atlas.show(shown, "word")
        st.caption(caption)
        atlas.share("map", table, shown, code)
    else:
        width = output.chart_width()
        height = max(540, min(len(words) * 6_000 // width, 1_400))
        size: dict[str, Any] = {"width": width, "height": height, "one_scale": method != "tsne"}
        figure = scatter_map(flat.points, words, groups=names, **size)
        output.chart(figure, "A map of the listed words")
        st.caption(caption)
        output.share("map", table, figure, code, title=title)


def _example(space: Space) -> str:
    groups = examples.example_groups(space) or {
        f"group {number}": [word, *space.neighbors(word, 5)["word"]]
        for number, word in enumerate(examples.example_words(space, 3), 1)
    }
    return "\n".join(
        f"{name}: {', '.join(filter(_can_be_typed, words))}" for name, words in groups.items()
    )


def _can_be_typed(word: str) -> bool:
    return not set(word) & set(":：") and split_list(f"{word},") == [word]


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
        value = controls.slider(
            "Perplexity", "perplexity", 2, 100, projection.PERPLEXITY, help=about
        )
        return method, dimensions, {"perplexity": value}
