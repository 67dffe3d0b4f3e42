"""One reading of what is typed into any box: a word, a phrase, `honor*`, or a list of those.

`Query` reads it against the vocabulary of a corpus or a model. The concordance finds its uses, and
a model gives it the mean of its words' vectors. A list in braces is one concept, and may have a
name: `{immigration: immigrant, alien, refugee*}`.
"""

import fnmatch
import glob
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping

from semantics import limits
from semantics.corpus import tokens
from semantics.corpus.language import Vocabulary
from semantics.corpus.tokens import TokenOptions
from semantics.errors import UnknownWordError

SEPARATOR = re.compile(r"(?<!\d),|,(?!\d{3}\b)|[;\t\r\n，、；،]")  # but not the comma of 1,000
CONCEPT = re.compile(
    r"\{(?:([^{}:,]+):(?=\s))?(?=[^{}\w]*+\w)([^{}]++)\}"
)  # its name, and its words
_QUOTED = re.compile(r'["“„«]([^"“”«»]+)["”“»]')
_PATTERN = re.compile(r"((?<!\S)[^\s*]*+\*\S*)")


class Query:
    """Its `phrases` are the items of the list. Each is one or more words, which may hold a *.

    A concept is used on many texts, so its items that this one lacks are only `left_out`.
    """

    def __init__(self, text: str, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        items = [text] if self._find(text) is not None else split_items(text, spaces=False)
        optional = {
            item for _, words in CONCEPT.findall(text) for item in split_items(words, False)
        }
        found = {item: self._words(item) for item in items or [text]}
        self.left_out = [item for item in found if item in optional and self._lacks(found[item])]
        if len(self.left_out) == len(found):  # looking the first one up will give the reason
            self.left_out = []
        self.phrases = [words for item, words in found.items() if item not in self.left_out]

    def spellings(self, word: str) -> list[str]:
        """The words of the vocabulary that fit a word with a *. Any other stands for itself."""
        vocabulary, options = self._vocabulary, self._vocabulary.options
        if "*" not in word or self._find(word) is not None:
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

    def _lacks(self, phrase: list[str]) -> bool:
        stops = tokens.stop_set(self._vocabulary.options)
        words = [word for word in phrase if word.lower() not in stops] or phrase
        try:
            return any(self._find(self.spellings(word)[0]) is None for word in words)
        except UnknownWordError:
            return True

    def _find(self, text: str) -> int | None:
        return find_word(text, self._vocabulary.index, self._vocabulary.options)

    def _words(self, item: str) -> list[str]:
        if self._find(item) is not None:
            return [item]
        options = self._vocabulary.options
        words: list[str] = []
        for number, part in enumerate(_PATTERN.split(item)):
            words += [part] if number % 2 else self._tokens(part)
        # Words that the corpus filtered out stay in, so that looking them up gives the reason.
        words += filtered_out(item, options)
        return words if len(words) > 1 else [item]

    def _tokens(self, text: str) -> list[str]:
        """A term that the vocabulary lacks, such as ice-cream, stands for its parts."""
        options, words = self._vocabulary.options, []
        for word in tokens.tokenize(text, options):
            whole = word.isalnum() or self._find(word) is not None
            words += [word] if whole else _parts(word, options) or [word]
        return words


def _parts(text: str, options: TokenOptions) -> list[str]:
    """The tokens of a text whose hyphens are read as spaces."""
    return tokens.tokenize(text.replace("-", " "), options) if options.terms and "-" in text else []


def split_items(text: str, spaces: bool) -> list[str]:
    """The items between commas, semicolons, tabs or line ends. With `spaces`, a text that has none
    of those is split at its spaces, but not inside quotation marks.
    """
    text = CONCEPT.sub(r",\2,", text).strip()
    if spaces and not SEPARATOR.search(text):
        parts = [found[0] for found in re.finditer(rf"{_QUOTED.pattern}|\S+", text)]
    else:
        parts = [part.strip() for part in SEPARATOR.split(text)]
    return [quoted[1].strip() if (quoted := _QUOTED.fullmatch(p)) else p for p in parts if p]


def split_concepts(text: str) -> list[str]:
    """The different items between commas. A concept in braces stays whole."""
    items, end = [], 0
    for concept in CONCEPT.finditer(text):
        items += [*split_items(text[end : concept.start()], spaces=False), concept[0]]
        end = concept.end()
    return list(dict.fromkeys(items + split_items(text[end:], spaces=False)))


def name_of(item: str) -> str:
    """A concept's name, if it has one. Any other item is its own name."""
    concept = CONCEPT.fullmatch(item)
    return concept[1].strip() if concept and concept[1] else item


def split_list(words: Iterable[str] | str) -> list[str]:
    """The different items of a typed list. A Python list is taken as it is."""
    if isinstance(words, str):
        return list(dict.fromkeys(split_items(words, spaces=True)))
    return list(words)


def split_labels(text: str, index: Mapping[str, int]) -> list[str]:
    """The items of a typed list, where the labels in `index` may hold commas of their own."""
    ends = [*(found.start() for found in SEPARATOR.finditer(text)), len(text)]
    items, start = [], 0
    while start < len(text):
        first = bisect_left(ends, start)
        near = ends[first : bisect_left(ends, start + 2 * limits.LABEL_LETTERS)]
        end = next((e for e in reversed(near) if text[start:e].strip() in index), ends[first])
        items.append(text[start:end].strip())
        start = end + 1
    return list(dict.fromkeys(filter(None, items)))


def find_word(text: str, index: Mapping[str, int], options: TokenOptions) -> int | None:
    """The id of `text` as typed, or as the corpus would have read it: "New York " is new_york."""
    return next((index[s] for s in _spellings(text, options) if s in index), None)


def filtered_out(text: str, options: TokenOptions) -> list[str]:
    """The words of a phrase that the options remove, as they may numbers and addresses."""
    parts = text.split()
    if len(parts) < 2:
        return []
    return [part for part in parts if tokens.is_word(part) and not tokens.tokenize(part, options)]


def _spellings(text: str, options: TokenOptions) -> Iterator[str]:
    yield text
    yield (plain := tokens.normalize(text.strip(), lowercase=False))
    if "*" in text and options.terms:  # Lehrer*innen
        yield plain.lower()
    if "*" in text or filtered_out(text, options):  # neither "elect*" nor "1984 elect" is "elect"
        return
    yield (joined := "_".join(tokens.tokenize(text, options)))
    phrase = "_".join(_parts(text, options)) or joined
    for spelling in (plain, joined, phrase):  # imported vectors and cased corpora may use any case
        yield from (spelling.lower(), spelling.title(), spelling.upper())


def unknown_word(
    text: str, words: list[str], options: TokenOptions, count: int | None, least: int | None
) -> UnknownWordError:
    """`count` is how often the corpus has the word, if known; `least` is the model's minimum."""
    word = tokens.normalize(text.strip(), options.lowercase)[:60]
    if not word:
        return UnknownWordError("Type a word.", [])
    if count:
        reason = f"is too rare: it occurs {'once' if count == 1 else f'{count:,} times'}"
        if least and count < least:
            reason += f", and this model keeps words that occur at least {least:,} times"
            reason += ". Build with a lower minimum count to include it"
        else:
            reason = f"is in the corpus, but not among the {len(words):,} words of this model"
    elif word.lower() in tokens.stop_set(options):
        reason = "was filtered out as a stop word. Take it off the corpus's list to include it"
    elif options.rules.get((word,)) == [] or options.forms.get(word) == "":
        reason = "was replaced by nothing. Take it off the corpus's replacements to include it"
    elif not tokens.tokenize(word, options):
        kind = "a number" if tokens.is_word(word) else "punctuation"
        kind = "an address" if tokens.ADDRESS.match(word) else kind
        reason = f"was filtered out as {kind}. Change the corpus's options to include it"
    elif count == 0:
        reason = "does not occur in the corpus"
    else:
        reason = "is not in this model's vocabulary"
    return UnknownWordError(f"“{word}” {reason}.", near_spellings(word, words), text.strip())


def unknown_item(text: str, labels: list[str]) -> UnknownWordError:
    """It suggests the shortest labels that hold all the typed words."""
    if not (words := text.casefold().split()):
        return UnknownWordError("Type a label, or a part of one.", [])
    holding = [label for label in labels if all(word in label.casefold() for word in words)]
    near = sorted(holding, key=len)[:5] or near_spellings(text.strip()[:60], labels)
    return UnknownWordError(f"No item has the label “{text.strip()[:60]}”.", near, text.strip())


def near_spellings(word: str, words: list[str], n: int = 5) -> list[str]:
    """The word with a tag (dog_NOUN, en:dog), then those fewest slips away, frequent ones first."""
    from rapidfuzz import distance, process

    slips = min(len(word) // 3, 3) or 1
    found = process.extract(
        word,
        words,
        scorer=distance.OSA.distance,
        processor=str.lower,
        score_cutoff=slips,
        limit=None,
    )
    low = word.lower()
    found.sort(key=lambda hit: (hit[1], hit[0][:1].lower() != low[:1]))  # few slip at the start
    tagged = [w for w in words if low in w.lower() and low in re.split("[-_|/:]", w.lower())]
    near = [spelling for spelling, edits, _ in found if edits < len(word)]
    return list(dict.fromkeys(tagged[:2] + near + tagged))[:n]
