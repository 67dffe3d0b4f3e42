"""Lines of the public API that repeat what a page did. Users' text only ever appears quoted."""

import keyword
import re
from collections.abc import Callable
from typing import Any

import numpy as np

import semantics
from semantics.corpus.corpus import Corpus
from semantics.corpus.filters import Filter, columns_of
from semantics.paths import DATA
from semantics.space import Space

FOLDER = "your_folder/"  # stands for a corpus of many files
_RESERVED = {*keyword.kwlist, "containing", "function"}  # columns that cannot be keywords


class Name(str):
    """An argument that is a variable or an expression of ours, and so gets no quotes."""

    def __repr__(self) -> str:
        return str(self)


def script(*lines: str) -> str:
    return "\n".join(["import semantics", "", *lines])


def call(function: Callable[..., Any] | str, *args: Any, **keywords: Any) -> str:
    """A call as text. A public function gets "semantics." before it; a Space is named `space`."""
    if not isinstance(function, str):
        assert function.__name__ in dir(semantics), f"{function.__name__} is not public"
        function = f"semantics.{function.__name__}"
    named = (f"{name}={_literal(v)}" for name, v in keywords.items() if name.isidentifier())
    return f"{function}({', '.join([*map(_literal, args), *named])})"


def on_space(space: Space, function: Callable[..., Any] | str, *args: Any, **keywords: Any) -> str:
    """A script for one call: ("space.neighbors", "king") or (word_map, space, words)."""
    return script(open_space(space), call(function, *args, **keywords))


def open_space(space: Space, variable: str = "space") -> str:
    if (DATA / "models" / f"{space.key}.semantics").exists():
        return f"{variable} = {call('semantics.ready_made', space.key)}"
    if space.recipe.get("method") == "pretrained" and "file" in space.recipe:
        return f"{variable} = {call('semantics.pretrained', space.recipe['file'])}"
    load = call("semantics.load", file_name(space))
    columns = ", with the other columns" if space.columns else ""
    return f"{variable} = {load}  # the file that the Models page downloads{columns}"


def build_space(space: Space) -> str:
    """Lines that build the model again, or that open it if it did not come straight from a text."""
    recipe = space.recipe
    if space.corpus is None or "given" not in recipe or {"from_counts", "base"} & {*recipe}:
        return open_space(space)
    build = call("semantics.build", space.corpus, recipe["method"], **recipe["given"])
    return f"{open_corpus(space.corpus)}\nspace = {build}"


def open_corpus(corpus: Corpus, variable: str = "corpus") -> str:
    options = corpus.source.get("options", {}) | corpus.options.changed()
    if "sample" in corpus.source:
        read = call("semantics.sample_corpus", corpus.source["sample"], **options)
    else:
        files = text_files(corpus)
        read = call("semantics.read_corpus", files[0] if len(files) == 1 else files, **options)
    return f"{variable} = {read}" + "".join(map(_where, corpus.source.get("filters", [])))


def _where(chosen: Filter) -> str:
    columns = columns_of(chosen)
    word = {"containing": chosen["containing"]} if chosen["containing"] else {}
    if all(re.fullmatch("[A-Za-z]\\w*", n, re.A) and n not in _RESERVED for n in columns):
        return call(".where", **{name: Name(repr(v)) for name, v in columns.items()}, **word)
    return call(".where", columns, **word)


def text_files(corpus: Corpus) -> list[str]:
    files = corpus.source.get("files") or ["your_text.txt"]
    return files if len(files) <= 10 else [FOLDER]


def file_name(space: Space) -> str:
    """The name under which a model is downloaded."""
    return (re.sub(r"\W+", "-", space.name.lower())[:60].strip("-") or "model") + ".semantics"


def _literal(value: Any) -> str:
    if isinstance(value, Space):
        return "space"
    if isinstance(value, Corpus):
        return "corpus"
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_literal, value))}]"
    return repr(value)
