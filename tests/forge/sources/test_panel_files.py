from tests.cartridge.transport.test_provisional import GRADUATED, PROVISIONAL
from tests.support.sources import Gathered, write_files, write_zip

FILES = {
    "guide.md": "---\nlifecycle: provisional\n---\n# Tolls\n",
    "offbook.panel/skills/stings/SKILL.md": GRADUATED,
    "agents/new/SKILL.md": PROVISIONAL,
    "agents/theirs/SKILL.md": "---\nname: theirs\n---\n# Mooring\n",
}


def test_the_panels_folder_and_provisional_skills_are_not_knowledge(tmp_path):
    folder = write_files(tmp_path / "canal", FILES)
    got = Gathered(tmp_path, folder, write_zip(tmp_path / "export.zip", FILES))

    taken = sorted(name.partition("/")[2] for name in got.copies)
    assert taken == ["agents/theirs/SKILL.md"] * 2 + ["guide.md"] * 2
    assert got.said("omitted").count("agents/new/SKILL.md: It is a provisional skill") == 2
    assert "offbook.panel/" in got.said("counted")


def test_nor_are_they_when_they_are_asked_for_by_name(tmp_path):
    folder = write_files(tmp_path / "canal", FILES)
    got = Gathered(tmp_path, *(folder / name for name in (*list(FILES)[:3], "offbook.panel")))

    assert list(got.copies) == ["guide.md"]
    assert len(got.said("omitted").splitlines()) == 3
