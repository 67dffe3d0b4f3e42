import numpy as np
import pytest

import semantics
from semantics.errors import InputError
from server.cache import key_of
from server.workspace import open_workspace


def test_files_of_any_name_outlast_a_restart_and_are_private(restart):
    names = ["../a/b.txt", "CON", "é\n😀", "A", "a"]
    for name in names:
        open_workspace("ann").files.put("table", name, name.encode() + b"\n\0")
    restart()
    files = open_workspace("ann").files
    assert {f.name: f.read() for f in files.list()} == {n: n.encode() + b"\n\0" for n in names}
    assert open_workspace("bob").files.list() == files.list("upload") == []
    before = files.get("table", "A")
    assert key_of(len, [files.put("table", "A", b"other")]) != key_of(len, [before])
    files.delete("table", "A")
    assert len(files.list("table")) == 4
    with pytest.raises(InputError, match="was deleted"):
        before.read()


def test_files_count_against_the_quota_and_go_with_their_corpus(restart, planted):
    restart(disk_mb=1)
    ann = open_workspace("ann")
    key = ann.add_corpus(planted)
    ann.files.put("upload", "a", bytes(600_000))
    file = ann.files.put("upload", "a", bytes(700_000))
    with pytest.raises(InputError, match="of your 1 MB"):
        ann.files.put("upload", "b", bytes(600_000))
    ann.files.move(file, f"original-{key}")
    assert [f.size for f in ann.files.list(f"original-{key}")] == [700_000]
    ann.delete(key)
    assert ann.bytes_used == 0


@pytest.mark.parametrize("shared", [False, True])
def test_an_attached_array_is_kept_and_travels(restart, tmp_path, dense_space, shared):
    dense_space.save(tmp_path / "week.semantics")
    restart(library=tmp_path)
    layout = np.random.default_rng(0).random((len(dense_space.words), 2), np.float32)
    key = "week" if shared else open_workspace("ann").add_model(dense_space)
    open_workspace("ann").attach(key, {"layout": layout})
    assert "layout" not in dense_space.extras
    restart()
    open_workspace("bob" if shared else "ann").model(key).save(tmp_path / "copy")
    assert np.array_equal(semantics.load(tmp_path / "copy").extras["layout"], layout)


def test_a_damaged_file_is_listed_and_can_be_deleted(restart):
    files = open_workspace("ann").files
    files.put("table", "a", b"text").path.write_bytes(b"\xff")
    [file] = files.list("table")
    assert file.name.startswith("Damaged file")
    files.delete("table", file.name)
    assert files.list() == []
