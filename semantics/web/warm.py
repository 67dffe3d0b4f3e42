"""Load the slow libraries and compile the kernels in the background, before anyone needs them."""

import threading
from functools import cache

_DELAY = 2  # seconds; lets the first screen finish drawing


@cache
def start() -> None:
    timer = threading.Timer(_DELAY, _rehearse)
    timer.daemon = True
    timer.start()


def _rehearse() -> None:
    import semantics
    from semantics.plots.basic import bars

    bars(["word"], [1], "").to_json()
    corpus = semantics.sample_corpus("lee")
    space = semantics.build(corpus, "svd")
    for method in ("mds", "tsne"):
        semantics.word_map(space, space.words[:9], method)
    semantics.build(corpus, "skipgram", epochs=1)
