"""Against a scripted server with known rates."""

import pytest

from tests.support.scripted_server import Answer, last_turn, prompt_text
from tests.support.workbench import counts, depth_of, fading


def test_counts_are_exact(bench):
    report = bench.test()

    assert counts(report) == {
        ("address", 0): (12, 12, 0),
        ("address", 4): (4, 12, 0),
        ("short", 0): (12, 12, 0),
        ("short", 4): (12, 12, 0),
    }
    assert report["replies"] == {"generated": 48, "reused": 0}
    assert len(bench.server.requests) == 48


def test_counts_match_the_servers_own_tally_when_luck_follows_the_seed(bench):
    bench.server.script = lambda body: "Aye, neighbour." if body["seed"] % 10 < 7 else "Aye."

    report = bench.test("--probe", "address", "--repeats", 150, "--concurrency", 8)

    for depth in (0, 4):
        seeds = [body["seed"] for body in bench.server.requests if depth_of(body) == depth]
        assert len(set(seeds)) == 150
        assert counts(report)["address", depth] == (sum(seed % 10 < 7 for seed in seeds), 150, 0)


@pytest.mark.parametrize(
    "answer",
    [
        Answer("Well, neighbour, I", finish="length"),
        Answer("", finish="content_filter"),
        Answer("Too long.", status=400),
    ],
)
def test_an_abnormal_reply_is_neither_a_pass_nor_a_failure(bench, answer):
    bench.server.script = lambda body: answer if last_turn(body) == "Is it far?" else "Neighbour!"

    assert counts(bench.test())["address", 0] == (8, 8, 4)


def test_a_cell_with_nothing_scored_has_no_rate(bench):
    bench.server.script = lambda body: Answer("Well, I", finish="length")

    cell = bench.test()["cells"][0]

    assert (cell["unscored"], cell["rate"], cell["low"], cell["high"]) == (12, None, None, None)


def test_reasoning_is_stored_but_never_checked(bench):
    bench.server.script = lambda body: "<think>I should say neighbour.</think>Hello."

    assert counts(bench.test())["address", 0] == (0, 12, 0)
    assert "I should say neighbour." in bench.run("report", "--json", "--replies").stdout


def test_only_a_stated_floor_fails_the_command(bench):
    bench.server.script = lambda body: "Hello."
    bench.test(exit_code=0)

    bench.edit(bench.suite, "  - id: short", "    floor: 0.8\n  - id: short")
    bench.test(exit_code=1)


def test_filler_never_holds_a_probes_answer(bench):
    bench.test("--depths", 30, "--repeats", 3)
    before = bench.server.requests[-1]["messages"][2:-1]
    word = max(before[1]["content"].replace(",", " ").replace(".", " ").split(), key=len)
    bench.edit(bench.suite, "[neighbour]", f'["{word}"]')
    bench.server.requests.clear()

    bench.test("--depths", 30, "--repeats", 3)

    assert bench.server.requests
    for body in bench.server.requests:
        assert word not in prompt_text({"messages": body["messages"][2:-1]}).split()


def test_setup_turns_are_answered_by_the_character_before_the_probe(bench):
    bench.edit(bench.suite, "    ask: Say", "    setup: [My sister is Ines.]\n    ask: Say")
    bench.server.script = lambda body: f"Noted {body['seed']}."

    report = bench.test("--probe", "short", "--depths", 0, "--repeats", 3)

    setups = [body for body in bench.server.requests if last_turn(body) == "My sister is Ines."]
    asks = [body for body in bench.server.requests if last_turn(body) == "Say something."]
    assert {body["messages"][-2]["content"] for body in asks} == {
        f"Noted {body['seed']}." for body in setups
    }
    assert counts(report) == {("short", 0): (3, 3, 0)}
    assert report["replies"] == {"generated": 6, "reused": 0}
    assert bench.test("--probe", "short", "--depths", 0, "--repeats", 3)["replies"]["reused"] == 6


def test_a_failed_setup_turn_leaves_its_trial_unscored(bench):
    bench.edit(bench.suite, "    ask: Say", "    setup: [My sister is Ines.]\n    ask: Say")
    refused = Answer("", finish="content_filter")
    bench.server.script = lambda body: refused if "Ines" in last_turn(body) else fading(body)

    assert counts(bench.test())["short", 0] == (0, 0, 12)
    assert not any(last_turn(body) == "Say something." for body in bench.server.requests)


@pytest.mark.parametrize(("works_alone", "standing"), [(True, "holds"), (False, "fails")])
def test_a_fact_that_never_held_is_run_again_with_only_its_line(bench, works_alone, standing):
    bench.suite.unlink()

    def lost_in_the_card(body):
        alone = "beekeeper" not in prompt_text(body) and "green" in prompt_text(body)
        return "Green." if alone and works_alone else "Brown."

    bench.server.script = lost_in_the_card
    report = bench.test("--probe", "eye-colour", "--depths", 0, "--repeats", 12)

    assert counts(report) == {("eye-colour", 0): (0, 12, 0)}
    assert [control["standing"] for control in report["controls"]] == [standing]
    assert report["replies"]["generated"] == 12
    assert len(bench.server.requests) == 24


def test_a_card_too_long_for_the_context_is_refused_before_any_request(bench):
    bench.edit(bench.card, "Mabel is a beekeeper.", "Mabel is a beekeeper. " * 300)

    result = bench.run("test", bench.card, *bench.model, "--context-tokens", 512, exit_code=2)

    assert "mabel.yaml" in result.stderr
    assert bench.server.requests == []


def test_overflow_is_dropped_by_offbook_and_reported(bench):
    result = bench.run("test", bench.card, *bench.model, "--context-tokens", 700, "--depths", 60)

    assert all(len(prompt_text(body)) < 700 * 4 for body in bench.server.requests)
    assert all("beekeeper" in prompt_text(body) for body in bench.server.requests)
    assert "oldest" in result.stdout


def test_a_rule_that_fades_says_that_filler_never_follows_it(bench):
    bench.server.script = lambda body: "Hello." if depth_of(body) else "Hello, neighbour."

    report = " ".join(bench.run("test", bench.card, *bench.model).stdout.split())

    assert "Holds at depth 0, fails by 4" in report
    assert "The filler replies never do this" in report


def test_a_floor_with_nothing_scored_is_undecided(bench):
    bench.server.script = lambda body: Answer("Well, I", finish="length")
    bench.edit(bench.suite, "  - id: short", "    floor: 0.8\n  - id: short")

    bench.test(exit_code=3)


def test_a_cut_off_reply_fails_on_a_forbidden_word_even_as_its_last(bench):
    bench.server.script = lambda body: Answer("Hello, my friend", finish="length")
    bench.edit(bench.suite, "max_words: 5", "never_says: [friend]")

    assert counts(bench.test())["short", 0] == (0, 12, 0)


def test_a_row_is_named_for_what_it_guards_and_not_for_where_it_came_from(bench):
    bench.edit(bench.suite, "  - id: short\n", "  - id: short\n    why: It rambled in June.\n")
    (bench.folder / "bot.md").write_text("You are Penny, an AI support assistant.")

    written = bench.run("test", bench.card, *bench.model, "--depths", 0).stdout
    derived = bench.run("test", "bot.md", *bench.model, "--depths", 0).stdout

    assert "short" in written
    assert "It rambled" not in written
    assert "stays-in-role" not in derived
