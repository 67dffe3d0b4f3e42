"""A report's HTML as a Word file, so that both always say the same."""

import base64
import io
import re
from typing import Any

import docx
import lxml.html
from docx.enum.style import WD_STYLE_TYPE
from docx.shared import Inches, Pt

# Only the student's own words are in the style Normal, which is how `reading.py` finds them.
STYLES = {"h1": "Title", "h2": "Heading 1", "h3": "Heading 2", "p": "Report Text"}
STYLES |= {"li": "Report Quotation", "small": "Note", "figcaption": "Caption"}
_WIDTH, _HEIGHT = Inches(6), Inches(5)  # the most that a picture takes
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def to_word(page: str) -> bytes:
    """Its headings, text, pictures and tables. Code and what is folded away are left out."""
    document = docx.Document()
    styles = document.styles
    for tag, base in (("p", "Normal"), ("small", "Normal"), ("li", "List Bullet")):
        style = styles.add_style(STYLES[tag], WD_STYLE_TYPE.PARAGRAPH)
        style.base_style, style.next_paragraph_style = styles[base], styles["Normal"]
    styles["Note"].font.size = Pt(9)
    parser = lxml.html.HTMLParser(huge_tree=True)  # a picture is one long attribute
    root = lxml.html.document_fromstring(_NOT_XML.sub(" ", page), parser)
    document.core_properties.title = (root.findtext(".//h1") or "")[:255]
    document.core_properties.author = document.core_properties.comments = ""
    for element in root.body.xpath("./* | ./ul/li"):
        if element.get("class") == "note":
            _add_text(document.add_paragraph(), element)
        elif element.tag in STYLES and element.text_content():
            _add_text(document.add_paragraph(style=STYLES[element.tag]), element)
        elif element.tag == "img":
            _add_picture(document, element.get("src"), element.get("alt"))
        elif element.tag == "table":
            _add_table(document, element)
        elif element.get("class") == "figure":
            said = "This chart was saved by an earlier version. Add its view again for a picture."
            document.add_paragraph(said, "Note")
    document.save(file := io.BytesIO())
    return file.getvalue()


def _add_text(paragraph: Any, element: Any) -> None:
    for text in element.xpath(".//text()"):
        inside = text.getparent().getparent() if text.is_tail else text.getparent()
        tags = {inside.tag, *(outer.tag for outer in inside.iterancestors())}
        run = paragraph.add_run(str(text))
        run.bold = True if tags & {"strong", "th"} else None  # None leaves it to the style
        run.italic = True if "em" in tags else None


def _add_picture(document: Any, address: str, alt: str) -> None:
    try:
        data = io.BytesIO(base64.b64decode(address.partition(",")[2]))
        picture = document.add_picture(data, width=_WIDTH)
    except Exception:  # base64 and each image format have errors of their own
        document.add_paragraph("This picture is damaged, and is left out.", "Note")
        return
    if picture.height > _HEIGHT:
        picture.width, picture.height = picture.width * _HEIGHT // picture.height, _HEIGHT
    picture._inline.docPr.set("descr", alt)  # python-docx has no public way to give an alt text
    document.paragraphs[-1].paragraph_format.keep_with_next = True


def _add_table(document: Any, element: Any) -> None:
    rows = element.xpath(".//tr")
    table = document.add_table(0, max(map(len, rows)), "Table Grid")
    for row in rows:
        for cell, source in zip(table.add_row().cells, row, strict=False):
            cell.paragraphs[0].style = "Note"
            _add_text(cell.paragraphs[0], source)
    document.add_paragraph()
