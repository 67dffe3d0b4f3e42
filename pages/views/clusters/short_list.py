"""Clusters: two views of a short list, as a dendrogram and through the steps of k-means."""

from typing import Any

import streamlit as st

from pages.ui import controls, jobs, output, selection, state, widgets
from pages.ui.text import counted
from pages.views.clusters import shared
from pages.views.clusters.figures import dendrogram, kmeans_animation
from semantics import limits
from semantics.analysis.clusters import grouping
from semantics.analysis.clusters.kmeans import lloyd_steps
from semantics.analysis.maps.projection import word_map
from semantics.space import Space
from server import snippets


def tree() -> None:
    space = selection.model()
    with widgets.row():
        linkage = controls.choice(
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
    merges = state.cached(grouping.word_tree, space, words, linkage)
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
    output.share("tree", table, figure, code, title=f"A tree of {len(words)} words")


def steps() -> None:
    space = selection.model()
    with widgets.row():
        k = shared.k_input("centers", 9)
        about = "Another start may end in other clusters: k-means finds only a local optimum."
        seed = controls.number("Random start", "start", 0, 9_999, 0, help=about, width=150)
        editor = st.popover("Edit the words", icon=":material/edit:")
    words = _words(space, editor)
    flat = jobs.compute("Mapping the words", word_map, space, words, "tsne")
    points = flat[["x", "y"]].to_numpy()
    k = k or min(max(len(words) // 6, 2), 4)
    history = list(lloyd_steps(points, k, seed))
    st.markdown(
        "K-means repeats two steps, and each lowers the sum of squared distances from the words to "
        "their centers (✖). Press **Play**, or drag the slider."
    )
    figure = kmeans_animation(points, words, history, output.chart_width())
    output.chart(figure, "The steps of k-means on a map of words")
    st.caption("Here k-means runs on the flat t-SNE map, so that the distances are those you see.")
    code = snippets.script(
        snippets.open_space(space),
        f"flat = {snippets.call(word_map, space, words, 'tsne')}",
        f"*_, last = semantics.lloyd_steps(flat[['x', 'y']].to_numpy(), {k}, {seed})",
        "flat.assign(cluster=last.labels + 1)",
    )
    table = flat.assign(cluster=history[-1].labels + 1)
    output.share("steps", table, figure, code, title=f"K-means with k = {k}, step by step")


def _words(space: Space, editor: Any) -> list[str]:
    return shared.typed(space, editor.container(width=520), 6, limits.LIST_WORDS).words
