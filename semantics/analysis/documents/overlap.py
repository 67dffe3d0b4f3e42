"""Which documents of a corpus share text: those with the same runs of words (Broder 1997).

Sorting brings equal runs together, so no two documents are ever compared. Runs that follow each
other closely in both documents make a passage, which thus survives a changed word here and there.
"""

import numpy as np
import pandas as pd

from semantics.corpus.corpus import Corpus
from semantics.progress import Progress, silent

PASSAGE = 7  # identical words that make a passage
_RUN = 4  # words: what is left between the changes when one word in five is changed
_STEP = 16  # words from the start of one run to that of the next, at most
_SHIFT = 3  # words that one of the documents may add between two runs
_PARTNERS = 10  # a run that very many documents have links each to the next few only
_FEW = 3  # documents; what no more than these have is never ignored
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def sharing_documents(corpus: Corpus, *, progress: Progress = silent) -> pd.DataFrame:
    """The pairs that share text, highest score first: first, second, words, score, and positions.

    `words` counts the identical words of their shared passages. In `score`, a word counts 1 if
    only these two have it, 1/2 if three documents do, and so on. `common_text` does not count.
    """
    progress(0, "Listing runs of words")
    runs = _repeated_runs(corpus, _RUN, 2)
    runs = runs[~_any_of_next(common_text(corpus), _RUN)[runs["place"]]]
    progress(0.4, "Joining them into passages")
    passages = _passages(_links(runs.drop_duplicates(["code", "document"])))
    pairs = passages.groupby(["first", "second"], as_index=False)[["words", "score"]].sum()
    pairs = pairs.sort_values("score", ascending=False, kind="stable", ignore_index=True)
    names = corpus.metadata["name"].astype(str).to_numpy(object)
    first, second = pairs["first"], pairs["second"]
    table = pairs.assign(first=names[first], second=names[second], score=pairs["score"].round(1))
    return table.assign(**{"first position": first, "second position": second})


def common_text(corpus: Corpus) -> np.ndarray:
    """A mask of the tokens in passages that most documents have, such as an essay's prompt."""
    filled = int(np.count_nonzero(np.diff(corpus.document_token_starts)))
    most = max(filled // 2, _FEW) + 1
    runs = _repeated_runs(corpus, PASSAGE, most)
    places = runs["place"][runs.groupby("code")["document"].transform("nunique") >= most]
    mask = np.zeros(len(corpus.ids), bool)
    for offset in range(PASSAGE):
        mask[places + offset] = True
    return mask


def _repeated_runs(corpus: Corpus, length: int, times: int) -> pd.DataFrame:
    """code, place and document of each use of the runs that occur at least so many times."""
    codes, sizes = run_codes(corpus.ids, length), np.diff(corpus.document_token_starts)
    documents = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
    ordered = np.sort(codes)
    later = ordered[times - 1 :]
    repeated = pd.Series(codes).isin(later[later == ordered[: len(later)]]).to_numpy()
    places = np.flatnonzero(repeated & (documents[: len(codes)] == documents[length - 1 :]))
    return pd.DataFrame({"code": codes[places], "place": places, "document": documents[places]})


def _any_of_next(mask: np.ndarray, length: int) -> np.ndarray:
    return np.convolve(mask, np.ones(length, bool))[length - 1 :]


def _links(runs: pd.DataFrame) -> pd.DataFrame:
    """A row for each run that two documents share, ordered by the pair and then by place."""
    runs = runs.sort_values("code", kind="stable")
    codes, places, documents = (runs[name].to_numpy() for name in ("code", "place", "document"))
    others = runs.groupby("code")["code"].transform("size").to_numpy() - 1
    steps = range(1, _PARTNERS + 1)
    starts = [np.flatnonzero(codes[:-step] == codes[step:]).astype(np.int32) for step in steps]
    a = np.concatenate(starts)
    b = np.concatenate([start + step for start, step in zip(starts, steps, strict=True)])
    order = np.argsort(documents[b].astype(np.int64) << 32 | places[a])
    a, b, places = a[order], b[order], places.astype(np.int32)
    columns = {
        "first": documents[a],
        "second": documents[b],
        "place": places[a],
        "offset": places[b] - places[a],
        "others": others.astype(np.int32)[a],
    }
    return pd.DataFrame(columns, copy=False)


def _passages(links: pd.DataFrame) -> pd.DataFrame:
    """first, second, words and score of each chain of runs that is too long to be chance."""
    step = links["place"].diff()
    continues = (step <= _STEP) & (links["offset"].diff().abs() <= _SHIFT)
    continues &= (links["first"].diff() == 0) & (links["second"].diff() == 0)
    chained = continues | continues.shift(-1, fill_value=False)  # most runs stand alone
    links, continues = links[chained], continues[chained]
    step = step[chained].where(continues, _RUN)
    words = step.clip(upper=_RUN)  # those that the run before did not have
    links = links.assign(words=words, score=words / links["others"], between=step - words)
    totals = links.groupby((~continues).cumsum()).agg(
        {"first": "first", "second": "first", "words": "sum", "score": "sum", "between": "sum"}
    )
    dense = totals["words"] - totals["between"] >= PASSAGE
    return totals[dense | (totals["words"] >= 3 * _RUN)].astype({"words": int})


def run_codes(ids: np.ndarray, length: int) -> np.ndarray:
    """A 64-bit hash of the `length` words from each place on."""
    codes = np.zeros(max(len(ids) - length + 1, 0), np.uint64)
    for offset in range(length):
        codes += ids[offset : offset + len(codes)].astype(np.uint64)
        codes *= _MULTIPLIER
        codes ^= codes >> np.uint64(32)
    return codes
