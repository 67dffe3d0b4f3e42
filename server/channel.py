"""Messages between the server and one of its workers, as pickles on a pair of pipes.

Only our own two processes write to these pipes. What a visitor brings travels as bytes or text.

Models and corpora are large, so each crosses once. A worker holds on to the latest, and both ends
refer to them by the server's stamp. One that comes back unchanged is the server's own object again.
"""

import dataclasses
import pickle
import threading
from collections.abc import Iterator
from typing import IO, Any

from semantics.corpus.corpus import Corpus
from semantics.space import Space

Stamp = tuple[Any, ...]


def stamp(thing: Space | Corpus) -> Stamp:
    """It changes when a field is replaced. Its last item is the stamp of a model's corpus."""
    corpus = getattr(thing, "corpus", None)
    parts = [v if isinstance(v, str) else id(v) for v in _fields(thing).values()]
    return *parts, corpus and stamp(corpus)


class Channel:
    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self._incoming, self._outgoing = incoming, outgoing
        self._sending = threading.Lock()
        self.ours: dict[Stamp, Any] = {}  # what the other end may refer to, the latest last
        self.theirs: dict[Stamp, Stamp] = {}  # what it has: our stamp, and the one that it knows

    def send(self, message: Any) -> None:
        with self._sending:
            _Sender(self._outgoing, self).dump(message)
            self._outgoing.flush()

    def receive(self) -> Any:
        return _Receiver(self._incoming, self).load()

    def arrived(self, name: Stamp, kind: type | None = None, fields: Any = None) -> Any:
        thing = kind(**fields) if kind else self.ours[name]
        for each, part in _with_corpus(name, thing):
            self.ours.pop(each, None)
            self.ours[each], self.theirs[stamp(part)] = part, each
        return thing


class _Sender(pickle.Pickler):
    def __init__(self, file: IO[bytes], channel: Channel) -> None:
        super().__init__(file, protocol=5)  # which writes arrays without copying them
        self._channel = channel

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, Exception):
            return _error, (type(value), value.args), vars(value)
        if not isinstance(value, Space | Corpus):
            return NotImplemented
        self._channel.ours.update(_with_corpus(own := stamp(value), value))
        name = self._channel.theirs.get(own)
        return _arrived, (name,) if name else (own, type(value), _fields(value))


class _Receiver(pickle.Unpickler):
    def __init__(self, file: IO[bytes], channel: Channel) -> None:
        super().__init__(file)
        self._channel = channel

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == (__name__, _arrived.__name__):
            return self._channel.arrived
        return super().find_class(module, name)


def _arrived() -> None:
    """Stands in a message for the `arrived` of the channel that receives it."""


def _error(kind: type[Exception], args: tuple[Any, ...]) -> Exception:
    """An error again, whatever its constructor takes."""
    return kind.__new__(kind, *args)


def _fields(thing: Space | Corpus) -> dict[str, Any]:
    """Without the indexes and counts that it has gathered in use."""
    return {f.name: getattr(thing, f.name) for f in dataclasses.fields(thing) if f.init}


def _with_corpus(name: Stamp, thing: Any) -> Iterator[tuple[Stamp, Any]]:
    if name[-1]:
        yield name[-1], thing.corpus
    yield name, thing
