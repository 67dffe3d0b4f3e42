"""Experiments that build several models of one corpus.

Counting against predicting follows Baroni, Dinu & Kruszewski 2014, with default settings only.
Each model answers the tests and is dropped before the next is built. The stability of neighbors
follows Antoniak & Mimno 2018: each rebuild draws documents with replacement, and takes a new seed.
"""

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from semantics.analysis.evaluation.kinds import Benchmark
from semantics.analysis.evaluation.scoring import tabulate
from semantics.analysis.evaluation.sets import BUILT_IN, Source, read_benchmark
from semantics.analysis.evaluation.tasks import Answers, Options, TestedModel
from semantics.analysis.shuffling import passages
from semantics.core.similarity import row_norms, similarities, top, unit_rows
from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.limits import DEFAULT, REBUILDS, SWEEP_VALUES, Limits
from semantics.models.methods import METHODS, build, estimate, settings_for, used_settings
from semantics.progress import Progress, part, silent
from semantics.space import Space

Recipes = Mapping[str, tuple[str, dict[str, Any]]]  # name -> method, settings
RIVALS: Recipes = {METHODS[m].label: (m, {}) for m in ("ppmi", "svd", "glove", "skipgram", "cbow")}
SWEEPS: dict[str, tuple[str, tuple[float, ...]]] = {  # setting -> label, usual values
    "dimensions": ("Dimensions", (5, 10, 25, 50, 100, 200)),
    "window": ("Window", (1, 2, 3, 5, 10, 20)),
    "smoothing": ("Context smoothing", (0.25, 0.5, 0.75, 1)),
    "size": ("Corpus size (%)", (20, 40, 60, 80, 100)),
}
_OPTIONS = Options(vocabulary=30_000)  # the most frequent words may answer an analogy
_COLUMNS = ["model", "statistic", "score", "low", "high", "behind", "items", "coverage"]
# Rebuilds share most of their documents, so even in scrambled text some neighbors stay in 70%.
HOLDS, NOISE = 0.9, 0.3  # shares of the rebuilds: at least, and at most
_PASSAGES = 50  # long documents are cut, so that there are at least this many to draw from


def build_all(
    corpus: Corpus, recipes: Recipes, *, limits: Limits = DEFAULT, progress: Progress = silent
) -> dict[str, Space]:
    spaces = {}
    for i, (name, (method, settings)) in enumerate(recipes.items()):
        report = _step(progress, name, i, len(recipes))
        spaces[name] = build(corpus, method, limits=limits, progress=report, **settings)
        _ = spaces[name].measures  # reads every cell once, which is too slow for a page
    return spaces


def count_or_predict(
    corpus: Corpus, *, limits: Limits = DEFAULT, progress: Progress = silent
) -> pd.DataFrame:
    """The rival methods on every built-in test: test, model, score, ..., seconds."""
    _load_kernels(part(progress, 0, 0.05))
    tests, answers, seconds = [*map(read_benchmark, BUILT_IN)], [], {}
    for i, (name, (method, settings)) in enumerate(RIVALS.items()):
        report = _step(part(progress, 0.05, 0.9), name, i, len(RIVALS))
        text = replace(corpus)  # with no counts left by another, so that times are fair
        space = build(text, method, limits=limits, progress=part(report, 0, 0.8), **settings)
        answers.append([_answers(space, test, part(report, 0.8, 1)) for test in tests])
        seconds[name] = space.recipe["seconds"]
        del space, text
    tables = {
        test.name: tabulate(list(RIVALS), test, given, True, part(progress, 0.9, 1), len(tests))[0]
        for test, given in zip(tests, zip(*answers, strict=True), strict=True)
    }
    table = pd.concat(tables, names=["test"])[_COLUMNS].reset_index("test").reset_index(drop=True)
    return table.assign(seconds=table["model"].map(seconds))


def sweep(
    corpus: Corpus,
    setting: str,
    values: Sequence[float],
    benchmark: Source = "wordsim353",
    *,
    method: str = "svd",
    limits: Limits = DEFAULT,
    progress: Progress = silent,
    **settings: Any,
) -> pd.DataFrame:
    """The score at each value of one setting. "size" is the percentage of the corpus to use."""
    values, test = sorted(set(values)), read_benchmark(benchmark)
    if not 2 <= len(values) <= SWEEP_VALUES:
        raise InputError(f"Give 2 to {SWEEP_VALUES} different values, not {len(values):,}.")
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
            fixed[setting] = value
            estimate(corpus, method, limits=limits, **fixed)

    source, answers = replace(corpus), {}
    for i, value in enumerate(values):
        report = _step(part(progress, 0, 0.9), f"{setting} {value:g}", i, len(values))
        if setting == "size":
            source = pieces.select(np.sort(order[: shares.searchsorted(value) + 1]))
        else:
            fixed[setting] = value
        space = build(source, method, limits=limits, progress=part(report, 0, 0.9), **fixed)
        actual = space.recipe["settings"].get(setting, value)  # dimensions may have been lowered
        answers[actual] = _answers(space, test, part(report, 0.9, 1))
        del space
    table, _ = tabulate(list(answers), test, [*answers.values()], True, part(progress, 0.9, 1))
    return table[_COLUMNS].rename(columns={"model": setting})


