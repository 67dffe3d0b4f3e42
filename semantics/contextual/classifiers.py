"""The two classifiers that probe an encoder. Each also learns the weights λ of a mix of layers.

Vectors are layers x items x dimensions, each of length 1. λ is a softmax of free numbers, as in
ELMo, so it stays positive and adds up to 1. Given one layer, λ is simply 1.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from semantics.core.similarity import unit_rows
from semantics.progress import Progress, silent

_STEPS = 120
PENALTY = 0.01  # on squared weights; light, since the vectors are short
_EVENNESS = 2.0  # ELMo's pull toward equal λ, which matters only when data is scarce


class Linear(NamedTuple):
    lambdas: np.ndarray
    weights: np.ndarray  # dimensions x classes
    bias: np.ndarray

    def scores(self, vectors: np.ndarray) -> np.ndarray:
        return np.tensordot(self.lambdas, vectors, 1) @ self.weights + self.bias


def fit_linear(vectors: np.ndarray, labels: np.ndarray, progress: Progress = silent) -> Linear:
    """Multinomial logistic regression on the mix, by L-BFGS. Labels are 0, 1, 2 and so on."""
    layers, n, size = vectors.shape
    classes, items = labels.max() + 1, np.arange(n)
    centers = vectors.mean(axis=1)
    centered = vectors - centers[:, None]
    stretch = size**0.5  # makes steps in the weights and in the bias equally telling

    def unpack(free: np.ndarray) -> Linear:
        mixing, weights, bias = np.split(free.astype(np.float32), [layers, -classes])
        return Linear(softmax(mixing), stretch * weights.reshape(size, classes), bias)

    def loss(free: np.ndarray) -> tuple[float, np.ndarray]:
        model, mixing = unpack(free), free[:layers]
        log_p = log_softmax(model.scores(centered), axis=1)
        error = np.exp(log_p)
        error[items, labels] -= 1
        by_layer = centered.transpose(0, 2, 1) @ error
        of_weights = np.tensordot(model.lambdas, by_layer, 1) + PENALTY * model.weights
        of_lambdas = (by_layer * model.weights).sum(axis=(1, 2))
        of_mixing = model.lambdas * (of_lambdas - model.lambdas @ of_lambdas) + _EVENNESS * mixing
        value = -log_p[items, labels].sum(dtype=float) + PENALTY / 2 * (model.weights**2).sum()
        value += _EVENNESS / 2 * mixing @ mixing
        gradient = np.concatenate([of_mixing, stretch * of_weights.ravel(), error.sum(axis=0)])
        return value / n, gradient.astype(float) / n

    model = unpack(_minimize(loss, layers + (size + 1) * classes, progress, jac=True))
    return model._replace(bias=model.bias - model.lambdas @ centers @ model.weights)


def nearest_centroid(train: np.ndarray, labels: np.ndarray, test: np.ndarray) -> np.ndarray:
    """For each test vector, the label whose mean is nearest by cosine. Ties go to the commonest."""
    kinds, counts = np.unique(labels, return_counts=True)
    kinds = kinds[np.argsort(-counts, kind="stable")]
    centroids = np.array([train[labels == kind].mean(axis=0, dtype=float) for kind in kinds])
    cosines = unit_rows(test) @ unit_rows(centroids).T
    return kinds[(cosines >= cosines.max(axis=1, keepdims=True) - 1e-6).argmax(axis=1)]


def centroid_lambdas(
    groups: list[tuple[np.ndarray, np.ndarray]], progress: Progress = silent
) -> np.ndarray:
    """The λ under which each use is nearest to the centroid of the other uses of its sense.

    `groups` has vectors and labels for each word. The loss is that of a softmax over the cosines.
    """
    layers = len(groups[0][0])
    # All that is needed of the vectors is their dot products, for every two layers.
    tables = []
    for vectors, labels in groups:
        _, codes, counts = np.unique(labels, return_inverse=True, return_counts=True)
        own = codes[:, None] == np.arange(len(counts))
        sums = own.T.astype(float) @ vectors
        kept = counts[codes] > 1
        if len(counts) > 1 and kept.any():
            x = vectors[:, kept].astype(float)
            products = (
                ("and,bkd->abnk", x, sums),
                ("and,bnd->abn", x, x),
                ("akd,bkd->abk", sums, sums),
            )
            tables.append(([np.einsum(*p, optimize=True) for p in products], own[kept]))
        progress(0, "Learning λ")

    def loss(free: np.ndarray) -> float:
        lambdas, sharpness = softmax(free[:-1]), 10 * np.exp(free[-1])
        total = 0.0
        for products, own in tables:
            xs, xx, ss = (np.tensordot(np.outer(lambdas, lambdas), p, 2) for p in products)
            xx = xx[:, None]
            # A use is taken out of its own sense's sum s, which leaves s - x.
            cosines = (xs - own * xx) / np.sqrt(xx * (ss + own * (xx - 2 * xs)) + 1e-12)
            total -= log_softmax(sharpness * cosines, axis=1)[own].sum()
        return total + _EVENNESS / 2 * free[:-1] @ free[:-1] + 0.1 * free[-1] ** 2

    return softmax(_minimize(loss, layers + 1, progress, jac=False)[:-1])


def _minimize(loss: Callable[..., object], size: int, progress: Progress, jac: bool) -> np.ndarray:
    calls = 0

    def counted(free: np.ndarray) -> object:
        nonlocal calls
        calls += 1
        progress(min(calls / _STEPS, 0.99), "Fitting the classifier")
        return loss(free)

    options = {"maxiter": _STEPS, "ftol": 1e-6}
    return minimize(counted, np.zeros(size), method="L-BFGS-B", jac=jac, options=options).x
