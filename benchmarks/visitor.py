"""A visitor that speaks Streamlit's protocol as a browser does, at far less cost."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from semantics.web.server import COOKIE


class Tab:
    def __init__(self, socket: Any, page: str, query: str) -> None:
        self._socket, self._page, self._query, self._hash = socket, page, query, ""
        self.elements: list[tuple[str, Any]] = []  # of the latest run
        self.polls: str | None = None  # a fragment that asks to be run again and again

    def find(self, kind: str, label: str = "") -> Any:
        found = (
            e for k, e in self.elements if k == kind and getattr(e, "label", "").startswith(label)
        )
        return next(found, None)

    @property
    def text(self) -> str:
        return " ".join(e.body for kind, e in self.elements if kind == "markdown")

    @property
    def problems(self) -> list[str]:
        errors = [e.body for kind, e in self.elements if kind == "alert" and e.format in (1, 2)]
        return errors + [e.message for kind, e in self.elements if kind == "exception"]

    async def run(self, widget: Any = None, *, fragment: str = "", **value: Any) -> float:
        """Run the page, perhaps with a widget changed. Returns the seconds that it took."""
        message = BackMsg()
        state = message.rerun_script
        state.page_name, state.page_script_hash = self._page, self._hash
        state.query_string, state.fragment_id = self._query, fragment
        if widget:
            state.widget_states.widgets.add(id=widget.id, **value)
        started = time.perf_counter()
        await self._socket.send(message.SerializeToString())
        while True:
            reply = ForwardMsg.FromString(await asyncio.wait_for(self._socket.recv(), 300))
            match reply.WhichOneof("type"):
                case "navigation":  # the start of a run of the whole page
                    self.elements, self.polls = [], None
                    self._hash = reply.navigation.page_script_hash
                case "page_info_changed":
                    self._query = reply.page_info_changed.query_string
                case "auto_rerun":
                    self.polls = reply.auto_rerun.fragment_id
                case "delta" if kind := reply.delta.new_element.WhichOneof("type"):
                    self.elements.append((kind, getattr(reply.delta.new_element, kind)))
                case "script_finished" if reply.script_finished != reply.FINISHED_EARLY_FOR_RERUN:
                    return time.perf_counter() - started


@asynccontextmanager
async def tab(port: int, cookie: str, page: str, query: str = "") -> AsyncIterator[Tab]:
    async with connect(
        f"ws://127.0.0.1:{port}/_stcore/stream",
        subprotocols=["streamlit"],  # type: ignore[list-item]
        additional_headers={"Cookie": f"{COOKIE}={cookie}"},
        proxy=None,
        max_size=None,
        open_timeout=120,
        ping_interval=None,
    ) as socket:
        yield Tab(socket, page, query)
