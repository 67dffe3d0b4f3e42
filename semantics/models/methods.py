"""The table of methods, and `build`, which runs one of them."""

import dataclasses
import time
from typing import Any, NamedTuple

from semantics import limits
from semantics._fast.release import LARGE, release_memory
from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.models import defaults
from semantics.models.settings import ModelSettings
from semantics.progress import Progress, silent
from semantics.settings import refuse_unknown
from semantics.space import Space


class Method(NamedTuple):
    label: str
    about: str
    settings: tuple[str, ...]


_WINDOW = ("window", "side", "distance", "subsample")
_TEXT = (*_WINDOW, "min_count", "max_words", "seed", "threads")
_COUNT = ("contexts", *_TEXT)
_PMI = ("smoothing", "add_k", "shift")
_TF = ("local_weight", "global_weight")
_SVD = ("dimensions", "exponent", "drop")
_TRAIN = ("dimensions", *_TEXT, "epochs", "negatives", "learning_rate", "smoothing")
_TRAIN_ALL = (*_TRAIN, "vectors", "engine", "objective", "watch")

METHODS = {
    "svd": Method(
        "SVD",
        "The PPMI table compressed into short, dense vectors. Fast, and good on little text.",
        ("weighting", *_SVD, *_COUNT, *_PMI, *_TF),
    ),
    "ppmi": Method(
        "PPMI",
        "How much more often than chance each word meets each context. Sparse, and easy to read.",
        (*_COUNT, *_PMI),
    ),
    "skipgram": Method(
        "Skip-gram", "word2vec: learn to predict the words around a word.", _TRAIN_ALL
    ),
    "cbow": Method("CBOW", "word2vec: learn to predict a word from those around it.", _TRAIN_ALL),
    "fasttext": Method("fastText", "Skip-gram that also learns from parts of words.", _TRAIN_ALL),
    "lsa": Method(
        "LSA", "The word-by-document table, weighted and compressed.", _SVD + _COUNT + _TF
    ),
    "tfidf": Method("tf-idf", "Counts by document, with common words played down.", _COUNT + _TF),
    "ttest": Method("t-test", "How far each count is from chance, in standard units.", _COUNT),
    "counts": Method("Raw counts", "How often each word meets each context.", _COUNT),
    "frequencies": Method(
        "Normalized counts", "Each word's counts as shares of its total.", _COUNT
    ),
}
TRAINED = ("skipgram", "cbow", "fasttext")


def settings_for(source: Corpus | Space, method: str, **given: Any) -> ModelSettings:
    """The given settings, checked, with the rest chosen from the size of the source."""
    if method not in METHODS:
        raise InputError(f"There is no method “{method}”. Use one of: {', '.join(METHODS)}.")
    refuse_unknown(given, ModelSettings.describe(), "A model")
    given = {name: value for name, value in given.items() if value is not None}
    tokens = len(source.ids) if isinstance(source, Corpus) else int(source.vectors.sum())
    values = defaults.chosen(method, tokens, given) | given
    if isinstance(source, Corpus) and "min_count" not in given:
        while values["min_count"] > 1 and source.vocabulary_size(values["min_count"]) < 50:
            values["min_count"] -= 1
    return ModelSettings(**values)


def used_settings(source: Corpus | Space, method: str, s: ModelSettings) -> list[str]:
    """The method's settings, less those that its contexts or its weighting leave idle."""
    idle: set[str] = set()
    if isinstance(source, Space):
        idle |= {"contexts", "min_count", "max_words", *_WINDOW}
    elif method not in TRAINED and s.contexts != "window":
        idle |= set(_WINDOW)
    if method == "svd":
        idle |= {*_PMI, *_TF} - set({"ppmi": _PMI, "tfidf": _TF}.get(s.weighting, ()))
    return [name for name in METHODS[method].settings if name not in idle]


def vocabulary_size(corpus: Corpus, settings: ModelSettings) -> int:
    """How many words of the corpus get a vector."""
    return min(corpus.vocabulary_size(settings.min_count or 1), settings.max_words)


