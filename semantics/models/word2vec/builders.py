"""word2vec and fastText: the steps before and after training, which both engines share."""

import numpy as np

from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.models.settings import ModelSettings
from semantics.models.task import Monitor, Task
from semantics.models.word2vec.examples import examples_of
from semantics.space import Space


def train(task: Task, cbow: bool = False, subwords: bool = False) -> Space:
    """Skip-gram, CBOW or, with `subwords`, fastText."""
    corpus, s, size = task.corpus, task.settings, task.checked_size()
    if len(corpus.ids) == len(corpus.sentences):
        raise InputError("Every sentence is one word long, so no word has a context. Use prose.")
    _check(s, subwords)
    monitor = Monitor(task)
    monitor.report()
    random = np.random.default_rng(s.seed)
    examples = examples_of(corpus, size, s, random)
    if s.engine == "gensim":
        from semantics.models.word2vec import gensim_engine  # loads gensim

        words, contexts, extras = gensim_engine.train(
            task, examples, cbow, subwords, random, monitor
        )
    else:
        from semantics.models.word2vec import trainer  # loads numba

        (words, contexts), extras = trainer.train(task, examples, cbow, random, monitor), {}

    if not monitor.losses:
        raise InputError(
            "No two words were left in one window, so there was nothing to learn. "
            "Set subsampling to 0, lower the minimum count, or use more text."
        )
    untrained = np.zeros(size, bool) if subwords else _only_alone(corpus, size)
    space = monitor.finish(words, contexts, untrained)
    space.extras |= extras
    return space


def _check(s: ModelSettings, subwords: bool) -> None:
    hierarchical = s.objective == "hierarchical"
    if s.engine == "numba" and (subwords or hierarchical):
        wanted = "fastText" if subwords else "Hierarchical softmax"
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
    """Words that never share a sentence. Their vectors would be just their random start."""
    starts = corpus.sentence_starts
    singles = corpus.ids[starts[:-1][np.diff(starts) == 1]]
    return np.bincount(singles, minlength=size)[:size] == corpus.counts[:size]
