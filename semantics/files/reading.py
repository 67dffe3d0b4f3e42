"""Files to documents: unpack them, read each by its format, and divide it.

A file that cannot be read is named in the notes, and the rest still load.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from semantics.errors import NAMED, InputError, Unclear, listed, naming, preview
from semantics.files.boilerplate import Cleaned, records, without_boilerplate
from semantics.files.books import chapters, without_readings
from semantics.files.columns import find_column, text_columns
from semantics.files.documents import Documents, choose_split, distinct, plain_chapters, split_text
from semantics.files.formats import Content, read_file
from semantics.files.header import PROSE
from semantics.files.markup import LEFTOVER, LEFTOVERS, without_leftovers
from semantics.files.metadata import lists_files
from semantics.files.options import ReadOptions
from semantics.files.tables import TableReader
from semantics.files.turns import Conversation, directions_apart, find_conversation
from semantics.files.unpack import File, Source, TooLarge, Unpacker, check_size, contained
from semantics.limits import DEFAULT, Limits
from semantics.progress import Progress, part, silent

_LISTED = 200  # speakers, and kinds of boilerplate, that a corpus remembers


@dataclass
class Reading:
    """The documents so far, with what was chosen, left out or refused on the way."""

    options: ReadOptions
    failed: list[tuple[str, str]]
    system: list[str]
    names: list[str]  # of all the files
    mend: Callable[[str], str]  # applied to each block of running text
    drop_speakers: bool | None = None  # None to find out whether a text has any
    speakers: Counter[str] = field(default_factory=Counter)  # how many turns each has
    boilerplate: Counter[str] = field(default_factory=Counter)
    descriptions: dict[str, pd.DataFrame] = field(default_factory=dict)  # tables of the other files
    documents: Documents = field(default_factory=Documents)
    parses: list[pd.DataFrame] = field(default_factory=list)
    remarks: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    encodings: Counter[str] = field(default_factory=Counter)
    candidates: list[str] = field(default_factory=list)
    text_column: str | None = None
    split: str | None = None
    header: bool | None = None
    rows: list[tuple[int, list[str]]] = field(default_factory=list)  # the top of the first table

    @property
    def alone(self) -> bool:
        """A lone file is split by default."""
        return len(self.names) == 1

    def add(self, name: str, content: Content, progress: Progress) -> None:
        table = content.table
        if table is None:
            content.notes += self._add_text(name, content.blocks, content.headings, progress)
        elif content.parse is not None:
            self.documents.add_rows(name, table.cells.pop("text"), table.cells)
        elif lists_files(table.cells, name, self.names):
            self.descriptions[name] = table.cells
        else:
            content.notes += self._add_table(name, table.cells)
        if content.parse is not None:
            self.parses.append(content.parse)
        if table and self.header is None:
            self.header, self.rows = table.header, preview(table.top)
        if content.encoding:
            self.encodings[content.encoding] += 1
        for note in content.notes:
            self.remarks[note].append(name)

    def _add_text(
        self, name: str, blocks: list[str], headings: list[str], progress: Progress
    ) -> list[str]:
        if all(not block or block.isspace() for block in blocks):
            raise InputError("It has no text.")
        plain = without_readings(blocks)
        notes = [] if plain is blocks else ["Readings and editors' notes were left out."]
        blocks = list(map(self.mend, plain))
        split = self.options.split or ("auto" if self.alone else "file")
        asked = split == "turn" or bool(self.options.without_speakers)
        if talk := find_conversation(blocks, guess=asked or self.drop_speakers is None):
            return notes + self._add_conversation(name, talk, split, headings, progress)
        if split == "turn":
            notes.append("No speakers were found, so it is one document.")
            split = "file"
        return notes + self._add_pieces(name, blocks, split, headings, progress)

    def _add_conversation(
        self, name: str, talk: Conversation, split: str, headings: list[str], progress: Progress
    ) -> list[str]:
        """Each turn is a document, but among several files a play stays whole, like any book."""
        self.speakers += talk.speakers
        unwanted = {speaker.casefold() for speaker in self.options.without_speakers}
        turns = [turn for turn in talk.turns if turn.speaker.casefold() not in unwanted]
        if not turns:
            raise InputError("It has no text but for names, notices and speakers you left out.")
        notes = ["Speakers' names and times are not counted as words."]
        if talk.style == "chat":
            notes = ["It is a chat. Timestamps, notices and attachments were left out."]
        open_choice = split == "auto" or not (self.options.split or talk.is_play)
        by_default = open_choice and (self.drop_speakers is None or talk.style == "chat")
        if split == "turn" or (by_default and talk.is_mostly_speech):
            self._note_split("turn")
            self.documents.add_turns(name, list(directions_apart(turns)) if talk.is_play else turns)
            return [*notes, "Each turn of speech is a document, with its speaker."]
        text = "\n\n".join(turn.text for turn in turns)
        notes.append("To compare speakers, make one document for each turn, under Prepare.")
        return notes + self._add_pieces(name, [text], split, headings, progress)

    def _note_split(self, split: str) -> None:
        self.split = split if self.split in (None, split) else "auto"

    def _add_pieces(
        self, name: str, blocks: list[str], split: str, headings: list[str], progress: Progress
    ) -> list[str]:
        divisible = split in ("auto", "chapter") and not self.options.keep_boilerplate
        if divisible and (articles := records(blocks)):
            self._note_split("chapter")
            self.documents.add(name, articles, [a.partition("\n")[0][:80] for a in articles])
            return []
        found = chapters("".join(blocks), headings) if split == "chapter" else []
        if split == "auto":
            found = plain_chapters(blocks, headings)
            split = "chapter" if found else choose_split(blocks)
        self._note_split(split)
        if found:
            self.documents.add(name, [text for _, text in found], [title for title, _ in found])
            return []
        pieces = split_text(blocks, split, self.options.passage_words, progress)
        self.documents.add_pieces(name, pieces, numbered=split == "length")
        if split == "chapter":
            return ["No chapters or headings were found, so it is one document."]
        return []

    def _add_table(self, name: str, table: pd.DataFrame) -> list[str]:
        candidates = text_columns(table)
        wanted = self.options.text_column
        if wanted and (column := find_column(table, wanted)):
            self.text_column = column
        elif candidates:  # also for a table that lacks the column which other tables have
            column = self.text_column if self.text_column in candidates else candidates[0]
        else:
            raise InputError("No column holds words. A table of counts can be imported as a model.")
        texts, empty = table[column], int((table[column] == "").sum())
        if empty == len(table):
            raise InputError(f"The column “{column}” is empty. Choose another.")
        marked = texts.str.contains(LEFTOVER).to_numpy()
        written, notes = texts[marked].tolist(), []
        if (plain := list(map(without_leftovers, written))) != written:
            texts[marked], notes = plain, [LEFTOVERS]
        if self.alone and len(texts) == 1:  # a whole book in one JSON field
            self._add_text(name, texts.tolist(), [], silent)
        else:
            self.documents.add_rows(name, texts, table.drop(columns=column))
        self.text_column = self.text_column or column
        self.candidates = list(dict.fromkeys([*self.candidates, *candidates, column]))
        if len(table.columns) > 1:
            notes.append(f"The text is the column “{column}”. The others describe the documents.")
        if empty:
            notes.append(f"Rows with nothing under “{column}” are empty documents ({empty:,}).")
        return notes

    def cleaned(self) -> Cleaned:
        """The texts without boilerplate. Turns, lines and passages are too small to have any."""
        texts = self.documents.texts
        if self.options.keep_boilerplate or self.parses or self.split == "turn":
            return Cleaned(texts)
        found = without_boilerplate(texts, forms_only=self.split not in (None, "file"))
        self.boilerplate = found.left_out
        return found

    def summary(self) -> dict[str, Any]:
        """The choices that were made, as plain values, for the page and for "Show the code"."""
        return {
            "options": self.options.changed(),
            "read": len(self.documents.files),
            "failed": self.failures(),
            "encodings": dict(self.encodings.most_common()),
            "text_column": self.text_column,
            "text_columns": self.candidates,
            "split": self.split,
            "header": self.header,
            "rows": self.rows,
            "speakers": [name for name, _ in self.speakers.most_common(_LISTED)],
            "boilerplate": dict(self.boilerplate.most_common(_LISTED)),
        }

    def failures(self) -> list[str]:
        by_cause = defaultdict(list)
        for name, cause in self.failed:
            by_cause[cause].append(name)
        return [f"{listed(names)} could not be read. {cause}" for cause, names in by_cause.items()]

    def notes(self) -> list[str]:
        notes = self.failures()
        for remark, names in self.remarks.items():
            notes.append(remark if self.alone else f"{listed(names, 3)}: {remark}")
        if self.boilerplate:
            common = [text[:60] for text, _ in self.boilerplate.most_common()]
            notes.append(f"Boilerplate was left out: {listed(common, 4)}.")
        known = {speaker.casefold() for speaker in self.speakers}
        for speaker in self.options.without_speakers:
            fate = "was left out" if speaker.casefold() in known else "was not found"
            notes.append(f"The speaker “{speaker}” {fate}.")
        if self.system:
            notes.append(f"System and hidden files were left out: {listed(self.system, 3)}.")
        return notes


def read_documents(
    sources: list[Source],
    options: ReadOptions,
    progress: Progress = silent,
    mend: Callable[[str], str] = str,
    limits: Limits = DEFAULT,
    drop_speakers: bool | None = None,
) -> Reading:
    """Everything but the tokenizing."""
    most, size = limits.text_bytes, 0
    found = Unpacker(most, part(progress, 0, 0.1))
    found.add(sources)
    check_size(sum(member.size for member in found.members), most)
    names = distinct([member.name.encode(errors="replace").decode() for member in found.members])
    reading = Reading(options, found.failed, found.system, names, mend, drop_speakers)
    reader = TableReader(PROSE, options.encoding, options.header, options.first_line, limits)
    for index, (name, member) in enumerate(zip(names, found.members, strict=True)):
        step = part(part(progress, 0.1, 1), index / len(names), (index + 1) / len(names))
        step(0, "Reading files")
        try:
            with contained():
                data = member.read(most, size, part(step, 0, 0.1))
                reader.progress = part(step, 0.1, 0.7)
                content = _content(File(member.name, data), reader, options, names)
                check_size(size := size + max(len(data), content.size), most)
                del data
                reading.add(name, content, part(step, 0.7, 1))
        except (TooLarge, Unclear):
            raise
        except InputError as error:
            reading.failed.append((name, str(error)))
    wanted, used = options.text_column, reading.text_column
    if wanted and used and used.casefold() != wanted.strip().casefold():
        known = ", ".join(reading.candidates[:NAMED])
        raise InputError(f"There is no column “{wanted}”. Use one of: {known}.")
    if not reading.documents.count:
        raise InputError(
            " ".join(reading.failures()[:NAMED]) or "There are no files to read. Add one with text."
        )
    return reading


def _content(file: File, reader: TableReader, options: ReadOptions, names: list[str]) -> Content:
    """The user's answer to an unclear encoding leaves the other files' encodings alone.

    A sheet that describes the other files needs no question: their names show if it has a header.
    """
    try:
        return read_file(file, reader, options.running_heads)
    except Unclear as error:
        if "encoding" in error.choices and options.unclear_encoding:
            reader = replace(reader, encoding=options.unclear_encoding)
            return _content(file, reader, options, names)
        if "header" in error.choices and len(names) > 1:
            sheet = read_file(file, replace(reader, header=True))
            if sheet.table and lists_files(sheet.table.cells, file.name, names):
                return sheet
        if "encoding" in error.choices:
            error.choices = {"unclear_encoding": error.choices["encoding"]}
        with naming(file.name):
            raise
