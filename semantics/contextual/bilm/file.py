"""The language model's file: a numpy archive of numbers and JSON, with nothing pickled.

The two word tables are rounded to 8 bits a number, with a scale for each row; the LSTMs to 16 bits.
"""

import json
import zipfile
import zlib
from typing import Any

import numpy as np

from semantics import limits
from semantics.contextual.bilm.network import DIRECTIONS, initial_weights
from semantics.contextual.bilm.vocabulary import SPECIAL, Vocabulary
from semantics.errors import InputError
from semantics.storage.atomic import Target, writing

Fields = dict[str, Any]  # those of a BiLM
TABLES = ("tokens", "outputs")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, MemoryError, OSError)


def write_bilm(model: Any, target: Target) -> None:
    about = {"words": model.vocabulary.words, "recipe": model.recipe}
    arrays = {"about": np.frombuffer(json.dumps(about).encode(), np.uint8), "prior": model.prior}
    for name in TABLES:
        table = getattr(model, name)
        scale = np.abs(table).max(axis=1, keepdims=True) / 127 + 1e-12
        arrays |= {name: np.rint(table / scale).astype(np.int8), f"{name}_scale": scale}
    arrays |= {name: weight.astype(np.float16) for name, weight in model.weights.items()}
    with writing(target) as file:
        np.savez(file, allow_pickle=False, **arrays)


def read_fields(file: Target) -> Fields:
    try:
        with zipfile.ZipFile(file) as archive:
            if sum(member.file_size for member in archive.infolist()) > limits.ENCODER_BYTES:
                raise ValueError("too large")
            arrays = {
                name.removesuffix(".npy"): np.lib.format.read_array(archive.open(name))
                for name in archive.namelist()
            }
        return _fields(arrays)
    except (*_DAMAGE, ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(
            "This is not a language model saved by Semantics Lab, or it is damaged or larger than "
            f"{limits.ENCODER_BYTES / 1e6:.0f} MB. Save or download the model again."
        ) from error


def _fields(arrays: dict[str, np.ndarray]) -> Fields:
    about = json.loads(arrays.pop("about").tobytes())
    words, recipe = about["words"], dict(about["recipe"])
    rows, size = arrays["tokens"].shape
    if tuple(words[:2]) != SPECIAL or rows <= len(words) or not 0 < size <= limits.DIMENSIONS:
        raise ValueError("the vocabulary does not fit")
    network = initial_weights(size, np.random.default_rng(0))
    shapes = {name: weight.shape for name, weight in network.items()} | {"prior": (len(words),)}
    for name, length in zip(TABLES, (rows, len(words)), strict=True):
        shapes |= {name: (length, size), f"{name}_scale": (length, 1)}
    if {name: array.shape for name, array in arrays.items()} != shapes:
        raise ValueError("the arrays do not fit")
    numbers = {name: array.astype(np.float32) for name, array in arrays.items()}
    if not all(np.isfinite(array).all() for array in numbers.values()):
        raise ValueError("a number is not finite")
    recipe.pop(
        "sample", None
    )  # older files hold sentences of the text, which must not be passed on
    for name in {"perplexity", "perplexity_before"} & set(recipe):
        recipe[name] = {field: float(recipe[name][field]) for field in (*DIRECTIONS, "unigram")}
    return {name: numbers[name] * numbers[f"{name}_scale"] for name in TABLES} | {
        "vocabulary": Vocabulary([str(word) for word in words], rows - len(words)),
        "prior": numbers["prior"],
        "weights": {name: numbers[name] for name in network},
        "recipe": recipe,
    }
