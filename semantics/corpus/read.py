"""Files to a Corpus: read them as documents, prepare those, and tokenize."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from semantics.corpus.corpus import Corpus
from semantics.corpus.tokens import TokenOptions
from semantics.files.conllu import join_parses
from semantics.files.reading import ReadOptions, read_documents
from semantics.files.unpack import File, Source
from semantics.progress import Progress, part, silent
from semantics.settings import refuse_unknown

__all__ = ["File", "ReadOptions", "read_corpus", "read_documents"]


def read_corpus(
    source: Source | Iterable[Source], *, progress: Progress = silent, **options: Any
) -> Corpus:
    """Read a path, a folder, a `File(name, data)`, or a list of them.

    The options are the fields of `ReadOptions` and `TokenOptions`.
    """
    refuse_unknown(options, [*ReadOptions.describe(), *TokenOptions.describe()], "read_corpus")
    token_options = TokenOptions.pick(options)
    sources = [source] if isinstance(source, str | os.PathLike | File) else list(source)
    reading = read_documents(sources, ReadOptions.pick(options), part(progress, 0, 0.3))
    names = [s.name if isinstance(s, File) else os.fspath(s) for s in sources]
    return Corpus.from_texts(
        reading.documents.texts,
        reading.documents.metadata(),
        options=token_options,
        name=_corpus_name(sources),
        parse=join_parses(reading.parses) if reading.parses else None,
        source={"files": names, **reading.summary()},
        notes=reading.notes(),
        progress=part(progress, 0.3, 1),
    )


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
