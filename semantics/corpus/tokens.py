"""Text to tokens, in any script, by Unicode's word rules (UAX #29) and ICU's dictionaries.

There is no stemming. A hyphen separates words; an apostrophe inside a word does not.
"""

import re
import unicodedata
from dataclasses import asdict, dataclass
from typing import Any, Self

from icu4py.breakers import WordBreaker

from semantics.settings import Settings, setting

START, END, NUMBER = "<s>", "</s>", "<num>"

# Only function words: longer lists drop content words such as "fire" and "system".
ENGLISH_STOP_WORDS = tuple(
    """a about am an and are as at be been but by can could did do does for from had has have he
    her him his i if in into is it its me my not of on or our she should so than that the their
    them then there these they this those to us was we were what when which who whom will with
    would you your""".split()  # noqa: SIM905
)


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

    def stored(self) -> dict[str, Any]:
        """As JSON values, for a model file."""
        return asdict(self)

    @classmethod
    def restored(cls, stored: dict[str, Any]) -> Self:
        return cls.pick(stored)


_VARIANTS = {
    **dict.fromkeys("’‘ʼ＇", "'"),
    **dict.fromkeys("\u00ad\ufeff\u2060\u200e\u200f\u061c\u0640\ufe0f", ""),  # change only the look
    **dict.fromkeys("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069", ""),
    "\u200b": " ",
}
# Ligatures, Arabic presentation forms and full-width forms. NFKC on all text would go too far: it
# turns m² into m2 and breaks Thai vowels.
_VARIANT = re.compile(f"[{''.join(_VARIANTS)}ĳĲ\ufb00-\ufdff\ufe70-\ufefc\uff01-\uff9f]")


def normalize(text: str, lowercase: bool) -> str:
    """One spelling for the ways that the same word can be typed."""
    text = _VARIANT.sub(lambda m: _VARIANTS.get(m[0], unicodedata.normalize("NFKC", m[0])), text)
    text = unicodedata.normalize("NFC", text)
    return text.replace("İ", "i").lower() if lowercase else text


def segments(text: str, options: TokenOptions) -> list[str]:
    """Words, marks and spaces, in order."""
    return list(WordBreaker(normalize(text, options.lowercase), "en"))


def is_word(token: str) -> bool:
    return any(map(str.isalnum, token))


def token_of(segment: str, options: TokenOptions) -> str:
    """The token that a segment counts as, or "" for none."""
    if segment.isalpha():
        return segment
    if not is_word(segment):
        visible = segment.isprintable() and not segment.isspace()
        return segment if options.punctuation and visible else ""
    word = segment.strip("_")  # plain-text books write _italics_
    if options.numbers != "keep" and not any(map(str.isalpha, word)):
        return NUMBER if options.numbers == "merge" else ""
    return word


def tokenize(text: str, options: TokenOptions | None = None) -> list[str]:
    """The tokens of a short text, before stop words, phrases and markers are applied."""
    options = options or TokenOptions()
    return [token for s in segments(text, options) if (token := token_of(s, options))]


def stop_set(options: TokenOptions) -> set[str]:
    return {normalize(word.strip(), lowercase=True) for word in options.stop_words}
