"""Counts and PPMI: count contexts in a text, and guess a word from them."""

from typing import Any

import streamlit as st

from pages.ui import output, state, widgets
from pages.ui.text import md
from pages.views.learn import inputs, tables
from pages.views.learn.board import board
from semantics.lessons.masking import guess_word, puzzle_words
from semantics.lessons.tables import count_table
from semantics.lessons.windows import toy_corpus
from semantics.models.methods import build
from semantics.plots import basic
from semantics.plots.lessons import charts
from semantics.plots.lessons.counts import clue_frames, window_frames
from semantics.web import snippets


def window() -> None:
    left, right = st.columns([2, 3], gap="medium")
    with left:
        text = inputs.sentences(inputs.sample_text("pets"), "sentences", lines=4)
    with right:
        with widgets.row():
            by_words = (
                widgets.choice("Matrix", ("Term-term", "Term-document"), "matrix") == "Term-term"
            )
            about = "Words on each side that count as context."
            reach = inputs.slider("Window", "window", 1, 5, 1, help=about, disabled=not by_words)
        with widgets.row():
            cased = st.toggle("Keep case", key="case", bind="query-params")
            markers = st.toggle("Start and end markers", key="markers", bind="query-params")
            inputs.sentences_from_corpus(inputs.sample_text("pets"), "sentences")
    options = {"lowercase": not cased, "markers": markers}
    corpus = toy_corpus(text, **options)
    settings: dict[str, Any] = {"window": reach} if by_words else {"contexts": "sentences"}
    space, words = build(corpus, "counts", **settings), sorted(corpus.words)
    contexts = words if by_words else space.contexts
    table = count_table(space, words, contexts)
    frames = window_frames(corpus, table, reach if by_words else None)
    board("window", "A window slides over the text and fills the table", *frames, start=-1)

    def weigh() -> None:
        st.session_state["_sentence_counts"] = table[table.any(axis=1)]
        st.session_state.update(view="Counts to PPMI", table=tables.SENTENCES)

    st.button("Turn these counts into PPMI", on_click=weigh, icon=":material/calculate:")
    code = snippets.script(
        f"corpus = {snippets.call(toy_corpus, text, **options)}",
        f"space = {snippets.call(build, corpus, 'counts', **settings)}",
        snippets.call(count_table, space, words, contexts),
    )
    output.share("counts", table, lambda: charts.table_figure(table), code)


def guess() -> None:
    def forget() -> None:
        st.session_state.update(guess="", reveal=False)

    with widgets.row():
        own = st.toggle("Use my corpus", key="own", bind="query-params", on_change=forget)
        corpus = widgets.corpus_picker("lee") if own else state.sample("drinks")
        number = st.number_input(
            "Puzzle", 1, 999, key="puzzle", bind="query-params", width=130, on_change=forget
        )
        typed = st.text_input("Your guess", key="guess", width=200, autocomplete="off").strip()
        reveal = st.toggle("Reveal", key="reveal")
    counts = inputs.corpus_counts(corpus, window=2)
    words = puzzle_words(counts)
    word = words[(number - 1) % len(words)]
    puzzle = inputs.from_corpus(
        corpus, ("puzzle", word), "Finding clues", lambda _: guess_word(counts, word)
    )
    st.markdown(
        "One word is hidden in all these lines. What does it mean? **Step** adds a clue. The "
        "computer sees only the blue words, and ranks other words by how alike their company is."
    )
    right = bool(typed) and counts.find(typed) == counts.row(word)
    if right or reveal:
        invented = " It is made up, yet its company tells you what it is." * (word == "tezvo")
        st.success(f"{'Yes, it' if right else 'It'} is **{md(word)}**.{invented}")
    elif typed:
        with output.problems():
            cosine = puzzle.likeness[counts.row(typed)]
            place = counts.rank(typed, puzzle.likeness, [counts.row(word)])
            verdict = f"is its number {place} neighbor, with a cosine of {cosine:.2f}"
            verdict = verdict if cosine > 0 else "shares no telling context with it"
            st.info(f"It is not **{md(typed)}**, which {verdict}.")
    frames = clue_frames(puzzle, word if right or reveal else None)
    board(
        "guess",
        "Lines with a hidden word",
        *frames,
        start=-1 if right or reveal else 0,
        milliseconds=2_000,
    )

    last = puzzle.guesses[puzzle.guesses["clues"] == len(frames)]
    code = snippets.script(
        snippets.open_corpus(corpus),
        f"space = {snippets.call(build, corpus, 'counts', window=2)}",
        f"{snippets.call(guess_word, counts, word)}.guesses",
    )
    output.share(
        "guesses",
        puzzle.guesses,
        lambda: basic.bars(last["word"].tolist(), last["similarity"], "Cosine"),
        code,
    )
