"""A report is an outline of questions and kept views, each with the student's note.

The outline is one small JSON file in the workspace. A view is a file of its own.
Every change takes the store's lock and starts from the saved outline, so no tab undoes another.
"""

import dataclasses
import json
import re
import uuid
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar, get_args, get_origin

from semantics.errors import InputError
from semantics.storage.sharing import shared_recipe
from server.report.views import View
from server.report.worksheets import Worksheet
from server.store import OTHER, Store, StoredFile

KIND, OUTLINE = "report", "outline"
DIVIDER = "\n\n[Another version, from another tab or computer]\n\n"
# What stands between two versions of each text that a student can write.
_DIVIDERS = {"note": DIVIDER} | dict.fromkeys(("title", "author", "heading", "caption"), " / ")
_DAMAGE = (ValueError, TypeError, KeyError, AttributeError, RecursionError)
Record = TypeVar("Record")


@dataclass
class Item:
    title: str  # a view's title, or a question
    question: bool = False
    links: list[tuple[str, str]] = field(default_factory=list)  # a question's: label and address
    worksheet: str = ""
    note: str = ""
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    number: int = 0  # a question's, in its worksheet
    heading: str = ""  # the student's own title for a view
    caption: str = ""  # of its picture or table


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
        if store.get(KIND, OTHER + OUTLINE):
            with suppress(InputError), report._changing():  # on a full disk, both files stay
                pass
        report._load()
        return report

    def find(self, id: str | None) -> Item | None:
        return next((item for item in self.items if item.id == id), None)

    def add(self, title: str, view: View) -> Item:
        """Keep a view: under the question that is being asked, or else at the end."""
        with self._changing():
            item, place = Item(title), len(self.items)
            if asked := self.find(self.asking):
                later = range(self.items.index(asked) + 1, place)
                place = next((i for i in later if self.items[i].question), place)
            self._store_view(item, view)
            self.items.insert(place, item)
        return item

    def add_picture(self, id: str, image: str) -> None:
        with self._changing():
            if item := self.find(id):
                self._store_view(item, dataclasses.replace(self.view(item), picture=image))

    def write(self, about: Item | str, text: str, before: str, part: str = "note") -> None:
        """Save a part of an item, or the report's "title" or "author".

        The visitor began typing from `before`. If the saved text has changed, both are kept.
        """
        with self._changing():
            target, name = (self, about) if isinstance(about, str) else (self._kept(about), part)
            if (saved := getattr(target, name)) != before:
                text = merge_texts(saved, text, _DIVIDERS[name])
            setattr(target, name, text)

    def ask(self, question: Item | None) -> None:
        with self._changing():
            self.asking = question.id if question else None

    def view(self, item: Item) -> View:
        file = self.store.get(KIND, item.id)
        data = file.read() if file else b""
        try:
            view = _typed(View(**json.loads(data)))
            _ = view.rows, view.plot
            view.needs = [(key, name) for key, name in view.needs]  # JSON has no pairs
            view.recipes = {name: shared_recipe(whole) for name, whole in view.recipes.items()}
            return view
        except _DAMAGE as error:
            raise InputError(f"The entry “{item.title}” is damaged. Remove it.") from error

    def begin(self, sheet: Worksheet) -> Item:
        """Add a worksheet's questions, but none twice, and ask its first unanswered one."""
        with self._changing():
            titles = {item.worksheet for item in self.items} - {"", sheet.title}
            if self.title in (Report.title, *titles):  # it is named for its only worksheet
                self.title = Report.title if titles else sheet.title
            asked = [
                Item(q.text, True, q.links, sheet.title, number=q.number) for q in sheet.questions
            ]
            self._take(_numbered(asked))
            own = self.questions(sheet.title)
            first = next((item for item in own if not item.note), own[0])
            self.asking = first.id
        return first

    def move(self, item: Item, steps: int) -> None:
        with self._changing():
            if saved := self.find(item.id):
                place = self.items.index(saved)
                self.items.insert(max(place + steps, 0), self.items.pop(place))

    def remove(self, item: Item) -> None:
        with self._changing():
            self.items = [other for other in self.items if other.id != item.id]
        self.store.delete(KIND, item.id)

    def questions(self, worksheet: str) -> list[Item]:
        return [item for item in self.items if item.question and item.worksheet == worksheet]

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """Read the report afresh, let the block change it, and save it, all under the lock."""
        with self.store.lock:
            outlines, damaged = self._load()
            yield
            for file in damaged:  # its notes may still be legible
                self.store.add("damaged-report", OUTLINE, file.read())
            saved = {name: getattr(self, name) for name in ("title", "author", "asking")}
            saved["items"] = [vars(item) for item in self.items]
            self.store.put(KIND, OUTLINE, json.dumps(saved).encode())
            for name in reversed(outlines[1:]):
                self.store.delete(KIND, name)

    def _load(self) -> tuple[list[str], list[StoredFile]]:
        """Join the stored outlines. Returns their names, and those files that are damaged."""
        self.title, self.author, self.items, self.asking = Report.title, "", [], None
        names: list[str] = []
        damaged = []
        name = OUTLINE
        while file := self.store.get(KIND, name):
            data = file.read()
            try:
                saved = json.loads(data)
                items = _numbered([_typed(Item(**item)) for item in saved["items"]])
                other = _typed(Report(self.store, **saved | {"items": items}))
            except _DAMAGE:  # the views outlive their outline
                views = [f.name for f in self.store.list(KIND) if f.path != file.path]
                items = [Item("Recovered view", id=id) for id in views if not id.endswith(OUTLINE)]
                other = Report(self.store, items=items)
                damaged.append(file)
            if names:
                self._join(other)
            else:
                self.title, self.author = other.title, other.author
                self.items, self.asking = other.items, other.asking
            names.append(name)
            name = OTHER + name
        return names, damaged

    def _join(self, other: "Report") -> None:
        if self.title == Report.title:
            self.title = other.title
        elif other.title != Report.title:
            self.title = merge_texts(self.title, other.title, _DIVIDERS["title"])
        self.author = merge_texts(self.author, other.author, _DIVIDERS["author"])
        ids = self._take(other.items)
        self.asking = self.asking or ids.get(other.asking or "")

    def _take(self, incoming: list[Item]) -> dict[str, str]:
        """Merge items into ours, each new one under the question that it followed.

        Returns the id that each has here.
        """
        twins = _twins(self.items, incoming)
        following: dict[str | None, list[Item]] = defaultdict(list)
        last = None
        for item in incoming:
            if twin := twins.get(item.id):
                last = twin.id
                for part in ("note", "heading", "caption"):
                    texts = getattr(twin, part), getattr(item, part)
                    setattr(twin, part, merge_texts(*texts, _DIVIDERS[part]))
            else:
                following[last].append(item)
        merged: list[Item] = []
        waiting: list[Item] = []
        for item in self.items:
            if item.question:
                merged += waiting
                waiting = []
            merged.append(item)
            waiting += following[item.id]
        self.items = merged + waiting + following[None]
        return {item.id: twins.get(item.id, item).id for item in incoming}

    def _kept(self, item: Item) -> Item:
        """The saved item. If another tab has removed it, it comes back to hold the new note."""
        if saved := self.find(item.id):
            return saved
        if not item.question:
            self._store_view(item, View("/report", ["Its view was removed"]))
        self.items.append(dataclasses.replace(item, note="", heading="", caption=""))
        return self.items[-1]

    def _store_view(self, item: Item, view: View) -> None:
        self.store.put(KIND, item.id, json.dumps(dataclasses.asdict(view), default=str).encode())


