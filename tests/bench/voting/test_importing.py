import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from offbook.bench.voting.formats import read_key, read_votes
from offbook.bench.voting.ledger import KIND
from offbook.bench.voting.tally import stored_votes
from offbook.errors import InputError
from offbook.evidence.database import Database
from offbook.evidence.store import Store
from offbook.report.benches.heading import SCRIPTED
from tests.support.benches import run_bench
from tests.support.scripted_server import Answer, last_turn
from tests.support.voting import STORE, Sitting, corpus_of, play, play_both, saying

SAMPLES = Path(__file__).parents[2] / "samples"
ONE, TWO, THREE = "c0.q0/0", "c1.talk/0", "c2.q1/0"


@pytest.fixture
def sitting(bench, runs):
    return Sitting(bench)


def findings(runs):
    with Store(STORE) as store:
        return store.benches.findings(KIND, [run.name for run in runs])


def tally_of(first, second):
    with Store(STORE) as store:
        return stored_votes(store, first, second)


def edit(file, change):
    document = json.loads(file.read_text())
    change(document)
    file.write_text(json.dumps(document))
    return file


def test_votes_go_to_their_run_in_the_order_asked(sitting, runs):
    warm, cold = runs
    assert tally_of(warm, cold) is None
    file = sitting.votes("Ann", dict.fromkeys(sitting.items, cold))

    assert f"{cold.conditions.model} is preferred" in sitting.printed(file)
    for order, value, preferred in (((warm, cold), 1, "second"), ((cold, warm), -1, "first")):
        tally = tally_of(*order)
        assert tally.values == dict.fromkeys(sitting.items, value)
        assert (tally.preferred, tally.preference.clusters) == (preferred, 12)
    assert tally.votes.side_a == sum(i["a"]["run"] == cold.name for i in sitting.items.values())


def test_a_lead_that_rests_on_a_few_characters_cannot_be_told(sitting, runs):
    # 32 to 16 would be clear, were the units independent.
    wishes = {unit: runs[int(unit[1:].partition(".")[0]) < 8] for unit in sitting.items}
    people = sitting.take(sitting.votes("Ann", wishes))["people"]

    assert people["preference"]["value"] == pytest.approx(1 / 3)
    assert people["preferred"] == "cannot_tell"


def test_reviewers_may_disagree_and_a_unit_counts_once(sitting, runs):
    warm, cold = runs
    ann = sitting.votes("Ann", {ONE: warm, TWO: "tie", THREE: "skip"})
    ben = sitting.votes("Ben", {ONE: cold, TWO: "both_bad"})
    cho = sitting.votes("Cho", {ONE: cold})
    people, said = sitting.take(ann, ben, cho)["people"], sitting.printed(ann)

    assert people["values"] == {ONE: pytest.approx(1 / 3), TWO: 0}
    assert people["between_reviewers"]["value"] == pytest.approx((1 / 3 + 1) / 2)
    assert "2 evaluated, 0 missing, 0 failed, 1 skipped, 45 not voted on; order-sensitive" in said
    assert "two agree 67% of the time" in said
    assert "cannot tell" in said


def test_votes_on_repeats_of_an_item_count_as_one_item(bench):
    for model in ("zephyr", "boreas"):
        run_bench(bench, model, "--repeats", 2)
    sitting = Sitting(bench)

    people = sitting.take(sitting.votes("Ann", dict.fromkeys(sitting.items, "tie")))["people"]

    assert (people["evaluated"], people["preference"]["items"]) == (8, 4)


def test_the_same_file_changes_nothing_and_a_fuller_one_adds(sitting, runs):
    warm, cold = runs
    early = sitting.votes("Ann Lee", {ONE: warm, TWO: "skip"}, "early.json")
    late = sitting.votes(" ann  ＬＥＥ", {ONE: warm, TWO: cold, THREE: "tie"}, "late.json")
    assert sitting.take(early)["added"] == 2
    before = findings(runs)

    assert sitting.take(early)["unchanged"] == sitting.take(early, "--replace")["unchanged"] == 2
    assert findings(runs) == before
    assert sitting.take(late)["added"] == 2
    for files in ([early], [early, late], [late, early]):
        again = sitting.take(*files)
        assert (again["added"], len(again["people"]["reviewers"])) == (0, 1)
        assert again["people"]["values"] == {ONE: -1, TWO: 1, THREE: 0}


