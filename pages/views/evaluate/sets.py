"""Evaluate: what every test shares. Choose a set and the models, score them, and say how well."""

import hashlib
from collections.abc import Callable
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st
from plotly.graph_objects import Figure

from pages.ui import jobs, output, state, widgets
from pages.ui.text import listed, md
from semantics import limits
from semantics.analysis.evaluation import scoring
from semantics.analysis.evaluation.reading import LAYOUTS, parse
from semantics.analysis.evaluation.result import Result
from semantics.analysis.evaluation.sets import BUILT_IN, Benchmark, read_benchmark
from semantics.analysis.evaluation.tasks import METHODS, Options
from semantics.measures import ANALOGY_METHODS, MEASURES
from semantics.plots.evaluation import intervals
from semantics.progress import Progress, part
from semantics.space import Space
from semantics.web import snippets

_OWN = "own"
_USUAL = Options("cosine", "3cosadd", scoring.VOCABULARY)
_CANDIDATES = {"300000": "300,000", "30000": "30,000", "10000": "10,000"}


class Shown(NamedTuple):
    table: pd.DataFrame
    figure: Figure
    code: str  # gives the table, from `result`


def show(space: Space, kind: str, details: Callable[[Space, Result], Shown]) -> None:
    names = {key: about.label for key, about in sorted(BUILT_IN.items()) if about.kind == kind}
    models = {key: name for key, name in state.model_names().items() if key != state.model_key()}
    with widgets.row():
        chosen = widgets.choice("Test set", names | {_OWN: "Your own"}, "set")
        options_slot = st.container(horizontal=True, vertical_alignment="bottom", width="content")
        others = st.multiselect(
            "Compare with",
            models,
            format_func=models.__getitem__,
            placeholder="Other models",
            max_selections=7,
            key="against",
            bind="query-params",
            width=300,
        )
    spaces = [space, *(state.workspace().model(key) for key in others)]
    with options_slot:
        options = _options(kind, spaces)
    test, source = _upload(kind) if chosen == _OWN else (_built_in(chosen), chosen)

    def work(progress: Progress) -> tuple[list[Result], pd.DataFrame]:
        results = scoring.shared_results(spaces, test, options, False, part(progress, 0, 0.9))
        return results, scoring.tabulate(titles, results, part(progress, 0.9, 1))

    titles = tuple(state.model_names()[key] for key in (state.model_key(), *others))
    key = ("evaluate", test.key, options, titles, *(model.key for model in spaces))
    results, table = jobs.result(key, f"Scoring on {test.name}", work)
    if results[0].problem:
        _no_score(results)
        return
    changed = {n: v for n, v in options._asdict().items() if v != getattr(_USUAL, n)}
    which = _comparison(table, results) if others else 0
    if results[which].problem:
        _no_score([results[which]])
        return
    _headline(results[which])
    shown = details(spaces[which], results[which])
    _footnote(spaces[which], results[which], BUILT_IN[chosen].credit if chosen != _OWN else "")
    if others:
        variables = [f"model{i + 1}" for i in range(len(spaces))]
        listing = ", ".join(f"{t!r}: {v}" for t, v in zip(titles, variables, strict=True))
        last = snippets.call(
            scoring.evaluate_models, snippets.Name(f"{{{listing}}}"), source, **changed
        )
        code = snippets.script(*map(snippets.open_space, spaces, variables), last)
        output.share("comparison", table, _chart(table, results), code)
    else:
        line = f"result = {snippets.call(scoring.evaluate, space, source, **changed)}"
        code = snippets.script(snippets.open_space(space), line, "print(result.scores)", shown.code)
        output.share(kind, shown.table, shown.figure, code)


def _built_in(name: str) -> Benchmark:
    return jobs.result(("test set", name), "Reading the test set", lambda _: read_benchmark(name))


def _options(kind: str, spaces: list[Space]) -> Options:
    if kind == "analogy":
        about = "3CosAdd adds and subtracts three cosines; 3CosMul multiplies and divides them."
        methods = {method: ANALOGY_METHODS[method] for method in METHODS}
        method = widgets.choice("Method", methods, "method", help=about)
        with st.popover("Options", icon=":material/tune:"):
            about = "Only this many of the most frequent words may ask or answer. Fewer is easier."
            size = widgets.choice("Vocabulary", _CANDIDATES, "vocabulary", help=about)
        return _USUAL._replace(method=method, vocabulary=int(size))
    if kind in ("similarity", "choice"):
        usable = {m: label for m, label in MEASURES.items() if all(m in s.measures for s in spaces)}
        return _USUAL._replace(measure=widgets.choice("Measure", usable, "measure"))
    return _USUAL


