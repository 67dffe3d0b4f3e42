"""What the views of the Models page share."""

import streamlit as st

from pages.ui import controls, selection, state, widgets
from pages.ui.text import counted, md
from semantics.space import Space
from semantics.storage.model_file import DEFAULT_MODEL


def describe(space: Space, lead: str = "") -> None:
    """A model's size and notes, and where to explore it."""
    (rows, columns), recipe = space.vectors.shape, space.recipe
    filled = f", {space.vectors.nnz / rows / columns:.1%} filled" if space.is_sparse else ""
    built = f", built in {recipe['seconds']:,.1f} s" if "seconds" in recipe else ""
    size = f"{counted(rows, 'word')} × {counted(columns, 'dimension')}{filled}{built}"
    st.markdown(f"{lead}**{md(space.name)}**. {size}.")
    if "base" in recipe:
        st.markdown(origin(recipe["base"].get("name", ""), recipe.get("settings", {}).get("mix")))
    for note in filter(None, [*recipe.get("notes", []), recipe.get("credit")]):
        st.caption(md(note))
    with widgets.row():
        for page in ("map", "neighbors", "analogies", "evaluate"):
            st.page_link(f"pages/{page}.py", query_params={"model": space.key})


def own_model_card() -> None:
    """The active model if it is the visitor's own, such as the one that they have just made."""
    workspace, key = state.workspace(), selection.model_key()
    if any(entry.key == key and not entry.shared for entry in workspace.models()):
        with st.container(border=True):
            describe(workspace.model(key), "Active model: ")


def origin(base: str, mix: float | None) -> str:
    """What comes from the text, and what from the larger model. Fine-tuning has no `mix`."""
    if not isinstance(mix, int | float):
        return f"A word’s vector starts as it is in **{md(base)}**, and your text then moves it."
    rest = f" The other {mix:.0%} is that model’s own vector for the word." if mix else ""
    return (
        f"{1 - mix:.0%} of a word’s vector comes from the words around it in your text, as "
        f"**{md(base)}** understands them.{rest}"
    )


def base_picker(needed: bool) -> Space | None:
    about = "The ready-made one is English. Any model that you build or import will do too."
    if needed:
        label, default, more = "Larger model", DEFAULT_MODEL, {}
    else:
        label, default, more = "Start from", None, {"placeholder": "Random numbers"}
        about = f"Fine-tuning: go on training a larger model’s vectors on your text. {about}"
    key = controls.select(
        label, state.model_names(), "base", default, help=about, width=280, **more
    )
    return state.workspace().model(key) if key else None
