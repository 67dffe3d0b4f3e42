"""Compare: choosing models, their overlap across the vocabulary, and their aligned maps."""

import math

import numpy as np
import streamlit as st

from pages.ui import jobs, output, state, widgets
from pages.ui.text import counted, listed
from semantics import limits
from semantics.analysis.compare.alignment import Alignment, align
from semantics.analysis.compare.neighbors import aligned_map, neighbor_overlap
from semantics.analysis.words import examples
from semantics.errors import InputError
from semantics.plots import basic, comparison
from semantics.progress import Progress, part
from semantics.space import Space
from semantics.web import snippets

_MOST = 5


def rival() -> str:
    """A model to set against the active one: of the same text, or else of about its size."""
    entries, active = state.workspace().models(), state.model_key()
    own = next(entry for entry in entries if entry.key == active)

    def distance(i: int) -> tuple[int, ...]:
        about = entries[i].about
        same_text = about["corpus"] and about["corpus"] == own.about["corpus"]
        size = round(abs(math.log2(about["words"] / own.about["words"])))
        return entries[i].key == active, not same_text, size, about["sparse"], i

    return entries[min(range(len(entries)), key=distance)].key


def choose() -> dict[str, Space]:
    """The active model, and those that the user sets against it."""
    active, names = state.space(), state.model_names()
    others = [key for key in names if key != active.key]
    if not others:
        output.offer_model("A comparison needs a second model.")
    before, usual = st.session_state.get("_compared", (active.key, ""))
    if before != active.key:  # an untouched choice follows the active model
        kept = [key for key in st.session_state.get("with", ()) if key in others]
        st.session_state["with"] = kept if kept not in ([], [usual]) else [rival()]
    st.session_state["_compared"] = active.key, rival()
    keys = st.multiselect(
        "Set the active model against",
        others,
        [rival()],
        names.__getitem__,
        max_selections=_MOST - 1,
        key="with",
        bind="query-params",
        width=380,
    )
    if not keys:
        raise InputError("Choose at least one model to compare with.")
    return {names[key]: state.workspace().model(key) for key in [active.key, *keys]}


def key_of(spaces: dict[str, Space]) -> tuple[tuple[str, str], ...]:
    return tuple((name, space.key) for name, space in spaces.items())


def opening(spaces: dict[str, Space]) -> list[str]:
    """Lines of code that define `models`."""
    lines = [snippets.open_space(space, f"models[{name!r}]") for name, space in spaces.items()]
    return ["models = {}", *lines]


def overlap() -> None:
    with widgets.row():
        spaces = choose()
        sizes = (500, 2_000, 5_000, limits.OVERLAP_WORDS)
        words = st.select_slider(
            "Most frequent words", sizes, 2_000, key="words", bind="query-params", width=220
        )
    table = jobs.result(
        ("overlap", key_of(spaces), words),
        "Comparing neighbors",
        lambda progress: neighbor_overlap(spaces, words=words, progress=progress),
    )
    about = table.attrs
    st.markdown(
        f"On average {'the two' if len(spaces) == 2 else 'two'} models share "
        f"**{table['overlap'].mean():.0%}** of a word's {counted(about['n'], 'nearest neighbor')}; "
        f"chance would give {about['chance']:.1%}. Words and neighbors are the {len(table):,} most "
        f"frequent of the {about['shared']:,} that all the models know."
    )
    figure = comparison.overlap_spread(table)
    places = st.columns(1 if len(spaces) == 2 else 2)
    with places[0]:
        output.chart(figure, "How many words have each number of shared neighbors")
    if len(spaces) > 2:
        with places[1]:
            numbers = [str(i + 1) for i in range(len(spaces))]
            names = [f"{i} {name}" for i, name in zip(numbers, spaces, strict=True)]
            grid = basic.heatmap(np.array(about["pairs"]), names, numbers, digits=".0%")
            output.chart(grid, "The overlap of each two models")
    st.markdown("**The words on which they disagree most**")
    output.table(
        table.drop(columns="rank").head(200),
        column_config={"overlap": st.column_config.NumberColumn(format="percent")},
    )
    call = snippets.call(neighbor_overlap, snippets.Name("models"), words=words)
    output.share("overlap", table, figure, snippets.script(*opening(spaces), call))


def maps() -> None:
    with widgets.row():
        spaces = choose()
        first = next(iter(spaces.values()))
        groups = list(examples.example_groups(first).values())[:4]
        usual = [word for group in groups for word in group[:5]] or examples.top_words(first, 20)
        typed = widgets.text("Words", ", ".join(usual), "list", width=460)

    def work(progress: Progress) -> dict[str, Alignment]:
        steps = np.linspace(0, 1, len(spaces) + 1).tolist()
        return {
            name: align(space, first, progress=part(progress, *steps[i : i + 2]))
            for i, (name, space) in enumerate(spaces.items())
        }

    alignments = jobs.result(("aligned", key_of(spaces)), "Aligning the models", work)
    known = widgets.words_in(first, typed)[: limits.LIST_WORDS]
    words = [word for word in known if all(word in a.source for a in alignments.values())]
    if lacking := [word for word in known if word not in words]:
        st.info(f"Left out, since not every model has them: {listed(lacking)}.")
    if len(words) < 2:
        raise InputError("List at least two words that all the models know.")
    key = ("aligned map", key_of(spaces), *words)
    table = state.cached(key, lambda: aligned_map(alignments, words))
    st.markdown(
        "Each model has its own axes, so the others are rotated onto the first through the words "
        "that they share. A line joins one word's places: the longer, the more the models disagree."
    )
    figure = comparison.aligned(table, output.chart_width())
    output.chart(figure, "The same words in each model, on one map")
    st.caption("Procrustes rotation, then MDS (PCA for many words). SVD reduces a sparse model.")
    target = f"models[{next(iter(spaces))!r}]"
    aligned = f"aligned = {{name: semantics.align(m, {target}) for name, m in models.items()}}"
    call = snippets.call(aligned_map, snippets.Name("aligned"), words)
    output.share("aligned", table, figure, snippets.script(*opening(spaces), aligned, call))
