"""A class of 100 on one real server, on loopback, with the bounds for a class, for 20 minutes.

    python -m benchmarks.classroom CORPUS [--visitors N] [--minutes N] [--pause S] [--novel FILE]

- Two ask for the largest skip-gram on CORPUS, halve its epochs until it is accepted, and repeat.
- One uploads a workbook of 1 MB whose cells hold 6 GB of text, every minute.
- One uploads a small text every 15 s. Its time to the finished page bounds a small job's wait.
- Three in ten upload a novel and build from it, all at the same moment, once in each quarter.
- Everyone else, and those 30 in between, makes a query every 10 s, always with a new word: half
  ask for neighbors with lines of the text (a job), three in ten an analogy, one colors the atlas,
  and one maps a list (a job). Nothing is cached on their side, so the atlas is sent each time.

A query's time runs from the message that a browser would send until the page and its jobs end.
Memory is the resident size of the server and all its workers, with libraries' files counted once.
The class comes 30 s after the teacher has opened each page.
"""

import argparse
import asyncio
import io
import random
import tempfile
import time
import zipfile
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import psutil

import semantics
from benchmarks.driver import Server
from benchmarks.measure import Row
from benchmarks.visitor import Tab, tab
from server.hosting import FOR_A_CLASS, MB

QUERIES = {  # name: its share in ten, its page, and the query for a word and ten others
    "neighbors": (5, "neighbors", {"word": "{word}"}),
    "analogy": (3, "analogies", {"c": "{word}"}),
    "atlas": (1, "map", {"color": "similarity", "like": "{word}"}),
    "groups": (1, "map", {"view": "Word lists", "groups": "one: {word}\nothers: {others}"}),
}
LARGEST = {"corpus": "class.corpus", "method": "Skip-gram", "dimensions": 1000, "window": 50}


