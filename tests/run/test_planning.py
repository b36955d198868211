import pytest

from tests.support.scripted_server import Answer, prompt_text


@pytest.fixture
def priced(bench):
    (bench.folder / "offbook.toml").write_text(
        f'[models.paid]\nmodel = "openai:scripted"\nbase_url = "{bench.server.url}"\n'
        "max_tokens = 100\nprices = { input = 2.0, output = 10.0, cached_input = 0.5 }\n"
    )
    bench.model = ["--model", "paid"]
    return bench


def test_a_plan_spends_and_stores_nothing_and_matches_the_run(priced):
    plan = priced.json("plan", priced.card, *priced.model)

    assert priced.server.requests == []
    assert not (priced.folder / ".offbook").exists()
    assert plan["tokens"]["reply"] == 48 * 100
    assert plan["cost"] == pytest.approx((plan["tokens"]["prompt"] * 2 + 4800 * 10) / 1e6)
    report = priced.test()
    assert plan["replies"] == report["replies"]["generated"]
    assert 1 <= plan["tokens"]["prompt"] / report["usage"]["prompt_tokens"] < 2


def test_a_plan_leaves_out_what_is_stored(priced):
    priced.test("--depths", 0)

    plan = priced.json("plan", priced.card, *priced.model)

    assert (plan["replies"], plan["stored"], plan["tokens"]["reply"]) == (48, 24, 2400)


def test_with_no_prices_the_cost_is_unknown(bench):
    assert bench.json("plan", bench.card, *bench.model)["cost"] is None
    assert "unknown" in bench.run("plan", bench.card, *bench.model).stdout


def test_a_run_is_priced_from_reported_usage(priced):
    usage = {"prompt_tokens": 1000, "completion_tokens": 10}
    usage["prompt_tokens_details"] = {"cached_tokens": 800}
    priced.server.script = lambda body: Answer("Aye.", usage=usage)

    cost = priced.test("--depths", 0)["usage"]["dollars"]

    assert cost == pytest.approx(24 * (200 * 2 + 800 * 0.5 + 10 * 10) / 1e6)


def test_missing_usage_is_unknown_and_not_zero(priced):
    priced.server.script = lambda body: Answer("Aye.", usage=body["seed"] % 2 == 0 or None)

    usage = priced.test()["usage"]

    assert (usage["prompt_tokens"], usage["reply_tokens"], usage["dollars"]) == (None, None, None)


def test_a_plan_counts_a_judges_calls_and_has_no_reply_judged(priced):
    priced.edit(priced.suite, "mentions: [neighbour]", "rubric: Is neighbourly.")
    priced.test("--depths", 0)
    asked = len(priced.server.requests)
    command = ("plan", priced.card, *priced.model, "--control")

    unjudged = priced.json(*command)["judge"]
    judged = priced.json(*command, "--judge", "paid")["judge"]

    assert (unjudged["replies"], unjudged["calls"]["most"], unjudged["cost"]) == (36, 0, None)
    assert judged["calls"] == {"least": 36, "most": 180}
    assert "36 calls" in priced.run(*command, "--judge", "paid").stdout
    assert not any("Mabel" in prompt_text(body) for body in priced.server.requests[asked:])
    priced.server.script = lambda body: 'Score: 5\nQuote: "Well met"'
    priced.test("--control", "--judge", "paid", "--probe", "address")
    sent = [prompt_text(body) for body in priced.server.requests if "<reply>" in prompt_text(body)]
    each = (max(map(len, sent)) / 4 * 2 + 100 * 10) / 1e6
    assert 1 <= judged["cost"]["most"] / (180 * each) < 1.5
