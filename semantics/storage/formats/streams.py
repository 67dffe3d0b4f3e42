"""Paths and uploads as streams of bytes, unpacked as they are read, however large they are."""

import bz2
import gzip
import io
import lzma
import os
import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from semantics.errors import InputError
from semantics.files.unpack import DAMAGE, SYSTEM_FILE, File, Source
from semantics.storage.model_file import is_model_file

BLOCK = 1 << 21
_PACKED: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZh9": bz2.open, b"\xfd7zXZ": lzma.open}
_REFUSED = {
    rb"\x80[\x02-\x05]|ccopy_?reg\n": "This is a pickled model, such as gensim's save() writes. A "
    "pickle can run any code, so it is never opened here. If you trust it, load it in gensim, call "
    "save_word2vec_format('vectors.txt') on the vectors (model.wv), and import that file.",
    rb"\xba\x16\x4f\x2f": "This is a whole fastText model. Import its .vec file instead.",
    rb"\x93NUMPY": "This is a NumPy array, which has no words. Save it in word2vec format.",
}


@dataclass
class Stream:
    name: str
    head: bytes  # the first block
    rest: Any
    raw: Any  # the file as it is stored
    size: int

    @property
    def done(self) -> float:
        return self.raw.tell() / self.size

    def blocks(self) -> Iterator[bytes]:
        yield self.head
        while block := self.rest.read(BLOCK):
            yield block

    def whole(self, most: int) -> bytes:
        data = bytearray()
        for block in self.blocks():
            data += block
            if len(data) > most:
                raise InputError(
                    f"“{self.name}” is over the limit of {most / 1e6:,.0f} MB. Use a part of it."
                )
        return bytes(data)


@contextmanager
def opened(sources: Sequence[Source]) -> Iterator[list[Stream]]:
    """A stream for each file, or for each file in a zip archive."""
    with ExitStack() as stack:
        try:
            yield [stream for source in sources for stream in _streams(source, stack)]
        except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
            raise InputError(f"“{error.filename}” cannot be opened: {error.strerror}.") from None
        except (*DAMAGE, NotImplementedError):
            raise InputError("The file is damaged or incomplete. Get a fresh copy.") from None


def _streams(source: Source, stack: ExitStack) -> list[Stream]:
    raw: Any
    if isinstance(source, File):
        name, raw = source.name, io.BytesIO(source.data)
    else:
        name, raw = Path(source).name, stack.enter_context(Path(source).expanduser().open("rb"))
    start, size = raw.read(64), raw.seek(0, os.SEEK_END)
    raw.seek(0)
    if is_model_file(start):
        raise InputError(f"“{name}” is a Semantics Lab model file. Open it with semantics.load.")
    packed = [opener for magic, opener in _PACKED.items() if start.startswith(magic)]
    files = {name: packed[0](raw) if packed else raw}
    if start.startswith(b"PK\3\4") and not name.lower().endswith((".xlsx", ".xlsm")):
        files = _members(name, zipfile.ZipFile(raw))
    streams = [Stream(name, file.read(BLOCK), file, raw, size) for name, file in files.items()]
    for stream in streams:
        if not stream.head.strip():
            raise InputError(f"“{stream.name}” is empty. Choose another file.")
        for pattern, message in _REFUSED.items():
            if re.match(pattern, stream.head):
                raise InputError(message)
    return streams


def _members(name: str, archive: zipfile.ZipFile) -> dict[str, Any]:
    infos = [i for i in archive.infolist() if not i.is_dir() and not SYSTEM_FILE.search(i.filename)]
    plain = all(i.compress_type in (0, zipfile.ZIP_DEFLATED) and not i.flag_bits & 1 for i in infos)
    if not plain or len(infos) not in (1, 2):
        cause = f"holds {len(infos):,} files" if plain else "is locked or unusually compressed"
        raise InputError(f"“{name}” {cause}. Unpack it, and import one file.")
    return {info.filename: archive.open(info) for info in infos}
