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
    "cluster_words": "analysis.clusters",
    "compare_k": "analysis.clusters",
    "word_tree": "analysis.clusters",
    "cut_tree": "analysis.clusters",
    "top_nouns": "analysis.nouns",
    "verb_counts": "analysis.nouns",
    "word_features": "analysis.nouns",
    "preferences": "analysis.preferences",
    "noun_fit": "analysis.preferences",
    "unexpected_arguments": "analysis.preferences",
    "word_senses": "analysis.senses",
    "lloyd_steps": "analysis.kmeans",
    "evaluate": "analysis.evaluation.scoring",
    "evaluate_models": "analysis.evaluation.scoring",
    "read_benchmark": "analysis.evaluation.sets",
    "train_encoder": "models.encoders",
    "word_in_context": "analysis.contextual",
    "contextual_senses": "analysis.contextual",
    "probe_tags": "analysis.probes",
    "probe_senses": "analysis.probes",
    "count_table": "lessons.tables",
    "explain_ppmi": "lessons.association",
    "explain_cosine": "lessons.angles",
    "explain_svd": "lessons.reduction",
    "explain_pca": "lessons.reduction",
    "explain_word2vec": "lessons.training",
    "guess_word": "lessons.masking",
    "shifted_pmi": "lessons.factorization",
    "toy_corpus": "lessons.windows",
    "frequent_vectors": "lessons.reduction",
    "word_change": "analysis.change",
    "split_periods": "analysis.periods",
    "timeline": "analysis.history",
    "align": "analysis.alignment",
    "compare_neighbors": "analysis.comparison",
    "neighbor_overlap": "analysis.comparison",
    "aligned_map": "analysis.comparison",
    "predict_documents": "analysis.evaluation.prediction",
    "document_vectors": "analysis.documents.vectors",
    "nearest_documents": "analysis.documents.similar",
    "explain_match": "analysis.documents.similar",
    "document_similarities": "analysis.documents.similar",
    "document_extremes": "analysis.documents.similar",
    "document_map": "analysis.documents.similar",
    "search_passages": "analysis.documents.search",
    "shared_passages": "analysis.documents.shared",
    "count_or_predict": "analysis.experiments",
    "sweep": "analysis.experiments",
    "resample": "analysis.stability",
    "read_word_pairs": "analysis.word_pairs",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'semantics' has no attribute {name!r}")
    return getattr(importlib.import_module(f"semantics.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
