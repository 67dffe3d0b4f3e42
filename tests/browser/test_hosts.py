"""The app behind nginx, which stands in for each host's proxy. Every name leads to loopback.

Two cases always run. ALL_HOSTS=1 runs the rest, of which one needs jupyter-server-proxy.
"""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
import zipfile
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from benchmarks.driver import ROOT, chromium_path, link_to, open_view, settle
from semantics.storage.model_file import DEFAULT_MODEL

pytestmark = pytest.mark.skipif(
    not (shutil.which("nginx") and chromium_path()), reason="Install nginx and Chromium."
)
TEXT = b"The zorblat drinks warm tea. The quenmix drinks warm tea. A dog runs home fast.\n\n" * 30
MANUAL = (ROOT / "docs" / "hosting.md").read_text("utf-8")
SANDBOX = re.search(r"`sandbox` needs `(.*?)`", MANUAL)[1]
SEMANTICS = sys.executable, "-m", "semantics.cli", "--no-browser", "--port"
STREAMLIT = sys.executable, "-m", "streamlit", "run", "app.py", "--server.port"
BLOCKING = [
    "enableThirdPartyCookieRestriction",
    "disableThirdPartyCookieMetadata",
    "disableThirdPartyCookieHeuristics",
]
NGINX = """daemon off; master_process off; pid pid; events {}
http {
  client_max_body_size 0; access_log off; ssl_certificate lab.pem; ssl_certificate_key lab.key;
  client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t;
  scgi_temp_path t;
  map $http_origin $local_origin { https://$http_host http://localhost:APP; default $http_origin; }
  server {
    listen 127.0.0.1:FRONT ssl;
    location = /probe {
      add_header Set-Cookie "plain=1; SameSite=None; Secure";
      return 200 "$cookie_plain";
    }
    location / {
      proxy_pass http://127.0.0.1:APP; proxy_http_version 1.1;
      proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection $http_connection;
      proxy_set_header X-Forwarded-Proto https;
      HEADERS
    }
  }
  server {
    listen 127.0.0.1:FRONT ssl; server_name course.test; default_type text/html;
    if ($request_uri = /favicon.ico) { return 204; }
    return 200 '<iframe src="https://lab.test:FRONT$request_uri" width="100%" height="870"
      sandbox="SANDBOX"></iframe>';
  }
}"""


def with_all_hosts(test):
    test.__test__ = bool(os.environ.get("ALL_HOSTS"))
    return test


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for_port(port, process):
    while process.poll() is None:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.05)
    pytest.fail(f"{process.args} ended.")


@pytest.fixture(scope="module")
def browser(browser):
    flags = ["--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND"]
    flags += ["--no-proxy-server", "--ignore-certificate-errors"]
    with browser.browser_type.launch(executable_path=chromium_path(), args=flags) as another:
        yield another


@pytest.fixture
def host(browser, tmp_path):
    """A server behind its proxy, and new computers to visit it from."""
    front, port, stack, servers = free_port(), free_port(), ExitStack(), ExitStack()

    def run(command, listens, environment):
        process = servers.enter_context(subprocess.Popen(command, cwd=ROOT, env=environment))
        servers.callback(process.terminate)
        wait_for_port(listens, process)

    def start(*flags, headers=None, command=SEMANTICS, **variables):
        servers.close()
        sent = {"Host": "$http_host"} | (headers or {})
        lines = "".join(f'proxy_set_header {name} "{value}";' for name, value in sent.items())
        text = NGINX.replace("HEADERS", lines).replace("SANDBOX", SANDBOX)
        (tmp_path / "conf").write_text(text.replace("APP", str(port)).replace("FRONT", str(front)))
        certificate = (
            "openssl req -x509 -newkey rsa:2048 -nodes -keyout lab.key -out lab.pem -subj /CN=lab"
        )
        subprocess.run(certificate.split(), cwd=tmp_path, check=True, capture_output=True)
        environment = os.environ | {"SEMANTICS_DATA_DIR": str(tmp_path / "data")} | variables
        run([*command[:-1], f"{command[-1]}={port}", *flags], port, environment)
        run(["nginx", "-p", tmp_path, "-e", "stderr", "-c", "conf"], front, environment)

    def computer():
        context = stack.enter_context(browser.new_context(viewport={"width": 1366, "height": 900}))
        context.set_default_timeout(90_000)
        tools = context.new_cdp_session(page := context.new_page())
        tools.send("Network.enable")
        tools.send("Network.setCookieControls", dict.fromkeys(BLOCKING, True))
        return page

    lab, course = (f"https://{name}.test:{front}" for name in ("lab", "course"))
    with servers, stack:
        yield SimpleNamespace(
            start=start, computer=computer, lab=lab, course=course, front=front, port=port
        )


def app_in(page):
    return page.main_frame.child_frames[0] if "course.test" in page.url else page


