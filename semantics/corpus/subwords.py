"""fastText's parts of words (Bojanowski et al. 2017): the runs of 3 to 6 letters in <word>.

A model keeps the runs of its own vocabulary in `extras`: "subwords" has a row of code points for
each, in order, and "subword_vectors" their vectors.
"""

import numpy as np

SHORTEST, LONGEST = 3, 6
_TEXT = f"<U{LONGEST}"


def runs_of(word: str) -> list[str]:
    marked = f"<{word}>"
    lengths = range(SHORTEST, LONGEST + 1)
    return [marked[i : i + n] for n in lengths for i in range(len(marked) - n + 1)]


def subword_extras(runs: list[str], vectors: np.ndarray) -> dict[str, np.ndarray]:
    """`runs` are sorted."""
    codes = np.array(runs, _TEXT).view("<u4").reshape(len(runs), LONGEST)
    return {"subwords": codes, "subword_vectors": vectors}


def subword_pieces(word: str, extras: dict[str, np.ndarray]) -> list[tuple[str, np.ndarray]]:
    """The word's runs that the model has learned, with their vectors."""
    if "subwords" not in extras:
        return []
    known = np.ascontiguousarray(extras["subwords"], "<u4").view(_TEXT).ravel()
    runs = runs_of(word[:100])
    rows = known.searchsorted(np.array(runs, _TEXT)).clip(max=len(known) - 1)
    pairs = zip(runs, rows, strict=True)
    return [(run, extras["subword_vectors"][row]) for run, row in pairs if known[row] == run]
