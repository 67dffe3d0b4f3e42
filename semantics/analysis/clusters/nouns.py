"""Nouns by their grammar: which words are nouns, their contexts, and the verbs that prefer them.

The counts come from a model's own parse, or from Wikipedia's. `preferences` is Resnik's (1993)
selectional association, with clusters in place of WordNet's classes. `noun_fit` follows Erk 2007:
a noun fits a verb if it is like the nouns that were seen with it.
"""

from collections.abc import Sequence
from functools import cache
from itertools import islice
from types import SimpleNamespace

import numpy as np
import pandas as pd

from semantics.analysis.words.typed import as_space, known_items
from semantics.core.ppmi import pmi_of, positive
from semantics.core.similarity import ratio, top
from semantics.corpus.language import UNKNOWN, language_of
from semantics.corpus.query import Query, find_word, near_spellings
from semantics.errors import InputError, UnknownWordError
from semantics.models.methods import build, method_of
from semantics.progress import Progress, silent
from semantics.space import Space
from semantics.storage.model_file import ready_made

NOUN_MODEL = "wikipedia-nouns"
SYNTACTIC = ("verbs", "dependencies")
RELATIONS = ("subject", "object")
_ALIASES = {"nsubj": "subject", "subj": "subject", "dobj": "object", "obj": "object"}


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
    """A word's commonest contexts in a table of counts: context, count, share and plain PPMI.

    The counts of several words are added up.
    """
    if counts.contexts is None or not method_of(counts).raw_counts:
        raise InputError("A feature list needs a model that was built with the method “counts”.")
    row = counts.vectors[counts.rows(word)].sum(axis=0)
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


def verb_columns(counts: Space, relation: str) -> dict[str, int]:
    """The verbs that were seen with this relation, most frequent first, and the column of each."""
    relation = _ALIASES.get(relation, relation)
    if relation not in RELATIONS:
        raise InputError(f"There is no relation “{relation}”. Use subject or object.")
    ending, names = f"/{relation}", enumerate(counts.contexts or ())
    return {name.removesuffix(ending): i for i, name in names if name.endswith(ending)}


def arguments(counts: Space, verb: str, relation: str) -> pd.Series:
    """How often each noun was the subject, or the object, of a verb or verbs. Most often first."""
    columns = verb_columns(counts, relation)
    known = SimpleNamespace(words=list(columns), index=columns, options=counts.options)
    found = set()
    for term in Query(verb.strip(), known).terms():
        if (column := find_word(term, columns, counts.options)) is None:
            raise UnknownWordError(
                f"“{term[:60]}” was not seen as a verb with a noun for its {relation}. "
                "Type a verb's base form, such as run. A verb is one word here.",
                near_spellings(term, known.words) if term else [],
                term,
            )
        found.add(column)
    seen = pd.Series(counts.vectors[:, sorted(found)].sum(axis=1), counts.words, name="count")
    return seen[seen > 0].astype(int).sort_values(ascending=False, kind="stable")


def preferences(counts: Space, clusters: pd.DataFrame, verb: str, relation: str) -> pd.DataFrame:
    """For each cluster c that the verb v takes: P(c | v), P(c), their association and the nouns.

    bits = P(c | v) log2 P(c | v) / P(c). Its sum says how choosy the verb is, and association is
    a cluster's share of that sum. p_value is the chance of so high a count, in any of the
    clusters, if the verb drew its nouns by P(c) (binomial, with Bonferroni's correction).
    """
    from scipy.stats import binom

    seen = arguments(counts, verb, relation)
    related = counts.vectors[:, list(verb_columns(counts, relation).values())]
    anywhere = pd.Series(related.sum(axis=1, dtype=float), counts.words)
    nouns = clusters.assign(
        count=clusters["word"].map(seen).fillna(0).astype(int),
        prior=clusters["word"].map(anywhere).fillna(0),
    )
    if not nouns["count"].any():
        raise InputError(
            f"None of the clustered nouns was seen with “{verb[:60]}”. "
            "Try a more common verb, or cluster more nouns."
        )
    table = nouns.groupby(["cluster", "name"])[["count", "prior"]].sum().reset_index("name")
    table = table.assign(
        probability=table["count"] / table["count"].sum(),
        prior=table["prior"] / table["prior"].sum(),
    ).query("count > 0")
    bits = table["probability"] * np.log2(table["probability"] / table["prior"])
    chance = binom.sf(table["count"] - 1, table["count"].sum(), table["prior"])
    by_count = nouns[nouns["count"] > 0].sort_values("count", ascending=False, kind="stable")
    table = table.assign(
        bits=bits,
        association=ratio(bits, bits.sum()),
        p_value=np.minimum(chance * clusters["cluster"].nunique(), 1),
        nouns=by_count.groupby("cluster")["word"].agg(", ".join),
    )
    columns = ["name", "count", "probability", "prior", "bits", "association", "p_value", "nouns"]
    return table.sort_values(["association", "count"], ascending=False)[columns].reset_index()


def noun_fit(
    space: Space, verb: str, relation: str, nouns: Sequence[str], *, counts: Space | None = None
) -> pd.DataFrame:
    """noun, count and fit: the cosine with the mean of the verb's arguments. NaN if unknown."""
    seen, rows = _known_arguments(space, counts, verb, relation)
    found = [space.find(noun) for noun in nouns]
    known = [i for i, noun in enumerate(nouns) if known_items(space, [noun])[0]]
    fit = np.full(len(nouns), np.nan)
    if known:
        listed = as_space(space, [nouns[i] for i in known])
        fit[known] = listed.scores(seen.to_numpy() @ space.unit(rows))
    times = seen.groupby(rows).sum()
    return pd.DataFrame({"noun": nouns, "count": [times.get(row, 0) for row in found], "fit": fit})


def unexpected_arguments(
    space: Space, verb: str, relation: str, n: int = 10, *, counts: Space | None = None
) -> pd.DataFrame:
    """The nouns seen with a verb that are least like its other arguments: noun, count and fit.

    Figurative uses are among them. Nouns that were seen only once are often errors of the parser,
    so they are left out if there are enough others.
    """
    seen, rows = _known_arguments(space, counts, verb, relation)
    unit, times = space.unit(rows).astype(float), seen.to_numpy()
    total = times @ unit
    dots = unit @ total
    others = np.sqrt((total @ total - 2 * times * dots + times**2).clip(0).round(4))
    table = pd.DataFrame({"noun": seen.index, "count": times, "fit": ratio(dots - times, others)})
    if np.count_nonzero(times > 1) >= 2 * n:
        table = table[times > 1]
    return table.sort_values("fit", kind="stable", ignore_index=True).head(n)


def _known_arguments(
    space: Space, counts: Space | None, verb: str, relation: str
) -> tuple[pd.Series, np.ndarray]:
    seen = arguments(counts or verb_counts(space), verb, relation)
    rows = np.array([-1 if (row := space.find(noun)) is None else row for noun in seen.index], int)
    if not (rows >= 0).any():
        raise UnknownWordError(
            f"The model has none of the nouns that were seen with “{verb[:60]}”. Try another verb."
        )
    return seen[rows >= 0], rows[rows >= 0]
