"""A corpus at a glance, to check that it was read right."""

from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from semantics.corpus.corpus import Corpus
from semantics.corpus.language import content_words
from semantics.corpus.tokens import TokenOptions
from semantics.progress import Progress, silent

_SHOWN = 600  # characters of a sentence, and a sixth as many tokens


def top_counts(corpus: Corpus, n: int, *, content_only: bool = False) -> pd.Series:
    """The n commonest words, perhaps passing over function words, numbers and marks."""
    top = list(islice(content_words(corpus) if content_only else corpus.words, n))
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
        tokens += ["…"] * int(stop - start > len(tokens))
        shown.append((text[:_SHOWN] + "…" * (len(text) > _SHOWN), tokens))
    return shown


def retokenized(corpus: Corpus, *, progress: Progress = silent, **options: Any) -> Corpus:
    """The same sentences under other token options, for when the files are no longer at hand."""
    texts = []
    for document in range(len(corpus.metadata)):
        progress(0, "Collecting sentences")
        texts.append(corpus.text(document, "\n\n"))
    about = {name: getattr(corpus, name) for name in ("name", "parse", "source", "notes")}
    return Corpus.from_texts(
        texts, corpus.metadata, options=TokenOptions(**options), progress=progress, **about
    )
