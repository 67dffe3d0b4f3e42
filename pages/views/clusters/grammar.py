"""Clusters: a word's dependency contexts, and the kinds of noun that a verb takes."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from pages.figures.basic import bars
from pages.ui import address, controls, jobs, output, selection, state, widgets
from pages.ui.query import explain, words_in
from pages.ui.result import Chart, Ranking, Result
from pages.ui.text import counted, listed, md
from pages.views.clusters import shared
from semantics import libraries
from semantics.analysis.clusters import nouns
from semantics.analysis.words import examples
from semantics.analysis.words.typed import known_items
from semantics.corpus.language import stop_list
from semantics.errors import InputError, UnknownWordError
from semantics.models.methods import build
from semantics.progress import Progress, part
from semantics.space import Space
from semantics.storage.model_file import DEFAULT_MODEL
from server import snippets

_QUESTIONS = {"kinds": "Which kinds of noun?", "fit": "Does a noun fit?", "odd": "Least expected"}
_SHOWN = 12
_COUNTS = snippets.Name("counts")


def contexts() -> Result:
    active = shared.active()
    own = nouns.context_kind(active) in nouns.SYNTACTIC and nouns.own_parse(active) is not None
    with widgets.row():
        box = st.container(width=260)
        weighting = shared.pick_weighting("active" if own else "nouns")
    space, opening = shared.source(weighting)
    if own:
        counts, window = jobs.compute("Counting contexts", _companions, space)
        text = snippets.Name("space.corpus")
        opening += f"\ncounts = {snippets.call(build, text, 'counts', **_same(space))}"
    else:
        _offer_own_parse(space)
        counts, window = nouns.noun_model(), _window_model(active)
    output.uses(space, window)
    with box:
        word = selection.word_box(counts, _example(space, window))
    try:
        table = nouns.word_features(counts, word, None)
    except UnknownWordError as error:
        reason = f"“{error.word[:60] or word[:60]}” has no grammatical contexts in {counts.name}."
        raise UnknownWordError(
            f"{reason} Try a common noun.", error.suggestions, error.word
        ) from None
    explain(counts, word)
    near = {"grammar": _neighbors(space, space, word), "window": _neighbors(window, space, word)}

    def rankings() -> None:
        for column, way, model in zip(st.columns(2), near, (space, window), strict=True):
            with column:
                st.markdown(f"**By {way}**", help=md(model.name))
                Ranking(near[way], way, sets="word").draw()

    by = {way: listed(rows["word"].head(3).tolist()) or "unknown" for way, rows in near.items()}
    call = snippets.call(nouns.word_features, _COUNTS, word, None)
    return Result(
        title=f"The grammatical contexts of {word}",
        finding=f"**{md(word)}** has {counted(len(table), 'context')}. Judged by grammar, its "
        f"neighbors are {by['grammar']}. Judged by the words around it, they are "
        f"{by['window']}.",
        caveats=[
            "The context grow/subject means that the word is the subject of *grow*. Grammar tends "
            "to find words of the same **kind**; a window also finds words of the same **topic**. "
            "Only neighbors that have grammatical contexts are listed."
        ],
        table=table,
        summary=table.head(50),
        headers={"ppmi": "PPMI"},
        method="Contexts are relations in a dependency parse, counted for each word.",
        code=snippets.script(opening, call),
        beside=rankings,
        below=None if own else lambda: _offer_parser(active),
    )


def _neighbors(model: Space, by_grammar: Space, word: str) -> pd.DataFrame:
    """Those that have grammatical contexts. There are none if the model lacks the word."""
    if not known_items(model, [word])[0]:
        return pd.DataFrame({"word": [], "similarity": []})
    near = state.cached(model.neighbors, word, 500)
    return near.loc[near["word"].isin(by_grammar.words), ["word", "similarity"]].head(10)


def _example(space: Space, window: Space) -> str:
    common = shared.top(space, "nouns", 2_000).words if shared.has_nouns(space) else []
    words = [*({"tree"} & {*common}), *common, *examples.example_words(space)]
    return next((word for word in words if word in window), words[0])


def _same(space: Space) -> dict[str, Any]:
    return {name: space.recipe["settings"].get(name) for name in ("contexts", "min_count")}


def _companions(space: Space, progress: Progress) -> tuple[Space, Space]:
    """The model's raw counts, and the same method on the same text with a window."""
    assert space.corpus is not None
    counts = build(space.corpus, "counts", progress=part(progress, 0, 0.5), **_same(space))
    method = space.recipe["method"]
    window = build(space.corpus, method, contexts="window", progress=part(progress, 0.5, 1))
    counts.corpus = window.corpus = None  # the cache would count the text as its own
    return counts, window


