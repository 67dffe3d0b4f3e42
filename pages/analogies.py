"""a is to b as c is to what? And free sums of words."""

import numpy as np
import pandas as pd
import streamlit as st

from pages.figures import basic
from pages.ui import controls, output, selection, state, widgets
from pages.ui.query import explain
from pages.ui.result import Ranking
from pages.ui.text import listed, md
from pages.views.neighbors import answers
from pages.views.neighbors.figures import analogy_arrows
from semantics import limits
from semantics.analysis.words.arithmetic import arithmetic, parse, sum_scores
from semantics.analysis.words.examples import example_analogy
from semantics.analysis.words.similarity import tied_words
from semantics.analysis.words.typed import split_pairs
from semantics.errors import InputError
from semantics.measures import ANALOGY_METHODS
from semantics.space import Space
from server import snippets


def answer(space: Space, question: str, scores: np.ndarray, inputs: list[int]) -> pd.DataFrame:
    """The best words, under a heading that ends in the winner."""
    table = space.ranked(scores, 10, inputs)
    if table.empty:
        raise InputError("The model has no other words to answer with. Build one from more text.")
    best = tied_words(table)
    tie = " and more (a tie)" if len(best) > 3 else " (a tie)" * (len(best) > 1)
    st.markdown(f"#### {question} :primary[{listed(best[:3])}]{tie}")
    return table


def verdict(space: Space, scores: np.ndarray, inputs: list[int], expected: str) -> None:
    """What wins if the question's own words may answer, and where the expected word ranks."""
    best = tied_words(space.ranked(scores, 4))
    wins = "the winner is" if len(best) == 1 else "there is a tie between"
    line = f"If the question's own words may answer, {wins} **{listed(best[:3])}**"
    line += " and more." if len(best) > 3 else "."
    if expected.strip():
        with output.problems():
            if expected not in space and len(space.terms(expected)) > 1:
                raise InputError(
                    f"“{expected[:60]}” is not one word of this model, so it cannot be an answer."
                )
            place = answers.place(space, expected, scores, inputs)
            among = np.count_nonzero(space.norms) - len(set(inputs))
            place = f"ranks **{place}** of {among:,}" if place else "is in the question"
            line = f"The expected word, **{md(expected)}**, {place}. {line}"
    st.markdown(line)
    output.small_corpus_note(space, "analogies")


def analogy(space: Space, example: tuple[str, str, str, str]) -> None:
    with widgets.row():
        a = controls.text("A", example[0], "a", width=150)
        b = controls.text("is to B", example[1], "b", width=150)
        c = controls.text("as C is to …", example[2], "c", width=150)
        usual = example[3] if (a, b, c) == example[:3] else ""
        expected = controls.text("Expected (optional)", usual, "expected", width=150)
        with st.popover("Options", icon=":material/tune:"):
            method = controls.choice(
                "Method",
                ANALOGY_METHODS,
                "method",
                help="3CosAdd finds the word nearest to B − A + C. 3CosMul multiplies the three "
                "cosines, so that no single one dominates. Pair direction only asks that the arrow "
                "from C be parallel to the one from A to B.",
            )
            more = controls.text(
                "More example pairs",
                "",
                "pairs",
                lines=3,
                placeholder="boy girl\nbrother sister",
                help="One pair on each line. Their average defines the relation.",
            )
    pairs = [(a, b), *split_pairs(more)]
    if len(pairs) > limits.LIST_WORDS:
        raise InputError(f"Give at most {limits.LIST_WORDS:,} example pairs.")
    explain(space, *(word for pair in pairs for word in pair), c)
    firsts, seconds = ([pair[i] for pair in pairs] if more.strip() else (a, b)[i] for i in (0, 1))
    scores, inputs = space.analogy_scores(firsts, seconds, c, method)
    if all(np.array_equal(space.vector(x), space.vector(y)) for x, y in pairs):
        st.info(f"A and B are the same, so there is no relation: this only looks near {md(c)}.")
    table = answer(space, f"{md(a)} is to {md(b)} as {md(c)} is to", scores, inputs)
    if len(pairs) > 1:
        st.caption(f"The relation is the average of {len(pairs)} pairs: see Options.")
    verdict(space, scores, inputs, expected)
    left, right = st.columns([3, 2], gap="medium")
    with left:
        width = min(output.chart_width(), 440)
        figure, cosine = analogy_arrows(space, pairs, c, table["word"][:3].tolist(), width)
        output.chart(figure, "The example pairs and the answer, as arrows")
        st.caption(
            "Parallel arrows mean the same relation. This is their most flattering angle: in the "
            f"full space, their cosine is {cosine:.2f}."
        )
    with right:
        st.caption(f"Answers by {ANALOGY_METHODS[method]}. Click one to ask about it.")
        Ranking(table, "answer", sets="c").draw()
    code = snippets.on_space(space, "space.analogy", firsts, seconds, c, method=method)
    output.share("analogy", table, figure, code, title=f"{a} is to {b} as {c} is to …")


def free_sum(space: Space, example: tuple[str, str, str, str]) -> None:
    a, b, c, _ = example
    capitals = all(word in space for word in ("paris", "france", "italy"))
    with widgets.row():
        opening = "paris - france + italy" if capitals else f"{b} - {a} + {c}"
        about = "Weights, parentheses and an expected word work too: 0.5 (king + queen) = ruler"
        text = controls.text("Sum", opening, "sum", help=about, width=420)
        expected = controls.text("Expected (optional)", "", "result", width=150).strip()
    read = parse(text, space.index)
    if expected and read.expected and expected.lower() != read.expected.lower():
        raise InputError("The word after = differs from the one under Expected. Clear one of them.")
    explain(space, *(word for _, word in read.terms))
    scores, inputs = sum_scores(space, text)
    table = answer(space, f"{md(read)} ≈", scores, inputs)
    verdict(space, scores, inputs, expected or read.expected)
    figure = basic.bars(table["word"].tolist(), table["similarity"], "Cosine with the sum")
    output.chart(figure, "The words nearest to the sum")
    code = snippets.on_space(space, arithmetic, space, text)
    output.share("sum", table, figure, code, title=f"Words near {read}")


space = selection.model()
show = analogy if controls.view("Analogy", "Arithmetic") == "Analogy" else free_sum
show(space, state.cached(example_analogy, space))
