import errno
import os
import stat
from pathlib import Path

import pytest

from meepo.utils.files import write_atomically


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o444])
def test_replaced_file_keeps_its_mode(tmp_path, mode):
    (path := tmp_path / "out").write_text("old")
    path.chmod(mode)
    with write_atomically(path) as temporary_path:
        temporary_path.write_text("new")
        assert stat.S_IMODE(temporary_path.stat().st_mode) == 0o600
    assert (path.read_text(), stat.S_IMODE(path.stat().st_mode)) == ("new", mode)


def test_data_is_synced_before_the_rename(tmp_path, monkeypatch):
    path, synced = tmp_path / "out", []
    monkeypatch.setattr(os, "fsync", lambda file: synced.append((Path(file.name).read_text(), path.exists())))
    with write_atomically(path) as temporary_path:
        temporary_path.write_text("new")
    assert synced == [("new", False)]


def test_full_disk_names_the_output_and_leaves_only_the_old_file(tmp_path, monkeypatch):
    def raise_disk_full(file):
        raise OSError(errno.ENOSPC, "No space left on device")

    (path := tmp_path / "out").write_text("old")
    monkeypatch.setattr(os, "fsync", raise_disk_full)
    with pytest.raises(OSError, match="No space") as caught, write_atomically(path) as temporary_path:
        temporary_path.write_text("new")
    assert caught.value.filename == str(path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_pipe_is_not_replaced(tmp_path):
    os.mkfifo(path := tmp_path / "pipe")
    with write_atomically(path) as yielded_path:
        assert yielded_path == path
    assert path.is_fifo()