def _window_model(active: Space) -> Space:
    if nouns.context_kind(active) in (None, "window") and shared.has_nouns(active):
        return selection.model()
    return state.workspace().model(DEFAULT_MODEL)


def _offer_parser(active: Space) -> None:
    corpus = active.corpus
    missing = libraries.missing(*libraries.PARSE)
    if missing and (corpus is None or corpus.parse is None):
        st.caption(f"For your own text, upload a CoNLL-U file, or have it parsed. {md(missing)}")
    elif corpus is None:
        st.caption("For your own text, set Contexts to verbs or dependencies on the Models page.")
    elif corpus.parse is None and controls.action(f"Build a dependency model of {md(corpus.name)}"):
        jobs.build(corpus.key, "ppmi", contexts="dependencies")


def _offer_own_parse(used: Space) -> None:
    """If the visitor has a parsed text and `used` is not from it, say so and offer its model."""
    workspace = state.workspace()
    parsed = [entry for entry in workspace.corpora() if entry.about.get("parsed")]
    if nouns.own_parse(used) is not None:
        return
    if (
        nouns.context_kind(mine := shared.active()) in nouns.SYNTACTIC
        and mine.key != nouns.NOUN_MODEL
    ):
        if mine.corpus is None:
            st.info(
                f"The counts here are Wikipedia's, since **{md(mine.name)}** no longer has its "
                "text. Upload that again to use your own."
            )
    elif parsed:
        entry = next((e for e in parsed if e.key == workspace.active_corpus), parsed[0])
        st.info(f"The counts here are Wikipedia's, not yet those of **{md(entry.name)}**.")
        if controls.action(f"Use {md(entry.name)}", "own-parse", type="primary"):
            address.change(source="Active model" if address.get("source") else None)
            jobs.build(entry.key, "ppmi", contexts="dependencies")


def verbs() -> Result | None:
    with widgets.row():
        picked = shared.pick_source()
        middle = st.container(horizontal=True, vertical_alignment="bottom", width="content")
        with st.popover("Options", icon=":material/tune:"):
            weighting = shared.pick_weighting(picked)
            n, k = shared.size_input(), shared.k_input("clusters")
    space, opening = shared.source(weighting)
    _offer_own_parse(space)
    if nouns.own_parse(space) is not None:
        counts = jobs.compute("Counting subjects and objects", nouns.verb_counts, space)
    elif shared.has_nouns(space):
        counts = nouns.verb_counts(space)
    else:
        st.info(
            "This model was built without grammar, and it has too few English nouns to use the "
            "built-in counts."
        )
        change = {"source": "Nouns by verbs"}
        st.button("Use nouns by verbs", type="primary", on_click=address.change, kwargs=change)
        return None
    output.uses(space, counts)
    if not weighting:
        opening += f"\ncounts = {snippets.call(nouns.verb_counts, space)}"
    with middle:
        known = nouns.verb_columns(counts, "subject") or nouns.verb_columns(counts, "object")
        plain = stop_list("en")
        example = min(known, key=lambda verb: (verb != "run", verb in plain))
        verb = controls.text("Verb", example, "verb", width=140).strip()
        relation = controls.choice("Its", {"subject": "Subjects", "object": "Objects"}, "relation")
    question = controls.choice("Question", _QUESTIONS, "ask", label_visibility="collapsed")
    seen = nouns.arguments(counts, verb, relation)
    if question == "kinds":
        clusters, call = shared.kmeans(space, shared.top(space, "nouns", n), k)
        opening += f"\nclusters = {call}"
        result = _kinds(counts, clusters, verb, relation)
    else:
        typed = _nouns_to_try(space, seen) if question == "fit" else None
        result = _fit(space, counts, verb, relation, typed)
    origin = md(counts.recipe.get("corpus", {}).get("name") or "this model's text")
    result.caveats = [
        *result.caveats,
        f"This is based on {seen.sum():,} {relation}s of “{md(verb)}” in **{origin}**. The "
        "subject of a passive counts as an object.",
    ]
    result.code = snippets.script(opening, str(result.code))
    return result


