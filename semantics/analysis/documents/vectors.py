"""Documents as vectors: tf-idf, LSA (Deerwester et al. 1990), averaged word vectors, or an encoder.

The first three are weighted sums over a document's words. They differ in the vector that stands
for a word: an axis of its own, its row of an SVD, or its vector in a model. Only the weights and
the word vectors are kept, so a million short documents take little more room than their text.
"""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from semantics import limits
from semantics.analysis.documents.embedding import (
    embed_spans,
    embed_texts,
    load_model,
    sentence_model,
)
from semantics.core.counts import span_counts
from semantics.core.similarity import Matrix, ratio, row_norms, scale_rows, unit_rows, with_values
from semantics.corpus import language
from semantics.corpus.concordance import spread
from semantics.corpus.corpus import Corpus
from semantics.corpus.tokens import TokenOptions, tokenize
from semantics.errors import InputError
from semantics.models.base import base_rows
from semantics.models.counts import truncated_svd
from semantics.progress import Progress, part, silent
from semantics.space import Space

METHODS = {
    "tfidf": "tf-idf",
    "lsa": "LSA",
    "average": "Word vectors",
    "sentence": "Sentence embeddings",
    "lm": "Language model",
}
LSA_WORDS = 50_000  # the most frequent
LSA_DOCUMENTS = 50_000  # the SVD sees an even sample of this many; the rest are folded in
_SPARSE_DIMENSIONS = 200
_BLOCK = 10_000  # documents
_OPENING = 400  # letters


@dataclass(eq=False, repr=False)
class DocumentVectors:
    names: np.ndarray  # of the documents
    lengths: np.ndarray  # of the documents, in words
    words: list[str]
    content: np.ndarray  # which of them are no function words
    weights: Matrix  # documents x words, scaled so that each document's sum has length 1
    basis: np.ndarray | None  # words x dimensions; None gives each word an axis
    encoded: np.ndarray | None  # documents x dimensions, from an encoder, in place of the sums
    usable: np.ndarray  # the documents whose vectors are not zero
    coverage: float  # the share of the text's words that have a vector
    openings: pa.Array  # how each document starts, as it was written
    options: TokenOptions
    encoder: str | None  # the name of the model that made `encoded`
    key: str = field(default_factory=lambda: uuid.uuid4().hex)  # names this content in caches

    @property
    def compared(self) -> np.ndarray:
        """The usable documents, if there are enough to compare."""
        if len(self.usable) < 2:
            raise InputError(
                "Fewer than two documents have a vector, so there is nothing to compare. Use a "
                "corpus of several documents, or split this one under Your text."
            )
        return self.usable

    def rows(self, documents: Sequence[int] | np.ndarray) -> Matrix:
        """The vectors of these documents."""
        if self.encoded is not None:
            return self.encoded[np.asarray(documents)]
        weights = self.weights[np.asarray(documents)]
        return weights if self.basis is None else weights @ self.basis

    def cosines(self, document: int) -> np.ndarray:
        """Every document's cosine with one."""
        if self.encoded is not None:
            return self.encoded @ self.encoded[document]
        return self.weights @ self.word_scores(document)

    def cosines_with(self, text: str) -> np.ndarray:
        """Every document's cosine with a typed text. It is 0 if no word of that is known."""
        if self.encoder:
            return self.encoded @ embed_texts(load_model(self.encoder), [text])[0]
        typed = set(tokenize(text, self.options))
        asked = np.array([word in typed for word in self.words]) & self.content
        df = np.bincount(self.weights.indices, minlength=len(asked)).clip(1)
        weights = asked * np.log((len(self.usable) + 1) / df)
        if self.basis is None:
            return self.weights @ unit_rows(weights[None])[0]
        return self.weights @ (self.basis @ unit_rows(weights[None] @ self.basis)[0])

    def word_scores(self, document: int) -> np.ndarray:
        """Each word's dot product with a document."""
        vector = self.rows([document])
        return vector.toarray()[0] if self.basis is None else self.basis @ vector[0]

    def find(self, document: str | int) -> int:
        number = find_document(self.names, document)
        if not self.weights[[number]].count_nonzero():
            raise InputError(
                f"“{self.names[number][:60]}” has no word with a vector, so it has none itself. "
                "Choose another document or another method."
            )
        return number


def find_document(names: np.ndarray, document: str | int) -> int:
    """A document's position, from 0, given that or its name."""
    found = np.flatnonzero(names == document) if isinstance(document, str) else [document]
    if not len(found) or not 0 <= found[0] < len(names):
        raise InputError(
            f"There is no document “{str(document)[:60]}”. Give a name, such as "
            f"“{names[0][:60]}”, or a position from 0 to {len(names) - 1:,}."
        )
    return int(found[0])


