"""Compare: the models' overlap, their aligned maps, and translation from one to another."""

import math
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from pages.figures import basic, theme
from pages.figures.map import scatter_map
from pages.ui import controls, jobs, output, selection, state, table_choice, uploads, widgets
from pages.ui.query import explain, words_in
from pages.ui.result import Chart, Result
from pages.ui.text import counted, listed, md
from pages.views import comparison
from semantics import limits
from semantics.analysis.compare.alignment import Alignment, align, read_word_pairs
from semantics.analysis.compare.neighbors import aligned_map, compared_neighbors, neighbor_overlap
from semantics.analysis.words import examples
from semantics.analysis.words.typed import known_items, split_pairs
from semantics.errors import InputError
from semantics.space import Space
from server import snippets
from server.store import StoredFile

_ROTATION = "Vectors are centered, and aligned by a Procrustes rotation (Schönemann 1966)."
_HELP = (
    "Put a word of this model and its translation on each line, as text, CSV or Excel. Without a "
    "list, the words that are spelled alike in both models are used."
)


def rival() -> str:
    """A model to set against the active one: of the same text, or else of about its size."""
    entries, active = state.workspace().models(), selection.model_key()
    if len(entries) < 2:
        output.offer_model("A comparison needs a second model.")
    own = next(entry for entry in entries if entry.key == active)

    def distance(i: int) -> tuple[int, ...]:
        about = entries[i].about
        same_text = about["corpus"] and about["corpus"] == own.about["corpus"]
        size = round(abs(math.log2(about["words"] / own.about["words"])))
        special = about["sparse"] and not same_text  # such as the ready-made counts by play
        return entries[i].key == active, not same_text, special, size, about["sparse"], i

    return entries[min(range(len(entries)), key=distance)].key


def choose() -> dict[str, Space]:
    """The active model, and at least one other."""
    selection.model()
    if len(spaces := comparison.models("with", [rival()], most=4)) < 2:
        raise InputError("Choose at least one model to compare with.")
    return spaces


def overlap() -> Result:
    with widgets.row():
        spaces = choose()
        sizes = (500, 2_000, 5_000, limits.OVERLAP_WORDS)
        words = controls.steps("Most frequent words", sizes, "words", 2_000, width=220)
    table = jobs.compute("Comparing neighbors", neighbor_overlap, spaces, words=words)
    n, least = compared_neighbors(len(table)), table.drop(columns="rank")
    counts = np.bincount(np.rint(table["overlap"] * n).astype(int), minlength=n + 1)
    bars = go.Bar(y=counts, marker_color=theme.BLUE, hovertemplate="%{y} words<extra></extra>")
    titles = {"xaxis_title": f"Shared neighbors, of {n}", "yaxis_title": "Words"}
    figure = theme.figure([bars], height=280, xaxis_dtick=1, **titles)
    call = snippets.call(neighbor_overlap, snippets.Name("models"), words=words)
    return Result(
        title="Neighbors that the models share",
        finding=f"On average {'the two' if len(spaces) == 2 else 'two'} models share "
        f"**{table['overlap'].mean():.0%}** of a word's {counted(n, 'nearest neighbor')}; chance "
        f"would give {n / (len(table) - 1):.1%}.",
        pictures=[Chart(figure, "How many words have each number of shared neighbors")],
        caveats=["The table starts with the words on which they disagree most."],
        table=table,
        summary=least[:20],
        method=f"Words and their neighbors by cosine are taken from the {len(table):,} most "
        "frequent words that all the models know.",
        code=snippets.script(*comparison.opening(spaces), call),
        below=partial(output.table, least[:200]),
    )


def maps() -> Result:
    with widgets.row():
        spaces = choose()
        first = next(iter(spaces.values()))
        groups = list(examples.example_groups(first).values())[:4]
        usual = [word for group in groups for word in group[:5]] or examples.top_words(first, 20)
        typed = controls.text("Words", ", ".join(usual), "list", width=460)
    alignments = {
        name: jobs.compute(f"Aligning {name}", align, space, first)
        for name, space in spaces.items()
    }
    words = known = words_in(first, typed)
    for alignment in alignments.values():
        words = [word for word in words if known_items(alignment.source, [word])[0]]
    if lacking := [word for word in known if word not in words]:
        st.info(f"Left out, since not every model has them: {listed(lacking, 40)}.")
    if len(words) < 2:
        raise InputError("List at least two words that all the models know.")
    table = jobs.compute("Drawing the map", aligned_map, alignments, words)
    places = table[["x", "y"]].to_numpy().reshape(len(spaces), len(words), 2)
    lengths = np.linalg.norm(places - places[0], axis=2).sum(axis=0)
    finding = f"On the map, the models differ most on **{md(words[lengths.argmax()])}**"
    finding += f", and least on **{md(words[lengths.argmin()])}**."
    target = f"models[{next(iter(spaces))!r}]"
    aligned = f"aligned = {{name: semantics.align(m, {target}) for name, m in models.items()}}"
    call = snippets.call(aligned_map, snippets.Name("aligned"), words)
    return Result(
        title="The same words in each model",
        finding=finding if lengths.max() > 1e-3 else "The models put every word in the same place.",
        pictures=[Chart(_aligned(table), "The same words in each model, on one map")],
        caveats=[
            "Each model has its own axes, so the others are rotated onto the first through the "
            "words that they share. A line joins one word's places."
        ],
        table=table,
        method=f"{_ROTATION} The map is drawn by multidimensional scaling, or PCA for many words.",
        code=snippets.script(*comparison.opening(spaces), aligned, call),
    )


