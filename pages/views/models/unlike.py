"""Models: the words that a text uses most unlike a larger model."""

import streamlit as st

from pages.figures import basic
from pages.ui import controls, jobs, output, selection, widgets
from pages.ui.result import Chart, Quotations, Result
from pages.ui.text import md
from pages.views.models.build import base_picker
from semantics.corpus.concordance import quotations
from semantics.models.adapted import unlike_base
from semantics.models.methods import build, estimate
from server import snippets
from server.hosting import hosting
from server.job import check_fits


def show() -> Result:
    with (row := widgets.row()):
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
    with row:
        word = controls.select("Read the lines of", table["word"].tolist(), "word", width=200)
    lines = jobs.compute("Finding lines", quotations, corpus, word, 5)
    figure = basic.bars(table["word"].tolist(), table["gap"], "Distance from the larger model")
    neighbors = "\n".join(
        f"- **{md(word)}** is near {md(here)}. :gray[In the larger model: {md(there)}.]"
        for word, here, there in table[["word", "here", "there"]].to_numpy()
    )
    output.uses(corpus, base)
    adapt = snippets.call(build, corpus, "adapted", base=snippets.Name("base"), min_count=3)
    return Result(
        title=f"Words that {corpus.name} uses most unlike {base.name}",
        finding=f"The use of **{md(table['word'].iloc[0])}** in {md(corpus.name)} lies farthest "
        f"from its vector in {md(base.name)}.",
        pictures=[
            Chart(figure, "How far each word's use lies from its vector in the larger model")
        ],
        caveats=[
            "A bar is that distance, beyond what so few uses would explain. Some words top this "
            "list in any text, so read their lines before you draw a conclusion."
        ],
        quotations=[Quotations(f"Uses of **{md(word)}**", lines)],
        table=table,
        headers={"gap": "Distance", "here": "Near in this text", "there": "Near in the model"},
        method="Each word's contexts were averaged in the larger model (à la carte: Khodak "
        "et al. 2018), and compared with the word's own vector there.",
        code=snippets.script(
            snippets.open_corpus(corpus),
            snippets.open_space(base, "base"),
            f"space = {adapt}",
            snippets.call(unlike_base, space, n, least=least),
        ),
        beside=lambda: st.markdown(neighbors),
    )
