"""Clusters: the choice of vectors and of words, and the cards that show a cluster."""

import html
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st

from pages.ui import jobs, state, widgets
from pages.ui.text import listed
from semantics import limits
from semantics.analysis.clusters import grouping, nouns
from semantics.analysis.words import examples
from semantics.errors import InputError
from semantics.space import Space
from semantics.storage.model_file import DEFAULT_MODEL
from semantics.web import snippets

_WEIGHTINGS = {"ppmi": "PPMI", "frequencies": "Normalized counts", "svd": "SVD"}
_CARD_WORDS = 30
_STYLE = """<style>
.cards { display: grid; grid-template-columns: repeat(auto-fill, minmax(15rem, 1fr)); gap: 0.6rem;
  max-height: 34rem; overflow-y: auto; }
.cards.one { grid-template-columns: 1fr; }
.cards div { border-radius: 6px; padding: 0.5rem 0.8rem; background: rgba(31, 127, 196, 0.12);
  overflow-wrap: anywhere; }
.cards.one div { background: rgba(230, 159, 0, 0.2); }
.cards b { display: block; font-size: 1.1rem; }
.cards small { float: right; opacity: 0.75; margin-left: 0.5rem; }
</style>"""


class Source(NamedTuple):
    space: Space
    code: str  # lines that define `space`
    lecture: bool  # whether it is the ready-made noun model


class Words(NamedTuple):
    words: list[str]
    about: str  # Markdown
    code: Any  # the argument that gives them


def pick_source(active: Space) -> str:
    if active.key == nouns.NOUN_MODEL:
        return "nouns"
    return widgets.choice(
        "Vectors",
        {"active": "Active model", "nouns": "Nouns by verbs"},
        "source",
        default="nouns" if active.key == DEFAULT_MODEL else "active",
        help="Nouns by verbs is the classic experiment, made from parsed Wikipedia: a noun is "
        "described by the verbs whose subject or object it is.",
    )


def source(active: Space, picked: str) -> Source:
    """The vectors that were picked. For the noun model, this draws the choice of weighting."""
    if picked == "active":
        return Source(active, snippets.open_space(active), False)
    method = widgets.choice(
        "Weighting",
        _WEIGHTINGS,
        "weighting",
        help="Normalized counts are the plainest, but common verbs such as have and use dominate "
        "them. PPMI stresses telling verbs. SVD compresses the PPMI table.",
    )
    counts = snippets.call("semantics.ready_made", nouns.NOUN_MODEL)
    build = snippets.call("semantics.build", snippets.Name("counts"), method)
    return Source(nouns.noun_model(method), f"counts = {counts}\nspace = {build}", True)


def top(space: Space, kind: str, n: int) -> Words:
    function = nouns.top_nouns if kind == "nouns" else examples.top_words
    words = state.cached((f"top {kind}", space.key, n), lambda: function(space, n))
    about = f"the {len(words):,} most frequent {kind}"
    return Words(words, about, snippets.Name(snippets.call(function, space, n)))


def has_nouns(space: Space) -> bool:
    """Whether there are enough to open on; a few may be chance in another language."""
    try:
        return len(top(space, "nouns", 2_000).words) >= min(max(len(space.words) // 20, 12), 1_000)
    except InputError:
        return False


def size_input() -> int:
    return st.number_input(
        "How many words", 2, limits.MAP_WORDS, 2_000, 100, key="top", bind="query-params"
    )


def k_input(key: str, most: int = limits.MAP_WORDS) -> int | None:
    return st.number_input(
        "Clusters", 1, most, None, placeholder="Auto", width=130, key=key, bind="query-params"
    )


def typed(space: Space, place: Any, lines: int) -> Words:
    """A list of the user's own, in the container `place`. It opens on an example."""
    groups = examples.example_groups(space)
    words = [word for group in groups.values() for word in group[:6]] or examples.top_words(
        space, 30
    )
    label = "Words, with commas, spaces or new lines between them"
    with place:
        text = widgets.text(label, ", ".join(words), "list", lines=lines)
    known, unknown = grouping.usable_words(space, examples.split_list(text))
    if unknown:
        st.info(f"Left out, since the model has no vector for them: {listed(unknown)}.")
    return Words(known, f"your {len(known):,} words", known)


def kmeans(space: Space, chosen: Words, k: int | None, seed: int = 0) -> tuple[pd.DataFrame, str]:
    """The clusters, and the call that gives them. Auto is about ten words to a cluster."""
    words = chosen.words
    size = k or max(len(words) // 10, min(len(words) // 6, 10), 2)
    table = jobs.result(
        ("k-means", space.key, tuple(words), size, seed),
        f"Clustering {len(words):,} words",
        lambda progress: grouping.cluster_words(space, words, size, seed=seed, progress=progress),
    )
    seeded = {"seed": seed} if seed else {}
    return table, snippets.call(grouping.cluster_words, space, chosen.code, size, **seeded)


def cards(items: Iterable[tuple[str, str, Sequence[str]]], *, found: bool = False) -> None:
    """Each item is a title, a note for the corner, and words. A found card shows more."""
    most, parts = _CARD_WORDS * (3 if found else 1), []
    for title, note, words in items:
        text = ", ".join(words[:most]) + (f" and {len(words) - most:,} more" * (len(words) > most))
        note, title, text = map(html.escape, (note, title, text))
        parts.append(f'<div dir="auto"><small>{note}</small><b>{title}</b>{text}</div>')
    st.html(
        f'{_STYLE}<section class="cards{" one" * found}" tabindex="0">{"".join(parts)}</section>'
    )
