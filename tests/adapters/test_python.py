import os
import signal
import subprocess
import sys
import time
from textwrap import dedent

import pytest

from offbook.adapters import open_adapter
from offbook.adapters.adapted import FAILURES_IN_A_ROW
from offbook.conversation.app import Said, SessionError
from offbook.errors import ConfigError, ModelError
from offbook.models.seam import Message
from tests.adapters.conftest import exchanges, opening, say, say_to_each
from tests.support.apps import write_adapter

PLAIN = """
import asyncio, sqlite3, os, sys, threading, time, uuid

class Plain:
    def start(self, **opening): return uuid.uuid4().hex
    def send(self, session, text): return text
    def resume(self, session): pass
    def close(self, session): pass
"""


@pytest.fixture
def written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(code="App = Plain"):
        (tmp_path / "mine.py").write_text(PLAIN + dedent(code))
        return "mine.py:App"

    return write


def test_an_adapter_gets_plain_values_and_its_sessions_outlive_the_command(tmp_path):
    full = {
        "text": "<think>Hm.</think>Lit\0 \ud83d.",
        "finish": "length",
        "usage": {"prompt_tokens": 9, "completion_tokens": 3},
        "prompt": [{"role": "user", "content": "Lamp?"}],
        "sleep": 0.02,
    }
    adapter = write_adapter(tmp_path, version="3", replies={"Lamp": full})
    with open_adapter(adapter.spec) as app:
        assert (app.info.name, app.info.version, app.info.notices) == ("scripted", "3", ())
        session = app.start(opening(greeting=1, history=exchanges("Hello.")))
        answer = say(app, session, "Lamp?", seed=5)
    with open_adapter(adapter.spec) as app:
        assert app.resume(session) == 2
        app.close(session)
        with pytest.raises(SessionError, match="FileNotFoundError"):
            app.resume(session)
        app.close(session)

    started, sent = adapter.calls()[:2]
    assert started["character"]["personaPrompt"] == "You are {{char}}, who keeps the light."
    assert (started["greeting"], started["seed"], sent["seed"]) == ("Back again, Ines?", 7, 5)
    assert started["history"][0] == {"role": "user", "content": "Hello."}
    reply = answer.reply
    assert (reply.text, reply.reasoning, reply.finish) == ("Lit \ufffd.", "Hm.", "length")
    assert (reply.prompt_tokens, reply.reply_tokens) == (9, 3)
    assert reply.seconds >= 0.02
    assert answer.prompt == (Message("user", "Lamp?"),)


def test_the_least_adapter_has_no_version_and_is_never_given_a_history(written):
    written()
    with open_adapter("mine:App") as app:
        assert (app.info.version, app.info.accepts_history) == (None, False)
        assert "no stored reply is reused" in app.info.notices[0]
        session = app.start(opening())
        answer = say(app, session, "Echo.")
        assert (answer.reply.text, answer.reply.reply_tokens, answer.prompt) == (
            "Echo.",
            None,
            None,
        )
        assert app.resume(session) is None
        with pytest.raises(ConfigError, match="takes no history"):
            app.start(opening(history=exchanges("Hello.")))


def test_an_exception_fails_one_reply_and_shows_no_key(tmp_path, monkeypatch):
    monkeypatch.setenv("MY_API_KEY", "sk-0123456789")
    cause = "sk-0123456789 refused\nat db://me:pw@db"
    adapter = write_adapter(tmp_path, replies={"bad": {"raise": cause}, "odd": {"text": 7}})
    with open_adapter(adapter.spec) as app:
        replies = [answer.reply for answer in say_to_each(app, "bad", "good", "odd")]

    assert [reply.finish for reply in replies] == ["error", "stop", "error"]
    assert replies[0].problem.startswith("RuntimeError at scripted_app.py, line ")
    assert replies[0].problem.endswith(": [hidden] refused at db://[hidden]@db")
    assert "gave a number as `text`" in replies[2].problem


def test_an_app_that_only_fails_stops_the_command_and_gives_no_failed_reply(tmp_path):
    adapter = write_adapter(tmp_path, default={"raise": "no database"})
    with open_adapter(adapter.spec) as app:
        replies = app.send([Said(app.start(opening()), "Hi", 1) for _ in range(25)])
        with pytest.raises(ModelError, match=r"seems to be down.*no database"):
            next(replies)
    assert adapter.count("send") == FAILURES_IN_A_ROW


