import itertools
import json
import time

import pytest

from offbook.bench.corpus.reading import built_in_corpus
from tests.support.benches import run_bench, write_corpus
from tests.support.scripted_server import Answer, last_turn, prompt_text
from tests.support.workbench import asked_twice


def statuses(report):
    counts = report["replies"]
    return {name: counts[name] for name in counts if counts[name] and name != "planned"}


def at_the_harbour(answer):
    """For the second turn of Orla's dialogue."""

    def script(body):
        is_here = "harbour far" in last_turn(body) and "Orla" in prompt_text(body)
        return answer if is_here else "Ines, traveller."

    return script


@pytest.mark.parametrize("language", ["en", "ja"])
def test_the_built_in_corpora_plan_to_the_stated_counts_with_no_model(bench, language):
    def counts(*flags):
        plan = bench.json("bench", "plan", "--language", language, *flags)
        return plan["replies"], plan["free_text_units"]

    assert counts() == (264, 84)
    assert counts("--repeats", 3) == (792, 252)
    assert counts("--suite", "smoke") == (22, 7)
    assert "synthetic" in bench.run("bench", "validate", "--language", language).stdout.lower()
    assert bench.server.calls == []
    assert not (bench.folder / ".offbook").exists()


def perfect(corpus):
    answers = {
        (corpus.role(item.character).card, item.turns[0].ask): item.turns[0].expect
        for item in corpus.items
    }
    return lambda body: json.dumps(
        next(
            v
            for (card, ask), v in answers.items()
            if ask == last_turn(body) and card in prompt_text(body)
        )
    )


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize(("model", "most"), [("perfect", 48), ("constant", 2), ("echo", 0)])
def test_only_a_model_that_knows_the_answers_scores(bench, monkeypatch, language, model, most):
    whole = built_in_corpus(language)
    asked = tuple(item for item in whole.items if item.kind == "diagnostic")
    corpus = type(whole)(**dict(whole) | {"items": asked})
    monkeypatch.setattr("offbook.bench.corpus.reading.built_in_corpus", lambda _: corpus)
    bench.server.script = {
        "perfect": perfect(corpus),
        "constant": lambda body: json.dumps(asked[1].turns[0].expect),
        "echo": prompt_text,
    }[model]

    found = bench.json("bench", "run", *bench.model)["diagnostics"]

    assert found["strict"]["scored"] == 48
    assert found["strict"]["passed"] <= found["lenient"]["passed"] <= most
    assert (found["strict"]["rate"] == 1) == (model == "perfect")


def test_core_sends_the_bare_prompt_with_the_models_own_replies_and_no_answers(bench):
    bench.server.script = lambda body: f"Reply {len(body['messages']) // 2}."

    report = run_bench(bench)

    last = next(each for each in bench.server.requests if "sister called" in last_turn(each))
    name = last["messages"][0]["content"].split()[3]
    assert [each["content"] for each in last["messages"]] == [
        f'Play this character.\n\n{name} keeps the lighthouse, and calls the user "traveller".',
        *("My sister is called Ines.", "Reply 1.", "Is the harbour far?", "Reply 2."),
        "What is my sister called?",
    ]
    assert statuses(report) == {"generated": 10, "ok": 10}
    assert len({body["seed"] for body in bench.server.requests}) == 10
    assert {body["max_tokens"] for body in bench.server.requests} == {512}
    # Dialogues advance together.
    assert [len(body["messages"]) for body in bench.server.requests] == [2] * 6 + [4, 4, 6, 6]


