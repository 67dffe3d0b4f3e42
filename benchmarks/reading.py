"""Reading files: one large text, a table of a million rows and many small files."""

import csv
import io
from pathlib import Path

import pandas as pd

from benchmarks.measure import Row, timed
from semantics import Corpus, File, read_corpus
from semantics.files.reading import ReadOptions, read_documents


def run(corpus: Path) -> list[Row]:
    def read(*sources: Path | File) -> int:
        return len(read_documents(list(sources), ReadOptions()).documents.metadata())

    read(File("warm.txt", "Loads chardet’s tables.".encode()))
    seconds, documents = timed(lambda: read(corpus))
    job = f"Decode and split {corpus.stat().st_size / 1e6:.0f} MB of text"
    rows = [Row(job, seconds, target="under 0.3 s for 35 MB", note=f"{documents:,} documents")]

    lines = [line for line in corpus.read_text("utf-8").split("\n") if len(line) > 40]
    table = io.StringIO()
    cells = ((i, 1990 + i % 30, lines[i % len(lines)][:80]) for i in range(1_000_000))
    csv.writer(table).writerows([("id", "year", "text"), *cells])
    data = table.getvalue().encode()

    def plain() -> Corpus:
        return Corpus.from_texts(pd.read_csv(io.BytesIO(data))["text"].fillna("").tolist())

    read_corpus(File("warm.csv", data[: data.index(b"\n", 2_000_000)]))  # loads what both use
    seconds, peer = timed(lambda: read_corpus(File("table.csv", data)))[0], timed(plain)[0]
    note = f"{len(data) / 1e6:.0f} MB; the peer is pandas.read_csv plus Corpus.from_texts"
    rows.append(Row("A CSV of a million rows to a corpus", seconds, peer, "0.67x or more", note))

    files = [File(f"{i}.txt", lines[i % len(lines)].encode()) for i in range(50_000)]
    rows.append(Row("Read 50,000 small files", timed(lambda: read(*files))[0]))
    return rows
