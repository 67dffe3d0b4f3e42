"""What does each layer know? The two probes of Peters et al. 2018, section 5.3.

The encoder stays as it is. A simple classifier learns from one layer's vectors, so its accuracy on
held-out sentences shows what that layer already holds.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from semantics.contextual import tagged
from semantics.contextual.classifiers import centroid_lambdas, fit_linear, nearest_centroid
from semantics.contextual.encoder import Encoder, unit
from semantics.contextual.tagged import Tagged
from semantics.errors import InputError
from semantics.files.unpack import Source
from semantics.progress import Progress, part, silent

LEARNED = "Learned mix"
_MOST_VECTORS = 90_000  # layers x labeled tokens, on each side; a larger file is sampled
_MOST_TAGS = 200
_TEST_SHARE = 0.3


class Probe(NamedTuple):
    table: pd.DataFrame  # features, accuracy, lambda: a baseline, each layer, and the learned mix
    trained: int  # labeled tokens
    tested: int
    left_out: int  # by sampling
    doubt: str  # see Encoder.doubt

    @property
    def lambdas(self) -> list[float]:
        return self.table["lambda"].dropna().tolist()


class _Side(NamedTuple):
    vectors: np.ndarray
    words: np.ndarray
    labels: np.ndarray


def probe_tags(
    encoder: Encoder,
    train: Source | Tagged = tagged.BUILT_IN_TAGS,
    test: Source | Tagged | None = None,
    *,
    most: int | None = None,
    progress: Progress = silent,
) -> Probe:
    """A linear classifier for part of speech, on CoNLL-U. Without `test`, 30% is held out."""
    files = _read(tagged.read_tags, train, test, part(progress, 0, 0.1))
    if (count := files[0].items["label"].nunique()) > _MOST_TAGS:
        raise InputError(
            f"There are {count:,} different tags, and the limit is {_MOST_TAGS}. "
            "Check that the fourth field holds parts of speech."
        )
    seen, unseen, about = _encode(encoder, files, most, part(progress, 0.1, 0.4))
    codes, tags = pd.factorize(seen.labels)
    guesses = {"Most frequent tag": _most_frequent(seen, unseen)}
    choices = {name: slice(i, i + 1) for i, name in enumerate(encoder.layer_names)}
    for step, (name, layers) in enumerate((choices | {LEARNED: slice(None)}).items()):
        shares = np.linspace(0.4, 1, len(choices) + 2)[step : step + 2]
        model = fit_linear(seen.vectors[layers], codes, part(progress, *shares))
        guesses[name] = tags[model.scores(unseen.vectors[layers]).argmax(axis=1)]
    return Probe(_table(guesses, unseen.labels, model.lambdas), *about)


def probe_senses(
    encoder: Encoder,
    train: Source | Tagged = tagged.BUILT_IN_SENSES,
    test: Source | Tagged | None = None,
    *,
    most: int | None = None,
    progress: Progress = silent,
) -> Probe:
    """Each use gets the sense with the nearest centroid. Without `test`, 30% is held out."""
    files = _read(tagged.read_senses, train, test, part(progress, 0, 0.1))
    if (count := files[0].items.groupby("word")["label"].nunique().max()) > _MOST_TAGS or count < 2:
        raise InputError(
            f"The word with the most senses has {count:,}, and the probe needs 2 to {_MOST_TAGS}. "
            "Check the sense column."
        )
    seen, unseen, about = _encode(encoder, files, most, part(progress, 0.1, 0.85))
    rows, asked = (pd.Series(side.words).groupby(side.words).indices for side in (seen, unseen))
    if not rows.keys() & asked.keys():
        raise InputError("No test word has training examples. Give each word several sentences.")
    groups = [(seen.vectors[:, at], seen.labels[at]) for at in rows.values()]
    lambdas = centroid_lambdas(groups, part(progress, 0.85, 0.95))
    guesses = {"Most frequent sense": _most_frequent(seen, unseen)}
    mixes = [*np.eye(len(lambdas)), lambdas]
    for name, weights in zip([*encoder.layer_names, LEARNED], mixes, strict=True):
        known, new = (np.tensordot(np.float32(weights), s.vectors, 1) for s in (seen, unseen))
        guesses[name] = guess = guesses["Most frequent sense"].copy()
        for word in rows.keys() & asked.keys():
            progress(0.95, "Finding the nearest senses")
            at = rows[word]
            guess[asked[word]] = nearest_centroid(known[at], seen.labels[at], new[asked[word]])
    return Probe(_table(guesses, unseen.labels, lambdas), *about)


def _read(read: Callable[..., Tagged], train: Any, test: Any, progress: Progress) -> list[Tagged]:
    return [
        f if isinstance(f, Tagged) else read(f, progress) for f in (train, test) if f is not None
    ]


def _encode(
    encoder: Encoder, files: list[Tagged], most: int | None, progress: Progress
) -> tuple[_Side, _Side, tuple[int, int, int, str]]:
    given = split(files[0]) if len(files) == 1 else files
    most = most or _MOST_VECTORS // len(encoder.layer_names)
    sides, doubt = [], ""
    for number, (sentences, items) in enumerate(given):
        drawn = np.random.default_rng(0).permutation(len(sentences))[items["sentence"]]
        items = items.iloc[np.sort(np.argsort(drawn, kind="stable")[:most])]
        positions = items.groupby("sentence")["position"].agg(list)
        chosen = [sentences[i] for i in positions.index]
        doubt = doubt or encoder.doubt(chosen[:: len(chosen) // 500 + 1])
        report = part(progress, number / 2, (number + 1) / 2)
        vectors = unit(encoder.encode_at(chosen, positions.tolist(), report))
        labels = items["label"].to_numpy(object)
        sides.append(_Side(vectors, items["word"].to_numpy(object), labels))
    trained, tested = (len(side.labels) for side in sides)
    left_out = sum(len(file.items) for file in files) - trained - tested
    return sides[0], sides[1], (trained, tested, left_out, doubt)


def split(data: Tagged) -> list[Tagged]:
    """Training and test sentences, at random. Copies of a sentence stay on one side."""
    texts = np.array([" ".join(tokens).lower() for tokens in data.sentences], object)
    codes, distinct = pd.factorize(texts[data.items["sentence"]])
    if len(distinct) < 4:
        raise InputError(
            f"There are too few different sentences ({len(distinct)}) to train on some and test "
            "on others. Give at least 4, and dozens for a result that means something."
        )
    held = np.random.default_rng(0).permutation(len(distinct))[codes] < _TEST_SHARE * len(distinct)
    return [data._replace(items=data.items[side]) for side in (~held, held)]


def _most_frequent(seen: _Side, unseen: _Side) -> np.ndarray:
    """Each word's commonest label in training. A new word gets the commonest of all."""
    counts = pd.DataFrame({"word": seen.words, "label": seen.labels}).value_counts().reset_index()
    best = counts.drop_duplicates("word").set_index("word")["label"].to_dict()
    usual = pd.Series(seen.labels).mode()[0]
    return np.array([best.get(word, usual) for word in unseen.words], object)


def _table(guesses: dict[str, np.ndarray], right: np.ndarray, lambdas: np.ndarray) -> pd.DataFrame:
    accuracy = [float(np.mean(guess == right)) for guess in guesses.values()]
    weights = [np.nan, *map(float, lambdas), np.nan]
    return pd.DataFrame({"features": list(guesses), "accuracy": accuracy, "lambda": weights})
