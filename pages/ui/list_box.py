"""The button beside a word's box, which saves its words as a list, grows it, and finds others."""

from typing import TYPE_CHECKING

import streamlit as st

from pages.ui import address, controls, state
from pages.ui.text import md
from semantics.analysis.words.typed import known_items
from semantics.corpus.query import Query, name_of, split_items
from semantics.errors import InputError
from semantics.space import Space
from server import word_lists

if TYPE_CHECKING:
    from semantics.corpus.corpus import Corpus

_SUGGESTED = 12


def show(source: "Space | Corpus", key: str, typed: str, model: str) -> None:
    """`key` names the box, which holds `typed`. Related words are from the model with this key."""
    box = st.popover("Lists", icon=":material/list:", key=f"lists-{key}", on_change="rerun")
    if not box.open:
        return
    files = state.workspace().files
    lists = word_lists.saved(files)
    with box, st.container(width=380):
        try:
            _edit(source, key, typed, state.workspace().model(model), lists)
        except InputError as error:
            st.warning(md(error))
        if lists:
            st.caption("Your lists. In any box, type a list's name in braces: \\{name\\}.")
        for name, words in lists.items():
            with st.container(horizontal=True, vertical_alignment="center"):
                use = {key: word_lists.concept(name, words)}
                st.button(md(name), f"use-list-{name}", on_click=address.change, kwargs=use)
                st.caption(md(words[:200]), width="stretch")
                if controls.action("Delete", f"delete-list-{name}", type="tertiary"):
                    files.delete(word_lists.KIND, name)
                    st.rerun()


def _edit(
    source: "Space | Corpus", key: str, typed: str, space: Space, lists: dict[str, str]
) -> None:
    files, items = state.workspace().files, split_items(typed, spaces=False)
    own = name_of(typed) if name_of(typed) != typed else ""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input(
            "Save the words in the box as",
            own,
            max_chars=word_lists.LONGEST_NAME,
            placeholder="A name",
            autocomplete="off",
            key=f"list-name-{own}",
        )
        save = controls.action("Save list", type="primary")
    if save:
        if " ".join(name.split()) in lists.keys() - {own}:
            raise InputError("You have a list of this name. Type another name, or delete that one.")
        address.go(**{key: word_lists.save(files, name, typed)})
    near = state.cached(_related, space, source, items)
    if not near:
        st.caption(f"{md(space.name)} has no related words. Build a model of this text for some.")
        return
    st.caption(f"Add a related word, from the model {md(space.name)}:")
    with st.container(horizontal=True, gap="xsmall"):
        added = [word for word in near if controls.action(f"+ {md(word)}", f"add-{word}")]
    if added:
        grown = ", ".join([*items, *added])
        # A link may hold an older or a stranger's list of the same name, which must not replace it.
        if lists.get(own) == ", ".join(items):
            word_lists.save(files, own, grown)
        address.go(**{key: word_lists.concept(own, grown) if own else f"{{{grown}}}"})


def _related(space: Space, source: "Space | Corpus", items: list[str]) -> list[str]:
    """The neighbors of all the items together that `source` has, and that no item covers."""
    known, _ = known_items(space, items)
    if not known:
        return []
    query = ", ".join(known)
    near = space.neighbors(query, 10 * _SUGGESTED, function_words=False)["word"]
    covered = set(Query(query, space).terms())
    return [word for word in near if word in source and word not in covered][:_SUGGESTED]
