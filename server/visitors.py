"""Who is asking: the name that the host's proxy signed in, or else the browser.

Each browser gets a random key, in a cookie that scripts cannot read.
"""

import hashlib
import re
import secrets
from collections.abc import Mapping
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
from server.hosting import hosting
from server.workspace import open_workspace

COOKIE = "semantics_workspace"
JOINED = "semantics_joined"  # the browser has met our other name. It lists the keys given up.
_VISITOR = "x-semantics-visitor"  # .streamlit/config.toml binds a session to it, sign_in.js a tab
_JOIN = "/_join"
_OTHER_NAME = {"localhost": "127.0.0.1", "127.0.0.1": "localhost"}
_KEY = re.compile(r"[\w-]{43}", re.ASCII)
_COOKIE_SECONDS = 400 * 24 * 3600  # the most that browsers allow. Every visit renews it.


def signed_in(values: list[str]) -> str:
    """The name in these values of the host's header. Of two, one may be the visitor's own."""
    name = values[0].strip() if hosting().user_header and len(values) == 1 else ""
    with suppress(UnicodeError):  # headers are read as Latin-1, and proxies write UTF-8
        return name.encode("latin-1").decode()
    return name


def browser_key(cookies: Mapping[str, str]) -> str | None:
    key = cookies.get(COOKIE)
    return key if isinstance(key, str) and _KEY.fullmatch(key) else None


def visitor(name: str, cookies: Mapping[str, str]) -> str | None:
    """Whose workspace to open. No key has a colon, so no cookie can stand for a name."""
    return f"name:{name}" if name else browser_key(cookies)


def visitor_of(request: HTTPConnection) -> str | None:
    return visitor(signed_in(request.headers.getlist(hosting().user_header)), request.cookies)


def fingerprint(who: str | None) -> str:
    """It tells visitors apart. Unlike a key, it opens nothing, so a script may see it."""
    return hashlib.sha256(f"session {who}".encode()).hexdigest()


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
        _prefer_own_cookies(MutableHeaders(scope=scope))
        request = HTTPConnection(scope)
        if scope["type"] == "websocket":
            MutableHeaders(scope=scope)[_VISITOR] = fingerprint(visitor_of(request))
            await run_in_threadpool(_gather, _key(request), _keys(request)[1:])
            return await self.app(scope, receive, send)
        if detour := self._join(request):
            return await detour(scope, receive, send)
        if "text/html" in request.headers.get("accept", ""):  # a 304 would bring no cookie
            for name in ("if-none-match", "if-modified-since"):
                del MutableHeaders(scope=scope)[name]

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if headers.get("content-type", "").startswith("text/html"):
                    give_cookie(headers, request, COOKIE, _key(request))
                elif "content-disposition" in headers:
                    headers["cache-control"] = "no-store"
                elif scope["path"].endswith("/_stcore/health"):
                    headers[_VISITOR] = fingerprint(visitor_of(request))
            await send(message)

        await self.app(scope, receive, send_with_cookie)

    def _join(self, request: HTTPConnection) -> Response | None:
        """Browsers keep separate cookies for localhost and 127.0.0.1. On its first visit to one,
        a browser makes a detour by the other, and both get the same key and the same list of keys
        given up. No work moves here, so a detour that is cut short is simply made again."""
        other = _OTHER_NAME.get(request.url.hostname or "")
        if (
            not other
            or request.headers.get("sec-fetch-dest") != "document"
            or (request.scope.get("server") or [""])[0] != "127.0.0.1"
            or {"x-forwarded-proto", "x-forwarded-host"} & {*request.headers}
            or hosting().path
            or hosting().class_code  # the other name would ask for it again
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
        give_cookie(response.headers, request, COOKIE, key)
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
        give_cookie(response.headers, request, COOKIE, detour.keys[0])
        give_cookie(response.headers, request, JOINED, ".".join(detour.keys[1:21]) or "yes")
        return response


def _prefer_own_cookies(headers: MutableHeaders) -> None:
    """Another class at a shorter path has cookies of the same names. A browser sends ours first,
    but Starlette keeps the last."""
    if cookies := ";".join(headers.getlist("cookie")):
        headers["cookie"] = "; ".join(cookie.strip() for cookie in reversed(cookies.split(";")))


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


def give_cookie(headers: MutableHeaders, request: HTTPConnection, name: str, value: str) -> None:
    """In another site's frame, only a partitioned cookie outlasts a ban on third-party cookies."""
    forwarded = request.headers.get("x-forwarded-proto", "")  # each proxy may add its own
    secure = request.url.scheme == "https" or forwarded.startswith("https")
    sites = "None; Partitioned" if secure and hosting().allow_frame else "Lax"
    flags = f"Max-Age={_COOKIE_SECONDS}; Path={hosting().path or '/'}; HttpOnly; SameSite={sites}"
    headers.append("set-cookie", f"{name}={value}; {flags}" + "; Secure" * secure)
    headers["cache-control"] = "no-store"  # or a proxy could hand the key on
