"""Documents as vectors: which are alike, which passage answers a question, and what two share."""

import streamlit as st

from pages.ui import address, controls, result, selection, widgets
from pages.views.documents import choose, groups, passages, search, similar, themes

VIEWS = {
    "Heat map": similar.heat_map,
    "Document map": groups.scatter,
    "Themes": themes.show,
    "Similar documents": similar.nearest,
    "Search": search.show,
    "Shared passages": passages.shared,
}
TYPED = "Two sentences"  # this view needs no corpus


def view(default: str) -> str:
    keep = ["group", "method", "dimensions"]
    return controls.view(*VIEWS, TYPED, more=["Shared passages", TYPED], default=default, keep=keep)


if (address.get("view") or "").casefold() == TYPED.casefold():
    view(TYPED)
    result.show(similar.two_sentences())
else:
    tabs, row = st.container(), widgets.row()
    with row:
        corpus = selection.text(
            clears=["group", "method", "embeddings", "by", "clusters", *choose.PICKED]
        )
    with tabs:
        many = choose.is_many_short(corpus) and not address.get("group")
        name = view("Themes" if many else "Heat map")
    result.show(VIEWS[name](choose.grouped(corpus, row)))
