"""The middleware, around a stand-in for Streamlit. Nothing here opens a socket."""

import asyncio
import re
import threading
import time
import tomllib

import pytest
from starlette.datastructures import URL
from starlette.exceptions import HTTPException
from starlette.responses import HTMLResponse

from semantics import limits
from semantics.paths import APP
from semantics.web import transit, turns
from semantics.web.visitors import COOKIE, Visitors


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


@pytest.mark.parametrize("origin", ["http://other.example", "http://localhost:9999", "null"])
def test_another_page_cannot_connect(origin):
    answer, seen = ask("websocket", origin=origin, host="localhost:8501")
    assert answer["type"] == "websocket.close" and not seen


@pytest.mark.parametrize(
    "headers", [{"host": "lab.example"}, {"host": "localhost", "x_forwarded_host": "lab.example"}]
)
def test_our_page_connects_and_streamlit_has_no_origin_to_look_up(headers):
    _, [seen] = ask("websocket", origin="https://lab.example", **headers)
    assert b"origin" not in seen and b"host" in seen


def test_the_configuration_is_private_by_default():
    config = tomllib.loads((APP / ".streamlit" / "config.toml").read_text())
    server, browser = config["server"], config["browser"]
    assert server["address"] == "127.0.0.1" and not server["showEmailPrompt"]
    assert set(server["allowedHosts"]) == {"localhost", "127.0.0.1", "::1"}
    assert server["maxUploadSize"] * 10**6 == limits.TEXT_BYTES
    assert browser["serverAddress"] == "localhost" and not browser["gatherUsageStats"]


def test_a_page_is_never_answered_from_the_browsers_cache():
    _, [seen] = ask(accept="text/html", if_none_match="x", if_modified_since="y")
    assert set(seen) == {b"accept"}
    assert b"if-none-match" in ask(accept="*/*", if_none_match="x")[1][0]


def test_a_browser_that_refuses_cookies_makes_one_detour():
    async def page(scope, receive, send):
        await HTMLResponse("")(scope, receive, send)

    async def send(message):
        sent.append(message)

    app, address, hosts = Visitors(page), URL("http://localhost:8501/map?word=a"), []
    while address and len(hosts) < 9:
        hosts.append(address.hostname)
        headers, sent = [(b"host", address.netloc.encode()), (b"sec-fetch-dest", b"document")], []
        scope = {"type": "http", "path": address.path, "query_string": address.query.encode()}
        asyncio.run(app(scope | {"headers": headers, "server": ("127.0.0.1", 8501)}, None, send))
        location = dict(sent[0]["headers"]).get(b"location")
        address = location and URL(location.decode())
    assert hosts == ["localhost", "127.0.0.1", "localhost"] and sent[0]["status"] == 200


def test_a_large_upload_waits_for_room_and_a_small_one_never(restart, monkeypatch):
    async def app(scope, receive, send):
        await receive()

    def upload(size):
        async def receive():
            return {"type": "http.request", "body": bytes(size)}

        asyncio.run(transit.Uploads(app, print)({"type": "http", "method": "PUT"}, receive, None))

    upload(6_000_000)
    restart(server_mb=500, job_mb=500)
    monkeypatch.setattr(transit, "_PATIENCE", 0.01)
    upload(1_000_000)
    with pytest.raises(HTTPException, match="busy with other large files"):
        upload(250_000_000)


@pytest.mark.parametrize("longest", [60, 0.01])
def test_a_page_waits_for_the_one_before_unless_that_waits_or_is_slow(monkeypatch, longest):
    monkeypatch.setattr(turns, "_LONGEST", longest)
    ran = threading.Event()
    with turns.turn({}):
        threading.Thread(target=turns.turn({})(ran.set)).start()
        if longest == 60:
            assert not ran.wait(0.05)
            turns.pass_on()
        assert ran.wait(30)


def test_a_tab_that_has_just_run_stands_behind_one_that_has_not(monkeypatch):
    monkeypatch.setattr(turns, "_LONGEST", 60)
    busy, order, threads = {}, [], []
    with turns.turn(busy):
        for name, tab in {"at the door": {}, "busy": busy, "rested": {}}.items():
            threads.append(threading.Thread(target=turns.turn(tab)(order.append), args=[name]))
            threads[-1].start()
            while len(turns._line) < len(threads):
                time.sleep(0.001)
    for thread in threads:
        thread.join()
    assert order == ["at the door", "rested", "busy"]
