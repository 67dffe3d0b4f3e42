"""Settings that follow the size of the text, for those that the user leaves out.

The less text there is, the fewer dimensions it can fill, the more passes training needs, and the
less of it subsampling may skip. docs/performance.md gives the scores that these values reach.
"""

from bisect import bisect_right
from typing import Any

from semantics._fast.compiled import cores
from semantics.models.base import width_of
from semantics.models.settings import SMOOTHING

Values = dict[str, Any]

# A column for each size of text: below the first bound, between two bounds, and above the last.
# fmt: off
_BOUNDS =            (  5_000, 200_000, 3_000_000, 25_000_000)
_BY_SIZE: dict[str, tuple[float, ...]] = {
    "window":        (2,     5,       5,         5,          5),
    "min_count":     (1,     3,       5,         5,          20),
    "subsample":     (0,     1e-3,    2e-4,      1e-4,       1e-4),
    "dimensions":    (10,    50,      100,       128,        160),
    "negatives":     (5,     5,       5,         11,         11),
    "zeros":         (5,     1,       0.5,       0.5,        0.25),
    "learning_rate": (0.05,  0.05,    0.04,      0.04,       0.04),
}
# fmt: on


def counted(tokens: int, given: Values) -> Values:
    """PPMI and SVD. Like each function here, it fills every setting whose default is None."""
    values = _by_size(tokens)
    if tokens >= 3_000_000:
        values |= {"dimensions": 300, "exponent": 0.35, "emphasis": 0.12}
    if 3_000_000 <= tokens < 25_000_000:  # with more text, long windows would fill memory
        values |= {"window": 6, "exponent": 0.5, "emphasis": 0.15}
        if "distance" not in given:  # a recipe that names it, but not `within`, means sentences
            values |= {"distance": "harmonic", "within": "document"}
    return values


def plain(tokens: int, given: Values) -> Values:
    """A table that is meant to be read, or checked by hand, holds plain counts."""
    return _by_size(tokens) | {"distance": "flat", "subsample": 0.0}


def by_document(tokens: int, given: Values) -> Values:
    return plain(tokens, given) | {"contexts": "documents"}


def lsa(tokens: int, given: Values) -> Values:
    classic = {"local_weight": "log", "global_weight": "entropy", "exponent": 1.0}
    return by_document(tokens, given) | classic


def word2vec(tokens: int, given: Values) -> Values:
    engine = given.get("engine", "gensim" if given.get("objective") == "hierarchical" else "numba")
    values = _by_size(tokens) | {"engine": engine}
    if engine == "gensim":  # it is slower, and its time grows in step with the negatives
        values |= {"epochs": _epochs(tokens, 5), "negatives": 5}
    if base := given.get("base"):  # long training would wash out what the base knows
        values |= {"dimensions": width_of(base), "epochs": 10, "learning_rate": 0.025}
    return values


def cbow(tokens: int, given: Values) -> Values:
    """It makes one prediction where skip-gram makes several, so it takes longer steps."""
    return word2vec(tokens, given) | {"learning_rate": 0.05}


def fasttext(tokens: int, given: Values) -> Values:
    return word2vec(tokens, {"engine": "gensim"} | given)


def glove(tokens: int, given: Values) -> Values:
    """Longer steps and fuller windows than Stanford's, which are for billions of words."""
    values = _by_size(tokens) | {"learning_rate": 0.15, "epochs": _epochs(tokens, 8)}
    if tokens >= 5_000:
        values |= {"window": 10, "vectors": "sum"}
    if tokens >= 3_000_000:
        values |= {"dimensions": 96, "subsample": 2e-4}
    return values


def adapted(tokens: int, given: Values) -> Values:
    """The window in which the map from contexts to vectors is fitted."""
    return _by_size(tokens) | {"window": 10, "distance": "harmonic", "subsample": 0.0}


def topical(tokens: int, given: Values) -> Values:
    """Chosen by how well the two halves of a book agree; see benchmarks/one_book.py."""
    values = _by_size(tokens) | {"subsample": 0.0, "smoothing": 0.5}
    return values | {"window": 30, "distance": "harmonic", "within": "document"}


def _by_size(tokens: int) -> Values:
    size = bisect_right(_BOUNDS, tokens)
    return {name: row[size] for name, row in _BY_SIZE.items()} | {
        "contexts": "window",
        "distance": "linear" if size else "flat",
        "within": "sentence",
        "local_weight": "raw",
        "global_weight": "idf",
        "smoothing": SMOOTHING,
        "exponent": 0.5,
        "emphasis": 0.0,
        "epochs": _epochs(tokens, 10),
        "vectors": "word",
        "x_max": 10,
        "engine": "numba",
        "threads": cores(),
    }


def _epochs(tokens: int, usual: int) -> int:
    """The usual number is for six million words. A few sentences get 200."""
    return round(min(max(usual * (6_000_000 / max(tokens, 1)) ** 0.3, 5), 200))
