"""word2vec: a network small enough to watch, and the PMI that skip-gram approximates."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from pages.figures import theme
from pages.ui import controls, jobs, output, selection, state, widgets
from pages.ui.result import Chart, Result
from pages.ui.text import counted
from pages.views.learn import lesson, network, plane
from pages.views.learn.board import Board
from semantics.lessons.training import (
    TOY_WORLD,
    Training,
    explain_word2vec,
    factorizes,
    shifted_pmi,
    tasks,
)
from semantics.lessons.windows import toy_corpus
from semantics.models.methods import build
from server import snippets

METHODS = {"skipgram": "Skip-gram", "cbow": "CBOW"}
_QUICK_STEPS = 10_000
_QUICK_WORDS = 200_000  # a longer text is trained on only when asked
_MOST_POINTS = 1_500
_TASKS = {
    "skipgram": "Skip-gram learns by guessing each neighbor from the word at the center.",
    "cbow": "CBOW learns by guessing the word at the center from its neighbors.",
}
_HELP = {
    "Negative samples": "How many random words serve as wrong answers for each real context word.",
    "Window": "Words on each side that count as neighbors.",
    "Learning rate": "How far each step moves the vectors.",
    "Random start": "Another number gives other starting vectors and other noise words.",
    "Dimensions": "Numbers in each vector.",
    "Passes before": "Train on the text this many times before the steps that are shown.",
    "Passes": "How many times to go through the text.",
}


def one_step() -> Result:
    text, settings, options = _controls(lesson.sample_text("pets"), "text", 0.3)
    with options:
        settings["dimensions"] = _slider("Dimensions", "dimensions", 2, 5, 3)
        settings["passes"] = _slider("Passes before", "before", 0, 20, 0)
    training = _trained(text, settings)
    softmax = settings["negatives"] is None
    how = "Negative sampling only asks it to tell the real word from a few random ones."
    if softmax:
        how = "Softmax calculates a probability for every word of the vocabulary."
    frames = network.step_frames(training, softmax, settings["learning_rate"])
    return Result(
        title=f"First steps of {METHODS[settings['method']]}",
        finding=f"{_TASKS[settings['method']]} {how}",
        pictures=[Board("The network, one step at a time", frames, milliseconds=1_500)],
        table=training.log,
        method=_method(settings),
        code=_code(text, settings, "log"),
    )


def settling() -> Result:
    text, settings, options = _controls(TOY_WORLD, "world", 0.2)
    with options:
        passes = _slider("Passes", "passes", 5, 60, 60, 5)
    settings |= {"dimensions": 2, "passes": passes, "steps": 0}
    training = _trained(text, settings)
    first, last = training.losses[0], training.losses[-1]
    frames = plane.settling_frames(training)
    return Result(
        title=f"Word vectors after {passes} passes",
        finding=f"In {passes} passes, the loss goes from {first:.2f} to **{last:.2f}**. Press "
        "**Play**, and watch whether words with the same neighbors move together.",
        pictures=[Board("Word vectors moving as they train", frames, milliseconds=200)],
        caveats=["Each word has just two numbers here, so the picture is the vectors themselves."],
        table=training.vectors,
        method=_method(settings),
        code=_code(text, settings, "vectors"),
    )


def cost() -> Result:
    with widgets.row():
        method = controls.choice("Method", METHODS, "method")
        k = _slider("Negative samples", "negatives", 1, 15, 2)
        text = _text(lesson.sample_text("pets"), "text")
        with st.popover("Full scale", icon=":material/tune:"):
            sizes = {n: f"{n:,}" for n in (100, 1_000, 10_000, 50_000, 100_000, 1_000_000)}
            size = controls.steps("Words in the vocabulary", sizes, "vocabulary", 50_000, width=260)
            d = _slider("Dimensions", "d", 50, 500, 100, 50)
    settings: dict[str, Any] = {"method": method, "dimensions": 2, "steps": 1, "negatives": k}
    full, sampled = _trained(text, settings | {"negatives": None}), _trained(text, settings)
    words, step = full.corpus.words, sampled.steps[0]
    both = network.side_by_side(words, full.steps[0], step)
    return Result(
        title=f"The cost of one prediction among {size:,} words",
        finding=f"Softmax scores and moves all {len(words)} rows of C, and sampling moves "
        f"{len(step.prediction.rows)}. With {size:,} words and {d} dimensions, a prediction takes "
        f"{size * d:,} multiplications against {(1 + k) * d:,}, which is "
        f"**{size / (1 + k):,.0f}×** as many.",
        pictures=[Board("One update under each objective", [both])],
        caveats=[
            "Both tables show the same first step. Softmax is slow because it needs a score for "
            "every word."
        ],
        table=sampled.log,
        method=_method(settings),
        code=_code(text, settings, "log"),
    )


def hidden_pmi() -> Result:
    fits = factorizes(state.workspace().model(selection.model_key()))
    with widgets.row():
        sources = [*(["The active model"] if fits else []), "A sample", "My corpus"]
        source = controls.choice("Skip-gram from", sources, "from")
        corpus = selection.text() if source == "My corpus" else None
        about = (
            "PMI is unreliable for pairs that seldom occur together. Counts are weighted by "
            "distance, as in training."
        )
        least = lesson.slider("Minimum count of a pair", "least", 1, 20, 3, help=about)
    if source == "The active model":
        space = selection.model()
        start = snippets.open_space(space)
    else:
        corpus = corpus or state.sample("lee")
        button = "Train skip-gram on it" if len(corpus.ids) >= _QUICK_WORDS else None
        label = f"Training skip-gram on {corpus.name}"
        space = jobs.compute(label, build, corpus, "skipgram", button=button)
        start = snippets.build_space(space)
    output.uses(space)
    pairs = jobs.compute("Counting pairs", shifted_pmi, space, least)
    settings = space.recipe["settings"]
    k, alpha = settings["negatives"], settings["smoothing"]
    spread = (pairs[["dot", "shifted_pmi"]].std() > 1e-9).all()
    r = pairs["dot"].corr(pairs["shifted_pmi"]) if spread else 0
    found = f"correlate with shifted PMI at **{r:.2f}**" if spread else "have no correlation to PMI"
    shown = pairs.head(_MOST_POINTS)

    def theory() -> None:
        st.markdown(
            "Skip-gram never builds a table of counts. Yet it predicts best when each dot "
            f"product equals the pair’s PMI, shifted by its k = {k} negative samples (Levy and "
            "Goldberg, 2014):"
        )
        lesson.formulas([rf"w \cdot c = \ln \frac{{P(w,c)}}{{P(w)\,P_{{{alpha:g}}}(c)}} - \ln {k}"])

    return Result(
        title="Skip-gram against shifted PMI",
        finding=f"The dot products of {counted(len(pairs), 'pair')} {found}. "
        + _verdict(r, len(pairs)),
        pictures=[Chart(_pmi_figure(shown, k), "Learned dot products against shifted PMI")],
        caveats=[f"{len(shown):,} of the pairs are drawn."],
        table=pairs,
        summary=pairs.head(20),
        headers={"dot": "Dot product", "shifted_pmi": "Shifted PMI"},
        method="Pearson's correlation of w · c with PMI − ln k (Levy and Goldberg, 2014), in "
        "natural logarithms and with the noise distribution of training.",
        code=snippets.script(start, snippets.call(shifted_pmi, space, least)),
        beside=theory,
    )


def _verdict(r: float, pairs: int) -> str:
    if pairs < 30:
        return "These are too few pairs to judge by. Lower the count, or use more text."
    if r < 0.7:
        return "This model is far from matching PMI. More dimensions or epochs may bring it nearer."
    return "So this model compresses much the same table as SVD does."


def _pmi_figure(shown: pd.DataFrame, negatives: int) -> go.Figure:
    """Dot products against shifted PMI, with the line on which they would be equal."""
    ends = [shown["shifted_pmi"].min(), shown["shifted_pmi"].max()]
    points = go.Scatter(
        x=shown["shifted_pmi"],
        y=shown["dot"],
        mode="markers",
        name="A word and a context",
        marker={"color": theme.BLUE, "size": 7, "opacity": 0.45},
        hovertext=theme.labels(shown["word"] + ", " + shown["context"]),
        hovertemplate="%{hovertext}<br>shifted PMI %{x:.2f}, dot product %{y:.2f}<extra></extra>",
    )
    line = {"color": theme.ORANGE, "width": 3}
    ideal = go.Scatter(x=ends, y=ends, mode="lines", name="Equal", line=line, hoverinfo="skip")
    return theme.figure(
        [points, ideal],
        height=470,
        xaxis_title=f"Counted: PMI − ln {negatives}",
        yaxis_title="Learned: w · c",
    )


def _method(settings: dict[str, Any]) -> str:
    objective = "the full softmax" if settings["negatives"] is None else "negative sampling"
    return f"A small {METHODS[settings['method']]} network is trained with {objective}."


def _code(text: str, settings: dict[str, Any], field: str) -> str:
    return snippets.script(f"{snippets.call(explain_word2vec, text, **settings)}.{field}")


def _controls(example: str, key: str, rate: float) -> tuple[str, dict[str, Any], Any]:
    """The text, the settings, and the container for a view's further options."""
    with widgets.row():
        method = controls.choice("Method", METHODS, "method")
        objective = controls.choice("Objective", ("Negative sampling", "Full softmax"), "objective")
        text = _text(example, key)
        popover = st.popover("Options", icon=":material/tune:")
    with (options := popover.container(horizontal=True, width=380)):
        softmax = objective == "Full softmax"
        k = _slider("Negative samples", "negatives", 1, 15, 2, disabled=softmax)
        settings = {
            "method": method,
            "negatives": None if softmax else k,
            "window": _slider("Window", "window", 1, 3, 1),
            "learning_rate": _slider("Learning rate", f"{key}_rate", 0.02, 0.5, rate, 0.02),
            "seed": _slider("Random start", "seed", 0, 20, 0),
        }
    return text, settings, options


def _slider(label: str, *args: Any, **more: Any) -> Any:
    return lesson.slider(label, *args, help=_HELP[label], **more)


def _text(example: str, key: str) -> str:
    with st.popover("Edit the text", icon=":material/edit:"), st.container(width=380):
        text = controls.text("Sentences", example, key, lines=8)
    lesson.sentences_from_corpus(key)
    return text


def _trained(text: str, settings: dict[str, Any]) -> Training:
    examples = len(tasks(toy_corpus(text), settings["method"], settings.get("window", 1)))
    if examples * settings.get("passes", 0) < _QUICK_STEPS:
        return state.cached(explain_word2vec, text, **settings)
    return jobs.compute("Training", explain_word2vec, text, **settings)
