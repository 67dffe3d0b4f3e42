"""A reader's changes to themes. Each is a short list, so that it can be stored and done again."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from semantics.analysis.documents.theme_names import theme_names
from semantics.analysis.documents.themes import NO_THEME, find_labels, theme_table
from semantics.analysis.documents.vectors import DocumentVectors, find_document
from semantics.errors import InputError

Edit = Sequence[Any]
NAME_LENGTH = 120
_CLOSE = 0.7  # a typed theme takes the texts whose cosine is at least this share of the highest
_UNRELATED = 0.4  # MiniLM gives about this cosine to the nearest of many unrelated texts


def edit_themes(
    vectors: DocumentVectors, themes: pd.DataFrame, edits: Sequence[Edit]
) -> pd.DataFrame:
    """The table of `cluster_documents` after these edits, in order.

    ["rename", old, new], ["merge", theme, into], ["split", theme], ["move", position, theme],
    or ["add", description], which takes the closest texts, but none that was moved by hand.
    """
    table, refused = try_edits(vectors, themes, edits)
    if refused:
        raise InputError(next(iter(refused.values())))
    return table


def try_edits(
    vectors: DocumentVectors, themes: pd.DataFrame, edits: Sequence[Edit]
) -> tuple[pd.DataFrame, dict[int, str]]:
    """The table after the edits that are possible, and the reason for each one that is not."""
    if len(themes) != len(vectors.names):
        raise InputError("These themes are of other documents. Give all rows, in their order.")
    editor, refused = _Editor(vectors, themes), {}
    for number, edit in enumerate(edits):
        try:
            editor.apply(edit)
        except InputError as error:
            refused[number] = str(error)
    return theme_table(vectors, editor.names), refused


class _Editor:
    def __init__(self, vectors: DocumentVectors, themes: pd.DataFrame) -> None:
        self.vectors, self.names = vectors, themes["name"].to_numpy(object, copy=True)
        self.by_hand = np.zeros(len(themes), bool)

    def apply(self, edit: Edit) -> None:
        actions: dict[str, tuple[Callable[..., None], list[type]]] = {
            "rename": (self.rename, [str, str]),
            "merge": (self.merge, [str, str]),
            "split": (self.split, [str]),
            "move": (self.move, [int, str]),
            "add": (self.add, [str]),
        }
        given = [value.item() if isinstance(value, np.generic) else value for value in edit]
        for name, (action, kinds) in actions.items():
            if given[:1] == [name] and list(map(type, given[1:])) == kinds:
                return action(*given[1:])
        raise InputError(
            f"{str(edit)[:80]} is not an edit. Write one such as ['rename', 'Old', 'New']."
        )

    def rename(self, old: str, new: str) -> None:
        members = self._members(old)
        self.names[members] = old if new == old else self._free(new)

    def merge(self, theme: str, into: str) -> None:
        self._members(into)
        self.names[self._members(theme)] = into

    def split(self, theme: str) -> None:
        members, labels = self._members(theme), np.full(len(self.names), -1)
        labels[members] = find_labels(self.vectors, members, 2)
        if labels.max() < 1:
            raise InputError(f"The texts of “{theme}” are all alike, so it cannot be split.")
        names = theme_names(self.vectors, labels, [0, 1], {NO_THEME, *self.names} - {theme})
        self.names[members] = np.array(names, object)[labels[members]]

    def move(self, document: int, theme: str) -> None:
        if theme != NO_THEME:
            self._members(theme)
        position = find_document(self.vectors.names, document)
        self.names[position], self.by_hand[position] = theme, True

    def add(self, description: str) -> None:
        name = self._free(description)
        cosines = np.where(self.by_hand, 0, self.vectors.cosines_with(name))
        floor = 1e-6 if self.vectors.encoded is None else _UNRELATED
        if cosines.max() < floor:
            raise InputError(f"No text is close to “{name}”. Describe the theme in other words.")
        self.names[cosines >= max(_CLOSE * cosines.max(), floor)] = name

    def _members(self, theme: str) -> np.ndarray:
        members = np.flatnonzero(self.names == theme)
        if not len(members) or theme == NO_THEME:
            raise InputError(f"There is no theme “{theme[:NAME_LENGTH]}”. Choose another.")
        return members

    def _free(self, typed: str) -> str:
        name = " ".join(typed.split())
        if not 1 <= len(name) <= NAME_LENGTH:
            raise InputError(f"Type a name of 1 to {NAME_LENGTH} characters for the theme.")
        if name == NO_THEME or (self.names == name).any():
            raise InputError(f"There is already a theme “{name}”. Merge them, or use another name.")
        return name
