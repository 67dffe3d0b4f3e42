"""Sentences with labeled tokens, for probes: CoNLL-U for parts of speech, and tables of senses."""

import re
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from semantics import limits
from semantics.corpus.tokens import TokenOptions, is_word, tokenize
from semantics.errors import InputError, naming
from semantics.files.columns import to_numbers
from semantics.files.conllu import read_conllu
from semantics.files.decode import decode
from semantics.files.tables import read_table
from semantics.files.unpack import Source, one_file
from semantics.paths import DATA
from semantics.progress import Progress, silent

TOKENS = TokenOptions.restored({"punctuation": True})  # how encoders read text
BUILT_IN_TAGS, BUILT_IN_SENSES = DATA / "context" / "tags.conllu", DATA / "context" / "senses.tsv"
_COLUMNS = {
    "word": ("word", "lemma", "target", "target word", "lexelt", "item"),
    "sense": ("sense", "label", "sense id", "senseid", "meaning", "tag", "class"),
    "sentence": ("sentence", "text", "context", "example"),
    "index": ("index", "position", "token index", "target index", "idx"),
}
_CLITIC = re.compile(r" (?=(?:n't|'(?:s|re|ve|ll|d|m))\b)", re.IGNORECASE)


class Tagged(NamedTuple):
    sentences: list[list[str]]
    items: pd.DataFrame  # a row for each labeled token, in order: sentence, position, word, label


def read_tags(
    source: Source, progress: Progress = silent, *, encoding: str | None = None
) -> Tagged:
    """The UPOS tags of a CoNLL-U file. A sentence past the limit on length is cut into parts."""
    file = one_file(source, limits.PROBE_BYTES)
    with naming(file.name):
        parse = read_conllu(decode(file.data, encoding), progress=progress)[1]
    place = parse.groupby("sentence").cumcount() % limits.SENTENCE_TOKENS
    forms = parse["form"].astype(str).fillna("_")
    items = pd.DataFrame(
        {
            "sentence": (place == 0).cumsum() - 1,
            "position": place,
            "word": forms.str.lower(),
            "label": parse["upos"].astype(str).fillna("_").str.lower(),
        }
    )
    items = items[~items["label"].isin(["_", ""])].reset_index(drop=True)
    if items.empty:
        raise InputError(f"“{file.name}” has no part-of-speech tags in its fourth field, UPOS.")
    pieces = np.split(forms.to_numpy(object), np.flatnonzero(place == 0)[1:])
    return Tagged([piece.tolist() for piece in pieces], items)


def read_senses(source: Source, progress: Progress = silent, **options: Any) -> Tagged:
    """A table of word, sense, sentence, and perhaps the word's index among the sentence's words."""
    file = one_file(source, limits.PROBE_BYTES)
    table = _named(file.name, read_table(*file, **options))
    table = table[table["sense"] != ""]
    if table.empty:
        raise InputError(f"“{file.name}” has no senses: its sense column is empty.")
    words = table["word"].str.lower().tolist()
    split = [sentence.split() for sentence in table["sentence"]]
    indices = _indices(file.name, table, words, split) if "index" in table else [None] * len(table)
    uses = []
    for row, (line, word, pieces, index) in enumerate(
        zip(table.index, words, split, indices, strict=True)
    ):
        progress(row / len(table), "Reading sentences")
        use = _find(word, pieces) if index is None else _at(word, pieces, index)
        if use is None:
            raise InputError(
                f"Line {line:,} of “{file.name}” does not show where “{word[:60]}” is: it must be "
                "in the sentence just once, or an index column must count the words before it."
            )
        uses.append(window(*use))
    labels = table["sense"].str.lower().tolist()
    items = {"position": [at for _, at in uses], "word": words, "label": labels}
    return Tagged([t for t, _ in uses], pd.DataFrame({"sentence": range(len(uses))} | items))


@cache
def built_in_senses() -> Tagged:
    return read_senses(BUILT_IN_SENSES)


def window(tokens: Any, at: int) -> tuple[Any, int]:
    """As much around a position as an encoder reads, and the position in that."""
    most = limits.SENTENCE_TOKENS
    start = max(0, min(at - most // 2, len(tokens) - most))
    return tokens[start : start + most], at - start


def _named(name: str, table: pd.DataFrame) -> pd.DataFrame:
    given = {re.sub(r"[\W_]+", " ", column).strip().lower(): column for column in table}
    found = {
        ours: table[next(given[n] for n in names if n in given)].str.strip()
        for ours, names in _COLUMNS.items()
        if given.keys() & set(names)
    }
    if missing := [column for column in ("word", "sense", "sentence") if column not in found]:
        raise InputError(
            f"“{name}” has no column named {' or '.join(missing)}. Its first row should name the "
            "columns: word, sense, sentence, and perhaps index."
        )
    return pd.DataFrame(found)


def _indices(
    name: str, table: pd.DataFrame, words: list[str], split: list[list[str]]
) -> list[int | None]:
    """Counted from 0 or from 1, whichever more often lands on the word. An empty cell is None."""
    numbers = to_numbers(table["index"])
    given = [None if pd.isna(n) else int(n) for n in numbers]

    def hits(first: int) -> int:
        return sum(
            i is not None and 0 <= i - first < len(pieces) and word[:3] in pieces[i - first].lower()
            for word, pieces, i in zip(words, split, given, strict=True)
        )

    first = max((0, 1), key=hits)
    if hits(first) < numbers.count() / 2:
        raise InputError(
            f"The index column of “{name}” seldom points at the word. It should count the words "
            "before it, as spaces divide them. Correct it, or remove the column."
        )
    return [None if i is None else i - first for i in given]


def _find(word: str, pieces: list[str]) -> tuple[list[str], int] | None:
    """The one token that is the word or, failing that, an inflection of it."""
    tokens = _tokens(pieces)
    stem = re.sub(r"(?<=...)[ey]$", "", word)
    found = [i for i, token in enumerate(tokens) if token == word] or [
        i for i, token in enumerate(tokens) if word and token.startswith(stem)
    ]
    return (tokens, found[0]) if len(found) == 1 else None


def _at(word: str, pieces: list[str], index: int) -> tuple[list[str], int] | None:
    if not 0 <= index < len(pieces) or not (own := _tokens(pieces[index : index + 1])):
        return None
    inner = max(range(len(own)), key=lambda i: (own[i].startswith(word[:3]), is_word(own[i])))
    before = _tokens(pieces[:index])
    return [*before, *own, *_tokens(pieces[index + 1 :])], len(before) + inner


def _tokens(pieces: list[str]) -> list[str]:
    """Treebank spelling (do n't, ``quotes'') goes back to that of ordinary text."""
    text = _CLITIC.sub("", " ".join(pieces)).replace("``", '"').replace("''", '"')
    return tokenize(text, TOKENS)
