"""Who says what in a play, an interview, captions or a chat.

A turn runs from a speaker's label to the next label. A text writes its labels in one style, and
the style that opens most of its lines is tried. Since a diary or a form has labels too, they count
only where they behave like speakers: see `_is_conversation`.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import regex

from semantics.files import plays
from semantics.files.markup import VOICE
from semantics.files.rows import check_rows

_SAMPLE = 6_000  # characters
_TRIAL = 300_000  # characters of a long text, on which a style is tried first
_LONG = 6_000  # characters: a longer stretch with no label is not taken for a turn

_TIME = r"[\[(]?\d\d?:\d\d(?::\d\d)?(?:[.,]\d{1,3})?(?: ?[AaPp][Mm])?[\])]?"
_WORD = r"\p{Lu}[\pL\pM\d'’._-]{0,24}"
_NAME = rf"{_WORD}(?:,? (?:(?:de|van|von|da|of) )?(?:{_WORD}|\d{{1,3}})){{0,3}}"
_CAPITALS = r"\p{Lu}[\p{Lu}'’-]{1,24}"
_ASIDE = r"(?: ?[(\[][^()\[\]\n]{1,40}[)\]])?"
# These four are written so that RE2 reads them too, for the option `drop_speakers`.
COLON = (  # "Ann: ", perhaps with a time before it or an (aside)
    rf"(?:{_TIME}[ \t]+(?:- )?)?(?P<name>{_NAME}|[\p{{Lo}}\pM]{{1,12}}){_ASIDE}"
    r"[ \xa0]?(?::(?:[ \t]+|$)|：)"
)
TIMED = rf"(?P<name>{_NAME}|[\p{{Lo}}\pM]{{1,12}}){_ASIDE}[ \t]+{_TIME}:?[ \t]*$"  # "Ann  0:07"
CAPITALS = (  # "HAMLET." or "HAMLET" alone
    rf"(?P<name>(?:{_CAPITALS}\.? |(?:First|Second|Third|\d) ){{0,3}}\p{{Lu}}{_CAPITALS}"
    rf"|{_CAPITALS} {_CAPITALS} [IVX]{{1,4}})"
    rf"{_ASIDE}(?:\.?[ \t]*$|\.[ \t]+|\t| {{2,}})"
)
SHORTENED = r"_?(?P<name>(?:\d\.? )?(?:\p{Lu}[\pL\pM]*\.? )?\p{Lu}\p{Ll}+)\._?"  # "Ham."

_MARKS = "\u200e\u200f"  # an iPhone puts one before all that it wrote itself
_CHAT = (  # a date and a time. A notice has no name after them.
    rf"[{_MARKS}]?\[?(?:(?P<time>\d\d?:\d\d)(?:\s?[AP]M)?, (?=\d))?"
    r"(?P<date>\d{1,4}[-/.] ?\d\d?[-/.] ?\d{1,4})\.?"
    r"(?:[,،]?\s(?:[^\d\n\]]{1,12})?(?P<time>\d\d?[:.]\d\d)(?:[:.]\d\d)?[^\d\n\],]{0,14}?)?"
    r"(?:\]|\s[-–]|,)\s(?:(?P<name>[^:\n]{1,60}?) ?:(?:[ \xa0]|$))?"
)
# Plays that name their parts in capitals often do not so name a "Ghost" or a "First Clown".
_MINOR_PART = (
    r"(?<=\n\n[ \t]*)(?!(?:Enter|Exit|Exeunt|Aside|Sings|Reads|Dies|Within|Flourish|Alarum|To)\b)"
    r"(?P<name>\p{Lu}\p{Ll}{2,15}(?: \p{Lu}\p{Ll}{2,15}){0,2})(?=\n)"
)
_STYLES = {
    style: regex.compile(rf"\n[ \t]{{0,60}}+(?:{pattern})", regex.M)
    for style, pattern in {
        "chat": _CHAT,
        "timed": TIMED,
        "colon": COLON,
        "logged": rf"{_TIME} <?(?P<name>[\w.-]{{1,30}})[:>][ \t]",  # "[10:01] ann_7: "
        "capitals": f"{CAPITALS}|{_MINOR_PART}",
        "shortened": SHORTENED + r"(?:[ \t]++(?=\S)|[ \t]*+(?=\n.))",
    }.items()
}
# Every label matches this, and little else does. It spares ordinary text the slower patterns.
_POSSIBLE = re.compile(r"\n[ \t]*+(?:[^\n:：]{1,140}+[:：]|[^\sa-z]{2}|(?:\S++ ){0,2}[^\s.]++\.)")
_MARKED = regex.compile(rf"{VOICE}(?P<name>[^{VOICE}]{{0,200}}){VOICE}")
_NOT_SAID = regex.compile(
    rf"^(?:[{_MARKS}].*|<[^<>\n]*+>|\S+\.\w{{3,4}} \(.{{1,40}}\)|null|This message was deleted\.?"
    rf"|You deleted this message\.?|Missed \w+ call)$|[{_MARKS}]<[^<>\n]*+>"
    rf"|<This message was edited>|^.*[{_MARKS}]\w++ omitted$",
    regex.M,
)
_TIME_ALONE = regex.compile(rf"^[ \t]*+{_TIME}[ \t]*+$|\[\d\d?:\d\d:\d\d(?:\.\d+)?\]", regex.M)
_TIMED_LABEL = regex.compile(_TIME)
_ROLE = regex.compile(r"(?i)(interviewer?|moderator|speaker|participant|respondent|q)\b")
_FIELD = regex.compile(
    r"(?i)title|author|date|subject|from|to|source|url|name|note|example|chapter\b.*|mrs?|dr|st"
    r"|(chorus|refrain|verse|bridge|intro|outro)\b.*"
)
_SENTENCES = regex.compile(
    r"\s*+(?P<several>\S++ )?(?s:(?!\n\n).)*[.!?…][\"'”’)]?[ \t]*+(?P<gap>\n?)\s*+"
)
_ADDRESSING = regex.compile(r"[?？؟]|\b(?:[Yy]our?|[Tt]hou)\b")


class Turn(NamedTuple):
    text: str
    speaker: str = ""  # none before the first label, under a heading or for a stage direction
    date: str = ""
    act: str = ""
    scene: str = ""


@dataclass
class Conversation:
    style: str
    turns: list[Turn]

    @property
    def is_play(self) -> bool:
        """A play has headings between its speeches, or labels in a style of its own."""
        headed = any(not turn.speaker for turn in self.turns[1:])
        return headed or self.style in ("capitals", "shortened")

    @property
    def is_mostly_speech(self) -> bool:
        """A novel's markup may name the speakers of a single scene."""
        return sum(len(turn.text) * (1 if turn.speaker else -1) for turn in self.turns) > 0

    @property
    def speakers(self) -> Counter[str]:
        return Counter(turn.speaker for turn in self.turns if turn.speaker)