def build(
    source: Corpus | Space, method: str = "svd", *, progress: Progress = silent, **given: Any
) -> Space:
    """Vectors from a corpus or from a table of counts. `given` are fields of ModelSettings."""
    started = time.perf_counter()
    if not isinstance(source, Corpus | Space):
        raise InputError(
            "Build from a corpus or from counts: use read_corpus or read_counts first."
        )
    settings = settings_for(source, method, **given)
    progress(0, "Starting")
    if isinstance(source, Corpus) and len(source.ids) > LARGE:
        release_memory()  # what reading the text has left behind
    if method in TRAINED:
        space = _trained(source, method, settings, progress)
    else:
        from semantics.models.counts import builders as count_models

        space = count_models.build(source, method, settings, progress)
    if not space.norms.any():
        raise InputError(
            "No word has a context that sets it apart, so every vector would be zero. "
            "Use more varied text, with at least a few sentences of several words."
        )

    used = dataclasses.asdict(settings) | space.recipe.get("settings", {})
    names = used_settings(source, method, settings)
    given = {name: used[name] for name, value in given.items() if value is not None}
    if idle := [name for name in given if name not in names]:
        space.recipe["notes"].append(f"This kind of model does not use: {', '.join(idle)}.")
    space.recipe |= {
        "method": method,
        "settings": {name: used[name] for name in names},
        "given": {name: value for name, value in given.items() if name in names},
        "seconds": round(time.perf_counter() - started, 3),
    }
    if isinstance(source, Corpus):
        space.corpus = source
        origin = {"name": source.name, "words": len(source.ids), "source": source.source}
        space.recipe["corpus"] = origin
    else:
        space.corpus = source.corpus
        space.recipe["from_counts"] = source.recipe | {"name": source.name}
    space.options = source.options
    shown = [f"{n} {v}" for n, v in space.recipe["given"].items() if n not in ("threads", "watch")]
    label = ", ".join([METHODS[method].label, *shown[:2]]).replace("_", " ")
    short = source.name if len(source.name) <= 24 else source.name[:23].rstrip() + "…"
    space.name = " · ".join(filter(None, [short, label]))
    progress(1, "Done")
    return space


def checked_size(corpus: Corpus, settings: ModelSettings) -> int:
    size = vocabulary_size(corpus, settings)
    if len(corpus.words) < 2:
        raise InputError(
            f"The text has only one distinct word, “{corpus.words[0][:40]}”, so there is nothing "
            "to compare. Use at least a few sentences."
        )
    if size < 2:
        raise InputError(
            f"Fewer than two words occur {settings.min_count:,} times. "
            f"Lower the minimum count to {corpus.counts[1]:,} or less."
        )
    return size


def fitting_dimensions(wanted: int, most: int, words: int, notes: list[str]) -> int:
    """No more dimensions than the data can fill, or than memory allows."""
    if wanted > most:
        notes.append(f"Dimensions were lowered from {wanted:,} to {most:,}, all that the data has.")
    if min(wanted, most) * words > limits.DENSE_CELLS:
        raise InputError(
            f"{words:,} words by {wanted:,} dimensions is over the limit of "
            f"{limits.DENSE_CELLS:,} numbers. Use fewer dimensions or a higher minimum count."
        )
    return min(wanted, most)


def _trained(
    corpus: Corpus | Space, method: str, settings: ModelSettings, progress: Progress
) -> Space:
    from semantics.models.word2vec import builders

    if not isinstance(corpus, Corpus):
        raise InputError(f"{METHODS[method].label} learns from text, not from counts. Use SVD.")
    size, notes = checked_size(corpus, settings), list[str]()
    if len(corpus.ids) == len(corpus.sentences):
        raise InputError("Every sentence is one word long, so no word has a context. Use prose.")
    dimensions = fitting_dimensions(settings.dimensions or 1, limits.DIMENSIONS, size, notes)
    settings = dataclasses.replace(settings, dimensions=dimensions)
    if dimensions > size:
        notes.append(
            f"There are more dimensions ({dimensions}) than words ({size}); fewer would do."
        )
    result = builders.train(corpus, size, method, settings, progress)
    matrices = {"word_vectors": result.word_vectors, "context_vectors": result.context_vectors}
    return Space(
        corpus.words[:size],
        result.vectors,
        {"notes": notes, "losses": result.losses},
        counts=corpus.counts[:size],
        extras={name: matrix for name, matrix in matrices.items() if matrix is not None},
    )
