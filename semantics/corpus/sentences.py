"""Cut texts into sentences of pieces: the runs of characters between spaces.

No word spans a space, and pieces repeat (six million hold about 300,000 distinct ones), so all
that is slow happens once for each distinct piece.

A sentence ends at a full stop, question mark or exclamation mark of any script, unless it closes
an abbreviation, and at a blank line. A single line end is a space, except beside a line too long
to have been wrapped, or in a text that has hardly any sentence punctuation.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from semantics.compiled import in_threads
from semantics.progress import Progress

_CLOSERS = "\"'”’»«“)\\]」』）_*"
_STOP = f"[.!?。！？।॥؟۔።။។։][{_CLOSERS}]*$"
_ABBREVIATION = (
    r"(^|[^\pL\pN'’])("
    r"(?i:mr|mrs|ms|messrs|dr|prof|st|mt|jr|sr|vs|cf|etc|approx|fig|vol|pp)|Gen|Gov|Sen|Rev|Capt"
    r"|[^\P{Lu}I]|(\pL\.)+\pL)\.$"  # an initial; e.g. and U.S.
)
_UNSPACED_STOP = re.compile(f"[。！？]+[{_CLOSERS.replace('“', '')}]*")
_UNSPACED_WRAP = re.compile("(?<=[\u3001-\u9fff，])\n(?=[\u3001-\u9fff，])")
_UNWRAPPED = 200  # characters in a line
_BATCH = 2_000_000  # characters


class Pieces(NamedTuple):
    distinct: pa.Array
    ids: np.ndarray  # the whole text, as positions in `distinct`
    sentence_starts: np.ndarray  # positions in `ids`, and its length
    document_starts: np.ndarray  # positions in `sentence_starts`

    def sentences(self) -> pa.Array:
        """The text of each sentence as it was written, with single spaces."""

        def join(span: tuple[int, int]) -> pa.Array:
            starts = self.sentence_starts[span[0] : span[1] + 1]
            pieces = self.distinct.take(self.ids[starts[0] : starts[-1]])
            lists = pa.LargeListArray.from_arrays(starts - starts[0], pieces)
            return pc.binary_join(lists, pa.scalar(" ", pa.large_string()))

        return pa.concat_arrays(in_threads(join, batches(self.sentence_starts, _BATCH // 6)))


def cut(texts: Sequence[str], progress: Progress) -> Pieces:
    encoded = pa.array((_prepared(text) for text in texts), pa.large_binary(), size=len(texts))
    by_text = pc.split_pattern(encoded.view(pa.large_string()), "\n")
    lines = pc.utf8_trim_whitespace(by_text.values)
    first_lines = by_text.offsets.to_numpy()
    del encoded, by_text
    widths = pc.utf8_length(lines).to_numpy()

    def split(span: tuple[int, int]) -> tuple[pa.DictionaryArray, np.ndarray]:
        progress(span[0] / len(widths), "Finding sentences")
        filled = widths[span[0] : span[1]] > 0
        lists = pc.utf8_split_whitespace(lines[span[0] : span[1]].filter(filled))
        lengths = np.zeros(len(filled), np.int64)
        lengths[filled] = np.diff(lists.offsets)
        return lists.values.dictionary_encode(), lengths

    parts = in_threads(split, batches(offsets(widths), _BATCH))
    line_starts = offsets(np.concatenate([lengths for _, lengths in parts]))
    pieces = pa.chunked_array([part for part, _ in parts]).combine_chunks()
    distinct, ids = pieces.dictionary, pieces.indices.to_numpy()

    stops = np.flatnonzero(_ends_sentence(distinct)[ids]) + 1
    text_starts = line_starts[first_lines]
    text_of_line = np.repeat(np.arange(len(texts)), np.diff(first_lines))
    stops_in_text = np.diff(np.searchsorted(stops, text_starts, side="right"))
    lines_in_text = np.bincount(text_of_line, widths > 0, len(texts))
    unpunctuated = (stops_in_text * 20 < lines_in_text)[text_of_line]
    long = widths > _UNWRAPPED
    breaks = (widths == 0) | long | np.roll(long, -1) | unpunctuated

    is_start = np.zeros(len(ids) + 1, bool)
    is_start[np.concatenate([stops, line_starts[1:][breaks], text_starts])] = True
    starts = np.flatnonzero(is_start)
    return Pieces(distinct, ids, starts, np.searchsorted(starts, text_starts))


def offsets(lengths: np.ndarray) -> np.ndarray:
    """Where each of a row of runs starts, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def spans(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The ranges from each start, one after another: [5, 1], [2, 3] gives [5, 6, 1, 2, 3]."""
    edges = offsets(lengths)
    return np.repeat(starts - edges[:-1], lengths) + np.arange(edges[-1])


def batches(starts: np.ndarray, size: int) -> list[tuple[int, int]]:
    """Ranges of whole runs that each hold about `size` items; at least one range."""
    inner = np.searchsorted(starts, np.arange(size, starts[-1], size))
    return list(pairwise(sorted({0, *inner.tolist(), len(starts) - 1}))) or [(0, 0)]


def _prepared(text: str) -> bytes:
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not text.isascii():
        text = text.replace("\u00ad\n", "")
        if "。" in text or "！" in text or "？" in text:  # scripts that put no space after a stop
            text = _UNSPACED_STOP.sub(r"\g<0> ", _UNSPACED_WRAP.sub("", text))
    return text.encode(errors="replace")


def _ends_sentence(pieces: pa.Array) -> np.ndarray:
    ends = pc.match_substring_regex(pieces, _STOP).to_numpy(zero_copy_only=False)
    abbreviated = pc.match_substring_regex(pieces.filter(ends), _ABBREVIATION)
    ends[ends] = ~abbreviated.to_numpy(zero_copy_only=False)
    return ends
