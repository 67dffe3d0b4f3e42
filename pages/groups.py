"""How groups of documents differ: in how often they use words, and in how they use them."""

import streamlit as st

from pages.ui import address, controls, selection, state, widgets
from pages.ui.text import counted
from pages.views.groups import distinctive, words
from semantics import limits
from semantics.analysis.compare.groups import group_columns, group_sizes
from semantics.errors import InputError

VIEWS = {"Words": words.show, "What sets a group apart": distinctive.show}

view = controls.view(*VIEWS, keep=["by", "groups"])
workspace = state.workspace()
own = workspace.active_corpus
lacking = own is not None and not state.cached(group_columns, workspace.corpus(own))
if lacking and not address.get("corpus"):
    address.note(corpus="sotu")
row = widgets.row()
with row:
    corpus = selection.text(clears=["by", "groups", "group", "words", "word"])
if lacking and address.get("corpus") == "sotu":
    st.caption("To compare your own texts, give them a column such as a genre on the Corpus page.")
if not (columns := state.cached(group_columns, corpus)):
    st.info("These documents have no column to group them by, such as a genre or an author.")
    st.page_link("pages/corpus.py", label="Add one on the Corpus page", icon=":material/table:")
    st.stop()
with row:
    by = controls.select("Group by", columns, "by", clears=["groups", "group"], width=170)
    sizes = state.cached(group_sizes, corpus, by)
    usual = sizes.index[: max((sizes[:4] > sizes.max() / 5).sum(), 2)]
    groups = controls.multi(
        "Groups",
        sizes.index[:1_000].tolist(),
        "groups",
        usual,
        max_selections=limits.PERIODS,
        width=340,
        clears=["group"],
    )
if len(groups) < 2:
    raise InputError("Choose two or more groups, or group by something else.")
if (share := sizes[groups].sum() / len(corpus.ids)) < 1:
    rest = [counted(len(sizes) - len(groups), "other group")] * (len(groups) < len(sizes))
    rest += ["documents with no value"] * int(sizes.sum() < len(corpus.ids))
    st.caption(f"Left out, with {1 - share:.0%} of the text: {' and '.join(rest)}.")
VIEWS[view](corpus, by, sorted(groups))
