"""An extrinsic test: predict a label or a grade of each document from its vector.

Ridge regression learns on four fifths of the documents and is tested on the rest, five times
over. For labels it fits one target a label and answers with the highest. Its strength is chosen
within each training part. The idf weights and LSA see every text, but never a label.
"""

import numpy as np
import pandas as pd

from semantics.analysis.documents.vectors import document_vectors
from semantics.analysis.evaluation import statistics
from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.measures import Matrix
from semantics.progress import Progress, part, silent
from semantics.space import Space

FOLDS = 5
FEWEST, MOST = 20, 20_000  # documents; of more, a random sample is used
LABELS = 100
FEATURES = {"average": "Word vectors", "lsa": "LSA", "tfidf": "Bag of words"}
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
    progress: Progress = silent,
) -> pd.DataFrame:
    """features, score, low and high: accuracy for labels, or the mean error for a grade.

    A column of numbers is a grade unless `numeric` is False. All rows use the same documents and
    folds. `attrs` has statistic, documents, sampled and coverage.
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
        method: document_vectors(corpus, method, space=space, progress=part(progress, i / 10, 0.3))
        for i, method in enumerate(FEATURES)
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

    guesses = {}
    for i, (method, label) in enumerate(FEATURES.items()):
        report = part(progress, *(0.3 + 0.7 * np.r_[i, i + 1] / len(FEATURES)))
        guesses[label] = cross_validate(vectors[method].rows(rows), truth, folds, report)
    usual = np.median(truth) if numeric else np.bincount(truth).argmax()
    guesses["Always the median" if numeric else "Always the commonest"] = np.full(len(rows), usual)
    table = pd.DataFrame([_row(name, guess, truth) for name, guess in guesses.items()])
    table.attrs = {
        "statistic": "Mean error" if numeric else "Accuracy",
        "documents": len(rows),
        "sampled": len(labeled) > MOST,
        "coverage": len(rows) / len(corpus.metadata),
        "words": vectors["average"].coverage,
    }
    return table


def deal_folds(truth: np.ndarray, texts: np.ndarray) -> np.ndarray:
    """Like cards, in order of label, so that folds are alike. Copies of a text stay together."""
    _, firsts, copies = np.unique(texts, return_index=True, return_inverse=True)
    order = np.lexsort((np.random.default_rng(0).random(len(firsts)), truth[firsts]))
    return (np.argsort(order) % FOLDS)[copies]


def cross_validate(
    features: Matrix, truth: np.ndarray, folds: np.ndarray, progress: Progress = silent
) -> np.ndarray:
    """Each document's guess, by a model that did not see it. Whole numbers are labels."""
    if isinstance(features, np.ndarray):  # averages lie close together: spread them like the rest
        features = (features - features.mean(axis=0)) / (np.sqrt(features.var(axis=0).sum()) or 1)
    else:
        features = features[:, np.bincount(features.indices).argsort()[::-1][:50_000]]
    guesses = np.empty_like(truth)
    for fold in range(FOLDS):
        report = part(progress, fold / FOLDS, (fold + 1) / FOLDS)
        test, trial = folds == fold, folds == (fold + 1) % FOLDS
        tried = [_guess(features, truth, ~test & ~trial, trial, s, report) for s in _STRENGTHS]
        strength = _STRENGTHS[int(np.argmin([_errors(g, truth[trial]).mean() for g in tried]))]
        guesses[test] = _guess(features, truth, ~test, test, strength, report)
    return guesses


def _guess(
    x: Matrix, y: np.ndarray, train: np.ndarray, test: np.ndarray, strength: float, report: Progress
) -> np.ndarray:
    from sklearn.linear_model import Ridge

    targets = y[train, None] if y.dtype == float else y[train, None] == np.arange(y.max() + 1)
    seen, unseen, outputs = x[train], x[test], []
    step = LABELS if isinstance(x, np.ndarray) else 4  # sparse fits are slow, one target at a time
    for start in range(0, targets.shape[1], step):
        report(0, "Cross-validating")
        model = Ridge(strength, tol=1e-3).fit(seen, targets[:, start : start + step].astype(float))
        outputs.append(model.predict(unseen))
    scores = np.column_stack(outputs)
    return scores[:, 0] if y.dtype == float else scores.argmax(axis=1)


def _errors(guess: np.ndarray, truth: np.ndarray) -> np.ndarray:
    return np.abs(guess - truth) if truth.dtype == float else (guess != truth).astype(float)


def _row(name: str, guess: np.ndarray, truth: np.ndarray) -> dict[str, str | float]:
    numeric, errors = truth.dtype == float, _errors(guess, truth)
    values = errors if numeric else 1 - errors
    low, high = statistics.interval(statistics.resampled_means(values))
    row = {"features": name, "score": values.mean(), "low": low, "high": high}
    return row | (
        {"Pearson": float(statistics.correlation("Pearson", guess, truth))} if numeric else {}
    )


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
