"""Paths, folders, uploads and archives as one flat list of files, each unpacked as it is read.

Nothing is ever written to a path that an archive names.
"""

import bz2
import gzip
import io
import lzma
import os
import re
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from semantics import limits
from semantics.errors import InputError, Unclear, naming
from semantics.libraries import explaining
from semantics.progress import Cancelled, Progress, silent

COMPRESSED: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ": lzma.open,
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
}
ZIPPED_DOCUMENTS = {".docx", ".odt", ".pptx", ".odp", ".epub", ".xlsx", ".xlsm", ".ods"}
UNREADABLE = {
    suffix: cause
    for suffixes, cause in {
        ".png .jpg .jpeg .gif .bmp .tif .tiff .webp .heic .svg .ico": "It is a picture, not text.",
        ".mp3 .wav .m4a .flac .ogg .mp4 .mov .avi .mkv .webm": "It is sound or video, not text.",
        ".css .js .woff .woff2 .ttf .otf": "It is a web page's style, script or font, not text.",
        ".doc .pages": "This format cannot be read. Save it as DOCX or plain text.",
        ".ppt .key": "This format cannot be read. Save it as PPTX or PDF.",
        ".xlsb .numbers": "This format cannot be read. Save it as XLSX or CSV.",
        ".7z .rar .zst": "This kind of archive cannot be opened. Use zip.",
        ".semantics": "It is a Semantics Lab model file. Open it with semantics.load.",
    }.items()
    for suffix in suffixes.split()
}
SYSTEM_FILE = re.compile(r"(^|/)(\.[^./]|~\$|__macosx(/|$)|(thumbs\.db|desktop\.ini)$)", re.I)
DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)
CHUNK = 1 << 22
HELD_UNCHECKED = 128_000_000  # bytes of a compressed file kept before its size is known

ENCLOSURE = re.compile(r"/(read_?me|licen[cs]e|copying)[^/]*$|\.(json|md|pdf|html?|py|npy)$", re.I)


class File(NamedTuple):
    """An upload, or a file in a folder or archive. The name's extension gives the format."""

    name: str
    data: bytes


class TooLarge(InputError):
    """The input is past a limit. This stops the whole reading, not just one file."""


Source = str | os.PathLike[str] | File


class Member(NamedTuple):
    """A file that has been found but not read."""

    name: str
    size: int  # as it is stored
    stored: Callable[[], Any]  # opens it
    decompress: Callable[..., Any] | None = None

    @contextmanager
    def open(self) -> Iterator[tuple[Any, Callable[[], float]]]:
        """The unpacked file, and a function that gives the share of it that has been read."""
        with _explained(), self.stored() as raw:
            yield self.decompress(raw) if self.decompress else raw, lambda: raw.tell() / self.size

    def read(self, most: int, used: int = 0, progress: Progress = silent) -> bytes:
        """Compressed files state no reliable size, so a large one is measured before it is kept."""
        check_size(used + self.size, most)
        with self.open() as (file, done):
            if not self.decompress:
                return file.read(self.size)
            kept, size = io.BytesIO(), 0
            while chunk := file.read(CHUNK):
                progress(done(), "Unpacking")
                check_size(used + (size := size + len(chunk)), most)
                if size <= HELD_UNCHECKED:
                    kept.write(chunk)
            file.seek(kept.tell())
            while chunk := file.read(CHUNK):
                progress(kept.tell() / size, "Unpacking")
                kept.write(chunk)
            return kept.getvalue()


@dataclass
class Unpacker:
    """Finds `members`, the names of skipped `system` files, and `failed` (name, cause) pairs."""

    most: int = limits.TEXT_BYTES  # bytes of archives that are held in memory
    progress: Progress = silent
    members: list[Member] = field(default_factory=list)
    system: list[str] = field(default_factory=list)
    failed: list[tuple[str, str]] = field(default_factory=list)
    held: int = 0

    def add(self, sources: Iterable[Source]) -> None:
        for source in sources:
            if isinstance(source, File):
                found = [Member(source.name, len(source.data), partial(io.BytesIO, source.data))]
            else:
                found = self._on_disk(Path(source).expanduser())
            self._take(found, depth=0)

    def _on_disk(self, path: Path) -> list[Member]:
        if not path.exists():
            raise InputError(f"There is no file or folder “{path}”. Check the path.")
        files = {} if path.is_dir() else {path.name: path}
        for folder, inner, names in os.walk(path):
            self.progress(0, "Listing files")
            self.system += [name for name in inner if SYSTEM_FILE.search(name)]
            inner[:] = [name for name in inner if not SYSTEM_FILE.search(name)]
            self._count(len(files) + len(names))
            found = filter(Path.is_file, (Path(folder, name) for name in names))
            files |= {file.relative_to(path).as_posix(): file for file in found}
        return [Member(n, f.stat().st_size, partial(f.open, "rb")) for n, f in files.items()]

    def _take(self, members: list[Member], depth: int) -> None:
        self._count(len(members))
        for member in sorted(members, key=lambda member: natural_order(member.name)):
            self.progress(0, "Opening files")
            if SYSTEM_FILE.search(member.name):
                self.system.append(member.name)
            elif cause := UNREADABLE.get(suffix_of(member.name)):
                self.failed.append((member.name, cause))
            else:
                try:
                    with contained(), _explained():
                        self._look_into(member, depth)
                except TooLarge:
                    raise
                except InputError as error:
                    self.failed.append((member.name, str(error)))

    def _look_into(self, member: Member, depth: int) -> None:
        """Archives are known by their first bytes, whatever their names."""
        with member.open() as (file, _):
            start, suffix = file.read(262), suffix_of(member.name)
        if not member.decompress and start.startswith(tuple(COMPRESSED)):
            opener = next(COMPRESSED[magic] for magic in COMPRESSED if start.startswith(magic))
            name = re.sub(r"(?i)\.(gz|bz2|xz)$", "", member.name.strip())
            return self._look_into(member._replace(name=name, decompress=opener), depth)
        zipped = start.startswith(b"PK\3\4") and suffix not in {*ZIPPED_DOCUMENTS, ".xls", ".csv"}
        if not zipped and start[257:] != b"ustar" and suffix not in (".zip", ".tar", ".tgz"):
            return self.members.append(member)
        if depth >= limits.ARCHIVE_DEPTH:
            raise InputError(
                f"It is inside {limits.ARCHIVE_DEPTH} other archives, the limit. Unpack it first."
            )
        if depth == 0 and member.size > HELD_UNCHECKED and not member.decompress:
            archive = member.stored()  # stays on disk
        else:
            archive = io.BytesIO(data := member.read(self.most, self.held, self.progress))
            self.held += len(data)
        inside = _in_zip(archive) if zipped or suffix == ".zip" else self._in_tar(archive)
        self._take([m._replace(name=f"{member.name}/{m.name}") for m in inside], depth + 1)

    def _in_tar(self, file: Any) -> Iterator[Member]:
        archive = tarfile.TarFile(fileobj=file)
        for seen, info in enumerate(archive):
            self._count(seen)
            if info.isfile():
                name = info.name.removeprefix("./")
                yield Member(name, info.size, partial(archive.extractfile, info))

    def _count(self, more: int) -> None:
        if len(self.members) + len(self.failed) + more > limits.FILES:
            raise TooLarge(
                f"There are more than {limits.FILES:,} files, the limit. "
                "Use fewer, or put the texts in the rows of one table."
            )


