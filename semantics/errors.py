"""The errors that a user can cause."""

from collections.abc import Sequence


class InputError(ValueError):
    """Input that cannot be used. The message is plain text, and gives the cause and a remedy."""


class UnknownWordError(InputError):
    """A word has no vector. `suggestions` holds near spellings of `word` that have one."""

    def __init__(self, message: str, suggestions: Sequence[str] = (), word: str = "") -> None:
        super().__init__(message)
        self.suggestions, self.word = list(suggestions), word
