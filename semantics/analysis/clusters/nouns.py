"""Which words are nouns, and what grammar says of them: from a model's parse, or Wikipedia's."""

from functools import cache
from itertools import islice

import numpy as np
import pandas as pd

from semantics.corpus.language import UNKNOWN, language_of
from semantics.errors import InputError
from semantics.measures import top
from semantics.models.counts.weighting import pmi_of, positive
from semantics.models.methods import build, method_of
from semantics.progress import Progress, silent
from semantics.space import Space
from semantics.storage.model_file import ready_made

NOUN_MODEL = "wikipedia-nouns"
SYNTACTIC = ("verbs", "dependencies")


@cache
def noun_model() -> Space:
    """The ready-made counts of nouns by verbs."""
    return ready_made(NOUN_MODEL)


def context_kind(space: Space) -> str | None:
    return space.recipe.get("settings", {}).get("contexts")


def own_parse(space: Space) -> pd.DataFrame | None:
    return None if space.corpus is None else space.corpus.parse


def top_nouns(space: Space, n: int = 2_000) -> list[str]:
    """The most frequent words that are mostly nouns: in the model's parse, or else in English."""
    nouns: frozenset[str] | None = None
    if context_kind(space) != "verbs":
        nouns = _own_nouns(space) or _english_nouns(space)
    rows = (row for row, word in enumerate(space.words) if nouns is None or word in nouns)
    found = list(islice((space.words[row] for row in rows if space.norms[row] > 0), n))
    if len(found) < min(n, 2):
        raise InputError("This model has too few English nouns. Use its top words, or a list.")
    return found


def noun_shares(parse: pd.DataFrame, column: str, *, lowercase: bool) -> pd.Series:
    """For each form or lemma, the share of its tokens that are tagged as common nouns."""
    tags = (parse["upos"] == "NOUN").groupby(parse[column], observed=True).agg(["sum", "size"])
    if lowercase:
        tags = tags.groupby(tags.index.astype(str).str.lower()).sum()
    return tags["sum"] / tags["size"]


def verb_counts(space: Space, *, progress: Progress = silent) -> Space:
    """The noun-by-verb counts to go with a model: itself, its parsed corpus's, or Wikipedia's."""
    if context_kind(space) == "verbs" and method_of(space).raw_counts:
        return space
    if space.corpus is None or space.corpus.parse is None:
        return noun_model()
    if "verb_counts" not in space.corpus.cache:
        counts = build(space.corpus, "counts", contexts="verbs", min_count=1, progress=progress)
        counts.corpus = None  # or the corpus would hold itself
        space.corpus.cache["verb_counts"] = counts
    return space.corpus.cache["verb_counts"]


def word_features(counts: Space, word: str, n: int | None = 20) -> pd.DataFrame:
    """A word's commonest contexts in a table of counts: context, count, share and plain PPMI."""
    if counts.contexts is None or not method_of(counts).raw_counts:
        raise InputError("A feature list needs a model that was built with the method “counts”.")
    row = counts.vectors[[counts.row(word)]].toarray()[0]
    best = top(np.where(row > 0, row, -np.inf), len(row) if n is None else n)
    anywhere = counts.vectors.sum(axis=0)
    total = anywhere.sum()
    return pd.DataFrame(
        {
            "context": [counts.contexts[column] for column in best],
            "count": row[best].round().astype(int),
            "share": row[best] / row.sum(),
            "ppmi": positive(pmi_of(row[best] / total, row.sum() / total, anywhere[best] / total)),
        }
    )


def _own_nouns(space: Space) -> frozenset[str]:
    if (parse := own_parse(space)) is None:
        return frozenset()
    column = "lemma" if context_kind(space) == "dependencies" else "form"
    shares = noun_shares(parse, column, lowercase=space.options.lowercase)
    return frozenset(shares.index[shares > 0.5])


def _english_nouns(space: Space) -> frozenset[str]:
    if language_of(space) not in ("en", UNKNOWN):  # French "pain" and German "die" are not ours
        return frozenset()
    model = noun_model()
    shares = zip(model.words, model.extras["noun_share"], strict=True)
    return frozenset(word for word, share in shares if share > 0.5 and len(word) > 2)
