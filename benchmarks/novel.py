"""One user alone, once the server is warm: a novel from its upload to a word's neighbors.

The novel is the first 700 kB of the corpus. Times are of the server, without a browser's drawing.
"""

import asyncio
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.driver import Server
from benchmarks.measure import Row, opening
from benchmarks.visitor import tab

STEPS = ("upload and build", "neighbors")


def run(corpus: Path) -> list[Row]:
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server:
        text = opening(corpus, Path(folder)).read_text("utf-8")
        first, *later = [asyncio.run(_visit(server.url, f"{text} {n}", not n)) for n in range(4)]
    steps = ", ".join(f"{n} {s:.2f} s" for n, s in zip(STEPS, np.median(later, 0), strict=True))
    note = f"median of three: {steps}; the first after starting took {sum(first):.2f} s"
    seconds = float(np.median(np.sum(later, 1)))
    return [Row("A novel from upload to neighbors", seconds, None, "about 2 s", note)]


async def _visit(url: str, text: str, cold: bool) -> list[float]:
    async with tab(url) as t:
        await t.open("corpus")
        await asyncio.sleep(10 if cold else 2)
        ends = [time.perf_counter()]
        await t.upload("novel.txt", text.encode())
        while t.busy and not t.shows("Topical"):  # the rest of the findings are not waited for
            await t.settle(time.monotonic() + 0.01)
        ends.append(time.perf_counter())
        await t.open("neighbors")
        while t.busy and "Nearest to" not in t.text:
            await t.settle(time.monotonic() + 0.01)
        ends.append(time.perf_counter())
        assert "Nearest to" in t.text and not t.problems, t.problems or t.text
        return np.diff(ends).tolist()
