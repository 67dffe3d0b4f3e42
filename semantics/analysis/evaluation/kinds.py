"""The five kinds of test set."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

KINDS = {
    "similarity": "Similarity",  # first, second, human
    "analogy": "Analogies",  # section, a, b, c, expected
    "choice": "Multiple choice",  # word, choices, expected
    "categories": "Categories",  # word, category
    "preference": "Verb preferences",  # verb, relation, noun, human
}
LAYOUTS = {
    "similarity": "two words and a rating, as in: tiger, cat, 7.35",
    "analogy": "four words, as in: man, woman, king, queen",
    "choice": "a word, its synonym and the wrong choices, as in: big, large, wet, slow, late",
    "categories": "a word and its category, as in: cat, animal",
    "preference": "a verb, subject or object, a noun and a rating, as in: eat, object, bread, 9",
}


@dataclass(eq=False)
class Benchmark:
    name: str
    kind: str  # one of KINDS, where its columns are listed
    items: pd.DataFrame = field(repr=False)
    notes: list[str] = field(default_factory=list)  # on how the file was read
    columns: list[str] = field(default_factory=list)  # that could give ratings or categories
    word_columns: list[str] = field(default_factory=list)  # that could give a pair, its own first

    @cached_property
    def key(self) -> str:
        """Names this content in caches."""
        return hashlib.sha256(self.items.to_csv().encode()).hexdigest()
