"""Your text: each finding in words and pictures."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

import semantics
from pages.figures import basic, theme
from pages.ui import state
from pages.ui.result import Chart, Quotations, Result
from pages.ui.text import counted, listed, md
from pages.views.corpus.words import code
from semantics.analysis.compare.groups import PER
from semantics.analysis.findings import Contrast
from semantics.analysis.words.examples import example_words
from semantics.analysis.words.keyness import parts_of, speeches
from semantics.analysis.words.names import PASSAGE, Names
from semantics.corpus import overview
from semantics.corpus.corpus import Corpus
from semantics.corpus.language import LANGUAGES
from semantics.space import Space

_BARS, _NAMED = 10, 5  # words in a chart, and in a sentence
_THEMES = 6
_VAGUE = 100  # uses; a commoner word is in so many scenes that its neighbors are vague
_ORDINARY = "Ordinary English here means Wikipedia and some older novels."


def words(corpus: Corpus, table: pd.DataFrame) -> Result:
    keys = table[table["key"]].head(_BARS)
    top = state.cached(overview.top_counts, corpus, _BARS)
    pictures = [_bars(list(top.index), top, "The commonest content words", "Uses", ",d")]
    labels, noun = keys["word"].tolist(), parts_of(corpus).noun
    if corpus.language == "en":
        other, what = "ordinary English", "far more often than ordinary English does"
        caveat = f"{_ORDINARY} It has little dialogue, so words of speech stand out in stories."
    else:
        other, what = f"the other {noun}s", f"far more often in one {noun} than in the others"
        caveat = (
            f"We have no counts of ordinary {LANGUAGES[corpus.language].partition(' or ')[0]}, "
            f"so each {noun} is compared with the rest of the text."
        )
        parts = theme.short_names(keys["part"], 14)
        labels = [f"{word} · {part}" for word, part in zip(labels, parts, strict=True)]
    unspoken = ""
    if speeches(corpus) is not None:
        unspoken = " Headings and stage directions give no key words."
    finding = f"The text uses no word {what}, beyond what chance explains."
    if len(keys):
        word, count, expected = keys[["word", "count", "expected"]].iloc[0]
        usual = counted(round(expected), "time") if expected >= 1 else "less than once"
        finding = (
            f"The text uses {_bold(keys['word'])} {what}. For example, *{md(word)}* occurs "
            f"{count:,} times, where at the rate of {other} it would occur {usual}."
        )
        axis = "Keyness"
        pictures.insert(0, _bars(labels, keys["keyness"], "Key words", axis, ",.0f"))
    return Result(
        title="Key words",
        finding=finding,
        pictures=pictures if len(top) else [],
        caveats=[
            "Keyness says how far a count is beyond chance.",
            caveat,
            "Function words, such as *the* and *of*, are left out." + unspoken,
        ],
        table=table,
        summary=table.head(2 * _BARS),
        method=f"Key words are ranked by their log-likelihood against {other} (Rayson & Garside "
        "2000), and pass a binomial test at 5% with Bonferroni's correction.",
        code=code(corpus, "semantics.findings(corpus).key_words"),
    )


def headline(corpus: Corpus, words: Result) -> str:
    """What the text is about. Without a reference, its commonest words say that best."""
    assert words.table is not None
    keys = words.table["word"][words.table["key"]]
    if corpus.language == "en" and len(keys):
        return f"The key words of this text are {_bold(keys)}."
    top = state.cached(overview.top_counts, corpus, _BARS).index
    return f"The commonest content words are {_bold(top)}." if len(top) else ""


def example(space: Space, words: Result) -> str:
    """The word that the map opens on."""
    assert words.table is not None
    keys = telling_first(space, words.table["word"][2:30].tolist())
    return keys[0] if keys else example_words(space)[0]


def telling_first(space: Space, words: list[str]) -> list[str]:
    """Those of the words that have a vector and are no possessives, with the commonest last."""
    assert space.counts is not None
    known = (word for word in words if word in space and not word.endswith("'s"))
    uses = {word: space.counts[space.row(word)] for word in known}
    return sorted(uses, key=lambda word: max(uses[word], _VAGUE))


def theme_cards(sizes: pd.DataFrame | None) -> None:
    """The largest themes, each with its most typical answer."""
    assert sizes is not None
    with st.grid(min_column_width=280):
        for theme_name, count, _, typical in sizes.head(_THEMES).itertuples(index=False):
            with st.container(border=True, height="stretch", gap="xxsmall"):
                st.markdown(f"**{md(theme_name)}** · {counted(count, 'answer')}")
                st.caption(f"“{md(typical)}”")


def names(found: Names) -> Result:
    uses, pairs, noun = found.uses, found.pairs, found.parts.noun
    title = "Who speaks where" if found.speakers else "Who and what appears where"
    if uses.empty:
        return Result(
            title=title,
            finding="No names were found.",
            caveats=[
                "Names are recognized by their capital letters, so none can be found in a script "
                "without capitals, or in a text in small letters. Each must occur five times."
            ],
        )
    unit = "turn" if found.speakers else "mention"
    finding = f"**{md(uses.index[0])}** has the most {unit}s: {uses.iloc[0].sum():,}. "
    pictures = [Chart(_appearances(found, unit), f"The {unit}s of each name in each {noun}")]
    if len(together := pairs[pairs["together"]].head(len(uses))):
        first, second, passages, expected, _ = together.iloc[0]
        finding += (
            f"**{md(first)}** and **{md(second)}** go together: they share "
            f"{counted(passages, 'passage')}, where chance would give {expected:,.1f}."
        )
        labels = (together["first"] + " + " + together["second"]).tolist()
        axis = "Passages with both"
        pictures.append(_bars(labels, together["passages"], "Which go together", axis, ",d"))
    elif len(pairs):
        finding += "No two of them share more passages than chance would give them."
    rule = (
        "A name is a word with a capital letter inside a sentence, so places, titles and some "
        "ordinary words count too. A mention as *he* or *she* does not count."
    )
    return Result(
        title=title,
        finding=finding,
        pictures=pictures,
        caveats=[
            f"A larger dot means more {unit}s.",
            "" if found.speakers else rule,
            f"The text is cut into {len(uses.columns)} equal parts." if noun == "part" else "",
            f"A passage is {PASSAGE} words.",
        ],
        method="Pairs of names are given Fisher's exact test on the passages that have them, at "
        "5% with Bonferroni's correction.",
    )


def unusual(corpus: Corpus, table: pd.DataFrame) -> Result:
    quoted = table[["left", "written", "right", "document"]]
    quotations = [
        Quotations(
            f"**{md(word)}** is near *{md(here) or 'no word'}* here. "
            f"In ordinary English it is near *{md(there) or 'no word'}*.",
            quoted.iloc[[row]],
        )
        for row, (word, here, there) in enumerate(table[["word", "here", "there"]].to_numpy())
    ]
    return Result(
        title="Unusual uses",
        finding=f"The words around {_bold(table['word'][:3])} are least like those around them in "
        "ordinary English.",
        caveats=[
            _ORDINARY,
            "Some words top this list in any text, so read them in context before you judge.",
        ],
        quotations=quotations,
        table=table,
        summary=table.iloc[:0],  # the quotations show it
        method="For unusual uses, each word's contexts were averaged in the ready-made model (à la "
        "carte: Khodak et al. 2018), and compared with the word's own vector there.",
        code=code(corpus, "semantics.findings(corpus).unusual"),
    )


def contrast(corpus: Corpus, found: Contrast) -> Result:
    group, table = f"“{md(found.group)}”", found.words
    others = listed([f"“{other}”" for other in found.others])
    distinct = table[table["distinct"]]
    more, less = distinct[distinct["z"] > 0][:_NAMED], distinct[distinct["z"] < 0][::-1][:_NAMED]
    ways = (("more", more), ("less", less))
    said = ", and ".join(f"{_bold(rows['word'])} {way} often" for way, rows in ways if len(rows))
    nothing = f"No word sets {group} apart from {others} beyond chance."
    if table["p_value"].isna().all():
        nothing = f"There are too few documents to test how {group} differs from {others}."
    pictures = []
    if said and found.dated:
        pictures = [_trend(corpus, [*more["word"][:2], *less["word"][:2]], found.by)]
    elif said:
        shown = pd.concat([more, less[::-1]])
        axis = f"Uses per {PER:,} words, above or below the others"
        gaps = shown["rate"] - shown["others"]
        pictures = [_bars(shown["word"].tolist(), gaps, found.group[:60], axis, "+,.0f")]
    return Result(
        title="Earlier and later" if found.dated else f"Differences by “{found.by}”",
        finding=f"Compared with {others}, the text of {group} uses {said}." if said else nothing,
        pictures=pictures,
        caveats=[
            "About 1 in 20 such words may be there by chance." if said else "",
            "To compare other groups or periods, open **Groups and time**.",
        ],
        method="Groups and periods are compared by a permutation test that shuffles whole "
        "documents, at a false discovery rate of 5% (Benjamini & Hochberg 1995).",
    )


def _trend(corpus: Corpus, words: list[str], by: str) -> Chart:
    tables = {word: state.cached(semantics.trend, corpus, word, over=by) for word in words}
    rates = {word: table["rate"] for word, table in tables.items()}
    figure = basic.lines(tables[words[0]]["period"], rates, by, f"Uses per {PER:,} words")
    return Chart(figure.update_layout(showlegend=True), "How often these words are used over time")


def _bold(words: pd.Series | pd.Index) -> str:
    *most, last = (f"**{md(word)}**" for word in list(words)[:_NAMED])
    return f"{', '.join(most)} and {last}" if most else last


def _bars(labels: list[str], values: pd.Series, title: str, axis: str, digits: str) -> Chart:
    return Chart(basic.bars(labels, values.to_numpy(), axis, digits=digits, heading=title), title)


def _appearances(found: Names, unit: str) -> go.Figure:
    """A row of dots for each name, from the start of the text to its end."""
    counts, parts = found.uses.to_numpy(), found.parts
    rows, columns = np.nonzero(counts)
    values = counts[rows, columns]
    largest = min(26, 520 / len(parts.names))
    dots = go.Scatter(
        x=columns + 1,
        y=rows,
        mode="markers",
        marker={
            "size": np.maximum(largest * np.sqrt(values / values.max()), 4),
            "color": [theme.COLORS[row % len(theme.COLORS)] for row in rows],
            "line": {"width": 0},
            "opacity": 0.9,
        },
        hovertext=theme.labels(
            f"{counted(count, unit)} in {parts.names[column][:60]}"
            for count, column in zip(values, columns, strict=True)
        ),
        hoverinfo="text",
    )
    across: dict[str, object] = {"title": f"{parts.noun.capitalize()}, in order"}
    across |= {"dtick": len(parts.names) // 16 + 1, "range": [0.4, len(parts.names) + 0.6]}
    down = basic.word_axis(list(found.uses.index), range=[len(counts) - 0.4, -0.6], showgrid=True)
    return theme.figure([dots], height=max(90 + 28 * len(counts), 180), xaxis=across, yaxis=down)
