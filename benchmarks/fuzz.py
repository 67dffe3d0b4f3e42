"""Give damaged files to our own readers, which must read each or refuse it with an InputError.

    python -m benchmarks.fuzz tables --seconds 600

Input number N is always the same, so `--first N --seconds 0` tries it again. The caps on memory
and time need Linux.
"""

import argparse
import io
import json
import random
import re
import signal
import time
import traceback
import zipfile
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from semantics import File, InputError, read_corpus
from semantics.analysis.evaluation.reading import parse
from semantics.files.formats import read_file
from semantics.files.tables import TableReader
from semantics.storage import model_file
from server import archive

MEMORY, SECONDS = 3_000_000_000, 5  # for the process, and of CPU time for one input
TESTS = Path(__file__).parents[1] / "tests"

TABLES = [
    'id,year,text\n1,1999,"The cat, a dog"\n2,2001,"He said ""no""\nand left"\n3,,Tea is hot\n',
    "Reviews\n\nname;date;price;text\na;2020-01-02;1,5;So good it was\nb;3.4.2021;2;Not at all\n",
    "word1\tword2\tmean\ncat\tdog\t7.35\ntea\tcar\t1\nsun\tmoon\t5\n",
    ": family\nman woman king queen\nboy girl son daughter\n",
    ",category,word\n0,animal,cat\n1,animal,dog\n2,drink,tea\n3,drink,milk\n",
    "question,a,b,answer\nbig,large,wet,a\nfast,red,quick,b\n",
    "verb,role,noun,rating\neat,object,bread,9\neat,subject,bread,1\n",
]
RECORDS = [
    '[{"id": 1, "text": "the cat sat", "user": {"name": "A"}}, {"text": ["a b", "c"]}]',
    '{"columns": ["id", "text"], "data": [[1, "the cat sat"], [2, "a dog ran"]]}',
    '{"text": {"0": "the cat", "1": "a dog"}, "year": {"0": 1999, "1": 2000}}',
    '{"text": ["the cat", "a dog"], "label": ["x", "y"]}',
    '{"a": {"body": "caf\\u00c3\\u00a9 noir"}, "b": {"body": "tea for two"}}',
    '{"text": "one line"}\n{"text": "and another", "date": 1700000000}\n',
]
MARKUP = {
    "a.html": "<!doctype html><html><h1>One</h1><p class='a'>The <b>cat</b> &amp; dog<pre>a\nb",
    "a.xml": '<?xml version="1.0"?><TEI><text><div><head>I</head><p>He <choice><sic>rote</sic>'
    '<corr>wrote</corr></choice> up<lb break="no"/>on &eacute;</p></div></text></TEI>',
    "b.xml": '<!DOCTYPE d [<!ENTITY e "tea">]><d>\n<t>The &e; is hot</t>\n<t>So it is</t></d>',
    "a.md": "---\ntitle: A\n---\n# One\n\n> The *cat* [sat](a)\n\n- a\n- b\n\n|a|b|\n|-|-|\n",
    "a.rtf": r"{\rtf1\ansi{\fonttbl{\f0 A;}}The {\deleted no }caf\'e9 \u233? {\b sat}\par}",
    "a.docx": "<document><p><pPr><pStyle val='Heading1'/></pPr><r><t>One</t></r></p>"
    "<p><r><rPr><vanish/></rPr><t>no</t></r><r><t>The cat</t><br/></r></p></document>",
    "a.odt": "<text><h outline-level='1'>One</h><p>The<s/>cat<note>no</note></p></text>",
}
BODIES = {"a.docx": "word/document.xml", "a.odt": "content.xml"}
BYTES = [*b'" , ; \t \n \r # : \\ { [ < & \0 \xff \xef\xbb\xbf \xc3 \x01 \x02 -1 1e999'.split(b" ")]
BYTES += [b" ", b"9" * 30, b"sep=", b"\\ud83d", b"&#0;", "٣²…".encode(), b"name", b"file", b"year"]
VALUES = [None, True, -1, 0, 2**70, 1e308, "", "text", [], {}, [[]], [None], {"": {}}, ["a", "a"]]


def damaged(data: bytes, rng: random.Random) -> bytes:
    """With a few stretches left out, repeated, moved or replaced."""
    for _ in range(rng.randint(1, 4)):
        edges = [
            0,
            len(data),
            *(found.start() for found in re.finditer(rb"\b|[<>\n]", data[:9999])),
        ]
        start = rng.choice(edges) if rng.random() < 0.7 else rng.randint(0, len(data))
        end = start + rng.choice([0, 1, 1, 2, 4, 8, 30, len(data)])
        piece, other = data[start:end], rng.choice(edges)
        choices = [b"", piece * 2, data[other : other + 12], rng.choice(BYTES), rng.randbytes(1)]
        new = rng.choice(choices)
        if rng.random() < 0.02:
            new = (new or piece)[:20] * 3_000
        data = data[:start] + new + data[end:]
    return data


