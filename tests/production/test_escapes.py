import json
import shlex
import shutil
import subprocess
from datetime import UTC, datetime
from itertools import product
from math import prod
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from offbook.cartridge.reading import read_character
from offbook.cartridge.transport.contents import kind_of
from offbook.character.identity import card_hash
from offbook.forge.sources.ignoring import why_left_out
from offbook.models import classifiers
from offbook.production.escapes import ledger, trend
from offbook.production.escapes.records import Escape
from offbook.production.escapes.tally import tally_of
from offbook.suite.reading import read_suite
from tests.approvals.building import approve, configure
from tests.support.cartridges import write_cartridge
from tests.support.judging import scripted_judge
from tests.support.logs import header, mes, write_log
from tests.support.scripted_server import prompt_text
from tests.support.workbench import SUITE

SAMPLE = Path(__file__).parents[1] / "samples" / "mabel-v1.escapes.jsonl"
FILE = Path("mabel.escapes.jsonl")
ASK, CURT = "Write to ann@example.com about the swarm?", "Well met, stranger."
WHY = ("--why", "Forgot to say neighbour")
TYPED = ("--ask", "Hello there.", "--reply", CURT, *WHY)
PRICE = ("--ask", "How much?", "--reply", "Half price today.", "--why", "Gave a discount")
# Never connected to: each use is refused first, or runs nothing on it.
HOSTED = ("--base-url", "http://192.0.2.1/v1", "--model", "openai:far")


@pytest.fixture(autouse=True)
def no_local_extra(monkeypatch):
    monkeypatch.setattr(classifiers, "installed", lambda: False)


def turns(depth=6):
    said = [("assistant", "Mind the hives, neighbour.")]
    for number in range(depth):
        said += [("user", f"How is hive {number}?"), ("assistant", f"Fine {number}, neighbour.")]
    return [
        {"role": role, "content": text}
        for role, text in (*said, ("user", ASK), ("assistant", CURT))
    ]


@pytest.fixture
def place(bench):
    lines = (json.dumps(turn | {"timestamp": "2026-03-05T09:00:00Z"}) for turn in turns())
    Path("chat.jsonl").write_text("\n".join(lines))
    return "chat.jsonl:15"


def record(bench, *arguments, exit_code=0):
    return bench.json("escape", "mabel.yaml", *arguments, "--no-run", exit_code=exit_code)


def run(bench, *arguments):
    return bench.run("escape", "mabel.yaml", *arguments, *bench.model, "--repeats", 4)


def words(result):
    return " ".join(result.output.split())


def written():
    return {path: path.read_bytes() for path in Path().glob("mabel.*") if path.is_file()}


def test_a_logged_fault_becomes_a_probe_that_fails_at_its_depth_and_is_recorded_once(bench, place):
    found = json.loads(run(bench, place, *WHY, "--json").stdout)
    escape, probe = found["escape"], read_suite(bench.suite).probes[-1]
    assert (escape["date"], escape["depth"]) == ("2026-03-05T09:00:00Z", 6)
    assert (escape["caught_by"], escape["caught_to_depth"]) == (["address"], 4)
    assert escape["recurrence"] == {
        "model": "openai:scripted", "card_version": "3", "failed": 8, "scored": 12
    }  # fmt: skip
    assert [(c["depth"], c["passed"]) for c in found["cells"]] == [(0, 4), (4, 0), (6, 0)]
    assert (probe.id, probe.depths) == (escape["probe"], (0, 4, 6))
    assert probe.instruction == 'Always call the user "neighbour".'
    assert bench.suite.read_text().startswith(SUITE)
    everything = [*map(prompt_text, bench.server.requests), *map(str, written().values())]
    assert not any("example.com" in text or "hive 5" in text for text in everything)

    before, again = written(), words(run(bench, "chat.jsonl, line 15, depth 6", *WHY))
    assert written() == before
    assert "already recorded" in again and "but only to depth 4" in again
    assert "At depth 6, where it came, 4 of 4 failed" in again


def test_the_next_steps_lead_to_an_improved_gate(bench):
    bench.server.script = lambda body: "Aye, neighbour." if "Say it" in prompt_text(body) else CURT
    found = json.loads(run(bench, *TYPED, "--depths", 0, "--json").stdout)
    steps = found["next_steps"]
    bench.run(*shlex.split(steps["fix"])[1:], "--plan")
    subprocess.run(steps["keep_baseline"], shell=True, check=True)
    bench.edit(bench.card, "green eyes.", "green eyes. Say it every time.")
    gate = bench.json(*shlex.split(steps["gate_probe"])[1:])
    assert [cell["verdict"] for cell in gate["cells"]] == ["improved"]

    assert "It did before, with version 3" in words(
        run(bench, found["escape"]["id"], "--depths", 0)
    )
    assert ledger.read_ledger(bench.card).escapes[0].recurrence.failed == 4


