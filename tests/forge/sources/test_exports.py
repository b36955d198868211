import bz2

import pytest

from offbook import limits
from tests.support.sources import Gathered, write_files, write_zip


def page(title, *revisions, ns=0, more=""):
    history = "".join(
        f"<revision><timestamp>{year}</timestamp><text>{text}</text></revision>"
        for year, text in revisions
    )
    return f"<page><title>{title}</title><ns>{ns}</ns>{more}{history}</page>"


EXPORT = (
    '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">'
    + page("Locks/Mill", (2020, "Old."), (2024, "Tea &amp; [[cake]]."), (2022, "Older."))
    + page("Talk:Locks", (2020, "Chatter."), ns=1)
    + page("Mill", (2020, "#REDIRECT [[Locks/Mill]]"), more='<redirect title="Locks/Mill"/>')
    + page("..", (2020, "Dots."))
    + "</mediawiki>"
)


@pytest.mark.parametrize(("name", "pack"), [("w.xml", bytes), ("w.xml.bz2", bz2.compress)])
def test_a_wiki_export_gives_the_latest_text_of_each_article(tmp_path, name, pack):
    write_files(tmp_path, {name: pack(EXPORT.encode())})
    got = Gathered(tmp_path, tmp_path / name)
    assert list(got.texts.values()) == ["# Locks/Mill\n\nTea & cake.\n", "# ..\n\nDots.\n"]
    assert set(got.copies) == {f"{name}/Locks_Mill.wiki", f"{name}/_..wiki"}


def test_an_export_that_is_cut_short_gives_what_it_has_and_says_so(tmp_path):
    write_files(tmp_path, {"w.xml": EXPORT[:-40]})
    got = Gathered(tmp_path, tmp_path / "w.xml")
    assert len(got.texts) == 1 and "cut short" in got.said("failed")


def test_entities_are_never_expanded(tmp_path):
    xml = '<!DOCTYPE m [<!ENTITY a "EXPANDED">]>' + EXPORT.replace("Dots.", "&a;")
    got = Gathered(tmp_path, write_files(tmp_path / "docs", {"w.xml": xml, "pom.xml": "<a/>"}))
    assert not got.texts and got.said("failed").startswith("docs/w.xml: It has a DOCTYPE")
    assert "pom" not in got.said("failed")


def test_a_zip_is_read_like_a_folder_and_so_are_notions_parts(tmp_path):
    deepest = write_zip(tmp_path / "c.zip", {"c.md": "PRIVATE"}).read_bytes()
    part = write_zip(tmp_path / "b.zip", {"b.html": "<h1>B</h1>", "c.zip": deepest}).read_bytes()
    files = {"in\\a.md": "A.", "Part-1.zip": part, "__MACOSX/a.md": "PRIVATE", ".env": "PRIVATE"}
    got = Gathered(tmp_path, write_zip(tmp_path / "wiki.zip", files))
    assert got.texts == {"wiki.zip/in/a.md": "A.", "wiki.zip/Part-1.zip/b.html": "# B\n"}
    assert not got.holds("PRIVATE")


@pytest.mark.parametrize("name", ["../a.md", "in/../../a.md", "/a.md", "..\\a.md", "C:\\a.md"])
def test_a_zip_that_escapes_its_folder_is_refused_whole(tmp_path, name):
    got = Gathered(tmp_path, write_zip(tmp_path / "wiki.zip", {"good.md": "A.", name: "B."}))
    assert not got.texts and not got.copies and "outside its folder" in got.said("failed")


def test_a_damaged_or_swollen_zip_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1_000)
    large = write_zip(tmp_path / "large.zip", {"a.md": "a" * 1_001})
    write_files(tmp_path, {"cut.zip": large.read_bytes()[:-30]})
    first, second = Gathered(tmp_path, large, tmp_path / "cut.zip").said("failed").split("\n")
    assert "unpacks to over" in first and "damaged" in second
