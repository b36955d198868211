import random
import re
from dataclasses import replace

import pytest

from offbook.bench.quality.ab import judge_pair
from offbook.bench.voting.agreement import Voted, standing, standing_on
from offbook.checks.judges.pairwise.seam import PairJudgeId
from offbook.evidence.store import Store
from offbook.models.openai import OpenAIModel
from offbook.models.pack import ModelPack
from offbook.report.benches.voting import standing_line
from tests.support.scripted_server import last_turn
from tests.support.voting import STORE, Sitting, corpus_of, play, play_both, saying

JUDGE = PairJudgeId(model="judge", weights="1", prompt="1")


def measured(*comparisons):
    """Each is a list of (people's value, the judge's outcome), dealt among 12 characters."""
    voted = [[Voted(f"c{n % 12}", *unit) for n, unit in enumerate(each)] for each in comparisons]
    return standing_on(voted, JUDGE, "en")


def judged(bench, runs, script):
    bench.server.script = script
    model = OpenAIModel(ModelPack(model="openai:judge", base_url=bench.server.url))
    with Store(STORE) as store:
        return judge_pair(store, *runs, model)


def standing_of(ab):
    with Store(STORE) as store:
        return standing(store, ab)


def warm_but_for_dialogues(body):
    shown = last_turn(body)
    a_is_warm = re.search("<a>(Warm)?", shown)[1] is not None
    return f"Verdict: {'A' if a_is_warm != ('Morning?' in shown) else 'B'}"


def vote_likewise(bench, runs):
    sitting = Sitting(bench)
    wishes = {unit: runs["talk" in unit] for unit in sitting.items}
    return sitting, sitting.votes("Ann", wishes)


def test_votes_validate_a_judge_for_its_own_id_and_language(bench, runs):
    ab = judged(bench, runs, warm_but_for_dialogues)
    assert "at least 20 units" in standing_line(standing_of(ab))
    sitting, file = vote_likewise(bench, runs)

    found = sitting.take(file)["judge"]["standing"]
    assert (found["state"], found["stable"], found["kappa"]["value"]) == ("validated", 48, 1)
    assert standing_of(ab.swapped()) == standing_of(ab)

    others = [play(bench.server, name, saying(name), corpus_of(1)) for name in ("Warm", "Mild")]
    later = judged(bench, others, warm_but_for_dialogues)
    assert standing_of(later).state == "validated"
    for unlike in ({"language": "ja"}, {"judge": replace(later.judge, prompt="next")}):
        elsewhere = standing_of(replace(later, **unlike))
        assert (elsewhere.state, elsewhere.voted) == ("unvalidated", 0)


def test_votes_on_scripted_runs_do_not_carry_over(bench):
    scripted = play_both(bench.server, corpus_of(1), scripted=True)
    own = judged(bench, scripted, warm_but_for_dialogues)
    sitting, file = vote_likewise(bench, scripted)
    sitting.take(file)
    others = [play(bench.server, name, saying(name), corpus_of(1)) for name in ("Warm", "Mild")]

    assert standing_of(own).voted == 2
    assert standing_of(judged(bench, others, warm_but_for_dialogues)).voted == 0


def test_a_judge_that_always_says_a_has_no_agreement_to_show(bench, runs):
    judged(bench, runs, lambda body: "Verdict: A")
    sitting, file = vote_likewise(bench, runs)
    said = sitting.printed(file)

    assert "0 evaluated, 0 missing, 0 failed, 48 order-sensitive" in said
    assert "not validated" in said
    assert "Of 48 voted units, it was stable on 0, with 48 order-sensitive" in said
    assert "agrees" not in said


def test_agreement_stands_beside_what_it_leaves_out():
    found = measured(
        [(1, "second")] * 3
        + [(-0.5, "first"), (0, "both_bad"), (0, "first"), (1, "tie"), (1, "first")]
        + [(1, "order_sensitive")] * 30
        + [(1, "failed")] * 2
    )
    line = standing_line(found)

    assert found.agreement.value == 5 / 8
    assert found.kappa.value == pytest.approx(6 / 11)
    assert "Of 40 voted units, it was stable on 8, with 30 order-sensitive, 2 failed" in line
    assert "at least 15 more units where both choose a side, 9 of them" in line


def test_a_judge_that_only_likes_the_better_model_is_not_validated():
    liking = [(1, "second")] * 60 + [(-1, "second")] * 12
    mirrored = [(-1, "first")] * 60 + [(1, "first")] * 12

    assert measured(liking).agreement.value > 0.8
    assert measured(liking).state == measured(liking, mirrored).state == "chance"
    assert measured(liking[:60], mirrored[:60]).underdog_needed == 10


@pytest.mark.parametrize(("right", "least", "most"), [(0.5, 0, 12), (0.85, 185, 200)])
def test_how_often_a_judge_is_validated(monkeypatch, right, least, most):
    monkeypatch.setattr("offbook.stats.agreement._DRAWS", 40)  # The state does not use kappa.
    luck, validated = random.Random(0), 0
    for _ in range(200):
        people = [luck.choice((-1, 1)) for _ in range(84)]
        picks = [value if luck.random() < right else -value for value in people]
        outcomes = ["second" if pick > 0 else "first" for pick in picks]
        validated += measured(zip(people, outcomes, strict=True)).state == "validated"

    # A coin should pass 2.5% of the time. Three standard errors over 200 allow 7 more.
    assert least <= validated <= most
