"""Cut, join and deal out documents, to see what chance alone gives."""

import dataclasses
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from semantics.corpus.corpus import Corpus
from semantics.corpus.sentences import offsets

FEWEST_DOCUMENTS = 5  # in the average part; fewer can be dealt in too few ways
PASSAGES = 20  # into which each part is then cut


def passages(corpus: Corpus, longest: int) -> Corpus:
    """Documents cut, between sentences, into pieces of about `longest` words at most."""
    at = corpus.sentence_starts[:-1]
    document = corpus.document_of(np.arange(len(at)))
    piece = (at - corpus.document_token_starts[document]) // max(longest, 1)
    first = np.flatnonzero(np.diff(piece, prepend=-1) | np.diff(document, prepend=-1))
    metadata = corpus.metadata.iloc[document[first]].reset_index(drop=True)
    return dataclasses.replace(corpus, document_starts=np.append(first, len(at)), metadata=metadata)


def without_text(corpus: Corpus) -> Corpus:
    """Only the tokens, which are much quicker to copy than the sentences as written."""
    return dataclasses.replace(corpus, sentences=pa.nulls(len(corpus.sentences)))


def has_few_documents(parts: Sequence[Corpus]) -> bool:
    filled = sum(np.count_nonzero(np.diff(part.document_starts)) for part in parts)
    return bool(filled < FEWEST_DOCUMENTS * len(parts))


def pooled(parts: Sequence[Corpus]) -> Corpus:
    """The tokens of all the parts, with each document's `part`, ready to be shuffled.

    Documents stay whole where there are enough, so that a word that comes in bursts still does.
    """
    index: dict[str, int] = {}
    ids = [np.array([index.setdefault(w, len(index)) for w in c.words], "i4")[c.ids] for c in parts]
    lengths = np.concatenate([np.diff(c.sentence_starts) for c in parts])
    pool = dataclasses.replace(
        parts[0],
        words=list(index),
        ids=np.concatenate(ids),
        sentence_starts=offsets(lengths),
        document_starts=offsets(np.concatenate([np.diff(c.document_starts) for c in parts])),
        sentences=pa.nulls(len(lengths)),
        metadata=pd.concat([c.metadata[["name"]].assign(part=i) for i, c in enumerate(parts)]),
    )
    if has_few_documents(parts):
        pool = passages(pool, min(len(part.ids) for part in parts) // PASSAGES)
    return pool.select(np.diff(pool.document_starts) > 0)  # which also counts the words


def shuffled(earlier: Corpus, later: Corpus, times: int, seed: int = 0) -> Iterator[Corpus]:
    """Two corpora of about these sizes, `times` over, with the documents dealt out at random."""
    pool, random = pooled([earlier, later]), np.random.default_rng(seed)
    lengths = np.diff(pool.document_token_starts)
    for _ in range(times):
        order = random.permutation(len(lengths))
        middles = lengths[order].cumsum() - lengths[order] / 2
        cut = np.clip(middles.searchsorted(len(earlier.ids)), 1, len(order) - 1)
        yield from map(pool.select, np.split(order, [cut]))
