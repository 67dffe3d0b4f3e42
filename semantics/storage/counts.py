"""A table of counts from a CSV, TSV or Excel file, as a Space that `build` can reweight."""

import re
from pathlib import PurePath

import numpy as np
from scipy import sparse

from semantics import limits
from semantics.errors import InputError
from semantics.files.unpack import Source
from semantics.progress import Progress, silent
from semantics.space import Space
from semantics.storage.formats.rows import name_of, repeats_note, shown
from semantics.storage.formats.streams import opened
from semantics.storage.formats.table import read_matrix

_TOTAL = re.compile(r"(grand |row |column )?(totals?|sum|all):?|count\(.*\)|", re.I)


def read_counts(source: Source, *, progress: Progress = silent) -> Space:
    """Words go down and contexts go across; or each row is a word, a context and a count."""
    with opened([source]) as streams:
        if len(streams) > 1:
            raise InputError("The archive holds two files. Unpack it, and import one.")
        name = streams[0].name
        words, contexts, table, lines, notes = read_matrix(
            name, streams[0].whole(limits.TEXT_BYTES), progress
        )
    if not table.nnz:
        raise InputError("Every count in the table is 0. Choose another file.")
    if table.data.min() < 0:
        row = int(table.tocoo().row[table.data < 0][0])
        raise InputError(
            f"Line {lines[row]:,} has a negative number, so this is not a table of counts. "
            "Import it as word vectors instead."
        )
    if _ends_in_total(words, table):
        notes.append(f"The last row, {shown(words[-1])}, is a total, and was left out.")
        words, table = words[:-1], table[:-1]
    if _ends_in_total(contexts, table.T.tocsr()):
        notes.append(f"The last column, {shown(contexts[-1])}, is a total, and was left out.")
        contexts, table = contexts[:-1], table[:, :-1]
    if "" in words:
        raise InputError(f"Line {lines[words.index('')]:,} has no word. Add one, or remove it.")

    index = {word: row for row, word in enumerate(dict.fromkeys(words))}
    if len(index) < len(words):
        if np.diff(table.indptr).max() > 1:  # in the long form, words are meant to repeat
            notes += repeats_note(words, "had their rows added up")
        cells = table.tocoo()
        rows = np.array([index[word] for word in words])[cells.row]
        table = sparse.csr_array((cells.data, (rows, cells.col)), (len(index), len(contexts)))
    recipe = {"method": "counts", "file": PurePath(name).name, "notes": notes}
    return Space(list(index), table, recipe, contexts=contexts, name=name_of(name))


def _ends_in_total(names: list[str], table: sparse.csr_array) -> bool:
    if len(names) < 3 or not _TOTAL.fullmatch(names[-1]):
        return False
    return np.allclose(table[:-1].sum(axis=0), table[[-1]].toarray()[0], rtol=1e-9)
