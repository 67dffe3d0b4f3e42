"""Map: which words to show, and how to color them."""

from typing import Any, NamedTuple

import numpy as np
import streamlit as st

from pages.ui import state, widgets
from pages.ui.text import counted, md
from semantics.analysis.clusters.grouping import kmeans_labels
from semantics.analysis.words import examples
from semantics.errors import InputError
from semantics.space import Space
from semantics.web import snippets

_SIZES = (10, 25, 50, 100, 200, 500, 1_000, 2_000, 5_000)


class Chosen(NamedTuple):
    words: list[str]
    about: str  # Markdown
    groups: dict[str, str] | None = None  # word -> group
    center: tuple[str, ...] = ()
    code: snippets.Name | None = None  # an expression that gives the words


def views(space: Space) -> list[str]:
    """Groups come first where the vocabulary has good ones to open on."""
    names = ["Groups", "Top words", "Around a word"]
    return names if examples.example_groups(space) else [names[1], names[0], names[2]]


def choose(space: Space, view: str) -> Chosen:
    if view == "Top words":
        n = st.select_slider("Words", _SIZES, 200, key="top", bind="query-params", width=220)
        words = state.cached(("top words", space.key, n), lambda: examples.top_words(space, n))
        about = f"The {len(words):,} most frequent content words of {len(space.words):,}"
        about = f"All {len(words):,} words" if len(words) == len(space.words) else about
        return Chosen(words, about, code=snippets.Name(snippets.call(examples.top_words, space, n)))
    if view == "Around a word":
        word = widgets.text("Word", examples.example_words(space)[0], "word", width=160)
        n = st.select_slider(
            "Neighbors", _SIZES[:6], 50, key="near", bind="query-params", width=160
        )
        widgets.require(space, word=word)
        center = tuple(space.words[row] for row in space.rows(word))
        near = space.neighbors(word, n)["word"].tolist()
        return Chosen(
            [*center, *near], f"{md(word)} and its {len(near)} nearest words", center=center
        )

    groups = examples.example_groups(space) or {
        f"like {word}": [word, *space.neighbors(word, 5)["word"]]
        for word in examples.example_words(space, 3)
    }
    with st.popover("Edit the words", icon=":material/edit:"):
        typed = widgets.text(
            "One group on each line, as in “pets: cat, dog”. The name is optional.",
            "\n".join(f"{name}: {', '.join(words)}" for name, words in groups.items()),
            "groups",
            lines=8,
            width=520,
        )
    typed_groups = examples.split_groups(typed)
    words = widgets.words_in(space, [word for group in typed_groups.values() for word in group])
    if len(words) < 2:
        raise InputError("Use “Edit the words” to list at least two words that the model knows.")
    group_of = {
        word: name
        for name, group in reversed(typed_groups.items())
        for word in examples.known_words(space, group)[0]
    }
    return Chosen(words, counted(len(words), "listed word"), group_of)


def narrow(chosen: Chosen, picked: list[str]) -> None:
    st.session_state["_narrowed"] = chosen.words, picked


def narrowed(space: Space, chosen: Chosen) -> tuple[list[str], str]:
    """The words picked with the lasso, for as long as they are part of the same map."""
    whole, picked = st.session_state.get("_narrowed", (None, None))
    if whole != chosen.words or not all(word in space for word in picked):
        return chosen.words, chosen.about
    st.button(
        "Back to the whole map", icon=":material/undo:", on_click=narrow, args=[Chosen([], ""), []]
    )
    return picked, counted(len(picked), "selected word")


def color_options(space: Space, chosen: Chosen) -> list[str]:
    frequency = [] if space.counts is None else ["Frequency"]
    return [*(["Group"] if chosen.groups else []), "Cluster", *frequency, "Nothing"]


def coloring(space: Space, words: list[str], color: str, chosen: Chosen) -> dict[str, Any]:
    """Arguments for `scatter_map`."""
    rows = [space.index[word] for word in words]
    if color == "Group" and chosen.groups:
        return {"groups": [chosen.groups.get(word, "found") for word in words]}
    if color == "Frequency" and space.counts is not None:
        counts = np.maximum(space.counts[rows], 1)
        return {"values": np.log10(counts), "value_title": "log₁₀ frequency"}
    if color == "Cluster":
        k = int(np.clip(len(words) // 8, 1, 8))
        key = ("map clusters", space.key, tuple(rows))
        labels = state.cached(key, lambda: kmeans_labels(space.unit(rows), k)).tolist()
        first = dict(zip(reversed(labels), reversed(words), strict=True))
        return {"groups": [f"like {first[label]}" for label in labels]}
    return {}
