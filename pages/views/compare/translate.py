"""Compare: rotate one model onto another by known word pairs, then translate new words."""

import hashlib

import pandas as pd
import streamlit as st

from pages.ui import jobs, output, state, widgets
from pages.ui.text import counted, md
from pages.views.compare.models import rival
from semantics.analysis.compare.alignment import Alignment, align
from semantics.analysis.compare.word_pairs import parse_word_pairs, read_word_pairs
from semantics.analysis.words.examples import example_words
from semantics.plots.basic import bars
from semantics.progress import Progress, part
from semantics.web import snippets

_HELP = (
    "A word of the active model and its translation on each line, as text, CSV or Excel. With no "
    "list, words that are spelled alike in both models serve as one."
)


def show() -> None:
    source, names = state.space(), state.model_names()
    with widgets.row():
        word = widgets.text("Translate", example_words(source)[0], "word", width=200)
        keys = list(names)
        key = st.selectbox(
            "from the active model into",
            keys,
            keys.index(rival()),
            names.__getitem__,
            key="into",
            bind="query-params",
            width=320,
        )
        with st.popover("Word list", icon=":material/upload:"):
            file = st.file_uploader("Upload a word list", help=_HELP)
            typed = st.text_area(
                "Or type one",
                placeholder="dog, hund\ncat, katze",
                key="_pairs",
                persist_state="session",
            )
    target = state.workspace().model(key)
    name, data = (file.name, file.getvalue()) if file else ("pairs.txt", typed.strip().encode())
    listed = bool(file or data)

    def work(progress: Progress) -> tuple[Alignment, pd.DataFrame]:
        pairs = parse_word_pairs(name, data) if listed else None
        alignment = align(source, target, pairs, progress=part(progress, 0, 0.7))
        return alignment, alignment.test(part(progress, 0.7, 1))

    digest = hashlib.sha256(data).hexdigest() if listed else None
    alignment, test = jobs.result(("align", source.key, key, digest), "Aligning the models", work)
    widgets.require(source, word=word)
    table = alignment.translate(word)
    st.markdown(f"#### {md(word)} → :primary[{md(table['word'][0])}]")
    figure = bars(table["word"].tolist(), table["similarity"], "Cosine after rotation")
    left, right = st.columns(2, gap="large")
    with left:
        output.chart(figure, "The likeliest translations")
    with right:
        _quality(alignment, test, listed)

    pairs = [snippets.Name(snippets.call(read_word_pairs, name))] if listed else []
    aligned = snippets.call(align, snippets.Name("source"), snippets.Name("target"), *pairs)
    models = snippets.open_space(source, "source"), snippets.open_space(target, "target")
    code = snippets.script(*models, snippets.call(f"{aligned}.translate", word))
    output.share("translation", table, figure, code)


def _quality(alignment: Alignment, test: pd.DataFrame, listed: bool) -> None:
    used = len(alignment.pairs)
    through = f"{counted(used, 'word')} that both spell alike; use **Word list** to give your own"
    if listed:
        through = f"the {used:,} of your {counted(alignment.given, 'pair')} that both models know"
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
    if len(wrong := test[test["rank"] > 1].sort_values("rank", ascending=False)):
        st.caption("The worst errors, with the rank of the expected word:")
        output.table(wrong, height=212 if len(wrong) > 5 else "auto")