def test_conflicts_are_refused_and_nothing_is_stored(sitting, runs):
    item = sitting.items[ONE]["item"]
    sound = sitting.votes("Ben", {TWO: "tie"})
    a, b = (sitting.votes("Ann", {ONE: vote}, f"{vote}.json") for vote in "AB")
    twice = edit(
        sitting.votes("Cho", {ONE: "A"}),
        lambda file: file["votes"].append({"item": item, "vote": "tie"}),
    )

    assert f"Cho.json, item {item}: it has two" in sitting.printed(sound, twice, exit_code=2)
    said = sitting.printed(sound, a, b, exit_code=2)
    assert f"B.json, item {item}: Ann votes B here, but A in A.json" in said
    assert findings(runs) == []
    sitting.take(a)
    said = sitting.printed(sound, b, exit_code=2)
    assert f"B.json, item {item}: Ann votes B here, but voted A" in said
    assert len(findings(runs)) == 1


def test_another_page_conflicts_by_run_and_not_by_side(bench, sitting, runs):
    warm, cold = runs
    sitting.take(sitting.votes("Ann", dict.fromkeys(sitting.items, warm)))
    later = Sitting(bench, "later", ("boreas", "zephyr"))

    assert later.take(later.votes("Ann", dict.fromkeys(later.items, warm)))["unchanged"] == 48
    said = later.printed(later.votes("Ann", {ONE: cold}), exit_code=2)
    assert f"item {later.items[ONE]['item']}" in said
    assert "on another page" in said


def test_replace_touches_only_that_reviewer_on_that_pages_units(bench, sitting, runs):
    warm, cold = runs
    everything = dict.fromkeys(sitting.items, warm)
    sitting.take(sitting.votes("Ann", everything), sitting.votes("Ben", everything))
    few = Sitting(bench, "few", flags=("--sample", 3))
    changed, kept, dropped = few.items
    done = few.take(few.votes("Ann", {changed: cold, kept: warm}), "--replace")

    assert [done[count] for count in ("replaced", "unchanged", "withdrawn")] == [1, 1, 1]
    by_name = {each["name"]: each for each in done["people"]["reviewers"]}
    assert (by_name["Ann"]["second"], by_name["Ann"]["first"]) == (1, 46)
    assert by_name["Ben"]["first"] == 48
    assert [done["people"]["values"][unit] for unit in (changed, kept, dropped)] == [0, -1, -1]


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda file: file.update(review="0123"), "Ann.json: these votes are from another review"),
        (lambda file: file.update(version=2), "a newer Offbook"),
        (lambda file: file.update(reviewer=" "), "`reviewer` is empty"),
        (lambda file: file.update(format="offbook-review-key"), "it holds a key"),
        (lambda file: file["votes"][0].update(item=49), "Ann.json, item 49: this review has no"),
        (lambda file: file["votes"][0].update(item=3, vote="C"), "Ann.json, item 3, `vote`"),
        (lambda file: file["votes"][0].update(item=True), "entry 1 of `votes`, `item`"),
    ],
)
def test_a_bad_file_is_named(sitting, runs, change, complaint):
    sound, bad = sitting.votes("Ben", {ONE: "A"}), edit(sitting.votes("Ann", {ONE: "A"}), change)

    assert complaint in sitting.printed(sound, bad, exit_code=2)
    assert findings(runs) == []


def test_a_key_must_match_the_evidence(bench, sitting):
    file = sitting.votes("Ann", {ONE: "A"})
    play_both(bench.server, corpus_of(1), store=Path("other"))
    assert "not for this evidence" in sitting.printed(file, "--store", "other", exit_code=2)

    def trade_sides(key):
        for item in key["items"]:
            item["a"]["run"], item["b"]["run"] = item["b"]["run"], item["a"]["run"]

    edit(sitting.key_file, trade_sides)
    assert "not those that review.key.json says were shown" in sitting.printed(file, exit_code=2)


def test_votes_on_replies_that_changed_are_refused_or_left_out(sitting, runs):
    warm, cold = runs
    sitting.take(sitting.votes("Ann", {ONE: warm, TWO: cold}))
    (unit,) = (unit for unit in cold.units if unit.key == TWO)
    database = Database(STORE)
    database.rows("UPDATE replies SET text = 'Other.' WHERE id = ?", unit.turns[1].reply_id)
    database.close()

    said = sitting.printed(sitting.votes("Ben", {TWO: cold}), exit_code=2)
    assert f"Ben.json, item {sitting.items[TWO]['item']}: the replies of {TWO}" in said
    people = sitting.take(sitting.votes("Ben", {ONE: warm}))["people"]
    assert (people["values"], people["stale"]) == ({ONE: -1}, 1)
    assert [people[word] for word in ("failed", "missing", "not_voted")] == [1, 0, 46]