def find_conversation(blocks: list[str], guess: bool = True) -> Conversation | None:
    """The turns of a text, if it is made of them. Without `guess`, only chats and marked names."""
    if any(VOICE in block for block in blocks):
        text = "\n" + "".join(blocks)
        return Conversation("marked", _turns(text, list(_MARKED.finditer(text)), "marked"))
    middle = blocks[len(blocks) // 2]
    start = max(len(middle) - _SAMPLE, 0) // 2
    styles = list(_STYLES) if guess else ["chat"]
    style = _style_of(middle[start : start + _SAMPLE], styles)
    if not style and start:  # the middle may be one long speech
        style = _style_of(blocks[0][: _SAMPLE // 3], styles)
    if not style:
        return None
    if sum(map(len, blocks)) > 10 * _TRIAL:  # such as a dictionary, with its "Note:" and "Syn:"
        trial = "\n" + "".join(_stretches(blocks))
        if not _is_conversation(trial, _labels(trial, style), style):
            return None
    text = "\n" + "".join(blocks)
    labels = _labels(text, style)
    if not _is_conversation(text, labels, style):
        return None
    return Conversation(style, _turns(text, labels, style))


def directions_apart(turns: list[Turn]) -> Iterator[Turn]:
    """A play's turns, with each stage direction as a turn of its own that has no speaker."""
    for turn in turns:
        if not turn.speaker or ("[" not in turn.text and "\n\n" not in turn.text):
            yield turn
            continue
        for number, piece in enumerate(plays.DIRECTION.split(turn.text)):
            if piece.strip():
                yield turn._replace(text=piece.strip(), speaker="" if number % 2 else turn.speaker)


def _stretches(blocks: list[str], count: int = 10) -> Iterator[str]:
    """Parts from all through a text, which together have about _TRIAL characters."""
    step, start = sum(map(len, blocks)) // count, 0
    for block in blocks:
        while start < len(block):
            yield block[start : start + _TRIAL // count].partition("\n")[2] + "\n"
            start += step
        start -= len(block)


def _style_of(sample: str, styles: list[str]) -> str | None:
    """The one with the most labels in a sample, provided that some of their names recur."""
    sample = "\n" + sample
    if len(_POSSIBLE.findall(sample)) < 2:
        return None
    names, style = max(
        ((_names(style, sample), style) for style in styles), key=lambda n: len(n[0])
    )
    return style if len(names) >= 2 and len(set(names)) <= max(0.8 * len(names), 2) else None


def _names(style: str, sample: str) -> list[str]:
    return [label["name"] for label in _STYLES[style].finditer(sample) if label["name"]]


def _labels(text: str, style: str) -> list[regex.Match[str]]:
    """A name that is used once must stand where a turn begins, unlike "Remember:" in a speech."""
    found = []
    for label in _STYLES[style].finditer(text):
        if not plays.is_heading(text, label.start()):
            found.append(label)
            check_rows(len(found))
    uses = Counter(label["name"] for label in found)
    if style == "shortened":
        return [label for label in found if uses[label["name"]] >= 3]
    if style != "colon":
        return found
    starts = {label.start() for label in found}
    return [
        label
        for label in found
        if uses[label["name"]] > 1
        or text[label.start() - 1] == "\n"
        or label.start() == 0
        or text.rfind("\n", 0, label.start()) in starts
    ]


def _is_conversation(text: str, labels: list[regex.Match[str]], style: str) -> bool:
    """Several people speak again and again, all through the text, and they answer each other."""
    named = [label for label in labels if label["name"]]
    names = [label["name"] for label in named]
    uses = Counter(names)
    edges = [0, *(label.start() for label in labels), len(text)]
    unlabeled = sum(end - start for start, end in pairwise(edges) if end - start > _LONG)
    if len(uses) < 2 or unlabeled > len(text) / 2 or len(named) < len(labels) / 2:
        return False
    if style == "chat" and all(label["time"] for label in named):
        return True
    recurring = [name for name in uses if uses[name] > 1 and not _FIELD.fullmatch(name)]
    if len(recurring) < 2 or sum(uses[name] for name in recurring) < 0.6 * len(names):
        return False
    if style == "shortened" and len(labels) < text.count("\n") / 20:
        return False
    if all(_TIMED_LABEL.search(label[0]) for label in named) or any(map(_ROLE.match, recurring)):
        return True
    return _answer_each_other(text, named)


def _answer_each_other(text: str, named: list[regex.Match[str]]) -> bool:
    """The fields of a form come round in order. Speakers reply, ask questions and say "you"."""
    names = [label["name"] for label in named]
    replies = sum(a == c != b for a, b, c in zip(names, names[1:], names[2:], strict=False))
    # Any two labels alternate, so that alone is no sign unless they are written as turns are.
    dramatic = named[0]["name"].isupper() and named[0][0].rstrip().endswith(".")
    if replies >= 0.4 * len(names) and (
        dramatic or len(set(names)) > 2 or _are_sentences(text, named[:200])
    ):
        return True
    ends = [*(label.start() for label in named[1:]), len(text)]
    addressing = sum(
        bool(_ADDRESSING.search(text, label.end(), min(end, label.end() + 300)))
        for label, end in zip(named, ends, strict=True)
    )
    return addressing >= len(names) * (0.15 if replies >= 0.2 * len(names) else 0.3)


def _are_sentences(text: str, named: list[regex.Match[str]]) -> bool:
    """Whether most turns are a paragraph of sentences, with the same gap after each.

    Both people must at times say several words. The values of a form are seldom all
    sentences, and a title, a date or a wider gap sets its entries apart.
    """
    turns = [_SENTENCES.fullmatch(text, a.end(), b.start()) for a, b in pairwise(named)]
    gaps = Counter(turn["gap"] for turn in turns if turn)
    talkers = {label["name"] for label, t in zip(named, turns, strict=False) if t and t["several"]}
    return len(talkers) > 1 and max(gaps.values()) >= 0.7 * len(turns)


def _turns(text: str, labels: list[regex.Match[str]], style: str) -> list[Turn]:
    if style == "capitals":
        labels = plays.speakers_and_headings(text, labels)
    elif style != "chat":
        labels = [*labels, *plays.headings(text)]
    marks = sorted(labels, key=lambda mark: mark.start())
    starts = [*(mark.start() for mark in marks), len(text)]
    turns = [Turn(_TIME_ALONE.sub("", text[: starts[0]]))]
    act = scene = ""
    for mark, end in zip(marks, starts[1:], strict=True):
        parts, said = mark.groupdict(""), text[mark.end() : end]
        if parts.get("act"):
            act, scene = parts["heading"], ""
        elif parts.get("heading"):
            scene = f"{act} {parts['heading']}".strip()
        speaker = " ".join(parts.get("name", "").split()).strip(f"{_MARKS}~.: \u202a\u202c")
        if style == "chat":
            said = _NOT_SAID.sub("", said) if speaker else ""
        elif ":" in said:
            said = _TIME_ALONE.sub("", said)
        turns.append(Turn(said, speaker, parts.get("date", ""), act, scene))
    plain = (turn._replace(text=turn.text.replace(VOICE, "").strip()) for turn in turns)
    return [turn for turn in plain if turn.text]


def year_of(date: str) -> str:
    """Of a chat's date, in any order of day and month. A short year comes last."""
    year = max(reversed(regex.findall(r"\d+", date)), key=len, default="")
    return year if not year or int(year) >= 100 else str(2000 + int(year))