def _aligned(points: pd.DataFrame) -> go.Figure:
    """Each word once for each model, with lines from its place in the first."""
    places, first = points[["x", "y"]].to_numpy(), points["model"] == points["model"].iloc[0]
    chart = scatter_map(
        places,
        points["word"].where(first, "").tolist(),
        groups=points["model"].tolist(),
        hover=(points["word"] + ", " + points["model"]).tolist(),
        width=output.chart_width(),
    )
    home = np.resize(places[first], places.shape)
    x, y = np.stack([home, places, np.full_like(home, np.nan)], axis=1).reshape(-1, 2).T
    line = {"color": theme.GRAY, "width": 1}
    return chart.add_scatter(x=x, y=y, mode="lines", line=line, hoverinfo="skip", showlegend=False)


def translate() -> Result:
    source = selection.model()
    with widgets.row():
        word = selection.word_box(source, examples.example_words(source)[0], label="Translate")
        others = comparison.other_models("into")
        key = controls.select("Into the words of", others, "into", rival(), width=320)
    # A list belongs to one pair of languages, so it is used only when it is chosen.
    with st.expander("Word list", icon=":material/upload:", type="compact"):
        more: dict[str, Any] = {"help": _HELP, "max_upload_size": limits.WORD_LIST_BYTES // 10**6}
        file = uploads.brought("Upload a word list", "word-list", "list", latest=False, **more)
        label, like = "Or type word pairs, one on each line", "dog, hund\ncat, katze"
        pairs = split_pairs(controls.text(label, "", "pairs", lines=3, placeholder=like))
    lists = {"your typed list": repr(pairs)} if pairs else {}  # and the code that gives each
    if file:
        read, call = table_choice.settled("how", file.name, partial(_read, file))
        pairs, lists = read + pairs, {md(file.name): call} | lists
    target = state.workspace().model(key)
    output.uses(source, target)
    alignment = jobs.compute("Aligning the models", align, source, target, pairs or None)
    test = jobs.compute("Testing the rotation", alignment.test)
    explain(alignment.source, word)
    table = state.cached(alignment.translate, word)
    figure = basic.bars(table["word"].tolist(), table["similarity"], "Cosine after rotation")
    wrong = test[test["rank"] > 1].sort_values("rank", ascending=False)

    def errors() -> None:
        st.caption("The worst errors on held-out words, with the rank of the expected word:")
        output.table(wrong, height=320)

    aligned = f"semantics.align(source, target, {' + '.join(lists.values()) or None})"
    opening = snippets.open_space(source, "source"), snippets.open_space(target, "target")
    return Result(
        title=f"“{word}” in {target.name}",
        finding=f"The likeliest translation of **{md(word)}** is **{md(table['word'][0])}**. "
        + _accuracy(test["rank"]),
        pictures=[Chart(figure, "The likeliest translations")],
        caveats=[_through(alignment, " and ".join(lists))],
        table=table,
        method=f"{_ROTATION} The translation is the nearest word by cosine.",
        code=snippets.script(*opening, snippets.call(f"{aligned}.translate", word)),
        beside=errors if len(wrong) else None,
    )


def _read(file: StoredFile, **how: Any) -> tuple[list[tuple[str, str]], str]:
    """The file's pairs, and the code that reads them."""
    pairs = jobs.compute(f"Reading {file.name}", read_word_pairs, file, **how)
    return pairs, snippets.call(read_word_pairs, file.name, **how)


def _accuracy(ranks: pd.Series) -> str:
    if len(ranks) < 10:
        return "There are too few word pairs to set some aside as a test."
    said = (
        f"Of {len(ranks):,} words held out as a test, **{(ranks == 1).mean():.0%}** come out "
        f"right, and **{(ranks <= 5).mean():.0%}** have the right word in their top five."
    )
    if (ranks <= 5).mean() < 0.15:
        said += " That is too few to trust: use models of more text, and on similar topics."
    return said


def _through(alignment: Alignment, lists: str) -> str:
    used = len(alignment.pairs)
    through = f"{counted(used, 'word')} that both spell alike; use **Word list** to give your own"
    if lists:
        through = (
            f"the {used:,} that they know of the {counted(alignment.given, 'pair')} in {lists}"
        )
    said = f"The models are aligned through {through}. The word that you ask about is left out."
    if alignment.swapped:
        said += " The list was read from right to left."
    needed = min(alignment.source.vectors.shape[1], alignment.target.vectors.shape[1])
    if used < needed:
        said += (
            f" The result is unreliable: a rotation in {needed:,} dimensions needs more pairs "
            "than that."
        )
    return said
