"""Documents at scale, and the quality of search, clusters and token tables.

python -m benchmarks.documents answers FILE     columns question, sentence, label (1: an answer)
python -m benchmarks.documents clusters FILE COLUMN     short texts with labels
python -m benchmarks.documents tables           the listed token tables, 690 MB to download
"""

import sys
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import normalized_mutual_info_score

import semantics
from benchmarks.measure import Row, timed
from semantics.analysis.documents.search import (
    index_passages,
    match_words,
    with_embeddings,
)
from semantics.analysis.evaluation.statistics import Z, standard_error
from semantics.storage import hub


def run(corpus: Path) -> list[Row]:
    text, space, rows = semantics.read_corpus(corpus), semantics.ready_made(), []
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
    rows.append(Row("Search passages", seconds, target="under 1 s"))
    seconds, pairs = timed(lambda: semantics.sharing_documents(text))
    rows.append(Row("Which documents share text", seconds, note=f"{len(pairs):,} pairs"))
    for words in 500, 50_000, 500_000:  # the first only compiles
        a, b = text.sentence_of(np.minimum([words, 2 * words], len(text.ids) - 1)).tolist()
        two = [" ".join(part.to_pylist()) for part in (text.sentences[:a], text.sentences[a:b])]
        work = partial(semantics.shared_passages, semantics.Corpus.from_texts(two), 0, 1, space)
        seconds, _ = timed(work)
        if words > 500:
            rows.append(Row(f"Shared passages of two times {words:,} words", seconds))
    return rows


def answers(file: str) -> None:
    """MAP and MRR over the questions that have right and wrong candidates.

    Such files list the right answers first, so ties are broken at random, 20 times over.
    """
    table, space = pd.read_csv(file, sep="\t", quoting=3), semantics.ready_made()
    corpus, random = (
        semantics.Corpus.from_texts(table["sentence"].tolist()),
        np.random.default_rng(0),
    )
    index, right = (
        index_passages(corpus, "documents", sentence=True),
        table["label"].to_numpy() == 1,
    )
    rows = []
    for question, places in table.groupby("question", sort=False).indices.items():
        if 0 < right[places].sum() < len(places):
            matches = match_words(corpus, question, space)
            rankings = {
                "Keywords": index.scores(match_words(corpus, question, None)),
                "Similar words": index.scores(matches),
                "Sentence embeddings too": with_embeddings(corpus, index, question, matches),
            }
            for name, scores in rankings.items():
                keys = [(random.random(len(places)), -scores[places]) for _ in range(20)]
                ranks = np.array([np.flatnonzero(right[places][np.lexsort(k)]) + 1 for k in keys])
                precisions = np.arange(1, ranks.shape[1] + 1) / ranks
                rows.append((name, precisions.mean(), (1 / ranks[:, 0]).mean()))
    before = None
    print(len(rows) // 3, "questions")
    for name, own in pd.DataFrame(rows, columns=["by", "MAP", "MRR"]).groupby("by", sort=False):
        print(f"{name}: MAP {own['MAP'].mean():.3f}, MRR {own['MRR'].mean():.3f}")
        if before is not None:
            gain = own["MAP"].to_numpy() - before
            print(f"  gain in MAP {gain.mean():.3f} ± {Z * standard_error(gain):.3f}")
        before = own["MAP"].to_numpy()


def clusters(file: str, column: str) -> None:
    corpus = semantics.read_corpus(file)
    labels = corpus.metadata[column]
    semantics.load_encoder("minilm")
    for method in "tfidf", "sentence":
        making, vectors = timed(partial(semantics.document_vectors, corpus, method))
        mapping, points = timed(partial(semantics.document_map, vectors))
        sorting, found = timed(partial(semantics.cluster_documents, vectors, labels.nunique()))
        score = normalized_mutual_info_score(labels, found["cluster"])
        print(
            f"{method}: vectors {making:.1f} s, a map of {len(points):,} {mapping:.1f} s, "
            f"{labels.nunique()} clusters {sorting:.1f} s, NMI {score:.3f}"
        )


def tables() -> None:
    for name in hub.LISTED:
        space = semantics.pretrained(name)
        sets = ("wordsim353", "simlex999", "google")
        scores = (f"{semantics.evaluate(space, s, brief=True).score:.3f}" for s in sets)
        print(space, *scores, *space.neighbors("king", 5)["word"])


if __name__ == "__main__":
    {"answers": answers, "clusters": clusters, "tables": tables}[sys.argv[1]](*sys.argv[2:])
