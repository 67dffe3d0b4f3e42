"""The command line: start the app, `build` or `import` a model, or see a server's `jobs`."""

import argparse
import importlib
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from semantics.errors import InputError
from semantics.libraries import explaining
from semantics.models.settings import ModelSettings
from semantics.paths import APP
from semantics.progress import Progress
from semantics.settings import Settings
from semantics.storage.model_file import is_model_file, load


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    try:
        with explaining():
            if arguments[:1] == ["build"]:
                _build(_build_parser().parse_args(arguments[1:]))
            elif arguments[:1] == ["import"]:
                _import(_import_parser().parse_args(arguments[1:]))
            else:  # the app lies beside the library, which works without it
                sys.path.append(str(APP))
                importlib.import_module("server.commands").run(arguments)
    except InputError as error:
        print(f"semantics: {error}", file=sys.stderr)
        return 1
    except MemoryError:
        print("semantics: Out of memory. Use less text or smaller settings.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _build_parser() -> argparse.ArgumentParser:
    from semantics.corpus.read import OPTIONS
    from semantics.models.methods import METHODS

    parser = argparse.ArgumentParser(
        "semantics build",
        usage="%(prog)s CORPUS... [--method METHOD] --out FILE [options]",
        description="Build a model from text. Omitted settings adapt to how long the text is.",
    )
    add = parser.add_argument
    add("corpus", nargs="+", metavar="CORPUS", help="Files, folders or archives of text.")
    add("--method", default="svd", choices=METHODS, help="Default: svd.")
    add("--out", required=True, metavar="FILE", help="The model file, such as plays.semantics.")
    add("--base", metavar="FILE", help="A model file to adapt, or to go on training from.")
    add("--name", help="What the app calls the model.")
    add("--with-text", action="store_true", help="Include the corpus, so that pages can quote it.")
    add("--quiet", action="store_true", help="Show no progress bar.")
    add_flags(parser, "model", ModelSettings)
    for title, kind in zip(("reading files", "preparing", "tokens"), OPTIONS, strict=True):
        add_flags(parser, title, kind)
    return parser


def _import_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "semantics import", description="Make a model file from vectors that were made elsewhere."
    )
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="The vectors, and any file of their labels.")
    add("--out", required=True, metavar="FILE", help="The model file, such as shop.semantics.")
    add("--with-columns", action="store_true", help="Include the items' other columns.")
    add("--label", metavar="COLUMN", help="The column that names the items.")
    add("--vectors", metavar="COLUMN", help="The column of vectors, if there are several.")
    add("--limit", type=int, metavar="N", help="Keep only the first rows.")
    add("--member", metavar="NAME", help="The file to read from an archive.")
    add("--encoding", metavar="NAME", help="The files' encoding, if it is unclear.")
    add("--quiet", action="store_true", help="Show no progress bar.")
    return parser


def add_flags(
    parser: argparse.ArgumentParser,
    title: str,
    kind: type[Settings],
    for_a_class: Mapping[str, int | str] | None = None,
) -> None:
    group = parser.add_argument_group(title)
    for name, about in kind.describe().items():
        how: dict[str, Any] = {"type": about.kind, "metavar": "N"}
        if about.kind is bool:
            how = {"action": argparse.BooleanOptionalAction}
        elif about.choices:
            how = {"type": str, "choices": about.choices}
        elif about.kind is tuple:
            how = {"type": _items, "action": "extend", "metavar": "ITEM,ITEM"}
        elif about.kind is str:
            how["metavar"] = "DIR" if name in ("data_dir", "library") else "TEXT"
        text = about.help
        if about.default not in (None, "", ()) or about.default is False:
            text += f" Default: {about.default}."
        if served := (for_a_class or {}).get(name):
            text += f" For a class: {served}."
        group.add_argument("--" + name.replace("_", "-"), help=text.replace("%", "%%"), **how)


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def given_flags(asked: argparse.Namespace, *kinds: type[Settings]) -> dict[str, Any]:
    """The flags that were given, checked now so that no work is done before a mistake shows."""
    names = [name for kind in kinds for name in kind.describe()]
    values = {name: value for name in names if (value := getattr(asked, name)) is not None}
    for kind in kinds:
        kind.pick(values)
    return values


def _build(asked: argparse.Namespace) -> None:
    from semantics.corpus.read import OPTIONS, read_corpus
    from semantics.models.methods import build

    options, settings = given_flags(asked, *OPTIONS), given_flags(asked, ModelSettings)
    out = _checked_target(Path(asked.out).expanduser())
    settings |= {"base": load(asked.base)} if asked.base else {}
    with _bar(asked.quiet) as progress:
        corpus = read_corpus(asked.corpus, progress=progress, **options)
    with _bar(asked.quiet) as progress:
        space = build(corpus, asked.method, progress=progress, **settings)
    space.name = asked.name or space.name
    space.save(out, corpus=asked.with_text)
    for note in corpus.notes + space.recipe["notes"]:
        print(note, file=sys.stderr)
    rows, columns = space.vectors.shape
    print(f"Wrote {out}: {rows:,} words x {columns:,} dimensions, from {len(corpus.ids):,} words.")


def _import(asked: argparse.Namespace) -> None:
    from semantics.storage.vectors import read_vectors

    out = _checked_target(Path(asked.out).expanduser())
    names = ("label", "vectors", "limit", "member", "encoding")
    with _bar(asked.quiet) as progress:
        space = read_vectors(asked.files, progress=progress, **{n: vars(asked)[n] for n in names})
    space.save(out, metadata=asked.with_columns)
    for note in space.recipe["notes"]:
        print(note, file=sys.stderr)
    if space.columns and not asked.with_columns:
        print("The file holds only the labels. --with-columns adds the rest.", file=sys.stderr)
    rows, columns = space.vectors.shape
    print(f"Wrote {out}: {rows:,} {space.noun}s x {columns:,} dimensions.")


def _checked_target(out: Path) -> Path:
    if out.is_dir() or not os.access(out.parent, os.W_OK) or not out.parent.is_dir():
        raise InputError(f"“{out}” cannot be written. Name a file in a folder that exists.")
    if out.exists():
        with out.open("rb") as file:
            if (start := file.read(64)) and not is_model_file(start):
                raise InputError(f"“{out}” exists and is not a model file. Choose another name.")
    return out


@contextmanager
def _bar(quiet: bool) -> Iterator[Progress]:
    from tqdm import tqdm

    layout = "{desc:28.28} {percentage:3.0f}%|{bar}| {elapsed}, {remaining} left"
    with tqdm(total=1, bar_format=layout, disable=quiet, miniters=0, smoothing=0) as bar:

        def show(done: float, step: str, /, **live: Any) -> None:
            bar.set_description_str(step, refresh=False)
            bar.update(max(min(done, 1) - bar.n, 0))

        yield show
        show(1, bar.desc)


if __name__ == "__main__":
    sys.exit(main())
