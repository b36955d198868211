import json
import os
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from offbook import limits
from offbook.errors import InputError
from offbook.forge.sources import formats
from offbook.forge.sources.names import portable
from tests.support.cartridges import PERSONA, write_cartridge
from tests.support.sources import TOKEN, Gathered, git, pdf, write_files


def test_each_kind_of_file_is_taken_and_the_rest_are_counted(tmp_path):
    files = {
        "guide.md": "# Tolls\n",
        "README": "Read me.",
        "src/locks/__init__.py": "",
        "src/locks/gates/lower.py": "def shut(): ...\n",
        "web/package.json": '{"name": "lock-ui", "description": "Buttons"}',
        "web/gate.tsx": "const Gate = () => <b/>;\n",
        "web/gate.min.js": "x()",
        "bin/drain": "#!/usr/bin/env bash\ndrain() { :; }\n",
        "water.frag": "void main() {}\n",
        "a.css": "b {}",
        "b.css": "b {}",
    }
    got = Gathered(tmp_path, write_files(tmp_path / "canal", files))

    assert {s: (d.kind, d.language, d.library) for s, d in got.documents.items()} == {
        "canal/guide.md": ("markdown", "", "canal"),
        "canal/README": ("markdown", "", "canal"),
        "canal/src/locks/gates/lower.py": ("code", "python", "locks"),
        "canal/web/gate.tsx": ("code", "tsx", "lock-ui"),
        "canal/bin/drain": ("code", "bash", "canal"),
        "canal/water.frag": ("code", "glsl", "canal"),
    }
    assert got.copies == {name: files[name[6:]].encode() for name in got.documents}
    assert "canal: Of other kinds: 2 .css, 1 .js, 1 .json." in got.said("counted")
    assert not got.collected.cards and not got.holds(str(tmp_path))


def test_collecting_again_converts_and_writes_only_what_changed(tmp_path, monkeypatch):
    files = {"a.pdf": pdf([(11, 700, "Dusk.")]), "b.md": "Old.", "gone/c.md": "C.", "D.md": "D."}
    docs = write_files(tmp_path / "docs", files)
    first = Gathered(tmp_path, docs)
    written = (first.raw / "docs/a.pdf").stat()
    (docs / "b.md").write_text("New.")
    (docs / "D.md").rename(docs / "d.md")
    shutil.rmtree(docs / "gone")
    read, real = [], formats.read
    monkeypatch.setattr(formats, "read", lambda data, form: read.append(data) or real(data, form))

    second = Gathered(tmp_path, docs)

    assert read == [b"New."]
    assert second.documents["docs/a.pdf"] == first.documents["docs/a.pdf"]
    assert second.documents["docs/b.md"].digest != first.documents["docs/b.md"].digest
    assert (first.raw / "docs/a.pdf").stat().st_ino == written.st_ino
    assert sorted(second.copies) == ["docs/a.pdf", "docs/b.md", "docs/d.md"]


def test_sources_of_one_name_stay_apart_in_any_order(tmp_path):
    write_files(tmp_path, {"north/docs/a.md": "North.", "south/Docs/a.md": "South."})
    north, south = tmp_path / "north/docs", tmp_path / "south/Docs"
    wanted = {"north-docs/a.md": "North.", "south-Docs/a.md": "South."}
    assert Gathered(tmp_path, north, south).texts == wanted
    assert Gathered(tmp_path, south, north, f"{north}/").texts == wanted


def test_a_file_within_another_source_is_taken_once(tmp_path):
    docs = write_files(tmp_path / "docs", {"a.md": "A."})
    assert len(Gathered(tmp_path, docs, docs / "a.md").texts) == 1
    assert len(Gathered(tmp_path, docs / "a.md", docs).texts) == 1


