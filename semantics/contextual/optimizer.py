"""One training step. This module needs the `neural` extra.

The loss is a sampled softmax (Jean et al. 2015) in both directions. The LSTMs learn by Adam. The
word tables learn by Adagrad, on only the rows that a batch touches, which keeps a step's cost
independent of the vocabulary's size.
"""

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax
from scipy import sparse

from semantics.contextual import network
from semantics.contextual.bilm import BiLM
from semantics.contextual.network import BOUNDARY, SHARES, Array, Weights, token_vectors

JAX = network.Backend(jnp, jax.lax.scan)
ADAM = optax.chain(optax.clip_by_global_norm(1.0), optax.scale_by_adam(b2=0.99))
LSTM_RATE, TOKEN_RATE, OUTPUT_RATE = 0.004, 0.1, 0.02
RIVALS = 512  # words that stand in for the whole vocabulary in the softmax


def sampled_loss(learned: tuple[Weights, Array, Array, Array], batch: dict[str, Array]) -> Array:
    """Mean negative log probability of each token, given the tokens before it or after it."""
    weights, tokens, outputs, rivals = learned
    inside = (batch["ids"] != BOUNDARY).astype(tokens.dtype)
    early, late = slice(None, -1), slice(1, None)
    total = 0.0
    for direction, seen, target in (("forward", early, late), ("backward", late, early)):
        top = network.layers(weights, direction, tokens[seen], inside[seen], JAX)[-1]
        expected = network.expectation(weights, direction, top)
        right = ((expected * outputs[target]).sum(-1) + batch["prior"][target]).reshape(-1, 1)
        wrong = expected.reshape(len(right), -1) @ rivals.T + batch["rival_prior"]
        wrong = jnp.where(batch["ids"][target].reshape(-1, 1) == batch["rival_ids"], -1e9, wrong)
        total += (jnp.logaddexp(right[:, 0], jax.nn.logsumexp(wrong, -1)) - right[:, 0]).mean()
    return total / 2


@jax.jit
def _step(learned: Any, batch: dict[str, Array], moments: Any, rate: float) -> Any:
    loss, (gradient, *row_gradients) = jax.value_and_grad(sampled_loss)(learned, batch)
    change, moments = ADAM.update(gradient, moments)
    weights = jax.tree.map(lambda w, c: w - rate * c, learned[0], change)
    return loss, weights, moments, row_gradients


def sample_rivals(prior: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Distinct words, and the log of each one's chance to be drawn (priority sampling)."""
    if len(prior) <= RIVALS:
        return np.arange(len(prior)), np.zeros_like(prior)
    priority = prior - np.log1p(-random.random(len(prior), dtype=np.float32))
    order = np.argpartition(-priority, RIVALS)
    drawn, threshold = order[:RIVALS], priority[order[RIVALS]]
    return drawn, np.minimum(prior[drawn] - threshold, 0)


class RowAdagrad:
    def __init__(self, table: np.ndarray) -> None:
        self.table, self.squares = table, np.full(len(table), 1e-12, np.float32)

    def update(self, rows: Array, shares: Array, gradients: Array, rate: float) -> None:
        """`gradients[i]` belongs to the vector `shares @ table[rows[i]]`."""
        touched, position = np.unique(rows.ravel(), return_inverse=True)
        starts = np.arange(0, rows.size + 1, len(shares))
        summed = sparse.csc_array((np.tile(shares, len(rows)), position, starts)) @ gradients
        self.squares[touched] += np.einsum("ij,ij->i", summed, summed) / summed.shape[1]
        self.table[touched] -= summed * (rate / np.sqrt(self.squares[touched]))[:, None]


class Optimizer:
    """Changes `model` in place."""

    def __init__(self, model: BiLM, random: np.random.Generator) -> None:
        self.model, self.random = model, random
        self.moments = ADAM.init(model.weights)
        self.tokens, self.outputs = RowAdagrad(model.tokens), RowAdagrad(model.outputs)

    def step(self, rows: np.ndarray, pace: float) -> float:
        """Learn from time x batch x 9 token rows at `pace` times the full rates; gives the loss."""
        model, ids = self.model, rows[..., 0]
        rivals, log_chance = sample_rivals(model.prior, self.random)
        tokens = token_vectors(model.tokens, rows)
        learned = (model.weights, tokens, model.outputs[ids], model.outputs[rivals])
        batch = {
            "ids": ids,
            "prior": model.prior[ids],
            "rival_ids": rivals,
            "rival_prior": model.prior[rivals] - log_chance,
        }
        loss, weights, self.moments, found = _step(learned, batch, self.moments, pace * LSTM_RATE)
        model.weights = jax.device_get(weights)
        of_tokens, *of_outputs = (np.asarray(g).reshape(-1, g.shape[-1]) for g in found)
        self.tokens.update(rows.reshape(ids.size, -1), SHARES, of_tokens, pace * TOKEN_RATE)
        scored = np.concatenate([ids.ravel(), rivals])[:, None]
        self.outputs.update(scored, SHARES[:1], np.concatenate(of_outputs), pace * OUTPUT_RATE)
        return float(loss)
