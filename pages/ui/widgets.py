"""Inputs that pages share, made of those in controls.py."""

from collections.abc import Iterable, Mapping
from typing import Any

import streamlit as st

from pages.ui import address, controls, state
from pages.ui.text import md
from semantics.corpus.query import split_list
from semantics.errors import InputError
from semantics.settings import Setting, Settings


def row() -> Any:
    """A container for controls side by side, which wraps on a phone."""
    return st.container(horizontal=True, vertical_alignment="bottom")


def rename_and_delete(key: str, name: str, consequence: str) -> None:
    """Two buttons for one of the visitor's models or corpora."""
    with st.popover("Rename", icon=":material/edit:", key=f"rename-{key}-{name}"):
        typed = st.text_input("New name", name, max_chars=80, key=f"name-{key}")
        rename = controls.action("Save", f"rename-{key}")
    with st.popover("Delete", icon=":material/delete:", key=f"delete-{key}"):
        st.markdown(f"Delete **{md(name)}** for good? {consequence}")
        delete = controls.action("Yes, delete it", f"delete-{key}", type="primary")
    if rename:
        state.workspace().rename(key, typed)
        st.rerun()
    if delete:
        state.workspace().delete(key)
        address.note(**{name: None for name in address.SHARED if address.get(name) == key})
        st.rerun()


def settings_form(
    kind: type[Settings],
    names: Iterable[str],
    prefix: str = "",
    *,
    values: Mapping[str, Any] | None = None,
    automatic: Settings | None = None,
) -> dict[str, Any]:
    """A grid of controls for settings, starting at `values`. Returns those not at their default.

    A setting's name in the address is `prefix` and its own. `automatic` holds what an empty
    setting will become, to show in its place.
    """
    described, chosen, refused = kind.describe(), {}, []
    with st.grid(min_column_width=190, vertical_alignment="bottom"):
        for about in (described[name] for name in names):
            start = (values or {}).get(about.name, about.default)
            auto = getattr(automatic, about.name, None)
            try:
                chosen[about.name] = _setting(about, start, auto, prefix + about.name)
            except InputError as error:  # the other settings are still drawn
                refused.append(str(error))
    if refused:
        raise InputError(" ".join(refused))
    return {name: value for name, value in chosen.items() if value != described[name].default}


def _setting(about: Setting, value: Any, auto: Any, key: str) -> Any:
    more: dict[str, Any] = {"help": md(about.help)}
    if about.kind is bool:
        return controls.toggle(about.label, key, bool(value), **more)
    if about.default is None:
        more["placeholder"] = "Auto" if auto is None else f"Auto: {auto}"
    if about.choices:
        return controls.select(about.label, about.choices, key, value, **more)
    if about.kind in (int, float):
        low, high = about.kind(about.low), about.kind(about.high)
        return controls.number(about.label, key, low, high, value, **more)
    if about.kind is tuple:
        return tuple(split_list(controls.text(about.label, ", ".join(value), key, lines=3, **more)))
    return controls.text(about.label, value or "", key, **more) or about.default
