"""Settings that follow the size of the text, for those that the user leaves out."""

from typing import Any

from semantics.compiled import cores


def chosen(method: str, tokens: int, given: dict[str, Any]) -> dict[str, Any]:
    """A value for every setting whose default is None. `tokens` is the length of the corpus."""
    tiny, small = tokens < 5_000, tokens < 200_000
    trained = method in ("skipgram", "cbow", "fasttext")
    plain = tiny or method in ("counts", "frequencies", "tfidf", "lsa")
    gensim = method == "fasttext" or given.get("objective") == "hierarchical"
    return {
        "dimensions": 10 if tiny else 50 if small else 100,
        "window": 2 if tiny else 5,
        "min_count": 1 if tiny else 3 if small else 5,
        "contexts": "documents" if method in ("tfidf", "lsa") else "window",
        "distance": "flat" if plain else "linear",
        "subsample": 0.0 if plain else 1e-3 if small else 1e-4,
        "local_weight": "log" if method == "lsa" else "raw",
        "global_weight": "entropy" if method == "lsa" else "idf",
        "exponent": 1.0 if method == "lsa" else 0.5,
        "epochs": 200 if tiny else 20 if small else 5,
        "negatives": 5,
        "learning_rate": 0.05,
        "vectors": "word",
        "engine": "gensim" if trained and gensim else "numba",
        "threads": cores(),
    }