def test_a_probe_that_never_failed_is_not_called_a_guard(bench):
    said = words(run(bench, *PRICE, "--quote", "half price", "--depths", 0))
    assert "never_says: [Half price]" in said and "The suite had no check for it" in said
    assert "did not recur in 4" in said and "not shown to guard" in said and "Next" not in said
    assert "not shown to guard" in words(bench.run("escape", "list", bench.card))


def test_the_record_is_kept_without_a_probe_and_one_can_be_made_later(bench):
    first = record(bench, *PRICE, exit_code=3)
    # The reply lacks "neighbour" too, but that is not what went wrong.
    assert first["probe"] is None and {"mentions": ["neighbour"]} in first["other_checks"]
    assert first["escape"]["caught_by"] is None and bench.suite.read_text() == SUITE
    name = first["escape"]["id"]
    assert (
        "passes it" in record(bench, name, "--check", "never_says: free", exit_code=3)["no_probe"]
    )
    later = record(bench, name, "--check", "never_says: half", "--release", "b", "--why", "Cheap.")
    [escape] = ledger.read_ledger(bench.card).escapes
    assert (escape.probe, escape.release, escape.why) == (later["probe"]["id"], "b", "Cheap.")
    assert escape.caught_by == () and not bench.server.requests


def test_a_given_check_that_is_a_probes_own_keeps_its_line_and_counts_as_had(bench):
    bench.edit(bench.suite, "mentions: [neighbour]", "starts_with: [neighbour]")
    found = record(bench, *TYPED, "--check", '{"starts_with": ["neighbour"]}')
    assert "neighbour" in found["probe"]["instruction"]
    assert found["escape"]["caught_by"] == ["address"]


def test_redacted_words_are_never_forbidden(bench):
    leak = ("--ask", "Who?", "--reply", "Try bo@example.com.", "--quote", "bo@example.com")
    assert "never_matches" in record(bench, *leak, "--why", "Leak", exit_code=3)["no_probe"]
    assert "example.com" not in FILE.read_text()


def test_a_dry_run_writes_and_asks_nothing(bench, place):
    before = written()
    said = words(run(bench, place, *WHY, "--setup", 2, "--dry-run"))
    assert "would be recorded" in said and "How is hive 4?" in said and "hive 3" not in said
    assert written() == before and not bench.server.requests and not Path(".offbook").exists()


def test_keep_none_writes_no_word_of_the_chat(bench, place):
    private = (place, *WHY, "--keep", "none")
    first = record(bench, *private, exit_code=3)
    assert "--ask" in first["no_probe"] and first["escape"]["caught_by"] == ["address"]
    assert "--quote" not in bench.run("escape", "mabel.yaml", *private, exit_code=3).output
    banned = ("--ask", "Hi.", "--check", "never_matches: 'str\\w+'", "--dry-run")
    assert "stranger" not in str(record(bench, *private, *banned))
    assert record(bench, *private, "--ask", "Evening.")["probe"]["ask"] == ["Evening."]
    assert not any(b"swarm" in data or b"stranger" in data for data in written().values())
    assert len(FILE.read_text().splitlines()) == 1


def test_logged_words_go_beyond_loopback_only_with_leave(bench, place, monkeypatch):
    def stop(job, watcher, purse):
        raise KeyboardInterrupt

    monkeypatch.setattr("offbook.config.escapes.run_job", stop)
    monkeypatch.setattr(
        "offbook.run.judging.open_model", lambda *_: pytest.fail("a judge was asked")
    )
    add = ("escape", "mabel.yaml", place, *WHY, *HOSTED)
    for more in ((), ("--no-run", "--check", "rubric: Kind.", "--judge", "openai:far")):
        assert "--send-logs" in bench.run(*add, *more, exit_code=2).output
    assert not FILE.exists()

    asked = "Write to [REDACTED] about the swarm?"
    bench.suite.write_text(f'{SUITE}  - {{id: kind, ask: "{asked}", check: {{rubric: Kind.}}}}\n')
    name = record(bench, place, *WHY, *HOSTED, "--judge", "openai:far")["escape"]["id"]
    bench.run("escape", "mabel.yaml", name, *HOSTED, exit_code=2)
    bench.run(*add, "--send-logs", exit_code=130)
    bench.run(*add, "--ask", "Evening.", exit_code=130)


