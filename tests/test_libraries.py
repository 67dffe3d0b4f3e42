"""A library that is missing or does not load costs only its own feature."""

import os
import subprocess
import sys

import pytest

import semantics
from semantics import libraries
from semantics.paths import APP

DLL = "raise ImportError('DLL load failed while importing _core')"


@pytest.fixture
def library(tmp_path, monkeypatch):
    """Writes a library of this name, which hides any that is installed."""
    monkeypatch.syspath_prepend(tmp_path)
    return lambda name, code: (tmp_path / f"{name}.py").write_text(code)


def message(code):
    with pytest.raises(libraries.LibraryError) as caught, libraries.explaining():
        exec(code, {})
    return str(caught.value)


@pytest.mark.parametrize("kind", ["ImportError", "OSError", "RuntimeError"])
def test_a_library_that_does_not_load_is_named_with_its_reason(library, kind):
    library("fragile", f"raise {kind}('no msvcp140.dll\\nand much more')")
    said = message("import fragile")
    assert "fragile, which did not load (no msvcp140.dll). " in said
    assert ("Visual C++" if sys.platform == "win32" else "delete .venv") in said


def test_other_errors_are_left_alone(library):
    library("sound", "def fail(): raise OSError('disk')")
    for code in "import sound; sound.fail()", "import semantics.nothing", "1 / 0":
        with pytest.raises((OSError, ImportError, ZeroDivisionError)), libraries.explaining():
            exec(code, {})


@pytest.mark.parametrize(
    ("system", "uv", "name", "remedy"),
    [
        ("Linux 6.1 x86_64", False, "jax", 'run: pip install ".[neural]"'),
        ("Darwin 24.1.0 arm64", True, "jax", "run: uv sync --inexact --extra neural"),
        ("Darwin 24.1.0 x86_64", True, "jax", "no version for Intel Macs"),
        ("Darwin 21.6.0 arm64", True, "onnxruntime", "needs Python 3.12"),
        ("Windows 10 AMD64", True, "spacy", "uv run python -m spacy download en_core_web_sm"),
    ],
)
def test_the_remedy_suits_the_system_and_the_installer(monkeypatch, system, uv, name, remedy):
    for about, value in zip(("system", "release", "machine"), system.split(), strict=True):
        monkeypatch.setattr(f"platform.{about}", lambda value=value: value)
    monkeypatch.setattr(os, "environ", {"UV": "uv"} if uv else {})
    monkeypatch.setitem(sys.modules, name, None)
    assert remedy in libraries.missing("numpy", name) == message(f"import {name}")


def test_without_numba_and_fasttext_a_long_text_gives_the_same_model(library, tmp_path):
    for name in "numba", "fasttext":
        library(name, DLL)
    text = tmp_path / "news.txt"
    text.write_text(" ".join(semantics.sample_corpus("lee").sentences.to_pylist()) * 4, "utf-8")

    def build(method):
        command = [sys.executable, "-m", "semantics.cli", "build", text, "--method", method]
        env = os.environ | {"PYTHONPATH": str(tmp_path)}
        more = ["--out", tmp_path / "news.semantics", "--quiet"]
        return subprocess.run([*command, *more], cwd=APP, env=env, capture_output=True, text=True)

    done = build("svd")
    assert done.returncode == 0 and "language was not detected" in done.stderr, done.stderr
    plain, usual = semantics.load(tmp_path / "news.semantics"), semantics.read_corpus(text)
    usual = semantics.build(usual, "svd")
    assert plain.words == usual.words
    for other in "police", "israeli", "fire", "cricket":
        assert plain.similarity("arafat", other) == pytest.approx(
            usual.similarity("arafat", other), abs=0.02
        )
    done = build("glove")
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert "semantics: This needs the library numba" in done.stderr


def test_no_page_needs_these_libraries_to_open(library, tmp_path):
    """A view that needs one then fails alone, and its page's other views stay within reach."""
    for name in "numba", "fasttext", "onnxruntime", "onnx", "jax", "spacy", "gensim", "tokenizers":
        library(name, DLL)
    views = (APP / "pages" / "views").rglob("*.py")
    code = "".join(f"import {'.'.join(v.relative_to(APP).with_suffix('').parts)}\n" for v in views)
    env = os.environ | {"PYTHONPATH": str(tmp_path)}
    subprocess.run([sys.executable, "-c", f"import app\n{code}"], cwd=APP, env=env, check=True)
