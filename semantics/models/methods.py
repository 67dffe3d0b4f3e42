"""The table of methods, and `build`, which runs one of them.

A new method is a function from a Task to a Space, and a line in METHODS. The pages, the command
line and the other analyses learn all that they need from that line.
"""

import dataclasses
import time
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from semantics._fast.compiled import processors
from semantics._fast.release import LARGE, release_memory
from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.limits import DEFAULT, Limits
from semantics.models import costs, defaults
from semantics.models import counts as counted
from semantics.models.adapted import adapted
from semantics.models.base import check_language, english_base
from semantics.models.glove import glove
from semantics.models.settings import ModelSettings
from semantics.models.task import Task
from semantics.models.topical import topical
from semantics.models.word2vec.builders import train
from semantics.progress import Progress, silent
from semantics.settings import refuse_unknown
from semantics.space import Space
from semantics.storage.sharing import short_name

FOR_A_FIRST_LOOK = "topical"  # the method whose vectors a new text gets
_WINDOW = ("window", "side", "distance", "subsample")
_TEXT = (*_WINDOW, "min_count", "max_words", "seed", "threads")
_COUNT = ("contexts", *_TEXT, "within")
_PMI = ("smoothing", "add_k", "shift")
_TF = ("local_weight", "global_weight")
_SVD = ("dimensions", "exponent", "emphasis", "drop")
_TRAIN = ("dimensions", *_TEXT, "epochs", "learning_rate", "vectors", "watch")
_WORD2VEC = (*_TRAIN, "negatives", "smoothing", "engine", "objective")


class Method(NamedTuple):
    label: str
    about: str
    build: Callable[[Task], Space]
    settings: tuple[str, ...] = _COUNT  # the fields of ModelSettings that it reads
    defaults: Callable[[int, dict[str, Any]], dict[str, Any]] = defaults.counted
    cost: Callable[[Task], costs.Cost] = costs.counted
    source: str = ""  # the paper to cite
    takes_base: bool = False  # it can start from a larger model
    needs_base: bool = False  # and it must; the ready-made one stands in
    raw_counts: bool = False  # its cells are counts, which other methods can start from
    factorizes_pmi: bool = False  # its dot products approach shifted PMI (Levy & Goldberg 2014)

    @property
    def from_counts(self) -> bool:
        """A method that works on any contexts can also start from a table of counts."""
        return "contexts" in self.settings

    @property
    def learns(self) -> bool:
        return "epochs" in self.settings


# The Models page shows the first six, and folds the rest away.
# fmt: off
METHODS = {
    "svd": Method(
        "SVD", "The PPMI table compressed into short, dense vectors. Fast; good on little text.",
        counted.svd, ("weighting", *_SVD, *_COUNT, *_PMI, *_TF), cost=costs.reduced,
        source="Levy, Goldberg & Dagan 2015"),
    "ppmi": Method(
        "PPMI", "How much more often than chance each word meets each context. Easy to read.",
        counted.ppmi, _COUNT + _PMI, source="Church & Hanks 1990"),
    "skipgram": Method(
        "Skip-gram", "word2vec: learn to predict the words around a word.",
        train, _WORD2VEC, defaults.word2vec, costs.skipgram, "Mikolov et al. 2013",
        takes_base=True, factorizes_pmi=True),
    "cbow": Method(
        "CBOW", "word2vec: learn to predict a word from those around it.",
        partial(train, cbow=True), _WORD2VEC, defaults.cbow, costs.cbow, "Mikolov et al. 2013",
        takes_base=True),
    "topical": Method(
        "Topical", "For one book: words are alike if they belong to the same scenes and subjects.",
        topical, (*_SVD, *_TEXT, "within", "smoothing", "shift"), defaults.topical, costs.reduced,
        "Levy, Goldberg & Dagan 2015"),
    "adapted": Method(
        "Adapted", "Each word's contexts in your text, read through a larger model. For one book.",
        adapted, ("mix", "window", "distance", "min_count", "max_words", "threads"),
        defaults.adapted, costs.adapted, "Khodak et al. 2018", takes_base=True, needs_base=True),
    "glove": Method(
        "GloVe", "Learn vectors whose dot products predict how often two words meet.",
        glove, (*_TRAIN, "within", "x_max", "zeros"), defaults.glove, costs.glove,
        "Pennington, Socher & Manning 2014"),
    "fasttext": Method(
        "fastText", "Skip-gram on parts of words too, so unseen and misspelled words get vectors.",
        partial(train, subwords=True), _WORD2VEC, defaults.fasttext, costs.fasttext,
        "Bojanowski et al. 2017"),
    "lsa": Method(
        "LSA", "The word-by-document table, weighted and compressed.",
        counted.lsa, _SVD + _COUNT + _TF, defaults.lsa, costs.reduced, "Deerwester et al. 1990"),
    "tfidf": Method(
        "tf-idf", "Counts by document, with common words played down.",
        counted.tfidf, _COUNT + _TF, defaults.by_document, source="Spärck Jones 1972"),
    "ttest": Method(
        "t-test", "How far each count is from chance, in standard units.",
        counted.ttest, source="Curran 2003"),
    "counts": Method(
        "Raw counts", "How often each word meets each context.",
        counted.counts, defaults=defaults.plain, raw_counts=True),
    "frequencies": Method(
        "Normalized counts", "Each word's counts as shares of its total.",
        counted.frequencies, defaults=defaults.plain),
}
# fmt: on


