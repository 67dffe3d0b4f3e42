"""Which of a word's neighbors survive a change of documents, after Antoniak & Mimno 2018.

Each rebuild draws as many documents as the corpus has, with replacement, and takes a new seed.
"""

import uuid
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from semantics.analysis.compare.shuffling import passages, without_text
from semantics.errors import InputError
from semantics.limits import DEFAULT, REBUILDS, Limits
from semantics.measures import row_norms, similarities, top
from semantics.models.methods import METHODS, build
from semantics.progress import Progress, silent
from semantics.space import Space

# Rebuilds share most of their documents, so even in scrambled text some neighbors stay in 70%.
HOLDS, NOISE = 0.9, 0.3  # shares of the rebuilds: at least, and at most
_PASSAGES = 50  # long documents are cut, so that there are at least this many to draw from


@dataclass(eq=False)
class Resamples:
    space: Space
    rebuilds: list[tuple[np.ndarray, Any]]  # the rows of `space` that each has, and their vectors
    key: str = field(default_factory=lambda: uuid.uuid4().hex)  # names it in caches

    def needed(self, n: int) -> float:
        """To hold a place in the top n. Among few words, that is easily done by chance."""
        return HOLDS if len(self.space.words) >= 30 * n else 1

    def neighbors(self, word: str, n: int = 10) -> pd.DataFrame:
        """The model's own neighbors. `held` is the share of rebuilds that also have each in their
        top n; `low` and `high` are the range of its cosine. A rebuild may lack a rare word.
        """
        space, row = self.space, self.space.row(word)
        table = space.neighbors(word, n)
        near = [space.index[other] for other in table["word"]]
        cosines, held = [], []
        for rows, vectors in self.rebuilds:
            scores, norms = np.full(len(space.words), np.nan), row_norms(vectors)
            if len(at := np.flatnonzero((rows == row) & (norms > 0))):
                vector = np.asarray(vectors[at].sum(axis=0))
                scores[rows] = similarities(vectors, norms, vector, "cosine")
            scores[row] = np.nan
            cosines.append(scores[near])
            held.append(np.isin(near, top(np.nan_to_num(scores, nan=-np.inf), n)))
        spread = pd.DataFrame(cosines)
        table = table.assign(low=spread.min(), high=spread.max(), held=np.mean(held, axis=0))
        verdicts = [table["held"] >= self.needed(n), table["held"] <= NOISE]
        return table.assign(verdict=np.select(verdicts, ["holds", "noise"], "unsure"))


def can_rebuild(space: Space) -> bool:
    """Not without the text or the base model, nor from a parse, which resamples do not keep."""
    recipe = space.recipe
    parsed = recipe.get("settings", {}).get("contexts") in ("verbs", "dependencies")
    known = recipe.get("method") in METHODS and "settings" in recipe and "base" not in recipe
    return bool(space.corpus) and known and not parsed and "from_counts" not in recipe


def resample(
    space: Space, runs: int = 10, *, limits: Limits = DEFAULT, progress: Progress = silent
) -> Resamples:
    """Build the model again `runs` times, with the same settings, on resampled documents."""
    if space.corpus is None or not can_rebuild(space):
        raise InputError(
            "Only a model that was built from text alone, with no parse, and has it can be rebuilt."
        )
    if not 2 <= runs <= REBUILDS:
        raise InputError(f"Use 2 to {REBUILDS} rebuilds, not {runs:,}.")
    if runs * space.vectors.size > limits.dense_cells:  # a sparse size counts the stored cells
        raise InputError(
            f"{runs} copies of this model are over the limit of {limits.dense_cells:,} numbers. "
            "Use fewer rebuilds, or a model with a higher minimum count."
        )
    settings: dict[str, Any] = {
        k: v for k, v in space.recipe["settings"].items() if k not in ("threads", "watch")
    }
    pool = without_text(space.corpus)
    sizes = np.diff(pool.document_token_starts)
    if settings.get("contexts") != "documents" and sizes.max() > sizes.sum() / _PASSAGES:
        pool = passages(pool, len(pool.ids) // _PASSAGES)
    filled, rebuilds = np.flatnonzero(np.diff(pool.document_starts)), []
    for run in range(runs):

        def report(done: float, step: str, /, run: int = run, **live: Any) -> None:
            progress((run + done) / runs, f"Rebuild {run + 1} of {runs}")

        settings["seed"] = run
        drawn = pool.select(np.random.default_rng(run).choice(filled, len(filled)))
        try:
            model = build(
                drawn,
                space.recipe["method"],
                limits=limits,
                progress=report,
                **settings,
            )
        except InputError as error:
            raise InputError(f"A resample of the documents gave no model. {error}") from None
        rows = np.array([space.index.get(word, -1) for word in model.words])
        kept = np.flatnonzero(rows >= 0)  # repeated documents lift other words over the minimum
        rebuilds.append((rows[kept], model.vectors[kept]))
    return Resamples(space, rebuilds)
