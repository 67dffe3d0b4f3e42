"""Documents at scale, and the quality of search, themes and token tables.

python -m benchmarks.documents answers FILE     columns question, sentence, label (1: an answer)
python -m benchmarks.documents themes FILE COLUMN [PYTHON]    short texts with labels; PYTHON has
                                                BERTopic, which then runs on the same texts
python -m benchmarks.documents tables           the listed token tables, 690 MB to download
"""

import dataclasses
import json
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

import semantics
from benchmarks.measure import Row, timed
from semantics.analysis.documents.search import index_passages, score_passages
from semantics.storage import hub

_BERTOPIC = """
import json, sys, time
from bertopic import BERTopic
from sentence_transformers import SentenceTransformer

texts, model = json.load(sys.stdin), SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
BERTopic(embedding_model=model).fit(texts[:: len(texts) // 300 + 1])  # compiles its loops
if len(texts) > 4_096:  # from here on UMAP searches for neighbors with other loops
    import numpy, umap
    umap.UMAP(metric="cosine", n_epochs=11).fit(numpy.random.rand(4_100, 8).astype("f4"))
start = time.perf_counter()
vectors, topics = model.encode(texts), BERTopic(embedding_model=model)
labels = topics.fit_transform(texts, vectors)[0]
found = time.perf_counter() - start
topics.visualize_documents(texts, embeddings=vectors)
print(json.dumps([found, time.perf_counter() - start, list(map(int, labels))]))
"""


def run(corpus: Path) -> list[Row]:
    text, space, rows = semantics.read_corpus(corpus), semantics.ready_made(), []
    documents = f"{len(text.metadata):,} documents"
    for method in ("tfidf", "lsa", "average"):
        seconds, found = timed(partial(semantics.document_vectors, text, method, space=space))
        rows.append(Row(f"Document vectors: {method}", seconds, note=documents))
    seconds, _ = timed(lambda: semantics.nearest_documents(found, int(found.usable[0])))
    rows.append(Row("Nearest documents", seconds, target="under 1 s", note=documents))
    seconds, index = timed(lambda: index_passages(text, space=space))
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
    """Rank each question's own candidates, and then search all the file's sentences.

    Such files list the right answers first, so the rows are shuffled. The control gives each word,
    or each passage, the vector of another.
    """
    table = pd.read_csv(file, sep="\t", quoting=3).sample(frac=1, random_state=0, ignore_index=True)
    texts, random = table["sentence"].unique(), np.random.default_rng(0)
    corpus, space = semantics.Corpus.from_texts(texts), semantics.ready_made()
    table["place"] = pd.Index(texts).get_indexer(table["sentence"])
    noise = semantics.Space(space.words, random.permutation(space.vectors))
    embedded = index_passages(corpus, "documents", sentence=True)
    shuffled = dataclasses.replace(embedded, vectors=random.permutation(embedded.vectors))
    for name, model, index in [
        ("Word vectors", space, index_passages(corpus, "documents", space)),
        ("Shuffled word vectors", noise, index_passages(corpus, "documents", noise)),
        ("Sentence embeddings", space, embedded),
        ("Shuffled sentence embeddings and word vectors", noise, shuffled),
    ]:
        rows = []
        for question, own in table.groupby("question"):
            if own["label"].nunique() == 2:
                for ranking, scores in score_passages(corpus, index, question, model).items():
                    order = np.argsort(-scores[own["place"]], kind="stable")
                    ranks = np.flatnonzero(own["label"].to_numpy()[order]) + 1
                    precisions = np.arange(1, len(ranks) + 1) / ranks
                    rows.append((ranking, precisions.mean(), 1 / ranks[0]))
        means = pd.DataFrame(rows, columns=["by", "MAP", "MRR"]).groupby("by", sort=False).mean()
        print(f"\n{name}\nAmong the candidates of {len(rows) // 3} questions:", means, sep="\n")
        found = semantics.evaluate_search(corpus, file, model, index=index)
        asked = (found.questions["problem"] == "").sum()
        print(f"Among {len(texts):,} sentences, {asked} questions:", found, sep="\n")
        print(found.differences)


def themes(file: str, column: str, peer: str | None = None) -> None:
    """From text to themes and a map. Both sides are loaded and compiled beforehand."""
    corpus = semantics.read_corpus(file)
    labels = corpus.metadata[column]

    def quality(found: pd.Series) -> str:
        nmi, rand = normalized_mutual_info_score(labels, found), adjusted_rand_score(labels, found)
        return f"{found.nunique()} themes, NMI {nmi:.3f}, adjusted Rand {rand:.3f}"

    few = semantics.document_vectors(corpus.select(np.arange(min(len(labels), 300))), "sentence")
    semantics.cluster_documents(few)
    semantics.document_map(few)
    reading, corpus = timed(partial(semantics.read_corpus, file))
    making, vectors = timed(partial(semantics.document_vectors, corpus, "sentence"))
    finding, found = timed(partial(semantics.cluster_documents, vectors))
    mapping, _ = timed(partial(semantics.document_map, vectors))
    ours = reading + making + finding + mapping
    print(f"Ours: {ours:.1f} s (vectors {making:.1f}, themes {finding:.1f}, map {mapping:.1f})")
    print("  Not told:", quality(found["cluster"]))
    noise = np.random.default_rng(0).permuted(vectors.encoded, axis=0)
    for name, given, k in [
        ("Told", vectors, labels.nunique()),
        ("Noise for vectors, told", dataclasses.replace(vectors, encoded=noise), labels.nunique()),
        ("tf-idf, not told", semantics.document_vectors(corpus), None),
    ]:
        print(f"  {name}:", quality(semantics.cluster_documents(given, k)["cluster"]))
    if peer:
        texts = json.dumps([corpus.text(i) for i in range(len(labels))]).encode()
        answer = subprocess.check_output([peer, "-c", _BERTOPIC], input=texts)
        topics, total, theirs = json.loads(answer.splitlines()[-1])
        print(
            f"BERTopic: {total:.1f} s, {total / ours:.1f} times ours ({topics:.1f} s with no map)"
        )
        print("  Not told:", quality(pd.Series(theirs)))


def tables() -> None:
    for name in hub.LISTED:
        space = semantics.pretrained(name)
        sets = ("wordsim353", "simlex999", "google")
        scores = (f"{semantics.evaluate(space, s, brief=True).score:.3f}" for s in sets)
        print(space, *scores, *space.neighbors("king", 5)["word"])


if __name__ == "__main__":
    {"answers": answers, "themes": themes, "tables": tables}[sys.argv[1]](*sys.argv[2:])
