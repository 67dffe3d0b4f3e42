"""Counts and PPMI: one table at each step, and the bias toward rare contexts."""

from collections.abc import Callable
from typing import Any

import numpy as np
import streamlit as st

from pages.ui import controls, output, widgets
from pages.ui.text import md
from pages.views.learn import inputs, tables
from pages.views.learn.board import board
from pages.views.learn.figures import charts
from pages.views.learn.figures.markup import box, matrix, panel
from semantics.core.ppmi import pmi_of
from semantics.lessons.worked import Association, decimals_for, explain_ppmi, rare_bias
from server import snippets

STEPS = {  # name: (field of Association, what it does)
    "Counts": ("counts", "Each row is a word’s vector. Frequent words swamp the rest."),
    "Probabilities": ("joint", "Divide by the total. The margins are each word’s own share."),
    "PMI": ("pmi", "Compare with chance: 1 is twice as often as chance, and −1 is half as often."),
    "PPMI": ("ppmi", "PPMI keeps only what is above chance, since values below it are unreliable."),
    "tf-idf": (
        "tfidf",
        "tf-idf instead plays down words that occur in many columns, or documents.",
    ),
    "t-test": ("ttest", "The t-test subtracts chance instead, which favors rare pairs less."),
}


def steps() -> None:
    with widgets.row():
        name = tables.picker("Fruit and data")
        step = controls.choice("Step", list(STEPS), "step", default="PPMI")
        smoothing, add_k = _smoothing("smoothing", "add_k", 1.0)
    counts, about, (word, context), _ = tables.load(name)
    a = explain_ppmi(counts, smoothing=smoothing, add_k=add_k)
    field, meaning = STEPS[step]
    st.markdown(f"{md(about)} {meaning} **Click any cell** for its arithmetic.")

    picture, below = st.container(), st.columns([1, 5], gap="medium")
    with below[0]:
        word = inputs.pick("Word", counts.index, word, "word")
        context = inputs.pick("Context", counts.columns, context, "context")

    at = {(counts.index.get_loc(word), counts.columns.get_loc(context))}
    shown = [] if step == "Counts" else ["PPMI", step] if step in ("tf-idf", "t-test") else [step]
    title = f"Counts <i>+ {add_k:g}</i>" if add_k else "Counts"
    totals = ("sum", a.counts.sum(axis=1), a.counts.sum())
    given = panel(title, matrix(a.counts, marked=at, margins=totals, pick=True))
    panels = [given] * (len(shown) < 2)
    margins = {"Probabilities": ("P(w)", a.word, a.context), "tf-idf": ("idf", a.idf, None)}
    for each in shown:
        values = getattr(a, STEPS[each][0])
        small = each == "t-test" or (each == "Probabilities" and a.counts.to_numpy().sum() > 50)
        digits = 3 if small else 2
        heat = matrix(values, digits=digits, marked=at, margins=margins.get(each), pick=True)
        panels.append(panel(each, heat))
    row = box("row product spaced" if counts.shape[1] > 6 else "row", *panels)
    with picture:
        picks = {"word": counts.index, "context": counts.columns}
        board("steps", f"Heat maps for the step {step}", row, picks=picks)
    with below[1]:
        if step == "tf-idf":
            lines = _tfidf(a, counts.loc[word].to_numpy(), word, context)
        elif step == "t-test":
            lines = _ttest(explain_ppmi(counts), word, context)
        else:
            lines = _arithmetic(a, word, context, step, smoothing)
        inputs.formulas(lines)
        if not counts[context].any() and not (add_k and step != "t-test"):
            st.caption(f"{md(context)} never occurs, so there is no chance to compare with.")

    table = getattr(a, field)
    call = snippets.call(explain_ppmi, snippets.Name("counts"), smoothing=smoothing, add_k=add_k)
    code = inputs.on_table(counts, f"{call}.{field}")
    title = f"{step} of the table {name}"
    output.share(field, table, lambda: charts.table_figure(table), code, title=title)


def rare() -> None:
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
        found = f"The rarest, {md(rarest)}, has a top PPMI of **{before:.2f}**. Move a slider."
    else:
        found = (
            f"Here P({md(rarest)}) goes from {plain.context[rarest]:.3f} to "
            f"{a.context[rarest]:.3f}, and its top PPMI from **{before:.2f}** to **{after:.2f}**."
        )
    st.markdown(
        "PMI divides by P(c), so one chance meeting with a rare context scores high. Both sliders "
        f"make rare contexts look less rare. {found}"
    )
    figure = charts.bias_figure(bias)
    output.chart(figure, "Each context's highest PPMI, before and after smoothing")
    largest = bias[["before", "after"]].to_numpy().max()
    panels = (
        panel(title, matrix(each.ppmi, largest=largest))
        for title, each in (("PPMI, unsmoothed", plain), ("PPMI, smoothed", a))
    )
    board("rare", "PPMI before and after smoothing", box("row", *panels))
    call = snippets.call(explain_ppmi, snippets.Name("counts"), smoothing=smoothing, add_k=add_k)
    title = f"PPMI of the table {name}, with α = {smoothing:g} and k = {add_k:g}"
    output.share("ppmi", a.ppmi, figure, inputs.on_table(counts, f"{call}.ppmi"), title=title)


def _smoothing(alpha_key: str, k_key: str, alpha: float) -> tuple[float, float]:
    about = "Raise each context’s count to this power. 1 is no smoothing; 0.75 is usual."
    return (
        inputs.slider("Smoothing α", alpha_key, 0.0, 1.0, alpha, 0.05, help=about),
        inputs.slider("Add-k", k_key, 0.0, 5.0, 0.0, 0.25, help="Add this to every count."),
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
    pmi = a.pmi.loc[word, context]
    value = f"{pmi:.3f}" if np.isfinite(pmi) else r"-\infty"
    if step != "Probabilities" and not p_c:
        lines.append(r"\mathrm{PMI} = \log_2 \frac{0}{0} \text{ is undefined}")
        return lines + [r"\mathrm{PPMI} \text{ is taken as } \mathbf{0}"] * (step == "PPMI")
    if step != "Probabilities":
        lines.append(
            r"\mathrm{PMI} = \log_2 \frac{P(w,c)}{P(w)\,P(c)} = \log_2 "
            rf"\frac{{{p_wc}}}{{{of_word} \times {of_context}}} = {value}"
        )
    if step == "PPMI":
        lines.append(rf"\mathrm{{PPMI}} = \max({value}, 0) = \mathbf{{{max(pmi, 0):.3f}}}")
    return lines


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
