"""word2vec: a network small enough to watch."""

from typing import Any

import streamlit as st

from pages.figures import basic
from pages.ui import controls, jobs, output, state, widgets
from pages.views.learn import inputs
from pages.views.learn.board import board
from pages.views.learn.figures import charts
from pages.views.learn.figures.network import side_by_side, step_frames
from pages.views.learn.figures.plane import settling_frames
from semantics.lessons.training import TOY_WORLD, Training, explain_word2vec, tasks
from semantics.lessons.windows import toy_corpus
from server import snippets

METHODS = {"skipgram": "Skip-gram", "cbow": "CBOW"}
_QUICK_STEPS = 10_000
_TASKS = {
    "skipgram": "Skip-gram learns by guessing each neighbor from the word at the center.",
    "cbow": "CBOW learns by guessing the word at the center from its neighbors.",
}
_HELP = {
    "Negative samples": "Random words to push away for each real one.",
    "Window": "Words on each side that count as neighbors.",
    "Learning rate": "How far each step moves the vectors.",
    "Random start": "Another number gives other starting vectors and other noise words.",
    "Dimensions": "Numbers in each vector.",
    "Passes before": "Train on the text this many times before the steps that are shown.",
    "Passes": "How many times to go through the text.",
}


def one_step() -> None:
    text, settings, options = _controls(inputs.sample_text("pets"), "text", 0.3)
    with options:
        settings["dimensions"] = _slider("Dimensions", "dimensions", 2, 5, 3)
        settings["passes"] = _slider("Passes before", "before", 0, 20, 0)
    training = _trained(text, settings)
    softmax = settings["negatives"] is None
    how = (
        "Softmax scores every word as the answer."
        if softmax
        else "Negative sampling only asks it to tell the real word from a few random ones."
    )
    st.markdown(f"{_TASKS[settings['method']]} {how}")
    frames = step_frames(training, softmax, settings["learning_rate"])
    board("step", "The network, one step at a time", *frames, milliseconds=1_500)
    log = training.log
    code = snippets.script(f"{snippets.call(explain_word2vec, text, **settings)}.log")
    losses, title = log["loss"].tolist(), f"First steps of {METHODS[settings['method']]}"
    output.share("steps", log, lambda: basic.loss_curve(losses), code, title=title)


def settling() -> None:
    text, settings, options = _controls(TOY_WORLD, "world", 0.2)
    with options:
        passes = _slider("Passes", "passes", 5, 60, 60, 5)
    settings |= {"dimensions": 2, "passes": passes, "steps": 0}
    training = _trained(text, settings)
    first, last = training.losses[0], training.losses[-1]
    st.markdown(
        "Each word has just two numbers here, so the picture is the vectors themselves. They start "
        f"at random. Press **Play**: the loss goes from {first:.2f} to {last:.2f}. Watch whether "
        "words with the same neighbors drift together."
    )
    board(
        "settling",
        "Word vectors moving as they train",
        *settling_frames(training),
        milliseconds=200,
    )
    code = snippets.script(f"{snippets.call(explain_word2vec, text, **settings)}.vectors")
    vectors, title = training.vectors, f"Word vectors after {passes} passes"
    output.share("vectors", vectors, lambda: charts.points_figure(vectors), code, title=title)


def cost() -> None:
    example = inputs.sample_text("pets")
    with widgets.row():
        method = controls.choice("Method", METHODS, "method")
        k = _slider("Negative samples", "negatives", 1, 15, 2)
        text = _text(example, "text")
    settings: dict[str, Any] = {"method": method, "dimensions": 2, "steps": 1}
    full, sampled = (_trained(text, settings | {"negatives": n}) for n in (None, k))
    st.markdown(
        "The same first step under both objectives. Softmax divides by a sum over the whole "
        f"vocabulary, so all {len(full.corpus.words)} rows of C are scored and moved. Sampling "
        f"touches {len(sampled.steps[0].prediction.rows)}."
    )
    board(
        "cost",
        "One update under each objective",
        side_by_side(full.corpus.words, full.steps[0], sampled.steps[0]),
    )

    with widgets.row():
        sizes = {n: f"{n:,}" for n in (100, 1_000, 10_000, 50_000, 100_000, 1_000_000)}
        label = "At full scale: words in the vocabulary"
        size = controls.steps(label, sizes, "vocabulary", 50_000, width=260)
        d = _slider("Dimensions", "d", 50, 500, 100, 50)
    rows = size, 1 + k
    with st.container(horizontal=True):
        for name, n in zip(("Full softmax", "Negative sampling"), rows, strict=True):
            st.metric(
                f"{name}: multiplications per prediction",
                f"{n * d:,}",
                delta_description=f"{n:,} rows × {d}",
            )
        st.metric("Softmax costs", f"{rows[0] / rows[1]:,.0f}× as much")
    code = snippets.script(f"{snippets.call(explain_word2vec, text, negatives=k, **settings)}.log")
    names = ["Full softmax", "Negative sampling"]
    output.share(
        "step",
        sampled.log,
        lambda: basic.bars(names, [n * d for n in rows], "Multiplications", digits=","),
        code,
        title=f"The cost of one prediction among {size:,} words",
    )


def _controls(example: str, key: str, rate: float) -> tuple[str, dict[str, Any], Any]:
    """The text, the settings, and the container for a view's further options."""
    with widgets.row():
        method = controls.choice("Method", METHODS, "method")
        objective = controls.choice("Objective", ("Negative sampling", "Full softmax"), "objective")
        text = _text(example, key)
        options = st.popover("Options", icon=":material/tune:").container(
            horizontal=True, width=380
        )
    with options:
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
    return inputs.slider(label, *args, help=_HELP[label], **more)


def _text(example: str, key: str) -> str:
    with st.popover("Edit the text", icon=":material/edit:"), st.container(width=380):
        text = controls.text("Sentences", example, key, lines=8)
    inputs.sentences_from_corpus(key)
    return text


def _trained(text: str, settings: dict[str, Any]) -> Training:
    examples = len(tasks(toy_corpus(text), settings["method"], settings.get("window", 1)))
    if examples * settings.get("passes", 0) < _QUICK_STEPS:
        return state.cached(explain_word2vec, text, **settings)
    return jobs.compute("Training", explain_word2vec, text, **settings)
