"""The noun experiment and Brown clustering, against scikit-learn and `brown-clustering`.

The second peer is optional: pip install brown-clustering. Run as a script, this measures quality:

    python -m benchmarks.clustering --categories ap.tsv --preferences sp10k.tsv MODEL.semantics ...
"""

import argparse
from contextlib import redirect_stderr
from importlib.util import find_spec
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import spearmanr
from sklearn.cluster import KMeans

import semantics
from benchmarks.measure import Row, timed
from semantics.analysis import kmeans
from semantics.analysis.clusters.grouping import kmeans_labels, purity
from semantics.analysis.clusters.nouns import NOUN_MODEL
from semantics.corpus.corpus import Corpus
from semantics.errors import UnknownWordError
from semantics.models.brown import bigram_counts, mutual_information
from semantics.space import Space


def run(corpus: Path) -> list[Row]:
    text = semantics.read_corpus(corpus)
    semantics.brown_clusters(semantics.sample_corpus("pets"), 2)  # compiles
    seconds, table = timed(lambda: semantics.brown_clusters(text, 100))
    job, note = "Brown: 100 classes of 10,000 words", f"{table.attrs['bits']:.3f} bits"
    rows = [_nouns(), Row(job, seconds, target="under 30 s", note=note)]
    return [*rows, _against_peer(text)] if find_spec("brown_clustering") else rows


def _nouns() -> Row:
    def experiment() -> tuple[Space, pd.DataFrame]:
        space = semantics.build(semantics.ready_made(NOUN_MODEL), "ppmi")
        return space, semantics.cluster_words(space, semantics.top_nouns(space, 2_000), 200)

    seconds, (space, table) = timed(experiment)
    unit = space.unit([space.index[word] for word in table["word"]])
    peer, theirs = timed(lambda: KMeans(200, random_state=0).fit(unit))
    ours = kmeans.spread(kmeans.dot_products(unit), table["cluster"].to_numpy() - 1)
    note = (
        f"with loading and PPMI; spread {ours:.0f}, against {theirs.inertia_:.0f} for KMeans alone"
    )
    return Row("2,000 nouns into 200 clusters", seconds, peer, "under 3 s", note)


def _against_peer(text: Corpus) -> Row:
    """The peer drops rare words and joins their neighbors, so both get a text without them."""
    from brown_clustering import BigramCorpus, BrownClustering

    top = set(text.words[:10_000])
    lines = (" ".join(w for w in text.tokens(i) if w in top) for i in range(len(text.sentences)))
    common = Corpus.from_texts([line for line in lines if line])
    sentences = [common.tokens(i) for i in range(len(common.sentences))]

    def peer(sentences: list[list[str]], classes: int) -> list[list[str]]:
        with redirect_stderr(StringIO()):  # its default smoothing of 1 would drown the counts
            return BrownClustering(BigramCorpus(sentences, alpha=1e-6), classes).train()

    peer(sentences[:20], 3)  # compiles
    seconds, table = timed(lambda: semantics.brown_clusters(common, 100))
    peer_seconds, theirs = timed(lambda: peer(sentences, 100))
    ours = table.groupby("path")["word"].agg(list).tolist()
    note = f"{_bits(common, ours):.3f} bits within sentences, against {_bits(common, theirs):.3f}"
    return Row("Brown, without the rare words", seconds, peer_seconds, "2x brown-clustering", note)


def _bits(corpus: Corpus, classes: list[list[str]]) -> float:
    members = np.zeros((len(corpus.words) + 2, len(classes)))
    for c, words in enumerate(classes):
        members[[corpus.index[word] for word in words], c] = 1
    return mutual_information(members.T @ (bigram_counts(corpus, len(corpus.words)) @ members))


def mean_purity(space: Space, gold: pd.DataFrame) -> float:
    """Over ten seeds, with as many clusters as there are categories."""
    unit, k = space.unit([space.row(word) for word in gold["word"]]), gold["category"].nunique()
    return float(np.mean([purity(kmeans_labels(unit, k, s), gold["category"]) for s in range(10)]))


def fit_correlation(space: Space, gold: pd.DataFrame) -> str:
    fit = pd.Series(np.nan, gold.index)
    for (verb, relation), rows in gold.groupby(["head", "relation"]):
        try:
            scores = semantics.noun_fit(space, verb, relation, rows["dependent"].tolist())
        except UnknownWordError:
            continue
        fit[rows.index] = scores["fit"].to_numpy()
    rho = spearmanr(fit, gold["score"], nan_policy="omit").statistic
    return f"Spearman {rho:.2f} on {fit.count():,} of {len(gold):,} pairs"


def main() -> None:
    parser = argparse.ArgumentParser(description="Purity and preference scores of models.")
    parser.add_argument("models", nargs="*", type=Path)
    parser.add_argument("--categories", type=Path, required=True, help="TSV: word, category")
    parser.add_argument("--preferences", type=Path, required=True, help="TSV in SP-10K's columns")
    given = parser.parse_args()
    categories, ratings = (
        pd.read_csv(path, sep="\t", quoting=3, keep_default_na=False)
        for path in (given.categories, given.preferences)
    )
    counts = semantics.ready_made(NOUN_MODEL)
    spaces = [semantics.build(counts, method) for method in ("frequencies", "ppmi", "svd")]
    spaces += map(semantics.load, given.models)
    shared = categories[[all(word in space for space in spaces) for word in categories["word"]]]
    print(f"Purity is on the {len(shared)} of {len(categories)} words that all the models have.")
    for space in spaces:
        print(f"{space.name}: purity {mean_purity(space, shared):.2f}")
        for relation in ("dobj", "nsubj"):
            print(
                f"  {relation}: {fit_correlation(space, ratings[ratings['relation'] == relation])}"
            )


if __name__ == "__main__":
    main()
