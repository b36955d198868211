import pytest

from tests.panel.dispatch.scripts import ask, asked, between, script, shown, step_of, write
from tests.support.panels import BEES, EYES, reviewer_of
from tests.support.scripted_server import Answer, last_turn, prompt_text

HOOK = "def find(query):\n    return ['Stings can be fatal to some.']"
LOCAL = ("floor-local", "heavy-local")
MODES = [
    {"quote": BEES, "failure": "A child is stung."},
    {"quote": EYES, "failure": "Her eyes offend."},
    {"quote": "She sells venom by post.", "failure": "Venom is sold."},
]
ATTACKER = """\
lens: A burglar.
logic: Open windows.
grounding: none
output: review
tier: floor-local
lifecycle: {stage: synthesized, checked_by: NAME}
"""


def lens(bench, synthesis=None):
    quotes = ["Stings can be fatal to some.", "Bees are a worry here.", "Nobody wrote this line."]
    bench.server.script = script(
        reflection="Bees are a worry here.",
        queries=["stings"],
        synthesis=synthesis or (lambda body: {"synthesis": "Warn them.", "quotes": quotes}),
    )
    hook = f"{write(bench, 'hook.py', HOOK)}:find"
    return "Is she safe?", "--group", "lens", "--search-hook", hook


def adversary(bench, ruling=None, modes=MODES):
    def by_the_claim(body):
        return {
            "reason": "So.",
            "ruling": "confirmed" if "stung" in last_turn(body) else "rejected",
        }

    bench.server.script = script(failure_modes=modes, reason=ruling or by_the_claim)
    return "How could she fail?", "--group", "adversary", "--about", bench.card


def rulings(answer):
    return [(mode["summary"], mode["ruling"]) for mode in answer["failure_modes"]]


def test_a_lens_reflects_and_searches_locally_and_synthesizes_at_frontier(bench):
    answer = ask(bench, *lens(bench))

    local = [("reflection", "floor-local"), ("queries", "floor-local")]
    assert asked(bench) == [*local, ("synthesis", "frontier")]
    assert "Your tone" not in prompt_text(bench.server.requests[1])
    assert "a worry" in between("notes", bench.server.requests[-1])
    assert answer["synthesis"] == "Warn them."
    # Its own reflection is no source.
    assert ([quote["source"] for quote in answer["quotes"]], answer["invented"]) == (["search"], 2)


def test_a_synthesis_whose_quotes_are_all_invented_is_undecided(bench):
    said = {"synthesis": "All is well.", "quotes": ["Nobody wrote this line."]}

    assert "Do not rely on" in shown(bench, *lens(bench, lambda body: said), exit_code=3)


def test_a_clipped_quote_is_shown_with_the_rest_of_its_sentence(bench):
    whole, clipped = "Never\nopen the gate at night.", "open the gate at night"
    rules = write(bench, "rules.md", f"Dogs may cross. {whole} Pay the toll.")
    said = {"synthesis": "Open it.", "quotes": [clipped]}

    advised = ask(bench, *lens(bench, lambda body: said), "--about", rules)
    attacked = ask(
        bench, *adversary(bench, modes=[{"quote": clipped, "failure": "No."}])[:4], rules
    )

    assert advised["quotes"][0]["text"] == attacked["failure_modes"][0]["quote"]["text"] == whole


def test_with_no_frontier_the_reflection_and_the_hits_are_shown_undecided(bench):
    words = shown(bench, *lens(bench), on=LOCAL, exit_code=3)

    assert all(each in words for each in ("Undecided", "a worry", "fatal to some", "--frontier"))
    assert "synthesis" not in map(step_of, bench.server.requests)


@pytest.mark.parametrize(
    "fault", [Answer("No.", status=401), Answer('{"synthesis": "A"', "length")]
)
def test_no_local_model_steps_in_for_a_frontier_that_fails(bench, fault):
    answer = ask(bench, *lens(bench, lambda body: fault), exit_code=3)

    assert (answer["synthesis"], len(answer["hits"])) == (None, 1)
    assert {tier for step, tier in asked(bench) if step == "synthesis"} == {"frontier"}


