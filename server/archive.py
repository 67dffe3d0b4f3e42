"""A whole workspace as one file, to open in another browser. docs/storage.md gives the layout.

data = pack(workspace)
keep(upload, other, unpack(File(name, data)))  # as a job, since anyone may write one
"""

import dataclasses
import hashlib
import io
import json
import re
import shutil
import zipfile
from collections import defaultdict
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.files.unpack import File
from semantics.space import Space
from semantics.storage import model_file
from semantics.storage.atomic import Target
from semantics.storage.parts import Writer, require
from semantics.storage.sharing import shared_recipe
from server import job_records, large_files
from server.hosting import MB, hosting
from server.report import hand_ins, outline
from server.store import DIGEST, KIND, NewFile, StoredFile
from server.workspace import MOST_ENTRIES, Entry, Workspace

FORMAT, VERSION, SUFFIX = "semantics-lab-workspace", 1, ".semantics-work"
UPLOAD = "workspace"  # the kind of stored file under which one waits to be opened
# These neither leave nor enter: a job's record names code to run, and hand-ins are others' work.
_PRIVATE = (job_records.KIND, UPLOAD, hand_ins.KIND)
_MANIFEST = "workspace.json"
_MOST_FILES = 20_000


class Packed(NamedTuple):
    thing: Space | Corpus
    size: int
    fingerprint: str
    text: str  # a model's corpus: a key in the file, or in the library


class Contents(NamedTuple):
    things: dict[str, Packed]  # by their keys in the file, corpora first
    files: list[NewFile]


def pack(workspace: Workspace) -> bytes:
    if (size := workspace.bytes_used) > hosting().memory_mb * MB:
        raise InputError(
            f"Your work takes {size / MB:,.0f} MB, and one download may have "
            f"{hosting().memory_mb:,} MB. Download the largest models, and delete them here."
        )
    packed = io.BytesIO()
    with large_files.making(size), workspace.lock, workspace.files.lock:
        entries = _own(workspace)[::-1]
        files = [file for file in workspace.files.list() if file.kind not in _PRIVATE]
        manifest = {
            "format": FORMAT,
            "version": VERSION,
            "things": [[e.key, e.kind, e.name, e.about["corpus"]] for e in entries],
            "files": [[file.kind, file.name] for file in files],
        }
        with zipfile.ZipFile(packed, "w") as archive:
            writer = Writer(archive)
            writer.json("workspace", manifest)
            for number, entry in enumerate(entries):
                with entry.path.open("rb") as source, writer.open(f"things/{number}") as member:
                    if entry.kind == "model" and not entry.about["corpus"]:
                        member.write(_without_rows(model_file.load(source)))
                    else:
                        shutil.copyfileobj(source, member)
            for number, file in enumerate(files):
                with writer.open(f"files/{number}") as member:
                    member.write(file.read())
    return packed.getvalue()


def unpack(file: File) -> Contents:
    """Everything in the file, checked. No name in it is used as a path."""
    try:
        members = _members(file.data)
        if _MANIFEST not in members:  # the file itself may have been put in a ZIP
            [inner] = [data for name, data in members.items() if name.endswith(SUFFIX)]
            members = _members(inner)
        manifest = json.loads(members[_MANIFEST])
        require(manifest["format"] == FORMAT, "another format")
        if manifest["version"] > VERSION:
            raise InputError("This file is from a newer Semantics Lab. Upgrade to open it.")
        require(len(manifest["things"]) <= MOST_ENTRIES, "too many models")
        require(len(manifest["files"]) <= _MOST_FILES, "too many files")
        return _contents(members, manifest)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # zipfile and json each have their own
        raise InputError(
            f"“{file.name}” is not a whole workspace file ({SUFFIX}). Download it again."
        ) from error


def keep(upload: StoredFile, workspace: Workspace, contents: Contents) -> list[str]:
    """Merge the contents with what is there. Nothing is replaced, and nothing is added twice.

    The upload is deleted last, so an import that was interrupted can be run again.
    """
    with workspace.lock, workspace.files.consuming(upload):
        present = _present(workspace, contents.things)
        keys = {old: present.get(old, packed.thing.key) for old, packed in contents.things.items()}
        files = _new_files(workspace, contents.files, keys)
        new = [packed for old, packed in contents.things.items() if old not in present]
        workspace.check_disk(sum(p.size for p in new) + sum(len(file.data) for file in files))
        for old, packed in contents.things.items():
            packed.thing.key = keys[old]
            _keep_thing(workspace, packed, keys.get(packed.text, packed.text), old in present)
        # The outline comes last, so that it never lists a view that is not there yet.
        with workspace.files.lock:
            for file in sorted(files, key=lambda file: file.name.endswith(outline.OUTLINE)):
                workspace.files.add(*file)
        outline.Report.open(workspace.files)  # joins the outlines
    return list(keys.values())[-1:]


def _own(workspace: Workspace) -> list[Entry]:
    return [entry for entry in [*workspace.models(), *workspace.corpora()] if not entry.shared]


