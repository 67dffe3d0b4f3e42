"""One word in typed sentences: how alike its uses are, layer by layer."""

import pandas as pd
import streamlit as st

from pages.ui import controls, downloads, jobs, output, selection, state, widgets
from pages.ui.text import listed, md
from pages.views.context import encoder as shared
from pages.views.context import figures as plots
from semantics.contextual import in_context
from semantics.contextual.encoder import SURROUNDING
from semantics.contextual.in_context import MIX, nearest_of_each
from semantics.contextual.tagged import TOKENS
from semantics.corpus.tokens import tokenize
from semantics.storage import hub

PLAY = """She wrote a play for the national theater.
His new play opened at the theater last night.
On Sundays my cousins play a card game.
The children play football in the park."""
_ABOUT_SURROUNDING = (
    "The vector of **surrounding words** is not a layer, and is not in the mix. It sums the other "
    "words' vectors, and words like this one weigh most: a first step toward attention. The plain "
    "cosine of so small an LSTM often misses a word's sense. Probes, under More, tests what a "
    "classifier can still find in its layers."
)


def show() -> None:
    space = selection.model()
    with widgets.row():
        word = controls.text("Word", "play", "word", width=160).strip()
        name = shared.pick(shared.best())
    left, right = st.columns([3, 2], gap="medium")
    with right:
        typed = controls.text("Sentences, one on each line", PLAY, "uses", lines=5)
    with left:
        encoder = shared.load(name)
    with right:
        st.markdown("**Mix** = the sum of λ × layer")
        lambdas = shared.lambda_sliders(encoder)
    with left:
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
        one_form = len({tokens[at] for tokens, at in uses}) == 1
        figure = plots.by_layer(table, static=one_form and word in space)
        st.markdown(finding(table))
        st.markdown(f"Each use compared with **{md(table['first'][0])}**")
        output.chart(figure, "The similarity of the word's uses, at each layer")
        forms = "every use is the same there" if one_form else "only its forms differ there"
        st.markdown(f"Layer 0 sees only the word, so {forms}.")
        if SURROUNDING in table:
            st.markdown(_ABOUT_SURROUNDING)
        if word in space:
            near = state.cached(space.neighbors, word, 8)["word"].tolist()
            st.caption(
                f"Static: {md(space.name)} has a single vector for all uses of **{md(word)}**. Its "
                f"neighbors are {listed(near)}."
            )
        else:
            st.caption(f"The static model, {md(space.name)}, has no vector for this word at all.")
    with right:
        output.chart(plots.pair_grid(table), "The cosine of every two uses")
        st.caption("Every two uses, by the cosine of their mixed vectors.")
        if not hub.MINILM.is_here():
            downloads.offer(hub.MINILM, "the transformer")
    code = shared.code(name, shared.call(in_context.word_in_context, word, sentences, lambdas))
    title = f"Uses of {word}, by the {shared.ENCODERS[name]}"
    output.share("word-in-context", table, figure, code, title=title)


def finding(table: pd.DataFrame) -> str:
    """Which uses lie together. Only the reader knows their senses, so it claims no more."""
    leads = {MIX: "In the mix of the layers", SURROUNDING: "By the surrounding words"}
    found = [f"{lead}, {_nearest(table, name)}" for name, lead in leads.items() if name in table]
    if len(table) == 2:
        found.append("Add a third sentence to see which is the odd one out.")
    return "\n\n".join(found)


def _nearest(table: pd.DataFrame, column: str) -> str:
    *cosines, chance = table[column]
    if len(cosines) == 1:
        return f"the two uses have a cosine of {cosines[0]:.2f}, and two random words {chance:.2f}."
    nearest = dict(enumerate(nearest_of_each(table, column), 1))
    clear = [f"{use} to {near[0]}" for use, near in nearest.items() if len(near) == 1]
    ties = "".join(
        f" For use {use}, it is a near tie between {' and '.join(map(str, near))}."
        for use, near in nearest.items()
        if len(near) > 1
    )
    if not clear:
        return "**no use has a clear nearest one**: each is a near tie."
    return f"**use {', '.join(clear).replace(' to ', ' is nearest to ', 1)}**.{ties}"
