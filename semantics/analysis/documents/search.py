"""Find passages for a question, in three rankings.

- Keywords: BM25 (Robertson et al. 1994).
- Vectors: the cosine of the passage's vector with the question's. A vector is a sentence
  embedding, or else a weighted sum of word vectors.
- Combined: the mean of that cosine and of the passage's share of the question's BM25 weight. Here
  a word's near neighbor in the model counts in part, so "tall" can find "height".
"""

import re
import uuid
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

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
from semantics.analysis.documents.passages import WordSums, cut_passages
from semantics.core.counts import span_counts
from semantics.core.similarity import Matrix, scale_rows, top, with_values
from semantics.corpus import language
from semantics.corpus.corpus import Corpus
from semantics.corpus.query import Query
from semantics.corpus.tokens import tokenize
from semantics.errors import InputError
from semantics.progress import Progress, part, silent
from semantics.space import Space

UNITS = {"sentences": "Sentences", "documents": "Whole documents"}
RANKINGS = ("keywords", "vectors", "combined")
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
    terms: dict[str, int]  # in lower case
    table: Matrix  # terms x passages: BM25's weight for the count
    spans: np.ndarray  # each passage's first sentence, and its end
    cut: Corpus | None  # whose sentences those are, if the text was cut to a size
    model: str | None = None  # which makes sentence embeddings, if they are used
    vectors: np.ndarray | None = None  # those of all the passages, unless the text is too long
    sums: WordSums | None = None  # their vectors without sentence embeddings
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

    def names(self, corpus: Corpus, places: np.ndarray) -> np.ndarray:
        """The names of these passages' documents."""
        text = self.cut or corpus
        names = text.metadata["name"].iloc[text.document_of(self.spans[places, 0])]
        return names.astype(str).to_numpy(object)

    def vectors_of(
        self, corpus: Corpus, places: np.ndarray, progress: Progress = silent
    ) -> np.ndarray:
        if self.sums:
            return self.sums.vectors(places)
        if self.vectors is not None:
            return self.vectors[places]
        if not self.model:
            raise InputError("Vectors need a model. Give one as `space`, or use sentence=True.")
        encoder, spans = load_model(self.model), self.spans[places]
        return embed_spans(encoder, self.cut or corpus, spans, progress, _REREAD_PARTS)

    def stand_ins(self, matches: list[Match]) -> pd.DataFrame:
        """The matches that occur in some passage: asked, found and weight."""
        found = [match for match in matches if match.found in self.terms]
        table = pd.DataFrame(found, columns=list(Match._fields))
        return table.sort_values(["asked", "weight"], ascending=[True, False])


def index_passages(
    corpus: Corpus,
    unit: str = "sentences",
    space: Space | None = None,
    *,
    size: int | None = None,
    overlap: int = 0,
    sentence: bool = False,
    multilingual: bool = False,
    progress: Progress = silent,
) -> Passages:
    if unit not in UNITS:
        raise InputError(f"There is no unit “{unit}”. Use one of: {', '.join(UNITS)}.")
    cut = None
    if size is not None or overlap:
        cut = cut_passages(corpus, size, overlap, progress=part(progress, 0, 0.2))
    model = ("multilingual" if multilingual else sentence_model(corpus)) if sentence else None
    embedded, plain = model and is_embedded(corpus, model), plain_words(corpus)
    progress(0.2, "Indexing passages")
    corpus, edges = cut or corpus, np.arange(len(corpus.sentences) + 1)
    if cut or unit == "documents":
        edges = np.unique(corpus.document_starts)  # an empty document is no passage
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
    index = Passages(terms, with_values(counts, weights), spans, cut, model)
    if model and embedded:
        encoder = load_model(model, part(progress, 0.2, 0.25))
        index.vectors = embed_spans(encoder, corpus, spans, part(progress, 0.25, 1))
    elif not model and space is not None:
        idf = np.array([0 if term in plain else index.idf(term) for term in terms], np.float32)
        weighted = scale_rows(index.table, idf)
        index.sums = WordSums.of(list(terms), weighted, space, part(progress, 0.3, 1))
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
    question = question.replace("**", " ")  # bold type, as a chatbot writes it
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


