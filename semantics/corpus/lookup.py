"""From what a user types to a word of the vocabulary, or to the reason that there is none."""

import difflib
from collections.abc import Iterator, Mapping

from semantics.corpus import tokens
from semantics.corpus.tokens import TokenOptions
from semantics.errors import UnknownWordError


def find(text: str, index: Mapping[str, int], options: TokenOptions) -> int | None:
    """The id of `text` as typed, or as the corpus would have read it: "New York " is new_york."""
    return next((index[s] for s in _spellings(text, options) if s in index), None)


def _spellings(text: str, options: TokenOptions) -> Iterator[str]:
    yield text
    yield (plain := tokens.normalize(text.strip(), lowercase=False))
    yield (joined := "_".join(tokens.tokenize(text, options)))
    for spelling in (plain, joined):  # imported vectors and cased corpora may use any case
        yield from (spelling.lower(), spelling.title(), spelling.upper())


def unknown(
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
    elif not tokens.tokenize(word, options):
        kind = "a number" if tokens.is_word(word) else "punctuation"
        reason = f"was filtered out as {kind}. Change the corpus's options to include it"
    elif count == 0:
        reason = "does not occur in the corpus"
    else:
        reason = "is not in this model's vocabulary"
    return UnknownWordError(f"“{word}” {reason}.", near_spellings(word, words))


def near_spellings(word: str, words: list[str], n: int = 5) -> list[str]:
    """Comparing letter by letter is slow, so only words that start or end alike are compared."""
    word = word.lower()
    head, tail, ends = word[:2], word[-2:], word[0] + word[-1]
    alike = {
        low: w
        for w in reversed(words[:100_000])
        if abs(len(w) - len(word)) <= 2
        and (low := w.lower())
        and (low[:2] == head or low[-2:] == tail or low[0] + low[-1] == ends)
    }
    close = set(difflib.get_close_matches(word, alike, 3 * n, cutoff=0.7))
    by_frequency = [w for w in words[:100_000] if w.lower() in close] if close else []
    likeness = {w: difflib.SequenceMatcher(None, word, w.lower()).ratio() for w in by_frequency}
    return sorted(by_frequency, key=lambda w: -round(likeness[w] * 5))[:n]
