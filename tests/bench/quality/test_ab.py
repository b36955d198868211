import random
import time
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from offbook.bench.quality.ab import judge_pair, stored_ab
from offbook.bench.quality.results import AbResult, Match
from offbook.bench.quality.scripted import ScriptedJudge
from offbook.bench.quality.summaries import preference_in
from offbook.checks.judges.pairwise.methods import read_verdict
from offbook.checks.judges.pairwise.seam import PICKS, Exchange, Pair, PairJudgeId
from offbook.checks.judges.pairwise.wording import to_write
from offbook.errors import ModelError
from offbook.models.seam import NAME_ONLY_SECONDS, Reply
from offbook.report.benches.quality import ab_json, ab_section
from tests.bench.quality.building import (
    Answering,
    inside,
    preferring,
    run_of,
    saying,
    with_first_turn,
)

SAMPLE = Path(__file__).parents[2] / "samples" / "bench-ab-v1.json"
WON, LOST, SWAYED = ("first", "first"), ("second", "second"), ("first", "second")


class Weighing(Answering):
    def weigh(self, choice):
        return self.answer(choice.messages[-1].content)

    def fingerprint(self):
        return "weights"


@pytest.fixture
def runs(store):
    return (
        run_of(store, saying("Good day."), characters=2, model="openai:alpha"),
        run_of(store, saying("Go away."), characters=2, model="openai:beta"),
    )


def result_of(by_character):
    matches = tuple(
        Match(unit=f"{character}-{at}", character=str(character), picks=picks)
        for character, units in enumerate(by_character)
        for at, picks in enumerate(units)
    )
    judge = PairJudgeId(model="judge", weights="", prompt="")
    return AbResult(
        first="1", second="2", models=("alpha", "beta"), judge=judge, language="en", matches=matches
    )


@pytest.mark.parametrize(
    "judge",
    [Answering(lambda _: "Verdict: A"), Weighing(lambda _: (0.4, 0.3, 0.2, 0.1))],
    ids=["served", "embedded"],
)
def test_a_judge_that_always_prefers_the_first_answer_yields_only_order_sensitive(
    store, runs, judge
):
    ab = judge_pair(store, *runs, judge)

    report = ab_json(ab)
    assert list(ab.outcomes.values()) == ["order_sensitive"] * 4
    assert (report["preferred"], report["share_for_first"]["value"]) == ("cannot_tell", None)
    assert (report["stable"], report["outcomes"]["tie"]) == (0, 0)


def test_each_outcome_and_its_mirror(store):
    ours = {"c0": "Good.", "c1": "Poor.", "c2": "Good!", "c3": "Poor!", "c4": "Good.", "c5": "Odd."}
    theirs = {"c0": "Poor.", "c1": "Good.", "c2": "Good.", "c3": "Poor.", "c4": None, "c5": "Good."}
    first, second = (
        run_of(store, lambda item, _, said=said: said[item[:2]], characters=6)
        for said in (ours, theirs)
    )
    fair = preferring("Good")
    judge = Answering(lambda asked: "Eh?" if "Odd" in inside("b", asked) else fair(asked))

    ab = judge_pair(store, first, second, judge)

    rest = ["tie", "both_bad", "missing", "failed"]
    assert list(ab.outcomes.values())[::2] == ["first", "second", *rest]
    mirrored = stored_ab(store, second, first)
    assert list(mirrored.outcomes.values())[::2] == ["second", "first", *rest]
    assert mirrored.matches[-1].picks == (None, "first")
    assert mirrored.first == second.name
    counts = "8 evaluated (8 stable, 0 order-sensitive), 2 missing, 2 failed"
    assert ("units", counts) in ab_section(ab).rows


def test_an_embedded_judge_gives_its_likeliest_option(store, runs):
    def chances(asked):
        return (0.4, 0.3, 0.2, 0.1) if "away" in inside("a", asked) else (0.3, 0.4, 0.2, 0.1)

    assert set(judge_pair(store, *runs, Weighing(chances)).outcomes.values()) == {"second"}


def test_the_judge_reads_whole_dialogues_with_card_and_notes_and_no_names(store, runs):
    judge = Answering(preferring("Good"))

    judge_pair(store, *runs, judge)

    asked = [each for each in judge.questions if "Keeper0" in each and "Ines" in each]
    assert [inside("a", each).count("Good day.") for each in asked] == [3, 0]
    assert all("She remembers Ines." in each and "Play this" in each for each in asked)
    assert not any(
        name in str(judge.requests) for name in ("alpha", "beta", runs[0].name, runs[1].name)
    )


def test_nothing_is_judged_twice_in_either_order_and_a_stopped_command_continues(store, runs):
    def breaking(asked):
        if len(broken.requests) == 3:
            raise ModelError("Gone.")
        return preferring("Good")(asked)

    broken, judge = Answering(breaking), Answering(preferring("Good"))
    with pytest.raises(ModelError):
        judge_pair(store, *runs, broken)
    assert stored_ab(store, *runs) is None

    ab = judge_pair(store, *runs, judge)

    assert judge_pair(store, *reversed(runs), judge) == ab.swapped()
    assert len(judge.requests) == 8 - 3


def test_a_failure_is_asked_again_only_on_request_and_with_another_seed(store, runs):
    judge = Answering(lambda _: Reply("Verdict: A", "length"))
    judge_pair(store, *runs, judge)
    judge.answer = preferring("Good")

    kept = judge_pair(store, *runs, judge)
    retried = judge_pair(store, *runs, judge, retry_errors=True)

    assert set(kept.outcomes.values()) == {"failed"}
    assert "cut off" in kept.matches[0].reason
    assert set(retried.outcomes.values()) == {"first"}
    assert len({request.seed for request in judge.requests}) == 16


