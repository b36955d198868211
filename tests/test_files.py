import errno
import os
from pathlib import Path

import pytest

from offbook import files, limits
from offbook.errors import InputError, RunError, SuiteError

LAUGHS = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(9))


def test_a_file_is_read_up_to_its_limit_and_no_further(tmp_path):
    (path := tmp_path / "a").write_bytes(bytes(limits.MIB + 1))
    assert len(files.read_bytes(path, limits.MIB + 1)) == limits.MIB + 1
    with pytest.raises(SuiteError, match="limit of 1 MiB"):
        files.read_bytes(path, limits.MIB, SuiteError)


@pytest.mark.parametrize("name", ["missing", "."])
def test_what_cannot_be_read_is_named(tmp_path, name):
    with pytest.raises(InputError, match="cannot read it"):
        files.read_bytes(tmp_path / name, 10)


def test_text_loses_its_byte_order_mark_and_other_encodings_are_refused():
    assert files.decode("\ufeffZoë\r\n".encode(), "a") == "Zoë\r\n"
    with pytest.raises(InputError, match=r"a, line 2: .*Save it as UTF-8"):
        files.decode("Hi\nZoë".encode("cp1252"), "a")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"a": 1,\n}', "line 2, column 1"),
        ("[" * 100_000, "nests more than 64"),
        ("[" * 66 + "]" * 66, "nests more than 64"),
        ("```json\n{}\n```", "Remove the ```"),
        ("// Note\n{}", "no comments"),
        ("1" * 5_000, "number in it is too long"),
        (f"[{'0,' * limits.VALUES}0]", "500,000 values"),
    ],
    ids=range(7),
)
def test_bad_json_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        files.parse_json(text, "a")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a: 1\nb: *waves* Hello", "line 2.*put quotes"),
        ("a: 1\na: 2", "line 2.*duplicate key.*Keep one"),
        ("a: 1\n---\nb: 2", "line 2.*second document"),
        ("a: 1\nb: \x1b", "line 2.*Remove that character"),
        ("```yaml\na: 1\n```", "Remove the ```"),
        ("a:\xa01\nb: 2", "no-break space"),
        ("a: 2025-13-45", "Put it in quotes"),
        ("a: !!bool maybe", "Put it in quotes"),
        ("a: 0x" + "f" * 5_000, "number in it is too long"),
        ("[" * 100_000, "nests more than 64"),
        ("- " * 100_000 + "a", "nests more than 64"),
        (LAUGHS, "500,000 values"),
        (f"a: &a {'x' * 10_000}\nb: &b [{'*a,' * 30}]\nc: [{'*b,' * 30}]", "limit of 8 MiB"),
        ("#" * (limits.YAML_FILE_BYTES + 1), "limit of 2 MiB"),
    ],
    ids=range(14),
)
def test_bad_yaml_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        files.parse_yaml(text, "a")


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
