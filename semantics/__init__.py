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
    "compare_words": "analysis.words.similarity",
    "rank_words": "analysis.words.similarity",
    "odd_one_out": "analysis.words.similarity",
    "shared_contexts": "analysis.words.evidence",
    "associates": "analysis.words.evidence",
    "arithmetic": "analysis.words.arithmetic",
    "word_map": "analysis.maps.projection",
    "word_axes": "analysis.maps.projection",
    "top_words": "analysis.words.examples",
    "brown_clusters": "models.brown",
    "load_encoder": "contextual.loading",
    "File": "files.unpack",
    "cluster_words": "analysis.clusters.grouping",
    "compare_k": "analysis.clusters.grouping",
    "word_tree": "analysis.clusters.grouping",
    "cut_tree": "analysis.clusters.grouping",
    "top_nouns": "analysis.clusters.nouns",
    "verb_counts": "analysis.clusters.nouns",
    "word_features": "analysis.clusters.nouns",
    "preferences": "analysis.clusters.preferences",
    "noun_fit": "analysis.clusters.preferences",
    "unexpected_arguments": "analysis.clusters.preferences",
    "word_senses": "analysis.clusters.senses",
    "lloyd_steps": "analysis.clusters.kmeans",
    "evaluate": "analysis.evaluation.scoring",
    "evaluate_models": "analysis.evaluation.scoring",
    "read_benchmark": "analysis.evaluation.sets",
    "train_encoder": "contextual.loading",
    "word_in_context": "contextual.in_context",
    "contextual_senses": "contextual.in_context",
    "probe_tags": "contextual.probes",
    "probe_senses": "contextual.probes",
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
    "word_change": "analysis.change.ranking",
    "split_periods": "analysis.change.periods",
    "timeline": "analysis.change.history",
    "align": "analysis.compare.alignment",
    "compare_neighbors": "analysis.compare.neighbors",
    "neighbor_overlap": "analysis.compare.neighbors",
    "aligned_map": "analysis.compare.neighbors",
    "predict_documents": "analysis.evaluation.prediction",
    "document_vectors": "analysis.documents.vectors",
    "nearest_documents": "analysis.documents.similar",
    "explain_match": "analysis.documents.similar",
    "document_similarities": "analysis.documents.similar",
    "document_extremes": "analysis.documents.similar",
    "document_map": "analysis.documents.similar",
    "search_passages": "analysis.documents.search",
    "shared_passages": "analysis.documents.shared",
    "count_or_predict": "analysis.compare.experiments",
    "sweep": "analysis.compare.experiments",
    "resample": "analysis.compare.stability",
    "read_word_pairs": "analysis.compare.word_pairs",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'semantics' has no attribute {name!r}")
    return getattr(importlib.import_module(f"semantics.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
