"""Brown clustering (Brown, Della Pietra, deSouza, Lai & Mercer 1992).

Words enter from the most frequent down, each as a class of its own. Whenever there is one class
too many, the pair whose merger loses the least mutual information between adjacent classes is
merged. Then each word may move to the class that suits it best, and last the classes are merged
into one tree. A word's path is the way down to its class.

Two more classes are never merged: the edge between sentences, and all the words that have not
entered. So the quantity kept high is always the mutual information I of the whole text. With
n(a, b) the number of times that class b follows class a, N their sum, and f(x) = x log x:

    N I = Σ f(n(a, b)) - Σ f(n(a, ·)) - Σ f(n(·, b)) + f(N)
"""

import numpy as np
import pandas as pd
from scipy import sparse

from semantics._fast.compiled import kernel
from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.progress import Progress, silent

MOST_CLASSES = 1_000
_REST, _EDGE = 0, 1  # the words that have not entered, and the edge between two sentences


def brown_clusters(
    corpus: Corpus,
    classes: int = 100,
    *,
    words: int = 10_000,
    passes: int = 2,
    progress: Progress = silent,
) -> pd.DataFrame:
    """word, path and count of the top words, by path. `passes=0` gives plain greedy merging.

    attrs["bits"] is the mutual information of adjacent classes.
    """
    size = min(words, len(corpus.words))
    if not 2 <= classes <= MOST_CLASSES:
        raise InputError(f"Ask for 2 to {MOST_CLASSES:,} classes, not {classes:,}.")
    if classes > size:
        raise InputError(
            f"{max(size, 0):,} words cannot make {classes:,} classes. "
            "Ask for fewer classes, or use more words."
        )
    progress(0, "Counting pairs")
    state = _Classes(bigram_counts(corpus, size), classes)
    for word in range(size):
        progress(0.6 * word / size, "Merging classes")
        state.enter(word)
        if word >= classes:
            state.merge_best()
    for step in range(passes * size):
        progress(0.6 + 0.35 * step / (passes * size), "Moving words to better classes")
        state.reassign(step % size)

    table = pd.DataFrame({"word": corpus.words[:size], "path": "", "count": corpus.counts[:size]})
    table.attrs["bits"] = mutual_information(state.n)
    leaves = state.class_of[:size].copy()
    paths = dict.fromkeys(leaves.tolist(), "")
    below = {leaf: [leaf] for leaf in paths}
    state.measure(*paths)
    while len(below) > 1:
        progress(0.95, "Building the tree")
        kept, gone = state.merge_best()
        for bit, branch in (("0", kept), ("1", gone)):
            paths |= {leaf: bit + paths[leaf] for leaf in below[branch]}
        below[kept] += below.pop(gone)
    table["path"] = [paths[leaf] for leaf in leaves]
    return table.sort_values("path", kind="stable", ignore_index=True)


def paths_file(table: pd.DataFrame) -> str:
    """The usual format: path, word and count, with tabs between them."""
    rows = zip(table["path"], table["word"], table["count"], strict=True)
    return "".join(f"{path}\t{word}\t{count}\n" for path, word, count in rows)


def bigram_counts(corpus: Corpus, size: int) -> sparse.csr_array:
    """How often each top word follows each other; then come all other words, and the edge."""
    if len(corpus.ids) == len(corpus.sentences):
        raise InputError("Every sentence is one word long, so no word follows another. Use prose.")
    text = np.insert(np.minimum(corpus.ids, size), corpus.sentence_starts, size + 1)
    return sparse.csr_array((np.ones(len(text) - 1), (text[:-1], text[1:])), (size + 2, size + 2))


def mutual_information(n: np.ndarray) -> float:
    """Σ P(a, b) log2 P(a, b) / (P(a) P(b)), from a table of how often b follows a."""
    p = n / n.sum()
    independent = np.outer(p.sum(axis=1), p.sum(axis=0))
    return float(np.sum(p[p > 0] * np.log2(p[p > 0] / independent[p > 0])))


