"""What the forward and the backward language model expect in a word's place."""

import streamlit as st

from pages.ui import address, controls, output, widgets
from pages.ui.text import md
from pages.views.context import encoder as shared
from pages.views.context import figures as plots
from semantics.contextual.bilm import BiLM
from semantics.contextual.encoder import check_sentences
from semantics.contextual.tagged import TOKENS
from semantics.corpus.tokens import tokenize
from server import snippets

_EXAMPLE = "She wrote a book about her childhood."
_SIDES = {"forward": "before", "backward": "after"}
_LSTMS = {name: shared.ENCODERS[name] for name in ("bilm", "own")}


def show() -> None:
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
    seen = {"forward": [*tokens[:at][-8:], "___"], "backward": ["___", *tokens[at + 1 :][:8]]}
    for column, (direction, rows) in zip(
        st.columns(2), table.groupby("direction", sort=False), strict=True
    ):
        with column:
            st.markdown(f"**{direction.title()}**: {md(' '.join(seen[direction]))}")
            output.chart(plots.predictions(rows), f"The {direction} model's guesses", key=direction)
            real = rows[rows["actual"]].iloc[0]
            st.caption(
                f"From the words {_SIDES[direction]} it, **{md(real['word'])}** (orange) is guess "
                f"number {real['rank']:,}."
            )
    st.caption(
        f"The model knows {len(encoder.vocabulary.words):,} words. “(rare word)” stands for all "
        "others together."
    )
    code = shared.code(name, snippets.call("encoder.predict", tokens, at))
    title = f"Guesses for {tokens[at]} in “{typed.strip()[:80]}”"
    output.share("predictions", table, lambda: plots.predictions(table), code, title=title)
