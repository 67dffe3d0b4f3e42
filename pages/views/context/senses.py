"""One word's uses in a text, in groups. Clusters and Words in context both lead here."""

import re
from functools import partial

import pandas as pd
import streamlit as st

from pages.figures.atlas import Atlas
from pages.ui import address, controls, jobs, output, selection, state, widgets
from pages.ui.atlas import Map
from pages.ui.query import explain
from pages.ui.result import Quotations, Result
from pages.ui.text import counted, listed, md
from pages.views.context import encoder as shared
from semantics.analysis.clusters import senses
from semantics.contextual.encoder import SURROUNDING, Encoder
from semantics.contextual.in_context import Lambdas, mix
from server import snippets

_LINE = ["left", "word", "right", "document"]
_VECTORS = {"static": "Words around it", "surroundings": SURROUNDING} | shared.ENCODERS
_ABOUT = (
    "How each use gets a vector. “Words around it” sums the active model's vectors. “Surrounding "
    "words” sums built-in English vectors, weighted by their likeness to the word. The others are "
    "networks that read the line."
)


def in_context() -> Result:
    return show(shared.best(offline="surroundings"))


def show(default: str = "static") -> Result:
    with widgets.row():
        corpus = selection.text()
        key = "use" if address.get("target") is None else "target"  # links have either name
        word = selection.word_box(corpus, state.cached(senses.example_word, corpus), key, width=180)
        about = "Auto takes the number of groups, up to 5, that separates them best."
        k = controls.number(
            "Groups", "senses", 2, 8, None, help=about, placeholder="Auto", width=120
        )
        name = shared.pick(default, _VECTORS, _ABOUT, width=330)
        weights = st.empty()
    explain(corpus, word)
    below = None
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
        uses = jobs.compute("Reading the uses", senses.corpus_uses, encoder, corpus, word)
        texts = uses.lines["left"] + uses.lines["right"]
        shared.warn(encoder.doubt(text.split() for text in texts))
        vectors, below = mix(uses.vectors, lambdas), partial(_nearest, encoder, uses, word, lambdas)
        given = shared.ENCODER, corpus, word, k
        call = snippets.call(senses.contextual_senses, *given, lambdas=lambdas)
        code = shared.code(name, snippets.open_corpus(corpus), call)
    table = jobs.compute("Grouping the uses", senses.group_uses, vectors, uses.lines, k)
    cues = state.cached(senses.cue_words, table, corpus)
    summary = table.groupby("group").size().reset_index(name="uses")
    quotations = []
    for group, rows in table.groupby("group"):
        near = f", often with **{listed(cues[group])}**" if cues[group] else ""
        heading = f"**Group {group}** · {counted(len(rows), 'use')}{near}"
        quotations.append(Quotations(heading, rows.drop_duplicates(_LINE[:3]).head(3)[_LINE]))
    which = "The" if len(table) == uses.total else f"A sample of {len(table):,} of the"
    title = f"Uses of {word}, in groups"
    return Result(
        title=title,
        finding=f"{which} {uses.total:,} uses of **{md(word)}** were sorted into "
        f"**{counted(len(summary), 'group')}**, by {shared.METHODS[name].split(' (')[0]}.",
        pictures=[Map(_atlas(table, cues, title))],
        caveats=["A group may be a sense, or only a topic, a part of speech or a set phrase."],
        quotations=quotations,
        table=table,
        summary=summary.assign(often_with=summary["group"].map(cues)),
        method=f"The uses got vectors from {shared.METHODS[name]}. These were reduced by PCA, "
        "clustered by k-means and mapped by t-SNE.",
        code=code,
        below=below,
    )


def _atlas(table: pd.DataFrame, cues: dict[int, list[str]], title: str) -> Atlas:
    names = {group: f"{group}: {', '.join(words[:2])}".strip(": ") for group, words in cues.items()}
    lines = table[_LINE].to_numpy()
    return Atlas(
        table[["x", "y"]].to_numpy(),
        [_label(left, own, right) for left, own, right, _ in lines],
        title,
        table.attrs["map"],
        noun="use",
        groups=table["group"].map(names),
        notes=[f"{left}[{own}]{right} · {source}" for left, own, right, source in lines],
    )


def _label(left: str, own: str, right: str) -> str:
    """The word as written, with one more on each side."""
    return re.findall(r"\S{0,14}\s*$", left)[0] + own + re.findall(r"^\s*\S{0,14}", right)[0]


def _nearest(encoder: Encoder, uses: senses.Uses, word: str, lambdas: Lambdas) -> None:
    hint = f"Type a sentence with “{word[:40]}” in it"
    if typed := controls.text("Find the nearest uses", "", "like", placeholder=hint).strip():
        nearest = senses.nearest_uses(encoder, uses, word, typed, lambdas)
        shared.warn(encoder.doubt([typed.split()]))
        cosines = nearest.pop("similarity").map("cosine {:.2f} · ".format)
        output.corpus_lines(nearest.assign(document=cosines + nearest["document"].astype(str)))
