"""Documents: change themes by hand, and save them as a column.

The edits are in the address, so Back undoes one. The workspace also keeps the latest edits for
each way of finding a text's themes, so they return after a visit to another page.
"""

import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NoReturn

import pandas as pd
import streamlit as st

from pages.ui import address, controls, output, selection, state
from pages.ui.text import counted, md
from pages.views.documents import choose
from pages.views.documents.choose import Chosen
from semantics.analysis.documents.theme_edits import NAME_LENGTH
from semantics.analysis.documents.themes import NO_THEME
from semantics.analysis.documents.vectors import METHODS
from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from server import originals, page_queue

_KIND = "themes"  # of a stored file: one for each text, with the edits for each setting
_ACTIONS = ["Rename", "Merge", "Split", "Move texts", "Add a theme"]
_READ = 2_000  # texts of a theme that are listed


@dataclass
class Draft:
    text: str  # a digest of the documents
    settings: str  # the controls that the themes depend on, as JSON
    edits: list[list[Any]]

    def in_link(self, edits: list[list[Any]]) -> str:
        return json.dumps([self.text[:8], self.settings, edits], ensure_ascii=False)

    def stored(self) -> dict[str, list[list[Any]]]:
        file = state.workspace().files.get(_KIND, self.text)
        with suppress(ValueError, AttributeError, RecursionError):
            found = json.loads(file.read()) if file else {}
            return {key: edits for key, edits in found.items() if _are_edits(edits)}
        return {}

    def leave_out(self, refused: dict[int, str]) -> None:
        for reason in refused.values():
            st.warning(f"A change was not made. {md(reason)}")
        self.edits = [edit for number, edit in enumerate(self.edits) if number not in refused]

    def change(self, edits: list[list[Any]], **more: Any) -> NoReturn:
        files = state.workspace().files
        with files.lock, suppress(InputError):  # with a full disk, the address still has them
            files.put(_KIND, self.text, json.dumps(self.stored() | {self.settings: edits}).encode())
        address.go(edits=self.in_link(edits), name=None, **more)


def open_draft(corpus: Corpus, settings: dict[str, Any]) -> Draft:
    """The address's edits if they are for these themes, and otherwise the stored ones."""
    draft = Draft(state.cached(choose.texts_key, corpus), json.dumps(settings), [])
    draft.edits = draft.stored().get(draft.settings, [])
    with suppress(ValueError, TypeError, RecursionError):
        *owner, edits = json.loads(address.get("edits") or "")
        if owner == [draft.text[:8], draft.settings] and _are_edits(edits):
            draft.edits = edits
    address.note(edits=draft.in_link(draft.edits))
    return draft


def _are_edits(edits: Any) -> bool:
    return isinstance(edits, list) and all(isinstance(edit, list) for edit in edits)


def draw(chosen: Chosen, table: pd.DataFrame, draft: Draft) -> None:
    sizes = table.sort_values("cluster").groupby("name", sort=False).size()
    names = {name: f"{name} ({size:,})" for name, size in sizes.items() if name != NO_THEME}
    with st.container(border=True):
        with _row():
            action = controls.choice("Change the themes", _ACTIONS, "change")
            if draft.edits and controls.action("Undo", icon=":material/undo:"):
                draft.change(draft.edits[:-1], theme=None, into=None)
        if action == "Add a theme" or not names:
            _add(draft)
        else:
            _change(chosen.corpus, table, names, action, draft)
        _other_drafts(draft)
        if not chosen.joined:
            with output.problems():
                _save(chosen.corpus, table["name"])


def _row() -> Any:
    return st.container(horizontal=True, vertical_alignment="bottom")


def _add(draft: Draft) -> None:
    with _row():
        typed = _name("Describe a theme in a few words")
        if controls.action("Find its texts", type="primary"):
            draft.change([*draft.edits, ["add", typed]], theme=typed, change="Move texts")


def _name(label: str) -> str:
    return " ".join(controls.text(label, "", "name", max_chars=NAME_LENGTH, width=320).split())