def test_copies_are_safe_on_exfat_and_none_is_lost(tmp_path):
    names = ["A.md", "a.md", "con.md", "why?.md", "why*.md", "X/a.md", "x/a.md", "end./a.md"]
    names += ["é" * 120 + ".md", "/".join(["folder" * 9] * 5) + "/a.md", os.fsdecode(b"\xff.md")]
    files = {name: str(number) for number, name in enumerate(names)}
    got = Gathered(tmp_path, write_files(tmp_path / "docs", files))

    assert sorted(got.copies.values()) == sorted(each.encode() for each in files.values())
    paths = [path.relative_to(got.raw) for path in got.raw.rglob("*")]
    assert len({str(path).casefold() for path in paths}) == len(paths)
    assert all(portable(path.name) == path.name and len(str(path)) < 200 for path in paths)
    assert json.dumps(list(got.texts), ensure_ascii=False).encode()


@given(
    st.text(st.sampled_from('. é?"\\/\nN\udcff'), max_size=120) | st.sampled_from(["NUL.a", ".."])
)
def test_any_name_becomes_one_that_windows_accepts(name):
    safe = portable(name)
    assert 0 < len(safe.encode()) <= 100 and safe[-1] not in ". " and safe[0] != "."
    assert not set(safe) & set('?"\\/\n') and not safe.startswith("NUL")


def test_what_cannot_be_read_today_is_named_and_its_copy_kept(tmp_path):
    docs = write_files(tmp_path / "docs", {"a.md": "A.", "b.md": "B.", "c.md": "C."})
    drive = write_files(tmp_path / "drive", {"deep/d.md": "D."})
    Gathered(tmp_path, docs, drive)
    shutil.rmtree(drive)
    write_files(docs, {"b.md": "One.\ncafé".encode("cp1252"), ".offbookignore": "c.md"})

    got = Gathered(tmp_path, docs, drive)

    assert got.texts == {"docs/a.md": "A."}
    assert "docs/b.md: Line 2: this is not UTF-8 text." in got.said("failed")
    assert f"{drive}: There is no such file" in got.said("failed")
    assert got.copies == {"docs/a.md": b"A.", "docs/b.md": b"B.", "drive/deep/d.md": b"D."}
    assert [each.readable for each in got.collected.origins] == [True, False]
    kept = got.collected.out_of_reach
    assert kept("docs", "docs/b.md") and kept("drive", "drive/deep/d.md")
    assert not kept("docs", "docs/c.md")


@pytest.mark.parametrize("slip", ["dcos", "", "pictures"])
def test_a_mistyped_source_removes_nothing(tmp_path, monkeypatch, slip):
    monkeypatch.chdir(tmp_path)
    write_files(tmp_path, {"docs/a.md": "A.", "pictures/a.gif": "GIF"})
    Gathered(tmp_path, "docs")
    got = Gathered(tmp_path, slip)
    assert not got.texts and got.copies == {"docs/a.md": b"A."}


def test_limits_are_named(tmp_path, monkeypatch):
    docs = write_files(tmp_path / "docs", {"a.md": "A.", "b.md": "B" * 11, "c.md": "C."})
    monkeypatch.setattr(limits, "TEXT_FILE_BYTES", 10)
    monkeypatch.setattr(limits, "SOURCE_FILES", 2)
    got = Gathered(tmp_path, docs)
    assert list(got.texts) == ["docs/a.md"]
    assert "docs/b.md: It is over the limit" in got.said("failed")
    assert "over the limit of 2 files" in got.said("failed")


def test_ignore_files_are_read_as_git_reads_them(tmp_path):
    names = [
        "a.md",
        "draft.md",
        "keep.txt",
        "x.txt",
        "build/a.md",
        "top.md",
        "notes/a.md",
        "notes/b.md",
        "#.md",
    ]
    files = {f"{folder}{name}": "Text." for folder in ("", "docs/", "docs/in/") for name in names}
    files |= {
        ".gitignore": "\ufeff*.txt\r\n!keep.txt\r\nbuild/\r\n/top.md\r\n"
        "!\r\ndocs/notes/*\r\n!**/b.md",
        "docs/.gitignore": "draft.md\n\\#.md\n!*/\n/top.md \n!build/a.md\n[",
        "docs/in/.gitignore": "!draft.md\nnotes\n!notes/a.md",
    }
    project = write_files(tmp_path / "project", files)
    without_git = set(Gathered(tmp_path, project).texts)
    git(project, "init", "-q")
    listed = git(project, "ls-files", "--others", "--exclude-standard").split()
    wanted = {name for name in listed if not name.endswith(".gitignore")}

    assert without_git == {f"project/{name}" for name in wanted}
    inner = Gathered(tmp_path, project / "docs")
    assert set(inner.texts) == set(inner.copies) == {n for n in wanted if n.startswith("docs/")}