def build(
    source: Corpus | Space,
    method: str = "svd",
    *,
    base: Space | None = None,
    progress: Progress = silent,
    limits: Limits = DEFAULT,
    **given: Any,
) -> Space:
    """Vectors from a corpus or from a table of counts. `given` are fields of ModelSettings.

    `base` is a larger model, for a method that can start from one.
    """
    started = time.perf_counter()
    task = _task(source, method, base, limits, given)._replace(progress=progress)
    METHODS[method].cost(task)  # refuses what is too large, before any work
    progress(0, "Starting")
    if isinstance(source, Corpus) and len(source.ids) > LARGE:
        release_memory()  # what reading the text has left behind
    space = METHODS[method].build(task)
    if not space.norms.any():
        raise InputError(
            "No word has a context that sets it apart, so every vector would be zero. "
            "Use more varied text, with at least a few sentences of several words."
        )
    _describe(space, task, method, [name for name, value in given.items() if value is not None])
    space.recipe["seconds"] = round(time.perf_counter() - started, 3)
    progress(1, "Done")
    return space


def estimate(
    source: Corpus | Space,
    method: str = "svd",
    *,
    base: Space | None = None,
    limits: Limits = DEFAULT,
    **given: Any,
) -> costs.Estimate:
    """The rough time and memory of a build. It refuses what `build` would refuse for its size."""
    task = _task(source, method, base, limits, given)
    return costs.estimate(METHODS[method].cost, task, used_settings(source, method, task.settings))


def method_of(space: Space) -> Method:
    """The method that built a model. One from elsewhere gets one with no settings or traits."""
    name = space.recipe.get("method", "")
    return METHODS.get(name) or Method(name.capitalize(), "", lambda _: space, ())


def settings_for(
    source: Corpus | Space, method: str, *, base: Space | None = None, **given: Any
) -> ModelSettings:
    """The given settings, checked, with the rest chosen from the size of the source."""
    if not isinstance(source, Corpus | Space):
        raise InputError(
            "Build from a corpus or from counts: use read_corpus or read_counts first."
        )
    if method not in METHODS:
        raise InputError(f"There is no method “{method}”. Use one of: {', '.join(METHODS)}.")
    if isinstance(source, Space) and not METHODS[method].from_counts:
        raise InputError(f"{METHODS[method].label} learns from text, not from counts. Use SVD.")
    refuse_unknown(given, ModelSettings.describe(), "A model")
    given = {name: value for name, value in given.items() if value is not None}
    tokens = len(source.ids) if isinstance(source, Corpus) else int(source.vectors.sum())
    values = METHODS[method].defaults(tokens, given | {"base": base}) | given
    if isinstance(source, Corpus) and "min_count" not in given:
        while values["min_count"] > 1 and source.vocabulary_size(values["min_count"]) < 50:
            values["min_count"] -= 1
    s = ModelSettings(**values)
    return dataclasses.replace(s, threads=min(s.threads or 1, processors()))


def used_settings(source: Corpus | Space, method: str, s: ModelSettings) -> list[str]:
    """The method's settings, less those that its contexts or its weighting leave unused."""
    names, unused = METHODS[method].settings, set[str]()
    if isinstance(source, Space):
        unused |= {"contexts", "min_count", "max_words", "within", *_WINDOW}
    elif "contexts" in names and s.contexts != "window":
        unused |= {"within", *_WINDOW}
    if "weighting" in names:
        unused |= {*_PMI, *_TF} - set(METHODS[s.weighting].settings)
    return [name for name in names if name not in unused]


def _task(
    source: Corpus | Space, method: str, base: Space | None, limits: Limits, given: dict[str, Any]
) -> Task:
    if not isinstance(base, Space | None):
        raise InputError("base must be a model, such as semantics.ready_made().")
    task = Task(source, settings_for(source, method, base=base, **given), limits)
    if base is not None and not METHODS[method].takes_base:
        able = ", ".join(name for name, other in METHODS.items() if other.takes_base)
        raise InputError(f"{METHODS[method].label} takes no larger model. Use one of: {able}.")
    if base is None and METHODS[method].needs_base:
        base = english_base()
    if base is not None:
        check_language(base, task.corpus)
    return task._replace(base=base)


def _describe(space: Space, task: Task, method: str, given: list[str]) -> None:
    """Complete the recipe, where the builder has put its notes and the settings it adjusted."""
    source, recipe = task.source, space.recipe
    used = dataclasses.asdict(task.settings) | recipe.get("settings", {})
    names, notes = used_settings(source, method, task.settings), recipe.setdefault("notes", [])
    if unused := [name for name in given if name not in names]:
        notes.append(f"This kind of model does not use: {', '.join(unused)}.")
    recipe["method"] = method
    recipe["settings"] = {name: used[name] for name in names}
    recipe["given"] = {name: used[name] for name in given if name in names}
    if isinstance(source, Corpus):
        space.corpus = source
        recipe["corpus"] = {"name": source.name, "words": len(source.ids)}
        recipe["corpus"]["sample"] = source.source.get("sample")
    else:
        space.corpus = source.corpus
        recipe["from_counts"] = {**source.recipe, "name": source.name}
    if task.base is not None:
        recipe["base"] = {"name": task.base.name, "credit": task.base.recipe.get("credit", "")}
    if not space.options.lemmas:  # or else the builder has found lemmas of its own
        space.options = source.options
    shown = [f"{n} {v}" for n, v in recipe["given"].items() if n not in ("threads", "watch")]
    if task.base is not None and METHODS[method].learns:
        shown.insert(0, "fine-tuned")
    label = ", ".join([METHODS[method].label, *shown[:2]]).replace("_", " ")
    space.name = " · ".join(filter(None, [short_name(source.name), label]))
