"""Selectional preferences: what kinds of noun a verb takes as its subject or its object.

`preferences` is Resnik's (1993) selectional association, with clusters in place of WordNet's
classes. `noun_fit` follows Erk 2007: a noun fits if it is like the nouns that were seen there.
Any model supplies the vectors; `counts`, a noun-by-verb table, defaults to `verb_counts(space)`.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from semantics.analysis.clusters.nouns import verb_counts
from semantics.analysis.words.typed import as_space, known_items
from semantics.corpus.query import near_spellings
from semantics.errors import InputError, UnknownWordError
from semantics.measures import ratio
from semantics.space import Space

RELATIONS = ("subject", "object")
_ALIASES = {"nsubj": "subject", "subj": "subject", "dobj": "object", "obj": "object"}


def verbs(counts: Space, relation: str) -> list[str]:
    """The verbs that were seen with this relation, most frequent first."""
    ending = f"/{relation}"
    return [name.removesuffix(ending) for name in counts.contexts or () if name.endswith(ending)]


def arguments(counts: Space, verb: str, relation: str) -> pd.Series:
    """How often each noun was the verb's subject, or its object. Most often first."""
    relation = _ALIASES.get(relation, relation)
    if relation not in RELATIONS:
        raise InputError(f"There is no relation “{relation}”. Use subject or object.")
    contexts, verb = counts.contexts or [], verb.strip()
    if not (found := [c for v in (verb, verb.lower()) if (c := f"{v}/{relation}") in contexts]):
        raise UnknownWordError(
            f"“{verb[:60]}” was not seen as a verb with a noun for its {relation}. "
            "Type a verb's base form, such as run.",
            near_spellings(verb, verbs(counts, relation)) if verb else [],
            verb,
        )
    column = counts.vectors[:, [contexts.index(found[0])]].tocoo()
    seen = pd.Series(column.data, [counts.words[row] for row in column.row], name="count")
    return seen.astype(int).sort_values(ascending=False, kind="stable")


def preferences(counts: Space, clusters: pd.DataFrame, verb: str, relation: str) -> pd.DataFrame:
    """For each cluster c that the verb v takes: P(c | v), P(c), their association and the nouns.

    bits = P(c | v) log2 P(c | v) / P(c). Its sum says how choosy the verb is, and association is
    a cluster's share of that sum. p_value is the chance of so high a count, in any of the
    clusters, if the verb drew its nouns by P(c) (binomial, with Bonferroni's correction).
    """
    from scipy.stats import binom

    seen = arguments(counts, verb, relation)
    ending = f"/{_ALIASES.get(relation, relation)}"
    related = np.array([name.endswith(ending) for name in counts.contexts or ()], float)
    anywhere = pd.Series(counts.vectors @ related, counts.words)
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
