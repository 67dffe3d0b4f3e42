"""Models: choose a text and a method, build, and describe the model."""

from typing import Any

import streamlit as st

from pages.ui import address, controls, jobs, selection, state, widgets
from pages.ui.text import counted, md
from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.models import parsing
from semantics.models.methods import METHODS, estimate, settings_for, used_settings
from semantics.models.settings import ModelSettings
from semantics.models.task import Task
from semantics.space import Space
from semantics.storage.model_file import DEFAULT_MODEL
from server.hosting import hosting
from server.job import check_fits, duration

_IN_SIGHT = 6  # the first methods of the table; the rest fold away
_MAIN = ("mix", "dimensions", "window", "min_count", "contexts")


def show() -> None:
    source = _source()
    method = _method(source)
    base = base_picker(METHODS[method].needs_base) if METHODS[method].takes_base else None
    # Nothing above the button changes with the settings, so it never moves from under a tap.
    button, preview, given = st.container(), st.container(), None
    try:
        name, typed = _settings(source, method, base)
        with preview:
            _preview(source, method, base, typed)
        given = typed
    except InputError as error:
        preview.warning(md(error))
    with button:  # never disabled: a tap must work right after a wrong setting is retyped
        pressed = controls.action(f"Build {METHODS[method].label}", "build", type="primary")
        if pressed and given is not None:
            jobs.build(source.key, method, name=name, base=base, **given)
    own_model_card()


def _source() -> Corpus | Space:
    """A corpus, or a table of counts if the active model is one or was built from one."""
    workspace = state.workspace()
    counts = [name for name, method in METHODS.items() if method.raw_counts]
    tables = {
        entry.name: entry.key
        for entry in workspace.models()
        if entry.about["method"] in counts and not entry.about["corpus"]
    }
    active = workspace.model(selection.model_key())
    name = active.recipe.get("from_counts", {}).get("name", active.name)
    with widgets.row():
        if name in tables:
            selection.model()  # here the model matters, so show its box
            options = {"counts": "The table of counts", "corpus": "A corpus"}
            if controls.choice("Build from", options, "from") == "counts":
                return workspace.model(tables[name])
        corpus = selection.text()
        st.page_link(
            "pages/corpus.py",
            label="Add your own text",
            icon=":material/upload:",
            query_params={"add": "Files"},
        )
    return corpus


def _method(source: Corpus | Space) -> str:
    labels = {
        name: method.label
        for name, method in METHODS.items()
        if isinstance(source, Corpus) or method.from_counts
    }
    asked = (address.get("method") or "").lower()
    folded = [
        name for name in list(labels)[_IN_SIGHT:] if asked not in (name, labels[name].lower())
    ]
    with widgets.row():
        method = controls.choice(
            "Method", {n: v for n, v in labels.items() if n not in folded}, "method"
        )
        more = st.menu_button("More", [labels[name] for name in folded]) if folded else None
    if more:
        address.go(method=more)
    st.caption(METHODS[method].about)
    return method


def _settings(
    source: Corpus | Space, method: str, base: Space | None
) -> tuple[str, dict[str, Any]]:
    """The name and the settings. Which of them apply depends on the choices among them."""
    described = ModelSettings.describe()
    chosen = {
        name: value
        for name in METHODS[method].settings
        if (value := address.get(name)) in (described[name].choices or ())
    }
    automatic = settings_for(source, method, base=base, **chosen)
    names = used_settings(source, method, automatic)
    main, rest = [n for n in _MAIN if n in names], [n for n in names if n not in _MAIN]

    st.caption("Settings are optional: those left on Auto follow the size of the text.")
    first, more = st.container(), st.expander("More settings", key="more-settings")
    with more:
        name = controls.text("Name", "", "name", max_chars=80, placeholder="Auto", width=400)
    given, refused = dict[str, Any](), []
    for place, shown in ((first, main), (more, rest)):
        try:
            with place:
                given |= widgets.settings_form(ModelSettings, shown, automatic=automatic)
        except InputError as error:  # the other settings are still drawn
            refused.append(str(error))
    if refused:
        raise InputError(" ".join(refused))
    return name, given


def _preview(
    source: Corpus | Space, method: str, base: Space | None, given: dict[str, Any]
) -> None:
    """Say what the build will keep and how long it will take, or raise why it cannot run."""
    s = settings_for(source, method, base=base, **given)
    if isinstance(source, Space):
        kept = f"All {counted(len(source.words), 'word')} of {md(source.name)} will get a vector."
    elif s.contexts in ("verbs", "dependencies"):
        parsing.check_parsable(source)
        kept = (
            f"Lemmas and contexts that occur at least {counted(s.min_count or 1, 'time')} are kept."
        )
    else:
        size = Task(source, s).checked_size()
        kept = (
            f"**{size:,}** of {counted(len(source.words), 'distinct word')} will get a vector, at "
            f"a minimum count of {s.min_count:,}. They make up "
            f"{source.counts[:size].sum() / len(source.ids):.0%} of the text."
        )
    check_fits(needs := estimate(source, method, base=base, limits=hosting().limits, **given))
    quicker = f" For a shorter wait, use {needs.faster}." if needs.seconds > 60 else ""
    st.markdown(f"{kept} It will take {duration(needs.seconds)}.{quicker}")
    if base is not None:
        st.markdown(origin(base.name, s.mix if METHODS[method].needs_base else None))
    if folded := [f"{name} = {value}" for name, value in given.items() if name not in _MAIN]:
        st.caption(f"Under More settings: {md(', '.join(folded))}.")


def describe(space: Space, lead: str = "") -> None:
    """A model's size and notes, and where to explore it."""
    (rows, columns), recipe = space.vectors.shape, space.recipe
    filled = f", {space.vectors.nnz / rows / columns:.1%} filled" if space.is_sparse else ""
    built = f", built in {recipe['seconds']:,.1f} s" if "seconds" in recipe else ""
    size = f"{counted(rows, space.noun)} × {counted(columns, 'dimension')}{filled}{built}"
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
