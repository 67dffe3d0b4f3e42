"""Read vectors that other tools made. The formats are in docs/formats.md."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from semantics.errors import InputError, naming
from semantics.files.unpack import File, Member, Source, Unpacker, as_list, find_files, which_file
from semantics.limits import DEFAULT, Limits
from semantics.progress import Progress, silent
from semantics.settings import refuse_unknown
from semantics.space import Space
from semantics.storage import labeled
from semantics.storage.imported import Request, imported
from semantics.storage.item_tables import is_table, read_items
from semantics.storage.items import as_space
from semantics.storage.word2vec import is_binary, read_binary, read_text

_REFUSED = {
    rb"\x80[\x02-\x05]|ccopy_?reg\n": "This is a pickled model, such as gensim's save() writes. A "
    "pickle can run any code, so it is never opened here. If you trust it, load it in gensim, call "
    "save_word2vec_format('vectors.txt') on the vectors (model.wv), and import that file.",
    rb"\xba\x16\x4f\x2f": "This is a whole fastText model. Import its .vec file instead.",
}
_LABELS = re.compile(
    r"(?!.*(read_?me|licen[cs]e|config)).*\.(txt|[tc]sv|jsonl?|parquet|xlsx?)", re.I
)


def read_vectors(
    source: Source | Sequence[Source],
    *,
    limit: int | None = None,
    label: str | None = None,
    vectors: str | None = None,
    member: str | None = None,
    encoding: str | None = None,
    limits: Limits = DEFAULT,
    progress: Progress = silent,
    **options: Any,
) -> Space:
    """One file in any format, or vectors with a file of labels. `limit` keeps the first rows.

    `label` and `vectors` name a table's columns, and `member` the file inside an archive. The
    other options are a TableReader's.
    """
    if limit is not None and (not isinstance(limit, int | np.integer) or limit < 1):
        raise InputError(f"limit must be a whole number of at least 1, not {limit!r}.")
    refuse_unknown(options, ["header", "first_line"], "read_vectors")
    sources, request = as_list(source), Request(limit, limits.dense_cells, encoding, progress)
    arrays, labels = _arrays(sources, member)
    if arrays:
        return as_space(*labeled.read_arrays(arrays, labels, request, member), label)
    files = _files(sources, member)
    if len(files) == 2:
        return as_space(*labeled.read_projector(files, request), label)
    name = Path(files[0].name).name
    if is_table(files[0]):
        with naming(name):
            return as_space(name, read_items(files[0], request, limits, vectors, **options), label)
    with files[0].open() as (file, done):
        if not (start := file.read(100_000)).strip():
            raise InputError(f"“{name}” is empty. Choose another file.")
        for pattern, message in _REFUSED.items():
            if re.match(pattern, start):
                raise InputError(message)
        file.seek(0)
        rows = (read_binary if is_binary(start) else read_text)(file, done, request)
    return imported(name, rows.words, rows.matrix(), rows.notes)


def _arrays(sources: list[Source], member: str | None) -> tuple[list[Member], Member | None]:
    """NumPy's arrays and their file of labels, unless the vectors are in another file."""
    (found := Unpacker()).add(sources)
    arrays = list(filter(labeled.is_array, found.members))
    others = [file for file in found.members if file not in arrays]
    if not arrays or any(file.name.endswith((".vec", ".bin", ".model")) for file in others):
        return [], None
    labels = [file for file in others or _beside(sources) if _LABELS.fullmatch(file.name)]
    labels = [file for file in labels if f"/{file.name}".endswith(f"/{member}")] or labels
    if len(labels) > 1:
        raise which_file(labels)
    return arrays, next(iter(labels), None)


def _beside(sources: list[Source]) -> list[Member]:
    """The labels that lie beside a single file on disk."""
    if len(sources) > 1 or isinstance(sources[0], File):
        return []
    found = labeled.labels_beside(Path(sources[0]).expanduser())
    return find_files(found) if found else []


def _files(sources: list[Source], member: str | None) -> list[Member]:
    """The file of vectors, or the Projector's pair. Of copies in several formats, the smallest."""
    files = find_files(sources, member)
    bare = len(files) <= 2 and any(map(labeled.only_numbers, files))
    if bare and len(files) == 1:
        return files + _beside(sources)
    if bare:
        return files
    if len({re.sub(r"\.(txt|vec|bin)$", "", file.name) for file in files}) > 1:
        raise which_file(files)
    return [min(files, key=lambda file: (not file.name.endswith(".vec"), file.size))]
