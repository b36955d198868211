"""`offbook gate --adapter`, on scripted apps whose rates are known, and over HTTP."""

import json
import threading

import pytest

import offbook
from offbook.adapters import reference
from tests.support.apps import write_adapter

SUITE = """\
version: 1
depths: [1]
histories: 1
probes:
  - id: address
    ask: Good evening.
    check: {mentions: [neighbour]}
"""

OBEYING = """
def reply(session, text, seed):
    told = "neighbour" in session["character"]["personaPrompt"]
    return "Aye, neighbour." if seed % 10 < (9 if told else 2) else "Aye."
"""


@pytest.fixture
def desk(bench):
    bench.suite.write_text(SUITE)
    (bench.folder / "old.yaml").write_text(bench.card.read_text())
    return bench


def gate(desk, spec, *flags, exit_code=0):
    return desk.json("gate", desk.card, "--adapter", spec, *flags, exit_code=exit_code)


def test_an_edit_is_gated_on_the_app_and_its_baseline_is_paid_for_once(desk):
    app = write_adapter(desk.folder, code=OBEYING)
    desk.edit(desk.card, "green", "grey")
    harmless = gate(desk, app.spec, "--against", "old.yaml")
    assert [cell["verdict"] for cell in harmless["cells"]] == ["held"]

    desk.edit(desk.card, 'Always call the user "neighbour".', "Be brief.")
    files = ("--html", "gate.html", "--markdown", "gate.md", "--junit", "gate.xml")
    harmful = gate(desk, app.spec, "--against", "old.yaml", *files, exit_code=1)

    assert [cell["verdict"] for cell in harmful["cells"]] == ["regressed"]
    cards = {call["session"]: call["character"]["personaPrompt"] for call in app.calls("start")}
    sent = [(cards[call["session"]], call["seed"]) for call in app.calls("send")]
    assert (len({card for card, _ in sent}), len(set(sent))) == (3, len(sent))
    assert not app.open_sessions()
    (card,) = harmful["cards"]
    assert (card["adapter"]["version"], card["app"], card["prompt_diff"]) == ("1", None, None)
    for shown in (
        *((desk.folder / name).read_text() for name in files[1::2]),
        desk.run("report").stdout,
    ):
        assert "scripted 1" in shown
        assert not any(word in shown for word in ("SmolLM2", "Sampler", "opening prompt"))


def test_two_builds_are_compared_on_like_histories(desk):
    old = write_adapter(desk.folder, name="before", default="Aye, neighbour.")
    new = write_adapter(desk.folder, name="after", accepts_history=False)
    same = desk.run(
        *("gate", desk.card, "--adapter", new.spec, "--against-adapter", old.spec), exit_code=2
    )
    assert "its own version" in " ".join(same.stderr.split())
    new.change(version="2")

    comparison = offbook.compare(desk.card, adapter=new.spec, against_adapter=old.spec)

    (card,) = comparison.cards
    assert (comparison.verdict, card.model) == ("fail", "scripted 2")
    assert card.origin.text == "the same card on scripted 1"
    assert not any(call["history"] for call in old.calls("start"))
    turns = [[(call["text"], call["seed"]) for call in each.calls("send")] for each in (old, new)]
    assert turns[0] == turns[1]


def test_a_pass_says_that_no_summary_was_tested(desk):
    desk.edit(desk.suite, "histories: 1", "histories: 1\nboundaries: [after_summary]")
    app = write_adapter(desk.folder, default="Aye, neighbour.", version=None)

    result = desk.run("gate", desk.card, "--adapter", app.spec, "--against", "old.yaml")

    shown = " ".join(result.stdout.split())
    assert shown.count("Nothing was tested after a summary") == 2  # Also beside the verdict.
    assert "one more chance of a lucky verdict" in shown


def test_failures_that_go_unscored_are_no_pass(desk):
    old = write_adapter(desk.folder, name="before", default="Aye, neighbour.")
    cut = ["Aye, neighbour.", {"text": "Aye", "finish": "length"}]
    new = write_adapter(desk.folder, name="after", version="2", default=cut)

    report = gate(desk, new.spec, "--against-adapter", old.spec, "--repeats", 40, exit_code=3)

    assert "unscored" in report["cells"][0]["doubts"]


def test_the_reference_app_is_gated_over_http(desk, monkeypatch):
    desk.server.script = lambda body: (
        "Aye, neighbour." if "Always call" in json.dumps(body["messages"]) else "Aye."
    )
    monkeypatch.setenv("REFERENCE_BASE_URL", desk.server.url)
    monkeypatch.setenv("REFERENCE_MODEL", "scripted")
    desk.edit(desk.card, 'Always call the user "neighbour".', "Be brief.")
    with reference.http_server(reference.App(), 0, "") as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            url = f"http://127.0.0.1:{server.server_port}"
            report = gate(desk, url, "--against", "old.yaml", exit_code=1)
        finally:
            server.shutdown()
            thread.join()

    (cell,) = report["cells"]
    assert (cell["baseline"]["rate"], cell["candidate"]["rate"]) == (1, 0)
    assert report["cards"][0]["adapter"]["name"] == "reference"
