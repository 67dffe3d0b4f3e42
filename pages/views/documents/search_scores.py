"""Documents: how well the rankings of a search did on a file of questions."""

import pandas as pd
import streamlit as st

from pages.figures import basic
from pages.ui import output
from pages.ui.result import Chart, Result
from pages.ui.text import counted, listed, md
from semantics.analysis.documents.retrieval import (
    DIVIDED,
    FEWEST_QUESTIONS,
    NOT_IN_TEXT,
    UNUSABLE,
    SearchScores,
)

_NAMES = {"keywords": "keyword", "vectors": "vector", "combined": "combined"}
_PROBLEMS = {
    NOT_IN_TEXT: "Left out, because the text does not have the answer word for word",
    UNUSABLE: "Left out, because the question has no words, too many, or a star that fits none",
    DIVIDED: "Scored 0, because no one passage holds the whole answer (try longer passages or "
    "more overlap)",
}


def result(found: SearchScores, k: int, name: str) -> Result:
    problems = found.questions["problem"]
    asked = int(problems.isin(["", DIVIDED]).sum())
    scores = found.scores.assign(ranking=found.scores["ranking"].str.title())
    scores = scores.set_axis(["Ranking", f"Recall at {k}", "MRR"], axis=1)
    curves = {str(ranking).title(): values for ranking, values in found.recall.items()}
    figure = basic.lines(found.recall.index, curves, "Passages retrieved (k)", "Recall at k")
    caveats = [
        "Recall at k is the share of a question's answers that its first k passages hold. Mean "
        "reciprocal rank (MRR) gives 1 if the first passage holds an answer, 1/2 if the second "
        "is the first that does, and so on."
    ]
    for problem, said in _PROBLEMS.items():
        if own := [f"“{text[:80]}”" for text in found.questions["question"][problems == problem]]:
            caveats.append(f"**{said}:** {listed(own, 3)}.")

    def below() -> None:
        with st.expander("Every question, and the rank of its first answer", problems.any()):
            st.caption("Without a rank, that ranking found no passage that holds an answer.")
            table = found.questions.sort_values("problem", ascending=False, kind="stable")
            output.table(table.rename(columns=str.title))

    means = ", ".join(f"{n} {mrr:.2f}" for n, _, mrr in found.scores.itertuples(index=False))
    of_all = f" of the file's {len(problems):,}" if asked < len(problems) else ""
    return Result(
        title=f"Search scored on {name[:80]}",
        finding=f"Mean reciprocal rank on {counted(asked, 'question')}{of_all}: {means}. "
        + _verdict(found.differences, asked),
        pictures=[Chart(figure.update_yaxes(range=[0, 1.03]), "Recall at each k, by ranking")],
        caveats=[*caveats, *map(md, found.notes)],
        table=found.questions,
        summary=scores,
        method="Differences in mean reciprocal rank were tested by a two-sided paired permutation "
        "test, with Holm's correction for the three pairs, at 5%.",
        beside=lambda: output.table(scores),
        below=below,
    )


def _verdict(differences: pd.DataFrame, asked: int) -> str:
    if asked < FEWEST_QUESTIONS:
        return f"It takes at least {FEWEST_QUESTIONS} questions to tell a difference from chance."
    clear = differences[differences["significant"]]
    if clear.empty:
        return "With this many questions, the differences could be chance."
    wins = [
        f"the **{_NAMES[str(better)]}** ranking beats the "
        + " and the ".join(_NAMES[worse] for worse in rows["worse"])
        + " ranking"
        for better, rows in clear.groupby("better", sort=False)
    ]
    rest = " Any other difference could be chance." if len(clear) < len(differences) else ""
    return f"By more than chance, {', and '.join(wins)}.{rest}"
