"""Vectors to and from other tools: word2vec, GloVe, fastText, the Embedding Projector and gensim.

The Projector has two files: vectors with no words, and metadata with a line for each. Nothing is
quoted. Metadata with several columns starts with their names; a single column has none.
"""

import gzip
import os
import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from semantics.core.similarity import dense
from semantics.errors import InputError
from semantics.files.decode import decode
from semantics.files.unpack import File, Member, Source, as_list, find_files, which_file
from semantics.limits import DEFAULT, Limits
from semantics.progress import Progress, silent
from semantics.settings import refuse_unknown
from semantics.space import Space
from semantics.storage.atomic import Target, writing
from semantics.storage.imported import BLOCK, Request, imported
from semantics.storage.word2vec import is_binary, numbers_at_end, read_binary, read_text, sample_of

FORMATS = ("word2vec", "word2vec-binary", "glove", "projector")
_TABLE = re.compile(r"\.(csv|xls[xm]?|ods|parquet)$", re.I)
_REFUSED = {
    rb"\x80[\x02-\x05]|ccopy_?reg\n": "This is a pickled model, such as gensim's save() writes. A "
    "pickle can run any code, so it is never opened here. If you trust it, load it in gensim, call "
    "save_word2vec_format('vectors.txt') on the vectors (model.wv), and import that file.",
    rb"\xba\x16\x4f\x2f": "This is a whole fastText model. Import its .vec file instead.",
    rb"\x93NUMPY": "This is a NumPy array, which has no words. Save it in word2vec format.",
}

_WORD = re.compile(r"(word|token|term|label|name)s?", re.I)
_COUNT = re.compile(r"count|freq(uency)?", re.I)
_METADATA_BYTES = 100_000_000


def read_vectors(
    source: Source | Sequence[Source],
    *,
    limit: int | None = None,
    member: str | None = None,
    encoding: str | None = None,
    limits: Limits = DEFAULT,
    progress: Progress = silent,
    **options: Any,
) -> Space:
    """One file in any format, or the Projector's two. `limit` keeps only the first words.

    `member` names the file inside an archive. The other options are a TableReader's.
    """
    if limit is not None and (not isinstance(limit, int | np.integer) or limit < 1):
        raise InputError(f"limit must be a whole number of at least 1, not {limit!r}.")
    refuse_unknown(options, ["header", "first_line"], "read_vectors")
    files = _files(as_list(source), member)
    request = Request(limit, limits.dense_cells, encoding, progress)
    if len(files) == 2:
        return read_projector(files, request)
    if _TABLE.search(name := Path(files[0].name).name):
        from semantics.storage.counts import read_matrix  # it needs SciPy

        whole = File(name, files[0].read(limits.text_bytes))
        table = read_matrix(whole, progress, encoding=encoding, limits=limits, **options)
        values = table.values[:limit].astype(np.float32).toarray()
        return imported(name, table.words[:limit], values, table.notes)
    with files[0].open() as (file, done):
        if not (start := file.read(100_000)).strip():
            raise InputError(f"“{name}” is empty. Choose another file.")
        for pattern, message in _REFUSED.items():
            if re.match(pattern, start):
                raise InputError(message)
        file.seek(0)
        rows = (read_binary if is_binary(start) else read_text)(file, done, request)
    return imported(name, rows.words, rows.matrix(), rows.notes)


def _files(sources: list[Source], member: str | None) -> list[Member]:
    """The file of vectors, or the Projector's pair. Of copies in several formats, the smallest."""
    files = find_files(sources, member)
    bare = len(files) <= 2 and any(map(only_numbers, files))
    if bare and len(files) == 1 and not isinstance(sources[0], File):
        beside = metadata_beside(Path(sources[0]).expanduser())
        return files + (find_files(beside) if beside else [])
    if bare:
        return files
    if len({re.sub(r"\.(txt|vec|bin)$", "", file.name) for file in files}) > 1:
        raise which_file(files)
    return [min(files, key=lambda file: (not file.name.endswith(".vec"), file.size))]


def write_vectors(
    space: Space, path: Target, format: str = "word2vec", *, limits: Limits = DEFAULT
) -> None:
    """`format` is one of FORMATS. A path that ends in .gz is compressed.

    "projector" writes NAME_metadata.tsv beside NAME.tsv, or both into a path that ends in .zip.
    """
    if format not in FORMATS:
        raise InputError(f"There is no format “{format}”. Use one of: {', '.join(FORMATS)}.")
    _check_size(space, limits)
    name = os.fspath(path) if isinstance(path, str | os.PathLike) else ""
    if format != "projector":
        _write(path, _word2vec(space, format))
    elif name and not name.lower().endswith(".zip"):
        _write(path, _lines(space, None, "\t"))
        _write(metadata_path(Path(name)), _metadata(space))
    else:
        files = {"vectors.tsv": _lines(space, None, "\t"), "metadata.tsv": _metadata(space)}
        with writing(path) as file, zipfile.ZipFile(file, "w") as archive:
            for member, blocks in files.items():
                with archive.open(member, "w", force_zip64=True) as part:
                    part.writelines(blocks)


def to_gensim(space: Space) -> Any:
    from gensim.models import KeyedVectors

    _check_size(space, DEFAULT)
    vectors = KeyedVectors(space.vectors.shape[1])
    vectors.add_vectors(space.words, dense(space.vectors.astype(np.float32)))
    if space.counts is not None:
        vectors.expandos["count"] = np.array(space.counts)
    return vectors


def exportable(space: Space, limits: Limits = DEFAULT) -> bool:
    """These formats write out every zero, which a large sparse model has too many of."""
    return space.vectors.shape[0] * space.vectors.shape[1] <= limits.dense_cells


