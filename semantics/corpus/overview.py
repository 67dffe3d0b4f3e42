"""A corpus at a glance, to check that it was read right."""

from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from semantics.corpus.corpus import Corpus
from semantics.corpus.language import content_words

_SHOWN = 600  # characters of a sentence, and a sixth as many tokens
_COMPARED = 10_000  # sentences


def top_counts(corpus: Corpus, n: int) -> pd.Series:
    """The n commonest words but for function words, numbers and marks."""
    top = list(islice(content_words(corpus), n))
    return pd.Series(corpus.counts[[corpus.index[word] for word in top]], index=top)


def rank_sample(corpus: Corpus, n: int = 250) -> pd.DataFrame:
    """Rank, word and count of at most n words, evenly spread on a logarithmic axis of rank."""
    ranks = np.unique(np.geomspace(1, len(corpus.words), n).round().astype(int))
    words = [corpus.words[rank - 1] for rank in ranks]
    return pd.DataFrame({"rank": ranks, "word": words, "count": corpus.counts[ranks - 1]})


def passage(corpus: Corpus, document: int, n: int = 6) -> list[tuple[str, list[str]]]:
    """A document's first n sentences, as written and as tokens. Long ones are cut short."""
    first, end = corpus.document_starts[document : document + 2].tolist()
    shown = []
    for number in range(first, min(end, first + n)):
        text = corpus.sentences[number].as_py()
        start, stop = corpus.sentence_starts[number : number + 2]
        tokens = [corpus.words[i][:_SHOWN] for i in corpus.ids[start:stop][: _SHOWN // 6]]
        if stop - start > len(tokens):
            tokens.append("…")
        shown.append((text if len(text) <= _SHOWN else text[:_SHOWN] + "…", tokens))
    return shown


class Changes(NamedTuple):
    sizes: pd.DataFrame  # documents, sentences, words and vocabulary: before, after
    words: pd.DataFrame  # those whose counts change most: word, before, after
    sentences: list[tuple[str, str]]  # the first that change, as tokens; "" where there is none
    names: list[str]  # of the first documents, if they change


def changes(before: Corpus, after: Corpus, n: int = 4) -> Changes:
    """How two readings of one text differ."""
    from rapidfuzz.distance import Levenshtein

    both = {"before": before, "after": after}
    sizes = pd.DataFrame(
        {k: [len(c.metadata), len(c.sentences), len(c.ids), len(c.words)] for k, c in both.items()},
        ["Documents", "Sentences", "Words", "Vocabulary"],
    )
    counts = pd.DataFrame({k: c.word_counts for k, c in both.items()}).fillna(0).astype(int)
    moved = (counts["after"] - counts["before"]).abs().nlargest(50)
    old, new = (
        [" ".join(c.tokens(i))[:_SHOWN] for i in range(min(len(c.sentences), _COMPARED))]
        for c in both.values()
    )
    pairs = (
        (
            "" if edit.tag == "insert" else old[edit.src_pos],
            "" if edit.tag == "delete" else new[edit.dest_pos],
        )
        for edit in Levenshtein.editops(old, new)
        if max(edit.src_pos, edit.dest_pos) < _COMPARED * 0.9  # the two stop at different places
    )
    names = [c.metadata["name"].head(5).tolist() for c in both.values()]
    return Changes(
        sizes,
        counts.loc[moved.index[moved > 0]].reset_index(),
        list(islice(pairs, n)),
        names[1] if names[0] != names[1] else [],
    )
