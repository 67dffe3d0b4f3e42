"""Preparing a text, and finding a word's lines in it."""

from pathlib import Path

from benchmarks.measure import Row, timed
from semantics import Corpus, File, concordance, read_corpus


def run(corpus: Path) -> list[Row]:
    read_corpus(File("warm.txt", b"This loads the detector and the compiled loops."))
    seconds, plain = timed(lambda: read_corpus(corpus))
    rows = [Row(f"Read {len(plain.ids) / 1e6:.1f}M words of plain text", seconds)]
    seconds, lemmas = timed(lambda: read_corpus(corpus, lemmas=True))
    note = f"{len(plain.words):,} distinct words become {len(lemmas.words):,}"
    rows.append(Row("The same with lemmas", seconds, note=note))
    seconds, _ = timed(lambda: read_corpus(corpus, drop_speakers=True, drop_lines=["*a*b*c*!"]))
    rows.append(Row("The same without speaker labels and lines like a pattern", seconds))
    seconds, _ = timed(lambda: concordance(plain, "govern*", order="left"))
    rows.append(Row("Twenty lines of a concordance", seconds))
    long = Corpus.from_texts(["the bank of a river " * 20_000])
    seconds, _ = timed(lambda: concordance(long, "bank", 400))
    rows.append(Row("400 lines from one sentence of 100,000 words", seconds))
    return rows
