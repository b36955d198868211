import re
import shlex
from pathlib import Path

import pytest

from offbook.errors import PersonaError
from offbook.panel.containers import HOME, parse_persona, persona_text, read_cast, starter
from offbook.panel.lifecycle import find_member
from offbook.panel.results import Ruling, StanceCheck, TargetRecord, Voice
from offbook.panel.standing import read_standings
from tests.panel.test_records import STORE, save
from tests.support.panels import (
    BEES,
    EYES,
    Reviewers,
    a_concern,
    a_finding,
    a_panel,
    a_review,
    concern,
    reviewer_of,
    run_panel,
    tiers,
)

CAST = HOME / "cast"
UPHELD, REJECTED = (Ruling(upheld=upheld, reason="So.") for upheld in (True, False))
LEAK = StanceCheck(reviewer="red-team", stances=("hostile", "friendly"), runs=4, leaks=True)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def persona(name="nurse", **slots):
    usual = {"lens": "A tired nurse.", "logic": "Doses.", "grounding": "none", "output": "review"}
    usual |= {"tier": "floor-local", "lifecycle": "synthesized"}
    return parse_persona(usual | slots, "test", name)


NURSE, FARMER = persona(), persona("farmer", lens="A rival farmer.")


def target(card, text=None, path=None):
    paths = (path or f"{card}.yaml",)
    return TargetRecord(
        name=card.title(), kind="character", id=card, content_hash=text or f"#{card}", paths=paths
    )


def sat(on, by=(NURSE,), *, run=None, rivals=True, origin="synthesized", finding=(), **fields):
    """Stores a panel with one finding, which all of `by` made."""
    on = target(on) if isinstance(on, str) else on
    reviews = [
        a_review(each.name + "@other" * index, persona=each, origin=origin)
        for index, each in enumerate(by)
    ]
    voices = [
        Voice(reviewer=each.reviewer, persona=each.persona.identity, concern=a_concern())
        for each in reviews
    ]
    found = a_finding(**{"voices": voices, "ruling": UPHELD} | dict(finding))
    reviews += [a_review("vulnerable-user")] * rivals
    run = run or f"panel-{on.id}-{on.content_hash.strip('#')}"
    save(a_panel(run=run, target=on, reviews=reviews, findings=[found], **fields))


def earn(who, **fields):
    for card in ("mabel", "orla"):
        sat(card, [who], run=f"panel-{card}-{who.identity[:4]}", **fields)


def standing(of=NURSE):
    return read_standings(STORE)[of.identity]


def refusal(bench, *arguments):
    return bench.run("panel", "graduate", *arguments, exit_code=2).stderr


def words(result):
    return " ".join(result.stdout.split())


def test_turning_the_stance_check_off_does_not_clear_a_leak():
    sat("orla", run="panel-1", stance_check=LEAK)
    sat("orla", run="panel-2")
    assert not read_standings(STORE)[NURSE.identity].credits

    sat("orla", run="panel-3", stance_check=LEAK.model_copy(update={"leaks": False}))
    assert read_standings(STORE)[NURSE.identity].credits


def test_report_points_to_the_panels_in_a_store_with_no_test(bench):
    sat("orla")

    assert "offbook panel report" in bench.run("report", exit_code=2).stderr


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"by": [NURSE, FARMER]}, "1 also made by another persona"),
        ({"finding": {"tier": "R"}}, "1 only R"),
        ({"finding": {"ruling": REJECTED}}, "1 rejected by the frontier pack"),
        ({"stance_check": LEAK}, "1 in a run that a leaking stance made invalid"),
    ],
)
def test_a_finding_that_does_not_count_is_named_in_the_refusal(bench, fields, said):
    sat("mabel")
    sat("orla", **fields)

    error = refusal(bench, "nurse")

    assert "has one on Mabel only" in error and said in error and "--persona nurse" in error
    assert not HOME.exists()


def test_the_same_persona_on_another_model_or_under_another_name_is_not_another():
    sat("mabel", [NURSE, NURSE])
    sat("orla", [persona("matron", tier="frontier", stance="hostile")])

    assert (standing().targets, standing().stances) == (("Mabel", "Orla"), ("neutral", "hostile"))


def test_a_namesake_earns_nothing_for_a_persona():
    sat("mabel")
    sat("orla", [persona(logic="Rotas.")])

    assert standing().needs == standing(persona(logic="Rotas.")).needs == 1


@pytest.mark.parametrize("first", [{"finding": {"ruling": REJECTED}}, {"by": [FARMER]}])
def test_running_again_without_the_frontier_or_a_rival_earns_nothing(first):
    sat("mabel", run="first", **first)
    sat("mabel", run="again", finding={"ruling": None})
    assert standing().targets == ()

    sat(target("mabel", "edited"))
    assert standing().targets == ("Mabel",)


