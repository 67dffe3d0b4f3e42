"""The Embedding Projector's two files: vectors with no words, and metadata with a line for each.

Nothing is quoted. Metadata with several columns starts with their names; a single column has none.
"""

import re
from pathlib import Path

import numpy as np

from semantics.errors import InputError
from semantics.files.decode import decode
from semantics.files.unpack import Member
from semantics.space import Space
from semantics.storage.formats.rows import BLOCK, Request, imported
from semantics.storage.formats.text import numbers_at_end, read_text, sample_of

_WORD = re.compile(r"(word|token|term|label|name)s?", re.I)
_COUNT = re.compile(r"count|freq(uency)?", re.I)
_METADATA_BYTES = 100_000_000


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