@dataclass
class Lesson:
    server: Server
    words: list[str]
    novel: bytes
    length: float  # seconds
    pause: float  # seconds between one visitor's queries
    start: float = field(default_factory=time.monotonic)
    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    errors: list[str] = field(default_factory=list)
    memory: list[float] = field(default_factory=list)  # MB, five times a second
    refusals: int = 0
    long_seconds: float = 0  # for which a long build was under way, summed over both visitors

    @property
    def now(self) -> float:
        return time.monotonic() - self.start

    async def timed(self, name: str, t: Tab, step: Awaitable[None], expected: str = "") -> None:
        started = self.now
        await step
        await t.settle()
        self.seconds[name].append(self.now - started)
        self.errors += t.problems or [f"{name}: no “{expected}”"] * (not t.shows(expected))

    async def browse(self, t: Tab, draw: random.Random, until: float | None = None) -> None:
        due = self.now + draw.uniform(0, self.pause)
        while due < (until or self.length):
            await asyncio.sleep(due - self.now)
            [name] = draw.choices(list(QUERIES), [share for share, _, _ in QUERIES.values()])
            word, *others = draw.sample(self.words, 11)
            await self.timed(name, t, ask(t, name, word, others), word)
            due = max(due + self.pause + draw.uniform(-1, 1), self.now)

    async def read_novels(self, t: Tab, draw: random.Random) -> None:
        for quarter in range(4):
            await self.browse(t, draw, moment := (quarter + 0.3) * self.length / 4)
            await asyncio.sleep(moment - self.now)
            await open_upload_box(t)
            own = self.novel + f" {draw.random()}".encode()
            upload = t.upload(f"novel{quarter}.txt", own)
            await self.timed("novel upload to findings", t, upload, f"Map of novel{quarter}")
        await self.browse(t, draw)

    async def build_largest(self, t: Tab, draw: random.Random) -> None:
        epochs = 5_000
        while self.now < self.length:
            await t.open("models", **LARGEST, epochs=epochs, seed=draw.randrange(999))
            await t.click("Build Skip-gram")
            started, accepted = self.now, t.busy
            await t.settle(self.start + self.length)
            self.long_seconds += self.now - started
            if "may have" in t.text:  # refused, or ended for an overrun
                assert epochs > 1, t.problems
                self.refusals, epochs = self.refusals + 1, epochs // 2
                if accepted:
                    await t.click("Dismiss")
            else:
                assert accepted and not t.problems, t.problems

    async def bring_workbook(self, t: Tab, draw: random.Random) -> None:
        data = workbook()
        while self.now < self.length:
            await open_upload_box(t)
            await t.upload(f"{draw.random()}.xlsx", data)
            await t.settle()
            assert " MB" in " ".join(t.problems), "The workbook was not refused for its size."
            await t.click("Dismiss")
            await asyncio.sleep(min(60, self.length - self.now))

    async def bring_notes(self, t: Tab, draw: random.Random) -> None:
        while self.now < self.length:
            await open_upload_box(t)
            text = " ".join(draw.choices(self.words, k=500)).encode()
            await self.timed("small upload", t, t.upload("notes.txt", text), "notes")
            await t.open("report")  # so that the next upload arrives from another page
            await asyncio.sleep(min(15, self.length - self.now))

    async def attend(self, role: Callable[..., Awaitable[None]], number: int) -> None:
        async with tab(self.server.url) as t:
            await role(t, random.Random(number))

    async def watch_memory(self) -> None:
        server = psutil.Process(self.server.process.pid)
        while self.now < self.length:
            with suppress(psutil.NoSuchProcess):
                self.memory.append(resident(server) / MB)
            await asyncio.sleep(0.2)

    async def give(self, visitors: int) -> None:
        async with tab(self.server.url) as teacher:  # who opens each page before the class comes
            for name in QUERIES:
                await ask(teacher, name, self.words[0], self.words[1:11])
                await teacher.settle()
            for page in ("corpus", "models"):
                await teacher.open(page)
        await asyncio.sleep(30)
        self.start = time.monotonic()
        roles: list[Callable[..., Awaitable[None]]] = [self.build_largest] * 2
        roles += [self.bring_workbook, self.bring_notes, *[self.read_novels] * (visitors * 3 // 10)]
        roles += [self.browse] * (visitors - len(roles))
        people = [self.attend(role, number) for number, role in enumerate(roles)]
        ends = await asyncio.gather(*people, self.watch_memory(), return_exceptions=True)
        self.errors += [repr(error) for error in ends if error]


async def open_upload_box(t: Tab) -> None:
    await t.open("corpus", add="Files")
    if "file_uploader" not in dict(t.elements):  # a tab that is on this page already must click
        await t.click("Add a text")


async def ask(t: Tab, name: str, word: str, others: list[str]) -> None:
    _, page, query = QUERIES[name]
    filled = {key: text.format(word=word, others=", ".join(others)) for key, text in query.items()}
    await t.open(page, model="class", **filled)


def resident(server: psutil.Process) -> int:
    used = [process.memory_info() for process in [server, *server.children(recursive=True)]]
    shared = [getattr(one, "shared", 0) for one in used]
    return sum(one.rss for one in used) - sum(shared) + max(shared)


def workbook() -> bytes:
    """200,000 rows that share one string of 30,000 characters."""
    schema = "http://schemas.openxmlformats.org"
    main, links = f"{schema}/spreadsheetml/2006/main", f"{schema}/officeDocument/2006/relationships"
    rows = "".join(f'<row r="{n}"><c r="A{n}" t="s"><v>0</v></c></row>' for n in range(1, 200_001))

    def link(kind: str, target: str) -> str:
        one = f'<Relationship Id="r1" Type="{links}/{kind}" Target="{target}"/>'
        return f'<Relationships xmlns="{schema}/package/2006/relationships">{one}</Relationships>'

    parts = {
        "_rels/.rels": link("officeDocument", "xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": link("worksheet", "worksheets/sheet1.xml"),
        "xl/workbook.xml": f'<workbook xmlns="{main}" xmlns:r="{links}"><sheets>'
        '<sheet name="a" sheetId="1" r:id="r1"/></sheets></workbook>',
        "xl/sharedStrings.xml": f'<sst xmlns="{main}"><si><t>{"word " * 6_000}</t></si></sst>',
        "xl/worksheets/sheet1.xml": f'<worksheet xmlns="{main}">'
        f"<sheetData>{rows}</sheetData></worksheet>",
    }
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return packed.getvalue()


def prepare(path: Path, library: Path) -> tuple[list[str], bytes]:
    """Put a model in the library. Returns words to ask, and 120,000 words to stand for a novel."""
    corpus = semantics.read_corpus(path)
    space = semantics.build(corpus, "svd")
    space.save(library / "class.semantics", corpus=True)
    sentences = corpus.sentences[: np.searchsorted(corpus.sentence_starts, 120_000)].to_pylist()
    words = [
        word
        for word in space.words[200:10_000]
        if word.isalpha() and word.isascii() and word in space
    ]
    return words, " ".join(sentences).encode()


def run(
    corpus: Path,
    visitors: int = 100,
    minutes: float = 20,
    pause: float = 10,
    novel: Path | None = None,
) -> list[Row]:
    with tempfile.TemporaryDirectory() as data, tempfile.TemporaryDirectory() as library:
        words, text = prepare(corpus, Path(library))
        with Server(Path(data), library=library, **FOR_A_CLASS) as server:  # type: ignore[arg-type]
            text = novel.read_bytes() if novel else text
            lesson = Lesson(server, words, text, 60 * minutes, pause)
            asyncio.run(lesson.give(visitors))
    seconds, errors = lesson.seconds, lesson.errors
    pages = [name for name in QUERIES if seconds[name]]
    times = np.concatenate([[], *(seconds[page] for page in pages)])
    assert len(times) and seconds["small upload"] and seconds["novel upload to findings"], errors[
        :3
    ]
    quarters = np.array_split(lesson.memory, 4)
    notes = [
        f"{len(times):,} queries, {np.mean(times < 1):.1%} under 1 s",
        "medians: " + ", ".join(f"{page} {np.median(seconds[page]):.2f} s" for page in pages),
        "memory by quarter, median and peak: "
        + ", ".join(f"{np.median(part):,.0f} and {part.max():,.0f} MB" for part in quarters),
        "under 1 s: " + ", ".join(f"{p} {np.mean(np.less(seconds[p], 1)):.0%}" for p in pages),
        f"{lesson.refusals} builds refused or ended",
        f"long builds under way {lesson.long_seconds / 2 / lesson.length:.0%} of the time",
        f"{len(errors)} errors {' '.join(list(dict.fromkeys(errors))[:5])}".strip(),
    ]
    job = f"Class of {visitors} for {minutes:g} min, each asking every {pause:g} s"
    target = "under 1 s, no errors, level memory"
    slow = float(np.percentile(times, 95))
    rows = [Row(f"{job}: 95th percentile of a query", slow, None, target, "; ".join(notes))]
    for name, target in {
        "small upload": "under 5 s",
        "novel upload to findings": "",
    }.items():
        note = f"median {np.median(seconds[name]):.2f} s, of {len(seconds[name])}"
        rows.append(
            Row(f"{job}: slowest {name}, with its wait", max(seconds[name]), None, target, note)
        )
    return rows


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.classroom")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--visitors", type=int, default=100)
    parser.add_argument("--minutes", type=float, default=20)
    parser.add_argument("--pause", type=float, default=10, help="Seconds between one's queries.")
    parser.add_argument("--novel", type=Path, help="Default: the first 120,000 words of CORPUS.")
    print(*run(**vars(parser.parse_args())), sep="\n")
