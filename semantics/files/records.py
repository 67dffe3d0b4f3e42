"""JSON, JSON Lines and Parquet as tables of strings. Nested fields are named like "user.name"."""

import itertools
import json
import re
from collections import Counter
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from semantics.errors import InputError
from semantics.files.columns import TEXT_NAME
from semantics.files.decode import REPAIRED, repaired
from semantics.files.rows import check_rows
from semantics.files.unpack import check_size
from semantics.progress import Progress, silent

GAP = re.compile(r"[\s,\ufeff\x1e\x1a]*")  # between two values
LINES = re.compile(r'^[{"].*[}"],?[ \t]*\n\s*^[{"]|\A\[.*\]\n\[', re.M)  # each holds a value
ESCAPED_BYTES = re.compile(r"\\u00[c-f]\w\\u00[89ab]", re.I)  # UTF-8, as messengers export it
MAX_COLUMNS = 200  # past this, the keys are data rather than field names


def read_records(text: str, *, progress: Progress = silent) -> tuple[pd.DataFrame, list[str]]:
    """The table, and notes on what was left out."""
    try:
        values, notes = _values(text, progress)
        records = _find_records(values[0]) if len(values) == 1 else values
        check_rows(len(records))
        columns = _columns(records, progress)
    except RecursionError:
        raise InputError("Its JSON is nested too deeply. Save a flat list of records.") from None
    if not columns:
        raise InputError("It has no records.")
    kept = set(sorted(columns, key=lambda name: -len(columns[name]))[:MAX_COLUMNS])
    if len(kept) < len(columns):
        notes.append(f"Only the {MAX_COLUMNS} commonest of its {len(columns):,} fields were kept.")
    table = pd.DataFrame(
        {
            _valid(name): pd.array([cells.get(row, "") for row in range(len(records))], dtype="str")
            for name, cells in columns.items()
            if name in kept
        }
    )
    if ESCAPED_BYTES.search(text) and not (mended := table.map(repaired)).equals(table):
        return mended, [*notes, REPAIRED]
    return table, notes


def _columns(records: list[Any], progress: Progress) -> dict[str, dict[int, str]]:
    """The cells of each field, by the record's number."""
    columns: dict[str, dict[int, str]] = {}
    for index, record in enumerate(records):
        if index % 10_000 == 0:
            progress(0.5 + index / len(records) / 2, "Reading records")
        if isinstance(record, list) and not all(isinstance(item, str) for item in record):
            record = {f"column {i}": item for i, item in enumerate(record, 1)}
        fields: dict[str, list[str]] = {}
        _flatten(record, "", fields)
        for name, items in fields.items():  # several are a list of words, or of passages
            gap = "\n\n" if len(items) > 1 and any(" " in item for item in items) else " "
            columns.setdefault(name, {})[index] = gap.join(items)
    return columns


def read_parquet(data: bytes, most: int, progress: Progress) -> tuple[pd.DataFrame, list[str]]:
    """The columns that can be written as text, and a note on the others."""
    parts: list[pd.DataFrame] = []
    size, left_out = 0, {}
    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
        check_rows(rows := file.metadata.num_rows)
        for batch in file.iter_batches(2_000):  # a repeated text is stored once, and counts often
            progress(len(parts) * 2_000 / rows, "Reading rows")
            check_size(size := size + batch.nbytes, most)
            table, columns = pa.table(batch).flatten().flatten(), {}
            for name, cells in zip(table.column_names, table.columns, strict=True):
                try:
                    if pa.types.is_nested(cells.type):
                        cells = pc.binary_join(cells.cast(pa.list_(pa.string())), " ")
                    columns[name] = pc.utf8_trim_whitespace(cells.cast(pa.string()))
                except pa.ArrowException:
                    left_out[name] = f"The column “{name}” was left out: it is not text."
            parts.append(pa.table(columns).to_pandas())
    except (pa.ArrowException, OSError):
        raise InputError("It is not a readable Parquet file. Get a fresh copy.") from None
    if not parts:
        raise InputError("It has no records.")
    table = pd.concat(parts).drop(columns=list(left_out), errors="ignore").fillna("")
    return table.set_axis(range(1, len(table) + 1)), list(left_out.values())


