"""A class on one server: 40 visitors, each making a query every 5 s, while two builds run.

The server is the real one, on loopback, with the bounds for a class. Of every ten visitors, five
look up neighbors, three ask analogies and two map the words around a word, always a new word. Two
more build skip-gram and SVD from their own copies of the corpus, over and over. A query's time runs
from the message that a browser would send to the end of the page. Memory is read on Linux only.

    python -m benchmarks.classroom CORPUS [SECONDS]
"""

import asyncio
import os
import random
import secrets
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

import semantics
from benchmarks.driver import Server
from benchmarks.measure import Row
from benchmarks.visitor import tab
from semantics.web.hosting import FOR_A_CLASS, MB, hosting, variable
from semantics.web.workspace import open_workspace

VISITORS, PAUSE, SECONDS = 40, 5, 240
NEIGHBORS = ("neighbors", "", "Word or phrase")  # page, address, the box that is typed in
ANALOGIES = ("analogies", "", "as C is to")
MAP = ("map", "&view=Around a word", "Word")
TASKS = [NEIGHBORS] * 5 + [ANALOGIES] * 3 + [MAP] * 2


@dataclass
class Lesson:
    server: Server
    words: list[str]
    end: float
    seconds: dict[str, list[float]] = field(default_factory=dict)  # of each query, by page
    errors: list[str] = field(default_factory=list)
    memory: list[float] = field(default_factory=list)  # MB, each second
    builds: int = 0

    @property
    def running(self) -> bool:
        return time.monotonic() < self.end

    async def browse(self, number: int) -> None:
        page, query, box = TASKS[number % len(TASKS)]
        draw, due = random.Random(number), time.monotonic() + PAUSE * number / VISITORS
        await asyncio.sleep(due - time.monotonic())
        async with tab(self.server.port, secrets.token_urlsafe(), page, f"model=class{query}") as t:
            await t.run()
            while (due := due + PAUSE) < self.end:
                await asyncio.sleep(due + draw.uniform(-1, 1) - time.monotonic())
                word = draw.choice(self.words)
                seconds = await t.run(t.find("text_input", box), string_value=word)
                self.seconds.setdefault(page, []).append(seconds)
                self.errors += t.problems or [f"{page} ignored {word}"] * (word not in t.text)

    async def build(self, cookie: str, query: str) -> None:
        async with tab(self.server.port, cookie, "models", query) as t:
            await t.run()
            while self.running:
                await t.run(
                    t.find("button", "Build " + query.rpartition("=")[2]), trigger_value=True
                )
                while t.polls and self.running:
                    await asyncio.sleep(0.5)
                    await t.run(fragment=t.polls)
                self.builds += not t.polls
                self.errors += t.problems

    async def watch_memory(self) -> None:
        status = Path(f"/proc/{self.server.process.pid}/statm")
        while self.running and status.exists():
            self.memory.append(int(status.read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / MB)
            await asyncio.sleep(1)

    async def give(self, builders: dict[str, str]) -> None:
        people = [*map(self.browse, range(VISITORS)), *map(self.build, builders, builders.values())]
        ends = await asyncio.gather(*people, self.watch_memory(), return_exceptions=True)
        self.errors += [repr(error) for error in ends if error]


def prepare(path: Path, folder: Path) -> tuple[list[str], dict[str, str]]:
    """A library model and two builders' workspaces. Returns words to ask, and cookie -> address."""
    corpus = semantics.read_corpus(path)
    space = semantics.build(corpus, "svd")
    (folder / "library").mkdir()
    space.save(folder / "library" / "class.semantics", corpus=True)
    os.environ[variable("data_dir")] = str(folder)
    hosting.cache_clear()
    builders = {}
    for method in ("Skip-gram", "SVD"):
        open_workspace(cookie := secrets.token_urlsafe()).add_corpus(corpus)
        builders[cookie] = f"corpus={corpus.name}&method={method}"
    del os.environ[variable("data_dir")]
    hosting.cache_clear()
    return [w for w in space.words[200:10_000] if w.isalpha() and w in space], builders


def run(corpus: Path, seconds: float = SECONDS) -> list[Row]:
    with tempfile.TemporaryDirectory() as name:
        words, builders = prepare(corpus, folder := Path(name))
        settings = FOR_A_CLASS | {"library": folder / "library", "disk_mb": 20_000}
        with Server(folder, **settings) as server:
            lesson = Lesson(server, words, time.monotonic() + seconds)
            asyncio.run(lesson.give(builders))
    times = np.concatenate([[], *lesson.seconds.values()])
    assert len(times), lesson.errors[:3]
    peaks = [f"{part.max(initial=0):,.0f}" for part in np.array_split(lesson.memory, 4)]
    medians = [f"{page} {np.median(each):.2f} s" for page, each in lesson.seconds.items()]
    note = (
        f"{len(times):,} queries, {np.mean(times < 1):.1%} under 1 s "
        f"(medians: {', '.join(medians)}); "
        f"{lesson.builds} builds finished; peak memory by quarter: {', '.join(peaks)} MB; "
        f"{len(lesson.errors)} errors {' '.join(lesson.errors[:3])}"
    )
    job = f"Class of {VISITORS} during two builds: 95th percentile of a query"
    target = "under 1 s, no errors, under 3 GB and level"
    return [Row(job, float(np.percentile(times, 95)), None, target, note.strip())]


if __name__ == "__main__":
    print(*run(Path(sys.argv[1]), *map(float, sys.argv[2:])))
