"""Train the bidirectional language model on a corpus, or fine-tune one that is already trained."""

import dataclasses
import itertools
import time
from collections import Counter
from collections.abc import Iterator, Mapping

import numpy as np

from semantics import libraries
from semantics.contextual import network
from semantics.contextual.bilm import BiLM
from semantics.contextual.network import BOUNDARY, SPECIAL, UNKNOWN, Vocabulary, spelling
from semantics.corpus.corpus import Corpus
from semantics.progress import Progress, silent
from semantics.settings import Settings, setting

STEPS, STREAMS = 41, 40  # a batch is 40 stretches of text, each of 41 tokens


@dataclasses.dataclass(frozen=True, kw_only=True)
class TrainingSettings(Settings):
    epochs: float = setting(3.0, "Epochs", "Passes over the corpus.", low=0.01, high=100)
    minutes: float = setting(
        2.0, "Most minutes", "Training ends by then, even with epochs left.", low=0.01, high=600
    )
    learning_rate: float = setting(
        1.0, "Learning rate", "A multiple of the built-in model's step size.", low=0.01, high=3
    )
    seed: int = setting(0, "Seed", "Fixes the random choices.", low=0, high=2**31 - 1)


def untrained(
    corpus: Corpus,
    *,
    size: int = 192,
    words: int = 25_000,
    seed: int = 0,
    vectors: Mapping[str, np.ndarray] | None = None,
) -> BiLM:
    """A model of the corpus's frequent words. Static `vectors` give its tables a head start."""
    random = np.random.default_rng(seed)
    counts: Counter[str] = Counter()
    for word, count in zip(corpus.words, np.bincount(corpus.ids).tolist(), strict=False):
        counts[spelling(word)] += count
    kept = [word for word, count in counts.most_common(words) if count > 1]
    vocabulary = Vocabulary([*SPECIAL, *kept], buckets=min(16_000, 4 * len(kept) + 100))
    frequency = np.array([counts[word] for word in vocabulary.words], dtype=float)
    frequency[UNKNOWN] = max(1, counts.total() - frequency.sum())
    frequency[BOUNDARY] = len(corpus.sentences)
    prior = np.log(frequency / frequency.sum()).astype(np.float32)

    start = random.normal(size=(len(frequency), size)).astype(np.float32)
    if vectors is not None:
        start[len(SPECIAL) :] = [vectors[word] for word in kept]
    start = network.normalized(start - start.mean(axis=0))
    subwords = random.normal(0, 0.05, (vocabulary.buckets, size)).astype(np.float32)
    tokens = np.vstack([0.6 * start, subwords])
    return BiLM(vocabulary, tokens, 0.12 * start, prior, network.initial_weights(size, random))


def train(
    start: BiLM, corpus: Corpus, settings: TrainingSettings, progress: Progress = silent
) -> BiLM:
    """A trained copy of `start`. `progress` also receives `losses`, and the `model` so far.

    The rates fall to zero as the epochs or the minutes run out, whichever is nearer its end.
    """
    libraries.require(*libraries.NEURAL)
    progress(0, "Preparing the network")
    from semantics.contextual.optimizer import Optimizer

    random = np.random.default_rng(settings.seed)
    model = BiLM(
        start.vocabulary, start.tokens.copy(), start.outputs.copy(), start.prior, start.weights
    )
    optimizer = Optimizer(model, random)
    steps = settings.epochs * (len(corpus.ids) + len(corpus.sentences)) / (STEPS * STREAMS)
    warm_up = min(100, steps / 10)
    losses: list[float] = []
    done, began = 0.0, time.monotonic()
    for step, rows in enumerate(_batches(corpus, model.vocabulary, random, progress), start=1):
        pace = min(1, step / warm_up, (1 - done) / 0.6)
        losses.append(optimizer.step(rows, settings.learning_rate * pace))
        done = min(1, max(step / steps, (time.monotonic() - began) / (60 * settings.minutes)))
        progress(
            done,
            f"Training: {step * STEPS * STREAMS:,} tokens",
            losses=_smoothed(losses),
            model=model,
        )
        if done == 1:
            break
    run = dataclasses.asdict(settings) | {"tokens_read": len(losses) * STEPS * STREAMS}
    model.recipe = {"training": [*start.recipe.get("training", []), run]}
    return model


def _smoothed(losses: list[float]) -> list[float]:
    """At most 100 means of runs of steps."""
    run = len(losses) // 100 + 1
    return np.reshape(losses[len(losses) % run :], (-1, run)).mean(axis=1).tolist()


def _batches(
    corpus: Corpus, vocabulary: Vocabulary, random: np.random.Generator, progress: Progress
) -> Iterator[np.ndarray]:
    """Shuffled sentences without end, a boundary after each, cut into time x batch x 9 rows."""
    pieces = []
    for words in range(0, len(corpus.words), 20_000):
        progress(0, "Splitting words into subwords")
        pieces.append(vocabulary.rows(corpus.words[words : words + 20_000]))
    rows = np.vstack([*pieces, vocabulary.rows([SPECIAL[BOUNDARY]])])
    starts = corpus.sentence_starts

    def ids() -> Iterator[int]:
        while True:
            for i in random.permutation(len(starts) - 1):
                yield from corpus.ids[starts[i] : starts[i + 1]].tolist()
                yield len(rows) - 1

    stream = ids()
    while True:
        batch = np.fromiter(itertools.islice(stream, STEPS * STREAMS), np.int32)
        yield rows[batch.reshape(STREAMS, STEPS).T]
