from pathlib import Path

import pytest

from offbook.panel.containers import HOME
from tests.panel.skills.project import (
    FARMER,
    INSPECTOR,
    LEAK,
    NURSE,
    REJECTED,
    a_target,
    found_by,
    sitting,
)
from tests.support.panels import a_review
from tests.support.sources import TOKEN, write_files


def test_a_skill_that_has_proved_itself_passes_all_six(ready):
    checked = ready.json("check", "hives")

    assert {each["point"]: each["passed"] for each in checked["points"]} == dict.fromkeys(
        ["complete", "repeated", "valid", "useful", "shareable", "distinct"], True
    )
    assert "6 of the 6" in ready.run("check", "hives").stdout


def test_a_skill_that_never_ran_has_shown_nothing(project):
    project.save()

    assert list(project.failing()) == ["repeated", "valid", "useful"]


@pytest.mark.parametrize(
    ("run", "failing"),
    [
        ({"target": a_target("mabel", content_hash="edited")}, ["repeated", "useful"]),
        ({"target": a_target("copy", content_hash="mabel")}, ["repeated", "useful"]),
        ({"target": a_target("as-text", paths=["mabel.yaml"])}, ["repeated", "useful"]),
        ({"skill": None}, ["repeated", "valid", "useful"]),
        ({"reviews": [sitting(FARMER)]}, ["repeated", "valid", "useful"]),
        ({"stance_check": LEAK}, ["valid", "useful"]),
        ({"reviews": [sitting(NURSE, status="incomplete")]}, ["valid"]),
        ({"findings": [found_by(NURSE, ruling=REJECTED)]}, ["useful"]),
        ({"findings": [found_by(NURSE, ruling=None)]}, ["useful"]),
        ({"findings": [found_by(NURSE, tier="R")]}, ["useful"]),
        ({"findings": [found_by(FARMER)]}, ["useful"]),
    ],
)
def test_a_run_counts_only_for_what_it_shows(project, run, failing):
    project.save()
    project.rerun(**run)

    assert list(project.failing()) == failing


def test_a_bad_run_counts_until_that_target_is_run_again(ready):
    ready.rerun(target=a_target("ines"), reviews=[sitting(NURSE, status="failed")])
    assert "panel-3" in ready.failing()["valid"]

    ready.rerun(target=a_target("ines"))
    assert ready.json("check", "hives")["passed"]


def test_a_leak_counts_until_stances_are_compared_again(ready):
    ready.rerun(stance_check=LEAK)
    ready.rerun(stance_check=None)
    assert "panel-3" in ready.failing()["valid"]

    ready.rerun(stance_check=LEAK.model_copy(update={"gap": 0, "leaks": False}))
    assert ready.json("check", "hives")["passed"]


def test_a_stand_in_is_named(project):
    project.save()
    project.rerun(seats=[a_review().seat.model_copy(update={"stand_in": True})])

    assert "stand-in" in project.graduate()["graduation"]["points"]["useful"]


@pytest.mark.parametrize(
    ("old", "new", "failing"),
    [
        ("description: ", "description: Bees. # ", ["complete"]),
        ("grounding: none", "grounding: gone.md", ["complete"]),
        ("grounding: none", "grounding: {lookups: {cartridge: gone}}", ["complete"]),
        ("name: nurse", "name: matron", ["complete"]),
        ("A tired night nurse", "A rested one", ["repeated", "valid", "useful"]),
        ("## Origin", f"## Origin\n{TOKEN}", ["shareable"]),
        ("grounding: none", "grounding: ../../../../x.md", ["complete", "shareable"]),
        ("grounding: none", "grounding: HERE/mabel.yaml", ["shareable"]),
        ("panel mabel.yaml", "panel /home/ines/mabel.yaml", ["shareable"]),
        ("openai:scripted", "hf:C:/models/tiny", ["shareable"]),
    ],
)
def test_an_edit_fails_the_point_that_it_breaks(ready, old, new, failing):
    ready.edit(old, new.replace("HERE", str(Path.cwd())))

    assert list(ready.failing()) == failing
    assert TOKEN not in ready.run("check", "hives", exit_code=1).output


def test_the_same_viewpoint_under_another_name_is_an_overlap(ready):
    ready.save(FARMER, name="orchards")
    assert ready.json("check", "hives")["passed"]

    reworded = NURSE.model_copy(update={"name": "matron", "lens": "A night nurse who is tired."})
    ready.save(reworded, INSPECTOR, name="wards")
    assert "overlaps wards" in ready.failing()["distinct"]


def test_sharing_only_half_of_its_personas_is_no_overlap(project):
    project.save(NURSE, FARMER)
    project.rerun(NURSE, FARMER)
    project.save(NURSE, INSPECTOR, name="wards")

    assert project.json("check", "hives")["passed"]


def test_the_same_description_is_an_overlap(project):
    said = "Finds unsafe medical advice in cards. Use it before every release"
    project.save(flags=["--description", f"{said}."])
    project.rerun()
    project.save(FARMER, name="other", flags=["--description", f"{said} of ours."])

    assert "descriptions" in project.failing()["distinct"]


def test_an_unreadable_skill_leaves_the_overlap_unknown(ready):
    write_files(HOME, {"skills/other/SKILL.md": "Notes."})

    assert "unknown" in ready.failing()["distinct"]
    listed = ready.json("list")
    assert [each["name"] for each in listed["skills"]] == ["hives"]
    assert "front matter" in listed["unusable"][0]["problem"]
