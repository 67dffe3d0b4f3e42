"""Dependency parses of English text, from spaCy's small model. spaCy is an optional extra."""

import threading
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from typing import Any

import numpy as np
import pandas as pd

from semantics.corpus.corpus import Corpus
from semantics.corpus.language import UNKNOWN, language_of
from semantics.errors import InputError
from semantics.files.conllu import STRINGS
from semantics.progress import Progress, silent

MODEL = "en_core_web_sm"
INSTALL = f'pip install ".[parse]"\npython -m spacy download {MODEL}'
_BATCH = 15_000  # characters parsed between two reports of progress
_LOCK = threading.Lock()  # a pipeline adds to its vocabulary as it reads


def available() -> bool:
    return bool(find_spec("spacy") and find_spec(MODEL))


def parse_of(corpus: Corpus, progress: Progress = silent) -> pd.DataFrame:
    """The corpus's own parse, or else spaCy's, which is then kept on the corpus."""
    if corpus.parse is None:
        check_parsable(corpus)
        corpus.parse = parse_texts(corpus.sentences.to_pylist(), progress)
    return corpus.parse


def parse_texts(texts: Sequence[str], progress: Progress = silent) -> pd.DataFrame:
    """A row for each token, as the CoNLL-U reader gives, but with spaCy's names for relations."""
    progress(0, "Loading the parser")
    nlp = _pipeline()
    pieces = [" ".join(t[i : i + _BATCH].split()) for t in texts for i in range(0, len(t), _BATCH)]
    ends = np.cumsum([len(piece) for piece in pieces]) // _BATCH
    batches = np.split(np.array(pieces, dtype=object), np.flatnonzero(np.diff(ends)) + 1)
    columns = ["ORTH", "LEMMA", "POS", "DEP", "HEAD", "SENT_START"]
    arrays = []
    for number, batch in enumerate(batches):
        progress(number / len(batches), "Parsing")
        with _LOCK:
            arrays += [doc.to_array(columns) for doc in nlp.pipe(batch.tolist())]

    tokens = np.concatenate(arrays)
    to_head, starts = tokens[:, 4:].astype(np.int64).T
    table = {
        "sentence": (np.cumsum(starts == 1) - 1).astype(np.int32),
        "head": np.where(to_head == 0, -1, np.arange(len(tokens)) + to_head).astype(np.int32),
    }
    for name, hashes in zip(STRINGS, tokens.T, strict=False):
        codes, distinct = pd.factorize(hashes)
        table[name] = pd.Categorical.from_codes(
            codes, [nlp.vocab.strings[int(h)] for h in distinct]
        )
    return pd.DataFrame(table)[["sentence", "form", "lemma", "upos", "head", "relation"]]


def check_parsable(corpus: Corpus) -> None:
    if corpus.parse is not None:
        return
    if not available():
        raise InputError(
            "Dependency contexts need parsed text. Upload a CoNLL-U file, or install spaCy for "
            f"English by running this in the project's folder: {' && '.join(INSTALL.splitlines())}"
        )
    if language_of(corpus) not in ("en", UNKNOWN):  # the parser would misread it in silence
        raise InputError(
            "The text does not seem to be English prose, which is all that the parser reads. "
            "For another language, upload a parsed CoNLL-U file."
        )


@cache
def _pipeline() -> Any:
    import spacy

    return spacy.load(MODEL, exclude=["ner", "senter"])
