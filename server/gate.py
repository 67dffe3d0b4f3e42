"""Who gets in. Every request passes these checks before anything else sees it."""

import hmac
import logging
import secrets
from fnmatch import fnmatchcase
from functools import cached_property
from html import escape
from pathlib import Path
from urllib.parse import parse_qs, quote, urlsplit

from cachetools import TTLCache
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from semantics.storage.atomic import Lock, writing
from server.hosting import LOOPBACK, codespace, hosting
from server.visitors import give_cookie, signed_in

ADMITTED = "semantics_class"  # the cookie that shows that the class code was typed
_GUESSES = 60  # wrong codes from one address, after which it waits a minute
_FORM_BYTES = 2_000
_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Semantics Lab</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<meta name="referrer" content="same-origin"><!-- under no-referrer, the form has no Origin -->
<style>
  :root { color-scheme: light dark; font: 17px/1.5 system-ui, sans-serif; background: Canvas }
  body { max-width: 32rem; margin: 12vh auto; padding: 1rem }
  input, button { font: inherit; padding: 0.4rem 0.8rem }
</style>
<h1>Semantics Lab</h1>"""
_FORM = """<form method="post"><p><label for="code">Class code</label></p>
<input id="code" name="code" required autofocus autocomplete="off" maxlength="200">
<button>Enter</button></form>"""
_OWN_TAB = '<a href="" target="_blank">Open Semantics Lab in its own tab.</a>'


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self._wrong: TTLCache[str, int] = TTLCache(10_000, 60)  # by address

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        request = HTTPConnection(scope)
        refusal = _refusal(request)
        if scope["type"] == "websocket":
            if refusal or not self._has_code(request):
                return await send({"type": "websocket.close", "code": 1008})
            # Given an origin that it does not know, Streamlit asks an outside host about it.
            del MutableHeaders(scope=scope)["origin"]
            return await self.app(scope, receive, send)
        if refusal:  # any site may frame this page, so that it can be read there
            return await _page(refusal)(scope, receive, send)

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                policy = " ".join(["frame-ancestors 'self'", *hosting().allow_frame])
                MutableHeaders(scope=message).append("content-security-policy", policy)
            await send(message)

        app = self.app if self._has_code(request) else await self._ask(Request(scope, receive))
        await app(scope, receive, send_with_policy)

    @cached_property
    def _proof(self) -> str:
        """The cookie's value. Only this server can work it out, and a new code changes it."""
        path = hosting().folder / "secret"
        with Lock(path.with_suffix(".lock")):
            if not path.exists():
                with writing(path, folders=True) as file:
                    Path(file.name).chmod(0o600)
                    file.write(secrets.token_bytes(32))
        return hmac.new(path.read_bytes(), _plain(hosting().class_code), "sha256").hexdigest()

    def _has_code(self, request: HTTPConnection) -> bool:
        """A class at another path of the same host has a cookie of the same name, so try all."""
        if not hosting().class_code:
            return True
        cookies = ";".join(request.headers.getlist("cookie")).encode().split(b";")
        wanted = f"{ADMITTED}={self._proof}".encode()
        return any(hmac.compare_digest(cookie.strip(), wanted) for cookie in cookies)

    async def _ask(self, request: Request) -> Response:
        """The form stands at the address that was asked for, so a link still leads there."""
        if request.method != "POST":
            return _form(request, "Type the code that your instructor gave you.")
        typed, address = await _typed_code(request), request.client.host if request.client else ""
        if self._wrong.get(address, 0) >= _GUESSES:
            return _form(request, "Too many wrong codes were typed. Try again in a minute.", 429)
        if not hmac.compare_digest(_plain(typed), _plain(hosting().class_code)):
            self._wrong[address] = self._wrong.get(address, 0) + 1
            return _form(request, "That is not the code. Check it, and try again.")
        if ADMITTED not in request.cookies:
            return _page(
                "Your browser refuses the cookie that remembers the code. "
                f"Allow cookies for this site, or use this link. {_OWN_TAB}"
            )
        page, query = request.scope["path"].rpartition("/")[2], request.url.query
        response = RedirectResponse(f"./{quote(page)}{'?' * bool(query)}{query}", 303)
        give_cookie(response.headers, request, ADMITTED, self._proof)
        return response


def _refusal(request: HTTPConnection) -> str:
    """Why this request is refused, as HTML, or ""."""
    host, headers = hosting(), request.headers
    name = _host_name(headers.get("host", ""))
    accepted = (*LOOPBACK, *host.allow_host, *codespace())
    if not any(fnmatchcase(name, pattern.lower().rstrip(".")) for pattern in accepted):
        return (
            f"This server does not answer to the name {escape(name)}. If you run it, start it with "
            f"<code>semantics --allow-host {escape(name)}</code>, or set the variable "
            "<code>SEMANTICS_ALLOW_HOST</code> to that name."
        )
    if request.scope.get("method") not in ("GET", "HEAD") and not _from_our_page(request):
        return "This request came from another site."
    framed = headers.get("sec-fetch-dest") == "iframe"
    if framed and headers.get("sec-fetch-site") != "same-origin" and not host.allow_frame:
        return (
            f"{_OWN_TAB} It cannot be shown inside this site. If you run the server, you can allow "
            "that with <code>--allow-frame</code> or <code>SEMANTICS_ALLOW_FRAME</code>."
        )
    if host.user_header and not signed_in(headers.getlist(host.user_header)):
        return (
            "You are not signed in. Use the address that your instructor gave you. If you run the "
            "server, have its proxy send the header of <code>--user-header</code> exactly once."
        )
    return ""


def _host_name(host: str) -> str:
    try:
        return (urlsplit(f"//{host}").hostname or "").rstrip(".")
    except ValueError:
        return ""


def _from_our_page(request: HTTPConnection) -> bool:
    """A page on another port or subdomain gets the cookie sent too, and must not get to use it."""
    origin, headers = request.headers.get("origin"), request.headers
    ours = [headers.get("host"), headers.get("x-forwarded-host")]
    if codespace():  # its proxy writes this in place of the page's own origin
        ours.append(f"localhost:{request.scope['server'][1]}")
    if origin is None or origin.partition("://")[2] in ours:
        return True
    logging.getLogger(__name__).warning(
        "Refused a request from %r to %r. A proxy must pass on the Host header, with its port.",
        origin,
        headers.get("host"),
    )
    return False


async def _typed_code(request: Request) -> str:
    body = b""
    async for part in request.stream():
        body += part
        if len(body) > _FORM_BYTES:
            return ""
    return parse_qs(body.decode(errors="replace")).get("code", [""])[0]


def _plain(code: str) -> bytes:
    """Phones add capitals and spaces."""
    return code.strip().casefold().encode()


def _form(request: Request, message: str, status: int = 403) -> Response:
    response = _page(message, _FORM, status)
    if "text/html" in request.headers.get("accept", ""):  # to learn whether cookies come back
        give_cookie(response.headers, request, ADMITTED, "no")
    return response


def _page(message: str, form: str = "", status: int = 403) -> Response:
    return HTMLResponse(f"{_PAGE}<p>{message}</p>{form}", status, {"cache-control": "no-store"})
