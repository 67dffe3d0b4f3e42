"""Tell the visitor how a typed word, phrase, `honor*` or list was read."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import streamlit as st

from pages.ui import controls, output
from pages.ui.text import counted, listed, md
from semantics import limits
from semantics.analysis.words.typed import differs, known_items
from semantics.corpus.query import Query, split_labels, split_list
from semantics.errors import InputError, UnknownWordError
from semantics.space import Space

if TYPE_CHECKING:
    from semantics.corpus.corpus import Corpus

_EXPLAINED = 3  # unknown words of a list that get near spellings


def explain(source: "Space | Corpus", *texts: str) -> None:
    """Say what each * matched. A model also refuses a text that has no vector, and says so if a
    text does not stand for itself.
    """
    notes = []
    for text in dict.fromkeys(texts):
        notes += _matches(source, text)
        if isinstance(source, Space):
            notes += _reading(source, text)
    if notes:
        more = f" There are {len(notes) - 8:,} more such notes." if len(notes) > 8 else ""
        st.caption(" ".join(notes[:8]) + more)


def function_word_switch(space: Space) -> dict[str, Any]:
    """Draw the switch. Returns the keyword for the library, if it is not at the model's default."""
    if space.noun == "item":
        return {}
    about = (
        "Function words, such as “the” and “of”, hold a sentence together but name no subject. "
        "This also shows or hides numbers and stray letters."
    )
    usual = space.shows_function_words
    shown = controls.toggle("Function words", "function_words", usual, help=about)
    return {} if shown == usual else {"function_words": shown}


def words_in(space: Space, typed: str | Iterable[str], most: int = limits.LIST_WORDS) -> list[str]:
    """The items of a typed list that have vectors. The page says how they were read."""
    has_labels = space.noun == "item" and isinstance(typed, str)
    items = split_labels(str(typed), space.index) if has_labels else split_list(typed)
    if len(items) > most:
        raise InputError(f"The list has {len(items):,} items, and the limit here is {most:,}.")
    known, unknown = known_items(space, items)
    if unknown:
        st.info(f"Left out, since the model has no vector for them: {listed(unknown, 40)}.")
    for item in unknown[:_EXPLAINED]:
        try:
            space.vector(item)
        except UnknownWordError as error:
            output.did_you_mean(error)
    left_out = set(unknown)
    explain(space, *(item for item in items if item not in left_out))
    if any(" " in item and item not in space for item in known):
        st.caption("Put commas between words that you mean one by one.")
    return known


def _matches(source: "Space | Corpus", text: str) -> list[str]:
    if ("*" not in text and "{" not in text) or getattr(source, "noun", "") == "item":
        return []
    query = Query(text, source)
    lacking = [f"Not found here, and left out: {listed(query.left_out)}."] if query.left_out else []
    found = {word: query.spellings(word) for phrase in query.phrases for word in phrase}
    return lacking + [
        f"“{md(word)}” matches {counted(len(spellings), 'word')}: {listed(spellings, 12)}."
        for word, spellings in found.items()
        if spellings != [word]
    ]


def _reading(space: Space, text: str) -> list[str]:
    space.vector(text)  # raises if there is none
    terms, notes = space.terms(text), []
    if ("*" in text or "{" in text) and text not in space:  # they have been named
        return [f"“{md(text)}” stands for the average of their vectors."] if len(terms) > 1 else []
    if len(terms) > 1:
        notes.append(
            f"“{md(text)}” is not one word here, so it gets the average vector of {listed(terms)}."
        )
    elif terms[0] in space and differs(text, word := space.words[space.row(terms[0])]):
        notes.append(f"“{md(text)}” is read as {md(word)}.")
    for term in terms:
        if term not in space:
            pieces = " ".join(f":gray-badge[{md(piece)}]" for piece, _ in space.pieces(term))
            notes.append(f"**{md(term)}** is not in the vocabulary. It is made from {pieces}.")
    return notes
