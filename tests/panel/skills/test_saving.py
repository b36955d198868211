import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from offbook.errors import PersonaError
from offbook.panel.containers import HOME, persona_text, starter
from offbook.panel.grounding import Library
from offbook.panel.results import Procedure
from offbook.panel.skills.document import parse_skill, provisional_text
from offbook.panel.skills.files import load_skill, path_for, read_skill
from offbook.panel.skills.synthesis import synthesize
from offbook.report.panels.skills import skill_body
from tests.panel.skills.project import (
    FARMER,
    INSPECTOR,
    LEAK,
    NURSE,
    REJECTED,
    a_persona,
    a_target,
    found_by,
    sitting,
)
from tests.support.panels import a_panel, a_review
from tests.support.sources import TOKEN, write_files

SAMPLES = Path(__file__).parents[2] / "samples"


def test_a_skill_keeps_the_procedure_and_the_personas_that_were_first_to_a_finding(project):
    last, idle = starter("last-reader").persona, starter("newcomer").persona
    procedure = Procedure(turns=1, synthesize=0, patience=5, budget=40, stance_check=False)
    findings = [found_by(NURSE, FARMER), found_by(INSPECTOR, ruling=REJECTED), found_by(last)]
    project.save(idle, NURSE, FARMER, INSPECTOR, last, findings=findings, procedure=procedure)

    skill = load_skill("hives", HOME)
    assert [member.persona for member in skill.members] == [NURSE]
    assert (skill.name, skill.procedure, skill.provisional) == ("hives", procedure, True)
    assert "\nlifecycle: provisional\n" in project.file.read_text()
    assert read_skill(project.file).body.lstrip().startswith("> **PROVISIONAL SKILL.**")
    assert load_skill(str(project.file), HOME) == load_skill(str(project.file.parent), HOME)


def test_it_is_saved_from_the_run_that_is_named(project):
    project.store(NURSE)
    saved = project.save(FARMER, flags=["--from", "panel-1"])

    assert (saved["origin"]["run"], saved["personas"]) == ("panel-1", ["nurse"])


def test_its_source_action_has_no_secret_and_no_folder_of_this_machine(project, tmp_path):
    paths = [str(project.bench.card), "/home/ines/private/manual.md", "../ines/notes.md"]
    seat = a_review().seat.model_copy(update={"model": "hf:/home/ines/models/tiny"})
    target = a_target("text", kind="text", paths=paths).model_copy(update={"name": paths[2]})
    saved = project.save(target=target, seats=[seat], character_model=f"openai:{TOKEN}")

    assert saved["source_action"] == (
        "offbook panel mabel.yaml manual.md notes.md --floor-local hf:tiny "
        "--model 'openai:[REDACTED]' --seed 0"
    )
    text = project.file.read_text()
    assert not any(private in text for private in ("/ines", TOKEN, str(tmp_path)))


def test_grounding_still_resolves_from_the_skill_and_from_a_skill_of_that_skill(project):
    grounding = {"files": ["../docs/stings.md"], "lookups": {"cartridge": "../keeper"}}
    nurse = a_persona("nurse", "A nurse.", "Stings.", grounding=grounding)
    write_files(Path(), {"docs/stings.md": "Use ice.", "own/nurse.yaml": persona_text(nurse)})
    project.store(nurse, reviews=[sitting(nurse, origin="file")])

    assert "--persona FILE" in project.run("save", "hives", exit_code=2).stderr
    project.run("save", "hives", "--persona", "own/nurse.yaml")
    shutil.rmtree("own")
    project.save(load_skill("hives", HOME).members[0].persona, name="again", skill="hives")
    for name in ("hives", "again"):
        (member,) = load_skill(name, HOME).members
        assert [reading.text for reading in member.readings] == ["Use ice."]
        assert member.persona.grounding.lookups.cartridge == "../../../keeper"


def test_a_starter_in_a_skill_still_needs_no_search_hook(project):
    project.save(starter("domain-expert").persona)

    assert Library().searches_of(load_skill("hives", HOME).members[0]) == []


def test_two_personas_of_one_name_are_both_kept(project):
    twin = FARMER.model_copy(update={"name": "nurse"})
    reviews = [sitting(NURSE), sitting(twin).model_copy(update={"reviewer": "farmer"})]

    assert project.save(NURSE, FARMER, reviews=reviews)["personas"] == ["nurse", "nurse-2"]


