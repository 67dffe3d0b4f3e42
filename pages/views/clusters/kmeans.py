"""Clusters: k-means as cards or a map, and help with choosing k."""

import pandas as pd
import streamlit as st
from plotly.graph_objects import Figure

from pages.ui import jobs, output, widgets
from pages.ui.text import counted, md
from pages.views.clusters import controls as shared
from semantics.analysis.clusters import grouping
from semantics.analysis.maps.projection import PROJECTIONS, word_map
from semantics.plots.basic import lines
from semantics.plots.map import scatter_map
from semantics.space import Space
from semantics.web import snippets

_KINDS = {"nouns": "Top nouns", "words": "Top words", "list": "My list"}
_MAPPED = 12  # clusters at first; more make a map that is hard to read


def show(active: Space) -> None:
    first, second = widgets.row(), widgets.row()
    with first:
        picked = shared.pick_source(active)
        controls = st.container(horizontal=True, vertical_alignment="bottom", width="content")
        with st.popover("Options", icon=":material/tune:"):
            space, opening, lecture = shared.source(active, picked)
            n = shared.size_input()
            about = "K-means starts at random. Try another seed to see which clusters are stable."
            seed = st.number_input("Seed", 0, 9_999, 0, key="seed", bind="query-params", help=about)
    with controls:
        default = "nouns" if shared.has_nouns(space) else "words"
        kind = widgets.choice("Words", _KINDS, "words", default=default)
        k = shared.k_input("k")
    with second:
        form = widgets.choice("Show", ("Cards", "Map", "Choose k"), "show")
        sought = widgets.text("Find a word's cluster", "", "find", width=200).strip()
    chosen = (
        shared.typed(space, st.container(), 2) if kind == "list" else shared.top(space, kind, n)
    )
    if form == "Choose k":
        _choose_k(space, chosen, seed, opening)
        return

    table, call = shared.kmeans(space, chosen, k, seed)
    how = "the verbs that take them" if lecture else "their vectors"
    st.markdown(
        f"**{counted(table['cluster'].max(), 'cluster')}** of {chosen.about}, by {how}. "
        "The tightest clusters come first, and each is named after its most central words."
    )
    if k and table["cluster"].max() < k:
        st.caption("There are fewer clusters than you asked for, since some vectors are identical.")
    found = _find(space, table, sought) if sought else 0
    figure = None
    if form == "Cards":
        _cards(table)
    else:
        figure = _map(space, table, found, space.words[space.row(sought)] if found else "")
    output.small_corpus_note(space, "good clusters")
    output.share("clusters", table, figure, snippets.script(opening, call))


def _cards(table: pd.DataFrame, *, found: bool = False) -> None:
    members = table.groupby(["cluster", "name"])["word"].agg(list)
    shared.cards(((name, f"#{c}", words) for (c, name), words in members.items()), found=found)


def _find(space: Space, table: pd.DataFrame, word: str) -> int:
    with output.problems():
        cluster, member = grouping.cluster_of(space, table, word)
        if not member:
            st.caption(
                f"“{md(word)}” is not among the clustered words. This is its nearest cluster."
            )
        _cards(table[table["cluster"] == cluster], found=True)
        return cluster
    return 0


def _map(space: Space, table: pd.DataFrame, found: int, sought: str) -> Figure:
    above = st.container()
    if (total := table["cluster"].max()) > _MAPPED:
        sizes = [*(size for size in (_MAPPED, 25, 50, 100) if size < total), total]
        most = st.select_slider("Map the tightest clusters", sizes, width=300)
        table = table[(table["cluster"] <= most) | (table["cluster"] == found)]
    words = table["word"].tolist()
    method = "mds" if len(words) <= 300 else "tsne"  # MDS leaves room for labels
    points = jobs.result(
        ("cluster map", space.key, tuple(words)),
        f"Mapping {counted(len(words), 'word')}",
        lambda progress: word_map(space, words, method, progress=progress),
    )
    rank = table.groupby("cluster").cumcount()
    rows = table.loc[rank.sort_values(kind="stable").index].merge(
        points
    )  # central words get labels
    figure = scatter_map(
        rows[["x", "y"]].to_numpy(),
        rows["word"].tolist(),
        groups=rows["name"].tolist(),
        hover=(rows["word"] + " (" + rows["name"] + ")").tolist(),
        highlight=rows.index[rows["word"] == sought].tolist(),
        width=output.chart_width(),
    )
    with above:
        output.chart(figure, "A map of the words, colored by cluster")
    st.caption(
        f"Placed by {PROJECTIONS[method]}. The clusters were found in the full space, so one may "
        "look scattered here. Hover over a word for its cluster."
    )
    return figure


def _choose_k(space: Space, chosen: shared.Words, seed: int, opening: str) -> None:
    table = jobs.result(
        ("choose k", space.key, tuple(chosen.words), seed),
        "Trying values of k",
        lambda progress: grouping.compare_k(space, chosen.words, seed=seed, progress=progress),
    )
    best = table.loc[table["silhouette"].idxmax()]
    k = int(best["k"])
    st.markdown(
        f"For {chosen.about}, the **silhouette** peaks at **k = {k}**. It nears 1 if words lie "
        "much closer to their own cluster than to the next, and 0 if they lie between. The "
        "**spread** always falls as k grows: look for an elbow, where it starts to fall slowly."
    )
    figure = lines(table["k"], {"silhouette": table["silhouette"]}, "k", "Silhouette")
    left, right = st.columns(2)
    with left:
        output.chart(figure, "The silhouette for each k")
    with right:
        spread = lines(table["k"], {"spread": table["spread"]}, "k", "Spread: Σ squared distances")
        output.chart(spread, "The spread for each k")
    if best["silhouette"] < 0.25:
        st.caption(
            "No k separates these words sharply, as is usual. Choose by the detail you want."
        )
    st.button(f"Use k = {k}", on_click=st.session_state.update, kwargs={"k": k, "show": "Cards"})
    call = snippets.call(grouping.compare_k, space, chosen.code, seed=seed)
    output.share("choose-k", table, figure, snippets.script(opening, call))
