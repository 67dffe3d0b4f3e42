"""a is to b as c is to what? And free sums of words."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from pages.figures import basic, theme
from pages.figures.map import add_arrows, scatter_map
from pages.ui import controls, output, result, selection, state, widgets
from pages.ui.query import explain
from pages.ui.result import Chart, Ranking, Result
from pages.ui.text import listed, md
from semantics import limits
from semantics.analysis.words.arithmetic import arithmetic, parse, sum_scores
from semantics.analysis.words.examples import example_analogy
from semantics.analysis.words.similarity import place, tied_words
from semantics.analysis.words.typed import split_pairs
from semantics.core.similarity import unit_rows
from semantics.errors import InputError
from semantics.measures import ANALOGY_METHODS
from semantics.space import Space
from server import snippets


def analogy(space: Space) -> Result:
    example = state.cached(example_analogy, space)
    with widgets.row():
        a = controls.text("A", example[0], "a", width=150)
        b = controls.text("is to B", example[1], "b", width=150)
        c = controls.text("as C is to …", example[2], "c", width=150)
        usual = example[3] if (a, b, c) == example[:3] else ""
        expected = controls.text("Expected (optional)", usual, "expected", width=150).strip()
        with st.popover("Options", icon=":material/tune:"):
            about = (
                "3CosAdd finds the word nearest to B − A + C. 3CosMul multiplies the three "
                "cosines, so that no single one dominates. Pair direction only asks that the arrow "
                "from C be parallel to the one from A to B."
            )
            method = controls.choice("Method", ANALOGY_METHODS, "method", help=about)
            about = "One pair on each line, as in “boy girl”. Their average defines the relation."
            more = controls.text("More example pairs", "", "pairs", lines=3, help=about)
    pairs = [(a, b), *split_pairs(more)]
    if len(pairs) > limits.LIST_WORDS:
        raise InputError(f"Give at most {limits.LIST_WORDS:,} example pairs.")
    explain(space, *(word for pair in pairs for word in pair), c)
    firsts, seconds = zip(*pairs, strict=True) if len(pairs) > 1 else (a, b)
    scores, inputs = space.analogy_scores(firsts, seconds, c, method)
    table, finding, caveats = _answer(space, scores, inputs, expected)
    if all(np.array_equal(space.vector(x), space.vector(y)) for x, y in pairs):
        finding += f" A and B are the same, so there is no relation: this only looks near {md(c)}."
    if len(pairs) > 1:
        caveats.insert(0, f"The relation is the average of {len(pairs)} pairs.")
    figure, cosine = _arrows(space, pairs, c, table["word"][:3].tolist())
    return Result(
        title=f"{a} is to {b} as {c} is to …",
        finding=f"{md(a)} is to {md(b)} as {md(c)} is to {finding}",
        pictures=[
            Chart(figure, "The example pairs and the answer, as arrows"),
            Ranking(table, "answer", sets="c"),
        ],
        caveats=[
            *caveats,
            f"Scores are by {ANALOGY_METHODS[method]}.",
            "Parallel arrows mean the same relation. They are drawn from the angle at which they "
            f"look most parallel; with all the dimensions, their cosine is {cosine:.2f}.",
        ],
        table=table,
        headers={"similarity": f"Score by {ANALOGY_METHODS[method]}"},
        method=f"Answers are ranked by {ANALOGY_METHODS[method]} on vectors of length 1.",
        code=snippets.on_space(space, "space.analogy", firsts, seconds, c, method=method),
    )


def free_sum(space: Space) -> Result:
    a, b, c, _ = state.cached(example_analogy, space)
    capitals = all(word in space for word in ("paris", "france", "italy"))
    with widgets.row():
        opening = "paris - france + italy" if capitals else f"{b} - {a} + {c}"
        about = (
            "Put spaces around + and -. Weights, parentheses and an expected word work too: "
            "0.5 (king + queen) = ruler"
        )
        text = controls.text("Sum", opening, "sum", help=about, width=420)
        expected = controls.text("Expected (optional)", "", "result", width=150).strip()
    read = parse(text, space.index)
    if expected and read.expected and expected.lower() != read.expected.lower():
        raise InputError("The word after = differs from the one under Expected. Clear one of them.")
    words = [word for _, word in read.terms]
    explain(space, *words)
    if any("-" in word and word not in space for word in words):
        st.caption("A hyphen joins two words here. To subtract, put spaces around it.")
    table, finding, caveats = _answer(space, *sum_scores(space, text), expected or read.expected)
    figure = basic.bars(table["word"].tolist(), table["similarity"], "Cosine with the sum")
    return Result(
        title=f"Words near {read}",
        finding=f"{md(read)} ≈ {finding}",
        pictures=[Chart(figure, "The words nearest to the sum")],
        caveats=caveats,
        table=table,
        method="Vectors of length 1 are added up, and words are ranked by cosine with the sum.",
        code=snippets.on_space(space, arithmetic, space, text),
    )


def _answer(
    space: Space, scores: np.ndarray, inputs: list[int], expected: str
) -> tuple[pd.DataFrame, str, list[str]]:
    """The best words, the end of the finding, and the caveats."""
    table = space.ranked(scores, 10, inputs)
    if table.empty:
        raise InputError("The model has no other words to answer with. Build one from more text.")
    finding = f"{_winners(table)}."
    if expected:
        with output.problems():
            if expected not in space and len(space.terms(expected)) > 1:
                raise InputError(
                    f"“{expected[:60]}” is not one word of this model, so it cannot be an answer."
                )
            rank = place(space, expected, scores, inputs)
            among = np.count_nonzero(space.norms) - len(set(inputs))
            where = f"ranks **{rank}** of {among:,}" if rank else "is in the question"
            finding += f" The expected word, **{md(expected)}**, {where}."
    left_out = (
        "The input words are left out of the ranking. With them, "
        f"{_winners(space.ranked(scores, 4))} would come first."
    )
    output.small_corpus_note(space, "analogies")
    return table, finding, [left_out]


def _winners(table: pd.DataFrame) -> str:
    best = tied_words(table)
    words = f"**{listed(best[:3])}**" + (" and more" if len(best) > 3 else "")
    return f"{words} (a tie)" if len(best) > 1 else words


def _arrows(
    space: Space, pairs: Sequence[tuple[str, str]], c: str, answers: Sequence[str]
) -> tuple[go.Figure, float]:
    """The arrows a → b and c → d, and their cosine in the full space.

    Across is their mean direction, and up is the step from one to the other. That plane shows them
    as nearly parallel as they can be, so the cosine belongs beside it.
    """
    names = [*(word for pair in pairs for word in pair), c, *answers]
    vectors = unit_rows(np.array([space.vector(name) for name in names], float))
    n = 2 * len(pairs)
    a, b = vectors[0:n:2].mean(axis=0), vectors[1:n:2].mean(axis=0)
    given, found = unit_rows(np.array([b - a, vectors[n + 1] - vectors[n]]))
    across = unit_rows((given + found)[None])[0]
    up = vectors[n] + vectors[n + 1] - a - b
    up = unit_rows((up - (up @ across) * across)[None])[0]
    points = vectors @ np.array([across, up]).T

    groups = ["question"] * (n + 1) + ["answer"] + ["runners-up"] * (len(answers) - 1)
    width = min(output.chart_width(), 440)
    chart = scatter_map(points, names, groups=groups, one_scale=False, width=width, height=350)
    add_arrows(chart, points[0:n:2], points[1:n:2], theme.BLUE)
    add_arrows(chart, points[[n]], points[[n + 1]], theme.ORANGE)
    return chart, float(given @ found)


VIEWS = {"Analogy": analogy, "Arithmetic": free_sum}
result.show(VIEWS[controls.view(*VIEWS)](selection.model()))
