"""The main calls of the API, and the commands, on a tiny corpus and on the given one."""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import semantics
from benchmarks.measure import Row, timed
from semantics.paths import DATA


def run(corpus: Path) -> list[Row]:
    tiny = DATA / "lessons" / "royals.txt"
    _times(tiny)  # imports and compiles
    small, large = _times(tiny), _times(corpus)
    return [Row(job, large[job], note=f"{small[job]:.3f} s on 300 words") for job in large]


def _times(path: Path) -> dict[str, float]:
    times: dict[str, float] = {}

    def time(job: str, work: Callable, *args, **settings):
        times[job], result = timed(lambda: work(*args, **settings))
        return result

    def command(*arguments: object) -> None:
        line = [sys.executable, "-m", "semantics.cli", *map(str, arguments)]
        subprocess.run(line, check=True, capture_output=True)

    corpus = time("read_corpus", semantics.read_corpus, path)
    methods = ("counts", "tfidf", "lsa", "cbow", "ppmi", "svd")
    space = [time(f"build {m}", semantics.build, corpus, m) for m in methods][-1]
    a, b, c = semantics.top_words(space, 3)
    time("neighbors", space.neighbors, a)
    time("analogy", space.analogy, a, b, c)
    time("similarity", space.similarity, a, b)
    time("concordance", semantics.concordance, corpus, a)
    time("shared_contexts", semantics.shared_contexts, space, a, b)
    time("word_map, 200 words", semantics.word_map, space, semantics.top_words(space, 200))
    time(
        "cluster_words, 2,000 words",
        semantics.cluster_words,
        space,
        semantics.top_words(space, 2_000),
        9,
    )
    time("word_senses", semantics.word_senses, space, a)
    for benchmark in ("simlex999", "google"):
        time(f"evaluate {benchmark}", semantics.evaluate, space, benchmark)
    time("document_vectors", semantics.document_vectors, corpus)
    time("search_passages", semantics.search_passages, corpus, f"{a} {b}", space)
    with tempfile.TemporaryDirectory() as folder:
        model, vectors = Path(folder, "a.semantics"), Path(folder, "a.bin")
        time("save, with text", space.save, model, corpus=True)
        time("load, with text", semantics.load, model)
        time("write_vectors", semantics.write_vectors, space, vectors, "word2vec-binary")
        time("read_vectors", semantics.read_vectors, vectors)
        time("`semantics --help`", command, "--help")
        time("`semantics build --method svd`", command, "build", path, "--out", model)
    return times