def visit(page, address):
    page.goto(address)
    settle(app := app_in(page))
    return app


def upload(app):
    file = {"name": "diary.txt", "mimeType": "text/plain", "buffer": TEXT}
    app.locator("input[type=file]").set_input_files(file)
    expect(app.get_by_role("button", name="Rename")).to_be_visible(timeout=90_000)


def go(app, title):
    link_to(app, title).click()
    app.get_by_role("heading", name=title, level=1).wait_for()
    settle(app)


def save(page, button):
    with page.expect_download() as saved:
        button.click()
    return saved.value


def download(page, kind):
    app = app_in(page)
    app.locator(".st-key-download-result").get_by_role("button").click()
    file = save(page, app.get_by_role("menuitem", name=kind))
    assert re.fullmatch(r"\w[\w-]*\.(csv|png|html)", file.suggested_filename)
    settle(app)
    return file.path().read_bytes()


def has_diary(page, address):
    return "zorblat" in visit(page, f"{address}/corpus?view=Tokens").content()


def journey(page, address, kept=True):
    """From an upload to a report, with each way of downloading. No request may fail."""
    failed = []
    app = visit(page, f"{address}/corpus?view=Tokens")  # Findings would start jobs of its own
    page.on("response", lambda answer: answer.status >= 400 and failed.append(answer.url))
    upload(app)
    settle(app)
    go(app, "Models")
    app.get_by_role("button", name="Build SVD").click()
    app.get_by_text("Active model: diary · SVD").wait_for()

    go(app, "Map")
    app.locator(".atlas canvas").first.wait_for()
    assert download(page, "PNG").startswith(b"\x89PNG")
    assert b"quenmix" in download(page, "Figure")
    go(app, "Neighbors")
    app.get_by_role("textbox").first.fill("zorblat")
    assert b"quenmix" in download(page, "Table")
    assert download(page, "PNG").startswith(b"\x89PNG")
    app.get_by_role("button", name="Add to report").click()
    app.get_by_test_id("stToast").filter(has_text="report").wait_for()

    go(app, "Report")
    app.get_by_label("Your name").fill("Zoë")
    report = save(page, app.get_by_role("button", name=re.compile("HTML$")))
    assert report.suggested_filename.startswith("Zoë") and b"quenmix" in report.path().read_bytes()
    open_view(app, "All my work")
    work = save(page, app.get_by_role("button", name="Download all my work"))
    assert zipfile.ZipFile(work.path()).testzip() is None
    assert not failed

    app = visit(page, f"{address}/manual?chapter=teaching")
    app.locator(".manual a[href*='chapter=hosting']").first.click()
    app.get_by_role("heading", name="Who gets in").wait_for()
    app = visit(page, f"{address}/report?worksheet=exploring")  # it opens its first link
    app.wait_for_url(lambda url: "/report" not in url)
    page.reload()
    settle(app_in(page))
    assert has_diary(page, address) == kept


def type_code(page, code):
    app_in(page).get_by_label("Class code").fill(code)
    app_in(page).get_by_role("button", name="Enter").click()


def test_a_class_code_in_a_course_sites_frame_under_a_prefix(host):
    flags = f"--allow-host lab.test --allow-frame {host.course} --path-prefix lab"
    host.start(*flags.split(), "--class-code", "plum-otter")
    page = host.computer()
    page.goto(f"{host.course}/lab/corpus?view=Tokens")
    type_code(page, "plum-otter")
    settle(app := app_in(page))
    assert app.url.startswith(f"{host.lab}/lab/corpus?view=Tokens")
    probe = "fetch('/probe').then(answer => answer.text())"
    assert [app.evaluate(probe), app.evaluate(probe)] == ["", ""]  # third-party cookies are blocked
    upload(app)
    page.reload()
    app_in(page).get_by_text("zorblat").first.wait_for()
    visit(page, f"{host.course}/lab/neighbors?word=king")
    assert download(page, "Table").count(b"\n") > 5
    assert download(page, "PNG").startswith(b"\x89PNG")


def test_work_follows_the_name_and_leaves_an_open_tab(host):
    def sign_in(page, name):
        page.context.add_cookies([{"name": "login", "value": name, "url": host.lab}])
        return page

    host.start("--allow-host=lab.test", "--user-header=X-User", headers={"X-User": "$cookie_login"})
    page, elsewhere = host.computer(), host.computer()
    assert page.goto(host.lab).status == 403
    upload(visit(sign_in(page, "ada"), f"{host.lab}/corpus?view=Tokens"))
    assert has_diary(sign_in(elsewhere, "ada"), host.lab)

    assert not has_diary(sign_in(page.context.new_page(), "bo"), host.lab)
    page.get_by_text("signed in as bo").wait_for()  # in the tab that Ada left open
    assert "diary" not in page.content()

    elsewhere.context.clear_cookies(name="login")
    elsewhere.mouse.move(300, 300)  # someone comes to a tab whose owner has signed out
    expect(elsewhere.get_by_text("You are not signed in")).to_be_visible()


