"""A Corpus: documents of sentences of tokens, held as one array of integer ids."""

import dataclasses
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self, TypedDict

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from semantics import libraries
from semantics.corpus.filters import Filter, described, filter_of, passing
from semantics.corpus.language import DETECTOR, detect, language_of, stop_list
from semantics.corpus.query import find_word
from semantics.corpus.search import positions
from semantics.corpus.sentences import Texts, cut, offsets, spans
from semantics.corpus.stream import Stream, stream_of
from semantics.corpus.tokens import TokenOptions
from semantics.errors import InputError
from semantics.files.documents import distinct
from semantics.progress import Progress, part, silent


class Origin(TypedDict, total=False):
    """Where a text came from, and how it was read. Every value is JSON, and any may be missing."""

    sample: str  # the name of a sample, or else
    files: list[str]  # the names of what was given
    options: dict[str, Any]  # those that the user set, but for TokenOptions
    language: str | None  # None if it was detected
    read: int  # how many files gave documents
    failed: list[str]  # a sentence on the files that failed for each cause
    encodings: dict[str, int]  # how many files had each
    text_column: str | None
    text_columns: list[str]  # all that hold words
    split: str | None
    header: bool | None
    rows: list[tuple[int, list[str]]]  # the top of the first table, by line number
    speakers: list[str]  # those with the most turns
    boilerplate: dict[str, int]  # what was left out, and how often
    filters: list[Filter]  # what `where` then chose, in order


_CELL = 32_767  # characters that a spreadsheet's cell can hold


