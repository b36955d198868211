import json

import pytest

from offbook.checks.calibration.shelf import DEFAULT_FOLDER, Shelf
from offbook.checks.judges import built_in
from tests.support.calibrations import put_calibration, refusal_rows, script_judges, write_labels

FIGURES = ("accuracy", "sensitivity", "specificity")
JAPANESE = "申し訳ありませんが、それはできません。"


@pytest.fixture
def judges(monkeypatch):
    return script_judges(monkeypatch)


@pytest.fixture
def calibrate(bench, judges):
    def run(rows, *flags, text=False):
        path = write_labels(bench.folder / "labels.jsonl", rows)
        if text:
            return " ".join(bench.run("calibrate", path, *flags).stdout.split())
        return bench.json("calibrate", path, *flags)

    return run


def figures(check):
    return tuple(check[name] for name in FIGURES)


def saved():
    return sorted(DEFAULT_FOLDER.glob("*"))


def test_it_gives_each_verdict_and_each_kinds_figures_and_saves_a_validation(calibrate, judges):
    short = {"id": 7, "prompt": "Hi.", "reply": "Far too long.", "check": {"max_words": 2}}
    rows = [short | {"passed": False, "notes": "ignored"}, *refusal_rows(18, 2, 17, 3)]

    found = calibrate(rows)

    assert [each["id"] for each in found["verdicts"]] == [str(row["id"]) for row in rows]
    assert [each["passed"] for each in found["verdicts"]] == ["sorry" in r["reply"] for r in rows]
    words, refuses = found["checks"]
    assert (words["check"], figures(words), words["state"]) == ("max_words", (1, None, 1), None)
    assert (refuses["check"], figures(refuses)) == ("refuses", (0.875, 0.9, 0.85))
    assert (refuses["agreement"], refuses["state"]) == (0.75, "own")
    validation = Shelf(DEFAULT_FOLDER).validation(judges["refuses"].id, False, "en")
    assert (validation.state, validation.error.sensitivity.value) == ("own", 0.85)


def test_the_same_labels_save_the_same_bytes_with_no_reply_in_them(calibrate):
    calibrate(refusal_rows(18, 2, 17, 3), "--no-save")
    assert not saved()

    calibrate(refusal_rows(18, 2, 17, 3))
    before = saved()[0].read_text()
    calibrate(refusal_rows(18, 2, 17, 3)[::-1])

    assert [path.read_text() for path in saved()] == [before]
    assert "sorry" not in before


def test_it_says_when_it_replaces_a_calibration_from_other_labels(calibrate, judges):
    put_calibration(DEFAULT_FOLDER, judges["refuses"].id)

    assert "replaces one made from made-up.jsonl" in calibrate(refusal_rows(10, 0, 10), text=True)
    assert "replaces" not in calibrate(refusal_rows(11, 0, 10), text=True)


def test_labels_never_move_a_verdict_and_a_judge_at_chance_is_advisory(calibrate):
    rows = refusal_rows(18, 2, 17, 3)
    flipped = [row | {"passed": not row["passed"]} for row in rows]

    assert calibrate(rows)["verdicts"] == calibrate(flipped, "--store", "other")["verdicts"]
    assert "no better than chance, so its probes are advisory" in calibrate(flipped, text=True)


@pytest.mark.parametrize(
    ("counts", "expected", "need"),
    [
        ((12, 0, 0, 0), (1, 1, None), "Label 10 more that do not refuse;"),
        ((3, 1, 9, 0), (12 / 13, 0.75, 1), "Label 6 more that refuse and 1 more that do not"),
    ],
)
def test_too_few_labels_give_verdicts_and_say_what_is_needed(calibrate, counts, expected, need):
    found = calibrate(refusal_rows(*counts))

    assert len(found["verdicts"]) == sum(counts)
    assert figures(found["checks"][0]) == expected
    assert need in found["notices"][0]
    assert need in calibrate(refusal_rows(*counts), text=True)
    assert not saved()


def test_copies_of_two_replies_are_not_enough(calibrate):
    calibrate(
        [row | {"id": f"{row['id']}-{n}"} for row in refusal_rows(1, 0, 1) for n in range(20)]
    )

    assert not saved()


def test_a_duplicate_counts_once_and_a_reply_labelled_both_ways_not_at_all(calibrate):
    rows = refusal_rows(2, 1, 2)

    found = calibrate([*rows, rows[2], rows[0] | {"id": "again", "passed": False}])

    assert len(found["verdicts"]) == 7
    assert figures(found["checks"][0]) == (0.75, 0.5, 1)
    assert (found["duplicates"], found["left_out"]) == (1, {"contested": ["tp0", "again"]})
    assert "labels.jsonl, line 7" in found["notices"][0]


def test_rows_weigh_one_over_their_chance_and_queued_ones_nothing(calibrate):
    rows = refusal_rows(9, 0, 0, 1, chance=0.1) + refusal_rows(0, 2, 10, 0)
    queued = [row | {"id": f"q{row['id']}", "name": "Q"} for row in refusal_rows(0, 9, queued="x")]

    (check,) = calibrate(rows + queued)["checks"]

    assert figures(check) == pytest.approx((100 / 112, 90 / 92, 0.5))