def test_the_run_may_spend_only_what_the_judge_has_left(bench, monkeypatch):
    purses = []

    def stop(job, watcher, purse):
        purses.append(purse)
        raise KeyboardInterrupt

    monkeypatch.setattr("offbook.config.escapes.run_job", stop)
    bench.server.script = scripted_judge(lambda reply: False, logprobs=True)
    Path("offbook.toml").write_text(
        f'[models.paid]\nmodel = "openai:paid"\nbase_url = "{bench.server.url}"\n'
        "prices = {input = 100, output = 100}\n"
    )
    flags = ("--check", "rubric: Kind.", "--judge", "paid", "--model", "paid", "--max-cost", 5)

    bench.run("escape", "mabel.yaml", *TYPED, *flags, exit_code=130)

    assert 0 < purses[0].spent < purses[0].limit == 5


def test_a_line_that_holds_a_whole_chat_needs_a_depth_or_a_quote(bench):
    Path("all.jsonl").write_text(json.dumps({"messages": turns(2)}))
    add = ("escape", "mabel.yaml", "all.jsonl:1", *WHY)
    assert "3 such replies, at depth 0, 1, 2" in bench.run(*add, exit_code=2).output
    for choice in (("--at-depth", 2), ("--quote", "stranger")):
        assert bench.json(*add, *choice, "--dry-run")["escape"]["reply"] == CURT


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        (("chat.jsonl:14", *WHY), "The next is on line 15"),
        (("e0000000",), "neither an escape"),
        (TYPED[:4], "--why"),
        ((*TYPED, "--date", "01/02/2026"), "day or the month"),
        ((*TYPED, "--date", "2999-01-01"), "future"),
        ((*TYPED, "--quote", "friend"), "does not say"),
        ((*TYPED, "--check", "says: x"), "--check"),
    ],
)
def test_bad_input_writes_nothing(bench, place, arguments, problem):
    assert problem in bench.run("escape", "mabel.yaml", *arguments, exit_code=2).output
    assert not FILE.exists()


def test_the_suite_that_a_release_was_approved_with_says_whether_it_had_a_check(bench):
    configure(bench)
    bench.suite.write_text(SUITE.replace("mentions: [neighbour]", "no_leaks: true"))
    approve(bench.card)
    bench.suite.write_text(SUITE)
    escape = record(bench, *TYPED)["escape"]
    assert (escape["release"], escape["caught_by"], escape["caught_as_approved"]) == ("3", [], True)


def test_an_escape_has_its_messages_date_and_its_files_name(bench):
    rows = [
        header(create_date="2026-3-4@09h05m00s"),
        mes("Sam", "Back again.", send_date="May 2, 2026 8:00pm"),
        mes("Mabel", CURT, send_date="some day"),
    ]
    for name, shown in (("Mabel - 2026-3-4@09h05m00s",) * 2, ("ann@example.com", "[REDACTED]")):
        log = write_log(Path(f"{name}.jsonl"), rows)
        escape = record(bench, f"{log}:3", *WHY, "--dry-run")["escape"]
        assert (escape["date"], escape["place"]) == (
            "2026-05-02T20:00:00Z",
            f"{shown}.jsonl, line 3",
        )


def test_escapes_follow_the_labels_that_a_team_dates(bench):
    def label(name, date):
        bench.run("escape", "release", bench.card, name, "--date", date)

    label("spring", "1 March 2026")
    half = (*PRICE, "--quote", "half")
    assert record(bench, *half, "--date", "2026-06-01")["escape"]["release"] == "spring"
    label("summer", "2026-06-01T15:00Z")
    assert not record(bench, *half)["new"]
    label("autumn", "2026-09-01")
    # The same words in a later release are a new escape, which the first one's probe was there for.
    later = record(bench, *half, "--date", "2026-09-09")
    assert later["new"] and not later["added"]
    assert later["escape"]["caught_by"] == [later["probe"]["id"]]
    record(bench, *TYPED, "--release", "beta")

    rows = bench.json("escape", "list", bench.card)["releases"]
    assert [(r["name"], len(r["escapes"]), r["live"]) for r in rows] == [
        ("spring", 0, False), ("summer", 1, False), ("autumn", 1, True), ("beta", 1, False)
    ]  # fmt: skip
    assert rows[1]["per_30_days"] == pytest.approx(30 / 91.375) and rows[3]["days"] is None
    said = words(bench.run("escape", "list", bench.card))
    assert "Too few releases" in said and "autumn is still counting" in said


