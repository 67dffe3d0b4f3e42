"""Counts and PPMI: one table at each step, and the bias toward rare contexts."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from pages.ui import controls, widgets
from pages.ui.result import Result
from pages.ui.text import md
from pages.views.learn import lesson, tables
from pages.views.learn.board import (
    Board,
    Cell,
    bars,
    box,
    digits_for,
    matrix,
    number,
    panel,
)
from semantics.core.ppmi import pmi_of
from semantics.lessons.worked import Association, decimals_for, explain_ppmi, rare_bias

STEPS = {  # name: (field of Association, what it does)
    "Counts": (
        "counts",
        "Each row is a word’s vector. In raw counts, frequent words have by far the largest "
        "numbers.",
    ),
    "Probabilities": (
        "joint",
        "Dividing each count by the total gives a probability. The sums at the edges are each "
        "word’s overall share.",
    ),
    "PMI": (
        "pmi",
        "PMI compares each pair with chance: 1 means twice as often as chance, and −1 half as "
        "often.",
    ),
    "PPMI": ("ppmi", "PPMI replaces negative PMI values with 0, because they are unreliable."),
    "tf-idf": ("tfidf", "tf-idf gives less weight to words that occur in many columns."),
    "t-test": (
        "ttest",
        "The t-test subtracts what chance predicts, where PMI divides by it. This favors rare "
        "pairs less.",
    ),
}


def steps() -> Result:
    with (row := widgets.row()):
        name = tables.picker("Fruit and data")
        step = controls.choice("Step", list(STEPS), "step", default="PPMI")
        smoothing, add_k = _smoothing("smoothing", "add_k", 1.0)
    counts, about, (word, context), _ = tables.load(name)
    with row, st.popover("Cell"):
        word = lesson.pick("Word", counts.index, word, "word")
        context = lesson.pick("Context", counts.columns, context, "context")
    a = explain_ppmi(counts, smoothing=smoothing, add_k=add_k)
    field, meaning = STEPS[step]
    table = getattr(a, field)
    if step == "tf-idf":
        lines = _tfidf(a, counts.loc[word].to_numpy(), word, context)
    elif step == "t-test":
        lines = _ttest(explain_ppmi(counts), word, context)
    else:
        lines = _arithmetic(a, word, context, step, smoothing)
    caveats = [md(about), "Click any cell to see how it is calculated."]
    if not counts[context].any() and not (add_k and step != "t-test"):
        caveats.append(f"{md(context)} never occurs, so its PMI cannot be calculated.")

    tables_shown = _heat_maps(
        a, step, add_k, (counts.index.get_loc(word), counts.columns.get_loc(context))
    )
    picks = {"word": counts.index, "context": counts.columns}
    value = table.loc[word, context]
    return Result(
        title=f"{step} of the table {name}",
        finding=f"{meaning} The cell for **{md(word)}** and **{md(context)}** holds "
        f"**{number(value, digits_for(value, 3) if np.isfinite(value) else 0)}**.",
        pictures=[Board(f"Heat maps for the step {step}", [tables_shown], picks=picks)],
        caveats=caveats,
        table=table,
        method=_method(smoothing, add_k),
        code=f"{lesson.on_table(counts, explain_ppmi, smoothing=smoothing, add_k=add_k)}.{field}",
        below=partial(lesson.formulas, lines),
    )


def rare() -> Result:
    with widgets.row():
        name = tables.picker("Fruit and data")
        smoothing, add_k = _smoothing("alpha", "k", 0.75)
    counts = tables.load(name).counts
    plain, a = explain_ppmi(counts), explain_ppmi(counts, smoothing=smoothing, add_k=add_k)
    bias = rare_bias(plain, a)
    (_, before, after), rarest = bias.iloc[0], bias.index[0]
    if np.ptp(bias["count"]) == 0:
        found = "Here every context is equally frequent, so none has that advantage."
    elif (smoothing, add_k) == (1, 0):
        found = (
            f"The rarest, {md(rarest)}, has a top PPMI of **{before:.2f}**. Move a slider to see "
            "it fall."
        )
    else:
        found = (
            f"Smoothing takes P({md(rarest)}) from {plain.context[rarest]:.3f} to "
            f"{a.context[rarest]:.3f}, and its top PPMI from **{before:.2f}** to **{after:.2f}**."
        )
    largest = bias[["before", "after"]].to_numpy().max()
    panels = (
        panel(
            title,
            matrix(ppmi, largest=largest),
            box("title", "Top PPMI <i>rarest context first</i>"),
            bars(bias.index, bias[column], largest),
            style="stack",
        )
        for title, ppmi, column in (
            ("PPMI, unsmoothed", plain.ppmi, "before"),
            ("PPMI, smoothed", a.ppmi, "after"),
        )
    )
    return Result(
        title=f"PPMI of the table {name}, with α = {smoothing:g} and k = {add_k:g}",
        finding="PMI divides by the context’s probability, so rare contexts get high scores. "
        f"{found}",
        pictures=[Board("PPMI before and after smoothing", [box("row", *panels)])],
        caveats=["Both sliders make rare contexts look less rare."],
        table=a.ppmi,
        method=_method(smoothing, add_k),
        code=f"{lesson.on_table(counts, explain_ppmi, smoothing=smoothing, add_k=add_k)}.ppmi",
    )


def _method(smoothing: float, add_k: float) -> str:
    return f"PMI is in bits, with context smoothing α = {smoothing:g} and add-k = {add_k:g}."


def _heat_maps(a: Association, step: str, add_k: float, at: Cell) -> str:
    """The step's table, after the counts. Another weighting stands after PPMI instead."""
    first = "PPMI" if step in ("tf-idf", "t-test") else "Counts"
    margins = {
        "Counts": ("sum", a.counts.sum(axis=1), a.counts.sum()),
        "Probabilities": ("P(w)", a.word, a.context),
        "tf-idf": ("idf", a.idf, None),
    }
    panels = []
    for each in dict.fromkeys([first, step]):
        values = getattr(a, STEPS[each][0])
        small = each == "t-test" or (each == "Probabilities" and a.counts.to_numpy().sum() > 50)
        digits = 3 if small else 2
        heat = matrix(values, digits=digits, marked={at}, margins=margins.get(each), pick=True)
        title = f"Counts <i>+ {add_k:g}</i>" if each == "Counts" and add_k else each
        panels.append(panel(title, heat))
    return box("row product spaced" if a.counts.shape[1] > 6 else "row", *panels)