def parts_of(data: bytes, most: int) -> dict[str, Member]:
    """The files in a document that is really a zip, such as DOCX."""
    parts = {part.name: part for part in _in_zip(io.BytesIO(data))}
    check_size(sum(part.size for part in parts.values()), most)
    return parts


def check_size(size: int, most: int) -> None:
    if size > most:
        raise TooLarge(
            f"This is more than {most / 1e6:,.0f} MB of text after unpacking, the limit. "
            "Use a part of it."
        )


def suffix_of(name: str) -> str:
    return os.path.splitext(name.strip())[1].lower()  # noqa: PTH122 (pathlib is slow)


def natural_order(name: str) -> str:
    """Chapter 2 comes before chapter 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name.casefold())


def _in_zip(file: Any) -> Iterator[Member]:
    import chardet

    archive = zipfile.ZipFile(file)
    for info in archive.infolist():
        name = info.filename.replace("\\", "/")
        if not info.flag_bits & 0x800 and not name.isascii():  # macOS writes UTF-8 unflagged
            raw = name.encode("cp437", "replace")
            found = chardet.detect(raw, include_encodings=["utf-8", "cp437"])
            name = raw.decode(found["encoding"] or "cp437", "replace")
        if not name.endswith("/"):
            name = unicodedata.normalize("NFC", name)
            yield Member(name, info.file_size, partial(_open_zipped, archive, info))


def _open_zipped(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Any:
    if info.flag_bits & 1:
        raise InputError("It is locked with a password. Unpack it first.")
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile puts no bound on what the other methods unpack to.
        raise InputError("It is compressed by an unusual method. Zip it again with the defaults.")
    return archive.open(info)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except PermissionError:
        raise InputError("You have no permission to read it.") from None
    except (*DAMAGE, NotImplementedError, ValueError):
        raise InputError("It is damaged or incomplete. Get a fresh copy.") from None


@contextmanager
def contained() -> Iterator[None]:
    """Whatever a reader raises becomes an InputError, so that the other files are still read."""
    try:
        with explaining():
            yield
    except (InputError, Cancelled):
        raise
    except BaseException as error:
        kind = type(error).__name__
        if not isinstance(error, Exception) and kind != "PanicException":  # as Rust code raises
            raise  # such as Ctrl+C
        raise InputError(f"Reading it failed ({kind}). Save it again, or as plain text.") from error


def as_list(source: Source | Iterable[Source]) -> list[Source]:
    return [source] if isinstance(source, str | os.PathLike | File) else list(source)


def find_files(sources: Iterable[Source], member: str | None = None) -> list[Member]:
    """The files that hold data, without a download's README; or just the one named `member`."""
    found = Unpacker()
    found.add(sources)
    if not found.members:
        name, cause = found.failed[0] if found.failed else ("The folder", "It is empty.")
        raise InputError(f"“{name}” could not be read. {cause}")
    if member is None:
        return [m for m in found.members if not ENCLOSURE.search(m.name)] or found.members
    wanted = re.sub(r"(?i)\.(gz|bz2|xz)$", "", f"/{member}")
    if not (named := [m for m in found.members if f"/{m.name}".endswith(wanted)]):
        raise which_file(found.members)
    return named[:1]


def one_file(source: Source, most: int, member: str | None = None) -> File:
    first, *others = found = find_files([source], member)
    if others:
        raise which_file(found)
    with naming(first.name):
        return File(PurePosixPath(first.name).name, first.read(most))


def which_file(members: list[Member]) -> Unclear:
    names = {m.name.split("/", 1)[-1]: m.size for m in members[:100]}
    return Unclear(
        f"Choose one of its files: {', '.join(list(names)[:10])}.",
        {"member": {name: f"{name} ({size / 1e6:,.1f} MB)" for name, size in names.items()}},
    )
