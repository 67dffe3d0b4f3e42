"""The model file: a model with its recipe, a corpus, or both. docs/storage.md gives the layout.

A file may come from anyone, and compiled loops trust their indexes, so reading checks everything.
"""

import math
import os
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, cast, get_origin, get_type_hints

import numpy as np

from semantics import limits
from semantics.corpus.corpus import Corpus, Origin
from semantics.corpus.tokens import TokenOptions
from semantics.errors import InputError
from semantics.paths import DATA
from semantics.space import Extras, Recipe, Space
from semantics.storage import sharing
from semantics.storage.atomic import Target, writing
from semantics.storage.parts import Reader, Writer, require

FORMAT, VERSION, SUFFIX = "semantics-lab", 3, ".semantics"
READY_MADE = DATA / "models"
DEFAULT_MODEL = "wikipedia-skipgram"

Manifest = dict[str, Any]

_JSON_TYPES: dict[Any, Any] = {float: int | float, Recipe: dict}


class DamagedError(InputError):
    """The file is not a whole model file."""


def save(space: Space, path: Target, *, corpus: bool = False, small: bool = False) -> None:
    """With `corpus`, the file holds the text too. `small` rounds dense vectors to 8 bits."""
    _write(path, space, space.corpus if corpus else None, small)


def share(space: Space, path: Target, *, corpus: bool = False, metadata: bool = False) -> None:
    """Write a file for others. It holds what `sharing` lists, and the text or items' columns only
    if they are asked for.
    """
    if corpus and space.corpus is not None:
        save(sharing.with_text(space, space.corpus), path, corpus=True)
    else:
        save(sharing.without_text(space, metadata), path)


def save_corpus(corpus: Corpus, path: Target) -> None:
    _write(path, None, corpus, False)


def load(path: Target, *, corpus: bool = True) -> Space:
    """The model in a file, with its corpus if the file has one and `corpus` is left on."""
    with _opened(path) as (reader, manifest):
        if not manifest.get("model"):
            raise InputError("This file holds a corpus but no model. Choose a model file.")
        space = _read_model(reader, manifest["model"])
        if not space.name and isinstance(path, str | os.PathLike):
            space.name = Path(path).stem
        if corpus and manifest.get("corpus"):
            space.corpus = _read_corpus(reader, manifest["corpus"])
        return space


def load_corpus(path: Target) -> Corpus:
    with _opened(path) as (reader, manifest):
        return _read_corpus(reader, manifest["corpus"])


def peek(path: Target) -> dict[str, dict[str, Any]]:
    """The name and size of the file's "model" and "corpus", without reading them."""
    with _opened(path, newest=math.inf) as (_, manifest):
        kinds = [kind for kind in ("model", "corpus") if manifest.get(kind)]
        found = {k: {**manifest[k]["about"], "name": str(manifest[k]["name"])} for k in kinds}
        if "model" in found:
            text = manifest["model"]["recipe"].get("corpus", {})
            found["model"]["corpus_words"] = text.get("words")
        return found


def ready_made(name: str = DEFAULT_MODEL) -> Space:
    """One of the models that come with the app."""
    files = {path.stem: path for path in sorted(READY_MADE.glob(f"*{SUFFIX}"))}
    if name not in files:
        raise InputError(f"There is no ready-made model “{name}”. Use one of: {', '.join(files)}.")
    return load(files[name])


def summary(thing: Space | Corpus) -> dict[str, Any]:
    if isinstance(thing, Corpus):
        sizes = {"documents": len(thing.metadata), "words": len(thing.ids)}
        return sizes | {"vocabulary": len(thing.words), "parsed": thing.parse is not None}
    words, dimensions = thing.vectors.shape
    method = thing.recipe.get("method", "")
    return {"words": words, "dimensions": dimensions, "method": method, "sparse": thing.is_sparse}


def _write(path: Target, space: Space | None, corpus: Corpus | None, small: bool) -> None:
    with writing(path) as file, zipfile.ZipFile(file, "w") as archive:
        writer = Writer(archive)
        manifest = {
            "format": FORMAT,
            "version": VERSION,
            "model": space and _write_model(writer, space, small),
            "corpus": corpus and _write_corpus(writer, corpus),
        }
        writer.json("manifest", manifest)


