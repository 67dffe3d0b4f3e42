"""What must hold of a model or corpus that was read from a file. Each check raises ValueError."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from semantics import limits
from semantics.corpus.corpus import Corpus
from semantics.space import Space
from semantics.storage.parts import require

_RECIPE: dict[str, Any] = {
    "method": str,
    "settings": dict,
    "given": dict,
    "notes": list,
    "losses": list,
    "seconds": int | float,
    "corpus": dict,
    "from_counts": dict,
    "base": dict,
}


def check_model(space: Space) -> None:
    size, shape = len(space.words), space.vectors.shape
    require(len(shape) == 2 and shape[0] == size and 0 not in shape, "words and vectors differ")
    require(space.contexts or shape[1] <= limits.TABLE_ROWS, "it has too many dimensions")
    require(len(space.index) == size, "a word is listed twice")
    require(space.counts is None or len(space.counts) == size, "words and counts differ")
    require(space.contexts is None or len(space.contexts) == shape[1], "contexts are missing")
    if "subwords" in space.extras:
        wanted = len(space.extras["subwords"]), shape[1]
        require(space.extras["subword_vectors"].shape == wanted, "its subwords are malformed")
    _check_recipe(space.recipe)


def _check_recipe(recipe: Mapping[str, Any]) -> None:
    for name in recipe.keys() & _RECIPE.keys():
        require(isinstance(recipe[name], _RECIPE[name]), "its recipe is malformed")
    names = [*recipe.get("settings", {}), *recipe.get("given", {})]  # they appear in code snippets
    require(all(name.isidentifier() for name in names), "its settings are malformed")
    for name in recipe.keys() & {"from_counts", "base"}:
        _check_recipe(recipe[name])


def check_corpus(corpus: Corpus) -> None:
    ids, size = corpus.ids, len(corpus.words)
    require(ids.dtype == np.int32 and ids.min() >= 0 and ids.max() < size, "a token is no word")
    step = 1 << 22  # bincount makes a 64-bit copy
    counts = sum(np.bincount(ids[i : i + step], minlength=size) for i in range(0, len(ids), step))
    require(np.array_equal(counts, corpus.counts), "its counts do not match its text")
    require((np.diff(corpus.counts) <= 0).all(), "its words are out of order")
    for starts, parts, end, shortest in [
        (corpus.sentence_starts, len(corpus.sentences), len(ids), 1),
        (corpus.document_starts, len(corpus.metadata), len(corpus.sentences), 0),
    ]:
        fits = len(starts) == parts + 1 and starts[0] == starts.min() == 0 and starts[-1] == end
        require(fits and (np.diff(starts) >= shortest).all(), "its text is cut in the wrong places")
    require(corpus.metadata.columns[0] == "name", "its documents have no names")