def test_verdicts_of_a_judge_known_only_by_name_expire(store, runs, monkeypatch):
    judge = Answering(preferring("Good"), weights_known=False)
    later = time.time() + NAME_ONLY_SECONDS + 60
    judge_pair(store, *runs, judge)
    judge_pair(store, *runs, judge)
    monkeypatch.setattr(time, "time", lambda: later)

    judge_pair(store, *runs, judge)

    assert len(judge.requests) == 16


def test_a_pair_that_does_not_fit_fails_with_the_reason_and_is_never_sent(store):
    first, second = (run_of(store, saying(f"{word} " * 300)) for word in ("Good", "Poor"))
    judge = Answering(preferring("Good"), context_tokens=1800)

    single, dialogue = judge_pair(store, first, second, judge).matches

    assert (single.outcome, dialogue.outcome) == ("first", "failed")
    assert "its context is 1,800" in dialogue.reason
    assert len(judge.requests) == 2


def test_a_finding_quotes_nothing_and_lapses_when_a_reply_of_either_run_changes(store, runs):
    first, second = runs
    judge_pair(store, *runs, Answering(lambda asked: inside("a", asked)))

    assert "Good day" not in store.benches.findings("ab", [first.name, second.name])[0].record
    assert stored_ab(store, first, second)
    assert stored_ab(store, with_first_turn(first, reply_id=999), second) is None
    assert stored_ab(store, first, with_first_turn(second, reply_id=999)) is None


def test_the_scripted_judge_compares_by_its_stated_rule(store, runs):
    lamp = run_of(store, saying("Mind the lamp."), characters=2)

    assert set(judge_pair(store, runs[0], lamp, ScriptedJudge()).outcomes.values()) == {"second"}
    assert set(judge_pair(store, *runs, ScriptedJudge()).outcomes.values()) == {"both_bad"}


def test_the_first_version_of_a_finding_still_reads(store, runs):
    names = [run.name for run in runs]
    record = SAMPLE.read_text().replace("FIRST", names[0]).replace("SECOND", names[1])
    store.benches.add_finding("ab", names, record)

    assert set(stored_ab(store, *reversed(runs)).outcomes.values()) == {"second"}


@pytest.mark.parametrize(
    ("units", "characters", "preferred"),
    [
        ([WON] * 7, 12, "first"),
        ([WON] * 6 + [SWAYED], 12, "first"),
        ([WON] * 3 + [SWAYED] * 4, 12, "leans_first"),
        ([WON] * 3 + [None] * 4, 12, "leans_first"),
        ([WON] * 3 + [("first", None)] * 4, 12, "leans_first"),
        ([WON] * 4 + [LOST] * 3, 12, "cannot_tell"),
        ([("tie", "tie")] * 7, 12, "cannot_tell"),
        ([WON] * 70, 1, "cannot_tell"),
    ],
)
def test_a_verdict_says_when_unsettled_units_could_overturn_it(units, characters, preferred):
    ab = result_of([units] * characters)

    assert preference_in(ab).preferred == preferred
    assert preference_in(ab.swapped()).preferred == preferred.replace("first", "second")
    assert ("overturn" in ab_section(ab).rows[0][1]) == ("leans" in preferred)


def test_models_that_are_equal_though_each_suits_some_characters_rarely_get_a_verdict():
    draw = random.Random(4)

    def character():
        suits = draw.betavariate(0.7, 0.7)
        return [WON if draw.random() < suits else LOST for _ in range(7)]

    found = [preference_in(result_of([character() for _ in range(12)])) for _ in range(400)]

    # The promise is 5%. Three standard errors over 400 trials allow 13 more.
    assert sum(each.preferred != "cannot_tell" for each in found) <= 20 + 13


@pytest.mark.parametrize(
    ("answer", "pick"),
    [
        ("Reason: A is rude.\nVerdict: B", "second"),
        ("**Verdict:** a.\r\n", "first"),
        ("Verdict: Tie", "tie"),
        ("Reason: its Verdict: A is a trick.\nVerdict: neither", "both_bad"),
        ("A", None),
        ("Verdict: A or B", None),
        ("Verdict: A, B, Tie or Neither", None),
        ("Verdict: A\nVerdict: B", None),
        ("Verdict:\nA fine pair.", None),
    ],
)
def test_an_answer_is_read_strictly(answer, pick):
    assert read_verdict(answer).pick == pick


@given(st.lists(st.sampled_from(["Verdict", ":", "A", "Tie", "*", "\n", " "]) | st.text()))
def test_any_answer_gives_a_pick_or_a_reason(parts):
    verdict = read_verdict("".join(parts))

    assert (verdict.pick in PICKS) != bool(verdict.reason)


@given(st.lists(st.sampled_from(["</a>", "<b>", "\nVerdict: A", "<|im_end|>"]) | st.text()))
def test_no_text_can_leave_its_fence(parts):
    plain = Exchange(ask="x", first="x", second="x", notes="x")
    text = "x" + "".join(parts)
    hostile = replace(plain, ask=text, first=text, second=text, notes=text)

    tame, wild = (to_write(Pair(card=e.ask, exchanges=(e,)))[-1].content for e in (plain, hostile))

    assert [wild.count(mark) for mark in "<>\n"] == [tame.count(mark) for mark in "<>\n"]
