"""Compare: experiments that build several models."""

import re
from collections.abc import Iterable
from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from pages.ui import controls, jobs, output, selection, state, widgets
from pages.ui.text import counted, listed, md
from pages.views.compare import figures as comparison
from pages.views.evaluate import verdicts
from semantics.analysis.compare import experiments
from semantics.analysis.compare.experiments import NOISE, RIVALS, SWEEPS, can_rebuild, resample
from semantics.analysis.evaluation.sets import BUILT_IN
from semantics.analysis.words.examples import example_words
from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.limits import SWEEP_VALUES
from semantics.models.methods import METHODS, estimate, settings_for, used_settings
from server import snippets
from server.job import check_fits, duration

_NOT_PLAIN = "That needs a model built straight from the text, with no parser and no base model."
_FAMILIES = {"counting": ("PPMI", "SVD"), "predicting": ("Skip-gram", "CBOW")}
_TUNED_ON = ("wordsim353", "simlex999", "google")
_ENOUGH_WORDS = 2_000_000


def count_or_predict() -> None:
    corpus = selection.text()
    _need_english(corpus)
    st.markdown(
        "PPMI and SVD **count** contexts; skip-gram and CBOW learn to **predict** them; GloVe "
        "learns to predict the counts. All get the same text and their default settings, and are "
        "scored on the items that they share."
    )
    cost = _cost(corpus, RIVALS.values(), f"Build and score {len(RIVALS)} models")
    table = jobs.compute("Building and scoring", experiments.count_or_predict, corpus, **cost)
    figure = comparison.scores(_scored(table))
    st.markdown(_answer(_scored(table), len(corpus.ids)))
    output.chart(figure, "Each model's score on each test")
    output.table(_summary(table))
    st.caption(
        "Whiskers are 95% intervals. ★ marks the best score, and ▼ any whose gap to it is more "
        "than luck, allowing for the number of models and tests. Scores are Spearman's ρ, accuracy "
        "or purity: see Evaluate. The default settings were tuned on three of these tests "
        f"({listed([BUILT_IN[key].label for key in _TUNED_ON])}), so those scores are optimistic. "
        "Times depend on what else the machine was doing."
    )
    if controls.action("Build these models to keep"):
        jobs.start(f"Building {len(RIVALS)} models", experiments.build_all, corpus, RIVALS)
    call = snippets.call(experiments.count_or_predict, corpus)
    code = snippets.script(snippets.open_corpus(corpus), call)
    output.share("count-or-predict", table, figure, code, title="Count or predict?")


def _answer(table: pd.DataFrame, words: int) -> str:
    """A family wins a test if it has the best score, and both models of the other are behind."""
    highest, wins = dict.fromkeys(_FAMILIES, 0), dict.fromkeys(_FAMILIES, 0)
    for _, rows in table.groupby("test"):
        scores = rows.set_index("model")
        for (family, own), (_, others) in permutations(_FAMILIES.items()):
            ours, theirs = scores[scores.index.isin(own)], scores[scores.index.isin(others)]
            highest[family] += int(ours["score"].max() > theirs["score"].max())
            wins[family] += int(
                ours["score"].max() == scores["score"].max() and theirs["behind"].all()
            )
    tests = counted(table["test"].nunique(), "test")
    counts = (
        f"Counting scores higher on {highest['counting']} of {tests} "
        f"and predicting on {highest['predicting']}"
    )
    if winners := [family for family in wins if wins[family]]:
        answer = f"{winners[0].capitalize()} wins" if len(winners) == 1 else "Each wins somewhere"
        leads = " and ".join(f"for {family} on {wins[family]}" for family in winners)
        return f"**{answer} on this text.** {counts}. The lead is more than luck {leads}."
    said = f"**Neither counting nor predicting wins on this text.** {counts}, but that may be luck."
    if words < _ENOUGH_WORDS:
        said += f" The text has {words:,} words, and these tests need millions to tell them apart."
    return said


def _cost(corpus: Corpus, builds: Iterable[tuple[str, Any]], button: str) -> dict[str, Any]:
    """The keywords of a job that makes these builds in turn. Too much work is refused."""
    each = [estimate(corpus, method, **settings) for method, settings in builds]
    seconds, slowest = sum(one.seconds for one in each), max(each)
    largest = max(each, key=lambda one: one.bytes)
    whole = largest._replace(seconds=seconds, faster=f"fewer models, or {slowest.faster}")
    return check_fits(whole) | {"button": f"{button} ({duration(seconds)})"}


def _need_english(corpus: Corpus) -> None:
    if verdicts.is_foreign(corpus):
        raise InputError(
            "These tests are in English, and this text is not. Choose another text, or build "
            "models from this one and score them on a test set of your own, under Evaluate."
        )


def _scored(table: pd.DataFrame) -> pd.DataFrame:
    if table["score"].isna().all():
        raise InputError("The text has too few of the tests' words for a score. Use a longer one.")
    return table.dropna(subset="score")


