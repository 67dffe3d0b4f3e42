"""Classic vectors, from a stand-in for gensim's host on this machine."""

import gzip
import hashlib
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
from gensim import downloader

from semantics import Cancelled, InputError, pretrained
from semantics.limits import Limits
from semantics.storage import classic, hub, token_table
from semantics.storage.catalog import CLASSIC

GLOVE, NEWS = "glove-wiki-gigaword-50", "word2vec-google-news-300"
WORDS = {GLOVE: ["the", ",", "1.5", "#", "café"], NEWS: ["</s>", "Apple", "apple", "New_York", "x"]}
VECTORS = np.random.default_rng(0).normal(size=(5, 4)).astype("<f4")
ROWS = {
    GLOVE: [" ".join(map(str, row)).encode() + b"\n" for row in VECTORS],
    NEWS: [row.tobytes() for row in VECTORS],
}
FILES = {
    name: gzip.compress(
        b"5 4\n"
        + b"".join(b"%s %s" % (w.encode(), r) for w, r in zip(words, ROWS[name], strict=True))
    )
    for name, words in WORDS.items()
}


class Host(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        data = FILES.get(self.path.split("/")[-1].removesuffix(".gz"), b"raise SystemExit")
        if (sent := self.server.change(data)) is None:
            return self.send_error(503)
        self.send_response(200)
        self.send_header("Content-Length", str(max(len(data), len(sent))))
        self.end_headers()
        self.wfile.write(sent)

    def log_message(self, *_):
        pass


@pytest.fixture
def host(tmp_path, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Host)
    server.asked, server.change = [], lambda data: data
    threading.Thread(target=partial(server.serve_forever, 0.01), daemon=True).start()
    monkeypatch.setenv("SEMANTICS_DOWNLOAD_DIR", str(tmp_path / "ours"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(downloader, "DOWNLOAD_BASE_URL", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setattr(downloader, "BASE_DIR", str(tmp_path / "gensim"))
    for name, data in FILES.items():
        small = CLASSIC[name]._replace(size=len(data), md5=hashlib.md5(data).hexdigest())
        monkeypatch.setitem(CLASSIC, name, small)
    yield server
    server.shutdown()
    server.server_close()


def kept():
    return [path for path in hub.folder().rglob("*") if path.is_file()]


def test_only_the_vectors_are_fetched_and_only_once(host):
    steps = []
    first = pretrained(GLOVE, progress=lambda done, _: steps.append(done))
    assert first.words == WORDS[GLOVE] and np.array_equal(first.vectors, VECTORS)
    assert steps == sorted(steps) and len(set(steps)) > 2
    assert pretrained(GLOVE).name == "GloVe 50" and host.asked == [f"/{GLOVE}/{GLOVE}.gz"]
    assert kept() == token_table.stored_tables() and kept()[0].stem == GLOVE


def test_a_larger_file_keeps_its_first_words_with_capitals_and_phrases(host, monkeypatch):
    monkeypatch.setattr(classic, "WORDS", 4)
    space = pretrained(NEWS)
    assert [space.find(word) for word in ("Apple", "apple", "new york", "x")] == [1, 2, 3, None]
    assert np.array_equal(space.vectors, VECTORS[:4])
    assert space.recipe["notes"] == ["Only the first 4 words were read."]


def test_gensim_asks_for_the_same_file_and_its_copy_is_used_if_whole(host, monkeypatch):
    about = {"checksum": CLASSIC[GLOVE].md5, "file_name": f"{GLOVE}.gz", "parts": 1}
    index = {"corpora": {}, "models": {GLOVE: about}}
    monkeypatch.setattr(downloader, "_load_info", lambda: index)
    copy = downloader.load(GLOVE, return_path=True)
    theirs = host.asked.copy()
    assert pretrained(GLOVE).words == WORDS[GLOVE] and host.asked == theirs
    kept()[0].unlink()
    Path(copy).write_bytes(FILES[GLOVE][:20])
    assert pretrained(GLOVE).words == WORDS[GLOVE] and host.asked == [*theirs, theirs[-1]]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda data: data[:-9], "cut off"),
        (lambda data: data[:-1] + b"!", "changed on the way"),
        (lambda data: b"<html>Log in.</html>" * 99, "log in"),
        (lambda data: None, "HTTP 503"),
    ],
)
def test_a_broken_download_is_not_kept(host, change, said):
    host.change = change
    with pytest.raises(InputError, match=said):
        pretrained(GLOVE)
    assert not kept()
    host.change = lambda data: data
    assert pretrained(GLOVE).words == WORDS[GLOVE]


@pytest.mark.parametrize("step", ["MB", "Reading", "Saving"])
def test_cancel_leaves_nothing(host, step):
    def cancel(_, now):
        if step in now:
            raise Cancelled

    with pytest.raises(Cancelled):
        pretrained(GLOVE, progress=cancel)
    assert not kept()


def test_vectors_that_would_not_fit_are_refused_before_the_download(host):
    with pytest.raises(InputError, match="400,000 × 300"):
        pretrained(NEWS, limits=Limits(dense_cells=100_000_000))
    assert not host.asked
