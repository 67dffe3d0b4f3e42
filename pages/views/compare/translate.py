"""Compare: rotate one model onto another by known word pairs, then translate new words."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from pages.figures.basic import bars
from pages.ui import controls, jobs, output, selection, state, table_choice, uploads, widgets
from pages.ui.query import explain
from pages.ui.text import counted, md
from pages.views.compare import models
from semantics import limits
from semantics.analysis.compare.alignment import Alignment, align, read_word_pairs
from semantics.analysis.words.examples import example_words
from semantics.analysis.words.typed import split_pairs
from server import snippets
from server.store import StoredFile

_HELP = (
    "A word of the active model and its translation on each line, as text, CSV or Excel. With no "
    "list, words that are spelled alike in both models serve as one."
)


def show() -> None:
    source = selection.model()
    with widgets.row():
        word = controls.text("Translate", example_words(source)[0], "word", width=200)
        key = controls.select(
            "Into the words of", models.others(), "into", models.rival(), width=320
        )
    # A list belongs to one pair of languages, so it is used only when it is chosen.
    with st.expander("Word list", icon=":material/upload:"):
        size = limits.WORD_LIST_BYTES // 1_000_000
        file = uploads.brought(
            "Upload a word list",
            "word-list",
            "list",
            latest=False,
            help=_HELP,
            max_upload_size=size,
        )
        label, like = "Pairs to use with it, or without", "dog, hund\ncat, katze"
        typed = split_pairs(controls.text(label, "", "pairs", lines=3, placeholder=like))
    target = state.workspace().model(key)
    listed, given = list[tuple[str, str]](), [repr(typed)] * bool(typed)
    if file:
        listed, call = table_choice.settled("how", file.name, partial(_read, file))
        given.insert(0, call)
    alignment = jobs.compute("Aligning the models", align, source, target, listed + typed or None)
    test = jobs.compute("Testing the rotation", alignment.test)
    table = state.cached(alignment.translate, word)
    explain(alignment.source, word)
    st.markdown(f"#### {md(word)} → :primary[{md(table['word'][0])}]")
    figure = bars(table["word"].tolist(), table["similarity"], "Cosine after rotation")
    left, right = st.columns(2, gap="large")
    with left:
        output.chart(figure, "The likeliest translations")
    with right:
        lists = [md(file.name)] if file else []
        _quality(alignment, test, " and ".join(lists + ["your typed list"] * bool(typed)))

    pairs = snippets.Name(" + ".join(given) or "None")
    aligned = snippets.call(align, snippets.Name("source"), snippets.Name("target"), pairs)
    opening = snippets.open_space(source, "source"), snippets.open_space(target, "target")
    code = snippets.script(*opening, snippets.call(f"{aligned}.translate", word))
    output.uses(source, target)
    output.share("translation", table, figure, code, title=f"“{word}” in {target.name}")


def _read(file: StoredFile, **how: Any) -> tuple[list[tuple[str, str]], str]:
    """The file's pairs, and the code that reads them."""
    pairs = jobs.compute(f"Reading {file.name}", read_word_pairs, file, **how)
    return pairs, snippets.call(read_word_pairs, file.name, **how)


def _quality(alignment: Alignment, test: pd.DataFrame, lists: str) -> None:
    used = len(alignment.pairs)
    through = f"{counted(used, 'word')} that both spell alike; use **Word list** to give your own"
    if lists:
        through = f"{used:,} of the {counted(alignment.given, 'pair')} in {lists}"
        through += ", read from right to left" * alignment.swapped
        through += ": those that the models know" * (used < alignment.given)
    st.markdown(
        f"One model is rotated onto the other through {through}. "
        "The word that you ask about is left out."
    )
    needed = min(alignment.source.vectors.shape[1], alignment.target.vectors.shape[1])
    if used < needed:
        st.info(
            f"Expect noise: a rotation in {needed:,} dimensions needs more than {needed:,} pairs."
        )
    if len(test) < 10:
        st.caption("There are too few pairs to hold some out and test the rotation.")
        return
    st.markdown(
        f"Of {len(test):,} words held out as a test, **{(test['rank'] == 1).mean():.0%}** come out "
        f"right, and **{(test['rank'] <= 5).mean():.0%}** have the right word in their top five."
    )
    if (test["rank"] <= 5).mean() < 0.15:
        st.info("That is too few to trust. Use models of more text, and on like topics.")
    if len(wrong := test[test["rank"] > 1].sort_values("rank", ascending=False)):
        st.caption("The worst errors, with the rank of the expected word:")
        output.table(wrong, height=212 if len(wrong) > 5 else "auto")
