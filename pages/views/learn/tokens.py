"""Tokens: byte-pair merges on a typed text, and the same idea in real tokenizers."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from pages.ui import address, controls, downloads, jobs, state, widgets
from pages.ui.result import Result
from pages.ui.text import counted, listed, md
from pages.views.learn import lesson
from pages.views.learn.board import Board, bars, box, panel, word
from semantics.lessons.subwords import (
    EXAMPLE,
    MOST_MERGES,
    START,
    Merging,
    Pair,
    Stage,
    compare_tokenizers,
    explain_bpe,
    length,
)
from semantics.storage import hub
from server import snippets

_PAIRS = 6  # shown of the commonest


def merges() -> Result:
    left, right = st.columns([3, 2], gap="medium")
    with left:
        text = controls.text("Text to learn from", EXAMPLE, "text", lines=3)
    with right, widgets.row():
        most = lesson.slider("Merges, at most", "merges", 1, MOST_MERGES, 30)
        lesson.sentences_from_corpus("text")
        new = controls.text("New text to cut", "talker slowing", "new", width=260)
    merging = state.cached(explain_bpe, text, most)
    before, after = (length(merging.stages[i].words) for i in (0, -1))
    caveats = [f"Every word starts as its letters, after the mark {START}."]
    if unseen := sorted({*"".join(new.split())} - {*text}):
        caveats.append(
            f"The vocabulary has no {listed(unseen)}. A real tokenizer would fall back on bytes, "
            "or on an unknown token."
        )
    return Result(
        title="Byte-pair merges",
        finding="Each **Step** joins the commonest pair into one piece. After "
        f"{counted(len(merging.merges), 'merge')}, {before} tokens have become **{after}**.",
        pictures=[Board("One merge at a time", merge_frames(merging, new), milliseconds=1_400)],
        caveats=caveats,
        table=merging.table,
        method="Byte-pair encoding (Sennrich, Haddow and Birch, 2016).",
        code=snippets.script(f"{snippets.call(explain_bpe, text, most)}.table"),
    )


def tokenizers() -> Result:
    text = controls.text("Word or sentence", "The slowest walkers unlearned tokenization", "cut")
    learned = address.get("text") or EXAMPLE
    with widgets.row():
        names = [
            name
            for name, model in hub.LISTED.items()
            if downloads.offer(hub.tokenizer_files(name), f"{model.label}’s tokenizer")
        ]
        most = lesson.slider("Your merges, at most", "merges", 1, MOST_MERGES, 30)
    own = state.cached(explain_bpe, learned, most)
    cuts = jobs.compute("Loading tokenizers", compare_tokenizers, text, names, own)
    counts = cuts.groupby("tokenizer", sort=False).size()
    each = ", ".join(f"**{count}** by {md(name)}" for name, count in counts.items())
    return Result(
        title=f"“{text[:60]}” in pieces",
        finding=f"The text is cut into tokens: {each}.",
        pictures=[Board("The text as each tokenizer cuts it", [side_by_side(cuts)])],
        caveats=[
            "Real tokenizers learn from billions of words, so common words stay whole and rare "
            f"ones are split. {START} starts a word, and ## continues one. GPT-2 uses byte-pair "
            "merges on bytes: � is a part of a character. BERT and MiniLM use WordPiece, and the "
            "multilingual model a unigram model, which choose pieces in other ways."
        ],
        table=cuts,
        method=f"The text is cut by: {', '.join(counts.index)}.",
        code=snippets.script(
            f"own = {snippets.call(explain_bpe, learned, most)}",
            snippets.call(compare_tokenizers, text, names, snippets.Name("own")),
        ),
    )


def pieces(cut: Sequence[str], pair: Pair | None = None, new: str = "") -> str:
    """Pieces side by side. Those that make up `pair` are orange, and the piece `new` is blue."""
    styles = ["near" if piece == new else "far" for piece in cut]
    for i in range(len(cut) - 1):
        if (cut[i], cut[i + 1]) == pair and styles[i] != "center":
            styles[i : i + 2] = "center", "center"
    return box("pieces", *map(word, cut, styles))


def merge_frames(merging: Merging, unseen: str) -> list[str]:
    """A frame before each merge and one after the last. `unseen` is cut by the merges so far."""
    merges, frames = merging.merges, []
    letters = sum(len(piece) == 1 for piece in merging.vocabulary)
    for done, stage in enumerate(merging.stages):
        pair = merges[done] if done < len(merges) else None
        new = "".join(merges[done - 1]) if done else ""
        text = (
            box("counted", pieces(cut, pair, new), f"<i>×{count}</i>" if count > 1 else "")
            for cut, count in stage.words.items()
        )
        panels = [panel(f"Text <i>{length(stage.words)} tokens</i>", *text, style="words")]
        if best := stage.pairs[:_PAIRS]:
            names, counts = [" + ".join(p) for p, _ in best], [count for _, count in best]
            ranking = bars(names, counts, merging.stages[0].pairs[0][1], lit=int(bool(pair)))
            panels.append(panel("Commonest pairs", ranking))
        learned = [*dict.fromkeys(map("".join, merges[:done]))]
        title = f"Vocabulary <i>{letters} characters + {len(learned)} learned pieces</i>"
        below = [panel(title, pieces(learned, None, new), style="text")]
        if cut := merging.cut(unseen, done):
            below.insert(0, panel(f"New text <i>{len(cut)} tokens</i>", pieces(cut), style="text"))
        frames.append(box("said", _said(stage, pair)) + box("row", *panels) + box("row", *below))
    return frames


def side_by_side(cuts: pd.DataFrame) -> str:
    """The table of `compare_tokenizers`, a tokenizer to a line."""
    return "".join(
        box("row", panel(f"{name} <i>{len(rows)} tokens, of {size:,} kinds</i>", pieces([*rows])))
        for (name, size), rows in cuts.groupby(["tokenizer", "vocabulary"], sort=False)["piece"]
    )


def _said(stage: Stage, pair: Pair | None) -> str:
    most = stage.pairs[0][1] if stage.pairs else 0
    if pair is None:
        return "That was the last merge asked for." if most > 1 else "Done: no pair occurs twice."
    ties = sum(count == most for _, count in stage.pairs)
    why = f"the first of {ties} tied pairs" if ties > 1 else "the commonest pair"
    left, right = (word(piece, "center") for piece in pair)
    return f"Next, join {left} + {right}: {why}, seen <b>{most}</b> times."
