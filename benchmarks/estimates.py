"""What `estimate` predicts of a build's time and peak memory, beside what the build takes."""

import threading
from functools import partial
from pathlib import Path
from typing import Any

import psutil

import semantics
from benchmarks.measure import Row, in_new_process, timed
from semantics._fast.release import release_memory
from semantics.models.methods import estimate

BUILDS = [
    ("ppmi", {"window": 10}),
    ("svd", {}),
    ("lsa", {"contexts": "sentences"}),
    ("adapted", {}),
    ("skipgram", {"epochs": 2}),
    ("skipgram", {"epochs": 1, "dimensions": 500, "threads": 64}),
    ("cbow", {"epochs": 2}),
    ("cbow", {"epochs": 1, "engine": "gensim"}),
    ("fasttext", {"epochs": 1}),
    ("glove", {"epochs": 3}),
]


def run(corpus: Path) -> list[Row]:
    return [in_new_process(_measure, corpus, method, settings) for method, settings in BUILDS]


def _measure(corpus: Path, method: str, settings: dict[str, Any]) -> Row:
    text, process, done = semantics.read_corpus(corpus), psutil.Process(), threading.Event()
    semantics.build(semantics.sample_corpus("lee"), method, **settings)  # loads the machine code
    release_memory()
    sizes = [process.memory_info().rss]

    def watch() -> None:
        while not done.wait(0.02):
            sizes.append(process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    seconds, _ = timed(partial(semantics.build, text, method, **settings))
    done.set()
    guess, peak = estimate(text, method, **settings), max(sizes) - sizes[0]
    note = (
        f"estimated {guess.seconds:.1f} s; {peak / 1e6:,.0f} MB, estimated {guess.bytes / 1e6:,.0f}"
    )
    return Row(f"{method} {settings or ''}", seconds, target="within 2x", note=note)
