"""A text as a stream of integer ids, and the steps that the token options apply to it."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa

from semantics._fast.compiled import in_threads
from semantics.corpus import tokens
from semantics.corpus.sentences import Pieces, batches, offsets, spans
from semantics.corpus.tokens import TokenOptions
from semantics.progress import Progress, part

_BATCH = 500_000  # tokens; keeps temporary arrays small


class Stream(NamedTuple):
    words: list[str]
    ids: np.ndarray  # int32 positions in `words`
    starts: np.ndarray  # where each sentence starts in `ids`, and where the last one ends

    def keep(self, mask: np.ndarray) -> Self:
        """Without the tokens where `mask` is false. Their neighbors close the gap."""
        filled = np.diff(self.starts) > 0
        lengths = np.zeros(len(filled), np.int64)
        lengths[filled] = np.add.reduceat(mask, self.starts[:-1][filled], dtype=np.int32)
        return self._replace(ids=self.ids[mask], starts=offsets(lengths))

    def by_frequency(self) -> tuple[Self, np.ndarray]:
        """Renumbered so that 0 is the most frequent word, and the count of each word."""
        counts = np.zeros(len(self.words), np.int64)
        for start in range(0, len(self.ids), 8 * _BATCH):
            counts += np.bincount(self.ids[start : start + 8 * _BATCH], minlength=len(counts))
        order = np.argsort(-counts, kind="stable")
        ranks = np.empty(len(order), np.int32)
        ranks[order] = np.arange(len(order))
        order = order[: np.count_nonzero(counts)]
        words = [self.words[i] for i in order.tolist()]
        return self._replace(words=words, ids=ranks[self.ids]), counts[order]


def stream_of(pieces: Pieces, options: TokenOptions, progress: Progress) -> Stream:
    stream = _tokenized(pieces, options, part(progress, 0, 0.1 if options.phrases else 1))
    if options.phrases:
        stream = _with_phrases(stream, part(progress, 0.1, 1))
    if stops := tokens.stop_set(options):
        wanted = np.array([word.lower() not in stops for word in stream.words], bool)
        stream = stream.keep(wanted[stream.ids])
    return _with_markers(stream) if options.markers else stream


def _tokenized(pieces: Pieces, options: TokenOptions, progress: Progress) -> Stream:
    """Tokenize each distinct piece, then put its tokens wherever the piece stands."""
    found = []
    widths = np.frombuffer(pieces.distinct.buffers()[1], np.int64, len(pieces.distinct) + 1)
    for first, last in batches(widths, _BATCH):
        progress(0.8 * first / len(widths), "Finding words")
        text = "\n".join([*pieces.distinct[first:last].to_pylist(), ""])
        found.append(pa.array(tokens.segments(text, options), pa.large_string()))
    segments = pa.concat_arrays(found).dictionary_encode()
    spellings, segment_ids = segments.dictionary.to_pylist(), segments.indices.to_numpy()

    index = {"": -1}
    word_ids = [index.setdefault(tokens.token_of(s, options), len(index) - 1) for s in spellings]
    ids = np.array(word_ids, np.int32)[segment_ids]
    is_end = np.array([s == "\n" for s in spellings], bool)[segment_ids]
    table = Stream([], ids, np.append(0, np.flatnonzero(is_end) + 1)).keep(ids >= 0)
    sizes = np.diff(table.starts).astype(np.int32)

    lengths = np.add.reduceat(sizes[pieces.ids], pieces.sentence_starts[:-1], dtype=np.int32)
    starts = offsets(lengths)
    text_ids = np.empty(starts[-1], np.int32)

    def expand(span: tuple[int, int]) -> None:
        first, last = span
        progress(0.8 + 0.2 * first / len(starts), "Finding words")
        batch = pieces.ids[pieces.sentence_starts[first] : pieces.sentence_starts[last]]
        text_ids[starts[first] : starts[last]] = table.ids[spans(table.starts[batch], sizes[batch])]

    in_threads(expand, batches(pieces.sentence_starts, _BATCH))
    return Stream(list(index)[1:], text_ids, starts)


def _with_phrases(stream: Stream, progress: Progress) -> Stream:
    """Join pairs whose normalized PMI is high (Mikolov et al. 2013; Bouma 2009)."""
    from gensim.models.phrases import ENGLISH_CONNECTOR_WORDS, Phrases

    def sentences(report: Progress) -> Iterator[list[str]]:
        for number, (start, end) in enumerate(pairwise(stream.starts.tolist())):
            if number % 5_000 == 0:
                report(number / len(stream.starts), "Finding phrases")
            yield [stream.words[i] for i in stream.ids[start:end].tolist()]

    model = Phrases(
        sentences(part(progress, 0, 0.5)),
        min_count=2 if len(stream.ids) < 2_000 else 5 if len(stream.ids) < 1_000_000 else 10,
        threshold=0.5,
        scoring="npmi",
        max_vocab_size=10_000_000,
        connector_words=ENGLISH_CONNECTOR_WORDS,
    ).freeze()
    for phrase in list(model.phrasegrams):
        if not all(map(tokens.is_word, phrase.split("_"))):
            del model.phrasegrams[phrase]

    index: dict[str, int] = {}
    joined = [
        np.array([index.setdefault(word, len(index)) for word in model[sentence]], np.int32)
        for sentence in sentences(part(progress, 0.5, 1))
    ]
    ids = np.concatenate([np.zeros(0, np.int32), *joined])
    return Stream(list(index), ids, offsets(np.array([len(sentence) for sentence in joined])))


def _with_markers(stream: Stream) -> Stream:
    filled = np.diff(stream.starts) > 0
    places = np.column_stack([stream.starts[:-1], stream.starts[1:]])[filled].ravel()
    markers = np.tile([len(stream.words), len(stream.words) + 1], filled.sum())
    return Stream(
        [*stream.words, tokens.START, tokens.END],
        np.insert(stream.ids, places, markers),
        stream.starts + 2 * offsets(filled),
    )