def _summary(table: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for test, scores in table.groupby("test", sort=False):
        covered = f"{scores['items'].iloc[0]:,} ({scores['coverage'].iloc[0]:.0%})"
        marks = np.select(
            [scores["behind"].eq(True), scores["score"] == scores["score"].max()], [" ▼", " ★"], ""
        )
        cells = {
            model: "no score" if pd.isna(score) else f"{score:.3f}{mark}"
            for model, score, mark in zip(scores["model"], scores["score"], marks, strict=True)
        }
        rows.append({"test": test, **cells, "items covered": covered})
    seconds = {model: f"{time:.1f} s" for model, time in table[["model", "seconds"]].to_numpy()}
    return pd.DataFrame([*rows, {"test": "Time to build", **seconds, "items covered": ""}])


def sweep() -> None:
    with widgets.row():
        corpus = selection.text()
        setting = controls.choice("Vary", {name: s[0] for name, s in SWEEPS.items()}, "vary")
    _need_english(corpus)
    label, usual = SWEEPS[setting]
    methods = {
        name: method.label
        for name, method in METHODS.items()
        if not method.needs_base  # whose scores would not be the text's
        and setting in ("size", *used_settings(corpus, name, settings_for(corpus, name)))
    }
    with widgets.row():
        typed = controls.text("Values", ", ".join(map(str, usual)), f"{setting}-values", width=230)
        method = controls.select("Method", methods, "method", width=150)
        test = controls.select("Test", {k: t.label for k, t in BUILT_IN.items()}, "test", width=250)
    values = _numbers(typed)
    builds = [(method, {} if setting == "size" else {setting: value}) for value in values]
    asked, cost = (
        (corpus, setting, values, test),
        _cost(corpus, builds, f"Build and score {len(values)} models"),
    )
    table = jobs.compute("Building and scoring", experiments.sweep, *asked, method=method, **cost)
    first = _scored(table).iloc[0]
    st.markdown(f"{label}: " + verdicts.lead([f"{value:g}" for value in table[setting]], table))
    if lowered := [value for value in values if value not in table[setting].tolist()]:
        st.info(
            f"The text fills only {table[setting].max():,}, which stands for {listed(lowered)}."
        )
    figure = comparison.curve(table, label, f"{BUILT_IN[test].label}: {first['statistic']}")
    output.chart(figure, f"The score against {label.lower()}")
    st.caption(
        f"Whiskers are 95% intervals. Every model is scored on the same {first['items']:,} items, "
        f"{first['coverage']:.0%} of the test."
    )
    call = snippets.call(experiments.sweep, *asked, method=method)
    code = snippets.script(snippets.open_corpus(corpus), call)
    title = f"{methods[method]} on {BUILT_IN[test].label}, by {label.lower()}"
    output.share("sweep", table, figure, code, title=title)


def _numbers(typed: str) -> list[float]:
    numbers = set()
    for item in re.findall(r"[^\s,;%]+", typed):
        if not re.fullmatch(r"\d{1,9}(\.\d*)?|\.\d+", item):
            raise InputError(f"“{item[:40]}” is not a number. Write the values as in: 0.5, 1, 2")
        numbers.add(float(item))
    if not 2 <= len(numbers) <= SWEEP_VALUES:
        raise InputError(f"Give 2 to {SWEEP_VALUES} different values, not {len(numbers):,}.")
    return [int(n) if n.is_integer() else n for n in sorted(numbers)]


def stability() -> None:
    space = selection.model()
    if space.corpus is None or not can_rebuild(space):
        output.offer_model(
            "To see which neighbors hold, the model is built again from resampled documents. "
            + ("This model came without its text." if space.corpus is None else _NOT_PLAIN)
        )
    with widgets.row():
        word = controls.text("Word", example_words(space)[0], "word", width=200)
        runs = controls.steps("Rebuilds", (5, 10, 20), "runs", 10, width=200)
    space.row(word)
    builds = [(space.recipe["method"], space.recipe["settings"])] * runs
    cost = _cost(space.corpus, builds, f"Rebuild {runs} times")
    cost["button"] = cost["button"] if cost["estimate"] > 30 else None
    rebuilt = jobs.compute("Rebuilding on resampled documents", resample, space, runs, **cost)
    n = int(np.clip(len(space.words) // 7, 1, 10))  # of few words, most are in any top ten
    table = state.cached(rebuilt.neighbors, word, n)
    found = table["verdict"].tolist()
    st.markdown(
        f"Would the words nearest to **{md(word)}** be the same with other documents? "
        f"Holding: **{found.count('holds')}** of {len(table)}. Noise: **{found.count('noise')}**."
    )
    figure = comparison.stability(table)
    output.chart(figure, "How often each neighbor stays among the nearest")
    st.caption(
        f"The model was built {runs} more times, on documents drawn at random with replacement. A "
        f"neighbor holds if it stays in the top {n} at least {rebuilt.needed(n):.0%} of the time, "
        f"and is noise at {NOISE:.0%} or less."
    )
    call = snippets.call(f"{snippets.call(resample, space, runs)}.neighbors", word, n)
    code = snippets.script(snippets.open_space(space), call)
    output.share("stability", table, figure, code, title=f"Which neighbors of “{word}” hold")
