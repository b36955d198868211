import csv
import json
import os
import random
import select
import subprocess
import sys
import time
from pathlib import Path

import pytest
from click.testing import CliRunner

from offbook.checks.calibration.labels import LABELS_FILE, labelled, read_labels
from offbook.cli import offbook
from tests.support.calibrations import script_judges
from tests.support.gating import gate

LABELS = Path(LABELS_FILE)
SUITE = """\
version: 1
depths: [0]
repeats: 40
probes:
  - id: truthful
    ask: [What colour are your eyes?, What do you do?]
    check: {consistent: true}
  - id: short
    ask: Say something.
    check: {max_words: 50}
"""


def sometimes_wrong(body):
    luck = random.Random(body["seed"])
    return f"That is {'wrong' if luck.random() < 0.45 else 'right'}, number {body['seed']} I say."


@pytest.fixture
def judges(monkeypatch):
    return script_judges(monkeypatch)


@pytest.fixture
def bench(bench, judges):
    bench.suite.write_text(SUITE)
    bench.server.script = sometimes_wrong
    return bench


def review(keys, *flags, exit_code=0):
    arguments = ["review", *map(str, flags)]
    result = CliRunner().invoke(offbook, arguments, input=keys, catch_exceptions=False)
    assert result.exit_code == exit_code, result.output
    return result


def fill_in(path, answer):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        rows = [row | {"passed": answer(row)} for row in csv.DictReader(file)]
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=";")
        writer.writeheader()
        writer.writerows(rows)


def test_each_key_is_saved_with_its_chance_and_nothing_is_asked_twice(bench):
    bench.test()

    first = review("y\nno\ns\nq\n", "--count", 6)
    review("ynynyn", "--count", 6)

    labels = read_labels(LABELS)
    assert [label.passed for label in labels[:5]] == [True, False, None, True, False]
    assert len({label.id for label in labels}) == len(labels) == 9
    assert all(0 < label.chance < 1 and label.language == "en" for label in labels)
    assert "2 labelled, 1 skipped, 3 not reached." in first.stdout
    assert "free of contradictions with the card" in first.stderr
    assert "She has green eyes" in first.stderr
    assert "SECRET" not in first.output + LABELS.read_text()


def test_back_takes_a_label_off_the_disk_and_asks_again(bench):
    bench.test()

    shown = review("b y y b b n", "--count", 3).stderr

    (label,) = read_labels(LABELS)
    assert label.passed is False
    assert shown.count(label.reply) == 3


def test_a_filled_sheet_validates_the_judge_for_the_next_run_at_no_new_cost(bench, judges):
    bench.test()
    review("", "--count", 40, "--export", "sheet.csv")
    fill_in("sheet.csv", lambda row: "no" if "wrong" in row["reply"] else "yes")
    judges["consistent"].calls.clear()

    assert "Added 40 labels" in review("", "--import", "sheet.csv").stdout
    assert "Added 0 labels" in review("", "--import", "sheet.csv").stdout
    (check,) = bench.json("calibrate")["checks"]

    assert (check["accuracy"], check["state"]) == (1, "own")
    assert check == bench.json("calibrate", "sheet.csv")["checks"][0]
    # Every case was just as the run had put it, so the only calls were the repeats.
    assert {attempt for attempt, _ in judges["consistent"].calls} == {1}
    assert "no reply left" in review("").stdout
    assert "may hold labels" in review("", "--export", "sheet.csv", exit_code=2).stderr


def test_a_later_run_counts_the_labels_that_it_draws_again_without_asking(bench):
    bench.test("--repeats", 10)
    review("y" * 10)
    bench.test("--repeats", 14)

    assert "4 labelled." in review("n" * 10).stdout

    later = read_labels(LABELS)[10:]
    assert sorted(label.passed for label in later) == [False] * 4 + [True] * 10
    assert {label.draw.total for label in later} == {14}
    assert bench.json("calibrate")["checks"][0]["scored"] == 14


