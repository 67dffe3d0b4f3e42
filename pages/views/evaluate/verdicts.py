"""Sentences about scores, for Evaluate and Compare: which leads, or why there is none."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from pages.ui.text import listed, md
from semantics.analysis.evaluation.scoring import FEWEST, Result
from semantics.analysis.evaluation.sets import BUILT_IN
from semantics.corpus.language import UNKNOWN, Vocabulary, language_of
from semantics.space import Space


def p_value(p: float) -> str:
    return f"p = {p:.2f}" if p >= 0.1 else f"p = {p:.3f}" if p >= 0.001 else "p < 0.001"


def lead(names: Sequence[str], table: pd.DataFrame) -> str:
    """Which row has the best `score`, and whether that is more than luck."""
    labels, scores = pd.Series(names), table["score"].round(3)
    top = scores == scores.max()
    best, behind = f"**{listed(labels[top].tolist())}**", labels[table["behind"]].tolist()
    said = f"{best} {'tie' if top.sum() > 1 else 'scores highest'}, at {scores.max():.3f}."
    if behind:
        said += f" The lead over {listed(behind)} is more than luck."
    if close := labels[~top & ~table["behind"]].tolist():
        said += f" The lead over {listed(close)} may be luck."
    return said


def borrowed(spaces: Sequence[Space]) -> None:
    """Say which scores owe something to a larger model."""
    for space in (space for space in spaces if "base" in space.recipe):
        name, base = md(space.name), md(space.recipe["base"].get("name", "a larger model"))
        if mix := space.recipe["settings"].get("mix"):
            said = f"is {mix:.0%} the vector of {base}. That part of its score is not the text's"
        elif mix is None:
            said = f"began as that of {base}, so its score is not the text's alone"
        else:
            said = f"comes here from its uses in the text, read through {base}, with none mixed in"
        st.info(f"In {name}, a word's vector {said}.")


def is_foreign(*sources: Vocabulary) -> bool:
    return any(language_of(source) not in ("en", UNKNOWN) for source in sources)


def remedy(spaces: Sequence[Space], results: Sequence[Result]) -> str:
    """What would give a score, where too few items are covered."""
    test, covered = results[0].benchmark, len(results[0].items)
    alone = min(result.known for result in results) * len(test.items)
    if len(test.items) < FEWEST or covered == len(test.items):
        return "Add more items to the test set, and more varied ones."
    if test.name in (t.label for t in BUILT_IN.values()) and is_foreign(*spaces):
        return "This test is in English, and the model is not. Upload one under **Your own**."
    if len(spaces) > 1 and alone >= FEWEST > covered and test.kind != "preference":
        return "Each model covers other items. Compare fewer at a time."
    if alone >= FEWEST > covered:
        return "The model knows the nouns, but not these verbs with a subject or an object."
    return "The model lacks the test's words. Use one with more words, or a test that suits it."
