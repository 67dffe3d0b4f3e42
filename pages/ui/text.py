"""Users' text in a page. Captions, alerts, labels and buttons all read Markdown."""

import re
from collections.abc import Sequence
from typing import Any

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Links, :emoji: and arrows such as -> are found after escapes are removed, so an invisible word
# joiner has to break them up.
_JOINTS = re.compile(r"[:@](?=\S)|www(?=\.)|[-<](?=[->])|[<>~](?==)", re.IGNORECASE)


def md(text: Any) -> str:
    """Any text as Markdown that shows just that text, on one line."""
    line = " ".join(str(text).split())
    return _PUNCTUATION.sub(r"\\\g<0>", _JOINTS.sub("\\g<0>\u2060", line))


def listed(words: Sequence[Any], most: int = 8) -> str:
    """A few words with commas between them, as Markdown."""
    more = f" and {len(words) - most:,} more" if len(words) > most else ""
    return ", ".join(md(word) for word in words[:most]) + more


def counted(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'' if n == 1 else 's'}"
