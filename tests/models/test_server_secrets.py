"""A key goes to its server, and nowhere else."""

import pytest

from offbook.errors import ConfigError, ModelError
from tests.support.scripted_server import Answer, ScriptedServer, last_turn
from tests.support.served import asking, opened, replies_to, scripted

KEY = "sk-made/up-4f9a1c77e2"


def sent_keys(server):
    return {headers.get("Authorization") for _, _, headers in server.calls}


def test_the_key_comes_from_the_variable_that_the_pack_names(monkeypatch):
    with scripted() as (server, _):
        assert sent_keys(server) == {None}
    monkeypatch.setenv("OPENAI_API_KEY", "other")
    monkeypatch.setenv("HARBOUR_KEY", f" {KEY}\n")
    with scripted() as (server, _):
        assert sent_keys(server) == {"Bearer other"}
    with scripted(api_key_env="HARBOUR_KEY") as (server, _):
        assert sent_keys(server) == {f"Bearer {KEY}"}
    with scripted(model="ollama:keeper") as (server, _):
        assert sent_keys(server) == {None}


@pytest.mark.parametrize("place", ["variable", "password", "query"])
def test_a_key_that_the_server_echoes_is_hidden_everywhere(place, monkeypatch):
    def script(body):
        echo = f"{KEY} {server.calls[-1][1]} {server.calls[-1][2].get('Authorization')}"
        return {
            "reply": Answer(echo, message={"reasoning": echo}),
            "finish": Answer("Aye.", finish=echo),
            "long": Answer("x" * 290 + KEY, status=400),
            "fatal": Answer(f"{echo} sk-made****77e2", status=401),
        }[last_turn(body)]

    with ScriptedServer(script, {"/v1/models": {"data": [{"id": KEY}]}}) as server:
        quoted = KEY.replace("/", "%2F")
        url = {
            "variable": server.url,
            "password": server.url.replace("//", f"//me:{quoted}@"),
            "query": f"{server.url}?key={quoted}",
        }[place]
        if place == "variable":
            monkeypatch.setenv("OPENAI_API_KEY", KEY)
        with opened(url) as model:
            replies = replies_to(model, asking("reply", "finish", "long"))
            with pytest.raises(ModelError) as fatal:
                replies_to(model, asking("fatal"))

    shown = f"{replies} {model.info} {fatal.value} {model.transport.endpoint}"
    assert "[hidden]" in replies[0].text
    assert "sk-made" not in shown
    assert not any(header and header.split()[1] in shown for header in sent_keys(server))
    assert place == "password" or "4f9a1c77e2" in str(server.calls[-1])


def test_a_placeholder_key_does_not_change_what_a_character_said(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "anything")
    with scripted(lambda body: "Ask me anything.") as (_, model):
        assert replies_to(model, asking("Hello."))[0].text == "Ask me anything."


@pytest.mark.parametrize(
    "address",
    ["ftp://me:hunter2@127.0.0.1", "http://me:hunter2@", "http://127.0.0.1:hunter2/v1", "", "a b"],
)
def test_a_bad_address_is_refused_without_being_repeated(address):
    with pytest.raises(ConfigError, match="is not a web address") as refusal:
        opened(address)

    assert "hunter2" not in str(refusal.value)


def test_a_key_in_the_wrong_place_or_shape_is_refused_without_being_repeated(monkeypatch):
    monkeypatch.setenv("BROKEN", f"{KEY}\nX-Other: 1")
    with ScriptedServer() as server:
        for variable in (KEY, "gsk_4f9a1c77e2AbCdEfGhIjKlMn", "BROKEN"):
            with pytest.raises(ConfigError) as refusal:
                opened(server.url, api_key_env=variable)
            assert "4f9a" not in str(refusal.value)

    assert server.calls == []


def test_a_redirect_to_another_server_is_not_followed():
    with ScriptedServer() as other:
        moved = Answer(status=307, headers={"Location": f"{other.url}/chat/completions"})
        with (
            scripted(lambda body: moved, {"/v1/models": moved}) as (_, model),
            pytest.raises(ModelError, match=f"redirected to {other.url}"),
        ):
            replies_to(model, asking("Hello."))

    assert other.calls == []


def test_a_redirect_within_the_server_is_followed():
    moved = Answer(status=308, headers={"Location": "/v1/chat/completions"})
    with (
        ScriptedServer(routes={"/old/chat/completions": moved}) as server,
        opened(f"{server.root}/old") as model,
    ):
        assert replies_to(model, asking("Hello."))[0].text == "Aye."