def _smoothing(alpha_key: str, k_key: str, alpha: float) -> tuple[float, float]:
    about = "Raise each context’s count to this power. 1 is no smoothing; 0.75 is usual."
    added = "Add this to every count."
    return (
        lesson.slider("Smoothing α", alpha_key, 0.0, 1.0, alpha, 0.05, help=about, width=125),
        lesson.slider("Add-k", k_key, 0.0, 5.0, 0.0, 0.25, help=added, width=125),
    )


def _arithmetic(a: Association, word: str, context: str, step: str, alpha: float) -> list[str]:
    count, total = a.counts.loc[word, context], a.counts.to_numpy().sum()
    row, column = a.counts.loc[word].sum(), a.counts[context].sum()
    if step == "Counts":
        return [
            rf"\#(w,c) = {count:.12g} \quad \#(w) = {row:.12g}",
            rf"\#(c) = {column:.12g} \quad N = {total:.12g}",
        ]
    joint, p_w, p_c = a.joint.loc[word, context], a.word[word], a.context[context]
    share = rf"P(c) = \frac{{{column:.12g}}}{{{total:.12g}}}"
    if alpha != 1 and column:
        powers = (a.counts.sum()[lambda sums: sums > 0] ** alpha).sum()
        share = rf"P_\alpha(c) = \frac{{{column:.12g}^{{{alpha:g}}}}}{{{powers:.2f}}}"
    p_wc, of_word, of_context = _operands(pmi_of, [joint, p_w, p_c], 3)
    lines = [
        rf"P(w,c) = \frac{{{count:.12g}}}{{{total:.12g}}} = {p_wc}",
        rf"P(w) = \frac{{{row:.12g}}}{{{total:.12g}}} = {of_word}",
        rf"{share} = {of_context}",
    ]
    if step == "Probabilities":
        return lines
    if p_c:
        pmi = a.pmi.loc[word, context]
        value = f"{pmi:.3f}" if np.isfinite(pmi) else r"-\infty"
        lines.append(
            r"\mathrm{PMI} = \log_2 \frac{P(w,c)}{P(w)\,P(c)} = \log_2 "
            rf"\frac{{{p_wc}}}{{{of_word} \times {of_context}}} = {value}"
        )
        last = rf"\mathrm{{PPMI}} = \max({value}, 0) = \mathbf{{{max(pmi, 0):.3f}}}"
    else:
        lines.append(r"\mathrm{PMI} = \log_2 \frac{0}{0} \text{ is undefined}")
        last = r"\mathrm{PPMI} \text{ is taken as } \mathbf{0}"
    return [*lines, last] if step == "PPMI" else lines


def _tfidf(a: Association, row: np.ndarray, word: str, context: str) -> list[str]:
    idf, tf = a.idf[word], row[a.counts.columns.get_loc(context)]
    (factor,) = _operands(lambda weight: tf * weight, [idf], 3)
    return [
        r"\mathrm{idf} = \log_{10} \frac{\text{columns}}{\text{columns with } w} = \log_{10} "
        rf"\frac{{{len(row)}}}{{{np.count_nonzero(row)}}} = {factor}",
        rf"\mathrm{{tf}} \times \mathrm{{idf}} = {tf:.12g} \times {factor} = "
        rf"\mathbf{{{a.tfidf.loc[word, context]:.3f}}}",
    ]


def _ttest(plain: Association, word: str, context: str) -> list[str]:
    if not plain.context[context]:
        return [r"t = \frac{0}{0} \text{ is undefined, and taken as } \mathbf{0}"]
    cell = [plain.joint.loc[word, context], plain.word[word], plain.context[context]]
    joint, p_w, p_c = _operands(lambda wc, w, c: (wc - w * c) / np.sqrt(w * c), cell, 4)
    chance = rf"{p_w} \times {p_c}"
    return [
        r"t = \frac{P(w,c) - P(w)\,P(c)}{\sqrt{P(w)\,P(c)}} = "
        rf"\frac{{{joint} - {chance}}}{{\sqrt{{{chance}}}}} = "
        rf"\mathbf{{{plain.ttest.loc[word, context]:.4f}}}"
    ]


def _operands(formula: Callable[..., Any], values: list[float], result: int) -> list[str]:
    """The values, with enough decimals for the formula to give its result on a calculator."""
    decimals = decimals_for(formula, values, result, least=3)
    return [np.format_float_positional(value, decimals, trim="-") for value in values]
