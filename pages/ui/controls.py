"""Controls whose value is in the address, under the name `key`. See address.py.

`clears` names other controls whose value makes no sense once this one changes. Further keywords
go to Streamlit.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NoReturn, TypeVar
from urllib.parse import parse_qs, urlsplit

import streamlit as st

from pages.ui import address, frame, state
from pages.ui.text import md
from semantics.errors import InputError
from server import word_lists

Option = TypeVar("Option")
Options = Iterable[Option] | Mapping[Option, str]  # a mapping gives each option's label
_TRUTH = {"true": True, "1": True, "false": False, "0": False}


def view(
    *names: str, more: Sequence[str] = (), default: str | None = None, keep: Iterable[str] = ()
) -> str:
    """The page's tabs. Those of `names` that are in `more` fold away until they are chosen.

    Each has a query of its own, but for the model, the corpus and `keep`.
    """
    shown = _chosen("View", _labels(names), "view", default or names[0])
    frame.current().view, frame.current().views = shown, names

    def change(new: str) -> None:
        address.change_view(shown, new, keep)

    with st.container(horizontal=True, gap="xsmall", key="views"):
        tabs = [name for name in names if name not in more or name == shown]
        bound = bind("view", shown, change)
        st.segmented_control(
            "View",
            tabs,
            default=shown,
            required=True,
            wrap=True,
            label_visibility="collapsed",
            **bound,
        )
        if folded := [name for name in names if name not in tabs]:
            st.menu_button(
                "More",
                folded,
                key="more",
                type="tertiary",
                on_click=lambda: change(st.session_state["more"]),
            )
    return shown


def choice(
    label: str, options: Options[Option], key: str, default: Option | None = None, **more: Any
) -> Option:
    """One of a few of our own options, as a row of buttons. The address holds its label."""
    labels = _labels(options)
    value = _chosen(label, labels, key, next(iter(labels)) if default is None else default)
    more = _keep(key, value, more, labels.get)
    more |= {"format_func": labels.__getitem__, "required": True, "wrap": True}
    st.segmented_control(label, labels, default=value, **more)
    return value


def select(
    label: str, options: Options[Option], key: str, default: Option | None = None, **more: Any
) -> Option:
    """One of many options, which may be users' text. With a `placeholder`, it may be None."""
    labels, optional = _labels(options), "placeholder" in more
    if default is None and not optional:
        default = next(iter(labels))
    cleared: Any = optional and address.get(key) == ""
    value: Option = _chosen(label, labels, key, None if cleared else default)
    more = _keep(key, value, more, lambda new: "" if new is None else new)
    index = _emptiable(key, value) if optional else list(labels).index(value)
    st.selectbox(label, labels, index, labels.__getitem__, **more)
    return value


def multi(
    label: str, options: Options[Option], key: str, default: Iterable[Option] = (), **more: Any
) -> list[Option]:
    labels, asked = _labels(options), address.get_all(key)
    found = default if asked is None else (_match(label, labels, text) for text in asked)
    values = list(dict.fromkeys(option for option in found if option is not None))
    if len(values) > (most := more.get("max_selections", len(values))):
        frame.notice(f"{md(label)} takes at most {most}, so the rest of the link's are left out.")
    more = _keep(key, values[:most], more)
    st.multiselect(label, labels, values[:most], labels.__getitem__, **more)
    return values[:most]


def steps(label: str, options: Options[Option], key: str, default: Option, **more: Any) -> Option:
    """A slider over a few values."""
    labels = _labels(options)
    value = _chosen(label, labels, key, default)
    more = _keep(key, value, more)
    st.select_slider(label, labels, value, labels.__getitem__, **more)
    return value


def slider(
    label: str, key: str, low: Any, high: Any, default: Any, step: Any = 1, **more: Any
) -> Any:
    """A whole number if `low` is an int. A link's value beyond the ends moves to the nearer."""
    value = asked = _number(label, key, type(low), default)
    if (value := min(max(value, low), high)) != asked:
        frame.notice(f"{md(label)} runs from {low:,} to {high:,} here, so {asked:,} is {value:,}.")
    st.slider(label, low, high, value, step, **_keep(key, value, more))
    return value


