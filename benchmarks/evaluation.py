"""Analogies against gensim, and documents at scale.

`python -m benchmarks.evaluation FILE [MODEL]` ranks answer sentences instead, from a table with
the columns question, sentence and label (1 for an answer), such as TrecQA.
"""

import sys
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import semantics
from benchmarks.measure import Row, timed
from semantics.analysis.documents.search import index_passages, match_words
from semantics.analysis.evaluation.statistics import interval, resampled_means
from semantics.files.tables import read_table
from semantics.paths import gensim_data
from semantics.space import Space


def run(corpus: Path) -> list[Row]:
    text = semantics.read_corpus(corpus)
    space = semantics.build(text, "svd")
    semantics.evaluate(space, "google", vocabulary=2_000)  # compiles, if it has not yet
    ours, result = timed(lambda: semantics.evaluate(space, "google"))
    vectors = space.to_gensim()
    peer, theirs = timed(
        lambda: vectors.evaluate_word_analogies(gensim_data("questions-words.txt"))
    )
    note = f"accuracy {result.score:.4f}; gensim {theirs[0]:.4f}"
    rows = [Row("Google analogies, with ranks and intervals", ours, peer, "5x gensim", note)]

    documents = f"{len(text.metadata):,} documents"
    for method in ("tfidf", "lsa", "average"):
        seconds, found = timed(partial(semantics.document_vectors, text, method, space=space))
        rows.append(Row(f"Document vectors: {method}", seconds, note=documents))
    seconds, _ = timed(lambda: semantics.nearest_documents(found, int(found.usable[0])))
    rows.append(Row("Nearest documents", seconds, target="under 1 s", note=documents))
    seconds, index = timed(lambda: index_passages(text))
    rows.append(Row("Index passages", seconds, note=f"{len(text.sentences):,} sentences"))
    question = "How tall is the highest mountain in Africa?"
    seconds, _ = timed(lambda: semantics.search_passages(text, question, space, index=index))
    return [*rows, Row("Search passages", seconds, target="under 1 s")]


def answer_ranking(table: pd.DataFrame, space: Space | None) -> pd.DataFrame:
    """Average precision and reciprocal rank for each question with right and wrong candidates.

    Such files list the right answers first, so ties are broken at random, 20 times over.
    """
    corpus = semantics.Corpus.from_texts(table["sentence"].tolist())
    index, right = index_passages(corpus, "documents"), (table["label"] == "1").to_numpy()
    random, rows = np.random.default_rng(0), []
    for question, places in table.groupby("question", sort=False).indices.items():
        if 0 < right[places].sum() < len(places):
            scores = index.scores(match_words(corpus, question, space))[places]
            orders = [np.lexsort((random.random(len(places)), -scores)) for _ in range(20)]
            ranks = np.array([np.flatnonzero(right[places][order]) + 1 for order in orders])
            precisions = np.arange(1, ranks.shape[1] + 1) / ranks
            rows.append((precisions.mean(), (1 / ranks[:, 0]).mean()))
    return pd.DataFrame(rows, columns=["MAP", "MRR"])


if __name__ == "__main__":
    candidates = read_table(sys.argv[1], Path(sys.argv[1]).read_bytes())
    model = semantics.load(sys.argv[2]) if sys.argv[2:] else semantics.ready_made()
    keywords, meaning = answer_ranking(candidates, None), answer_ranking(candidates, model)
    print(f"{len(keywords)} questions")
    for name in keywords:
        low, high = interval(resampled_means((meaning[name] - keywords[name]).to_numpy()))
        print(
            f"{name}: keywords {keywords[name].mean():.3f}, with similar words "
            f"{meaning[name].mean():.3f}; gain {low:+.3f} to {high:+.3f}"
        )