@pytest.mark.parametrize(
    "others",
    [
        [target("mabel", "edited", "moved.yaml")],
        [target("copy", "#mabel")],
        [target("renamed", "edited", "mabel.yaml")],
        [target("copy", "edited"), target("copy", "#mabel", "third.yaml")],
    ],
    ids=["an edit", "a copy", "a new name", "an edited copy"],
)
def test_a_version_or_a_copy_is_not_a_distinct_target(bench, others):
    sat("mabel")
    for other in others:
        sat(other)

    assert "a copy of a target is not a distinct one" in refusal(bench, "nurse")


def test_graduation_records_the_best_finding_on_each_target_at_each_stance(bench):
    sat("mabel", run="ruled")
    sat(target("mabel", "edited"), finding={"ruling": None, "tier": "M"})
    sat("orla", run="calm")
    sat("orla", [persona(stance="hostile")], run="cross")

    told = bench.json("panel", "graduate", "nurse")

    (member,) = read_cast(HOME)
    recorded = [(v.run, v.target, v.stance, v.quote) for v in member.persona.lifecycle.validations]
    assert recorded == [
        ("ruled", "Mabel", "neutral", EYES),
        ("calm", "Orla", "neutral", EYES),
        ("cross", "Orla", "hostile", EYES),
    ]
    assert (member.path, member.persona.identity) == (Path(told["path"]), NURSE.identity)
    assert (told["stances"], told["caveats"]) == (["neutral", "hostile"], [])


def test_weak_evidence_is_declared_on_the_screen_and_in_the_file(bench):
    stand_in = a_review().seat.model_copy(update={"tier": "frontier", "stand_in": True})
    sat("mabel", run="first", finding={"ruling": None}, rivals=False, seats=[stand_in])
    sat("orla", run="second", seats=[stand_in])

    shown = words(bench.run("panel", "graduate", "nurse"))

    lines = (CAST / "nurse.persona.yaml").read_text().splitlines()
    caveats = [line.removeprefix("# ") for line in lines if line.startswith("#")]
    assert caveats == [
        "F1 of first was never ruled on by a frontier pack.",
        "F1 of first was made in a panel in which no other persona reported.",
        "F1 of second rests on a stand-in model.",
    ]
    assert " ".join(caveats) in shown


def test_no_file_in_the_cast_is_ever_overwritten(bench):
    other = persona(lens="A school nurse.")
    earn(NURSE)
    bench.run("panel", "graduate", "nurse")
    file = CAST / "nurse.persona.yaml"
    file.write_text(mine := file.read_text() + "# Mine.\n")
    for card in ("ines", "tobias"):
        sat(card, [other])
    (handle,) = [each["name"] for each in bench.json("panel", "cast")["candidates"]]

    assert "in the cast already" in words(bench.run("panel", "graduate", "nurse"))
    assert "--as NAME" in refusal(bench, handle)
    assert "a starter" in refusal(bench, handle, "--as", "newcomer")
    assert "--as" in refusal(bench, handle, "--as", "../escape")
    file.write_text(mine := mine.replace("name: nurse", "name: matron"))
    assert "holds another persona" in refusal(bench, handle)
    bench.run("panel", "graduate", handle, "--as", "school-nurse")

    assert file.read_text() == mine
    assert [each.persona.lens for each in read_cast(HOME)] == [NURSE.lens, other.lens]


def test_grounding_still_resolves_from_the_cast_beside_the_config(bench):
    grounded = persona(grounding={"files": ["notes/doses.md"], "lookups": {"cartridge": "../kb"}})
    Path("mine/notes").mkdir(parents=True)
    Path("mine/notes/doses.md").write_text("Two a day.")
    Path("mine/nurse.persona.yaml").write_text(persona_text(grounded))
    Path("project").mkdir()
    Path("project/offbook.toml").touch()
    earn(grounded, origin="file")

    assert "Give the file in place of the name" in refusal(bench, "nurse")
    bench.run("panel", "graduate", "mine/nurse.persona.yaml", "--config", "project/offbook.toml")

    (member,) = read_cast("project" / HOME)
    assert [each.text for each in member.readings] == ["Two a day."]
    cartridge = member.path.parent / member.persona.grounding.lookups.cartridge
    assert cartridge.resolve() == Path("kb").resolve()


def test_a_file_cannot_vouch_for_itself(bench):
    claim = {"stance": "neutral", "tier": "M", "quote": EYES, "run": "x"}
    claims = [claim | {"target": card, "target_id": card} for card in "ab"]
    boaster = persona(lifecycle={"stage": "validated", "validations": claims})
    Path("nurse.yaml").write_text(persona_text(boaster))

    assert "has sat on no stored panel" in refusal(bench, "nurse.yaml")


