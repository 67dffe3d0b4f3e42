"""The choices that a user can make about how files are read."""

from dataclasses import dataclass

from semantics.limits import TABLE_ROWS
from semantics.settings import Settings, setting


@dataclass(frozen=True, kw_only=True)
class ReadOptions(Settings):
    encoding: str | None = setting(
        None,
        "Encoding",
        "How the file stores letters, such as utf-8 or windows-1252. It is detected; choose "
        "another if accented letters look wrong.",
    )
    unclear_encoding: str | None = setting(
        None, "Encoding where it is unclear", "For just those files in which it is not detected."
    )
    text_column: str | None = setting(
        None,
        "Text column",
        "The column of a table that holds the text. The others describe each document.",
    )
    header: bool | None = setting(
        None, "First row names the columns", "Whether a table starts with a header. It is detected."
    )
    first_line: int | None = setting(
        None,
        "Table starts on line",
        "Lines above this one, such as a title, are left out. It is detected.",
        low=1,
        high=TABLE_ROWS,
    )
    running_heads: bool = setting(
        False,
        "Keep running heads",
        "Keep a PDF's page numbers, and the lines that recur at the top or foot of its pages.",
    )
    keep_boilerplate: bool = setting(
        False,
        "Keep boilerplate",
        "Keep the headers, notices and prompts that most documents have, and “[deleted]”.",
    )
    without_speakers: tuple[str, ...] = setting(
        (), "Leave out these speakers", "Leave out all that they say, such as an interviewer."
    )
    split: str | None = setting(
        None,
        "One document for each",
        "What counts as a document, for tf-idf, LSA and document search. Several files give one "
        "document each. A single file is split by chapter, paragraph (at blank lines), line or "
        "length, whichever suits it; auto does that to every file. An interview, a chat or a "
        "single play gives one for each turn of speech, and a table one for each row.",
        choices=("auto", "file", "chapter", "paragraph", "line", "length", "turn"),
    )
    passage_words: int = setting(
        200,
        "Words in a passage",
        "Roughly how long each document is, when splitting by length.",
        low=10,
        high=100_000,
    )
