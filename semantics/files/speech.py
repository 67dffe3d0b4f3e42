"""Captions as running text: what was said and who said it, without numbers and timestamps."""

import html
import re
from collections import Counter
from collections.abc import Iterable
from itertools import groupby, pairwise

from semantics.errors import InputError
from semantics.files.markup import VOICE

_TIMING = re.compile(r"^[ \t]*+\d[\d:.,]*+[ \t]*+-+>[ \t]*+\d.*", re.M)
_VOICE_TAG = re.compile(r"<v(?:\.[^\s<>]*+)?[ \t]([^<>\n]{1,80})>")
_NAMED = re.compile(r"\s*+(?:>> ?|- ?)?([^\W\d_][^:\n<>!?]{0,50}):\s")
_STYLING = re.compile(r"<[^<>]*+>|\{\\[^{}]*+\}")
_ENDS = tuple('.!?。！？।؟"”♪])')


def subtitle_text(blocks: Iterable[str]) -> str:
    """SRT or WebVTT. A sentence that runs over several subtitles is put back together."""
    voices = _voices(_cues("".join(blocks).replace(VOICE, "")))
    plain = [(name, html.unescape(_STYLING.sub("", said)).split()) for name, said in voices]
    spoken = [(name, words) for name, words in plain if words]
    repeated = [_overlap(a[1], b[1]) if a[0] == b[0] else 0 for a, b in pairwise(spoken)]
    if sum(map(bool, repeated)) >= max(0.4 * len(spoken), 2):  # they roll, or highlight words
        counts = zip(spoken, [0, *repeated], strict=True)
        spoken = [(name, words[count:]) for (name, words), count in counts]
    turns = []
    for name, cues in groupby(spoken, key=lambda cue: cue[0]):
        lines = (" ".join(words) for _, words in cues if words)
        said = "".join(line + ("\n\n" if line.endswith(_ENDS) else " ") for line in lines)
        turns.append((f"{VOICE}{name}{VOICE}" if name else "") + said.strip())
    return "\n\n".join(turns)


def _cues(source: str) -> list[str]:
    """A cue runs from its timing to a blank line or, where that is missing, to the next timing."""
    _, *cues = _TIMING.split(source)
    if not cues and not source.startswith("WEBVTT"):
        raise InputError(
            "It is not in SRT format: each subtitle needs a line such as "
            "00:00:01,000 --> 00:00:03,000. If it is plain text, rename it to end in .txt."
        )
    if source.startswith("WEBVTT"):  # names of cues, comments and styles follow a blank line
        cues = [cue.partition("\n\n")[0] + ("\n\n" if "\n\n" in cue else "") for cue in cues]
    numbered = [re.sub(r"\n\d++[ \t]*+\n\Z", "", cue) for cue in cues[:-1]]
    return numbered + cues[-1:]


def _voices(cues: list[str]) -> list[tuple[str, str]]:
    """Each cue with its speaker, from a <v Ann> tag, or from "Ann:" if most cues begin so."""
    labels = [_NAMED.match(cue) for cue in cues]
    uses = Counter(label[1] for label in labels if label)
    named = uses.total() > len(cues) / 2 and len(uses) <= 0.7 * uses.total()
    voices, speaker = [], ""
    for cue, label in zip(cues, labels, strict=True):
        if named and label:
            speaker, cue = label[1].strip(), cue[label.end() :]
        before, *tagged = _VOICE_TAG.split(cue)
        voices.append((speaker, before))
        for name, said in zip(tagged[::2], tagged[1::2], strict=True):
            speaker = html.unescape(name).strip()
            voices.append((speaker, said))
    return voices


def _overlap(before: list[str], after: list[str]) -> int:
    """How many words at the end of one subtitle begin the next."""
    return next((n for n in range(min(len(before), 100), 0, -1) if before[-n:] == after[:n]), 0)
