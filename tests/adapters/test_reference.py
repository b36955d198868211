import subprocess
import sys
from contextlib import contextmanager
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest

from offbook.adapters import open_adapter, reference
from offbook.conversation.app import SessionError
from offbook.errors import ModelError
from tests.adapters.conftest import exchanges, opening, say
from tests.support.scripted_server import Answer

SPEC = "offbook.adapters.reference:App"
HISTORY = exchanges("My dog is Biscuit. It rains.", *["A wave."] * reference.WINDOW)


@pytest.fixture(autouse=True)
def model(bench, monkeypatch):
    bench.server.script = lambda body: "Aye."
    monkeypatch.setenv("REFERENCE_BASE_URL", bench.server.url)
    monkeypatch.setenv("REFERENCE_MODEL", "scripted")
    return bench.server


@contextmanager
def served():
    """With no installed package in reach, as when it is copied."""
    command = [sys.executable, "-IS", reference.__file__, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().split()[-1]
        finally:
            process.kill()


def test_a_session_begun_in_python_goes_on_over_http_with_its_notes(model):
    with open_adapter(SPEC) as app:
        session, version = app.start(opening(history=HISTORY)), app.info.version
        first = say(app, session, "My dog?", seed=5)
    with served() as url, open_adapter(url) as app:
        assert (app.info.version, app.info.accepts_history) == (version, True)
        assert app.resume(session) == reference.WINDOW + 2
        system, *window = say(app, session, "Well?").prompt
        stranger = say(app, app.start(opening()), "My dog?").prompt
        app.close(session)
        for gone in (session, "../mabel"):
            with pytest.raises(SessionError, match="no such session"):
                app.resume(gone)

    assert (first.reply.text, first.reply.reply_tokens, model.requests[0]["seed"]) == ("Aye.", 2, 5)
    assert system.content.startswith("You are Orla, who keeps the light.")
    assert system.content.endswith("Earlier, Ines told you:\n- My dog is Biscuit.")
    assert len(window) == 2 * reference.WINDOW + 1
    assert "Biscuit" not in repr([window, stranger])


def test_its_server_keeps_out_strangers_and_gives_away_no_key(model, monkeypatch):
    usual = reference.App().version
    monkeypatch.setenv("REFERENCE_MODEL", "other")
    monkeypatch.setenv("REFERENCE_API_KEY", "sk-0123456789")
    monkeypatch.setenv("OFFBOOK_ADAPTER_TOKEN", "right-token")
    model.script = lambda body: Answer("Bad key sk-0123456789", status=401)
    with served() as url:
        with open_adapter(url) as app:
            assert app.info.version != usual
            session = app.start(opening())
            assert "Bad key [hidden]" in say(app, session, "Hi").reply.problem
            assert app.resume(session) == 0
        with pytest.raises(HTTPError, match="403"):
            urlopen(Request(f"{url}/describe", headers={"Origin": "null"}))
        monkeypatch.setenv("OFFBOOK_ADAPTER_TOKEN", "wrong-token")
        with pytest.raises(ModelError, match="401"), open_adapter(url):
            pass
