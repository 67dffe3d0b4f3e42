"""What people said, without the timestamps around it: subtitles and exported chats."""

import html
import re
from collections.abc import Iterable
from itertools import pairwise

import pandas as pd

from semantics.errors import InputError
from semantics.files.rows import check_rows

_MARKS = "\u200e\u200f"  # an iPhone puts one before all that it wrote itself
_STAMP = re.compile(
    rf"^[{_MARKS}]?\[?(?:\d\d?:\d\d(?:\s?[AP]M)?, (?=\d))?"
    r"(?P<date>\d{1,4}[-/.] ?\d\d?[-/.] ?\d{1,4})\.?"
    r"(?:[,،]?\s(?:[^\d\n\]]{1,12})?\d\d?[:.]\d\d(?:[:.]\d\d)?[^\d\n\],]{0,14}?)?"
    r"(?:\]|\s[-–]|,)\s(?:(?P<speaker>[^:\n]{1,60}?) ?:(?:[ \xa0]|$))?",
    re.M,
)
_NOT_SAID = re.compile(
    rf"^(?:[{_MARKS}].*|<[^<>\n]*>|\S+\.\w{{3,4}} \(.*\)|null|This message was deleted\.?"
    rf"|You deleted this message\.?|Missed \w+ call)$|[{_MARKS}]<[^<>\n]*>"
    rf"|<This message was edited>|^.*[{_MARKS}]\w+ omitted$",
    re.M,
)


def subtitle_text(blocks: Iterable[str]) -> str:
    """SRT or WebVTT. A sentence that runs over several subtitles is put back together."""
    import srt

    source = "".join(blocks)
    if source.startswith("WEBVTT"):  # SRT with optional hours and other blocks between the cues
        cues = re.findall(r"-->.*\n((?:.+\n?)*)", source)
    else:
        try:
            cues = [cue.content for cue in srt.parse(source.strip())]
        except (srt.SRTParseError, ValueError):
            raise InputError(
                "It is not in SRT format: each subtitle needs a line such as "
                "00:00:01,000 --> 00:00:03,000. If it is plain text, rename it to end in .txt."
            ) from None
    plain = (html.unescape(re.sub(r"<[^<>]*>|\{\\[^{}]*\}", "", cue)).split() for cue in cues)
    spoken = list(filter(None, plain))
    repeated = [0, *(_overlap(*pair) for pair in pairwise(spoken))]
    if sum(map(bool, repeated)) >= max(0.4 * len(spoken), 2):  # they roll, or highlight words
        spoken = [words[count:] for words, count in zip(spoken, repeated, strict=True)]
    ends = tuple('.!?。！？।؟"”♪])')
    lines = map(" ".join, filter(None, spoken))
    return "".join(line + ("\n\n" if line.endswith(ends) else " ") for line in lines).strip()


def _overlap(before: list[str], after: list[str]) -> int:
    """How many words at the end of one subtitle begin the next."""
    return next((n for n in range(min(len(before), 100), 0, -1) if before[-n:] == after[:n]), 0)


def is_chat(start: str) -> bool:
    """Whether a text opens with messages, each under a date and a speaker."""
    first = _STAMP.search(start[:300])
    if not first or start.count("\n", 0, first.start()) > 4:
        return False
    speakers = [stamp["speaker"] for stamp in _STAMP.finditer(start[:20_000])]
    named = list(filter(None, speakers))
    return len(named) >= max(len(speakers) / 2, 2) and len(set(named)) <= max(0.8 * len(named), 2)


def read_chat(text: str) -> pd.DataFrame:
    """A row for each message: `text`, `speaker`, `date` and `year`. Notices have no speaker."""
    rows = []
    for stamp, following in pairwise([*_STAMP.finditer(text), None]):
        if stamp and stamp["speaker"]:
            said = _NOT_SAID.sub("", text[stamp.end() : following.start() if following else None])
            year = max(reversed(re.findall(r"\d+", stamp["date"])), key=len)
            year = year if int(year) >= 100 else str(2000 + int(year))
            speaker = stamp["speaker"].strip(f"{_MARKS}~ \u202a\u202c\u202f")
            rows.append((said.strip(), speaker, stamp["date"], year))
            check_rows(len(rows))
    table = pd.DataFrame(rows, columns=["text", "speaker", "date", "year"], dtype="str")
    return table[table["text"] != ""]
