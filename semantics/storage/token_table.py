"""A pretrained model's first layer, its table of token vectors, as a Space.

The words are the tokens that stand for a whole word. The other tokens are kept as pieces, from
which any word gets a vector. All are centered on the words' mean, since they lean one way
(Mu & Viswanath 2018). Only numbers and JSON are read: no model's code is run.
"""

import hashlib
import json
import logging
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from semantics.corpus.pieces import Tokenizer
from semantics.corpus.tokens import TokenOptions
from semantics.errors import InputError
from semantics.limits import DEFAULT, Limits
from semantics.progress import Progress, part, silent
from semantics.space import Recipe, Space
from semantics.storage import classic, hub, model_file
from semantics.storage.atomic import writing
from semantics.storage.catalog import CLASSIC, LISTED

_WEIGHTS = "model.safetensors"
_TABLE = re.compile(
    r"(^|\.)(word_embeddings?|wte|embed_tokens|embed_in|tok_embeddings|shared)\.weight$"
    r"|^(embeddings|embedding\.weight)$"
)
_NUMBERS = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}
_HEADER_BYTES = 20_000_000
_broken: set[Path] = set()  # not tried again until their folder changes, and with it their path


class Folder:
    def __init__(self, path: Path) -> None:
        self.path, self.name = path, path.resolve().name

    def read(self, file: str, start: int = 0, length: int | None = None) -> bytearray:
        try:
            with (self.path / file).open("rb") as opened:
                opened.seek(start)
                return bytearray(opened.read(length))
        except OSError as error:
            raise hub.Missing(
                f"The folder “{self.name}” has no readable {file}. A model's folder needs a "
                f"{hub.TOKENIZER} and weights as safetensors."
            ) from error


class Place(NamedTuple):
    """Where a table lies in a safetensors file."""

    file: str
    start: int
    length: int
    kind: str
    shape: tuple[int, int]


def pretrained(
    name: str | os.PathLike[str], *, progress: Progress = silent, limits: Limits = DEFAULT
) -> Space:
    """Classic word vectors by gensim's name, or the token table of a hub model or of a folder.

    What is downloaded is stored, and works offline from then on.
    """
    if isinstance(name, str) and name in CLASSIC:
        download = classic.download_of(name)
        return model_file.load(classic.store(download, progress=progress, limits=limits))
    if (path := Path(name).expanduser()).is_dir():
        return _space(Folder(path), progress, limits)
    if not isinstance(name, str) or path.is_absolute():
        raise InputError(f"There is no folder “{name}”. Give a model's folder or its hub name.")
    download = table_download(name, limits=limits)
    return model_file.load(store_table(download, progress=progress, limits=limits))


def table_download(
    name: str, *, progress: Progress = silent, limits: Limits = DEFAULT
) -> hub.Download:
    """What must be fetched. The hub is asked only about a model that is neither listed nor here."""
    files = (f"{hub.model_folder(name).name}{model_file.SUFFIX}",)
    if listed := LISTED.get(name):
        size = listed.tokenizer_bytes + listed.table_bytes
        return hub.Download(name, listed.revision, files, size, whole=False)
    if stored := next(hub.model_folder(name).glob(f"*/{files[0]}"), None):
        return hub.Download(name, stored.parent.name, files, 0, whole=False)
    remote = hub.Remote(name, "main", progress=progress)
    size = remote.about(hub.TOKENIZER).size + _locate(remote, limits).length
    return hub.Download(name, remote.revision, files, size, whole=False)


def store_table(
    download: hub.Download, *, progress: Progress = silent, limits: Limits = DEFAULT
) -> Path:
    """The path of the table's model file, which is made if it is not here yet."""
    if not download.is_here():
        remote = hub.Remote(download.name, download.revision, download.size, part(progress, 0, 0.9))
        space = _space(remote, progress, limits)
        space.recipe["file"] = download.name
        space.recipe["credit"] += f", revision {download.revision[:7]}, on the Hugging Face hub"
        _store(space, download.paths[0])
    return download.paths[0]


def stored_tables(library: Path | None = None) -> list[Path]:
    """Model files: all that were downloaded, and one for each model's folder under `library`."""
    paths = sorted(hub.folder().glob(f"*/*/*{model_file.SUFFIX}"))
    for tokenizer in sorted(library.rglob(hub.TOKENIZER)) if library else []:
        source = tokenizer.parent
        with suppress(OSError):  # it is being moved
            state = [(file, file.stat().st_mtime_ns) for file in sorted(source.iterdir())]
            digest = hashlib.sha256(repr(state).encode()).hexdigest()[:16]
            path = hub.folder() / "library" / digest / "table" / f"{source.name}{model_file.SUFFIX}"
            if path.exists() or (path not in _broken and _convert(source, path)):
                paths.append(path)
    return paths


