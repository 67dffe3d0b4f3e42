"""The reports that a class handed in, as a sheet of students by questions for each worksheet.

Only what was read from each file is stored. It is kept apart from the instructor's own report.
"""

import dataclasses
import hashlib
import json
import re
import unicodedata
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from semantics import limits
from semantics.errors import InputError
from semantics.files.unpack import UNREADABLE, File, TooLarge, Unpacker
from server.report.reading import NOT_A_REPORT, Answer, read_report
from server.report.sources import NOTEBOOK
from server.report.worksheets import offered, read_worksheet
from server.store import NewFile, StoredFile

KIND = "hand-in"
MISSING = "(This question is not in the report.)"
_DAMAGED = "It is damaged or incomplete. Ask for a fresh copy."
_TOO_LARGE = f"It is over the {limits.HAND_IN_BYTES / 1e6:,.0f} MB that a report may have."
_INSIDE_WORKSPACE = re.compile(r"(?<=\.semantics-work)/.*")


@dataclass
class HandIn:
    file: str
    student: str = ""
    answers: list[Answer] = field(default_factory=list)
    problem: str = ""  # why the file could not be read


class Question(NamedTuple):
    worksheet: str
    number: int
    text: str

    @property
    def label(self) -> str:
        return f"{self.number}. {self.text}" if self.number else self.text


@dataclass
class Row:
    student: str
    files: list[str]
    texts: dict[Question, str]
    pictures: dict[Question, list[str]]
    remark: str = ""


@dataclass
class Sheet:
    questions: list[Question]
    rows: list[Row]

    def table(self) -> pd.DataFrame:
        cells = [
            [row.student, "\n".join(row.files), row.remark]
            + [row.texts.get(question, MISSING) for question in self.questions]
            for row in self.rows
        ]
        labels = [question.label for question in self.questions]
        return pd.DataFrame(cells, columns=["Student", "File", "Remark", *labels])


def read_files(files: list[File]) -> list[NewFile]:
    """What to store of each upload, and of each file in a ZIP. Run it as a job."""
    found = Unpacker()
    found.add(files)
    hand_ins = [
        HandIn(name, problem=NOT_A_REPORT if cause in UNREADABLE.values() else cause)
        for name, cause in found.failed
    ]
    for member in found.members:
        hand_in = HandIn(_INSIDE_WORKSPACE.sub("", member.name))
        try:
            hand_in.student, hand_in.answers = read_report(member.read(limits.HAND_IN_BYTES))
        except TooLarge:
            hand_in.problem = _TOO_LARGE
        except InputError as error:
            hand_in.problem = str(error)
        except Exception:  # json, lxml and python-docx each have their own
            hand_in.problem = _DAMAGED
        hand_ins.append(hand_in)
    hand_ins = _without_data(hand_ins)
    for file in files:
        if not any(hand_in.file.startswith(file.name) for hand_in in hand_ins):
            hand_ins.append(HandIn(file.name, problem=NOT_A_REPORT))  # such as an empty ZIP
    if len(hand_ins) > limits.HAND_INS:
        raise InputError(f"There are more than {limits.HAND_INS:,} files. Add fewer at a time.")
    records = [json.dumps(dataclasses.asdict(hand_in)).encode() for hand_in in hand_ins]
    # Named by content, a file that is added twice is stored once, and none replaces another.
    return [NewFile(KIND, hashlib.sha256(data).hexdigest(), data) for data in records]


def _without_data(hand_ins: list[HandIn]) -> list[HandIn]:
    """A "Notebook and data" ZIP holds one report. Its texts and models are not hand-ins."""
    read = [hand_in.file for hand_in in hand_ins if not hand_in.problem]
    folders = [name.removesuffix(NOTEBOOK) for name in read if name.endswith(f".zip/{NOTEBOOK}")]
    own = tuple(f for f in folders if sum(name.startswith(f) for name in read) == 1)
    return [h for h in hand_ins if not (h.problem and h.file.startswith(own))]


