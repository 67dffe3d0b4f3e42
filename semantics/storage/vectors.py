"""Read vectors that other tools made. The formats are in docs/formats.md."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from semantics.errors import InputError, naming
from semantics.files.unpack import File, Member, Source, Unpacker, as_list, find_files, which_file
from semantics.limits import DEFAULT, Limits
from semantics.progress import Progress, silent
from semantics.settings import refuse_unknown
from semantics.space import Space
from semantics.storage import labeled
from semantics.storage.arrays import is_array, read_arrays
from semantics.storage.imported import Request, imported
from semantics.storage.item_tables import JSON, START, is_table, read_items
from semantics.storage.items import Items, as_space, has_labels
from semantics.storage.number_lists import holds_lists
from semantics.storage.word2vec import is_binary, numbers_at_end, read_binary, read_text, sample_of

_REFUSED = {
    rb"\x80[\x02-\x05]|ccopy_?reg\n": "This is a pickled model or table. A pickle can run any "
    "code, so it is never opened here. If you trust it, load it in Python and save it again: with "
    "model.wv.save_word2vec_format('vectors.txt') in gensim, or with to_parquet in pandas.",
    rb"ARROW1\0": "This is a Feather file. Save it as Parquet instead, with to_parquet in pandas.",
    rb"\xba\x16\x4f\x2f": "This is a whole fastText model. Import its .vec file instead.",
}
_ABOUT = re.compile(r"read_?me|licen[cs]e|config", re.I)
_LABELS = re.compile(rf"(?!.*({_ABOUT.pattern})).*\.(txt|[tc]sv|jsonl?|parquet|xlsx?)", re.I)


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
    (found := Unpacker()).add(sources)
    arrays = list(filter(is_array, found.members))
    others = [file for file in found.members if file not in arrays]
    if arrays and not any(file.name.endswith((".vec", ".bin", ".model")) for file in others):
        labels = _labels_among(others or _beside(sources), member)
        return as_space(*read_arrays(arrays, labels, request, member), label)
    files = found.members if len(others) == 2 and not member else []
    source_file, labels = _pair(files) or _single(sources, member)
    name, start = Path(source_file.name).name, _start(source_file)
    if not start.strip():
        raise InputError(f"“{name}” is empty. Choose another file.")
    for pattern, message in _REFUSED.items():
        if re.match(pattern, start):
            raise InputError(message)
    is_packed = is_binary(start[:100_000])
    if not is_packed and is_table(name, start):
        with naming(name):
            items = read_items(source_file, request, limits, vectors, **options)
    else:
        with source_file.open() as (file, done):
            read = read_binary if is_packed else partial(read_text, labeled=not labels)
            rows = read(file, done, request)
        if rows.words or not rows.count:
            return imported(name, rows.words, rows.matrix(), rows.notes)
        items = Items(pd.DataFrame(index=range(1, rows.count + 1)), rows.matrix(), rows.notes)
    if labels and has_labels(items.table):  # rows that have names may be in another order
        raise which_file([source_file, labels])
    return as_space(
        name, labeled.with_labels(name, items, labels, request) if labels else items, label
    )


def _start(member: Member) -> bytes:
    with member.open() as (file, _):
        return file.read(START)


def _labels_among(files: list[Member], member: str | None) -> Member | None:
    labels = [file for file in files if _LABELS.fullmatch(file.name)]
    labels = [file for file in labels if f"/{file.name}".endswith(f"/{member}")] or labels
    if len(labels) > 1:
        raise which_file(labels)
    return next(iter(labels), None)


def _beside(sources: list[Source]) -> list[Member]:
    """The labels that lie beside a single file on disk."""
    if len(sources) > 1 or isinstance(sources[0], File):
        return []
    found = labeled.labels_beside(Path(sources[0]).expanduser())
    return find_files(found) if found else []


def _pair(files: list[Member]) -> tuple[Member, Member] | None:
    """Of two files, the one of bare vectors and the one of their labels, if they are such."""
    if len(files) != 2 or not any(widths := list(map(_bare_width, files))):
        return None
    vectors, labels = files if widths[0] > widths[1] else files[::-1]
    return None if _ABOUT.search(Path(labels.name).name) else (vectors, labels)


def _single(sources: list[Source], member: str | None) -> tuple[Member, Member | None]:
    """The file of vectors, and any labels beside it. Of copies in several formats, the smallest."""
    files = find_files(sources, member)
    if pair := _pair(files + _beside(sources) if len(files) == 1 else files):
        return pair
    if len({re.sub(r"\.(txt|vec|bin)$", "", file.name) for file in files}) > 1:
        raise which_file(files)
    return min(files, key=lambda file: (not file.name.endswith(".vec"), file.size)), None


def _bare_width(member: Member) -> int:
    """How many numbers a line holds, if the lines hold nothing else. A JSON list counts as many."""
    start = _start(member)
    if JSON.search(member.name):
        return START if holds_lists(start) else 0
    plain = re.sub(rb"^(\xef\xbb\xbf|\xff\xfe)|\0", b"", start + b"\n").replace(b"\r", b"\n")
    lines = list(sample_of(re.sub(rb"[,;]", b" ", plain)).values())
    numeric = all(numbers_at_end(line) == len(line.split()) for line in lines)
    return len(lines[-1].split()) if lines and numeric else 0
