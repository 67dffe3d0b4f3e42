"""The words of HTML, XML, TEI and Markdown, and of text that was scraped from the web."""

import html
import re
from collections.abc import Iterable, Mapping
from html.entities import html5

from semantics.files.elements import (
    BLOCK,
    HEADING,
    INLINE,
    LINE,
    ONE_READING,
    PARAGRAPH,
    Marks,
    text_of,
)

LEFTOVERS = "HTML tags and codes in the text were left out."
LEFTOVER_TAG = re.compile(
    r"</?(?:(br|p|div|li|ul|ol|h[1-6]|blockquote)|a|b|i|u|em|strong|span|font|img|sub|sup)"
    r"(?:\s+[\w-]+=[^<>]{0,500})?\s*/?>",
    re.I,
)
ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{1,7}|#x[0-9a-fA-F]{1,6});")
COLOR_CODE = re.compile(r"\x1b\[[\d;]*m")
LEFTOVER = "[&<\x1b]"  # how each of those starts

_HTML: dict[str, Marks] = {
    tag: marks
    for tags, marks in [
        (
            "title script style noscript template svg iframe nav select button rt rp annotation",
            None,
        ),
        (
            "address article aside blockquote caption dd details div dt figcaption footer form",
            BLOCK,
        ),
        ("header hr li main ol p pre section summary table td th ul", BLOCK),
        ("br", (LINE, "")),
        *((f"h{level}", (PARAGRAPH + HEADING + level, PARAGRAPH)) for level in "123456"),
    ]
    for tag in tags.split()
}
_TEI_ASIDES = re.compile("teiHeader|facsimile|standOff|note|fw|speaker|del|figDesc|wit|castList")
_TEI_BLOCKS = re.compile(
    r"p|ab|lg|sp|u|div\d?|stage|item|cell|label|trailer|opener|closer|titlePart"
)
_JOIN = "\x02"  # a break inside a word
_PROLOG = r"(?s:\s|<\?.*?\?>|<!--.*?-->|<!(?i:doctype)[^\[>]*(?:\[.*?\])?\s*>)*+"


def without_leftovers(text: str) -> str:
    """Scraped text is full of <br /> and &amp;. Tokens such as <unk> and <s> are not HTML."""
    if "&" in text:
        text = ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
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
        furniture = {"pagenum", "pagebreak", "mw-editsection", tag == "sup" and "reference"}
        if "hidden" in attributes or classes & furniture:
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
    if _TEI_ASIDES.fullmatch(tag) or (parents[-1] == "choice" and tag in ("orig", "sic", "abbr")):
        return None
    if parents[-1] in ("choice", "app", "rdgGrp"):
        return ONE_READING
    if tag in ("lb", "pb", "cb"):
        return _JOIN if attributes.get("break") == "no" else LINE if tag == "lb" else " ", ""
    if tag == "head" and parents[-1].startswith("div"):
        return f"{PARAGRAPH}{HEADING}{min(len(parents), 9)}", PARAGRAPH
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
