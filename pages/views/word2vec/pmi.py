"""word2vec: the matrix of counts that skip-gram factorizes without ever building it."""

import streamlit as st

from pages.ui import controls, jobs, output, selection, state, widgets
from pages.views.learn import inputs
from pages.views.learn.figures import charts
from semantics.lessons.training import factorizes, shifted_pmi
from semantics.models.methods import build
from server import snippets

_QUICK = 200_000  # words; a longer text is trained on only when asked


def show() -> None:
    fits = factorizes(state.workspace().model(selection.model_key()))
    with widgets.row():
        sources = ["The active model"] * fits + ["A sample", "My corpus"]
        source = controls.choice("Skip-gram from", sources, "from")
        corpus = selection.text() if source == "My corpus" else None
        about = "PMI from few meetings is noisy. Counts are weighted by distance, as in training."
        least = inputs.slider("Least count of a pair", "least", 1, 20, 3, help=about)
    if source == "The active model":
        space = selection.model()
        start = snippets.open_space(space)
    else:
        corpus = corpus or state.sample("lee")
        button = "Train skip-gram on it" if len(corpus.ids) >= _QUICK else None
        label = f"Training skip-gram on {corpus.name}"
        space = jobs.compute(label, build, corpus, "skipgram", button=button)
        start = snippets.build_space(space)
    output.uses(space)
    pairs = jobs.compute("Counting pairs", shifted_pmi, space, least)
    settings = space.recipe["settings"]
    k, alpha = settings["negatives"], settings["smoothing"]
    figure = charts.pmi_figure(pairs, k)
    picture, side = st.columns([3, 2], gap="medium")
    with picture:
        output.chart(figure, "Learned dot products against shifted PMI")
    with side:
        spread = (pairs[["dot", "shifted_pmi"]].std() > 1e-9).all()
        r = pairs["dot"].corr(pairs["shifted_pmi"]) if spread else 0
        shown = f"{r:.2f}" if spread else "none"
        st.metric("Correlation", shown, delta_description=f"over {len(pairs):,} pairs")
        st.markdown(
            "Skip-gram never counts. Yet its loss is least when each dot product equals the pair’s "
            f"PMI, shifted by its k = {k} negative samples (Levy and Goldberg, 2014):"
        )
        inputs.formulas([rf"w \cdot c = \ln \frac{{P(w,c)}}{{P(w)\,P_{{{alpha:g}}}(c)}} - \ln {k}"])
        st.markdown(_verdict(r, len(pairs)))
        st.caption(
            "Both sides use natural logarithms and the noise distribution of training. "
            f"{len(figure.data[0].x):,} of the {len(pairs):,} pairs are drawn."
        )
    code = snippets.script(start, snippets.call(shifted_pmi, space, least))
    output.share("shifted-pmi", pairs, figure, code, title="Skip-gram against shifted PMI")


def _verdict(r: float, pairs: int) -> str:
    if pairs < 30:
        return "There are too few pairs to tell whether it does. Lower the count, or use more text."
    if r < 0.7:
        return "This model is far from that. More dimensions or epochs may bring it nearer."
    return "This model comes near that, so it compresses much the same table as SVD does."