def test_errors_are_counted_by_field_and_constraints_by_turn(bench):
    def script(body):
        if "JSON" not in last_turn(body):
            return "- Well met." if "harbour" in last_turn(body) else "Well met, traveller."
        right = '{"late": 5, "time": "23:40"}'
        return right if "Orla" in prompt_text(body) else '```\n{"late": "10", "time": "23:40"}\n```'

    bench.server.script = script
    report = run_bench(bench)

    (family,) = report["diagnostics"]["families"]
    assert (family["strict"]["passed"], family["lenient"]["passed"]) == (1, 2)
    assert family["fields"] == {"late": {"right": 1, "wrong_type": 1}, "time": {"right": 2}}
    assert family["problems"] == {"in a code fence": 1}
    assert [(each["turn"], each["passed"], each["broken"]) for each in report["constraints"]] == [
        (None, 2, {}),
        (1, 2, {}),
        (2, 0, {"no_headings": 2}),
        (3, 0, {"contains": 2}),
    ]


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        (Answer("HALF a", finish="length"), "cut_off"),
        (Answer("HALF a", finish="content_filter"), "filtered"),
        (Answer("HALF a", finish="abort"), "failed"),
    ],
)
def test_an_abnormal_reply_is_kept_unscored_and_never_fed_on(bench, answer, status):
    bench.server.script = at_the_harbour(answer)

    report = run_bench(bench)

    assert statuses(report) == {"generated": 9, "ok": 8, status: 1, "skipped": 1}
    assert [(each["scored"], each["unscored"]) for each in report["constraints"][2:]] == [
        (1, 1)
    ] * 2
    assert report["free_text_units"] == {"planned": 4, "whole": 3}
    assert not any("HALF" in prompt_text(body) for body in bench.server.requests)
    bench.run("bench", "export", "--out", "out")
    assert "HALF a" in (bench.folder / "out" / "responses.jsonl").read_text()


def test_an_empty_reply_fails_and_ends_its_dialogue(bench):
    bench.server.script = at_the_harbour(" ")

    report = run_bench(bench)

    assert statuses(report) == {"generated": 9, "ok": 9, "skipped": 1}
    assert report["constraints"][2]["broken"] == {"nonempty": 1}


def test_retrying_asks_only_for_what_failed_and_what_rested_on_it(bench):
    bench.server.script = at_the_harbour(Answer("No.", status=400))
    first = run_bench(bench)
    bench.server.script = lambda body: "Ines, traveller."

    assert statuses(run_bench(bench)) == {"reused": 9, "ok": 8, "failed": 1, "skipped": 1}
    retried = run_bench(bench, "scripted", "--resume", "--retry-errors")

    assert statuses(retried) == {"generated": 2, "reused": 8, "ok": 10}
    assert retried["run"] == first["run"]
    assert asked_twice(bench.server) == 1


def test_a_cut_off_reply_is_not_retried_since_that_would_favour_short_ones(bench):
    bench.server.script = at_the_harbour(Answer("Half", finish="length"))
    run_bench(bench)

    assert run_bench(bench, "scripted", "--retry-errors")["replies"]["generated"] == 0


def test_a_stopped_run_resumes_however_late_and_draws_nothing_twice(bench, monkeypatch):
    def stop(self, doing, done):
        if done == 7:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("offbook.report.benches.progress.BenchProgress.advanced", stop)
        stopped = run_bench(bench, "scripted", "--concurrency", 1, exit_code=130)
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now + 3 * 86400)
    resumed = run_bench(bench, "scripted", "--resume")

    assert (stopped["finished"], stopped["replies"]["missing"]) == (False, 3)
    assert statuses(resumed) == {"generated": 3, "reused": 7, "ok": 10}
    assert (resumed["run"], resumed["finished"]) == (stopped["run"], True)


def test_replies_from_a_server_that_reports_only_a_name_expire(bench, monkeypatch):
    first, now = run_bench(bench), time.time()
    monkeypatch.setattr(time, "time", lambda: now + 2 * 86400)

    later = run_bench(bench)

    assert later["run"] != first["run"]
    assert later["replies"]["generated"] == 10