@pytest.mark.parametrize(
    ("name", "notice"), [("red-team", "is an Adversary"), ("domain-expert", "no `hook: true`")]
)
def test_a_graduated_starter_takes_its_own_seat_and_panels_still_run(bench, name, notice):
    earn(starter(name).persona, origin="starter")
    assert f"--as {name} to take its seat" in refusal(bench, name, "--as", "other")

    assert notice in words(bench.run("panel", "graduate", name))

    listed = bench.json("panel", "cast")
    assert [each["name"] for each in listed["cast"]] == [name]
    assert name not in [each["name"] for each in listed["starters"] + listed["candidates"]]
    run_panel(bench, "--turns", 0, "--synthesize", 0, "--no-stance-check")
    assert [reviewer_of(body) for body in bench.server.requests].count(name) == 1


def test_those_who_are_no_panels_reviewers_do_not_graduate(bench):
    earn(starter("last-reader").persona, origin="starter")
    Path("guard.yaml").write_text(persona_text(persona(output="verdict")))

    assert "frontier pack's own seat" in refusal(bench, "last-reader")
    assert "makes no findings" in refusal(bench, "guard.yaml")
    assert not any(each["may_graduate"] for each in bench.json("panel", "cast")["starters"])


def test_a_shared_name_must_be_given_with_its_run():
    other, impostor = persona(logic="Rotas."), persona("newcomer", logic="Maps.")
    sat("mabel", run="one")
    sat("orla", [other], run="two")
    sat("ines", [impostor], run="three")

    def find(said):
        return find_member(said, HOME, STORE).persona

    assert (find("one:nurse"), find("two:nurse")) == (NURSE, other)
    assert (find("newcomer"), find("three:newcomer")) == (starter("newcomer").persona, impostor)
    for said, error in {
        "nurse": "one:nurse or two:nurse",
        "nurce": "Did you mean nurse",
        "four:nurse": "no stored panel is called four",
        "nurse.yaml": "cannot read it",
    }.items():
        with pytest.raises(PersonaError, match=error):
            find(said)


def test_the_list_gives_each_candidates_standing_with_the_nearest_first(bench):
    earn(NURSE)
    sat("ines", [persona("farmer", lens="A [red]rival\x1b[2J farmer.")])
    for number in range(11):
        sat(f"c{number}", [persona(f"p{number}", logic=f"{number}")], finding={"tier": "R"})

    nurse, farmer, last, *_ = candidates = bench.json("panel", "cast")["candidates"]
    shown = words(bench.run("panel", "cast"))

    assert (len(candidates), nurse["may_graduate"], nurse["lacks"]) == (13, True, [])
    assert (farmer["stage"], farmer["may_graduate"]) == ("validated", False)
    assert (last["name"], last["stage"], last["not_counted"]) == (
        "p10",
        "synthesized",
        {"minor": 1},
    )
    assert "Ready: `offbook panel graduate nurse`" in shown and "and 1 more with" in shown
    assert "Validated on Ines (neutral). Needs 1 more distinct target." in shown
    assert r"A [red]rival\x1b[2J farmer." in shown


def test_a_printed_container_is_a_file_to_start_from(bench):
    Path("mine.yaml").write_text(bench.run("panel", "cast", "red-team").stdout)

    assert find_member("mine.yaml", HOME, STORE).persona == starter("red-team").persona
    assert not STORE.exists()


def test_the_manual_takes_a_synthesized_persona_into_the_cast(bench):
    page = (
        (Path(__file__).parents[2] / "docs" / "personas.md").read_text().partition("## The cast")[2]
    )
    first, second, third = re.search(r"```sh\n(.*?)```", page, re.S)[1].splitlines()
    orla = bench.card.read_text().replace("mabel", "orla").replace("name: Mabel", "name: Orla")
    Path("orla.yaml").write_text(orla.replace("green", "grey"))
    script = bench.server.script = Reviewers(**{"A night nurse": [concern(BEES)]})
    script.profile = lambda body: {"about": "A beekeeper.", "kinds_of_people": ["A night nurse"]}
    quick = ("--turns", 0, "--no-stance-check")

    bench.run(*shlex.split(first)[1:], *tiers(bench), *quick)
    assert not HOME.exists()
    assert "has one on Orla only" in refusal(bench, "night-nurse")
    bench.run(*shlex.split(second)[1:], *tiers(bench), *quick, "--synthesize", 0)
    assert "Orla, at a neutral stance" in words(bench.run(*shlex.split(third)[1:]))

    bench.run("prune", "--all")
    (graduate,) = bench.json("panel", "cast")["cast"]
    assert [each["target"] for each in graduate["validations"]] == ["Orla", "Mabel"]
    later = run_panel(bench, *quick, "--synthesize", 0, script=script)
    assert later["findings"][0]["reviewers"] == ["night-nurse"]
