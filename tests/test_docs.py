"""The manual's examples run, its links lead somewhere, and its tables match the code."""

import re
from urllib.parse import urlsplit

import pytest

import semantics
from pages.ui.menu import TITLES
from semantics import limits
from semantics.corpus.tokens import TokenOptions
from semantics.models.settings import ModelSettings
from semantics.paths import APP

FILES = [APP / "README.md", APP / "data" / "README.md", *sorted((APP / "docs").glob("*.md"))]
TEXT = {path: path.read_text("utf-8") for path in FILES}
EXAMPLES = {
    f"{path.name}-{number}": code
    for path, text in TEXT.items()
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", text, re.S), 1)
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_example_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(EXAMPLES[name], names)
    assert names["semantics"] is semantics


def test_links_lead_somewhere():
    for path, text in TEXT.items():
        for target in re.findall(r"\]\((?!http|/)([^)#]+)", text):
            assert (path.parent / target).exists(), f"{path.name}: {target}"
        for link in re.findall(r"(?:`|\]\()(/\w+[^`)]*)", text):
            assert urlsplit(link).path[1:] in TITLES, f"{path.name}: {link}"


def test_every_public_name_is_documented():
    words = set(re.findall(r"\w+", TEXT[APP / "docs" / "api.md"]))
    assert not [name for name in semantics.__all__ if name not in words]
    assert all(getattr(semantics, name) for name in semantics.__all__)


def test_every_setting_and_limit_is_documented():
    for kind, page in [(ModelSettings, "methods.md"), (TokenOptions, "corpus.md")]:
        for name in kind.describe():
            assert f"| `{name}` |" in TEXT[APP / "docs" / page]
    for name, limit in vars(limits).items():
        if isinstance(limit, int):
            assert f"| `{name}` | {limit:,} |" in TEXT[APP / "docs" / "limits.md"]
