"""Documents: search passages by keywords, by vectors and by both, and score the three rankings."""

from collections.abc import Iterable
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from pages.figures import basic
from pages.ui import (
    address,
    controls,
    downloads,
    jobs,
    output,
    selection,
    state,
    table_choice,
    uploads,
    widgets,
)
from pages.ui.result import Html, Result
from pages.ui.text import counted, md
from pages.views.documents import choose, search_scores
from pages.views.documents.choose import Chosen
from pages.views.documents.passages import KEY, card, marked_text
from semantics import limits
from semantics.analysis.documents.embedding import (
    DOWNLOADS,
    model_for,
    reading_seconds,
    sentence_model,
)
from semantics.analysis.documents.questions import read_questions
from semantics.analysis.documents.retrieval import evaluate_search
from semantics.analysis.documents.search import (
    EMBEDDED_WORDS,
    RANKINGS,
    REREAD,
    UNITS,
    Passages,
    index_passages,
    is_embedded,
    match_words,
    search_passages,
)
from semantics.analysis.documents.shared import mark_words
from semantics.corpus.corpus import Corpus
from semantics.corpus.language import content_words
from semantics.space import Space
from server import snippets
from server.job import duration

_BEARABLE = 3  # seconds, for which the view may wait for what nobody has asked for
_SCORES = {"keywords": "BM25", "vectors": "cosine", "combined": "score"}
_ASK = {"one": "One question", "file": "File of questions"}
_FILE = (
    "A CSV or Excel table with the columns **question** and **answer**. An answer is a few words "
    "copied from the text, or a document's name. Repeat a question to give it several answers."
)
# On a phone the columns stay side by side, and the reader swipes from one to the next.
_COLUMNS = (
    "display:grid; grid-auto-flow:column; grid-auto-columns:minmax(min(250px,80%),1fr); gap:1em; "
    "overflow-x:auto"
)


def show(chosen: Chosen) -> Result:
    space = selection.model()
    with widgets.row():
        ask = controls.choice("Ask", _ASK, "ask")
        cutting = _cutting()
        if ask == "file":
            about = "Recall at k looks for the answers among the first k passages."
            k = controls.number("Top k", "k", 1, 1_000, 5, help=about, width=100)
        else:
            example = state.cached(_example, chosen.corpus)
            question = controls.text("Question", example, "question", clears=["passage"])
    if ask == "file":
        return _many_questions(chosen, space, cutting, k)
    return _one_question(chosen, space, cutting, question)