def _values(text: str, progress: Progress) -> tuple[list[Any], list[str]]:
    """Every top-level value. Where each has its own line, a broken one spoils only that line."""
    try:
        return _all_values(_counting_decoder(text, progress), text), []
    except json.JSONDecodeError as error:
        if not LINES.search(text[:1_000_000]):
            raise InputError(
                f"It is not valid JSON at line {error.lineno:,}, column {error.colno:,} "
                f"({error.msg}). Correct it there, or export the file again."
            ) from None
    decoder, values, broken = _counting_decoder(text, progress), [], []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            values += _all_values(decoder, line)
        except json.JSONDecodeError:
            broken.append(number)
    return values, [
        f"Lines that are not valid JSON were left out ({len(broken):,}; "
        f"the first is line {broken[0]:,})."
    ]


def _counting_decoder(text: str, progress: Progress) -> json.JSONDecoder:
    """A decoder that reports progress, and stops as soon as too many objects are of one kind."""
    kinds: Counter[str] = Counter()
    done, objects = itertools.count(1), text.count("{")

    def count(record: dict[str, Any]) -> dict[str, Any]:
        kind, seen = next(iter(record), ""), next(done)
        kinds[kind] += 1
        if seen % 10_000 == 0:
            check_rows(kinds[kind])
            progress(seen / objects / 2, "Reading records")
        return record

    return json.JSONDecoder(object_hook=count, strict=False, parse_int=str, parse_float=str)


def _all_values(decoder: json.JSONDecoder, text: str) -> list[Any]:
    values, position = [], 0
    while (position := GAP.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        value, position = decoder.raw_decode(text, position)
        values.append(value)
    return values


def _find_records(value: Any) -> list[Any]:
    """The list of records, in whichever of the usual layouts it comes."""
    if not isinstance(value, dict) or not value:
        return value if isinstance(value, list) else [value]
    for layout in _from_rows, _as_one_record, _from_objects, _from_lists, _from_largest_part:
        if records := layout(value):
            return records
    if len(value) > 2 and all(" " in str(part) for part in value.values()):
        return [{"key": key, "text": part} for key, part in value.items()]
    return [value]


def _from_rows(value: dict[str, Any]) -> list[Any]:
    """From a list of columns and a list of rows. A column may be an object that has a name."""
    columns, rows = value.get("columns"), value.get("data", value.get("rows"))
    if not isinstance(columns, list) or not isinstance(rows, list):
        return []
    names = [str(c.get("name", i) if isinstance(c, dict) else c) for i, c in enumerate(columns, 1)]
    return [dict(zip(names, row, strict=False)) if isinstance(row, list) else row for row in rows]


def _as_one_record(value: dict[str, Any]) -> list[Any]:
    """If it has a field such as "text", and one string makes up much of it."""
    strings = {key: part for key, part in value.items() if isinstance(part, str)}
    named = any(map(TEXT_NAME.search, strings))
    return [value] if named and max(map(len, strings.values())) * 4 > len(json.dumps(value)) else []


def _from_largest_part(value: dict[str, Any]) -> list[Any]:
    nested = [part for part in value.values() if isinstance(part, list | dict) and part]
    return _find_records(max(nested, key=lambda part: len(json.dumps(part)))) if nested else []


def _from_objects(value: dict[str, Any]) -> list[Any]:
    """From an object for each column, as pandas writes, or for each record."""
    parts = list(value.values())
    if len(parts) < 2 or not all(isinstance(part, dict) for part in parts):
        return []
    if all(key.isdigit() for key in parts[0]):
        return [{name: cells.get(key) for name, cells in value.items()} for key in parts[0]]
    if parts[0].keys() & parts[1].keys():
        return [{"key": key, **record} for key, record in value.items()]
    return []


def _from_lists(value: dict[str, Any]) -> list[Any]:
    """From a list for each column, or for each label."""
    parts = list(value.values())
    if len(parts) < 2 or not all(isinstance(part, list) for part in parts):
        return []
    fields = {frozenset(part[0]) for part in parts if part and isinstance(part[0], dict)}
    if not fields and len(set(map(len, parts))) == 1 and any(map(TEXT_NAME.search, value)):
        return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
    if len(fields) > 1:
        return []
    return [
        {"key": key, **(item if isinstance(item, dict) else {"text": item})}
        for key, part in value.items()
        for item in part
    ]


def _flatten(value: Any, name: str, fields: dict[str, list[str]]) -> None:
    if isinstance(value, dict):
        for key, inner in value.items():
            _flatten(inner, f"{name}.{key}" if name else str(key), fields)
    elif isinstance(value, list):
        for item in value:
            _flatten(item, name, fields)
    elif value is not None:
        fields.setdefault(name or "text", []).append(_valid(str(value).strip()))


def _valid(text: str) -> str:
    """Without half an emoji, as at the end of a cut-off tweet."""
    return text if text.isascii() else text.encode("utf-8", "ignore").decode()