def changed(value: Any, rng: random.Random) -> Any:
    """A JSON value with one part replaced or left out."""
    if not isinstance(value, dict | list) or not value or rng.random() < 0.1:
        return rng.choice(VALUES)
    keys = list(value) if isinstance(value, dict) else range(len(value))
    value, key, chance = value.copy(), rng.choice(keys), rng.random()
    if chance < 0.1:
        del value[key]
    else:
        value[key] = value[rng.choice(keys)] if chance < 0.2 else changed(value[key], rng)
    return value


def zipped(members: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as file:
        for name, data in members.items():
            file.writestr(name, data)
    return packed.getvalue()


def damaged_archive(data: bytes, rng: random.Random) -> bytes:
    """Mostly with one member changed and a right checksum, so that the reader gets further."""
    if rng.random() < 0.1 or not data.startswith(b"PK"):
        return damaged(data, rng)
    with zipfile.ZipFile(io.BytesIO(data)) as file:
        members = {name: file.read(name) for name in file.namelist()}
    lists = [name for name in members if name.endswith(".json")]
    name = rng.choice(lists if lists and rng.random() < 0.5 else list(members))
    if name in lists:
        members[name] = json.dumps(changed(json.loads(members[name]), rng)).encode()
    else:
        members[name] = damaged_archive(members[name], rng)
    return zipped(members)


def read_text(file: File, rng: random.Random) -> None:
    read_file(file, TableReader(header=rng.choice([None, None, True, False])))
    if rng.random() < 0.2:
        try:
            read_corpus(file, language="en")
        except InputError as error:  # which is also how it reports a reader's own fault
            assert "Reading it failed" not in str(error)
            raise


def tables(rng: random.Random) -> None:
    data = damaged(rng.choice(TABLES).encode(), rng)
    if rng.random() < 0.4:
        parse("a.csv", data)
    else:
        read_text(File(rng.choice(["a.csv", "a.txt"]), data), rng)


def records(rng: random.Random) -> None:
    if rng.random() < 0.5:
        data = damaged(rng.choice(RECORDS).encode(), rng)
    else:
        data = json.dumps(changed(changed(json.loads(rng.choice(RECORDS[:-1])), rng), rng)).encode()
    read_text(File("a.json", data), rng)


def markup(rng: random.Random) -> None:
    name = rng.choice(list(MARKUP))
    data = damaged(MARKUP[name].encode(), rng)
    read_text(File(name, zipped({BODIES[name]: data}) if name in BODIES else data), rng)


@cache
def _fixtures(pattern: str) -> list[bytes]:
    return [path.read_bytes() for path in sorted(TESTS.glob(pattern))]


def models(rng: random.Random) -> None:
    """A model that opens must also answer, and be fit to pass on."""
    data = damaged_archive(rng.choice(_fixtures("storage/fixtures/*.semantics")), rng)
    with suppress(InputError):
        model_file.peek(io.BytesIO(data))
    space = model_file.load(io.BytesIO(data))
    model_file.share(space, io.BytesIO(), corpus=rng.random() < 0.5)
    assert isinstance(space.neighbors(space.words[0]), pd.DataFrame)


def workspaces(rng: random.Random) -> None:
    data = damaged_archive(rng.choice(_fixtures("server/workspace_files/*")), rng)
    archive.unpack(File("work", data))


READERS: dict[str, Callable[[random.Random], None]] = {
    reader.__name__: reader for reader in (tables, records, markup, models, workspaces)
}


def attempt(reader: str, number: int) -> str:
    try:
        READERS[reader](random.Random(number))
    except InputError:
        return "refused"
    return "read"


class TooSlow(BaseException):
    """Not an Exception, which a reader might take for damage."""


def _too_slow(*_: Any) -> None:
    raise TooSlow


def main() -> None:
    import resource

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reader", choices=READERS)
    parser.add_argument("--seconds", type=float, default=600, help="of processor time")
    parser.add_argument("--first", type=int, default=0)
    given = parser.parse_args()
    read_corpus(File("warm.txt", b"This compiles the loops."))
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    signal.signal(signal.SIGPROF, _too_slow)
    outcomes: Counter[str] = Counter()
    end = time.process_time() + given.seconds
    while not outcomes or time.process_time() < end:
        number = given.first + outcomes.total()
        signal.setitimer(signal.ITIMER_PROF, SECONDS)
        try:
            outcome = attempt(given.reader, number)
        except (Exception, TooSlow) as error:
            frames = traceback.extract_tb(error.__traceback__)[:-1] or [None]
            ours = [frame for frame in frames if frame and "site-packages" not in frame.filename]
            outcome = f"{type(error).__name__} below {ours[-1].name}, line {ours[-1].lineno}"
            if outcome not in outcomes:
                print(f"Input {number}:", traceback.format_exc(-4), flush=True)
        signal.setitimer(signal.ITIMER_PROF, 0)
        outcomes[outcome] += 1
    print(f"{outcomes.total():,} inputs in {time.process_time():.0f} s of CPU: {dict(outcomes)}")


if __name__ == "__main__":
    main()
