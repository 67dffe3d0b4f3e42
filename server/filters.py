"""A filter on documents as a link holds it: `year>=1980`, `party=Whig`, `has:immigra*`.

The key of a filtered corpus is the whole one's key with the conditions, so it can be made again.
"""

from collections.abc import Sequence
from urllib.parse import quote, unquote

from semantics.corpus.corpus import Corpus
from semantics.corpus.filters import Filter, columns_of
from semantics.space import Space

HAS = "has:"


def parsed(corpus: Corpus | Space, conditions: Sequence[str]) -> tuple[Filter, list[str]]:
    """The filter, and the conditions that name no column of this corpus."""
    assert corpus.metadata is not None
    names = sorted({*corpus.metadata.columns, "date"}, key=len, reverse=True)
    starts = [(name, sign) for name in names for sign in (">=", "<=", "=")]
    chosen, unknown = Filter(values={}, ranges={}, containing=""), []
    for condition in conditions:
        name, sign = next((s for s in starts if condition.startswith("".join(s))), ("", HAS))
        value = condition.removeprefix(name + sign)
        if value == condition:
            unknown.append(condition)
        elif sign == HAS:
            chosen["containing"] = value
        elif sign == "=":
            chosen["values"].setdefault(name, []).append(value)
        else:
            end = int(value) if value.isdecimal() and len(value) < 16 else value
            chosen["ranges"].setdefault(name, [None, None])[sign == "<="] = end
    return chosen, unknown


def written(chosen: Filter) -> list[str]:
    conditions = [
        f"{name}{sign}{end}"
        for name, ends in chosen["ranges"].items()
        for sign, end in zip((">=", "<="), ends, strict=True)
        if end not in (None, "")
    ]
    conditions += [f"{name}={v}" for name, values in chosen["values"].items() for v in values]
    return [*conditions, HAS + chosen["containing"]] if chosen["containing"] else conditions


def filtered(whole: Corpus, conditions: Sequence[str]) -> Corpus:
    chosen, _ = parsed(whole, conditions)
    part = whole.where(columns_of(chosen), containing=chosen["containing"])
    if part is not whole:
        part.key = "?".join([whole.key, *(quote(condition, safe="") for condition in conditions)])
    return part


def whole_key(key: str) -> str:
    return key.partition("?")[0]


def conditions_in(key: str) -> list[str]:
    return [unquote(condition) for condition in key.split("?")[1:]]
