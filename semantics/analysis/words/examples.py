"""Words for a page to open on, taken from the vocabulary at hand."""

from collections.abc import Iterable
from itertools import chain

from semantics.corpus.language import UNKNOWN, content_words, language_of
from semantics.corpus.query import split_list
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
    """The n most frequent content words with a vector. Other words fill up a short list.

    Items have no frequency, so they are taken at even steps from first to last.
    """
    if space.noun == "item":
        rows = space.norms.nonzero()[0]
        size = min(n, len(rows))
        return [space.words[rows[i * len(rows) // size]] for i in range(size)]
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
    others = top_words(space, n + len(known)) if len(set(known)) < n else []
    words = list(dict.fromkeys(chain(known, others))) or [""]
    return (words * n)[:n]


def example_analogy(space: Space) -> tuple[str, str, str, str]:
    """a, b, c and the expected answer, which is "" if the vocabulary has no known analogy."""
    for question in _ANALOGIES:
        if all(word in space for word in question):
            return question
    a = example_words(space)[0]
    b = next(iter(space.neighbors(a, 1)["word"]), a)
    return a, b, next((w for w in top_words(space, 3) if w not in (a, b)), a), ""


def example_groups(space: Space) -> dict[str, list[str]]:
    """Those of GROUPS that the vocabulary mostly has; none unless there are at least three."""
    found = {name: [w for w in words.split() if w in space] for name, words in GROUPS.items()}
    found = {name: words for name, words in found.items() if len(words) >= 5}
    return found if len(found) >= 3 else {}


def groups_text(space: Space) -> str:
    """Groups as they are typed, one on each line. They are GROUPS, or three words' neighbors."""
    groups = example_groups(space) or {
        f"group {number}": [word, *space.neighbors(word, 5)["word"]]
        for number, word in enumerate(example_words(space, 3), 1)
    }

    def can_be_typed(word: str) -> bool:
        return not set(word) & set(":：") and split_list(f"{word},") == [word]

    lines = (f"{name}: {', '.join(filter(can_be_typed, words))}" for name, words in groups.items())
    return "\n".join(lines)


def example_ends(space: Space) -> list[str]:
    """The ends of two axes: four words, no two pointing the same way if the vocabulary has such."""
    usual = ["man", "woman", "poor", "rich"]
    known = usual if all(word in space for word in usual) else []
    apart: list[str] = []
    for word in known + example_words(space, 30, usual[:2]):
        if len(apart) < 4 and all(space.similarity(word, other) <= 0.9999 for other in apart):
            apart.append(word)
    return (apart * 4)[:4]
