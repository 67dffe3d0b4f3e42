"""The words that a text uses most unlike the larger model through which it was read."""

import numpy as np
import pandas as pd

from semantics.corpus.language import content_words
from semantics.errors import InputError
from semantics.measures import top
from semantics.space import Space

_NEIGHBORS = 4
_AMONG = 5_000  # of the commonest words, neighbors are sought


def unlike_base(space: Space, n: int = 20, *, least: int = 10) -> pd.DataFrame:
    """The content words of an adapted model whose use in the text is farthest from the base's.

    `cosine` is between a word's vector from the text and its vector in the base. A rare word's is
    low by noise alone, so words are ranked by `gap`: how far the cosine falls below `ceiling`, the
    most that the noise would allow. That comes from how well odd and even sentences agree, by the
    formula of Spearman and Brown. `here` and `there` are the word's neighbors on either side.
    """
    if "from_base" not in space.extras or space.counts is None:
        raise InputError("This needs an adapted model. Build one with the method “adapted”.")
    here, there, halves = (space.extras[x] for x in ("from_text", "from_base", "steadiness"))
    content = set(content_words(space))
    is_content = np.array([word in content for word in space.words])
    usable = is_content & here.any(axis=1) & there.any(axis=1)
    cosine, ceiling = np.sum(here * there, axis=1), np.sqrt(2 * halves.clip(0) / (1 + abs(halves)))
    rows = top(np.where(usable & (space.counts >= least), ceiling - cosine, -np.inf), n)
    if not len(rows):
        raise InputError(
            f"No content word that the larger model knows occurs {least:,} times. "
            "Ask for fewer uses, or use more text."
        )

    def neighbors(vectors: np.ndarray, row: int) -> str:
        scores = np.where(is_content[:_AMONG], vectors[:_AMONG] @ vectors[row], 0)
        scores[row : row + 1] = 0
        near = top(np.where(scores > 0, scores, -np.inf), _NEIGHBORS)
        return ", ".join(space.words[other] for other in near)

    return pd.DataFrame(
        {
            "word": [space.words[row] for row in rows],
            "gap": (ceiling - cosine)[rows].astype(float),
            "here": [neighbors(here, row) for row in rows],
            "there": [neighbors(there, row) for row in rows],
            "frequency": space.counts[rows],
            "cosine": cosine[rows].astype(float),
            "ceiling": ceiling[rows].astype(float),
        }
    )
