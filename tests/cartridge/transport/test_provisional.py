import os
from pathlib import Path

import pytest

from offbook.cartridge.transport.provisional import is_provisional
from tests.support.sources import write_files

SAMPLES = Path(__file__).parents[2] / "samples/skills-v1"
PROVISIONAL = (SAMPLES / "on-probation/SKILL.md").read_text("utf-8")
GRADUATED = (SAMPLES / "stings/SKILL.md").read_text("utf-8")
UNMARKED = PROVISIONAL.replace("lifecycle: provisional", "lifecycle: graduated")
NO_BANNER = PROVISIONAL.replace("PROVISIONAL SKILL", "")


@pytest.mark.parametrize("place", ["raw_data/a/SKILL.md", ".agents/a/skill.md", "SKILL.md"])
@pytest.mark.parametrize("command", [("push", "shelf"), ("pack", "--out", "shelf")])
def test_a_cartridge_that_holds_a_provisional_skill_is_refused(bench, keeper, place, command):
    write_files(keeper, {place: PROVISIONAL})

    said = bench.run(command[0], keeper, *command[1:], "--force", exit_code=2).stderr
    assert f"{keeper / place}: this is a provisional skill" in said and "skill graduate" in said
    assert not Path("shelf").exists()


def test_other_skills_and_odd_files_do_not_stop_a_push(bench, keeper):
    outside = write_files(bench.folder / "outside", {"SKILL.md": PROVISIONAL})
    files = {"raw_data/a/SKILL.md": GRADUATED, "b/SKILL.md": b"\xff\0", "c/SKILL.md/d": ""}
    write_files(keeper, files)
    (keeper / "linked").symlink_to(outside)
    os.mkfifo(keeper / "SKILL.md")

    bench.run("push", keeper, "shelf", "--sources")
    bench.run("pull", "shelf", "got")
    assert Path("got/raw_data/a/SKILL.md").read_text("utf-8") == GRADUATED


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (NO_BANNER.replace("\n", "\r\n").encode("utf-8-sig"), True),
        (NO_BANNER.encode("utf-16"), True),
        (NO_BANNER.replace("name: ", "name: [").encode(), True),
        (NO_BANNER.replace("\n---\n", "\n").encode(), True),
        (UNMARKED.encode(), True),
        (UNMARKED.replace("PROVISIONAL SKILL", "").encode(), True),
        (PROVISIONAL.partition("\n---\n")[2].encode(), True),
        (b"---\n{name: a, 'lifecycle': Provisional}\n---\n", True),
        (GRADUATED.encode(), False),
        (b"---\nname: a\nlifecycle: graduated\n---\n", False),
        (b"---\ndescription: |\n  lifecycle: provisional\n---\nlifecycle: provisional\n", False),
        (b"", False),
    ],
    ids=range(12),
)
def test_any_one_sign_makes_a_skill_provisional(data, expected):
    assert is_provisional("SKILL.md", data) is expected
