"""The commands that need the app: start it, or list and cancel a running server's `jobs`."""

import argparse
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
from urllib.parse import unquote

from semantics.cli import add_flags, given_flags
from semantics.errors import InputError
from semantics.paths import APP
from server.hosting import FOR_A_CLASS, LOOPBACK, Hosting, hosting, variable
from server.job_records import listing

_EVERYWHERE = ("0.0.0.0", "::")
_PORTS = range(8501, 8601)


def run(arguments: list[str]) -> None:
    if arguments[:1] == ["jobs"]:
        _jobs(_jobs_parser().parse_args(arguments[1:]))
    else:
        asked = _app_parser().parse_args(arguments)
        settings = given_flags(asked, Hosting)
        _serve(asked.host, asked.port, settings, not asked.no_browser)


def _app_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "semantics",
        description="Start Semantics Lab. See also the --help of semantics build, import and jobs.",
    )
    add = parser.add_argument
    add("--port", type=int, help="Default: the first free one from 8501.")
    add("--no-browser", action="store_true", help="Do not open a browser.")
    add("--host", default="127.0.0.1", help="Default: this machine only. 0.0.0.0 serves a class.")
    add_flags(parser, "hosting", Hosting, FOR_A_CLASS)
    return parser


def _serve(host: str, port: int | None, settings: dict[str, Any], browser: bool) -> None:
    flags = prepare(host, settings)
    port = _free_port(host, port)
    own = "127.0.0.1" if host in _EVERYWHERE else host
    address = f"http://{f'[{own}]' if ':' in own else own}:{port}{hosting().path}"
    print(f"Semantics Lab is at {address}. Press Ctrl+C to stop it.")
    if host in _EVERYWHERE:
        name = next(
            (name for name in hosting().allow_host if "*" not in name), socket.gethostname()
        )
        print(f"Others can reach it at http://{name}:{port}{hosting().path}.")
    if hosting().user_header and host not in LOOPBACK:
        print("Let only your proxy reach this port: anyone else could give any student's name.")
    print(f"Work is kept in {hosting().folder}.", flush=True)
    if browser:
        threading.Thread(target=_open_browser, args=[own, port, address], daemon=True).start()
    sys.argv = ["streamlit", "run", str(APP / "app.py"), f"--server.port={port}", *flags]
    runpy.run_module("streamlit", run_name="__main__")


def prepare(host: str, settings: dict[str, Any]) -> list[str]:
    """Put the settings in the environment, and return Streamlit's flags."""
    for name, value in settings.items():
        os.environ[variable(name)] = ",".join(value) if isinstance(value, list) else str(value)
    if host not in LOOPBACK:
        names = os.environ.get(variable("allow_host")) or "*"
        os.environ[variable("allow_host")] = names if host in _EVERYWHERE else f"{names},{host}"
    hosting.cache_clear()
    if hosting().library and not Path(hosting().library).expanduser().is_dir():
        raise InputError(f"There is no folder “{hosting().library}”. Check --library.")
    folder = hosting().workspaces
    with suppress(OSError):
        folder.mkdir(0o700, parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):
        raise InputError(f"Work cannot be saved in “{folder.parent}”. Choose another --data-dir.")
    return [
        f"--server.address={host}",
        f"--server.maxUploadSize={hosting().upload_mb}",
        "--logger.hideWelcomeMessage=true",
        *([f"--server.baseUrlPath={unquote(hosting().path)}"] if hosting().path else []),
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


def _jobs_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "semantics jobs",
        description="List the jobs of the servers on this machine, or cancel some.",
    )
    add = parser.add_argument
    add("--cancel", nargs="+", default=[], metavar="ID", help="Jobs or visitors, or all.")
    add("--data-dir", metavar="DIR", help="As given to the server.")
    return parser


def _jobs(asked: argparse.Namespace) -> None:
    folder = Hosting(data_dir=asked.data_dir or hosting().data_dir).folder
    rows = _cancel(folder, asked.cancel) if asked.cancel else listing(folder)
    if not rows:
        return print(f"No jobs, for the data folder {folder}.")
    if asked.cancel:
        print("Canceled:")
    print("Job       Visitor   State    Seconds     MB  Done  Work")
    layout = "{id}  {visitor}  {state:8}{seconds:8,.0f}{megabytes:7,.0f}{done:6.0%}  {label!r}"
    print(*(layout.format(**row) for row in rows), sep="\n")


def _cancel(data: Path, names: list[str]) -> list[dict[str, Any]]:
    """Cancel these jobs, the jobs of these visitors, or "all", and wait until they have ended."""
    rows = [row for row in listing(data) if {row["id"], row["visitor"], "all"} & {*names}]
    if unknown := {*names} - {"all", *(row[name] for row in rows for name in ("id", "visitor"))}:
        raise InputError(f"There is no job or visitor “{min(unknown)}”. See: semantics jobs")
    requests = {row["id"]: data / "jobs" / f"{row['id']}.cancel" for row in rows}
    try:
        for request in requests.values():
            request.touch()
        for _ in range(100):
            if not any(row["id"] in requests for row in listing(data)):
                return rows
            time.sleep(0.1)
    except OSError as error:
        raise InputError(f"{error.strerror}. Run this as the server's user.") from error
    finally:
        for request in requests.values():
            request.unlink(missing_ok=True)
    raise InputError("The server did not answer. Try again.")