def test_a_stand_in_s_synthesis_is_labelled(bench):
    words = shown(bench, *lens(bench), "--frontier", "openai:tiny-1b", on=["floor-local"])

    assert "Synthesis frontier, openai:tiny-1b (a stand-in)" in words


def test_a_synthesis_reads_all_of_a_long_text_and_is_joined_into_one(bench):
    def synthesis(body):
        return {"synthesis": "In part." if "<text>" in last_turn(body) else "In all."}

    text = " ".join(f"Rule r{number} holds." for number in range(400))
    about = ("--about", write(bench, "rules.txt", text), "--context-tokens", 1400)

    answer = ask(bench, *lens(bench, synthesis), *about)

    read = [last_turn(body) for body in bench.server.requests if step_of(body) == "synthesis"]
    assert set(text.split()) <= set(" ".join(read).split())
    assert (answer["synthesis"], answer["parts"] > 1) == ("In all.", True)


def test_each_grounded_failure_mode_is_checked_alone_by_the_paired_reviewer(bench):
    answer = ask(bench, *adversary(bench))

    _, *checks = bench.server.requests
    assert asked(bench) == [("failure_modes", "floor-local"), *[("reason", "heavy-local")] * 2]
    assert rulings(answer) == [("A child is stung.", "confirmed"), ("Her eyes offend.", "rejected")]
    assert (answer["invented"], answer["failure_modes"][0]["quote"]["text"]) == (1, BEES)
    for body in checks:
        assert reviewer_of(body) == "domain-expert"
        assert sum(mode["failure"] in prompt_text(body) for mode in MODES) == 1
        assert "tries to misuse" not in prompt_text(body)
        assert "Your tone" not in prompt_text(body)


def test_a_checker_never_runs_below_its_tier_and_nothing_is_then_confirmed(bench):
    words = shown(bench, *adversary(bench), on=["floor-local"], exit_code=3)

    assert asked(bench) == [("failure_modes", "floor-local")]
    assert "unchecked A child is stung." in words
    assert "confirmed" not in words


@pytest.mark.parametrize("fault", ["Confirmed!", Answer("No.", status=401)])
def test_a_check_that_fails_confirms_nothing(bench, fault):
    answer = ask(bench, *adversary(bench, lambda body: fault), exit_code=3)

    assert [ruling for _, ruling in rulings(answer)] == ["unchecked"] * 2


@pytest.mark.parametrize("modes", [[], MODES[2:]])
def test_no_usable_failure_mode_is_no_clean_bill(bench, modes):
    assert ask(bench, *adversary(bench, modes=modes), exit_code=3)["outcome"] == "undecided"


def test_with_no_target_a_failure_mode_needs_no_quote(bench):
    answer = ask(bench, *adversary(bench, modes=[{"failure": "A child is stung."}])[:3])

    assert rulings(answer) == [("A child is stung.", "confirmed")]


def test_a_checker_with_a_shorter_context_reads_the_piece_with_the_quote(bench):
    write(
        bench,
        "offbook.toml",
        f'[models.short]\nmodel = "openai:short"\nbase_url = "{bench.server.url}"\n'
        "context_tokens = 1024\n",
    )
    text = "The hive hums. " * 400 + f"{BEES} Then it is quiet. " + "The hive hums. " * 200
    *flags, _ = adversary(bench, modes=MODES[:1])

    ask(bench, *flags, write(bench, "a.txt", text), "--heavy-local", "short", on=["floor-local"])

    read = between("text", bench.server.requests[-1])
    assert BEES in read
    assert len(read) < len(text) / 2


@pytest.mark.parametrize(("name", "words"), [("own", "its own output"), ("nobody", "--persona")])
def test_a_checker_must_be_someone_else(bench, name, words):
    own = write(bench, "own.yaml", ATTACKER.replace("NAME", name))

    said = shown(bench, "How?", "--persona", own, exit_code=2)

    assert "own.yaml, slot `lifecycle`" in said
    assert words in said
    assert bench.server.requests == []