@contextmanager
def _opened(source: Target, newest: float = VERSION) -> Iterator[tuple[Reader, Manifest]]:
    with ExitStack() as stack:
        if isinstance(source, str | os.PathLike):
            try:
                source = stack.enter_context(Path(source).expanduser().open("rb"))
            except OSError as error:
                raise InputError(
                    f"“{Path(error.filename).name}” cannot be opened: {error.strerror}."
                ) from error
        size = source.seek(0, os.SEEK_END)
        source.seek(0)
        if not is_model_file(source.read(64)):
            raise DamagedError(
                f"This is not a Semantics Lab model file ({SUFFIX}). "
                "Vectors from another tool are imported under their own name, or by read_vectors."
            )
        try:
            reader = Reader(stack.enter_context(zipfile.ZipFile(source)), size)
            manifest = reader.json("manifest.json")
            require(manifest["format"] == FORMAT, "it is of another format")
            if manifest["version"] > newest:
                raise InputError(
                    f"This file is in format version {manifest['version']:d}, from a newer "
                    f"Semantics Lab. This one reads up to version {VERSION}. Upgrade to open it."
                )
            yield reader, manifest
        except (InputError, MemoryError):
            raise
        except Exception as error:  # zipfile, json, NumPy, Arrow and pandas each have their own
            cause = f" ({str(error)[:80]})" if type(error) is ValueError else ""
            raise DamagedError(
                f"This model file is damaged or incomplete{cause}. Download or save it again."
            ) from error


def is_model_file(start: bytes) -> bool:
    """Whether a file that starts with these 64 bytes is a ZIP archive with one of our members."""
    return start[:4] == b"PK\3\4" and start[30:].startswith((b"model/", b"corpus/", b"manifest."))


def _common(writer: Writer, folder: str, thing: Space | Corpus) -> Manifest:
    return {
        "name": thing.name,
        "about": summary(thing),
        "options": thing.options.stored(),
        "words": writer.texts(f"{folder}/words", list(thing.words)),
        "counts": None if thing.counts is None else writer.array(f"{folder}/counts", thing.counts),
    }


def _read_common(reader: Reader, about: Manifest) -> dict[str, Any]:
    return {
        "name": str(about["name"]),
        "options": TokenOptions.restored(about["options"]),
        "words": reader.texts(about["words"]).to_pylist(),
        "counts": reader.array(about["counts"], "iuf") if about["counts"] else None,
    }


def _write_model(writer: Writer, space: Space, small: bool) -> Manifest:
    about = _common(writer, "model", space)
    about["recipe"] = space.recipe
    write = writer.rounded if small and not space.is_sparse else writer.matrix
    about["vectors"] = write("model/vectors", space.vectors)
    about["contexts"] = space.contexts and writer.texts("model/contexts", list(space.contexts))
    if space.metadata is not None:
        about["metadata"] = writer.table("model/metadata", space.metadata)
    about["extras"] = {}
    for i, (name, extra) in enumerate(cast(dict[str, Any], space.extras).items()):
        if extra is None:
            about["extras"][name] = None
        elif extra is space.vectors or (
            not space.is_sparse and np.array_equal(extra, space.vectors)
        ):
            about["extras"][name] = "vectors"
        else:
            about["extras"][name] = writer.matrix(f"model/extras/{i}", extra)
    return about


def _read_model(reader: Reader, about: Manifest) -> Space:
    vectors = reader.matrix(about["vectors"])
    extras = {
        name: vectors if extra == "vectors" else None if extra is None else reader.matrix(extra)
        for name, extra in about["extras"].items()
    }
    space = Space(
        **_read_common(reader, about),
        vectors=vectors,
        recipe=about["recipe"],
        contexts=reader.texts(about["contexts"]).to_pylist() if about["contexts"] else None,
        extras=cast(Extras, extras),
        metadata=_read_items(reader, about),
    )
    _check_model(space)
    return space


