"""The files behind a corpus, kept in the workspace so that it can be read again.

An upload is stored as one archive, under WAITING until it has been read, and then with its corpus.
Tables of metadata are stored beside them, as they came. The corpus's options name those tables, and
all its other files are archives.
"""

import hashlib
import io
import zipfile
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any, cast

import numpy as np

import semantics
from semantics.corpus import overview
from semantics.corpus.corpus import Corpus
from semantics.corpus.edits import carried, unmatched, with_edits
from semantics.corpus.filters import columns_of
from semantics.corpus.samples import sample_corpus
from semantics.errors import InputError
from semantics.files.metadata import Edits, sheets_of
from semantics.files.unpack import File
from semantics.limits import Limits
from semantics.progress import Progress, part
from semantics.space import Extras, Space
from server import filters
from server.jobs import queue
from server.store import StoredFile
from server.workspace import Workspace

WAITING, WAITING_SHEET = "upload", "sheet"  # kinds of stored file
# And a corpus's key: empty files that say that it got a model unasked, and name that model.
_FIRST_MODEL = "first-model-"
_EARLIER = "earlier-"  # and a corpus's key: empty files, named by the keys that it replaced


def store(workspace: Workspace, files: list[File]) -> StoredFile:
    """Its name is a digest, a slash and a label. The same upload twice is stored once."""
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for number, (name, data) in enumerate(files):
            archive.writestr(zipfile.ZipInfo(f"{number}/{name}"), data)
    label = files[0].name[-80:]
    if len(files) > 1:
        label += f" and {len(files) - 1:,} more"
    digest = hashlib.sha256(packed.getbuffer()).hexdigest()[:16]
    return workspace.files.put(WAITING, f"{digest}/{label}", packed.getvalue())


def store_sheet(workspace: Workspace, corpus: Corpus, sheet: File) -> StoredFile:
    """If the corpus has another table of this name, the new one gets a number."""
    taken = {file.name: file for file in files_of(workspace, corpus)}
    path, number = PurePosixPath(sheet.name), 1
    name = path.name
    while name in taken and taken[name].read() != sheet.data:
        number += 1
        name = f"{path.stem} ({number}){path.suffix}"
    return workspace.files.put(WAITING_SHEET, name, sheet.data)


def files_of(workspace: Workspace, corpus: Corpus) -> list[StoredFile]:
    kind = _kind(filters.whole_key(corpus.key))
    return [file for file in workspace.files.list() if file.kind == kind]


def as_uploaded(workspace: Workspace, corpus: Corpus) -> list[File]:
    """The files that the corpus's code snippet reads, its tables of metadata included."""
    stored = [File(file.name, file.read()) for file in files_of(workspace, corpus)]
    sheets = sheets_of(options_of(corpus))
    return [f for file in stored for f in ([file] if file.name in sheets else _unpacked(file.data))]


def from_the_start(corpus: Corpus, files: list[StoredFile]) -> bool:
    """Whether it is read again from its source, and not merely from its own sentences."""
    sheets = sheets_of(options_of(corpus))
    return "sample" in corpus.source or any(file.name not in sheets for file in files)


def options_of(corpus: Corpus) -> dict[str, Any]:
    """What was chosen for it. A language that was detected is no choice."""
    chosen = corpus.source.get("options", {}) | corpus.options.changed()
    if corpus.source.get("read") and "boilerplate" not in corpus.source:
        # It was stored by a version that did not look for these, and must not change unasked.
        chosen = {"keep_boilerplate": True, "drop_speakers": False} | chosen
    chosen["language"] = corpus.source.get("language", corpus.options.language)
    return {name: value for name, value in chosen.items() if value is not None}


def read(
    files: list[File],
    options: dict[str, Any],
    old: Corpus | None,
    name: str,
    progress: Progress,
    limits: Limits,
    **answers: Any,
) -> Corpus:
    """The corpus of these stored files or, if they hold no text, of `old`'s text.

    `answers` are further options, which the visitor gave when asked about an unclear file.
    """
    from semantics.corpus.read import read_corpus, reread  # loads every reader

    options = options | answers
    stored, edits = dict(files), options.pop("edits", {})
    sheets = [File(name, stored.pop(name)) for name in sheets_of(options) if name in stored]
    options["metadata"] = sheets
    if stored:
        uploads = [file for data in stored.values() for file in _unpacked(data)]
        corpus = read_corpus(uploads, progress=progress, limits=limits, **options)
    elif old is None:
        raise InputError("The files were deleted. Add them again.")
    elif sample := old.source.get("sample"):
        corpus = sample_corpus(sample, progress=progress, **options)
        for chosen in old.source.get("filters", []):  # the text of a model that was built from some
            corpus = corpus.where(columns_of(chosen), containing=chosen["containing"])
    else:  # its metadata holds the earlier tables and edits already
        options["metadata"] = [s for s in sheets if s.name not in sheets_of(options_of(old))]
        corpus, edits = reread(old, progress=progress, **options), {}
    if edits:
        if old and _split(old) != _split(corpus):
            edits, notes = carried(old, corpus)
        else:
            notes = unmatched(corpus, edits)
        corpus = with_edits(corpus, edits)
        corpus.notes = notes + corpus.notes
    corpus.name = name or corpus.name
    return corpus


def _split(corpus: Corpus) -> tuple[Any, ...]:
    options = options_of(corpus)
    return corpus.source.get("split"), options.get("split"), options.get("passage_words")