def score_passages(
    corpus: Corpus,
    index: Passages,
    question: str,
    space: Space | None,
    progress: Progress = silent,
) -> dict[str, np.ndarray]:
    """Every passage's score in each ranking. Without vectors there are only keywords."""
    matches = match_words(corpus, question, space)
    same = [match for match in matches if match.weight == 1]
    keywords, forms = index.scores(same), Counter(match.asked for match in same)
    share = index.scores(matches) / sum(map(index.idf, forms))
    if index.sums:
        weights = {found: index.idf(found) / forms[asked] for asked, found, _ in same}
        cosines = index.sums.cosines(weights, space)
    elif not index.model:
        return {"keywords": keywords}
    elif index.vectors is not None:
        cosines = index.vectors @ embed_texts(load_model(index.model), [question])[0]
    else:
        best, cosines = ranked(share, REREAD), np.zeros(len(share))
        if len(best):
            asked = embed_texts(load_model(index.model), [question])[0]
            cosines[best] = index.vectors_of(corpus, best, progress) @ asked
        share = np.where(cosines != 0, share, 0)
    return {"keywords": keywords, "vectors": cosines, "combined": (share + cosines) / 2}


def ranked(scores: np.ndarray, n: int) -> np.ndarray:
    """The n best passages among those that score above 0. The earlier one wins a tie."""
    return top(np.where(scores > 0, scores, -np.inf), n)


def search_passages(
    corpus: Corpus,
    question: str,
    space: Space | None = None,
    n: int = 10,
    *,
    ranking: str | None = None,
    unit: str = "sentences",
    size: int | None = None,
    overlap: int = 0,
    sentence: bool = False,
    multilingual: bool = False,
    vectors: bool = False,
    index: Passages | None = None,
    progress: Progress = silent,
) -> pd.DataFrame:
    """passage, document, score, and the `same` and `similar` words that it matched on.

    `ranking` is "keywords", "vectors" or "combined", the default if there are vectors. "all" gives
    the three, with a column `ranking`. `vectors` adds a column with each passage's `vector`.
    A passage is a `unit`, or has `size` words, of which `overlap` are also in the one before.
    `sentence` uses MiniLM, which is downloaded once. The multilingual one is used if the text or
    the question needs it, or if it is asked for. Pass `index_passages(...)` to ask many questions.
    """
    if ranking not in (None, "all", *RANKINGS):
        raise InputError(f"There is no ranking “{ranking}”. Use {', '.join(RANKINGS)} or all.")
    matches = match_words(corpus, question, space)
    if index is None:
        across = multilingual or (sentence and model_for([question]) == "multilingual")
        how: dict[str, Any] = {"size": size, "overlap": overlap, "sentence": sentence}
        index = index_passages(corpus, unit, space, multilingual=across, progress=progress, **how)
    scores, tables = score_passages(corpus, index, question, space, progress), {}
    for name in scores if ranking == "all" else [ranking or list(scores)[-1]]:
        if name not in scores:
            raise InputError("That ranking needs a model. Give `space`, or use sentence=True.")
        places = ranked(scores[name], n)
        counted = [match for match in matches if match.weight == 1 or name != "keywords"]
        tables[name] = _table(corpus, index, places, scores[name], counted)
        if vectors:
            tables[name]["vector"] = list(index.vectors_of(corpus, places)) if len(places) else []
    table = pd.concat(tables, names=["ranking"]).reset_index("ranking", drop=ranking != "all")
    return table.reset_index(drop=True)


def _table(
    corpus: Corpus, index: Passages, places: np.ndarray, scores: np.ndarray, matches: list[Match]
) -> pd.DataFrame:
    matches = sorted((m for m in matches if m.found in index.terms), key=lambda m: -m.weight)
    rows = []
    for place, name in zip(places.tolist(), index.names(corpus, places), strict=True):
        best: dict[str, Match] = {}  # for each word of the question
        for match in matches:
            if index.table[index.terms[match.found], place]:
                best.setdefault(match.asked, match)
        text = " ".join((index.cut or corpus).sentences[slice(*index.spans[place])].to_pylist())
        same = [match.found for match in best.values() if match.weight == 1]
        similar = list(dict.fromkeys(match.found for match in best.values() if match.weight < 1))
        excerpt = text if index.cut else _excerpt(text, same + similar)
        rows.append((excerpt, name, scores[place], " ".join(same), " ".join(similar)))
    table = pd.DataFrame(rows, columns=["passage", "document", "score", "same", "similar"])
    return table.astype({"score": float})


def _excerpt(text: str, words: list[str]) -> str:
    """A long passage, from just before its first match."""
    if len(text) <= _SHOWN:
        return text
    match = words and re.search(rf"\b({'|'.join(map(re.escape, words))})\b", text, re.IGNORECASE)
    start = max(match.start() - _SHOWN // 5, 0) if match else 0
    excerpt = text[start : start + _SHOWN] + ("…" if start + _SHOWN < len(text) else "")
    return "…" + excerpt if start else excerpt
