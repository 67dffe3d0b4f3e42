"""Your text: what a first look finds. The map leads, and each further finding is a section."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, cast

import streamlit as st

from pages.ui import address, controls, jobs, output, selection, state
from pages.ui.atlas import Map
from pages.ui.result import Result
from pages.ui.text import listed, md
from pages.views import map as maps
from pages.views.corpus import sections
from pages.views.documents.themes import themes
from pages.views.models.build import describe
from semantics.analysis.findings import Contrast, contrast, is_answers, unusual_uses
from semantics.analysis.words.keyness import key_words
from semantics.analysis.words.names import Names, main_names
from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.models.methods import FOR_A_FIRST_LOOK, estimate
from semantics.space import Space
from server import originals
from server.hosting import hosting
from server.job import check_fits, duration
from server.jobs import queue

_AT_ONCE = 1_000_000  # words; vectors from more wait for a click
_INSTANT = 3_000_000  # words; the key words of more are counted in a job
_WORDS_A_SECOND = 40_000  # of a short text, to its vectors and map
_LEAD = "lead"  # in the address: "words" or "unusual", the section that comes first
Question = tuple[str, str, dict[str, Any]]  # as Markdown, then the page and query that answer it


def show(corpus: Corpus) -> Result:
    is_instant, lead = len(corpus.ids) <= _INSTANT, address.get(_LEAD)
    space = _model(corpus)
    run: Any = state.cached if is_instant else partial(jobs.compute, "Finding key words")
    keys = run(key_words, corpus)
    words = sections.words(corpus, keys)
    waiting: list[Callable[[], object]] = []

    def later(label: str, function: Callable[..., Any], **cost: Any) -> Any:
        """A slow part if it is ready. If not, it is made once the rest is on the screen."""
        if not jobs.is_ready(function, corpus):
            waiting.append(partial(jobs.compute, label, function, corpus, **cost))
            return None
        return jobs.compute(label, function, corpus, **cost)

    found = {"first": _first(corpus, space, words), "words": words}
    names = None if is_answers(corpus) else later("Finding names", main_names)
    found["names"] = names and sections.names(names)
    differences = later("Comparing dates and groups", contrast)
    found["contrast"] = differences and sections.contrast(corpus, differences)
    if corpus.language == "en" and (space or lead == "unusual" or len(corpus.ids) <= _AT_ONCE):
        with suppress(InputError):  # the host allows no job of this size, or it was canceled
            cost = check_fits(estimate(corpus, "adapted", limits=hosting().limits))
            unusual = later("Finding unusual uses", unusual_uses, **cost)
            found["unusual"] = None if unusual is None else sections.unusual(corpus, unusual)
    first, *rest = filter(None, [found.pop(lead or "", None), *found.values()])
    if not jobs.is_ready(contrast, corpus):  # a browser that is busy with charts draws the map late
        rest = []
    output.uses(corpus, *([space] if space else []))

    def below() -> None:
        for compute in waiting:
            compute()
        if waiting:
            st.rerun()
        _ask(_questions(corpus, space, keys["word"].tolist(), names, differences))
        _vectors(corpus, space)

    method = " ".join(dict.fromkeys(part.method for part in [first, *rest] if part.method))
    title = "More findings" if waiting else "Questions to ask next"
    onward = Result(title=title, finding="", below=below)
    return replace(first, method=method, sections=[*rest, onward])


def _model(corpus: Corpus) -> Space | None:
    """The text's model. A short text gets one unasked, once, and a long one gets a button."""
    workspace = state.workspace()
    key = workspace.own_key(corpus)
    for entry in reversed(workspace.models()):
        if entry.about.get("corpus") == key and entry.about["method"] == FOR_A_FIRST_LOOK:
            return workspace.model(entry.key)
    if queue().is_using(workspace.owner, corpus.key):
        st.info("The words of your text are being turned into vectors. The map will show here.")
        if len(corpus.ids) <= _AT_ONCE:
            sections.words(corpus, state.cached(key_words, corpus))  # now, while the server is idle
            st.stop()
        return None
    is_whole = selection.whole(corpus) is corpus  # each filter would add another model
    if is_whole and len(corpus.ids) <= _AT_ONCE and originals.claim_first_build(workspace, key):
        keep = partial(originals.keep_first_model, key)
        label, seconds = f"Building vectors from {corpus.name}", len(corpus.ids) / _WORDS_A_SECOND
        jobs.start(label, originals.first_model, corpus, keep=keep, estimate=min(seconds, 10))
    with st.container(horizontal=True, vertical_alignment="center"):
        if controls.action("Build vectors", type="primary"):
            jobs.build(corpus.key, FOR_A_FIRST_LOOK)
        with output.problems():
            seconds = estimate(corpus, FOR_A_FIRST_LOOK, limits=hosting().limits).seconds
            st.caption(f"A map of the words needs vectors. They take {duration(seconds)}.")
    return None