def _members(data: bytes) -> dict[str, bytes]:
    """Some browsers unzip a download, so it may come back compressed and inside a folder."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    infos = [info for info in archive.infolist() if not info.filename.startswith("__MACOSX/")]
    if sum(info.file_size for info in infos) > max(len(data), hosting().memory_mb * MB):
        raise InputError(
            f"Unpacked, this file is over the {hosting().memory_mb:,} MB that a workspace file "
            "may have. Delete the largest models where you made it. Download it again there."
        )
    plain = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # other methods read without a bound
    require(all(info.compress_type in plain for info in infos), "an unusual compression")
    manifests = [info.filename for info in infos if PurePosixPath(info.filename).name == _MANIFEST]
    folder = manifests[0].removesuffix(_MANIFEST) if manifests else ""
    members = {}
    for info in infos:
        content = archive.open(info).read(info.file_size + 1)  # reaching its end checks the CRC
        members[info.filename.removeprefix(folder)] = content
    return members


def _contents(members: dict[str, bytes], manifest: dict[str, Any]) -> Contents:
    things = {}
    for number, (key, kind, name, text) in enumerate(manifest["things"]):
        data = members.pop(f"things/{number}")
        thing = _load(kind, io.BytesIO(data))
        # Results are cached by key for all visitors, so a file may not choose its own.
        thing.key, thing.name = hashlib.sha256(data).hexdigest()[:32], str(name)
        things[str(key)] = Packed(thing, len(data), _fingerprint(thing), str(text))
    files = []
    for number, (kind, name) in enumerate(manifest["files"]):
        require(KIND.fullmatch(kind) and kind not in _PRIVATE, "a file of no known kind")
        files.append(NewFile(kind, str(name), members[f"files/{number}"]))
    return Contents(things, files)


def _load(kind: str, source: Target) -> Space | Corpus:
    return model_file.load_corpus(source) if kind == "corpus" else model_file.load(source)


def _without_rows(space: Space) -> bytes:
    """The model as a file. Recipes from version 2.0 quote their text, even after it is deleted."""
    recipe = shared_recipe(space.recipe, named=True)
    model_file.save(dataclasses.replace(space, recipe=recipe), file := io.BytesIO())
    return file.getvalue()


def _fingerprint(thing: Space | Corpus) -> str:
    """A digest of its content, without its name and what it gains in use: a map, or a parse."""
    if isinstance(thing, Space):
        data = _without_rows(dataclasses.replace(thing, name="", extras={}))
        return hashlib.sha256(data).hexdigest()
    model_file.save_corpus(dataclasses.replace(thing, name="", parse=None), file := io.BytesIO())
    return hashlib.sha256(file.getbuffer()).hexdigest()


def _present(workspace: Workspace, things: dict[str, Packed]) -> dict[str, str]:
    """For each thing that the workspace has already: its key in the file, and its key here."""
    sizes = {model_file.summary(packed.thing)["words"] for packed in things.values()}
    ours: dict[str, list[str]] = defaultdict(list)
    for entry in _own(workspace):
        if entry.about["words"] in sizes:
            with suppress(model_file.DamagedError):
                ours[_fingerprint(_load(entry.kind, entry.path))].append(entry.key)
    # Both sides are matched oldest first and one to one, so a copy made on purpose stays a copy.
    return {old: ours[p.fingerprint].pop() for old, p in things.items() if ours[p.fingerprint]}


def _keep_thing(workspace: Workspace, packed: Packed, text: str, present: bool) -> None:
    thing = packed.thing
    if isinstance(thing, Corpus):
        workspace.add_corpus(thing)  # one that is present may still gain its parse
        return
    thing.corpus = None
    if entry := workspace.find(text, "corpus"):
        # This server's library may have another text under the same key.
        words = thing.recipe.get("corpus", {}).get("words")
        if not entry.shared or entry.about["words"] == words:
            thing.corpus = workspace.corpus(text)
    if not present:
        workspace.add_model(thing)
    elif thing.corpus is not None:
        workspace.link(thing.key, thing.corpus)


def _new_files(workspace: Workspace, files: list[NewFile], keys: dict[str, str]) -> list[NewFile]:
    """The files, with this workspace's keys for models and corpora, but for those it has."""

    def renamed(text: str) -> str:
        return re.sub(DIGEST, lambda key: keys.get(key[0], key[0]), text)

    # If the same text was uploaded in both places, a second set of its files would double it.
    names: dict[str, set[str]] = defaultdict(set)
    for file in files:
        names[renamed(file.kind)].add(file.name)
    uploaded_here = {
        kind
        for kind in names
        if kind.startswith("original-")
        and any(file.name not in names[kind] for file in workspace.files.list(kind))
    }
    new = []
    for kind, name, data in files:
        if (kind := renamed(kind)) in uploaded_here:
            continue
        same = workspace.files.get(kind, name)
        if kind == outline.KIND:
            if same and not name.endswith(outline.OUTLINE):
                continue  # a view never changes
            data = renamed(data.decode("latin-1")).encode("latin-1")
        elif same and same.size == len(data) and same.read() == data:
            continue
        new.append(NewFile(kind, name, data))
    return new
