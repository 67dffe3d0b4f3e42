"""A Space: a vocabulary, a matrix with a row for each word, and the recipe that made it."""

from __future__ import annotations

import os
import re
import uuid
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypedDict, cast

import numpy as np
import pandas as pd

from semantics import limits, measures
from semantics.core import similarity
from semantics.core.similarity import Matrix, dense, row_norms, similarities, unit_rows
from semantics.corpus.corpus import Corpus
from semantics.corpus.language import is_content
from semantics.corpus.pieces import subword_pieces, token_pieces
from semantics.corpus.query import Query, find_word, split_labels, unknown_item, unknown_word
from semantics.corpus.tokens import TokenOptions, tokenize
from semantics.errors import InputError, UnknownWordError
from semantics.measures import ANALOGY_METHODS, MEASURES

WORD_COLUMN = re.compile(r"(word|token|term|lemma)s?|vocab(ulary)?", re.I)


class Recipe(TypedDict, total=False):
    """How a model was made. Every value is JSON, and any may be missing."""

    method: str  # a name in the table of methods, or "imported" or "pretrained"
    settings: dict[str, Any]  # all that the method read, as it used them
    given: dict[str, Any]  # those that the user set
    notes: list[str]  # what was adjusted or left out
    seconds: float
    losses: list[float]  # the mean loss, at even intervals of training
    corpus: dict[str, Any]  # its name, words (how many) and, if it is one, sample
    from_counts: Recipe  # of the table that it started from
    base: Recipe  # of the larger model that it started from
    name: str  # in those two, that model's
    file: str  # the one it was imported from
    credit: str


class Extras(TypedDict, total=False):
    """The arrays that a model may hold beside its vectors. A file's unknown ones are kept too."""

    word_vectors: np.ndarray  # the two matrices of word2vec and GloVe
    context_vectors: np.ndarray
    singular_values: np.ndarray  # of SVD
    subwords: np.ndarray  # fastText's runs of letters, sorted, each as a row of code points
    subword_vectors: np.ndarray
    tokenizer: np.ndarray  # the bytes of a pretrained model's tokenizer.json
    piece_rows: np.ndarray  # each token's row in the vectors followed by `piece_vectors`
    piece_vectors: np.ndarray  # of the tokens that are not whole words
    function_rows: np.ndarray  # the words that neighbors and the map leave out unless asked
    from_text: np.ndarray  # the two parts that an adapted model mixes
    from_base: np.ndarray
    steadiness: np.ndarray  # how well the two halves of its text agree on each word
    induction: np.ndarray  # the matrix that adapts a ready-made model to a new text
    strong_starts: np.ndarray  # its words' strongest contexts, as the parts of a sparse matrix
    strong_contexts: np.ndarray
    strong_counts: np.ndarray
    context_totals: np.ndarray
    noun_share: np.ndarray  # the share of each word's uses that are nouns
    map_rows: np.ndarray  # the map of all words; see analysis/maps/layout.py
    map_points: np.ndarray
    map_regions: np.ndarray
    map_telling: np.ndarray
    map_kept: np.ndarray
    map_near: np.ndarray
    map_cosines: np.ndarray


