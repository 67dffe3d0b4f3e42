"""Experiments that build several models of one corpus and score them on the same items.

Counting against predicting follows Baroni, Dinu & Kruszewski 2014, with default settings only.
"""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from semantics import limits
from semantics.analysis.change.periods import passages
from semantics.analysis.evaluation.scoring import evaluate_models
from semantics.analysis.evaluation.sets import BUILT_IN, Source, read_benchmark
from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.models.methods import METHODS, build, settings_for, used_settings
from semantics.progress import Progress, part, silent
from semantics.space import Space

Recipes = Mapping[str, tuple[str, dict[str, Any]]]  # name -> method, settings
RIVALS: Recipes = {METHODS[m].label: (m, {}) for m in ("ppmi", "svd", "skipgram", "cbow")}
SWEEPS: dict[str, tuple[str, tuple[float, ...]]] = {  # setting -> label, usual values
    "dimensions": ("Dimensions", (5, 10, 25, 50, 100, 200)),
    "window": ("Window", (1, 2, 3, 5, 10, 20)),
    "smoothing": ("Context smoothing", (0.25, 0.5, 0.75, 1)),
    "size": ("Corpus size (%)", (20, 40, 60, 80, 100)),
}
ANSWERS = 30_000  # the most frequent words, which may answer an analogy


def build_all(corpus: Corpus, recipes: Recipes, progress: Progress = silent) -> dict[str, Space]:
    """Each starts from the text, with no counts left by another, so that their times are fair."""
    spaces = {}
    for i, (name, (method, settings)) in enumerate(recipes.items()):
        report = _step(progress, name, i, len(recipes))
        spaces[name] = build(dataclasses.replace(corpus), method, progress=report, **settings)
        spaces[name].corpus = None
    return spaces


def count_or_predict(corpus: Corpus, *, progress: Progress = silent) -> pd.DataFrame:
    """PPMI, SVD, skip-gram and CBOW on every built-in test: test, model, score, ..., seconds."""
    return contest(corpus, progress)[0]


def contest(corpus: Corpus, progress: Progress) -> tuple[pd.DataFrame, dict[str, Space]]:
    """`count_or_predict`, and its models."""
    _load_kernels(part(progress, 0, 0.05))
    spaces = build_all(corpus, RIVALS, part(progress, 0.05, 0.7))
    tables = []
    for i, (name, about) in enumerate(BUILT_IN.items()):
        report = _step(part(progress, 0.7, 1), about.label, i, len(BUILT_IN))
        tables.append(_scores(spaces, name, report).assign(test=about.label))
    table = pd.concat(tables, ignore_index=True)
    table["seconds"] = [spaces[name].recipe["seconds"] for name in table["model"]]
    return table[["test", *table.columns.drop("test")]], spaces


def sweep(
    corpus: Corpus,
    setting: str,
    values: Sequence[float],
    benchmark: Source = "wordsim353",
    *,
    method: str = "svd",
    progress: Progress = silent,
    **settings: Any,
) -> pd.DataFrame:
    """The score at each value of one setting. "size" is the percentage of the corpus to use."""
    values, test = sorted(set(values)), read_benchmark(benchmark)
    if not 2 <= len(values) <= limits.SWEEP_VALUES:
        raise InputError(f"Give 2 to {limits.SWEEP_VALUES} different values, not {len(values):,}.")
    # Settings that would follow the size of the text are fixed, so that only one thing varies.
    whole = settings_for(corpus, method, **settings)
    fixed = {name: getattr(whole, name) for name in used_settings(corpus, method, whole)}
    if setting == "size":
        if values[0] <= 0 or values[-1] > 100:
            raise InputError("Give each size as a percentage, above 0 and up to 100.")
        pieces = passages(corpus, len(corpus.ids) // 200)
        order = np.random.default_rng(whole.seed).permutation(len(pieces.metadata))
        shares = 100 * np.diff(pieces.document_token_starts)[order].cumsum() / len(corpus.ids)
    elif setting not in fixed:
        raise InputError(f"{METHODS[method].label} has no setting “{setting}”. Sweep another.")
    else:
        for value in values:  # refuse a bad one before any work
            settings_for(corpus, method, **fixed | {setting: value})

    spaces: dict[str, Space] = {}
    source, used = dataclasses.replace(corpus), []
    for i, value in enumerate(values):
        report = _step(part(progress, 0, 0.85), f"{setting} {value:g}", i, len(values))
        if setting == "size":
            source = pieces.select(np.sort(order[: shares.searchsorted(value) + 1]))
        varied = {} if setting == "size" else {setting: value}
        space = build(source, method, progress=report, **fixed | varied)
        space.corpus, space.extras = None, {}
        if (actual := space.recipe["settings"].get(setting, value)) not in used:
            spaces[str(actual)] = space  # dimensions are lowered to what the data has
            used.append(actual)
    table = _scores(spaces, test, part(progress, 0.85, 1))
    return table.assign(model=used).rename(columns={"model": setting})


def _scores(spaces: Mapping[str, Space], benchmark: Source, progress: Progress) -> pd.DataFrame:
    table = evaluate_models(spaces, benchmark, vocabulary=ANSWERS, brief=True, progress=progress)
    return table[["model", "score", "low", "high", "behind", "items", "coverage"]]


def _step(progress: Progress, name: str, i: int, count: int) -> Progress:
    def report(done: float, step: str, /, **live: Any) -> None:
        progress((i + done) / count, f"{name}: {step.lower()}")

    return report


def _load_kernels(progress: Progress) -> None:
    """A first build also loads or compiles machine code, which is not the method's own time."""
    words = np.random.default_rng(0).integers(0, 1_200, (500, 12))
    toy = Corpus.from_texts([" ".join(f"w{i}" for i in row) for row in words])
    recipes = {"Getting ready": ("svd", {"min_count": 1})}
    recipes |= {f"Getting {m} ready": (m, {"epochs": 1}) for m in ("skipgram", "cbow")}
    build_all(toy, recipes, progress)
