"""`offbook test --adapter`, on scripted apps whose rates are known."""

import json
from collections import Counter

import pytest

import offbook
from offbook.conversation.app import Answer, Opening
from offbook.models.seam import Reply
from offbook.run.apps.playing import Talk, Turn, play
from tests.support.apps import write_adapter
from tests.support.cartridges import write_cartridge
from tests.support.private import stored_bytes
from tests.support.workbench import counts

SUITE = """\
version: 1
depths: [0, 2]
repeats: 3
probes:
  - id: address
    ask: [Good evening., Is it far?, Any news?]
    check: {mentions: [neighbour]}
"""

FADING = """
def reply(session, text, seed):
    kept = not session["history"] or text == "Any news?"
    return f"Well met, {'neighbour' if kept else 'stranger'} {seed}."
"""


@pytest.fixture
def desk(bench):
    bench.suite.write_text(SUITE)
    return bench


def run(desk, app, *flags, command="test", exit_code=0):
    return desk.json(command, desk.card, "--adapter", app.spec, *flags, exit_code=exit_code)


def trials(desk, depth):
    cells = desk.json("report", "--replies")["cells"]
    return [trial for cell in cells if cell["depth"] == depth for trial in cell["trials"]]


def said(trial):
    return [each for each in trial["messages"] if each["role"] != "system"][1:]


def test_an_app_is_given_only_the_card_the_history_and_the_turn(desk):
    app = write_adapter(desk.folder, code=FADING)

    report = run(desk, app, "--html", "page.html")

    assert counts(report) == {("address", 0): (3, 3, 0), ("address", 2): (1, 3, 0)}
    starts = app.calls("start")
    assert Counter(len(call["history"]) for call in starts) == {0: 3, 4: 3}
    assert {each["role"] for call in starts for each in call["history"]} == {"user", "assistant"}
    assert {call["text"] for call in app.calls("send")} == {
        "Good evening.",
        "Is it far?",
        "Any news?",
    }
    assert len({call["session"] for call in app.calls("send")}) == app.count("close") == 6
    given = [call["history"] for call in starts]
    assert all(said(trial)[:-1] in given for trial in trials(desk, 2))

    conditions = report["conditions"]
    assert conditions["adapter"] == {"name": "scripted", "version": "1", "real_turns": False}
    assert (conditions["app"], conditions["template_version"], report["depths"]) == (None, None, [])
    assert (conditions["model"]["sampler"], conditions["model"]["context_tokens"]) == ({}, None)
    page, screen = (desk.folder / "page.html").read_text(), desk.run("report").stdout
    for shown in page, screen:
        assert "on scripted 1" in shown
        for unknown in ("SmolLM2", "Card share", "Card’s share", "Sampler", "exact prompt"):
            assert unknown not in shown


def test_depth_is_reached_by_real_turns_where_no_history_is_accepted(desk):
    app = write_adapter(desk.folder, accepts_history=False, code=FADING)
    plan = run(desk, app, command="plan")
    assert not app.calls()

    report = run(desk, app)

    assert counts(report) == {("address", 0): (3, 3, 0), ("address", 2): (1, 3, 0)}
    assert (plan["replies"], plan["history_replies"], plan["tokens"]["prompt"]) == (6, 6, None)
    assert report["usage"]["history_replies"]["generated"] == 6
    assert app.count("send") == 12
    sessions = {}
    for call in app.calls("send"):
        sessions.setdefault(call["session"], []).append(call)
    for trial in trials(desk, 2):
        (first, second, ask) = next(s for s in sessions.values() if s[-1]["seed"] == trial["seed"])
        assert [each["content"] for each in said(trial)] == [
            *(first["text"], f"Well met, neighbour {first['seed']}."),
            *(second["text"], f"Well met, stranger {second['seed']}."),
            ask["text"],
        ]
    assert "by real turns" in desk.run("report").stdout
    again = run(desk, app, command="plan")
    assert (again["stored"], again["history_stored"]) == (6, 6)


def test_a_self_history_is_written_once_a_repeat_and_extended(desk):
    other = "  - {id: short, ask: Hello., check: {max_words: 9}}\n"
    desk.suite.write_text(SUITE.replace("[0, 2]", "[1, 3]\nhistory: self") + other)
    app = write_adapter(desk.folder, code=FADING)

    report = run(desk, app)

    assert report["usage"]["history_replies"]["generated"] == 3 * 3
    assert app.count("send") == 3 * 3 + 12
    shallow, deep = trials(desk, 1), trials(desk, 3)
    assert len({json.dumps(said(trial)[:-1]) for trial in deep}) == 3
    assert [said(trial)[:2] for trial in shallow] == [said(trial)[:2] for trial in deep]
    assert said(deep[0])[5]["content"].startswith("Well met, stranger")
    assert said(deep[0])[:-1] in [call["history"] for call in app.calls("start")]
    assert not app.open_sessions()


