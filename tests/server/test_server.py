"""The middleware, around a stand-in for Streamlit. Nothing here opens a socket."""

import asyncio
import itertools
import os
import re
import threading
import time
import tomllib
from urllib.parse import urljoin

import numpy as np
import pytest
from starlette.datastructures import URL, Headers
from starlette.exceptions import HTTPException
from starlette.responses import HTMLResponse

from semantics import Space, limits
from semantics.paths import APP
from server import large_files, page_queue
from server.report.outline import Report
from server.report.views import View
from server.visitors import COOKIE, Visitors
from server.workspace import open_workspace


def ask(kind="http", content="text/html", **headers):
    """The first message sent back, and the headers that got through, if any did."""
    sent, seen = [], []

    async def app(scope, receive, send):
        seen.append(dict(scope["headers"]))
        await send(
            {"type": f"{kind}.response.start", "headers": [(b"content-type", content.encode())]}
        )

    async def send(message):
        sent.append(message)

    pairs = [(name.replace("_", "-").encode(), value.encode()) for name, value in headers.items()]
    asyncio.run(Visitors(app)({"type": kind, "path": "/", "headers": pairs}, None, send))
    return sent[0], seen


def cookie(**request):
    return dict(ask(**request)[0]["headers"]).get(b"set-cookie", b"").decode()


def test_the_cookie_is_random_private_and_renewed():
    first = cookie()
    assert re.match(rf"{COOKIE}=[\w-]{{43}}; Max-Age=\d+; Path=/; HttpOnly; SameSite=Lax$", first)
    assert cookie() != first == cookie(cookie=first.split(";")[0])
    assert "chosen" not in cookie(cookie=f"{COOKIE}=chosen")
    assert cookie(x_forwarded_proto="https").endswith("; Secure")
    assert cookie(content="text/javascript") == ""
    assert (b"cache-control", b"no-store") in ask()[0]["headers"]


def test_the_configuration_is_private_by_default():
    config = tomllib.loads((APP / ".streamlit" / "config.toml").read_text())
    server, browser = config["server"], config["browser"]
    assert server["address"] == "127.0.0.1" and not server["showEmailPrompt"]
    assert server["maxUploadSize"] * 10**6 == limits.TEXT_BYTES
    assert browser["serverAddress"] == "localhost" and not browser["gatherUsageStats"]


def test_a_page_is_never_answered_from_the_browsers_cache():
    _, [seen] = ask(accept="text/html", if_none_match="x", if_modified_since="y")
    assert set(seen) == {b"accept"}
    assert b"if-none-match" in ask(accept="*/*", if_none_match="x")[1][0]


def browse(app, address, jar, hops=9):
    """Follow redirects, with the cookies in `jar`, by host. Returns the addresses asked for."""

    async def send(message):
        sent.append(message)

    asked = []
    while address and len(asked) < hops:
        asked.append(url := URL(address))
        cookies, sent = {} if jar is None else jar[url.hostname], []
        headers = [(b"host", url.netloc.encode()), (b"sec-fetch-dest", b"document")]
        headers.append((b"cookie", "; ".join(map("=".join, cookies.items())).encode()))
        scope = {"type": "http", "path": url.path, "query_string": url.query.encode()}
        asyncio.run(app(scope | {"headers": headers, "server": ("127.0.0.1", 8501)}, None, send))
        answer = Headers(raw=sent[0]["headers"])
        cookies.update(c.split(";")[0].split("=") for c in answer.getlist("set-cookie"))
        address = "location" in answer and urljoin(address, answer["location"])
    return asked


def test_a_browser_that_refuses_cookies_makes_one_detour():
    asked = browse(Visitors(HTMLResponse("")), address := "http://localhost:8501/map?word=a", None)
    assert [url.hostname for url in asked] == ["localhost", "127.0.0.1", "localhost", "localhost"]
    assert asked[-1] == address


@pytest.mark.parametrize("hops", [1, 2, 3])
@pytest.mark.parametrize("writes", [0, 1, 3, 5])
@pytest.mark.parametrize("back_at", ["localhost", "127.0.0.1"])
def test_joining_two_names_resumes_after_a_kill(restart, monkeypatch, hops, writes, back_at):
    """The server dies after so many hops of the detour, and again after so many writes."""
    jar = {"localhost": {COOKIE: "a" * 43}, "127.0.0.1": {COOKIE: "b" * 43}}
    for name, cookies in jar.items():
        workspace = open_workspace(cookies[COOKIE])
        workspace.add_model(Space(["x"], np.ones((1, 2)), name=name))
        Report.open(workspace.files).add(name, View("/", [], [], {}, None, [], None, None))

    def visit(name):
        browse(Visitors(HTMLResponse("")), f"http://{name}:8501/", jar)
        ask("websocket", cookie="; ".join(map("=".join, jar[name].items())))
        return open_workspace(jar[name][COOKIE])

    def flush(descriptor, count=itertools.count()):  # noqa: B008
        if next(count) == writes:
            raise ZeroDivisionError

    browse(Visitors(HTMLResponse("")), "http://localhost:8501/", jar, hops)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(os, "fsync", flush)
        patch.setattr("semantics.storage.atomic._flush_folder", flush)  # which Windows leaves out
        visit(back_at)
    restart()
    for name in jar:
        report = Report.open((workspace := visit(name)).files)
        assert sorted(entry.name for entry in workspace.models()) == sorted(jar)
        assert sorted(item.title for item in report.items if report.view(item)) == sorted(jar)


def test_a_large_upload_waits_for_room_and_a_small_one_never(restart, monkeypatch):
    async def app(scope, receive, send):
        await receive()

    def upload(size):
        async def receive():
            return {"type": "http.request", "body": bytes(size)}

        asyncio.run(
            large_files.Uploads(app, print)({"type": "http", "method": "PUT"}, receive, None)
        )

    upload(6_000_000)
    restart(server_mb=500, job_mb=500)
    monkeypatch.setattr(large_files, "_PATIENCE", 0.01)
    upload(1_000_000)
    with pytest.raises(HTTPException, match="busy with other large files"):
        upload(250_000_000)


@pytest.mark.parametrize("longest", [60, 0.01])
def test_a_page_waits_for_the_one_before_unless_that_waits_or_is_slow(monkeypatch, longest):
    monkeypatch.setattr(page_queue, "_LONGEST", longest)
    ran = threading.Event()
    with page_queue.turn({}):
        threading.Thread(target=page_queue.turn({})(ran.set)).start()
        if longest == 60:
            assert not ran.wait(0.05)
            page_queue.let_next_run()
        assert ran.wait(30)


def test_a_tab_that_has_just_run_comes_after_one_that_has_not(monkeypatch):
    monkeypatch.setattr(page_queue, "_LONGEST", 60)
    busy, order, threads = {}, [], []
    with page_queue.turn(busy):
        for name, tab in {"first": {}, "busy": busy, "rested": {}}.items():
            threads.append(threading.Thread(target=page_queue.turn(tab)(order.append), args=[name]))
            threads[-1].start()
            while len(page_queue._waiting) < len(threads):
                time.sleep(0.001)
    for thread in threads:
        thread.join()
    assert order == ["first", "rested", "busy"]
