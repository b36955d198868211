import json
import sqlite3
from contextlib import closing
from pathlib import Path

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from offbook.evidence.store import Store
from offbook.models.seam import Message, Reply, Request
from tests.support.scripted_server import Answer

SAMPLES = Path(__file__).parents[1] / "samples"

messages = st.builds(
    Message, st.sampled_from(["system", "user", "assistant"]), st.sampled_from("ab") | st.text()
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=40)
@given(st.lists(st.lists(messages, min_size=1, max_size=5).map(tuple), unique=True))
def test_every_prompt_comes_back_exactly(tmp_path, prompts):
    with Store(tmp_path) as store, store.transaction():
        for prompt in prompts:
            store.replies.add("model", Request(prompt, 1), Reply(repr(prompt), "stop"))

    with Store(tmp_path) as store:
        for prompt in prompts:
            found = store.replies.find("model", Request(prompt, 1))
            assert found.reply.text == repr(prompt)
            assert store.replies.messages(found.prompt) == prompt
            assert store.replies.find("model", Request(prompt, 2)) is None
            assert store.replies.find("other", Request(prompt, 1)) is None


def test_each_distinct_message_is_stored_once(bench):
    bench.test()

    sent = {(m["role"], m["content"]) for body in bench.server.requests for m in body["messages"]}
    with closing(sqlite3.connect(".offbook/evidence.sqlite")) as store:
        assert sorted(store.execute("SELECT role, content FROM messages")) == sorted(sent)


def test_evidence_holds_the_exact_messages_and_seeds(bench):
    bench.test()

    cells = bench.json("report", "--replies")["cells"]

    def canonical(requests):
        return sorted(json.dumps([sent["seed"], sent["messages"]]) for sent in requests)

    stored = [trial for cell in cells for trial in cell["trials"]]
    assert canonical(stored) == canonical(bench.server.requests)


def test_a_key_never_reaches_evidence(bench, monkeypatch):
    key = "sk-test-4f9a0c7d2b6e8153"
    monkeypatch.setenv("OPENAI_API_KEY", key)
    echo = Answer(f"Cannot serve {key}.", status=400)
    bench.server.script = lambda body: echo if body["seed"] % 5 == 0 else "Aye."

    result = bench.run("test", bench.card, *bench.model, "--html", "report.html")

    assert "Cannot serve" in result.output
    assert key not in result.output
    assert not any(key.encode() in file.read_bytes() for file in bench.folder.rglob("*.*l*"))


def test_half_an_emoji_from_a_server_is_stored(bench):
    bench.server.script = lambda body: "Aye, neighbour \ud83d"

    assert bench.test("--html", "report.html")["cells"][0]["passed"] == 12


def test_a_file_that_is_no_store_is_left_alone(bench):
    (bench.folder / ".offbook").mkdir()
    notes = bench.folder / ".offbook" / "evidence.sqlite"
    notes.write_text("Not a database, but somebody's notes. " * 9)

    result = bench.run("test", bench.card, *bench.model, exit_code=4)

    assert "not Offbook's evidence" in result.stderr
    assert notes.read_text().startswith("Not a database")


def test_a_store_from_a_newer_release_asks_for_an_upgrade(bench):
    bench.test()
    with closing(sqlite3.connect(".offbook/evidence.sqlite")) as store:
        store.execute("PRAGMA user_version = 999")

    assert "Upgrade Offbook" in bench.run("report", exit_code=4).stderr


def test_an_sqlite_that_is_too_old_is_named_and_the_store_is_not_blamed(bench, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))

    assert "3.35" in bench.run("test", bench.card, *bench.model, exit_code=4).stderr


def test_evidence_of_format_1_still_opens_whole(bench):
    (bench.folder / "old").mkdir()
    with closing(sqlite3.connect("old/evidence.sqlite")) as store:
        store.executescript((SAMPLES / "evidence-1.sql").read_text())

    report = bench.json("report", "--store", "old", "--replies", "--html", "report.html")

    assert_holds(report, json.loads((SAMPLES / "evidence-1.json").read_text()))


def assert_holds(now, then):
    """Later releases may add fields, but not change or drop one."""
    if isinstance(then, dict):
        for name, value in then.items():
            assert_holds(now[name], value)
    elif isinstance(then, list):
        for item, value in zip(now, then, strict=True):
            assert_holds(item, value)
    else:
        assert now == then
