"""Asking a server through Offbook's back ends."""

from contextlib import closing, contextmanager

from offbook.models import open_model
from offbook.models.pack import ModelPack
from offbook.models.seam import Message, Reply, Request
from offbook.models.streaming import stream
from tests.support.scripted_server import ScriptedServer


def opened(url, model="openai:keeper", **pack):
    return closing(open_model(ModelPack(model=model, base_url=url, **pack)))


@contextmanager
def scripted(script=lambda body: "Aye.", routes=None, **pack):
    with ScriptedServer(script, routes) as server, opened(server.url, **pack) as model:
        yield server, model


def asking(*wordings, repeats=1, within=None, before=()):
    turns = [(*before, Message("user", wording)) for wording in wordings for _ in range(repeats)]
    return [Request(messages, seed, within) for seed, messages in enumerate(turns, 1)]


def replies_to(model, requests):
    """In the order of the requests, each of which must be answered exactly once."""
    arrived = sorted(model.generate(requests), key=lambda pair: pair[0])
    assert [index for index, _ in arrived] == list(range(len(requests)))
    return [reply for _, reply in arrived]


def streamed(model, request):
    """(the pieces, the reply)."""
    *pieces, reply = stream(model, request)
    assert isinstance(reply, Reply)
    assert all(isinstance(piece, str) and piece for piece in pieces)
    return pieces, reply


def llama_cpp_routes(path="/models/keeper.gguf", size=1000, context=4096, template="{% x %}"):
    return {
        "/v1/models": {"data": [{"id": "keeper.gguf", "meta": {"size": size}}]},
        "/props": {
            "default_generation_settings": {"n_ctx": context},
            "model_path": path,
            "chat_template": template,
        },
    }
