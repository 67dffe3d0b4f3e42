"""The words of HTML, XML, TEI and Markdown, and of text that was scraped from the web.

A rule says what each element does to the text. No tree is built, so memory grows with the text and
not with the markup.
"""

import html
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from html.entities import html5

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

LEFTOVERS = "HTML tags and codes in the text were left out."
LEFTOVER_TAG = re.compile(
    r"</?(?:(br|p|div|li|ul|ol|h[1-6]|blockquote)|a|b|i|u|em|strong|span|font|img|sub|sup)"
    r"(?:\s+[\w-]+=[^<>]{0,500})?\s*/?>",
    re.I,
)
ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{1,7}|#x[0-9a-fA-F]{1,6});")
COLOR_CODE = re.compile(r"\x1b\[[\d;]*m")
LEFTOVER = "[&<\x1b]"  # how each of those starts

_UNSEEN = "title script style noscript template svg iframe nav select button rt rp annotation"
_BLOCKS = """address article aside blockquote caption dd details div dt figcaption footer form
header hr li main ol p pre section summary table td th ul"""
_HTML: dict[str, Marks] = {
    **dict.fromkeys(_UNSEEN.split()),
    **dict.fromkeys(_BLOCKS.split(), BLOCK),
    **{f"h{level}": (PARAGRAPH + HEADING + level, PARAGRAPH) for level in "123456"},
    "br": (LINE, ""),
}
_TEI_LEFT_OUT = re.compile("teiHeader|facsimile|standOff|note|fw|del|desc|figDesc|wit|castList")
_TEI_BLOCKS = re.compile(r"p|ab|lg|u|div\d?|stage|item|cell|label|trailer|opener|closer|titlePart")
VOICE = "\ufdd0"  # a noncharacter, which stands on both sides of a speaker's name
_JOIN = "\x02"  # a break inside a word
_PROLOG = r"(?s:\s|<\?.*?\?>|<!--.*?-->|<!(?i:doctype)[^\[>]*(?:\[.*?\])?\s*>)*+"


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


def without_leftovers(text: str) -> str:
    """Scraped text is full of <br /> and &amp;. Tokens such as <unk> and <s> are not HTML."""
    if "&" in text:  # each program that it passed through may have escaped it again
        text = ENTITY.sub(lambda entity: html.unescape(entity[0]), re.sub("&(amp;)+", "&", text))
    if "<" in text:
        text = LEFTOVER_TAG.sub(lambda tag: "\n" if tag[1] else "", text)
    return COLOR_CODE.sub("", text) if "\x1b" in text else text


def is_html(start: str) -> bool:
    return bool(re.match(rf"\s*<!doctype html|{_PROLOG}<html\b", start, re.I))


def html_text(blocks: Iterable[str]) -> str:
    """XHTML too: an empty element, such as <a/>, closes at once."""
    return text_of(map(str.encode, blocks), _html_rule, html=True)


def _html_rule(tag: str, attributes: Mapping[str, str], _parents: list[str]) -> Marks:
    if attributes:
        classes = {*attributes.get("class", "").split(), attributes.get("epub:type")}
        not_text = {"pagenum", "pagebreak", "mw-editsection", tag == "sup" and "reference"}
        if "hidden" in attributes or classes & not_text:
            return None
    return _HTML.get(tag, INLINE)


def xml_text(blocks: Iterable[str]) -> str:
    """TEI by its rules. In other XML, an element on a line of its own is a paragraph."""
    source = ENTITY.sub(_numbered, "".join(blocks))
    prolog = re.match(_PROLOG, source)[0]  # type: ignore[index]
    body = source[len(prolog) :]
    if tei := re.match(r"<(\w+:)?(TEI|teiCorpus)\b", body):
        body = re.sub(r"(?<=</w>)(?=<w\b)", " ", body)
    else:
        body = re.sub(r"(?<=>)(?=<[^/])", " ", re.sub(r"(?<=>)(?=[ \t]*\n\s*<)", PARAGRAPH, body))
    # Collections often string their documents together with no element around them.
    pieces = map(str.encode, [prolog.lstrip(), "<all>", body, "</all>"])
    if not tei:
        return without_leftovers(text_of(pieces, lambda *_: INLINE))
    return re.sub(rf"[-‐¬]?\s?{_JOIN}[\s{_JOIN}]*", "", text_of(pieces, _tei_rule))


def _numbered(entity: re.Match[str]) -> str:
    """HTML's names, such as &eacute;, are usually declared in a file that is not at hand."""
    return "".join(f"&#{ord(c)};" for c in html5.get(entity[0][1:], "")) or entity[0]


def _tei_rule(tag: str, attributes: Mapping[str, str], parents: list[str]) -> Marks:
    """The text as an edition prints it: corrected, regularized and with abbreviations expanded."""
    if _TEI_LEFT_OUT.fullmatch(tag) or (parents[-1] == "choice" and tag in ("orig", "sic", "abbr")):
        return None
    if parents[-1] in ("choice", "app", "rdgGrp"):
        return ONE_READING
    if tag in ("lb", "pb", "cb"):
        return _JOIN if attributes.get("break") == "no" else LINE if tag == "lb" else " ", ""
    if tag == "head" and parents[-1].startswith("div"):
        return f"{PARAGRAPH}{HEADING}{min(len(parents), 9)}", PARAGRAPH
    if tag == "speaker":
        return PARAGRAPH + VOICE, VOICE
    if tag == "sp":  # what follows it has no speaker
        return PARAGRAPH, VOICE * 2 + PARAGRAPH
    if tag in ("l", "s"):
        return "", LINE if tag == "l" else " "
    return BLOCK if tag == "head" or _TEI_BLOCKS.fullmatch(tag) else INLINE


def markdown_text(blocks: Iterable[str]) -> str:
    """Front matter, link addresses and blocks of code are left out."""
    from markdown_it import MarkdownIt

    source = re.sub(r"(?s)\A---\n\w[\w -]*:.*?\n(---|\.\.\.)\n", "", "".join(blocks), count=1)
    parser = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"])
    tokens = [token for token in parser.parse(source) if token.type != "fence"]
    return html_text([parser.renderer.render(tokens, parser.options, {})])
