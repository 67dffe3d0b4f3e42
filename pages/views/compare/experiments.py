"""Compare: experiments that build several models."""

import re
from collections.abc import Iterable
from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from pages.figures import basic, theme
from pages.figures.theme import plain
from pages.ui import controls, jobs, output, selection, state, widgets
from pages.ui.query import explain
from pages.ui.result import Chart, Result
from pages.ui.text import counted, listed, md
from pages.views.comparison import fitting_text, is_foreign, lead
from semantics import limits
from semantics.analysis.compare import experiments
from semantics.analysis.compare.experiments import NOISE, RIVALS, SWEEPS, can_rebuild, resample
from semantics.analysis.evaluation.sets import BUILT_IN
from semantics.analysis.words.examples import example_words
from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.models.methods import METHODS, estimate, settings_for, used_settings
from server import snippets
from server.job import check_fits, duration

_NOT_PLAIN = "That needs a model built straight from the text, with no parser and no base model."
_FAMILIES = {"counting": ("PPMI", "SVD"), "predicting": ("Skip-gram", "CBOW")}
_ENOUGH_WORDS = 2_000_000

_VERDICTS = {"holds": theme.BLUE, "unsure": theme.GRAY, "noise": theme.ORANGE}
_METHOD = (
    "All models are scored on the items that they share. Each is compared with the best by a "
    "paired t-test, with Bonferroni's correction."
)


def count_or_predict() -> Result:
    corpus = fitting_text(_not_english)
    st.caption(
        "PPMI and SVD **count** contexts; skip-gram and CBOW learn to **predict** them; GloVe "
        "learns to predict the counts. All get the same text and their default settings."
    )
    cost = _cost(corpus, RIVALS.values(), f"Build and score {len(RIVALS)} models")
    table = jobs.compute("Building and scoring", experiments.count_or_predict, corpus, **cost)
    scored, summary = _scored(table), _summary(table)

    def below() -> None:
        output.table(summary)
        if controls.action("Build these models to keep"):
            jobs.start(f"Building {len(RIVALS)} models", experiments.build_all, corpus, RIVALS)

    call = snippets.call(experiments.count_or_predict, corpus)
    return Result(
        title="Count or predict?",
        finding=_answer(scored, len(corpus.ids)),
        pictures=[Chart(_scores(scored), "Each model's score on each test")],
        caveats=[
            "Whiskers are 95% intervals. ★ marks the best score, and ▼ marks scores that are "
            "lower beyond chance. Scores are Spearman's ρ, accuracy or purity: see Evaluate.",
            "The default settings were tuned on three of these tests (WordSim-353, SimLex-999 and "
            "Google analogies), so those scores are optimistic.",
            "Times depend on what else the machine was doing.",
        ],
        table=table,
        summary=summary,
        method=f"Five methods are compared, after Baroni, Dinu & Kruszewski 2014. {_METHOD}",
        code=snippets.script(snippets.open_corpus(corpus), call),
        below=below,
    )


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
        return f"**{answer} on this text.** {counts}. The lead is beyond chance {leads}."
    said = f"**Neither counting nor predicting wins on this text.** {counts}, within chance."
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


