"""Clusters: the kinds of noun that a verb takes, how well a noun fits, and which ones surprise."""

import pandas as pd
import streamlit as st
from plotly.graph_objects import Figure

from pages.figures.basic import bars
from pages.ui import address, controls, jobs, output, widgets
from pages.ui.query import words_in
from pages.ui.text import md
from pages.views.clusters import shared
from semantics.analysis.clusters import nouns
from semantics.analysis.clusters import nouns as prefer
from semantics.analysis.words import examples
from semantics.corpus.language import stop_list
from semantics.errors import InputError
from semantics.space import Space
from server import snippets

_QUESTIONS = {"kinds": "Which kinds of noun?", "fit": "Does a noun fit?", "odd": "Least expected"}
_SHOWN = 12
_COUNTS = snippets.Name("counts")
Answer = tuple[pd.DataFrame, Figure, str]  # the table, its figure and the call that gives it


def show() -> None:
    with widgets.row():
        picked = shared.pick_source()
        middle = st.container(horizontal=True, vertical_alignment="bottom", width="content")
        with st.popover("Options", icon=":material/tune:"):
            weighting = shared.pick_weighting(picked)
            n, k = shared.size_input(), shared.k_input("k")
    space, opening, lecture = shared.source(weighting)
    shared.offer_own_parse(space)
    if nouns.own_parse(space) is not None:
        counts = jobs.compute("Counting subjects and objects", nouns.verb_counts, space)
    elif shared.has_nouns(space):
        counts = nouns.verb_counts(space)
    else:
        st.info("This model has no parse of its own, and too few English nouns to borrow ours.")
        change = {"source": "Nouns by verbs"}
        st.button("Use nouns by verbs", type="primary", on_click=address.change, kwargs=change)
        return
    output.uses(space, counts)
    if not lecture:
        opening += f"\ncounts = {snippets.call(nouns.verb_counts, space)}"
    with middle:
        known = prefer.verbs(counts, "subject") or prefer.verbs(counts, "object")
        plain = stop_list("en")
        example = min(known, key=lambda verb: (verb != "run", verb in plain))
        verb = controls.text("Verb", example, "verb", width=140).strip()
        relation = controls.choice(
            "Its", {r: f"{r.title()}s" for r in prefer.RELATIONS}, "relation"
        )
    question = controls.choice("Question", _QUESTIONS, "ask", label_visibility="collapsed")
    seen = prefer.arguments(counts, verb, relation)
    origin = md(counts.recipe.get("corpus", {}).get("name") or "this model's text")
    st.caption(
        f"From {seen.sum():,} {relation}s of “{md(verb)}” in **{origin}**. "
        "The subject of a passive counts as an object."
    )
    if question == "kinds":
        clusters, call = shared.kmeans(space, shared.top(space, "nouns", n), k)
        opening += f"\nclusters = {call}"
        table, figure, call = _kinds(counts, clusters, verb, relation)
    elif question == "fit":
        table, figure, call = _fit(space, counts, verb, relation, seen)
    else:
        table, figure, call = _unexpected(space, counts, verb, relation)
    title = f"The {relation}s of {verb}: {_QUESTIONS[question].lower()}"
    output.share("verb", table, figure, snippets.script(opening, call), title=title)


def _kinds(counts: Space, clusters: pd.DataFrame, verb: str, relation: str) -> Answer:
    table = prefer.preferences(counts, clusters, verb, relation)
    total = clusters["cluster"].nunique()
    if favored := int((table["p_value"] < 0.05).sum()):
        st.markdown(
            f"As its {relation}, **{md(verb)}** favors **{favored}** of {total:,} noun clusters by "
            "more than chance (★). Different clusters often mean different senses of the verb."
        )
    else:
        st.markdown(
            f"As its {relation}, **{md(verb)}** favors none of {total:,} noun clusters by more "
            "than chance. It takes much the same nouns as other verbs, or was seen too seldom."
        )
    best = table.head(_SHOWN)
    starred = best["name"].where(best["p_value"] >= 0.05, "★ " + best["name"])
    figure = bars(starred.tolist(), best["association"], "Selectional association")
    left, right = st.columns([2, 3])
    with left:
        output.chart(figure, "The clusters most associated with the verb")
    with right:
        shown = table[["name", "probability", "nouns"]].assign(
            probability=table["probability"] * 100
        )
        titles = {"name": "Cluster", "nouns": f"Seen as its {relation}, most often first"}
        share = st.column_config.NumberColumn("Share", format="%.1f%%")
        output.table(shown, column_config=titles | {"probability": share}, height=_SHOWN * 35 + 38)
    coverage = table["count"].sum() / prefer.arguments(counts, verb, relation).sum()
    st.caption(
        "Association is a cluster's part in how far the verb's nouns differ from those of all "
        f"verbs: {table['bits'].sum():.1f} bits in all. The clusters hold "
        f"{coverage:.0%} of its {relation}s."
    )
    names = _COUNTS, snippets.Name("clusters")
    return table, figure, snippets.call(prefer.preferences, *names, verb, relation)


def _fit(space: Space, counts: Space, verb: str, relation: str, seen: pd.Series) -> Answer:
    usual = [noun for noun in seen.index[:20] if noun in space][:2]
    others = examples.example_words(space, 5, ("horse", "tram", "river", "cheese", "sadness"))
    typed = controls.text("Nouns to try", ", ".join(dict.fromkeys([*usual, *others])), "nouns")
    words = words_in(space, typed)
    if not words:
        raise InputError("Type a noun that the model knows.")
    table = prefer.noun_fit(space, verb, relation, words, counts=counts)
    st.markdown(
        f"How much each noun is like the usual {relation}s of **{md(verb)}**. A noun can fit well "
        "without ever having been seen there."
    )
    figure = _fit_bars(table.sort_values("fit", ascending=False))
    return (
        table,
        figure,
        snippets.call(prefer.noun_fit, space, verb, relation, words, counts=_COUNTS),
    )


def _unexpected(space: Space, counts: Space, verb: str, relation: str) -> Answer:
    table = jobs.compute(
        "Ranking nouns", prefer.unexpected_arguments, space, verb, relation, counts=counts
    )
    st.markdown(
        f"Nouns seen as the {relation} of **{md(verb)}** that are least like the others. "
        "They are candidates for figurative use; some are rare senses, or the parser's errors."
    )
    call = snippets.call(prefer.unexpected_arguments, space, verb, relation, counts=_COUNTS)
    return table, _fit_bars(table), call


def _fit_bars(table: pd.DataFrame) -> Figure:
    pairs = zip(table["noun"], table["count"], strict=True)
    names = [f"{noun} ({f'seen {count:,.0f}×' if count else 'unseen'})" for noun, count in pairs]
    figure = bars(names, table["fit"], "Fit: cosine with the mean of the verb's nouns")
    output.chart(figure, "How well each noun fits the verb")
    return figure
