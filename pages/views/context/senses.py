"""One word's uses in a text, in groups. Clusters and Words in context both lead here."""

import re

import pandas as pd
import streamlit as st

from pages.figures.atlas import Atlas
from pages.ui import address, atlas, controls, jobs, output, selection, state, widgets
from pages.ui.text import counted, listed, md
from pages.views.context import encoder as shared
from semantics.analysis.clusters import senses
from semantics.analysis.clusters.senses import (
    contextual_senses,
    corpus_uses,
    nearest_uses,
)
from semantics.analysis.maps.projection import Projection
from semantics.contextual.encoder import SURROUNDING, Encoder
from semantics.contextual.in_context import Lambdas, mix
from semantics.corpus.corpus import Corpus
from server import snippets

_LINE = ["left", "word", "right", "document"]
_VECTORS = {"static": "Words around it", "surroundings": SURROUNDING} | shared.ENCODERS
_ABOUT = (
    "How each use gets a vector. “Words around it” sums the active model's vectors. “Surrounding "
    "words” sums built-in English vectors, weighted by their likeness to the word. The others are "
    "networks that read the line."
)
_BY = {
    "static": "the vectors of the words around them",
    "surroundings": "the surrounding words, weighted by likeness",
}


def in_context() -> None:
    show(shared.best(offline="surroundings"))


def show(default: str = "static") -> None:
    with widgets.row():
        corpus = selection.text()
        key = "use" if address.get("target") is None else "target"  # links have either name
        example = state.cached(senses.example_word, corpus)
        word = controls.text("Word", example, key, width=140).strip()
        about = "Auto takes the number of groups, up to 5, that separates them best."
        k = controls.number(
            "Groups",
            "senses",
            2,
            senses.MOST_GROUPS,
            None,
            help=about,
            placeholder="Auto",
            width=120,
        )
        name = shared.pick(default, _VECTORS, _ABOUT, width=330)
        weights = st.empty()
    if name == "static":
        space = selection.model()
        uses = jobs.compute("Reading the uses", senses.uses, space, corpus, word)
        vectors = uses.vectors
        call = snippets.call(senses.word_senses, space, word, k, corpus=corpus)
        code = snippets.script(snippets.open_space(space), snippets.open_corpus(corpus), call)
    else:
        encoder = shared.load(name)
        lambdas = None
        if len(encoder.layer_names) > 1:
            with weights.popover("Layer weights"):
                lambdas = shared.lambda_sliders(encoder)
        uses = jobs.compute("Reading the uses", corpus_uses, encoder, corpus, word)
        shared.warn(
            encoder.doubt(line.split() for line in uses.lines["left"] + uses.lines["right"])
        )
        vectors = mix(uses.vectors, lambdas)
        call = shared.call(contextual_senses, corpus, word, k, lambdas=lambdas)
        code = shared.code(name, snippets.open_corpus(corpus), call)
    table, flat = jobs.compute("Grouping the uses", senses.mapped_groups, vectors, uses.lines, k)
    by = _BY.get(name, "their vectors in context")
    which = "All" if len(table) == uses.total else f"A sample of {len(table):,} of the"
    st.markdown(
        f"{which} {uses.total:,} uses of **{md(word)}**, grouped by {by}. A group may be a sense, "
        "or only a topic, a part of speech or a set phrase."
    )
    shown = _groups(table, flat, corpus, word)
    if name != "static":
        _nearest(encoder, uses, word, lambdas)
    atlas.share("senses", table, shown, code)


def _groups(table: pd.DataFrame, flat: Projection, corpus: Corpus, word: str) -> Atlas:
    cues = state.cached(senses.cue_words, table, corpus)
    names = {group: f"{group}: {', '.join(words[:2])}".strip(": ") for group, words in cues.items()}
    lines = table[_LINE].to_numpy()
    shown = Atlas(
        flat.points,
        [_label(left, own, right) for left, own, right, _ in lines],
        f"Uses of {word}, in groups",
        flat.summary("use"),
        noun="use",
        groups=table["group"].map(names),
        notes=[f"{left}[{own}]{right} · {source}" for left, own, right, source in lines],
    )
    atlas.show(shown)
    with st.grid(min_column_width=380):
        for group, rows in table.groupby("group"):
            with st.container(border=True, height="stretch"):
                near = f", often with **{listed(cues[group])}**" if cues[group] else ""
                st.markdown(f"**Group {group}** · {counted(len(rows), 'use')}{near}")
                output.corpus_lines(rows.drop_duplicates(_LINE[:3]).head(3)[_LINE])
    return shown


def _label(left: str, own: str, right: str) -> str:
    """The word as written, with one more on each side."""
    return re.findall(r"\S{0,14}\s*$", left)[0] + own + re.findall(r"^\s*\S{0,14}", right)[0]


def _nearest(encoder: Encoder, uses: senses.Uses, word: str, lambdas: Lambdas) -> None:
    hint = f"Type a sentence with “{word[:40]}” in it"
    if typed := controls.text("Find the nearest uses", "", "like", placeholder=hint).strip():
        with output.problems():
            nearest = nearest_uses(encoder, uses, word, typed, lambdas)
            shared.warn(encoder.doubt([typed.split()]))
            cosines = nearest.pop("similarity").map("cosine {:.2f} · ".format)
            output.corpus_lines(nearest.assign(document=cosines + nearest["document"].astype(str)))