def _cutting() -> dict[str, Any]:
    """The keywords that say what a passage is."""
    default = "size" if address.get("size") or address.get("overlap") else "sentences"
    units = UNITS | {"size": "Fixed size"}
    unit = controls.choice("Passages", units, "unit", default, clears=["passage"])
    if unit != "size":
        return {"unit": unit}
    size = controls.number("Size in words", "size", 1, 2_000, 100, width=120)
    about = "How many words at the end of a passage are repeated at the start of the next."
    overlap = controls.number("Overlap", "overlap", 0, 2_000, size // 5, help=about, width=120)
    return {"size": size, "overlap": overlap}


def _one_question(chosen: Chosen, space: Space, cutting: dict[str, Any], question: str) -> Result:
    corpus = chosen.corpus
    index, how = _index(chosen, space, cutting, [question])
    asked = search_passages, corpus, question, space
    found = jobs.compute("Searching", *asked, ranking="all", vectors=True, index=index)
    table = found.drop(columns="vector")
    tops = {name: table[table["ranking"] == name] for name in RANKINGS}

    with chosen.row:
        wants_vector = controls.toggle("A passage's vector", "vector", bool(address.get("passage")))
    if wants_vector and len(found):  # above the rankings, which fill several screens
        with st.container(border=True):
            _vector(found)

    def below() -> None:
        with st.expander("Similar words that also count in the combined ranking"):
            matches = jobs.compute("Searching", match_words, corpus, question, space)
            output.table(index.stand_ins(matches))

    columns = "".join(_column(corpus, name, rows) for name, rows in tops.items())
    return Result(
        title=f"Search for “{question[:80]}”",
        finding=_finding(tops),
        pictures=[Html(f'<div tabindex="0" style="{_COLUMNS}">{columns}</div>')],
        caveats=[KEY, *_caveats(index, space)],
        table=table,
        summary=table.drop(columns="passage"),
        method=_method(index, how),
        code=chosen.script(snippets.open_space(space), snippets.call(*asked, ranking="all", **how)),
        below=below,
    )


def _many_questions(chosen: Chosen, space: Space, cutting: dict[str, Any], k: int) -> Result:
    with st.expander("Choose a file", not state.workspace().files.list("questions")):
        most = limits.BENCHMARK_BYTES // 1_000_000
        file = uploads.brought(_FILE, "questions", "file", max_upload_size=most)
    if file is None:
        st.stop()

    def read(**answers: Any) -> tuple[Any, dict[str, Any]]:
        return jobs.compute("Reading the questions", read_questions, file, **answers), answers

    questions, reading = table_choice.settled("how", file.name, read)
    index, how = _index(chosen, space, cutting, questions.rows["question"].unique()[:200])
    score = partial(jobs.compute, "Asking the questions", evaluate_search, chosen.corpus)
    result = search_scores.result(score(questions, space, k, index=index), k, file.name)
    call = snippets.call(evaluate_search, chosen.corpus, file.name, space, k=k, **how, **reading)
    result.caveats = [*result.caveats, *_caveats(index, space)]
    result.method = f"{_method(index, how)} {result.method}"
    result.code = chosen.script(
        snippets.open_space(space), f"found = {call}", "print(found.scores)", "found.questions"
    )
    return result


def _index(
    chosen: Chosen, space: Space, cutting: dict[str, Any], questions: Iterable[str]
) -> tuple[Passages, dict[str, Any]]:
    """The passages, and the keywords that make them."""
    how, wait = _embeddings(chosen, cutting, questions)
    model = None if how["sentence"] else space
    index = jobs.compute(
        "Indexing", index_passages, chosen.corpus, space=model, estimate=wait, **cutting, **how
    )
    return index, cutting | how


def _embeddings(
    chosen: Chosen, cutting: dict[str, Any], questions: Iterable[str]
) -> tuple[dict[str, Any], float]:
    """The keywords that say which embeddings to use, and the seconds that those will take."""
    corpus = chosen.corpus
    own = state.cached(sentence_model, corpus)
    across = "multilingual" in (own, model_for(questions))
    if not across:
        about = "Ask in one language, and find answers in another. It needs sentence embeddings."
        with chosen.row:
            across = controls.toggle("Any language", "multilingual", help=about)
    model = "multilingual" if across else "minilm"
    by_sentence = cutting.get("unit") == "sentences"
    starts = corpus.sentence_starts if by_sentence else corpus.document_token_starts
    seconds = reading_seconds(starts, model) if is_embedded(corpus, model) else 0
    if size := cutting.get("size"):  # the overlap is read again
        seconds *= size / max(size - cutting["overlap"], 1)
    about = "The transformer MiniLM compares the meaning of whole sentences."
    if seconds > 1:
        about += f" It first reads this text for {duration(seconds)}."
    fit = seconds < _BEARABLE or (
        choose.is_many_short(corpus) and len(corpus.ids) <= EMBEDDED_WORDS
    )
    usual = fit and DOWNLOADS[model].is_here()
    with chosen.row:
        sentence = controls.toggle("Sentence embeddings", "embeddings", usual, help=about)
    if fit:  # the default depends on what this machine has, and a link must not
        address.note(embeddings=sentence)
    if not (sentence and downloads.offer(DOWNLOADS[model])):
        if across and not sentence:
            st.caption("To find answers in another language, turn on Sentence embeddings.")
        return {"sentence": False}, 0
    return {"sentence": True} | ({"multilingual": True} if across else {}), seconds


def _example(corpus: Corpus) -> str:
    if corpus.source.get("sample") == "sotu":
        return "How do we protect forests from wildfires?"
    words = list(islice(content_words(corpus), len(corpus.words) // 50 + 2))
    return " ".join(words[-2:]) or corpus.words[0]


def _finding(tops: dict[str, pd.DataFrame]) -> str:
    keywords, vectors, combined = (tops[name] for name in RANKINGS)
    if combined.empty:
        return "No passage matches. Try other words."
    best = f"{choose.bold(combined['document'].iloc[0])} has the best match overall."
    if vectors.empty:
        return f"{best} Vectors alone find nothing."
    new = (~vectors["passage"].isin(keywords["passage"])).sum()
    return (
        f"{best} Vectors find {counted(len(vectors), 'passage')}, and keywords miss {new} of them."
    )


def _caveats(index: Passages, space: Space) -> list[str]:
    made = "sentence embeddings" if index.model else f"sums of word vectors from {md(space.name)}"
    caveats = [f"The text has {counted(len(index.spans), 'passage')}. Their vectors are {made}."]
    if index.model:
        caveats.append(f"Similar words come from {md(space.name)}.")
    if index.model and index.vectors is None:
        caveats.append(
            f"In a text this long, embeddings only reorder the {REREAD} best matches by words, so "
            "the vector ranking depends on keywords too."
        )
    return caveats


def _method(index: Passages, how: dict[str, Any]) -> str:
    if "size" in how:
        passages = f"Passages had {how['size']:,} words, with an overlap of {how['overlap']:,}."
    else:
        passages = f"Passages were {UNITS[how['unit']].lower()}."
    made = choose.MADE[index.model] if index.model else "the weighted sum of its words' vectors"
    return (
        f"{passages} They were ranked by BM25 (Robertson et al. 1994), and by the cosine of their "
        f"vectors with the question's. A vector was {made}. The combined score was the mean of "
        "that cosine and of a scaled BM25 score in which a word's neighbors counted in part."
    )


def _column(corpus: Corpus, name: str, rows: pd.DataFrame) -> str:
    cards = [
        card(
            marked_text(mark_words(corpus, passage, same.split(), alike.split())),
            f"{rank}. {document[:80]} · {_SCORES[name]} {score:.2f}",
        )
        for rank, (_, passage, document, score, same, alike) in enumerate(rows.to_numpy(), 1)
    ]
    return f"<div><h4>{name.title()}</h4>{''.join(cards) or 'No passage matches.'}</div>"


def _vector(found: pd.DataFrame) -> None:
    ranks = found.groupby("ranking").cumcount() + 1
    places = (found["ranking"].str.title() + " " + ranks.astype(str)).tolist()
    labels = {p: f"{p}: {text[:70]}" for p, text in zip(places, found["passage"], strict=True)}
    vector = found["vector"].iloc[places.index(controls.select("Passage", labels, "passage"))]
    if not vector.any():
        st.markdown("The model knows none of this passage's content words, so it has no vector.")
        return
    st.markdown(f"This vector has {counted(len(vector), 'number')}, and its length is 1.")
    figure = basic.lines(np.arange(len(vector)) + 1, {"Passage": vector}, "Dimension", "Value")
    output.chart(figure.update_layout(height=240), "The passage's value in each dimension")
    st.code(f"[{', '.join(f'{value:.3f}' for value in vector)}]", None, wrap_lines=True, height=130)
