"""A download is served only to the visitor who was given its address.

Streamlit serves a file to anyone who has the address, and an address stays in a browser's history
and in a proxy's log.
"""

from collections.abc import Callable
from pathlib import PurePosixPath

from cachetools import LRUCache
from starlette.datastructures import Headers
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from server.visitors import visitor_of

_REFUSAL = "This download belongs to another visitor. Open the app, and click its button again."


class Downloads:
    """`address_in` gives the address of the download that a message to a page offers, or ""."""

    def __init__(self, app: ASGIApp, address_in: Callable[[bytes], str]) -> None:
        self.app, self._address_in = app, address_in
        self._offered: LRUCache[tuple[str, str | None], bool] = LRUCache(20_000)  # file, owner

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        visitor, refused = visitor_of(HTTPConnection(scope)), False

        async def watch(message: Message) -> None:
            nonlocal refused
            if message["type"] == "websocket.send":
                if address := self._address_in(message.get("bytes") or b""):
                    self._offered[PurePosixPath(address).name, visitor] = True
            elif _starts_download(message) and not self._may_have(scope["path"], visitor):
                refused = True
                await PlainTextResponse(_REFUSAL, 403)(scope, receive, send)
            if not refused:
                await send(message)

        await self.app(scope, receive, watch)

    def _may_have(self, path: str, visitor: str | None) -> bool:
        """A page that connected without a cookie has only the address to show that it is theirs."""
        return any((PurePosixPath(path).name, owner) in self._offered for owner in (visitor, None))


def _starts_download(message: Message) -> bool:
    if message["type"] != "http.response.start":
        return False
    return "content-disposition" in Headers(raw=message.get("headers", []))
