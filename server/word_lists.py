"""A visitor's saved word lists. Each is a stored file, so it travels in the workspace file."""

import re

from semantics.corpus.query import split_items
from semantics.errors import InputError
from server.store import Store

KIND = "word-list"
LONGEST_NAME = 40
_NAMED = re.compile(r"\{([^{}:,]+)\}")


def saved(files: Store) -> dict[str, str]:
    """Each list's words, with commas between them, by its name."""
    return {file.name: file.read().decode(errors="replace") for file in files.list(KIND)}


def concept(name: str, words: str) -> str:
    """A list as a box holds it, and as a Query reads it."""
    return f"{{{name}: {words}}}"


def save(files: Store, name: str, typed: str) -> str:
    """Store the items that were typed, in place of any list of that name. Returns its concept."""
    name, words = " ".join(name.split()), ", ".join(dict.fromkeys(split_items(typed, False)))
    if not name or len(name) > LONGEST_NAME or re.search("[{}:,]", name):
        raise InputError(
            f"Give the list a name of up to {LONGEST_NAME} letters, with no comma, colon or brace."
        )
    if not words or re.search("[{}]", words):
        raise InputError("Type the list's words into the box, with commas between them.")
    files.put(KIND, name, words.encode(errors="replace"))
    return concept(name, words)


def expanded(files: Store, typed: str) -> str:
    """Write out the words of each `{name}`, so that links, code and reports hold them."""
    if not _NAMED.search(typed):
        return typed
    lists = {name: concept(name, words) for name, words in saved(files).items()}
    folded = {name.casefold(): text for name, text in lists.items()}

    def written(found: re.Match[str]) -> str:
        name = found[1].strip()
        return lists.get(name) or folded.get(name.casefold(), found[0])

    return _NAMED.sub(written, typed)