@pytest.mark.parametrize(
    ("arguments", "panel", "said"),
    [
        *(([name], {}, "single hyphens") for name in ("Hives", "../x", "a--b", "a-", "a" * 65)),
        (["hives", "--description", " "], {}, "from 1 to 1,024"),
        (["hives", "--description", "x" * 1025], {}, "from 1 to 1,024"),
        (["hives"], {"stance_check": LEAK}, "is invalid"),
        (["hives"], {"findings": [found_by(NURSE, ruling=REJECTED)]}, "nothing to save"),
    ],
)
def test_what_cannot_be_saved_leaves_nothing_behind(project, arguments, panel, said):
    project.store(**panel)

    assert said in project.run("save", *arguments, exit_code=2).stderr
    assert not HOME.exists()


def test_a_skill_is_never_overwritten(project):
    project.save()
    before = project.file.read_bytes()
    project.store(FARMER)

    assert "skill discard hives" in project.run("save", "hives", exit_code=2).stderr
    assert project.file.read_bytes() == before


_AWKWARD = ["---", "\n", "\r", "```", "<b>", "[a](b)", "# ", "lifecycle: graduated", "\x1b", "\x85"]
_TEXTS = st.lists(st.sampled_from(_AWKWARD) | st.text(max_size=5), max_size=8).map("".join)


@settings(max_examples=20, derandomize=True, deadline=None)
@given(_TEXTS)
def test_whatever_a_model_wrote_reads_back_and_stays_text(text):
    persona = a_persona("nurse", f"a{text}z", f"a{text}z")
    target = a_target("mabel").model_copy(update={"name": f"a{text}z"})
    panel = a_panel(reviews=[sitting(persona)], findings=[found_by(persona)], target=target)
    header = synthesize("hives", panel, HOME)
    skill = parse_skill(provisional_text(header, skill_body(header)), path_for("hives", HOME))

    assert skill.header == header and header.personas == (persona,)
    page = MarkdownIt().render(skill.body)
    assert (page.count("<h"), page.count("<pre>")) == (5, 3)
    assert not any(live in page for live in ("<b>", "<a ", "\x1b"))


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("> **PROVISIONAL SKILL.**", "", r"line \d+: .* banner is gone"),
        ("lifecycle: provisional", "lifecycle: graduated", "no record of the six-point check"),
        ("lifecycle: provisional", "lifecycle: done", "line 5: `lifecycle` is .*'graduated'"),
        ("version: 1\nname: hives", "version: 2\nname: hives", "upgrade Offbook"),
        ("name: hives", "name: bees", "its folder is .hives"),
        ("name: hives", "name: My Hives", "line 3: `name` .* single hyphens"),
        ("description:", "descripton:", "line 4: .* Write `description`"),
        ('created: "', 'created: "last ', "`created` .* Write a time"),
        ("turns: 3", "turns: -1", "`procedure.turns`"),
        ("patience:", "patiense:", "Write `patience`"),
        ("tier: floor-local", "tier: cheap", r"persona 1, line \d+, slot `tier`"),
        ("output: review", "output: verdict", "persona 1, slot `output`"),
        ("name: nurse", "name: last-reader", "persona 1: .* is taken"),
        ("grounding: none", "grounding: gone.md", "slot `grounding`: .*gone.md"),
        ("name: hives", "name: [hives", "not valid YAML"),
        ("---\nversion", "version", "line 1: .* front matter"),
    ],
)
def test_a_bad_edit_is_refused_with_its_file_its_place_and_a_fix(project, old, new, said):
    project.save()
    project.edit(old, new)

    with pytest.raises(PersonaError, match=f"SKILL.md.*{said}"):
        load_skill("hives", HOME)


def test_an_unknown_name_gets_the_nearest(project):
    project.save()

    with pytest.raises(PersonaError, match="Did you mean 'hives'"):
        load_skill("hive", HOME)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("---\n", "--- \n").rstrip(),
    ],
)
def test_the_first_version_of_the_format_still_opens_however_it_is_saved(tmp_path, saved):
    for name in ("on-probation", "stings"):
        text = (SAMPLES / "skills-v1" / name / "SKILL.md").read_text("utf-8")
        write_files(tmp_path, {f"skills/{name}/SKILL.md": saved(text)})

    skill = load_skill("stings", tmp_path)
    assert [member.persona for member in skill.members] == [NURSE]
    assert not skill.provisional
    assert read_skill(path_for("on-probation", tmp_path)).header.personas == (FARMER,)
