"""The test sets that come with the app, and the way to open any."""

import os
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from semantics import limits
from semantics.analysis.evaluation.kinds import Benchmark
from semantics.analysis.evaluation.reading import parse
from semantics.errors import InputError
from semantics.files.unpack import File, one_file
from semantics.paths import DATA, gensim_data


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
Source = str | os.PathLike[str] | File | Benchmark


def read_benchmark(
    source: Source, kind: str | None = None, *, member: str | None = None, **options: Any
) -> Benchmark:
    """A built-in set or a file. `kind` and `parse`'s options are for a file that leaves doubt."""
    if isinstance(source, Benchmark):
        return source
    if isinstance(source, str) and source in BUILT_IN:
        return _built_in(source)
    if not isinstance(source, File) and not Path(source).expanduser().exists():
        raise InputError(
            f"There is no file “{source}”. Give a path, or one of: {', '.join(BUILT_IN)}. "
            "To evaluate, there is also spelling."
        )
    return parse(*one_file(source, limits.BENCHMARK_BYTES, member), kind, **options)


@cache
def _built_in(name: str) -> Benchmark:
    label, kind, file, credit = BUILT_IN[name]
    path = DATA / "benchmarks" / file if credit == _OURS else gensim_data(file)
    return Benchmark(label, kind, parse(file, path.read_bytes(), kind).items, key=name)
