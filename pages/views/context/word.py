"""Typed sentences: how alike a word's uses are, and what a language model expects in its place."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from pages.figures import basic, theme
from pages.figures.theme import plain
from pages.ui import address, controls, jobs, selection, state, widgets
from pages.ui.result import Chart, Result
from pages.ui.text import listed, md
from pages.views.context import encoder as shared
from semantics.contextual import in_context
from semantics.contextual.bilm import BiLM
from semantics.contextual.encoder import SURROUNDING, check_sentences
from semantics.contextual.in_context import MIX
from semantics.contextual.tagged import TOKENS
from semantics.corpus.tokens import tokenize
from server import snippets

PLAY = """She wrote a play for the national theater.
His new play opened at the theater last night.
On Sundays my cousins play a card game.
The children play football in the park."""
_ABOUT_SURROUNDING = (
    "The vector of **surrounding words** is not a layer, and is not in the mix. It adds up the "
    "other words' vectors, with most weight on those that are like this word. That is a simple "
    "form of attention. This LSTM is small, so its cosines often miss a word's sense. The Probes "
    "tab, under More, tests what its layers still know."
)
_EXAMPLE = "She wrote a book about her childhood."
_LSTMS = {name: shared.ENCODERS[name] for name in ("bilm", "own")}


def one_word() -> Result:
    space = selection.model()
    with (row := widgets.row()):
        # The word belongs to the sentences below it, so it does not follow from other pages.
        word = controls.text("Word", "play", "word", width=200).strip()
        name = shared.pick(shared.best())
    with st.expander("Edit the sentences", word != "play", icon=":material/edit:", type="compact"):
        typed = controls.text("Sentences, one on each line", PLAY, "uses", lines=4)
    encoder = shared.load(name)
    with row.popover("Layer weights"):
        st.markdown("The **mix** adds up the layers, each multiplied by its weight λ.")
        lambdas = shared.lambda_sliders(encoder)
    lines = [line.strip() for line in typed.splitlines() if line.strip()]
    sentences = [s for s in lines if in_context.places_in(word, tokenize(s, TOKENS))]
    if lacking := [f"“{line[:60]}”" for line in lines if line not in sentences]:
        st.info(f"Left out, since **{md(word)}** is not in them: {listed(lacking, 3)}")
    uses = in_context.typed_uses(word, sentences)
    shared.warn(next(filter(None, (encoder.doubt([tokens]) for tokens, _ in uses)), ""))
    chance = jobs.compute("Reading", in_context.random_pairs, encoder)
    table = jobs.compute(
        "Reading", in_context.word_in_context, encoder, word, sentences, lambdas, chance=chance
    )
    one_form = len({tuple(tokens[i] for i in at) for tokens, at in uses}) == 1
    forms = (
        "all uses have the same vector there"
        if one_form
        else "uses differ there only if they are spelled differently"
    )
    static = f"The static model, {md(space.name)}, has no single vector for **{md(word)}**."
    if word in space:
        near = listed(state.cached(space.neighbors, word, 8)["word"].tolist())
        static = f"The static model, {md(space.name)}, has one vector for all uses, near {near}."
    call = snippets.call(in_context.word_in_context, shared.ENCODER, word, sentences, lambdas)
    return Result(
        title=f"Uses of {word}, by the {shared.ENCODERS[name]}",
        finding=finding(table),
        pictures=[
            Chart(_by_layer(table, one_form and word in space), "The uses' cosines at each layer"),
            Chart(_pair_grid(table), "The cosine of every two uses"),
        ],
        caveats=[
            f"The lines compare each use with use **{md(table['first'][0])}**, and the grid "
            f"compares every two in the mix. Layer 0 sees only the word, so {forms}.",
            static,
            _ABOUT_SURROUNDING if SURROUNDING in table else "",
        ],
        table=table,
        method=f"Each use got a vector from each layer of {shared.METHODS[name]}. The mix is "
        "the weighted sum of the layers, each scaled to length 1.",
        code=shared.code(name, call),
    )


def finding(table: pd.DataFrame) -> str:
    """Which uses lie together. Only the reader knows their senses, so it claims no more."""
    leads = {MIX: "In the mix of the layers", SURROUNDING: "By the surrounding words"}
    found = [f"{lead}, {_nearest(table, name)}" for name, lead in leads.items() if name in table]
    if len(table) == 2:
        found.append("Add a third sentence to see which uses are most alike.")
    return " ".join(found)


def _nearest(table: pd.DataFrame, column: str) -> str:
    *cosines, chance = table[column]
    if len(cosines) == 1:
        return f"the two uses have a cosine of {cosines[0]:.2f}, and two random words {chance:.2f}."
    nearest = dict(enumerate(in_context.nearest_of_each(table, column), 1))
    clear = [f"{use} to {near[0]}" for use, near in nearest.items() if len(near) == 1]
    ties = "".join(
        f" For use {use}, it is a near tie between {' and '.join(map(str, near))}."
        for use, near in nearest.items()
        if len(near) > 1
    )
    if not clear:
        return "**no use has a clear nearest one**: each is a near tie."
    return f"**use {', '.join(clear).replace(' to ', ' is nearest to ', 1)}**.{ties}"


def _by_layer(table: pd.DataFrame, static: bool) -> go.Figure:
    """From `word_in_context`: the first use against each other use, and the random level."""
    pairs, chance = table.iloc[:-1], table.iloc[-1, 2:]
    pairs = pairs[pairs["first"] == pairs["first"].iloc[0]]
    names = ["Static"] * static + list(table.columns[2:])

    def trace(name: str, values: list[float], **style: object) -> go.Scatter:
        points: list[tuple[int | None, float | None]] = []
        for place, value in enumerate(values, len(names) - len(values)):
            if names[place] in (MIX, SURROUNDING):  # these are no layers, so no line leads to them
                points.append((None, None))
            points.append((place, value))
        x, y = zip(*points, strict=True)
        hover = "%{y:.2f}<extra>%{fullData.name}</extra>"
        return go.Scatter(x=x, y=y, name=name, mode="lines+markers", hovertemplate=hover, **style)

    traces = [
        trace(
            plain(second if len(second) < 50 else second[:48] + "…"),
            [1.0] * static + values,
            line={"color": theme.COLORS[i % len(theme.COLORS)], "width": 3},
            marker={"size": 11, "symbol": theme.SYMBOLS[i % 3]},
        )
        for i, (_, second, *values) in enumerate(pairs.itertuples(index=False))
    ]
    traces.append(
        trace("Two random words", list(chance), line={"color": theme.GRAY, "dash": "dot"})
    )
    lowest = min(0, table.iloc[:, 2:].to_numpy().min())
    return theme.figure(
        traces,
        height=365 + 22 * len(traces),
        xaxis=shared.axis(names, range=[-0.4, len(names) - 0.2], ticklabeloverflow="allow"),
        yaxis={"title": "Cosine with use 1", "range": [lowest - 0.06, 1.06]},
        legend={"orientation": "v", "y": 1.02},
        margin_t=55 + 21 * len(traces),
    )


def _pair_grid(table: pd.DataFrame) -> go.Figure:
    """From `word_in_context`: the mix's cosines, for every use against every other."""
    grid = in_context.pair_cosines(table)
    numbers = range(1, len(grid) + 1)
    chart = basic.heatmap(grid, numbers, numbers, digits=".2f")
    chart.update_traces(zmin=min(grid.min() - 0.02, 0.9), colorscale=theme.SEQUENTIAL)
    return chart.update_layout(height=80 + 36 * len(grid), margin_t=55)


