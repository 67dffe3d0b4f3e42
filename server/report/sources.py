"""What a view was made from: by name, as a methods paragraph, and as files for its code."""

import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from importlib.metadata import version
from typing import Any

from semantics.corpus.corpus import Corpus
from semantics.corpus.filters import described
from semantics.corpus.prepare import PrepareOptions
from semantics.corpus.samples import SAMPLES
from semantics.corpus.tokens import TokenOptions
from semantics.space import Space
from semantics.storage import model_file
from semantics.storage.sharing import shared_recipe
from server import filters, originals, snippets
from server.large_files import making
from server.store import KIND, StoredFile
from server.workspace import Workspace

NOTEBOOK = "report.ipynb"  # in the ZIP of a notebook and its data
Source = Space | Corpus | StoredFile
Need = tuple[str, str]  # a key or a kind of stored file, and the name by which code opens it


def label(source: Source) -> str:
    kind = (
        "Model" if isinstance(source, Space) else "Text" if isinstance(source, Corpus) else "File"
    )
    return f"{kind}: {source.name}"


def own_columns(sources: Iterable[Source]) -> set[str]:
    """The names of the columns that came with the texts."""
    texts = filter(None, map(_corpus_of, sources))
    return {name for corpus in texts for name in corpus.metadata.columns}


def recipes(sources: Sequence[Source]) -> dict[str, Any]:
    return {s.name: shared_recipe(s.recipe) for s in sources if isinstance(s, Space)}


def paragraphs(sources: Sequence[Source]) -> list[str]:
    told = [
        " ".join(_model(source) if isinstance(source, Space) else _text(source))
        for source in sources
        if not isinstance(source, StoredFile)
    ]
    return [*told, f"The results were computed with Semantics Lab {version('semantics-lab')}."]


def needs(sources: Sequence[Source], code: str) -> list[Need]:
    """Those of the sources that `code` opens from a file."""
    found = []
    for source in sources:
        if isinstance(source, StoredFile):
            found.append((source.kind, source.name))
        elif isinstance(source, Space):
            found.append((source.key, snippets.file_name(source)))
        if corpus := _corpus_of(source):
            found.append((filters.whole_key(corpus.key), snippets.text_files(corpus)[0]))
    return [need for need in found if repr(need[1]) in code]


def missing(wanted: list[Need], workspace: Workspace) -> list[str]:
    return sorted({need[1] for need in set(wanted) if not _opener(need, workspace)})


def folders(wanted: list[Need], workspace: Workspace) -> dict[Need, str]:
    """A folder for each need's files: none, unless an earlier need has taken one of their names."""
    taken: set[str] = set()
    found = {}
    for number, need in enumerate(dict.fromkeys(wanted), 1):
        names = _names(need, workspace)
        found[need] = f"data-{number}/" if taken & names else ""
        taken |= names
    return found


def moved(code: str, wanted: list[Need], places: dict[Need, str], workspace: Workspace) -> str:
    """The code, opening each of its files from that file's folder."""
    lines = code.split("\n")
    for need in wanted:
        for number, line in enumerate(lines):
            if places[need] and repr(need[1]) in line:
                for name in _names(need, workspace):
                    line = line.replace(repr(name), repr(places[need] + name))
                lines[number] = line
    return "\n".join(lines)


def with_files(notebook: str, wanted: list[Need], workspace: Workspace) -> bytes:
    """A ZIP of the notebook and of those of its files that still exist."""
    packed = io.BytesIO()
    with making(workspace.bytes_used), zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(NOTEBOOK, notebook, zipfile.ZIP_DEFLATED)
        for need, folder in folders(wanted, workspace).items():
            opener = _opener(need, workspace)
            for name, data in dict(opener() if opener else ()).items():
                inside = [part for part in re.split(r"[/\\]", folder + name) if part.strip(".")]
                archive.writestr("/".join(inside), data)
    return packed.getvalue()


def _corpus_of(source: Source) -> Corpus | None:
    return source if isinstance(source, Corpus) else getattr(source, "corpus", None)


def _names(need: Need, workspace: Workspace) -> set[str]:
    """All the names by which code opens it. A text may have several files, and a sheet."""
    key, name = need
    if not any(entry.key == key for entry in workspace.corpora()):
        return {name}
    corpus = workspace.corpus(key)
    return {name, *snippets.text_files(corpus), *_sheets(corpus)}


