"""Clusters: the choice of vectors and of words, and the cards that show a cluster."""

import html
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st

from pages.ui import address, controls, jobs, output, selection, state
from pages.ui.query import words_in
from pages.ui.text import md
from semantics import limits
from semantics.analysis.clusters import grouping, nouns
from semantics.analysis.words import examples
from semantics.errors import InputError
from semantics.models.methods import build
from semantics.space import Space
from semantics.storage.model_file import DEFAULT_MODEL
from server import snippets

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
        "PPMI stresses telling verbs. SVD compresses the PPMI table."
    )
    if picked == "nouns":
        return controls.choice("Weighting", _WEIGHTINGS, "weighting", help=about)
    return None


def source(weighting: str | None) -> Source:
    if weighting is None:
        return Source(space := selection.model(), snippets.open_space(space), False)
    space = jobs.compute("Weighting the nouns", build, nouns.noun_model(), weighting)
    output.uses(space)
    counts = snippets.call("semantics.ready_made", nouns.NOUN_MODEL)
    call = snippets.call(build, snippets.Name("counts"), weighting)
    return Source(space, f"counts = {counts}\nspace = {call}", True)


def offer_own_parse(used: Space) -> None:
    """If the visitor has a parsed text and `used` is not from it, say so and offer its model."""
    workspace = state.workspace()
    parsed = [entry for entry in workspace.corpora() if entry.about.get("parsed")]
    if nouns.own_parse(used) is not None:
        return
    if nouns.context_kind(mine := active()) in nouns.SYNTACTIC and mine.key != nouns.NOUN_MODEL:
        if mine.corpus is None:
            st.info(
                f"The counts here are Wikipedia's, since **{md(mine.name)}** no longer has its "
                "text. Upload that again to use your own."
            )
    elif parsed:
        entry = next((e for e in parsed if e.key == workspace.active_corpus), parsed[0])
        st.info(f"The counts here are Wikipedia's, not yet those of **{md(entry.name)}**.")
        if controls.action(f"Use {md(entry.name)}", "own-parse", type="primary"):
            address.change(source="Active model" if address.get("source") else None)
            jobs.build(entry.key, "ppmi", contexts="dependencies")


def top(space: Space, kind: str, n: int) -> Words:
    function = nouns.top_nouns if kind == "nouns" else examples.top_words
    words = state.cached(function, space, n)
    about = f"the {len(words):,} most frequent {kind}"
    return Words(words, about, snippets.Name(snippets.call(function, space, n)))


def has_nouns(space: Space) -> bool:
    """Whether there are enough to open on; a few may be chance in another language."""
    try:
        return len(top(space, "nouns", 2_000).words) >= min(max(len(space.words) // 20, 12), 1_000)
    except InputError:
        return False


def size_input() -> int:
    return controls.number("How many words", "top", 2, limits.MAP_WORDS, 2_000, step=100)


def k_input(key: str, most: int = limits.MAP_WORDS) -> int | None:
    return controls.number("Clusters", key, 1, most, None, placeholder="Auto", width=130)


def typed(space: Space, place: Any, lines: int, most: int) -> Words:
    """A list of the user's own, in the container `place`. It opens on an example."""
    groups = examples.example_groups(space).values()
    words = [word for group in groups for word in group[:6]] or examples.top_words(space, 30)
    with place:
        label = "Words or phrases, with commas or new lines between them"
        text = controls.text(label, ", ".join(words), "list", lines=lines)
    known = words_in(space, text, most)
    if len(known) < 2:
        raise InputError(f"Clustering needs at least two words that {space.name} knows.")
    return Words(known, f"your {len(known):,} words", known)


def kmeans(space: Space, chosen: Words, k: int | None, seed: int = 0) -> tuple[pd.DataFrame, str]:
    """The clusters, and the call that gives them. Auto is about ten words to a cluster."""
    words, seeded = chosen.words, {"seed": seed} if seed else {}
    size = k or max(len(words) // 10, min(len(words) // 6, 10), 2)
    label = f"Clustering {len(words):,} words"
    table = jobs.compute(label, grouping.cluster_words, space, words, size, seed=seed)
    return table, snippets.call(grouping.cluster_words, space, chosen.code, size, **seeded)


def cards(items: Iterable[tuple[str, str, Sequence[str]]], found: str | None = None) -> None:
    """Each item is a title, a note for the corner, and words. A `found` word comes first."""
    most, parts = _CARD_WORDS * (3 if found else 1), []
    for title, note, words in items:
        shown = sorted(words, key=lambda word: word != found)[:most]
        text = ", ".join(
            f"<mark>{html.escape(word)}</mark>" if word == found else html.escape(word)
            for word in shown
        )
        text += f" and {len(words) - most:,} more" * (len(words) > most)
        note, title = map(html.escape, (note, title))
        parts.append(f'<div dir="auto"><small>{note}</small><b>{title}</b>{text}</div>')
    style = "cards one" if found else "cards"
    st.html(f'{_STYLE}<section class="{style}" tabindex="0">{"".join(parts)}</section>')
