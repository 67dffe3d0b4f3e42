"""Text to tokens, in any script, by Unicode's word rules (UAX #29) and ICU's dictionaries.

A term such as COVID-19 or C++ is one word, but a dash separates words. An apostrophe inside a word
does not, except after an elided word, as in l'histoire. `tokenize` shows all the steps; stream.py
does the same quickly.
"""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

from icu4py.breakers import WordBreaker

from semantics.corpus.language import code_of
from semantics.errors import InputError
from semantics.settings import Settings, setting

START, END, NUMBER = "<s>", "</s>", "<num>"

ADDRESS = re.compile(
    r"((?<![\w.+-])(?:(?i:https?://|ftp://|www\.)[!-~]{0,2000}[\w/]|[\w.+-]{1,64}+@[\w-]++\.[\w.-]*\w))"
)
_EMOJI = re.compile("[⌚⌛⏩-⏳☀-⛿✅✈-✍✨❌❓❗❣❤⭐\U0001f000-\U0001faff]")
_ELIDED = {
    "fr": re.compile(r"(?i)((?:[cçdjlmnst]|(?:jus|lors|puis|quoi)?qu)')"),  # not aujourd'hui
    **dict.fromkeys(["it", "ca", "oc", "el", "lb"], re.compile(r"([^']+')")),
    "ga": re.compile(r"(?i)([bdm]')"),
}
_VERSION_1 = {"fold_marks": False, "addresses": "split", "emoji": False, "terms": False}

_SIGNS = frozenset("-‐‑*⋅∙•&+#")  # Unicode's rules already keep Kund:innen and étudiant·e whole
_SAME_SIGNS = str.maketrans("‐‑⋅∙•", "--···")
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff]")
_LONGEST_TERM = 60  # characters, after which no further part is joined
# No term ends in a pronoun that follows its verb (dit-il), or in a word that opens a clause, where
# the hyphen stands for a dash (he said-and left).
_APART = {
    language: re.compile(rf"(?i)(?:[-‐‑](?:{words}))+$")
    for language, words in {
        "en": "and|but|because|(al)?though|which|the|s?he|we|they",
        "fr": "t|je|tu|ils?|elles?|on|[nv]ous|ce|[mt]oi|l[ea]|les|lui|leur|y|([mt]')?en|ci|là",
        "pt": "[mts]e|[ln]?[oa]s?|lhes?|vos",
        "ca": "[mtsn]e|l[oa]s?|les|li|[nv]os|us|h[io]",
    }.items()
}

_VARIANTS = {
    **dict.fromkeys("’‘ʼ＇", "'"),
    **dict.fromkeys("\u00ad\ufeff\u2060\u200e\u200f\u061c\u0640\ufe0f", ""),  # change only the look
    **dict.fromkeys("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069", ""),
    "\u200b": " ",
}
# Ligatures, Arabic presentation forms and full-width forms. NFKC on all text would go too far: it
# turns m² into m2 and breaks Thai vowels.
_VARIANT = re.compile(f"[{''.join(_VARIANTS)}ĳĲ\ufb00-\ufdff\ufe70-\ufefc\uff01-\uff9f]")

# The vowel signs of Hindi and Thai, and the accents of French and Greek, are not optional.
_MARKS = (
    "\u0610-\u061a\u064b-\u0652\u0656-\u065f\u0670"  # Arabic
    "\u06d6-\u06dc\u06df-\u06e8\u06ea-\u06ed"  # the Quran's
    "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"  # Hebrew
    "\u0730-\u074a\u0951\u0952"  # Syriac vowels; Vedic stress
)
# One of those, or a stress on a Cyrillic letter. A pattern that starts with a set is fast.
_OPTIONAL_MARK = re.compile(f"[{_MARKS}\u0300\u0301](?:(?<=[{_MARKS}])|(?<=[\u0400-\u04ff].))")
_MARKED_LETTERS = {  # by language: letters that have an optional mark built in
    "ar": str.maketrans("ٱ", "ا"),
    "la": str.maketrans("āēīōūȳăĕĭŏŭĀĒĪŌŪ", "aeiouyaeiouAEIOU"),
    "ru": str.maketrans("ѐѝ", "еи"),
}


