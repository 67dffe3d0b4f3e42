"""GloVe against Stanford's C code, with the same tokens, settings and threads.

Build github.com/stanfordnlp/GloVe outside this project, and set GLOVE_BUILD to its `build` folder.
Without that, only our side runs. Both go from tokens to vectors; compiling is left out.
"""

import os
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from gensim.models import KeyedVectors

import semantics
from benchmarks.measure import Row, timed
from benchmarks.scores import compared, score
from semantics._fast.compiled import cores

SAME = {
    "dimensions": 100,
    "window": 10,
    "distance": "harmonic",
    "min_count": 5,
    "subsample": 0,
    "epochs": 15,
    "x_max": 10,
    "zeros": 0,
    "learning_rate": 0.05,
    "vectors": "sum",
}


def run(corpus: Path) -> list[Row]:
    text = semantics.read_corpus(corpus)
    semantics.build(semantics.sample_corpus("lee"), "glove", epochs=1)
    ours, space = timed(partial(semantics.build, text, "glove", **SAME))
    quality = score(space.to_gensim())
    if folder := os.environ.get("GLOVE_BUILD"):
        peer, vectors = stanford(text, Path(folder).resolve())
        same = Row("GloVe against Stanford's", ours, peer, "5x", compared(quality, score(vectors)))
    else:
        same = Row("GloVe at Stanford's settings", ours, None, "", f"{quality}; no GLOVE_BUILD")
    ours, space = timed(partial(semantics.build, text, "glove"))
    note = str(score(space.to_gensim()))
    return [same, Row("GloVe, our defaults", ours, None, "WordSim .55 on 6M words", note)]


def stanford(text: semantics.Corpus, programs: Path) -> tuple[float, KeyedVectors]:
    training = (
        f"-input-file shuffled -vocab-file vocabulary -save-file vectors -threads {cores()} "
        "-vector-size {dimensions} -iter {epochs} -x-max {x_max} -eta {learning_rate} -seed 1"
    )
    steps = [  # program, flags, input, output
        ("vocab_count", "-min-count {min_count}", "text", "vocabulary"),
        ("cooccur", "-vocab-file vocabulary -window-size {window} -memory 2", "text", "counts"),
        ("shuffle", "-memory 2 -seed 1", "counts", "shuffled"),
        ("glove", training, "text", "log"),
    ]
    with tempfile.TemporaryDirectory() as name:
        folder, seconds = Path(name), 0.0
        lines = (" ".join(text.tokens(i)) for i in range(len(text.sentences)))
        (folder / "text").write_text("\n".join(lines), "utf-8")
        for program, flags, source, target in steps:
            command = [programs / program, *flags.format(**SAME).split()]
            with (folder / source).open("rb") as stdin, (folder / target).open("wb") as stdout:
                files = {"stdin": stdin, "stdout": stdout, "stderr": subprocess.DEVNULL}
                seconds += timed(partial(subprocess.run, command, cwd=folder, check=True, **files))[
                    0
                ]
        return seconds, KeyedVectors.load_word2vec_format(folder / "vectors.txt", no_header=True)
