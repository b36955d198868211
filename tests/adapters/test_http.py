from contextlib import suppress
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from offbook.adapters import open_adapter, shapes
from offbook.conversation.app import Said, SessionError
from offbook.errors import ConfigError, ModelError
from tests.adapters.conftest import opening, say, say_to_each
from tests.support.scripted_server import Answer, ScriptedServer

TOKEN = "token-0123456789"


@pytest.fixture
def server():
    sessions = count()
    routes = {
        "/describe": {"protocol": 1, "name": "mine", "version": "1"},
        "/start": lambda body: {"session": f"s{next(sessions)}"},
        "/send": lambda body: {"text": body["text"]},
        "/resume": {"exchanges": 3},
    }
    with ScriptedServer(routes=routes) as server:
        yield server


def sends(server):
    return sum(path == "/send" for _, path, _ in server.calls)


def test_the_token_is_sent_and_never_comes_back(server, monkeypatch):
    monkeypatch.setenv("OFFBOOK_ADAPTER_TOKEN", TOKEN)
    server.routes["/describe"]["name"] = TOKEN
    server.routes["/send"] = lambda body: (
        {"text": TOKEN, "prompt": TOKEN} if body["text"] == "a" else Answer(TOKEN, status=500)
    )
    with open_adapter(server.root) as app:
        seen = repr([app.info, *say_to_each(app, "a", "b")])
        assert app.resume("s0") == 3
    assert {headers["Authorization"] for *_, headers in server.calls} == {f"Bearer {TOKEN}"}
    assert TOKEN not in seen
    assert seen.count("[hidden]") == 4


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (Answer(drop=True), "the connection broke"),
        (Answer("Busy.", status=503, headers={"Retry-After": 0}), "HTTP 503: Busy"),
        (Answer(body={"error": "No model."}), "No model"),
        (Answer(body=b"<html>"), "not a JSON object"),
    ],
)
def test_a_send_that_fails_is_not_sent_again(server, answer, words):
    server.routes["/send"] = answer
    with open_adapter(server.root) as app:
        [failed] = say_to_each(app, "Hi")
    assert failed.reply.finish == "error"
    assert words in failed.reply.problem
    assert sends(server) == 1


def test_a_turn_is_sent_only_when_there_is_a_place_for_it(server):
    with open_adapter(server.root) as app:
        replies = app.send([Said(app.start(opening()), "Hi", 1) for _ in range(4)])
        next(replies)
        replies.close()
        app.resume("s0")
    assert sends(server) == 1


def test_one_slow_reply_fails_and_a_second_stops_the_command(server):
    server.routes["/send"] = Answer(delay=30)
    with open_adapter(server.root, timeout_seconds=0.3) as app:
        session = app.start(opening())
        assert say(app, session, "Hi").reply.problem == "no answer in 0.3 s"
        with pytest.raises(ModelError, match="stopped answering"):
            say(app, session, "Hi")


def test_an_app_that_goes_down_stops_the_command_at_once(server):
    with open_adapter(server.root) as app:
        session = app.start(opening())
        server.__exit__()
        with pytest.raises(ModelError, match="Cannot reach"):
            say(app, session, "Hi")
        app.close(session)


@pytest.mark.parametrize("shown_by", ["/describe", "/send"])
def test_a_new_version_stops_the_command(server, shown_by):
    with open_adapter(server.root) as app:
        say_to_each(app, "Hi")
        server.routes[shown_by] = {"protocol": 1, "text": "Aye.", "version": "2"}
        with pytest.raises(ModelError, match="from version 1 to 2"):
            say_to_each(app, "Hi")


@pytest.mark.parametrize(
    ("route", "answer", "error", "words"),
    [
        ("/describe", {"protocol": 2}, ConfigError, "speaks version 2"),
        ("/describe", Answer(body=b"<html>"), ConfigError, "an adapter's address"),
        ("/describe", Answer(status=404), ModelError, "an adapter's address"),
        ("/describe", Answer(status=401), ModelError, "OFFBOOK_ADAPTER_TOKEN"),
        ("/start", Answer(status=302, headers={"Location": "/x"}), ModelError, "redirect"),
        ("/start", {"id": "a"}, ConfigError, "`start` gave nothing"),
        ("/start", Answer("No such card.", status=422), SessionError, "No such card"),
    ],
)
def test_a_server_that_is_no_adapter_is_named(server, route, answer, error, words):
    server.routes[route] = answer
    with pytest.raises(error, match=words), open_adapter(server.root) as app:
        app.start(opening())


KEYS = "text finish usage prompt prompt_tokens role content version concurrency user length"
WORDS = st.sampled_from(KEYS.split())
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | WORDS | st.just("a\0\ud800"),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=5,
)


@given(JSON, st.sampled_from(["text", "finish", "usage", "prompt"]))
def test_any_json_is_refused_in_words_or_read_as_text_that_can_be_stored(value, field):
    for reader in (shapes.read_description, shapes.read_session, shapes.read_exchanges):
        with suppress(shapes.ShapeError):
            reader(value)
    with suppress(shapes.ShapeError):
        answer = shapes.read_answer({"text": "Aye.", field: value}, 0)
        for text in (answer.reply.text, *(message.content for message in answer.prompt or ())):
            assert b"\0" not in text.encode()
