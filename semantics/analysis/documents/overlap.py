"""Which documents of a corpus share text: those with the same runs of words (Broder 1997)."""

import numpy as np
import pandas as pd

from semantics.corpus.corpus import Corpus
from semantics.progress import Progress, silent

RUN = 7  # words
_PARTNERS = 10  # a run that very many documents have links each to the next few only
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def sharing_documents(corpus: Corpus, *, progress: Progress = silent) -> pd.DataFrame:
    """The pairs that share text, most first: first, second, runs, and their two positions.

    `runs` counts the different runs of seven words that both have, so a shared passage of 20 words
    counts 14. Sorting brings equal runs together, and no two documents are ever compared.
    """
    progress(0, "Listing runs of words")
    count, codes = len(corpus.metadata), run_codes(corpus.ids, RUN)
    owners = np.repeat(np.arange(count, dtype=np.int32), np.diff(corpus.document_token_starts))
    inside = owners[: len(codes)] == owners[RUN - 1 :]
    codes, owners = codes[inside], owners[: len(inside)][inside]
    progress(0.2, "Sorting them")
    repeated = np.sort(codes)
    kept = pd.Series(codes).isin(repeated[1:][repeated[1:] == repeated[:-1]]).to_numpy()
    runs = pd.DataFrame({"code": codes[kept], "owner": owners[kept]}).drop_duplicates()
    runs = runs.sort_values("code", kind="stable")
    codes, owners = runs["code"].to_numpy(), runs["owner"].to_numpy(np.int64)
    progress(0.8, "Counting pairs")
    links = [
        (owners[:-step] * count + owners[step:])[codes[:-step] == codes[step:]]
        for step in range(1, _PARTNERS + 1)
    ]
    pairs, shared = np.unique(np.concatenate(links), return_counts=True)
    order = np.argsort(-shared, kind="stable")
    first, second = np.divmod(pairs[order], count)
    names = corpus.metadata["name"].astype(str).to_numpy(object)
    table = {"first": names[first], "second": names[second], "runs": shared[order]}
    return pd.DataFrame(table | {"first position": first, "second position": second})


def run_codes(ids: np.ndarray, length: int) -> np.ndarray:
    """A 64-bit hash of the `length` words from each place on."""
    codes = np.zeros(max(len(ids) - length + 1, 0), np.uint64)
    for offset in range(length):
        codes += ids[offset : offset + len(codes)].astype(np.uint64)
        codes *= _MULTIPLIER
        codes ^= codes >> np.uint64(32)
    return codes
