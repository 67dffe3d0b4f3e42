"""Skip-gram and CBOW against gensim, with its default settings, the same tokens and threads.

Both sides start from tokens in memory. Compiling is paid once a machine, so it is left out.
"""

from functools import partial
from pathlib import Path

from gensim.models import Word2Vec

import semantics
from benchmarks.measure import Row, timed
from benchmarks.scores import compared, score
from semantics._fast.compiled import cores

GENSIM_DEFAULTS = {
    "dimensions": 100,
    "window": 5,
    "distance": "linear",
    "min_count": 5,
    "subsample": 1e-3,
    "epochs": 5,
    "negatives": 5,
    "learning_rate": 0.025,
    "vectors": "word",
}


def run(corpus: Path) -> list[Row]:
    text = semantics.read_corpus(corpus)
    sentences = [text.tokens(i) for i in range(len(text.sentences))]
    semantics.build(semantics.sample_corpus("lee"), "skipgram", epochs=1)
    rows = []
    for method, label, target in [("skipgram", "Skip-gram", "8x"), ("cbow", "CBOW", "5x")]:
        ours, space = timed(partial(semantics.build, text, method, **GENSIM_DEFAULTS))
        peer, model = timed(partial(Word2Vec, sentences, sg=method == "skipgram", workers=cores()))
        note = compared(score(space.to_gensim()), score(model.wv))
        rows.append(Row(f"{label} against gensim", ours, peer, target, note))
    for method, label in [("skipgram", "Skip-gram"), ("cbow", "CBOW")]:
        ours, space = timed(partial(semantics.build, text, method))
        target = "WordSim .66, Google .31 on 6M words" if method == "skipgram" else ""
        rows.append(
            Row(f"{label}, our defaults", ours, None, target, str(score(space.to_gensim())))
        )
    return rows
