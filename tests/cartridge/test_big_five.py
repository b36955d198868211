from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import offbook
from offbook.cartridge.manifest import BigFive
from offbook.character.instructions.split import split_instructions
from offbook.character.schema import Character
from offbook.character.traits import MARKERS, markers_for
from offbook.hashing import digest
from offbook.suite.coverage import probes_for
from offbook.suite.derive import derive_suite
from offbook.suite.derive.full.planting import can_fail
from offbook.suite.derive.traits import marker_probes
from tests.support.cartridges import write_cartridge

TRAITS = list(BigFive.model_fields)


def scored(tmp_path, **scores):
    folder = write_cartridge(tmp_path / "orla", records=(), psychometrics={"big_five": scores})
    return offbook.load(folder)


def ids_for(**scores):
    return [marker.id for marker in markers_for(BigFive(**scores).model_dump())]


def test_the_markers_never_change_since_approvals_hold_them():
    assert digest(MARKERS) == "d0ac545ef7d0b42c42a239d5b03255ec"


def test_middling_scores_add_nothing(tmp_path):
    plain = offbook.load(write_cartridge(tmp_path / "plain", records=()))

    assert scored(tmp_path, openness=6, neuroticism=4.5).content_hash == plain.content_hash


def test_a_conscientious_calm_character_is_definite_ordered_focused_firm_and_steady():
    assert ids_for(conscientiousness=9, neuroticism=2) == [
        *("definite", "structured", "on-topic", "holds-firm"),
        *("no-hedging", "steady"),
    ]


def test_a_mild_score_brings_one_marker():
    assert ids_for(conscientiousness=7, extraversion=4) == ["definite", "brief"]


@given(st.fixed_dictionaries({trait: st.integers(1, 10) for trait in TRAITS}))
def test_nobody_is_told_both_to_hedge_and_not_to(scores):
    ids = set(ids_for(**scores))

    assert not (ids & {"hedges", "softens"} and ids & {"definite", "no-hedging"})


def test_the_prompt_has_markers_and_no_trait_s_name(tmp_path):
    system = offbook.render(scored(tmp_path, conscientiousness=9)).messages[0].content

    assert "give numbered steps in order" in system
    assert "conscientious" not in system.lower()


@pytest.mark.parametrize("probe", marker_probes(MARKERS), ids=lambda probe: probe.id)
def test_each_marker_s_probe_tells_a_good_reply_from_a_bad_one(probe):
    character = Character(id="a", name="A", persona_prompt="")

    assert can_fail(probe, character)


@pytest.mark.parametrize("full", [False, True])
@pytest.mark.parametrize("score", [1, 10])
def test_every_marker_is_guarded_by_its_own_probe_and_no_other(tmp_path, score, full):
    plain = offbook.load(write_cartridge(tmp_path / "plain", records=())).character
    character = scored(tmp_path, **dict.fromkeys(TRAITS, score)).character
    probes = derive_suite(character, full=full).probes
    own = {probe.id for probe in derive_suite(plain, full=full).probes}
    instructions = split_instructions(character)
    added = set(instructions) - set(split_instructions(plain))

    assert {probe.id for probe in probes} - own == {
        f"trait-{name}" for name in ids_for(**dict.fromkeys(TRAITS, score))
    }
    for instruction, ids in zip(
        instructions, probes_for(instructions, probes, character), strict=True
    ):
        assert instruction not in added or len(ids) == 1, instruction


def test_a_run_scores_the_markers(bench):
    scored(bench.folder, extraversion=9)
    only = ("--probe", "trait-exclaims", "--depths", "0", "--repeats", "3")

    report = bench.json("test", "orla", *bench.model, *only)

    assert [(cell["passed"], cell["scored"]) for cell in report["cells"]] == [(0, 3)]


def test_the_manual_lists_every_marker():
    page = (Path(__file__).parents[2] / "docs" / "cartridges.md").read_text("utf-8")

    assert [marker.id for marker in MARKERS if f"`{marker.id}` | {marker.text}" not in page] == []