def _change(
    corpus: Corpus, table: pd.DataFrame, names: dict[str, str], action: str, draft: Draft
) -> None:
    for key in ("theme", "into"):  # another setting gives other themes
        if address.get(key) not in (None, *names, NO_THEME):
            address.note(**{key: None})
    row = _row()
    with row:
        theme = controls.select("Theme", names, "theme", width=320, clears=["into"])
    picked = _texts(corpus, table[table["name"] == theme], action == "Move texts", draft)
    others = {name: label for name, label in names.items() if name != theme}
    with row:
        if action == "Rename":
            new = _name("New name")
            if controls.action("Rename it", type="primary"):
                draft.change([*draft.edits, ["rename", theme, new]], theme=new)
        elif action == "Split":
            if controls.action("Split it in two", type="primary"):
                draft.change([*draft.edits, ["split", theme]], theme=None)
        elif action == "Merge":
            into = controls.select("Into", others, "into", placeholder="Choose", width=320)
            if controls.action("Merge them", type="primary", disabled=into is None):
                draft.change([*draft.edits, ["merge", theme, into]], theme=into, into=None)
        else:
            others[NO_THEME] = NO_THEME
            into = controls.select("Into", others, "into", placeholder="Choose", width=320)
            label, ready = f"Move {counted(len(picked), 'text')}", bool(picked and into)
            if controls.action(label, "move", type="primary", disabled=not ready):
                draft.change([*draft.edits, *(["move", row, into] for row in picked)])


def _texts(corpus: Corpus, members: pd.DataFrame, choosing: bool, draft: Draft) -> list[int]:
    """List a theme's texts. Returns the positions of those that are ticked."""
    rows = members.sort_values("centrality", ascending=False, kind="stable").index[-_READ:]
    texts = pd.DataFrame(
        {"Its texts, the most typical first": choose.openings(corpus, rows.to_numpy(), 400)}
    )
    if len(rows) < len(members):
        st.caption(f"These are the {_READ:,} least typical of its {len(members):,} texts.")
    if not choosing:
        output.table(texts, height=220)
        return []
    st.caption("Tick the texts to move, at the left of the table.")
    key = f"texts-{hash((draft.in_link(draft.edits), members['name'].iloc[0]))}"
    ticked = output.table(texts, height=290, key=key, on_select="rerun")
    return rows[ticked["selection"]["rows"]].tolist()


def _other_drafts(draft: Draft) -> None:
    for key, edits in draft.stored().items():
        with suppress(ValueError, KeyError, TypeError):
            settings = json.loads(key)
            if edits and key != draft.settings:
                how = f"{METHODS[settings['method']]}, {settings['clusters'] or 'Auto'}"
                st.button(
                    f"Return to the themes that you changed before ({md(how)})",
                    f"draft-{key}",
                    on_click=address.change,
                    kwargs=settings,
                    type="tertiary",
                )


def _save(corpus: Corpus, names: pd.Series) -> None:
    """With a filter, only the documents that pass it get a theme."""
    with _row():
        column = controls.text("Column", "theme", "column", max_chars=60, width=200).strip()
        taken = column in corpus.metadata
        label = f"Replace the column {md(column)}" if taken else "Save as a column"
        about = "Other pages can then filter, follow and compare the themes."
        if not controls.action(label, "save-themes", icon=":material/save:", help=about):
            return
    if column in ("", "name", "file", corpus.source.get("text_column")):
        raise InputError(f"The column cannot be called “{column}”. Type another name.")
    if not corpus.metadata["name"].is_unique:
        raise InputError("Some documents have the same name. Rename them on the Documents table.")
    cells = zip(corpus.metadata["name"], names.replace(NO_THEME, ""), strict=True)
    page_queue.let_next_run()  # other visitors need not wait for the disk
    edits = {document: {column: theme} for document, theme in cells}
    key = originals.save_edits(state.workspace(), selection.whole(corpus), edits)
    selection.use_text(key)
    st.toast(f"The themes are saved in the column **{md(column)}**.", icon=":material/check:")
    address.go(corpus=key)