@dataclass(frozen=True, kw_only=True)
class TokenOptions(Settings):
    language: str | None = setting(
        None,
        "Language",
        "A code such as en, fr or tr. It decides elision, lowercasing, lemmas and the stop list. "
        "It is detected.",
    )
    lowercase: bool = setting(True, "Lowercase", "Count King and king as one word.")
    numbers: str = setting(
        "keep",
        "Numbers",
        f"Keep numbers as words, drop them, or merge them all into the token {NUMBER}.",
        choices=("keep", "drop", "merge"),
    )
    punctuation: bool = setting(
        False, "Keep punctuation", "Count punctuation marks and symbols as tokens."
    )
    stop_words: tuple[str, ...] = setting((), "Stop words", "Words to leave out, in any case.")
    markers: bool = setting(
        False, "Sentence markers", f"Put {START} before every sentence and {END} after it."
    )
    phrases: bool = setting(
        False, "Join phrases", "Join words that usually come together, as in new_york."
    )
    lemmas: bool = setting(
        False, "Lemmas", "Count the forms of a word as one: honours and honoured become honour."
    )
    replacements: tuple[str, ...] = setting(
        (), "Replacements", "Words or phrases to count as others, each written as in colour=color."
    )
    fold_marks: bool = setting(
        True,
        "Ignore optional marks",
        "Ignore vowel and stress marks that may be left out, as in Arabic, Hebrew and Russian.",
    )
    addresses: str = setting(
        "drop",
        "Web and e-mail addresses",
        "Drop them, keep each as one word, or split them into the words they hold.",
        choices=("drop", "keep", "split"),
    )
    emoji: bool = setting(True, "Keep emoji", "Count emoji as words.")
    terms: bool = setting(
        True, "Keep terms whole", "Count COVID-19, e-mail, C++ and Lehrer*innen as one word each."
    )
    # Not a setting: the lemma of each form that the text has, found when it is read.
    forms: dict[str, str] = field(default_factory=dict, repr=False, compare=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "language", self.language and code_of(self.language))
        self.rules  # noqa: B018 (refuses a replacement that cannot be understood)

    @cached_property
    def rules(self) -> dict[tuple[str, ...], list[str]]:
        """The replacements, as tokens."""
        rules = {}
        for rule in self.replacements:
            old, sign, new = rule.partition("=")
            if not sign or not (words := tuple(_plain_tokens(old, self))):
                raise InputError(
                    f"“{rule[:60]}” is not a replacement. Write it as in colour=color."
                )
            rules[words] = _plain_tokens(new, self)
        return rules

    @cached_property
    def longest_rule(self) -> int:
        return max(map(len, self.rules), default=0)

    def stored(self) -> dict[str, Any]:
        """As JSON values, for a model file."""
        return {name: getattr(self, name) for name in [*self.describe(), "forms"]}

    @classmethod
    def restored(cls, stored: dict[str, Any]) -> Self:
        """What a file does not mention works as it did in format version 1."""
        options = cls.pick(_VERSION_1 | stored)
        options.forms.update({form: str(lemma) for form, lemma in stored.get("forms", {}).items()})
        return options


def segments(text: str, options: TokenOptions) -> list[str]:
    """Words, addresses, marks and spaces, in order and in their written case."""
    found: list[str] = []
    text = normalize(text)
    for number, part in enumerate([text] if options.addresses == "split" else ADDRESS.split(text)):
        found += [part] if number % 2 else WordBreaker(part, "en")
    if options.terms:
        found = _with_terms(found, options.language)
    if elided := _ELIDED.get(options.language or ""):
        found = [part for segment in found for part in _without_elision(segment, elided)]
    return found


def _with_terms(found: list[str], language: str | None) -> list[str]:
    """The segments, with those of each term joined: e, - and mail become e-mail."""
    places = [place for place, segment in enumerate(found) if segment in _SIGNS]
    if not places:
        return found
    found, ends = [*found, "", ""], []
    for place in filter(None, places):
        if count := _parts_to_join(*found[place - 1 : place + 3]):
            parts = slice(place - 1, place + count)
            found[parts] = [""] * count + ["".join(found[parts])]
            ends.append(parts.stop)
    if apart := _APART.get(language or ""):
        for end in ends:  # the gaps that joining left before a term have room for its parts
            term = found[end - 1]
            if (attached := apart.search(term)) and not ADDRESS.match(term):
                # a-t-il gives a, t and il, with the hyphens between them.
                again = [term[: attached.start()], *re.split("([-‐‑])", attached[0])[1:]]
                found[end - len(again) : end] = again
    return list(filter(None, found))


