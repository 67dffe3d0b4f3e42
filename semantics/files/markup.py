"""The words of HTML, Markdown, EPUB, DOCX and subtitles, with a blank line between paragraphs."""

import html
import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from semantics.errors import InputError
from semantics.files.decode import decode
from semantics.files.unpack import DAMAGE, read_member
from semantics.progress import Progress, silent

NOT_PROSE = (
    "head, script, style, noscript, template, svg, iframe, nav, select, button, rt, rp, "
    "annotation, [hidden], .pagenum, .mw-editsection, sup.reference"
)
BLOCKS = (
    "address, article, aside, blockquote, caption, dd, details, div, dt, figcaption, footer, form, "
    "h1, h2, h3, h4, h5, h6, header, hr, li, main, ol, p, pre, section, summary, table, td, th, ul"
)
PARAGRAPH, LINE = "\u2029", "\u2028"
LEFTOVERS = "HTML tags and codes in the text were left out."
LEFTOVER_TAG = re.compile(
    r"</?(?:(br|p|div|li|ul|ol|h[1-6]|blockquote)|a|b|i|u|em|strong|span|font|img|sub|sup)"
    r"(?:\s+[\w-]+=[^<>]{0,500})?\s*/?>",
    re.I,
)
ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{1,7}|#x[0-9a-fA-F]{1,6});")
COLOR_CODE = re.compile(r"\x1b\[[\d;]*m")


def without_leftovers(texts: list[str]) -> tuple[list[str], bool]:
    """Scraped text is full of <br /> and &amp;. Tokens such as <unk> and <s> are not HTML."""

    def clean(text: str) -> str:
        if "&" in text:
            text = ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
        if "<" in text:
            text = LEFTOVER_TAG.sub(lambda tag: "\n" if tag[1] else "", text)
        return COLOR_CODE.sub("", text) if "\x1b" in text else text

    cleaned = list(map(clean, texts))
    return cleaned, cleaned != texts


def html_text(source: str) -> str:
    from selectolax.lexbor import LexborHTMLParser

    # XHTML may close these at once, which HTML would read as swallowing the rest of the page.
    source = re.sub(r"<(?:script|title|style|iframe|textarea)\b[^<>]*/>", "", source, flags=re.I)
    tree = LexborHTMLParser(source)
    for node in reversed(tree.css(NOT_PROSE)):  # inner ones first
        node.remove()
    for node in tree.css("pre"):
        for inner in list(node.traverse(include_text=True)):
            if inner.is_text_node:
                inner.replace_with((inner.text_content or "").replace("\n", LINE))
    for node in tree.css("br"):
        node.insert_after(LINE)
    for node in tree.css(BLOCKS):
        node.insert_before(PARAGRAPH)
        node.insert_after(PARAGRAPH)
    text = tree.body.text() if tree.body else ""
    lines = text.replace(PARAGRAPH, LINE * 2).split(LINE)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(" ".join(line.split()) for line in lines)).strip()


def xml_text(source: str) -> str:
    """Any XML, such as TEI. An element on a line of its own is taken to be a paragraph."""
    source = re.sub(r"<!\[CDATA\[(.*?)(\]\]>|\Z)", lambda m: html.escape(m[1]), source, flags=re.S)
    source = re.sub(r"(?<=>)(?=<[^/])", " ", re.sub(r"(?<=>)\s*\n\s*(?=<)", "<p>", source))
    return html_text(re.sub(r"<(/?)(head|title)\b", r"<\1p", source))


def markdown_text(source: str) -> str:
    """Front matter, link addresses and blocks of code are left out."""
    from markdown_it import MarkdownIt

    source = re.sub(r"\A---\n\w[\w -]*:.*?\n(---|\.\.\.)\n", "", source, count=1, flags=re.S)
    parser = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"])
    tokens = [token for token in parser.parse(source) if token.type != "fence"]
    return html_text(parser.renderer.render(tokens, parser.options, {}))


def epub_text(data: bytes, *, progress: Progress = silent) -> str:
    """The chapters in reading order."""
    from xml.etree import ElementTree

    def read(name: str) -> bytes:
        return read_member(book, book.getinfo(posixpath.normpath(name)))

    try:
        book = zipfile.ZipFile(io.BytesIO(data))
        container = ElementTree.fromstring(read("META-INF/container.xml"))
        path = container.findall(".//{*}rootfile")[0].attrib["full-path"]
        package = ElementTree.fromstring(read(path))
        items = {item.get("id"): item.attrib for item in package.findall(".//{*}item")}
        spine = dict.fromkeys(ref.get("idref") for ref in package.findall(".//{*}itemref"))
        links = [items[key]["href"] for key in spine if "html" in items[key]["media-type"]]
        lock = "META-INF/encryption.xml"
        if lock in book.namelist() and any(link.encode() in read(lock) for link in links):
            raise InputError("It is copy-protected (DRM). Use an edition that is not.")
        chapters: list[str] = []
        for link in dict.fromkeys(links):
            progress(len(chapters) / len(links), "Reading chapters")
            chapter = read(posixpath.join(posixpath.dirname(path), unquote(link)))
            chapters.append(html_text(decode(chapter)))
    except (*DAMAGE, LookupError, ElementTree.ParseError):
        raise InputError("It is not a readable EPUB. Get a fresh copy.") from None
    return "\n\n".join(chapters)


def docx_text(data: bytes) -> str:
    """The body with its tables and text boxes, as if tracked changes were accepted."""
    import docx
    from docx.oxml.ns import qn

    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("It is locked with a password, or is an old DOC. Save it again as DOCX.")
    try:
        body = docx.Document(io.BytesIO(data)).element.body
    except (*DAMAGE, KeyError, ValueError, SyntaxError):
        raise InputError("It is not a readable Word file. Save it again as DOCX.") from None
    paragraph, run, gone = qn("w:p"), qn("w:r"), (qn("w:del"), qn("w:moveFrom"))

    def pieces(element: Any) -> Iterator[str]:
        # python-docx's own `paragraphs` miss tables, content controls and tracked insertions.
        for child in element.iterchildren("{*}*"):
            if child.tag in gone or child.tag.endswith("}Fallback"):  # repeats a text box
                continue
            yield "\n\n" if child.tag == paragraph else child.text if child.tag == run else ""
            yield from pieces(child)
            yield "\n\n" if child.tag == paragraph else ""

    return re.sub(r"\n\s*\n", "\n\n", "".join(pieces(body))).strip()


def subtitle_text(source: str) -> str:
    """SRT or WebVTT. A sentence that runs over several subtitles is put back together."""
    import srt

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
    spoken = (
        " ".join(html.unescape(re.sub(r"<[^<>]*>|\{\\[^{}]*\}", "", c)).split()) for c in cues
    )
    ends = tuple('.!?。！？।؟"”♪])')
    return "".join(cue + ("\n\n" if cue.endswith(ends) else " ") for cue in spoken).strip()
