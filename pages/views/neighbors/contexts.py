"""Neighbors: the contexts behind a similarity."""

from pages.figures import basic
from pages.ui import controls, jobs, output, widgets
from pages.ui.query import explain
from pages.ui.result import Chart, Quotations, Ranking, Result
from pages.ui.text import counted, listed, md
from pages.views.neighbors.shared import pair_boxes, word_box
from semantics.analysis.words import evidence
from semantics.models.associations import has_associations
from semantics.space import Space
from server import snippets


def why(space: Space) -> Result:
    with (row := widgets.row()):
        word, other = pair_boxes(space)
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
    word = word_box(space)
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


def _lines(space: Space, word: str, context: str) -> Quotations:
    lines = jobs.compute("Finding lines", evidence.evidence_lines, space, word, context)
    pair = f"**{md(word)}** with **{md(context)}**"
    return Quotations(pair if len(lines) else f"No line has {pair}, as written.", lines)


def _need_evidence(space: Space) -> None:
    if space.contexts is None and not has_associations(space):
        output.corpus_of(space, "This view reads a word's contexts from the corpus.")