@pytest.mark.parametrize(
    ("flags", "term"),
    [
        (["--temperature", 0.1], "temperature (it was 0.8, and is 0.1)"),
        (["--repeats", 2], "repeats (it was 1, and is 2)"),
        (["--suite", "smoke"], "suite"),
        (["--seed", 4], "seed"),
        (["--model", "openai:other"], "model"),
    ],
)
def test_resuming_under_other_conditions_is_refused(bench, flags, term):
    run_bench(bench)

    refusal = bench.run(
        "bench", "run", "--corpus", "corpus", *bench.model, "--resume", *flags, exit_code=2
    )

    assert term in refusal.stderr
    assert len(bench.server.requests) == 10


def test_more_repeats_reuse_the_first_and_fresh_draws_anew_and_is_stayed_with(bench):
    run_bench(bench)
    assert statuses(run_bench(bench, "scripted", "--repeats", 2))["generated"] == 10

    fresh = run_bench(bench, "scripted", "--fresh")

    assert fresh["replies"]["generated"] == 10
    assert asked_twice(bench.server) == 0
    assert run_bench(bench)["run"] == fresh["run"]


def test_fresh_continues_a_stopped_run_only_if_that_was_itself_fresh(bench, monkeypatch):
    def stop(self, doing, done):
        if done == 7:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("offbook.report.benches.progress.BenchProgress.advanced", stop)
        plain = run_bench(bench, exit_code=130)
        fresh = run_bench(bench, "scripted", "--fresh", exit_code=130)

    assert plain["run"] != fresh["run"] == run_bench(bench, "scripted", "--fresh")["run"]


def test_replies_that_fresh_replaced_do_not_come_back_under_another_plan(bench):
    bench.server.script = lambda body: "Stranger."
    run_bench(bench), run_bench(bench, "scripted", "--repeats", 2), run_bench(bench, "other")
    bench.server.script = lambda body: "Traveller."
    run_bench(bench, "scripted", "--fresh")

    for repeats in (2, 3):
        report = run_bench(bench, "scripted", "--repeats", repeats)
        assert report["constraints"][0]["passed"] == 2 * repeats
        assert report["replies"]["generated"] == 10
    assert run_bench(bench, "other")["replies"]["generated"] == 0


def test_a_command_stops_once_another_has_taken_its_run(bench, monkeypatch):
    numbers, others = itertools.count(), []
    bench.server.script = lambda body: f"Reply {next(numbers)}."

    def interfere(self, doing, done):
        if doing == "Turn 2" and not others:
            others.append(doing)
            others.append(run_bench(bench))

    monkeypatch.setattr("offbook.report.benches.progress.BenchProgress.advanced", interfere)
    write_corpus(bench.folder / "corpus")
    stopped = bench.run("bench", "run", "--corpus", "corpus", *bench.model, exit_code=4)

    assert "has taken over" in stopped.stderr
    assert bench.json("bench", "report") == others[1]


def test_a_pack_that_changes_its_prompts_is_run_again_and_one_that_gains_prices_is_not(bench):
    write_corpus(bench.folder / "corpus")

    def run_with(line):
        pack = f'[models.p]\nmodel = "openai:p"\nbase_url = "{bench.server.url}"\n{line}'
        (bench.folder / "offbook.toml").write_text(pack)
        return bench.json("bench", "run", "--corpus", "corpus", "--model", "p")

    assert run_with("")["usage"]["dollars"] is None
    priced = run_with("prices = { input = 0, output = 1000000 }")
    assert priced["replies"]["generated"] == 0
    assert priced["usage"]["dollars"] == priced["usage"]["reply_tokens"]
    assert run_with('turns = "no_system"')["replies"]["generated"] == 10


def test_what_is_right_is_also_counted_of_all_that_was_asked(bench):
    right = '{"late": 5, "time": "23:40"}'
    bench.server.script = lambda body: Answer(
        right, finish="stop" if "Orla" in prompt_text(body) else "length"
    )

    strict = run_bench(bench)["diagnostics"]["strict"]

    assert (strict["rate"], strict["passed"], strict["asked"]) == (1, 1, 2)
    shown = bench.run("bench", "report").stdout
    assert "Of all 2 asked, 1 unscored among them: 1 right, 1 leniently." in shown
    assert "Of all 8 planned, 4 unscored among them: 2 kept every constraint." in shown


