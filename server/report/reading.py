"""A handed-in report read back from its HTML, Word or notebook file.

Each format becomes a list of blocks, and the answers are found among those. Only text and PNG or
JPEG pictures are taken. Nothing in a file is run, and nothing that it links to is fetched.
"""

import base64
import io
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import lxml.html

from semantics import limits
from semantics.errors import InputError
from semantics.files.unpack import parts_of
from server.report.views import IMAGE

NOT_A_REPORT = "It is not a report's HTML, Word or Notebook file. Ask for one of those."
NO_WORKSHEET = "No worksheet"
_HEADINGS = ("h2", "h3")
_ORIGIN = re.compile(r"(^| · )page: /")  # the line under the title of every view


class Block(NamedTuple):
    tag: str  # as in the HTML file, or "note" for what the student wrote
    text: str  # a picture's is its data address


@dataclass
class Answer:
    worksheet: str
    number: int  # 0 for the views that stand under no question
    question: str
    # Version 2.0 numbered questions by their place, and did not name their worksheet.
    label_is_guess: bool = False
    paragraphs: list[str] = field(default_factory=list)
    pictures: list[str] = field(default_factory=list)


def read_report(data: bytes) -> tuple[str, list[Answer]]:
    """The student's name and answers. The content tells the format, since files get renamed."""
    if data.startswith(b"PK"):
        blocks = _word_blocks(data)
    elif re.match(rb'\W*\{\s*"(cells|nbformat|metadata)', data):
        blocks = _notebook_blocks(data)
    else:
        blocks = _html_blocks(data, "//body/*")
    sections = [[Block("", "")]]  # each is a heading and the blocks under it
    for tag, text in blocks:
        if tag in _HEADINGS and text.strip():
            sections.append([])
        if text.strip() and (tag != "img" or IMAGE.fullmatch(text)):
            sections[-1].append(Block(tag, text.strip().encode(errors="replace").decode()))
    top = sections.pop(0)
    title = next((block.text for block in top if block.tag == "h1"), NO_WORKSHEET)
    name = next((block.text for block in top if block.tag in ("p", "note")), "")
    if not (answers := _answers(_line(title), sections)):
        raise InputError(NOT_A_REPORT)
    return _line(name), answers


def _answers(worksheet: str, sections: list[list[Block]]) -> list[Answer]:
    """A view belongs to the question above it, as it does for someone who reads the report."""
    answers: list[Answer] = []
    for heading, *body in sections:
        number = re.fullmatch(r"Question (\d{1,9})", heading.text)
        if body and _ORIGIN.search(body[0].text):
            answers = answers or [Answer(NO_WORKSHEET, 0, "Views that stand under no question")]
            answers[-1].paragraphs.append(f"[View: {heading.text}]")
        elif body and number:
            # An editor may have dropped the style that marks the question's text in Word.
            asked = [block for block in body if block.tag == "p"] or body[:1]
            text = " ".join(word for block in asked for word in block.text.split())
            answers.append(Answer(worksheet, int(number[1]), text, heading.tag == "h2"))
            body.remove(asked[0])
        elif not body and heading.tag == "h2":
            worksheet = _line(heading.text)
        elif answers and heading.text != "Methods":  # the student added it in Word
            answers[-1].paragraphs.append(heading.text)
        if answers:
            answers[-1].paragraphs += [b.text for b in body if b.tag in ("note", "figcaption")]
            answers[-1].pictures += [block.text for block in body if block.tag == "img"]
    return answers


def _line(text: str) -> str:
    return " ".join(text.split())[:200]


def _html_blocks(data: bytes, path: str) -> Iterator[Block]:
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True)
    for element in lxml.html.document_fromstring(data + b"<p>", parser).xpath(path):
        for line_break in element.iter("br"):
            line_break.text = "\n"
        if element.tag == "img":
            yield Block("img", element.get("src", ""))
        elif element.tag == "blockquote" or element.get("class") == "note":
            yield Block("note", element.text_content())
        elif element.tag in ("h1", *_HEADINGS, "p", "small", "figcaption"):
            yield Block(element.tag, element.text_content())


def _notebook_blocks(data: bytes) -> Iterator[Block]:
    """Jupyter saves a text as a list of lines. Markdown that is not ours is the student's."""
    for cell in json.loads(data)["cells"]:
        ours, end, added = "".join(cell["source"]).partition("</div>")
        if ours.startswith('<div class="tex2jax_ignore'):
            yield from _html_blocks((ours + end).encode(errors="replace"), "//body/div/*")
            yield Block("note", added)
        elif cell["cell_type"] != "code":
            yield Block("note", ours + end + added)
        for output in cell.get("outputs", []):
            for kind, content in output.get("data", {}).items():
                if kind.startswith("image/"):
                    yield Block("img", f"data:{kind};base64,{''.join(content).strip()}")


def _word_blocks(data: bytes) -> Iterator[Block]:
    """A paragraph in none of our styles is the student's, so answers typed in Word count too."""
    import docx

    from server.report.word import STYLES

    if "word/document.xml" not in parts_of(data, limits.HAND_IN_BYTES):
        raise InputError(NOT_A_REPORT)
    document = docx.Document(io.BytesIO(data))
    by_name = {name: tag for tag, name in STYLES.items()}
    tags = {style.style_id: by_name.get(style.name, "note") for style in document.styles}
    for paragraph in document.element.body.xpath(".//w:p"):
        text = "".join(run.text for run in paragraph.xpath(".//w:r"))
        yield Block(tags.get(paragraph.style, "note"), text)
        for name in paragraph.xpath(".//a:blip/@r:embed"):
            if image := document.part.related_parts.get(name):
                content = base64.b64encode(image.blob).decode()
                yield Block("img", f"data:{image.content_type};base64,{content}")