def test_an_ignore_file_that_cannot_be_read_keeps_its_folder_out(tmp_path):
    files = {"in/.offbookignore": "a.md".encode("utf-16"), "in/a.md": "PRIVATE", "b.md": "B."}
    got = Gathered(tmp_path, write_files(tmp_path / "docs", files))
    assert list(got.texts) == ["docs/b.md"] and "docs/in: A .gitignore or" in got.said("failed")


def test_an_ignored_folder_is_taken_when_it_is_named(tmp_path):
    files = {".git/HEAD": "", ".gitignore": "site/\n*.txt", "site/a.md": "A.", "site/b.txt": "B."}
    write_files(tmp_path, files)
    assert list(Gathered(tmp_path, tmp_path / "site").texts) == ["site/a.md"]


def test_secret_hidden_and_vendored_files_links_and_pipes_stay_out(tmp_path):
    names = ".env prod.env id_rsa site.pem credentials.json passwords.txt secrets/a.md .notes/a.md"
    names += " node_modules/a.js env/pyvenv.cfg env/a.py orla.suite.yaml orla.approvals/a.md"
    docs = write_files(tmp_path / "docs", dict.fromkeys(names.split(), "PRIVATE"))
    write_files(docs, {"secrets.py": "def token(): ...", "../outside/a.md": "PRIVATE"})
    (docs / "link.md").symlink_to(tmp_path / "outside/a.md")
    (docs / "inside.md").symlink_to(docs / ".env")
    (docs / "linked").symlink_to(tmp_path / "outside")
    os.mkfifo(docs / "pipe.md")

    got = Gathered(tmp_path, docs, docs / "passwords.txt", docs / "pipe.md")

    assert list(got.texts) == ["docs/secrets.py"] and not got.holds("PRIVATE")
    assert "docs/.env: Its name says" in got.said("omitted")
    assert "pipe or a device" in got.said("failed")


def test_cartridges_within_a_source_are_not_forged_again(tmp_path):
    write_files(write_cartridge(tmp_path / "other"), {"raw_data/x/a.md": "PRIVATE"})
    write_files(tmp_path, {"a.md": "A.", "out/data/a.md": "PRIVATE"})
    Gathered(tmp_path, tmp_path)
    got = Gathered(tmp_path, tmp_path)
    assert list(got.texts.values()) == ["A."] and not got.collected.cards


def test_a_cartridge_as_a_source_gives_its_records_and_persona_but_no_memories(tmp_path):
    other = write_cartridge(tmp_path / "other")
    write_files(other, {"memory/ines.jsonl": '{"input": "PRIVATE", "output": "x"}'})
    got = Gathered(tmp_path, other)
    assert got.documents["other/data/records.jsonl"].kind == "records"
    assert len(got.collected.cards) == 1 and not got.holds("PRIVATE")


def test_the_raw_folder_is_never_a_source_nor_a_way_out(tmp_path):
    docs = write_files(tmp_path / "docs", {"in/a.md": "A."})
    mine = write_files(tmp_path / "mine", {"a.md": "Mine.", "b.md": "Mine."})
    raw = Gathered(tmp_path, docs).raw
    with pytest.raises(InputError, match="writes anew"):
        Gathered(tmp_path, raw / "docs")

    shutil.rmtree(raw / "docs/in")
    (raw / "docs/in").symlink_to(mine)
    (raw / "stale").symlink_to(mine)
    assert Gathered(tmp_path, docs).copies == {"docs/in/a.md": b"A."}
    shutil.rmtree(raw)
    raw.symlink_to(mine)
    with pytest.raises(InputError, match="is a link"):
        Gathered(tmp_path, docs)
    assert [path.read_text() for path in mine.iterdir()] == ["Mine.", "Mine."]


