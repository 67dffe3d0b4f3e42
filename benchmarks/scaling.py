"""Ten times the text: the time and peak memory from a file to vectors, with the same settings.

The long text is the corpus ten times over, which keeps its vocabulary; so the minimum count is ten
times as high. For a long text that has a larger vocabulary too, name one:

    python -m benchmarks.scaling SHORT LONG
"""

import resource
import sys
import tempfile
from pathlib import Path
from typing import Any

import semantics
from benchmarks.measure import Row, in_new_process, timed

TARGET = "at most 12x the time, under 4 GB"


def run(corpus: Path) -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        long = Path(folder) / "long.txt"
        long.write_bytes((corpus.read_bytes() + b"\n") * 10)
        return compare(corpus, long, repeats=10)


def compare(short: Path, long: Path, repeats: int | None = None) -> list[Row]:
    """If `long` is not known to repeat `short`, each gets the default settings for its size."""
    rows = []
    for method in ("svd", "skipgram"):
        seconds, _, words, used = in_new_process(_build, short, method, {})
        settings = used | {"min_count": used["min_count"] * repeats} if repeats else {}
        longer, peak, more_words, _ = in_new_process(_build, long, method, settings)
        note = (
            f"{longer / seconds:.1f}x the {seconds:.1f} s for {words:,} words; peak {peak:.1f} GB"
        )
        rows.append(Row(f"{more_words:,} words to {method} vectors", longer, None, TARGET, note))
    return rows


def _build(path: Path, method: str, settings: dict[str, Any]) -> tuple[float, float, int, Any]:
    semantics.build(semantics.sample_corpus("lee"), method)  # imports and compiled code
    seconds, space = timed(lambda: semantics.build(semantics.read_corpus(path), method, **settings))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    peak_bytes = peak if sys.platform == "darwin" else 1024 * peak
    return seconds, peak_bytes / 1e9, len(space.corpus.ids), space.recipe["settings"]


if __name__ == "__main__":
    for row in compare(Path(sys.argv[1]), Path(sys.argv[2])):
        print(f"{row.job}: {row.ours:.1f} s, {row.note}")