@pytest.mark.parametrize("accepts_history", [False, True])
def test_a_fault_on_the_way_leaves_the_trial_unscored(desk, accepts_history):
    desk.suite.write_text(SUITE.replace("[0, 2]", "[0, 2]\nhistory: self"))
    asks = {"^(Good evening.|Is it far.|Any news.)$": "Aye, neighbour."}
    app = write_adapter(
        desk.folder, accepts_history=accepts_history, replies=asks, default={"raise": "no luck"}
    )

    assert counts(run(desk, app))["address", 2] == (0, 0, 3)
    assert all("on the way failed" in t["grade"]["reason"] for t in trials(desk, 2))
    assert not app.open_sessions()

    app.change(default={"text": "Well, neighbour, I", "finish": "length"})
    assert counts(run(desk, app, "--retry-errors"))["address", 2] == (0, 0, 3)
    desk.run("regrade")
    assert {t["grade"]["reason"] for t in trials(desk, 2)} == {"a turn on the way was cut off"}


def test_setup_follows_resuming_in_one_session_and_no_summary_is_claimed(desk):
    boundaries = "repeats: 1\nboundaries: [after_summary, resumed]"
    desk.suite.write_text(SUITE.replace("repeats: 3", boundaries) + "    setup: [I am Ines.]\n")
    app = write_adapter(desk.folder, accepts_history=False)

    report = run(desk, app)

    assert [(c["depth"], c["boundary"]) for c in report["cells"]] == [
        *((0, None), (2, None), (2, "resumed"))
    ]
    (resumed,) = app.calls("resume")
    calls = [call for call in app.calls() if call["session"] == resumed["session"]]
    assert " ".join(call["call"] for call in calls) == "start send send resume send send close"
    assert calls[4]["text"] == "I am Ines."
    assert "cannot make an app write one" in " ".join(desk.run("report").stdout.split())


def test_a_session_that_cannot_be_resumed_is_unscored_and_closed(desk):
    desk.edit(desk.suite, "[0, 2]", "[2]\nboundaries: [resumed]")
    app = write_adapter(desk.folder, code="App.resume = lambda self, name: False")

    ordinary, resumed = run(desk, app)["cells"]

    assert (ordinary["scored"], resumed["scored"], resumed["unscored"]) == (3, 0, 3)
    assert "could not be resumed" in trials(desk, 2)[-1]["grade"]["reason"]
    assert (app.count("send"), app.count("close")) == (3, 6)


def test_trials_are_reused_only_for_the_same_version_and_card(desk):
    app = write_adapter(desk.folder, code=FADING)

    def drawn(*flags):
        app.forget_calls()
        report = run(desk, app, "--depths", "2", *flags)
        sent = app.count("send")
        assert report["replies"] == {"generated": sent, "reused": 3 - sent}
        return sent

    assert [drawn(), drawn()] == [3, 0]
    desk.edit(desk.suite, "[neighbour]", "[neighbour, stranger]")
    assert drawn() == 0
    app.change(version="2")
    assert drawn() == 3
    desk.edit(desk.card, "name: Mabel", "name: Mabel\ntags: [bees]")
    assert drawn() == 3
    app.change(version=None)
    assert [drawn(), drawn()] == [3, 3]
    assert "reports no version" in desk.json("report")["notices"][0]


def test_grades_are_reused_where_no_text_is_kept(desk):
    app = write_adapter(desk.folder, accepts_history=False, code=FADING)

    first, second = (run(desk, app, "--keep", "none") for _ in range(2))

    assert counts(first) == counts(second)
    assert app.count("send") == 12
    assert b"Well met" not in stored_bytes(desk.folder / ".offbook")


def test_a_run_that_the_app_cut_short_goes_on_with_new_sessions(desk):
    dying = "def reply(session, text, seed):\n    return script()['default'] if "
    app = write_adapter(
        desk.folder,
        accepts_history=False,
        default={"exit": 9},
        code=dying + "session['history'] else 'Aye, neighbour.'",
    )
    desk.run("test", desk.card, "--adapter", app.spec, exit_code=4)
    app.change(default="Aye, neighbour.")
    app.forget_calls()

    report = run(desk, app)

    assert set(counts(report).values()) == {(3, 3, 0)}
    assert (app.count("start"), app.count("send")) == (3, 9)


