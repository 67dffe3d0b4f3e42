"""How groups of documents differ: in how often they use words, and in how they use them."""

import streamlit as st

from pages.ui import controls, jobs, result, widgets
from pages.ui.text import counted
from pages.views.comparison import fitting_text
from pages.views.groups import distinctive, words
from semantics import limits
from semantics.analysis.compare.groups import group_columns, group_sizes
from semantics.corpus.corpus import Corpus
from semantics.errors import InputError

VIEWS = {"Words": words, "What sets a group apart": distinctive}
UNFIT = (
    "That text has no column to group its documents by, such as a genre or an author. "
    "Add one in the table of documents on the Corpus page."
)


def columns_of(corpus: Corpus) -> list[str]:
    return jobs.compute("Looking for groups", group_columns, corpus)


view = controls.view(*VIEWS, keep=["by", "groups"])
with widgets.row():
    clears = ["by", "groups", "group", "words", "word"]
    corpus = fitting_text(lambda text: "" if columns_of(text) else UNFIT, clears=clears)
    by = controls.select(
        "Group by", columns_of(corpus), "by", clears=["groups", "group"], width=170
    )
    sizes = jobs.compute("Measuring the groups", group_sizes, corpus, by)
    names = sizes.index[:1_000].tolist()
    usual = names[: max((sizes[:4] > sizes.max() / 5).sum(), 2)]
    groups = controls.multi(
        "Groups", names, "groups", usual, max_selections=limits.PERIODS, width=340, clears=["group"]
    )
if len(groups) < 2:
    raise InputError("Choose two or more groups, or group by something else.")
if (share := sizes[groups].sum() / len(corpus.ids)) < 1:
    rest = [counted(len(sizes) - len(groups), "other group")] if len(groups) < len(sizes) else []
    if sizes.sum() < len(corpus.ids):
        rest.append("documents with no value")
    st.caption(f"Left out, with {1 - share:.0%} of the text: {' and '.join(rest)}.")
result.show(VIEWS[view](corpus, by, sorted(groups)))
