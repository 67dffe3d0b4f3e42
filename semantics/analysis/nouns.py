"""Which words are nouns, and which verbs take them: from a model's own parse, or from Wikipedia."""

from functools import cache
from itertools import islice

import numpy as np

from semantics.errors import InputError
from semantics.models.methods import build
from semantics.space import Space

NOUN_MODEL = "wikipedia-nouns"


@cache
def noun_model(method: str = "counts") -> Space:
    """The ready-made noun-by-verb table, as counts or reweighted by another method."""
    from semantics.storage.model_file import ready_made

    return ready_made(NOUN_MODEL) if method == "counts" else build(noun_model(), method)


def context_kind(space: Space) -> str | None:
    return space.recipe.get("settings", {}).get("contexts")


def top_nouns(space: Space, n: int = 2_000) -> list[str]:
    """The most frequent words that are mostly nouns: in the model's parse, or else in English."""
    if context_kind(space) == "verbs":
        words = space.words
    else:
        nouns = _english_nouns() if (own := _own_nouns(space)) is None else own
        words = [word for word in space.words if word in nouns]
    found = list(islice((word for word in words if space.norms[space.index[word]] > 0), n))
    if len(found) < min(n, 2):
        raise InputError(
            "This model has too few English nouns. Cluster its top words, or type a list."
        )
    return found


def verb_counts(space: Space) -> Space:
    """The noun-by-verb counts to go with a model: itself, its parsed corpus's, or Wikipedia's."""
    parsed = space.corpus is not None and space.corpus.parse is not None
    if context_kind(space) == "verbs" and space.recipe.get("method") == "counts":
        return space
    if space.corpus is None or not parsed:
        return noun_model()
    if "verb_counts" not in space.corpus.cache:
        counts = build(space.corpus, "counts", contexts="verbs", min_count=1)
        space.corpus.cache["verb_counts"] = counts
    return space.corpus.cache["verb_counts"]


def _own_nouns(space: Space) -> set[str] | None:
    if space.corpus is None or (parse := space.corpus.parse) is None:
        return None
    column = "lemma" if context_kind(space) == "dependencies" else "form"
    tags = (parse["upos"] == "NOUN").groupby(parse[column], observed=True).agg(["sum", "size"])
    if space.options.lowercase:
        tags = tags.groupby(tags.index.astype(str).str.lower()).sum()
    return set(tags.index[tags["sum"] > tags["size"] / 2]) or None


@cache
def _english_nouns() -> frozenset[str]:
    model = noun_model()
    mostly = np.ravel(model.extras["noun_share"]) > 0.5
    return frozenset(word for word, noun in zip(model.words, mostly, strict=True) if noun)
