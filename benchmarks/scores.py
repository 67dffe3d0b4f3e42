"""The quality of vectors as gensim scores it, so that our own evaluation code is not the judge.

python -m benchmarks.scores MODEL.semantics ...
"""

import sys
from statistics import fmean
from typing import Any, NamedTuple

import semantics
from semantics.paths import gensim_data


class Scores(NamedTuple):
    wordsim: float
    simlex: float
    google: float  # over the 30,000 most frequent words

    def __str__(self) -> str:
        return " / ".join(f"{score:.3f}" for score in self) + f" (mean {fmean(self):.3f})"


def score(vectors: Any) -> Scores:
    """`vectors` is a gensim KeyedVectors with its most frequent words first."""
    wordsim, simlex = (
        vectors.evaluate_word_pairs(gensim_data(name))[1].statistic  # Spearman
        for name in ("wordsim353.tsv", "simlex999.txt")
    )
    google, _ = vectors.evaluate_word_analogies(gensim_data("questions-words.txt"), 30_000)
    return Scores(wordsim, simlex, google)


def compared(ours: Scores, peer: Scores) -> str:
    verdict = "" if fmean(ours) >= fmean(peer) - 0.01 else "; QUALITY IS NOT EQUAL"
    return f"WordSim / SimLex / Google: ours {ours}, peer {peer}{verdict}"


if __name__ == "__main__":
    for path in sys.argv[1:]:
        print(path, score(semantics.load(path).to_gensim()))
