"""The words of documents, slides and books: DOCX, PPTX, ODT, ODP, EPUB and RTF.

Tracked changes count as accepted. Notes, comments, headers, hidden text and the readings above
Japanese characters are left out.
"""

import posixpath
import re
from collections.abc import Iterator, Mapping
from functools import partial
from urllib.parse import unquote
from xml.etree import ElementTree

from semantics.errors import InputError
from semantics.files import markup
from semantics.files.decode import Decoder, decode
from semantics.files.markup import (
    BLOCK,
    HEADING,
    INLINE,
    LINE,
    PARAGRAPH,
    Marks,
    html_text,
    text_of,
)
from semantics.files.unpack import CHUNK, DAMAGE, Member, natural_order, parts_of
from semantics.progress import Progress, part

KINDS = {".docx": "Word file", ".pptx": "PowerPoint file", ".odt": "OpenDocument file"}
KINDS |= {".odp": KINDS[".odt"], ".epub": "EPUB"}

_INDEX_BYTES = 30_000_000  # of a list of styles or chapters, which is held as a tree
_BODY = re.compile(r"word/document\d*\.xml|ppt/slides/slide\d+\.xml|content\.xml")
_HEADING_STYLE = re.compile(r"(?:heading|berschrift|titre|ttulo|titolo|kop)?([1-6])", re.I)
_OFF = ("0", "false", "off")
_BREAKS: dict[str, Marks] = {"p": BLOCK, "noBreakHyphen": ("-", "")}
_BREAKS |= dict.fromkeys(["br", "cr", "line-break"], (LINE, ""))
_BREAKS |= dict.fromkeys(["tab", "ptab", "s"], (" ", ""))
_OFFICE = _BREAKS | dict.fromkeys(
    ["del", "moveFrom", "rt", "tabs", "rPrChange", "pPrChange", "fld"]
)
_OFFICE["Choice"] = markup.ONE_READING  # the other repeats a text box
_OPEN = _BREAKS | dict.fromkeys(["note", "notes", "annotation", "ruby-text", "tracked-changes"])
_OPEN |= dict.fromkeys(["desc", "title", "binary-data", "hidden-text"])
# Deleted or hidden text, as far as its group or its formatting lasts.
_RTF_UNSEEN = re.compile(
    r"(?<!\\)\\(deleted|v)1?(?![a-z\d])(?:[^\\{}]|\\(?!\1[0]|plain).)*+", re.DOTALL
)


def document_text(data: bytes, suffix: str, most: int, progress: Progress) -> str:
    """One of KINDS. Headings are marked, for `take_headings`."""
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"It is locked with a password, or in an old format. Save a new {suffix}.")
    try:
        parts = parts_of(data, most)
        bodies = sorted(filter(_BODY.fullmatch, parts), key=natural_order)
        names = _chapters(parts) if suffix == ".epub" else bodies
        rule = partial(_office_rule, _hidden_styles(parts))
        texts: list[str] = []
        for index, name in enumerate(names):
            step = part(progress, index / len(names), (index + 1) / len(names))
            if suffix == ".epub":
                page = parts[name].read(most)
                texts.append(html_text(Decoder(page).text(page, step)[0]))
            elif name == "content.xml":
                texts.append(text_of(_chunks(parts[name], step), _open_rule))
            else:
                texts.append(text_of(_chunks(parts[name], step), rule, only="t"))
    except (*DAMAGE, LookupError, NotImplementedError, UnicodeError, ElementTree.ParseError):
        raise InputError(f"It is not a readable {KINDS[suffix]}. Get a fresh copy.") from None
    return "\n\n".join(filter(None, texts))


def rtf_text(data: bytes) -> str:
    from striprtf.striprtf import rtf_to_text

    # Pictures are slow, and striprtf would print the address after a link.
    source = re.sub(r'(?:[0-9a-fA-F]{64,}\s*)+|HYPERLINK(?=\s+")', "", decode(data, "cp1252"))
    try:
        text = rtf_to_text(_RTF_UNSEEN.sub("", source), errors="replace")
    except (ValueError, LookupError, TypeError, OverflowError):
        raise InputError("It is not readable RTF. Save it again as DOCX.") from None
    halves = text.encode("utf-16", "surrogatepass")  # an emoji comes as two
    return re.sub(r"\n\s*", "\n\n", halves.decode("utf-16", "replace")).strip()


def _chunks(member: Member, progress: Progress) -> Iterator[bytes]:
    with member.open() as (file, done):
        while chunk := file.read(CHUNK):
            progress(done(), "Reading text")
            yield chunk


def _hidden_styles(parts: dict[str, Member]) -> set[str]:
    """Those of a DOCX that hide text, by themselves or through a style that they are based on."""
    if "word/styles.xml" not in parts:
        return set()
    found = _tree(parts["word/styles.xml"]).findall("{*}style")
    styles = {_value(style.attrib, "styleId"): style for style in found}

    def hides(name: str, depth: int = 0) -> bool:
        if name not in styles or depth > 20:
            return False
        if (vanish := styles[name].find("{*}rPr/{*}vanish")) is not None:
            return _value(vanish.attrib) not in _OFF
        base = styles[name].find("{*}basedOn")
        return base is not None and hides(_value(base.attrib), depth + 1)

    return set(filter(hides, styles))


def _office_rule(
    hidden: set[str], tag: str, attributes: Mapping[str, str], parents: list[str]
) -> Marks:
    if tag == "vanish" and parents[-2] == "r":
        return INLINE if _value(attributes) in _OFF else markup.HIDE_RUN
    if tag in ("rStyle", "pStyle") and parents[-2] == tag[0] and _value(attributes) in hidden:
        return markup.HIDE_RUN
    if tag == "pStyle" and (level := _HEADING_STYLE.fullmatch(_value(attributes))):
        return HEADING + level[1], ""
    return _OFFICE.get(tag, INLINE)


def _open_rule(tag: str, attributes: Mapping[str, str], _parents: list[str]) -> Marks:
    if tag == "h":
        return PARAGRAPH + HEADING + (_value(attributes, "outline-level")[:1] or "1"), PARAGRAPH
    return None if tag.endswith("-source") else _OPEN.get(tag, INLINE)  # an index's templates


def _value(attributes: Mapping[str, str], name: str = "val") -> str:
    """In any namespace."""
    return next((value for key, value in attributes.items() if key.endswith(name)), "")


def _tree(member: Member) -> ElementTree.Element:
    return ElementTree.fromstring(member.read(_INDEX_BYTES))


def _chapters(parts: dict[str, Member]) -> list[str]:
    """An EPUB's pages in reading order."""
    path = _tree(parts["META-INF/container.xml"]).findall(".//{*}rootfile")[0].attrib["full-path"]
    package = _tree(parts[path])
    items = {item.get("id"): item.attrib for item in package.findall(".//{*}item")}
    spine = [items[ref.get("idref")] for ref in package.findall(".//{*}itemref")]
    links = dict.fromkeys(item["href"] for item in spine if "html" in item["media-type"])
    locked = lock.read(_INDEX_BYTES) if (lock := parts.get("META-INF/encryption.xml")) else b""
    if any(link.encode() in locked for link in links):
        raise InputError("It is copy-protected (DRM). Use an edition that is not.")
    folder = posixpath.dirname(path)
    return [posixpath.normpath(posixpath.join(folder, unquote(link))) for link in links]
