"""Corpus: how the text is read and cut into words, with a preview of any change."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from pages.ui import address, controls, jobs, selection, table_choice, widgets
from pages.ui.result import Result
from pages.ui.text import md
from pages.views.corpus import add, words
from semantics.corpus.corpus import Corpus
from semantics.corpus.language import LANGUAGES, stop_words
from semantics.corpus.read import OPTIONS, ReadOptions, settings_of
from semantics.corpus.tokens import TokenOptions
from semantics.errors import InputError
from semantics.files.decode import COMMON_ENCODINGS
from server import originals

_ABOUT = {name: about for kind in OPTIONS for name, about in kind.describe().items()}
_SPLITS = {
    "file": "File",
    "chapter": "Chapter or heading",
    "paragraph": "Paragraph",
    "line": "Line",
    "length": "Passage",
    "turn": "Turn of speech",
    "auto": "Whichever suits each file",
}
_WORD_RULES = ["lowercase", "punctuation", "phrases", "markers", "emoji", "fold_marks"]
_WORD_RULES += ["terms", "numbers", "addresses"]
_READ_AT_ONCE = 3_000_000  # words; a preview of more waits for a click
_OFFERED = 150  # stop words


def show(corpus: Corpus) -> Result:
    corpus = selection.unfiltered(corpus)
    now, top = originals.options_of(corpus), widgets.row()
    titles = ["Replace or leave out", "What counts as a word"]
    if add.has_uploads(corpus):
        titles.append("How the files are read")
    tabs = st.expander(" · ".join(titles), type="compact").tabs(titles)
    chosen = _text_controls(corpus, now, top, tabs)
    if add.has_uploads(corpus):
        chosen |= _file_controls(corpus, now, top, tabs[2])
    elif corpus.source.get("read"):
        st.caption("Only this corpus's text was kept. To divide it anew, upload it again.")
    options = {name: value for name, value in (now | chosen).items() if value is not None}
    if settings_of(options) == settings_of(now):
        start = words.tokens_of(corpus, int(corpus.document_of(np.array(0))))
        start.finding += " Change a setting to preview it."
        return start
    with widgets.row():
        apply = controls.action("Apply", type="primary")
        st.button("Undo", on_click=address.change, kwargs=dict.fromkeys(add.CHOICES))
        st.caption("Models that are already built keep the text as it was.")
    _check_dropped(corpus, now, options)
    if apply:
        address.change(**dict.fromkeys(add.CHOICES))
        add.read(options, corpus)
    return _preview(corpus, options)


def left_out(corpus: Corpus) -> None:
    """Lists the boilerplate that was left out, and brings it back at a click."""
    found = corpus.source.get("boilerplate")
    if not found:
        return
    with widgets.row():
        with st.popover(f"Boilerplate left out ({len(found):,})"):
            st.caption("A label's values are kept as metadata. See them under Documents.")
            st.text("\n".join(f"{times:,} × {text}" for text, times in found.items()))
        if add.has_uploads(corpus) and controls.action("Bring it back"):
            add.read(originals.options_of(corpus) | {"keep_boilerplate": True}, corpus)


def _check_dropped(corpus: Corpus, now: dict[str, Any], options: dict[str, Any]) -> None:
    """What was dropped from a text can only come back from its files."""
    if "sample" in corpus.source or add.has_uploads(corpus):
        return
    lines = set(now.get("drop_lines", ())) - set(options["drop_lines"])
    if lines or (now.get("drop_speakers") and not options.get("drop_speakers")):
        raise InputError(
            "Dropping lines or speaker labels cannot be undone here, since this corpus came "
            "without its files. To get them back, upload the files again."
        )


def _text_controls(corpus: Corpus, now: dict[str, Any], top: Any, tabs: Any) -> dict[str, Any]:
    detected = "Detect" if "language" in now else f"{LANGUAGES[corpus.language]} (detected)"
    with top:
        chosen = {"language": _select("language", {"detect": detected} | LANGUAGES, now, "detect")}
        chosen["lemmas"] = _toggle("lemmas", now.get("lemmas", False))
        start = now.get("drop_speakers", bool(corpus.source.get("speakers")))
        asked = _toggle("drop_speakers", start)
        chosen["drop_speakers"] = now.get("drop_speakers") if asked == start else asked
        if asked and not start and "drop_speakers" in now and add.has_uploads(corpus):
            chosen["drop_speakers"] = None  # it was switched off, so look for speakers again
    with tabs[0]:
        for name, hint in ("replacements", "colour = color\nnew york = nyc"), ("drop_lines", "[*]"):
            typed = _text(name, "\n".join(now.get(name, ())), placeholder=hint).splitlines()
            chosen[name] = [
                _rule(line) if name == "replacements" else line for line in typed if line.strip()
            ]
        typed = _text("stop_words", " ".join(now.get("stop_words", ()))).replace(",", " ").split()
        chosen["stop_words"] = typed
        if controls.action(f"Add this text's function words ({LANGUAGES[corpus.language]})"):
            address.go(stop_words=" ".join(dict.fromkeys(typed + stop_words(corpus)[:_OFFERED])))
    with tabs[1]:
        rules = widgets.settings_form(TokenOptions, _WORD_RULES, values=now)
    return chosen | dict.fromkeys(_WORD_RULES) | rules


def _file_controls(corpus: Corpus, now: dict[str, Any], top: Any, tab: Any) -> dict[str, Any]:
    """Each starts at what was found in the files."""
    source, chosen = corpus.source, {}
    with top:
        if chosen_column := source.get("text_column"):
            columns = {column: column for column in source["text_columns"]}
            chosen["text_column"] = _select("text_column", columns, now, chosen_column)
        if split := source.get("split"):
            chosen["split"] = _select("split", _SPLITS, now, split)
        if speakers := [*now.get("without_speakers", ()), *source.get("speakers", ())]:
            name = "without_speakers"
            chosen[name] = controls.multi(
                _ABOUT[name].label,
                list(dict.fromkeys(speakers)),
                name,
                now.get(name, ()),
                width=260,
            )
    relevant = {
        "keep_boilerplate": bool(source.get("boilerplate")) or "keep_boilerplate" in now,
        "passage_words": (chosen.get("split") or source.get("split")) in ("length", "auto"),
        "first_line": source.get("header") is not None,
        "running_heads": source["read"] > sum(source.get("encodings", {}).values()),  # not all text
        "unclear_encoding": "unclear_encoding" in now,
    }
    shown = [name for name, wanted in relevant.items() if wanted]
    with tab:
        if found := list(source.get("encodings", {})):
            detected = "Detect" if "encoding" in now else f"{', '.join(found[:3])} (detected)"
            encodings = {"detect": detected} | {name: name for name in COMMON_ENCODINGS}
            chosen["encoding"] = _select("encoding", encodings, now, "detect")
        if (header := source.get("header")) is not None:
            table_choice.show_rows(source.get("rows", []))
            asked = controls.toggle(_ABOUT["header"].label, "header_row", header)
            chosen["header"] = asked if asked != header else now.get("header")
        chosen |= dict.fromkeys(shown) | widgets.settings_form(ReadOptions, shown, values=now)
    if any(chosen.get(name) != now.get(name) for name in ("header", "first_line")):
        chosen["text_column"] = None  # the columns will have other names
    return chosen


def _select(name: str, labels: dict[str, str], now: dict[str, Any], automatic: str) -> Any:
    """None while it stands at what was found with no choice made."""
    start, about = now.get(name, automatic), _ABOUT[name]
    labels = {start: start} | labels if start not in labels else labels
    value = controls.select(about.label, labels, name, start, help=md(about.help), width=220)
    return None if value == "detect" or (value == automatic and name not in now) else value


def _toggle(name: str, value: bool) -> bool:
    return controls.toggle(_ABOUT[name].label, name, value, help=md(_ABOUT[name].help))


def _text(name: str, value: str, **more: Any) -> str:
    return controls.text(
        _ABOUT[name].label, value, name, lines=3, help=md(_ABOUT[name].help), **more
    )


def _rule(line: str) -> str:
    """Two columns pasted from a spreadsheet or a CSV file are a replacement too."""
    sign = next((sign for sign in ("=", "\t", "->", "→", ";", ",") if sign in line), "=")
    return line.replace(sign, "=", 1)


def _preview(corpus: Corpus, options: dict[str, Any]) -> Result:
    files = add.files_for(corpus, options)
    button = "Preview the change" if len(corpus.ids) > _READ_AT_ONCE else None
    changes, notes = jobs.compute(
        "Trying it", originals.preview, files, options, corpus, button=button
    )
    if changes.names:
        notes = [*notes[:10], f"The first documents would be: {', '.join(changes.names)}."]

    def sentences() -> None:
        for pair in changes.sentences:
            before, after = (md(sentence) or "(nothing)" for sentence in pair)
            st.markdown(f":gray[Before: {before}]  \nAfter: {after}")

    moved = "These words' counts change most." if len(changes.words) else "No word's count changes."
    if notes:
        st.info("  \n".join(map(md, notes[:11])))
    return Result(
        title=f"What preparing changes in {corpus.name}",
        finding=f"{_new_sizes(changes.sizes)} {moved}",
        table=changes.words if len(changes.words) else changes.sizes.reset_index(names="size"),
        beside=sentences,
    )


def _new_sizes(sizes: pd.DataFrame) -> str:
    changes = [
        f"{name.lower().replace('vocabulary', 'different words')} from {old:,} to **{new:,}**"
        for name, old, new in sizes.itertuples()
        if old != new
    ]
    if not changes:
        return "The text would keep its size."
    return f"This would change the number of {', and of '.join(changes)}."
