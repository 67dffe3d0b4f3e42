"""The errors that a user can cause."""


class InputError(ValueError):
    """Input that cannot be used. The message is plain text, and gives the cause and a remedy."""


class UnknownWordError(InputError):
    """A word has no vector. `suggestions` holds near spellings that have one."""

    def __init__(self, message: str, suggestions: list[str]) -> None:
        super().__init__(message)
        self.suggestions = suggestions
