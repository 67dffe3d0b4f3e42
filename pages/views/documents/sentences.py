"""Documents: how alike two typed sentences are, by each kind of vector."""

import streamlit as st

from pages.ui import controls, downloads, jobs, output, selection
from pages.views.documents.figures import sentence_cosines
from semantics.analysis.documents.similar import compare_sentences
from semantics.contextual.in_context import NEAR_TIE
from semantics.corpus.language import UNKNOWN, detect
from semantics.storage import hub
from server import snippets


def show() -> None:
    space, (left, right) = selection.model(), st.columns(2)
    with left:
        first = controls.text("First sentence", "How do I get my money back?", "first")
    with right:
        second = controls.text("Second sentence", "I would like a refund.", "second")
    sentence = downloads.offer(hub.MINILM, "sentence embeddings")
    table = jobs.compute("Comparing", compare_sentences, first, second, space, sentence=sentence)
    if detect([first, second]) not in ("en", UNKNOWN):
        st.warning("The encoders and the unrelated sentences are English, unlike these two.")
    figure = sentence_cosines(table)
    output.chart(figure, "The cosine of the two sentences, by each kind of vector")
    gaps = table["cosine"] - table["unrelated"]
    leaders = [f"**{name}**" for name in table["vectors"][gaps >= gaps.max() - NEAR_TIE]]
    tie = " (a near tie)" if len(leaders) > 1 else ""
    found = f"They stand out most under {' and '.join(leaders)}{tie}, by {gaps.max():.2f}."
    if gaps.max() <= NEAR_TIE:
        found = "No kind puts them clearly closer than unrelated sentences."
    st.markdown(
        "Each kind of vector has its own level, so compare a bar with the gray one beside it: the "
        f"mean cosine of these two with unrelated sentences. {found}"
    )
    if "Word vectors" not in set(table["vectors"]):
        st.caption("Word vectors are left out: the model knows no word of one sentence.")
    code = snippets.on_space(space, compare_sentences, first, second, space, sentence=sentence)
    title = f"“{first[:60]}” and “{second[:60]}”"
    output.share("two-sentences", table, figure, code, title=title)
