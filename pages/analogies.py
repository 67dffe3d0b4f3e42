"""a is to b as c is to what? And free sums of words."""

import numpy as np
import streamlit as st

from pages.ui import output, state, widgets
from pages.ui.text import md
from semantics.analysis.words.arithmetic import arithmetic, sum_scores
from semantics.analysis.words.examples import example_analogy, split_pairs
from semantics.measures import ANALOGY_METHODS
from semantics.plots import basic
from semantics.plots.analogy import analogy_arrows
from semantics.space import Space
from semantics.web import snippets


def verdict(space: Space, scores: np.ndarray, inputs: list[int], expected: str) -> None:
    """What wins if the question's own words may answer, and where the expected word ranks."""
    best = space.ranked(scores, 1)["word"][0]
    line = f"If the question's own words may answer, the winner is **{md(best)}**."
    if expected.strip():
        with output.problems():
            rank = space.rank(expected, scores, inputs)
            place = f"ranks **{rank:,}** of {len(space.words):,}" if rank else "is in the question"
            line = f"The expected word, **{md(expected)}**, {place}. {line}"
    st.markdown(line)
    output.small_corpus_note(space, "analogies")


def analogy(space: Space, example: tuple[str, str, str, str]) -> None:
    with widgets.row():
        a = widgets.text("A", example[0], "a", width=150)
        b = widgets.text("is to B", example[1], "b", width=150)
        c = widgets.text("as C is to …", example[2], "c", width=150)
        usual = example[3] if (a, b, c) == example[:3] else ""
        expected = widgets.text("Expected (optional)", usual, "expected", width=150)
        with st.popover("Options", icon=":material/tune:"):
            method = widgets.choice(
                "Method",
                ANALOGY_METHODS,
                "method",
                help="3CosAdd finds the word nearest to B − A + C. 3CosMul multiplies the three "
                "cosines, so that no single one dominates. Pair direction only asks that the arrow "
                "from C be parallel to the one from A to B.",
            )
            more = widgets.text(
                "More example pairs",
                "",
                "pairs",
                lines=3,
                placeholder="boy girl\nbrother sister",
                help="One pair on each line. Their average defines the relation.",
            )
    widgets.require(space, a=a, b=b, c=c)
    pairs = [(a, b), *split_pairs(more)]
    firsts, seconds = ([pair[i] for pair in pairs] if more.strip() else (a, b)[i] for i in (0, 1))
    scores, inputs = space.analogy_scores(firsts, seconds, c, method)
    table = space.ranked(scores, 10, inputs)
    if table.empty:
        st.info("The model has no other words to answer with. Build one from more text.")
        return

    st.markdown(f"#### {md(a)} is to {md(b)} as {md(c)} is to :primary[{md(table['word'][0])}]")
    verdict(space, scores, inputs, expected)
    left, right = st.columns([3, 2], gap="medium")
    with left:
        width = min(output.chart_width(), 580)
        figure, cosine = analogy_arrows(space, pairs, c, table["word"][:3].tolist(), width)
        output.chart(figure, "The example pairs and the answer, as arrows")
        st.caption(
            "Parallel arrows mean the same relation. This is their most flattering angle: in the "
            f"full space, their cosine is {cosine:.2f}."
        )
    with right:
        st.caption(f"Answers by {ANALOGY_METHODS[method]}. Click one to ask about it.")
        widgets.ranking(table, "answer", sets="c")
    code = snippets.on_space(space, "space.analogy", firsts, seconds, c, method=method)
    output.share("analogy", table, figure, code)


def free_sum(space: Space, example: tuple[str, str, str, str]) -> None:
    a, b, c, _ = example
    capitals = all(word in space for word in ("paris", "france", "italy"))
    with widgets.row():
        opening = "paris - france + italy" if capitals else f"{b} - {a} + {c}"
        about = "Words with + and -. Weights and parentheses work too: 0.5 * (king + queen)"
        text = widgets.text("Sum", opening, "sum", help=about, width=420)
        expected = widgets.text("Expected (optional)", "", "result", width=150)
    scores, inputs = sum_scores(space, text)
    table = space.ranked(scores, 10, inputs)
    figure = basic.bars(table["word"].tolist(), table["similarity"], "Cosine with the sum")
    if len(table):
        st.markdown(f"#### {md(text)} ≈ :primary[{md(table['word'][0])}]")
        output.chart(figure, "The words nearest to the sum")
    verdict(space, scores, inputs, expected)
    output.share("sum", table, figure, snippets.on_space(space, arithmetic, space, text))


space = state.space()
show = analogy if widgets.view("Analogy", "Arithmetic") == "Analogy" else free_sum
show(space, state.cached(("example analogy", space.key), lambda: example_analogy(space)))
