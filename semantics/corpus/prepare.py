"""Clean texts before they are tokenized: divided words, speaker labels and unwanted lines.

A user's patterns run in RE2, through Arrow, so their time is linear in the text.
"""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from semantics._fast.compiled import in_threads
from semantics.corpus.language import detect
from semantics.corpus.sentences import Texts
from semantics.corpus.stream import dictionary_of
from semantics.errors import InputError
from semantics.files.turns import CAPITALS, COLON, SHORTENED, TIMED
from semantics.settings import Settings, setting

_PATTERNS, _PATTERN_LENGTH = 50, 200
_SPEAKER = rf"(?m)^[ \t]*(?:{COLON}|{TIMED}|{CAPITALS})".replace("?P<name>", "?:")
_ABBREVIATED = rf"^[ \t]*{SHORTENED}[ \t]+\S"
_WORD = r"[^\W\d_]{1,40}"
_DIVIDED = re.compile(rf"-(?<=[^\W\d_]-)[ \t]*+\n[ \t]*+({_WORD})(\S*+)[ \t]*+(?:\n(?=.))?")
_HEAD = re.compile(rf"{_WORD}\Z")
_SIGNS_AS_SPACES = bytes(b if b > 127 or chr(b).isalpha() or b == 45 else 32 for b in range(256))
_FEW_WORDS = 60  # for which searching the text is quicker than listing its words


@dataclass(frozen=True, kw_only=True)
class PrepareOptions(Settings):
    metadata: str | None = setting(
        None, "Metadata", "A spreadsheet with a row for each file, such as its genre and year."
    )
    drop_speakers: bool | None = setting(
        None,
        "Drop speaker labels",
        "Leave out names that open a line, as in “Interviewer:”, “HAMLET.” and “Ham.” "
        "Plays, interviews and captions are recognized without this.",
    )
    drop_lines: tuple[str, ...] = setting(
        (),
        "Drop lines like",
        "Leave out whole lines that match, in any case. * stands for anything and # for a number: "
        "[*] or Page # of #.",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.drop_lines) > _PATTERNS or any(
            len(p) > _PATTERN_LENGTH for p in self.drop_lines
        ):
            raise InputError(
                f"Give at most {_PATTERNS} patterns, each of at most {_PATTERN_LENGTH} characters."
            )


def without_lines(
    texts: Texts, metadata: pd.DataFrame, options: PrepareOptions, keep_rows: bool
) -> tuple[Texts, pd.DataFrame, list[str]]:
    """What is left of the documents when lines and labels are dropped, and notes on how many.

    A document with nothing left goes too, unless it is a table's row, which keeps its place.
    """
    steps = [(f"Lines like “{p}”", _line(p), "") for p in options.drop_lines if p.strip()]
    if isinstance(texts, list) and (steps or options.drop_speakers):
        texts = pa.array(texts, pa.large_string())
    if options.drop_speakers:
        steps.append(("Speaker labels", _speakers(texts), "\n"))  # a turn ends a sentence
    notes = []
    for what, pattern, gap in steps:
        marked = pc.replace_substring_regex(texts, pattern, "\uffff")  # a noncharacter
        count = pc.sum(pc.count_substring(marked, "\uffff")).as_py()
        notes.append(f"{what} were left out ({count:,})." if count else f"{what} were not found.")
        texts = pc.replace_substring(marked, "\uffff", gap)
        left = np.asarray(pc.match_substring_regex(texts, r"\S"))
        if not left.any():
            raise InputError(f"{what} are all that the text has. Keep them, or narrow the pattern.")
        if not keep_rows:
            texts, metadata = pc.filter(texts, left), metadata[left].reset_index(drop=True)
    return texts, metadata, notes


