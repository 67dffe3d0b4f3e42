"""Who gets in, and whose work they get, around a stand-in for Streamlit. No socket is opened."""

import os
from contextlib import suppress

import pytest
from starlette.applications import Starlette
from starlette.responses import HTMLResponse, PlainTextResponse
from starlette.routing import Route, WebSocketRoute
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from semantics.errors import InputError
from server.downloads import Downloads
from server.gate import ADMITTED, Gate
from server.hosting import Hosting, hosting
from server.visitors import COOKIE, Visitors, visitor_of

pytestmark = pytest.mark.usefixtures("restart")
CODE, VISITOR = "plum-otter", "x-semantics-visitor"
FRAME = {"sec-fetch-dest": "iframe", "sec-fetch-site": "cross-site"}


async def inside(request):
    if request.url.path == "/_stcore/health":
        return PlainTextResponse("ok")
    headers = {"content-disposition": "attachment"} if "media" in request.url.path else {}
    return HTMLResponse(f"inside {visitor_of(request)}", headers=headers)


async def stream(socket):
    await socket.accept()
    await socket.send_json(dict(socket.headers))
    await socket.send_bytes(b"/media/file")
    with suppress(WebSocketDisconnect):
        await socket.receive_text()


def browser(url="https://localhost"):
    routes = [WebSocketRoute("/stream", stream), Route("/{_:path}", inside, methods=["GET", "PUT"])]
    app = Gate(Visitors(Downloads(Starlette(routes=routes), bytes.decode)))
    return TestClient(app, url, headers={"accept": "text/html"})


def connect(client, **headers):
    """The headers that reach Streamlit, or None."""
    address = str(client.base_url.copy_with(scheme="wss", path="/stream"))
    with suppress(WebSocketDisconnect), client.websocket_connect(address, headers=headers) as line:
        seen = line.receive_json()
        line.receive_bytes()
        return seen


def is_shut_out(client, **headers):
    paths = "/", "/_stcore/health", "/media/file", "/static/index.js", "/_join"
    answers = [client.get(path, headers=headers) for path in paths]
    answers.append(client.put("/_stcore/upload_file/a/b", headers=headers))
    refused = all(a.status_code == 403 and "<h1>Semantics Lab" in a.text for a in answers)
    return refused and connect(client, **headers) is None


@pytest.mark.parametrize(
    ("allowed", "name", "gets_in"),
    [
        ("", "localhost:8501", True),
        ("", "[::1]:8501", True),
        ("", "lab.example", False),
        ("", "localhost.lab.example", False),
        ("", "[<b>", False),
        ("", "<b>", False),
        ("a.example,Lab.example", "lab.example.:8443", True),
        ("*.example", "lab.example", True),
        ("*.example", "labexample", False),
        ("*", "anything", True),
    ],
)
def test_a_refused_name_gets_a_page_that_names_the_flag(restart, allowed, name, gets_in):
    restart(allow_host=allowed)
    text = browser().get("/", headers={"host": name}).text
    assert ("inside" in text) == gets_in != ("--allow-host" in text) and "<b>" not in text
    assert is_shut_out(browser(), host=name) != gets_in


@pytest.mark.parametrize("origin", ["http://other.example", "http://localhost:9999", "null"])
def test_another_page_can_neither_connect_nor_upload(origin):
    assert connect(browser(), origin=origin) is None
    assert browser().put("/upload", headers={"origin": origin}).status_code == 403


@pytest.mark.parametrize("headers", [{"host": "lab.example"}, {"x-forwarded-host": "lab.example"}])
def test_our_page_connects_and_streamlit_has_no_origin_to_look_up(restart, headers):
    restart(allow_host="lab.example")
    assert "origin" not in connect(browser(), origin="https://lab.example", **headers)


def test_only_a_codespace_accepts_its_name_and_its_rewritten_origin(monkeypatch):
    client, origin = browser("https://fig-8501.app.example"), {"origin": "http://localhost:443"}
    assert is_shut_out(client)
    monkeypatch.setenv("CODESPACE_NAME", "fig")
    monkeypatch.setenv("GITHUB_CODESPACES_PORT_FORWARDING_DOMAIN", "app.example")
    assert connect(client, **origin) and not connect(client, origin="http://localhost:9")
    assert is_shut_out(browser("https://other-8501.app.example"))


def test_no_framing_unless_asked(restart):
    assert browser().get("/").headers["content-security-policy"] == "frame-ancestors 'self'"
    assert "--allow-frame" in browser().get("/", headers=FRAME).text
    restart(allow_frame="https://a.example, https://b.example", path_prefix="user/zoë/")
    answer = browser().get("/", headers=FRAME)
    assert answer.headers["content-security-policy"].endswith(
        "' https://a.example https://b.example"
    )
    flags = "Path=/user/zo%C3%AB; HttpOnly; SameSite=None; Partitioned; Secure"
    assert answer.headers["set-cookie"].endswith(flags)


