"""Who is asking: each browser gets a random key, in a cookie that scripts cannot read."""

import logging
import re
import secrets
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlsplit

from cachetools import TTLCache
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from semantics.errors import InputError
from server.workspace import open_workspace

COOKIE = "semantics_workspace"
JOINED = "semantics_joined"  # the browser has met our other name. It lists the keys given up.
_JOIN = "/_join"
_OTHER_NAME = {"localhost": "127.0.0.1", "127.0.0.1": "localhost"}
_KEY = re.compile(r"[\w-]{43}", re.ASCII)
_COOKIE_SECONDS = 400 * 24 * 3600  # the most that browsers allow. Every visit renews it.


class _Detour(NamedTuple):
    address: str  # where the browser was going
    keys: list[str]  # the one to keep, then those to give up


class Visitors:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self._joining: TTLCache[str, _Detour] = TTLCache(100, 5)  # by token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        request = HTTPConnection(scope)
        if scope["type"] == "websocket":
            return await self._connect(request, receive, send)
        if detour := self._join(request):
            return await detour(scope, receive, send)
        if "text/html" in request.headers.get("accept", ""):  # a 304 would bring no cookie
            for name in ("if-none-match", "if-modified-since"):
                del MutableHeaders(scope=scope)[name]

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if headers.get("content-type", "").startswith("text/html"):
                    _give(headers, request, COOKIE, _key(request))
                elif "content-disposition" in headers:
                    headers["cache-control"] = "no-store"
            await send(message)

        await self.app(scope, receive, send_with_cookie)

    async def _connect(self, request: HTTPConnection, receive: Receive, send: Send) -> None:
        if not _from_our_page(request):
            return await send({"type": "websocket.close", "code": 1008})
        # Given an origin that it does not know, Streamlit asks an outside host about it.
        del MutableHeaders(scope=request.scope)["origin"]
        await run_in_threadpool(_gather, _key(request), _keys(request)[1:])
        await self.app(request.scope, receive, send)

    def _join(self, request: HTTPConnection) -> Response | None:
        """Browsers keep separate cookies for localhost and 127.0.0.1. On its first visit to one,
        a browser makes a detour by the other, and both get the same key and the same list of keys
        given up. No work moves here, so a detour that is cut short is simply made again."""
        other = _OTHER_NAME.get(request.url.hostname or "")
        if (
            not other
            or request.headers.get("sec-fetch-dest") != "document"
            or (request.scope.get("server") or [""])[0] != "127.0.0.1"
            or "x-forwarded-proto" in request.headers
        ):
            return None
        if request.url.path == _JOIN:
            return self._continue_detour(request)
        if JOINED in request.cookies or any(
            request.url == detour.address for detour in self._joining.values()
        ):
            return None  # a browser that refuses cookies must not go round in circles
        token, key = secrets.token_urlsafe(), _key(request)
        self._joining[token] = _Detour(str(request.url), [key])
        response = RedirectResponse(
            request.url.replace(hostname=other, path=_JOIN, query=f"token={token}")
        )
        _give(response.headers, request, COOKIE, key)
        return response

    def _continue_detour(self, request: HTTPConnection) -> Response:
        """This runs under the other name, and then once more under the first."""
        if not (detour := self._joining.get(request.query_params.get("token", ""))):
            return RedirectResponse("/")
        detour.keys.extend(key for key in _keys(request) if key not in detour.keys)
        first_name = urlsplit(detour.address).hostname
        if request.url.hostname == first_name:
            response = RedirectResponse(detour.address)
        else:
            response = RedirectResponse(request.url.replace(hostname=first_name))
        _give(response.headers, request, COOKIE, detour.keys[0])
        _give(response.headers, request, JOINED, ".".join(detour.keys[1:21]) or "yes")
        return response


def _keys(request: HTTPConnection) -> list[str]:
    keys = [request.cookies.get(COOKIE, ""), *request.cookies.get(JOINED, "").split(".")]
    return [key for key in dict.fromkeys(keys) if _KEY.fullmatch(key)]


def _key(request: HTTPConnection) -> str:
    return next(iter(_keys(request)), None) or secrets.token_urlsafe(32)


def _gather(key: str, given_up: list[str]) -> None:
    """Bring over the work saved under other keys. Each new connection does what is left."""
    for old in given_up:
        with suppress(InputError):
            open_workspace(key).absorb(open_workspace(old))


def _give(headers: MutableHeaders, request: HTTPConnection, name: str, value: str) -> None:
    secure = request.url.scheme == "https" or request.headers.get("x-forwarded-proto") == "https"
    flags = f"Max-Age={_COOKIE_SECONDS}; Path=/; HttpOnly; SameSite=Lax" + "; Secure" * secure
    headers.append("set-cookie", f"{name}={value}; {flags}")
    headers["cache-control"] = "no-store"  # or a proxy could hand the key on


def _from_our_page(request: HTTPConnection) -> bool:
    """A page on another port or subdomain gets the cookie sent too, and must not get to use it."""
    origin, headers = request.headers.get("origin"), request.headers
    if origin is None or urlsplit(origin).netloc in (
        headers.get("host"),
        headers.get("x-forwarded-host"),
    ):
        return True
    logging.getLogger(__name__).warning(
        "Refused a connection from %r to %r. A proxy must pass on the Host header, with its port.",
        origin,
        headers.get("host"),
    )
    return False
