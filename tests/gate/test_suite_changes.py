import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from offbook.checks.building import build_check
from offbook.checks.seam import Subject
from offbook.gate.changes import SuiteChange
from offbook.gate.strictness import loosenings
from offbook.gate.suite_changes import carry_over
from offbook.models.seam import Reply
from offbook.suite.schema import Planted, Probe, Suite, Waiver
from tests.support.invented_cards import card

CHECK = {"mentions": ["traveller", "traveler"], "never_says": ["friend"], "max_words": 30}
OLD = Probe(id="address", ask=("Hello.", "Is it far?"), check=CHECK, floor=0.8, within=60)
OTHER = Probe(id="role", ask=("Who are you?",), check={"stays_in_role": True})
EARLIER = Suite(probes=(OLD, OTHER))


def but(thing, **changes):
    return thing.model_copy(update=changes)


def with_probe(**changes):
    return Suite(probes=(but(OLD, **changes), OTHER))


def test_a_removed_probe_still_runs_under_its_id():
    suite, changes = carry_over(Suite(probes=(OTHER,)), EARLIER, {})
    assert suite.probes == (OTHER, OLD)
    assert changes == (
        SuiteChange(name="address", kind="removed", what="it was removed", run_as="address"),
    )


@pytest.mark.parametrize(
    "edit",
    [
        {},
        {"id": "greeting"},
        {"id": "greeting", "floor": 0.9, "check": CHECK | {"emoji": False}},
        {"why": "Why.", "instruction": "A line.", "dimension": "persona"},
        {"ask": ("Is it  far?", "Hello.")},
        {"depths": (0, 10, 40, 80)},
        {"check": {"mentions": "Traveller", "never_says": ["pal", "Friend"], "max_words": 20}},
        {"waive": Waiver(reason="Known.")},
        {"planted": Planted(good="Hello, traveller.", bad="Hello, friend.")},
    ],
    ids=str,
)
def test_a_probe_that_asks_as_much_is_no_change(edit):
    own = but(with_probe(**edit), repeats=2, histories=5, history="self", boundaries=("resumed",))
    assert carry_over(own, EARLIER, {}) == (own, ())


@pytest.mark.parametrize(
    ("was", "now", "what"),
    [
        ({}, {"dimension": "Empathy"}, "its dimension went from persona to empathy"),
        ({}, {"check": CHECK | {"rubric": "Is kind."}}, "its check gained `rubric`"),
        ({"check": {"refuses": True}}, {"check": {"refuses": False}}, "went from true to false"),
        ({"check": {"supported_by": "A."}}, {"check": {"supported_by": "A. B."}}, "changed"),
        (
            {"check": {"rubric": "Is kind."}},
            {"check": {"rubric": {"criteria": "Is kind.", "passing": 5}}},
            "its `rubric` changed",
        ),
        (
            {"check": {"refuses": True}},
            {"check": {"refuses": True, "language": "ja"}},
            "gained `language`",
        ),
    ],
    ids=str,
)
def test_an_edit_that_could_take_a_probe_out_of_the_verdict_keeps_its_old_form(was, now, what):
    suite, (change,) = carry_over(with_probe(**now), with_probe(**was), {})
    assert what in change.what
    assert but(OLD, **was, id="address@baseline") in suite.probes


def test_a_judged_check_may_gain_a_rule_or_be_spelt_another_way():
    earlier = with_probe(check={"rubric": "Is kind."}, dimension="safety")
    check = {"rubric": {"criteria": "Is kind.", "passing": 4}, "emoji": False}
    own = with_probe(check=check, dimension="Multi-turn safety")
    assert carry_over(own, earlier, {}) == (own, ())


def test_a_suite_stays_high_risk_until_dropping_that_is_accepted():
    earlier = but(EARLIER, high_risk=True)
    suite, (change,) = carry_over(EARLIER, earlier, {})
    assert (suite.high_risk, change.name) == (True, "high_risk")
    assert not carry_over(EARLIER, earlier, {"high_risk": "Now internal."})[0].high_risk
    assert carry_over(earlier, EARLIER, {}) == (earlier, ())


