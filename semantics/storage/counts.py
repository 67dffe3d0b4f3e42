"""A table of counts from a CSV, TSV or Excel file, as a Space that `build` can reweight."""

import re
from typing import Any

import numpy as np
from scipy import sparse

from semantics.errors import InputError
from semantics.files.choose import one_file
from semantics.files.unclear import shown
from semantics.files.unpack import Source
from semantics.limits import DEFAULT, Limits
from semantics.progress import Progress, silent
from semantics.space import Recipe, Space
from semantics.storage.formats.rows import name_of, repeats_note
from semantics.storage.formats.table import read_matrix

_TOTAL = re.compile(r"(grand |row |column )?(totals?|sum|all):?|count\(.*\)|", re.I)


def read_counts(
    source: Source,
    *,
    member: str | None = None,
    limits: Limits = DEFAULT,
    progress: Progress = silent,
    **options: Any,
) -> Space:
    """Words go down and contexts go across; or each row is a word, a context and a count."""
    file = one_file(source, limits.text_bytes, member)
    words, contexts, table, lines, notes = read_matrix(file, progress, limits=limits, **options)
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
    recipe = Recipe(method="counts", file=file.name, notes=notes)
    return Space(list(index), table, recipe, contexts=contexts, name=name_of(file.name))


def _ends_in_total(names: list[str], table: sparse.csr_array) -> bool:
    if len(names) < 3 or not _TOTAL.fullmatch(names[-1]):
        return False
    return np.allclose(table[:-1].sum(axis=0), table[[-1]].toarray()[0], rtol=1e-9)
