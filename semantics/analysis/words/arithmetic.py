"""Sums of words, such as "paris - france + italy".

The text is parsed by the small grammar below, and never evaluated.

    sum  = [sign] term {sign term}
    term = [number "*"] (word | "(" sum ")")
"""

import re
from collections.abc import Container

import numpy as np
import pandas as pd

from semantics import limits
from semantics.errors import InputError
from semantics.measures import unit_rows
from semantics.space import Space

_SIGNS = {"+": 1, "-": -1, "−": -1, "–": -1}
_SYMBOL = re.compile(r"([-+−–*()])")
_EXAMPLE = "Write words with + and - between them, as in: paris - france + italy"


def parse(text: str, vocabulary: Container[str] = ()) -> list[tuple[float, str]]:
    """The (weight, word) terms. A vocabulary word such as "well-known" stays whole."""
    items: list[str] = []
    for chunk in text.split():
        items += [chunk] if chunk in vocabulary else filter(None, _SYMBOL.split(chunk))
    if len(items) > limits.LIST_WORDS:
        raise InputError(f"The sum is too long: use at most {limits.LIST_WORDS} words and signs.")
    items.reverse()
    terms = _sum(items, 1.0)
    if items:
        raise InputError(f"“{items[-1]}” is out of place. {_EXAMPLE}")
    return terms


def _sum(items: list[str], scale: float) -> list[tuple[float, str]]:
    terms: list[tuple[float, str]] = []
    while not terms or (items and items[-1] in _SIGNS):
        sign = _SIGNS[items.pop()] if items and items[-1] in _SIGNS else 1
        terms += _term(items, scale * sign)
    return terms


def _term(items: list[str], scale: float) -> list[tuple[float, str]]:
    if len(items) > 1 and items[-2] == "*":
        if not re.fullmatch(r"\d{1,6}(\.\d*)?|\.\d+", items[-1]):
            raise InputError("Put a number before *, as in: 0.5 * king + woman")
        scale *= float(items.pop())
        items.pop()
    if items and items[-1] == "(":
        items.pop()
        terms = _sum(items, scale)
        if not items or items.pop() != ")":
            raise InputError("A parenthesis is not closed.")
        return terms
    words = []
    while items and not _SYMBOL.fullmatch(items[-1]):
        words.append(items.pop())
    if not words:
        raise InputError(f"A word is missing. {_EXAMPLE}")
    if not abs(scale) < 1e9:
        raise InputError("A weight is too large. Use numbers such as 0.5 or 2.")
    return [(scale, " ".join(words))]


def sum_scores(space: Space, text: str) -> tuple[np.ndarray, list[int]]:
    """Every word's cosine with a sum of unit vectors, and the rows of the sum's own words."""
    weights, words = zip(*parse(text, space.index), strict=True)
    total = np.array(weights) @ unit_rows(np.array([space.vector(word) for word in words]))
    if np.linalg.norm(total) < 1e-6:
        raise InputError(
            "The words cancel out, so the sum points nowhere. Change a word or a sign."
        )
    return space.scores(total), [row for word in words for row in space.rows(word)]


def arithmetic(space: Space, text: str, n: int = 10, *, exclude: bool = True) -> pd.DataFrame:
    """The words nearest to a sum such as "paris - france + italy"."""
    scores, inputs = sum_scores(space, text)
    return space.ranked(scores, n, inputs if exclude else ())
