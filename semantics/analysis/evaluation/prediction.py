"""An extrinsic test: predict a label or a grade of each document from its vector.

Ridge regression learns on four fifths of the documents and is tested on the rest, five times
over. For labels it fits one target a label and answers with the highest. Its strength is chosen
within each training part. The idf weights and LSA see every text, but never a label.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from semantics.analysis.documents.embedding import PASSAGE_WORDS
from semantics.analysis.documents.vectors import METHODS, document_vectors
from semantics.analysis.evaluation import statistics
from semantics.core.similarity import Matrix
from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.progress import Progress, part, silent
from semantics.space import Space

FOLDS = 5
FEWEST, MOST = 20, 20_000  # documents; of more, a random sample is used
LABELS = 100
_ENCODED_WORDS, _FEWEST_PASSAGES = 100_000, 3  # encoders read a sample of a long document
_FEATURES = "average", "lsa", "tfidf"
_NAMES = METHODS | {"tfidf": "Bag of words"}
_STRENGTHS = (0.003, 0.03, 0.3, 3.0)


def predictable_columns(corpus: Corpus) -> list[str]:
    """The metadata that can be predicted: labels with few values first, then numbers."""
    values = corpus.metadata.drop(columns="name").nunique()
    most = min(LABELS, len(corpus.metadata) / 2)
    usable = [
        n for n, count in values.items() if count > 1 and (count <= most or is_grade(corpus, n))
    ]
    return sorted(usable, key=lambda name: (not 2 < values[name] <= 10, values[name] > 10))


def is_grade(corpus: Corpus, column: str) -> bool:
    values = corpus.metadata[column]
    return pd.api.types.is_numeric_dtype(values) and values.nunique() > 2


def predict_documents(
    corpus: Corpus,
    column: str,
    space: Space,
    *,
    numeric: bool | None = None,
    encoders: Sequence[str] = (),
    progress: Progress = silent,
) -> pd.DataFrame:
    """features, score, low and high: accuracy for labels, or the mean error for a grade.

    A column of numbers is a grade unless `numeric` is False. All rows use the same documents and
    folds. `coverage` is the share of their words that the features know. `encoders` adds rows:
    "lm" for the built-in language model, and "sentence" for MiniLM, which it downloads once.
    They read an even sample of a long document, and their `coverage` is about the share read.
    """
    if column not in corpus.metadata:
        known = ", ".join(map(str, corpus.metadata.columns))
        raise InputError(f"The documents have no column “{column}”. Use one of: {known}.")
    if numeric and not pd.api.types.is_numeric_dtype(corpus.metadata[column]):
        raise InputError(f"“{column}” does not hold numbers. Predict it as a label.")
    numeric = is_grade(corpus, column) if numeric is None else numeric
    random = np.random.default_rng(0)
    labeled = np.flatnonzero(corpus.metadata[column].notna() & (corpus.metadata[column] != ""))
    _check(corpus.metadata[column].iloc[labeled], numeric)
    corpus = corpus.select(np.sort(random.permutation(labeled)[:MOST]))
    vectors = {
        method: document_vectors(corpus, method, space=space, progress=part(progress, 0, 0.1))
        for method in ("average", "tfidf")
    }
    rows = vectors["average"].usable
    values = corpus.metadata[column].iloc[rows]
    _check(values, numeric)
    truth = values.to_numpy(float) if numeric else pd.factorize(values)[0]
    words = vectors["tfidf"].rows(rows)
    folds = deal_folds(truth, words @ random.random(words.shape[1]))
    if folds.max() < FOLDS - 1:
        raise InputError(
            f"There are fewer than {FOLDS} different texts. Use more varied documents."
        )

    table, methods, passages = [], [*_FEATURES, *encoders], passages_read(corpus)
    for i, method in enumerate(methods):
        report = part(progress, *(0.1 + 0.9 * np.r_[i, i + 1] / len(methods)))
        found = vectors.get(method) or document_vectors(
            corpus, method, passages=passages, progress=part(report, 0, 0.7)
        )
        guesses = cross_validate(found.rows(rows), truth, folds, part(report, 0.7, 1))
        coverage = words_read(corpus) / len(corpus.ids) if found.encoder else found.coverage
        table.append(_row(_NAMES[method], guesses, truth) | {"coverage": coverage})
    usual = np.full(len(rows), np.median(truth) if numeric else np.bincount(truth).argmax())
    table.append(_row("Always the median" if numeric else "Always the commonest", usual, truth))
    return pd.DataFrame(table)


def passages_read(corpus: Corpus) -> int:
    """The most passages of one document that an encoder reads."""
    return max(_FEWEST_PASSAGES, _ENCODED_WORDS // (PASSAGE_WORDS * len(corpus.metadata)))


def words_read(corpus: Corpus) -> int:
    """About how many words an encoder reads in all."""
    lengths = np.diff(corpus.document_token_starts)
    return int(lengths.clip(max=passages_read(corpus) * PASSAGE_WORDS).sum())


def deal_folds(truth: np.ndarray, texts: np.ndarray) -> np.ndarray:
    """Each document's fold, stratified by label. Copies of a text stay together."""
    _, firsts, copies = np.unique(texts, return_index=True, return_inverse=True)
    order = np.lexsort((np.random.default_rng(0).random(len(firsts)), truth[firsts]))
    return (np.argsort(order) % FOLDS)[copies]


