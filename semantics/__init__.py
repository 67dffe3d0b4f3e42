"""Semantics Lab: train, explain and explore word embeddings. See docs/api.md.

Each name is imported on first use, so that `import semantics` takes no time.
"""

import importlib
from typing import Any

_HOMES = {
    "InputError": "errors",
    "Cancelled": "progress",
    "Space": "space",
    "Corpus": "corpus.corpus",
    "read_corpus": "corpus.read",
    "sample_corpus": "corpus.samples",
    "concordance": "corpus.concordance",
    "build": "models.methods",
    "load": "storage.model_file",
    "ready_made": "storage.model_file",
    "read_vectors": "storage.vectors",
    "write_vectors": "storage.vectors",
    "read_counts": "storage.counts",
    "compare_words": "analysis.similarity",
    "rank_words": "analysis.similarity",
    "odd_one_out": "analysis.similarity",
    "shared_contexts": "analysis.evidence",
    "associates": "analysis.evidence",
    "arithmetic": "analysis.arithmetic",
    "word_map": "analysis.projection",
    "word_axes": "analysis.projection",
    "top_words": "analysis.examples",
    "brown_clusters": "models.brown",
    "load_encoder": "models.encoders",
    "File": "corpus.files.unpack",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'semantics' has no attribute {name!r}")
    return getattr(importlib.import_module(f"semantics.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
