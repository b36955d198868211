import errno
import os
import threading
from pathlib import Path

import pytest

from offbook import files, limits
from offbook.errors import InputError, RunError, SuiteError


def test_a_file_is_read_up_to_its_limit_and_no_further(tmp_path):
    (path := tmp_path / "a").write_bytes(bytes(limits.MIB + 1))
    assert len(files.read_bytes(path, limits.MIB + 1)) == limits.MIB + 1
    with pytest.raises(SuiteError, match="limit of 1 MiB"):
        files.read_bytes(path, limits.MIB, SuiteError)


def test_lines_are_added_whole_and_within_the_limit_or_not_at_all(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    (path := tmp_path / "a").write_bytes(b"one")

    assert not files.append_lines(path, b"two\n", limit=7)
    assert files.append_lines(path, b"two\n", limit=8)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        files.append_lines(path, b"three\n", limit=99)
    assert path.read_bytes() == b"one\ntwo\n"


@pytest.mark.parametrize("name", ["missing", "."])
def test_what_cannot_be_read_is_named(tmp_path, name):
    with pytest.raises(InputError, match="cannot read it"):
        files.read_bytes(tmp_path / name, 10)


def test_text_loses_its_byte_order_mark_and_other_encodings_are_refused():
    assert files.decode("\ufeffZoë\r\n".encode(), "a") == "Zoë\r\n"
    with pytest.raises(InputError, match=r"a, line 2: .*Save it as UTF-8"):
        files.decode("Hi\nZoë".encode("cp1252"), "a")


def test_writing_through_a_link_keeps_the_link_and_the_files_mode(tmp_path):
    (real := tmp_path / ("r" * 250)).write_bytes(b"old")
    real.chmod(0o600)
    (link := tmp_path / "link").symlink_to(real)
    files.write_whole(link, b"new")
    assert (link.is_symlink(), real.read_bytes(), real.stat().st_mode & 0o777) == (
        True,
        b"new",
        0o600,
    )


def test_a_pipe_is_written_to_rather_than_replaced():
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb") as pipe:
        files.write_whole(Path(f"/dev/fd/{writing}"), b"new")
        os.close(writing)
        assert pipe.read() == b"new"


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="this system has no named pipes")
@pytest.mark.parametrize("data", [b"late", b""])
def test_a_named_pipe_is_read_once_its_writer_comes(tmp_path, monkeypatch, data):
    monkeypatch.setattr(limits, "PIPE_SECONDS", 600)
    os.mkfifo(path := tmp_path / "pipe")
    writer = threading.Timer(0.05, path.write_bytes, [data])
    writer.daemon = True
    writer.start()
    assert files.read_bytes(path, 10) == data


def test_a_full_disk_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    def fill_up(partial, data):
        partial.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    (path := tmp_path / "a").write_bytes(b"old")
    monkeypatch.setattr(Path, "write_bytes", fill_up)
    with pytest.raises(RunError, match="disk is full"):
        files.write_whole(path, b"new")
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"old")


def test_a_missing_folder_is_the_users_to_fix(tmp_path):
    with pytest.raises(InputError, match="cannot write it"):
        files.write_whole(tmp_path / "missing" / "a", b"new")
