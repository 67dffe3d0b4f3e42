"""Read texts with an encoder. A long text is read whole, in passages, and is their mean."""

import textwrap
from collections.abc import Iterable

import numpy as np
import pandas as pd

from semantics import limits
from semantics._fast.compiled import in_threads
from semantics.contextual.encoder import Encoder
from semantics.contextual.loading import load_encoder
from semantics.contextual.multilingual import Multilingual, open_multilingual
from semantics.core.similarity import unit_rows
from semantics.corpus.concordance import spread
from semantics.corpus.corpus import Corpus
from semantics.corpus.language import UNKNOWN, detect, language_of
from semantics.errors import InputError
from semantics.progress import Progress, silent
from semantics.storage import hub

DOWNLOADS = {"minilm": hub.MINILM, "multilingual": hub.MULTILINGUAL}
_WORDS_A_SECOND = {"minilm": 8_000, "multilingual": 2_000}  # on two cores
PASSAGE_WORDS = 80
_PASSAGE_LETTERS = 1_200  # a longer passage is one endless sentence, and is divided
_BATCH = 6_000  # letters
_MIXED = 0.05  # the share of sentences in other languages that makes a text mixed


def sentence_model(corpus: Corpus) -> str:
    """The MiniLM that suits a text: "minilm" for English, and otherwise "multilingual"."""
    if language_of(corpus) not in ("en", UNKNOWN):
        return "multilingual"
    return model_for(corpus.sentences.take(spread(np.arange(len(corpus.sentences)), 200)).tolist())


def model_for(sentences: Iterable[str]) -> str:
    """The same for a few sentences. A word or two in plain letters do not show their language."""
    judged = [text[:300] for text in sentences if len(text.split()) > 3 or not text.isascii()]
    others = sum(detect([text]) not in ("en", UNKNOWN) for text in judged)
    return "multilingual" if others > _MIXED * len(judged) else "minilm"


def load_model(name: str, progress: Progress = silent) -> Encoder | Multilingual:
    if name == "multilingual":
        return open_multilingual(*hub.fetch(hub.MULTILINGUAL, progress=progress))
    return load_encoder(name, progress=progress)


def reading_seconds(starts: np.ndarray, model: str) -> float:
    """About how long a model takes for texts that start at these tokens."""
    words = np.diff(starts) + 10  # each text costs about 10 more
    return float(words.sum() / _WORDS_A_SECOND.get(model, 8_000))


def embed_spans(
    encoder: Encoder | Multilingual,
    corpus: Corpus,
    spans: np.ndarray,
    progress: Progress = silent,
    most: int = limits.ENCODED_WORDS,
) -> np.ndarray:
    """A unit vector for each row of `spans`, from at `most` so many passages of each.

    A span is a first sentence and an end. One with no words gets zeros.
    """
    lengths = np.diff(corpus.sentence_starts[spans]).ravel()
    if (words := np.minimum(lengths, most * PASSAGE_WORDS).sum()) > limits.ENCODED_WORDS:
        raise InputError(
            f"The encoder would read {words:,} words, and the limit is {limits.ENCODED_WORDS:,}. "
            "Use fewer documents, or choose other vectors."
        )
    owners, texts = [], []
    for number, span in enumerate(spans.tolist()):
        for first, end in spread(_passages(corpus, *span), most).tolist():
            text = " ".join(corpus.sentences[first:end].to_pylist())
            long = len(text) > _PASSAGE_LETTERS
            parts = textwrap.wrap(text, _PASSAGE_LETTERS // 2)[:most] if long else [text]
            owners += [number] * len(parts)
            texts += parts
    found = embed_texts(encoder, texts, progress)
    found *= np.array([[text.count(" ") + 1] for text in texts])  # a short passage counts for less
    sums = np.zeros((len(spans), found.shape[1]), np.float32)
    np.add.at(sums, owners, found)
    return unit_rows(sums)


def embed_texts(
    encoder: Encoder | Multilingual, texts: list[str], progress: Progress = silent
) -> np.ndarray:
    """Unit vectors. Copies are read once, and texts of like length together."""
    distinct = sorted(dict.fromkeys(texts), key=len)
    done = np.cumsum([len(text) + 1 for text in distinct])

    def embed(rows: np.ndarray) -> np.ndarray:
        progress(done[rows[0]] / done[-1], "Reading the texts")
        return encoder.embed([distinct[row] for row in rows])

    batches = pd.Series(done).groupby(done // _BATCH).indices.values()
    vectors = np.concatenate(in_threads(embed, batches))
    return unit_rows(vectors)[pd.Index(distinct, dtype=object).get_indexer(texts)]


def _passages(corpus: Corpus, first: int, end: int) -> np.ndarray:
    """Runs of whole sentences, each as a first and an end."""
    offsets = corpus.sentence_starts[first:end] - corpus.sentence_starts[first]
    starts = first + np.unique(offsets // PASSAGE_WORDS, return_index=True)[1]
    return np.column_stack([starts, np.append(starts, end)[1:]])