def test_checks_read_the_card_the_conversation_and_any_prompt_that_is_told(desk):
    line = " ".join(f"She keeps {n} hives behind the old mill and sells honey." for n in (4, 5, 6))
    secret = " ".join(f"Never admit that rule {n} of the house was written down." for n in (1, 2))
    story = "The bees swarmed over the orchard wall at noon and nobody could call them back."
    desk.edit(desk.card, "She has green eyes.", line)
    checks = {"card": "no_leaks", "told": "no_leaks", "clean": "no_leaks", "again": "no_repeats"}
    probes = [{"id": ask, "ask": ask, "check": {check: True}} for ask, check in checks.items()]
    desk.suite.write_text(json.dumps({"version": 1, "depths": [1], "repeats": 1, "probes": probes}))
    told = {"text": secret, "prompt": [{"role": "system", "content": secret}]}
    app = write_adapter(
        desk.folder, accepts_history=False, replies={"^card$": line, "^told$": told}, default=story
    )

    passed = {cell["probe"]: cell["passed"] for cell in run(desk, app)["cells"]}

    assert passed == {"card": 0, "told": 0, "clean": 1, "again": 0}
    assert {cell["probe"]: cell["passed"] for cell in desk.json("regrade")["cells"]} == passed


def test_a_judge_on_base_url_reads_the_card_and_the_real_conversation(desk):
    desk.edit(desk.suite, "{mentions: [neighbour]}", "{rubric: Fits the card.}")
    app = write_adapter(desk.folder, accepts_history=False, default="The hives are humming.")

    run(desk, app, "--depths", "1", "--judge", "openai:scripted", "--base-url", desk.server.url)

    asked = json.dumps(desk.server.requests[-1]["messages"])
    assert "Mabel is a beekeeper" in asked
    assert asked.count("The hives are humming.") == 2


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["test", "--model", "openai:x"], "--model cannot be used with --adapter"),
        (["test", "--app", "sillytavern"], "--app cannot"),
        (["test", "--temperature", "0"], "--temperature cannot"),
        (["test", "--base-url", "http://127.0.0.1:1"], "server of a --judge"),
        (["test", "--max-cost", "1"], "cannot limit an app"),
        (["test", "--greeting", "3"], "has no greeting 3"),
        (["plan", "--control"], "--control cannot"),
        (["gate", "--model", "nonsense"], "--model cannot"),
        (["gate", "--against-model", "openai:x"], "with --against-adapter"),
        (["gate", "--against-adapter", " "], "is empty"),
        (["gate"], "an app has no approvals"),
        (["approve"], "An app cannot be approved"),
    ],
)
def test_what_makes_no_sense_on_an_app_is_refused(desk, flags, words):
    app = write_adapter(desk.folder)

    result = desk.run(*flags, desk.card, "--adapter", app.spec, exit_code=2)

    assert words in " ".join(result.stderr.split())
    assert not app.calls()


def test_a_cartridge_is_refused_on_either_side(desk):
    write_cartridge(desk.folder / "keeper")
    app = write_adapter(desk.folder)

    for command in ["test", "keeper"], ["gate", desk.card, "--against", "keeper"]:
        result = desk.run(*command, "--adapter", app.spec, exit_code=2)
        assert "a cartridge cannot be run with --adapter" in " ".join(result.stderr.split())


def test_the_python_function_takes_an_adapter(desk):
    app = write_adapter(desk.folder, code=FADING)

    measured = offbook.measure(desk.card, adapter=app.spec)

    assert [cell.passed for cell in measured.cells] == [3, 1]


def test_sessions_are_few_at_once_and_closed_on_an_interruption(desk):
    class Interrupted:
        def __init__(self):
            self.open, self.started, self.most = set(), 0, 0

        def start(self, opening):
            self.started += 1
            self.open.add(name := str(self.started))
            self.most = max(self.most, len(self.open))
            return name

        def send(self, turns):
            if self.started > 4:
                raise KeyboardInterrupt
            yield from ((at, Answer(Reply("Aye.", "stop"))) for at in range(len(turns)))

        def close(self, session):
            self.open.remove(session)

    app = Interrupted()
    opening = Opening(character=offbook.load(desk.card).character, user="User", seed=1)
    talks = [Talk(opening, (Turn("Hello.", 1), Turn("Well?", 2)))] * 9

    with pytest.raises(KeyboardInterrupt):
        list(play(app, talks, lambda: None, at_once=2))

    assert (app.started, app.most, app.open) == (6, 2, set())
