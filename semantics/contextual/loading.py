"""Open a contextual encoder, or train one."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from semantics import libraries, limits
from semantics.contextual.bilm import BiLM, built_in
from semantics.contextual.encoder import Encoder
from semantics.contextual.tagged import TOKENS
from semantics.contextual.training import TrainingSettings, train, untrained
from semantics.contextual.transformer import open_transformer
from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.progress import Progress, part, silent
from semantics.settings import refuse_unknown
from semantics.storage import hub

_FEWEST_WORDS, _FEWEST_SENTENCES = 1_000, 10
_HELD_OUT = 300  # sentences at most, and no more than a tenth
_NEW_SIZE, _NEW_WORDS = 96, 10_000  # small enough to learn something in minutes
_TOKENS_A_MINUTE = 2_000_000  # more than any laptop reads, so a larger corpus is sampled


def load_encoder(name: str | os.PathLike[str] = "bilm", *, progress: Progress = silent) -> Encoder:
    """The built-in "bilm", the transformer "minilm" (downloaded once), or a saved model's path.

    "surroundings" is no network: it sums the built-in model's vectors for the surrounding words.
    """
    if name == "bilm":
        return built_in()
    if name == "surroundings":
        return built_in().surroundings
    if name == "minilm":
        return open_transformer(*hub.fetch(hub.MINILM, progress=progress))
    if not (path := Path(name).expanduser()).is_file():
        raise InputError(f"There is no file “{name}”. Give “bilm”, “minilm” or a model's path.")
    return BiLM.load(path)


def train_encoder(
    corpus: Corpus, *, fine_tune: bool = True, progress: Progress = silent, **settings: Any
) -> BiLM:
    """Fine-tune the built-in model, or train a small new one. `settings` are TrainingSettings.

    The result's recipe has the perplexity of held-out sentences, before training and after.
    """
    libraries.require(*libraries.NEURAL)
    refuse_unknown(settings, TrainingSettings.describe(), "Training")
    chosen = TrainingSettings.pick({"learning_rate": 0.3 if fine_tune else 1.5} | settings)
    if len(corpus.ids) < _FEWEST_WORDS or len(corpus.sentences) < _FEWEST_SENTENCES:
        raise InputError(
            f"A language model needs at least {_FEWEST_WORDS:,} words in {_FEWEST_SENTENCES} "
            f"sentences, and the corpus has {len(corpus.ids):,} in {len(corpus.sentences):,}. "
            "Add text, or end its sentences with periods or blank lines."
        )
    text, held_out = _split(corpus, chosen, part(progress, 0, 0.03))
    start = (
        built_in()
        if fine_tune
        else untrained(text, size=_NEW_SIZE, words=_NEW_WORDS, seed=chosen.seed)
    )
    if fine_tune and start.doubt(held_out):
        raise InputError(
            "This corpus does not seem to be in English, and fine-tuning keeps the built-in "
            "model's English vocabulary. Train a new model from scratch instead."
        )
    before = start.perplexity(held_out, part(progress, 0.03, 0.05))

    def report(done: float, step: str, /, model: BiLM | None = None, **live: Any) -> None:
        part(progress, 0.05, 0.98)(done, step, **live)  # a job would hold on to the model

    model = train(start, text, chosen, report)
    after = model.perplexity(held_out, part(progress, 0.98, 0.999))
    name = f"“{corpus.name or 'your corpus'}”"
    model.recipe |= {
        "text": f"English Wikipedia and {name}" if fine_tune else name,
        "held_out_tokens": sum(map(len, held_out)),
        "perplexity_before": before._asdict(),
        "perplexity": after._asdict(),
    }
    return model


def _split(
    corpus: Corpus, settings: TrainingSettings, progress: Progress
) -> tuple[Corpus, list[list[str]]]:
    """Training text and held-out sentences, tokenized afresh with punctuation and stop words."""
    count = len(corpus.sentences)
    order = np.random.default_rng(settings.seed).permutation(count)
    held = min(_HELD_OUT, count // 10)
    read = np.cumsum(np.diff(corpus.sentence_starts)[order])
    end = max(held + 1, np.searchsorted(read, settings.minutes * _TOKENS_A_MINUTE) + 1)

    def tokenized(rows: np.ndarray, report: Progress) -> Corpus:
        texts = corpus.sentences.take(rows).to_pylist()
        return Corpus.from_texts(texts, options=TOKENS, progress=report)

    test = tokenized(order[:held], silent)
    held_out = [test.tokens(i)[: limits.SENTENCE_TOKENS] for i in range(len(test.sentences))]
    return tokenized(order[held:end], progress), held_out
