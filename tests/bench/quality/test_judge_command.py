import json

import pytest

from offbook.bench.loading import load_run
from offbook.bench.quality.rubric import stored_scores
from offbook.checks.calibration.saved import LEAST_OF_EACH
from offbook.checks.calibration.shelf import DEFAULT_FOLDER, Shelf
from offbook.evidence.store import Store
from tests.bench.quality.building import preferring
from tests.support.benches import run_bench, write_corpus
from tests.support.judging import scripted_judge
from tests.support.scripted_server import Answer, last_turn

PACK = """\
[models.dear]
model = "openai:judge"
base_url = "{url}"
max_tokens = 100
prices = {{ input = 0, output = 10000 }}
"""


def script(body):
    if body["model"] != "judge":
        return f"Well met, {'traveller' if body['model'] == 'kind' else 'fool'}."
    compare = preferring("traveller")
    return scripted_judge(
        lambda reply: "traveller" in reply,
        logprobs=True,
        otherwise=lambda body: compare(last_turn(body)),
    )(body)


@pytest.fixture
def judge(bench):
    bench.server.script = script
    run_bench(bench, "kind")
    run_bench(bench, "rude")
    bench.server.requests.clear()
    return "--judge", "openai:judge", "--base-url", bench.server.url


def test_one_run_is_scored_by_dimension_from_its_stored_replies(bench, judge):
    report = bench.json("bench", "judge", "kind", *judge)["rubric"]
    asked = len(bench.server.requests)
    shown = bench.run("bench", "judge", "kind", *judge).stdout

    found = {each["dimension"]: each["score"]["value"] for each in report["dimensions"]}
    assert found == dict.fromkeys(("persona", "style", "continuity", "language"), 1)
    assert {body["model"] for body in bench.server.requests} == {"judge"}
    assert len(bench.server.requests) == asked
    assert shown.count("none: advisory") == 4


def test_two_runs_are_judged_with_all_counts_together_and_the_judges_standing(bench, judge):
    report = bench.json("bench", "judge", "rude", "kind", *judge)["ab"]
    shown = " ".join(bench.run("bench", "judge", "rude", "kind", *judge).stdout.split())

    counts = [report[key] for key in ("evaluated", "order_sensitive", "missing", "failed")]
    assert (counts, report["outcomes"]["second"]) == ([4, 0, 0, 0], 4)
    assert (report["advisory"], report["standing"]["state"]) == (True, "unvalidated")
    assert "4 evaluated (4 stable, 0 order-sensitive), 0 missing, 0 failed" in shown
    assert "4 for openai:kind" in shown
    assert "only advises" in shown


@pytest.mark.parametrize("runs", [["kind"], ["kind", "rude"]], ids=["rubric", "ab"])
def test_max_cost_stops_the_judge_and_the_same_command_continues(bench, judge, runs):
    (bench.folder / "offbook.toml").write_text(PACK.format(url=bench.server.url))
    command = ("bench", "judge", *runs, "--judge", "dear")

    stopped = bench.run(*command, "--max-cost", "1.3", exit_code=3)
    asked = len(bench.server.requests)
    bench.run(*command)

    assert "Stopped by --max-cost" in stopped.stderr
    prompts = [json.dumps(body["messages"]) for body in bench.server.requests]
    assert 1 < asked < len(prompts) == len(set(prompts))


def test_a_refused_request_is_failed_until_it_is_retried(bench, judge):
    command = ("bench", "judge", "kind", "rude", *judge)
    bench.server.script = lambda body: (
        Answer("No.", status=400) if "Greet me" in last_turn(body) else script(body)
    )
    failed = bench.json(*command)["ab"]
    bench.server.script = script

    retried = bench.json(*command, "--retry-errors")["ab"]

    assert [(each["evaluated"], each["failed"]) for each in (failed, retried)] == [(2, 2), (4, 0)]


def test_labelled_rows_validate_one_dimension_on_the_very_prompts_that_were_judged(bench):
    bench.server.script = script
    corpus = write_corpus(bench.folder / "corpus", characters=1)
    (character,) = (corpus / "characters").iterdir()
    items = (
        f"  - {{id: i{at}, ask: Hello {at}., judge: [style], notes: Hi.}}\n"
        for at in range(LEAST_OF_EACH)
    )
    character.write_text(character.read_text() + "".join(items))
    judge = ("--judge", "openai:judge", "--base-url", bench.server.url)
    for model in ("kind", "rude"):
        run_bench(bench, model)
        bench.run("bench", "judge", model, *judge)
        bench.run("bench", "judge", model, "--labels", f"{model}.jsonl")
        path = bench.folder / f"{model}.jsonl"
        rows = [json.loads(line) for line in path.read_text().splitlines()]
        assert {row["passed"] for row in rows} == {None}
        rows = [row | {"passed": model == "kind"} for row in rows]
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    judged = {json.dumps(body["messages"]) for body in bench.server.requests}

    bench.run("calibrate", "kind.jsonl", "rude.jsonl", *judge)

    assert {json.dumps(body["messages"]) for body in bench.server.requests} == judged
    with Store(bench.folder / ".offbook") as store:
        scores = stored_scores(store, load_run(store, "kind"), Shelf(DEFAULT_FOLDER))
    assert [name for name, trust in scores.trust.items() if not trust.advisory] == ["style"]
    dimensions = bench.json("bench", "judge", "kind", *judge)["rubric"]["dimensions"]
    assert [each["dimension"] for each in dimensions if not each["advisory"]] == ["style"]


def test_mistakes_are_refused_before_the_judge_is_asked(bench, judge):
    (bench.folder / "mine.jsonl").write_text("my labels")
    run_bench(bench, "twice", "--repeats", "2")
    bench.server.requests.clear()

    for arguments, complaint in (
        (("kind",), "Name a model to judge"),
        (("kind", "rude"), "Name a model to judge"),
        (("kind", "kind", *judge), "Both runs are"),
        (("kind", "twice", *judge), "repeats (1, 2)"),
        (("kind", "--labels", "mine.jsonl"), "may hold labels"),
        (("kind", "rude", "--labels", "new.jsonl"), "takes one run"),
    ):
        assert complaint in bench.run("bench", "judge", *arguments, exit_code=2).stderr
    assert not bench.server.requests
    assert (bench.folder / "mine.jsonl").read_text() == "my labels"
