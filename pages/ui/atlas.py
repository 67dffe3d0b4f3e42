"""The atlas on a page. What is picked, the `lasso` and the zoom (`at`) are in the address."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import streamlit as st

from pages.figures.atlas import Atlas, script, source
from pages.ui import address, frame

_SCRIPT = script() + Path(__file__).with_suffix(".js").read_text("utf-8")


@dataclass
class Map:
    """An atlas as a Result's picture. A view has at most one."""

    atlas: Atlas
    key: str = "point"  # names the picked point in the address
    alone: bool = False  # whether a selection can be added to `only` in the address
    example: str = ""  # a label that is picked at first, but not flown to
    quotes: Callable[[str], list[list[str]]] | None = None  # for the label under the pointer
    # A label's other columns. They are sent for one point at a time, and are in no download.
    row: Callable[[str], list[tuple[str, str]]] | None = None

    def draw(self) -> None:
        atlas, picked = self.atlas, address.get(self.key)
        atlas.view = {"find": self.example if picked is None else picked}
        atlas.view |= {name: address.get(name) or "" for name in ("lasso", "at")}
        scene = atlas.scene_data() | {
            "key": self.key,
            "alone": self.alone,
            "stay": bool(self.example) and picked is None,
            "turn": self._sent("asked").get("turn", 0),
            "large": frame.current().presenting,
            "quotes": bool(self.quotes or self.row),
        }
        point = atlas.find(f"#{self._sent('lingered').get('point')}") if scene["quotes"] else None
        if point is not None:
            quotes = self.quotes(atlas.labels[point]) if self.quotes else []
            scene["lingered"] = {"point": point, "quotes": quotes}
        if self.row:
            points = [
                point,
                atlas.find(atlas.view["find"]),
                *(atlas.card.points if atlas.card else ()),
            ]
            scene["rows"] = {str(i): self.row(atlas.labels[i]) for i in points if i is not None}
        # As bytes, since Streamlit would write a dict as JSON twice more.
        data = b'{"key": %b, %b' % (json.dumps(self.key).encode(), atlas.map_json[1:])
        component = st.components.v2.component
        whole = component("atlas", html=source("atlas.html"), css=source("atlas.css"), js=_SCRIPT)
        with st.container(gap=None):
            whole(key=f"atlas-map-{self.key}", data=data)
            component("atlas_scene", js=_SCRIPT)(
                key=f"atlas-scene-{self.key}",
                data=scene,
                on_asked_change=self._changed,
                on_moved_change=lambda: address.change(at=self._sent("moved").get("at")),
                on_lingered_change=lambda: None,
            )

    def _sent(self, message: str) -> dict[str, Any]:
        """The latest message of this kind from atlas.js."""
        return (st.session_state.get(f"atlas-scene-{self.key}") or {}).get(message) or {}

    def _changed(self) -> None:
        asked = self._sent("asked")
        find, lasso, at = (str(asked.get(part) or "") or None for part in ("find", "lasso", "at"))
        if asked.get("alone"):
            only = [*(address.get_all("only") or ()), lasso]
            address.change(**{self.key: None}, only=only, lasso=None, at=None)
        else:
            address.change(**{self.key: find or ("" if self.example else None)}, lasso=lasso, at=at)
