"""Files of pretrained models, from the Hugging Face hub, stored once for the whole machine.

huggingface_hub supplies the address, login, offline mode, and each file's size and hash. Files are
streamed through its session, since a token table is often a small part of its model's one file.
"""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs

from semantics.corpus.pieces import Tokenizer, open_tokenizer
from semantics.errors import InputError
from semantics.progress import Progress, silent
from semantics.storage.atomic import writing
from semantics.storage.catalog import CLASSIC, LISTED

TOKENIZER = "tokenizer.json"
_WHOLE_FILE = 100_000_000  # bytes; a larger file is read in parts, unless its size was announced
PROXY = "If this network needs a login or has a proxy, log in or use another, and try again"
_NAME = re.compile(r"(\w[\w.-]{0,95}/)?\w[\w.-]{0,95}", re.ASCII)


class Missing(InputError):
    """The model has no such file."""


class Download(NamedTuple):
    name: str  # of a model on the hub
    revision: str
    files: tuple[str, ...]  # as they are stored
    size: int  # bytes to fetch
    whole: bool = True  # whether the files are stored as they were fetched

    @property
    def paths(self) -> list[Path]:
        return [model_folder(self.name) / self.revision / file for file in self.files]

    def is_here(self) -> bool:
        """Files of the wrong size, such as a proxy's web page, do not count."""
        if not all(path.is_file() for path in self.paths):
            return False
        return not self.whole or sum(path.stat().st_size for path in self.paths) == self.size


MINILM = Download(  # the whole network, to run
    "Xenova/all-MiniLM-L6-v2",
    "751bff37182d3f1213fa05d7196b954e230abad9",
    ("onnx/model_quantized.onnx", TOKENIZER),
    23_684_031,
)
_PARAPHRASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MULTILINGUAL = Download(
    _PARAPHRASE, LISTED[_PARAPHRASE].revision, ("model.safetensors", TOKENIZER), 479_723_118
)


def folder() -> Path:
    default = platformdirs.user_cache_path("semantics-lab", appauthor=False) / "downloads"
    return Path(os.environ.get("SEMANTICS_DOWNLOAD_DIR") or default).expanduser()


def model_folder(name: str) -> Path:
    if not _NAME.fullmatch(name) or "--" in name or ".." in name:
        raise InputError(
            f"“{name[:80]}” is not the name of a model on the hub. Give one such as "
            "openai-community/gpt2."
        )
    return folder() / name.replace("/", "--")


def is_allowed(name: str, rule: str) -> bool:
    """`rule` is a host's list, with commas, of names and the words any, listed and none."""
    allowed = {item.strip().lower() for item in rule.split(",")}
    if "listed" in allowed:
        allowed |= {listed.lower() for listed in (*LISTED, *CLASSIC, MINILM.name)}
    return bool({"any", name.lower()} & allowed)


def tokenizer_files(name: str) -> Download:
    """For a listed model."""
    return Download(name, LISTED[name].revision, (TOKENIZER,), LISTED[name].tokenizer_bytes)


def load_tokenizer(name: str) -> Tokenizer:
    return open_tokenizer(fetch(tokenizer_files(name))[0].read_bytes())


def fetch(download: Download, *, progress: Progress = silent) -> list[Path]:
    """The paths of the files, which are downloaded unless they are here."""
    if not download.is_here():
        remote = Remote(download.name, download.revision, download.size, progress)
        for path, data in zip(download.paths, list(map(remote.read, download.files)), strict=True):
            with writing(path, folders=True) as stored:
                stored.write(data)
    return download.paths


