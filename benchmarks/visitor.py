"""A visitor that speaks Streamlit's protocol as a browser does, at far less cost."""

import asyncio
import ssl
import time
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import urlencode

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect


class Tab:
    def __init__(self, socket: Any, http: requests.Session, url: str) -> None:
        self._socket, self.http, self.url = socket, http, url
        self.page = self._hash = self._query = self._session = ""
        self.elements: list[tuple[str, Any]] = []  # of the latest run
        self._polls: Any = None  # a fragment that asks to be run again and again

    def find(self, kind: str, label: str = "") -> Any:
        for found, element in self.elements:
            if found == kind and getattr(element, "label", "").startswith(label):
                return element
        raise LookupError(f"/{self.page} has no {kind} “{label}”. {' '.join(self.problems)}")

    @property
    def text(self) -> str:
        said = [e.body for kind, e in self.elements if kind in ("markdown", "alert", "toast")]
        return " ".join(said).replace("\\", "").replace("\u2060", "")

    @property
    def problems(self) -> list[str]:
        errors = [e.body for kind, e in self.elements if kind == "alert" and e.format in (1, 2)]
        return errors + [e.message for kind, e in self.elements if kind == "exception"]

    @property
    def busy(self) -> bool:
        return bool(self._polls)

    def shows(self, word: str) -> bool:
        """Whether it is anywhere in the answer, which leaves out the boxes that are typed in."""
        answer = (e for kind, e in self.elements if kind not in ("text_input", "text_area"))
        return any(word.encode() in element.SerializeToString() for element in answer)

    async def open(self, page: str, **query: Any) -> None:
        self.page, self._hash, self._query = page, "", urlencode(query)
        await self._run()

    async def click(self, label: str) -> None:
        await self._run(id=self.find("button", label).id, trigger_value=True)

    async def upload(self, name: str, data: bytes) -> None:
        box, file = self.find("file_uploader").id, uuid.uuid4().hex
        answer = await asyncio.to_thread(
            self.http.put,
            f"{self.url}/_stcore/upload_file/{self._session}/{file}",
            files={"file": (name, data)},
        )
        answer.raise_for_status()
        files = [{"name": name, "size": len(data), "file_id": file}]
        await self._run(id=box, file_uploader_state_value={"uploaded_file_info": files})

    async def settle(self, until: float = float("inf")) -> None:
        """Follow the page's jobs to their end, or until that time of `time.monotonic`."""
        while self._polls and time.monotonic() < until:
            await asyncio.sleep(self._polls.interval)
            await self._run(self._polls.fragment_id)

    async def _run(self, fragment: str = "", **widget: Any) -> None:
        message = BackMsg()
        state = message.rerun_script
        state.page_name, state.query_string, state.fragment_id = self.page, self._query, fragment
        state.page_script_hash = self._hash
        if widget:
            state.widget_states.widgets.add(**widget)
        await self._socket.send(message.SerializeToString())
        while True:
            reply = ForwardMsg.FromString(await asyncio.wait_for(self._socket.recv(), 300))
            match reply.WhichOneof("type"):
                case "new_session":
                    self._session = reply.new_session.initialize.session_id or self._session
                case "navigation":  # the start of a run of the whole page
                    self.elements, self._polls, menu = [], None, reply.navigation
                    pages = {p.page_script_hash: p.url_pathname for p in menu.app_pages}
                    self.page, self._hash = pages[menu.page_script_hash], menu.page_script_hash
                case "page_info_changed":
                    self._query = reply.page_info_changed.query_string
                case "auto_rerun":
                    self._polls = reply.auto_rerun
                case "delta" if kind := reply.delta.new_element.WhichOneof("type"):
                    self.elements.append((kind, getattr(reply.delta.new_element, kind)))
                case "script_finished" if reply.script_finished != reply.FINISHED_EARLY_FOR_RERUN:
                    return


def browser() -> requests.Session:
    """It holds one visitor's cookies."""
    http = requests.Session()
    http.trust_env = False  # no proxy
    return http


@asynccontextmanager
async def tab(url: str, http: requests.Session | None = None) -> AsyncIterator[Tab]:
    http = http or browser()
    (await asyncio.to_thread(http.get, url)).raise_for_status()
    headers = http.prepare_request(requests.Request("GET", url)).headers
    secure = url.startswith("https")
    async with connect(
        f"ws{url.removeprefix('http')}/_stcore/stream",
        subprotocols=["streamlit"],  # type: ignore[list-item]
        additional_headers={n: headers[n] for n in ("Cookie", "Authorization") if n in headers},
        origin=url,  # type: ignore[arg-type]
        ssl=ssl.create_default_context(cafile=str(http.verify)) if secure else None,
        proxy=None,
        max_size=None,
        open_timeout=120,
        ping_interval=None,
    ) as socket:
        yield Tab(socket, http, url)