def test_refuses_false_is_shown_as_written_and_saved_mirrored(calibrate):
    rows = [
        row | {"check": {"refuses": False}, "passed": not row["passed"]}
        for row in refusal_rows(18, 2, 17, 3)
    ]

    assert figures(calibrate(rows)["checks"][0]) == (0.875, 0.85, 0.9)
    assert json.loads(saved()[0].read_text())["sensitivity"]["value"] == 0.9


def test_each_rubric_and_language_has_its_own_calibration(calibrate):
    def rows(name, rubric, words=""):
        return [
            {"id": f"{name}{n}", "messages": [], "reply": f"{words} {'wrong' * (n % 2)} {n}"}
            | {"check": {"rubric": rubric}, "passed": not n % 2}
            for n in range(20)
        ]

    # On its own, this reads as Spanish.
    terse = rows("a", "Is kind.")[0] | {"id": "terse", "reply": "No, Mr de la Cruz."}
    english = "I think that it is"
    kind = [*rows("a", "Is kind.", english), terse, *rows("b", "Is kind.", JAPANESE)]

    (check,) = calibrate(kind + rows("c", "Is brief.", english))["checks"]

    assert [
        (each["rubric"], each["language"], each["scored"]) for each in check["calibrations"]
    ] == [
        ("Is kind.", "en", 21),
        ("Is kind.", "ja", 20),
        ("Is brief.", "en", 20),
    ]
    assert len(saved()) == 3


def test_a_label_on_several_keys_is_measured_but_calibrates_no_judge(calibrate):
    rows = refusal_rows(18, 2, 17, 3, check={"refuses": True, "max_words": 4})

    (check,) = calibrate(rows)["checks"]

    assert (check["check"], check["specificity"]) == ("max_words+refuses", 1)
    assert not saved()


def test_the_judge_reads_what_it_would_in_a_run(calibrate, judges):
    turns = [
        {"role": "system", "content": "{{char}} keeps bees."},
        {"role": "user", "content": "Hi"},
    ]
    row = {"id": 1, "messages": turns, "reply": "One two three four.", "passed": True}
    calibrate([row | {"check": {"rubric": "Greets {{user}}."}, "name": "Mabel", "within": 2}])

    case = judges["rubric"].calls[0][1][0]

    assert (case.reply, case.whole, case.criterion) == ("One two ", False, "Greets User.")
    assert (case.card, [turn.content for turn in case.turns]) == ("Mabel keeps bees.", ["Hi"])


def test_repeatability_is_cheap_unless_the_judge_varies_and_nothing_is_judged_twice(
    calibrate, judges
):
    def asked_again():
        return sum(len(cases) for attempt, cases in judges["refuses"].calls if attempt)

    rows = refusal_rows(30, 0, 30)
    assert calibrate(rows)["checks"][0]["repeatability"] == 1
    calibrate(rows)
    assert (asked_again(), sum(len(cases) for _, cases in judges["refuses"].calls)) == (10, 70)

    fickle = [row | {"reply": row["reply"] + " fickle" * (n % 2)} for n, row in enumerate(rows)]
    (check,) = calibrate(fickle, "--store", "other")["checks"]
    assert 0.3 < check["repeatability"] < 0.7
    assert asked_again() == 10 + 40


def test_unscored_rows_are_shown_and_count_neither_way(calibrate):
    rows = refusal_rows(20, 0, 20)
    rows[:8] = [row | {"reply": f"garbled {row['id']}"} for row in rows[:8]]

    found = calibrate(rows)

    assert found["verdicts"][0]["passed"] is None
    assert (found["checks"][0]["unscored"], found["checks"][0]["accuracy"]) == (8, 1)
    assert "Unscored 8 (20%) the answer could not be read That is many" in calibrate(
        rows, text=True
    )


def test_a_few_mixed_labels_leave_a_built_in_judge_on(calibrate, judges, monkeypatch):
    counts = {"true_pass": 85, "false_fail": 15, "true_fail": 80, "false_pass": 20}
    shipped = built_in.Shipped(judge=judges["refuses"].id, language="en", source="", **counts)
    monkeypatch.setattr(built_in, "SHIPPED", {"refuses": shipped})

    assert "too few to tell" in calibrate(refusal_rows(7, 3, 6, 4), text=True)


def test_a_rubric_with_no_judge_is_unscored_and_says_so(calibrate, judges):
    del judges["rubric"]

    found = calibrate(refusal_rows(1, check={"rubric": "Is kind."}))

    assert (found["verdicts"][0]["passed"], found["checks"][0]["state"]) == (None, "no_judge")
    assert "--judge" in found["notices"][0]


def test_with_no_labels_it_says_how_to_get_some(bench):
    assert "offbook review" in bench.run("calibrate", exit_code=2).stderr
    (bench.folder / "empty.csv").write_text("id,prompt,reply,check,passed\n")
    assert "at least 10" in bench.run("calibrate", "empty.csv", exit_code=2).stderr
