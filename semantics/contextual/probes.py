"""What does each layer know? The two probes of Peters et al. 2018, section 5.3.

The encoder stays as it is. A simple classifier learns from one layer's vectors, so its accuracy on
held-out sentences shows what can be read from that layer. Even random weights mix a sentence's
words into each vector, so every probe also runs on the untrained network (Zhang & Bowman 2018).
Only the difference between the two is due to training.
"""

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from semantics.contextual import tagged
from semantics.contextual.classifiers import centroid_lambdas, fit_linear, nearest_centroid
from semantics.contextual.encoder import SURROUNDING, Encoder, unit
from semantics.contextual.tagged import Tagged
from semantics.errors import InputError
from semantics.files.unpack import Source
from semantics.progress import Progress, part, silent

LEARNED, PLAIN = "Learned mix", "Plain cosine with one example"
_MOST_VECTORS = 90_000  # layers x labeled tokens, on each side; a larger file is sampled
_MOST_TAGS = 200
_TEST_SHARE = 0.3
_DRAWS = 10  # of one example for each sense


class Gain(NamedTuple):
    """A difference in accuracy, and the half width of its 95% interval."""

    size: float
    margin: float


class Probe(NamedTuple):
    table: pd.DataFrame  # features, accuracy, lambda, and the accuracy of the untrained network
    trained: int  # labeled tokens
    tested: int
    left_out: int  # by sampling
    doubt: str  # see Encoder.doubt
    unknown: dict[str, int]  # test labels or words that training lacks, and the uses left out
    over_baseline: Gain  # the learned mix's lead over the most frequent label
    over_untrained: Gain
    over_cosine: Gain | None  # for senses

    @property
    def lambdas(self) -> list[float]:
        return self.table["lambda"].dropna().tolist()


class _Side(NamedTuple):
    vectors: np.ndarray  # layers x items x dimensions
    words: np.ndarray
    labels: np.ndarray


Scores = dict[str, np.ndarray]  # for each kind of features, 1 for each test item that it gets right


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
    return _probe(encoder, files, "tag", most, part(progress, 0.1, 1))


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
    return _probe(encoder, files, "sense", most, part(progress, 0.1, 1))


def _probe(
    encoder: Encoder, files: list[Tagged], kind: str, most: int | None, progress: Progress
) -> Probe:
    """Score the encoder and its controls on the same test items. `kind` is "tag" or "sense"."""
    most = most or _MOST_VECTORS // len(encoder.layer_names)
    train, test = (_sample(side, most) for side in (split(files[0]) if len(files) == 1 else files))
    left_out = sum(len(file.items) for file in files) - len(train.items) - len(test.items)
    test, unknown = _answerable(train, test, kind)
    scorer = _score_tags if kind == "tag" else _score_senses

    def score(reader: Encoder, report: Progress) -> tuple[Scores, np.ndarray]:
        seen = _encode(reader, train, part(report, 0, 0.35))
        unseen = _encode(reader, test, part(report, 0.35, 0.6))
        return scorer(seen, unseen, reader.layer_names, part(report, 0.6, 1))

    own, lambdas = score(encoder, part(progress, 0, 0.45))
    control, _ = score(encoder.untrained(), part(progress, 0.45, 0.9))
    baseline = _most_frequent(train.items, test.items)
    rows = {f"Most frequent {kind}": baseline} | own
    if sums := encoder.surroundings:
        rows[SURROUNDING] = score(sums, part(progress, 0.9, 1))[0][SURROUNDING]

    table = pd.DataFrame({"features": list(rows), "accuracy": [r.mean() for r in rows.values()]})
    table["lambda"] = table["features"].map(pd.Series(lambdas, encoder.layer_names, float))
    table["untrained"] = table["features"].map({name: r.mean() for name, r in control.items()})
    sentences = test.items["sentence"].to_numpy()
    return Probe(
        table,
        len(train.items),
        len(test.items),
        left_out,
        _doubt(encoder, train) or _doubt(encoder, test),
        unknown,
        gain(own[LEARNED], baseline, sentences),
        gain(own[LEARNED], control[LEARNED], sentences),
        gain(own[LEARNED], own[PLAIN], sentences) if PLAIN in own else None,
    )


def gain(ours: np.ndarray, theirs: np.ndarray, sentences: np.ndarray) -> Gain:
    """McNemar's test, but the items of one sentence count together: they are not independent."""
    differences = np.bincount(sentences, ours.astype(float) - theirs)
    margin = 1.96 * np.sqrt(differences @ differences) + 1  # 1 is the continuity correction
    return Gain(float(differences.sum() / len(ours)), float(margin / len(ours)))