def _read_items(reader: Reader, about: Manifest) -> Any:
    if "metadata" not in about:
        return None
    table = reader.table(about["metadata"])
    is_whole = len(table.columns) and all(isinstance(name, str) for name in table.columns)
    require(is_whole and len(table) == about["about"]["words"], "its items lack rows")
    return table


def _write_corpus(writer: Writer, corpus: Corpus) -> Manifest:
    return {
        **_common(writer, "corpus", corpus),
        "ids": writer.array("corpus/ids", corpus.ids),
        "sentence_starts": writer.array("corpus/sentence_starts", corpus.sentence_starts),
        "document_starts": writer.array("corpus/document_starts", corpus.document_starts),
        "sentences": writer.texts("corpus/sentences", corpus.sentences),
        "metadata": writer.table("corpus/metadata", corpus.metadata),
        "parse": None if corpus.parse is None else writer.table("corpus/parse", corpus.parse),
        "source": corpus.source,
        "notes": corpus.notes,
    }


def _read_corpus(reader: Reader, about: Manifest) -> Corpus:
    corpus = Corpus(
        **_read_common(reader, about),
        ids=reader.array(about["ids"], "i"),
        sentence_starts=reader.array(about["sentence_starts"], "i"),
        document_starts=reader.array(about["document_starts"], "i"),
        sentences=reader.texts(about["sentences"]),
        metadata=reader.table(about["metadata"]),
        parse=None if about["parse"] is None else reader.table(about["parse"]),
        source=cast(Origin, dict(about["source"])),
        notes=[str(note) for note in about["notes"]],
    )
    _check_corpus(corpus)
    return corpus


def _check_model(space: Space) -> None:
    size, shape = len(space.words), space.vectors.shape
    require(0 not in shape, "it has no vectors")
    require(space.contexts or shape[1] <= limits.TABLE_ROWS, "it has too many dimensions")
    require(len(space.index) == size, "a word is listed twice")
    require(space.counts is None or len(space.counts) == size, "words and counts differ")
    require(space.contexts is None or len(space.contexts) == shape[1], "contexts are missing")
    if "subwords" in space.extras:
        wanted = len(space.extras["subwords"]), shape[1]
        require(space.extras["subword_vectors"].shape == wanted, "its subwords are malformed")
    _check_recipe(space.recipe)


def _check_recipe(recipe: Mapping[str, Any]) -> None:
    for name, hint in get_type_hints(Recipe).items():
        kind = _JSON_TYPES.get(hint) or get_origin(hint) or hint
        require(name not in recipe or isinstance(recipe[name], kind), "its recipe is malformed")
    text = recipe.get("corpus", {})
    is_whole = isinstance(text.get("source", {}), dict) and isinstance(text.get("name", ""), str)
    require(is_whole, "its recipe is malformed")
    names = [*recipe.get("settings", {}), *recipe.get("given", {})]  # they appear in code snippets
    require(all(name.isidentifier() for name in names), "its settings are malformed")
    for name in recipe.keys() & {"from_counts", "base"}:
        _check_recipe(recipe[name])


def _check_corpus(corpus: Corpus) -> None:
    ids, size = corpus.ids, len(corpus.words)
    require(ids.dtype == np.int32 and ids.min() >= 0 and ids.max() < size, "a token is no word")
    step = 1 << 22  # bincount makes a 64-bit copy
    counts = sum(np.bincount(ids[i : i + step], minlength=size) for i in range(0, len(ids), step))
    require(np.array_equal(counts, corpus.counts), "its counts do not match its text")
    require((np.diff(corpus.counts) <= 0).all(), "its words are out of order")
    for starts, parts, end, shortest in [
        (corpus.sentence_starts, len(corpus.sentences), len(ids), 1),
        (corpus.document_starts, len(corpus.metadata), len(corpus.sentences), 0),
    ]:
        fits = len(starts) == parts + 1 and starts[0] == starts.min() == 0 and starts[-1] == end
        require(fits and (np.diff(starts) >= shortest).all(), "its text is cut in the wrong places")
    require(corpus.metadata.columns[0] == "name", "its documents have no names")
