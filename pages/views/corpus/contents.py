"""Corpus: its frequencies, its tokens, a concordance and its documents."""

from html import escape

import numpy as np
import streamlit as st
from plotly.graph_objects import Figure

from pages.ui import output, state, widgets
from pages.ui.text import counted, listed, md
from semantics.corpus import overview
from semantics.corpus.concordance import concordance, positions
from semantics.corpus.corpus import Corpus
from semantics.corpus.language import example_word
from semantics.errors import UnknownWordError
from semantics.plots import basic
from semantics.plots.corpus import zipf
from semantics.web import snippets

_BARS, _LINES, _DOCUMENTS = 12, 20, 1_000
_CHIP = "background:rgba(31,127,196,.18);border-radius:4px;padding:0 .4em;overflow-wrap:anywhere"


def show(corpus: Corpus) -> None:
    opening = " ".join(
        text for text, _ in overview.passage(corpus, int(corpus.document_of(np.array(0))))
    )
    st.html(
        '<div dir="auto" style="border-inline-start:3px solid #8A8F98;padding:0 .7em;'
        f'overflow-wrap:anywhere">{escape(opening[:170])}{"…" * (len(opening) > 170)}</div>'
    )
    views = {
        "Top words": _top_words,
        "Zipf's law": _zipf,
        "Tokens": _tokens,
        "Concordance": _concordance,
        "Documents": _documents,
    }
    views[widgets.view(*views)](corpus)


def _code(corpus: Corpus, last: str) -> str:
    return snippets.script(snippets.open_corpus(corpus), last)


def _share_counts(corpus: Corpus, figure: Figure) -> None:
    table = state.cached(("word counts", corpus.key), lambda: corpus.word_counts.reset_index())
    output.share("word-counts", table, figure, _code(corpus, "corpus.word_counts.reset_index()"))


def _top_words(corpus: Corpus) -> None:
    place = st.container()
    hide = st.toggle("Hide English function words", key="content", bind="query-params")
    top = overview.top_counts(corpus, _BARS, content_only=hide)
    figure = basic.bars(list(top.index), top.to_numpy(), "Count", digits=",d")
    with place:
        output.chart(figure, "The most frequent words and their counts")
        st.caption(
            f"These {counted(len(top), 'word')} make up {top.sum() / len(corpus.ids):.0%} of the "
            "text. The commonest words say little about their neighbors, which is why PPMI and "
            "tf-idf weight them down."
        )
    _share_counts(corpus, figure)


def _zipf(corpus: Corpus) -> None:
    ranks = overview.rank_sample(corpus)
    figure = zipf(ranks)
    output.chart(figure, "Each word's count against its rank, on logarithmic axes")
    once = len(corpus.words) - corpus.vocabulary_size(2)
    drawn = f" The plot draws {len(ranks)} of the words." * (len(ranks) < len(corpus.words))
    st.caption(
        "In natural text a few words are very common and most are rare, so the points fall near "
        f"the line. Here {once / len(corpus.words):.0%} of the vocabulary occurs only once.{drawn}"
    )
    _share_counts(corpus, figure)


def _tokens(corpus: Corpus) -> None:
    label = f"Document, from 1 to {len(corpus.metadata):,}"
    asked = st.number_input(label, 1, key="document", bind="query-params", width=220)
    document = min(int(asked), len(corpus.metadata)) - 1
    sentences = overview.passage(corpus, document)
    name = md(corpus.metadata["name"].iloc[document])
    if not sentences:
        st.info(f"**{name}** has no words under these options.")
        return
    st.caption(
        f"**{name}** starts like this. Under each sentence are the tokens that a model sees. "
        "A context window never crosses from one sentence into the next."
    )
    for text, tokens in sentences:
        chips = "".join(f'<bdi style="{_CHIP}">{escape(token)}</bdi>' for token in tokens)
        st.html(
            f'<div dir="auto"><div style="overflow-wrap:anywhere">{escape(text)}</div><div style="'
            f'display:flex;flex-wrap:wrap;gap:.25em;margin-top:.3em">{chips}</div></div>'
        )
    last = f"corpus.tokens(corpus.document_starts[{document}])"
    output.share("tokens", None, None, _code(corpus, last))


def _concordance(corpus: Corpus) -> None:
    word = widgets.text("Word or phrase", example_word(corpus), "word", width=280)
    try:
        found = len(positions(corpus, word))
    except UnknownWordError as error:
        st.warning(
            md(error) + f" Did you mean {listed(error.suggestions)}?" * bool(error.suggestions)
        )
        return
    if not found:
        st.info("These words occur, but never side by side in this order.")
        return
    lines = concordance(corpus, word, _LINES)
    spread = f" These {_LINES} are spread evenly through the corpus." * (found > _LINES)
    st.caption(f"It occurs {counted(found, 'time')}.{spread} Its vector is built from such lines.")
    output.corpus_lines(lines)
    last = snippets.call("semantics.concordance", corpus, word, _LINES)
    output.share("concordance", lines, None, _code(corpus, last))


def _documents(corpus: Corpus) -> None:
    shown = corpus.metadata.iloc[:_DOCUMENTS, :50].copy()
    words = np.diff(corpus.document_token_starts[: len(shown) + 1])
    shown.insert(1, "words (counted)" if "words" in shown else "words", words)
    plain = st.column_config.NumberColumn(format="plain")
    output.table(
        shown.set_axis(range(1, len(shown) + 1)),
        hide_index=False,
        column_config=dict.fromkeys(shown.select_dtypes("number"), plain),
    )
    first = f"The first {_DOCUMENTS:,} documents. " * (len(corpus.metadata) > _DOCUMENTS)
    st.caption(f"{first}Other pages can group, label and date documents by these columns.")
    output.share("documents", corpus.metadata, None, _code(corpus, "corpus.metadata"))
