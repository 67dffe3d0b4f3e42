"""word2vec and fastText: the steps before and after training, which both engines share."""

from typing import NamedTuple

import numpy as np

from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.models.settings import ModelSettings
from semantics.models.word2vec import trainer
from semantics.models.word2vec.examples import examples_of
from semantics.models.word2vec.monitor import Monitor, chosen_vectors
from semantics.progress import Progress, silent

_BLOWN_UP = 1e4  # sound vectors hold numbers of about 1


class Trained(NamedTuple):
    vectors: np.ndarray  # those that the settings choose
    word_vectors: np.ndarray
    context_vectors: np.ndarray | None  # hierarchical softmax has none
    losses: list[float]  # the mean loss of a prediction, at even intervals


def train(
    corpus: Corpus, size: int, method: str, settings: ModelSettings, progress: Progress = silent
) -> Trained:
    """Vectors for the `size` most frequent words. `progress` gets `losses` and `neighbors`."""
    _check(method, settings)
    monitor = Monitor(corpus, size, settings, progress)
    monitor.report()
    random = np.random.default_rng(settings.seed)
    examples = examples_of(corpus, size, settings, random)
    if settings.engine == "gensim":
        from semantics.models.word2vec import gensim_engine

        learned = gensim_engine.train(corpus, examples, method, settings, random, monitor)
    else:
        learned = trainer.train(examples, method == "cbow", settings, random, monitor)

    if not monitor.losses:
        raise InputError(
            "No two words were left in one window, so there was nothing to learn. "
            "Set subsampling to 0, lower the minimum count, or use more text."
        )
    words, contexts = learned[0].copy(), None if learned[1] is None else learned[1].copy()
    alone = _only_alone(corpus, size)
    for matrix in (words,) if contexts is None else (words, contexts):
        if not max(matrix.max(), -matrix.min()) < _BLOWN_UP:  # true of NaN too
            raise InputError(
                f"Training blew up: a learning rate of {settings.learning_rate:g} is too high "
                "for this text and window. Use a lower one."
            )
        if method != "fasttext":
            matrix[alone] = 0
    vectors = chosen_vectors(words, contexts, settings.vectors)
    return Trained(vectors, words, contexts, monitor.losses)


def _check(method: str, s: ModelSettings) -> None:
    hierarchical = s.objective == "hierarchical"
    if s.engine == "numba" and (method == "fasttext" or hierarchical):
        wanted = "fastText" if method == "fasttext" else "Hierarchical softmax"
        raise InputError(
            f"{wanted} needs the gensim engine. Choose gensim, or leave the engine out."
        )
    if s.engine == "gensim" and (s.side != "both" or s.distance == "harmonic"):
        raise InputError(
            "gensim's windows look both ways, with flat or linear weights. "
            "Choose such a window, or use skip-gram or CBOW with the numba engine."
        )
    if hierarchical and s.vectors != "word":
        raise InputError("Hierarchical softmax learns no context vectors. Keep the word vectors.")


def _only_alone(corpus: Corpus, size: int) -> np.ndarray:
    """Words that never have company. Their vectors would be just their random start."""
    starts = corpus.sentence_starts
    singles = corpus.ids[starts[:-1][np.diff(starts) == 1]]
    return np.bincount(singles, minlength=size)[:size] == corpus.counts[:size]
