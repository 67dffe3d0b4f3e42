"""Evaluate: what every test shares. Choose a set and the models, score them, and say how well."""

from collections.abc import Callable
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st
from plotly.graph_objects import Figure

from pages.ui import controls, jobs, output, selection, state, table_choice, uploads, widgets
from pages.ui.text import listed, md
from pages.views.evaluate import verdicts
from pages.views.evaluate.figures import intervals
from semantics import limits
from semantics.analysis.evaluation import scoring
from semantics.analysis.evaluation.scoring import Result
from semantics.analysis.evaluation.sets import BUILT_IN, LAYOUTS, Benchmark, read_benchmark
from semantics.analysis.evaluation.tasks import METHODS, Options
from semantics.errors import InputError
from semantics.measures import ANALOGY_METHODS, MEASURES
from semantics.models.adapted import from_text
from semantics.space import Space
from server import snippets

_OWN = "own"
_DETAILS = ("section", "played", "column")  # controls that belong to one test set
_USUAL = Options("cosine", "3cosadd", scoring.VOCABULARY)
_CANDIDATES = {"300000": "300,000", "30000": "30,000", "10000": "10,000"}


class Shown(NamedTuple):
    table: pd.DataFrame
    figure: Figure
    code: str  # gives the table, from `result`


def show(space: Space, kind: str, details: Callable[[Space, Result], Shown]) -> None:
    sets = {key: about.label for key, about in sorted(BUILT_IN.items()) if about.kind == kind}
    names, active = state.model_names(), selection.model_key()
    with widgets.row():
        chosen = controls.choice("Test set", sets | {_OWN: "Your own"}, "set", clears=_DETAILS)
        options_slot = st.container(horizontal=True, vertical_alignment="bottom", width="content")
        models = {key: name for key, name in names.items() if key != active}
        more: dict[str, Any] = {"placeholder": "Other models", "max_selections": 7, "width": 300}
        keys = [
            active,
            *controls.multi("Compare with", models, "against", clears=["detail"], **more),
        ]
    spaces, titles = [*map(state.workspace().model, keys)], [names[key] for key in keys]
    output.uses(*spaces)
    variables = [snippets.Name(f"model{i + 1}") for i in range(len(spaces))]
    opening = [*map(snippets.open_space, spaces, variables)]
    mixed = [name for name, s in zip(variables, spaces, strict=True) if from_text(s) is not s]
    with options_slot:
        options = _options(kind, spaces)
        if mixed and not controls.toggle("With the mixed-in vectors", "mixed"):
            opening += [f"{name} = {snippets.call(from_text, name)}" for name in mixed]
            spaces = [*map(from_text, spaces)]
    verdicts.borrowed(spaces)
    test, source = _own(kind) if chosen == _OWN else (chosen, chosen)
    table, results = jobs.compute("Scoring", scoring.compare, titles, spaces, test, options)
    if table["score"].isna().all():
        _no_score(spaces, results)
        return

    changed = {n: v for n, v in options._asdict().items() if v != getattr(_USUAL, n)}
    which = 0
    if len(spaces) > 1:
        listing = snippets.Name(dict(zip(titles, variables, strict=True)))
        last = snippets.call(scoring.evaluate_models, listing, source, **changed)
        _comparison(table, results[0], snippets.script(*opening, last))
        which = keys.index(controls.select("In detail", {k: names[k] for k in keys}, "detail"))
        changed["beside"] = variables[:which] + variables[which + 1 :]
    space, result = spaces[which], results[which]
    if result.problem:
        raise InputError(result.problem)
    _headline(result)
    shown = details(space, result)
    _footnote(space, result, BUILT_IN[chosen].credit if chosen != _OWN else "")
    line = f"result = {snippets.call(scoring.evaluate, variables[which], source, **changed)}"
    code = snippets.script(*opening, line, "print(result.scores)", shown.code)
    title = f"{titles[which]} on {result.benchmark.name}"
    output.share(kind, shown.table, shown.figure, code, title=title)


def _options(kind: str, spaces: list[Space]) -> Options:
    if kind == "analogy":
        about = "3CosAdd adds and subtracts three cosines; 3CosMul multiplies and divides them."
        methods = {method: ANALOGY_METHODS[method] for method in METHODS}
        method = controls.choice("Method", methods, "method", help=about)
        with st.popover("Options", icon=":material/tune:"):
            about = "Only this many of the most frequent words may ask or answer. Fewer is easier."
            size = controls.choice("Vocabulary", _CANDIDATES, "vocabulary", help=about)
        return _USUAL._replace(method=method, vocabulary=int(size))
    if kind in ("similarity", "choice"):
        usable = {m: label for m, label in MEASURES.items() if all(m in s.measures for s in spaces)}
        return _USUAL._replace(measure=controls.choice("Measure", usable, "measure"))
    return _USUAL


