"""Find passages for a question: BM25 (Robertson et al. 1994), with similar words standing in.

For each word of the question, a passage earns the BM25 score of its best match. The word itself
counts in full, and a near neighbor in the model counts in part, so "tall" can find "height".
Word order is left out.
"""

import re
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from semantics.analysis.documents.vectors import span_rows
from semantics.corpus.corpus import Corpus
from semantics.corpus.tokens import ENGLISH_STOP_WORDS, tokenize
from semantics.errors import InputError
from semantics.measures import Matrix, top, with_values
from semantics.progress import Progress, silent
from semantics.space import Space

UNITS = {"sentences": "Sentences", "documents": "Whole documents"}
PLAIN_WORDS = frozenset([*ENGLISH_STOP_WORDS, "how", "why", "where", "many", "much"])
QUESTION_WORDS = 30
_K1, _B = 0.9, 0.4  # how soon repeats stop counting, and how much length counts against a passage
_NEIGHBORS = 100
_SHOWN = 1_000  # characters of a passage


class Match(NamedTuple):
    asked: str
    found: str
    weight: float  # 1 for the word itself


@dataclass(eq=False, repr=False)
class Passages:
    unit: str
    terms: dict[str, int]  # in lower case
    table: Matrix  # terms x passages: BM25's weight for the count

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


def example_question(corpus: Corpus) -> str:
    if corpus.source.get("sample") == "sotu":
        return "How do we protect forests from wildfires?"
    words = (w for w in corpus.words[len(corpus.words) // 50 :] if w.isalpha())
    return (
        " ".join(islice((w for w in words if w.lower() not in PLAIN_WORDS), 2)) or corpus.words[0]
    )


def index_passages(
    corpus: Corpus, unit: str = "sentences", *, progress: Progress = silent
) -> Passages:
    from scipy import sparse

    if unit not in UNITS:
        raise InputError(f"There is no unit “{unit}”. Use one of: {', '.join(UNITS)}.")
    progress(0, "Indexing passages")
    starts = corpus.sentence_starts if unit == "sentences" else corpus.document_token_starts
    counts = span_rows(corpus.ids, starts, len(corpus.words)).T.tocsr()
    terms: dict[str, int] = {}
    cells = [  # King counts as king, and the phrase new_york as new and york
        (terms.setdefault(term, len(terms)), i)
        for i, word in enumerate(corpus.words)
        for term in (word.lower().split("_") if corpus.options.phrases else [word.lower()])
    ]
    progress(0.6, "Indexing passages")
    if list(terms) != corpus.words:
        counts = sparse.csr_array((np.ones(len(cells), np.float32), np.transpose(cells))) @ counts
    lengths = np.diff(starts)
    damping = (_K1 * (1 - _B + _B * lengths / lengths.mean())).astype(np.float32)
    weights = counts.data * (_K1 + 1) / (counts.data + damping[counts.indices])
    return Passages(unit, terms, with_values(counts, weights))


def match_words(corpus: Corpus, question: str, space: Space | None) -> list[Match]:
    """The question's words and their stand-ins. Function words count only if it has no others.

    A neighbor's weight falls from 1, at a cosine of 1, to 0 at the cosine of the last neighbor.
    That suits any model, whether its cosines run high or low.
    """
    words = list(dict.fromkeys(word.lower() for word in tokenize(question, corpus.options)))
    words = [word for word in words if word not in PLAIN_WORDS] or words
    if not 1 <= len(words) <= QUESTION_WORDS:
        raise InputError(
            f"Type a question of 1 to {QUESTION_WORDS} words, not counting function words."
        )
    matches = [Match(word, word, 1.0) for word in words]
    for word in words:
        if space is not None and word in space and any(map(str.isalpha, word)):
            near = space.neighbors(word, int(np.clip(len(space.words) // 3, 2, _NEIGHBORS)))
            floor = max(near["similarity"].min(), 0)
            matches += [
                Match(word, found.lower(), 0.999 * (cosine - floor) / (1 - floor))
                for found, cosine in zip(near["word"], near["similarity"], strict=True)
                if cosine > floor and found.lower() not in PLAIN_WORDS.union(words)
            ]
    return matches


def search_passages(
    corpus: Corpus,
    question: str,
    space: Space | None = None,
    n: int = 10,
    *,
    unit: str = "sentences",
    index: Passages | None = None,
) -> pd.DataFrame:
    """passage, document, score, and the `same` and `similar` words that it matched on.

    Without a model this is keyword search. Pass `index_passages(corpus)` to ask many questions.
    """
    matches, index = match_words(corpus, question, space), index or index_passages(corpus, unit)
    scores, rows = index.scores(matches), []
    for place in top(np.where(scores > 0, scores, -np.inf), n).tolist():
        best: dict[str, str] = {}
        for asked, found, _ in sorted(matches, key=lambda match: -match.weight):
            if (
                asked not in best
                and found in index.terms
                and index.table[index.terms[found], place]
            ):
                best[asked] = found
        whole = index.unit == "documents"
        document = place if whole else int(corpus.document_of(np.array(place)))
        text = corpus.text(place) if whole else corpus.sentences[place].as_py()
        same = " ".join(found for asked, found in best.items() if asked == found)
        similar = " ".join(dict.fromkeys(f for asked, f in best.items() if asked != f))
        name = str(corpus.metadata["name"].iloc[document])
        rows.append((_excerpt(text, list(best.values())), name, scores[place], same, similar))
    return pd.DataFrame(rows, columns=["passage", "document", "score", "same", "similar"])


def _excerpt(text: str, words: list[str]) -> str:
    """A long passage, from just before its first match."""
    if len(text) <= _SHOWN:
        return text
    match = re.search(rf"\b({'|'.join(map(re.escape, words))})\b", text, re.IGNORECASE)
    start = max(match.start() - _SHOWN // 5, 0) if match else 0
    end = start + _SHOWN
    return "…" * (start > 0) + text[start:end] + "…" * (end < len(text))
