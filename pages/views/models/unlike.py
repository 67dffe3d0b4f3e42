"""Models: the words that a text uses most unlike a larger model."""

import streamlit as st

from pages.figures import basic
from pages.ui import controls, jobs, output, selection, widgets
from pages.ui.text import md
from pages.views.models.common import base_picker
from semantics.corpus.concordance import quotations
from semantics.models.adapted import unlike_base
from semantics.models.methods import build, estimate
from server import snippets
from server.hosting import hosting
from server.job import check_fits


def show() -> None:
    with widgets.row():
        corpus, base = selection.text(clears=["word"]), base_picker(needed=True)
        n = controls.slider("Words", "n", 5, 50, 15, width=160, clears=["word"])
        least = controls.steps(
            "Least uses", (3, 5, 10, 20, 50, 100), "least", 10, width=160, clears=["word"]
        )
    assert base is not None
    cost = check_fits(estimate(corpus, "adapted", base=base, limits=hosting().limits))
    label = f"Reading {corpus.name} through {base.name}"
    space = jobs.compute(label, build, corpus, "adapted", base=base, min_count=3, **cost)
    table = jobs.compute(label, unlike_base, space, n, least=least)

    title = f"Words that {corpus.name} uses most unlike {base.name}"
    figure = basic.bars(table["word"].tolist(), table["gap"], "Distance from the larger model")
    left, right = st.columns([2, 3])
    with left:
        output.chart(figure, title)
    with right:
        st.markdown(
            "\n".join(
                f"- **{md(word)}** is near {md(here)}. :gray[In the larger model: {md(there)}.]"
                for word, here, there in table[["word", "here", "there"]].to_numpy()
            )
        )
    st.caption(
        f"A bar is how far a word’s use in {md(corpus.name)} lies from its vector in "
        f"{md(base.name)}, beyond what so few uses would explain. Some words top this list in any "
        "text, so read their lines before you draw a conclusion."
    )
    word = controls.select("Read the lines of", table["word"].tolist(), "word", width=280)
    output.corpus_lines(jobs.compute("Finding lines", quotations, corpus, word, 5))

    output.uses(corpus, base)
    adapt = snippets.call(build, corpus, "adapted", base=snippets.Name("base"), min_count=3)
    code = snippets.script(
        snippets.open_corpus(corpus),
        snippets.open_space(base, "base"),
        f"space = {adapt}",
        snippets.call(unlike_base, space, n, least=least),
    )
    output.share("unusual-uses", table, figure, code, title=title)
