"""Values pass between the server and one of its workers as pickle files.

Models and corpora are large, so one that the reader has already is written as its stamp only. A
worker holds the last ones that it used, and one that comes back unchanged is the server's own
object again.
"""

import dataclasses
import pickle
from functools import partial
from pathlib import Path
from typing import Any

from semantics.corpus.corpus import Corpus
from semantics.space import Space

Stamp = tuple[Any, ...]


def stamp(thing: Space | Corpus) -> Stamp:
    """It changes when a field is replaced. Its last item is the stamp of a model's corpus."""
    corpus = getattr(thing, "corpus", None)
    parts = [v if isinstance(v, str) else id(v) for v in _fields(thing).values()]
    return *parts, corpus and stamp(corpus)


def save(path: Path, value: Any, known: dict[Stamp, Stamp]) -> dict[Stamp, Any]:
    """Returns the models and corpora in the value. `known` maps our stamps to the reader's."""
    with path.with_suffix(".new").open("wb") as file:
        pickler = _Pickler(file, protocol=5)  # which writes arrays without copying them
        pickler.known, pickler.found = known, {}
        pickler.dump(value)
    path.with_suffix(".new").replace(path)
    return pickler.found


def load(path: Path, held: dict[Stamp, Any]) -> tuple[Any, dict[Stamp, Any]]:
    """The value and the models and corpora in it, under the writer's stamps. Deletes the file."""
    found: dict[Stamp, Any] = {}
    with path.open("rb") as file:
        unpickler = _Unpickler(file)
        unpickler.restore = partial(_restore, held=held, found=found)
        value = unpickler.load()
    path.unlink()
    return value, found


class _Pickler(pickle.Pickler):
    known: dict[Stamp, Stamp]
    found: dict[Stamp, Any]

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, Exception):
            return _error, (type(value), value.args), vars(value)
        if not isinstance(value, Space | Corpus):
            return NotImplemented
        _note(self.found, name := stamp(value), value)
        if name in self.known:
            return _restore, (self.known[name], None, None)
        return _restore, (name, type(value), _fields(value))


class _Unpickler(pickle.Unpickler):
    restore: Any

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == (__name__, _restore.__name__):
            return self.restore
        return super().find_class(module, name)


def _restore(
    name: Stamp, kind: type | None, fields: Any, held: dict[Stamp, Any], found: dict[Stamp, Any]
) -> Any:
    _note(found, name, kind(**fields) if kind else held[name])
    return found[name]


def _error(kind: type[Exception], args: tuple[Any, ...]) -> Exception:
    """An error again, whatever its constructor takes."""
    return kind.__new__(kind, *args)


def _fields(thing: Space | Corpus) -> dict[str, Any]:
    """Without the indexes and counts that it has gathered in use."""
    return {f.name: getattr(thing, f.name) for f in dataclasses.fields(thing) if f.init}


def _note(found: dict[Stamp, Any], name: Stamp, thing: Any) -> None:
    if name[-1]:
        found[name[-1]] = thing.corpus
    found[name] = thing
