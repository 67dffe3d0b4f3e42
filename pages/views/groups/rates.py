"""A sentence on whether a word's frequency differs, between groups or between periods."""

import pandas as pd

from pages.ui.text import md
from pages.views.evaluate.verdicts import p_value
from semantics.analysis.compare.groups import PER


def verdict(word: str, pairs: pd.DataFrame) -> str:
    """`pairs` are from `rate_gaps`. It names the widest gap, among the significant ones if any."""
    name, found = f"**{md(word)}**", pairs[pairs["rate_differs"]]
    among = pairs if found.empty else found
    pair = among.loc[(among["rate first"] - among["rate second"]).abs().idxmax()]
    if pair["rate first"] == pair["rate second"]:
        return f"The rate of {name} is the same everywhere."
    first, second = (
        f"{_rate(pair[f'rate {side}'])} in {md(pair[side])}" for side in ("first", "second")
    )
    rates = f"it has {first} and {second}"
    if not found.empty:
        return f"The rate of {name} **differs** beyond chance: {rates} ({p_value(pair['p_rate'])})."
    if pd.isna(pair["p_rate"]):
        return f"The rate of {name} is **untested**, because there are too few documents: {rates}."
    return (
        f"The rate of {name} varies no more than between shuffled documents. At the widest gap, "
        f"{rates} ({p_value(pair['p_rate'])})."
    )


def _rate(rate: float) -> str:
    digits = 2 if rate < 1 else 1
    return f"{rate:,.{digits}f} uses per {PER:,} words" if rate else "no uses"
