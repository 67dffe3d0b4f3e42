"""Skip-gram, CBOW and fastText trained by gensim (Řehůřek & Sojka 2010).

gensim gets the same tokens and vocabulary as the numba engine. Its own loss is a running total that
overflows and misses the work of other threads, so the loss here is measured after each epoch on a
fixed sample of windows. Only one thread gives repeatable vectors.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from gensim.models import FastText, Word2Vec
from gensim.models.callbacks import CallbackAny2Vec
from gensim.models.fasttext import ft_hash_bytes

from semantics.corpus.pieces import LONGEST, SHORTEST, code_points, runs_of
from semantics.models.base import copy_base
from semantics.models.settings import ModelSettings
from semantics.models.task import POINTS, Monitor, Task
from semantics.models.word2vec.examples import Examples
from semantics.space import Extras

_SAMPLE = 1_000  # predictions on which the loss is measured
_REPORT_EVERY = 5_000  # words


def train(
    task: Task,
    examples: Examples,
    cbow: bool,
    subwords: bool,
    random: np.random.Generator,
    monitor: Monitor,
) -> tuple[np.ndarray, np.ndarray | None, Extras]:
    """The word vectors, the context vectors if the objective has any, and fastText's subwords."""
    corpus, s = task.corpus, task.settings
    assert s.epochs
    size, epochs = len(examples.keep), s.epochs
    model = _untrained(corpus.words[:size], corpus.counts[:size], cbow, subwords, s)
    copy_base(task, model.wv.vectors, None if model.hs else model.syn1neg)
    sample = _sample(examples, cbow, random)
    noise = examples.noise[: len(sample) * model.negative].reshape(len(sample), model.negative)
    text = _Text(corpus.words, examples, epochs, random, monitor)

    def vectors() -> tuple[np.ndarray, np.ndarray | None]:
        if subwords:
            model.wv.adjust_vectors()
        return model.wv.vectors, None if model.hs else model.syn1neg

    class AfterEpoch(CallbackAny2Vec):
        def on_epoch_end(self, _: Any) -> None:
            if text.stop:
                raise text.stop
            if text.epoch * POINTS % epochs < POINTS:  # the epochs that reach a new point
                loss = _loss(model, sample, noise)
                monitor.record(text.epoch / epochs, loss, len(sample), vectors)

    model.train(text, total_words=len(examples.ids), epochs=epochs, callbacks=[AfterEpoch()])
    extras = _subwords(model.wv) if subwords and s.vectors == "word" else {}
    return *vectors(), extras


def _subwords(wv: Any) -> Extras:
    """Only the runs that occur in the vocabulary: the rest of gensim's table is untrained noise."""
    runs = sorted({run for word in wv.index_to_key for run in runs_of(word)})
    buckets = [ft_hash_bytes(run.encode()) % wv.bucket for run in runs]
    return Extras(subwords=code_points(runs), subword_vectors=wv.vectors_ngrams[buckets])


def _untrained(
    words: list[str], counts: np.ndarray, cbow: bool, subwords: bool, s: ModelSettings
) -> Any:
    hierarchical = s.objective == "hierarchical"
    options = {
        "sg": not cbow,
        "vector_size": s.dimensions,
        "window": s.window,
        "shrink_windows": s.distance == "linear",
        "sample": 0 if s.subsample == 1 else s.subsample,  # gensim reads 1 as a count
        "hs": hierarchical,
        "negative": 0 if hierarchical else s.negatives,
        "ns_exponent": s.smoothing,
        "alpha": s.learning_rate,
        "min_alpha": 0,
        "seed": s.seed,
        "workers": s.threads,
        "min_count": 1,
        "sorted_vocab": False,
    }
    if subwords:  # its default of two million rows for subwords is for huge texts
        most = min(2_000_000, 200_000_000 // (s.dimensions or 1))
        buckets = min(max(10 * len(words), 20_000), most)
        model = FastText(bucket=buckets, min_n=SHORTEST, max_n=LONGEST, **options)
    else:
        model = Word2Vec(**options)
    model.build_vocab_from_freq(dict(zip(words, counts.tolist(), strict=True)))
    return model


class _Text:
    """The sentences, in a new order each epoch. An error raised here would hang gensim, so a
    cancel ends the epoch early and waits in `stop`."""

    def __init__(
        self, words: list[str], examples: Examples, epochs: int, random: Any, monitor: Monitor
    ) -> None:
        self.words, self.examples, self.epochs = np.array(words, object), examples, epochs
        self.random, self.monitor = random, monitor
        self.epoch = 0
        self.stop: BaseException | None = None

    def __iter__(self) -> Iterator[list[str]]:
        ids, sentences = self.examples.ids, self.examples.sentences
        self.epoch += 1
        read = reported = 0
        try:
            for start, end in zip(
                *sentences[self.random.permutation(len(sentences))].T, strict=True
            ):
                yield self.words.take(ids[start:end]).tolist()
                read += end - start
                if read > reported + _REPORT_EVERY:
                    reported = read
                    self.monitor.report(float(self.epoch - 1 + read / len(ids)) / self.epochs)
        except Exception as error:
            self.stop = error


def _sample(examples: Examples, cbow: bool, random: np.random.Generator) -> list[tuple[Any, int]]:
    """Predictions drawn as in training: the words that predict, and the word predicted."""
    ids, sentences, keep = examples.ids, examples.sentences, examples.keep
    found: list[tuple[Any, int]] = []
    for number in random.integers(len(sentences), size=2 * _SAMPLE):
        words = ids[slice(*sentences[number])]
        words = words[words < len(keep)]
        words = words[random.random(len(words)) < keep[words]].tolist()
        for center, word in enumerate(words):
            reach = np.count_nonzero(random.random() < examples.reach)
            window = words[max(center - reach, 0) : center] + words[center + 1 : center + reach + 1]
            if window:
                found += [(window, word)] if cbow else [([other], word) for other in window]
        if len(found) > 10 * _SAMPLE:
            break
    return [found[i] for i in random.permutation(len(found))[:_SAMPLE]]


def _loss(model: Any, sample: list[tuple[Any, int]], noise: np.ndarray) -> float:
    """The total of -log σ(sign * w·c) over the sample."""
    total, wv = 0.0, model.wv
    for (window, word), others in zip(sample, noise, strict=True):
        if model.hs:  # the contexts are the forks on the way down a tree to the word
            contexts = model.syn1[wv.get_vecattr(word, "point")]
            signs = 1 - 2.0 * wv.get_vecattr(word, "code")
        else:
            contexts = model.syn1neg[[word, *others[others != word]]]
            signs = np.where(np.arange(len(contexts)), -1, 1)
        if isinstance(model, FastText):  # a word is the average of itself and its parts
            rows = np.vstack(
                [wv.vectors_vocab[window], wv.vectors_ngrams[wv.buckets_word[window[0]]]]
            )
        else:
            rows = wv.vectors[window]
        total += np.logaddexp(0, -signs * (contexts @ rows.mean(axis=0))).sum()
    return total