def _sheets(corpus: Corpus) -> list[str]:
    """The names of its tables of metadata."""
    named = corpus.source.get("options", {}).get("metadata") or []
    return [named] if isinstance(named, str) else list(named)


def _opener(need: Need, workspace: Workspace) -> Callable[[], list[tuple[str, bytes]]] | None:
    key, name = need

    def model() -> list[tuple[str, bytes]]:
        model_file.share(workspace.model(key), file := io.BytesIO(), corpus=True, metadata=True)
        return [(name, file.getvalue())]

    def text() -> list[tuple[str, bytes]]:
        corpus = workspace.corpus(key)
        folder = name if name == snippets.FOLDER else ""
        return [
            (file.name if file.name in _sheets(corpus) else folder + file.name, file.data)
            for file in originals.as_uploaded(workspace, corpus)
        ]

    if any(entry.key == key for entry in workspace.models()):
        return model
    if any(entry.key == key for entry in workspace.corpora()):
        return text if originals.files_of(workspace, workspace.corpus(key)) else None
    stored = workspace.files.get(key, name) if KIND.fullmatch(key) else None
    return (lambda: [(name, stored.read())]) if stored else None


def _model(space: Space) -> Iterator[str]:
    from semantics.models.methods import METHODS

    recipe, (words, dimensions) = space.recipe, space.vectors.shape
    yield f"The model “{space.name}” has vectors of {dimensions:,} dimensions for {words:,} words."
    if method := METHODS.get(recipe.get("method", "")):
        text = recipe.get("corpus")
        origin = f"a text of {text['words']:,} words" if text else "a table of counts"
        if text and text.get("name"):
            origin = f"“{text['name']}” ({text['words']:,} words)"
        cited = f" ({method.source})" if method.source else ""
        yield f"It was built from {origin} by the method {method.label}{cited}."
        if base := recipe.get("base"):
            named = f", “{base['name']}”" if base.get("name") else ""
            yield f"It draws on the vectors of a larger model{named}."
        yield f"Its settings were: {_listed(recipe.get('settings', {}))}."
        if space.corpus is not None:
            yield from _preparing(space.corpus)
        if text:
            yield _tokenizing(space.options)
    else:
        yield f"It was not built here, but read from “{recipe.get('file', 'a file')}”."
    if credit := recipe.get("credit"):
        yield f"Source: {credit.rstrip('.')}."


def _text(corpus: Corpus) -> Iterator[str]:
    documents = "1 document" if len(corpus.metadata) == 1 else f"{len(corpus.metadata):,} documents"
    yield (
        f"The text “{corpus.name}” has {len(corpus.ids):,} words, {len(corpus.words):,} of them "
        f"different, in {documents}."
    )
    yield from _preparing(corpus)
    if chosen := corpus.source.get("filters"):
        yield f"Its documents were chosen by a filter: {'; '.join(map(described, chosen))}."
    yield _tokenizing(corpus.options)
    if sample := SAMPLES.get(corpus.source.get("sample", "")):
        yield f"Source: {sample.about}"
    elif files := corpus.source.get("files"):
        yield f"It was read from {', '.join(files[:5])}{' and others' if files[5:] else ''}."


def _preparing(corpus: Corpus) -> Iterator[str]:
    """It counts the patterns that were dropped, but does not quote them."""
    if split := corpus.source.get("split"):
        yield f"Its files were divided into documents by {split}."
    options = PrepareOptions.pick(corpus.source.get("options", {}) | {"metadata": None})
    values = {about.label: getattr(options, name) for name, about in options.describe().items()}
    if chosen := _listed(values):
        yield f"It was prepared with {chosen}."
    if corpus.source.get("speakers"):
        yield "Speakers were recognized, and their names were not counted as words."
    if corpus.source.get("boilerplate"):
        yield "Lines that recur in most documents were left out."


def _tokenizing(options: TokenOptions) -> str:
    values = {about.label: getattr(options, name) for name, about in options.describe().items()}
    return f"The text was cut into words by Unicode's rules (UAX #29), with {_listed(values)}."


def _listed(settings: Mapping[str, Any]) -> str:
    def shown(value: Any) -> str:
        if isinstance(value, bool):
            return "on" if value else "off"
        return f"({len(value):,})" if isinstance(value, list | tuple) else str(value)

    given = {name: v for name, v in settings.items() if v not in (None, "", (), [])}
    return ", ".join(f"{name.replace('_', ' ').lower()} {shown(v)}" for name, v in given.items())
