"""Evaluate: whether the model's vectors help to correct typos."""

from functools import partial

import pandas as pd
import streamlit as st

from pages.ui import controls, jobs, output, selection, state
from pages.ui.result import Chart, Result
from pages.ui.text import listed, md
from pages.views.comparison import intervals, is_foreign
from pages.views.evaluate.sets import borrowed
from semantics.analysis.evaluation import scoring, spelling
from semantics.analysis.evaluation.spelling import BOTH, COMMONEST, CONTEXT, ELSEWHERE, SHUFFLED
from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.space import Space
from server import snippets

_EXAMPLE = "The captain sailed his shp across the sea."
_KNOWN = 0.5  # the share of the text that the model must know
_HEADERS = {
    "typo": "Typed",
    "candidate": "Candidate",
    "per_million": "Per million",
    "fit": "Fit",
    "score": "Score",
}


def show(space: Space) -> Result:
    example = "sotu" if _has_seen(space, state.sample(spelling.SAMPLE)) else spelling.SAMPLE
    text = selection.text(example, partial(_unfit, space))
    asked = scoring.evaluate, space, spelling.NAME
    scored = jobs.compute("Correcting typos", *asked, text=text)
    knows = f"The model knows {scored.known:.0%} of the words that were mistyped."
    if scored.known < _KNOWN:
        raise InputError(
            f"{knows} That is too few for a spell checker. Use a model with more words, or a text "
            "that is more like its own."
        )
    if scored.problem:
        raise InputError(
            f"{scored.problem} A typo counts only if it is one edit away from two or more of the "
            "model's words. Use a model with more words, or a longer text in its language."
        )
    table = scored.gains()
    rows = table.set_index("statistic").loc[[COMMONEST, CONTEXT, BOTH, SHUFFLED, ELSEWHERE]]
    figure = intervals(rows.index, {"Accuracy": rows[["score", "low", "high"]]}, "Accuracy")
    guessed = "The model has no word counts, so frequency is estimated from the order of its words."
    call = snippets.call(*asked, text=text)
    seen = _has_seen(space, text)
    return Result(
        title=f"Correcting typos in {text.name}",
        finding=f"{_finding(rows)} {scored.note}" if seen else _finding(rows),
        pictures=[Chart(figure.update_xaxes(range=[0, 1.05]), "Typos corrected, by method")],
        caveats=[
            "" if seen else md(scored.note),
            f"Of {len(scored.benchmark.items):,} planted typos, the test uses the "
            f"{len(scored.items):,} that leave a choice between two or more words. Whiskers are "
            "95% intervals.",
            "The controls repeat “Both together” with each word given another's vector, and with "
            "each typo given another's context.",
            knows,
            guessed if space.counts is None else "",
            borrowed(space),
        ],
        table=table,
        headers={"statistic": "Method", "score": "Accuracy"},
        method="Each typo is one letter left out, added, replaced or swapped. Its candidates are "
        f"those of the model's {spelling.DICTIONARY:,} commonest words that are one edit away. A "
        "candidate's fit is its cosine with the weighted mean vector of the "
        f"{spelling.WINDOW} words on each side. Both together is log(frequency) + weight × fit, "
        "with the weight chosen on the other half of the typos. Intervals are from Wilson's "
        "method, and gains are tested by a paired t-test.",
        code=snippets.script(
            snippets.open_corpus(text), snippets.open_space(space), f"{call}.gains()"
        ),
        below=partial(_try_it, space, scored.items),
    )


def _has_seen(space: Space, text: Corpus) -> bool:
    return state.cached(spelling.share_seen, space, text) >= spelling.SEEN


def _unfit(space: Space, text: Corpus) -> str:
    """The samples are English, so another language is tested even on the model's own text."""
    if is_foreign(space) or not _has_seen(space, text):
        return ""
    return "The model was built from that text. A fair test needs a text that it has not seen."


def _finding(rows: pd.DataFrame) -> str:
    score, gap, margin = rows["score"], rows["gap"], rows["margin"]
    said = (
        f"When a typo has several possible corrections, the commonest is right "
        f"**{score[COMMONEST]:.0%}** of the time, the best fit to the context's vectors "
        f"**{score[CONTEXT]:.0%}**, and both together **{score[BOTH]:.0%}**."
    )
    gain = f"{100 * gap[COMMONEST]:.1f} ± {100 * margin[COMMONEST]:.1f} percentage points"
    if gap[COMMONEST] <= margin[COMMONEST]:
        return f"{said} The test finds no gain from these vectors ({gain})."
    if any(gap[control] <= margin[control] for control in (SHUFFLED, ELSEWHERE)):
        return f"{said} The gain is {gain}, but a control does about as well."
    return f"{said} The context helps: adding it gains {gain}, which is beyond chance."


def _try_it(space: Space, items: pd.DataFrame) -> None:
    st.subheader("Try a sentence", anchor=False)
    first = items.iloc[0]
    own = f"{first['before']} {first['typo']} {first['after']}".strip()
    example = _EXAMPLE if all(word in space for word in ("captain", "sailed", "ship")) else own
    sentence = controls.text("A sentence with typos", example, "sentence")
    weight = round(float(items["weight"].mean()), 1)
    table = state.cached(spelling.correct_spelling, space, sentence, weight)
    if table.empty:
        st.info(
            "The checker finds no unknown word there. It cannot see a typo that makes another "
            "word, such as “form” for “from”."
        )
        return
    if stuck := table["typo"][table["candidate"] == ""].unique().tolist():
        st.markdown(f"The checker knows no word that is one edit away from {listed(stuck)}.")
    ranked = table[table["candidate"] != ""]
    for _, rows in ranked.groupby("position"):
        best, commonest = rows.iloc[0], rows["candidate"][rows["per_million"].idxmax()]
        said = f"*{md(best['typo'])}* becomes **{md(best['candidate'])}**."
        if commonest != best["candidate"]:
            said += f" By frequency alone, it would be *{md(commonest)}*."
        st.markdown(said)
    if len(ranked):
        output.table(ranked[list(_HEADERS)].rename(columns=_HEADERS))
        st.caption(
            "Per million is a candidate's uses in a million words. Fit is its cosine with the mean "
            "vector of the words around the typo. "
            f"Score = ln(share of all words) + {weight:g} × fit."
        )
