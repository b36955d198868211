import socket
from contextlib import suppress

import pytest

from offbook.errors import ConfigError, ModelError
from offbook.logs import sending
from offbook.logs.sending import require_private
from offbook.models import open_model
from offbook.models.embedders import URL_VARIABLE
from offbook.models.pack import ModelPack
from offbook.models.seam import Message, Request
from tests.support.scripted_server import ScriptedServer

VARIABLES = ("OPENAI_BASE_URL", "OLLAMA_HOST", "ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL")


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    for name in (*VARIABLES, URL_VARIABLE, "NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def no_connections(monkeypatch):
    for owner, name in ((socket.socket, "connect"), (socket, "getaddrinfo")):
        monkeypatch.setattr(owner, name, lambda *_, **__: pytest.fail("it tried to connect"))


def check(model, base_url=None, allowed=False):
    require_private([ModelPack(), ModelPack(model=model, base_url=base_url)], allowed=allowed)


@pytest.mark.parametrize(
    ("model", "base_url"),
    [
        *((f"{name}:m", None) for name in ("openai", "openrouter", "anthropic", "gemini", "other")),
        ("openai:m", "http://192.0.2.1/v1"),
        ("vllm:m", "http://box.local/v1"),
        ("openai:m", "http://localhost.example/v1"),
        ("openai:m", "http://127.0.0.1@llm.example/v1"),
        ("ollama:m", "https://llm.example"),
        ("ollama:gpt-oss:120b-cloud", None),
        ("openai:glm-4.6:cloud", "http://127.0.0.1:9/v1"),
    ],
)
def test_a_model_elsewhere_needs_the_flag(no_connections, model, base_url):
    with pytest.raises(ConfigError, match="--send-logs"):
        check(model, base_url)
    check(model, base_url, allowed=True)


@pytest.mark.parametrize(
    ("variable", "model"),
    [*zip(VARIABLES, ("openai:m", "ollama:m", "anthropic:m", "gemini:m"), strict=True)],
)
def test_the_address_in_the_environment_decides(monkeypatch, variable, model):
    with ScriptedServer() as server:
        monkeypatch.setenv(variable, server.root)
        check(model)
        assert server.requests == []
    monkeypatch.setattr(sending, "_points_to_the_cloud", lambda *_: pytest.fail("it would ask"))
    monkeypatch.setenv(variable, "llm.example")
    with pytest.raises(ConfigError, match=r"is at llm\.example"):
        check(model)


def test_loopback_is_private_however_it_is_spelt(no_connections):
    for host in ("localhost", "127.0.0.2", "[::1]", "[::ffff:127.0.0.1]"):
        check("openai:m", f"http://{host}:9/v1")
    for backend in ("vllm", "lmstudio", "koboldcpp"):
        check(f"{backend}:m")


def test_an_embedder_elsewhere_needs_the_flag(no_connections, monkeypatch):
    monkeypatch.setenv(URL_VARIABLE, "https://embed.example/v1")

    with pytest.raises(ConfigError, match="embedder"):
        check("hf:m")


def test_ollama_is_asked_whether_a_plain_name_is_a_cloud_model():
    listed = [{"name": "near:latest"}, {"name": "far:latest", "remote_host": "https://x.example"}]
    with ScriptedServer(routes={"/api/tags": {"models": listed}}) as server:
        check("ollama:near", server.root)
        with pytest.raises(ConfigError, match="cloud model"):
            check("ollama:far", server.root)


def test_a_proxy_never_sees_what_goes_to_loopback(monkeypatch):
    with ScriptedServer() as server, ScriptedServer() as proxy:
        for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy.root)
        model = open_model(ModelPack(model="openai:m", base_url=server.url))
        ((_, reply),) = model.generate([Request((Message("user", "Hi."),), seed=0)])
        model.close()

    assert (reply.text, proxy.calls) == ("Aye.", [])


@pytest.mark.parametrize(
    ("backend", "variable"),
    [("anthropic", "ANTHROPIC_BASE_URL"), ("gemini", "GOOGLE_GEMINI_BASE_URL")],
)
def test_the_hosted_back_ends_read_the_variable_that_is_checked(monkeypatch, backend, variable):
    pack = ModelPack(model=f"{backend}:keeper")
    with ScriptedServer() as server:
        monkeypatch.setenv(variable, server.root)
        monkeypatch.setenv(f"{backend.upper()}_API_KEY", "a-test-key")
        require_private([pack], allowed=False)
        with suppress(ModelError):  # The server has no such model.
            open_model(pack).close()

    assert server.calls
