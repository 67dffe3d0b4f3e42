"""Clusters: two views of a short list, as a dendrogram and through the steps of k-means."""

from typing import Any

import streamlit as st

from pages.ui import output, state, widgets
from pages.ui.text import counted
from pages.views.clusters import controls as shared
from semantics import limits
from semantics.analysis.clusters import grouping
from semantics.analysis.clusters.kmeans import lloyd_steps
from semantics.analysis.maps.projection import word_map
from semantics.errors import InputError
from semantics.plots.clusters import dendrogram, kmeans_animation
from semantics.space import Space
from semantics.web import snippets


def tree(space: Space) -> None:
    with widgets.row():
        linkage = widgets.choice(
            "Linkage",
            {name: name.title() for name in grouping.LINKAGES},
            "linkage",
            help="How far apart two clusters are: the average distance between their words, the "
            "growth in spread if they merge (Ward), their farthest pair (complete) or their "
            "nearest pair (single).",
        )
        k = shared.k_input("cut", limits.LIST_WORDS)
        editor = st.popover("Edit the words", icon=":material/edit:")
    words = _words(space, editor)
    k = k or max(min(len(words) // 6, 9), 2)
    key = ("word tree", space.key, tuple(words), linkage)
    merges = state.cached(key, lambda: grouping.word_tree(space, words, linkage))
    table = grouping.cut_tree(merges, k)
    st.markdown(
        "Every word starts alone, and the two nearest clusters merge until one is left. Branches "
        f"that join further left are more alike. Colors show a cut into {counted(k, 'cluster')}."
    )
    figure = dendrogram(merges, table)
    output.chart(figure, "A dendrogram of the words")
    code = snippets.script(
        snippets.open_space(space),
        f"tree = {snippets.call(grouping.word_tree, space, words, linkage)}",
        snippets.call(grouping.cut_tree, snippets.Name("tree"), k),
    )
    output.share("tree", table, figure, code)


def steps(space: Space) -> None:
    with widgets.row():
        k = shared.k_input("centers", 9)
        about = "Another start may end in other clusters: k-means finds only a local optimum."
        seed = st.number_input(
            "Random start", 0, 9_999, 0, key="start", bind="query-params", help=about, width=150
        )
        editor = st.popover("Edit the words", icon=":material/edit:")
    words = _words(space, editor)
    flat = state.cached(("flat", space.key, tuple(words)), lambda: word_map(space, words))
    points = flat[["x", "y"]].to_numpy()
    k = k or min(max(len(words) // 6, 2), 4)
    history = list(lloyd_steps(points, k, seed))
    st.markdown(
        "K-means repeats two steps, and each lowers the sum of squared distances from the words to "
        "their centers (✖). Press **Play**, or drag the slider."
    )
    figure = kmeans_animation(points, words, history, output.chart_width())
    output.chart(figure, "The steps of k-means on a map of words")
    st.caption("Here k-means runs on the flat PCA map, so that the distances are those you see.")
    code = snippets.script(
        snippets.open_space(space),
        f"flat = {snippets.call(word_map, space, words)}",
        f"*_, last = semantics.lloyd_steps(flat[['x', 'y']].to_numpy(), {k}, {seed})",
        "flat.assign(cluster=last.labels + 1)",
    )
    output.share("steps", flat.assign(cluster=history[-1].labels + 1), figure, code)


def _words(space: Space, editor: Any) -> list[str]:
    words = shared.typed(space, editor.container(width=520), 6).words
    if len(words) > limits.LIST_WORDS:
        raise InputError(
            f"This view draws at most {limits.LIST_WORDS} words, not {len(words):,}. "
            "Shorten the list, or use K-means."
        )
    return words
