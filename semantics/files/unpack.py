"""Paths, folders, uploads and archives as one flat list of files, within the limits.

Everything happens in memory: nothing is ever written to a path that an archive names.
"""

import bz2
import gzip
import io
import lzma
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from semantics import limits
from semantics.errors import InputError
from semantics.progress import Progress, silent

COMPRESSED: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
ARCHIVES = {".zip", ".tar", ".tgz", *COMPRESSED}
ZIPPED_DOCUMENTS = {".docx", ".epub", ".xlsx", ".xlsm"}
UNREADABLE = {
    suffix: cause
    for suffixes, cause in {
        ".png .jpg .jpeg .gif .bmp .tif .tiff .webp .heic .svg .ico": "It is a picture, not text.",
        ".mp3 .wav .m4a .flac .ogg .mp4 .mov .avi .mkv .webm": "It is sound or video, not text.",
        ".css .js .woff .woff2 .ttf .otf": "It is a web page's style, script or font, not text.",
        ".doc .rtf .odt .pages": "This format cannot be read. Save it as DOCX or plain text.",
        ".ppt .pptx .odp": "This format cannot be read. Save it as PDF.",
        ".ods .numbers": "This format cannot be read. Save it as XLSX or CSV.",
        ".7z .rar .zst": "This kind of archive cannot be opened. Use zip.",
    }.items()
    for suffix in suffixes.split()
}
SYSTEM_FILE = re.compile(r"(^|/)(\.[^./]|~\$|__macosx(/|$)|(thumbs\.db|desktop\.ini)$)", re.I)
DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)
CHUNK = 1 << 22
HELD_UNCHECKED = 128_000_000  # bytes of a compressed file kept before its size is known


class File(NamedTuple):
    """An upload, or a file in a folder or archive. The name's extension gives the format."""

    name: str
    data: bytes


class TooLarge(InputError):
    """The input is past a limit. This stops the whole reading, not just one file."""


Source = str | os.PathLike[str] | File
Member = tuple[str, int, Callable[[], bytes]]  # name, size, and how to get the bytes


def suffix_of(name: str) -> str:
    return PurePosixPath(name.strip()).suffix.lower()