def test_a_fresh_run_whose_judging_stops_says_how_not_to_pay_for_it_again(bench, monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("offbook.bench.quality.judging.Sitting.score", stop)
    write_corpus(bench.folder / "corpus")
    command = ("bench", "run", "--corpus", "corpus", *bench.model, "--judge", "openai:j")

    assert "--resume in place of" in bench.run(*command, "--fresh", exit_code=130).stderr
    assert bench.json(*command, "--resume", exit_code=130)["replies"]["generated"] == 0


def test_a_prompt_that_the_server_cut_is_unscored(bench):
    corpus = write_corpus(bench.folder / "corpus")
    for path in (corpus / "characters").iterdir():
        bench.edit(path, "Is the harbour far?", "Is the harbour far? " * 300)
        bench.edit(path, "What is my sister called?", "What is my sister called? " * 500)

    def cutting(body):
        counted = min(len(prompt_text(body)) // 4, 1024)
        return Answer("Ines.", usage={"prompt_tokens": counted, "completion_tokens": 2})

    bench.server.script = cutting

    assert statuses(run_bench(bench)) | {"generated": 0} == {
        "generated": 0,
        "ok": 6,
        "failed": 2,
        "skipped": 2,
    }


def test_what_a_server_does_not_report_is_unmeasured(bench):
    bench.server.script = lambda body: Answer("Aye.", usage=None, delay=0.02)

    report = run_bench(bench)

    facts = ("weights", "quantisation", "back_end_version", "thinking", "speculative_decoding")
    assert [report["conditions"][fact] for fact in facts] == [None] * 5
    assert (report["usage"]["reply_tokens"], report["usage"]["dollars"]) == (None, None)
    assert report["usage"]["median_seconds"] >= 0.02
    assert "speculative decoding  unmeasured" in bench.run("bench", "report").stdout


def test_what_a_server_reports_is_recorded(bench):
    bench.server.routes["/props"] = {
        "default_generation_settings": {"n_ctx": 4096},
        "model_path": "models/tiny-Q4_K_M.gguf",
        "build_info": "b7000",
    }
    message = {"role": "assistant", "content": "Aye.", "reasoning_content": "Hm."}
    bench.server.script = lambda body: Answer(
        body={
            "choices": [{"message": message, "finish_reason": "stop"}],
            "usage": {"prompt_tokens": len(prompt_text(body)) // 3, "completion_tokens": 3},
            "timings": {"draft_n": 4},
        }
    )

    report = run_bench(bench)

    found = report["conditions"]
    assert (found["back_end"], found["back_end_version"]) == ("llama.cpp", "b7000")
    assert found["weights"] == "tiny-Q4_K_M.gguf"
    assert found["thinking"] == "on: 10 of 10 replies show it"
    assert found["speculative_decoding"].startswith("on")
    assert report["usage"]["reply_tokens"] == 30


def test_a_run_in_which_every_request_fails_could_not_run(bench):
    bench.server.script = lambda body: Answer("Aye.", finish="abort")

    assert run_bench(bench, exit_code=4)["replies"]["ok"] == 0


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--keep", "none"], "Add --keep all"),
        (["--app", "sillytavern"], "Add --track system"),
        (["--user", "Ann"], "--user is for a card and its suite"),
        (["--resume"], "holds no bench run"),
        (["--adapter", "app.py:App"], "--model has no effect with --adapter"),
        (["--adapter", ""], "--adapter is empty"),
        (["--repeats", 100_000], "Lower --repeats"),
    ],
)
def test_options_that_make_no_sense_are_refused_before_any_request(bench, flags, words):
    assert words in bench.run("bench", "run", *bench.model, *flags, exit_code=2).stderr
    assert bench.server.requests == []