def _parts_to_join(word: str, sign: str, after: str, further: str) -> int:
    """How many of the segments that follow a word belong to it: none, the sign, or two."""
    if not is_word(word) or word[-1] in "_+#" or len(word) > _LONGEST_TERM:
        return 0
    if not (word + after).isascii() and _UNSPACED.search(word[-1] + after[:1]):
        return 0
    if sign == "#":  # C#, but not issue#4
        return int(word.isalpha() and after != "#" and not is_word(after))
    if sign == "+":  # C++
        return 2 * (word.isalpha() and after == "+" and further != "+")
    if sign in "-‐‑":  # but 1914-1918 is two numbers
        joins = after[:1].isalnum() and not (word[-1].isdigit() and after[0].isdigit())
    elif sign == "&":  # R&D, but not salt&pepper
        joins = word.isalpha() and after.isalpha() and len(after) < 3
    else:  # the marks of inclusive spelling
        joins = word[-1].isalpha() and after.isalpha() and (sign == "*" or after.islower())
    return 2 * joins


def _without_elision(segment: str, elided: re.Pattern[str]) -> list[str]:
    """qu'aujourd'hui gives qu' and aujourd'hui."""
    parts, start = [], 0
    while "'" in segment and (word := elided.match(segment, start)) and word.end() < len(segment):
        parts.append(word[0])
        start = word.end()
    return [*parts, segment[start:]]


def is_word(token: str) -> bool:
    return token.isalnum() or any(map(str.isalnum, token))


def token_of(segment: str, options: TokenOptions) -> str:
    """The token that a segment counts as, or "" for none."""
    return as_token(folded(segment, options), options)


def folded(text: str, options: TokenOptions) -> str:
    """Without the optional marks and the capitals that the options ignore."""
    if options.fold_marks and not text.isascii():
        text = without_marks(text, options.language)
    return lower(text, options.language) if options.lowercase else text


def as_token(word: str, options: TokenOptions) -> str:
    """The token of a segment that is already folded."""
    if word.isalpha():
        return word
    if not is_word(word):
        visible = options.punctuation and word.isprintable() and not word.isspace()
        return word if visible or (options.emoji and _EMOJI.match(word)) else ""
    if options.addresses == "drop" and ADDRESS.match(word):
        return ""
    if options.numbers != "keep" and not any(map(str.isalpha, word)):
        return NUMBER if options.numbers == "merge" else ""
    if options.terms and not word.isascii() and not word.isalnum():
        word = word.translate(_SAME_SIGNS)
    return word.strip("_")  # plain-text books write _italics_


def _plain_tokens(text: str, options: TokenOptions) -> list[str]:
    return [token for segment in segments(text, options) if (token := token_of(segment, options))]


def replaced(words: list[str], options: TokenOptions) -> list[str]:
    """With the user's replacements made, from left to right and the longest first."""
    result, start = [], 0
    while start < len(words):
        runs = (tuple(words[start : start + n]) for n in range(options.longest_rule, 0, -1))
        old = next((run for run in runs if run in options.rules), None)
        result += options.rules[old] if old else [words[start]]
        start += len(old) if old else 1
    return result


def tokenize(text: str, options: TokenOptions | None = None) -> list[str]:
    """The tokens of a short text, before stop words, phrases and markers are applied."""
    options = options or TokenOptions()
    words = _plain_tokens(text, options)
    words = replaced(words, options) if options.rules else words
    return [lemma for word in words if (lemma := options.forms.get(word, word))]


def stop_set(options: TokenOptions) -> set[str]:
    """The stop words in small letters, both as they were given and as they are counted."""
    given = [normalize(word) for entry in options.stop_words for word in entry.split()]
    counted = [options.forms.get(token, token) for token in (token_of(w, options) for w in given)]
    return {lower(word, options.language) for word in given + counted if word}


def normalize(text: str, lowercase: bool = False) -> str:
    """With plain apostrophes, whole accented letters, and no ligatures or invisible marks."""
    if not text.isascii():
        text = _VARIANT.sub(
            lambda m: _VARIANTS.get(m[0], unicodedata.normalize("NFKC", m[0])), text
        )
        text = unicodedata.normalize("NFC", text)
    return lower(text) if lowercase else text


def lower(word: str, language: str | None = None) -> str:
    """Turkish has two letters i, in both cases: I and ı, İ and i."""
    if language in ("tr", "az"):
        word = word.replace("I", "ı")
    return word.replace("İ", "i").lower()


def without_marks(word: str, language: str | None = None) -> str:
    """Without the vowel and stress marks that a writer may add or leave out."""
    if language in _MARKED_LETTERS:
        word = word.translate(_MARKED_LETTERS[language])
    return word if language == "yi" else _OPTIONAL_MARK.sub("", word)  # Yiddish spells with them
