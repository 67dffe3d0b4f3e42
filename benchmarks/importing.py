"""Reading and writing a file of GloVe's size, 400,000 words by 100, against gensim."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors

import semantics
from benchmarks.measure import Row, timed

WORDS, DIMENSIONS = 400_000, 100


def run(corpus: Path) -> list[Row]:
    """The vectors are random, with five decimals as in GloVe's files, so `corpus` is not used."""
    values = np.random.default_rng(0).normal(0, 0.5, (WORDS, DIMENSIONS)).round(5).astype("f4")
    space, rows = semantics.Space([f"word{i}" for i in range(WORDS)], values), []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "vectors")
        # gensim reads a file with no header twice, so text with a header is the harder comparison.
        for format, label, target in [
            ("word2vec", "text", "2x gensim"),
            ("word2vec-binary", "binary", ""),
        ]:
            binary = label == "binary"
            writing, _ = timed(partial(semantics.write_vectors, space, path, format))
            ours, read = timed(partial(semantics.read_vectors, path))
            peer, theirs = timed(partial(KeyedVectors.load_word2vec_format, path, binary=binary))
            assert read.words == theirs.index_to_key == space.words
            assert np.array_equal(read.vectors, values) and np.array_equal(theirs.vectors, values)
            size = f"{path.stat().st_size / 1e6:.0f} MB"
            rows.append(Row(f"Import 400,000 x 100, {label}", ours, peer, target, size))
            peer, _ = timed(partial(theirs.save_word2vec_format, str(path), binary=binary))
            rows.append(Row(f"Export 400,000 x 100, {label}", writing, peer))
    return rows