@dataclass(eq=False, repr=False)
class Space:
    words: list[str]  # most frequent first, where that is known
    vectors: Matrix  # read-only, since what is computed from them is kept
    recipe: Recipe = field(default_factory=lambda: Recipe())
    counts: np.ndarray | None = None  # how often each word occurred
    contexts: list[str] | None = None  # the names of the columns, where they have names
    corpus: Corpus | None = None
    options: TokenOptions = field(default_factory=TokenOptions)  # how queries are read
    extras: Extras = field(default_factory=lambda: Extras())
    name: str = ""
    key: str = field(default_factory=lambda: uuid.uuid4().hex)  # names this content in caches
    metadata: pd.DataFrame | None = None  # of imported items: a row for each, its label first

    def __post_init__(self) -> None:
        # An extra that is the vectors themselves stays the same object, so that it is held once.
        same = [name for name, extra in self.extras.items() if extra is self.vectors]
        self.__dict__["vectors"] = self._checked(self.vectors)
        if self.metadata is not None and len(self.metadata) != len(self.words):
            raise InputError(f"The metadata needs a row for each of {len(self.words):,} vectors.")
        if same:
            self.extras = self.extras | cast(Extras, dict.fromkeys(same, self.vectors))

    def __setattr__(self, name: str, value: Any) -> None:
        """New vectors make a new model: all that came from the old ones is dropped."""
        if name == "vectors" and "vectors" in self.__dict__:
            value = self._checked(value)
            self.extras, self.key = {}, uuid.uuid4().hex
            self.__dict__.pop("norms", None)
            self.__dict__.pop("measures", None)
        elif name == "words":
            self.__dict__.pop("index", None)
        super().__setattr__(name, value)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """For copies, whose arrays NumPy makes writable again."""
        self.__dict__.update(state)
        self.__post_init__()

    def _checked(self, vectors: Any) -> Matrix:
        vectors = measures.as_matrix(vectors)
        if vectors.shape[0] != len(self.words):
            raise InputError(
                f"The words and vectors differ in number: {len(self.words):,} and "
                f"{vectors.shape[0]:,}. Give one row of numbers for each word."
            )
        # Locking an unsorted sparse table means sorting it, which is slow. That waits for the
        # first query, in `norms`, since the tables that a build only passes through get none.
        is_sorted = getattr(vectors, "has_canonical_format", True)
        return measures.read_only(vectors) if is_sorted else vectors

    def __repr__(self) -> str:
        rows, columns = self.vectors.shape
        return f"<Space {self.name!r}: {rows:,} {self.noun}s x {columns:,} dimensions>"

    def __contains__(self, word: str) -> bool:
        return self.find(word) is not None

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    @property
    def noun(self) -> str:
        """What a row stands for: a "word", or an "item" such as a sentence or a product."""
        are_words = self.metadata is None or WORD_COLUMN.fullmatch(str(self.metadata.columns[0]))
        return "word" if are_words else "item"

    @property
    def columns(self) -> list[str]:
        """Those of the metadata, but for the labels."""
        return [] if self.metadata is None else list(self.metadata.columns[1:])

    @cached_property
    def _whole_labels(self) -> dict[str, int]:
        """The first row of each label as it was written, which `words` may have shortened."""
        labels = [] if self.metadata is None else self.metadata.iloc[:, 0].tolist()
        return {label: row for row, label in reversed(list(enumerate(labels)))}

    @cached_property
    def norms(self) -> np.ndarray:
        self.__dict__["vectors"] = measures.read_only(self.vectors)
        return row_norms(self.vectors)

    @property
    def text(self) -> Corpus | None:
        """`corpus`, with its words counted as this model counts them, which may be as lemmas."""
        corpus = self.corpus
        if corpus is None or corpus.options.lemmas or not self.options.lemmas:
            return corpus
        forms, text = corpus.cache.get("lemmas", (None, None))
        if forms != self.options.forms:
            text = corpus.counted_as(self.options)
            corpus.cache["lemmas"] = self.options.forms, text
        return text

    @property
    def shows_function_words(self) -> bool:
        """Whether its neighbors and its map include them, unless one asks otherwise."""
        return not len(self.extras.get("function_rows", ()))

    def hidden_rows(self, function_words: bool | None = None) -> list[int]:
        """The rows of function words, numbers and stray letters, unless those are to be shown."""
        if self.shows_function_words if function_words is None else function_words:
            return []
        if self.shows_function_words:
            return np.flatnonzero(~is_content(self)).tolist()
        return self.extras["function_rows"].tolist()

    @property
    def is_sparse(self) -> bool:
        return not isinstance(self.vectors, np.ndarray)

    @cached_property
    def measures(self) -> list[str]:
        """Jaccard and Dice compare amounts, so they need a matrix with no negative value."""
        amounts = (self.vectors.data if self.is_sparse else self.vectors).min(initial=0) >= 0
        return [m for m in MEASURES if amounts or m not in ("jaccard", "dice")]

    def find(self, word: str) -> int | None:
        """The row of a typed word, or None if it is unknown or its vector is all zeros."""
        row = find_word(word, self.index, self.options)
        if self.metadata is not None and word not in self.index:
            row = self._whole_labels.get(word, row)
        return row if row is not None and self.norms[row] > 0 else None

    def row(self, word: str) -> int:
        """The row of a typed word. The error says why there is none."""
        if (row := self.find(word)) is not None:
            return row
        if (row := find_word(word, self.index, self.options)) is not None:
            everywhere = "global_weight" in self.recipe.get("settings", {})
            cause = "is spread over every document" if everywhere else "has no telling contexts"
            raise UnknownWordError(
                f"“{self.words[row]}” {cause}, so its vector in this model is all zeros. "
                "Try another word, more text or another method.",
                [],
            )
        if self.noun == "item":
            raise unknown_item(word, self.words)
        count = None
        if (text := self.text) is not None:
            found = find_word(word, text.index, self.options)
            count = 0 if found is None else int(text.counts[found])
        least = self.recipe.get("settings", {}).get("min_count")
        raise unknown_word(word, self.words, self.options, count, least)

    def terms(self, text: str) -> list[str]:
        """The words that stand for a text: itself, or all that a phrase, list or `honor*` names."""
        if text in self:
            return [text]
        if self.noun == "item":  # the words of a label are no items, but a list may hold several
            items = split_labels(text, self.index)
            return items if items and all(item in self for item in items) else [text]
        terms = Query(text, self).terms()
        if len(terms) > limits.LIST_WORDS:
            raise InputError(
                f"“{text[:60]}” stands for {len(terms):,} words, and the limit is "
                f"{limits.LIST_WORDS:,}. Type more letters, or fewer words."
            )
        return terms

    def rows(self, text: str) -> list[int]:
        """The row of each of a text's terms."""
        return [self.row(term) for term in self.terms(text)]

    def known_rows(self, text: str) -> list[int]:
        """The same, without the terms that have no row."""
        return [row for term in self.terms(text) if (row := self.find(term)) is not None]

    def pieces(self, word: str) -> list[tuple[str, np.ndarray]]:
        """A word's parts, each with its vector, in a model that has vectors for parts of words."""
        if "tokenizer" in self.extras:
            return token_pieces(word.strip(), self.vectors, self.extras)
        return subword_pieces("_".join(tokenize(word, self.options)), self.extras)

    def unit(self, rows: Sequence[int] | np.ndarray) -> Matrix:
        """These rows scaled to length 1, dense or sparse as the space is."""
        return unit_rows(self.vectors[np.asarray(rows, dtype=np.int64)])

    def vector(self, text: str) -> np.ndarray:
        """A word's vector. A phrase gets the mean direction and mean length of its terms."""
        vectors = np.array([self._vector(term) for term in self.terms(text)])
        if len(vectors) == 1:
            return vectors[0]
        return unit_rows(vectors).mean(axis=0) * row_norms(vectors).mean()

    def _vector(self, word: str) -> np.ndarray:
        """An unknown word is the mean of its pieces, if it has any."""
        if word not in self and (pieces := self.pieces(word)):
            return np.mean([vector for _, vector in pieces], axis=0, dtype=self.vectors.dtype)
        return dense(self.vectors[[self.row(word)]])[0]

    def check_measure(self, measure: str) -> None:
        if measure not in ("cosine", "dot", "euclidean") and measure not in self.measures:
            raise InputError(
                f"The measure “{measure}” does not apply to this model (Jaccard and Dice need "
                f"vectors with no negative values). Use one of: {', '.join(self.measures)}."
            )

    def scores(self, vector: np.ndarray, measure: str = "cosine", rows: Any = None) -> np.ndarray:
        """The similarity of every word, or of the given rows, to a vector."""
        self.check_measure(measure)
        if rows is None:
            return similarities(self.vectors, self.norms, vector, measure)
        return similarities(self.vectors[rows], self.norms[rows], vector, measure)

    def ranked(self, scores: np.ndarray, n: int, exclude: Iterable[int] = ()) -> pd.DataFrame:
        """The n best words: word, similarity and, where known, frequency."""
        if n < 1:
            raise InputError(f"n must be at least 1, not {n}.")
        scores = np.where(self.norms > 0, scores, -np.inf)
        scores[list(exclude)] = -np.inf
        rows = similarity.top(scores, n)
        table = {"word": [self.words[r] for r in rows], "similarity": scores[rows].astype(float)}
        if self.counts is not None:
            table["frequency"] = self.counts[rows]
        return pd.DataFrame(table)

    def rank(self, word: str, scores: np.ndarray, exclude: Iterable[int] = ()) -> int | None:
        """A word's place in `ranked`, from 1; None if it is excluded."""
        row, usable = self.row(word), self.norms > 0
        usable[list(exclude)] = False
        ahead = scores > scores[row]
        ahead[:row] |= scores[:row] == scores[row]
        return int(np.count_nonzero(ahead & usable)) + 1 if usable[row] else None

    def neighbors(
        self, word: str, n: int = 10, *, measure: str = "cosine", function_words: bool | None = None
    ) -> pd.DataFrame:
        """The words nearest to a word or phrase. Under "euclidean", similarity is -distance.

        `function_words` says whether to list words such as "the". Models for one book do not.
        """
        scores = self.scores(self.vector(word), measure)
        return self.ranked(scores, n, self.known_rows(word) + self.hidden_rows(function_words))

    def similarity(self, first: str, second: str, *, measure: str = "cosine") -> float:
        vector, other = self.vector(first), self.vector(second)[None]
        self.check_measure(measure)
        return float(similarities(other, row_norms(other), vector, measure)[0])

    def analogy_scores(
        self, a: str | Sequence[str], b: str | Sequence[str], c: str, method: str = "3cosadd"
    ) -> tuple[np.ndarray, list[int]]:
        """Every word's score for a : b :: c : ?, and the rows of the question's own words."""
        if method not in ANALOGY_METHODS:
            raise InputError(f"No method “{method}”. Use one of: {', '.join(ANALOGY_METHODS)}.")
        groups = [[terms] if isinstance(terms, str) else list(terms) for terms in (a, b, c)]
        if not groups[0] or len(groups[0]) != len(groups[1]):
            raise InputError("Give one or more example pairs: as many words for a as for b.")
        sides = np.array([unit_rows(np.array([self.vector(t) for t in g])).mean(0) for g in groups])
        dots = similarity.ratio(
            self.vectors @ sides.T.astype(self.vectors.dtype), self.norms[:, None]
        )
        scores = similarity.analogy_scores(
            dots[:, 0], dots[:, 1], dots[:, 2], method, sides @ sides.T
        )
        return scores, [row for group in groups for term in group for row in self.known_rows(term)]

    def analogy(
        self,
        a: str | Sequence[str],
        b: str | Sequence[str],
        c: str,
        n: int = 10,
        *,
        method: str = "3cosadd",
        exclude: bool = True,
    ) -> pd.DataFrame:
        """a is to b as c is to what? Lists for a and b give several examples of the relation."""
        scores, inputs = self.analogy_scores(a, b, c, method)
        return self.ranked(scores, n, inputs if exclude else ())

    def save(
        self, path: str | os.PathLike[str], *, corpus: bool = False, metadata: bool = False
    ) -> None:
        """Write one model file. Only with `corpus` does it hold more of the text than its words,
        and only with `metadata` more of its items than their labels.
        """
        from semantics.storage.model_file import share

        share(self, path, corpus=corpus, metadata=metadata)

    def to_gensim(self) -> Any:
        """The vectors as gensim's KeyedVectors."""
        from semantics.storage.export import to_gensim

        return to_gensim(self)
