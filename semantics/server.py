"""What the web server adds to the pages: each visitor's cookie, the job queue and housekeeping."""

import re
import secrets
import threading

from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from semantics.jobs import JobQueue
from semantics.storage.hosting import hosting

COOKIE = "semantics_workspace"
_KEY = re.compile(r"[\w-]{43}", re.ASCII)
_COOKIE_SECONDS = 400 * 24 * 3600  # the most that browsers allow. Every visit renews it.

_queue: JobQueue | None = None
_lock = threading.Lock()


def queue() -> JobQueue:
    global _queue
    with _lock:
        _queue = _queue or JobQueue(hosting().builds)
        return _queue


def middleware() -> list[Middleware]:
    return [Middleware(Visitors)]


class Visitors:
    """Sends each browser a random key with the page, in a cookie that scripts cannot read."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if headers.get("content-type", "").startswith("text/html"):
                    headers.append("set-cookie", _cookie(HTTPConnection(scope)))
                    headers["cache-control"] = "no-store"  # or a proxy could hand the key on
            await send(message)

        await self.app(scope, receive, send_with_cookie if scope["type"] == "http" else send)


def _cookie(request: HTTPConnection) -> str:
    key = request.cookies.get(COOKIE, "")
    key = key if _KEY.fullmatch(key) else secrets.token_urlsafe(32)
    secure = "https" in (request.url.scheme, request.headers.get("x-forwarded-proto"))
    flags = f"Max-Age={_COOKIE_SECONDS}; Path=/; HttpOnly; SameSite=Lax" + "; Secure" * secure
    return f"{COOKIE}={key}; {flags}"
