import os
import socket

import pytest

import semantics
from semantics.cli import main
from semantics.paths import DATA
from server import commands
from server.hosting import hosting

ROYALS = str(DATA / "lessons" / "royals.txt")


@pytest.fixture(autouse=True)
def elsewhere(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", os.environ | {"SEMANTICS_DATA_DIR": str(tmp_path / "data")})
    monkeypatch.setattr(commands.runpy, "run_module", lambda *a, **k: pytest.fail("It started."))
    yield
    hosting.cache_clear()


def test_build_writes_the_model_that_the_library_builds(capsys):
    flags = "--method ppmi --window 1 --no-lowercase --stop-words the,a --split line --with-text"
    assert main(["build", ROYALS, "--out", "m.semantics", *flags.split()]) == 0
    corpus = semantics.read_corpus(ROYALS, lowercase=False, stop_words=["the", "a"], split="line")
    expected, space = semantics.build(corpus, "ppmi", window=1), semantics.load("m.semantics")
    assert space.words == expected.words and (space.vectors != expected.vectors).nnz == 0
    assert space.corpus.options == corpus.options
    printed = capsys.readouterr()
    assert "100%|" in printed.err and f"{len(space.words)} words" in printed.out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["build", "absent.txt", "--out", "m"], "no file or folder"),
        (["build", "mine.txt", "--out", "m", "--window", "0"], "window must be a whole number"),
        (["build", "mine.txt", "--out", "absent/m"], "cannot be written"),
        (["build", "mine.txt", "--out", "mine.txt"], "exists and is not a model file"),
        (["build", "mine.txt", "--out", "m"], "only one distinct word"),
        (["--library", "absent"], "no folder"),
        (["--data-dir", "mine.txt"], "cannot be saved"),
        (["--retention-days", "0"], "retention_days must be"),
        (["--port", "70000"], "--port must be"),
    ],
)
def test_a_mistake_gets_one_line_and_harms_nothing(arguments, message, capsys, tmp_path):
    (tmp_path / "mine.txt").write_text("word")
    assert main(arguments) == 1
    assert message in capsys.readouterr().err.splitlines()[-1]
    assert (tmp_path / "mine.txt").read_text() == "word" and not (tmp_path / "m").exists()


def test_a_port_in_use_is_named(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["--port", str(taken.getsockname()[1])]) == 1
    assert "Try another --port" in capsys.readouterr().err


@pytest.mark.parametrize("command", [[], ["build"]])
def test_help_comes_from_the_settings(command, capsys):
    with pytest.raises(SystemExit):
        main([*command, "--help"])
    assert ("--min-count" if command else "--retention-days") in capsys.readouterr().out


@pytest.mark.parametrize(
    ("host", "names", "any_name", "disk"),
    [
        ("127.0.0.1", [], False, 20_000),
        ("0.0.0.0", [], True, 2_000),
        ("127.0.0.1", ["lab"], False, 2_000),
    ],
)
def test_serving_others_tightens_the_bounds(host, names, any_name, disk):
    flags = commands.prepare(host, {"upload_mb": 7} | ({"allow_host": names} if names else {}))
    assert hosting().allow_host == ("*",) * any_name + tuple(names) and hosting().disk_mb == disk
    assert {"--server.maxUploadSize=7", f"--server.address={host}"} <= {*flags}


def test_build_goes_on_from_a_base_model():
    common = ["build", ROYALS, "--quiet", "--method", "skipgram", "--epochs", "1"]
    assert main([*common, "--dimensions", "7", "--out", "base.semantics"]) == 0
    assert main([*common, "--base", "base.semantics", "--out", "m.semantics"]) == 0
    assert semantics.load("m.semantics").vectors.shape[1] == 7
