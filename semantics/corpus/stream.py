"""A text as a stream of integer ids, and the steps that the token options apply to it.

Lemmas come from simplemma's word lists. Context plays no part in them.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from semantics import libraries
from semantics.corpus import tokens
from semantics.corpus.language import LANGUAGES
from semantics.corpus.sentences import SHORT_BYTES, Pieces, batches, offsets, spans
from semantics.corpus.tokens import TokenOptions, lower
from semantics.errors import InputError
from semantics.progress import Progress, part

_BATCH = 500_000  # tokens; keeps temporary arrays small
_EDGES = "!\"'(),./:;<=>?[\\]^`{|}~"  # no word starts or ends with one of these
# Latin, phonetic, Greek and Cyrillic letters that `segments` neither changes nor takes apart.
_LETTERS = "A-Za-zÀ-ÖØ-öø-ıĴ-ʯˈˌːΆΈ-ΊΌΎ-ΡΣ-ώЀ-ҁҊ-ԯḀ-ỿ"
_USES_OF_A_NAME = 5  # a rarer word may have its capital only because it opens sentences
_MANY_WORDS = 50_000  # distinct ones; for more, unpacking a whole dictionary pays
# A contraction is two words, and its lemma would lose one: "don't" must not count as "do".
_CONTRACTION = re.compile(
    r"(?i)(?:n't|'(?:ll|re|ve|m))$|^(?:i|you|s?he|it|we|they|that|there|here|who|what|let)'[sd]$"
)
_DICTIONARIES = {"no": "nb", **dict.fromkeys(["bs", "hr", "sh", "sr"], "hbs")}
_DECLINE_NAMES = {"cs", "de", "el", "et", "fi", "hu", "lt", "pl", "ru", "sr", "tr"}


class Stream(NamedTuple):
    words: list[str]
    ids: np.ndarray  # int32 positions in `words`
    starts: np.ndarray  # where each sentence starts in `ids`, and where the last one ends

    @classmethod
    def of(cls, sentences: Iterable[list[str]]) -> Self:
        index: dict[str, int] = {}
        rows = [np.array([index.setdefault(w, len(index)) for w in s], np.int32) for s in sentences]
        ids = np.concatenate([np.zeros(0, np.int32), *rows])
        return cls(list(index), ids, offsets(np.array([len(row) for row in rows])))

    def sentences(self, progress: Progress, step: str) -> Iterator[list[str]]:
        for number, (start, end) in enumerate(pairwise(self.starts.tolist())):
            if number % 5_000 == 0:
                progress(number / len(self.starts), step)
            yield [self.words[i] for i in self.ids[start:end].tolist()]

    def renamed(self, names: dict[str, str]) -> Self:
        """Words that get the same name become one."""
        merged = self.of([[names.get(word, word) for word in self.words]])
        return self._replace(words=merged.words, ids=merged.ids[self.ids])

    def keep(self, mask: np.ndarray) -> Self:
        """Without the tokens where `mask` is false. Their neighbors close the gap."""
        filled = np.diff(self.starts) > 0
        lengths = np.zeros(len(filled), np.int64)
        lengths[filled] = np.add.reduceat(mask, self.starts[:-1][filled], dtype=np.int32)
        return self._replace(ids=self.ids[mask], starts=offsets(lengths))

    def by_frequency(self) -> tuple[Self, np.ndarray]:
        """Renumbered so that 0 is the most frequent word, and the count of each word."""
        counts = np.zeros(len(self.words), np.int64)
        for start in range(0, len(self.ids), 8 * _BATCH):
            counts += np.bincount(self.ids[start : start + 8 * _BATCH], minlength=len(counts))
        order = np.argsort(-counts, kind="stable")
        ranks = np.empty(len(order), np.int32)
        ranks[order] = np.arange(len(order))
        order = order[: np.count_nonzero(counts)]
        words = [self.words[i] for i in order.tolist()]
        return self._replace(words=words, ids=ranks[self.ids]), counts[order]


def stream_of(
    pieces: Pieces, options: TokenOptions, progress: Progress
) -> tuple[Stream, TokenOptions]:
    """The stream, and the options with the lemmas that were found."""
    slow = options.phrases or options.lemmas or options.rules
    stream, spellings = _tokenized(pieces, options, part(progress, 0, 0.1 if slow else 1))
    if options.rules:
        sentences = stream.sentences(part(progress, 0.1, 0.3), "Replacing words")
        stream = Stream.of(tokens.replaced(sentence, options) for sentence in sentences)
    options = replace(options, forms={})
    if options.lemmas:
        ranked, counts = stream.by_frequency()
        uses = dict(zip(ranked.words, counts.tolist(), strict=True))
        written = spellings.to_pylist()
        options.forms.update(lemmas_of(uses, written, options, part(progress, 0.3, 0.5)))
        stream = stream.renamed(options.forms)
        if "" in stream.words:
            stream = stream.keep(stream.ids != stream.words.index(""))
    if options.phrases:
        stream = _with_phrases(stream, part(progress, 0.5, 1))
    if stops := tokens.stop_set(options):
        wanted = np.array([lower(w, options.language) not in stops for w in stream.words], bool)
        stream = stream.keep(wanted[stream.ids])
    return (_with_markers(stream) if options.markers else stream), options


def _tokenized(
    pieces: Pieces, options: TokenOptions, progress: Progress
) -> tuple[Stream, pa.Array]:
    """Tokenize each distinct piece, then put its tokens wherever the piece stands.

    Also returns every segment, as it was written.
    """
    # Most pieces hold only common letters and ASCII signs, and no address. They skip some steps.
    rare = rf"[^!-~{_LETTERS}]|@|://|[wW]{{3}}\."
    unusual = np.asarray(pc.match_substring_regex(pieces.distinct, rare))
    # “word,” and “(word)” have the same tokens as “word”, unless punctuation counts.
    usual = pc.ascii_trim(pieces.distinct.filter(~unusual), "" if options.punctuation else _EDGES)
    usual, others = usual.dictionary_encode(), pieces.distinct.filter(unusual)
    no_addresses = replace(options, addresses="split")
    found = pa.concat_arrays(
        [
            _segments_of(usual.dictionary, no_addresses, part(progress, 0, 0.5)),
            _segments_of(others, options, part(progress, 0.5, 1)),
        ]
    )
    segments = found.flatten().dictionary_encode()
    words, word_ids = _words_of(segments.dictionary, options)
    ids = word_ids[segments.indices.to_numpy()]
    table = Stream([], ids, found.offsets.to_numpy()).keep(ids >= 0)
    rows = np.cumsum(unusual) + len(usual.dictionary) - 1  # of each piece, in the table
    rows[~unusual] = usual.indices.to_numpy()
    bounds = np.column_stack([table.starts[rows], table.starts[rows + 1]]).astype(np.int32)
    return Stream(words, *_expand(pieces, bounds, table.ids)), segments.dictionary


def _segments_of(pieces: pa.Array, options: TokenOptions, progress: Progress) -> pa.Array:
    """A list of segments for each piece. A piece of common letters is one segment as it is."""
    is_whole = _only_letters(pieces)
    whole, mixed = pieces.filter(is_whole).cast(pa.large_string()), pieces.filter(~is_whole)
    lists = [pa.LargeListArray.from_arrays(np.arange(len(whole) + 1), whole)]
    for first, last in batches(offsets(np.asarray(pc.binary_length(mixed))), _BATCH):
        progress(first / max(len(mixed), 1), "Finding words")
        text = "\n".join([*mixed[first:last].to_pylist(), ""])
        segments = pa.array(tokens.segments(text, options), pa.large_string())
        ends = np.flatnonzero(pc.equal(segments, "\n")) + 1
        lists.append(pa.LargeListArray.from_arrays(np.append(0, ends), segments))
    places = np.where(is_whole, np.cumsum(is_whole), len(whole) + np.cumsum(~is_whole)) - 1
    return pa.concat_arrays(lists).take(places)


def _words_of(spellings: pa.Array, options: TokenOptions) -> tuple[list[str], np.ndarray]:
    """The distinct tokens, and each spelling's place among them, or -1 if it is no token."""
    # They are folded as one text, which is much quicker. Most then need nothing more.
    gap = pa.scalar("\0", spellings.type)
    joined = pc.binary_join(pa.LargeListArray.from_arrays([0, len(spellings)], spellings), gap)
    text = pa.array([tokens.folded(joined[0].as_py(), options)], spellings.type)
    words = pc.split_pattern(text, "\0").flatten()
    special = ~_only_letters(words)
    others = [tokens.as_token(w, options) or None for w in words.filter(special).to_pylist()]
    found = pc.replace_with_mask(words, special, pa.array(others, words.type)).dictionary_encode()
    return found.dictionary.to_pylist(), found.indices.fill_null(-1).to_numpy()


