"""One file as running text or as a table, whatever its format."""

import re
from dataclasses import dataclass, field

import pandas as pd

from semantics.errors import InputError
from semantics.files import markup
from semantics.files.conllu import read_conllu
from semantics.files.decode import decode_blocks, find_encoding
from semantics.files.gutenberg import is_gutenberg, without_gutenberg
from semantics.files.header import TEXT_NAME
from semantics.files.pdf import pdf_text
from semantics.files.records import read_records
from semantics.files.rows import split_rows
from semantics.files.sheets import is_workbook, read_sheets
from semantics.files.tables import make_table
from semantics.files.unpack import File, suffix_of
from semantics.progress import Progress

TABLES = {".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls"}
RECORDS = {".json", ".jsonl", ".ndjson"}
MARKED_UP = {
    suffix: (reader, f"{what} were left out.")
    for suffixes, reader, what in [
        (".html .htm .xhtml", markup.html_text, "HTML tags, scripts and menus"),
        (".xml", markup.xml_text, "XML tags"),
        (".md .markdown", markup.markdown_text, "Markdown marks, link addresses and code blocks"),
        (".srt .vtt", markup.subtitle_text, "Subtitle numbers, timestamps and styling"),
    ]
    for suffix in suffixes.split()
}
VECTORS = re.compile(r"(\d+ \d+\s*\n)?(\S+( -?\d+\.\d+(e-?\d+)?){8,} ?\n){2}")


@dataclass
class Content:
    """What a file holds: running text in `blocks`, or a `table` with a document in each row."""

    blocks: list[str] = field(default_factory=list)
    table: pd.DataFrame | None = None
    parse: pd.DataFrame | None = None
    encoding: str | None = None
    header: bool | None = None
    notes: list[str] = field(default_factory=list)


def read_file(file: File, encoding: str | None, header: bool | None, progress: Progress) -> Content:
    content = _read(file, encoding, header, progress)
    if content.blocks and is_gutenberg(content.blocks[0], content.blocks[-1]):
        text = "".join(content.blocks)
        if len(book := without_gutenberg(text)) < len(text):
            content.blocks = [book]
            content.notes.append("Project Gutenberg's header and license were left out.")
    return content


def _read(file: File, encoding: str | None, header: bool | None, progress: Progress) -> Content:
    suffix, data = suffix_of(file.name), file.data
    if not data:
        raise InputError("It is empty.")
    if suffix == ".pdf" or data.startswith(b"%PDF-"):
        text, notes = pdf_text(data, progress=progress)
        return Content([text], notes=notes)
    if suffix == ".docx":
        return Content([markup.docx_text(data)])
    if suffix == ".epub":
        return Content([markup.epub_text(data, progress=progress)])
    if suffix in TABLES and is_workbook(data):
        return _workbook(data, header, progress)
    if data.startswith(b"{\\rtf"):
        raise InputError("It is rich text (RTF). Save it as DOCX or plain text.")

    encoding = encoding or find_encoding(data)
    blocks = list(decode_blocks(data, encoding, progress))
    content = _interpret(blocks, suffix, header, progress)
    content.encoding = encoding
    if any("\ufffd" in block for block in blocks):
        content.notes.append(f"Some characters are damaged, or are not {encoding}.")
    return content


def _interpret(blocks: list[str], suffix: str, header: bool | None, progress: Progress) -> Content:
    start = blocks[0][:100_000]
    if suffix not in MARKED_UP and re.match(r"\s*<(!doctype html|html\b)", start, re.I):
        suffix = ".html"
    if suffix in MARKED_UP:
        reader, note = MARKED_UP[suffix]
        return Content([reader("".join(blocks))], notes=[note])
    if suffix in RECORDS:
        table, notes = read_records("".join(blocks), progress=progress)
        return Content(table=table, notes=notes)
    if suffix in TABLES or _has_table_header(start):
        rows = split_rows("".join(blocks), progress=progress)
        table, header, notes = make_table(rows, header=header, progress=progress)
        return Content(table=table, header=header, notes=notes)
    if suffix in (".conllu", ".conll"):
        documents, parse = read_conllu("".join(blocks), progress=progress)
        if len(documents) > 1:
            return Content(table=documents.rename(columns={"name": "id"}), parse=parse)
        return Content(documents["text"].tolist(), parse=parse)
    if VECTORS.match(start):
        raise InputError("It holds word vectors, not text. Import it as a model instead.")
    plain, changed = markup.without_leftovers(blocks)
    return Content(plain, notes=[markup.LEFTOVERS] * changed)


def _has_table_header(text: str) -> bool:
    """Excel's "Text" and "Unicode Text" are tables in files named .txt."""
    names = text[:1_000].partition("\n")[0].split("\t")
    short = all(name.count(" ") < 3 for name in names)
    return len(names) > 1 and short and any(map(TEXT_NAME.search, names))


def _workbook(data: bytes, header: bool | None, progress: Progress) -> Content:
    """The sheet with the most text, and any others that have the same columns."""
    sheets = read_sheets(data, progress=progress)
    if not sheets:
        raise InputError("It is empty.")
    main = max(sheets, key=lambda name: sum(len("".join(row.cells)) for row in sheets[name]))
    first, header, notes = make_table(sheets[main], header=header, progress=progress)
    tables = {}
    for name, rows in sheets.items():
        try:
            table = first if name == main else make_table(rows, header=header).cells
        except InputError:
            table = pd.DataFrame()
        if set(table.columns) == set(first.columns):
            tables[name] = table
        else:
            notes.append(f"The sheet “{name}” was left out: its columns differ from “{main}”.")
    if len(tables) > 1:
        first = pd.concat([table.assign(sheet=name) for name, table in tables.items()])
    return Content(table=first, header=header, notes=notes)
