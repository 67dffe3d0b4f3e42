"""Sums of words, such as "paris - france + italy".

The text is parsed by the small grammar below, and never evaluated.

    question = sum ["=" word]
    sum      = [sign] term {sign term}
    term     = [number ["*"]] (word | "(" sum ")")

A word may be a phrase, or end in a star, as in "honor*". Without "*", a whole number of three
digits or more is a word, as in "1984 election". In a sum that has spaces around a sign, a hyphen
between letters is part of a word: "ice-cream + hot".
"""

import re
from collections.abc import Container
from typing import NamedTuple

import numpy as np
import pandas as pd

from semantics import limits
from semantics.core.similarity import unit_rows
from semantics.errors import InputError
from semantics.space import Space

_SIGNS = {"+": 1, "-": -1, "−": -1, "–": -1}
_TIMES = ("*", "×")
_LETTER = r"[^\W\d]"
_ALWAYS = rf"[+−–×()=≈/÷^&|<>;:?\[\]{{}}]|(?<!\d),|,(?!\d)|(?<!{_LETTER})\*"
_SYMBOL = re.compile(rf"({_ALWAYS}|-)")
_SYMBOL_BUT_HYPHEN = re.compile(rf"({_ALWAYS}|(?<!{_LETTER})-|-(?!{_LETTER}))")
_NUMBER = re.compile(r"\d{1,6}(\.\d*)?|\.\d+")
_WEIGHT = re.compile(r"\d\d?|\d*\.\d+")  # a number that needs no "*"
_EXAMPLE = "Write words with + and - between them, as in: paris - france + italy"


class Sum(NamedTuple):
    terms: list[tuple[float, str]]  # weight, word
    expected: str  # what follows "=", if anything

    def __str__(self) -> str:
        """The sum as it was understood, with its parentheses multiplied out."""
        parts = []
        for weight, word in self.terms:
            parts.append("−" if weight < 0 else "+")
            parts.append(word if abs(weight) == 1 else f"{abs(weight):g} × {word}")
        return " ".join(parts).removeprefix("+ ")


def parse(text: str, vocabulary: Container[str] = ()) -> Sum:
    """A vocabulary word such as "well-known" stays whole."""

    def known(word: str) -> bool:
        return word in vocabulary or word.lower() in vocabulary

    symbol = _SYMBOL_BUT_HYPHEN if re.search(r"\s[-+−–]\s", text) else _SYMBOL
    items: list[str] = []
    for chunk in text.split():
        for part in [chunk] if known(chunk) else re.split("([()])", chunk):
            items += filter(None, [part] if known(part) else symbol.split(part))
    if len(items) > limits.LIST_WORDS:
        raise InputError(f"The sum is too long: use at most {limits.LIST_WORDS} words and signs.")
    items.reverse()
    terms, expected = _sum(items, 1.0), ""
    if items and items[-1] in ("=", "≈"):
        items.pop()
        expected = _phrase(items)
        if items == ["?"]:
            items.pop()
        if items:
            raise InputError("Put only the expected word after =, as in: king - he + she = queen")
    if items:
        raise InputError(f"“{items[-1]}” is out of place. {_EXAMPLE}")
    return Sum(terms, expected)


def _sum(items: list[str], scale: float) -> list[tuple[float, str]]:
    terms: list[tuple[float, str]] = []
    while not terms or (items and items[-1] in _SIGNS):
        sign = _SIGNS[items.pop()] if items and items[-1] in _SIGNS else 1
        terms += _term(items, scale * sign)
    return terms


def _term(items: list[str], scale: float) -> list[tuple[float, str]]:
    if len(items) > 1 and items[-2] in _TIMES:
        if not _NUMBER.fullmatch(items[-1]):
            raise InputError("Put a number before *, as in: 0.5 * king + woman")
        scale *= float(items.pop())
        items.pop()
    elif len(items) > 1 and _WEIGHT.fullmatch(items[-1]) and _starts_term(items[-2]):
        scale *= float(items.pop())
    if items and items[-1] == "(":
        items.pop()
        terms = _sum(items, scale)
        if not items or items.pop() != ")":
            raise InputError("A parenthesis is not closed.")
        return terms
    if not (word := _phrase(items)):
        raise InputError(f"A word is missing. {_EXAMPLE}")
    if re.search(r"(^| )\d*[.,]\d\d?(?!\d)", word) and not _NUMBER.fullmatch(word):
        raise InputError(f"“{word[:60]}” mixes a weight into a word. Write it as in: 0.5 * woman")
    if not abs(scale) < 1e9:
        raise InputError("A weight is too large. Use numbers such as 0.5 or 2.")
    return [(scale, word)]


def _starts_term(item: str) -> bool:
    return item == "(" or not _SYMBOL.fullmatch(item)


def _phrase(items: list[str]) -> str:
    words = []
    while items and not _SYMBOL.fullmatch(items[-1]):
        words.append(items.pop())
    return " ".join(words)


def sum_scores(space: Space, text: str) -> tuple[np.ndarray, list[int]]:
    """Every word's cosine with a sum of unit vectors, and the rows of the sum's own words."""
    weights, words = zip(*parse(text, space.index).terms, strict=True)
    total = np.array(weights) @ unit_rows(np.array([space.vector(word) for word in words]))
    if np.linalg.norm(total) < 1e-6:
        raise InputError(
            "The words cancel out, so the sum points nowhere. Change a word or a sign."
        )
    return space.scores(total), [row for word in words for row in space.known_rows(word)]


def arithmetic(space: Space, text: str, n: int = 10, *, exclude: bool = True) -> pd.DataFrame:
    """The words nearest to a sum such as "paris - france + italy"."""
    scores, inputs = sum_scores(space, text)
    return space.ranked(scores, n, inputs if exclude else ())