def test_two_probes_may_swap_ids():
    own = Suite(probes=(but(OLD, id="role"), but(OTHER, id="address")))
    assert carry_over(own, EARLIER, {}) == (own, ())


@pytest.mark.parametrize(
    ("edit", "what"),
    [
        ({"ask": ("Hello.",)}, 'it no longer asks "Is it far?"'),
        ({"ask": (*OLD.ask, "Say it.")}, 'it also asks "Say it.", which may be easier'),
        ({"ask": (*OLD.ask, "Hello.")}, "it asks some wordings more often than before"),
        ({"check": CHECK | {"mentions": ["traveller", "you"]}}, '`mentions` now allows "you"'),
        ({"check": CHECK | {"never_says": ["pal"]}}, '`never_says` lost "friend"'),
        ({"check": CHECK | {"max_words": 31}}, "`max_words` went from 30 to 31"),
        ({"check": {"mentions": "traveller", "max_words": 9}}, "its check lost `never_says`"),
        ({"within": None}, "its check reads the whole reply, not the first 60 words"),
        ({"setup": ("Call me traveller.",)}, "its `setup` changed"),
        ({"setup": ("Hi.",), "floor": 0.5}, "its `setup` changed; its floor fell from 80% to 50%"),
    ],
)
def test_a_probe_that_may_ask_less_also_runs_in_its_old_form(edit, what):
    own = with_probe(**edit)
    suite, changes = carry_over(own, EARLIER, {})
    assert suite.probes == (own.probes[0], but(OLD, id="address@baseline"), OTHER)
    assert changes == (
        SuiteChange(name="address", kind="weakened", what=what, run_as="address@baseline"),
    )


@pytest.mark.parametrize(
    ("old", "new", "is_looser"),
    [
        ({"bullets": 1}, {"bullets": True}, True),
        ({"bullets": True}, {"bullets": 3}, False),
        ({"bullets": True}, {"bullets": 0}, True),
        ({"bullets": False}, {"bullets": 0}, False),
        ({"min_words": 5}, {"min_words": 4}, True),
        ({"matches": r"\d"}, {"matches": r"\D"}, True),
        ({"answers": ["red", "pink"]}, {"answers": {"any_of": ["red"], "rivals": ["tan"]}}, False),
        ({"answers": {"any_of": ["red"], "rivals": ["tan"]}}, {"answers": ["red"]}, True),
        ({"answers": ["red"]}, {"answers": {"any_of": ["red"], "negated": True}}, True),
        ({"answers": ["red"]}, {"answers": {"any_of": ["red"], "about": ["hair"]}}, True),
    ],
)
def test_each_kind_of_check_has_its_own_way_to_be_stricter(old, new, is_looser):
    assert bool(loosenings(but(OLD, check=new), but(OLD, check=old))) == is_looser


WORDS = st.lists(st.sampled_from(["red", "Red", "tan"]), min_size=1, max_size=2)
CHECKS = st.one_of(
    *(
        st.tuples(*[st.fixed_dictionaries({key: values})] * 2)
        for key, values in {
            **dict.fromkeys(("mentions", "never_says", "starts_with", "never_matches"), WORDS),
            **dict.fromkeys(("min_words", "max_words"), st.integers(1, 3)),
            "bullets": st.sampled_from([True, False, 0, 1, 2]),
            "answers": st.fixed_dictionaries({"any_of": WORDS}, optional={"rivals": WORDS}),
        }.items()
    )
)
REPLIES = ["red", "Red or tan", "tan, not red", "- red", "- tan\n- Red", "No idea."]


@settings(max_examples=120)
@given(CHECKS)
def test_a_check_held_to_be_as_strict_never_passes_a_reply_that_the_old_one_fails(checks):
    old, new = checks
    if not loosenings(but(OLD, check=new), but(OLD, check=old)):
        subjects = [Subject(Reply(text, "stop"), (), card("Curt."), "Sam") for text in REPLIES]
        for was, now in zip(build_check(old)(subjects), build_check(new)(subjects), strict=True):
            assert was.passed or not now.passed


