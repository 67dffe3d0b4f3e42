"""Two servers behind nginx, started and configured as docs/hosting.md says, all on loopback."""

import asyncio
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import psutil
import pytest

from benchmarks.visitor import browser, tab
from semantics.paths import APP

pytestmark = pytest.mark.skipif(not shutil.which("nginx"), reason="Install nginx.")
SECRET = b"The zorblat drinks warm tea. The quenmix drinks warm tea. A dog runs home fast.\n\n" * 30


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def soon(holds):
    end = time.monotonic() + 120
    while not holds():
        assert time.monotonic() < end
        time.sleep(0.05)


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def site(tmp_path):
    """The proxy's address, and the two servers."""
    ports = [free_port() for _ in range(3)]
    text = re.search(r"```nginx\n(.*?)```", (APP / "docs" / "hosting.md").read_text(), re.S)[1]
    for old, new in {
        ":8501": f":{ports[0]}",
        ":8502": f":{ports[1]}",
        "listen 443": f"listen 127.0.0.1:{ports[2]}",
        "/etc/ssl": tmp_path,
        "/etc/nginx": tmp_path,
    }.items():
        assert old in text
        text = text.replace(old, str(new))
    folders = [f"{n}_temp_path {n};" for n in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")]
    (tmp_path / "nginx.conf").write_text(
        "daemon off; master_process off; pid pid; events {} "
        f"http {{ access_log off; {' '.join(folders)} {text} }}"
    )
    (tmp_path / "students").write_text("ada:{PLAIN}secret\n")
    certificate = (
        "openssl req -x509 -newkey rsa:2048 -nodes -keyout lab.key -out lab.pem -subj /CN=lab "
        "-addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(certificate.split(), cwd=tmp_path, check=True, capture_output=True)
    flags = ["--no-browser", "--allow-host", "lab.example.edu", "--data-dir", tmp_path / "data"]
    flags += ["--user-header", "X-Forwarded-User"]
    commands = [[sys.executable, "-m", "semantics.cli", f"--port={n}", *flags] for n in ports[:2]]
    commands.append(["nginx", "-p", tmp_path, "-e", "stderr", "-c", "nginx.conf"])
    with ExitStack() as stack:
        processes = [stack.enter_context(subprocess.Popen(c, cwd=APP)) for c in commands]
        for process in processes:
            stack.callback(process.kill)
        soon(lambda: all(map(listens, ports)))
        yield f"https://127.0.0.1:{ports[2]}", [psutil.Process(p.pid) for p in processes[:2]]


def test_a_student_finds_their_work_and_their_lost_build_on_the_other_server(site, tmp_path):
    (url, servers), ada = site, browser()
    ada.verify = str(tmp_path / "lab.pem")
    assert ada.get(url).status_code == 401
    ada.auth = "ada", "secret"

    async def visit():
        async with tab(url, ada) as t:
            await t.open("corpus")
            await t.upload("diary.txt", SECRET)
            await t.settle()
            await t.open("models", method="Skip-gram", epochs=5000, dimensions=1000, subsample=0)
            await t.click("Build Skip-gram")
            assert t.busy, t.problems
        # Each has an idle worker from its start, and the one that builds has started another.
        first, second = sorted(servers, key=lambda server: -len(server.children()))
        assert len(first.children()) > len(second.children())
        workers = first.children()
        first.kill()
        soon(lambda: not any(w.is_running() and w.status() != "zombie" for w in workers))
        ada.cookies.clear()  # as on another computer
        async with tab(url, ada) as t:
            await t.open("corpus", view="Tokens")  # Findings would start jobs of its own
            assert "zorblat" in str(t.elements)
            assert "Building Skip-gram from diary** did not finish" in t.text
            await t.click("Run it again")
            assert t.busy and not t.problems
            await t.click("Cancel")
            assert not t.busy and not t.problems

    asyncio.run(visit())
