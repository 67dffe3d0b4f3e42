"""A worksheet is a Markdown file: a heading, and a list of questions with links to views.

Only its text and its links within the app are taken, so a worksheet can load nothing.
"""

import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode as Node

from semantics import limits
from semantics.errors import InputError
from semantics.files.decode import decode
from semantics.paths import APP, DATA
from server.hosting import hosting

_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table")
_BARE_LINK = re.compile(r"https?://\S*[^\s.,;:!?)”\"']")
_LETTERED = re.compile(r"\(?([a-z]|[ivx]+)[.)] ")  # a sub-question that is no Markdown list


class Question(NamedTuple):
    text: str  # a row of a table is a line with a tab after each cell
    links: list[tuple[str, str]]  # label and address
    number: int = 0  # as written; 0 stands for its place


class Worksheet(NamedTuple):
    title: str
    questions: list[Question]


def offered() -> dict[str, Path]:
    """The host's worksheets and then ours, by their names in links."""
    folders = [Path(hosting().library).expanduser()] if hosting().library else []
    found: dict[str, Path] = {}
    for folder in [*folders, DATA / "worksheets"]:
        for path in sorted(folder.glob("*.md")):
            if path.stem.lower() != "readme":
                found.setdefault(path.stem, path)
    return found


def read_worksheet(name: str, data: bytes) -> Worksheet:
    """The items of its lists are the questions. What stands above one leads into it."""
    if len(data) > limits.WORKSHEET_BYTES:
        raise InputError(f"“{name}” is over the {limits.WORKSHEET_BYTES:,} bytes of a worksheet.")
    blocks = list(Node(_PARSER.parse(decode(data))).children)
    title = _text(blocks.pop(0)) if blocks and blocks[0].type == "heading" else Path(name).stem
    kinds = {block.type for block in blocks}
    listing = "ordered_list" if "ordered_list" in kinds else "bullet_list"
    parts: list[list[Node]] = []
    above: list[Node] = []
    numbers = []
    for block in blocks:
        if block.type != listing:
            above.append(block)
            continue
        for item in block.children:
            parts.append([*above, item])
            numbers.append(int(item.info or 0))
            above = []
    if not parts:
        raise InputError(f"“{name}” has no questions. Number them: 1., 2. and so on.")
    parts[-1] += above
    if len(set(numbers)) < len(numbers):  # Markdown lets every item be "1."
        numbers = [0] * len(parts)
    return Worksheet(title, list(map(_question, parts, numbers)))


def _question(nodes: list[Node], number: int) -> Question:
    links = []
    for node in (inner for outer in nodes for inner in outer.walk()):
        if node.type == "link":
            links.append((_inline(node), _within_app(str(node.attrs["href"]))))
        elif node.type == "code_inline":
            links.append((node.content, _within_app(node.content)))
        elif node.type == "text" and node.parent and node.parent.type != "link":
            links += [(_within_app(url),) * 2 for url in _BARE_LINK.findall(node.content)]
    text = "\n".join(filter(None, map(_text, nodes)))
    return Question(text, [link for link in links if link[1]], number)


def _within_app(link: str) -> str:
    """A path and query, as written or as copied from a browser that shows the app."""
    try:
        url = urlsplit(link)
    except ValueError:
        return ""
    folder, slash, page = url.path.rpartition("/")
    if page:
        ours = page in {path.stem for path in (APP / "pages").glob("[a-z]*.py")}
    else:
        ours = not url.netloc or bool(re.search(r"(^|&)(model|corpus|view)=", url.query))
    elsewhere = folder and not (url.netloc and url.query)  # a host may serve us under a prefix
    return f"/{page}?{url.query}".rstrip("?") if slash and ours and not elsewhere else ""


def _text(node: Node) -> str:
    if node.type in ("softbreak", "hardbreak"):
        return "\n" if node.type == "hardbreak" else " "
    if not node.children:
        return node.content if node.token else ""
    if node.type == "tr":
        return "".join(f"{_text(cell)}\t" for cell in node.children)
    if node.type.endswith("_list"):
        items = (f"{item.info}{item.markup} {_text(item)}" for item in node.children)
        return "\n".join(item.replace("\n", "\n   ") for item in items)
    if node.type in ("list_item", "table", "thead", "tbody", "blockquote"):
        return "\n".join(map(_text, node.children))
    text, href = _inline(node), str(node.attrs.get("href", ""))
    return f"{text} ({href})" if href and text != href and not _within_app(href) else text


def _inline(node: Node) -> str:
    """Emphasis is dropped, but stars within a word or a formula, as in 2*3*4, are no emphasis."""
    pieces = [""]
    for child in node.children:
        text = _text(child)
        if child.type in ("em", "strong") and re.fullmatch(r"[\w)]", pieces[-1][-1:]):
            text = f"{child.markup}{text}{child.markup}"
        elif pieces[-1] == " " and _LETTERED.match(text):
            pieces[-1] = "\n"
        if text:
            pieces.append(text)
    return "".join(pieces)