def _speakers(texts: pa.Array) -> str:
    """A label such as “Ham.” looks like a sentence such as “Well.”, so it counts only if it
    recurs, in a text where such labels are the usual kind and open many lines.
    """
    lines = pc.list_flatten(pc.split_pattern(texts, "\n"))
    uses = pc.struct_field(pc.extract_regex(lines, _ABBREVIATED), 0).to_pandas().value_counts()
    uses = uses[uses >= 3].head(1_000)
    plain, filled = (pc.sum(pc.match_substring_regex(lines, p)).as_py() for p in (_SPEAKER, r"\S"))
    if not len(uses) or uses.sum() <= max(plain, filled / 20):
        return _SPEAKER
    names = "|".join(name.replace(".", r"\.") for name in uses.index)
    return rf"(?m)^[ \t]*_?(?:{names})\._?[ \t]+|{_SPEAKER}"


def _line(pattern: str) -> str:
    wild = {"*": ".*", "#": r"(?:\pN+|#)", " ": r"[\pZ\t]+"}
    body = "".join(wild.get(c) or f"\\x{{{ord(c):x}}}" for c in " ".join(pattern.split()))
    return rf"(?im)^[ \t]*{body}[ \t\r]*(?:\n|\z)"


def mend_hyphens(text: str, language: str | None = None) -> str:
    """Rejoin the words that a printer divided at line ends: govern-ment, but not well-known.

    How the text spells the word elsewhere decides, or else the language's dictionary.
    """
    breaks = list(_DIVIDED.finditer(text))
    if not breaks:
        return text
    halves = [(_head(text, found.start()), found[1]) for found in breaks]
    written = _written(text, {joint.join(pair).lower() for pair in halves for joint in ("", "-")})
    # Text that was typed has few breaks, and those are at hyphens that belong.
    typeset = len(breaks) * 100 > text.count("\n")
    dictionary = dictionary_of(language or detect([text])) if typeset else None

    def known(word: str) -> bool:
        from simplemma import is_known

        return dictionary is not None and is_known(word, dictionary)

    def is_solid(head: str, tail: str) -> bool:
        hyphened = f"{head}-{tail}".lower()
        if (head + tail).lower() in written:
            return True
        if not typeset or tail.istitle() or hyphened in written or known(hyphened):
            return False
        return known(head + tail) or not all(len(w) > 2 and known(w) for w in (head, tail))

    parts, end = [], 0
    for found, (head, tail) in zip(breaks, halves, strict=True):
        if tail.lower() != tail.upper():  # scripts without capitals hardly ever divide words
            joint = "" if is_solid(head, tail) else "-"
            parts += [text[end : found.start()], joint, tail, found[2], "\n"]
            end = found.end()
    return "".join([*parts, text[end:]])


def _head(text: str, hyphen: int) -> str:
    """The letters before the hyphen at this place."""
    found = _HEAD.search(text, max(hyphen - 40, 0), hyphen)
    return found[0] if found else ""


def _written(text: str, wanted: set[str]) -> set[str]:
    """Those of the lowercase words that the text has, whole or between hyphens."""
    if len(wanted) <= _FEW_WORDS:
        lowered = text.lower()
        wanted = {word for word in wanted if word in lowered}
    if not wanted:
        return wanted
    capitals = pc.utf8_upper(pa.array(list(wanted), pa.large_string()))

    def candidates(stretch: str) -> list[str]:
        """Its distinct pieces that are wanted, or that the slow pattern must first divide."""
        plain = stretch.encode(errors="replace").translate(_SIGNS_AS_SPACES)
        pieces = pc.ascii_split_whitespace(pa.array([plain], pa.large_string())).flatten().unique()
        is_wanted = pc.is_in(pc.utf8_upper(pieces), capitals)
        return pieces.filter(pc.or_(is_wanted, pc.invert(pc.utf8_is_alpha(pieces)))).to_pylist()

    stretches = (found[0] for found in re.finditer(r"(?s).{1,500000}\S*", text))
    pieces = set().union(*in_threads(candidates, stretches))
    compounds = re.findall(rf"{_WORD}(?:-{_WORD})*+", " ".join(pieces).lower())
    return wanted & {*compounds, *"-".join(compounds).split("-")}
