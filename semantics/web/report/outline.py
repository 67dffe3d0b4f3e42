"""A report is an outline of questions and kept views, each with the student's note.

The outline is one small JSON file in the workspace. A view is a file of its own, written once.
"""

import dataclasses
import json
import uuid
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, TypeVar, get_args, get_origin

import pandas as pd
import plotly.graph_objects as go

from semantics.errors import InputError
from semantics.web.store import Store

if TYPE_CHECKING:
    from semantics.web.report.worksheets import Worksheet

_KIND, _OUTLINE = "report", "outline"
_DAMAGE = (ValueError, TypeError, KeyError, RecursionError)
Record = TypeVar("Record")


@dataclass
class View:
    """All that a view showed. It needs nothing else in the workspace."""

    link: str  # its address, which holds the query
    sources: list[str]  # the models and texts that it used, by name
    methods: list[str]  # how each was made, in prose
    recipes: dict[str, Any]  # the same in full, by name
    code: str | None
    needs: list[tuple[str, str]]  # what the code opens: see sources.needs
    table: str | None  # as JSON
    figure: str | None  # Plotly's JSON

    @cached_property
    def plot(self) -> "go.Figure | None":
        if self.figure is None:
            return None
        drawn = go.Figure(json.loads(self.figure), skip_invalid=True)
        drawn.layout.images = ()  # ours have none, and another's could name any host
        return drawn

    @cached_property
    def rows(self) -> pd.DataFrame | None:
        if self.table is None:
            return None
        return pd.DataFrame(**json.loads(self.table))


def table_json(rows: pd.DataFrame) -> str:
    if not pd.api.types.is_integer_dtype(rows.index):
        rows = rows.reset_index(allow_duplicates=True)
    rows = rows.rename(columns=str).replace({float("inf"): "∞", -float("inf"): "−∞"})
    return rows.to_json(orient="split", index=False, double_precision=15, default_handler=str)


@dataclass
class Item:
    title: str  # a view's title, or a question
    question: bool = False
    links: list[tuple[str, str]] = field(default_factory=list)  # a question's: label and address
    worksheet: str = ""
    note: str = ""
    id: str = field(default_factory=lambda: uuid.uuid4().hex)


@dataclass
class Report:
    store: Store
    title: str = "Report"
    author: str = ""
    items: list[Item] = field(default_factory=list)
    asking: str | None = None  # the question that stands beside the views

    @classmethod
    def open(cls, store: Store) -> Self:
        """Work from another browser brings an outline of its own, which joins this one."""
        report = cls(store)
        files = store.list(_KIND)
        outlines = [file for file in files if file.name.endswith(_OUTLINE)]
        for file in sorted(outlines, key=lambda file: file.name != _OUTLINE):
            try:
                saved = json.loads(file.read())
                items = [_typed(Item(**item)) for item in saved["items"]]
                if not report.items:
                    report = _typed(cls(store, **saved | {"items": []}))
            except _DAMAGE:  # the views outlive their outline
                items = [Item("Recovered view", id=f.name) for f in files if f not in outlines]
            report.items += [item for item in items if not report.find(item.id)]
        if others := [file for file in outlines if file.name != _OUTLINE]:
            report.save()
            for file in others:
                store.delete(_KIND, file.name)
        return report

    def save(self) -> None:
        items = [dataclasses.asdict(item) for item in self.items]
        saved = {"title": self.title, "author": self.author, "items": items, "asking": self.asking}
        self.store.put(_KIND, _OUTLINE, json.dumps(saved).encode())

    def find(self, id: str | None) -> Item | None:
        return next((item for item in self.items if item.id == id), None)

    def add(self, title: str, view: View) -> None:
        """Keep a view: under the question that is being asked, or else at the end."""
        item, place = Item(title), len(self.items)
        if asked := self.find(self.asking):
            later = range(self.items.index(asked) + 1, place)
            place = next((i for i in later if self.items[i].question), place)
        self.store.put(_KIND, item.id, json.dumps(dataclasses.asdict(view), default=str).encode())
        self.items.insert(place, item)
        self.save()

    def view(self, item: Item) -> View:
        try:
            file = self.store.get(_KIND, item.id)
            view = _typed(View(**json.loads(file.read() if file else "")))
            _ = view.rows, view.plot
            return view
        except _DAMAGE as error:
            raise InputError(f"The entry “{item.title}” is damaged. Remove it.") from error

    def begin(self, sheet: "Worksheet") -> Item:
        """Add a worksheet's questions, but none twice, and ask its first unanswered one."""
        have = {item.title for item in self.items if item.worksheet == sheet.title}
        self.items += [
            Item(question.text, True, question.links, sheet.title)
            for question in sheet.questions
            if question.text not in have
        ]
        own = [item for item in self.items if item.worksheet == sheet.title]
        first = next((item for item in own if not item.note), own[0])
        self.asking = first.id
        self.title = sheet.title if self.title == Report.title else self.title
        self.save()
        return first

    def move(self, item: Item, steps: int) -> None:
        place = self.items.index(item)
        self.items.insert(max(place + steps, 0), self.items.pop(place))
        self.save()

    def remove(self, item: Item) -> None:
        self.items.remove(item)
        self.save()
        self.store.delete(_KIND, item.id)

    def number(self, question: Item) -> int:
        """Its place among its worksheet's questions, from 1."""
        return self.questions(question.worksheet).index(question) + 1

    def questions(self, worksheet: str) -> list[Item]:
        return [item for item in self.items if item.question and item.worksheet == worksheet]


def _typed(record: Record) -> Record:
    """A report may come from anyone's file, so its fields are checked against their types."""
    for name, kind in type(record).__annotations__.items():
        if not _fits(getattr(record, name), kind):
            raise TypeError(name)
    return record


def _fits(value: Any, kind: Any) -> bool:
    if get_origin(kind) is list:
        return isinstance(value, list) and all(_fits(v, *get_args(kind)) for v in value)
    if get_origin(kind) is tuple:  # a pair of texts
        return _fits(value, list[str]) and len(value) == 2
    return isinstance(value, dict if get_origin(kind) is dict else kind)
