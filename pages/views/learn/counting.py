"""Counts and PPMI: count contexts in a text, and guess a word from them."""

from collections.abc import Collection
from typing import Any

import pandas as pd
import streamlit as st

from pages.ui import address, controls, jobs, output, selection, state, widgets
from pages.ui.result import Result
from pages.ui.text import counted, md
from pages.views.learn import lesson, tables
from pages.views.learn.board import (
    Board,
    Cell,
    bars,
    box,
    matrix,
    panel,
    sentence,
    word,
)
from semantics.analysis.words.similarity import place
from semantics.core.counts import Window
from semantics.corpus.corpus import Corpus
from semantics.lessons.tables import as_text, count_table
from semantics.lessons.windows import Puzzle, guess_word, puzzle_words, tally, toy_corpus
from semantics.models.methods import build
from server import snippets


def window() -> Result:
    left, right = st.columns([2, 3], gap="medium")
    with left:
        text = controls.text("Sentences", lesson.sample_text("pets"), "sentences", lines=4)
    with right:
        with widgets.row():
            kind = controls.choice("Matrix", ("Term-term", "Term-document"), "matrix")
            by_words = kind == "Term-term"
            about = "Words on each side that count as context."
            reach = lesson.slider("Window", "window", 1, 5, 1, help=about, disabled=not by_words)
        with widgets.row():
            cased = controls.toggle("Keep case", "case")
            markers = controls.toggle("Start and end markers", "markers")
            lesson.sentences_from_corpus("sentences")
    options = {"lowercase": not cased, "markers": markers}
    corpus = toy_corpus(text, **options)
    settings: dict[str, Any] = {"window": reach} if by_words else {"contexts": "sentences"}
    space, words = build(corpus, "counts", **settings), sorted(corpus.words)
    contexts = words if by_words else space.contexts
    table = count_table(space, words, contexts)
    frames = window_frames(corpus, table, reach if by_words else None)

    def onward() -> None:
        if controls.action("Turn these counts into PPMI", icon=":material/calculate:"):
            address.change_view("Sliding window", "Counts to PPMI", [*tables.KEYS, *tables.PICKS])
            address.go(**as_query(table))

    where = f"in a window of {reach}" if by_words else "by sentence"
    return Result(
        title=f"Counts {where}",
        finding=f"Counting {where} gives each of {counted(len(table), 'word')} a row of "
        f"{counted(table.shape[1], 'number')}. That row is its vector.",
        pictures=[Board("A window slides over the text and fills the table", frames, start=-1)],
        table=table,
        method=f"Co-occurrences are counted {where}, with no weighting.",
        code=snippets.script(
            f"corpus = {snippets.call(toy_corpus, text, **options)}",
            f"space = {snippets.call(build, corpus, 'counts', **settings)}",
            snippets.call(count_table, space, words, contexts),
        ),
        below=onward,
    )


def as_query(table: pd.DataFrame) -> dict[str, str]:
    """The part of an address that opens these counts in another view."""
    return {"counts": as_text(table[table.any(axis=1)])}


def guess() -> Result:
    afresh = ["guess", "reveal"]
    with widgets.row():
        own = controls.toggle("Use my corpus", "own", clears=afresh)
        corpus = selection.text("lee", clears=afresh) if own else state.sample("drinks")
        number = controls.number("Puzzle", "puzzle", 1, 999, 1, width=130, clears=afresh)
        typed = controls.text("Your guess", "", "guess", width=200).strip()
        reveal = controls.toggle("Reveal", "reveal")
    output.uses(corpus)
    counts = lesson.corpus_counts(corpus, window=2)
    words = puzzle_words(counts)
    word = words[(number - 1) % len(words)]
    puzzle = jobs.compute("Finding clues", guess_word, counts, word)
    right = bool(typed) and counts.find(typed) == counts.row(word)
    answer = word if right or reveal else None
    finding = "One word is hidden in all these lines. What does it mean? **Step** adds a clue."
    if answer:
        finding = f"{'Yes, it' if right else 'It'} is **{md(word)}**."
        if word == "tezvo":
            finding += " It is made up, yet its contexts tell you what it is."
    elif typed:
        with output.problems():
            cosine = puzzle.likeness[counts.row(typed)]
            rank = place(counts, typed, puzzle.likeness, [counts.row(word)])
            verdict = f"is number {rank} among its neighbors, with a cosine of {cosine:.2f}"
            verdict = verdict if cosine > 0 else "shares no distinctive context with it"
            finding = f"It is not **{md(typed)}**, which {verdict}."
    frames = clue_frames(puzzle, answer)
    return Result(
        title=f"Guesses at hidden word {number}",
        finding=finding,
        pictures=[Board("Lines with a hidden word", frames, -1 if answer else 0, 2_000)],
        caveats=[
            "The computer sees only the blue words, and looks for words that are usually found "
            "near them."
        ],
        table=puzzle.guesses,
        method="Words are ranked by the cosine of their contexts with those in the clues so far.",
        code=snippets.script(
            snippets.open_corpus(corpus),
            f"space = {snippets.call(build, corpus, 'counts', window=2)}",
            f"{snippets.call(guess_word, counts, word)}.guesses",
        ),
    )


def window_frames(corpus: Corpus, table: pd.DataFrame, reach: int | None) -> list[str]:
    """The empty table, a frame for each word of the text, and the finished table."""
    if not reach:
        table = table.set_axis([f"d{i + 1}" for i in range(table.shape[1])], axis=1)
    largest = table.to_numpy().max()
    title = "Words × context words" if reach else "Words × documents <i>a sentence each</i>"

    def frame(
        counts: pd.DataFrame, said: str, at: Window | None = None, cells: Collection[Cell] = ()
    ) -> str:
        styles = {at.center: "center"} | dict.fromkeys(at.around, "near") if at else {}
        lines = [
            sentence(corpus.tokens(i), styles, start, "" if reach else f"d{i + 1}")
            for i, start in enumerate(corpus.sentence_starts[:-1].tolist())
        ]
        heat = matrix(counts, largest=largest, marked=cells)
        text = panel("Text", *lines, box("said", said), style="text")
        return box("row", text, panel(title, heat))

    frames = [frame(table * 0, "Every count starts at zero.")]
    for at, counts, cells in tally(corpus, table, reach):
        center, *near = (corpus.words[i] for i in corpus.ids[[at.center, *at.around]])
        under = " ".join(word(w, "near") for w in near) if reach else f"d{at.sentence + 1}"
        said = f"In the row of {word(center, 'center')}, add 1 under {under}"
        frames.append(frame(counts, said if cells else "This word stands alone.", at, cells))
    return [*frames, frame(table, "Press Play to see it counted.")]


def clue_frames(puzzle: Puzzle, answer: str | None) -> list[str]:
    """One more line in each frame, beside the best guesses from the lines so far."""
    lines = [
        sentence(
            [token or answer or "?????" for token in tokens],
            dict.fromkeys(around, "near") | {i: "center" for i, t in enumerate(tokens) if not t},
        )
        for tokens, around in puzzle.clues
    ]
    frames = []
    for n in range(1, len(lines) + 1):
        best = puzzle.guesses[puzzle.guesses["clues"] == n]
        ranking = bars(
            best["word"].tolist(), best["similarity"], puzzle.guesses["similarity"].max()
        )
        guesses = ranking if len(best) else box("said", "No word shares these contexts yet.")
        clues = panel(f"Clue {n} of {len(lines)}", *lines[:n], style="wide")
        frames.append(
            box("row", clues, panel("Words with such neighbors <i>by cosine</i>", guesses))
        )
    return frames
