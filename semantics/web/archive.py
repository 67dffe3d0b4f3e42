"""A whole workspace as one file, to open in another browser. docs/storage.md gives the layout.

data = pack(workspace)
keep(upload, other, unpack(File(name, data)))  # as a job, since anyone may write one
"""

import hashlib
import io
import re
import shutil
import zipfile
from typing import Any, NamedTuple

from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.files.unpack import File
from semantics.space import Space
from semantics.storage import model_file
from semantics.storage.parts import Reader, Writer, require
from semantics.web import kept, transit
from semantics.web.hosting import MB, hosting
from semantics.web.store import DIGEST, KIND, NewFile, StoredFile
from semantics.web.workspace import MOST_ENTRIES, Workspace

FORMAT, VERSION, SUFFIX = "semantics-lab-workspace", 1, ".semantics-work"
UPLOAD = "workspace"  # the kind of stored file under which one waits to be opened
_PRIVATE = (kept.KIND, UPLOAD)  # a job's record names code to run, so none may come from outside
_MOST_FILES = 20_000


class Contents(NamedTuple):
    things: list[Space | Corpus]  # oldest first
    files: list[NewFile]
    shared_texts: dict[str, str]  # the library's corpus, for each model that was built from one


def pack(workspace: Workspace) -> bytes:
    if (size := workspace.bytes_used) > hosting().memory_mb * MB:
        raise InputError(
            f"Your work takes {size / MB:,.0f} MB, and one download may have "
            f"{hosting().memory_mb:,} MB. Download the largest models, and delete them here."
        )
    entries = [e for e in [*workspace.models(), *workspace.corpora()] if not e.shared][::-1]
    files = [file for file in workspace.files.list() if file.kind not in _PRIVATE]
    packed = io.BytesIO()
    with transit.making(size), zipfile.ZipFile(packed, "w") as archive:
        writer = Writer(archive)
        manifest = {
            "format": FORMAT,
            "version": VERSION,
            "things": [[e.key, e.kind, e.name, e.about["corpus"]] for e in entries],
            "files": [[file.kind, file.name] for file in files],
        }
        writer.json("workspace", manifest)
        for number, entry in enumerate(entries):
            with entry.path.open("rb") as source, writer.open(f"things/{number}") as member:
                shutil.copyfileobj(source, member)
        for number, file in enumerate(files):
            with writer.open(f"files/{number}") as member:
                member.write(file.read())
    return packed.getvalue()


def unpack(file: File) -> Contents:
    """Everything in the file, checked. No name in it is used as a path."""
    try:
        reader = Reader(zipfile.ZipFile(io.BytesIO(file.data)), len(file.data))
        manifest = reader.json("workspace.json")
        require(manifest["format"] == FORMAT, "another format")
        if manifest["version"] > VERSION:
            raise InputError("This file is from a newer Semantics Lab. Upgrade to open it.")
        require(len(manifest["things"]) <= MOST_ENTRIES, "too many models")
        require(len(manifest["files"]) <= _MOST_FILES, "too many files")
        return _contents(reader, manifest)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # zipfile and json each have their own
        raise InputError(
            f"“{file.name}” is not a whole workspace file ({SUFFIX}). Download it again."
        ) from error


def keep(upload: StoredFile, workspace: Workspace, contents: Contents) -> list[str]:
    """Add the contents to what is there. Nothing is replaced, and nothing is added twice."""
    workspace.files.delete(upload.kind, upload.name)
    workspace.check_disk(upload.size)
    shared = {entry.key: entry for entry in workspace.corpora() if entry.shared}
    for thing in contents.things:
        if isinstance(thing, Space) and (text := shared.get(contents.shared_texts[thing.key])):
            same = text.about["words"] == thing.recipe.get("corpus", {}).get("words")
            thing.corpus = workspace.corpus(text.key) if same else None
    keys = workspace.keep(contents.things)
    for file in contents.files:
        workspace.files.add(*file)
    return keys[-1:]


def _contents(reader: Reader, manifest: dict[str, Any]) -> Contents:
    things: dict[str, Any] = {}
    shared_texts = {}
    for number, (key, kind, name, text) in enumerate(manifest["things"]):
        data = reader.open(f"things/{number}")[0].read()
        load = model_file.load_corpus if kind == "corpus" else model_file.load
        thing = things[key] = load(io.BytesIO(data))
        # Results are cached by key for all visitors, so a file may not choose its own.
        thing.key, thing.name = hashlib.sha256(data).hexdigest()[:32], str(name)
        if isinstance(thing, Space):
            thing.corpus = things[text] if isinstance(things.get(text), Corpus) else None
            shared_texts[thing.key] = str(text)

    def renamed(data: bytes) -> bytes:
        return re.sub(DIGEST.encode(), lambda key: new_keys.get(key[0], key[0]), data)

    new_keys = {old.encode(): thing.key.encode() for old, thing in things.items()}
    files = []
    for number, (kind, name) in enumerate(manifest["files"]):
        require(KIND.fullmatch(kind) and kind not in _PRIVATE, "a file of no known kind")
        data = reader.open(f"files/{number}")[0].read()
        kind = renamed(kind.encode()).decode()
        files.append(NewFile(kind, str(name), renamed(data) if kind == "report" else data))
    return Contents(list(things.values()), files, shared_texts)
