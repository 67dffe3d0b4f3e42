"""The text in a stream of HTML or XML, by a rule that says what each element does to it.

No tree is built, so memory grows with the text and not with the markup.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from semantics.errors import InputError

LINE, PARAGRAPH = "\u2028", "\u2028\u2028"  # line ends in the source are only spaces
HEADING = "\x01"  # with a digit, its level. `take_headings` removes these.
BLOCK, INLINE = (PARAGRAPH, PARAGRAPH), ("", "")
HIDE_RUN = ("", "hide")  # leaves out the rest of the element's grandparent
ONE_READING = ("", "one")  # the element is read, and the rest of its parent is left out
DEEPEST = 5_000  # elements inside each other
_CHAPTER = 60_000  # characters; longer pieces are a book's parts
_FEED = 1 << 20

Marks = tuple[str, str] | None  # what goes before and after an element, or None to leave it out
Rule = Callable[[str, Mapping[str, str], list[str]], Marks]  # tag, attributes, parents' tags


def text_of(
    source: Iterable[bytes], rule: Rule, *, html: bool = False, only: str | None = None
) -> str:
    """Paragraphs with blank lines between. `only` names the one element that holds text."""
    from lxml import etree

    target, pieces = _Target(rule, only), []
    kind = etree.HTMLParser if html else etree.XMLParser
    parser = kind(target=target, huge_tree=True, encoding="utf-8")
    try:
        parser.feed(b"")
        for block in source:
            for start in range(0, len(block), _FEED):
                parser.feed(block[start : start + _FEED])
                pieces.append(target.take())
        parser.close()
    except etree.XMLSyntaxError as error:
        raise InputError(f"It is not well-formed XML ({error.msg}). Correct it there.") from None
    return re.sub(r"\n\n\n+", "\n\n", "".join([*pieces, target.take(LINE)])).strip()


def take_headings(text: str) -> tuple[str, list[str]]:
    """The plain text, and its headings down to the first level that divides it into chapters."""
    levels = defaultdict(list)
    for level, heading in re.findall(rf"{HEADING}(\d)\s*([^\n{HEADING}]*)", text):
        levels[level].append(heading)
    headings: list[str] = []
    for _, found in sorted(levels.items()):
        if len(found) > 1 and len(text) > _CHAPTER * len(headings):
            headings += found
    return re.sub(rf"{HEADING}\d\s*", "", text), list(filter(None, headings))


class _Target:
    """lxml calls these methods as it parses."""

    def __init__(self, rule: Rule, only: str | None) -> None:
        self.rule, self.only = rule, only
        self.pieces: list[str] = []
        self.tags, self.afters = [""], [""]  # of the open elements
        self.hidden = 0  # while more elements than this are open, text is left out
        self.verbatim = 0  # open <pre> elements

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        tag, depth = tag.rpartition("}")[2], len(self.tags)
        if depth > DEEPEST:
            raise InputError(f"Its tags are nested over {DEEPEST:,} deep. Save it as plain text.")
        marks = INLINE if self.hidden else self.rule(tag, attributes or {}, self.tags)
        if marks is None or marks is HIDE_RUN:
            self.hidden, marks = depth if marks is None else depth - 2, INLINE
        if marks[0]:
            self.pieces.append(marks[0])
        self.tags.append(tag)
        self.afters.append(marks[1])
        self.verbatim += tag == "pre"

    def end(self, _tag: str) -> None:
        self.verbatim -= self.tags.pop() == "pre"
        after = self.afters.pop()
        if self.hidden >= len(self.tags):
            self.hidden = 0
        if after == ONE_READING[1]:
            self.hidden = self.hidden or len(self.tags) - 1
        elif after:
            self.pieces.append(after)

    def data(self, text: str) -> None:
        if not self.hidden and self.only in (None, self.tags[-1]):
            self.pieces.append(text.replace("\n", LINE) if self.verbatim else text)

    def close(self) -> None:
        pass

    def take(self, end: str = "") -> str:
        """The lines that are complete so far, with single spaces."""
        *lines, rest = "".join([*self.pieces, end]).replace("\u2029", PARAGRAPH).split(LINE)
        self.pieces = [rest]
        return "".join([" ".join(line.split()) + "\n" for line in lines])
