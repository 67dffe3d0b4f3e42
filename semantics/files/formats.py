"""One file as running text or as a table, whatever its format."""

import re
from dataclasses import dataclass, field, replace
from itertools import islice

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from semantics.errors import InputError
from semantics.files import markup, office, speech
from semantics.files.books import is_gutenberg, without_gutenberg
from semantics.files.columns import TEXT_NAME
from semantics.files.conllu import read_conllu
from semantics.files.decode import Decoder
from semantics.files.markup import take_headings
from semantics.files.pdf import pdf_text
from semantics.files.records import read_records
from semantics.files.rows import Delimited
from semantics.files.tables import Table, TableReader
from semantics.files.unpack import File, suffix_of
from semantics.limits import TABLE_COLUMNS
from semantics.progress import Progress

TABLES = {".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet"}
RECORDS = {".json", ".jsonl", ".ndjson"}
MARKED_UP = {
    suffix: (reader, f"{what} were left out.")
    for suffixes, reader, what in [
        (".html .htm .xhtml", markup.html_text, "HTML tags, scripts and menus"),
        (".xml .tei", markup.xml_text, "XML tags, and any TEI header and notes"),
        (".md .markdown", markup.markdown_text, "Markdown marks, link addresses and code blocks"),
        (".srt .vtt", speech.subtitle_text, "Subtitle numbers, timestamps and rolling repeats"),
    ]
    for suffix in suffixes.split()
}
VECTORS = re.compile(r"(\d+ \d+\s*\n)?(\S+( -?\d+\.\d+(e-?\d+)?){8,} ?\n){2}")
CONLLU = re.compile(r"(#.*\n|\n)*1(-\d+)?(\t[^\t\n]+){5}\t(\d+|_)(\t[^\t\n]+){3}$", re.M)


@dataclass
class Content:
    """What a file holds: running text in `blocks`, or a `table` with a document in each row."""

    blocks: list[str] = field(default_factory=list)
    headings: list[str] = field(default_factory=list)  # those that divide the text
    table: Table | None = None
    parse: pd.DataFrame | None = None
    encoding: str | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def size(self) -> int:
        """Of the text, which may be far more than that of a compressed document."""
        if self.table:
            columns = (pa.array(cells) for _, cells in self.table.cells.items())
            return sum(pc.sum(pc.binary_length(cells)).as_py() or 0 for cells in columns)
        return sum(map(len, self.blocks))


def read_file(file: File, reader: TableReader, running_heads: bool = False) -> Content:
    """The reader's encoding, limits and progress also serve a file that is not a table."""
    content = _read(file.data, suffix_of(file.name), reader, running_heads)
    if content.table:
        if content.table.cells.shape[1] > TABLE_COLUMNS:
            raise InputError(
                f"It has more than {TABLE_COLUMNS:,} columns, the limit. Keep those that you need. "
                "A table of counts can be imported as a model."
            )
        content.notes += content.table.notes
        content.encoding = content.encoding or content.table.encoding
    elif content.blocks and is_gutenberg(content.blocks[0], content.blocks[-1]):
        text = "".join(content.blocks)
        if len(book := without_gutenberg(text)) < len(text):
            content.blocks = [book]
            content.notes.append("Project Gutenberg's header and license were left out.")
    return content


def _read(data: bytes, suffix: str, reader: TableReader, running_heads: bool) -> Content:
    most, progress = reader.limits.text_bytes, reader.progress
    if not data:
        raise InputError("It is empty.")
    if suffix == ".pdf" or data.startswith(b"%PDF-"):
        text, notes = pdf_text(data, running_heads, most, progress)
        return Content([text], notes=notes)
    if data.startswith(b"{\\rtf"):
        return Content([office.rtf_text(data)])
    if suffix in office.KINDS:
        return _marked(office.document_text(data, suffix, most, progress), [])
    if suffix in TABLES and not markup.is_html(data[:1_000].decode("ascii", "ignore")):
        return Content(table=reader.read(data))
    decoder = Decoder(data, reader.encoding)
    blocks, notes = decoder.text(data, progress)
    if content := _interpret(blocks, suffix, progress):
        return replace(content, encoding=decoder.encoding, notes=content.notes + notes)
    return Content(table=reader.read(data))


def _interpret(blocks: list[str], suffix: str, progress: Progress) -> Content | None:
    """None for a table that was saved as .txt."""
    start = blocks[0][:100_000]
    if suffix not in (".md", ".markdown") and markup.is_html(start):
        suffix = ".html"
    if suffix in MARKED_UP:
        reader, note = MARKED_UP[suffix]
        return _marked(reader(blocks), [note])
    if suffix in RECORDS:
        return Content(table=Table(*read_records("".join(blocks), progress=progress)))
    if suffix in (".conllu", ".conll") or CONLLU.match(start):
        documents, parse = read_conllu("".join(blocks), progress=progress)
        if len(documents) > 1:
            return Content(table=Table(documents.rename(columns={"name": "id"})), parse=parse)
        return Content(documents["text"].tolist(), parse=parse)
    if VECTORS.match(start):
        raise InputError("It holds word vectors, not text. Import it as a model instead.")
    if _is_table(start):
        return None
    plain = list(map(markup.without_leftovers, blocks))
    return Content(plain, notes=[markup.LEFTOVERS] if plain != blocks else [])


def _marked(text: str, notes: list[str]) -> Content:
    text, headings = take_headings(text)
    return Content([text], headings, notes=notes)


def _is_table(start: str) -> bool:
    """Whether rows are even, below a header such as "id, text" or with tabs between columns."""
    names = re.split("[\t;|,]", start[:2_000].partition("\n")[0].replace('"', ""))
    named = len(names) > 1 and all(name.count(" ") < 3 and name[:1] != " " for name in names)
    named = named and any(map(TEXT_NAME.search, names))
    if not named and "\t" not in start[:2_000]:
        return False
    text = Delimited(start.encode())
    rows = [row.cells for row in islice(text.rows(), 50)]
    if text.separator != "\t" or named:
        return named and (text.separator == "\t" or {len(row) for row in rows[:-1]} == {len(names)})
    body = rows[min(3, len(rows) // 4) :]  # below any title
    even = len(body) > 2 and max(map(len, body)) - min(map(len, body)) <= 1
    # Verse and indented paragraphs have tabs too, but no labels before them.
    return even and all(sum(map(bool, row)) > 1 and (row[2:] or " " not in row[0]) for row in body)
