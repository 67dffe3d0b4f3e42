"""Neighbors: two words against random pairs, and typed lists."""

import pandas as pd
import streamlit as st

from pages.ui import output, state, widgets
from pages.ui.text import md
from semantics.analysis.words.examples import example_words
from semantics.analysis.words.similarity import (
    compare_words,
    odd_one_out,
    random_similarities,
    rank_words,
)
from semantics.measures import MEASURES
from semantics.plots import basic
from semantics.space import Space
from semantics.web import snippets

_ODD = ("breakfast", "lunch", "dinner", "supper", "meal", "guitar")


def other_word(space: Space) -> str:
    other = st.session_state["other"]
    widgets.require(space, other=other)
    return other


def two_words(space: Space, word: str, measure: str) -> None:
    other = other_word(space)
    table = compare_words(space, word, other, measure=measure)
    value, beats, rank = (table[column][0] for column in ("similarity", "beats", "rank"))
    place = f" It is neighbor number {rank:,}." if pd.notna(rank) else ""
    st.markdown(
        f"**{md(word)}** and **{md(other)}** score **{value:.3f}**, nearer than {beats:.1%} of "
        f"random pairs (gray).{place}"
    )
    spread = state.cached(
        ("random", space.key, measure), lambda: random_similarities(space, measure)
    )
    figure = basic.histogram(spread, value, f"{word} – {other}", _axis(measure), "Random pairs")
    output.chart(figure, "The pair's similarity against those of random pairs")
    st.caption(f"A sample of {len(spread):,} pairs from the whole vocabulary.")
    code = snippets.on_space(space, compare_words, space, word, other, measure=measure)
    output.share("pair", table, figure, code)


def rank(space: Space, word: str, measure: str) -> None:
    example = ", ".join([*space.neighbors(word, 3)["word"], *example_words(space, 4)[1:]])
    words = widgets.words_in(space, widgets.text("Words to rank", example, "list"))
    table = rank_words(space, word, words, measure=measure)
    st.markdown(f"Of these, **{md(table['word'][0])}** is nearest to **{md(word)}**.")
    _bars(
        table,
        _axis(measure),
        snippets.on_space(space, rank_words, space, word, words, measure=measure),
    )


def odd(space: Space, _word: str, measure: str) -> None:
    example = list(_ODD)
    if not all(word in space for word in example):
        first = example_words(space)[0]
        near = space.neighbors(first, 2_000)["word"].tolist()
        example = [first, *near[:3], *near[3:][-1:]]
    words = widgets.words_in(space, widgets.text("Words", ", ".join(example), "odd"))
    table = odd_one_out(space, words, measure=measure)
    st.markdown(f"The odd one out is **{md(table['word'].iloc[-1])}**: it is least like the rest.")
    code = snippets.on_space(space, odd_one_out, space, words, measure=measure)
    _bars(table, f"{_axis(measure)}, averaged over the other words", code)


def _bars(table: pd.DataFrame, title: str, code: str) -> None:
    figure = basic.bars(table["word"].tolist(), table["similarity"], title, digits=".3f")
    output.chart(figure, "The listed words, by similarity")
    output.share("ranking", table, figure, code)


def _axis(measure: str) -> str:
    return "Minus the Euclidean distance" if measure == "euclidean" else MEASURES[measure]
