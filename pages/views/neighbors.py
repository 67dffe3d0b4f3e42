"""Neighbors: the nearest words, the contexts behind a similarity, and typed lists."""

from functools import partial

import pandas as pd
import streamlit as st

from pages.figures import basic
from pages.ui import address, controls, jobs, output, selection, state, widgets
from pages.ui.query import explain, function_word_switch, words_in
from pages.ui.result import Chart, Quotations, Ranking, Result
from pages.ui.text import counted, listed, md
from pages.views.items import as_typed, named, row_of
from semantics.analysis.words import evidence, similarity
from semantics.analysis.words.examples import example_words
from semantics.analysis.words.similarity import tied_words
from semantics.corpus.language import stop_words
from semantics.errors import InputError
from semantics.measures import MEASURES
from semantics.models.associations import has_associations
from semantics.space import Space
from server import snippets

_NAMES = MEASURES | {"euclidean": "Euclidean distance"}
_EVERYWHERE = 150  # a word that occurs once in this many words is in most passages
_STALE = ("pair", "context")  # what was chosen for other words


def nearest(space: Space) -> Result:
    with widgets.row():
        word, measure = _word(space), _measure(space)
        n = controls.slider("How many", "n", 1, 50, 10, width=160)
        switch = function_word_switch(space)
    explain(space, word)
    _offer_content_words(space, word)
    more = space.neighbors(word, n + 1, measure=measure, **switch)
    if more.empty:
        raise InputError("The model has no other words. Build one from more text.")
    code = snippets.on_space(space, "space.neighbors", word, n, measure=measure, **switch)
    table, code = _as_shown(more.head(n), code, measure)
    words, name = table["word"].tolist(), _NAMES[measure].lower()

    first = words[: 3 if space.noun == "word" else 1]
    beside = partial(_used_together, space, word, words) if space.corpus else None
    caveats = _what_they_show(space, word)
    if "frequency" in table:
        caveats.append("The number with × is how often a word occurs.")
    if measure != "euclidean" and (none := int((table["similarity"] <= 0).sum())):
        caveats.append(
            f"The last {none} score 0 or less, so they are not like {named(space, word)} at all."
        )
    elif len(more) > n and len(tied_words(more, -1)) > 1:
        caveats.append(f"Other {space.noun}s, not shown, have the same score as the last one.")
    kind = (
        f"{space.noun}s"
        if switch.get("function_words", space.shows_function_words)
        else "content words"
    )
    return Result(
        title=f"Neighbors of {word[:80]}",
        finding=f"Nearest to **{named(space, word)}** by {name}: **{named(space, *first)}**.",
        pictures=[Ranking(table, "neighbor", sets="pair" if space.corpus else "word")],
        caveats=caveats,
        table=table,
        method=f"All other {kind} of the model are ranked by {name}.",
        code=code,
        headers={"word": "Item"} if space.noun == "item" else {},
        beside=partial(_row, space, word) if row_of(space, word) else beside,
    )


def two_words(space: Space) -> Result:
    with widgets.row():
        word, other = _pair(space)
        measure = _measure(space)
    explain(space, word, other)
    code = snippets.on_space(space, similarity.compare_words, space, word, other, measure=measure)
    table = similarity.compare_words(space, word, other, measure=measure)
    table, code = _as_shown(table, code, measure)
    value, beats = table.iloc[0, 2], table["beats"][0]
    spread = state.cached(similarity.random_similarities, space, measure)
    score = f"score **{value:.3f}**"
    if measure == "euclidean":
        spread, score = abs(spread), f"are **{value:.3f}** apart"
    share = "over 99.9%" if beats > 0.999 else f"{beats:.1%}"
    one, two = named(space, word), named(space, other)
    finding = f"**{one}** and **{two}** {score}, nearer than {share} of random pairs."
    scores = space.scores(space.vector(word), measure)
    left_out = space.known_rows(word) + space.hidden_rows()
    if other in space and (place := similarity.place(space, other, scores, left_out)):
        finding += f" Among the neighbors of {one}, {two} has rank {place}."
    pair = f"{word} – {other}" if space.noun == "word" else "These two"
    figure = basic.histogram(spread, value, pair, _NAMES[measure], "Random pairs")
    return Result(
        title=f"{word[:60]} and {other[:60]} against random pairs",
        finding=finding,
        pictures=[Chart(figure, "The pair's similarity against those of random pairs")],
        table=table,
        headers={"beats": "Share of random pairs that are less alike"},
        method=f"The pair is compared with {len(spread):,} random pairs from the vocabulary.",
        code=code,
    )