@pytest.mark.parametrize(
    ("code", "error", "words"),
    [
        ("import no_such_library", ConfigError, "ModuleNotFoundError at mine.py, line 9"),
        ("Other = 1", ConfigError, "mine.py has no App. It has Plain."),
        ("class App(Plain): resume = None", ConfigError, r"Add resume\(self, session\)"),
        ("class App(Plain): send = lambda s, t: t", ConfigError, "`send` cannot be called"),
        ("class App(Plain): version = 1.10", ConfigError, "a number as version"),
        ("class App(Plain): start = lambda s: 'a'", ConfigError, "still open"),
        ("class App(Plain): send = lambda s, a, b: None", ConfigError, "`send` gave nothing"),
        ("class App(Plain): send = lambda s, a, b: os._exit(9)", ModelError, "exit code 9"),
    ],
)
def test_a_broken_adapter_is_told_what_to_mend(written, code, error, words):
    with pytest.raises(error, match=words), open_adapter(written(code)) as app:
        say_to_each(app, "One.", "Two.")


@pytest.mark.parametrize(
    ("spec", "words"),
    [("mine.py", "mine.py:NAME"), ("gone.py:App", "no such file"), ("host:80", "or a URL")],
)
def test_a_spec_that_names_nothing_is_refused(spec, words):
    with pytest.raises(ConfigError, match=words), open_adapter(spec):
        pass


COUNTING = """
    class App(Plain):
        concurrency, now, most = {stated}, 0, 0
        {kind} send(self, session, text):
            self.now += 1
            self.most = max(self.most, self.now)
            {sleep}(0.04)
            self.now -= 1
            return str(self.most)
"""


@pytest.mark.parametrize(
    ("kind", "stated", "given", "most"),
    [("async def", None, None, 1), ("async def", 3, None, 3), ("def", 3, 2, 2)],
)
def test_calls_overlap_only_as_far_as_was_asked(written, kind, stated, given, most):
    sleep = "time.sleep" if kind == "def" else "await asyncio.sleep"
    spec = written(COUNTING.format(kind=kind, stated=stated, sleep=sleep))
    with open_adapter(spec, concurrency=given) as app:
        assert max(int(answer.reply.text) for answer in say_to_each(app, *"abcd")) == most


def test_an_app_keeps_its_thread_and_prints_only_to_standard_error(written, capfd):
    spec = written("""
        print("loading")
        class App(Plain):
            def __init__(self): self.database = sqlite3.connect(":memory:")
            async def send(self, session, text):
                os.write(1, b"sending")
                return self.database.execute("SELECT 'Aye.'").fetchone()[0]
    """)
    with open_adapter(spec) as app:
        assert say_to_each(app, "Hi")[0].reply.text == "Aye."
    assert capfd.readouterr() == ("", "loading\nsending")


def test_a_version_that_changes_stops_the_command_before_its_reply_is_given(tmp_path):
    adapter = write_adapter(tmp_path)
    with open_adapter(adapter.spec) as app:
        replies = app.send([Said(app.start(opening()), "Hi", 1) for _ in range(2)])
        next(replies)
        adapter.change(version="2")
        with pytest.raises(ModelError, match="changed from version 1 to 2"):
            next(replies)


def test_ctrl_c_ends_an_adapter_that_is_stuck(tmp_path):
    adapter = write_adapter(tmp_path, code="def reply(*_): print(os.getpid()); time.sleep(60)")
    driver = f"""
from offbook.adapters import open_adapter
from tests.adapters.conftest import opening, say
import signal; signal.signal(signal.SIGINT, signal.default_int_handler)
with open_adapter({adapter.spec!r}) as app:
    session = app.start(opening())
    try: say(app, session, "Hi")
    finally: app.close(session)
"""
    with subprocess.Popen(
        [sys.executable, "-c", f"import sys; sys.path = {sys.path!r}{driver}"],
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as process:
        host, began = int(process.stderr.readline()), time.monotonic()
        os.killpg(process.pid, signal.SIGINT)
        assert process.stderr.read().count(b"Traceback") == 1
    assert time.monotonic() - began < 4
    with pytest.raises(ProcessLookupError):
        os.kill(host, 0)
