"""Key words: those that a text, or one part of it, uses far more than the rest does."""

from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from semantics.analysis.shuffling import LEVEL
from semantics.core.counts import span_counts
from semantics.corpus.corpus import Corpus
from semantics.corpus.language import content_words
from semantics.corpus.tokens import stop_set
from semantics.models.base import english_base

_WORDS, _LEAST = 5_000, 3  # the commonest content words are tested, if they occur this often
_MOST_DOCUMENTS, _STRETCHES = 60, 12


class Parts(NamedTuple):
    names: list[str]
    starts: np.ndarray  # positions in `corpus.ids`, and its length
    noun: str  # "chapter", "document" or "part"


def parts_of(corpus: Corpus) -> Parts:
    """The documents or, if there is one or there are very many, stretches of about equal length."""
    starts, names = corpus.document_token_starts, corpus.metadata["name"].astype(str)
    filled = np.diff(starts) > 0
    if 2 <= filled.sum() <= _MOST_DOCUMENTS:
        noun = "chapter" if corpus.source.get("split") == "chapter" else "document"
        return Parts(names[filled].tolist(), np.unique(starts), noun)
    cuts = np.linspace(0, len(corpus.ids), _STRETCHES + 1)
    edges = np.unique(corpus.sentence_starts[corpus.sentence_starts.searchsorted(cuts)])
    return Parts([f"part {i}" for i in range(1, len(edges))], edges, "part")


def speeches(corpus: Corpus) -> np.ndarray | None:
    """A mask without the headings and stage directions between turns, or None if there are none."""
    table = corpus.metadata
    if not corpus.source.get("speakers") or not {"speaker", "file"} <= set(table):
        return None
    named = (table["speaker"].fillna("") != "") & (np.diff(corpus.document_token_starts) > 0)
    spoken = named | ~table["file"].isin(table["file"][named])
    return None if spoken.all() else spoken.to_numpy()


def key_words(corpus: Corpus) -> pd.DataFrame:
    """Content words by `keyness`, the log-likelihood of their surplus (Rayson & Garside 2000).

    English is compared with the counts of the ready-made model. In any other language, each word
    is taken in the `part` that it marks best, and compared with the other parts. `count` is its
    uses there, and `expected` is what the other side's rate would give. A word is `key` if its
    surplus passes a binomial test at 5%, allowing for the number of tests (Bonferroni).
    Of a play in turns, only the speeches count.
    """
    from scipy import special

    if (spoken := speeches(corpus)) is not None:
        corpus = corpus.select(spoken)
    words = list(islice(content_words(corpus), _WORDS))
    rows = np.array([corpus.index[word] for word in words], int)
    rows = rows[corpus.counts[rows] >= _LEAST]
    if corpus.language == "en":
        names, sizes = ["the whole text"], np.array([len(corpus.ids)])
        inside = corpus.counts[rows, None]
        outside, other_sizes = _in_reference(corpus, rows)
        tests = max(len(english_base().words), len(rows))  # any of its words could have stood out
    else:
        names, starts, _ = parts_of(corpus)
        sizes = np.diff(starts)
        inside = span_counts(corpus.ids, starts, len(corpus.words))[rows].toarray()
        outside, other_sizes = corpus.counts[rows, None] - inside, len(corpus.ids) - sizes
        tests = inside.size
    # All of these are words x parts.
    total, share = inside + outside, sizes / (sizes + other_sizes)
    surplus = special.rel_entr(inside, total * share)
    keyness = 2 * (surplus + special.rel_entr(outside, total * (1 - share))) * np.sign(surplus)
    p_value = special.bdtrc(inside - 1, total, share)
    best = np.arange(len(rows)), keyness.argmax(axis=1)
    table = pd.DataFrame(
        {
            "word": pd.Series([corpus.words[row] for row in rows], dtype=str),
            "part": pd.Series([names[part] for part in best[1]], dtype=str),
            "count": inside[best],
            "expected": (outside * sizes / np.maximum(other_sizes, 1))[best],
            "keyness": keyness[best],
            "key": p_value[best] * tests < LEVEL,
        }
    )
    return table.sort_values("keyness", ascending=False, kind="stable", ignore_index=True)


def _in_reference(corpus: Corpus, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """These words' counts in the ready-made model, and its size, read as the corpus was read."""
    base, options = english_base(), corpus.options
    assert base.counts is not None
    counts = dict(zip(base.words, base.counts.tolist(), strict=True))
    moved = [(lemma, counts.pop(form)) for form, lemma in options.forms.items() if form in counts]
    for lemma, count in moved:
        counts[lemma] = counts.get(lemma, 0) + count
    for word in stop_set(options):
        counts.pop(word, None)
    values = np.fromiter(counts.values(), int)
    # The model has every word but the rarest, of which it has a selection.
    rare = np.quantile(values, 0.2, method="higher")
    found = np.array([counts.get(corpus.words[row].lower(), rare) for row in rows], int)
    return found[:, None], np.array([values.sum()])
