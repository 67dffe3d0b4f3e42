"""One reading of what is typed into any box: a word, a phrase, `honor*`, or a list of those.

`Query` reads it against the vocabulary of a corpus or a model. The concordance finds its uses, and
a model gives it the mean of its words' vectors.
"""

import fnmatch
import glob
import re
from collections.abc import Iterable, Mapping
from typing import Protocol

from semantics.corpus import lookup, tokens
from semantics.corpus.tokens import TokenOptions
from semantics.errors import UnknownWordError

SEPARATOR = re.compile(r"(?<!\d),|,(?!\d{3}\b)|[;\t\r\n，、；،]")  # but not the comma of 1,000
_QUOTED = re.compile(r'["“„«]([^"“”«»]+)["”“»]')
_PATTERN = re.compile(r"((?<!\S)[^\s*]*+\*\S*)")


class Vocabulary(Protocol):
    words: list[str]
    options: TokenOptions

    @property
    def index(self) -> Mapping[str, int]: ...


class Query:
    """Its `phrases` are the items of the list. Each is one or more words, which may hold a *."""

    def __init__(self, text: str, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        items = [text] if self._find(text) is not None else split_items(text, spaces=False)
        self.phrases = [self._words(item) for item in dict.fromkeys(items) or [text]]

    def spellings(self, word: str) -> list[str]:
        """The words of the vocabulary that fit a word with a *. Any other stands for itself."""
        vocabulary, options = self._vocabulary, self._vocabulary.options
        if "*" not in word or word in vocabulary.index:
            return [word]
        parts = [tokens.token_of(tokens.normalize(p), options) or p for p in word.split("*")]
        pattern = fnmatch.translate("*".join(map(glob.escape, parts)))
        fits = re.compile(pattern, re.IGNORECASE if options.lowercase else 0).match
        lemmas = (lemma for form, lemma in options.forms.items() if fits(form))
        found = [*filter(fits, vocabulary.words), *(w for w in lemmas if w in vocabulary.index)]
        if not found:
            raise UnknownWordError(f"No word here fits “{word[:60]}”.", [])
        return list(dict.fromkeys(found))

    def terms(self) -> list[str]:
        """All of its words, with each * spelled out."""
        words = (word for phrase in self.phrases for word in phrase)
        return [spelling for word in words for spelling in self.spellings(word)]

    def _find(self, text: str) -> int | None:
        return lookup.find(text, self._vocabulary.index, self._vocabulary.options)

    def _words(self, item: str) -> list[str]:
        if self._find(item) is not None:
            return [item]
        options = self._vocabulary.options
        words: list[str] = []
        for number, part in enumerate(_PATTERN.split(item)):
            words += [part] if number % 2 else tokens.tokenize(part, options)
        # Words that the corpus filtered out stay in, so that looking them up gives the reason.
        words += lookup.filtered_out(item, options)
        return words if len(words) > 1 else [item]


def split_items(text: str, spaces: bool) -> list[str]:
    """The items between commas, semicolons, tabs or line ends. With `spaces`, a text that has none
    of those is split at its spaces, but not inside quotation marks.
    """
    text = text.strip()
    if spaces and not SEPARATOR.search(text):
        parts = [found[0] for found in re.finditer(rf"{_QUOTED.pattern}|\S+", text)]
    else:
        parts = [part.strip() for part in SEPARATOR.split(text)]
    return [quoted[1].strip() if (quoted := _QUOTED.fullmatch(p)) else p for p in parts if p]


def split_list(words: Iterable[str] | str) -> list[str]:
    """The different items of a typed list. A Python list is taken as it is."""
    if isinstance(words, str):
        return list(dict.fromkeys(split_items(words, spaces=True)))
    return list(words)