def _not_english(corpus: Corpus) -> str:
    if not is_foreign(corpus):
        return ""
    return (
        "These tests are in English, and that text is not. Build models from it, and score them "
        "on a test set of your own under Evaluate."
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


def sweep() -> Result:
    with widgets.row():
        corpus = fitting_text(_not_english)
        setting = controls.choice("Vary", {name: s[0] for name, s in SWEEPS.items()}, "vary")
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
    asked = corpus, setting, values, test
    cost = _cost(corpus, builds, f"Build and score {len(values)} models")
    table = jobs.compute("Building and scoring", experiments.sweep, *asked, method=method, **cost)
    first, x, name = _scored(table).iloc[0], table[setting], BUILT_IN[test].label
    caveats = [
        f"Whiskers are 95% intervals. Every model is scored on the same {first['items']:,} items, "
        f"{first['coverage']:.0%} of the test."
    ]
    if lowered := [value for value in values if value not in x.tolist()]:
        caveats.append(f"The text fills only {x.max():,}, which stands for {listed(lowered)}.")
    figure = basic.lines(x, {name: table["score"]}, label, f"{name}: {first['statistic']}")
    figure.update_xaxes(type="log" if 0 < 15 * x.min() < x.max() else "linear", tickvals=x.tolist())
    figure.update_traces(error_y=_interval(table)).update_layout(height=400)
    call = snippets.call(experiments.sweep, *asked, method=method)
    return Result(
        title=f"{methods[method]} on {name}, by {label.lower()}",
        finding=f"{label}: " + lead([f"{value:g}" for value in x], table),
        pictures=[Chart(figure, f"The score against {label.lower()}")],
        caveats=caveats,
        table=table,
        method=f"A {methods[method]} model is built for each value. {_METHOD}",
        code=snippets.script(snippets.open_corpus(corpus), call),
    )


def _numbers(typed: str) -> list[float]:
    if " " in typed.strip():  # then 1,000 is one number; but 50,100,200 is three
        typed = re.sub(r"(?<=\d),(?=\d{3}\b)", "", typed)
    numbers = set()
    for item in re.findall(r"[^\s,;%]+", typed):
        if not re.fullmatch(r"\d{1,9}(\.\d*)?|\.\d+", item):
            raise InputError(f"“{item[:40]}” is not a number. Write the values as in: 0.5, 1, 2")
        numbers.add(float(item))
    if not 2 <= len(numbers) <= limits.SWEEP_VALUES:
        raise InputError(f"Give 2 to {limits.SWEEP_VALUES} different values, not {len(numbers):,}.")
    return [int(n) if n.is_integer() else n for n in sorted(numbers)]


def stability() -> Result:
    space = selection.model()
    if space.corpus is None or not can_rebuild(space):
        output.offer_model(
            "To see which neighbors are stable, the model is built again from random samples of "
            "its documents. "
            + ("This model came without its text." if space.corpus is None else _NOT_PLAIN)
        )
    with widgets.row():
        word = selection.word_box(space, example_words(space)[0])
        runs = controls.steps("Rebuilds", (5, 10, 20), "runs", 10, width=200)
    explain(space, word)
    builds = [(space.recipe["method"], space.recipe["settings"])] * runs
    cost = _cost(space.corpus, builds, f"Rebuild {runs} times")
    cost["button"] = cost["button"] if cost["estimate"] > 30 else None
    rebuilt = jobs.compute("Rebuilding on resampled documents", resample, space, runs, **cost)
    n = int(np.clip(len(space.words) // 7, 1, 10))  # of few words, most are in any top ten
    table = state.cached(rebuilt.neighbors, word, n)
    found = table["verdict"].tolist()
    figure = basic.bars(
        table["word"].tolist(), table["held"], "Rebuilds that keep it", digits=".0%"
    )
    colors = [_VERDICTS[verdict] for verdict in found]
    figure.update_traces(marker_color=colors, text=found, texttemplate="%{x:.0%} %{text}")
    figure.update_xaxes(range=[0, 1], tickformat=".0%")
    call = snippets.call(f"{snippets.call(resample, space, runs)}.neighbors", word, n)
    return Result(
        title=f"Which neighbors of “{word}” are stable",
        finding=f"When the model is rebuilt from random samples of its documents, "
        f"**{found.count('holds')}** of the {len(table)} words nearest to **{md(word)}** nearly "
        f"always stay nearest, and **{found.count('noise')}** seldom do.",
        pictures=[Chart(figure, "How often each neighbor stays among the nearest")],
        caveats=[
            f"A neighbor holds if it stays in the top {n} in at least {rebuilt.needed(n):.0%} of "
            f"the rebuilds, and is noise at {NOISE:.0%} or less."
        ],
        table=table,
        headers={"held": "Share of rebuilds", "low": "Lowest cosine", "high": "Highest cosine"},
        method=f"The model was built {runs} more times, on documents drawn at random with "
        "replacement (a bootstrap, after Antoniak & Mimno 2018).",
        code=snippets.script(snippets.open_space(space), call),
    )


def _scores(table: pd.DataFrame) -> go.Figure:
    """A group of bars for each test, with a bar and its interval for each model."""
    names = [name.split(" (")[0] for name in table["test"].unique()]
    traces = [
        go.Bar(y=rows["score"], name=plain(model), marker_color=color, error_y=_interval(rows))
        for (model, rows), color in zip(
            table.groupby("model", sort=False), theme.COLORS, strict=False
        )
    ]
    chart = theme.figure(traces, height=360, xaxis=basic.word_axis(names), yaxis_title="Score")
    return chart.update_traces(hovertemplate="%{y:.3f}")


def _interval(rows: pd.DataFrame) -> dict[str, Any]:
    above, below = rows["high"] - rows["score"], rows["score"] - rows["low"]
    return {"array": above, "arrayminus": below, "color": theme.GRAY, "thickness": 1.5, "width": 3}