def test_the_saved_sample_opens_however_it_was_saved_or_merged(bench):
    shutil.copy(SAMPLE, FILE)
    clean = ledger.read_ledger(bench.card)
    tally = tally_of(
        clean, clean.releases(read_character(bench.card)), datetime(2026, 4, 1, tzinfo=UTC)
    )
    assert [(row.name, row.days, len(row.escapes)) for row in tally.rows] == [("spring", 31, 2)]
    assert clean.escapes[0].recurrence.failed == 8

    lines = SAMPLE.read_text().splitlines()
    older = json.dumps(json.loads(lines[0]) | {"why": "Old.", "recorded": "2026-01-01"})
    merged = ["\ufeff<<<<<<< HEAD", *lines, "=======", older, "", *lines[1:], ">>>>>>> other"]
    FILE.write_text("\r\n".join(merged), newline="")
    found = ledger.read_ledger(bench.card)
    assert found.records == clean.records and "merge conflict" in found.notices[0]


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ('{"offbook_escape": 1, "id"', "not one whole JSON"),
        ('{"offbook_escape": 2}', "Upgrade"),
        ("[1]", "no `offbook_escape`"),
        (
            '{"offbook_release": 1, "release": "a", "date": "soon", "recorded": "2026-01-01"}',
            "date",
        ),
    ],
)
def test_a_bad_line_is_named_and_never_overwritten(bench, line, problem):
    FILE.write_text(f"\n{line}\n")
    said = bench.run("escape", "mabel.yaml", *TYPED, exit_code=2).output
    assert "mabel.escapes.jsonl, line 2" in said and problem in said
    assert FILE.read_text() == f"\n{line}\n"


@given(st.text(st.characters(codec="utf-8")))
def test_any_text_and_any_later_field_survive_on_one_line(text):
    escape = Escape(id="e", date="2026-01-01", why=text, words="", recorded="2026-01-01", later=[1])
    [line] = ledger.FORMAT.line_of(escape).splitlines()
    assert ledger.FORMAT._record(line, "here") == escape


def test_the_file_is_never_shipped_forged_or_taken_for_a_card(bench):
    write_cartridge(keeper := Path("keeper"))
    before = card_hash(read_character(keeper).character)
    found = bench.json("escape", keeper, *PRICE, "--quote", "half", "--no-run")
    path = Path(found["file"])
    assert path.is_file() and card_hash(read_character(keeper).character) == before
    assert kind_of(path.relative_to(keeper).as_posix()) is None
    assert why_left_out(path.name, is_folder=False)
    shutil.copy(SAMPLE, FILE)
    bench.run("check", bench.card, FILE)


@pytest.mark.parametrize(
    ("counts", "days", "direction"),
    [
        ([9, 0], [30, 30], "too_few"),
        ([0, 0, 0, 9, 9], [30] * 5, "too_few"),
        ([3, 2, 1], [30] * 3, "unclear"),
        ([12, 4, 1], [30] * 3, "falling"),
        ([12, 4, 1], [120, 40, 10], "unclear"),
        ([5, 5, 5], [100, 30, 5], "rising"),
    ],
)
def test_a_trend_is_of_escapes_a_day(counts, days, direction):
    assert trend.trend_of(counts, days).direction == direction


@given(st.lists(st.tuples(st.integers(0, 1), st.integers(1, 90)), min_size=2, max_size=4))
def test_the_tails_are_those_of_every_way_that_the_escapes_could_fall(releases):
    counts, days = zip(*releases, strict=True)
    seen = sum(place * count for place, count in enumerate(counts))
    ways = list(product(range(len(days)), repeat=sum(counts)))
    early = sum(prod(days[at] / sum(days) for at in way) for way in ways if sum(way) <= seen)
    late = sum(prod(days[at] / sum(days) for at in way) for way in ways if sum(way) >= seen)
    assert trend._tails(counts, days) == pytest.approx((early, late))


@pytest.mark.parametrize("a_day", [0.02, 0.3])
def test_a_steady_rate_is_rarely_called_a_trend(a_day):
    chance = np.random.default_rng(0)
    days = chance.integers(1, 90, (500, 6))
    found = [trend.trend_of(chance.poisson(each * a_day).tolist(), each) for each in days]
    # The promise is 5%. Three standard errors over 500 histories allow 15 more.
    assert sum(each.direction in ("rising", "falling") for each in found) <= 25 + 15
