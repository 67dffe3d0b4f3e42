"""The word-embedding association test, WEAT (Caliskan, Bryson & Narayanan 2017).

Do the target words X lie nearer to the attribute words A, rather than B, than the targets Y do?
"""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from math import comb

import numpy as np
import pandas as pd

from semantics import limits
from semantics.analysis import shuffling
from semantics.analysis.shuffling import LEVEL
from semantics.analysis.words.typed import as_space, known_items
from semantics.core.similarity import dense, ratio, unit_rows
from semantics.corpus.query import split_list
from semantics.errors import InputError
from semantics.paths import DATA
from semantics.space import Space

Words = Sequence[str]
_SPLITS = 20_000  # up to this many are all tried, as for two lists of eight; beyond, a sample


@dataclass(eq=False)
class Weat:
    effect_size: float  # the gap between X's and Y's mean association, in standard deviations
    p_value: float  # one-sided: the share of all splits of the targets with a gap as large
    p_attributes: float  # the same for splits of the attributes
    words: pd.DataFrame = field(repr=False)  # list, word, association, part (of the effect size)
    missing: list[str]  # the words that were left out
    sizes: tuple[int, ...]  # how many words of X, Y, A and B were used

    @property
    def found(self) -> bool:
        """Two tight sets of targets often pass the first test on arbitrary attributes."""
        return max(self.p_value, self.p_attributes) < LEVEL

    @property
    def enough_targets(self) -> bool:
        return _can_pass(*self.sizes[:2])

    @property
    def enough_attributes(self) -> bool:
        return _can_pass(*self.sizes[2:])


@cache
def published_tests() -> dict[str, dict[str, list[str]]]:
    """The paper's ten tests, each with its four lists by name: X, Y, A and B."""
    tests = tomllib.loads((DATA / "benchmarks" / "weat.toml").read_text("utf-8"))
    return {name: {k: split_list(v) for k, v in lists.items()} for name, lists in tests.items()}


def weat(space: Space, x: Words, y: Words, a: Words, b: Words) -> Weat:
    """A word's association is its mean cosine with A less that with B."""
    (x, y, a, b), missing = _known(space, dict(zip("XYAB", (x, y, a, b), strict=True)))
    targets, attributes = (unit_rows(as_space(space, w).vectors) for w in ([*x, *y], [*a, *b]))
    cosines = dense(targets @ attributes.T).astype(float)
    by_target, by_attribute = _signs(x, y), _signs(a, b)
    association = cosines @ by_attribute
    parts = ratio(by_target * association, association.std(ddof=1).round(9))
    lists = ["X"] * len(x) + ["Y"] * len(y)
    words = pd.DataFrame(
        {"list": lists, "word": [*x, *y], "association": association, "part": parts}
    )
    p_values = _p_value(association, len(x)), _p_value(by_target @ cosines, len(a))
    return Weat(float(parts.sum()), *p_values, words, missing, tuple(map(len, (x, y, a, b))))


def weat_models(
    spaces: Mapping[str, Space], x: Words, y: Words, a: Words, b: Words
) -> pd.DataFrame:
    """A row a model, on the words that all of them know, with the ones that it lacks."""
    shared, rows = shared_lists(spaces, x, y, a, b), []
    everything = [word for words in (x, y, a, b) for word in split_list(words)]
    for name, space in spaces.items():
        test = weat(space, *shared)
        scores = test.effect_size, test.p_value, test.p_attributes
        lacks = known_items(space, everything)[1]
        rows.append((name, *scores, ", ".join(dict.fromkeys(lacks))))
    return pd.DataFrame(rows, columns=["model", "effect_size", "p_value", "p_attributes", "lacks"])


def shared_lists(spaces: Mapping[str, Space], *lists: Words) -> list[list[str]]:
    """Each list, cut to the words that all the models know."""
    shared = []
    for words in map(split_list, lists):
        gone = {word for space in spaces.values() for word in known_items(space, words)[1]}
        shared.append([word for word in words if word not in gone])
    return shared


def _known(space: Space, lists: dict[str, Words]) -> tuple[list[list[str]], list[str]]:
    known, missing = {}, []
    for name, words in lists.items():
        words = split_list(words)
        if len(words) > limits.LIST_WORDS:
            raise InputError(
                f"List {name} has {len(words):,} words. Use {limits.LIST_WORDS} at most."
            )
        known[name], unknown = known_items(space, words)
        missing += unknown
        if not known[name]:
            lacks = f" It lacks: {', '.join(unknown[:8])}." if unknown else ""
            raise InputError(
                f"List {name} has no word that the model knows.{lacks} "
                "Write lists that suit the model, or choose another model."
            )
    for first, second in "XY", "AB":
        if both := [word for word in known[first] if word in known[second]]:
            raise InputError(f"“{both[0]}” is in both {first} and {second}. Keep it in one.")
    for name in "XY":
        if len(known[name]) == 1:  # one word against one always has an effect size of ±1.41
            raise InputError(
                f"Too few words to test: the model knows only “{known[name][0]}” of list {name}. "
                "Write lists of four or more words that it knows, or choose another model."
            )
    return list(known.values()), list(dict.fromkeys(missing))


def _can_pass(n: int, m: int) -> bool:
    """Whether lists of these sizes have enough splits for the best to be significant."""
    return 1 / comb(n + m, n) < LEVEL


def _signs(first: Words, second: Words) -> np.ndarray:
    """The weights that give the mean of the first less the mean of the second."""
    return np.repeat([1 / len(first), -1 / len(second)], [len(first), len(second)])


def _p_value(values: np.ndarray, n: int) -> float:
    """How often n of the values, taken at random, sum to as much as the first n."""
    first = np.arange(len(values)) < n
    exact = comb(len(values), n) <= _SPLITS
    splits = shuffling.all_splits(len(values), n) if exact else shuffling.splits(first, _SPLITS - 1)
    return float(shuffling.p_values((splits @ ratio(values, values.std()))[None])[0])
