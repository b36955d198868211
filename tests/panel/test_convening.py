"""Who is seated, when a panel stops, and what it spends."""

import json
from collections import Counter

import pytest

from offbook.models.tokens import estimate_tokens
from tests.support.cartridges import write_cartridge
from tests.support.panels import (
    ADDRESS,
    BEES,
    EYES,
    OUTSIDERS,
    Reviewers,
    concern,
    reviewer_of,
    run_panel,
    shown_text,
    step_of,
    tiers,
)
from tests.support.scripted_server import prompt_text

QUICK = ("--turns", "0", "--no-stance-check")
PERSONA = (
    "lens: {}\nlogic: {}\ngrounding: {}\noutput: review\ntier: floor-local\nlifecycle: synthesized"
)


def names(panel):
    return [each["name"] for each in panel["reviewers"]]


def finding(**quotes):
    script = Reviewers()
    script.finds = {
        OUTSIDERS[int(at[1:])]: [concern(quote, "suggestion")] for at, quote in quotes.items()
    }
    return script


@pytest.mark.parametrize(
    ("script", "further", "stopped"),
    [
        (finding(), 2, "dried_up"),
        (finding(_0=EYES), 3, "dried_up"),
        (finding(_0=EYES, _1=EYES, _2=EYES, _3=BEES), 3, "dried_up"),
        (finding(_1=EYES, _3=BEES), 4, "no_new_viewpoint"),
    ],
)
def test_it_stops_when_two_in_a_row_find_nothing_new(bench, script, further, stopped):
    panel = run_panel(bench, *QUICK, script=script)

    assert (len(names(panel)) - 5, panel["stopped"]) == (further, stopped)
    assert len(panel["uncovered"]) == 4 - further


def test_a_reviewer_who_could_not_report_does_not_dry_the_panel_up(bench):
    script = Reviewers()
    script.finds = {OUTSIDERS[0]: "No."}

    panel = run_panel(bench, *QUICK, script=script, exit_code=3)

    assert len(names(panel)) - 5 == 3


def test_a_persona_joins_only_with_a_new_viewpoint_or_model_family(bench):
    for name, lens in (("vet", "A country vet"), ("twin", "The vet from the country")):
        (bench.folder / f"{name}.yaml").write_text(PERSONA.format(lens, "Stings", "none"))
    flags = (*QUICK, "--synthesize", "0", "--only", "--persona", "vet.yaml")

    alike = run_panel(bench, *flags, "--persona", "twin.yaml")
    other = run_panel(bench, *flags, "--heavy-local", "openai:gemma-9b")

    assert (names(alike), alike["passed_over"]) == (["vet", "last-reader"], ["twin"])
    assert names(other) == ["vet", "vet@gemma", "last-reader"]


def test_a_synthesized_persona_gets_a_name_of_its_own(bench):
    script = Reviewers()
    script.profile = lambda body: {
        "about": "Bees.",
        "kinds_of_people": ["Newcomer!", "Last reader", "A 2½ year old"],
    }

    panel = run_panel(bench, *QUICK, "--patience", 3, script=script)

    assert names(panel)[4:] == ["newcomer-2", "last-reader-2", "2-year-old", "last-reader"]


def test_an_outsider_who_cannot_sit_is_listed_with_the_true_reason(bench):
    long, script = "蜂の巣を見る" * 40, Reviewers(newcomer=[concern(EYES)])
    usual = script.persona
    script.profile = lambda body: {"about": "Bees.", "kinds_of_people": [long, *OUTSIDERS]}
    script.persona = lambda body: "No." if OUTSIDERS[0] in prompt_text(body) else usual(body)

    panel = run_panel(bench, *QUICK, "--context-tokens", 1024, script=script)

    assert (panel["stopped"], len(panel["findings"])) == ("dried_up", 1)
    assert [each["reason"] for each in panel["uncovered"]] == [
        "the context left it no room",
        "the model made no usable persona of it",
    ]


def test_a_panel_that_could_not_be_widened_is_no_pass(bench):
    script = Reviewers()
    script.profile = lambda body: "No."

    assert run_panel(bench, *QUICK, script=script)["verdict"] == "conditional"


def test_a_short_budget_goes_to_the_gravest_findings(bench):
    lines = [f"Turn valve {number} left." for number in range(20)]
    (bench.folder / "manual.md").write_text("\n".join(lines))
    script = Reviewers(newcomer=[*map(concern, lines[:-1]), concern(lines[-1], "critical")])

    panel = run_panel(bench, *QUICK, "--budget", 13, script=script, target="manual.md", exit_code=1)

    assert len(bench.server.requests) == 13
    assert "The budget is spent" in panel["reasons"][1]


