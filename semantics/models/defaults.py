"""Settings that follow the size of the text, for those that the user leaves out.

The less text there is, the fewer dimensions it can fill, the more passes training needs, and the
less of it subsampling may skip. docs/performance.md gives the scores that these values reach.
"""

from bisect import bisect_right
from typing import Any

from semantics._fast.compiled import cores

# A column for each size of text: below the first bound, between two bounds, and above the last.
# fmt: off
_BOUNDS =            (  5_000, 200_000, 3_000_000, 25_000_000)
_BY_SIZE: dict[str, tuple[float, ...]] = {
    "window":        (2,     5,       5,         5,          5),
    "min_count":     (1,     3,       5,         5,          20),
    "subsample":     (0,     1e-3,    2e-4,      1e-4,       1e-4),
    "dimensions":    (10,    50,      100,       128,        160),
    "negatives":     (5,     5,       5,         11,         11),
    "learning_rate": (0.05,  0.05,    0.04,      0.04,       0.04),
}
# fmt: on


def chosen(method: str, tokens: int, given: dict[str, Any]) -> dict[str, Any]:
    """A value for every setting whose default is None. `tokens` is the length of the corpus."""
    size = bisect_right(_BOUNDS, tokens)
    values: dict[str, Any] = {name: row[size] for name, row in _BY_SIZE.items()}
    # A table that is meant to be read, or checked by hand, holds plain counts.
    plain = size == 0 or method in ("counts", "frequencies", "tfidf", "lsa")
    needs_gensim = method == "fasttext" or given.get("objective") == "hierarchical"
    engine = given.get("engine", "gensim" if needs_gensim else "numba")
    values |= {
        "contexts": "documents" if method in ("tfidf", "lsa") else "window",
        "distance": "flat" if plain else "linear",
        "local_weight": "log" if method == "lsa" else "raw",
        "global_weight": "entropy" if method == "lsa" else "idf",
        "exponent": 1.0 if method == "lsa" else 0.5 if size < 3 else 0.35,
        "epochs": _epochs(tokens, engine),
        "vectors": "word",
        "engine": engine,
        "threads": cores(),
    }
    if plain:
        values["subsample"] = 0.0
    elif size >= 3 and method not in ("skipgram", "cbow", "fasttext"):
        values |= {"dimensions": 200, "subsample": 5e-5}
    if method == "cbow":  # it makes one prediction where skip-gram makes several
        values["learning_rate"] = 0.05
    if engine == "gensim":  # its time grows in step with the negatives
        values["negatives"] = 5
    return values


def _epochs(tokens: int, engine: str) -> int:
    """10 for six million words, 200 for a few sentences. gensim is slower, so it gets half."""
    epochs = 10 * (6_000_000 / max(tokens, 1)) ** 0.3
    return round(min(max(epochs / 2 if engine == "gensim" else epochs, 5), 200))