@dataclass
class Unpacker:
    """Collects `files`, the names of skipped `system` files, and `failed` (name, cause) pairs."""

    progress: Progress = silent
    files: list[File] = field(default_factory=list)
    system: list[str] = field(default_factory=list)
    failed: list[tuple[str, str]] = field(default_factory=list)
    size: int = 0
    count: int = 0

    def add(self, sources: Iterable[Source]) -> None:
        members: list[Member] = []
        for source in sources:
            if isinstance(source, File):
                members.append((source.name, len(source.data), partial(bytes, source.data)))
            else:
                members += self._on_disk(Path(source).expanduser())
        self._take(members, depth=0)

    def _on_disk(self, path: Path) -> list[Member]:
        if not path.exists():
            raise InputError(f"There is no file or folder “{path}”. Check the path.")
        if not path.is_dir():
            return [(path.name, path.stat().st_size, path.read_bytes)]
        members: list[Member] = []
        for folder, inner, names in os.walk(path):
            self.progress(0, "Listing files")
            self.system += [name for name in inner if SYSTEM_FILE.search(name)]
            inner[:] = [name for name in inner if not SYSTEM_FILE.search(name)]
            inside = Path(folder).relative_to(path).as_posix() + "/"
            self._check(count=len(members) + len(names))
            for name in names:
                if (file := Path(folder, name)).is_file():
                    label = (inside + name).removeprefix("./")
                    members.append((label, file.stat().st_size, file.read_bytes))
        return sorted(members, key=_natural_order)

    def _take(self, members: list[Member], depth: int) -> None:
        """Count all the members against the limits, and only then read any."""
        wanted = []
        for name, size, load in members:
            if SYSTEM_FILE.search(name):
                self.system.append(name)
            elif cause := UNREADABLE.get(suffix_of(name)):
                self.failed.append((name, cause))
            else:
                wanted.append((name, size, load))
        self.count += len(members)
        self.size += sum(size for _, size, _ in wanted)
        self._check()
        for name, _, load in wanted:
            self.progress(len(self.files) / self.count, "Opening files")
            try:
                self._open(File(name, load()), depth)
            except TooLarge:
                raise
            except InputError as error:
                self.failed.append((name, str(error)))
            except PermissionError:
                self.failed.append((name, "You have no permission to read it."))
            except (*DAMAGE, NotImplementedError, ValueError):
                self.failed.append((name, "It is damaged or incomplete. Get a fresh copy."))

    def _open(self, file: File, depth: int) -> None:
        suffix = suffix_of(file.name)
        if suffix not in ARCHIVES:
            if suffix in ZIPPED_DOCUMENTS and file.data.startswith(b"PK"):
                self.size += unpacked_size(file.data) - len(file.data)
                self._check()
            self.files.append(file)
            return
        if depth >= limits.ARCHIVE_DEPTH:
            raise InputError(
                f"It is inside {limits.ARCHIVE_DEPTH} other archives, the limit. Unpack it first."
            )
        if depth == 0 or suffix == ".tar":
            self.size -= len(file.data)  # its contents count in its place
        if suffix == ".zip":
            archive = zipfile.ZipFile(io.BytesIO(file.data))
            members = [
                (info.filename, info.file_size, partial(read_member, archive, info))
                for info in archive.infolist()
                if not info.filename.endswith(("/", "\\"))
            ]
        elif suffix == ".tar":
            members = self._in_tar(tarfile.TarFile(fileobj=io.BytesIO(file.data)))
        else:
            data = self._decompress(file.data, COMPRESSED.get(suffix, gzip.open))
            name = file.name.strip()[: -len(suffix)] + ".tar" * (suffix == ".tgz")
            self.count -= 1
            deeper = depth + (suffix_of(name) != ".tar")
            self._take([(name, len(data), lambda: data)], deeper)
            return
        named = [(f"{file.name}/" + n.replace("\\", "/"), size, load) for n, size, load in members]
        self.count -= 1
        self._take(sorted(named, key=_natural_order), depth + 1)

    def _in_tar(self, archive: Any) -> list[Any]:
        members = []
        for seen, info in enumerate(archive):
            self._check(count=seen)
            if info.isfile():
                name = info.name.removeprefix("./")
                members.append((name, info.size, lambda i=info: archive.extractfile(i).read()))
        return members

    def _decompress(self, data: bytes, opener: Callable[..., Any]) -> bytes:
        """These formats state no reliable size, so a large file is measured before it is kept."""
        packed = io.BytesIO(data)
        stream, kept, size = opener(packed), io.BytesIO(), 0
        while chunk := stream.read(CHUNK):
            self.progress(packed.tell() / len(data), "Unpacking")
            size += len(chunk)
            self._check(size=size)
            if size <= HELD_UNCHECKED:
                kept.write(chunk)
        if size > HELD_UNCHECKED:
            stream.seek(kept.tell())
            while chunk := stream.read(CHUNK):
                self.progress(kept.tell() / size, "Unpacking")
                kept.write(chunk)
        return kept.getvalue()

    def _check(self, size: int = 0, count: int = 0) -> None:
        check_size(self.size + size)
        if self.count + count > limits.FILES:
            raise TooLarge(
                f"There are more than {limits.FILES:,} files, the limit. "
                "Use fewer, or put the texts in the rows of one table."
            )


def check_size(size: int) -> None:
    if size > limits.TEXT_BYTES:
        raise TooLarge(
            f"This is more than {limits.TEXT_BYTES / 1e6:,.0f} MB of text after unpacking, "
            "the limit. Use a part of it."
        )


def unpacked_size(data: bytes) -> int:
    """Of a document that is really a zip, such as DOCX."""
    return sum(info.file_size for info in zipfile.ZipFile(io.BytesIO(data)).infolist())


def read_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    """No more than the size that the archive states, which is what the limits were told."""
    if info.flag_bits & 1:
        raise InputError("It is locked with a password. Unpack it first.")
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile puts no bound on what the other methods unpack to.
        raise InputError("It is compressed by an unusual method. Zip it again with the defaults.")
    with archive.open(info) as member:
        return member.read(info.file_size + 1)


def _natural_order(member: Member) -> str:
    """Chapter 2 comes before chapter 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), member[0].casefold())
