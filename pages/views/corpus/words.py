"""Corpus: its frequencies and its tokens."""

from html import escape

import streamlit as st
from plotly.graph_objects import Figure

from pages.figures import basic
from pages.ui import controls, output
from pages.ui.text import counted, md
from pages.views.corpus.figures import zipf
from semantics.corpus import overview
from semantics.corpus.corpus import Corpus
from server import snippets

_BARS = 12
_CHIP = "background:rgba(31,127,196,.18);border-radius:4px;padding:0 .4em;overflow-wrap:anywhere"


def code(corpus: Corpus, last: str) -> str:
    return snippets.script(snippets.open_corpus(corpus), last)


def _share_counts(corpus: Corpus, figure: Figure, title: str) -> None:
    script = code(corpus, "corpus.word_counts.reset_index()")
    title += f" {corpus.name}"
    output.share(
        "word-counts", lambda: corpus.word_counts.reset_index(), figure, script, title=title
    )


def top_words(corpus: Corpus) -> None:
    place = st.container()
    hide = controls.toggle("Hide function words", "content")
    top = overview.top_counts(corpus, _BARS, content_only=hide)
    figure = basic.bars(list(top.index), top.to_numpy(), "Count", digits=",d")
    with place:
        output.chart(figure, "The most frequent words and their counts")
        st.caption(
            f"These {counted(len(top), 'word')} make up {top.sum() / len(corpus.ids):.0%} of the "
            "text."
            + " The commonest words say little about their neighbors, which is why PPMI and "
            "tf-idf weight them down." * (not hide)
        )
    _share_counts(corpus, figure, "Top words of")


def zipf_law(corpus: Corpus) -> None:
    ranks = overview.rank_sample(corpus)
    figure = zipf(ranks)
    output.chart(figure, "Each word's count against its rank, on logarithmic axes")
    once = len(corpus.words) - corpus.vocabulary_size(2)
    drawn = f" The plot draws {len(ranks)} of the words." * (len(ranks) < len(corpus.words))
    st.caption(
        "In natural text a few words are very common and most are rare, so the points fall near "
        f"the line. Here {once / len(corpus.words):.0%} of the vocabulary occurs only once.{drawn}"
    )
    _share_counts(corpus, figure, "Zipf's law in")


def tokens(corpus: Corpus) -> None:
    count = len(corpus.metadata)
    document = controls.number(f"Document, from 1 to {count:,}", "document", 1, count, 1, width=220)
    tokens_of(corpus, document - 1)


def tokens_of(corpus: Corpus, document: int) -> None:
    sentences, name = overview.passage(corpus, document), corpus.metadata["name"].iloc[document]
    if not sentences:
        st.info(f"**{md(name)}** has no words under these options.")
        return
    st.caption(
        f"**{md(name)}** starts like this. Under each sentence are the tokens that a model sees. "
        "A context window never crosses from one sentence into the next."
    )
    for text, words in sentences:
        chips = "".join(f'<bdi style="{_CHIP}">{escape(word)}</bdi>' for word in words)
        st.html(
            f'<div dir="auto"><div style="overflow-wrap:anywhere">{escape(text)}</div><div style="'
            f'display:flex;flex-wrap:wrap;gap:.25em;margin-top:.3em">{chips}</div></div>'
        )
    last = f"corpus.tokens(corpus.document_starts[{document}])"
    output.share("tokens", None, None, code(corpus, last), title=f"Tokens of {name}")