def _score_tags(
    seen: _Side, unseen: _Side, names: Sequence[str], progress: Progress
) -> tuple[Scores, np.ndarray]:
    codes, tags = pd.factorize(seen.labels)
    choices = {name: slice(i, i + 1) for i, name in enumerate(names)}
    if len(names) > 1:
        choices[LEARNED] = slice(None)
    scores = {}
    for step, (name, layers) in enumerate(choices.items()):
        report = part(progress, step / len(choices), (step + 1) / len(choices))
        model = fit_linear(seen.vectors[layers], codes, report)
        scores[name] = tags[model.scores(unseen.vectors[layers]).argmax(axis=1)] == unseen.labels
    return scores, model.lambdas


def _score_senses(
    seen: _Side, unseen: _Side, names: Sequence[str], progress: Progress
) -> tuple[Scores, np.ndarray]:
    rows, asked = (pd.Series(side.words).groupby(side.words).indices for side in (seen, unseen))
    groups = [(seen.vectors[:, at], seen.labels[at]) for at in rows.values()]
    lambdas = centroid_lambdas(groups, part(progress, 0, 0.5))

    def right(weights: np.ndarray, choices: list[np.ndarray]) -> np.ndarray:
        """The mean over several choices, each a mask of the training uses to learn from."""
        known, new = (np.tensordot(np.float32(weights), s.vectors, 1) for s in (seen, unseen))
        hits = np.zeros(len(new))
        for (word, tests), chosen in product(asked.items(), choices):
            progress(0.5, "Finding the nearest senses")
            at = rows[word][chosen[rows[word]]]
            guesses = nearest_centroid(known[at], seen.labels[at], new[tests])
            hits[tests] += guesses == unseen.labels[tests]
        return hits / len(choices)

    everything = [np.ones(len(seen.words), bool)]
    mixes = dict(zip(names, np.eye(len(names)), strict=True)) | {LEARNED: lambdas}
    scores = {name: right(weights, everything) for name, weights in mixes.items()}
    scores[PLAIN] = right(lambdas, [_one_of_each_sense(seen, seed) for seed in range(_DRAWS)])
    return scores, lambdas


def _one_of_each_sense(seen: _Side, seed: int) -> np.ndarray:
    uses = pd.DataFrame({"word": seen.words, "label": seen.labels})
    return ~uses.sample(frac=1, random_state=seed).duplicated().sort_index().to_numpy()


def _read(read: Callable[..., Tagged], train: Any, test: Any, progress: Progress) -> list[Tagged]:
    return [
        f if isinstance(f, Tagged) else read(f, progress) for f in (train, test) if f is not None
    ]


def _sample(data: Tagged, most: int) -> Tagged:
    """At most so many items, from random sentences."""
    drawn = np.random.default_rng(0).permutation(len(data.sentences))[data.items["sentence"]]
    return data._replace(items=data.items.iloc[np.sort(np.argsort(drawn, kind="stable")[:most])])


def _answerable(train: Tagged, test: Tagged, kind: str) -> tuple[Tagged, dict[str, int]]:
    """The test items whose answer occurs in training, and a count of the others by name."""

    def answers(items: pd.DataFrame) -> pd.Series:
        return items["label"] if kind == "tag" else items["word"] + ": " + items["label"]

    names = answers(test.items)
    known = names.isin(answers(train.items))
    if kind == "sense":  # a word that training lacks is named once, not for each of its senses
        names = names.where(test.items["word"].isin(train.items["word"]), test.items["word"])
    unknown = names[~known].value_counts()
    if not known.any():
        ours, theirs = (
            ", ".join(f"“{name[:40]}”" for name in column.unique()[:3])
            for column in (answers(train.items), answers(test.items))
        )
        raise InputError(
            f"No {kind} in the test sentences has training examples. Training has {ours}, and the "
            f"test has {theirs}. Use the same labels in both, with several sentences for each."
        )
    return test._replace(items=test.items[known]), unknown.to_dict()


def _encode(encoder: Encoder, data: Tagged, progress: Progress) -> _Side:
    positions = data.items.groupby("sentence")["position"].agg(list)
    chosen = [data.sentences[i] for i in positions.index]
    vectors = unit(encoder.encode_at(chosen, positions.tolist(), progress))
    return _Side(vectors, *(data.items[column].to_numpy(object) for column in ("word", "label")))


def _doubt(encoder: Encoder, data: Tagged) -> str:
    numbers = data.items["sentence"].unique()
    return encoder.doubt(data.sentences[i] for i in numbers[:: len(numbers) // 500 + 1])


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


def _most_frequent(train: pd.DataFrame, test: pd.DataFrame) -> np.ndarray:
    """Where a word's commonest label in training is right. A new word gets the commonest of all."""
    counts = train[["word", "label"]].value_counts().reset_index()
    best = counts.drop_duplicates("word").set_index("word")["label"]
    return (test["word"].map(best).fillna(train["label"].mode()[0]) == test["label"]).to_numpy()