def _upload(kind: str) -> tuple[Benchmark, snippets.Name]:
    """The file is kept for the visit, since an uploader empties when its page is left."""
    kept: dict[str, Any] = st.session_state.setdefault("_test_sets", {})
    label = f"A text, CSV or Excel file. Each row has {LAYOUTS[kind]}"
    with st.expander("Use another file") if kind in kept else st.container():
        size = limits.BENCHMARK_BYTES // 1_000_000
        st.file_uploader(
            label, key=f"set-{kind}", max_upload_size=size, on_change=_keep, args=[kept, kind]
        )
    if kind not in kept:
        st.stop()
    name, data, digest = kept[kind]

    def read(column: str | None) -> Benchmark:
        key = ("test set", name, digest, kind, column)
        return jobs.result(key, f"Reading {name}", lambda _: parse(name, data, kind, column))

    test, more = read(None), {}
    if len(test.columns) > 1:
        label = "Categories from" if kind == "categories" else "Ratings from"
        column = st.selectbox(label, test.columns, width=240)
        test, more = test if column == test.columns[0] else read(column), {"column": column}
    first = ", ".join(" / ".join(c) if isinstance(c, tuple) else str(c) for c in test.items.iloc[0])
    st.caption(
        f"{md(name)}: {len(test.items):,} items, starting with **{md(first)}**. "
        + md(" ".join(test.notes))
    )
    return test, snippets.Name(snippets.call(read_benchmark, name, kind, **more))


def _keep(kept: dict[str, Any], kind: str) -> None:
    if file := st.session_state[f"set-{kind}"]:
        kept[kind] = file.name, file.getvalue(), hashlib.sha256(file.getvalue()).hexdigest()


def _no_score(results: list[Result]) -> None:
    st.info(
        f"{results[0].problem} Use a model built from more text, or choose **Your own** and "
        "upload a set that suits this one."
    )
    if missing := list(dict.fromkeys(word for result in results for word in result.missing)):
        st.caption(f"Words with no vector: {listed(missing)}.")


def _chart(table: pd.DataFrame, results: list[Result]) -> Figure:
    first, *rest = results[0].scores["statistic"]
    series = {first: table[["score", "low", "high"]]}
    series |= {name: table[[name, f"{name} low", f"{name} high"]] for name in rest}
    return intervals(table["model"].tolist(), series, "Score" if rest else first)


def _comparison(table: pd.DataFrame, results: list[Result]) -> int:
    """Every model's scores. Returns which model to show in detail."""
    best = table.loc[table["score"].idxmax(), "model"]
    close = table["model"][~table["behind"] & (table["model"] != best)].tolist()
    verdict = f"but its lead over {listed(close)} may be luck" if close else "by more than luck"
    st.markdown(
        f"On the {len(results[0].items):,} items that all these models cover, "
        f"**{md(best)}** leads in {table.attrs['statistic']}, {verdict}."
    )
    output.chart(_chart(table, results), "Each model's scores, with 95% intervals")
    brief = table.drop(columns=["behind", "items", "coverage"]).filter(regex="(?<! low)(?<! high)$")
    brief = brief[[*brief.columns.drop("alone"), "alone"]]
    names = {"score": table.attrs["statistic"], "alone": "coverage alone"}
    output.table(brief.rename(columns=names))
    models = table["model"].tolist()
    return st.selectbox("In detail", range(len(models)), format_func=models.__getitem__, width=400)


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
    st.caption(f"{credit} Ranges are 95% bootstrap intervals over the items.{missing}")
    output.small_corpus_note(space, "these tests")


_ABOUT = {
    "Spearman": "How well the two orders agree: 1 is the same order, 0 is chance.",
    "Pearson": "How close the points lie to a straight line.",
    "Kendall": "Of all pairs of items, those in the same order less those in the opposite order.",
    "Accuracy": "The share of questions that the model gets right.",
    "MRR": "Mean reciprocal rank: 1 if the expected word comes first, 1/2 if second, and so on.",
    "Purity": "The share of words that belong to the commonest category of their cluster.",
}
