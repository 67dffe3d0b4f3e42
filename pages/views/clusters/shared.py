"""Clusters: the choice of vectors and of words, and what the pictures share."""

import html
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from pages.figures import theme
from pages.ui import address, controls, jobs, output, selection, state
from pages.ui.query import words_in
from pages.ui.result import Html
from pages.views.items import as_typed
from semantics import limits
from semantics.analysis.clusters import grouping, nouns
from semantics.analysis.maps.naming import shortened
from semantics.analysis.words import examples
from semantics.errors import InputError
from semantics.models.methods import build
from semantics.space import Space
from semantics.storage.model_file import DEFAULT_MODEL
from server import snippets

_WEIGHTINGS = {"ppmi": "PPMI", "frequencies": "Normalized counts", "svd": "SVD"}
KMEANS = (
    "Words were clustered by k-means on vectors of length 1, with Hartigan's rule and a k-means++ "
    "start (Arthur & Vassilvitskii 2007)."
)
_CARD_WORDS, _CARD_ITEMS = 30, 4
_STYLE = """<style>
.cards { display: grid; grid-template-columns: repeat(auto-fill, minmax(15rem, 1fr)); gap: 0.6rem;
  max-height: 34rem; overflow-y: auto; }
.cards div { border-radius: 6px; padding: 0.5rem 0.8rem; background: rgba(31, 127, 196, 0.12);
  overflow-wrap: anywhere; }
.cards div:has(mark) { background: rgba(230, 159, 0, 0.2); }
.cards b { display: block; font-size: 1.1rem; }
.cards p { margin: 0.3rem 0 0; font-size: 0.9rem; line-height: 1.3; }
.cards small { float: right; opacity: 0.75; margin-left: 0.5rem; }
</style>"""


class Words(NamedTuple):
    words: list[str]
    about: str
    code: Any  # the argument that gives them


def active() -> Space:
    """The active model, for a view that may not use it. `selection.model` would show its box."""
    return state.workspace().model(selection.model_key())


def pick_source(nouns_first: bool = True) -> str:
    """Which vectors. With the first model active and `nouns_first`, it opens on the noun model."""
    options = {"active": "Active model", "nouns": "Nouns by verbs"}
    ours = selection.model_key() in (nouns.NOUN_MODEL, DEFAULT_MODEL if nouns_first else "")
    picked = controls.choice(
        "Vectors",
        options,
        "source",
        "nouns" if ours else "active",
        clears=["k"],
        help="Nouns by verbs is the classic experiment, made from parsed Wikipedia: a noun is "
        "described by the verbs whose subject or object it is.",
    )
    address.note(source=options[picked])
    return picked


def pick_weighting(picked: str) -> str | None:
    """How the noun model's counts become vectors. None for the active model."""
    about = (
        "Normalized counts are the plainest, but common verbs such as have and use dominate them. "
        "PPMI stresses distinctive verbs. SVD compresses the PPMI table."
    )
    if picked == "nouns":
        return controls.choice("Weighting", _WEIGHTINGS, "weighting", help=about)
    return None


def source(weighting: str | None) -> tuple[Space, str]:
    """The vectors, and lines of code that define `space`."""
    if weighting is None:
        return (space := selection.model()), snippets.open_space(space)
    space = jobs.compute("Weighting the nouns", build, nouns.noun_model(), weighting)
    output.uses(space)
    counts = snippets.call("semantics.ready_made", nouns.NOUN_MODEL)
    call = snippets.call(build, snippets.Name("counts"), weighting)
    return space, f"counts = {counts}\nspace = {call}"


def top(space: Space, kind: str, n: int) -> Words:
    function = nouns.top_nouns if kind == "nouns" else examples.top_words
    words = state.cached(function, space, n)
    about = f"the {len(words):,} most frequent {kind}"
    if space.noun == "item":
        about = f"all {len(words):,} items"
        if len(words) < len(space.words):
            about = f"an even sample of {len(words):,} of the {len(space.words):,} items"
    return Words(words, about, snippets.Name(snippets.call(function, space, n)))


def has_nouns(space: Space) -> bool:
    """Whether there are enough to open on; a few may be chance in another language."""
    if space.noun == "item":
        return False
    try:
        return len(top(space, "nouns", 2_000).words) >= min(max(len(space.words) // 20, 12), 1_000)
    except InputError:
        return False


def size_input(noun: str = "word") -> int:
    usual = 2_000 if noun == "word" else limits.MAP_WORDS
    return controls.number(f"How many {noun}s", "top", 2, limits.MAP_WORDS, usual, step=100)


def k_input(key: str, most: int = limits.MAP_WORDS) -> int | None:
    return controls.number("Clusters", key, 1, most, None, placeholder="Auto", width=130)


def typed(space: Space, most: int, expanded: bool = False) -> Words:
    """A list of the user's own. It opens on an example."""
    groups = examples.example_groups(space).values()
    words = [word for group in groups for word in group[:6]] or examples.top_words(space, 30)
    label = "Words or phrases, with commas or new lines between them"
    with st.expander("Edit the words", expanded, icon=":material/edit:", type="compact"):
        text = controls.text(label, as_typed(space, words), "list", lines=3)
    known = words_in(space, text, most)
    if len(known) < 2:
        raise InputError(f"Clustering needs at least two words that {space.name} knows.")
    return Words(known, f"your {len(known):,} {space.noun}s", known)


def kmeans(space: Space, chosen: Words, k: int | None, seed: int = 0) -> tuple[pd.DataFrame, str]:
    """The clusters, and the call that gives them. Auto is about ten words to a cluster."""
    words = chosen.words
    size = k or max(len(words) // 10, min(len(words) // 6, 10), 2)
    if space.noun == "item":  # fewer, since each takes longer to read
        size = k or max(round((len(words) / 2) ** 0.5), 2)
    label = f"Clustering {len(words):,} {space.noun}s"
    table = jobs.compute(label, grouping.cluster_words, space, words, size, seed=seed)
    return table, snippets.call(grouping.cluster_words, space, chosen.code, size, seed=seed)


def cards(
    items: Iterable[tuple[str, str, Sequence[str]]], found: Collection[str] = (), noun: str = "word"
) -> Html:
    """Each item is a title, a note for the corner, and words. `found` words come first, marked."""
    parts, marked = [], set(found)
    most, gap = (_CARD_WORDS, ", ") if noun == "word" else (_CARD_ITEMS, "")
    for title, note, words in sorted(items, key=lambda item: marked.isdisjoint(item[2])):
        shown = []
        for word in sorted(words, key=lambda word: word not in marked)[:most]:
            text = html.escape(shortened(word, 90))
            text = f"<mark>{text}</mark>" if word in marked else text
            shown.append(text if noun == "word" else f"<p>{text}</p>")
        text = gap.join(shown) + (f" and {len(words) - most:,} more" if len(words) > most else "")
        note, title = map(html.escape, (note, title))
        parts.append(f'<div dir="auto"><small>{note}</small><b>{title}</b>{text}</div>')
    return Html(f'{_STYLE}<section class="cards" tabindex="0">{"".join(parts)}</section>')


def color(cluster: int) -> str:
    """Clusters count from 0, and -1 is none."""
    return theme.GRAY if cluster < 0 else theme.COLORS[cluster % len(theme.COLORS)]


def segments(points: Sequence[Any], color: str, width: float) -> go.Scatter:
    """Lines through the points, with a gap at each (None, None)."""
    x, y = zip(*points, strict=True)
    line = {"color": color, "width": width}
    return go.Scatter(x=x, y=y, mode="lines", line=line, hoverinfo="skip")
