"""Find passages for a question: BM25 (Robertson et al. 1994), with similar words standing in.

For each word of the question, a passage earns the BM25 score of its best match. The word itself
counts in full, and a near neighbor in the model counts in part, so "tall" can find "height".
Word order is left out, unless sentence embeddings join in: then a passage's score is the mean of
its cosine with the question and its share of the question's BM25 weight.
"""

import re
import uuid
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from semantics import limits
from semantics.analysis.documents.embedding import (
    embed_spans,
    embed_texts,
    load_model,
    model_for,
    sentence_model,
)
from semantics.core.counts import span_counts
from semantics.core.similarity import Matrix, top, with_values
from semantics.corpus import language
from semantics.corpus.corpus import Corpus
from semantics.corpus.query import Query
from semantics.corpus.tokens import tokenize
from semantics.errors import InputError
from semantics.progress import Progress, part, silent
from semantics.space import Space

UNITS = {"sentences": "Sentences", "documents": "Whole documents"}
QUESTION_WORDS = 30
EMBEDDED_WORDS = 200_000  # of a larger corpus, only the best passages by keywords are embedded
REREAD, _REREAD_PARTS = 150, 4  # how many those are, and the parts of a long one that are read
_K1, _B = 0.9, 0.4  # how soon repeats stop counting, and how much length counts against a passage
_NEIGHBORS = 100
_SHOWN = 1_000  # characters of a passage


class Match(NamedTuple):
    asked: str
    found: str
    weight: float  # 1 for the word itself, or for one that fits a word with a *


@dataclass(eq=False, repr=False)
class Passages:
    unit: str
    terms: dict[str, int]  # in lower case
    table: Matrix  # terms x passages: BM25's weight for the count
    spans: np.ndarray  # each passage's first sentence, and its end
    vectors: np.ndarray | None = None  # their sentence embeddings
    model: str = "minilm"  # which makes those
    key: str = field(default_factory=lambda: uuid.uuid4().hex)  # names this content in caches

    def idf(self, term: str) -> float:
        row = self.terms.get(term)
        df = 0 if row is None else self.table.indptr[row + 1] - self.table.indptr[row]
        return float(np.log(1 + (self.table.shape[1] - df + 0.5) / (df + 0.5)))

    def scores(self, matches: list[Match]) -> np.ndarray:
        total = np.zeros(self.table.shape[1])
        for word in dict.fromkeys(match.asked for match in matches):
            best = np.zeros(len(total), np.float32)
            for asked, found, weight in matches:
                if asked == word and (row := self.terms.get(found)) is not None:
                    cells = slice(*self.table.indptr[row : row + 2])
                    places, idf = self.table.indices[cells], min(self.idf(word), self.idf(found))
                    best[places] = np.maximum(best[places], weight * idf * self.table.data[cells])
            total += best
        return total

    def stand_ins(self, matches: list[Match]) -> pd.DataFrame:
        """The matches that occur in some passage: asked, found and weight."""
        found = [match for match in matches if match.found in self.terms]
        table = pd.DataFrame(found, columns=list(Match._fields))
        return table.sort_values(["asked", "weight"], ascending=[True, False])


def index_passages(
    corpus: Corpus,
    unit: str = "sentences",
    *,
    sentence: bool = False,
    multilingual: bool = False,
    progress: Progress = silent,
) -> Passages:
    if unit not in UNITS:
        raise InputError(f"There is no unit “{unit}”. Use one of: {', '.join(UNITS)}.")
    progress(0, "Indexing passages")
    edges = np.arange(len(corpus.sentences) + 1) if unit == "sentences" else corpus.document_starts
    starts = corpus.sentence_starts[edges]
    counts = span_counts(corpus.ids, starts, len(corpus.words)).astype(np.float32)
    terms: dict[str, int] = {}
    cells = [  # King counts as king, and the phrase new_york as new and york
        (terms.setdefault(term, len(terms)), i)
        for i, word in enumerate(corpus.words)
        for term in (word.lower().split("_") if corpus.options.phrases else [word.lower()])
    ]
    if list(terms) != corpus.words:
        counts = sparse.csr_array((np.ones(len(cells), np.float32), np.transpose(cells))) @ counts
    lengths = np.diff(starts)
    damping = (_K1 * (1 - _B + _B * lengths / lengths.mean())).astype(np.float32)
    weights = counts.data * (_K1 + 1) / (counts.data + damping[counts.indices])
    spans = np.column_stack([edges[:-1], edges[1:]])
    index = Passages(unit, terms, with_values(counts, weights), spans)
    if sentence:
        index.model = "multilingual" if multilingual else sentence_model(corpus)
    if sentence and is_embedded(corpus, index.model):
        encoder = load_model(index.model, part(progress, 0, 0.05))
        index.vectors = embed_spans(encoder, corpus, spans, part(progress, 0.05, 1))
    return index


def is_embedded(corpus: Corpus, model: str) -> bool:
    """Whether every passage is embedded. Keywords cannot choose the best across languages."""
    return len(corpus.ids) <= (limits.ENCODED_WORDS if model == "multilingual" else EMBEDDED_WORDS)


