"""The words of documents, slides and books: DOCX, PPTX, ODT, ODP, EPUB and RTF.

Tracked changes count as accepted. Notes, comments, headers, hidden text and the readings above
Japanese characters are left out.
"""

import posixpath
import re
from collections.abc import Iterator, Mapping
from urllib.parse import unquote
from xml.etree import ElementTree

from semantics.errors import InputError
from semantics.files import elements
from semantics.files.decode import decode, decode_text
from semantics.files.elements import BLOCK, HEADING, INLINE, LINE, PARAGRAPH, Marks, text_of
from semantics.files.markup import html_text
from semantics.files.unpack import CHUNK, DAMAGE, Member, natural_order, parts_of
from semantics.progress import Progress, part

KINDS = {".docx": "Word file", ".pptx": "PowerPoint file", ".odt": "OpenDocument file"}
KINDS |= {".odp": KINDS[".odt"], ".epub": "EPUB"}

_BODY = re.compile(r"word/document\d*\.xml|ppt/slides/slide\d+\.xml|content\.xml")
_HEADING_STYLE = re.compile(r"(?:heading|berschrift|titre|ttulo|titolo|kop)?([1-6])", re.I)
_BREAKS: dict[str, Marks] = {"p": BLOCK, "noBreakHyphen": ("-", "")}
_BREAKS |= dict.fromkeys(["br", "cr", "line-break"], (LINE, ""))
_BREAKS |= dict.fromkeys(["tab", "ptab", "s"], (" ", ""))
_OFFICE = _BREAKS | dict.fromkeys(
    ["del", "moveFrom", "rt", "tabs", "rPrChange", "pPrChange", "fld"]
)
_OFFICE["Choice"] = elements.ONE_READING  # the other repeats a text box
_OPEN = _BREAKS | dict.fromkeys(["note", "notes", "annotation", "ruby-text", "tracked-changes"])
_OPEN |= dict.fromkeys(["desc", "title", "binary-data", "hidden-text"])


def document_text(data: bytes, suffix: str, most: int, progress: Progress) -> str:
    """One of KINDS. Headings are marked, for `take_headings`."""
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"It is locked with a password, or in an old format. Save a new {suffix}.")
    try:
        parts = parts_of(data, most)
        names = _chapters(parts, most) if suffix == ".epub" else _bodies(parts)
        texts: list[str] = []
        for index, name in enumerate(names):
            step = part(progress, index / len(names), (index + 1) / len(names))
            if suffix == ".epub":
                texts.append(html_text(decode_text(parts[name].read(most), None, step).blocks))
            elif name == "content.xml":
                texts.append(text_of(_chunks(parts[name], step), _open_rule))
            else:
                texts.append(text_of(_chunks(parts[name], step), _office_rule, only="t"))
    except (*DAMAGE, LookupError, NotImplementedError, UnicodeError, ElementTree.ParseError):
        raise InputError(f"It is not a readable {KINDS[suffix]}. Get a fresh copy.") from None
    return "\n\n".join(filter(None, texts))


def rtf_text(data: bytes) -> str:
    from striprtf.striprtf import rtf_to_text

    source = re.sub(r"(?:[0-9a-fA-F]{64,}\s*)+", "", decode(data, "cp1252"))  # pictures are slow
    try:
        text = rtf_to_text(source, errors="replace")
    except (ValueError, LookupError, TypeError):
        raise InputError("It is not readable RTF. Save it again as DOCX.") from None
    text = text.encode("utf-16", "surrogatepass").decode(
        "utf-16", "replace"
    )  # emoji come in halves
    return re.sub(r"\n\s*", "\n\n", text).strip()


def _bodies(parts: dict[str, Member]) -> list[str]:
    if not (names := sorted(filter(_BODY.fullmatch, parts), key=natural_order)):
        raise LookupError
    return names


def _chunks(member: Member, progress: Progress) -> Iterator[bytes]:
    with member.open() as (file, done):
        while chunk := file.read(CHUNK):
            progress(done(), "Reading text")
            yield chunk


def _office_rule(tag: str, attributes: Mapping[str, str], parents: list[str]) -> Marks:
    if tag == "vanish" and parents[-2] == "r":
        return INLINE if {"0", "false", "off"} & set(attributes.values()) else elements.HIDE_RUN
    if tag == "pStyle" and (level := _HEADING_STYLE.fullmatch("".join(attributes.values()))):
        return HEADING + level[1], ""
    return _OFFICE.get(tag, INLINE)


def _open_rule(tag: str, attributes: Mapping[str, str], _parents: list[str]) -> Marks:
    if tag == "h":
        level = next((v for k, v in attributes.items() if k.endswith("outline-level")), "1")
        return PARAGRAPH + HEADING + level[:1], PARAGRAPH
    return _OPEN.get(tag, INLINE)


def _chapters(parts: dict[str, Member], most: int) -> list[str]:
    """An EPUB's pages in reading order."""
    container = ElementTree.fromstring(parts["META-INF/container.xml"].read(most))
    path = container.findall(".//{*}rootfile")[0].attrib["full-path"]
    package = ElementTree.fromstring(parts[path].read(most))
    items = {item.get("id"): item.attrib for item in package.findall(".//{*}item")}
    spine = [items[ref.get("idref")] for ref in package.findall(".//{*}itemref")]
    links = dict.fromkeys(item["href"] for item in spine if "html" in item["media-type"])
    locked = lock.read(most) if (lock := parts.get("META-INF/encryption.xml")) else b""
    if any(link.encode() in locked for link in links):
        raise InputError("It is copy-protected (DRM). Use an edition that is not.")
    folder = posixpath.dirname(path)
    return [posixpath.normpath(posixpath.join(folder, unquote(link))) for link in links]
