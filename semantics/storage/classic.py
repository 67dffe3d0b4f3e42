"""GloVe, word2vec and fastText, as courses get them from gensim's downloader.

The address and the folder of earlier downloads are gensim's. Its `load` is not called: that also
fetches a Python file, has no timeout, and leaves a partial file behind when it is stopped. Nothing
is written to gensim's folder, since `load` would then fail for want of that Python file.
"""

import gzip
import hashlib
import http.client
import tempfile
import urllib.error
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from semantics.corpus.tokens import TokenOptions
from semantics.errors import InputError
from semantics.limits import DEFAULT, Limits
from semantics.progress import Progress, part, silent
from semantics.space import Recipe
from semantics.storage import hub, model_file
from semantics.storage.atomic import not_saved, writing
from semantics.storage.catalog import CLASSIC
from semantics.storage.imported import Request, imported
from semantics.storage.word2vec import is_binary, read_binary, read_text

WORDS = 400_000  # all of GloVe's. GoogleNews's 3 million would take 3.6 GB of memory.
_TIMEOUT = 30  # seconds of silence
_CHUNK = 1 << 18  # bytes


def download_of(name: str) -> hub.Download:
    about = CLASSIC[name]
    return hub.Download(name, about.md5, (f"{name}{model_file.SUFFIX}",), about.size, whole=False)


def store(download: hub.Download, *, progress: Progress = silent, limits: Limits = DEFAULT) -> Path:
    """The path of the vectors' model file, which is made if it is not here yet."""
    name, about, path = download.name, CLASSIC[download.name], download.paths[0]
    if download.is_here():
        return path
    if WORDS * about.dimensions > limits.dense_cells:
        raise InputError(
            f"{about.label} has {WORDS:,} × {about.dimensions} numbers, and the limit is "
            f"{limits.dense_cells:,}. Choose vectors with fewer dimensions."
        )
    with _packed(name, part(progress, 0, 0.8)) as packed, gzip.open(packed) as file:
        read = read_binary if is_binary(file.read(100_000)) else read_text
        file.seek(0)
        request = Request(WORDS, limits.dense_cells, "utf-8", part(progress, 0.8, 0.95))
        rows = read(file, lambda: 0.0, request)
    space = imported(name, rows.words, rows.matrix(), rows.notes)
    space.name, space.options = about.label, TokenOptions(language="en", lowercase=not about.cased)
    space.recipe = Recipe(
        method="pretrained", file=name, credit=about.credit, notes=space.recipe["notes"]
    )
    progress(0.95, "Saving")
    with writing(path, folders=True) as stored:
        model_file.save(space, stored)
    return path


@contextmanager
def _packed(name: str, progress: Progress) -> Iterator[IO[bytes]]:
    """The checked .gz file: gensim's own copy if that is whole, or else a new download."""
    from gensim import downloader

    progress(0, "Looking for an earlier download")
    if (copy := Path(downloader.BASE_DIR, name, f"{name}.gz")).is_file():
        with copy.open("rb") as earlier:
            if _is_whole(earlier, name):
                yield earlier
                return
    try:
        hub.folder().mkdir(parents=True, exist_ok=True)
        # The system removes this file even if the process is killed, as it is on Cancel.
        with tempfile.TemporaryFile(dir=hub.folder()) as file:
            for chunk in _chunks(f"{downloader.DOWNLOAD_BASE_URL}/{name}/{name}.gz", name):
                file.write(chunk)
                done, size = file.tell(), CLASSIC[name].size
                if done > size:
                    break
                progress(done / size, f"{done / 1e6:,.0f} of {size / 1e6:,.0f} MB")
            if not _is_whole(file, name):
                raise hub.failed(name, "the file was cut off or changed on the way", hub.PROXY)
            yield file
    except OSError as error:
        raise not_saved(error) from error


def _chunks(address: str, name: str) -> Iterator[bytes]:
    try:
        with urllib.request.urlopen(address, timeout=_TIMEOUT) as answer:
            while chunk := answer.read(_CHUNK):
                yield chunk
    except urllib.error.HTTPError as error:
        raise hub.failed(name, f"GitHub refused (HTTP {error.code})", "Try again later") from error
    except (OSError, http.client.HTTPException) as error:
        cause = "GitHub could not be reached, fell silent or broke off"
        raise hub.failed(name, cause, "Check the internet connection and try again") from error


def _is_whole(file: Any, name: str) -> bool:
    file.seek(0)
    digest = hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False))
    file.seek(0)
    return digest.hexdigest() == CLASSIC[name].md5
