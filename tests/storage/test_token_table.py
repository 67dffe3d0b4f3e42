"""Token tables from a folder, and from a stand-in for the hub on this machine."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from huggingface_hub import constants

import semantics
from semantics import InputError, pretrained
from semantics.limits import Limits
from semantics.storage import hub, token_table

TOKENS = ["[UNK]", "[CLS]", "x", "!", "the", "king", "queen", "play", "##ing", "##s"]
TABLE = np.random.default_rng(0).integers(-8, 8, (len(TOKENS), 4)).astype("<f4")
CENTERED = TABLE - TABLE[[2, 4, 5, 6, 7]].mean(axis=0)
SPECIAL = dict.fromkeys(["single_word", "lstrip", "rstrip", "normalized"], False)
TOKENIZER = {
    "version": "1.0",
    "added_tokens": [{"id": i, "content": TOKENS[i], "special": True} | SPECIAL for i in (0, 1)],
    "normalizer": {"type": "Lowercase"},
    "pre_tokenizer": {"type": "BertPreTokenizer"},
    "decoder": {"type": "WordPiece", "prefix": "##", "cleanup": True},
    "model": {
        "type": "WordPiece",
        "unk_token": "[UNK]",
        "continuing_subword_prefix": "##",
        "max_input_chars_per_word": 100,
        "vocab": {token: i for i, token in enumerate(TOKENS)},
    },
}
OTHER_LAYERS = 100_000  # bytes
PAGE = b"<html>Log in to use this network.</html>"


def model_files(kind="F32"):
    data = {"F32": TABLE, "F16": TABLE.astype("<f2"), "BF16": TABLE.view("<u2")[:, 1::2]}[kind]
    place = [OTHER_LAYERS, OTHER_LAYERS + data.nbytes]
    header = {
        "position_embeddings.weight": {"dtype": "U8", "data_offsets": [0, OTHER_LAYERS]},
        "bert.word_embeddings.weight": {"dtype": kind, "shape": data.shape, "data_offsets": place},
    }
    text = json.dumps(header).encode()
    weights = len(text).to_bytes(8, "little") + text + bytes(OTHER_LAYERS) + data.tobytes()
    return {"tokenizer.json": json.dumps(TOKENIZER).encode(), "model.safetensors": weights}


def folder_of(files, path):
    path.mkdir(parents=True)
    for name, data in files.items():
        (path / name).write_bytes(data)
    return path


class Hub(BaseHTTPRequestHandler):
    """Serves one model, whose name says how the transfer goes wrong."""

    def do_GET(self):
        _, _, name, _, revision, file = self.path.split("/")
        data, asked = model_files().get(file), self.headers.get("Range")
        if data is None or (name == "private" and self.headers["Authorization"] != "Bearer ours"):
            return self.send_error(401 if data else 404)
        headers = {"X-Repo-Commit": "abc123", "ETag": hashlib.sha256(data).hexdigest()}
        if name == "changed":
            headers["ETag"] = hashlib.sha1(b"blob %d\0" % len(data) + data).hexdigest()
            data = data.replace(b"king", b"kong")
        if name == "portal" or (name == "filtered" and self.command == "GET"):
            headers, data, asked = {}, PAGE, None
        # Like the hub's own servers, it ignores Range for a client that accepts gzip.
        if asked and name != "whole" and "gzip" not in self.headers["Accept-Encoding"]:
            first, last = map(int, asked.removeprefix("bytes=").split("-"))
            headers["Content-Range"] = f"bytes {first}-{last}/{len(data)}"
            data = data[first : last + 1]
        if name != "short" or self.command == "HEAD":
            headers["Content-Length"] = str(len(data))
        self.send_response(206 if "Content-Range" in headers else 200)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.server.sent.append((revision, len(data) if self.command == "GET" else 0))
        fails = data == TABLE.tobytes() and name in ("stalled", "cut", "short")
        if self.command == "GET":
            self.wfile.write(data[:50] if fails else data)
        if fails and name == "stalled":
            self.server.ended.wait()

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def server(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.sent, server.ended = [], threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        address = f"http://127.0.0.1:{server.server_port}"
        template = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setenv("HF_TOKEN", "another")
        monkeypatch.setenv("SEMANTICS_DOWNLOAD_DIR", str(tmp_path / "downloads"))
        yield server
        server.ended.set()
        server.shutdown()


@pytest.mark.parametrize("kind", ["F32", "F16", "BF16"])
def test_whole_words_are_centered_and_others_are_cut(tmp_path, kind):
    pretrained(folder_of(model_files(kind), tmp_path / "tiny")).save(tmp_path / "saved")
    space = semantics.load(tmp_path / "saved")
    assert space.words == ["the", "king", "queen", "play", "x"]
    np.testing.assert_allclose(space.vector("King"), CENTERED[5], atol=1e-6)
    assert [piece for piece, _ in space.pieces("Playings")] == ["play", "##ing", "##s"]
    np.testing.assert_allclose(space.vector("Playings"), CENTERED[7:].mean(axis=0), atol=0.01)
    with pytest.raises(InputError, match="zebra"):
        space.vector("zebra")


def test_a_table_in_a_shard(tmp_path):
    files = model_files()
    files["two.safetensors"] = files.pop("model.safetensors")
    shards = {"head.weight": "one.safetensors", "bert.word_embeddings.weight": "two.safetensors"}
    files["model.safetensors.index.json"] = json.dumps({"weight_map": shards}).encode()
    assert len(pretrained(folder_of(files, tmp_path / "tiny")).words) == 5


@pytest.mark.parametrize(
    ("file", "end", "message"),
    [
        ("model.safetensors", -1, "cut off"),
        ("model.safetensors", 20, "No table"),
        ("tokenizer.json", 20, "tokenizer.json is damaged"),
    ],
)
def test_damaged_folders(tmp_path, file, end, message):
    files = model_files()
    with pytest.raises(InputError, match=message):
        pretrained(folder_of(files | {file: files[file][:end]}, tmp_path / "tiny"))


def test_a_library_folder_is_converted_once(tmp_path, caplog):
    folder_of(model_files(), tmp_path / "library" / "tiny")
    folder_of({"tokenizer.json": b"{}"}, tmp_path / "library" / "pickled")
    [path] = token_table.stored_tables(tmp_path / "library")
    written = path.stat().st_mtime_ns
    assert token_table.stored_tables(tmp_path / "library") == [path] and path.stem == "tiny"
    assert path.stat().st_mtime_ns == written and not token_table.stored_tables()
    assert caplog.text.count("Left out") == 1


def test_only_the_table_is_fetched_from_one_revision_and_once(server):
    download = token_table.table_download("our/tiny")
    assert download.size == len(json.dumps(TOKENIZER)) + TABLE.nbytes and not download.is_here()
    assert "abc123" in pretrained("our/tiny").recipe["credit"]
    assert sum(size for _, size in server.sent) < OTHER_LAYERS
    assert {revision for revision, _ in server.sent[-4:]} == {"abc123"}
    server.sent.clear()
    assert pretrained("our/tiny").words[1] == "king" and not server.sent
    assert token_table.stored_tables() == download.paths


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("our/private", "refused"),
        ("our/stalled", "fell silent"),
        ("our/cut", "broke off"),
        ("our/short", "cut off"),
        ("our/whole", "was not sent"),
        ("our/portal", "did not come from the hub"),
        ("our/filtered", "proxy"),
        ("our/changed", "changed on the way"),
        ("../our/tiny", "not the name"),
        ("our/tiny?x=1", "not the name"),
    ],
)
def test_a_failed_download_says_why_and_leaves_nothing(monkeypatch, name, message):
    if name == "our/stalled":
        monkeypatch.setattr(constants, "HF_HUB_DOWNLOAD_TIMEOUT", 0.5)
    with pytest.raises(InputError, match=message):
        pretrained(name)
    assert not hub.folder().exists()


def test_a_download_can_be_canceled_or_be_too_large():
    def cancel(done, step):
        if done > 0:
            raise semantics.Cancelled

    with pytest.raises(semantics.Cancelled):
        hub.fetch(hub.Download("our/tiny", "abc123", ("tokenizer.json",), 900), progress=cancel)
    with pytest.raises(InputError, match="10 × 4 numbers"):
        pretrained("our/tiny", limits=Limits(dense_cells=39))
    assert not hub.folder().exists()


def test_a_token_opens_a_private_model(monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "ours")
    assert pretrained("our/private").words[1] == "king"


def test_offline_only_stored_models_open(monkeypatch, server):
    pretrained("our/tiny")
    server.sent.clear()
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert pretrained("our/tiny").words[1] == "king"
    with pytest.raises(InputError, match="HF_HUB_OFFLINE"):
        pretrained("our/other")
    assert not server.sent


def test_a_web_page_is_not_stored_and_one_from_before_is_replaced():
    whole = model_files()["tokenizer.json"]
    download = hub.Download("our/tiny", "abc123", ("tokenizer.json",), len(whole))
    with pytest.raises(InputError, match="proxy"):
        hub.fetch(download._replace(name="our/filtered"))
    assert not hub.folder().exists()
    download.paths[0].parent.mkdir(parents=True)
    download.paths[0].write_bytes(PAGE)
    assert not download.is_here()
    assert hub.fetch(download)[0].read_bytes() == whole and download.is_here()


def test_the_hosts_rule():
    names = ["openai-community/gpt2", hub.MINILM.name, "our/tiny"]
    rules = {"any": "111", "listed": "110", "none": "000", "listed, Our/Tiny": "111", "": "000"}
    for rule, allowed in rules.items():
        assert "".join(str(int(hub.is_allowed(name, rule))) for name in names) == allowed