def _convert(source: Path, path: Path) -> bool:
    try:
        _store(pretrained(source), path)
    except InputError as error:
        logging.getLogger(__name__).warning("Left out %s: %s", source, error)
        _broken.add(path)
    return path not in _broken


def _store(space: Space, path: Path) -> None:
    with writing(path, folders=True) as file:
        model_file.save(space, file)


def _space(files: Folder | hub.Remote, progress: Progress, limits: Limits) -> Space:
    description, place = bytes(files.read(hub.TOKENIZER)), _locate(files, limits)
    tokenizer, table = Tokenizer(description), _numbers(files, place)
    progress(0.9, "Finding the whole words")
    ids = sorted(set(tokenizer.vocabulary.values()) - tokenizer.special)
    if not ids or ids[-1] >= len(table):
        raise InputError(f"The tokenizer of “{files.name}” does not fit its table. Use another.")
    texts = {i: tokenizer.text(i).strip() for i in ids if tokenizer.is_whole(i)}
    if len(texts) < 2:
        raise InputError(f"“{files.name}” has no tokens that are whole words. Use another model.")
    # Vocabularies go roughly by frequency, but for the alphabets at their head.
    whole = sorted(texts, key=lambda i: len(texts[i]) == 1)
    others = sorted(set(ids) - set(whole))
    vectors = table[whole]
    center = vectors.mean(axis=0, dtype=float).astype(np.float32)
    vectors -= center
    rows = np.full(len(table), -1, np.int32)
    rows[whole + others] = np.arange(len(ids))
    label = LISTED[files.name].label if files.name in LISTED else files.name
    note = f"{len(whole):,} of its {len(ids):,} tokens are whole words. The rest serve as pieces."
    return Space(
        [texts[i] for i in whole],
        vectors,
        Recipe(method="pretrained", credit=f"The token table of {files.name}", notes=[note]),
        options=TokenOptions(lowercase=tokenizer.ids("The") == tokenizer.ids("the")),
        extras={
            "tokenizer": np.frombuffer(description, np.uint8),
            "piece_rows": rows,
            "piece_vectors": (table[others] - center).astype(np.float16),
        },
        name=f"{label} tokens",
    )


def _weights(files: Folder | hub.Remote) -> tuple[str, bytearray]:
    """The file that holds the table, and its first 8 bytes."""
    try:
        return _WEIGHTS, files.read(_WEIGHTS, 0, 8)
    except hub.Missing:
        with suppress(hub.Missing):  # a large model comes in shards, with an index
            shards = json.loads(files.read(f"{_WEIGHTS}.index.json"))["weight_map"]
            file = Path(shards[next(filter(_TABLE.search, shards))]).name
            return file, files.read(file, 0, 8)
        raise


def _locate(files: Folder | hub.Remote, limits: Limits) -> Place:
    """A safetensors file is 8 bytes for the length of a JSON header, the header, and the data."""
    try:
        file, size = _weights(files)
        length = min(int.from_bytes(size, "little"), _HEADER_BYTES)
        header = json.loads(files.read(file, 8, length))
        table = header[next(filter(_TABLE.search, header))]
        (rows, columns), start = map(int, table["shape"]), int(table["data_offsets"][0])
        cell = np.dtype(_NUMBERS[table["dtype"]]).itemsize
        if min(rows, columns) < 1 or start < 0:
            raise ValueError("the table has no size")
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, StopIteration) as error:
        raise InputError(
            f"No table of token vectors was found in “{files.name}”. Its weights are damaged or "
            "quantized, or it is no model of text. Use another model."
        ) from error
    if rows * columns > limits.dense_cells:
        raise InputError(
            f"The table of “{files.name}” has {rows:,} × {columns:,} numbers, and the limit is "
            f"{limits.dense_cells:,}. Use a smaller model."
        )
    return Place(file, 8 + length + start, rows * columns * cell, table["dtype"], (rows, columns))


def _numbers(files: Folder | hub.Remote, place: Place) -> np.ndarray:
    data = files.read(place.file, place.start, place.length)
    if len(data) == place.length:
        table = np.frombuffer(data, _NUMBERS[place.kind]).reshape(place.shape)
        if place.kind == "BF16":  # the upper half of a 32-bit number
            table = (table.astype(np.uint32) << 16).view(np.float32)
        if np.isfinite(table).all():
            return table.astype(np.float32, copy=False)
    raise InputError(f"The weights of “{files.name}” are cut off or damaged. Get them again.")
