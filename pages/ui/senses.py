"""The uses of one word in groups: a map, and each group's typical lines."""

from collections.abc import Hashable

import numpy as np
import pandas as pd
import streamlit as st

from pages.ui import output, state
from pages.ui.text import counted, listed
from semantics.analysis.clusters.senses import MOST_GROUPS, cue_words, group_uses
from semantics.plots.map import scatter_map

_LINE = ["left", "word", "right", "document"]


def groups_input() -> int | None:
    about = "How many groups to make. Auto takes the number, up to 5, that separates them best."
    return st.number_input(
        "Groups", 2, MOST_GROUPS, None, help=about, placeholder="Auto", width=140, key="senses",
        bind="query-params",
    )  # fmt: skip


def show(
    vectors: np.ndarray,
    lines: pd.DataFrame,
    key: Hashable,
    k: int | None = None,
    code: str | None = None,
) -> None:
    """`lines` are from the concordance, one for each vector. `key` names the vectors in the cache.

    `k` is what `groups_input` gave. `code` gives the table of `group_uses`.
    """
    table = state.cached(("senses", key, k), lambda: group_uses(vectors, lines, k))
    cues = state.cached(("cues", key, k), lambda: cue_words(table))
    names = {group: f"{group}: {', '.join(words[:2])}".strip(": ") for group, words in cues.items()}
    figure = scatter_map(
        table[["x", "y"]].to_numpy(),
        [""] * len(table),
        groups=table["group"].map(names).tolist(),
        hover=[f"{a[-45:]} [{word}] {b[:45]}" for a, word, b in table[_LINE[:3]].to_numpy()],
        width=min(output.chart_width(), 440),
    )
    left, right = st.columns([2, 3])
    with left:
        event = output.chart(figure, "A map of the word's uses, by group", on_select="rerun")
        if picked := [point["customdata"] for point in event["selection"]["points"]]:
            output.corpus_lines(table.iloc[picked[:10]][_LINE])
        st.caption("Each point is one use, placed by PCA. Hover or click to read it.")
    for group, rows in table.groupby("group"):
        with right.container(border=True):
            near = f", often with **{listed(cues[group])}**" if cues[group] else ""
            st.markdown(f"**Group {group}** · {counted(len(rows), 'use')}{near}")
            output.corpus_lines(rows.drop_duplicates(_LINE[:3]).head(3)[_LINE])
    output.share("senses", table, figure, code)
