"""The errors that a user can cause, and the wording that their messages share."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

NAMED = 20  # names that a message lists; the rest are counted


class InputError(ValueError):
    """Input that cannot be used. The message is plain text, and gives the cause and a remedy."""


class UnknownWordError(InputError):
    """A word has no vector. `suggestions` holds near spellings of `word` that have one."""

    def __init__(self, message: str, suggestions: Sequence[str] = (), word: str = "") -> None:
        super().__init__(message)
        self.suggestions, self.word = list(suggestions), word


class Unclear(InputError):
    """Read the file again with a value for each keyword in `choices`.

    `choices` gives the values to pick from, each with a label. `rows` holds the first rows of a
    table, as (line number, cells).
    """

    def __init__(
        self,
        message: str,
        choices: Mapping[str, Mapping[Any, str]] | None = None,
        rows: Sequence[tuple[int, list[str]]] = (),
    ) -> None:
        super().__init__(message)
        self.choices, self.rows = dict(choices or {}), preview(rows)

    def __str__(self) -> str:
        """With the keywords, for a program. A page shows `args[0]`."""
        examples = (f"{name}={next(iter(values))!r}" for name, values in self.choices.items())
        return f"{self.args[0]} For example, give {', '.join(examples)}."


def preview(rows: Sequence[tuple[int, list[str]]]) -> list[tuple[int, list[str]]]:
    return [(line, [cell[:80] for cell in cells[:20]]) for line, cells in rows[:8]]


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Begin the message of any InputError with the file's name."""
    try:
        yield
    except InputError as error:
        state = "needs a choice" if isinstance(error, Unclear) else "could not be read"
        error.args = (f"“{name}” {state}. {error.args[0]}",)
        raise


def shown(text: str | bytes) -> str:
    text = text.decode(errors="replace") if isinstance(text, bytes) else text
    return f"“{text[:40]}”"


def listed(names: list[str], most: int = NAMED) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(f"“{name}”" for name in names[:most]) + more