def _check_size(space: Space, limits: Limits) -> None:
    if not exportable(space, limits):
        shape = space.vectors.shape
        raise InputError(
            f"Written out in full, {shape[0]:,} words by {shape[1]:,} dimensions is over the limit "
            f"of {limits.dense_cells:,} numbers. Reduce it with SVD, or use a model file."
        )


def _write(path: Target, blocks: Iterator[bytes]) -> None:
    packed = isinstance(path, str | os.PathLike) and os.fspath(path).lower().endswith(".gz")
    with (
        writing(path) as file,
        gzip.GzipFile("", "wb", 3, file) if packed else nullcontext(file) as out,
    ):
        out.writelines(blocks)


def _labels(words: list[str], separators: str) -> list[str]:
    """These formats have no quoting, so a separator in a word becomes "_". Words stay distinct."""
    taken, labels, unfit = set(words), [], re.compile(f"[{separators}\r\n]|^$")
    for word in words:
        if (label := unfit.sub("_", word)) != word:
            while label in taken:
                label += "_"
            taken.add(label)
        labels.append(label)
    return labels


def _chunks(space: Space) -> Iterator[tuple[slice, np.ndarray]]:
    step = max(250_000 // space.vectors.shape[1], 1)
    for start in range(0, len(space.words), step):
        rows = slice(start, start + step)
        yield rows, np.ascontiguousarray(dense(space.vectors[rows]), "<f4")


def _lines(space: Space, labels: list[str] | None, gap: str) -> Iterator[bytes]:
    for rows, values in _chunks(space):
        # Arrow writes the shortest digits that read back as the same 32-bit number.
        numbers = pa.array(values.ravel()).cast(pa.string())
        starts = np.arange(0, values.size + 1, values.shape[1])
        lines = pc.binary_join(pa.ListArray.from_arrays(starts, numbers), gap)
        if labels:
            lines = pc.binary_join_element_wise(pa.array(labels[rows]), lines, gap)
        yield "\n".join([*lines.to_pylist(), ""]).encode()


def _word2vec(space: Space, format: str) -> Iterator[bytes]:
    labels = _labels(space.words, " ")
    if format != "glove":
        yield b"%d %d\n" % space.vectors.shape
    if format != "word2vec-binary":
        yield from _lines(space, labels, " ")
        return
    for rows, values in _chunks(space):
        pairs = zip(labels[rows], values, strict=True)
        yield b"".join(b"%s %s\n" % (word.encode(), row.tobytes()) for word, row in pairs)


def _metadata(space: Space) -> Iterator[bytes]:
    lines = _labels(space.words, "\t")
    if space.counts is not None:
        pairs = zip(lines, space.counts.tolist(), strict=True)
        lines = ["word\tcount", *(f"{word}\t{count}" for word, count in pairs)]
    yield "\n".join([*lines, ""]).encode()


def metadata_path(path: Path) -> Path:
    return path.with_name(f"{path.name.removesuffix('.gz').removesuffix('.tsv')}_metadata.tsv")


def metadata_beside(path: Path) -> list[Path]:
    """Under our name for it, or those of gensim, TensorBoard and TensorFlow's tutorials."""
    names = [
        re.sub(r"tensors?|vectors", "metadata", path.name),
        path.name.replace("vecs", "meta"),
    ]
    found = [metadata_path(path), *(path.with_name(name) for name in names if name != path.name)]
    return [file for file in found if file.is_file()][:1]


def only_numbers(member: Member) -> int:
    """How many numbers the lines hold, if they hold nothing else."""
    with member.open() as (file, _):
        start = file.read(BLOCK // 16) + file.readline(BLOCK // 16) + b"\n"
    plain = re.sub(rb"^(\xef\xbb\xbf|\xff\xfe)|\0", b"", start).replace(b"\r", b"\n")
    lines = list(sample_of(plain).values())
    numeric = all(numbers_at_end(line) == len(line.split()) for line in lines)
    return len(lines[0].split()) if lines and numeric else 0


def read_projector(members: list[Member], request: Request) -> Space:
    metadata, vectors = sorted(members, key=only_numbers)
    with vectors.open() as (file, done):
        rows = read_text(file, done, request, labeled=False)
    lines = decode(metadata.read(_METADATA_BYTES), request.encoding).rstrip("\n").split("\n")
    cut = rows.room == 0
    names = lines.pop(0).split("\t") if "\t" in lines[0] else []
    if not cut and len(lines) == rows.count + 1 and _WORD.fullmatch(lines[0]):
        del lines[0]
    if not cut and len(lines) != rows.count:
        lines = [line for line in lines if line.strip()]
    if len(lines) < rows.count or (len(lines) > rows.count and not cut):
        raise InputError(
            f"“{vectors.name}” has {rows.count:,} vectors, but “{Path(metadata.name).name}” has "
            f"{len(lines):,} labels. They must match line for line, and the metadata needs a "
            "header only if it has several columns."
        )
    cells = [line.split("\t") for line in lines[: rows.count]]

    def column(index: int) -> list[str]:
        return [row[index].strip(" ") if index < len(row) else "" for row in cells]

    named = [i for i, name in enumerate(names) if _WORD.fullmatch(name)]
    wordy = (i for i in range(len(names)) if not "".join(column(i)).isdecimal())
    # Of several named columns, "label" may be a class; the words are the most varied.
    word = max(named, key=lambda i: len(set(column(i)))) if named else next(wordy, 0)
    tallies = (column(i) for i, name in enumerate(names) if _COUNT.fullmatch(name))
    counts = next((c for c in tallies if all(n.isdecimal() and len(n) < 18 for n in c)), None)
    counted = counts and np.array([int(n) for n in counts])
    return imported(vectors.name, column(word), rows.matrix(), rows.notes, counted)