def _kinds(counts: Space, clusters: pd.DataFrame, verb: str, relation: str) -> Result:
    table = nouns.preferences(counts, clusters, verb, relation)
    favored, total = int((table["p_value"] < 0.05).sum()), clusters["cluster"].nunique()
    reading = "It occurs with much the same nouns as other verbs, or too rarely to tell."
    if favored:
        reading = "Different clusters often mean different senses of the verb."
    best = table.head(_SHOWN)
    starred = best["name"].where(best["p_value"] >= 0.05, "★ " + best["name"])
    figure = bars(starred.tolist(), best["association"], "Selectional association")
    shares = best["probability"].map("{:.1%}".format)
    coverage = table["count"].sum() / nouns.arguments(counts, verb, relation).sum()
    return Result(
        title=f"The kinds of {relation} of {verb}",
        finding=f"As its {relation}, **{md(verb)}** favors **{favored or 'none'}** of {total:,} "
        f"noun clusters by more than chance (★). {reading}",
        pictures=[
            Chart(figure, "The clusters most associated with the verb"),
            shared.cards(zip(starred, shares, best["nouns"].str.split(", "), strict=True)),
        ],
        caveats=[
            "Each card shows a cluster's share of the verb's uses, and its most frequent nouns. "
            "Association is how much that cluster adds to the difference between this verb and "
            f"the average verb, which is {table['bits'].sum():.1f} bits in all. The clusters hold "
            f"{coverage:.0%} of the uses."
        ],
        table=table,
        summary=best[["name", "count", "association", "p_value", "nouns"]],
        headers={"p_value": "p, corrected"},
        method=f"{shared.KMEANS} Selectional association follows Resnik 1993. A star is a binomial "
        "test at 5%, with Bonferroni's correction.",
        code=snippets.call(nouns.preferences, _COUNTS, snippets.Name("clusters"), verb, relation),
    )


def _nouns_to_try(space: Space, seen: pd.Series) -> list[str]:
    usual = [noun for noun in seen.index[:20] if noun in space][:2]
    others = examples.example_words(space, 5, ("horse", "tram", "river", "cheese", "sadness"))
    typed = controls.text("Nouns to try", ", ".join(dict.fromkeys([*usual, *others])), "nouns")
    words = words_in(space, typed)
    if not words:
        raise InputError("Type a noun that the model knows.")
    return words


def _fit(space: Space, counts: Space, verb: str, relation: str, typed: list[str] | None) -> Result:
    """How well the typed nouns fit, or else the nouns seen with the verb that fit least."""
    function: Callable[..., pd.DataFrame] = nouns.noun_fit if typed else nouns.unexpected_arguments
    given = [space, verb, relation, typed] if typed else [space, verb, relation]
    table = jobs.compute("Ranking nouns", function, *given, counts=counts)
    ranked = table.sort_values("fit", ascending=not typed, kind="stable")
    pairs = zip(ranked["noun"], ranked["count"], strict=True)
    names = [f"{noun} ({f'seen {count:,.0f}×' if count else 'unseen'})" for noun, count in pairs]
    figure = bars(names, ranked["fit"], "Fit: cosine with the mean of the verb's nouns")
    among, degree = ("these nouns", "most") if typed else ("the nouns seen with it", "least")
    return Result(
        title=f"The {degree} expected {relation}s of {verb}",
        finding=f"Of {among}, **{md(ranked['noun'].iloc[0])}** is {degree} like the usual "
        f"{relation}s of **{md(verb)}**.",
        pictures=[Chart(figure, "How well each noun fits the verb")],
        caveats=[
            "A noun can fit well without ever having been seen there."
            if typed
            else "These may be figurative uses, rare senses or the parser's errors."
        ],
        table=table,
        method="Fit is a noun's cosine with the mean of the verb's nouns (after Erk 2007).",
        code=snippets.call(function, *given, counts=_COUNTS),
    )
