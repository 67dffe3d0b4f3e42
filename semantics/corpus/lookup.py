"""From what a user types to a word of the vocabulary, or to the reason that there is none."""

import re
from collections.abc import Iterator, Mapping

from semantics.corpus import tokens
from semantics.corpus.tokens import TokenOptions
from semantics.errors import UnknownWordError


def find(text: str, index: Mapping[str, int], options: TokenOptions) -> int | None:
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
    if "*" in text or filtered_out(text, options):  # neither "elect*" nor "1984 elect" is "elect"
        return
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
    elif (word,) in options.rules and not options.rules[word,]:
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
