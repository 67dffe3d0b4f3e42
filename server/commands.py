"""The commands that need the app: start it, or list and cancel a running server's `jobs`."""

import argparse

from semantics.cli import add_flags, given_flags
from server import desk, launch
from server.hosting import FOR_A_CLASS, Hosting, hosting


def run(arguments: list[str]) -> None:
    if arguments[:1] == ["jobs"]:
        _jobs(_jobs_parser().parse_args(arguments[1:]))
    else:
        asked = _app_parser().parse_args(arguments)
        settings = given_flags(asked, Hosting)
        launch.serve(asked.host, asked.port, asked.allow_host, settings, not asked.no_browser)


def _app_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "semantics",
        description="Start Semantics Lab. See also: semantics build --help, semantics jobs --help",
    )
    add = parser.add_argument
    add("--port", type=int, help="Default: the first free one from 8501.")
    add("--no-browser", action="store_true", help="Do not open a browser.")
    add("--host", default="127.0.0.1", help="Default: this machine only. 0.0.0.0 serves a class.")
    add(
        "--allow-host",
        action="append",
        default=[],
        metavar="NAME",
        help="A name in visitors' addresses, such as a proxy's. No others are then accepted.",
    )
    add_flags(parser, "hosting", Hosting, FOR_A_CLASS)
    return parser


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
    rows = desk.cancel(folder, asked.cancel) if asked.cancel else desk.listing(folder)
    if not rows:
        return print(f"No jobs, for the data folder {folder}.")
    if asked.cancel:
        print("Canceled:")
    print("Job       Visitor   State    Seconds     MB  Done  Work")
    layout = "{id}  {visitor}  {state:8}{seconds:8,.0f}{megabytes:7,.0f}{done:6.0%}  {label!r}"
    print(*(layout.format(**row) for row in rows), sep="\n")
