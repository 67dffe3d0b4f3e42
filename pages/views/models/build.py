"""Models: choose a text and a method, and build."""

from typing import Any

import streamlit as st

from pages.ui import jobs, state, widgets
from pages.ui.text import counted, md
from pages.views.models.list import explore_links, summary
from semantics.corpus.corpus import Corpus
from semantics.models.counts import parsing
from semantics.models.methods import METHODS, TRAINED, settings_for, used_settings, vocabulary_size
from semantics.models.settings import ModelSettings
from semantics.space import Space

_MAIN = ("dimensions", "window", "min_count", "contexts", "engine")


def show() -> None:
    space = state.space()
    if not any(entry.shared for entry in state.workspace().models() if entry.key == space.key):
        with st.container(border=True):
            st.markdown(f"Active model: **{md(space.name)}**. {summary(space)}")
            for note in space.recipe.get("notes", []):
                st.caption(md(note))
            explore_links()

    source = _source(space)
    methods = {
        name: method.label
        for name, method in METHODS.items()
        if isinstance(source, Corpus) or name not in TRAINED
    }
    method = widgets.choice("Method", methods, "method")
    st.caption(METHODS[method].about)
    action = st.container()
    given = _settings(source, method)
    with action:
        ready = _preview(source, method, given)
        with widgets.row():
            name = st.session_state.get("build-name", "")
            st.button(
                f"Build {METHODS[method].label}",
                type="primary",
                disabled=not ready,
                on_click=jobs.build,
                args=(source.key, method),
                kwargs={"name": name, **given},
            )


def _source(space: Space) -> Corpus | Space:
    """A corpus, or a table of counts if the active model is one or was built from one."""
    entries = state.workspace().models()
    tables = {
        e.name: e.key for e in entries if e.about["method"] == "counts" and not e.about["corpus"]
    }
    name = space.recipe.get("from_counts", {}).get("name", space.name)
    with widgets.row():
        if name in tables:
            options = {"counts": "The table of counts", "corpus": "A corpus"}
            if widgets.choice("Build from", options, "from") == "counts":
                return state.workspace().model(tables[name])
        corpus = widgets.corpus_picker()
        st.page_link("pages/corpus.py", label="Add your own text", icon=":material/upload:")
    return corpus


def _settings(source: Corpus | Space, method: str) -> dict[str, Any]:
    """Which settings apply depends on others, such as the kind of context: read those first."""
    typed = {name: st.session_state.get(f"build-{name}") for name in METHODS[method].settings}
    names = used_settings(source, method, settings_for(source, method, **typed))
    automatic = settings_for(source, method)

    def form(shown: list[str]) -> dict[str, Any]:
        return widgets.settings_form(ModelSettings, shown, "build", automatic=automatic)

    st.caption("Settings are optional: those left on Auto follow the size of the text.")
    given = form([name for name in _MAIN if name in names])
    with st.expander("More settings"):
        st.text_input("Name", key="build-name", max_chars=80, placeholder="Auto", width=400)
        return given | form([name for name in names if name not in _MAIN])


def _preview(source: Corpus | Space, method: str, given: dict[str, Any]) -> bool:
    """Say what the build will keep. False if it cannot run."""
    if isinstance(source, Space):
        st.markdown(
            f"All {counted(len(source.words), 'word')} of {md(source.name)} will get a vector."
        )
        return True
    settings = settings_for(source, method, **given)
    if method not in TRAINED and settings.contexts in ("verbs", "dependencies"):
        if source.parse is None and not parsing.available():
            st.info("These contexts need a parse. Upload a CoNLL-U corpus, or install spaCy:")
            st.code(parsing.INSTALL, language="bash")
            return False
        st.markdown(f"Lemmas and contexts that occur at least {settings.min_count} times are kept.")
        return True
    size = vocabulary_size(source, settings)
    st.markdown(
        f"**{size:,}** of {counted(len(source.words), 'distinct word')} will get a vector, at a "
        f"minimum count of {settings.min_count:,}. They make up "
        f"{source.counts[:size].sum() / len(source.ids):.0%} of the text."
    )
    return True
