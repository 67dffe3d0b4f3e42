"""What a model or a corpus takes along when it leaves the app: the fields listed here, no others.

Without its text, a model holds the text's vocabulary and counts. It holds no rows, edits,
replacements, file names or lines. Imported items take along their labels, but no other column.
Models from earlier releases pass through the same lists.
Tables leave as CSV files that are safe to open in a spreadsheet.
"""

import dataclasses
import re
from collections.abc import Mapping
from typing import Any, cast

import numpy as np
import pandas as pd

from semantics.corpus.corpus import Corpus, Origin
from semantics.corpus.language import UNKNOWN, stop_list
from semantics.corpus.tokens import TokenOptions
from semantics.space import Recipe, Space

_RECIPE = ("method", "seconds", "losses", "credit", "paragraphs", "parser")
_CORPUS_SOURCE = ("sample", "filters", "files", "options", "language")
_TOKEN_OPTIONS = (
    "language",
    "lowercase",
    "numbers",
    "punctuation",
    "markers",
    "phrases",
    "lemmas",
    "fold_marks",
    "addresses",
    "emoji",
    "terms",
)
_NAME_LENGTH = 24

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")


def short_name(name: str) -> str:
    """A text's name, as it starts the names of the models that are built from it."""
    return name if len(name) <= _NAME_LENGTH else name[: _NAME_LENGTH - 1].rstrip() + "…"


def without_text(space: Space, metadata: bool = False) -> Space:
    """The model for someone who is not to see its text, nor without `metadata` its items' rows."""
    public = _is_public(space.recipe)
    contexts = space.contexts
    by_document = _first_step(space.recipe).get("settings", {}).get("contexts") == "documents"
    if contexts and by_document and not public:
        contexts = [f"document {number + 1}" for number in range(len(contexts))]
    return dataclasses.replace(
        space,
        name=space.name if public or not _is_named_after_text(space) else "",
        recipe=shared_recipe(space.recipe),
        contexts=contexts,
        options=_shared_options(space.options, space.words),
        corpus=None,
        metadata=None if space.metadata is None else item_table(space, metadata),
    )


def item_table(space: Space, metadata: bool) -> pd.DataFrame:
    """A row for each vector: the labels as the pages show them or, if asked for, all columns."""
    if metadata and space.metadata is not None:
        return space.metadata
    return pd.DataFrame({"word" if space.noun == "word" else "label": space.words})


def with_text(space: Space, corpus: Corpus) -> Space:
    """The model with its text and its table of documents, but no other part of the files."""
    source = {name: value for name, value in corpus.source.items() if name in _CORPUS_SOURCE}
    if isinstance(options := source.get("options"), dict):  # no name of a person who was left out
        source["options"] = {key: options[key] for key in options if key != "without_speakers"}
    has_words = np.diff(corpus.document_starts) > 0
    # A row whose text was left out stays behind, and so do the notes, which quote such things.
    shared = corpus if has_words.all() else corpus.select(has_words)
    shared = dataclasses.replace(shared, source=cast(Origin, source), parse=corpus.parse, notes=[])
    recipe = shared_recipe(space.recipe, named=True)
    return dataclasses.replace(space, recipe=recipe, corpus=shared, metadata=None)


def shared_recipe(recipe: Mapping[str, Any], named: bool = False) -> Recipe:
    """The method and its settings. Without `named`, it names only published texts and models."""
    shared = {name: recipe[name] for name in _RECIPE if name in recipe}
    named = named or _is_public(recipe)
    for name in recipe.keys() & {"settings", "given"}:
        shared[name] = {key: value for key, value in recipe[name].items() if key != "watch"}
    if named or "file" not in recipe:  # the notes on an imported file quote it
        shared |= {name: recipe[name] for name in ("notes", "file") if name in recipe}
    if named and "name" in recipe:
        shared["name"] = recipe["name"]
    if "corpus" in recipe:
        text = recipe["corpus"]
        shared["corpus"] = {"words": text.get("words")}
        if named:
            shared["corpus"] |= {"name": text.get("name", ""), "sample": _sample(recipe)}
    if "from_counts" in recipe:
        shared["from_counts"] = shared_recipe(recipe["from_counts"], named)
    if "base" in recipe:
        shared["base"] = shared_recipe(recipe["base"])
    return cast(Recipe, dict(sorted(shared.items())))


def _sample(recipe: Mapping[str, Any]) -> str | None:
    text = recipe.get("corpus", {})
    return text.get("sample") or text.get("source", {}).get("sample")


def _is_public(recipe: Mapping[str, Any]) -> bool:
    """Whether it comes from a sample, a ready-made model or a hub, and so from no user's file."""
    return bool(_first_step(recipe).get("credit") or _sample(_first_step(recipe)))


def _first_step(recipe: Mapping[str, Any]) -> Mapping[str, Any]:
    """The recipe of the counts that a model started from, or else its own."""
    return _first_step(recipe["from_counts"]) if "from_counts" in recipe else recipe


def _is_named_after_text(space: Space) -> bool:
    """A model's first name repeats its text's, which is a file's name. A user may rename it."""
    origins = [space.recipe.get("corpus", {}), space.recipe.get("from_counts", {})]
    names = [short_name(origin["name"]) for origin in origins if origin.get("name")]
    if file := space.recipe.get("file"):
        names.append(file.partition(".")[0])
    return any(space.name.startswith(name) for name in names)


def _shared_options(options: TokenOptions, words: list[str]) -> TokenOptions:
    """Replacements and a user's own stop words name what was taken out of the text, so they stay
    behind. So do the lemmas of words that the model lacks, and of words that were replaced.
    """
    standard = stop_list(options.language or UNKNOWN) if options.stop_words else set()
    lemmas = {part for word in words for part in (word, *word.split("_"))} if options.forms else ()
    replaced = {"_".join(new) for new in options.rules.values()}
    return TokenOptions(
        **{name: getattr(options, name) for name in _TOKEN_OPTIONS},
        stop_words=tuple(word for word in options.stop_words if word.lower() in standard),
        forms={
            form: lemma
            for form, lemma in options.forms.items()
            if lemma in lemmas and lemma not in replaced
        },
    )


def to_csv(table: pd.DataFrame, header: bool = True) -> bytes:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe.

    Without `header`, these are further rows of a file.
    """
    if not pd.api.types.is_integer_dtype(table.index):
        table = table.reset_index(allow_duplicates=True)
    safe = table.set_axis(range(table.shape[1]), axis=1)
    for column in safe.select_dtypes(exclude=["number", "bool"]):
        safe[column] = safe[column].astype(object).map(_inert)
    names = header and [_inert(str(name)) for name in table.columns]
    text = safe.to_csv(index=False, header=names, lineterminator="\r\n")
    return text.encode("utf-8-sig" if header else "utf-8")  # Excel needs the byte order mark


def _inert(cell: Any) -> Any:
    return "'" + cell if isinstance(cell, str) and _FORMULA.match(cell) else cell
