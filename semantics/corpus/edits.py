"""Metadata that was typed by hand: add it to a corpus, and carry it over to another split."""

import numpy as np
import pandas as pd

from semantics.corpus.corpus import Corpus
from semantics.errors import InputError, listed
from semantics.files.metadata import Edits, edited, edited_cells, first_names, merged


def edits_of(corpus: Corpus) -> Edits:
    return corpus.source.get("options", {}).get("edits", {})


def with_edits(corpus: Corpus, new: Edits) -> Corpus:
    """A copy with these cells changed. `new` may use a document's present or its first name."""
    earlier = edits_of(corpus)
    first = first_names(earlier)
    present = {name: renamed for renamed, name in first.items() if name not in first}
    new = {present.get(name, name): cells for name, cells in new.items()}
    table = edited(corpus.metadata, new)
    if first_names(new) and ("" in first_names(new) or not table["name"].is_unique):
        raise InputError("Each document needs a name of its own. Change the empty or repeated one.")
    edits = merged(earlier, {first.get(name, name): cells for name, cells in new.items()})
    source = corpus.source | {"options": corpus.source.get("options", {}) | {"edits": edits}}
    return corpus.changed(metadata=table, source=source)


def unmatched(corpus: Corpus, edits: Edits) -> list[str]:
    """A note on the edits whose documents the corpus does not have, if there are any."""
    names = pd.Index(list(edits), dtype="str")
    for column in corpus.metadata.filter(["name", "file"]):
        names = names[~names.isin(corpus.metadata[column])]
    if names.empty:
        return []
    return [f"What you typed for {listed(list(names), 3)} is not used: no document has that name."]


def carried(old: Corpus, new: Corpus) -> tuple[Edits, list[str]]:
    """The edits of `old` for the same files split in another way, and notes on what is lost.

    A new document gets a value if all of its text had that value.
    """
    earlier, links = edits_of(old), _overlaps(old, new)
    before = old.metadata.assign(name=old.metadata["name"].replace(first_names(earlier)))
    edits: Edits = {}
    notes = []
    for column, cells in edited_cells(before, earlier).items():
        values = pd.Series(cells.to_numpy()[links["old"]], dtype="str")
        fits = values.notna() & (values.groupby(links["new"]).transform("nunique", False) == 1)
        if column == "name":  # two documents cannot have one name
            fits &= ~links["old"].duplicated(keep=False)
        found = values[fits].groupby(links["new"]).first().reindex(new.metadata.index)
        edits = merged(edits, _as_edits(new.metadata, column, found))
        whole = fits.groupby(links["old"]).all().reindex(cells.index, fill_value=False)
        if lost := list(old.metadata["name"][cells.notna() & ~whole]):
            where = "divided or joined" if column == "name" else "joined to text with another value"
            notes.append(
                f"What you typed under “{column}” for {listed(lost, 3)} is lost where the text "
                f"is {where}."
            )
    return edits, notes


def _as_edits(metadata: pd.DataFrame, column: str, cells: pd.Series) -> Edits:
    """A value that a whole file has is stored once, under the file's name."""
    keys = metadata["name"]
    if column != "name":
        uniform = cells.groupby(metadata["file"]).transform("nunique", False) == 1
        keys = metadata["file"].where(uniform, keys)
    return {key: {column: cell} for key, cell in cells.set_axis(keys).dropna().items()}


def _overlaps(old: Corpus, new: Corpus) -> pd.DataFrame:
    """The pairs of documents, `old` and `new`, that hold some of the same text.

    The third "tea" of a file is the same word in both, provided that both count as many of them.
    So the two may also differ in their stop words, lemmas or dropped lines.
    """
    files, words = pd.Index(old.metadata["file"].unique()), pd.Index(old.words)
    sides = []
    for corpus in old, new:
        sizes = np.diff(corpus.document_token_starts)
        tokens = pd.DataFrame(
            {
                "file": np.repeat(files.get_indexer(corpus.metadata["file"]), sizes),
                "word": words.get_indexer(pd.Index(corpus.words))[corpus.ids],
                "document": np.repeat(np.arange(len(sizes)), sizes),
            }
        )
        same = tokens.groupby(["file", "word"])["document"]
        sides.append(tokens.assign(number=same.cumcount(), count=same.transform("size")))
    both = sides[0].merge(sides[1], on=["file", "word", "number", "count"])
    links = pd.DataFrame({"old": both["document_x"], "new": both["document_y"]})
    return links.drop_duplicates(ignore_index=True)
