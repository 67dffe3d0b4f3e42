"""The file to read, for readers that take one: a download often holds several."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from semantics.errors import InputError
from semantics.files.unclear import Unclear, naming
from semantics.files.unpack import File, Member, Source, Unpacker

ENCLOSURE = re.compile(r"/(read_?me|licen[cs]e|copying)[^/]*$|\.(json|md|pdf|html?|py|npy)$", re.I)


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
