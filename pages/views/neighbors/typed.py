"""Neighbors: how alike the words of a typed pair or list are."""

import pandas as pd

from pages.figures import basic
from pages.ui import controls, state, widgets
from pages.ui.query import explain, words_in
from pages.ui.result import Chart, Result
from pages.views.items import as_typed, named
from pages.views.neighbors.shared import NAMES, as_shown, measure_box, pair_boxes, word_box
from semantics.analysis.words import similarity
from semantics.analysis.words.examples import example_words
from semantics.analysis.words.similarity import tied_words
from semantics.space import Space
from server import snippets


def two_words(space: Space) -> Result:
    with widgets.row():
        word, other = pair_boxes(space)
        measure = measure_box(space)
    explain(space, word, other)
    code = snippets.on_space(space, similarity.compare_words, space, word, other, measure=measure)
    table = similarity.compare_words(space, word, other, measure=measure)
    table, code = as_shown(table, code, measure)
    value, beats = table.iloc[0, 2], table["beats"][0]
    spread = state.cached(similarity.random_similarities, space, measure)
    score = f"score **{value:.3f}**"
    if measure == "euclidean":
        spread, score = abs(spread), f"are **{value:.3f}** apart"
    share = "over 99.9%" if beats > 0.999 else f"{beats:.1%}"
    one, two = named(space, word), named(space, other)
    finding = f"**{one}** and **{two}** {score}, nearer than {share} of random pairs."
    scores = space.scores(space.vector(word), measure)
    left_out = space.known_rows(word) + space.hidden_rows()
    if other in space and (place := similarity.place(space, other, scores, left_out)):
        finding += f" Among the neighbors of {one}, {two} has rank {place}."
    pair = f"{word} – {other}" if space.noun == "word" else "These two"
    figure = basic.histogram(spread, value, pair, NAMES[measure], "Random pairs")
    return Result(
        title=f"{word[:60]} and {other[:60]} against random pairs",
        finding=finding,
        pictures=[Chart(figure, "The pair's similarity against those of random pairs")],
        table=table,
        headers={"beats": "Share of random pairs that are less alike"},
        method=f"The pair is compared with {len(spread):,} random pairs from the vocabulary.",
        code=code,
    )


def rank(space: Space) -> Result:
    with widgets.row():
        word, measure = word_box(space), measure_box(space)
    explain(space, word)
    example = [*space.neighbors(word, 3)["word"], *state.cached(example_words, space, 4)[1:]]
    typed = _list(space, f"{space.noun.title()}s to rank", list(dict.fromkeys(example)), "list")
    words = words_in(space, typed)
    table = similarity.rank_words(space, word, words, measure=measure)
    if len(best := tied_words(table)) > 1:
        finding = (
            f"It is a tie: **{named(space, *best)}** are equally near to **{named(space, word)}**."
        )
    else:
        finding = f"Of these, **{named(space, best[0])}** is nearest to **{named(space, word)}**."
    code = snippets.on_space(space, similarity.rank_words, space, word, words, measure=measure)
    axis = f"{NAMES[measure]} with {word[:40]}"
    return _bars(
        f"{space.noun.title()}s by nearness to {word[:80]}",
        finding,
        axis,
        *as_shown(table, code, measure),
    )


def odd(space: Space) -> Result:
    example = ["breakfast", "lunch", "dinner", "supper", "meal", "guitar"]
    if not all(word in space for word in example):
        first = state.cached(example_words, space)[0]
        near = space.neighbors(first, 2_000)["word"].tolist()
        example = [first, *near[:3], *near[3:][-1:]]
    with widgets.row():
        typed, measure = _list(space, f"{space.noun.title()}s", example, "odd"), measure_box(space)
    words = words_in(space, typed)
    table = similarity.odd_one_out(space, words, measure=measure)
    if len(last := tied_words(table, -1)) == len(table):
        finding = "There is no odd one out: each is equally like the rest."
    elif len(last) > 1:
        finding = f"It is a tie: **{named(space, *last)}** are equally unlike the rest."
    else:
        finding = f"The odd one out is **{named(space, last[0])}**: it is least like the rest."
    code = snippets.on_space(space, similarity.odd_one_out, space, words, measure=measure)
    axis = f"{NAMES[measure]}, averaged over the other {space.noun}s"
    return _bars("The odd one out", finding, axis, *as_shown(table, code, measure))


def _bars(title: str, finding: str, axis: str, table: pd.DataFrame, code: str) -> Result:
    figure = basic.bars(table["word"].tolist(), table.iloc[:, 1], axis, digits=".3f")
    pictures, method = [Chart(figure, "The listed words, by similarity")], f"Score: {axis}."
    return Result(
        title=title, finding=finding, pictures=pictures, table=table, method=method, code=code
    )


def _list(space: Space, label: str, example: list[str], key: str) -> str:
    return controls.text(
        label, as_typed(space, example), key, lines=1 if space.noun == "word" else 5
    )