def _numbered(items: list[Item]) -> list[Item]:
    """Questions that were saved without a number get their place in their worksheet."""
    counts: Counter[str] = Counter()
    for item in items:
        if item.question:
            counts[item.worksheet] += 1
            item.number = item.number or counts[item.worksheet]
    return items


def merge_texts(first: str, second: str, divider: str) -> str:
    """Both texts, with a divider between them. A version that another only adds to is left out."""
    if first == second:
        return first
    versions: list[str] = []
    for new in [*first.split(divider), *second.split(divider)]:
        if new.strip() and not any(_holds(old, new) for old in versions):
            versions = [old for old in versions if not _holds(new, old)] + [new]
    return divider.join(versions)


def _holds(whole: str, part: str) -> bool:
    """From the start of a line to the end of a word, so "not 0.75" holds neither 0.75 nor "no"."""
    part = part.strip()
    pattern = rf"^[^\S\n]*{re.escape(part)}(?!\S)"
    return part in whole and bool(re.search(pattern, whole, re.MULTILINE))


def _twins(ours: list[Item], incoming: list[Item]) -> dict[str, Item]:
    """Our item for each incoming id. A worksheet begun in two browsers has two sets of ids, so
    questions also match by their text."""
    by_id = {item.id: item for item in ours}
    twins = {item.id: by_id[item.id] for item in incoming if item.id in by_id}
    unmatched: dict[tuple[str, str], deque[Item]] = defaultdict(deque)
    for item in ours:
        if item.question and item.id not in twins:
            unmatched[item.worksheet, item.title].append(item)
    for item in incoming:
        same = unmatched[item.worksheet, item.title]
        if item.question and item.id not in twins and same:
            twins[item.id] = same.popleft()
    return twins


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
