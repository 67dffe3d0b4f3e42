"""A job's call, and its form as JSON, from which a lost job can be run again."""

import dataclasses
import inspect
import pkgutil
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from semantics.corpus.corpus import Corpus
from semantics.errors import InputError
from semantics.files.unpack import File
from semantics.limits import Limits
from semantics.progress import Progress
from semantics.space import Space
from server.store import Store, StoredFile


class Call(NamedTuple):
    function: Callable[..., Any]
    args: tuple[Any, ...] = ()
    keywords: dict[str, Any] = {}  # noqa: RUF012

    def run(self, progress: Progress, limits: Limits) -> Any:
        """The function also gets `progress` and the host's `limits`, if it names them."""
        named = inspect.signature(self.function).parameters
        keywords = {n: v for n, v in {"progress": progress, "limits": limits}.items() if n in named}
        keywords |= {name: _read(value) for name, value in self.keywords.items()}
        return self.function(*_read(self.args), **keywords)


def _read(value: Any) -> Any:
    if type(value) in (list, tuple):
        return type(value)(map(_read, value))
    return File(value.name, value.read()) if isinstance(value, StoredFile) else value


def named_build(
    source: Corpus | Space,
    method: str,
    name: str,
    settings: dict[str, Any],
    progress: Progress,
    limits: Limits,
) -> Space:
    from semantics.models.methods import build

    space: Space = Call(build, (source, method), settings).run(progress, limits)
    space.name = name.strip() or space.name
    return space


def to_json(value: Any) -> Any:
    """Plain values stand for themselves, and others are [form, ...]. TypeError if there is none."""
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, Space | Corpus):
        return ["source", value.key]
    if isinstance(value, StoredFile):
        return ["file", value.kind, value.name]
    if isinstance(value, partial):
        return ["partial", *map(to_json, (value.func, value.args, value.keywords))]
    if inspect.isfunction(value) or inspect.isclass(value):
        return ["name", f"{value.__module__}:{value.__qualname__}"]
    if dataclasses.is_dataclass(value):
        fields = {f.name: getattr(value, f.name) for f in dataclasses.fields(value) if f.init}
        return ["new", to_json(type(value)), to_json(fields)]
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        return ["new", to_json(type(value)), to_json(value._asdict())]
    if type(value) in (list, tuple, dict):
        parts = value.items() if isinstance(value, dict) else value
        return [type(value).__name__, *map(to_json, parts)]
    raise TypeError(f"{type(value).__name__} cannot be stored")


def from_json(value: Any, source: Callable[[str], Any], files: Store) -> Any:
    """Only for what this server wrote. `source` gives the model or corpus that has a key."""
    if not isinstance(value, list):
        return value
    parts = [from_json(part, source, files) for part in value[1:]]
    match value[0], *parts:
        case "source", key:
            return source(key)
        case "file", kind, name:
            if file := files.get(kind, name):
                return file
            raise InputError(f"“{name}” was deleted. Add it again.")
        case "partial", function, args, keywords:
            return partial(function, *args, **keywords)
        case "name", name if name.startswith(("semantics.", "server.", "pages.")):
            return pkgutil.resolve_name(name)
        case "new", kind, fields:
            return kind(**fields)
    return {"list": list, "tuple": tuple, "dict": dict}[value[0]](parts)