@pytest.mark.parametrize(("cut_off", "verdict"), [("0", "second"), ("01", "cannot_tell")])
def test_a_run_cannot_win_the_vote_by_having_its_bad_replies_cut_off(bench, cut_off, verdict):
    def trailing(body):
        is_cut = any(f"Question {number}" in last_turn(body) for number in cut_off)
        return Answer("Cold", finish="length" if is_cut else "stop")

    corpus = corpus_of(12, singles=3)
    play(bench.server, "zephyr", saying("Warm"), corpus)
    cold = play(bench.server, "boreas", trailing, corpus)
    sitting = Sitting(bench)

    people = sitting.take(sitting.votes("Ann", dict.fromkeys(sitting.items, cold)))["people"]

    assert (people["missing"], people["failed"]) == (12 * len(cut_off), 0)
    assert people["preferred"] == {"second": "second", "cannot_tell": "leans_second"}[verdict]
    votes = bench.json("bench", "compare", "zephyr", "boreas")["measures"][-1]
    assert (votes["name"], votes["verdict"]) == ("blind votes", verdict)


def test_votes_outlive_the_text_and_comments_stay_out_of_evidence(sitting, runs):
    warm, cold = runs
    file = sitting.votes("Ann", {ONE: warm})
    said = sitting.printed(edit(file, lambda it: it["votes"][0].update(comment="Odd \x1b[2J")))
    erased = [
        replace(u, turns=tuple(replace(t, reply=replace(t.reply, text="")) for t in u.turns))
        for u in cold.units
    ]

    assert r"Odd \x1b[2J" in said
    assert "Odd" not in findings(runs)[0].record
    assert tally_of(warm, replace(cold, units=tuple(erased), has_text=False)).values == {ONE: -1}


def test_a_scripted_run_is_labelled(bench):
    play(bench.server, "zephyr", saying("Warm"), corpus_of(1))
    play(bench.server, "boreas", saying("Cold"), corpus_of(1), scripted=True)
    sitting = Sitting(bench)
    file = sitting.votes("Ann", {ONE: "A"})
    said = bench.run("bench", "review", "zephyr", "boreas", "--out", "again.html").output

    assert sitting.report["scripted"] is sitting.take(file)["scripted"] is True
    assert SCRIPTED in sitting.printed(file)
    assert SCRIPTED in " ".join(said.split())


def test_the_first_formats_still_read(bench):
    runs = play_both(bench.server, corpus_of(2))

    def here(name):
        text = (SAMPLES / name).read_text("utf-8")
        return text.replace("bench-warm", runs[0].name).replace("bench-cold", runs[1].name)

    with Store(STORE) as store, store.transaction():
        store.benches.add_finding(KIND, [run.name for run in runs], here("votes-stored-v1.json"))
    stored = tally_of(*runs).values
    Path("key.json").write_text(here("review-key-v1.json"))
    done = bench.json("bench", "votes", SAMPLES / "votes-v1.json", "--key", "key.json")

    assert stored == done["people"]["values"] == {"c0.q0/0": -1, "c0.talk/0": 1, "c1.q0/0": 0}
    assert (done["added"], done["unchanged"]) == (0, 4)
    assert [each["comment"] for each in done["comments"]] == ["口調が自然"]


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("item"), inner),
    max_leaves=3,
)


@pytest.mark.parametrize(
    ("name", "read"), [("votes-v1.json", read_votes), ("review-key-v1.json", read_key)]
)
@settings(max_examples=50)
@given(data=st.data(), value=JSON)
def test_any_damage_is_read_or_explained(tmp_path_factory, name, read, data, value):
    document = part = json.loads((SAMPLES / name).read_text("utf-8"))
    while True:
        step = data.draw(st.sampled_from(list(part if type(part) is dict else range(len(part)))))
        if not isinstance(part[step], dict | list) or data.draw(st.booleans()):
            break
        part = part[step]
    part[step] = value
    file = tmp_path_factory.getbasetemp() / name
    file.write_text(json.dumps(document))

    try:
        read(file).model_dump_json()
    except InputError as error:
        assert str(error).startswith(str(file))
