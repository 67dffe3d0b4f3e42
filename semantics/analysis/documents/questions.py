"""Read a file of questions and their answers, and find the passages that hold each answer."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from semantics import limits
from semantics.analysis.documents.passages import UNSPACED
from semantics.corpus.corpus import Corpus
from semantics.errors import InputError, Unclear, naming
from semantics.files.header import Style
from semantics.files.tables import Table, TableReader
from semantics.files.unpack import File, Source, one_file
from semantics.progress import Progress

_COLUMNS = {  # the usual names, the likeliest first
    "question": ["questions?|quer(y|ies)|q|prompt"],
    "answer": [
        r"(answers?|a|ground truths?|gold|expected)( ?\d+)?",
        r"(passages?|sentences?|evidence|text)( ?\d+)?",
    ],
    "document": ["doc(ument)?s?|files?|sources?|title"],
    "label": ["label|relevant|relevance|correct"],
}
_NAME = r"(?i)((gold|correct|expected|relevant|short|source) )?({})( ?(text|name|id))?"
_WRONG = re.compile(r"(?i)0(\.0+)?|-1|false|no|n|wrong|incorrect|irrelevant|not relevant")
_QUESTION_MARKS = ("?", "？", "؟")
_QUOTED = re.compile(r"""(["'])((?:\\.|(?!\1)[^\\])*+)\1(?!:)|["']\w+["']:""")
_PLAIN = [  # what `_plain` replaces, in order
    (r"(\d),(\d)", r"\1\2"),
    (r"(\d)\.(\d)", r"\1point\2"),  # so that 3.5 does not hold the answer 5
    (UNSPACED, r" \0 "),
    (r"[^\pL\pN\pM]+", " "),
]


class Questions(NamedTuple):
    rows: pd.DataFrame  # question, answer and document, a row for each answer. Cells may be empty.
    notes: list[str]  # on how the file was read


QuestionSource: TypeAlias = Source | Questions | pd.DataFrame | Mapping[str, Any]


def read_questions(source: QuestionSource, member: str | None = None, **options: Any) -> Questions:
    """A file, a table, or a mapping from each question to its answers."""
    if isinstance(source, Questions):
        return source
    if isinstance(source, str | os.PathLike | File):
        name, data = one_file(source, limits.BENCHMARK_BYTES, member)
        with naming(name):
            table = _table(data, options)
            return _questions(table.cells, table.notes)
    if isinstance(source, Mapping):
        source = pd.DataFrame(source.items(), columns=["question", "answer"]).explode("answer")
    cells = pd.DataFrame(source).astype(object).fillna("").map(str).rename(columns=str)
    return _questions(cells, [])


def _table(data: bytes, options: dict[str, Any]) -> Table:
    """A first row that asks a question is no header, whatever it looks like."""
    if re.match(rb'\W{0,20}\{\s*"', data[:100]):
        raise InputError("It is JSON. Save the questions and answers as CSV, Excel or Parquet.")
    style = Style(lambda cells: bool(_named(cells, "question")))
    if "header" not in options:
        with suppress(Unclear):
            table = TableReader(style, header=False, **options).read(data)
            above = [row.cells for row in table.top if row.line < table.cells.index[0]]
            asks = table.cells.iloc[0].str.endswith(_QUESTION_MARKS).any()
            if asks and not any(len(cells) > 1 and style.names(cells) for cells in above):
                return table
    return TableReader(style, **options).read(data)


def _named(columns: list[str], role: str) -> list[str]:
    for usual in _COLUMNS[role]:
        found = [c for c in columns if re.fullmatch(_NAME.format(usual), _spaced(c))]
        if found:
            return found
    return []


def _spaced(name: str) -> str:
    return re.sub(r"[\W_]+", " ", name).strip()


def _questions(cells: pd.DataFrame, notes: list[str]) -> Questions:
    if cells.shape[1] < 2 or cells.empty:
        raise InputError("Give two columns, named question and answer, and a row for each answer.")
    cells = cells.apply(lambda column: column.str.strip())
    question, answers, documents = _columns(cells)
    used = ", ".join(f"“{name[:40]}”" for name in [*answers, *documents])
    notes = [*notes, f"The questions are from “{question[:40]}”, and the answers from {used}."]
    for label in _named(list(cells.columns), "label")[:1]:
        if label not in answers and (wrong := cells[label].str.fullmatch(_WRONG)).any():
            cells.loc[wrong, [*answers, *documents]] = ""
            notes.append(f"Rows that “{label}” marks as wrong ({wrong.sum():,}) are no answers.")
    # In a spreadsheet, a question's further answers often stand below it, beside empty cells.
    cells[question] = cells[question].replace("", None).ffill()
    found = [
        (row[question], answer, document)
        for row in cells.dropna().to_dict("records")
        for answer in list(_listed(row, answers)) or [""]
        for document in list(_listed(row, documents)) or [""]
    ]
    rows = pd.DataFrame(found, columns=["question", "answer", "document"]).drop_duplicates()
    if not 1 <= (count := rows["question"].nunique()) <= limits.QUESTIONS:
        raise InputError(f"There are {count:,} questions. Give 1 to {limits.QUESTIONS:,}.")
    return Questions(rows, notes)


def _columns(cells: pd.DataFrame) -> tuple[str, list[str], list[str]]:
    """The columns of questions, answers and documents. Without a usual name, content decides."""
    names = list(cells.columns)

    def likeness(name: str) -> tuple[float, bool, bool]:
        column = cells[name].str
        return (
            round(column.endswith(_QUESTION_MARKS).mean(), 1),
            column.contains(" ").any(),
            not column.fullmatch(r"\w?\d*").all(),
        )

    question = max(_named(names, "question") or names, key=likeness)
    place = names.index(question)
    others = names[place + 1 :] + names[:place][::-1]
    answers, documents = _named(others, "answer"), _named(others, "document")[:1]
    answers = [name for name in answers if not _spaced(name).lower().endswith(" id")]
    return question, answers if answers or documents else others[:1], documents


def _listed(row: Mapping[Any, str], columns: list[str]) -> Iterator[str]:
    """The row's filled cells. One may be a list as Python or JSON writes it: ['1969', 'July']."""
    for cell in filter(None, map(row.__getitem__, columns)):
        if re.fullmatch(r"""(?s)(\[\s*|\{)(["'].*)?[]}]""", cell):
            yield from (text for _, text in _QUOTED.findall(cell.split("answer_start")[0]) if text)
        else:
            yield cell


class Answers(NamedTuple):
    holders: dict[str, list[np.ndarray]]  # for each answer that is in the text, its passages
    named: int  # how many answers were taken as names of documents
    missing: int  # how many are not in the text


def find_answers(
    rows: pd.DataFrame, corpus: Corpus, texts: pa.Array, names: np.ndarray, progress: Progress
) -> Answers:
    """Given each passage's text and its document's name. An answer may be in no one passage.

    An answer is a document's name if most answers are, or if the text does not have it. Where a
    row gives both an answer and a known document, the passage must be from that document.
    """
    passages, whole = _plain(texts), _plain(span_texts(corpus, corpus.document_starts))
    all_names = corpus.metadata["name"].astype(str).to_numpy(object)
    known: dict[str, list[str]] = {}
    for name in dict.fromkeys(all_names):
        known.setdefault(_file_key(name), []).append(name)

    def documents(text: str) -> list[str]:
        found = known.get(_file_key(text), []) if text else []
        return [text] if text in found else found

    given = rows["answer"][rows["answer"] != ""]
    mostly_names = 2 * sum(bool(documents(answer)) for answer in given) > len(given)
    holders: dict[str, dict[tuple[str, ...], np.ndarray]] = {q: {} for q in rows["question"]}
    named, missing = 0, 0
    answers = _plain(pa.array(rows["answer"].tolist(), pa.large_string())).to_pylist()
    for number, (row, plain) in enumerate(zip(rows.to_numpy().tolist(), answers, strict=True)):
        progress(number / len(rows), "Finding the answers")
        question, answer, document = row
        source = documents(document)
        in_text = plain.strip() and len(_holding(whole, all_names, plain, source))
        if (titles := documents(answer) if answer else source) and (mostly_names or not in_text):
            holders[question][tuple(titles)] = np.flatnonzero(pd.Index(names).isin(titles))
            named += 1
        elif in_text:
            holders[question][plain, *source] = _holding(passages, names, plain, source)
        elif answer or document:
            missing += 1
    return Answers({q: list(found.values()) for q, found in holders.items()}, named, missing)


def span_texts(corpus: Corpus, edges: np.ndarray) -> pa.Array:
    """The text from each of these sentences up to the next of them."""
    sentences = pa.LargeListArray.from_arrays(edges, corpus.sentences)
    return pc.binary_join(sentences, pa.scalar(" ", corpus.sentences.type))


def _holding(texts: pa.Array, names: np.ndarray, answer: str, documents: list[str]) -> np.ndarray:
    found = pc.match_substring_regex(texts, answer)  # it has no signs, and this is the quicker
    places = np.flatnonzero(found.to_numpy(zero_copy_only=False))
    return places[np.isin(names[places], documents)] if documents else places


def _plain(texts: pa.Array) -> pa.Array:
    """In lower case and without punctuation, with one space on each side of every word."""
    texts = pc.utf8_lower(pc.utf8_normalize(texts, "NFKC"))
    texts = pc.replace_substring_regex(texts, r"(?s)^.*$", r" \0 ", max_replacements=1)
    for old, new in _PLAIN:
        texts = pc.replace_substring_regex(texts, old, new)
    return texts


def _file_key(name: str) -> str:
    """A document's name, whatever its case, folder and extension."""
    name = PurePosixPath(name.replace("\\", "/")).name
    return _spaced(re.sub(r"(?i)\.(txt|md|pdf|docx?|odt|rtf|html?|xml|epub)$", "", name)).casefold()
