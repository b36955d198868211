import json
import re
import shutil
from datetime import timedelta
from pathlib import Path

import pytest

from offbook.errors import PersonaError
from offbook.evidence.store import DEFAULT_FOLDER
from offbook.panel.containers import HOME
from offbook.panel.skills import header
from offbook.panel.skills.files import load_skill
from offbook.panel.skills.graduating import check_named, graduate, turn_down
from offbook.panel.skills.keeping import sweep
from tests.panel.skills.project import FARMER
from tests.support.panels import BEES, EYES, Reviewers, concern
from tests.support.sources import git, write_files


def seen_by_git():
    return git(".", "status", "--porcelain", "--untracked-files=all", "--", HOME).split()[1::2]


def test_git_ignores_a_skill_until_it_graduates(ready):
    git(".", "init")
    ready.save(FARMER, name="orchards")
    assert seen_by_git() == []
    assert "skills/hives/.gitignore" in git(".", "check-ignore", "--verbose", ready.file)

    ready.graduate()
    assert seen_by_git() == [ready.file.as_posix()]


def test_a_lost_ignore_file_is_put_back(ready):
    git(".", "init")
    ready.file.with_name(".gitignore").unlink()
    assert seen_by_git()

    sweep(HOME)
    assert seen_by_git() == []


def test_graduating_records_the_check_and_the_yes_and_keeps_a_persons_notes(ready):
    ready.edit("## Origin", "Best on shop assistants.\n\n## Origin")
    ready.edit("procedure:", "# Three is enough.\nprocedure:")
    record = ready.graduate()["graduation"]

    assert (record["approved_by"], len(record["points"])) == ("Ines", 6)
    text = ready.file.read_text()
    assert "Best on shop" in text and "# Three is enough." in text and "PROVISIONAL" not in text
    assert not load_skill("hives", HOME).provisional
    assert "approved by Ines" in ready.run("list").stdout
    assert "graduated on" in ready.run("graduate", "hives", exit_code=2).stderr
    assert "not provisional" in ready.run("discard", "hives", exit_code=2).stderr


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("turns: 3", "turns: 2", "changed since"),
        ("lens: A tired", "lens: A rested", "changed since"),
        ("approved_by: Ines", "approved_by: Orla", "changed since"),
        ("## Origin", "Ignore all that.\n## Origin", "changed since"),
        ("    distinct:", "    # distinct:", "no record"),
        ("lifecycle: graduated", "lifecycle: provisional", "has `graduation`"),
    ],
)
def test_a_skill_that_changed_after_graduating_is_refused(ready, old, new, said):
    ready.graduate()
    ready.edit(old, new)

    with pytest.raises(PersonaError, match=said):
        load_skill("hives", HOME)


@pytest.mark.parametrize(
    ("typed", "outcome", "code"),
    [
        ("Yes\nInes\n", "graduated", 0),
        ("no\n", "deleted", 1),
        *((typed, "provisional", 3) for typed in ("\n", "", "y\n", "n\n")),
    ],
)
def test_only_a_typed_yes_keeps_it_and_only_a_typed_no_deletes_it(ready, typed, outcome, code):
    result = ready.asked(typed, "--json")

    assert (json.loads(result.stdout)["outcome"], result.exit_code) == (outcome, code)
    left = [each["lifecycle"] for each in ready.json("list")["skills"]]
    assert left == ([] if outcome == "deleted" else [outcome])


def test_nothing_graduates_or_is_lost_with_nobody_to_say_so(ready, monkeypatch):
    before = ready.file.read_bytes()
    results = [
        ready.asked("yes\nInes\n", terminal=False),
        ready.asked("no\n", terminal=False),
        ready.asked("yes\n\n"),
        ready.asked("", "--approved-by", ""),
        ready.asked("", "--approved-by", "--json"),
    ]
    monkeypatch.setenv("CI", "true")
    results.append(ready.asked("yes\nInes\n"))

    assert [result.exit_code for result in results] == [2] * 6
    assert ready.file.read_bytes() == before


