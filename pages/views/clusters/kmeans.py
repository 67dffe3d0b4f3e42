"""Clusters: k-means as cards or a map, help with choosing k, and its steps as an animation."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from pages.figures import theme
from pages.figures.atlas import Atlas
from pages.figures.basic import lines
from pages.figures.map import scatter_map
from pages.ui import address, controls, jobs, output, selection, widgets
from pages.ui.atlas import Map
from pages.ui.result import Chart, Result
from pages.ui.text import counted, listed
from pages.views.clusters import shared
from pages.views.items import named, row_of
from semantics import limits
from semantics.analysis.clusters import grouping
from semantics.analysis.kmeans import Step, lloyd_steps
from semantics.analysis.maps.projection import Projection, project, unit_vectors, word_map
from semantics.analysis.words.typed import known_items
from semantics.progress import Progress
from semantics.space import Space
from semantics.storage.model_file import DEFAULT_MODEL
from server import snippets

_KINDS = {"nouns": "Top nouns", "words": "Top words", "list": "My list"}
_CAPTIONS = {
    "start": "<b>Start:</b> put the centers at random words",
    "assign": "<b>Assign</b> words to the nearest center",
    "update": "<b>Update</b> centers to their words' mean",
}


def clusters() -> Result:
    first, second = widgets.row(), widgets.row()
    with first:
        picked = shared.pick_source(nouns_first=address.get("words") != _KINDS["list"])
        middle = st.container(horizontal=True, vertical_alignment="bottom", width="content")
        with st.popover("Options", icon=":material/tune:"):
            weighting = shared.pick_weighting(picked)
            n = shared.size_input("word" if weighting else shared.active().noun)
            about = "K-means starts at random. Try another seed to see which clusters are stable."
            seed = controls.number("Seed", "seed", 0, 9_999, 0, help=about)
    space, opening = shared.source(weighting)
    with middle:
        # Where the noun model was only the default, a list goes to the active model instead.
        stale = ["k", "source"] if weighting and selection.model_key() == DEFAULT_MODEL else ["k"]
        default = "nouns" if shared.has_nouns(space) else "words"
        most = "All" if len(space.words) <= n else "A sample"
        kinds = _KINDS if space.noun == "word" else {"words": most, "list": _KINDS["list"]}
        kind = controls.choice(f"{space.noun.title()}s", kinds, "words", default, clears=stale)
        k = shared.k_input("k")
    with second:
        form = controls.choice("Show", ("Cards", "Map", "Choose k"), "show")
        one = "a word" if space.noun == "word" else "an item"
        sought = controls.text(f"Find {one}'s cluster", "", "find", width=200, clears=["point"])
    if kind == "list" and weighting:
        st.caption(
            "The “Nouns by verbs” model has only common nouns. For others, use the active model."
        )
    if kind == "list":
        chosen = shared.typed(space, limits.MAP_WORDS, expanded=True)
    else:
        chosen = shared.top(space, kind, n)
    if form == "Choose k":
        return _choose_k(space, chosen, seed, opening)

    table, call = shared.kmeans(space, chosen, k, seed)
    output.small_corpus_note(space, "good clusters")
    members = table.groupby(["cluster", "name"])["word"].agg(list)
    count = counted(len(members), "cluster")
    found, said = _find(space, table, sought.strip())
    after = "two of its typical words" if space.noun == "word" else "what is typical of its labels"
    caveats = [
        f"Clusters whose {space.noun}s are most alike come first. Each is named after {after}."
    ]
    if k and len(members) < k:
        caveats.append("There are fewer than you asked for, since some vectors are identical.")
    how = "the verbs that they occur with" if weighting else "their vectors"
    shown = members[[bool({*found} & {*words}) for words in members]] if found else members
    result = Result(
        title=f"{count} of {chosen.about}",
        finding=f"These are **{count}** of {chosen.about}, by {how}. {said}",
        pictures=[
            shared.cards(
                ((name, f"#{c}", w) for (c, name), w in members.items()), found, space.noun
            )
        ],
        caveats=caveats,
        table=table,
        summary=shown.head(10).rename("words").reset_index(),
        method=shared.KMEANS,
        code=snippets.script(opening, call),
    )
    if form == "Map":
        atlas, example = _atlas(space, table, result.title), found[0] if found else ""
        row = None if space.metadata is None else partial(row_of, space)
        result.pictures = [Map(atlas, example=example, row=row)]
        asked = address.get("point")
        point = atlas.find(example if asked is None else asked)
        if point is not None and atlas.nearest is not None:
            near = [atlas.labels[i] for i in (point, *atlas.nearest[point]) if i >= 0]
            result.summary = table.set_index("word").loc[near].reset_index()
        result.method += " They were mapped by t-SNE (van der Maaten & Hinton 2008)."
    return result


def _find(space: Space, table: pd.DataFrame, sought: str) -> tuple[list[str], str]:
    """The clustered words that a query names, or else the nearest cluster's most central one.
    And a sentence that says so.
    """
    if not sought:
        return [], ""
    with output.problems():
        known = known_items(space, [sought, *space.terms(sought)])[0]
        rows = table[table["word"].isin(known)]
        said = f"**{named(space, *rows['word'])}** can be found in"
        if rows.empty:
            rows = table[table["cluster"] == grouping.nearest_cluster(space, table, sought)].head(1)
            said = f"**{named(space, sought)}** was not clustered, and is nearest to"
        return rows["word"].tolist(), f"{said} {listed(rows['name'].unique().tolist(), 4)}."
    return [], ""


def _atlas(space: Space, table: pd.DataFrame, title: str) -> Atlas:
    rows = table.iloc[table.groupby("cluster").cumcount().argsort(kind="stable")]  # central first
    words = rows["word"].tolist()
    flat = jobs.compute(f"Mapping {counted(len(words), space.noun)}", _flatten, space, words)
    return Atlas(
        flat.points,
        words,
        title,
        f"{flat.summary(space.noun)} The clusters were found with all the dimensions, so one "
        "may look scattered on a flat map.",
        space.noun,
        groups=rows["name"].tolist(),
        regions=len(words) > 200,  # fewer words leave room for their own labels
        nearest=flat.nearest,
        cosines=flat.cosines,
    )


def _flatten(space: Space, words: list[str], progress: Progress) -> Projection:
    return project(unit_vectors(space, words)[0], "tsne", progress=progress)


def _choose_k(space: Space, chosen: shared.Words, seed: int, opening: str) -> Result:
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

    def advice() -> None:
        if k:
            st.button(f"Use k = {k}", on_click=address.change, kwargs={"k": k, "show": "Cards"})
        else:
            st.markdown("Choose the number of clusters, k, by how much detail you want.")

    return Result(
        title=f"Choosing k for {chosen.about}",
        finding=f"For {chosen.about}, the silhouette {found}.",
        pictures=[
            Chart(lines(table["k"], {y: table[y]}, "k", y.title()), f"The {y} for each k")
            for y in ("silhouette", "spread")
        ],
        caveats=[
            "The silhouette nears 1 if words lie much closer to their own cluster than to the "
            "next, and 0 if they lie between. The spread is the sum of squared distances to the "
            "centers. It falls as k grows, so look for a bend after which it falls more slowly."
        ],
        table=table,
        method=f"{shared.KMEANS} The best silhouette (Rousseeuw 1987) was compared with those of "
        "random points with the same mean and covariance.",
        code=snippets.script(
            opening, snippets.call(grouping.compare_k, space, chosen.code, seed=seed)
        ),
        below=advice,
    )


def steps() -> Result:
    space = selection.model()
    with widgets.row():
        k = shared.k_input("centers", 9)
        about = (
            "Another start may end in other clusters: k-means does not always find the best ones."
        )
        seed = controls.number("Random start", "start", 0, 9_999, 0, help=about, width=150)
    words = shared.typed(space, limits.LIST_WORDS).words
    flat = jobs.compute("Mapping the words", word_map, space, words, "tsne")
    points = flat[["x", "y"]].to_numpy()
    k = k or min(max(len(words) // 6, 2), 4)
    history = list(lloyd_steps(points, k, seed))
    last = history[-1]
    return Result(
        title=f"K-means with k = {k}, step by step",
        finding=f"From this start, k-means stops after {counted(len(history) - 1, 'step')}, with "
        f"a sum of squared distances of **{last.spread:.2f}** from the words to their centers (✖).",
        pictures=[Chart(_animation(points, words, history), "The steps of k-means on a map")],
        caveats=[
            "Press **Play**, or drag the slider: k-means repeats two steps, and each lowers the "
            "sum. Here it runs on the flat map, so that the distances are those you see."
        ],
        table=flat.assign(cluster=last.labels + 1),
        method="The words were mapped by t-SNE, and the map clustered by Lloyd's k-means.",
        code=snippets.script(
            snippets.open_space(space),
            f"flat = {snippets.call(word_map, space, words, 'tsne')}",
            f"*_, last = semantics.lloyd_steps(flat[['x', 'y']].to_numpy(), {k}, {seed})",
            "flat.assign(cluster=last.labels + 1)",
        ),
    )


def _animation(points: np.ndarray, words: Sequence[str], steps: Sequence[Step]) -> go.Figure:
    """A frame for each step, with a slider and a play button."""
    width = output.chart_width()
    chart = scatter_map(points, words, width=width)

    def frame(number: int, step: Step) -> go.Frame:
        ends = step.centers[step.labels] if step.name != "start" else points
        spokes = [p for pair in zip(points, ends, strict=True) for p in (*pair, (None, None))]
        marker = {
            "symbol": "x",
            "size": 20,
            "color": [*map(shared.color, range(len(step.centers)))],
        }
        traces = [
            go.Scatter(marker={"color": [*map(shared.color, step.labels)], "size": 11}),
            shared.segments(spokes, "rgba(138,143,152,0.5)", 1),
            go.Scatter(x=step.centers[:, 0], y=step.centers[:, 1], mode="markers", marker=marker),
        ]
        title = _CAPTIONS[step.name]
        if number == len(steps) - 1:
            title = "<b>Done:</b> no word changed its cluster"
        if number:
            title += f"<br>Sum of squared distances: {step.spread:.2f}"
        return go.Frame(data=traces, name=str(number), layout={"title": {"text": title}})

    def go_to(frames: list[str] | None, pause: int) -> dict[str, Any]:
        shown = {"duration": pause, "redraw": True}
        timing = {"frame": shown, "transition": {"duration": pause / 2}, "mode": "immediate"}
        return {"method": "animate", "args": [frames, timing]}

    chart.frames = frames = [frame(number, step) for number, step in enumerate(steps)]
    chart.data[0].marker = frames[0].data[0].marker
    chart.add_traces(frames[0].data[1:]).update_traces(hoverinfo="skip", selector=2)
    stops = [go_to([f.name], 0) | {"label": f.name} for f in frames]
    below = {"y": 0, "yanchor": "top", "xanchor": "left", "pad": {"t": 12}}
    play = {"type": "buttons", "showactive": False, "x": 0}
    play |= {"font": {"color": "black"}, "bgcolor": theme.SKY}
    slider: dict[str, Any] = {"steps": stops, "x": 90 / width, "len": 1 - 90 / width}
    slider["currentvalue"] = {"visible": False}
    return chart.update_layout(
        title={"text": frames[0].layout.title.text, "font": {"size": 16, "weight": "normal"}},
        showlegend=False,
        margin={"t": 70},
        updatemenus=[below | play | {"buttons": [go_to(None, 1_400) | {"label": "▶ Play"}]}],
        sliders=[below | slider],
    )
