"""The command line: start the app, `build` a model file, or list and cancel a server's `jobs`."""

import argparse
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from semantics.errors import InputError
from semantics.models.settings import ModelSettings
from semantics.progress import Progress
from semantics.settings import Settings
from semantics.storage.model_file import is_model_file, load
from semantics.web import desk, launch
from semantics.web.hosting import FOR_A_CLASS, Hosting, hosting


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    try:
        if arguments[:1] == ["build"]:
            _build(_build_parser().parse_args(arguments[1:]))
        elif arguments[:1] == ["jobs"]:
            _jobs(_jobs_parser().parse_args(arguments[1:]))
        else:
            asked = _app_parser().parse_args(arguments)
            settings = _given(asked, Hosting)
            launch.serve(asked.host, asked.port, asked.allow_host, settings, not asked.no_browser)
    except InputError as error:
        print(f"semantics: {error}", file=sys.stderr)
        return 1
    except MemoryError:
        print("semantics: Out of memory. Use less text or smaller settings.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _app_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "semantics",
        description="Start Semantics Lab. See also: semantics build --help, semantics jobs --help",
    )
    add = parser.add_argument
    add("--port", type=int, help="Default: the first free one from 8501.")
    add("--no-browser", action="store_true", help="Do not open a browser.")
    add("--host", default="127.0.0.1", help="Default: this machine only. 0.0.0.0 serves a class.")
    add(
        "--allow-host",
        action="append",
        default=[],
        metavar="NAME",
        help="A name in visitors' addresses, such as a proxy's. No others are then accepted.",
    )
    _add_flags(parser, "hosting", Hosting, FOR_A_CLASS)
    return parser


def _jobs_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "semantics jobs",
        description="List the jobs of the servers on this machine, or cancel some.",
    )
    add = parser.add_argument
    add("--cancel", nargs="+", default=[], metavar="ID", help="Jobs or visitors, or all.")
    add("--data-dir", metavar="DIR", help="As given to the server.")
    return parser


def _jobs(asked: argparse.Namespace) -> None:
    folder = Hosting(data_dir=asked.data_dir or hosting().data_dir).folder
    rows = desk.cancel(folder, asked.cancel) if asked.cancel else desk.listing(folder)
    if not rows:
        return print(f"No jobs, for the data folder {folder}.")
    print(
        "Canceled:\n" * bool(asked.cancel)
        + "Job       Visitor   State    Seconds     MB  Done  Work"
    )
    layout = "{id}  {visitor}  {state:8}{seconds:8,.0f}{megabytes:7,.0f}{done:6.0%}  {label!r}"
    print(*(layout.format(**row) for row in rows), sep="\n")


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
    _add_flags(parser, "model", ModelSettings)
    for title, kind in zip(("reading files", "preparing", "tokens"), OPTIONS, strict=True):
        _add_flags(parser, title, kind)
    return parser


def _add_flags(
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


def _given(asked: argparse.Namespace, *kinds: type[Settings]) -> dict[str, Any]:
    """The flags that were given, checked now so that no work is done before a mistake shows."""
    names = [name for kind in kinds for name in kind.describe()]
    values = {name: value for name in names if (value := getattr(asked, name)) is not None}
    for kind in kinds:
        kind.pick(values)
    return values


def _build(asked: argparse.Namespace) -> None:
    from semantics.corpus.read import OPTIONS, read_corpus
    from semantics.models.methods import build

    options, settings = _given(asked, *OPTIONS), _given(asked, ModelSettings)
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
