"""Find each file's row in a sheet: by its exact name, then by its plain spelling, then loosely."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

_MOST_PAIRS = 250_000  # of names and rows that are left over. More are not compared loosely.
_LONGEST = 200  # characters in a name
_ALIKE = 60  # out of 100, by rapidfuzz
_NUMBERING = re.compile(r"\d+|[ivx]+|\w")  # 2, iv or b


class Matches(NamedTuple):
    rows: dict[str, int]  # of each name that has one
    loose: list[str]  # the names whose rows are spelled differently

    @property
    def quality(self) -> tuple[int, int, int]:
        return len(set(self.rows.values())), len(self.rows), -len(self.loose)


def match(names: list[str], cells: list[str]) -> Matches:
    """One row may serve several files, as "essay" does for essay.txt and essay.md. But a row that
    fits a file more exactly is not given to another. Of equal rows, the first counts.
    """
    free = {row: cell for row, cell in enumerate(cells) if 0 < len(cell) <= _LONGEST}
    rows: dict[str, int] = {}
    for spell in str.strip, _path, _plain:
        index = {spell(cell): row for row, cell in reversed(free.items())}
        index.pop("", None)
        for name in (name for name in names if name not in rows):
            if (key := next((end for end in _ends(spell, name) if end in index), None)) is not None:
                rows[name] = index[key]
        taken = {cells[row] for row in rows.values() if spell is _plain or suffix_of(cells[row])}
        free = {row: cell for row, cell in free.items() if cell not in taken}
    left = [name for name in names if name not in rows]
    loose = _loosely(left, free) if 0 < len(left) * len(free) <= _MOST_PAIRS else {}
    return Matches(
        rows | loose, [n for n, row in loose.items() if _path(n) not in _ends(_path, cells[row])]
    )


def suffix_of(name: str) -> str:
    """Unlike a file's name, a cell may end in a full stop and a word: "Mrs.Dalloway"."""
    found = re.search(r"\.[a-z][a-z0-9]{1,5}$", name.strip()) or re.search(r"\.[A-Z]{3,4}$", name)
    return found[0].lower() if found else ""


def _path(name: str) -> str:
    path = unicodedata.normalize("NFC", name).casefold().strip()
    return path.replace("\\", "/").removeprefix("./")


def _plain(name: str) -> str:
    """For example, "plays/henry v" for Plays/Henry_V.txt."""
    path = re.sub("['’]", "", _path(name).removesuffix(suffix_of(name)))
    return "/".join(" ".join(re.sub(r"[-_.,:;!?]", " ", part).split()) for part in path.split("/"))


def _stem(name: str) -> str:
    return _plain(name).rpartition("/")[2]


def _ends(spell: Callable[[str], str], name: str) -> list[str]:
    """The path, and then the same without more and more of its folders."""
    parts = spell(name).split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def _loosely(names: list[str], cells: dict[int, str]) -> dict[str, int]:
    """The pairs of a name and a row that agree, where neither has another partner as good."""
    from rapidfuzz import fuzz, process

    rows = list(cells)
    ours, theirs = list(map(_words, names)), list(map(_words, cells.values()))
    scores = process.cdist(
        [" ".join(words) for words in ours],
        [" ".join(words) for words in theirs],
        scorer=fuzz.token_sort_ratio,
        score_cutoff=_ALIKE,
    )
    pairs = [(i, j) for i, j in np.argwhere(scores).tolist() if _agree(ours[i], theirs[j])]
    # A sheet may give more of the path than the upload has, as in C:/work/1999/essay.txt.
    within = [(i, j) for i, j in pairs if _path(names[i]) in _ends(_path, cells[rows[j]])]
    equal = [(i, j) for i, j in pairs if ours[i] == theirs[j]]
    found: dict[int, int] = {}
    for candidates in within, equal, pairs:
        taken = set(found.values())
        free = [(i, j) for i, j in candidates if i not in found and j not in taken]
        by_name, by_row = Counter(i for i, _ in free), Counter(j for _, j in free)
        found |= {i: j for i, j in free if by_name[i] == by_row[j] == 1}
    return {names[i]: rows[j] for i, j in sorted(found.items())}


def _words(name: str) -> list[str]:
    """Without folders, accents, an article or leading zeros: Essay01 gives essay and 1."""
    letters = (c for c in unicodedata.normalize("NFD", _stem(name)) if not unicodedata.combining(c))
    words = re.findall(r"\d+|[^\W\d]+", "".join(letters))
    words = words[1:] if words[1:] and words[0] in ("the", "a", "an") else words
    return [word.lstrip("0") or "0" for word in words]


def _agree(first: list[str], second: list[str]) -> bool:
    """Whether they are numbered alike, and one has all the other's words, but for a slip in a long
    one. So essay1 is not essay2, Henry IV is not Henry VI, and Maria is not Mario.
    """
    from rapidfuzz.distance import OSA

    if list(filter(_NUMBERING.fullmatch, first)) != list(filter(_NUMBERING.fullmatch, second)):
        return False
    fewer, more = sorted([first, second], key=len)
    return bool(fewer) and (
        "".join(first) == "".join(second)
        or all(any(OSA.distance(a, b) <= (len(a) > 6) for b in more) for a in fewer)
    )
