"""Texts as vectors by a contextual encoder, which reads them as they were written."""

import numpy as np
import pandas as pd

from semantics import limits
from semantics._fast.compiled import in_threads
from semantics.contextual.encoder import Encoder
from semantics.corpus.concordance import spread
from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.measures import unit_rows
from semantics.progress import Progress, silent

PART_WORDS, PARTS = 80, 4  # a long text is the mean of a few parts, from its start to its end
_PART_LETTERS = 1_200  # a longer part is one endless sentence, and is cut
_BATCH = 12_000  # letters


def reading_seconds(corpus: Corpus, starts: np.ndarray | None = None) -> float:
    """About how long MiniLM takes on two cores, for the documents or for spans that so start."""
    lengths = np.diff(corpus.document_token_starts if starts is None else starts)
    words = np.minimum(lengths, PARTS * PART_WORDS) + 10  # starting a text costs about 10 words
    return float(words.sum() / 8_000)


def embed_spans(
    encoder: Encoder, corpus: Corpus, spans: np.ndarray, progress: Progress = silent
) -> tuple[np.ndarray, float]:
    """A unit vector for each row of `spans`, and the share of their words that was read.

    A span is a first sentence and an end. One with no words gets zeros.
    """
    lengths = np.diff(corpus.sentence_starts[spans]).ravel()
    if (words := np.minimum(lengths, PARTS * PART_WORDS).sum()) > limits.ENCODED_WORDS:
        raise InputError(
            f"The encoder would read {words:,} words, and the limit is {limits.ENCODED_WORDS:,}. "
            "Use fewer documents, group them, or choose other vectors."
        )
    owners, texts, read = [], [], 0.0
    for number, span in enumerate(spans.tolist()):
        for first, end in _parts(corpus, *span):
            text = " ".join(corpus.sentences[first:end].to_pylist())
            size = corpus.sentence_starts[end] - corpus.sentence_starts[first]
            read += size * min(1, _PART_LETTERS / len(text))
            owners.append(number)
            texts.append(text[:_PART_LETTERS])
    found = embed_texts(encoder, texts, progress)
    sums = np.zeros((len(spans), found.shape[1]), np.float32)
    np.add.at(sums, owners, found)
    return unit_rows(sums), float(read / lengths.sum())


def embed_texts(encoder: Encoder, texts: list[str], progress: Progress = silent) -> np.ndarray:
    """Unit vectors. Copies are read once, and texts of like length together."""
    distinct = sorted(dict.fromkeys(texts), key=len)
    done = np.cumsum([len(text) + 1 for text in distinct])

    def embed(rows: np.ndarray) -> np.ndarray:
        progress(done[rows[0]] / done[-1], "Reading the texts")
        return encoder.embed([distinct[row] for row in rows])

    batches = pd.Series(done).groupby(done // _BATCH).indices.values()
    vectors = np.concatenate(in_threads(embed, batches))
    return unit_rows(vectors)[pd.Index(distinct, dtype=object).get_indexer(texts)]


def _parts(corpus: Corpus, first: int, end: int) -> list[list[int]]:
    """Runs of whole sentences, as a first and an end."""
    offsets = corpus.sentence_starts[first:end] - corpus.sentence_starts[first]
    starts = first + np.unique(offsets // PART_WORDS, return_index=True)[1]
    return spread(np.column_stack([starts, np.append(starts, end)[1:]]), PARTS).tolist()
