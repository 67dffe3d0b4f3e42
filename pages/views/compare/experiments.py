"""Compare: experiments that build several models."""

import copy
import uuid

import pandas as pd
import streamlit as st

from pages.ui import jobs, output, state, widgets
from pages.ui.text import md
from semantics.analysis.compare import experiments
from semantics.analysis.compare.stability import HOLDS, NOISE, can_rebuild, resample
from semantics.analysis.evaluation.sets import BUILT_IN
from semantics.analysis.words.examples import example_words, split_list
from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.models.methods import METHODS
from semantics.plots import comparison
from semantics.space import Space
from semantics.web import snippets

_NOT_PLAIN = "That needs a model built straight from the text, with no parser."
_TOO_FEW = "The corpus covers too few test items for a score. Use a larger English corpus."


def count_or_predict() -> None:
    corpus = widgets.corpus_picker()
    st.markdown(
        "PPMI and SVD **count** contexts; skip-gram and CBOW learn to **predict** them. All four "
        "get the same text and their default settings, and are scored on the items that they share."
    )
    table, spaces = jobs.result(
        ("contest", corpus.key),
        "Building and scoring four models",
        lambda progress: experiments.contest(corpus, progress),
        button="Build and score all four",
    )
    scored, figure = table.dropna(subset="score"), None
    if scored.empty:
        st.info(_TOO_FEW)
    else:
        figure = comparison.scores(scored)
        output.chart(figure, "Each model's score on each test")
    output.table(_summary(table))
    st.caption(
        "Whiskers are 95% bootstrap intervals. ★ marks the best score, and any that a paired "
        "bootstrap cannot tell from it. Scores are Spearman's ρ, accuracy or purity: see Evaluate. "
        "Times depend on what else the machine was doing."
    )
    output.small_corpus_note(spaces["SVD"], "these tests")
    if st.button("Keep these four models"):
        _keep(corpus, spaces)
        st.rerun()
    code = snippets.call(experiments.count_or_predict, corpus)
    output.share(
        "count-or-predict", table, figure, snippets.script(snippets.open_corpus(corpus), code)
    )


def _summary(table: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for test, scores in table.groupby("test", sort=False):
        covered = f"{scores['items'].iloc[0]:,} ({scores['coverage'].iloc[0]:.0%})"
        cells = {
            model: "too few items" if pd.isna(score) else f"{score:.3f}{'' if behind else ' ★'}"
            for model, score, behind in scores[["model", "score", "behind"]].to_numpy()
        }
        rows.append({"test": test, **cells, "items covered": covered})
    seconds = {model: f"{time:.1f} s" for model, time in table[["model", "seconds"]].to_numpy()}
    return pd.DataFrame([*rows, {"test": "Time to build", **seconds, "items covered": ""}])


def _keep(corpus: Corpus, spaces: dict[str, Space]) -> None:
    own, owner = jobs.own_copy(corpus), state.workspace().owner
    for space in map(copy.copy, spaces.values()):  # the result is shared with other visitors
        space.corpus, space.key = own, uuid.uuid5(uuid.NAMESPACE_OID, owner + space.key).hex
        jobs.make_model((space.key,), f"Keeping {space.name}", lambda _, kept=space: kept)  # type: ignore[misc]


def sweep() -> None:
    with widgets.row():
        corpus = widgets.corpus_picker()
        names = {name: label for name, (label, _) in experiments.SWEEPS.items()}
        setting = widgets.choice("Vary", names, "vary")
    with widgets.row():
        label, usual = experiments.SWEEPS[setting]
        typed = widgets.text("Values", ", ".join(map(str, usual)), f"{setting}-values", width=230)
        methods = ["svd", "skipgram", "cbow"] + ["ppmi"] * (setting != "dimensions")
        methods += ["lsa"] * (setting in ("dimensions", "size"))
        method = st.selectbox(
            "Method",
            methods,
            0,
            lambda m: METHODS[m].label,
            key="method",
            bind="query-params",
            width=150,
        )
        test = st.selectbox(
            "Test",
            BUILT_IN,
            0,
            lambda t: BUILT_IN[t].label,
            key="test",
            bind="query-params",
            width=250,
        )
    values = _numbers(typed)
    table = jobs.result(
        ("sweep", corpus.key, setting, *values, method, test),
        "Building and scoring a model for each value",
        lambda progress: experiments.sweep(
            corpus, setting, values, test, method=method, progress=progress
        ),
        button=f"Build and score {len(values)} models",
    )
    figure = None
    if table["score"].isna().all():
        st.info(_TOO_FEW)
    else:
        best, tied = table.loc[table["score"].idxmax()], int((~table["behind"]).sum()) - 1
        st.markdown(
            f"The best score is **{best['score']:.3f}**, at **{best[setting]:g}**. Of the other "
            f"values, {tied} of {len(table) - 1} cannot be told from it."
        )
        figure = comparison.curve(
            table, label, f"{BUILT_IN[test].label}: {table.attrs['statistic']}"
        )
        output.chart(figure, f"The score against {label.lower()}")
        st.caption(
            f"Whiskers are 95% bootstrap intervals. Every model is scored on the same "
            f"{best['items']:,} items, {best['coverage']:.0%} of the test."
        )
    call = snippets.call(experiments.sweep, corpus, setting, values, test, method=method)
    output.share("sweep", table, figure, snippets.script(snippets.open_corpus(corpus), call))


def _numbers(typed: str) -> list[float]:
    try:
        numbers = [float(n) for n in split_list(typed.replace(",", " ").replace("%", " "))]
    except ValueError:
        raise InputError("Write the values as numbers with commas between: 0.5, 1, 2") from None
    return [int(n) if n.is_integer() else n for n in numbers]


def stability() -> None:
    space = state.space()
    if not can_rebuild(space):
        output.offer_model(
            "To see which neighbors hold, the model is built again from resampled documents. "
            + ("This model came without its text." if space.corpus is None else _NOT_PLAIN)
        )
    with widgets.row():
        word = widgets.text("Word", example_words(space)[0], "word", width=200)
        runs = st.select_slider(
            "Rebuilds", (5, 10, 20), 10, key="runs", bind="query-params", width=200
        )
    widgets.require(space, word=word)
    rebuilt = jobs.result(
        ("resamples", space.key, runs),
        "Rebuilding on resampled documents",
        lambda progress: resample(space, runs, progress=progress),
        button=f"Rebuild {runs} times" if runs * space.recipe.get("seconds", 1) > 30 else None,
    )
    table = state.cached(("stability", space.key, runs, word), lambda: rebuilt.neighbors(word))
    verdicts = table["verdict"].tolist()
    st.markdown(
        f"Would the words nearest to **{md(word)}** be the same with other documents? "
        f"Holding: **{verdicts.count('holds')}** of {len(table)}. "
        f"Noise: **{verdicts.count('noise')}**."
    )
    figure = comparison.stability(table)
    output.chart(figure, "How often each neighbor stays among the nearest")
    st.caption(
        f"The model was built {runs} more times, on documents drawn at random with replacement. A "
        f"neighbor holds if it stays in the top 10 at least {HOLDS:.0%} of the time, and is noise "
        f"at {NOISE:.0%} or less."
    )
    call = snippets.call(f"{snippets.call(resample, space, runs)}.neighbors", word)
    output.share("stability", table, figure, snippets.script(snippets.open_space(space), call))