def cross_validate(
    features: Matrix, truth: np.ndarray, folds: np.ndarray, progress: Progress = silent
) -> np.ndarray:
    """Each document's guess, by a model that did not see it. Whole numbers are labels."""
    from sklearn.linear_model import Ridge, RidgeClassifier
    from sklearn.model_selection import GridSearchCV, PredefinedSplit

    if isinstance(features, np.ndarray):  # averages lie close together: spread them like the rest
        features = (features - features.mean(axis=0)) / (np.sqrt(features.var(axis=0).sum()) or 1)
    else:
        features = features[:, np.bincount(features.indices).argsort()[::-1][:50_000]]
    graded, guesses = truth.dtype == float, np.empty_like(truth)
    ridge = (Ridge if graded else RidgeClassifier)(tol=1e-3)
    scoring = "neg_mean_absolute_error" if graded else "accuracy"
    for fold in range(FOLDS):
        progress(fold / FOLDS, "Cross-validating")
        seen = folds != fold
        trial = PredefinedSplit(np.where(folds[seen] == (fold + 1) % FOLDS, 0, -1))
        model = GridSearchCV(ridge, {"alpha": _STRENGTHS}, scoring=scoring, cv=trial)
        guesses[~seen] = model.fit(features[seen], truth[seen]).predict(features[~seen])
    return guesses


def _row(name: str, guess: np.ndarray, truth: np.ndarray) -> dict[str, str | float]:
    if truth.dtype == float:
        values, statistic = np.abs(guess - truth), "Mean error"
        low, high = values.mean() + statistics.Z * statistics.standard_error(values) * np.r_[-1, 1]
        more = {"Pearson": float(statistics.correlation("Pearson", guess, truth))}
    else:
        values, statistic, more = (guess == truth).astype(float), "Accuracy", {}
        low, high = statistics.share_interval(values)
    scores = {"score": values.mean(), "low": low, "high": high}
    return {"features": name, "statistic": statistic, **scores, **more, "documents": len(truth)}


def _check(values: pd.Series, numeric: bool) -> None:
    if len(values) < FEWEST:
        raise InputError(
            f"Too few documents for a score: {len(values)} have a value for “{values.name}” and "
            f"words that the model knows. It needs at least {FEWEST}."
        )
    if (count := values.nunique()) < 2:
        raise InputError(f"Every document has the same “{values.name}”. Choose another column.")
    if not numeric and count > (most := min(LABELS, len(values) // 2)):
        raise InputError(
            f"“{values.name}” has {count:,} different labels, and these documents allow at most "
            f"{most}. Choose another column."
        )