def test_an_array_of_examples_is_read_if_it_is_named(tmp_path):
    array = json.dumps([{"question": "Moor?", "answer": "No."}, {"question": "Why?"}], indent=2)
    write_files(tmp_path, {"pairs.json": f"\ufeff{array}", "app/fixture.json": array})
    got = Gathered(tmp_path, tmp_path / "pairs.json", tmp_path / "app")

    assert list(got.texts) == ["pairs.json"]
    assert json.loads(got.texts["pairs.json"])["output"] == "No."
    assert "Item 2 is neither" in got.said("partial")


def test_cards_are_told_from_other_files(tmp_path):
    lore = {"entries": {"0": {"key": ["weir"], "comment": "The weir", "content": "It roars."}}}
    lore["entries"]["1"] = {"key": ["x"], "content": "PRIVATE", "disable": True}
    files = {
        "cards/ines.json": json.dumps({"name": "Ines", "description": "Rows.", "first_mes": "Hi"}),
        "cards/broken.yaml": "personaPrompt: Nameless.",
        "cards/prompt.md": "You are Mabel.",
        "cards/action.yml": "name: Build\ndescription: Builds it.",
        "cards/en.json": '{"name": "Name", "greeting": "Hello"}',
        "cards/world.json": json.dumps(lore),
        "orla.yaml": PERSONA,
        "bad.json": '{"name": 1,',
        "package.json": '{"name": "ui", "description": "Buttons"}',
    }
    write_files(tmp_path, files)
    named = [tmp_path / name for name in ("cards", "orla.yaml", "bad.json", "package.json")]
    got = Gathered(tmp_path, *named)

    assert [card.character.name for card in got.collected.cards] == ["Orla", "Ines"]
    assert got.texts == {
        "cards/prompt.md": "You are Mabel.",
        "cards/world.json": "# world\n\n## The weir (weir)\n\nIt roars.\n",
    }
    bad, package, broken = got.said("failed").split("\n")
    assert broken.startswith("cards/broken.yaml: Name")
    assert "bad.json: Line 1, column 12: this is not valid JSON" in bad
    assert "not a card" in package


def test_a_secret_in_any_kind_of_file_reaches_neither_text_nor_copy(tmp_path):
    cell = {"cell_type": "code", "source": ["show()"], "outputs": [{"text": f"a\n{TOKEN}"}]}
    files = {
        "a.md": f"Before.\r\nUse {TOKEN} here.",
        "a.py": f"login('{TOKEN}')",
        "a.pdf": pdf([(11, 700, f"Use {TOKEN}")]),
        "split.html": f"<p>Use <b>{TOKEN[:9]}</b>{TOKEN[9:]}</p>",
        "script.html": f"<script>t = '{TOKEN}'</script><p>Hello.</p>",
        "a.ipynb": json.dumps({"cells": [cell]}),
        "a.jsonl": json.dumps({"input": 'secret = "Zq81LmXv40TbRk7Y"', "output": "No."}),
        "b.jsonl": json.dumps({"input": "Hi", "output": "No.", "meta": {"auth": TOKEN}}),
        "remark.yaml": f"{PERSONA}# {TOKEN}\n",
        "orla.yaml": f"{PERSONA}scenario: She logs in with {TOKEN}.\n",
    }
    got = Gathered(tmp_path, write_files(tmp_path / "docs", files))

    assert not got.holds(TOKEN[9:20])
    assert len(got.said("redacted").split("\n")) == len(files)
    assert "docs/a.md: Redacted a token on line 2." in got.said("redacted")
    assert got.copies["docs/a.md"] == b"Before.\nUse [REDACTED] here."
    assert got.copies["docs/a.pdf.redacted.md"] == b"Use [REDACTED]\n"
    assert got.collected.cards[0].character.scenario == "She logs in with [REDACTED]."