class _Classes:
    """n[a, b] counts class b after class a; loss[a, b] is what merging a and b takes from N I."""

    def __init__(self, bigrams: sparse.csr_array, classes: int) -> None:
        self.sides = bigrams, bigrams.T.tocsr()
        self.repeats = bigrams.diagonal()
        self.class_of = np.full(bigrams.shape[0], _REST)
        self.sizes = np.bincount(self.class_of, minlength=classes + 3)
        self.n = np.zeros((classes + 3, classes + 3))
        self.n[_REST, _REST] = bigrams.sum()
        self._separate(len(self.class_of) - 1)  # takes the first free class, _EDGE
        self.loss = np.full(self.n.shape, np.inf)

    def enter(self, word: int) -> None:
        before = self.n.copy()
        new = self._separate(word)
        self._update(before, _REST, new)
        self.measure(new)

    def merge_best(self) -> tuple[int, int]:
        kept, gone = sorted(divmod(int(self.loss.argmin()), len(self.loss)))
        before = self.n.copy()
        self._join(kept, gone)
        self._update(before, kept, gone)
        self.loss[gone] = self.loss[:, gone] = np.inf
        self.measure(kept)
        return kept, gone

    def reassign(self, word: int) -> None:
        """Move a word to the class where it costs least. This leaves `loss` out of date."""
        if self.sizes[self.class_of[word]] > 1:
            new = self._separate(word)
            self._join(int(self._losses(new).argmin()), new)

    def measure(self, *classes: int) -> None:
        for c in classes:
            self.loss[c] = self.loss[:, c] = self._losses(c)

    def _losses(self, c: int) -> np.ndarray:
        losses = np.where(self.sizes > 0, _merge_losses(self.n, c), np.inf)
        losses[[_REST, _EDGE, c]] = np.inf
        return losses

    def _separate(self, word: int) -> int:
        """Give a word a class of its own."""
        old, new = self.class_of[word], int(self.sizes.argmin())
        self.class_of[word] = new
        self.sizes[[old, new]] += -1, 1
        for n, side in zip((self.n, self.n.T), self.sides, strict=True):
            cells = slice(side.indptr[word], side.indptr[word + 1])
            moved = np.bincount(self.class_of[side.indices[cells]], side.data[cells], len(n))
            moved[new] = 0
            n[new] += moved
            n[old] -= moved
        self.n[new, new] += self.repeats[word]
        self.n[old, old] -= self.repeats[word]
        return new

    def _join(self, kept: int, gone: int) -> None:
        for n in (self.n, self.n.T):
            n[kept] += n[gone]
            n[gone] = 0
        self.class_of[self.class_of == gone] = kept
        self.sizes[[kept, gone]] = self.sizes[kept] + self.sizes[gone], 0

    def _update(self, before: np.ndarray, *changed: int) -> None:
        """Every other pair's loss has one term for each changed row and column of n."""
        for c in changed:
            _replace_terms(self.loss, before[c], self.n[c])
            _replace_terms(self.loss, before[:, c].copy(), self.n[:, c].copy())


_X_LOG_X = np.arange(2**14) * np.log(np.maximum(np.arange(2**14), 1))


@kernel
def _f(x: float) -> float:
    return _X_LOG_X[int(x)] if x < len(_X_LOG_X) else x * np.log(x)


@kernel
def _pooled(x: float, y: float) -> float:
    """How much Σ f grows when two counts become one."""
    return _f(x + y) - _f(x) - _f(y) if x and y else 0.0


@kernel
def _merge_losses(n: np.ndarray, a: int) -> np.ndarray:
    """What N I loses if class a is merged with each class b."""
    as_first, as_second, losses = n.sum(axis=1), n.sum(axis=0), np.empty(len(n))
    for b in range(len(n)):
        losses[b] = _pooled(as_first[a], as_first[b]) + _pooled(as_second[a], as_second[b])
        losses[b] -= _pooled(n[a, a], n[a, b]) + _pooled(n[b, a], n[b, b])
        losses[b] -= _pooled(n[a, a] + n[a, b], n[b, a] + n[b, b])
    for c in range(len(n)):
        if c != a and n[a, c] + n[c, a]:
            for b in range(len(n)):
                if b != c:
                    losses[b] -= _pooled(n[a, c], n[b, c]) + _pooled(n[c, a], n[c, b])
    return losses


@kernel
def _replace_terms(loss: np.ndarray, old: np.ndarray, new: np.ndarray) -> None:
    for a in range(len(old)):
        if old[a] != new[a]:
            for b in range(len(old)):
                if b > a or old[b] == new[b]:  # each pair once
                    change = _pooled(old[a], old[b]) - _pooled(new[a], new[b])
                    loss[a, b] += change
                    loss[b, a] += change
