"""t-SNE of a whole vocabulary beside openTSNE and UMAP, and how it grows to 100,000 words.

Quality is the share of each word's ten nearest by cosine that are also nearest on the map, found
by scikit-learn for 2,000 words. Every side has compiled its code before it is timed.
"""

import tempfile
from pathlib import Path

import numpy as np
from sklearn.neighbors import NearestNeighbors

import semantics
from benchmarks.measure import Row, in_new_process, timed
from semantics._fast.compiled import cores


def run(corpus: Path) -> list[Row]:
    text = semantics.read_corpus(corpus)
    large = semantics.build(text, "svd", dimensions=100, min_count=1, max_words=100_000)
    ready = semantics.ready_made()
    mapped = semantics.Space(ready.words[:32_000], ready.vectors[:32_000])
    return [*beside_peers(mapped), *growth(large)]


def beside_peers(space: semantics.Space) -> list[Row]:
    import openTSNE  # pip install -r benchmarks/requirements.txt
    import umap

    peers = {
        "openTSNE": (openTSNE.TSNE(metric="cosine", n_jobs=cores()).fit, "5x", 200),
        "UMAP": (umap.UMAP(metric="cosine", n_jobs=cores()).fit_transform, "", 4_200),
    }
    ours, mine, _ = _ours(space)
    rows = []
    for name, (fit, target, rehearsal) in peers.items():
        fit(space.vectors[:rehearsal])  # UMAP takes another path under 4,096 rows
        seconds, points = timed(lambda fit=fit: np.asarray(fit(space.vectors)))
        note = f"keeps {mine:.1%} against {_kept(space.vectors, points):.1%}"
        rows.append(Row(f"Map {len(space.words):,} words; {name}", ours, seconds, target, note))
    return rows


def growth(space: semantics.Space) -> list[Row]:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for n, target in {5_000: "1 s", 32_000: "", 100_000: "4.5 times the above, 2 GB"}.items():
            path = Path(folder) / "part.semantics"
            semantics.Space(space.words[:n], space.vectors[:n]).save(path)
            seconds, kept, megabytes = in_new_process(_from_file, path)
            job = f"Map {len(space.words[:n]):,} words of an SVD model"
            rows.append(Row(job, seconds, None, target, f"keeps {kept:.1%}; {megabytes:,.0f} MB"))
    return rows


def _from_file(path: Path) -> tuple[float, float, float]:
    return _ours(semantics.load(path))


def _ours(space: semantics.Space) -> tuple[float, float, float]:
    """Seconds for the whole atlas, with its regions; neighbors kept; and peak memory on Linux."""
    semantics.word_atlas(space, space.words[:50])
    space.extras.clear()
    seconds, table = timed(lambda: semantics.word_atlas(space))
    status = Path("/proc/self/status")  # unlike getrusage, it does not count the parent's memory
    peak = status.read_text().split("VmHWM:")[1].split()[0] if status.exists() else "nan"
    vectors = space.vectors[[space.index[word] for word in table["word"]]]
    return seconds, _kept(vectors, table[["x", "y"]].to_numpy()), float(peak) / 1_000


def _kept(vectors: np.ndarray, points: np.ndarray) -> float:
    sample = np.random.default_rng(0).permutation(len(points))[:2_000]
    true, shown = (
        NearestNeighbors(n_neighbors=11, metric=metric).fit(rows).kneighbors(rows[sample])[1]
        for rows, metric in ((vectors, "cosine"), (points, "euclidean"))
    )
    shared = [len(set(a) & set(b) - {i}) for i, a, b in zip(sample, true, shown, strict=True)]
    return float(np.mean(shared)) / 10
