"""Fine-tuning: training that starts at a larger model's vectors, not at small random numbers."""

import numpy as np

from semantics.measures import row_norms
from semantics.models.base import dense_vectors, rows_in
from semantics.models.task import Task

_LENGTH = 3.0  # about that of a trained word vector


def copy_base(task: Task, words: np.ndarray, contexts: np.ndarray | None) -> None:
    """Overwrite the rows of the words that the task's base knows, if it has a base."""
    if (base := task.base) is None:
        return
    rows = rows_in(base, task.corpus)[: len(words)]
    known, shape = rows >= 0, (len(base.words), words.shape[1])
    pair = [base.extras.get(name, ()) for name in ("word_vectors", "context_vectors")]
    if contexts is not None and all(np.shape(matrix) == shape for matrix in pair):
        words[known], contexts[known] = (np.asarray(matrix)[rows[known]] for matrix in pair)
    else:
        vectors = dense_vectors(base, words.shape[1])
        scale = _LENGTH / np.median(row_norms(vectors)[base.norms > 0])
        words[known, : vectors.shape[1]] = scale * vectors[rows[known]]
