"""Counts and PPMI: count contexts in a text, and guess a word from them."""

from typing import Any

import streamlit as st

from pages.figures import basic
from pages.ui import address, controls, jobs, output, selection, state, widgets
from pages.ui.text import md
from pages.views.learn import inputs, tables
from pages.views.learn.board import board
from pages.views.learn.figures import charts
from pages.views.learn.figures.counts import clue_frames, window_frames
from semantics.analysis.words.similarity import places
from semantics.lessons.tables import as_text, count_table
from semantics.lessons.windows import guess_word, puzzle_words, toy_corpus
from semantics.models.methods import build
from server import snippets


def window() -> dict[str, str] | None:
    """Returns the counts as a query, if they are of the visitor's own sentences."""
    left, right = st.columns([2, 3], gap="medium")
    with left:
        text = controls.text("Sentences", inputs.sample_text("pets"), "sentences", lines=4)
    with right:
        with widgets.row():
            by_words = (
                controls.choice("Matrix", ("Term-term", "Term-document"), "matrix") == "Term-term"
            )
            about = "Words on each side that count as context."
            reach = inputs.slider("Window", "window", 1, 5, 1, help=about, disabled=not by_words)
        with widgets.row():
            cased = controls.toggle("Keep case", "case")
            markers = controls.toggle("Start and end markers", "markers")
            inputs.sentences_from_corpus("sentences")
    options = {"lowercase": not cased, "markers": markers}
    corpus = toy_corpus(text, **options)
    settings: dict[str, Any] = {"window": reach} if by_words else {"contexts": "sentences"}
    space, words = build(corpus, "counts", **settings), sorted(corpus.words)
    contexts = words if by_words else space.contexts
    table = count_table(space, words, contexts)
    frames = window_frames(corpus, table, reach if by_words else None)
    board("window", "A window slides over the text and fills the table", *frames, start=-1)

    made = {"counts": as_text(table[table.any(axis=1)])}
    if controls.action("Turn these counts into PPMI", icon=":material/calculate:"):
        address.change_view("Sliding window", "Counts to PPMI", [*tables.KEYS, *tables.PICKS])
        address.go(**made)
    code = snippets.script(
        f"corpus = {snippets.call(toy_corpus, text, **options)}",
        f"space = {snippets.call(build, corpus, 'counts', **settings)}",
        snippets.call(count_table, space, words, contexts),
    )
    title = f"Counts in a window of {reach}" if by_words else "Counts by sentence"
    output.share("counts", table, lambda: charts.table_figure(table), code, title=title)
    return None if address.get("sentences") is None else made


def guess() -> None:
    afresh = ["guess", "reveal"]
    with widgets.row():
        own = controls.toggle("Use my corpus", "own", clears=afresh)
        corpus = selection.text("lee", clears=afresh) if own else state.sample("drinks")
        number = controls.number("Puzzle", "puzzle", 1, 999, 1, width=130, clears=afresh)
        typed = controls.text("Your guess", "", "guess", width=200).strip()
        reveal = controls.toggle("Reveal", "reveal")
    output.uses(corpus)
    counts = inputs.corpus_counts(corpus, window=2)
    words = puzzle_words(counts)
    word = words[(number - 1) % len(words)]
    puzzle = jobs.compute("Finding clues", guess_word, counts, word)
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
            place = places(counts, typed, puzzle.likeness, [counts.row(word)])
            verdict = f"is its {'joint ' * (len(place) > 1)}number {place[0]} neighbor"
            verdict += f", with a cosine of {cosine:.2f}"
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
        title=f"Guesses at hidden word {number}",
    )
