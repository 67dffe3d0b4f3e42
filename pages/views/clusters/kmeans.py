"""Clusters: k-means as cards or a map, and help with choosing k."""

import pandas as pd
import streamlit as st

from pages.figures.atlas import Atlas
from pages.figures.basic import lines
from pages.ui import address, atlas, controls, jobs, output, selection, widgets
from pages.ui.text import counted, md
from pages.views.clusters import shared
from semantics import limits
from semantics.analysis.clusters import grouping
from semantics.analysis.maps.projection import Projection, project, unit_vectors
from semantics.analysis.words.typed import known_items
from semantics.progress import Progress
from semantics.space import Space
from semantics.storage.model_file import DEFAULT_MODEL
from server import snippets

_KINDS = {"nouns": "Top nouns", "words": "Top words", "list": "My list"}


def show() -> None:
    first, second = widgets.row(), widgets.row()
    with first:
        picked = shared.pick_source(nouns_first=address.get("words") != _KINDS["list"])
        middle = st.container(horizontal=True, vertical_alignment="bottom", width="content")
        with st.popover("Options", icon=":material/tune:"):
            weighting, n = shared.pick_weighting(picked), shared.size_input()
            about = "K-means starts at random. Try another seed to see which clusters are stable."
            seed = controls.number("Seed", "seed", 0, 9_999, 0, help=about)
    space, opening, lecture = shared.source(weighting)
    with middle:
        # Where the noun model was only the default, a list goes to the active model instead.
        stale = ["k", "source"] if lecture and selection.model_key() == DEFAULT_MODEL else ["k"]
        default = "nouns" if shared.has_nouns(space) else "words"
        kind = controls.choice("Words", _KINDS, "words", default, clears=stale)
        k = shared.k_input("k")
    with second:
        form = controls.choice("Show", ("Cards", "Map", "Choose k"), "show")
        sought = controls.text("Find a word's cluster", "", "find", width=200, clears=["point"])
    if kind != "list":
        chosen = shared.top(space, kind, n)
    else:
        if lecture:
            st.caption("Nouns by verbs has only common nouns. For others, use the active model.")
        chosen = shared.typed(space, st.container(), 2, limits.MAP_WORDS)
    if form == "Choose k":
        _choose_k(space, chosen, seed, opening)
        return

    table, call = shared.kmeans(space, chosen, k, seed)
    how = "the verbs that take them" if lecture else "their vectors"
    st.markdown(
        f"**{counted(table['cluster'].max(), 'cluster')}** of {chosen.about}, by {how}. "
        "The tightest clusters come first, and each is named after two central, common words."
    )
    output.small_corpus_note(space, "good clusters")
    if k and table["cluster"].max() < k:
        st.caption("There are fewer clusters than you asked for, since some vectors are identical.")
    word = _find(space, table, sought) if sought.strip() else ""
    title = f"{counted(table['cluster'].max(), 'cluster')} of {chosen.about}"
    code = snippets.script(opening, call)
    if form == "Cards":
        _cards(table)
        output.share("clusters", table, None, code, title=title)
    else:
        atlas.share("clusters", table, _map(space, table, word, title), code)


def _cards(table: pd.DataFrame, found: str | None = None) -> None:
    members = table.groupby(["cluster", "name"])["word"].agg(list)
    shared.cards(((name, f"#{c}", words) for (c, name), words in members.items()), found)


def _find(space: Space, table: pd.DataFrame, sought: str) -> str:
    with output.problems():
        cluster, member = grouping.cluster_of(space, table, sought)
        if not member:
            st.markdown(f"**{md(sought)}** was not clustered. This is the cluster nearest to it.")
        word = known_items(space, [sought])[0][0]
        _cards(table[table["cluster"] == cluster], word)
        return word
    return ""


def _map(space: Space, table: pd.DataFrame, sought: str, title: str) -> Atlas:
    rows = table.iloc[table.groupby("cluster").cumcount().argsort(kind="stable")]  # central first
    words = rows["word"].tolist()
    flat = jobs.compute(f"Mapping {counted(len(words), 'word')}", _flatten, space, words)
    shown = Atlas(
        flat.points,
        words,
        title,
        f"{flat.summary()} The clusters were found in the full space, so one may look scattered.",
        groups=rows["name"].tolist(),
        regions=len(words) > 200,  # fewer words leave room for their own labels
        nearest=flat.nearest,
        cosines=flat.cosines,
    )
    atlas.show(shown, example=sought if sought in words else "")
    return shown


def _flatten(space: Space, words: list[str], progress: Progress) -> Projection:
    return project(unit_vectors(space, words)[0], "tsne", progress=progress)


def _choose_k(space: Space, chosen: shared.Words, seed: int, opening: str) -> None:
    table = jobs.compute("Trying values of k", grouping.compare_k, space, chosen.words, seed=seed)
    k = jobs.compute("Comparing with chance", grouping.best_k, space, chosen.words, table)
    best = table.loc[table["silhouette"].idxmax()]
    highest = f"{best['silhouette']:.2f}, at k = {best['k']:.0f}"
    if k == best["k"]:
        found = f"peaks at **k = {k}**, where it is {best['silhouette']:.2f}, well above chance"
    elif k:
        found = f"peaks well above chance ({highest}), and is about as high already at **k = {k}**"
    elif best["k"] == table["k"].max():
        found = f"shows **no peak**: it is highest at the last value tried ({highest})"
    else:
        found = f"shows **no clear peak**: its highest value ({highest}) is weak or within chance"
    advice = "" if k else " Choose k by the detail that you want."
    st.markdown(f"For {chosen.about}, the silhouette {found}.{advice}")
    figure = lines(table["k"], {"silhouette": table["silhouette"]}, "k", "Silhouette")
    left, right = st.columns(2)
    with left:
        output.chart(figure, "The silhouette for each k")
    with right:
        spread = lines(table["k"], {"spread": table["spread"]}, "k", "Spread: Σ squared distances")
        output.chart(spread, "The spread for each k")
    st.caption(
        "The silhouette nears 1 if words lie much closer to their own cluster than to the next, "
        "and 0 if they lie between. The spread falls as k grows: look for an elbow."
    )
    if k:
        st.button(f"Use k = {k}", on_click=address.change, kwargs={"k": k, "show": "Cards"})
    call = snippets.call(grouping.compare_k, space, chosen.code, seed=seed)
    output.share("choose-k", table, figure, snippets.script(opening, call), title="Choosing k")