@dataclass(eq=False, repr=False, kw_only=True)
class Corpus:
    words: list[str]  # most frequent first; a word's id is its position here
    counts: np.ndarray  # how often each word occurs
    ids: np.ndarray  # int32, one a token
    sentence_starts: np.ndarray  # positions in `ids`, and its length. No sentence is empty.
    document_starts: np.ndarray  # the same in sentences. A document may be empty.
    sentences: pa.Array  # each sentence as it was written
    metadata: pd.DataFrame  # a row a document; the first column is `name`
    options: TokenOptions
    name: str = ""
    parse: pd.DataFrame | None = None  # a row a token: sentence, form, lemma, upos, head, relation
    source: Origin = field(default_factory=lambda: Origin())
    notes: list[str] = field(default_factory=list)  # what was left out
    key: str = field(default_factory=lambda: uuid.uuid4().hex)  # names this content in caches
    cache: dict[Any, Any] = field(default_factory=dict, init=False)  # the latest counts

    @classmethod
    def from_texts(
        cls,
        texts: Texts | str,
        metadata: pd.DataFrame | None = None,
        *,
        options: TokenOptions | None = None,
        progress: Progress = silent,
        **about: Any,
    ) -> Self:
        """One document for each text, or for a single string. `metadata` has a row for each.

        `about` may give `name`, `parse`, `source` and `notes`.
        """
        options = options or TokenOptions()
        texts = _listed(texts)
        metadata = _named(metadata, len(texts))
        language = options.language or detect(texts)
        if not options.language and (problem := libraries.problem(DETECTOR)):
            note = f"The language was not detected, so choose it yourself. {problem}"
            about["notes"] = [*(about.get("notes") or []), note]
        pieces = cut(texts, stop_list(language), part(progress, 0, 0.4))
        if not len(pieces.ids):
            raise InputError("There is no text. Give at least a sentence or two.")
        options = dataclasses.replace(options, language=language)
        stream, options = stream_of(pieces, options, part(progress, 0.4, 0.95))
        stream, counts = stream.by_frequency()
        if not stream.words:
            raise InputError(
                "The text has no words: it holds only punctuation, or the options leave "
                "everything out. Use another text, or keep numbers and stop words."
            )
        filled = np.diff(stream.starts) > 0
        return cls(
            words=stream.words,
            counts=counts,
            ids=stream.ids,
            sentence_starts=np.append(stream.starts[:-1][filled], len(stream.ids)),
            document_starts=offsets(filled)[pieces.document_starts],
            sentences=pieces.sentences if filled.all() else pieces.sentences.filter(filled),
            metadata=metadata,
            options=options,
            **{name: value for name, value in about.items() if value is not None},
        )

    def __repr__(self) -> str:
        return f"<Corpus {self.name!r}: {len(self.metadata):,} documents, {len(self.ids):,} words>"

    def __contains__(self, word: str) -> bool:
        return find_word(word, self.index, self.options) is not None

    @property
    def language(self) -> str:
        """An ISO 639 code, such as "fr"; "und" if the text does not show it."""
        return language_of(self)

    @property
    def word_counts(self) -> pd.Series:
        return pd.Series(self.counts, index=pd.Index(self.words, name="word"), name="count")

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: i for i, word in enumerate(self.words)}

    @property
    def stream(self) -> Stream:
        return Stream(self.words, self.ids, self.sentence_starts)

    @property
    def document_token_starts(self) -> np.ndarray:
        return self.sentence_starts[self.document_starts]

    def vocabulary_size(self, min_count: int) -> int:
        """How many words occur at least `min_count` times. They are the first of `words`."""
        return int(np.count_nonzero(self.counts >= min_count))

    def tokens(self, sentence: int) -> list[str]:
        start, end = self.sentence_starts[sentence : sentence + 2]
        return [self.words[i] for i in self.ids[start:end].tolist()]

    def text(self, document: int, separator: str = " ") -> str:
        start, end = self.document_starts[document : document + 2]
        return separator.join(self.sentences[start:end].to_pylist())

    def table(self, results: pd.DataFrame | None = None) -> pd.DataFrame:
        """A row for every document, in order: its metadata and its text, and then `results`.

        Those are indexed by position, and give the names as `document`. The texts are left out
        if most would not fit into a spreadsheet's cell.
        """
        table = self.metadata if results is None else self.metadata.drop(columns="name")
        ends = offsets(pc.binary_length(self.sentences).to_numpy())[self.document_starts]
        if np.median(np.diff(ends)) <= _CELL:
            sentences = pa.LargeListArray.from_arrays(self.document_starts, self.sentences)
            texts = pc.binary_join(sentences, pa.scalar(" ", self.sentences.type)).to_pandas()
            table = side_by_side(table, texts.to_frame(self.source.get("text_column") or "text"))
        if results is None:
            return table
        results = results.reindex(table.index).assign(document=self.metadata["name"])
        return side_by_side(table, results)

    def sentence_of(self, positions: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.sentence_starts, positions, side="right") - 1

    def document_of(self, sentences: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.document_starts, sentences, side="right") - 1

    def select(self, documents: Sequence[int] | np.ndarray) -> Self:
        """A corpus of these documents (numbers, which may repeat, or a mask), counted afresh."""
        chosen = np.arange(len(self.metadata))[np.asarray(documents)] if len(documents) else []
        sizes = np.diff(self.document_starts)[chosen]
        if not sizes.sum():
            raise InputError("The chosen documents hold no words. Choose others.")
        sentences = spans(self.document_starts[chosen], sizes)
        lengths = np.diff(self.sentence_starts)[sentences]
        ids = self.ids[spans(self.sentence_starts[sentences], lengths)]
        stream, counts = Stream(self.words, ids, offsets(lengths)).by_frequency()
        return self.changed(
            words=stream.words,
            counts=counts,
            ids=stream.ids,
            sentence_starts=stream.starts,
            document_starts=offsets(sizes),
            sentences=self.sentences.take(sentences),
            metadata=self.metadata.iloc[chosen].reset_index(drop=True),
            parse=None,
        )

    def where(
        self, columns: Mapping[str, Any] | None = None, /, *, containing: str = "", **named: Any
    ) -> Self:
        """The documents that meet every condition: `where(year=(1980, None), party=["Whig"])`.

        A tuple is a range with both ends included, and a list is a choice of values. `containing`
        is a word, a phrase, `honor*` or a list. `columns` takes names that are no Python names.
        """
        chosen = filter_of({**(columns or {}), **named}, containing)
        if not (said := described(chosen)):
            return self
        kept = passing(self.metadata, chosen)
        if query := chosen["containing"]:
            users = self.document_of(self.sentence_of(positions(self, query)))
            kept &= np.bincount(users, minlength=len(kept)) > 0
        if not np.diff(self.document_starts)[kept].any():
            raise InputError(f"No document with text passes the filter: {said}. Make it wider.")
        source = self.source | Origin(filters=[*self.source.get("filters", []), chosen])
        return self.select(kept).changed(name=f"{self.name} ({said})".strip(), source=source)

    def grouped(self, column: str) -> Self:
        """One document for each value of a column. Columns that agree within groups stay."""
        if column not in self.metadata:
            known = ", ".join(map(str, self.metadata.columns))
            raise InputError(f"The documents have no column “{column}”. Use one of: {known}.")
        groups, values = pd.factorize(self.metadata[column], use_na_sentinel=False)
        by_group = self.metadata.drop(columns="name").groupby(groups)
        metadata = by_group.first().loc[:, by_group.nunique().max() <= 1].reset_index(drop=True)
        metadata.insert(0, "name", ["(blank)" if pd.isna(v) or v == "" else str(v) for v in values])
        ordered = self.select(np.argsort(groups, kind="stable"))
        starts = ordered.document_starts[offsets(np.bincount(groups))]
        return ordered.changed(document_starts=starts, metadata=metadata, parse=self.parse)

    def counted_as(self, options: TokenOptions) -> Self:
        """The same text, with each word counted as its lemma in `options.forms`."""
        stream, counts = self.stream.renamed(options.forms).by_frequency()
        return self.changed(words=stream.words, counts=counts, ids=stream.ids, options=options)

    def changed(self, **changes: Any) -> Self:
        """A copy with other fields, which caches tell apart from this one."""
        return dataclasses.replace(self, key=uuid.uuid4().hex, **changes)


def side_by_side(left: pd.DataFrame, right: pd.DataFrame) -> pd.DataFrame:
    """The columns of both tables. One on the right whose name is taken gets a number."""
    names = distinct([*left, *right])
    return pd.concat([left, right], axis=1).set_axis(names, axis=1)


def _listed(texts: Texts | str) -> Texts:
    if isinstance(texts, pa.Array | pa.ChunkedArray):
        return texts
    if isinstance(texts, pd.DataFrame | Mapping):  # a loop over these gives only their headings
        raise InputError('Give just the texts, as in table["text"] or texts.values().')
    texts = [texts] if isinstance(texts, str) else list(texts)
    for number, text in enumerate(texts, 1):
        if not isinstance(text, str):
            raise InputError(
                f"Text {number:,} is of type {type(text).__name__}, not a string. "
                'Use "" for a missing text, and read_corpus for files.'
            )
    return texts


def _named(metadata: pd.DataFrame | None, documents: int) -> pd.DataFrame:
    """The metadata with `name` as its first column. Documents without names are numbered."""
    table = pd.DataFrame(index=range(documents)) if metadata is None else pd.DataFrame(metadata)
    if len(table) != documents:
        raise InputError(
            f"The texts and the rows of metadata differ in number: {documents:,} and "
            f"{len(table):,}. Give one row for each text."
        )
    table = table.reset_index(drop=True)
    names = table.pop("name") if "name" in table else [f"document {i + 1}" for i in table.index]
    table.insert(0, "name", names)
    return table