def _answers(space: Space, test: Benchmark, progress: Progress) -> Answers:
    model = TestedModel(space, test, _OPTIONS)
    return model.answer(model.covers, progress)


def _step(progress: Progress, name: str, i: int, count: int) -> Progress:
    def report(done: float, step: str, /, **live: Any) -> None:
        progress((i + done) / count, f"{name}: {step.lower()}")

    return report


def _load_kernels(progress: Progress) -> None:
    """A first build also loads or compiles machine code, which is not the method's own time."""
    words = np.random.default_rng(0).integers(0, 1_200, (500, 12))
    toy = Corpus.from_texts([" ".join(f"w{i}" for i in row) for row in words])
    recipes = {f"Getting {name} ready": (m, {"epochs": 1}) for name, (m, _) in RIVALS.items()}
    build_all(toy, recipes, progress=progress)


@dataclass(eq=False)
class Resamples:
    space: Space
    rebuilds: list[tuple[np.ndarray, Any]]  # the rows of `space` that each has, and their vectors
    key: str = field(default_factory=lambda: uuid.uuid4().hex)  # names it in caches

    def needed(self, n: int) -> float:
        """To hold a place in the top n. Among few words, that is easily done by chance."""
        return HOLDS if len(self.space.words) >= 30 * n else 1

    def neighbors(self, word: str, n: int = 10) -> pd.DataFrame:
        """The model's own neighbors. `held` is the share of rebuilds that also have each in their
        top n; `low` and `high` are the range of its cosine. A rebuild may lack a rare word.
        """
        space, asked = self.space, self.space.known_rows(word)
        table = space.neighbors(word, n)
        near = [space.index[other] for other in table["word"]]
        cosines, held = [], []
        for rows, vectors in self.rebuilds:
            scores, norms = np.full(len(space.words), np.nan), row_norms(vectors)
            if len(at := np.flatnonzero(np.isin(rows, asked) & (norms > 0))):
                vector = np.asarray(unit_rows(vectors[at]).sum(axis=0))
                scores[rows] = similarities(vectors, norms, vector, "cosine")
            scores[asked] = np.nan
            cosines.append(scores[near])
            held.append(np.isin(near, top(np.nan_to_num(scores, nan=-np.inf), n)))
        spread = pd.DataFrame(cosines)
        table = table.assign(low=spread.min(), high=spread.max(), held=np.mean(held, axis=0))
        verdicts = [table["held"] >= self.needed(n), table["held"] <= NOISE]
        return table.assign(verdict=np.select(verdicts, ["holds", "noise"], "unsure"))


def can_rebuild(space: Space) -> bool:
    """Not without the text or the base model, nor from a parse, which resamples do not keep."""
    recipe = space.recipe
    parsed = recipe.get("settings", {}).get("contexts") in ("verbs", "dependencies")
    known = recipe.get("method") in METHODS and "settings" in recipe and "base" not in recipe
    return bool(space.corpus) and known and not parsed and "from_counts" not in recipe


def resample(
    space: Space, runs: int = 10, *, limits: Limits = DEFAULT, progress: Progress = silent
) -> Resamples:
    """Build the model again `runs` times, with the same settings, on resampled documents."""
    if space.corpus is None or not can_rebuild(space):
        raise InputError(
            "Only a model that was built from text alone, with no parse, and has it can be rebuilt."
        )
    if not 2 <= runs <= REBUILDS:
        raise InputError(f"Use 2 to {REBUILDS} rebuilds, not {runs:,}.")
    if runs * space.vectors.size > limits.dense_cells:  # a sparse size counts the stored cells
        raise InputError(
            f"{runs} copies of this model are over the limit of {limits.dense_cells:,} numbers. "
            "Use fewer rebuilds, or a model with a higher minimum count."
        )
    settings: dict[str, Any] = {
        k: v for k, v in space.recipe["settings"].items() if k not in ("threads", "watch")
    }
    # Only the tokens, which are much quicker to copy than the sentences as written.
    pool = replace(space.corpus, sentences=pa.nulls(len(space.corpus.sentences)))
    sizes = np.diff(pool.document_token_starts)
    if settings.get("contexts") != "documents" and sizes.max() > sizes.sum() / _PASSAGES:
        pool = passages(pool, len(pool.ids) // _PASSAGES)
    filled, rebuilds = np.flatnonzero(np.diff(pool.document_starts)), []
    for run in range(runs):
        report = _step(progress, f"Rebuild {run + 1} of {runs}", run, runs)
        settings["seed"] = run
        drawn = pool.select(np.random.default_rng(run).choice(filled, len(filled)))
        try:
            model = build(drawn, space.recipe["method"], limits=limits, progress=report, **settings)
        except InputError as error:
            raise InputError(f"A resample of the documents gave no model. {error}") from None
        rows = np.array([space.index.get(word, -1) for word in model.words])
        kept = np.flatnonzero(rows >= 0)  # repeated documents lift other words over the minimum
        rebuilds.append((rows[kept], model.vectors[kept]))
    return Resamples(space, rebuilds)