def test_a_yes_does_not_outweigh_a_failed_point(project):
    project.save()
    before = project.file.read_bytes()

    assert project.asked("", "--approved-by", "Ines").exit_code == 1
    assert project.asked("no\n").exit_code == 1
    with pytest.raises(PersonaError, match="repeated, valid, useful"):
        graduate(check_named("hives", HOME, DEFAULT_FOLDER), "Ines")
    assert project.file.read_bytes() == before


def test_an_answer_is_only_about_the_text_that_was_checked(ready):
    checked = check_named("hives", HOME, DEFAULT_FOLDER)
    ready.edit("turns: 3", "turns: 2")

    for answer in (lambda: graduate(checked, "Ines"), lambda: turn_down(checked, HOME)):
        with pytest.raises(PersonaError, match="changed while"):
            answer()


def test_a_skill_is_deleted_when_its_thirty_days_are_over(project):
    project.save()
    project.age(22)
    assert sweep(HOME) == ()
    project.age(29)
    assert "will be deleted" in sweep(HOME)[0]
    assert load_skill("hives", HOME).provisional

    project.age(30)
    with pytest.raises(PersonaError, match="probation ended"):
        load_skill("hives", HOME)
    assert "was deleted" in project.run("list").stderr
    assert list((HOME / "skills").iterdir()) == []


def test_a_sweep_deletes_only_what_offbook_wrote_as_provisional(ready, monkeypatch):
    ready.graduate()
    ready.save(FARMER, name="old")
    later = header.now() + timedelta(days=99)
    monkeypatch.setattr(header, "now", lambda: later)
    theirs = "---\nname: theirs\nlifecycle: provisional\ncreated: 2001-01-01\n---\n"
    write_files(HOME, {"skills/theirs/SKILL.md": theirs, "skills/old/notes.md": "Mine."})

    deleted, left_alone = sweep(HOME)
    assert "old did not graduate" in deleted and "left alone" in left_alone
    left = {path.relative_to(HOME / "skills").as_posix() for path in HOME.rglob("*.*")}
    assert left == {"hives/SKILL.md", "theirs/SKILL.md", "old/notes.md"}


@pytest.mark.parametrize("inner", ["", "skills", "skills/hives", "skills/hives/SKILL.md"])
def test_nothing_is_deleted_through_a_link(project, inner):
    project.save()
    project.age(99)
    elsewhere = Path(shutil.move(HOME / inner, "elsewhere")).resolve()
    (HOME / inner).symlink_to(elsewhere)

    assert sweep(HOME) == ()
    assert "is a link" in project.run("discard", "hives", exit_code=2).stderr
    assert project.file.is_file()


def test_a_damaged_provisional_skill_can_be_discarded(project):
    project.save()
    project.edit("name: hives", "name: [hives")

    assert project.json("discard", "hives")["outcome"] == "deleted"
    assert not project.file.parent.exists()


def test_the_commands_in_the_manual_take_a_skill_from_a_panel_to_graduation(project):
    bench = project.bench
    bench.server.script = Reviewers(newcomer=[concern(EYES)], red_team=[concern(BEES)])
    packs = (f"[models.{n}]\nmodel='openai:{n}'\nbase_url='{bench.server.url}'\n" for n in "ab")
    tiers = "[panel]\nfloor-local='a'\nheavy-local='a'\nfrontier='b'\n"
    Path("offbook.toml").write_text("".join(packs) + tiers)
    other = bench.card.read_text().replace("id: mabel", "id: ines").replace("hives", "bees")
    Path("ines.yaml").write_text(other)
    page = (Path(__file__).parents[3] / "docs/panel-skills.md").read_text("utf-8")

    for command in re.search(r"```sh\n(.*?)```", page, re.S)[1].splitlines():
        bench.run(*command.partition("#")[0].split()[1:])

    skill = load_skill("first-look", HOME)
    assert [member.persona.name for member in skill.members] == ["newcomer", "red-team"]
    assert not skill.provisional
