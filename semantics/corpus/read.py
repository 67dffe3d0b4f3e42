"""Files to a Corpus: read them as documents, prepare those, and tokenize."""

import os
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from semantics.corpus.corpus import Corpus
from semantics.corpus.prepare import PrepareOptions, mend_hyphens, without_lines
from semantics.corpus.sentences import Texts
from semantics.corpus.tokens import TokenOptions
from semantics.errors import Unclear
from semantics.files.conllu import join_parses
from semantics.files.metadata import as_text, edited, joined, sheets_of, with_one_spelling
from semantics.files.options import ReadOptions
from semantics.files.reading import read_documents
from semantics.files.tables import read_table
from semantics.files.unpack import File, Source, as_list, one_file
from semantics.limits import DEFAULT, Limits
from semantics.progress import Progress, part, silent
from semantics.settings import refuse_unknown

__all__ = ["OPTIONS", "File", "ReadOptions", "read_corpus", "read_documents"]

OPTIONS = (ReadOptions, PrepareOptions, TokenOptions)
PREPARING = [*PrepareOptions.describe(), "edits", "unclear_encoding", *TokenOptions.describe()]


def read_corpus(
    source: Source | Iterable[Source],
    *,
    limits: Limits = DEFAULT,
    progress: Progress = silent,
    **options: Any,
) -> Corpus:
    """Read a path, a folder, a `File(name, data)`, or a list of them.

    The options are the fields of ReadOptions, and those of `prepared`.
    """
    refuse_unknown(options, dict.fromkeys([*ReadOptions.describe(), *PREPARING]), "read_corpus")
    how, prepare, tokens = settings_of(options)
    sources, mend = as_list(source), partial(mend_hyphens, language=tokens.language)
    step = part(progress, 0, 0.3)
    reading = read_documents(sources, how, step, mend, limits, prepare.drop_speakers)
    cleaned = reading.cleaned()
    table, notes = reading.documents.metadata(cleaned.fields), reading.notes()
    for name, description in reading.descriptions.items():
        table, remarks = joined(table, description, name, required=False)
        notes += remarks
    return prepared(
        cleaned.texts,
        table,
        options,
        part(progress, 0.3, 1),
        name=_corpus_name(sources),
        parse=join_parses(reading.parses) if reading.parses else None,
        source={"files": list(map(_name, sources)), **reading.summary()},
        notes=notes,
    )


def prepared(
    texts: Texts, table: pd.DataFrame, options: dict[str, Any], progress: Progress, **about: Any
) -> Corpus:
    """Documents as a corpus, under the fields of PrepareOptions and TokenOptions.

    The option `metadata` may also be a File or a DataFrame, or a list of such tables. The option
    `edits` then sets cells, as in {"hamlet": {"genre": "tragedy"}}. `about` holds the corpus's
    name, source and so on.
    """
    _, prepare, tokens = settings_of(options)
    source = about["source"]
    texts, table, notes = without_lines(texts, table, prepare, bool(source.get("text_column")))
    given = source.get("options", {}) | prepare.changed()
    for sheet in sheets_of(options):
        name = "metadata" if isinstance(sheet, pd.DataFrame) else _name(sheet)
        cells = _table(sheet, options.get("unclear_encoding"))
        table, remarks = joined(table, cells, Path(name).name)
        notes += remarks
        if not isinstance(sheet, pd.DataFrame):
            given["metadata"] = [*sheets_of(given), name]
    table, remarks = with_one_spelling(table)
    notes += remarks
    if edits := options.get("edits"):
        table, given["edits"] = edited(table, edits), edits
    about["source"] = source | {"options": given, "language": tokens.language}
    about["notes"] = about.get("notes", []) + notes
    return Corpus.from_texts(texts, table, options=tokens, progress=progress, **about)


def settings_of(options: dict[str, Any]) -> tuple[ReadOptions, PrepareOptions, TokenOptions]:
    """The options as checked settings, apart from the tables of metadata."""
    prepare = PrepareOptions.pick(options | {"metadata": None})
    return ReadOptions.pick(options), prepare, TokenOptions.pick(options)


def reread(corpus: Corpus, *, progress: Progress = silent, **options: Any) -> Corpus:
    """The same sentences under other options, for when there are no files to go back to."""
    texts = [corpus.text(document, "\n\n") for document in range(len(corpus.metadata))]
    about = {name: getattr(corpus, name) for name in ("name", "parse", "source", "notes")}
    return prepared(texts, corpus.metadata, options, progress, **about)


def _table(source: Source | pd.DataFrame, encoding: str | None) -> pd.DataFrame:
    if isinstance(source, pd.DataFrame):
        table = source if isinstance(source.index, pd.RangeIndex) else source.reset_index()
        return table.rename(columns=str).apply(as_text)
    file = one_file(source, DEFAULT.text_bytes)
    try:
        return read_table(*file, header=True)
    except Unclear as error:
        if encoding is None and "encoding" in error.choices:  # `encoding` is for the texts
            error.choices = {"unclear_encoding": error.choices["encoding"]}
            raise
        return read_table(*file, encoding=encoding, header=True)


def _name(source: Source) -> str:
    return source.name if isinstance(source, File) else os.fspath(source)


def _corpus_name(sources: list[Source]) -> str:
    paths = [Path(s.name) if isinstance(s, File) else Path(s).resolve() for s in sources]
    if len(paths) > 1:
        for folder in paths[0].parents:
            if folder.name and all(folder.parts == p.parts[: len(folder.parts)] for p in paths):
                return folder.name
    first = paths[0]
    while first.suffix[1:].isalnum() and not first.suffix[1:].isdigit() and len(first.suffix) < 10:
        first = first.with_suffix("")
    return first.name + (f" and {len(paths) - 1:,} more" if len(paths) > 1 else "")
