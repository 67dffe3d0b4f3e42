"""Clusters as trees: a dendrogram of a short list, and Brown's classes of a corpus."""

from functools import partial
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from pages.figures import theme
from pages.figures.theme import labels, plain
from pages.ui import controls, jobs, output, selection, state, widgets
from pages.ui.result import Chart, Result
from pages.ui.text import counted
from pages.views.clusters import shared
from pages.views.items import named
from semantics import limits
from semantics.analysis.clusters import grouping
from semantics.corpus.corpus import Corpus
from semantics.corpus.query import Query, find_word, unknown_word
from semantics.errors import InputError
from server import snippets

_CLASS, _BRANCH = "#F6D48F", "#BBDAF0"  # pale, for black text on either background


def tree() -> Result:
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
    words = shared.typed(space, limits.LIST_WORDS).words
    k = k or max(min(len(words) // 6, 9), 2)
    merges = state.cached(grouping.word_tree, space, words, linkage)
    table = grouping.cut_tree(merges, k)
    first, second = (named(space, word) for word in merges.index[0])
    return Result(
        title=f"A tree of {len(words)} {space.noun}s",
        finding=f"**{first}** and **{second}** are the most alike, and merge first. "
        f"Colors show the tree divided into {counted(k, 'cluster')}.",
        pictures=[Chart(_dendrogram(merges, table), "A dendrogram of the words")],
        caveats=[
            "Every word starts alone, and the two nearest clusters merge until one is left. "
            "Branches that join further left are more alike."
        ],
        table=table,
        method=f"Hierarchical clustering of vectors of length 1, with {linkage} linkage (SciPy).",
        code=snippets.script(
            snippets.open_space(space),
            f"tree = {snippets.call(grouping.word_tree, space, words, linkage)}",
            snippets.call(grouping.cut_tree, snippets.Name("tree"), k),
        ),
    )


def _dendrogram(tree: pd.DataFrame, cut: pd.DataFrame) -> go.Figure:
    """Words down the side, in the order of `cut`. Branches inside a cluster take its color."""
    leaves = cut.reset_index().set_index("word").loc[grouping.tree_words(tree)]
    places, clusters = leaves["index"].tolist(), leaves["cluster"].tolist()
    heights = [0.0] * len(cut)
    branches: dict[int, list[tuple[Any, Any]]] = {}
    for a, b, height, _ in tree.itertuples(index=False):
        cluster = clusters[a] if clusters[a] == clusters[b] else 0
        xs = heights[a], height, height, heights[b]
        ys = places[a], places[a], places[b], places[b]
        branches.setdefault(cluster, []).extend([*zip(xs, ys, strict=True), (None, None)])
        places.append((places[a] + places[b]) / 2)
        heights.append(height)
        clusters.append(cluster)
    traces = [
        shared.segments(points, shared.color(cluster - 1), 2.5 if cluster else 1.5)
        for cluster, points in branches.items()
    ]
    names = {"tickvals": list(range(len(cut))), "ticktext": labels(w[:32] for w in cut["word"])}
    return theme.figure(
        traces,
        height=110 + 18 * len(cut),
        showlegend=False,
        xaxis={"title": "Distance at which branches join", "side": "top", "rangemode": "tozero"},
        yaxis=names | {"range": [len(cut), -1], "showgrid": False, "zeroline": False},
    )


def brown_classes() -> Result:
    from semantics.models import brown  # numba is slow to import

    with widgets.row():
        corpus = selection.text()
        k = shared.k_input("classes", brown.MOST_CLASSES)
        sought = controls.text("Find a word's class", "", "find", width=200).strip()
        with st.popover("Options", icon=":material/tune:"):
            n = controls.number("How many words", "most", 2, limits.VOCABULARY, 4_000, step=1_000)
    k = k or min(max(min(n, len(corpus.words)) // 8, 2), 100)
    table = jobs.compute(f"Finding {k:,} Brown classes", brown.brown_clusters, corpus, k, words=n)
    found = _find(corpus, table, sought) if sought else table.head(0)
    path = found["path"].iloc[0] if len(found) else ""
    members = table.groupby("path")["word"].agg(list)
    call = snippets.call(brown.brown_clusters, corpus, k, words=n)
    return Result(
        title=f"{k:,} Brown classes",
        finding=f"The top {len(table):,} words fall into **{k:,} classes**. Knowing a word's "
        f"class gives {table.attrs['bits']:.2f} bits of information about the class of "
        "the next word.",
        pictures=[
            Chart(_class_tree(table, path[:-2]), "The tree of Brown classes"),
            shared.cards(((p, f"{len(w):,}", w) for p, w in members.items()), found["word"]),
        ],
        caveats=[
            "Each branching adds a 0 or a 1 to a word's code, which is called its path. Click a "
            "branch to open it. Classes are orange."
        ],
        table=table,
        summary=table[table["path"] == path].head(30) if path else table.head(30),
        method="Brown clustering (Brown et al. 1992), which keeps the mutual information between "
        "the classes of adjacent words high.",
        code=snippets.script(snippets.open_corpus(corpus), call),
        below=lambda: output.download(
            "Paths file",
            partial(brown.paths_file, table),
            "paths.txt",
            help="The usual format: a line for each word, with its path, the word and its count.",
        ),
    )


def _find(corpus: Corpus, table: pd.DataFrame, sought: str) -> pd.DataFrame:
    """The rows of the words that a query names. A phrase names each of its words."""
    with output.problems():
        ids = []
        for term in Query(sought, corpus).terms():
            if (found := find_word(term, corpus.index, corpus.options)) is None:
                raise unknown_word(term, corpus.words, corpus.options, 0, None)
            ids.append(found)
        if min(ids) >= len(table):
            raise InputError(
                f"“{sought[:60]}” is number {min(ids) + 1:,} by frequency, and only the top "
                f"{len(table):,} words were clustered. Ask for more under Options."
            )
        return table[table["word"].isin([corpus.words[i] for i in ids])]
    return table.head(0)


def _class_tree(classes: pd.DataFrame, start: str) -> go.Figure:
    """Brown's tree as nested boxes, each with its bits and top words. A click opens a branch."""
    depth = 4 if output.chart_width() > 400 else 3
    below: dict[str, list[str]] = {}
    leaves = classes.sort_values("count", ascending=False, kind="stable").groupby("path").head(12)
    for word, path in zip(leaves["word"], leaves["path"], strict=True):
        for length in range(len(path) + 1):
            below.setdefault(path[:length], []).append(word[:24])
    paths, ends = sorted(below), set(leaves["path"])
    trace = go.Icicle(
        ids=[f"/{path}" for path in paths],
        parents=[f"/{path[:-1]}" if path else "" for path in paths],
        labels=[path or "all" for path in paths],
        text=[plain(" ".join(below[path][:3])) for path in paths],
        hovertext=[f"{path}: {plain(' '.join(below[path][:12]))}" for path in paths],
        hoverinfo="text",
        texttemplate="<b>%{label}</b><br>%{text}",
        values=[2.0 ** -len(path) * (path in ends) for path in paths],  # two halves at each fork
        level=f"/{start}",
        maxdepth=depth,
        sort=False,
        marker_colors=[_CLASS if path in ends else _BRANCH for path in paths],
        leaf_opacity=1,
        textfont={"color": "black", "size": 14},
    )
    return theme.figure([trace], height=120 + 53 * 2 ** (depth - 1))
