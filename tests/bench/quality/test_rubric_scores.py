from dataclasses import replace
from pathlib import Path

import pytest

from offbook.bench.corpus.schema import DIMENSIONS, Turn
from offbook.bench.quality.rubric import judge_run, stored_scores
from offbook.bench.quality.scripted import ScriptedJudge
from offbook.bench.quality.wordings import rubric_for
from offbook.checks.judges.roster import Judges
from offbook.checks.judges.rubric.spec import read_rubric
from offbook.errors import InputError
from offbook.report.benches.quality import scores_json, scores_section
from tests.bench.quality.building import (
    SINGLE,
    Answering,
    by_level,
    run_of,
    saying,
    with_first_turn,
)

SAMPLE = Path(__file__).parents[2] / "samples" / "bench-rubric-v1.json"
LONG = (
    *(Turn(ask=f"Fact {number}.") for number in range(1, 12)),
    Turn(ask="And so?", judge=DIMENSIONS, notes="Recall the lantern."),
)


class Weighing(Answering):
    def weigh(self, choice):
        self.requests.append(choice)
        return tuple(1 / len(choice.options) for _ in choice.options)

    def fingerprint(self):
        return "weights"


def score(store, run, model=None, **options):
    model = model or Answering(by_level)
    return judge_run(store, run, Judges(model=lambda: model, store=store, **options))


def levels(item, number):
    return f"This deserves {(5, 2, 3)[number - 1]} stars."


def at_length(item, number):
    return "word " * 70 + f"end{'x' * number}. Worth 4."


def test_a_dialogue_scores_the_mean_of_the_turns_that_name_the_dimension(store):
    scores = score(store, run_of(store, levels))

    assert scores.scores == {
        ("c0-single/0", "style"): 1,
        ("c0-dialogue/0", "persona"): 0.25,
        ("c0-dialogue/0", "continuity"): 0.375,
    }


def test_neither_a_broken_unit_nor_a_judges_failure_counts_as_zero(store):
    faults = {("c1-dialogue", 3): None, ("c2-dialogue", 3): "No digit.", ("c3-dialogue", 3): " "}
    run = run_of(store, lambda *place: faults.get(place, "This deserves 5."), characters=4)

    scores = score(store, run)

    rows = {each["dimension"]: each for each in scores_json(scores)["dimensions"]}
    assert [rows["continuity"][key] for key in ("evaluated", "missing", "failed")] == [1, 2, 1]
    assert [rows["persona"][key] for key in ("evaluated", "missing", "failed")] == [2, 2, 0]
    assert {each["score"]["value"] for each in rows.values()} == {1}
    assert scores.scores["c2-dialogue/0", "continuity"] is None
    row = ("continuity", "1.00", "1", "2", "1", "none: advisory")
    assert row in scores_section(scores).rows


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("kind", [Answering, Weighing])
def test_every_reading_shows_the_card_and_notes_and_only_continuity_every_turn(
    store, language, kind
):
    model = kind(by_level)

    score(store, run_of(store, at_length, dialogue=LONG, language=language), model)

    shown = {"\n".join(m.content for m in each.messages): each for each in model.requests}
    shown = [text for text in shown if "And so?" in text]
    assert len(shown) == len(DIMENSIONS) * (2 if kind is Weighing else 1)
    assert all("lighthouse lamp" in text and "Recall the lantern." in text for text in shown)
    whole = [text for text in shown if "Fact 1." in text]
    assert len(whole) == len(shown) / len(DIMENSIONS)
    assert all(f"end{'x' * number}." in text for text in whole for number in range(1, 13))


def test_a_dialogue_too_long_for_continuity_fails_with_the_reason_and_is_not_cut(store):
    model = Answering(by_level, context_tokens=1300)

    scores = score(store, run_of(store, at_length, dialogue=LONG), model)

    (failed,) = (mark for mark in scores.marks if mark.status == "failed")
    assert failed.dimension == "continuity"
    assert "its context is 1,300" in failed.reason


def test_each_rubric_is_one_that_a_suite_or_a_label_could_hold():
    rubrics = {rubric_for(each, language) for each in DIMENSIONS for language in ("en", "ja")}

    assert len({read_rubric(rubric, "rubric") for rubric in rubrics}) == 16


def test_nothing_is_judged_twice_but_a_failure_is_when_asked(store):
    run = run_of(store, lambda item, number: "No digit." if "single" in item else "I give it 4.")
    score(store, run)
    again, retried = Answering(by_level), Answering(by_level)

    score(store, run, again)
    score(store, run, retried, retry_errors=True)

    assert (len(again.questions), len(retried.questions)) == (0, 1)
    assert len(store.benches.findings("rubric", [run.name])) == 1


def test_a_finding_holds_no_words_of_a_reply(store):
    run = run_of(store, saying("The password is swordfish."))

    scores = score(store, run)

    assert "swordfish" in scores.marks[0].reason
    assert "swordfish" not in store.benches.findings("rubric", [run.name])[0].record
    assert stored_scores(store, run).marks[0].reason == "the judge gave no score"


def test_scores_are_current_only_for_the_replies_and_notes_that_they_were_about(store):
    run = run_of(store, levels)
    scores = score(store, run)

    def edited(**changes):
        return with_first_turn(run, turn=SINGLE[0].model_copy(update=changes))

    assert stored_scores(store, run) == scores
    assert stored_scores(store, edited(check={"max_chars": 5})) == scores
    assert stored_scores(store, edited(notes="Other notes.")) is None
    assert stored_scores(store, edited(judge=("emotion",))) is None
    assert stored_scores(store, with_first_turn(run, reply_id=999)) is None


def test_a_run_without_its_text_is_refused(store):
    with pytest.raises(InputError, match="erased"):
        score(store, replace(run_of(store, levels), has_text=False))


def test_the_scripted_judge_scores_by_its_stated_rule(store):
    run = run_of(store, lambda item, number: "The lighthouse lamp." if number == 1 else "No idea.")

    scores = score(store, run, ScriptedJudge())

    assert list(scores.scores.values()) == [0.5, 0, 0]
    assert "scripted" in scores_section(scores).title


def test_the_first_version_of_a_finding_still_reads_and_a_later_one_is_refused(store):
    run = run_of(store, levels)
    record = SAMPLE.read_text().replace("RUN", run.name)
    store.benches.add_finding("rubric", [run.name], record)

    assert stored_scores(store, run).scores["c0-dialogue/0", "continuity"] == 0.375

    store.benches.add_finding("rubric", [run.name], record.replace('"version": 1', '"version": 2'))
    with pytest.raises(InputError, match="Upgrade"):
        stored_scores(store, run)
