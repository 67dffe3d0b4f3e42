"""Raw text to SVD vectors, against a plain script and against hyperhyper.

All three get 100 dimensions, a window of 5, a minimum count of 5, context smoothing of 0.75 and a
singular-value exponent of 0.5. Imports and compiling are left out on every side.
"""

import re
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import hyperhyper  # pip install -r benchmarks/requirements.txt
import numpy as np
from gensim.models import KeyedVectors
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

import semantics
from benchmarks.measure import Row, timed
from benchmarks.scores import compared, score

DIMENSIONS, WINDOW, MIN_COUNT = 100, 5, 5
SAME = {
    "dimensions": DIMENSIONS,
    "window": WINDOW,
    "distance": "linear",
    "min_count": MIN_COUNT,
    "exponent": 0.5,
    "emphasis": 0,
}


def run(corpus: Path) -> list[Row]:
    def ours(**settings: Any) -> Any:
        return semantics.build(semantics.read_corpus(corpus), "svd", **settings)

    semantics.build(semantics.read_corpus(corpus), "svd")
    seconds, space = timed(lambda: ours(**SAME))
    quality, rows = score(space.to_gensim()), []
    for label, work, target in [("a plain script", plain, "4x"), ("hyperhyper", hyper, "8x")]:
        peer, vectors = timed(lambda work=work: work(corpus))  # type: ignore[misc]
        note = compared(quality, score(vectors))
        rows.append(Row(f"Text to SVD vectors, against {label}", seconds, peer, target, note))

    seconds, space = timed(ours)
    target, note = ".69 / .25 / .39 on 6M words", str(score(space.to_gensim()))
    rows.append(Row("Text to SVD vectors, our defaults", seconds, None, target, note))
    again, _ = timed(lambda: semantics.build(space.corpus, "ppmi"))
    return [*rows, Row("PPMI from the same corpus, reusing its counts", again)]


def plain(corpus: Path) -> KeyedVectors:
    """What a capable student would write with re, SciPy and scikit-learn."""
    lines = [re.findall(r"\w+", line) for line in corpus.read_text("utf-8").lower().split("\n")]
    counts = Counter(word for line in lines for word in line)
    words = [word for word, count in counts.most_common() if count >= MIN_COUNT]
    index = {word: i for i, word in enumerate(words)}
    kept = [[index[word] for word in line if word in index] for line in lines]
    ids = np.fromiter((i for line in kept for i in line), np.int32)
    line_of = np.repeat(np.arange(len(kept)), [len(line) for line in kept])

    table = sparse.csr_array((len(words), len(words)), dtype=np.float32)
    for d in range(1, WINDOW + 1):
        near = line_of[d:] == line_of[:-d]
        weights = np.full(near.sum(), (WINDOW - d + 1) / WINDOW, np.float32)
        table += sparse.csr_array((weights, (ids[:-d][near], ids[d:][near])), table.shape)
    table = (table + table.T).tocoo()

    rows, columns = table.sum(axis=1), table.sum(axis=0) ** 0.75
    pmi = np.log(table.data * columns.sum() / (rows[table.row] * columns[table.col]))
    ppmi = sparse.csr_array((np.maximum(pmi, 0), (table.row, table.col)), table.shape)
    ppmi.eliminate_zeros()
    u, s, _ = randomized_svd(ppmi, DIMENSIONS, random_state=0)
    vectors = KeyedVectors(DIMENSIONS)
    vectors.add_vectors(words, u * s**0.5)
    return vectors


def hyper(corpus: Path) -> KeyedVectors:
    with tempfile.TemporaryDirectory() as folder:
        text = hyperhyper.Corpus.from_file(corpus, no_below=MIN_COUNT)
        bunch = hyperhyper.Bunch(Path(folder) / "bunch", text)
        vectors = bunch.svd(
            dim=DIMENSIONS, eig=0.5, window=WINDOW, keyed_vectors=True, evaluate=False
        )
    words = sorted(vectors.index_to_key, key=lambda word: -text.counts[text.vocab.token2id[word]])
    by_frequency = KeyedVectors(DIMENSIONS)
    by_frequency.add_vectors(words, vectors[words])
    return by_frequency
