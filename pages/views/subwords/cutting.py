"""Tokens: byte-pair merges on a typed text, and the same idea in real tokenizers."""

import streamlit as st

from pages.figures import basic
from pages.ui import address, controls, downloads, jobs, output, state, widgets
from pages.ui.text import counted, listed
from pages.views.learn import inputs
from pages.views.learn.board import board
from pages.views.learn.figures.subwords import merge_frames, side_by_side
from semantics.lessons.subwords import (
    EXAMPLE,
    MOST_MERGES,
    START,
    compare_tokenizers,
    explain_bpe,
    length,
)
from semantics.storage import hub
from server import snippets


def merges() -> None:
    left, right = st.columns([3, 2], gap="medium")
    with left:
        text = controls.text("Text to learn from", EXAMPLE, "text", lines=3)
    with right, widgets.row():
        most = inputs.slider("Merges, at most", "merges", 1, MOST_MERGES, 30)
        inputs.sentences_from_corpus("text")
        new = controls.text("New text to cut", "talker slowing", "new", width=260)
    merging = state.cached(explain_bpe, text, most)
    before, after = (length(merging.stages[i].words) for i in (0, -1))
    st.markdown(
        f"Every word starts as its letters, after the mark {START}. Each **Step** joins the "
        f"commonest pair into one piece. After {counted(len(merging.merges), 'merge')}, the "
        f"text's {before} tokens have become **{after}**."
    )
    board(
        "merges", "Byte-pair merges, one at a time", *merge_frames(merging, new), milliseconds=1_400
    )
    if unseen := sorted({*"".join(new.split())} - {*text}):
        st.caption(
            f"The vocabulary has no {listed(unseen)}. A real tokenizer would fall back on bytes, "
            "or on an unknown token."
        )
    table = merging.table
    lengths = {"tokens": [before, *table["tokens"]]}
    output.share(
        "merges",
        table,
        lambda: basic.lines(range(len(table) + 1), lengths, "Merges", "Tokens in the text"),
        snippets.script(f"{snippets.call(explain_bpe, text, most)}.table"),
        title="Byte-pair merges",
    )


def tokenizers() -> None:
    text = controls.text("Word or sentence", "The slowest walkers unlearned tokenization", "cut")
    learned = address.get("text") or EXAMPLE
    with widgets.row():
        names = [
            name
            for name, model in hub.LISTED.items()
            if downloads.offer(hub.tokenizer_files(name), f"{model.label}’s tokenizer")
        ]
        most = inputs.slider("Your merges, at most", "merges", 1, MOST_MERGES, 30)
    own = state.cached(explain_bpe, learned, most)
    cuts = jobs.compute("Loading tokenizers", compare_tokenizers, text, names, own)
    st.markdown(
        "Real tokenizers learn their pieces from billions of words, so common words stay whole and "
        f"rare ones fall into parts. {START} starts a word, and ## continues one."
    )
    board("tokenizers", "The text as each tokenizer cuts it", side_by_side(cuts))
    st.caption(
        "GPT-2 uses byte-pair merges on bytes: � is a part of a character. BERT and MiniLM use "
        "WordPiece, and the multilingual model a unigram model, which choose pieces in other ways."
    )
    counts = cuts.groupby("tokenizer", sort=False).size()
    output.share(
        "pieces",
        cuts,
        lambda: basic.bars(counts.index.tolist(), counts, "Tokens", digits="d"),
        snippets.script(
            f"own = {snippets.call(explain_bpe, learned, most)}",
            snippets.call(compare_tokenizers, text, names, snippets.Name("own")),
        ),
        title=f"“{text[:60]}” in pieces",
    )