@with_all_hosts
def test_work_saved_under_a_cookie_moves_when_it_is_claimed(host):
    page = host.computer()
    host.start("--allow-host=lab.test", headers={"X-User": "ada"})
    upload(visit(page, f"{host.lab}/corpus?view=Tokens"))
    assert not has_diary(host.computer(), host.lab)  # nobody said to trust the header
    page.goto("about:blank")
    host.start("--allow-host=lab.test", "--user-header=X-User", headers={"X-User": "ada"})
    assert not has_diary(page, host.lab)
    page.get_by_text("saved without signing in").click()
    page.get_by_role("button", name="It is mine").click()
    expect(page.get_by_text("saved without signing in")).to_have_count(0)
    assert has_diary(host.computer(), host.lab)


@with_all_hosts
@pytest.mark.parametrize("variables", [{}, {"SPACE_ID": "ada/lab"}], ids=["course", "space"])
def test_a_frame(host, variables):
    host.start("--allow-host=lab.test", SEMANTICS_ALLOW_FRAME=host.course, **variables)
    journey(page := host.computer(), host.course)
    notice = app_in(page).get_by_text("loses your work whenever it restarts")
    expect(notice).to_have_count(len(variables))
    visit(page, f"{host.lab}/neighbors?word=king")  # in its own tab
    assert download(page, "Table").count(b"\n") > 5


@with_all_hosts
def test_a_frame_with_no_cookies_at_all_says_so(host):
    host.start("--allow-host=lab.test", f"--allow-frame={host.course}", headers={"Cookie": ""})
    journey(page := host.computer(), host.course, kept=False)
    expect(app_in(page).get_by_text("only for this visit")).to_be_visible()
    link = app_in(page).get_by_role("link", name="Open in its own tab")
    expect(link).to_have_attribute("href", f"{host.lab}/corpus")


@with_all_hosts
@pytest.mark.parametrize("command", [SEMANTICS, STREAMLIT], ids=["semantics", "streamlit"])
def test_a_refused_name_or_frame_is_explained(host, command):
    host.start(command=command, SEMANTICS_ALLOW_HOST="lab.test")
    page = host.computer()
    page.goto(host.lab.replace("lab", "other"))
    expect(page.get_by_text("--allow-host other.test")).to_be_visible()
    page.goto(f"{host.course}/neighbors?word=tea")
    with page.expect_popup() as tab:
        app_in(page).get_by_role("link", name="its own tab").click()
    settle(tab.value)
    expect(tab.value.get_by_role("textbox").first).to_have_value("tea")


@with_all_hosts
def test_streamlits_own_prefix(host):
    host.start("--server.baseUrlPath=lab", command=STREAMLIT, SEMANTICS_ALLOW_HOST="lab.test")
    journey(host.computer(), f"{host.lab}/lab")


@with_all_hosts
@pytest.mark.parametrize("name", ["localhost:APP", "$http_host"])
def test_codespaces(host, name):
    """Its proxy rewrites the page's own Origin. Reports differ on whether it rewrites Host."""
    headers = {"Host": name, "X-Forwarded-Host": "$http_host", "Origin": "$local_origin"}
    host.start(
        headers=headers, CODESPACE_NAME="fig", GITHUB_CODESPACES_PORT_FORWARDING_DOMAIN="test"
    )
    journey(page := host.computer(), f"https://fig-{host.port}.test:{host.front}")
    expect(page.get_by_text("deleted with this codespace")).to_be_visible()


@with_all_hosts
def test_jupyterhub(host, tmp_path):
    config = re.search(r"```py\n(.*?)```", MANUAL, re.S)[1].replace("hub.example.edu", "lab.test")
    (path := tmp_path / "jupyter_server_config.py").write_text(config)
    host.start(
        *f"--config={path} --allow-root --no-browser --ip=127.0.0.1".split(),
        *["--ServerApp.base_url=/user/ada@uni.example/", "--ServerApp.allow_remote_access=True"],
        command=["jupyter-server", "--port"],
        JUPYTERHUB_USER="ada@uni.example",
        JUPYTER_TOKEN="token",
        JUPYTER_RUNTIME_DIR=str(tmp_path),
        PATH=os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]]),  # noqa: PTH120
    )
    address = f"{host.lab}/user/ada@uni.example"
    first, second = host.computer(), host.computer()
    for page in first, second:
        page.goto(f"{address}/?token=token")
    visit(first, f"{address}/semantics")
    journey(first, f"{address}/semantics")
    assert has_diary(second, f"{address}/semantics")
    visit(second, f"{address}/semantics/map?model={DEFAULT_MODEL}")  # the largest message
    second.locator(".atlas canvas").first.wait_for()