def load(stored: list[StoredFile]) -> dict[str, HandIn]:
    """The hand-ins by their stored names."""
    hand_ins = {}
    for file in stored:
        data = file.read()
        try:
            record = json.loads(data)
            record["answers"] = [Answer(**answer) for answer in record["answers"]]
            hand_ins[file.name] = HandIn(**record)
        except (ValueError, TypeError, KeyError):
            hand_ins[file.name] = HandIn("A stored hand-in", problem=_DAMAGED)
    return hand_ins


def sheets(hand_ins: list[HandIn]) -> dict[str, Sheet]:
    """A sheet for each worksheet, by its title. The one with the most students is first."""
    known = _known_questions([answer for hand_in in hand_ins for answer in hand_in.answers])
    rows: dict[str, list[Row]] = defaultdict(list)
    for hand_in in sorted(hand_ins, key=_alphabetical):
        own: dict[str, Row] = {}
        for answer in hand_in.answers:
            question = _question(answer, known)
            row = own.setdefault(question.worksheet, Row(hand_in.student, [hand_in.file], {}, {}))
            paragraphs = [row.texts.get(question, ""), *answer.paragraphs]
            row.texts[question] = "\n".join(paragraphs).strip()
            row.pictures.setdefault(question, []).extend(answer.pictures)
        for title, row in own.items():
            rows[title].append(row)
    found = {title: _sheet(own_rows) for title, own_rows in rows.items()}
    return dict(sorted(found.items(), key=lambda pair: -len(pair[1].rows)))


def _alphabetical(hand_in: HandIn) -> tuple[bool, str, str]:
    """Émile stands among the E's, and reports without a name come last."""
    name = unicodedata.normalize("NFKD", hand_in.student.casefold())
    return not name, name, hand_in.file


def _sheet(rows: list[Row]) -> Sheet:
    """Files with one name and the same answers share a row. If the answers differ, nothing tells
    a second version from a second student, so both rows stay."""
    namesakes: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        others = namesakes[row.student.casefold()]
        same = next((other for other in others if other.texts == row.texts), None)
        if same and row.student:
            same.files += row.files
        else:
            others.append(row)
    for name, others in namesakes.items():
        for row in others:
            if not name:
                row.remark = "This report has no name."
            elif len(others) > 1:
                row.remark = f"{len(others)} reports have this name, and their answers differ."
    questions = sorted({question for row in rows for question in row.texts})
    return Sheet(questions, [row for others in namesakes.values() for row in others])


def _known_questions(answers: list[Answer]) -> dict[str, list[Question]]:
    """By their words. Where no file is certain of a question's label, the commonest guess wins."""
    certain = {_as_labeled(answer) for answer in answers if not answer.label_is_guess}
    guesses = Counter(_as_labeled(answer) for answer in answers if answer.label_is_guess)
    for path in offered().values():
        with suppress(InputError, OSError):
            title, questions = read_worksheet(path.name, path.read_bytes())
            for place, (text, _, number) in enumerate(questions, 1):
                certain.add(Question(title, number or place, " ".join(text.split())))
    known = defaultdict(list)
    for question in sorted(certain):
        known[_words(question)].append(question)
    for guess, _ in guesses.most_common():
        if _words(guess) not in known:
            known[_words(guess)].append(guess)
    return known


def _question(answer: Answer, known: dict[str, list[Question]]) -> Question:
    own = _as_labeled(answer)
    if not answer.label_is_guess:
        return own
    return max(
        known[_words(own)],
        key=lambda q: (q.worksheet == own.worksheet, q.text == own.text, q.number == own.number),
    )


def _words(question: Question) -> str:
    """Questions are matched by their words, since version 2.0 left out the bullets of a list."""
    return " ".join(re.findall(r"\w+", question.text))


def _as_labeled(answer: Answer) -> Question:
    return Question(answer.worksheet, answer.number, answer.question)
