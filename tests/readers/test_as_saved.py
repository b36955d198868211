"""A file as people really save it reads like a clean one, or the error says what to mend."""

import json
import os
import re
from pathlib import Path
from threading import Thread

import pytest

from offbook import files, parsing
from offbook.errors import InputError
from tests.readers.table import READERS, as_lines
from tests.support import logs

BOM = "\ufeff".encode()
TEXT_FILES = [
    name
    for name, reader in READERS.items()
    if reader.wrap is bytes and not reader.file.endswith((".pdf", ".cartridge"))
]
JSON_LINES = [name for name in TEXT_FILES if READERS[name].file.endswith(".jsonl")]


def read(name, data, folder):
    path = READERS[name].path_in(folder)
    path.write_bytes(data)
    return READERS[name].read(path)


@pytest.mark.parametrize("name", [name for name in TEXT_FILES if name != "system prompt"])
def test_a_file_from_windows_reads_the_same(name, tmp_path):
    clean = READERS[name].sample.removeprefix(BOM).replace(b"\r\n", b"\n")

    from_windows = read(name, BOM + clean.replace(b"\n", b"\r\n"), tmp_path)

    assert repr(from_windows) == repr(read(name, clean, tmp_path))


def test_a_system_prompt_keeps_its_line_ends(tmp_path):
    character, *_ = read("system prompt", BOM + b"You are Tam.\r\nRow.", tmp_path)

    assert (character.name, character.persona_prompt) == ("Tam", "You are Tam.\r\nRow.")


@pytest.mark.parametrize("line_end", [b"\r", b"\n" + BOM], ids=["old Mac", "joined files"])
@pytest.mark.parametrize("name", JSON_LINES)
def test_json_lines_read_the_same_however_they_end(name, line_end, tmp_path):
    clean = READERS[name].sample

    other = read(name, clean.replace(b"\n", line_end), tmp_path)

    assert repr(other) == repr(read(name, clean, tmp_path))


def test_lines_keep_the_numbers_that_an_editor_shows():
    text = "\ufeffa\r\n\r\n  b\u2028c \r\r\n\ufeff\n \td\re"

    assert list(parsing.numbered_lines(text)) == [
        (1, "a"),
        (3, "  b\u2028c"),
        (5, " \td"),
        (6, "e"),
    ]


def test_headings_may_have_spaces_within_their_quotes(tmp_path):
    clean = READERS["sheet of labels"].sample
    header, rows = clean.split(b"\n", 1)

    spaced = re.sub(rb'(\w)"', rb'\1 "', header) + b"\n" + rows

    assert read("sheet of labels", spaced, tmp_path) == read("sheet of labels", clean, tmp_path)


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("settings", "```toml\nversion = 1\n```", "Remove the ```"),
        ("settings", "version =\xa01", "no-break space"),
        ("settings", f"{'a' * 5_000} = 1", r"no setting 'a{56}\.\.\."),
        ("cartridge's records", '\n\n  {"type": }', "line 3, column 12: .*on one line"),
        ("suite", "probes:\n- id: a\n  ask: !!pairs [a: 1]", "line 3: .*starts with ! as a tag"),
        ("persona", READERS["persona"].sample.decode().replace("a.md", '"a\\0"'), "no path has"),
    ],
    ids=range(6),
)
def test_a_slip_is_named(name, text, said, tmp_path):
    with pytest.raises(InputError, match=said):
        read(name, text.encode(), tmp_path)


def test_a_source_that_its_converter_fails_on_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr("offbook.forge.sources.formats.from_rst", int)

    records, [said] = read("reStructuredText source", b"Tolls.", tmp_path)

    assert not records and said.startswith("Its markup cannot be read (ValueError")


def test_half_a_character_in_a_date_is_not_kept(tmp_path):
    row = json.dumps(logs.bot("Evening.", timestamp="2026\ud800"))

    [chat], _ = read("OpenAI log", as_lines([logs.user("Hello.")]) + row.encode(), tmp_path)

    assert chat.dates[-1] == "2026?"


@pytest.mark.skipif(not Path("/dev/fd").is_dir(), reason="a pipe has no path here")
def test_a_pipe_with_a_writer_is_waited_for():
    reading, writing = os.pipe()

    def write():
        with os.fdopen(writing, "wb") as pipe:
            pipe.write(b"a" * 200_000)

    Thread(target=write).start()
    with os.fdopen(reading):
        assert files.read_text(Path(f"/dev/fd/{reading}"), 10**6) == "a" * 200_000