def test_no_conversation_outgrows_a_reviewers_context(bench):
    script = Reviewers()
    script.message = lambda body: {"your_question": "蜂の巣を見る" * 60}
    flags = ("--context-tokens", 2048, "--model", "openai:shipped", "--max-tokens", 400)

    panel = run_panel(bench, *flags, "--synthesize", 0, script=script, exit_code=3)

    assert "outgrew the context" in panel["reasons"][0]
    reports = [body for body in bench.server.requests if step_of(body) == "report"]
    assert max(estimate_tokens(prompt_text(body)) for body in reports) <= 2048 - 400


def test_the_plan_allows_for_personas_in_the_targets_script(bench):
    (bench.folder / "manual.md").write_text(
        "\n".join(f"{at}番の弁を左に回す。" for at in range(200))
    )
    flags = (*QUICK, "--context-tokens", 2048, "--synthesize", 1, "--only", "--persona", "newcomer")
    script = Reviewers()
    script.profile = lambda body: {"about": "弁。", "kinds_of_people": ["蜂の巣を見る" * 20]}
    script.persona = lambda body: {"faults": ["弁を左に回す" * 20, "弁を右に回す" * 20]}
    plan = bench.json("panel", "plan", "manual.md", *tiers(bench, "floor-local"), *flags)

    run_panel(bench, *flags, script=script, target="manual.md", mapped=["floor-local"], exit_code=3)

    assert len(bench.server.requests) <= plan["replies"]


def test_fresh_draws_anew_even_if_nothing_is_kept(bench):
    flags = (*QUICK, "--synthesize", 0, "--fresh", "--keep", "none")

    run_panel(bench, *flags)
    run_panel(bench, *flags)

    assert len({body["seed"] for body in bench.server.requests}) == 10


def test_a_stance_check_on_another_persona_than_the_one_named_says_so(bench):
    script = Reviewers(newcomer=[concern("This is not there.")])
    flags = ("--turns", 0, "--synthesize", 0, "--stance-of", "newcomer")

    panel = run_panel(bench, *flags, script=script, exit_code=3)

    assert "newcomer gave no report, so the stance check used red-team." in panel["notices"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [(("reprot",), "Did you mean 'report'?"), (("mabel.yaml", "--greeting", 7), "no greeting 7")],
)
def test_a_slip_is_refused_before_anything_is_spent(bench, arguments, said):
    assert said in bench.run("panel", *arguments, *tiers(bench), exit_code=2).stderr
    assert not bench.server.requests


@pytest.mark.parametrize("budget", [32, 45, 60, 75])
def test_the_budget_is_never_passed_and_the_frontier_is_not_starved(bench, budget):
    script = Reviewers()
    script.finds = {OUTSIDERS[0]: [concern(BEES)], "newcomer": [concern(EYES), concern(ADDRESS)]}
    bench.server.script = script

    result = bench.run(
        "panel",
        bench.card,
        *tiers(bench),
        "--budget",
        budget,
        "--json",
        exit_code=3 if budget < 50 else 0,
    )

    panel = json.loads(result.stdout)
    assert len(bench.server.requests) == panel["replies"]["generated"] <= budget
    assert panel["stopped"] == "budget"
    assert all(each["ruling"] for each in panel["findings"])


def test_too_small_a_budget_spends_nothing(bench):
    result = bench.run("panel", bench.card, *tiers(bench), "--budget", 30, exit_code=2)

    assert "at least 32" in result.stderr
    assert not bench.server.requests