def test_the_class_code_guards_every_route_and_a_link_still_lands(restart):
    restart(class_code=CODE)
    client, link = browser(), "https://localhost/lab/neighbors?word=caf%C3%A9&model=a%26b"
    assert is_shut_out(client) and is_shut_out(browser(), cookie=f"{ADMITTED}={CODE}")
    for wrong in ("", "plum", "é" * 10, CODE + " " * 3000):
        assert "not the code" in client.post(link, data={"code": wrong}).text
    answer = client.post(link, data={"code": " Plum-Otter "})
    assert "inside" in answer.text and answer.url == link and connect(client)
    assert client.put("/upload").is_success and client.get("/media/file").is_success
    assert CODE not in str(client.cookies)

    cookie = f"{ADMITTED}={client.cookies[ADMITTED]}; {ADMITTED}=no"
    assert connect(browser(), cookie=cookie)  # after a restart, or at a second process
    assert os.name == "nt" or (hosting().folder / "secret").stat().st_mode & 0o077 == 0
    restart(class_code="another code")
    assert is_shut_out(browser(), cookie=cookie)


def test_guessing_is_slow_and_a_browser_without_cookies_is_told(restart):
    restart(class_code=CODE)
    client = browser()
    assert "refuses the cookie" in client.post("/", data={"code": CODE}).text
    for guess in range(60):
        assert client.post("/", data={"code": guess}).status_code == 403
    assert client.post("/", data={"code": CODE}).status_code == 429


def test_the_header_counts_only_if_the_host_says_so(restart):
    client, ada = browser(), {"x-user": "ada"}
    client.get("/")
    assert client.get("/", headers=ada).text == f"inside {client.cookies[COOKIE]}"
    assert browser().get("/", headers={"cookie": f"{COOKIE}=name:ada"}).text == "inside None"
    restart(user_header="X-User")
    assert client.get("/", headers=ada).text == browser().get("/", headers=ada).text
    assert client.get("/", headers={"x-user": "Zoë".encode()}).text == "inside name:Zoë"
    assert is_shut_out(client) and is_shut_out(client, **{"x-user": " "})
    assert client.get("/", headers=[("x-user", "bo"), ("x-user", "ada")]).status_code == 403


def test_two_students_at_one_computer_share_no_download_or_session(restart):
    restart(user_header="X-User")
    client, ada, bo = browser(), {"x-user": "ada"}, {"x-user": "bo"}
    client.get("/", headers=ada)
    session = connect(client, **ada)[VISITOR]
    assert client.get("/media/file", headers=ada).is_success
    assert client.get("/media/file", headers=bo).status_code == 403
    assert connect(client, **bo, **{VISITOR: session})[VISITOR] != session
    assert client.get("/_stcore/health", headers=ada).headers[VISITOR] == session
    assert client.get("/_stcore/health", headers=bo).headers[VISITOR] != session


def test_a_class_at_a_shorter_path_does_not_replace_our_key(restart):
    restart(path_prefix="lab")
    ours, theirs = "a" * 43, "b" * 43
    answer = browser().get("/lab/", headers={"cookie": f"{COOKIE}={ours}; {COOKIE}={theirs}"})
    assert answer.text == f"inside {ours}" and answer.cookies[COOKIE] == ours


def test_the_code_is_typed_once_on_the_hosts_own_machine(restart):
    restart(class_code=CODE)
    client = browser("http://127.0.0.1")
    client.headers["sec-fetch-dest"] = "document"
    client.get("/svd")
    assert "inside" in client.post("/svd", data={"code": CODE}).text


@pytest.mark.parametrize(
    "bad",
    [
        {"class_code": "abc   "},
        {"allow_frame": ["*"]},
        {"allow_frame": ["https://a.example; script-src"]},
        {"allow_frame": ["https://a.example/course"]},
        {"allow_host": ["https://lab.example"]},
        {"allow_host": ["lab.example:443"]},
        {"path_prefix": "/a;b"},
        {"path_prefix": "/a/../b"},
        {"user_header": "X-User: ada"},
    ],
)
def test_a_bad_setting_names_its_flag(bad):
    with pytest.raises(InputError, match=f"--{next(iter(bad)).replace('_', '-')} must be"):
        Hosting(**bad)


def test_a_space_is_temporary_unless_its_host_says_otherwise(restart, monkeypatch):
    assert not hosting().temporary
    monkeypatch.setenv("SPACE_ID", "ada/lab")
    for value, temporary in {"": True, "0": False, "False": False, "1": True}.items():
        restart(temporary=value)
        assert hosting().temporary == temporary
    restart(temporary="maybe")
    with pytest.raises(InputError, match="SEMANTICS_TEMPORARY must be 1 or 0"):
        hosting()