def number(label: str, key: str, low: Any, high: Any, default: Any, **more: Any) -> Any:
    """A typed number, which may be left empty if `default` is None. Out of bounds, it raises."""
    value = _number(label, key, type(low), default)
    # Given the bounds, the browser would hold a wrong value back, and we would use the last one.
    more.setdefault("step", 1 if isinstance(low, int) else 0.01)
    more.setdefault("format", "%d" if isinstance(low, int) else "%g")
    more = _keep(key, value, more)
    st.number_input(
        label, value=_emptiable(key, value) if default is None else type(low)(value), **more
    )
    if value is not None and not low <= value <= high:
        raise InputError(f"{label} must be from {low:,} to {high:,}, not {value:,}.")
    return value


def toggle(label: str, key: str, default: bool = False, **more: Any) -> bool:
    asked = address.get(key)
    if asked is not None and asked.lower() not in _TRUTH:
        _refuse(label, asked)
    value = _TRUTH.get((asked or "").lower(), default)
    st.toggle(label, value, **_keep(key, value, more))
    return value


def text(label: str, example: str, key: str, *, lines: int = 1, **more: Any) -> str:
    """A text box that shows an example until the visitor types."""
    asked = address.get(key)
    value = frame.current().boxes[key] = example if asked is None else asked
    more = _keep(key, value, more, lambda new: word_lists.expanded(state.workspace().files, new))
    if lines > 1:
        st.text_area(label, value, height=46 + 23 * lines, **more)
    else:
        st.text_input(label, value, autocomplete="off", **more)
    return value


def action(label: str, key: str | None = None, **more: Any) -> bool:
    """A button, for `if action(...):`. The code under it sees the controls as they are now.

    The press is kept until a run gets this far, since typing just before it interrupts one.
    """
    key = f"action-{key or label}"
    st.button(label, key, on_click=frame.press, args=[key], **more)
    return frame.pressed(key)


def onward(label: str, page: str, query: Mapping[str, Any] | None = None, **more: Any) -> None:
    """A button to another page, for a query made from controls. A link's would be out of date."""
    if action(label, **more):
        address.visit(page, query or {})


def follow(link: str) -> NoReturn:
    """For an action: open an address such as /neighbors?word=king."""
    url = urlsplit(link)
    query = parse_qs(url.query, keep_blank_values=True)
    if "corpus" in query:  # it means that text as the link has it, not as the tab has filtered it
        query.setdefault("where", [""])
    address.visit(url.path[1:], query)


def _labels(options: Options[Option]) -> dict[Option, str]:
    return dict(options) if isinstance(options, Mapping) else {o: str(o) for o in options}


def _chosen(label: str, labels: dict[Option, str], key: str, default: Any) -> Option:
    asked = address.get(key)
    found = _match(label, labels, asked) if asked else None
    return default if found is None else found


def _match(label: str, labels: dict[Option, str], asked: str) -> Option | None:
    """The option that an address names, by its value or its label."""
    for fold in (str, str.casefold):
        for option, name in labels.items():
            if fold(asked) in (fold(str(option)), fold(name)):
                return option
    _refuse(label, asked)
    return None


def _number(label: str, key: str, kind: type, default: Any) -> Any:
    if not (asked := address.get(key)):
        return default
    try:
        if math.isfinite(value := float(asked)) and abs(value) < 2**53 and kind(value) == value:
            return kind(value)
    except ValueError:
        pass
    _refuse(label, asked)
    return default


def _refuse(label: str, asked: str) -> None:
    frame.notice(f"{md(label)}: “{md(asked[:80])}” is not available here, so it was not used.")


def _keep(key: str, value: Any, more: dict[str, Any], written: Any = None) -> dict[str, Any]:
    """A widget's keywords. `written` gives the form in which a new value goes into the address."""
    cleared = dict.fromkeys(more.pop("clears", ()))

    def changed(new: Any) -> None:
        address.change(**cleared | {key: written(new) if written else new})

    return more | bind(key, value, changed)


def bind(key: str, value: Any, changed: Callable[[Any], None]) -> dict[str, Any]:
    """The keywords that make a widget show `value` and report a new one.

    Give it `value` as its default too: a browser that draws it late has missed what is sent here.
    """
    # Sending a value that the browser already has could undo what is being typed.
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value

    def report() -> None:
        # A slow browser still sends the value of a widget that has left the page. Streamlit has
        # forgotten that value by then, and takes it for a new one.
        nonlocal value
        if st.session_state[key] != value:
            value = st.session_state[key]
            changed(value)

    return {"key": key, "on_change": report}


def _emptiable(key: str, value: Any) -> Any:
    """A widget can be emptied only if its default is None, so its value is sent in every run."""
    if value is not None:
        st.session_state[key] = value
    return None