@dataclass
class Remote:
    """Reads the files of one revision of a model."""

    name: str
    revision: str
    size: int = 0  # the bytes that progress counts up to
    progress: Progress = silent
    done: int = 0

    def about(self, file: str) -> Any:
        """The file's `size`, and its hash as `etag`."""
        with self._client(file) as (client, address):
            about = client.get_hf_file_metadata(
                address, timeout=client.constants.HF_HUB_DOWNLOAD_TIMEOUT
            )
        if about.size is None or not re.fullmatch("[0-9a-f]+", about.commit_hash or ""):
            raise failed(self.name, "the answer did not come from the hub", PROXY)
        self.revision = about.commit_hash  # a branch may move on between two reads
        return about

    def read(self, file: str, start: int = 0, length: int | None = None) -> bytearray:
        """A whole file is checked against its hash, and a part against its place and size."""
        self._advance(0)
        about, data = self.about(file), bytearray()
        headers = {"Accept-Encoding": "identity"}  # the hub ignores Range if it may compress
        if length is not None:
            headers["Range"] = f"bytes={start}-{start + length - 1}"
        elif about.size > max(_WHOLE_FILE, self.size):
            raise failed(self.name, f"its {file} is too large", "Use another model")
        wanted = about.size if length is None else length
        place = None if length is None else f"bytes {start}-{start + length - 1}/{about.size}"
        with self._client(file) as (client, address):
            headers = client.utils.build_hf_headers(headers=headers)
            timeout = client.constants.HF_HUB_DOWNLOAD_TIMEOUT
            with client.get_session().stream(
                "GET", address, headers=headers, timeout=timeout
            ) as answer:
                client.hf_raise_for_status(answer)
                if place and answer.headers.get("Content-Range") != place:
                    raise failed(
                        self.name, f"the part of {file} that was asked for was not sent", PROXY
                    )
                for chunk in answer.iter_bytes(1 << 18):
                    data += chunk
                    self._advance(len(chunk))
                    if len(data) > wanted:
                        break
        if len(data) != wanted or (length is None and not _has_hash(data, about.etag or "")):
            raise failed(self.name, f"its {file} was cut off or changed on the way", PROXY)
        return data

    @contextmanager
    def _client(self, file: str) -> Iterator[tuple[Any, str]]:
        """huggingface_hub and the file's address. Its errors become ones with a remedy."""
        import huggingface_hub
        from huggingface_hub import errors
        from huggingface_hub.utils import httpx

        try:
            yield (
                huggingface_hub,
                huggingface_hub.hf_hub_url(self.name, file, revision=self.revision),
            )
        except errors.OfflineModeIsEnabled as error:
            raise failed(
                self.name, "HF_HUB_OFFLINE is set", "Unset it to allow downloads"
            ) from error
        except errors.HfHubHTTPError as error:
            if (status := error.response.status_code) == 404:
                raise Missing(
                    f"The hub has no {file} for “{self.name}”. Check the name: the model needs a "
                    f"{TOKENIZER} and weights as safetensors."
                ) from error
            remedy = "Try again later"
            if status in (401, 403):
                remedy = "Check the name. A model that needs a login needs HF_TOKEN to be set"
            raise failed(self.name, f"the hub refused (HTTP {status})", remedy) from error
        except errors.HFValidationError as error:
            raise failed(self.name, "the hub allows no such name", "Check the name") from error
        except httpx.HTTPError as error:
            cause = "the hub could not be reached, fell silent or broke off"
            raise failed(self.name, cause, "Check the internet connection and try again") from error

    def _advance(self, received: int) -> None:
        self.done += received
        size = max(self.size, self.done, 1)
        self.progress(self.done / size, f"{self.done / 1e6:.0f} of {size / 1e6:.0f} MB")


def failed(name: str, cause: str, remedy: str) -> InputError:
    return InputError(f"“{name}” could not be downloaded: {cause}. {remedy}.")


def _has_hash(data: bytearray, etag: str) -> bool:
    """The hub names a large file by its SHA-256, and a small one as Git does. A mirror may not."""
    if re.fullmatch("[0-9a-f]{40}", etag):
        return hashlib.sha1(b"blob %d\0" % len(data) + data).hexdigest() == etag
    return not re.fullmatch("[0-9a-f]{64}", etag) or hashlib.sha256(data).hexdigest() == etag
