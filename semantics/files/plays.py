"""The parts of a play that nobody speaks: its front matter, headings and stage directions."""

from itertools import pairwise

import regex

from semantics.files.books import ACT, FIRST, ORDINAL

Marks = list[regex.Match[str]]

_DIVISION = rf"(?:(?P<act>{ACT})|sc[eè]n[ea]|szene|escena)"
_HEADING = regex.compile(  # "Act 2", or alone on a line, "Second Act" or "Act the Second"
    rf"\n[ \t]*+(?=(?P<heading>{_DIVISION}[ \t]++(?:\d++|[IVX]++|one|two|three|four|five)"
    rf"|(?:{ORDINAL} {_DIVISION}|{_DIVISION} (?:the )?{ORDINAL})(?=[. \t]*+$))"
    r"\b(?-i:(?! \p{Ll})))",
    regex.I | regex.M,
)
_FIRST_ACT = regex.compile(rf"\b(?:1|I|one|{FIRST})\b", regex.I)
_FRONT_MATTER = 15_000  # characters, within which a list of the acts may stand
_OTHER_HEADING = regex.compile(  # these are in capitals, as a speaker's name is
    r"\n[ \t]*+(?=(?:(?P<opening>THE PROLOGUE|INDUCTION)|THE EPILOGUE|INTRODUCTION|CHARACTERS"
    r"|(?i:dramatis person(?:ae|æ))|SCENE(?:[.:].*)?|CURTAIN|ACT DROPS?|THE END|FINIS|FOOTNOTES)"
    r"[.: \t]*+$)",
    regex.M,
)
_TITLES = {"MR", "MRS", "MS", "DR", "MME", "MLLE"}  # as in the direction "MRS. LEE enters."
_REST_OF_A_BRACKET = regex.compile(r"(?:[^\[\]\n]|\n(?!\n)){0,600}+\]")
DIRECTION = regex.compile(
    r"((?:^|(?<=[.!?] ))[ \t_]*+\[_?\pL[^\[\]]{2,600}+\][._]*+"  # "[Aside]", but not "the [k]ing"
    r"|\[_?Ex(?:it|eunt)\b[^\[\]\n]*+\]?"  # old editions leave this bracket open
    r"|(?<=\n\n)[ \t_]*+(?:[^.\n]{1,40}+\. ){0,4}"  # a paragraph such as "Drums. Enter the King"
    r"(?:Enter|Re-enter|Exit|Exeunt|Aside)\b.*(?:\n.+)*+)",
    regex.M,
)


def is_heading(text: str, place: int) -> bool:
    """Whether the line after the line end at `place` names an act or a scene."""
    return bool(_HEADING.match(text, place))


def headings(text: str) -> Marks:
    """The acts and scenes. If the acts start again near the top, the first ones were a list."""
    found = list(_HEADING.finditer(text))
    top = min(_FRONT_MATTER, len(text) // 4)
    early_acts = [heading for heading in found if heading["act"] and heading.start() < top]
    for before, act in pairwise(early_acts):
        if _FIRST_ACT.search(act["heading"]) and not _FIRST_ACT.search(before["heading"]):
            return found[found.index(act) :]
    return found


def speakers_and_headings(text: str, labels: Marks) -> Marks:
    """The labels that open a speech, and the headings that end one.

    Capitals also mark a title, the cast and the names in a stage direction. Those are left out.
    """
    divisions, others = headings(text), list(_OTHER_HEADING.finditer(text))
    taken = {heading.start() for heading in others}
    labels = [
        label
        for label in labels
        if label.start() not in taken
        and label["name"] not in _TITLES
        and not _REST_OF_A_BRACKET.match(text, label.end())
    ]
    start = _end_of_front_matter(labels, divisions, others)
    return [*(label for label in labels if label.start() >= start), *divisions, *others]


def _end_of_front_matter(labels: Marks, divisions: Marks, others: Marks) -> int:
    """The play starts at its first act, or earlier at a prologue or at a first exchange."""
    act = next((heading for heading in divisions if heading["act"]), None)
    if act is None or not _FIRST_ACT.search(act["heading"]):
        return 0
    early = [label for label in labels if label.start() < act.start()]
    threes = zip(early, early[1:], early[2:], strict=False)
    exchanges = (a.start() for a, b, c in threes if a["name"] == c["name"] != b["name"])
    end = next(exchanges, act.start())
    openings = [each.start() for each in others if each["opening"] and each.start() < end]
    return max(openings, default=end)
