"""Document vectors as a Space of items, to save in any format or to explore as a model."""

import pandas as pd

from semantics.analysis.documents.vectors import DocumentVectors
from semantics.corpus.corpus import Corpus, side_by_side
from semantics.errors import InputError
from semantics.space import Recipe, Space
from semantics.storage.items import item_words


def document_space(vectors: DocumentVectors, corpus: Corpus) -> Space:
    """An item for each document that has a vector. Its `metadata` is the row and the text."""
    if len(vectors.names) != len(corpus.metadata):
        raise InputError("These vectors are of other documents. Give the corpus that made them.")
    texts = pd.DataFrame({"text": map(corpus.text, vectors.usable)}, dtype="str")
    table = side_by_side(corpus.metadata.iloc[vectors.usable].reset_index(drop=True), texts)
    words, recipe = item_words(table["name"].astype(str).tolist()), Recipe(method="imported")
    return Space(words, vectors.rows(vectors.usable), recipe, name="Documents", metadata=table)
