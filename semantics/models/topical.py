"""Vectors from one book: the SVD of a PPMI table, with three changes for so little text.

The forms of a word count as one, so that each has more uses. Only content words are contexts, and
the window is wide, so that words are alike when they belong to the same scenes and subjects.
Function words get vectors too, but lists of neighbors and the map leave them out unless asked.
"""

from collections import Counter
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from semantics.corpus.corpus import Corpus
from semantics.corpus.language import is_content, stop_list, stop_words
from semantics.corpus.stream import dictionary_of, lemmas_of
from semantics.corpus.tokens import segments
from semantics.models import counts
from semantics.models.task import Task
from semantics.progress import Progress, part
from semantics.space import Space

_FEWEST = 20  # content words with a vector; a text with fewer keeps its function words as contexts


def topical(task: Task) -> Space:
    text = lemmatized(task.corpus, part(task.progress, 0, 0.3))
    task = task._replace(source=text, progress=part(task.progress, 0.3, 1))
    hidden = function_rows(text, task.checked_size())
    space = counts.reduced(task, lambda task: counts.ppmi(task, without=hidden))
    space.options = text.options
    space.extras["function_rows"] = hidden
    if not dictionary_of(text.language):
        space.recipe["notes"].append(
            "There is no dictionary for this language, so each form of a word has its own vector."
        )
    return space


def function_rows(corpus: Corpus, size: int) -> np.ndarray:
    """Which of the first `size` words are function words, numbers or stray letters."""
    rows = np.flatnonzero(~is_content(corpus, size)).astype(np.int32)
    return rows if size - len(rows) >= _FEWEST else rows[:0]


def lemmatized(corpus: Corpus, progress: Progress) -> Corpus:
    """The corpus with the forms of each content word counted as one, if there is a dictionary."""
    options = corpus.options
    if options.lemmas or not dictionary_of(corpus.language):
        return corpus
    options, stops = replace(options, language=corpus.language), set(stop_words(corpus))
    counted = zip(corpus.words, corpus.counts.tolist(), strict=True)
    uses = {word: count for word, count in counted if word not in stops and "_" not in word}
    forms = lemmas_of(uses, _spellings(corpus), options, progress)
    # A lemma stays itself, or a typed word could stand for two rows.
    lemmas = Counter(forms.values())
    forms = {form: lemma for form, lemma in forms.items() if lemma and form not in lemmas}
    # A word with only one form here keeps that spelling, and its lemma leads to it. That also
    # hides most of the dictionary's slips, such as "gan" for "gone".
    listed = stop_list(corpus.language)
    for form, lemma in list(forms.items()):
        if lemmas[lemma] == 1 and lemma not in corpus.index and lemma not in listed:
            del forms[form]
            forms[lemma] = form
    return corpus.counted_as(replace(options, lemmas=True, forms=forms))


def _spellings(corpus: Corpus) -> list[str]:
    """The words as they were written, since a capital tells a name from a form of another word."""
    sentences = corpus.sentences.drop_null().cast("large_string")
    pieces = pc.unique(pc.list_flatten(pc.utf8_split_whitespace(sentences))).to_pylist()
    return list(set(segments("\n".join(pieces), corpus.options)))
