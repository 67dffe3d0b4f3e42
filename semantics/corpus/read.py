"""Files to a Corpus: read them as documents, prepare those, and tokenize."""

import os
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from semantics.corpus.corpus import Corpus
from semantics.corpus.prepare import PrepareOptions, mend_hyphens, without_lines
from semantics.corpus.tokens import TokenOptions
from semantics.errors import InputError
from semantics.files.conllu import join_parses
from semantics.files.metadata import Edits, as_text, edited, joined
from semantics.files.reading import ReadOptions, read_documents
from semantics.files.tables import read_table
from semantics.files.unpack import File, Source
from semantics.limits import DEFAULT, Limits
from semantics.progress import Progress, part, silent
from semantics.settings import refuse_unknown

__all__ = ["OPTIONS", "File", "ReadOptions", "read_corpus", "read_documents"]

OPTIONS = (ReadOptions, PrepareOptions, TokenOptions)


def read_corpus(
    source: Source | Iterable[Source],
    *,
    metadata: Source | pd.DataFrame | None = None,
    edits: Edits | None = None,
    limits: Limits = DEFAULT,
    progress: Progress = silent,
    **options: Any,
) -> Corpus:
    """Read a path, a folder, a `File(name, data)`, or a list of them.

    `metadata` is a table with a row for each file or document. `edits` sets cells afterward, as in
    {"hamlet": {"genre": "tragedy"}}. The options are the fields of the classes in OPTIONS.
    """
    refuse_unknown(options, [name for kind in OPTIONS for name in kind.describe()], "read_corpus")
    token_options, prepare = TokenOptions.pick(options), PrepareOptions.pick(options)
    sources = [source] if isinstance(source, str | os.PathLike | File) else list(source)
    tables = {} if metadata is None else _table(metadata)
    mend = partial(mend_hyphens, language=token_options.language)
    reading = read_documents(sources, ReadOptions.pick(options), part(progress, 0, 0.3), mend)
    texts, notes = without_lines(reading.documents.texts, prepare)
    table = reading.documents.metadata()
    for name, description in (reading.descriptions | tables).items():
        table, remarks = joined(table, description, name)
        notes += remarks

    about = reading.summary()
    about["files"] = [_name(file) for file in sources]
    about["options"] |= prepare.changed() | ({"edits": edits} if edits else {})
    if isinstance(metadata, str | os.PathLike | File):
        about["options"]["metadata"] = _name(metadata)
    return Corpus.from_texts(
        texts,
        edited(table, edits or {}),
        options=token_options,
        name=_corpus_name(sources),
        parse=join_parses(reading.parses) if reading.parses else None,
        source=about,
        notes=reading.notes() + notes,
        progress=part(progress, 0.3, 1),
    )


def _table(source: Source | pd.DataFrame) -> dict[str, pd.DataFrame]:
    if isinstance(source, pd.DataFrame):
        table = source if isinstance(source.index, pd.RangeIndex) else source.reset_index()
        return {"metadata": table.rename(columns=str).apply(as_text)}
    if not isinstance(source, File):
        path = Path(source).expanduser()
        if not path.is_file():
            raise InputError(f"There is no file “{path}”. Check the path of the metadata.")
        source = File(path.name, path.read_bytes())
    return {source.name: read_table(source.name, source.data)}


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
