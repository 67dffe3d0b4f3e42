"""Word sense induction as in senses.py, but each use gets its vector from a contextual encoder."""

import pandas as pd

from semantics.analysis.clusters.senses import USES, Uses, group_uses
from semantics.contextual.encoder import Encoder, unit
from semantics.contextual.in_context import Lambdas, encode_uses, mix, typed_uses
from semantics.contextual.tagged import TOKENS
from semantics.corpus import concordance
from semantics.corpus.corpus import Corpus
from semantics.corpus.tokens import tokenize
from semantics.progress import Progress, silent


def contextual_senses(
    encoder: Encoder,
    corpus: Corpus,
    word: str,
    k: int | None = None,
    *,
    lambdas: Lambdas = None,
    progress: Progress = silent,
) -> pd.DataFrame:
    """The uses of a word in groups, with the columns of `group_uses`."""
    uses = corpus_uses(encoder, corpus, word, progress)
    return group_uses(mix(uses.vectors, lambdas), uses.lines, k)


def corpus_uses(encoder: Encoder, corpus: Corpus, word: str, progress: Progress = silent) -> Uses:
    """Uses from all over the corpus, as layers x uses x dimensions.

    The encoder reads the lines as written, since the corpus may have dropped or changed words.
    """
    everywhere = concordance.positions(corpus, word)
    lines, uses = concordance.lines(corpus, concordance.spread(everywhere, USES), word), []
    for line in lines[["left", "word", "right"]].to_numpy():
        left, own, right = (tokenize(text.strip("…"), TOKENS) for text in line)
        uses.append(([*left, *(own or [word]), *right], len(left)))
    return Uses(encode_uses(encoder, uses, progress), lines, len(everywhere))


def nearest_uses(
    encoder: Encoder, uses: Uses, word: str, sentence: str, lambdas: Lambdas, n: int = 5
) -> pd.DataFrame:
    """The lines whose use of the word is most like its first use in a typed sentence."""
    typed = mix(encode_uses(encoder, typed_uses(word, [sentence])[:1]), lambdas)
    similarity = unit(mix(uses.vectors, lambdas)) @ unit(typed)[0]
    return uses.lines.assign(similarity=similarity.astype(float)).nlargest(n, "similarity")