def preview(
    files: list[File],
    options: dict[str, Any],
    old: Corpus,
    progress: Progress,
    limits: Limits,
) -> tuple[overview.Changes, list[str]]:
    """What reading it again would change, and the new notes."""
    new = read(files, options, old, "", progress, limits)
    return overview.changes(old, new), [note for note in new.notes if note not in old.notes]


def keep(
    old_key: str | None, files: list[StoredFile], workspace: Workspace, new: Corpus
) -> list[str]:
    """Store a corpus with its files. It replaces the visitor's own `old_key`, unless a model or a
    build needs that one's words, or it has no files and so is the only copy of its text.
    """
    with workspace.lock:
        if old_key and latest(workspace, old_key) != old_key:
            raise InputError("The corpus was changed in the meantime. Make this change again.")
        return [_keep(old_key, files, workspace, new)]


def save_edits(workspace: Workspace, corpus: Corpus, edits: Edits) -> str:
    """Change these cells in the newest version of a corpus, and no others. Returns its new key."""
    with workspace.lock:
        if (key := filters.whole_key(corpus.key)) != corpus.key:  # no row that is filtered is lost
            key, name = latest(workspace, key), key.removeprefix("sample-")
            corpus = sample_corpus(name) if key.startswith("sample-") else workspace.corpus(key)
        key = latest(workspace, corpus.key)
        own = any(entry.key == key and not entry.shared for entry in workspace.corpora())
        corpus = workspace.corpus(key) if own else corpus
        new = with_edits(corpus, edits)
        return _keep(key if own else None, files_of(workspace, corpus), workspace, new)


def first_model(corpus: Corpus, progress: Progress, limits: Limits) -> Space | None:
    """With its map. Nobody asked for it, so a text that gives no vectors is no error."""
    from semantics.analysis.maps.layout import lay_out
    from semantics.models.methods import FOR_A_FIRST_LOOK

    with suppress(InputError):
        space = semantics.build(
            corpus, FOR_A_FIRST_LOOK, progress=part(progress, 0, 0.5), limits=limits
        )
        with suppress(InputError):  # the map's own view says why there is none
            space.extras |= cast(Extras, lay_out(space, progress=part(progress, 0.5, 1)))
        return space
    return None


def claim_first_build(workspace: Workspace, key: str) -> bool:
    """True once for each corpus, so that a model that was deleted or canceled stays so."""
    with workspace.lock:
        if workspace.files.get(_FIRST_MODEL + key, "started"):
            return False
        workspace.files.put(_FIRST_MODEL + key, "started", b"")
        return True


def keep_first_model(key: str, workspace: Workspace, space: Space | None) -> list[str]:
    """Nobody asked for this model, so it is built anew when the words of its corpus change."""
    keys = workspace.keep(space)
    for entry in workspace.models():
        if entry.key in keys:
            workspace.files.put(_FIRST_MODEL + key, f"{entry.key} {entry.name}", b"")
    return keys


def latest(workspace: Workspace, key: str) -> str:
    """The key of the corpus that has taken this one's place, or else its own."""
    keys = [entry.key for entry in workspace.corpora()]
    if key in keys:
        return key
    return next((new for new in keys if workspace.files.get(_EARLIER + new, key)), key)


def _keep(old_key: str | None, files: list[StoredFile], workspace: Workspace, new: Corpus) -> str:
    old = workspace.corpus(old_key) if old_key else None  # raises if it was deleted meanwhile
    same = old is not None and _same_tokens(old, new)
    models = [entry for entry in workspace.models() if entry.about.get("corpus") == old_key]
    first = {file.name for file in workspace.files.list(_FIRST_MODEL + (old_key or ""))}
    modeled = any(f"{entry.key} {entry.name}" not in first for entry in models)  # or renamed
    needed = not same and (modeled or not from_the_start(new, files))
    stays = old is not None and (needed or queue().is_using(workspace.owner, old.key))
    if old and not same and _same_request(old, new):  # an update has changed a reader
        new.notes.insert(
            0,
            "The files were read again, and this version reads them differently. Before, there "
            f"were {len(old.ids):,} words in {len(old.metadata):,} documents.",
        )
    if old and same and new.parse is None:
        new.parse = old.parse
    key = workspace.add_corpus(new)
    for file in files:
        if stays and file.kind not in (WAITING, WAITING_SHEET):
            workspace.files.put(_kind(key), file.name, file.read())
        else:
            workspace.files.move(file, _kind(key))
    if old and not stays:
        workspace.files.delete(_kind(old.key))
        if not same:
            workspace.files.delete(_FIRST_MODEL + old.key)
            for entry in models:
                workspace.delete(entry.key)
        workspace.files.put(_EARLIER + key, old.key, b"")
        workspace.replace_corpus(old.key, new)
    return key


def _same_request(old: Corpus, new: Corpus) -> bool:
    """Whether the same files were read under the same options, apart from their metadata."""
    before, after = (
        (corpus.source.get("files"), options_of(corpus) | {"metadata": None, "edits": None})
        for corpus in (old, new)
    )
    return before == after


def _same_tokens(old: Corpus, new: Corpus) -> bool:
    arrays = ("ids", "sentence_starts", "document_starts")
    return old.words == new.words and all(
        np.array_equal(getattr(old, name), getattr(new, name)) for name in arrays
    )


def _kind(key: str) -> str:
    return f"original-{key}"


def _unpacked(data: bytes) -> list[File]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return [File(i.filename.partition("/")[2], archive.read(i)) for i in archive.infolist()]
    except zipfile.BadZipFile:
        raise InputError("The stored copy of the files is damaged. Upload them again.") from None
