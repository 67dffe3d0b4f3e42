"""One spelling for the many ways in which the same word can be typed."""

import re
import unicodedata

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
_OPTIONAL_MARK = re.compile(
    "[\u0610-\u061a\u064b-\u0652\u0656-\u065f\u0670"  # Arabic
    "\u06d6-\u06dc\u06df-\u06e8\u06ea-\u06ed"  # the Quran's
    "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"  # Hebrew
    "\u0730-\u074a\u0951\u0952]"  # Syriac vowels; Vedic stress
    "|(?<=[\u0400-\u04ff])[\u0300\u0301]"  # Cyrillic stress
)
_MARKED_LETTERS = {  # by language: letters that have an optional mark built in
    "ar": str.maketrans("ٱ", "ا"),
    "la": str.maketrans("āēīōūȳăĕĭŏŭĀĒĪŌŪ", "aeiouyaeiouAEIOU"),
    "ru": str.maketrans("ѐѝ", "еи"),
}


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