def predictions() -> Result:
    with widgets.row():
        typed = controls.text("Sentence", _EXAMPLE, "sentence", clears=["position"])
        name = shared.pick(options=_LSTMS, about="The transformer makes no predictions.")
    encoder, tokens = shared.load(name), tokenize(typed, TOKENS)
    assert isinstance(encoder, BiLM)
    check_sentences([tokens])
    shared.warn(encoder.doubt([tokens]))
    places = {str(i + 1): i for i in range(len(tokens))}
    at = places.get(address.get("position") or "", min(3, len(tokens) - 1))
    st.markdown("Click a word to hide it. Each model then guesses it from one side alone.")
    with st.container(horizontal=True, gap="xxsmall"):
        for number, i in places.items():
            st.button(
                md(tokens[i]),
                f"at{i}",
                on_click=address.change,
                kwargs={"position": number},
                type="primary" if i == at else "secondary",
            )
    table = encoder.predict(tokens, at)
    sides = {"forward": [*tokens[:at][-8:], "___"], "backward": ["___", *tokens[at + 1 :][:8]]}
    pictures = []
    for direction, rows in table.groupby("direction", sort=False):
        figure = basic.bars(
            rows["word"].tolist(), rows["probability"], "Probability", digits=".2~p"
        )
        figure.update_traces(marker_color=np.where(rows["actual"], theme.ORANGE, theme.BLUE))
        title = plain(f"{direction.title()}: {' '.join(sides[direction])}")
        figure.update_layout(xaxis_tickformat=".2~%", title=title, title_font_size=15, margin_t=40)
        pictures.append(Chart(figure, f"The {direction} model's guesses"))
    forward, backward = table[table["actual"]].itertuples()
    return Result(
        title=f"Guesses for {tokens[at]} in “{typed.strip()[:80]}”",
        finding=f"From the words before it, **{md(forward.word)}** (orange) is guess number "
        f"{forward.rank:,}. From the words after it, it is number {backward.rank:,}.",
        pictures=pictures,
        caveats=[
            f"The model knows {len(encoder.vocabulary.words):,} words. “(rare word)” stands for "
            "all others together."
        ],
        table=table,
        method=f"The guesses are the softmax of {shared.METHODS[name]}.",
        code=shared.code(name, snippets.call("encoder.predict", tokens, at)),
    )
