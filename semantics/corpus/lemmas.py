"""The dictionary form of each word, from simplemma's word lists. Context plays no part."""

from semantics.corpus.language import LANGUAGES
from semantics.corpus.tokens import TokenOptions, token_of
from semantics.errors import InputError
from semantics.progress import Progress

_DICTIONARIES = {"no": "nb", **dict.fromkeys(["bs", "hr", "sh", "sr"], "hbs")}
_DECLINE_NAMES = {"cs", "de", "el", "et", "fi", "hu", "lt", "pl", "ru", "sr", "tr"}


def dictionary_of(language: str | None) -> str | None:
    """simplemma's name for the language, if it has a dictionary."""
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    name = _DICTIONARIES.get(language or "", language)
    return name if name in SUPPORTED_LANGUAGES else None


def lemmas_of(
    words: list[str], spellings: list[str], options: TokenOptions, progress: Progress
) -> dict[str, str]:
    """The lemma of each word that differs from it. `words` come most frequent first."""
    import simplemma

    if not (dictionary := dictionary_of(options.language)):
        raise InputError(
            f"There are no lemmas for this language ({LANGUAGES[str(options.language)]}). "
            "Choose the language if that is wrong, or list forms under replacements."
        )
    # Small letters sort last, so a word keeps its capital only if it always has one: Zimmer.
    written = {token_of(spelling, options): spelling for spelling in sorted(spellings)}
    chosen = {word for new in options.rules.values() for word in new}
    lemmas, names = {}, []
    for number, word in enumerate(words):
        if number % 5_000 == 0:
            progress(number / len(words), "Finding lemmas")
        if word in chosen or not word[0].isalpha():
            continue
        spelling = word.capitalize() if written.get(word, word)[0].isupper() else word
        lemma = token_of(simplemma.lemmatize(spelling, dictionary), options) or word
        lemmas[word] = "_".join(options.rules.get((lemma,)) or lemma.split())
        if spelling.istitle() and not simplemma.is_known(spelling, dictionary):
            names.append(word)
    if options.language in _DECLINE_NAMES:
        lemmas |= _by_stem(names, lemmas, str(options.language))
    return {word: lemma for word, lemma in lemmas.items() if lemma != word}


def _by_stem(names: list[str], lemmas: dict[str, str], language: str) -> dict[str, str]:
    """Dictionaries lack most names. The cases of one go to their Snowball stem if the text has that
    as a word (Швабрину, Швабрин), or else to the most frequent of them (Василисе, Василиса).
    """
    from Stemmer import Stemmer

    stems = dict(zip(names, Stemmer(language).stemWords(names), strict=True))
    known = {*names, *lemmas.values()}
    roots = {stem for name, stem in stems.items() if stem in known and stem != name}
    first: dict[str, str] = {}
    return {
        name: stem if stem in known else first.setdefault(stem, name)
        for name, stem in stems.items()
        if len(stem) > 3 and name not in roots
    }
