"""Run the benchmarks on a text file, and print one Markdown table.

    python -m benchmarks CORPUS [TOPIC ...]

A topic is a module of this folder with a function `run(corpus) -> list[Row]`. Each has a process of
its own, so that none gains or suffers from what another has loaded. Keep the machine idle.
"""

import argparse
import ast
import importlib
import os
import platform
import sys
import traceback
from pathlib import Path

from benchmarks.measure import Row, in_new_process
from semantics._fast.compiled import cores

HEADER = "| Job | Ours, s | Peer, s | Peer / ours | Target | Notes |\n|---|--:|--:|--:|---|---|"


def topics() -> list[str]:
    """Found without importing them, since some need packages that may be missing."""
    return [
        path.stem
        for path in sorted(Path(__file__).parent.glob("*.py"))
        for node in ast.parse(path.read_text("utf-8")).body
        if isinstance(node, ast.FunctionDef) and node.name == "run"
    ]


def line(row: Row) -> str:
    def figure(number: float) -> str:
        return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"

    compared = ["", ""]
    if row.peer is not None:
        compared = [figure(row.peer), f"{figure(row.peer / row.ours)}x" if row.ours else ""]
    cells = [row.job, figure(row.ours), *compared, row.target, row.note]
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def main() -> int:
    known = topics()
    parser = argparse.ArgumentParser("python -m benchmarks", description="Time Semantics Lab.")
    parser.add_argument("corpus", type=Path, help="a plain UTF-8 text file")
    parser.add_argument("topics", nargs="*", help=f"default: {', '.join(known)}")
    given = parser.parse_args()
    if not given.corpus.is_file():
        parser.error(f"{given.corpus} is not a file")
    if unknown := set(given.topics) - set(known):
        parser.error(f"no topic {', '.join(sorted(unknown))}; use {', '.join(known)}")

    machine = f"{platform.system()} {platform.machine()}, {cores()} of {os.cpu_count()} cores"
    print(
        f"{given.corpus.name}; {machine}; Python {platform.python_version()}\n\n{HEADER}",
        flush=True,
    )
    failed = []
    for topic in given.topics or known:
        try:
            run = importlib.import_module(f"benchmarks.{topic}").run
            for row in in_new_process(run, given.corpus.resolve()):
                print(line(row), flush=True)
        except Exception:  # the other topics are still worth their time
            traceback.print_exc()
            failed.append(topic)
    if failed:
        print(f"Failed: {', '.join(failed)}", file=sys.stderr)
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
