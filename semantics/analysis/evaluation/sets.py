"""Test sets: the five kinds, and those that come with the app."""

import os
import uuid
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from semantics import limits
from semantics.errors import InputError
from semantics.paths import DATA, gensim_data

KINDS = {
    "similarity": "Similarity",  # first, second, human
    "analogy": "Analogies",  # section, a, b, c, expected
    "choice": "Multiple choice",  # word, choices, expected
    "categories": "Categories",  # word, category
    "preference": "Verb preferences",  # verb, relation, noun, human
}


@dataclass(eq=False)
class Benchmark:
    name: str
    kind: str  # one of KINDS, where its columns are listed
    items: pd.DataFrame = field(repr=False)
    notes: list[str] = field(default_factory=list)  # on how the file was read
    columns: list[str] = field(default_factory=list)  # that could give ratings or categories
    key: str = field(default_factory=lambda: uuid.uuid4().hex)  # names this content in caches


class BuiltIn(NamedTuple):
    label: str
    kind: str
    file: str
    credit: str


_OURS = "Model-labelled: a language model wrote this small set, and no people rated it."
BUILT_IN = {
    "wordsim353": BuiltIn(
        "WordSim-353",
        "similarity",
        "wordsim353.tsv",
        "People rated how related two words are (Finkelstein et al. 2002).",
    ),
    "simlex999": BuiltIn(
        "SimLex-999",
        "similarity",
        "simlex999.txt",
        "People rated likeness, not relatedness: opposites score low (Hill et al. 2015).",
    ),
    "google": BuiltIn(
        "Google analogies",
        "analogy",
        "questions-words.txt",
        "Questions on places, family and grammar (Mikolov et al. 2013).",
    ),
    "synonyms": BuiltIn("Synonyms (model-labelled)", "choice", "synonyms.tsv", _OURS),
    "categories": BuiltIn("Nouns (model-labelled)", "categories", "categories.tsv", _OURS),
    "preferences": BuiltIn("Verbs (model-labelled)", "preference", "preferences.tsv", _OURS),
}
Source = str | os.PathLike[str] | Benchmark


def read_benchmark(
    source: Source, kind: str | None = None, *, column: str | None = None
) -> Benchmark:
    """A built-in set or a file. `kind` and `column` are needed only if the file leaves doubt."""
    from semantics.analysis.evaluation.reading import parse

    if isinstance(source, Benchmark):
        return source
    if source in BUILT_IN:
        return _built_in(str(source))
    path = Path(source)
    try:
        with path.open("rb") as file:
            data = file.read(limits.BENCHMARK_BYTES + 1)
    except OSError as error:
        raise InputError(
            f"“{path}” could not be opened ({error.strerror}). Give the path of a file, or one of: "
            f"{', '.join(BUILT_IN)}."
        ) from None
    return parse(path.name, data, kind, column)


@cache
def _built_in(name: str) -> Benchmark:
    from semantics.analysis.evaluation.reading import parse

    label, kind, file, credit = BUILT_IN[name]
    path = DATA / "benchmarks" / file if credit == _OURS else gensim_data(file)
    return Benchmark(label, kind, parse(file, path.read_bytes(), kind).items, key=name)