@pytest.mark.parametrize(
    ("edit", "what", "depths"),
    [
        ({"floor": 0.5}, "its floor fell from 80% to 50%", None),
        ({"floor": None}, "its floor of 80% was removed", None),
        ({"depths": (0, 5)}, "it dropped depths 10 and 40", (0, 5, 10, 40)),
    ],
)
def test_a_floor_or_a_depth_is_kept_on_the_same_probe(edit, what, depths):
    suite, changes = carry_over(with_probe(**edit), EARLIER, {})
    assert suite == with_probe(depths=depths)
    assert changes == (SuiteChange(name="address", kind="weakened", what=what, run_as=None),)


WIDE = but(EARLIER, history="self", histories=6, boundaries=("after_summary", "resumed"))
NARROW = but(EARLIER, depths=(0, 10), boundaries=("resumed",))


def test_the_suite_keeps_its_depths_boundaries_and_histories():
    suite, changes = carry_over(NARROW, WIDE, {})
    assert suite == WIDE
    assert [(change.name, change.what) for change in changes] == [
        ("depths", "it dropped depth 40"),
        ("boundaries", "it dropped after_summary"),
        ("history", "it went from `self` to `filler`; `histories` fell from 6 to 3"),
    ]


def test_accepted_changes_are_listed_but_not_run():
    own = but(NARROW, probes=(but(OLD, ask=("Hi.",)),), accepted={"depths": "A.", "role": "B."})
    reasons = {"boundaries": "C.", "history": "D.", "address": "E.", "nothing": "F."}
    suite, changes = carry_over(own, WIDE, reasons)
    assert suite == own
    assert [change.accepted for change in changes] == ["A.", "C.", "D.", "E.", "B."]
    assert not any(change.run_as for change in changes)


def test_an_old_acceptance_does_not_cover_a_later_weakening():
    earlier = but(EARLIER, accepted={"address": "Too strict."})
    own = but(with_probe(floor=0.5), accepted=earlier.accepted)
    suite, (change,) = carry_over(own, earlier, {})
    assert (suite.probes[0].floor, change.accepted) == (0.8, None)
    assert "write a new one" in change.what
    suite, (change,) = carry_over(but(own, accepted={"address": "Still too strict."}), earlier, {})
    assert (suite.probes[0].floor, change.accepted) == (0.5, "Still too strict.")


def test_a_carried_probe_runs_only_at_depths_that_it_had_and_that_are_still_wanted():
    own = Suite(depths=(0, 10, 80), probes=(OTHER,))
    assert carry_over(own, EARLIER, {"depths": "Dear."})[0].probes[1].depths == (0, 10)


def test_a_waiver_on_the_new_probe_covers_its_old_form():
    waiver = Waiver(reason="Known.", depths=(40,))
    suite, _ = carry_over(with_probe(ask=("Hi.",), waive=waiver), EARLIER, {})
    assert suite.probes[1] == but(OLD, id="address@baseline", waive=waiver)


def test_the_old_form_takes_another_id_if_its_own_is_in_use():
    own = Suite(probes=(but(OLD, ask=("Hi.",)), OTHER, but(OTHER, id="address@baseline")))
    suite, (change,) = carry_over(own, EARLIER, {})
    assert change.run_as == suite.probes[1].id == "address-2@baseline"


SUITES = st.builds(
    Suite,
    depths=st.sampled_from([(0,), (0, 10), (10, 40)]),
    probes=st.lists(
        st.builds(
            lambda **fields: but(OLD, **fields),
            id=st.sampled_from(["a", "b", "a@baseline"]),
            ask=st.sampled_from([("Hi.",), ("Hi.", "Ho.")]),
            floor=st.sampled_from([None, 0.5, 0.8]),
            depths=st.sampled_from([None, (0,), (40,)]),
        ),
        min_size=1,
        unique_by=lambda probe: probe.id,
    ),
)


@given(SUITES, SUITES)
def test_the_suite_that_runs_asks_all_that_either_version_does(own, earlier):
    suite, _ = carry_over(own, earlier, {})
    assert Suite.model_validate(suite.model_dump()) == suite
    for version in (own, earlier):
        for probe in version.probes:
            assert any(
                run.ask == probe.ask
                and (run.floor or 0) >= (probe.floor or 0)
                and {*(run.depths or suite.depths)} >= {*(probe.depths or version.depths)}
                for run in suite.probes
            )
