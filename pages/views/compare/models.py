"""Compare: choosing models, their overlap across the vocabulary, and their aligned maps."""

import math

import streamlit as st

from pages.figures import basic
from pages.ui import controls, jobs, output, selection, state, widgets
from pages.ui.query import words_in
from pages.ui.text import counted, listed
from pages.views.compare import figures as comparison
from semantics import limits
from semantics.analysis.compare import neighbors
from semantics.analysis.compare.alignment import align
from semantics.analysis.compare.neighbors import aligned_map, neighbor_overlap
from semantics.analysis.words import examples
from semantics.analysis.words.typed import known_items
from semantics.errors import InputError
from semantics.space import Space
from server import snippets

_MOST = 5


def rival() -> str:
    """A model to set against the active one: of the same text, or else of about its size."""
    entries, active = state.workspace().models(), selection.model_key()
    own = next(entry for entry in entries if entry.key == active)

    def distance(i: int) -> tuple[int, ...]:
        about = entries[i].about
        same_text = about["corpus"] and about["corpus"] == own.about["corpus"]
        size = round(abs(math.log2(about["words"] / own.about["words"])))
        return entries[i].key == active, not same_text, size, about["sparse"], i

    return entries[min(range(len(entries)), key=distance)].key


def others() -> dict[str, str]:
    """The names of all models but the active one."""
    names = {key: name for key, name in state.model_names().items() if key != selection.model_key()}
    if not names:
        output.offer_model("A comparison needs a second model.")
    return names


def choose() -> dict[str, Space]:
    """The active model, and those that the user sets against it."""
    selection.model()
    label, names = "Set the active model against", state.model_names()
    keys = controls.multi(label, others(), "with", [rival()], max_selections=_MOST - 1, width=380)
    if not keys:
        raise InputError("Choose at least one model to compare with.")
    spaces = {names[key]: state.workspace().model(key) for key in [selection.model_key(), *keys]}
    output.uses(*spaces.values())
    return spaces


def opening(spaces: dict[str, Space]) -> list[str]:
    """Lines of code that define `models`."""
    lines = [snippets.open_space(space, f"models[{name!r}]") for name, space in spaces.items()]
    return ["models = {}", *lines]


def overlap() -> None:
    with widgets.row():
        spaces = choose()
        sizes = (500, 2_000, 5_000, limits.OVERLAP_WORDS)
        words = controls.steps("Most frequent words", sizes, "words", 2_000, width=220)
    label = "Comparing neighbors"
    table, pairs, n, shared = jobs.compute(label, neighbors.overlap, spaces, words=words)
    st.markdown(
        f"On average {'the two' if len(spaces) == 2 else 'two'} models share "
        f"**{table['overlap'].mean():.0%}** of a word's {counted(n, 'nearest neighbor')}; chance "
        f"would give {n / (len(table) - 1):.1%}. Words and neighbors are the {len(table):,} most "
        f"frequent of the {shared:,} that all the models know."
    )
    figure = comparison.overlap_spread(table, n)
    places = st.columns(1 if len(spaces) == 2 else 2)
    with places[0]:
        output.chart(figure, "How many words have each number of shared neighbors")
    if len(spaces) > 2:
        with places[1]:
            numbers = [str(i + 1) for i in range(len(spaces))]
            names = [f"{i} {name}" for i, name in zip(numbers, spaces, strict=True)]
            grid = basic.heatmap(pairs, names, numbers, digits=".0%")
            output.chart(grid, "The overlap of each two models")
    st.markdown("**The words on which they disagree most**")
    output.table(
        table.drop(columns="rank").head(200),
        column_config={"overlap": st.column_config.NumberColumn(format="percent")},
    )
    call = snippets.call(neighbor_overlap, snippets.Name("models"), words=words)
    code = snippets.script(*opening(spaces), call)
    output.share("overlap", table, figure, code, title="Neighbors that the models share")


def maps() -> None:
    with widgets.row():
        spaces = choose()
        first = next(iter(spaces.values()))
        groups = list(examples.example_groups(first).values())[:4]
        usual = [word for group in groups for word in group[:5]] or examples.top_words(first, 20)
        typed = controls.text("Words", ", ".join(usual), "list", width=460)
    alignments = {
        name: jobs.compute(f"Aligning {name}", align, space, first)
        for name, space in spaces.items()
    }
    words = known = words_in(first, typed)
    for alignment in alignments.values():
        words = [word for word in words if known_items(alignment.source, [word])[0]]
    if lacking := [word for word in known if word not in words]:
        st.info(f"Left out, since not every model has them: {listed(lacking, 40)}.")
    if len(words) < 2:
        raise InputError("List at least two words that all the models know.")
    table = jobs.compute("Drawing the map", aligned_map, alignments, words)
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
    code = snippets.script(*opening(spaces), aligned, call)
    output.share("aligned", table, figure, code, title="The same words in each model")
