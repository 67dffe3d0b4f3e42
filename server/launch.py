"""Starting the app: check the host's settings, then hand over to Streamlit."""

import os
import runpy
import socket
import sys
import threading
import time
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Any

from semantics.errors import InputError
from semantics.paths import APP
from server.hosting import FOR_A_CLASS, hosting, variable

_LOOPBACK = ["127.0.0.1", "localhost", "::1"]
_EVERYWHERE = ("0.0.0.0", "::")
_PORTS = range(8501, 8601)


def serve(
    host: str, port: int | None, names: list[str], settings: dict[str, Any], browser: bool
) -> None:
    flags = prepare(host, names, settings)
    port = _free_port(host, port)
    own = "127.0.0.1" if host in _EVERYWHERE else host
    address = f"http://{f'[{own}]' if ':' in own else own}:{port}"
    print(f"Semantics Lab is at {address}. Press Ctrl+C to stop it.")
    if host in _EVERYWHERE:
        print(f"Others can reach it at http://{(names or [socket.gethostname()])[0]}:{port}.")
    print(f"Work is kept in {hosting().folder}.", flush=True)
    if browser:
        threading.Thread(target=_open_browser, args=[own, port, address], daemon=True).start()
    sys.argv = ["streamlit", "run", str(APP / "app.py"), f"--server.port={port}", *flags]
    runpy.run_module("streamlit", run_name="__main__")


def prepare(host: str, names: list[str], settings: dict[str, Any]) -> list[str]:
    """Put the settings in the environment, and return Streamlit's flags."""
    os.environ.update({variable(name): str(value) for name, value in settings.items()})
    if host not in _LOOPBACK or names:
        for name, value in FOR_A_CLASS.items():
            os.environ.setdefault(variable(name), str(value))
    hosting.cache_clear()
    if hosting().library and not Path(hosting().library).expanduser().is_dir():
        raise InputError(f"There is no folder “{hosting().library}”. Check --library.")
    folder = hosting().workspaces
    with suppress(OSError):
        folder.mkdir(0o700, parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):
        raise InputError(f"Work cannot be saved in “{folder.parent}”. Choose another --data-dir.")
    accepted = [*_LOOPBACK, host, *names] if names or host in _LOOPBACK else ["*"]
    return [
        f"--server.address={host}",
        f"--server.maxUploadSize={hosting().upload_mb}",
        "--logger.hideWelcomeMessage=true",
        *(f"--server.allowedHosts={name}" for name in accepted),
    ]


def _free_port(host: str, wanted: int | None) -> int:
    if wanted is not None and not 0 < wanted < 65536:
        raise InputError(f"--port must be from 1 to 65535, not {wanted}.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in [wanted] if wanted else _PORTS:
        try:
            with socket.create_server((host, port), family=family):
                return port
        except OSError as error:
            cause = (error.strerror or "").partition(" (while")[0]
    raise InputError(
        f"Cannot listen on {host}, port {port}: {cause}. Try another --port or --host."
    )


def _open_browser(host: str, port: int, address: str) -> None:
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & {*os.environ}:
        return  # a text browser would take over the terminal
    for _ in range(600):
        time.sleep(0.1)
        with suppress(OSError), socket.create_connection((host, port), 1):
            webbrowser.open(address)
            return
