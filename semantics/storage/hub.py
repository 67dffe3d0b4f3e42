"""Files of pretrained models, from the Hugging Face hub, stored once for the whole machine.

The hub's own client is not used, since it can neither stop nor fetch a part of a file, and a token
table is often a small part of its model. Its variables for a mirror and for patience are honored.
"""

import os
import re
from pathlib import Path
from typing import NamedTuple

import platformdirs

from semantics.corpus.pieces import Tokenizer, open_tokenizer
from semantics.errors import InputError
from semantics.progress import Progress, silent
from semantics.storage.atomic import writing

TOKENIZER = "tokenizer.json"
_WHOLE_FILE = 100_000_000  # bytes; a larger file is only ever read in parts
_NAME = re.compile(r"(\w[\w.-]{0,95}/)?\w[\w.-]{0,95}", re.ASCII)


class Missing(InputError):
    """The model has no such file."""


class Listed(NamedTuple):
    label: str
    about: str
    revision: str
    tokenizer_bytes: int
    table_bytes: int


LISTED = {
    "sentence-transformers/all-MiniLM-L6-v2": Listed(
        "MiniLM",
        "English, in lower case. Trained to compare sentences, and the best here for similarity.",
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        466_247,
        46_881_792,
    ),
    "openai-community/gpt2": Listed(
        "GPT-2",
        "English, with capitals. Trained to predict the next token, and the best for analogies.",
        "607a30d783dfa663caf39e06633721c8d4cfcd7e",
        1_355_256,
        154_389_504,
    ),
    "google-bert/bert-base-uncased": Listed(
        "BERT",
        "English, in lower case. Trained to fill in hidden tokens.",
        "86b5e0934494bd15c9632b12f734a8a67f723594",
        466_062,
        93_763_584,
    ),
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": Listed(
        "Multilingual MiniLM",
        "About 50 languages in one space, so that a word's neighbors are its translations.",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        9_081_518,
        384_056_832,
    ),
}


class Download(NamedTuple):
    name: str  # of a model on the hub
    revision: str
    files: tuple[str, ...]  # as they are stored
    size: int  # bytes to fetch

    @property
    def paths(self) -> list[Path]:
        return [model_folder(self.name) / self.revision / file for file in self.files]

    def is_here(self) -> bool:
        return all(path.is_file() for path in self.paths)


MINILM = Download(  # the whole network, to run
    "Xenova/all-MiniLM-L6-v2",
    "751bff37182d3f1213fa05d7196b954e230abad9",
    ("onnx/model_quantized.onnx", TOKENIZER),
    23_684_031,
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
    """`rule` is a host's list, with commas, of hub names and the words any, listed and none."""
    allowed = {item.strip().lower() for item in rule.split(",")}
    if "listed" in allowed:
        allowed |= {listed.lower() for listed in (*LISTED, MINILM.name)}
    return bool({"any", name.lower()} & allowed)


def tokenizer_files(name: str) -> Download:
    """For a listed model."""
    return Download(name, LISTED[name].revision, (TOKENIZER,), LISTED[name].tokenizer_bytes)


def load_tokenizer(name: str) -> Tokenizer:
    return open_tokenizer(fetch(tokenizer_files(name))[0].read_bytes())


def fetch(download: Download, *, progress: Progress = silent) -> list[Path]:
    """The paths of the files. Those that are not here yet are downloaded."""
    remote = Remote(download.name, download.revision, download.size, progress)
    for file, path in zip(download.files, download.paths, strict=True):
        if not path.is_file():
            data = remote.read(file)
            with writing(path, folders=True) as stored:
                stored.write(data)
    return download.paths


class Remote:
    """Reads the files of one revision of a model. `size` is what progress counts up to."""

    def __init__(self, name: str, revision: str, size: int = 0, progress: Progress = silent):
        self.name, self.revision, self.size, self.progress = name, revision, size, progress
        self.done = 0  # bytes
        self.sizes: dict[str, int] = {}  # of the whole files of which a part was read

    def read(self, file: str, start: int = 0, length: int | None = None) -> bytearray:
        import requests

        hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
        patience = float(os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT", 20))
        headers = {} if length is None else {"Range": f"bytes={start}-{start + length - 1}"}
        address, data = f"{hub}/{self.name}/resolve/{self.revision}/{file}", bytearray()
        self._report()
        try:
            with requests.get(address, headers=headers, stream=True, timeout=patience) as answer:
                self._check(file, answer.status_code, 200 if length is None else 206)
                # A branch may move on between two reads, so later reads name its commit.
                first = [*answer.history, answer][0]
                self.revision = first.headers.get("X-Repo-Commit", self.revision)
                whole = answer.headers.get("Content-Range", "").rpartition("/")[2]
                self.sizes[file] = int(whole) if whole.isdecimal() else 0
                for chunk in answer.iter_content(1 << 18):
                    data += chunk
                    self.done += len(chunk)
                    self._report()
                    if len(data) > (length or _WHOLE_FILE):
                        raise self._failed(f"its {file} is too large", "Use another model")
        except requests.RequestException as error:
            raise self._failed("the hub could not be reached, fell silent or broke off") from error
        if length not in (None, len(data)):
            raise self._failed(f"its {file} was cut off")
        return data

    def _report(self) -> None:
        size = max(self.size, self.done, 1)
        self.progress(self.done / size, f"{self.done / 1e6:.0f} of {size / 1e6:.0f} MB")

    def _check(self, file: str, status: int, wanted: int) -> None:
        if status == 404:
            raise Missing(
                f"The hub has no {file} for “{self.name}”. Check the name: the model needs a "
                f"{TOKENIZER} and weights as safetensors."
            )
        if status in (401, 403):
            remedy = "Check the name, and that the model is open to all without a login"
            raise self._failed(f"the hub refused (HTTP {status})", remedy)
        if status != wanted:
            raise self._failed(f"the hub answered HTTP {status}, not {wanted}", "Try again later")

    def _failed(
        self, cause: str, remedy: str = "Check the internet connection and try again"
    ) -> InputError:
        return InputError(f"“{self.name}” could not be downloaded: {cause}. {remedy}.")
