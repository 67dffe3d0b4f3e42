"""Train the language model that the app ships. See README.md in this folder for the command.

Each file has a blank line between articles. Every 200th article is held out for the perplexity.
"""

import argparse
import time
from pathlib import Path
from typing import Any

import numpy as np
from gensim.models import Word2Vec

from semantics import limits
from semantics.contextual.training import TrainingSettings, train, untrained
from semantics.corpus.corpus import Corpus
from semantics.corpus.tokens import TokenOptions

CBOW = {
    "vector_size": 192,
    "window": 5,
    "alpha": 0.05,
    "sample": 1e-4,
    "epochs": 2,
    "min_count": 10,
}
CHECKPOINT_SECONDS = 300


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", nargs="+", type=Path)
    parser.add_argument("--output", type=Path, default=Path(__file__).with_name("bilm.npz"))
    parser.add_argument("--epochs", type=float, default=1)
    parser.add_argument("--minutes", type=float, default=600)
    given = parser.parse_args()

    articles = [a for path in given.texts for a in path.read_text("utf-8").split("\n\n")]
    options = TokenOptions(punctuation=True)
    held_out = Corpus.from_texts(articles[199::200], options=options)
    del articles[199::200]
    corpus = Corpus.from_texts(articles, options=options)

    words = np.array(corpus.words, dtype=object)[corpus.ids]
    stretches = [words[i : i + 5_000].tolist() for i in range(0, len(words), 5_000)]
    start = untrained(corpus, vectors=Word2Vec(stretches, workers=2, **CBOW).wv)
    del words, stretches, articles
    saved = time.monotonic() - CHECKPOINT_SECONDS + 30

    def checkpoint(done: float, step: str, /, **live: Any) -> None:
        nonlocal saved
        if live and time.monotonic() - saved > CHECKPOINT_SECONDS:
            saved = time.monotonic()
            live["model"].save(given.output.with_suffix(".checkpoint.npz"))
            print(f"{done:.0%} {step}, loss {live['losses'][-1]:.3f}", flush=True)

    settings = TrainingSettings(epochs=given.epochs, minutes=given.minutes)
    model = train(start, corpus, settings, checkpoint)
    sentences = [
        held_out.tokens(i)[: limits.SENTENCE_TOKENS] for i in range(len(held_out.sentences))
    ]
    model.recipe |= {
        "texts": [path.name for path in given.texts],
        "corpus_tokens": len(corpus.ids),
        "starting_vectors": CBOW,
        "held_out_tokens": sum(map(len, sentences)),
        "perplexity": model.perplexity(sentences)._asdict(),
    }
    model.save(given.output)
    print(model.recipe)


if __name__ == "__main__":
    main()