def document_vectors(
    corpus: Corpus,
    method: str = "tfidf",
    *,
    space: Space | None = None,
    dimensions: int = 100,
    multilingual: bool = False,
    passages: int = limits.ENCODED_WORDS,
    progress: Progress = silent,
) -> DocumentVectors:
    """`dimensions` is for "lsa", and `space` for "average".

    "sentence" downloads MiniLM, once: the multilingual one if the text needs it, or if asked for.
    It and "lm" read an even sample of at most so many `passages` of each document.
    """
    if method not in METHODS:
        raise InputError(f"There is no method “{method}”. Use one of: {', '.join(METHODS)}.")
    progress(0, "Counting words")
    weights = tfidf_rows(span_counts(corpus.ids, corpus.document_token_starts, len(corpus.words)).T)
    kept, basis, encoded, encoder = np.arange(len(corpus.words)), None, None, None
    if method in ("sentence", "lm"):
        encoder = "bilm"
        if method == "sentence":
            encoder = "multilingual" if multilingual else sentence_model(corpus)
        model = load_model(encoder, part(progress, 0, 0.05))
        spans = np.column_stack([corpus.document_starts[:-1], corpus.document_starts[1:]])
        encoded = embed_spans(model, corpus, spans, part(progress, 0.05, 1), passages)
    elif method == "lsa":
        kept = kept[:LSA_WORDS]
        basis = _lsa(weights[:, kept], dimensions, part(progress, 0.2, 0.8))
    elif method == "average":
        if space is None:
            raise InputError("Averaging needs word vectors. Give a model as `space`.")
        kept, basis = word_vectors(corpus.words, space, part(progress, 0.2, 0.8))
        if not len(kept):
            raise InputError(
                "The model knows none of this text's words. Use a model in the same language, or "
                "build one from this text."
            )
    if basis is not None:
        weights, norms = weights[:, kept], []
        for start in range(0, weights.shape[0], _BLOCK):
            progress(0.8 + 0.2 * start / weights.shape[0], "Adding up words")
            norms.append(row_norms(weights[start : start + _BLOCK] @ basis))
        lengths = np.concatenate(norms)
        weights = scale_rows(weights, ratio(lengths > 1e-5, lengths).astype(np.float32))
        weights.eliminate_zeros()
    words, content = [corpus.words[i] for i in kept.tolist()], set(language.content_words(corpus))
    return DocumentVectors(
        corpus.metadata["name"].astype(str).to_numpy(object),
        np.diff(corpus.document_token_starts),
        words,
        np.array([word in content for word in words], bool),
        weights,
        basis,
        encoded,
        np.flatnonzero(np.diff(weights.indptr)),
        float(corpus.counts[kept].sum() / len(corpus.ids)),
        _openings(corpus),
        corpus.options,
        encoder,
    )


def tfidf_rows(counts: Matrix) -> Matrix:
    """log2(1 + tf) log((N + 1) / df), in rows of length 1.

    With the textbook's N / df, the words that two lone documents share would all weigh nothing.
    """
    counts = counts.tocsr().astype(np.float32)
    df = np.bincount(counts.indices, minlength=counts.shape[1])
    filled = np.count_nonzero(np.diff(counts.indptr))  # N leaves out empty documents
    idf = np.log((filled + 1) / np.maximum(df, 1)).astype(np.float32)
    return unit_rows(with_values(counts, np.log2(1 + counts.data) * idf[counts.indices]))


def word_vectors(
    words: Sequence[str], space: Space, progress: Progress = silent
) -> tuple[np.ndarray, np.ndarray]:
    """The positions of the words that the model knows, in any case, and their unit vectors.

    Sums of sparse vectors fill up, so an SVD first makes those short and dense.
    """
    rows = base_rows(space, words)
    known = np.flatnonzero(rows >= 0)
    unit = space.unit(rows[known])
    if space.is_sparse and len(known):
        w, singular, _ = truncated_svd(unit, _SPARSE_DIMENSIONS, progress=progress)
        unit = unit_rows(w * singular)
    return known, unit.astype(np.float32) if len(known) else np.zeros((0, 1), np.float32)


def _lsa(weights: Matrix, dimensions: int, progress: Progress) -> np.ndarray:
    if not 1 <= dimensions <= limits.DIMENSIONS:
        raise InputError(f"Use 1 to {limits.DIMENSIONS:,} dimensions, not {dimensions:,}.")
    sample = weights[spread(np.arange(weights.shape[0]), LSA_DOCUMENTS)]
    w, singular, _ = truncated_svd(sample.T.tocsr(), dimensions, progress=progress)
    return np.ascontiguousarray(w[:, singular >= 1e-6 * singular[0]], np.float32)


def _openings(corpus: Corpus) -> pa.Array:
    sentences = pa.LargeListArray.from_arrays(corpus.document_starts, corpus.sentences)
    texts = pc.binary_join(pc.list_slice(sentences, 0, 6), pa.scalar("\n", corpus.sentences.type))
    return pc.utf8_slice_codeunits(texts, 0, _OPENING)