def why(space: Space) -> Result:
    with (row := widgets.row()):
        word, other = _pair(space)
    explain(space, word, other)
    _need_evidence(space)
    table = jobs.compute("Counting contexts", evidence.shared_contexts, space, word, other, None)
    cosine, best = space.similarity(word, other), table.head(10)
    result = Result(
        title=f"Why {word} is like {other}",
        finding=f"**{md(word)}** and **{md(other)}** have a cosine of **{cosine:.3f}**",
        table=table,
        summary=best,
        method="A context contributes the product of its cells in two rows of length 1: the "
        "model's own if it is sparse, or else those of a PPMI model of the same text.",
        code=snippets.on_space(space, evidence.shared_contexts, space, word, other, None),
    )
    if table.empty:
        stored = space.contexts is None and space.corpus is None
        none = "none of their strongest contexts" if stored else "no telling context"
        result.finding += f", and share {none}."
        return result

    contexts, axis = best["context"].tolist(), "Part of the cosine"
    result.finding += (
        f". They share {counted(len(table), 'context')}, led by **{listed(contexts[:3])}**."
    )
    if space.contexts is None:
        rows = "PPMI rows" if space.corpus else "strongest contexts by PPMI"
        axis += f" of their {rows}"
        result.caveats = [
            "This model's dimensions have no names, so we look at its text instead. There, the "
            f"two words' {rows} have a cosine of {table['contribution'].sum():.3f}."
        ]
    figure = basic.bars(contexts, best["contribution"], axis, digits=".3f")
    result.pictures = [Chart(figure, "The shared contexts that contribute most")]
    if space.corpus:
        with row:
            usual = next((one for one in contexts if one not in (word, other)), contexts[0])
            label = "Lines with the context"
            context = controls.select(label, contexts, "context", usual, width=200)
        result.quotations = [_lines(space, each, context) for each in dict.fromkeys([word, other])]
    return result


def orders(space: Space) -> Result:
    word = _word(space)
    explain(space, word)
    _need_evidence(space)
    table = jobs.compute("Counting contexts", evidence.nearby_and_alike, space, word)
    nearby, alike = (table[table["order"] == order] for order in (1, 2))
    both = nearby["word"][nearby["word"].isin(alike["word"])].tolist()
    own = space.contexts is not None and space.corpus is None
    weight = "weight in the model" if own else "PPMI, with frequent pairs first"
    first, second = (listed(each["word"][:3].tolist()) or "no words" for each in (nearby, alike))
    return Result(
        title=f"Words near and like {word}",
        finding=f"**Nearby** (first list): {md(word)} is found around {first}. "
        f"**Alike** (second list): it is used like {second}.",
        pictures=[Ranking(nearby, "nearby", sets="word"), Ranking(alike, "alike", sets="word")],
        caveats=[
            f"Nearby words show their {weight}, and alike words their cosine.",
            f"In both lists: {listed(both, 10)}." if both else "No word is in both lists.",
        ],
        table=table,
        headers={"order": "Order (1 is nearby, 2 is alike)"},
        method=f"First-order associates are scored by {weight}; second-order ones by cosine.",
        code=snippets.on_space(space, evidence.nearby_and_alike, space, word),
    )


def rank(space: Space) -> Result:
    with widgets.row():
        word, measure = _word(space), _measure(space)
    explain(space, word)
    example = [*space.neighbors(word, 3)["word"], *state.cached(example_words, space, 4)[1:]]
    typed = _list(space, f"{space.noun.title()}s to rank", list(dict.fromkeys(example)), "list")
    words = words_in(space, typed)
    table = similarity.rank_words(space, word, words, measure=measure)
    if len(best := tied_words(table)) > 1:
        finding = (
            f"It is a tie: **{named(space, *best)}** are equally near to **{named(space, word)}**."
        )
    else:
        finding = f"Of these, **{named(space, best[0])}** is nearest to **{named(space, word)}**."
    code = snippets.on_space(space, similarity.rank_words, space, word, words, measure=measure)
    axis = f"{_NAMES[measure]} with {word[:40]}"
    return _bars(
        f"{space.noun.title()}s by nearness to {word[:80]}",
        finding,
        axis,
        *_as_shown(table, code, measure),
    )


def odd(space: Space) -> Result:
    example = ["breakfast", "lunch", "dinner", "supper", "meal", "guitar"]
    if not all(word in space for word in example):
        first = state.cached(example_words, space)[0]
        near = space.neighbors(first, 2_000)["word"].tolist()
        example = [first, *near[:3], *near[3:][-1:]]
    with widgets.row():
        typed, measure = _list(space, f"{space.noun.title()}s", example, "odd"), _measure(space)
    words = words_in(space, typed)
    table = similarity.odd_one_out(space, words, measure=measure)
    if len(last := tied_words(table, -1)) == len(table):
        finding = "There is no odd one out: each is equally like the rest."
    elif len(last) > 1:
        finding = f"It is a tie: **{named(space, *last)}** are equally unlike the rest."
    else:
        finding = f"The odd one out is **{named(space, last[0])}**: it is least like the rest."
    code = snippets.on_space(space, similarity.odd_one_out, space, words, measure=measure)
    axis = f"{_NAMES[measure]}, averaged over the other {space.noun}s"
    return _bars("The odd one out", finding, axis, *_as_shown(table, code, measure))


