"""An extrinsic test: correct typos by choosing among the words that are one edit away.

A candidate's score is log(its frequency) + weight × (its fit to the words around the typo).
The weight is chosen on one half of the typos and tested on the other, both ways round.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow.compute as pc
import regex

from semantics import limits
from semantics.analysis.evaluation.kinds import Benchmark
from semantics.analysis.evaluation.tasks import Answers
from semantics.corpus.corpus import Corpus
from semantics.corpus.tokens import stop_set, tokenize
from semantics.errors import InputError
from semantics.progress import Progress, silent
from semantics.space import Space

NAME, SAMPLE = "spelling", "lee"
TYPOS = 4_000
DICTIONARY = 60_000  # of the model's commonest words; rarer ones are often typos themselves
SEEN = 0.01  # the share of a text that the model may have seen, as any two share stock phrases
WINDOW = 5  # words on each side
METHODS = BOTH, COMMONEST, CONTEXT, SHUFFLED, ELSEWHERE = (
    "Both together",
    "The commonest word",
    "The best fit to the context",
    "Control: shuffled vectors",
    "Control: wrong context",
)
_WEIGHTS = np.r_[0, 2 ** np.arange(0, 11, 0.5)]
_SMOOTHING = 1e-3  # a context word with this share of all text counts half (Arora et al. 2017)
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")


def plant_typos(text: Corpus) -> Benchmark:
    """Mistype random words of three letters or more, each with the words around it."""
    random = np.random.default_rng(0)
    usable = np.array([len(word) > 2 and bool(_LETTERS.fullmatch(word)) for word in text.words])
    if not len(places := np.flatnonzero(usable[text.ids])):
        raise InputError("This text has no words of three letters or more. Choose another.")
    places = np.sort(random.choice(places, min(TYPOS, len(places)), replace=False))
    words = [text.words[i].lower() for i in text.ids[places]]
    letters, rows = "".join(words), []
    for place, sentence, word in zip(places, text.sentence_of(places), words, strict=True):
        start, end = text.sentence_starts[sentence : sentence + 2]
        near = text.ids[max(start, place - WINDOW) : place], text.ids[place + 1 : end][:WINDOW]
        before, after = (" ".join(text.words[i] for i in ids) for ids in near)
        rows.append((before, _mistyped(word, letters, random), after, word))
    columns = ["before", "typo", "after", "expected"]
    return Benchmark(f"Typos in {text.name or 'the text'}", NAME, pd.DataFrame(rows, None, columns))


def _mistyped(word: str, letters: str, random: np.random.Generator) -> str:
    """With a letter left out, added, replaced, or swapped with the next."""
    at, letter = random.integers(len(word)), letters[random.integers(len(letters))]
    head, this, tail = word[:at], word[at], word[at + 1 :]
    ends = [tail, letter + this + tail, letter + tail, tail[:1] + this + tail[1:]]
    typos = [head + end for end in ends if head + end != word]
    return typos[random.integers(len(typos))]


class Checker:
    """A model as a spell checker. Its dictionary ignores case."""

    def __init__(self, space: Space) -> None:
        self.space, self.rows = space, dict[str, int]()
        for row in np.flatnonzero(space.norms > 0).tolist():
            if len(self.rows) < DICTIONARY and _LETTERS.fullmatch(space.words[row]):
                self.rows.setdefault(space.words[row].lower(), row)
        # Without counts, Zipf's law: the nth word's frequency is proportional to 1/n.
        counts = 1 / np.arange(1, len(space.words) + 1) if space.counts is None else space.counts
        self.shares = np.maximum(counts / (counts.sum() or 1), 1e-12)

    def candidates(self, typos: Sequence[str]) -> list[list[int]]:
        """For each typo, the rows of the words that are one edit away."""
        from rapidfuzz import distance, process

        words, rows, found = list(self.rows), np.array([*self.rows.values()], int), []
        for start in range(0, len(typos), 500):
            edits = process.cdist(
                typos[start : start + 500],
                words,
                scorer=distance.OSA.distance,
                score_cutoff=1,
                dtype=np.uint8,
            )
            found += [rows[each == 1].tolist() for each in edits]
        return found

    def context(self, words: Sequence[str]) -> list[int]:
        return [self.rows[word] for word in map(str.lower, words) if word in self.rows]

    def fits(
        self, candidates: list[int], context: list[int], shuffle: np.ndarray | None = None
    ) -> np.ndarray:
        """Each candidate's cosine with the context's mean vector, where common words weigh less.

        The candidates are left out of the context, since even a random vector matches itself.
        With `shuffle`, row i takes the vector of row shuffle[i].
        """
        context = [row for row in context if row not in candidates]
        if not context:
            return np.zeros(len(candidates))
        weights = _SMOOTHING / (_SMOOTHING + self.shares[context])
        if shuffle is not None:
            candidates, context = shuffle[candidates].tolist(), shuffle[context].tolist()
        vector = weights @ self.space.unit(context)
        return self.space.scores(vector, "cosine", candidates).astype(float)


def answer(space: Space, test: Benchmark, text: Corpus, progress: Progress = silent) -> Answers:
    """The typos that leave a choice, with a column for each of METHODS: was its choice right?"""
    checker, items = Checker(space), test.items
    known = items["expected"].map(checker.rows.__contains__).astype(bool)
    missing = items["expected"][~known].unique().tolist()
    items = items[known & ~items["typo"].map(checker.rows.__contains__).astype(bool)]
    items = items.assign(
        options=checker.candidates(items["typo"].tolist()),
        near=[checker.context(f"{i.before} {i.after}".split()) for i in items.itertuples()],
    )
    items = items[(items["options"].map(len) > 1) & (items["near"].map(len) > 0)]
    if len(items):
        items = items.assign(**_choices(checker, items, progress))
    return Answers(
        items.drop(columns=["options", "near"]), known.mean(), missing, _seen_note(space, text)
    )


def _choices(checker: Checker, items: pd.DataFrame, progress: Progress) -> dict[str, np.ndarray]:
    """The columns that `answer` adds. The tables here are typos × candidates, padded."""
    random, words = np.random.default_rng(0), np.array(checker.space.words, object)
    shuffle, listed = np.arange(len(words)), list(checker.rows.values())
    shuffle[listed] = random.permutation(listed)
    wrong_contexts = items["near"].iloc[random.permutation(len(items))]
    rows = np.full((len(items), items["options"].map(len).max()), -1)
    fit, shuffled, elsewhere = np.zeros((3, *rows.shape))
    for i, (options, near, wrong) in enumerate(
        zip(items["options"], items["near"], wrong_contexts, strict=True)
    ):
        progress(i / len(items), "Correcting typos")
        cells = np.s_[i, : len(options)]
        rows[cells] = options
        fit[cells] = checker.fits(options, near)
        shuffled[cells] = checker.fits(options, near, shuffle)
        elsewhere[cells] = checker.fits(options, wrong)
    frequency = np.where(rows >= 0, np.log(checker.shares[rows]), -np.inf)
    expected = items["expected"].map(checker.rows).to_numpy()
    half = np.arange(len(items)) < len(items) / 2

    def best(scores: np.ndarray) -> np.ndarray:
        return rows[np.arange(len(rows)), scores.argmax(axis=1)]

    def weights_for(fits: np.ndarray) -> np.ndarray:
        """For each typo, the weight that corrects the most in the other half."""
        right = np.array([best(frequency + weight * fits) == expected for weight in _WEIGHTS])
        first, second = (_WEIGHTS[right[:, side].sum(axis=1).argmax()] for side in (half, ~half))
        return np.where(half, second, first)

    both, *controls = (
        best(frequency + weights_for(fits)[:, None] * fits) for fits in (fit, shuffled, elsewhere)
    )
    chosen = [both, best(frequency), best(np.where(rows >= 0, fit, -np.inf)), *controls]
    return {
        "commonest": words[best(frequency)],
        "chosen": words[both],
        "weight": weights_for(fit),
        "correct": both == expected,
        **{method: choice == expected for method, choice in zip(METHODS, chosen, strict=True)},
    }


def correct_spelling(space: Space, sentence: str, weight: float = 20) -> pd.DataFrame:
    """position, typo, candidate, per_million, fit and score for each unknown word, the best first.

    A word with no candidate gets one empty row. With a `weight` of 0, only frequency counts.
    """
    checker = Checker(space)
    words = [word.lower() for word in tokenize(sentence, space.options)]
    if len(words) > limits.SENTENCE_TOKENS:
        raise InputError(f"That is {len(words):,} words. Type at most {limits.SENTENCE_TOKENS}.")
    known = checker.rows.keys() | stop_set(space.options)
    places = [i for i, word in enumerate(words) if _LETTERS.fullmatch(word) and word not in known]
    table: list[tuple[int, str, str, float, float, float]] = []
    for at, options in zip(places, checker.candidates([words[i] for i in places]), strict=True):
        near = checker.context(words[max(at - WINDOW, 0) : at] + words[at + 1 :][:WINDOW])
        fits, shares = checker.fits(options, near), checker.shares[options]
        scores = np.log(shares) + weight * fits
        for i in np.argsort(-scores, kind="stable"):
            word = space.words[options[i]]
            table.append((at + 1, words[at], word, shares[i] * 1e6, fits[i], scores[i]))
        if not options:
            table.append((at + 1, words[at], "", np.nan, np.nan, np.nan))
    return pd.DataFrame(
        table, None, ["position", "typo", "candidate", "per_million", "fit", "score"]
    )


def share_seen(space: Space, text: Corpus) -> float:
    """The share of the text that the model is known to have been built from."""
    if space.corpus is None:
        return float(space.recipe.get("corpus", {}).get("name") == text.name != "")
    seen = pc.is_in(text.sentences, space.corpus.sentences.cast(text.sentences.type))
    return float(np.average(np.asarray(seen), weights=np.diff(text.sentence_starts)))


def _seen_note(space: Space, text: Corpus) -> str:
    if (seen := share_seen(space, text)) >= SEEN:
        return (
            f"The model has seen {seen:.0%} of this text, so the scores are likely too high. "
            "For a fair test, choose a text that it was not built from."
        )
    if space.corpus is not None:
        return "The text is held out: the model was built from other sentences."
    if own := space.recipe.get("corpus", {}).get("name"):
        return (
            f"The model was built from {own}, so this text is held out unless it is part of that."
        )
    return "The model came without its text, so we cannot check that it has not seen this one."
