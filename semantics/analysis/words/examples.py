"""Words for a page to open on, taken from the vocabulary at hand, and lists that users type."""

import re
from collections.abc import Iterable
from itertools import chain

from semantics.corpus.language import UNKNOWN, content_words, language_of
from semantics.errors import InputError
from semantics.space import Space

_FAVORITES = ("king", "coffee", "war", "cat", "tezvo", "music", "water", "police", "love")
_ANALOGIES = (
    ("man", "woman", "king", "queen"),
    ("he", "she", "his", "her"),
    ("is", "was", "are", "were"),
)
GROUPS = {
    "animals": "dog cat horse cow sheep lion wolf bear",
    "food": "bread cheese rice meat fruit soup butter wine",
    "countries": "france germany italy spain russia japan china india",
    "family": "mother father sister brother daughter son wife husband",
    "music": "piano guitar violin drum song opera jazz flute",
    "vehicles": "car truck bus train ship boat airplane bicycle",
}
OCCUPATIONS = """nurse engineer teacher soldier dancer doctor secretary farmer scientist singer
lawyer librarian pilot carpenter poet banker"""


def top_words(space: Space, n: int) -> list[str]:
    """The n most frequent content words with a vector. Other words fill up a short list."""
    found: dict[str, None] = {}
    for word in chain(content_words(space), space.words):
        if len(found) >= n:
            break
        if space.norms[space.index[word]] > 0:
            found[word] = None
    return list(found)


def example_words(space: Space, n: int = 1, favorites: Iterable[str] = _FAVORITES) -> list[str]:
    """n words, which repeat only if the vocabulary is smaller: well-attested favorites first."""
    favorites = favorites if language_of(space) in ("en", UNKNOWN) else ()
    least = 0 if space.counts is None or len(space.words) < 300 else 20
    known = [
        space.words[row]
        for word in favorites
        if (row := space.find(word)) is not None
        and (space.counts is None or space.counts[row] >= least)
    ]
    words = list(dict.fromkeys(chain(known, top_words(space, n + len(known))))) or [""]
    return (words * n)[:n]


def example_pair(space: Space) -> tuple[str, str]:
    """A word and its nearest neighbor."""
    word = example_words(space)[0]
    return word, next(iter(space.neighbors(word, 1)["word"]), word)


def example_analogy(space: Space) -> tuple[str, str, str, str]:
    """a, b, c and the expected answer, which is "" if the vocabulary has no known analogy."""
    for question in _ANALOGIES:
        if all(word in space for word in question):
            return question
    a, b = example_pair(space)
    return a, b, next((w for w in top_words(space, 3) if w not in (a, b)), a), ""


def example_groups(space: Space) -> dict[str, list[str]]:
    """Those of GROUPS that the vocabulary mostly has; none unless there are at least three."""
    found = {name: [w for w in words.split() if w in space] for name, words in GROUPS.items()}
    found = {name: words for name, words in found.items() if len(words) >= 5}
    return found if len(found) >= 3 else {}


def split_list(text: str) -> list[str]:
    """Words between commas, semicolons, tabs or line ends; or between spaces, if there are none."""
    text = text.strip()
    listed = re.search(r"[,;\t，、；]", text)
    items = re.split(r"(?<!\d),|,(?!\d{3})|[;\t\r\n，、；]", text) if listed else text.split()
    return list(dict.fromkeys(filter(None, map(str.strip, items))))


def split_groups(text: str) -> dict[str, list[str]]:
    """A group on each line, as in "pets: cat, dog". A line may leave out its name."""
    groups: dict[str, list[str]] = {}
    lines = [line.replace("：", ":").rpartition(":") for line in text.splitlines() if line.strip()]
    for number, (name, _, listed) in enumerate(lines, 1):
        words = split_list(listed)
        name = name.strip() or (f"group {number}" if len(words) > 1 else "words")
        groups.setdefault(name, []).extend(words)
    return groups


def known_words(space: Space, typed: Iterable[str]) -> tuple[list[str], list[str]]:
    """The typed words that have vectors, spelled as in the vocabulary, and those that have none."""
    known, unknown = [], []
    for text in typed:
        for word in [text] if text in space else text.split():
            if (row := space.find(word)) is None:
                unknown.append(word)
            else:
                known.append(space.words[row])
    return list(dict.fromkeys(known)), unknown


def split_pairs(text: str) -> list[tuple[str, str]]:
    """Two words on each line, as in "boy girl", "new york, albany" or "big: bigger"."""
    pairs = []
    for line in filter(str.strip, text.splitlines()):
        words = split_list(re.sub(r":|->|→", ",", line))
        if len(words) != 2:
            raise InputError(
                f"“{line.strip()[:60]}” is not a pair. Write two words, as in: boy, girl"
            )
        pairs.append((words[0], words[1]))
    return pairs