def _bars(title: str, finding: str, axis: str, table: pd.DataFrame, code: str) -> Result:
    figure = basic.bars(table["word"].tolist(), table.iloc[:, 1], axis, digits=".3f")
    pictures, method = [Chart(figure, "The listed words, by similarity")], f"Score: {axis}."
    return Result(
        title=title, finding=finding, pictures=pictures, table=table, method=method, code=code
    )


def _word(space: Space) -> str:
    example = state.cached(example_words, space)[0]
    if space.noun == "item":
        about = "Type a part of its label, and then choose among the items that have it."
        return selection.word_box(
            space, example, label="Item", clears=_STALE, width=420, help=about
        )
    return selection.word_box(space, example, label="Word or phrase", clears=_STALE)


def _list(space: Space, label: str, example: list[str], key: str) -> str:
    return controls.text(
        label, as_typed(space, example), key, lines=1 if space.noun == "word" else 5
    )


def _row(space: Space, word: str) -> None:
    with st.container(border=True, gap="xsmall"):
        st.markdown(f"**{named(space, word)}**")
        for name, cell in row_of(space, word):
            st.markdown(f":gray[{md(name)}:] {md(cell)}")


def _pair(space: Space) -> tuple[str, str]:
    word = _word(space)
    near = space.neighbors(word, 1)["word"] if word in space else []
    other = next(iter(near), state.cached(example_words, space)[0])
    return word, controls.text("Compare with", other, "other", width=260, clears=_STALE)


def _measure(space: Space) -> str:
    about = (
        "Cosine compares directions. The dot product and Euclidean distance also depend on length, "
        "and so on frequency. Jaccard and Dice measure overlap, and need vectors with no negative "
        "values, such as counts or PPMI."
    )
    options = {name: MEASURES[name] for name in space.measures}
    return controls.choice("Measure", options, "measure", help=about)


def _as_shown(table: pd.DataFrame, code: str, measure: str) -> tuple[pd.DataFrame, str]:
    """The library's Euclidean similarity is minus the distance. The page shows the distance."""
    if measure != "euclidean":
        return table, code
    change, names = "similarity = abs(similarity)", {"similarity": "distance"}
    shown = table.assign(similarity=table["similarity"].abs()).rename(columns=names)
    return shown, f"{code}.eval({change!r}).rename(columns={names!r})"


def _what_they_show(space: Space, word: str) -> list[str]:
    """What neighbors mean when the model saw only a book's worth of text."""
    size = space.recipe.get("corpus", {}).get("words")
    if not isinstance(size, int) or size >= output.SMALL_CORPUS or "base" in space.recipe:
        return []
    said = (
        f"In a text of {size:,} words, neighbors show which words share scenes, subjects and "
        "phrases in this text. They are seldom synonyms, and a rare word may be near by chance."
    )
    row = space.find(word)
    if row is None or space.counts is None or space.shows_function_words:
        return [said]
    if space.counts[row] >= size / _EVERYWHERE:
        return [
            said,
            f"**{md(word)}** is one of the commonest words here. It shares passages with most "
            "other words, so its neighbors say less than those of a word that keeps to a few.",
        ]
    return [said]


def _offer_content_words(space: Space, phrase: str) -> None:
    """Function words pull a phrase toward other function words, so offer to leave them out."""
    if len(terms := space.terms(phrase)) < 2:
        return
    function_words = {word.lower() for word in stop_words(space)}
    content = [term for term in terms if term.lower() not in function_words]
    if 0 < len(content) < len(terms):
        shorter = {"word": " ".join(content), "pair": None}
        label = f"Search without function words: {listed(content)}"
        st.button(label, on_click=address.change, kwargs=shorter)


def _used_together(space: Space, word: str, neighbors: list[str]) -> None:
    other = clicked if (clicked := address.get("pair") or "") in neighbors else neighbors[0]
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{md(word)}** and **{md(other)}**", width="stretch")
            go = {"word": other, "pair": None}
            st.button(f"Go to {md(other)}", on_click=address.change, kwargs=go)
        found = jobs.compute("Finding lines", evidence.pair_lines, space, word, other)
        for context, lines in found.items():
            st.caption(f"Both occur with **{md(context)}**" if context else "Together")
            output.corpus_lines(lines)
        if not found:
            st.caption("No line has both close together, or shows a context that they share.")
        st.caption("Click another neighbor to read how it is used.")


def _lines(space: Space, word: str, context: str) -> Quotations:
    lines = jobs.compute("Finding lines", evidence.evidence_lines, space, word, context)
    pair = f"**{md(word)}** with **{md(context)}**"
    return Quotations(pair if len(lines) else f"No line has {pair}, as written.", lines)


def _need_evidence(space: Space) -> None:
    if space.contexts is None and not has_associations(space):
        output.corpus_of(space, "This view reads a word's contexts from the corpus.")