def _only_letters(strings: pa.Array) -> np.ndarray:
    return np.asarray(pc.match_substring_regex(strings, f"^[{_LETTERS}]+$"))


def _expand(pieces: Pieces, bounds: np.ndarray, ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each piece's tokens, `ids[first:end]` by its `bounds`, and where sentences then start."""
    if len(pieces.ids) > SHORT_BYTES // 5 and not libraries.problem("numba"):
        from semantics._fast.scan import expand  # loads numba

        return expand(pieces.ids, pieces.sentence_starts, bounds, ids)
    firsts, ends = bounds[pieces.ids].T
    return ids[spans(firsts, ends - firsts)], offsets(ends - firsts)[pieces.sentence_starts]


def _with_phrases(stream: Stream, progress: Progress) -> Stream:
    """Join pairs whose normalized PMI is high (Mikolov et al. 2013; Bouma 2009)."""
    from gensim.models.phrases import ENGLISH_CONNECTOR_WORDS, Phrases

    model = Phrases(
        stream.sentences(part(progress, 0, 0.5), "Finding phrases"),
        min_count=2 if len(stream.ids) < 2_000 else 5 if len(stream.ids) < 1_000_000 else 10,
        threshold=0.5,
        scoring="npmi",
        max_vocab_size=10_000_000,
        connector_words=ENGLISH_CONNECTOR_WORDS,
    ).freeze()
    for phrase in list(model.phrasegrams):
        if not all(map(tokens.is_word, phrase.split("_"))):
            del model.phrasegrams[phrase]
    sentences = stream.sentences(part(progress, 0.5, 1), "Finding phrases")
    return Stream.of(model[sentence] for sentence in sentences)


def _with_markers(stream: Stream) -> Stream:
    filled = np.diff(stream.starts) > 0
    places = np.column_stack([stream.starts[:-1], stream.starts[1:]])[filled].ravel()
    markers = np.tile([len(stream.words), len(stream.words) + 1], filled.sum())
    return Stream(
        [*stream.words, tokens.START, tokens.END],
        np.insert(stream.ids, places, markers),
        stream.starts + 2 * offsets(filled),
    )


def dictionary_of(language: str | None) -> str | None:
    """simplemma's name for the language, if it has a dictionary."""
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    name = _DICTIONARIES.get(language or "", language)
    return name if name in SUPPORTED_LANGUAGES else None


def lemmas_of(
    uses: dict[str, int], spellings: list[str], options: TokenOptions, progress: Progress
) -> dict[str, str]:
    """The lemma of each word that differs from it. `uses` has the most frequent word first.

    The replacement of a lemma applies to all its forms. If it is nothing, their lemma is "".
    """
    import simplemma

    if not (dictionary := dictionary_of(options.language)):
        raise InputError(
            f"There are no lemmas for this language ({LANGUAGES[str(options.language)]}). "
            "Choose the language if that is wrong, or list forms under replacements."
        )
    # Small letters sort last, so a word keeps its capital only if it always has one: Zimmer.
    written = {tokens.token_of(spelling, options): spelling for spelling in sorted(spellings)}
    chosen = {word for new in options.rules.values() for word in new}
    # A dictionary that stays packed opens in half the time, but each word takes longer.
    lookup: dict[str, Any] = {"lang": dictionary, "low_memory": len(uses) < _MANY_WORDS}
    lemmas, names = {}, []
    for number, word in enumerate(uses):
        if number % 5_000 == 0:
            progress(number / len(uses), "Finding lemmas")
        if word in chosen or not word[0].isalpha() or _CONTRACTION.search(word):
            continue
        spelling = word.capitalize() if written.get(word, word)[0].isupper() else word
        lemma = simplemma.lemmatize(spelling, **lookup)
        owner = word.removesuffix("'s")
        is_name = uses.get(owner, 0) >= _USES_OF_A_NAME and written.get(owner, owner)[0].isupper()
        if is_name and lemma.islower():  # Miss Bates is not a form of "bate"
            lemma = owner
        lemmas[word] = tokens.token_of(lemma, options) or word
        if spelling.istitle() and not simplemma.is_known(spelling, **lookup):
            names.append(word)
    if options.language in _DECLINE_NAMES:
        known = {*names, *lemmas.values(), *(word for old in options.rules for word in old)}
        lemmas |= _by_stem(names, known, str(options.language))
    lemmas = {
        w: "_".join(options.rules.get((lemma,), lemma.split())) for w, lemma in lemmas.items()
    }
    return {word: lemma for word, lemma in lemmas.items() if lemma != word}


def _by_stem(names: list[str], known: set[str], language: str) -> dict[str, str]:
    """Dictionaries lack most names. The cases of one go to their Snowball stem if the text has that
    as a word (Швабрину, Швабрин), or else to the most frequent of them (Василисе, Василиса).
    """
    from Stemmer import Stemmer

    stems = dict(zip(names, Stemmer(language).stemWords(names), strict=True))
    roots = {stem for name, stem in stems.items() if stem in known and stem != name}
    first: dict[str, str] = {}
    return {
        name: stem if stem in known else first.setdefault(stem, name)
        for name, stem in stems.items()
        if len(stem) > 3 and name not in roots
    }
