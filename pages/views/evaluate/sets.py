"""Evaluate: what every test shares. Choose a set and the models, score them, and say how well."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from pages.ui import controls, jobs, output, table_choice, uploads, widgets
from pages.ui.result import Chart, Result
from pages.ui.text import listed, md
from pages.views.comparison import (
    intervals,
    is_foreign,
    lead,
    models,
    opening,
    refuse_with_ready_made,
)
from pages.views.evaluate.details import DETAILS
from semantics import limits
from semantics.analysis.evaluation import scoring
from semantics.analysis.evaluation.kinds import LAYOUTS, Benchmark
from semantics.analysis.evaluation.scoring import FEWEST, Evaluation
from semantics.analysis.evaluation.sets import BUILT_IN, read_benchmark
from semantics.analysis.evaluation.tasks import METHODS
from semantics.errors import InputError
from semantics.measures import ANALOGY_METHODS, MEASURES
from semantics.models.adapted import from_text
from semantics.space import Space
from server import snippets

_OWN = "own"
_OF_A_SET = ("section", "played", "column")  # controls that belong to one test set
_CANDIDATES = {"300000": "300,000", "30000": "30,000", "10000": "10,000"}
_NAMES = {name: f"{name}'s correlation" for name in ("Spearman", "Pearson", "Kendall")}
_NAMES |= {"Accuracy": "the accuracy", "Purity": "the purity"}
_ABOUT = {
    "Spearman": "the agreement between the two orders: 1 is the same order, and 0 is chance",
    "Pearson": "how close the points lie to a straight line",
    "Kendall": "the share of pairs in the same order, minus the share in the opposite order",
    "Accuracy": "the share of questions that the model gets right",
    "MRR": "the mean reciprocal rank: 1 if the expected word comes first, 1/2 if second, and so on",
    "Purity": "the share of words that belong to the commonest category of their k-means cluster",
}


def show(kind: str) -> Result:
    sets = {key: about.label for key, about in sorted(BUILT_IN.items()) if about.kind == kind}
    with widgets.row():
        chosen = controls.choice("Test set", sets | {_OWN: "Your own"}, "set", clears=_OF_A_SET)
        spaces = models("against")
        options, code = _options(kind, [*spaces.values()]), opening(spaces)
        mixed = any(from_text(space) is not space for space in spaces.values())
        if mixed and not controls.toggle("With the mixed-in vectors", "mixed"):
            code.append("models = {name: semantics.from_text(m) for name, m in models.items()}")
            spaces = {name: from_text(space) for name, space in spaces.items()}
    test, source = _own(kind) if chosen == _OWN else (chosen, chosen)
    table, scored = jobs.compute("Scoring", scoring.compare, spaces, test, **options)
    if table["score"].isna().all():
        missing = list(dict.fromkeys(word for one in scored for word in one.missing))
        lacks = f" Words with no vector: {', '.join(missing[:8])}." if missing else ""
        problem = f"{scored[0].problem} {_remedy([*spaces.values()], scored)}{lacks}"
        if chosen != _OWN and len(spaces) == 1:
            refuse_with_ready_made(problem)
        raise InputError(problem)

    (name, space), first = next(iter(spaces.items())), scored[0]
    caveats = [*map(borrowed, spaces.values())]
    if chosen != _OWN:
        caveats.append(BUILT_IN[chosen].credit)
        if is_foreign(*spaces.values()):
            caveats.append(
                "This test is in English and the model is not, so the score says little."
            )
        elif "base" not in space.recipe:
            output.small_corpus_note(space, "these tests")
    how = "a bootstrap" if "human" in first.items else "Wilson's method"
    method = f"{first.statistic} is {_ABOUT[first.statistic]}. Intervals are from {how}."
    if len(spaces) > 1:
        call = snippets.call(scoring.evaluate_models, snippets.Name("models"), source, **options)
        return _comparison(table, first, caveats, method, snippets.script(*code, call))
    call = snippets.call(scoring.evaluate, snippets.Name(f"models[{name!r}]"), source, **options)
    main, *others = (
        f"{_NAMES.get(statistic, statistic)} is **{score:.3f}** "
        f"(95% interval {low:.3f} to {high:.3f})"
        for statistic, score, low, high in first.scores.itertuples(index=False)
    )
    for said, statistic in zip(others, first.scores["statistic"][1:], strict=True):
        caveats.append(f"{said}; that is {_ABOUT[statistic]}.")
    if first.missing:
        caveats.append(f"No vector for: {listed(first.missing, 6)}.")
    headline = Result(
        title=f"{name} on {first.benchmark.name}",
        finding=f"On {md(first.benchmark.name)}, {main}. The model covers {len(first.items):,} of "
        f"the {len(first.benchmark.items):,} items (**{int(100 * first.coverage)}%**).",
        caveats=caveats,
        method=method,
        code=snippets.script(*code, f"result = {call}", "print(result.scores)"),
    )
    return DETAILS[kind](headline, space, first)


def _comparison(
    table: pd.DataFrame, scored: Evaluation, caveats: list[str], method: str, code: str
) -> Result:
    names, (first, *rest) = table["model"].tolist(), scored.scores["statistic"]
    series = {first: table[["score", "low", "high"]]}
    series |= {name: table[[name, f"{name} low", f"{name} high"]] for name in rest}
    figure = intervals(names, series, "Score" if rest else first)
    headers = {"score": first, "alone": "Coverage alone"}
    brief = table[["model", "score", "low", "high", *rest, "alone"]]
    return Result(
        title=f"Models on {scored.benchmark.name}",
        finding=f"{first}, on the {len(scored.items):,} items that all these models cover: "
        + lead(names, table),
        pictures=[Chart(figure, "Each model's scores, with 95% intervals")],
        caveats=["Whiskers are 95% intervals. Score a model alone to see its errors.", *caveats],
        table=table,
        summary=brief,
        headers=headers,
        method=f"{method} A lead is tested by a paired t-test, with Bonferroni's correction.",
        code=code,
        below=partial(output.table, brief.rename(columns=headers)),
    )


def _options(kind: str, spaces: list[Space]) -> dict[str, Any]:
    if kind == "analogy":
        about = "3CosAdd adds and subtracts three cosines; 3CosMul multiplies and divides them."
        methods = {method: ANALOGY_METHODS[method] for method in METHODS}
        method = controls.choice("Method", methods, "method", help=about)
        with st.popover("Options", icon=":material/tune:"):
            about = (
                "Questions and answers use only this many of the most frequent words. A smaller "
                "number makes the test easier."
            )
            size = controls.choice("Vocabulary", _CANDIDATES, "vocabulary", help=about)
        return {"method": method, "vocabulary": int(size)}
    if kind in ("similarity", "choice"):
        usable = {m: label for m, label in MEASURES.items() if all(m in s.measures for s in spaces)}
        return {"measure": controls.choice("Measure", usable, "measure")}
    return {}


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


def borrowed(space: Space) -> str:
    """What a model's score owes to a larger model, if anything."""
    if "base" not in space.recipe:
        return ""
    base = md(space.recipe["base"].get("name", "a larger model"))
    if mix := space.recipe["settings"].get("mix"):
        said = f"is {mix:.0%} the vector of {base}. That part of its score is not the text's"
    elif mix is None:
        said = f"began as that of {base}, so its score is not the text's alone"
    else:
        said = f"comes here from its uses in the text, read through {base}, with none mixed in"
    return f"In {md(space.name)}, a word's vector {said}."


def _remedy(spaces: Sequence[Space], results: Sequence[Evaluation]) -> str:
    """What would give a score, where too few items are covered."""
    test, covered = results[0].benchmark, len(results[0].items)
    alone = min(result.known for result in results) * len(test.items)
    if len(test.items) < FEWEST or covered == len(test.items):
        return "Add more items to the test set, and more varied ones."
    if test.name in (t.label for t in BUILT_IN.values()) and is_foreign(*spaces):
        return "This test is in English, and the model is not. Upload one under “Your own”."
    if len(spaces) > 1 and alone >= FEWEST > covered and test.kind != "preference":
        return "The models know different items of the test. Compare fewer at a time."
    if alone >= FEWEST > covered:
        return "The model knows the nouns, but not these verbs with a subject or an object."
    return "The model lacks the test's words. Use one with more words, or a test that suits it."
