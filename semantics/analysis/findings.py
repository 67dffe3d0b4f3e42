"""What a first look at a text finds, with no choice to make. Each part is made when it is used."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from semantics.analysis.change.periods import POSITION, period_columns, split_periods
from semantics.analysis.change.ranking import rate_changes
from semantics.analysis.compare.groups import distinctive_words, group_columns, group_sizes
from semantics.analysis.documents.themes import cluster_documents
from semantics.analysis.documents.vectors import document_vectors
from semantics.analysis.shuffling import FEWEST_DOCUMENTS
from semantics.analysis.words.keyness import key_words, speeches
from semantics.analysis.words.names import Names, main_names
from semantics.corpus.concordance import lines, positions
from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.limits import DEFAULT, Limits
from semantics.models.adapted import unlike_base
from semantics.models.methods import FOR_A_FIRST_LOOK, build
from semantics.progress import Progress, silent
from semantics.space import Space

_UNUSUAL, _GROUPS = 6, 4
_ANSWERS, _ANSWER_WORDS = 30, 60  # at least so many rows, of at most so many words in the median


class Contrast(NamedTuple):
    by: str  # a column of the metadata
    dated: bool
    group: str  # the later half of the dates, or the largest group
    others: list[str]
    words: pd.DataFrame  # as `distinctive_words` gives them


@dataclass(frozen=True)
class Findings:
    """A part that does not apply to the text is None."""

    corpus: Corpus

    @cached_property
    def space(self) -> Space:
        return build(self.corpus, FOR_A_FIRST_LOOK)

    @cached_property
    def key_words(self) -> pd.DataFrame:
        return key_words(self.corpus)

    @cached_property
    def names(self) -> Names:
        return main_names(self.corpus)

    @cached_property
    def unusual(self) -> pd.DataFrame | None:
        return unusual_uses(self.corpus)

    @cached_property
    def contrast(self) -> Contrast | None:
        return contrast(self.corpus)

    @cached_property
    def themes(self) -> pd.DataFrame | None:
        return cluster_documents(document_vectors(self.corpus)) if is_answers(self.corpus) else None


def findings(corpus: Corpus) -> Findings:
    """A text's `space`, `key_words`, `names`, `unusual` uses, `contrast` and `themes`."""
    if not isinstance(corpus, Corpus):
        raise InputError("Give a corpus: use read_corpus or Corpus.from_texts first.")
    return Findings(corpus)


def is_answers(corpus: Corpus) -> bool:
    """Whether it is a table of short answers, and not a book in short paragraphs or turns."""
    lengths = np.diff(corpus.document_token_starts)
    is_running_text = corpus.source.get("split") == "paragraph" or "speaker" in corpus.metadata
    is_short = len(lengths) >= _ANSWERS and np.median(lengths) <= _ANSWER_WORDS
    return bool(is_short) and not is_running_text and "sample" not in corpus.source


def unusual_uses(
    corpus: Corpus, *, progress: Progress = silent, limits: Limits = DEFAULT
) -> pd.DataFrame | None:
    """`unlike_base`, with a quotation of each word: left, written, right and document.

    None if the text is not English, or uses no content word often enough.
    """
    if corpus.language != "en" or not (key_words(corpus)["count"] >= 10).any():
        return None
    if (spoken := speeches(corpus)) is not None:  # or "enter" and "exit" would lead
        corpus = corpus.select(spoken)
    space = build(corpus, "adapted", min_count=3, progress=progress, limits=limits)
    try:
        table = unlike_base(space, _UNUSUAL)
    except InputError:  # the ready-made model knows none of those words
        return None
    uses = [positions(corpus, word) for word in table["word"]]
    middles = np.array([places[len(places) // 2] for places in uses])
    quoted = lines(corpus, middles).rename(columns={"word": "written"})
    documents = corpus.document_of(corpus.sentence_of(middles))
    return table.join(quoted.assign(document=[_source(corpus, number) for number in documents]))


def _source(corpus: Corpus, document: int) -> str:
    """Who says a quotation, or where it is. A name that only repeats the text would not tell."""
    row = corpus.metadata.iloc[document]
    if isinstance(speaker := row.get("speaker"), str) and speaker:
        return speaker
    name = str(row["name"])
    is_opening = name.endswith("…") or name == corpus.text(document)
    return f"document {document + 1}" if is_opening else name


def contrast(corpus: Corpus) -> Contrast | None:
    """The later half of a dated text against the earlier, or else the largest group against the
    next few. None with neither dates nor groups, or with too few words to compare.
    """
    try:
        if (by := period_columns(corpus)[0]) != POSITION:
            (earlier, first), (later, second) = split_periods(corpus, by, 2).items()
            return Contrast(by, True, later, [earlier], rate_changes(first, second))
        for by in sorted(group_columns(corpus), key=lambda column: column != "speaker"):
            if len(corpus.metadata) >= FEWEST_DOCUMENTS * corpus.metadata[by].nunique():
                groups = group_sizes(corpus, by).index[:_GROUPS].tolist()
                words = distinctive_words(corpus, groups[0], by, groups)
                return Contrast(by, False, groups[0], groups[1:], words)
    except InputError:
        pass
    return None
