"""word2vec: the matrix of counts that skip-gram factorizes without ever building it."""

import streamlit as st

from pages.ui import jobs, output, state, widgets
from pages.ui.text import md
from pages.views.learn import inputs
from semantics.lessons.factorization import factorizes, shifted_pmi
from semantics.models.methods import build
from semantics.plots.lessons import charts
from semantics.web import snippets


def show() -> None:
    active = state.space() if state.model_key() else None
    sources = ["The active model"] * bool(active and factorizes(active)) + ["A sample", "My corpus"]
    with widgets.row():
        source = widgets.choice("Skip-gram from", sources, "from")
        corpus = state.sample("lee") if source == "A sample" else None
        if source == "My corpus":
            corpus = widgets.corpus_picker()
        about = "PMI from few meetings is noisy. Counts are weighted by distance, as in training."
        least = inputs.slider("Least count of a pair", "least", 1, 20, 3, help=about)
    if corpus is None:
        assert active is not None
        space = active
    else:
        space = jobs.result(
            ("lesson-skipgram", corpus.key),
            f"Training skip-gram on {corpus.name}",
            lambda progress: build(corpus, "skipgram", progress=progress),
            button="Train skip-gram on it" if len(corpus.ids) >= inputs.QUICK else None,
        )
    assert space.corpus is not None
    pairs = inputs.from_corpus(
        space.corpus,
        ("shifted-pmi", space.key, least),
        "Counting pairs",
        lambda progress: shifted_pmi(space, least, progress=progress),
    )
    settings = space.recipe["settings"]
    k, alpha = settings["negatives"], settings["smoothing"]
    figure = charts.pmi_figure(pairs, k)
    picture, side = st.columns([3, 2], gap="medium")
    with picture:
        output.chart(figure, "Learned dot products against shifted PMI")
    with side:
        spread = (pairs[["dot", "shifted_pmi"]].std() > 1e-9).all()
        r = f"{pairs['dot'].corr(pairs['shifted_pmi']):.2f}" if spread else "none"
        st.metric("Correlation", r, delta_description=f"over {len(pairs):,} pairs")
        st.markdown(
            "Skip-gram never counts. Yet its loss is least when each dot product equals the pair’s "
            f"PMI, shifted by its k = {k} negative samples (Levy and Goldberg, 2014):"
        )
        inputs.formulas([rf"w \cdot c = \ln \frac{{P(w,c)}}{{P(w)\,P_{{{alpha:g}}}(c)}} - \ln {k}"])
        st.markdown(
            f"So it compresses nearly the same table as SVD does. With {settings['dimensions']} "
            "dimensions and limited training, the fit is only approximate."
        )
        st.caption(
            f"{md(space.name)}. Both sides use natural logarithms and the noise distribution of "
            f"training. {len(figure.data[0].x):,} of {len(pairs):,} pairs are drawn."
        )
    start = snippets.open_space(space) if corpus is None else snippets.build_space(space)
    output.share(
        "shifted-pmi",
        pairs,
        figure,
        snippets.script(start, snippets.call(shifted_pmi, space, least)),
    )
