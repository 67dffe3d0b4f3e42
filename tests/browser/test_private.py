"""Started either way with no options, the app listens on loopback and contacts nobody."""

import os
import re
import socket
import subprocess
import sys

import pytest

from benchmarks.driver import ROOT, settle

# Runs a module, logging every address that it binds, connects to or looks up. One that is not
# loopback is stopped before it is used.
WATCHED = """
import runpy, sys

def watch(event, args):
    if event in ("socket.bind", "socket.connect", "socket.sendto", "socket.getaddrinfo"):
        host = args[0] if event == "socket.getaddrinfo" else args[1][0]
        print("SOCKET", event, host, flush=True)
        if host not in ("127.0.0.1", "::1"):
            raise OSError("not loopback")
    if event == "builtins.input":
        print("SOCKET", event, "prompt", flush=True)

sys.addaudithook(watch)
del sys.argv[0]
runpy.run_module(sys.argv[0], run_name="__main__")
"""
COMMANDS = {
    "semantics": ["semantics.cli", "--no-browser", "--port"],
    "streamlit": ["streamlit", "run", str(ROOT / "app.py"), "--server.port"],
}


@pytest.mark.parametrize("command", COMMANDS)
def test_neither_server_nor_page_leaves_this_machine(command, browser, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    plain = {name: v for name, v in os.environ.items() if not name.startswith("STREAMLIT_")}
    log, url, outside = tmp_path / "log", f"http://127.0.0.1:{port}", []
    ours = (url, f"http://localhost:{port}", "blob:", "data:")
    with log.open("w") as output, browser.new_context(base_url=url) as context:
        server = subprocess.Popen(
            [sys.executable, "-c", WATCHED, *COMMANDS[command], str(port)],
            cwd=tmp_path,
            env=plain | {"PYTHONPATH": str(ROOT), "SEMANTICS_DATA_DIR": str(tmp_path)},
            stdin=subprocess.DEVNULL,
            stdout=output,
        )
        try:
            context.route(
                lambda address: not address.startswith(ours),
                lambda route: (outside.append(route.request.url), route.abort()),
            )
            page = context.new_page()
            for _ in range(600):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0 or server.poll() is not None:
                        break
                page.wait_for_timeout(100)
            for address in ("/", "/analogies"):
                page.goto(address)
                settle(page)
            assert page.locator(".js-plotly-plot").count()
        finally:
            server.kill()
            server.wait()
    used = re.findall(r"SOCKET (\S+) (.*)", log.read_text())
    assert ("socket.bind", "127.0.0.1") in used
    assert {host for _, host in used} <= {"127.0.0.1", "::1"} and not outside