def _own(kind: str) -> tuple[Benchmark, snippets.Name]:
    label = f"A text, CSV or Excel file. Each row has {LAYOUTS[kind]}"
    size = limits.BENCHMARK_BYTES // 1_000_000
    if not (file := uploads.brought(label, f"test-{kind}", "file", max_upload_size=size)):
        st.stop()

    def read(**answers: Any) -> tuple[Benchmark, dict[str, Any]]:
        return jobs.compute(f"Reading {file.name}", read_benchmark, file, kind, **answers), answers

    test, answers = table_choice.settled("how", file.name, read)
    with widgets.row():
        if kind == "similarity" and len(columns := test.word_columns) > 2:
            words = controls.multi("Words from", columns, "words", columns[:2], max_selections=2)
            if len(words) < 2:
                raise InputError("Choose two columns of words.")
            test, answers = read(**answers | {"words": words})
        if len(test.columns) > 1:
            label = "Categories from" if kind == "categories" else "Ratings from"
            column = controls.select(
                label, test.columns, "column", answers.get("column"), width=240
            )
            test, answers = read(**answers | {"column": column})
    first = ", ".join(" / ".join(c) if isinstance(c, tuple) else str(c) for c in test.items.iloc[0])
    st.caption(
        f"{md(file.name)}: {len(test.items):,} items, starting with **{md(first)}**. "
        + md(" ".join(test.notes))
    )
    return test, snippets.Name(snippets.call(read_benchmark, file.name, kind, **answers))


def _no_score(spaces: list[Space], results: list[Result]) -> None:
    st.info(f"{results[0].problem} {verdicts.remedy(spaces, results)}")
    if missing := list(dict.fromkeys(word for result in results for word in result.missing)):
        st.caption(f"Words with no vector: {listed(missing)}.")


def _comparison(table: pd.DataFrame, result: Result, code: str) -> None:
    models, (first, *rest) = table["model"].tolist(), result.scores["statistic"]
    st.markdown(
        f"{first}, on the {len(result.items):,} items that all these models cover: "
        + verdicts.lead(models, table)
    )
    series = {first: table[["score", "low", "high"]]}
    series |= {name: table[[name, f"{name} low", f"{name} high"]] for name in rest}
    figure = intervals(models, series, "Score" if rest else first)
    output.chart(figure, "Each model's scores, with 95% intervals")
    brief = table[["model", "score", *rest, "alone"]]
    output.table(brief.rename(columns={"score": first, "alone": "coverage alone"}))
    output.share("comparison", table, figure, code, title=f"Models on {result.benchmark.name}")


def _headline(result: Result) -> None:
    style: dict[str, Any] = {"delta_color": "off", "delta_arrow": "off", "width": "content"}
    with st.container(horizontal=True, gap="medium"):
        for name, score, low, high in result.scores.itertuples(index=False):
            st.metric(name, f"{score:.3f}", f"{low:.3f} to {high:.3f}", help=_ABOUT[name], **style)
        covered = f"{len(result.items):,} of {len(result.benchmark.items):,}"
        about = "Items with a word that has no vector are left out."
        st.metric("Coverage", f"{result.coverage:.0%}", covered, help=about, **style)


def _footnote(space: Space, result: Result, credit: str) -> None:
    missing = f" No vector for: {listed(result.missing, 6)}." if result.missing else ""
    st.caption(f"{credit} Ranges are 95% intervals.{missing}")
    if credit and verdicts.is_foreign(space):
        st.info("This test is in English, and the model is not, so the score says little.")
    elif credit and "base" not in space.recipe:
        output.small_corpus_note(space, "these tests")


_ABOUT = {
    "Spearman": "How well the two orders agree: 1 is the same order, 0 is chance.",
    "Pearson": "How close the points lie to a straight line.",
    "Kendall": "Of all pairs of items, those in the same order less those in the opposite order.",
    "Accuracy": "The share of questions that the model gets right.",
    "MRR": "Mean reciprocal rank: 1 if the expected word comes first, 1/2 if second, and so on.",
    "Purity": "The share of words that belong to the commonest category of their cluster.",
}
