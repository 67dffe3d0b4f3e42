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
from semantics.paths import DATA
from server.hosting import hosting


class Question(NamedTuple):
    text: str
    links: list[tuple[str, str]]  # label and address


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
    blocks = list(Node(MarkdownIt("commonmark", {"html": False}).parse(decode(data))).children)
    title = _text(blocks.pop(0)) if blocks and blocks[0].type == "heading" else Path(name).stem
    kinds = {block.type for block in blocks}
    listing = "ordered_list" if "ordered_list" in kinds else "bullet_list"
    parts: list[list[Node]] = []
    above: list[Node] = []
    for block in blocks:
        if block.type != listing:
            above.append(block)
            continue
        for item in block.children:
            parts.append([*above, item])
            above = []
    if not parts:
        raise InputError(f"“{name}” has no questions. Number them: 1., 2. and so on.")
    parts[-1] += above
    return Worksheet(title, [_question(nodes) for nodes in parts])


def _question(nodes: list[Node]) -> Question:
    links = []
    for node in (inner for outer in nodes for inner in outer.walk()):
        if node.type == "link" and (address := _within_app(str(node.attrs["href"]))):
            links.append((_text(node), address))
        elif node.type == "code_inline" and (address := _within_app(node.content)):
            links.append((node.content, address))
    return Question("\n".join(filter(None, map(_text, nodes))), links)


def _within_app(link: str) -> str:
    """A path and query, as written or as copied from a browser that shows the app."""
    try:
        url = urlsplit(link)
    except ValueError:
        return ""
    ours = not url.netloc or re.search(r"(^|&)(model|corpus|view)=", url.query)
    is_page = re.fullmatch(r"/([a-z]\w*)?", url.path)
    return f"{url.path}?{url.query}".rstrip("?") if ours and is_page else ""


def _text(node: Node) -> str:
    if node.type in ("softbreak", "hardbreak"):
        return " "
    if not node.children:
        return node.content if node.token else ""
    text = ("\n" if node.type.endswith(("list", "item")) else "").join(map(_text, node.children))
    outside = node.type == "link" and not _within_app(href := str(node.attrs["href"]))
    return f"{text} ({href})" if outside and text != href else text
