"""Neighbors: two words against random pairs, and typed lists."""

import pandas as pd
import streamlit as st

from pages.figures import basic
from pages.ui import controls, output, state
from pages.ui.query import words_in
from pages.ui.text import listed, md
from pages.views.neighbors import answers
from semantics.analysis.words.examples import example_words
from semantics.analysis.words.similarity import (
    compare_words,
    odd_one_out,
    random_similarities,
    rank_words,
    tied_words,
)
from semantics.space import Space
from server import snippets

_ODD = ("breakfast", "lunch", "dinner", "supper", "meal", "guitar")


def two_words(space: Space, measure: str, word: str, other: str) -> None:
    code = snippets.on_space(space, compare_words, space, word, other, measure=measure)
    table = compare_words(space, word, other, measure=measure)
    table, code = answers.as_shown(table, code, measure)
    value, beats = table.iloc[0, 2], table["beats"][0]
    spread = state.cached(random_similarities, space, measure)
    spread = abs(spread) if "distance" in table else spread
    scores = space.scores(space.vector(word), measure)
    place = other in space and answers.place(space, other, scores, space.known_rows(word))
    score = f"are **{value:.3f}** apart" if "distance" in table else f"score **{value:.3f}**"
    share = "over 99.9%" if beats > 0.999 else f"{beats:.1%}"
    ranks = f" Among the neighbors of {md(word)}, {md(other)} ranks {place}." if place else ""
    st.markdown(
        f"**{md(word)}** and **{md(other)}** {score}, nearer than {share} of random pairs "
        f"(gray).{ranks}"
    )
    figure = basic.histogram(spread, value, f"{word} – {other}", answers.name(measure), "Pairs")
    output.chart(figure, "The pair's similarity against those of random pairs")
    st.caption(f"A sample of {len(spread):,} pairs from the whole vocabulary.")
    output.share("pair", table, figure, code, title=f"{word} and {other} against random pairs")


def rank(space: Space, measure: str, word: str) -> None:
    example = [*space.neighbors(word, 3)["word"], *state.cached(example_words, space, 4)[1:]]
    typed = controls.text("Words to rank", ", ".join(dict.fromkeys(example)), "list")
    words = words_in(space, typed)
    table = rank_words(space, word, words, measure=measure)
    if len(best := tied_words(table)) > 1:
        st.markdown(f"It is a tie: **{listed(best)}** are equally near to **{md(word)}**.")
    else:
        st.markdown(f"Of these, **{md(best[0])}** is nearest to **{md(word)}**.")
    code = snippets.on_space(space, rank_words, space, word, words, measure=measure)
    title = f"Words by nearness to {word}"
    _bars(*answers.as_shown(table, code, measure), answers.name(measure), title)


def odd(space: Space, measure: str) -> None:
    example = list(_ODD)
    if not all(word in space for word in example):
        first = state.cached(example_words, space)[0]
        near = space.neighbors(first, 2_000)["word"].tolist()
        example = [first, *near[:3], *near[3:][-1:]]
    words = words_in(space, controls.text("Words", ", ".join(example), "odd"))
    table = odd_one_out(space, words, measure=measure)
    if len(last := tied_words(table, -1)) == len(table):
        st.markdown("There is no odd one out: each is equally like the rest.")
    elif len(last) > 1:
        st.markdown(f"It is a tie: **{listed(last)}** are equally unlike the rest.")
    else:
        st.markdown(f"The odd one out is **{md(last[0])}**: it is least like the rest.")
    code = snippets.on_space(space, odd_one_out, space, words, measure=measure)
    axis = f"{answers.name(measure)}, averaged over the other words"
    _bars(*answers.as_shown(table, code, measure), axis, "The odd one out")


def _bars(table: pd.DataFrame, code: str, axis: str, title: str) -> None:
    figure = basic.bars(table["word"].tolist(), table.iloc[:, 1], axis, digits=".3f")
    output.chart(figure, "The listed words, by similarity")
    output.share("ranking", table, figure, code, title=title)
