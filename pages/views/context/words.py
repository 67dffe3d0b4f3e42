"""A word in typed sentences, its uses in a corpus, and what the language model expects."""

import streamlit as st

from pages.ui import jobs, output, senses, state, widgets
from pages.ui.text import counted, listed, md
from pages.views.context import encoder as shared
from semantics.contextual import in_context
from semantics.contextual.bilm.model import BiLM
from semantics.contextual.encoder import check_sentences
from semantics.contextual.tagged import TOKENS
from semantics.corpus.tokens import tokenize
from semantics.plots import context as plots
from semantics.web import snippets

PLAY = """The critics praised the play and its cast.
His new play opened in London last night.
On Sundays my cousins play a card game.
The children play football in the park."""
_SIDES = {"forward": "before", "backward": "after"}


def one_word() -> None:
    with widgets.row():
        word = widgets.text("Word", "play", "word", width=160)
        name = shared.pick()
    left, right = st.columns([3, 2], gap="medium")
    with right:
        typed = widgets.text("Sentences, one on each line", PLAY, "uses", lines=5)
    sentences = [line for line in typed.splitlines() if line.strip()]
    with left:
        encoder = shared.load(name)
    with right:
        st.markdown("**Mix** = the sum of λ × layer")
        lambdas = shared.lambda_sliders(encoder)
    with left:
        key = ("random pairs", encoder.key)
        chance = jobs.result(key, "Reading", lambda _: in_context.random_pairs(encoder))
        uses = in_context.typed_uses(word, sentences)
        shared.warn(next(filter(None, (encoder.doubt([tokens]) for tokens, _ in uses)), ""))
        table = in_context.word_in_context(encoder, word, sentences, lambdas, chance=chance)
        space, word = state.space(), word.strip()
        figure = plots.by_layer(table, static=word in space)
        st.markdown(f"Each use compared with **{md(table['first'][0])}**")
        output.chart(figure, "The similarity of the word's uses, at each layer")
        st.markdown(
            "Layer 0 sees only the word, so every use is the same there. Higher layers have read "
            "the sentence: uses in one sense should stay closer. The dotted line is chance."
        )
        if word in space:
            near = state.cached(("static", space.key, word), lambda: space.neighbors(word, 8))
            st.caption(
                f"Static: {md(space.name)} has a single vector for all uses of **{md(word)}**. Its "
                f"neighbors are {listed(near['word'].tolist())}."
            )
        else:
            st.caption(f"The static model, {md(space.name)}, has no vector for this word at all.")
    with right:
        output.chart(plots.pair_grid(table, in_context.MIX), "The cosine of every two uses")
        st.caption("Every two uses, by the cosine of their mixed vectors.")
    call = shared.call(in_context.word_in_context, word, sentences, lambdas)
    output.share("word-in-context", table, figure, shared.code(name, call))


def in_corpus() -> None:
    with widgets.row():
        corpus = widgets.corpus_picker()
        example = state.cached(("ambiguous", corpus.key), lambda: in_context.example_word(corpus))
        word = widgets.text("Word", example, "target", width=140).strip()
        k = senses.groups_input()
        name = shared.pick()
        options = st.popover("Layer weights")
    encoder = shared.load(name)
    with options:
        lambdas = shared.lambda_sliders(encoder)
    key = ("uses", encoder.key, corpus.key, word)
    uses, doubt = jobs.result(
        key,
        "Reading the uses",
        lambda report: in_context.corpus_uses(encoder, corpus, word, report),
    )
    shared.warn(doubt)
    shown = counted(len(uses.lines), "use")
    drawn = (
        f"{len(uses.lines)} of the {uses.total:,} uses" if uses.total > len(uses.lines) else shown
    )
    st.markdown(
        f"{drawn} of **{md(word)}**, grouped by their vectors in context. A group may be "
        "a sense, a part of speech or a set phrase."
    )
    typed = widgets.text(
        "Find the nearest uses", "", "like", placeholder=f"Type a sentence with “{word[:40]}” in it"
    )
    if typed.strip():
        with output.problems():
            nearest = in_context.nearest_uses(encoder, uses, word, typed, lambdas)
            shared.warn(encoder.doubt([tokenize(typed, TOKENS)]))
            cosines = nearest.pop("similarity").map("cosine {:.2f} · ".format)
            output.corpus_lines(nearest.assign(document=cosines + nearest["document"].astype(str)))
    call = shared.call(in_context.contextual_senses, corpus, word, k, lambdas=lambdas)
    code = shared.code(name, snippets.open_corpus(corpus), call)
    senses.show(in_context.mix(uses.vectors, lambdas), uses.lines, (*key, *lambdas), k, code)


def predictions() -> None:
    with widgets.row():
        typed = widgets.text("Sentence", "She wrote a book about her childhood.", "sentence")
        name = shared.pick()
    if name == "minilm":
        st.info("This transformer makes no predictions, so these are the built-in LSTM's.")
        name = "bilm"
    encoder, tokens = shared.load(name), tokenize(typed, TOKENS)
    assert isinstance(encoder, BiLM)
    check_sentences([tokens])
    shared.warn(encoder.doubt([tokens]))
    places = {str(i + 1): i for i in range(len(tokens))}
    at = places.get(st.query_params.get("position", ""), min(3, len(tokens) - 1))
    st.markdown("Click a word to hide it. Each model then guesses it from one side alone.")
    with st.container(horizontal=True, gap="xxsmall"):
        for number, i in places.items():
            st.button(
                md(tokens[i]),
                f"at{i}",
                on_click=st.query_params.update,
                args=[{"position": number}],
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
    output.share("predictions", table, lambda: plots.predictions(table), code)
