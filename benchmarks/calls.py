"""The calls of the API, and the commands, on the corpus and on a novel's length of it."""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import semantics as s
from benchmarks.measure import Row, dated, opening, timed


class Times(dict[str, float]):
    def __call__(self, work: Callable[..., Any], *args: Any, **keywords: Any) -> Any:
        words = [arg for arg in args if isinstance(arg, str)]
        job = " ".join([work.__name__, *words, *keywords])
        self[job], result = timed(lambda: work(*args, **keywords))
        return result


def run(corpus: Path) -> list[Row]:
    with tempfile.TemporaryDirectory() as name:
        novel = opening(corpus, folder := Path(name))
        _calls(novel, folder)  # imports and compiles
        small, large = (_calls(p, folder) | _commands(p, folder) for p in (novel, corpus))
    return [Row(job, large[job], note=f"{small[job]:.2f} s on a novel") for job in large]


def _calls(path: Path, folder: Path) -> Times:
    time = Times()
    corpus = dated(time(s.read_corpus, path))
    time(s.read_corpus, path, lemmas=True, drop_speakers=True)
    methods = "counts", "tfidf", "lsa", "ppmi", "cbow", "skipgram", "glove", "adapted", "svd"
    models = {method: time(s.build, corpus, method) for method in methods}
    space = models["svd"]
    time(s.unlike_base, models["adapted"])
    time(s.neighbor_overlap, {name: models[name] for name in ("svd", "skipgram")})

    time(space.neighbors, "house")
    time(space.analogy, "he", "his", "they")
    time(s.concordance, corpus, "hous*")
    time(s.shared_contexts, space, "house", "room")
    time(s.word_atlas, space)
    time(s.word_map, space, s.top_words(space, 200))
    time(s.cluster_words, space, s.top_words(space, 2_000), 9)
    time(s.word_senses, space, "house")
    time(s.brown_clusters, corpus, 50, words=4_000)
    for benchmark in "simlex999", "google", "spelling":
        time(s.evaluate, space, benchmark)
    time(s.weat, s.ready_made(), ["he", "man"], ["she", "woman"], ["war", "gun"], ["art", "song"])

    vectors = time(s.document_vectors, corpus)
    time(s.document_map, vectors)
    time(s.cluster_documents, vectors, 8)
    time(s.sharing_documents, corpus)
    time(s.search_passages, corpus, "an old house", space)
    time(s.search_passages, corpus, "an old house", space, size=100, overlap=20, ranking="all")
    questions = {f"What about the {word}?": f"the {word}" for word in s.top_words(space, 50)}
    time(s.evaluate_search, corpus, questions, space, size=100)
    time(s.trend, corpus, "hous*", over="year", by="group")
    time(s.predict_documents, corpus, "group", space)
    time(s.group_frequencies, corpus, ["house"], "group")
    time(s.compare_groups, corpus, "house", by="group")
    time(s.distinctive_words, corpus, "late", "group")
    periods = time(s.split_periods, corpus, "year", 2)
    time(s.word_change, *periods.values())
    time(s.contextual_senses, s.load_encoder(), corpus, "house")

    time(space.save, folder / "a.semantics", corpus=True)
    time(s.load, folder / "a.semantics")
    time(s.write_vectors, space, folder / "a.bin", "word2vec-binary")
    time(s.read_vectors, folder / "a.bin")
    documents = time(s.document_space, s.document_vectors(corpus, "lsa"), corpus)
    time(s.write_vectors, documents, folder / "a.parquet", metadata=True)
    return time


def _commands(path: Path, folder: Path) -> dict[str, float]:
    def seconds(*arguments: object) -> float:
        line = [sys.executable, "-m", "semantics.cli", *map(str, arguments)]
        return timed(lambda: subprocess.run(line, check=True, capture_output=True))[0]

    times = {f"`semantics {word}`": seconds(word) for word in ("--help", "jobs")}
    for flags in "--method svd", "--method adapted", "--lemmas --with-text":
        out = folder / "b.semantics"
        times[f"`semantics build {flags}`"] = seconds("build", path, *flags.split(), "--out", out)
    times["`semantics import`"] = seconds("import", folder / "a.parquet", "--out", out)
    return times
