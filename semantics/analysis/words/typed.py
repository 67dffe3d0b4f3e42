"""Pairs and groups of words as people type them. A phrase is one item, and none is cut."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from semantics.corpus.query import SEPARATOR, split_items, split_list
from semantics.errors import InputError, UnknownWordError
from semantics.space import Space

_COLON = re.compile(r"(?<!\d):|:(?!\d)|：")  # but not that of 12:30


def split_pairs(text: str) -> list[tuple[str, str]]:
    """Two items on each line, as in "boy girl", "new york, albany" or "big: bigger"."""
    pairs = []
    for line in filter(str.strip, text.splitlines()):
        items = split_items(re.sub(rf"{_COLON.pattern}|->|→|=", ";", line), spaces=True)
        if len(items) != 2:
            raise InputError(f"“{_short(line)}” is not a pair. Write one a line, as in: boy, girl")
        pairs.append((items[0], items[1]))
    return pairs


def split_groups(text: str) -> dict[str, list[str]]:
    """Groups such as "pets: cat, dog", on lines of their own or between semicolons.

    A line may leave out its name, and a name may stand alone above its words.
    """
    groups: dict[str, list[str]] = {}
    heading, commas = "", bool(re.search("[,，、]", text))  # then "new york" alone is one item too
    for line in filter(str.strip, re.split(r"[\r\n]|[;；](?=[^;；,\r\n]*[:：])", text)):
        *names, listed = _COLON.split(line)
        if len(names) > 1 or (names and SEPARATOR.search(names[0])):
            raise InputError(
                f"It is unclear where a group begins in “{_short(line)}”. "
                "Give each a line of its own, as in: pets: cat, dog"
            )
        items, name = split_items(listed, spaces=not commas), names[0].strip() if names else heading
        if names:
            heading = "" if items else name
        name = name or (f"group {len(groups) + 1}" if len(items) > 1 else "words")
        groups[name] = list(dict.fromkeys([*groups.get(name, []), *items]))
    return {name: items for name, items in groups.items() if items}


def known_items(space: Space, items: Iterable[str]) -> tuple[list[str], list[str]]:
    """The items that have vectors, each word spelled as in the vocabulary; and the rest."""
    known, unknown = [], []
    for item in split_list(items):
        if (row := space.find(item)) is not None:
            known.append(space.words[row])
            continue
        try:
            space.vector(item)
            known.append(" ".join(item.split()))
        except UnknownWordError:
            unknown.append(item)
    return list(dict.fromkeys(known)), unknown


def as_space(space: Space, items: Sequence[str]) -> Space:
    """A Space with a row for each item, in order, so that a phrase can be treated as a word is."""
    rows = [space.find(item) for item in items]
    vectors = space.vectors[[row or 0 for row in rows]]
    if phrases := [i for i, row in enumerate(rows) if row is None]:
        vectors = vectors.tolil() if space.is_sparse else vectors
        vectors[phrases] = np.array([space.vector(items[i]) for i in phrases])
        vectors = vectors.tocsr() if space.is_sparse else vectors
    counts = space.counts
    if counts is not None:
        counts = np.array([0 if row is None else counts[row] for row in rows], counts.dtype)
    return Space(list(items), vectors, counts=counts, contexts=space.contexts, name=space.name)


def differs(typed: str, word: str) -> bool:
    """Whether a text was read as another word, beyond its case and its spaces."""
    return "_".join(typed.casefold().split()) != "_".join(word.casefold().split())


def respell(text: str, wrong: str, right: str) -> str:
    """`text` with every `wrong` that stands as a word of its own replaced."""
    pattern = rf"(?<!\w){re.escape(wrong)}(?!\w)"
    return re.sub(pattern, lambda _: right, text, flags=re.IGNORECASE) if wrong else text


def _short(line: str) -> str:
    return line.strip()[:60]