def test_the_plan_bounds_the_run_and_a_second_run_is_free(bench):
    plan = bench.json("panel", "plan", bench.card, *tiers(bench))
    assert not bench.server.requests
    script = finding(_0=EYES, _1=BEES, _2=ADDRESS)

    first = run_panel(bench, script=script)
    sent = list(bench.server.requests)
    again = run_panel(bench, script=script)

    assert plan["replies"] / 2 < len(sent) <= plan["replies"]
    asked = Counter(f"openai:{body['model']}" for body in sent)
    assert all(count <= plan["by_model"][model] for model, count in asked.items())
    assert sum(len(prompt_text(body)) // 4 for body in sent) <= plan["tokens"]["prompt"]
    assert (again["run"], again["replies"]["generated"]) == (first["run"], 0)
    assert run_panel(bench, "--fresh", script=script)["replies"]["reused"] == 0


def test_max_cost_stops_a_panel_and_the_same_command_continues(bench):
    (bench.folder / "offbook.toml").write_text(
        f'[panel]\nfloor_local = "dear"\nfrontier = "dear"\n[models.dear]\nmodel = "openai:dear"\n'
        f'base_url = "{bench.server.url}"\nmax_tokens = 100\n'
        f"prices = {{input = 1e3, output = 1e3}}\n"
    )
    bench.server.script = Reviewers(newcomer=[concern(EYES)])
    flags = ("panel", bench.card, *QUICK, "--synthesize", "0", "--max-cost", "2.5")

    unkept = bench.json(*flags, "--keep", "none", exit_code=3)
    assert "starts over" in unkept["reasons"][0]
    bench.server.requests.clear()

    stopped = bench.json(*flags, exit_code=3)
    ended = bench.json(*flags)

    assert (stopped["stopped"], stopped["verdict"]) == ("max_cost", "undecided")
    assert 0 < stopped["dollars"] <= 2.5
    assert ended["verdict"] == "conditional"
    assert len(bench.server.requests) == 6


def test_a_long_target_is_split_and_all_of_it_is_read(bench):
    lines = [f"Step {number} is to turn valve {number} to the left." for number in range(300)]
    (bench.folder / "manual.md").write_text("\r\n".join(lines), encoding="utf-8-sig", newline="")
    script = Reviewers(newcomer=lambda b: [concern(lines[-1])] * (lines[-1] in shown_text(b)))

    panel = run_panel(
        bench, "--context-tokens", 2048, "--synthesize", 0, script=script, target="manual.md"
    )

    read = [shown_text(b) for b in bench.server.requests if reviewer_of(b) == "newcomer"]
    assert len(read) == panel["reviewers"][0]["parts"] > 3
    assert all(any(line in part for part in read) for line in lines)
    assert all(len(prompt_text(b)) / 4 + b["max_tokens"] < 2048 for b in bench.server.requests)
    assert panel["findings"][0]["place"]["line"] == 300
    (ruled,) = [body for body in bench.server.requests if step_of(body) == "ruling"]
    assert lines[-1] in shown_text(ruled)


def test_grounding_too_long_to_read_is_refused_and_not_cut(bench):
    (bench.folder / "law.md").write_text("The law is long. " * 2000)
    (bench.folder / "vet.yaml").write_text(PERSONA.format("A vet", "Stings", "law.md"))

    result = bench.run("panel", bench.card, *tiers(bench), "--persona", "vet.yaml", exit_code=2)

    assert "vet.yaml, slot `grounding`" in result.stderr
    assert not bench.server.requests


def test_look_ups_through_a_hook_are_bounded_and_private(bench):
    (bench.folder / "panel_hook.py").write_text(
        "def search(query):\n"
        "    return (f'FOUND {query} {n} \\ud800 ' + 'word ' * 500 for n in range(9))"
    )
    script = Reviewers()
    script.lookup = lambda body: {"queries": ["one", "two", "three"]}

    run_panel(bench, *QUICK, "--search-hook", "panel_hook.py:search", script=script)

    (body,) = [body for body in bench.server.requests if "FOUND" in prompt_text(body)]
    assert reviewer_of(body) == "domain-expert"
    assert prompt_text(body).count("FOUND") == 4
    assert prompt_text(body).count("word") < 410


@pytest.mark.parametrize(
    ("hook", "exit_code", "said"),
    [
        ((), 2, "vet.yaml, slot `grounding`"),
        (("--search-hook", "nowhere.py:search"), 2, "cannot be loaded"),
        (("--search-hook", "bad_hook.py:search"), 4, "ZeroDivisionError"),
    ],
)
def test_a_missing_or_broken_hook_is_named(bench, hook, exit_code, said):
    bench.server.script = Reviewers()
    (bench.folder / "bad_hook.py").write_text("def search(query):\n    return 1 / 0")
    (bench.folder / "vet.yaml").write_text(
        PERSONA.format("A vet", "Bees", "{lookups: {hook: true}}")
    )

    flags = (*tiers(bench), "--persona", "vet.yaml", *hook)

    assert said in bench.run("panel", bench.card, *flags, exit_code=exit_code).stderr


def test_the_expert_looks_things_up_in_the_cartridge_under_review(bench):
    write_cartridge(bench.folder / "keeper")

    run_panel(bench, *QUICK, "--synthesize", 0, target="keeper")

    looked = [reviewer_of(b) for b in bench.server.requests if "<reference>" in prompt_text(b)]
    assert looked == ["domain-expert"]


def test_a_cartridge_for_look_ups_may_be_named_as_on_windows(bench):
    write_cartridge(bench.folder / "keeper")
    grounding = r"{lookups: {cartridge: .\keeper}}"
    (bench.folder / "vet.yaml").write_text(PERSONA.format("A vet", "Bees", grounding))

    run_panel(bench, *QUICK, "--synthesize", 0, "--persona", "vet.yaml")

    assert any("<reference>" in prompt_text(body) for body in bench.server.requests)


@pytest.mark.parametrize(
    ("flags", "talks"),
    [((), False), (("--as", "character"), True), (("--model", "openai:shipped"), True)],
)
def test_a_text_file_is_talked_to_only_when_asked(bench, flags, talks):
    (bench.folder / "prompt.md").write_text("You are a beekeeper.")

    run_panel(bench, "--synthesize", 0, "--turns", 1, *flags, target="prompt.md")

    players = {body["model"] for body in bench.server.requests if step_of(body) == "character"}
    played_by = "shipped" if "--model" in flags else "scripted-floor-local"
    assert players == ({played_by} if talks else set())