def plain_words(corpus: Corpus) -> set[str]:
    """Function words, in lower case. In English, also those that this text happens to lack."""
    english = language.language_of(corpus) in ("en", language.UNKNOWN)
    own = {word.lower() for word in language.stop_words(corpus)}
    return own.union(language.stop_list("en") if english else ())


def match_words(corpus: Corpus, question: str, space: Space | None) -> list[Match]:
    """The question's words and their stand-ins. Function words count only if it has no others.

    A neighbor's weight falls from 1, at a cosine of 1, to 0 at the cosine of the last neighbor.
    That suits any model, whether its cosines run high or low.
    """
    query, plain = Query(question, corpus), plain_words(corpus)
    patterns = [word.rstrip("?!.") for words in query.phrases for word in words if "*" in word]
    rest = " ".join(word for word in re.split(r"\s|[,;](?!\d)", question) if "*" not in word)
    words = list(dict.fromkeys(word.lower() for word in tokenize(rest, corpus.options)))
    if patterns or not plain.issuperset(words):
        words = [word for word in words if word not in plain]
    if not 1 <= len(words) + len(patterns) <= QUESTION_WORDS:
        raise InputError(
            f"Type a question of 1 to {QUESTION_WORDS} words, not counting function words."
        )
    matches = [Match(word, word, 1.0) for word in words]
    matches += [Match(p, w.lower(), 1.0) for p in patterns for w in query.spellings(p)[:_NEIGHBORS]]
    for word in words:
        if space is not None and word in space and any(map(str.isalpha, word)):
            near = space.neighbors(word, int(np.clip(len(space.words) // 3, 2, _NEIGHBORS)))
            floor = max(near["similarity"].min(), 0)
            matches += [
                Match(word, found.lower(), 0.999 * (cosine - floor) / (1 - floor))
                for found, cosine in zip(near["word"], near["similarity"], strict=True)
                if cosine > floor and found.lower() not in plain and found.lower() not in words
            ]
    return matches


def with_embeddings(
    corpus: Corpus,
    index: Passages,
    question: str,
    matches: list[Match],
    progress: Progress = silent,
) -> np.ndarray:
    encoder, keywords = load_model(index.model), index.scores(matches)
    keywords /= sum(index.idf(word) for word in {match.asked for match in matches})
    asked = embed_texts(encoder, [question])[0]
    if index.vectors is not None:
        return (keywords + index.vectors @ asked) / 2
    best, scores = top(np.where(keywords > 0, keywords, -np.inf), REREAD), np.zeros(len(keywords))
    if len(best):
        vectors = embed_spans(encoder, corpus, index.spans[best], progress, _REREAD_PARTS)
        scores[best] = (keywords[best] + vectors @ asked) / 2
    return scores


def search_passages(
    corpus: Corpus,
    question: str,
    space: Space | None = None,
    n: int = 10,
    *,
    unit: str = "sentences",
    sentence: bool = False,
    multilingual: bool = False,
    index: Passages | None = None,
    progress: Progress = silent,
) -> pd.DataFrame:
    """passage, document, score, and the `same` and `similar` words that it matched on.

    Without a model this is keyword search. `sentence` adds MiniLM, which is downloaded once.
    The multilingual one is used if the text or the question needs it, or if it is asked for.
    Pass `index_passages(corpus)` to ask many questions.
    """
    matches = match_words(corpus, question, space)
    if index is None:
        multilingual = multilingual or (sentence and model_for([question]) == "multilingual")
        index = index_passages(
            corpus, unit, sentence=sentence, multilingual=multilingual, progress=progress
        )
    scores, rows = index.scores(matches), []
    if sentence:
        scores = with_embeddings(corpus, index, question, matches, progress)
    matches = sorted((m for m in matches if m.found in index.terms), key=lambda m: -m.weight)
    for place in top(np.where(scores > 0, scores, -np.inf), n).tolist():
        best: dict[str, Match] = {}  # for each word of the question
        for match in matches:
            if index.table[index.terms[match.found], place]:
                best.setdefault(match.asked, match)
        whole = index.unit == "documents"
        document = place if whole else int(corpus.document_of(np.array(place)))
        text = corpus.text(place) if whole else corpus.sentences[place].as_py()
        same = [match.found for match in best.values() if match.weight == 1]
        similar = list(dict.fromkeys(match.found for match in best.values() if match.weight < 1))
        excerpt, name = _excerpt(text, same + similar), str(corpus.metadata["name"].iloc[document])
        rows.append((excerpt, name, scores[place], " ".join(same), " ".join(similar)))
    return pd.DataFrame(rows, columns=["passage", "document", "score", "same", "similar"])


def _excerpt(text: str, words: list[str]) -> str:
    """A long passage, from just before its first match."""
    if len(text) <= _SHOWN:
        return text
    match = words and re.search(rf"\b({'|'.join(map(re.escape, words))})\b", text, re.IGNORECASE)
    start = max(match.start() - _SHOWN // 5, 0) if match else 0
    excerpt = text[start : start + _SHOWN] + ("…" if start + _SHOWN < len(text) else "")
    return "…" + excerpt if start else excerpt
