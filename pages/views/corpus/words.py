"""Corpus: its frequencies and its tokens."""

from html import escape

import pandas as pd
import plotly.graph_objects as go

from pages.figures import theme
from pages.ui import controls, state
from pages.ui.result import Chart, Html, Result
from pages.ui.text import counted, md
from semantics.corpus import overview
from semantics.corpus.corpus import Corpus
from server import snippets

_CHIP = "background:rgba(31,127,196,.18);border-radius:4px;padding:0 .4em;overflow-wrap:anywhere"


def code(corpus: Corpus, last: str) -> str:
    return snippets.script(snippets.open_corpus(corpus), last)


def _word_counts(corpus: Corpus) -> pd.DataFrame:
    return corpus.word_counts.reset_index()


def zipf_law(corpus: Corpus) -> Result:
    ranks, size = overview.rank_sample(corpus), len(corpus.words)
    once = size - corpus.vocabulary_size(2)
    return Result(
        title=f"Zipf's law in {corpus.name}",
        finding=f"The commonest word, **{md(corpus.words[0][:60])}**, occurs "
        f"{counted(corpus.counts[0], 'time')}, and {once / size:.0%} of the vocabulary only once.",
        pictures=[Chart(_zipf(ranks), "Each word's count against its rank, on logarithmic axes")],
        caveats=[
            "In natural text a few words are very common and most are rare, so the points fall "
            "near the line.",
            f"The plot draws {len(ranks)} of the words." if len(ranks) < size else "",
        ],
        table=state.cached(_word_counts, corpus),
        summary=ranks.head(10),
        code=code(corpus, "corpus.word_counts.reset_index()"),
    )


def _zipf(ranks: pd.DataFrame) -> go.Figure:
    """Count against rank on logarithmic axes, where Zipf's law is a line of slope -1."""
    rank, count = ranks["rank"], ranks["count"]
    # Name the word nearest each power of ten.
    named = {(rank - 10**power).abs().idxmin() for power in range(len(str(rank.max())))}
    words = go.Scatter(
        x=rank,
        y=count,
        name="Words",
        mode="markers+text",
        marker={"color": theme.BLUE, "size": 6},
        text=theme.labels(word[:20] if i in named else "" for i, word in ranks["word"].items()),
        textposition="top right",
        cliponaxis=False,
        hovertext=theme.labels(ranks["word"].str.slice(0, 60)),
        hovertemplate="%{hovertext}: rank %{x:,}, count %{y:,}<extra></extra>",
    )
    scale = float((rank * count).median())
    ends = [1, int(rank.max())]
    law = go.Scatter(
        x=ends,
        y=[scale / end for end in ends],
        name="Zipf's law: count ∝ 1 / rank",
        mode="lines",
        line={"color": theme.ORANGE, "dash": "dash"},
        hoverinfo="skip",
    )
    axis = {"type": "log", "dtick": 1}
    return theme.figure(
        [law, words], xaxis=axis | {"title": "Rank"}, yaxis=axis | {"title": "Count"}
    )


def tokens(corpus: Corpus) -> Result:
    count = len(corpus.metadata)
    document = controls.number(f"Document, from 1 to {count:,}", "document", 1, count, 1, width=220)
    return tokens_of(corpus, document - 1)


def tokens_of(corpus: Corpus, document: int) -> Result:
    sentences, name = overview.passage(corpus, document), corpus.metadata["name"].iloc[document]
    title = f"Tokens of {name}"
    if not sentences:
        return Result(title=title, finding=f"**{md(name)}** has no words under these options.")
    markup = ""
    for text, words in sentences:
        chips = "".join(f'<bdi style="{_CHIP}">{escape(word)}</bdi>' for word in words)
        markup += (
            f'<div dir="auto"><div style="overflow-wrap:anywhere">{escape(text)}</div><div style="'
            f'display:flex;flex-wrap:wrap;gap:.25em;margin:.3em 0 1em">{chips}</div></div>'
        )
    return Result(
        title=title,
        finding=f"**{md(name)}** starts like this, with the tokens that a model sees.",
        pictures=[Html(markup)],
        caveats=["A context window never crosses from one sentence into the next."],
        code=code(corpus, f"corpus.tokens(corpus.document_starts[{document}])"),
    )


def page_start(rows: int, size: int) -> int:
    """The first row of the chosen page. One page needs no control."""
    pages = -(-rows // size)
    if pages <= 1:
        return 0
    return size * (controls.number(f"Page, of {pages:,}", "page", 1, pages, 1, width=150) - 1)
