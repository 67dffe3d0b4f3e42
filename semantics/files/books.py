"""A book's own text: its chapters, and not Project Gutenberg's header and license.

Chapters start at the headings that the format marks, or that the lines spell out.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise
from statistics import median

_CHAPTER = (
    "chapter|chap\\.|chapitre|kapitel|capitolo|cap[ií]tulo|cap[ií]tol|capitolul|hoofdstuk|kapittel"
    "|rozdział|kapitola|fejezet|luku|bölüm|bab|глава|розділ|κεφάλαιο|κεφαλαιο|अध्याय|الفصل|فصل|פרק"
    "|chương|บทที่"
)
ACT = "act[eo]?|akt|aufzug|atto"
FIRST = "first|erster?|premi(?:er|ère)|prim(?:er)?[oa]"
ORDINAL = (  # in English, German, French, Spanish and Italian
    f"(?:{FIRST}|second[eoa]?|third|fourth|fifth|(?:zwei|drit|vier|fünf)ter?"
    "|(?:deux|trois|quatr|cinqu)ième|(?:segund|tercer|terz|[cq]uart|quint)[oa])"
)
_ORDINAL_ACT = rf"{ORDINAL} (?:{ACT})|(?:{ACT}) (?:the )?{ORDINAL}"
_PART = f"stave|canto|letter|lettre|{ACT}|book|livre|buch|libro|книга|part|часть"
_ROMAN = "(?-i:(?=[IVXLC])C{0,3}(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3}))"
_NUMBER = rf"\d+|{_ROMAN}|one|two|three|four|five|six|seven|eight|nine|ten"
_BIG = "(?-i:(?![a-zа-я]))"  # not a small letter, as in a sentence that happens to wrap here
_TITLE = rf"(?:[-.:–— \t]++(?:{_BIG}.{{1,100}}+)?)?"
# The likeliest first. The group is what a table of contents has in common with the heading.
_HEADINGS = [
    rf"{_BIG}((?:{_CHAPTER})[ \t]++(?:the )?[^\s.:,–—]{{1,20}}){_TITLE}",
    rf"((?:\d+\.|[^\s.]{{1,20}}(?:tes|inci|ıncı|uncu|üncü)) (?:{_CHAPTER})){_TITLE}",
    r"([第제][\d〇零一二三四五六七八九十百千]+[回章장])(?:[ \u3000].{0,60})?",
    rf"{_BIG}({_ORDINAL_ACT})\.?",
    rf"{_BIG}((?:{_PART})[ \t]++(?:{_NUMBER})|(?:{ACT}) (?:{FIRST})){_TITLE}",
    rf"({_ROMAN})(?:\.?|\.[ \t]++(?-i:[^a-zа-я\n]{{3,80}}))",
    r"(\d{1,3})\.?",
]
_PAGE = 5_000  # characters: bare numbers that come more often than this are not chapters
_TITLE_LENGTH = 80

MARK = re.compile(
    r"\*\*\* ?(START|END) OF (?:THE|THIS) PROJECT\s+GUTENBERG[^*]{0,300}(?:\*\*\*)?"
    r"|\*END\*? ?THE SMALL PRINT.*",
    re.I,
)
CREDIT = re.compile(r"\s*(Produced by|E-?text prepared by|Transcribed from)\b.*(\n.+){0,5}", re.I)
CLOSING = re.compile(r"^\W*End of (the |this )?Project\s+Gutenberg", re.I | re.M)
# Aozora Bunko's notation: readings in kana, the bar where their word starts, and editors' notes.
_READING = re.compile(r"(?<=\S)《[\u3040-\u30ff／″＼]{1,40}》")
_ANNOTATION = re.compile(
    rf"{_READING.pattern}|｜(?=[^｜《\n]{{1,40}}《)|※?［＃[^］\n]{{0,300}}］"
    r"|^-{20,}+\n【テキスト中に現れる記号について】(?s:.{0,3000}?)\n-{20,}|^底本：(?s:.{0,3000})\Z",
    re.M,
)


def chapters(text: str, headings: Sequence[str] = ()) -> list[tuple[str, str]]:
    """The title and text of each chapter, which together are the whole text; or none."""
    text, marked = "\n" + text, Counter(headings)
    kinds: list[tuple[str, Callable[[str], bool]]] = [(kind, bool) for kind in _HEADINGS]
    if marked:
        kinds.insert(3, (r"(.{1,200}+)", lambda line: line.strip() in marked))
    for kind, accepted in kinds:
        lines = re.finditer(rf"\n[ \t\u3000]*+{kind}[ \t]*+(?=\n)", text, re.IGNORECASE)
        found = _without_contents([line for line in lines if accepted(line[1])], len(text), marked)
        below = (b for a, b in pairwise(found) if text[a.end() : b.start()].strip())
        found = [*found[:1], *below]  # a heading right under another is the rest of it
        if len(found) < 2 or (found[0][1].isdigit() and len(text) < _PAGE * len(found)):
            continue
        if kind in _HEADINGS[-2:] and not _count_upward([line[1] for line in found]):
            continue
        edges = [0, *(line.start() for line in found), len(text)]
        front, *texts = (text[start:end].strip() for start, end in pairwise(edges))
        titles = list(map(_title, texts))
        if len(front) > median(map(len, texts)) / 2:
            return list(zip([f"Before {titles[0]}", *titles], [front, *texts], strict=True))
        return list(zip(titles, [text[: edges[2]].strip(), *texts[1:]], strict=True))
    return []


def are_plain(found: list[tuple[str, str]]) -> bool:
    """Whether chapters divide the whole text, as a few stray lines that look like them do not."""
    sizes = [len(text) for _, text in found]
    counted = all(re.match(rf"\D+{n}\b", title) for n, (title, _) in enumerate(found, 1))
    return len(sizes) > 1 and max(sizes) < sum(sizes) * (0.9 if counted else 0.4 + 0.8 / len(sizes))


def _count_upward(numerals: list[str]) -> bool:
    """A numeral may also be the end of a wrapped line, but those come in no order."""
    steps = [b > a or b == 1 for a, b in pairwise(map(_value, numerals))]
    return sum(steps) >= 0.7 * len(steps)


def _value(numeral: str) -> int:
    if numeral.isdecimal():
        return int(numeral)
    digits = [{"I": 1, "V": 5, "X": 10, "L": 50, "C": 100}[letter] for letter in numeral]
    return sum(-a if a < b else a for a, b in pairwise([*digits, 0]))


def _without_contents(
    lines: list[re.Match[str]], end: int, marked: Counter[str]
) -> list[re.Match[str]]:
    """A table of contents has next to nothing between its headings, and they come again later."""
    starts = [*(line.start() for line in lines), end]
    gaps = [start - line.end() for line, start in zip(lines, starts[1:], strict=True)]
    little = min(max(gaps, default=0) / 20, 200) + 2
    bare = [gap < little for gap in gaps]
    last = {line[1].casefold(): number for number, line in enumerate(lines)}
    unmarked = Counter(line[0].strip() for line in lines) - marked
    return [
        line
        for number, line in enumerate(lines)
        if last[line[1].casefold()] == number
        or not unmarked[line[0].strip()]
        or not any(bare[max(number - 1, 0) : number + 1])
    ]


def _title(chapter: str) -> str:
    """Its heading, with the next line if that is plainly the rest of it."""
    first, second, third = [*chapter[:1_000].split("\n", 3), "", ""][:3]
    if not second.strip():
        second, third = [*chapter[len(first) : 1_000].lstrip().split("\n", 2), ""][:2]
    second = second.strip()
    apart = second.isupper() or (not third.strip() and second[-1:].isalpha())
    title = f"{first} {second}" if len(first.split()) <= 2 and apart and len(second) < 60 else first
    return " ".join(title.split())[:_TITLE_LENGTH]


def without_readings(blocks: list[str]) -> list[str]:
    """Japanese text without the readings and notes that its editors added. Others are unchanged."""
    start = blocks[0][:30_000]
    if "［＃" not in start and ("《" not in start or len(_READING.findall(start)) < 3):
        return blocks
    return [_ANNOTATION.sub("", block) for block in blocks]


def is_gutenberg(start: str, end: str) -> bool:
    """A quick test on the two ends of a text."""
    return "gutenberg" in (start[:30_000] + end[-30_000:]).lower()


def without_gutenberg(text: str) -> str:
    """The book alone, or each book if several were pasted together. Other text is unchanged."""
    books: list[str] = []
    start: int | None = 0
    for mark in MARK.finditer(text):
        if (mark[1] or "START").upper() == "START":
            start = mark.end()
        elif start is not None:
            books.append(_trimmed(text[start : mark.start()]))
            start = None
    if start:
        books.append(_trimmed(text[start:]))
    return "\n\n".join(books) if books else text


def _trimmed(book: str) -> str:
    credit = CREDIT.match(book)
    closing = CLOSING.search(book, max(len(book) - 30_000, 0))
    start = credit.end() if credit and len(credit[0].strip()) < 300 else 0
    end = closing.start() if closing else len(book)
    if "\n\n" not in book[start : start + 4] and credit:  # a PDF may have lost the blank line
        start = credit.start(1) + len(credit[0].strip().partition("\n")[0])
    return book[start:end].strip()
