"""The atlas on a page. What is picked, the `lasso` and the zoom (`at`) are in the address."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from pages.figures.atlas import Atlas, script, source
from pages.ui import address, frame, output

_SCRIPT = script() + Path(__file__).with_suffix(".js").read_text("utf-8")


def show(
    atlas: Atlas,
    key: str = "point",
    *,
    alone: bool = False,
    example: str = "",
    quotes: Callable[[str], list[list[str]]] | None = None,
) -> None:
    """Draw it, at most once in a view. `key` names the picked point in the address.

    With `alone`, a selection can be added to `only` in the address. `example` is a label that is
    picked at first, but not flown to. `quotes` gives those of a label that the pointer rests on.
    """
    untouched = address.get(key) is None
    atlas.view = {"find": example if untouched else address.get(key) or ""}
    atlas.view |= {name: address.get(name) or "" for name in ("lasso", "at")}
    name = f"atlas-scene-{key}"

    def asked() -> dict[str, Any]:
        return (st.session_state.get(name) or {}).get("asked") or {}

    def changed() -> None:
        find, lasso, at = (str(asked().get(part) or "") or None for part in ("find", "lasso", "at"))
        if asked().get("alone"):
            only = [*(address.get_all("only") or ()), lasso]
            address.change(**{key: None}, only=only, lasso=None, at=None)
        else:
            address.change(**{key: find or ("" if example else None)}, lasso=lasso, at=at)

    def moved() -> None:
        address.change(at=str(st.session_state[name]["moved"]["at"]))

    # As bytes, since Streamlit would write a dict as JSON twice more.
    data = b'{"key": %b, %b' % (json.dumps(key).encode(), atlas.map_json[1:])
    scene = {
        "key": key,
        "alone": alone,
        "stay": bool(example) and untouched,
        "turn": asked().get("turn", 0),
        "large": frame.current().presenting,
    }
    scene["quotes"] = quotes is not None
    rest = (st.session_state.get(name) or {}).get("lingered") or {}
    if quotes and (point := atlas.find(f"#{rest.get('point')}")) is not None:
        scene["lingered"] = {"point": point, "quotes": quotes(atlas.labels[point])}
    component = st.components.v2.component
    with st.container(gap=None):
        whole = component("atlas", html=source("atlas.html"), css=source("atlas.css"), js=_SCRIPT)
        whole(key=f"atlas-map-{key}", data=data)
        component("atlas_scene", js=_SCRIPT)(
            key=name,
            data=atlas.scene_data() | scene,
            on_asked_change=changed,
            on_moved_change=moved,
            on_lingered_change=lambda: None,
        )


def share(name: str, rows: pd.DataFrame | None, atlas: Atlas, code: str | None) -> None:
    """The foot of a view whose figure is this atlas."""
    title = f"{atlas.title}: {atlas.card.title}" if atlas.card else atlas.title
    output.share(name, rows, None, code, title=title)


@dataclass
class Map:
    """An atlas as a Result's picture. The other fields are the arguments of `show`."""

    atlas: Atlas
    key: str = "point"
    alone: bool = False
    example: str = ""
    quotes: Callable[[str], list[list[str]]] | None = None

    def draw(self) -> None:
        show(self.atlas, self.key, alone=self.alone, example=self.example, quotes=self.quotes)