def _first(corpus: Corpus, space: Space | None, words: Result) -> Result | None:
    """The themes of short answers, or else the map of the words."""
    if is_answers(corpus):
        with suppress(InputError):  # such as answers that are all the same
            found = themes(corpus)
            about = "Each answer has one theme. Here are the largest, each with a typical answer."
            cards = partial(sections.theme_cards, found.rows)
            return replace(found, caveats=[about, *found.caveats[1:]], below=cards)
    if space is None:
        return None
    shown = maps.atlas(space, example=sections.example(space, words))
    card, near = cast(Map, shown.pictures[0]).atlas.card, ""
    if card and card.near:
        nearest = listed([word for word, _, _ in card.near[:3]])
        near = f"Nearest to **{md(card.title)}**: {nearest}."
    return replace(
        words,
        title=f"Findings in {corpus.name}",
        finding=f"{sections.headline(corpus, words)} {near}",
        pictures=shown.pictures,
        caveats=[
            "Words from the same scenes and subjects lie together.",
            *shown.caveats,
            "More findings follow below.",
        ],
        method=shown.method,
    )


def _questions(
    corpus: Corpus,
    space: Space | None,
    words: list[str],
    names: Names | None,
    differences: Contrast | None,
) -> list[Question]:
    """The best three that this text can answer."""
    text: dict[str, Any] = {"corpus": address.get("corpus")}
    asked: list[Question] = []
    query: dict[str, Any]
    if is_answers(corpus):
        query = text | {"view": "Themes", "method": "tfidf"}
        asked.append(("Which answers belong to each theme?", "documents", query))
    named = names.queries if names else {}
    in_names = " ".join(named).lower().split()
    words = [word for word in words if word.lower() not in in_names] or corpus.words
    if space and (known := sections.telling_first(space, words[:20])):
        query = {"model": space.key, "word": known[0]}
        asked.append((f"Which words go with **{md(known[0])}** here?", "neighbors", query))
    if differences and not differences.dated and differences.words["distinct"].any():
        by, group, others = differences.by, differences.group, differences.others
        query = {"view": "What sets a group apart", "by": by, "group": group}
        query |= text | {"groups": [group, *others]}
        asked.append((f"What sets **{md(group)}** apart?", "groups", query))
    elif differences and differences.dated:
        query = text | {"view": "Ranking", "over": differences.by}
        asked.append(("Which words changed their use over time?", "change", query))
    lines = text | {"view": "Concordance"}
    if named:
        name = list(named)[:2][-1]  # the first is often on every page
        query = lines | {"word": named[name]}
        asked.append((f"What is said about **{md(name)}**?", "corpus", query))
    if names and names.parts.noun != "part" and len(names.parts.names) > 2:
        query = text | {"view": "Heat map"}
        asked.append((f"Which {names.parts.noun}s are most alike?", "documents", query))
    for word in [*words[1:4], words[0]]:
        query = lines | {"word": word}
        asked.append((f"How is **{md(word)}** used?", "corpus", query))
    return asked[:3]


def _ask(questions: list[Question]) -> None:
    with st.container(key="questions"), st.grid(min_column_width=260):
        for label, page, query in questions:
            st.container(border=True, height="stretch").page_link(
                f"pages/{page}.py",
                label=label,
                icon=":material/arrow_forward:",
                query_params=address.packed(query),
            )


def _vectors(corpus: Corpus, space: Space | None) -> None:
    with st.expander("How the vectors were made" if space else "Other ways to build vectors"):
        if space:
            describe(space)
        query = address.packed({"corpus": address.get("corpus")})
        st.page_link("pages/models.py", label="Build other vectors", query_params=query)
