"""How a job's function is called."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from semantics.corpus.corpus import Corpus
from semantics.progress import Progress
from semantics.space import Space
from semantics.web.hosting import hosting
from semantics.web.store import StoredFile


def call(
    function: Callable[..., Any],
    args: Sequence[Any],
    keywords: Mapping[str, Any],
    progress: Progress,
) -> Any:
    """The function also gets `progress` and the host's `limits`, if it names them."""
    offered = {"progress": progress, "limits": hosting().limits}
    taken = {
        name: offered[name] for name in inspect.signature(function).parameters & offered.keys()
    }
    return function(*map(_read, args), **taken | {n: _read(v) for n, v in keywords.items()})


def _read(value: Any) -> Any:
    if type(value) in (list, tuple):
        return type(value)(map(_read, value))
    return (value.name, value.read()) if isinstance(value, StoredFile) else value


def named_build(
    source: Corpus | Space, method: str, name: str, progress: Progress, **settings: Any
) -> Space:
    from semantics.models.methods import build

    space: Space = call(build, (source, method), settings, progress)
    space.name = name.strip() or space.name
    return space