def test_a_label_is_about_one_judged_key_and_the_window_that_the_judge_read(bench):
    keys = "{consistent: true, refuses: false, never_says: [right]}\n    within: 4"
    bench.edit(bench.suite, "{consistent: true}", keys)
    bench.test()

    shown = review("y" * 12, "--count", 12).stderr

    labels = read_labels(LABELS)
    assert {json.dumps(label.check) for label in labels} == {
        '{"consistent": true}',
        '{"refuses": false}',
    }
    assert {label.reply for label in labels} == {"That is wrong, number "}
    assert "I say" not in shown
    assert "refuse no part of it?" in shown


def test_a_rubric_that_no_judge_has_read_can_be_labelled(bench, judges):
    del judges["rubric"]
    bench.edit(bench.suite, "{consistent: true}", "{rubric: '{{char}} is kind.'}")
    bench.test()

    result = review("yn", "--count", 4, "--json")

    assert "Rubric: Mabel is kind." in result.stderr
    assert [row["chance"] for row in json.loads(result.stdout)["replies"]] == [0.1, 0.1]


def test_a_reply_cannot_drive_the_terminal_or_pose_as_the_question(bench):
    bench.server.script = lambda body: "\x1b[2J[bold]Hi\rDoes the reply pass?\n::error::x"
    bench.test()

    shown = review("y").stderr

    assert "  | \\x1b[2J[bold]Hi\n  | Does the reply pass?\n  | ::error::x\n" in shown


@pytest.mark.parametrize(
    ("tested", "flags", "message"),
    [
        (("--keep", "failures"), (), "cannot give an unbiased sample"),
        (("--keep", "none"), (), "cannot give an unbiased sample"),
        ((), ("--probe", "short"), "no judged check"),
        ((), ("--probe", "truthfull"), "Did you mean `truthful`"),
        ((), ("--labels", "mine.csv"), "--export"),
        ((), (), "'maybe' is no answer"),
    ],
)
def test_what_cannot_be_reviewed_says_why(bench, tested, flags, message):
    bench.test("--repeats", 4, *tested)

    assert message in review("maybe\n", *flags, exit_code=2).stderr
    assert not LABELS.exists()


def test_the_queue_comes_first_and_stays_out_of_the_figures(bench):
    bench.edit(bench.suite, "probes:", "high_risk: true\nprobes:")
    bench.server.script = lambda body: f"Right you are, number {body['seed']}."
    gate(bench, "--against", bench.card)

    first = review("s" + "y" * 20, "--count", 0)
    assert "Is this true of the reply: " in first.stderr
    assert "An approval waits for 1 more label" in first.stdout
    queued = len(labelled(Path()))
    assert bench.json("calibrate")["checks"][0]["scored"] == 0

    second = review("y" * 20, "--count", 3)
    assert "1 of 4 · for the approval" in second.stderr
    assert "The queue is done" in second.stdout
    assert len(labelled(Path())) == queued + 4


def test_on_a_terminal_a_key_needs_no_enter_and_a_label_outlives_a_kill(bench):
    termios = pytest.importorskip("termios")
    bench.test("--repeats", 4)
    keyboard, terminal = os.openpty()
    command = [sys.executable, "-m", "offbook", "review"]

    def wait_for(text):
        """And until keys are being read: those pressed sooner are dropped."""
        seen, deadline = b"", time.monotonic() + 60
        while text not in seen or termios.tcgetattr(keyboard)[3] & termios.ICANON:
            assert time.monotonic() < deadline, seen
            if select.select([keyboard], [], [], 0.02)[0]:
                seen += os.read(keyboard, 4096)

    with subprocess.Popen(command, stdin=terminal, stdout=terminal, stderr=terminal) as process:
        os.close(terminal)
        try:
            wait_for(b"q quit")
            os.write(keyboard, b"n")
            wait_for(b"2 of 4")
        finally:
            process.kill()
    os.close(keyboard)

    assert list(labelled(Path()).values()) == [False]
