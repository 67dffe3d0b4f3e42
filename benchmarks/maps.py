"""t-SNE of a model's top words, against openTSNE's defaults with Barnes-Hut on as many threads."""

from pathlib import Path

import openTSNE  # pip install -r benchmarks/requirements.txt
from sklearn.manifold import trustworthiness

import semantics
from benchmarks.measure import Row, timed
from semantics._fast.compiled import cores
from semantics.analysis.maps.projection import project


def run(corpus: Path) -> list[Row]:
    space, rows = semantics.build(semantics.read_corpus(corpus), "svd", dimensions=100), []

    def peer(vectors):
        tsne = openTSNE.TSNE(negative_gradient_method="bh", n_jobs=cores(), random_state=0)
        return tsne.fit(vectors)

    for n in (100, 1_000, 5_000):  # the first is a warm-up
        vectors = space.unit(range(min(n, len(space.words))))
        ours, mine = timed(lambda vectors=vectors: project(vectors, "tsne").points)
        theirs, other = timed(lambda vectors=vectors: peer(vectors))
        mine, other = (trustworthiness(vectors, points) for points in (mine, other))
        note = f"trustworthiness {mine:.4f} against {other:.4f}"
        rows.append(Row(f"t-SNE of {len(vectors):,} words", ours, theirs, "2x", note))
    return rows[1:]
