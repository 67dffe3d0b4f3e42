"""Reading files: one large text, a table of a million rows and many small files."""

import csv
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.measure import Row, in_new_process, timed
from semantics import Corpus, File, read_corpus
from semantics.files.options import ReadOptions
from semantics.files.reading import read_documents


def first_read(table: Path, ours: bool) -> float:
    """The tokenizer, which both sides use, is loaded first. No file has been read before."""
    Corpus.from_texts([f"The cat sat on mat number {i} all day." for i in range(100_000)])
    if ours:
        return timed(lambda: read_corpus(table))[0]
    return timed(lambda: Corpus.from_texts(pd.read_csv(table)["text"].fillna("").tolist()))[0]


def run(corpus: Path) -> list[Row]:
    def read(*sources: Path | File) -> int:
        return len(read_documents(list(sources), ReadOptions()).documents.metadata())

    read(File("warm.txt", "Loads chardet’s tables.".encode()))
    seconds, documents = timed(lambda: read(corpus))
    job = f"Decode and split {corpus.stat().st_size / 1e6:.0f} MB of text"
    rows = [Row(job, seconds, target="under 0.3 s for 35 MB", note=f"{documents:,} documents")]

    lines = [line for line in corpus.read_text("utf-8").split("\n") if len(line) > 40]
    cells = ((i, 1990 + i % 30, lines[i % len(lines)][:80]) for i in range(1_000_000))
    with tempfile.TemporaryDirectory() as folder:
        with (table := Path(folder, "table.csv")).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("id", "year", "text"), *cells])
        seconds, peer = (in_new_process(first_read, table, ours) for ours in (True, False))
        note = f"{table.stat().st_size / 1e6:.0f} MB; against pandas.read_csv and Corpus.from_texts"
    rows.append(Row("A CSV of a million rows to a corpus", seconds, peer, "0.67x or more", note))

    files = [File(f"{i}.txt", lines[i % len(lines)].encode()) for i in range(50_000)]
    rows.append(Row("Read 50,000 small files", timed(lambda: read(*files))[0]))
    return rows
