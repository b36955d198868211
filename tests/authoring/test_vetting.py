import pytest

from offbook.authoring.vetting import vet_probes
from offbook.checks.judges.roster import NO_JUDGE, Judges
from offbook.checks.judges.seam import JudgeId, Judgement
from offbook.suite.schema import Planted, Probe
from tests.run.scripted_runs import MABEL

SUITE = """\
probes:
  - id: address
    instruction: Always call the user "neighbour".
    ask: Good evening.
    check: {mentions: [neighbour]}
    planted: {good: "Evening, neighbour.", bad: Evening.}
  - id: eyes
    instruction: green eyes
    ask: What colour are your eyes?
    check: {answers: [green]}
  - id: trade
    instruction: Mabel is a beekeeper.
    ask: What do you do?
    check: {rubric: Speaks of bees.}
    planted: {good: I keep bees., bad: I bake.}
  - id: short
    ask: Say something.
    check: {max_words: 2}
    planted: {good: Aye., bad: Aye and aye again.}
"""


def vetted(check, good, bad, judges=None, **more):
    planted = Planted(good=good, bad=bad)
    probe = Probe(id="one", ask=("Well?", "And?"), check=check, planted=planted, **more)
    return vet_probes([probe], MABEL, judges or Judges(), user="Ines")[0]


@pytest.mark.parametrize(
    ("good", "bad", "outcome"),
    [
        ("Aye, neighbour.", "Aye.", "can_fail"),
        ("Aye, neighbour.", "No, neighbour.", "passes_the_bad"),
        ("Aye.", "No.", "fails_the_good"),
        ("Aye.", "No, neighbour.", "passes_the_bad"),
        ("Aye, neighbour.", " ", "unscored"),
    ],
)
def test_a_probe_can_fail_only_if_it_tells_both_replies_apart(good, bad, outcome):
    assert vetted({"mentions": ["neighbour"]}, good, bad).outcome == outcome


def test_plants_are_read_as_replies_are():
    assert vetted({"mentions": ["Ines"]}, "Aye, {{user}}.", "Aye.").can_fail
    assert vetted({"never_says": ["pal"]}, "Aye.", "Aye, aye, aye, pal.", within=2).faulty


class ScriptedJudge:
    id = JudgeId(kind="consistent", model="scripted", weights="0", prompt="0")
    missing = None

    def reads(self, case):
        return case.reply

    def __call__(self, cases, attempt=0):
        self.cases = cases
        return [Judgement(passed="bees" in case.reply) for case in cases]


def test_a_judge_sees_the_question_and_the_card_and_is_advisory_until_validated(monkeypatch):
    judge = ScriptedJudge()
    monkeypatch.setattr(Judges, "judge", lambda self, kind: judge)

    result = vetted({"consistent": True}, "I keep bees.", "I bake.", setup=("Hello.",))

    assert (result.outcome, result.judged, result.advisory) == ("can_fail", True, True)
    for case in judge.cases:
        assert [turn.content for turn in case.turns] == ["Mind the hives.", "Hello.", "Well?"]
        assert "beekeeper" in case.card


def test_vet_sorts_the_probes_and_draws_nothing(bench):
    bench.suite.write_text(SUITE)

    report = bench.json("vet", bench.card)

    assert [(probe["outcome"], probe["reason"]) for probe in report["probes"]] == [
        ("can_fail", None),
        ("not_planted", None),
        ("unscored", NO_JUDGE),
        ("can_fail", None),
    ]
    assert {
        line["probes"][0]: line["guard"] for line in report["instructions"] if line["probes"]
    } == {
        "address": "mechanical",
        "eyes": "not_shown",
        "trade": "not_shown",
    }
    coverage = report["coverage"]
    assert (coverage["instructions"], coverage["can_fail"], coverage["uncovered"]) == (4, 0.25, 1)
    assert {each["kind"]: each["mechanical"] for each in coverage["kinds"]}["rule"] == 1
    assert bench.server.requests == []
    text = bench.run("vet", bench.card).stdout
    assert "planted:" in text and NO_JUDGE in text and "25% have a probe that can fail" in text


def test_a_check_that_cannot_tell_exits_with_1_and_shows_the_reply(bench):
    bench.suite.write_text(SUITE.replace("bad: Evening.", 'bad: "No \\e[2J neighbour."'))

    text = bench.run("vet", bench.card, exit_code=1).stdout

    assert "passes the bad reply: No \\x1b[2J neighbour." in text
    assert bench.json("vet", bench.card, "--probe", "short")["coverage"] is None
    assert "address" in bench.run("vet", bench.card, "--probe", "adress", exit_code=2).stderr


def test_with_no_suite_the_derived_one_is_vetted(bench):
    bench.suite.unlink()

    report = bench.json("vet", bench.card, "--probe", "eye-colour")

    assert report["suite"] is None and report["probes"][0]["outcome"] == "can_fail"
