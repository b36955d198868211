"""Opening a model learns what the server will tell, and generates nothing."""

import os

import pytest

from offbook.checks.judges.identity import weights_of
from offbook.errors import ModelError
from offbook.models.ollama import find_ollama
from offbook.models.pack import ModelPack, Sampler
from offbook.models.templates import turns_accepted
from offbook.models.tokens import estimate_tokens
from tests.support.scripted_server import Answer, ScriptedServer
from tests.support.served import asking, llama_cpp_routes, opened, replies_to, scripted


def info_from(routes, **pack):
    with scripted(routes=routes, **pack) as (server, model):
        assert server.requests == []
        return model.info


@pytest.mark.parametrize(
    "junk",
    [
        Answer(status=404),
        Answer(status=401),
        Answer(status=500),
        Answer(drop=True),
        Answer(body=b"<html>"),
        [1, 2],
        {"data": [None, 3], "default_generation_settings": 0},
    ],
)
def test_a_server_with_only_a_chat_route_is_known_by_name_alone(junk):
    with scripted(routes={"/v1/models": junk, "/props": junk}) as (server, model):
        assert {method for method, _, _ in server.calls} == {"GET"}
        assert model.count_tokens("Good evening.") == estimate_tokens("Good evening.")

    info = model.info
    assert (info.name, info.weights_known, info.context_tokens) == ("keeper", False, None)
    assert not info.exact_tokens


def test_one_name_at_two_addresses_is_two_models():
    with ScriptedServer() as one, ScriptedServer() as other:
        identities = []
        for url in (one.url, one.root, other.url):
            with opened(url) as model:
                identities.append(model.info.identity)

    assert identities[0] == identities[1] != identities[2]


def test_known_weights_keep_their_identity_on_another_port_and_only_they_do():
    known = info_from(llama_cpp_routes())
    changes = [{"size": 2000}, {"path": "/other/keeper.gguf"}, {"template": "{% y %}"}]

    assert known.weights_known
    assert info_from(llama_cpp_routes(context=512), model="openai:x").identity == known.identity
    assert known.identity not in [info_from(llama_cpp_routes(**c)).identity for c in changes]


def test_weights_saved_over_the_old_ones_are_another_model(tmp_path):
    file = tmp_path / "keeper.gguf"
    file.touch()
    before = info_from(llama_cpp_routes(str(file)))
    os.utime(file, (1, 1))

    assert info_from(llama_cpp_routes(str(file))).identity != before.identity


def test_a_server_that_is_still_loading_is_not_taken_for_a_nameless_one():
    with pytest.raises(ModelError, match="still loading"):
        info_from({"/v1/models": Answer("Loading model", status=503)})


@pytest.mark.parametrize(("asked", "used"), [(None, 4096), (1024, 1024), (9000, 4096)])
def test_the_smaller_context_wins(asked, used):
    assert info_from(llama_cpp_routes(), context_tokens=asked).context_tokens == used


def listing(owner, **fields):
    return {
        "/v1/models": {"data": [{"id": "other"}, {"id": "keeper", "owned_by": owner, **fields}]}
    }


INSTANCE = {"id": "keeper", "config": {"context_length": 777}}
TAGS = {"models": [{"name": "keeper:latest", "digest": "abc", "context_length": 777}]}


@pytest.mark.parametrize(
    "routes",
    [
        listing("vllm", max_model_len=777),
        listing("gateway", context_length=777),
        listing("koboldcpp") | {"/api/extra/true_max_context_length": {"value": 777}},
        listing("organization_owner")
        | {"/api/v1/models": {"models": [{"loaded_instances": [INSTANCE]}]}},
        listing("library") | {"/api/tags": TAGS, "/api/ps": TAGS},
    ],
)
def test_each_program_is_asked_for_its_context_in_its_own_way(routes):
    assert info_from(routes).context_tokens == 777


def test_ollama_behind_v1_is_not_said_to_use_a_sampler_that_it_drops():
    info = info_from(listing("library") | {"/api/tags": TAGS})

    assert info.sampler == Sampler(temperature=0.8, top_p=1.0)
    assert "ollama:keeper" in info.notices[0]


@pytest.mark.parametrize("name", ["maker/keeper:latest", "hf.co/maker/keeper:Q4_K_M"])
def test_another_publishers_model_in_ollama_keeps_its_name_and_gains_a_context(name):
    routes = {
        "/v1/models": {"data": [{"id": name, "owned_by": "maker"}]},
        "/api/tags": {"models": [{"name": name, "digest": "abc"}]},
        "/api/ps": {"models": [{"name": name, "context_length": 2048}]},
    }
    pack = {"model": f"openai:{name}", "sampler": Sampler(top_k=20)}
    with scripted(routes=routes, **pack) as (server, known):
        del server.routes["/api/tags"]
        with opened(server.url, **pack) as unknown:
            assert known.info.identity == unknown.info.identity
            assert (known.info.sampler, weights_of(known)) == (
                unknown.info.sampler,
                weights_of(unknown),
            )

    assert known.info.context_tokens == 2048
    assert f"ollama:{name}" in known.info.notices[0]


@pytest.mark.parametrize("spec", ["openai:keeper", "ollama:keeper"])
def test_the_digest_of_a_pointer_to_ollamas_cloud_says_nothing_of_the_weights(spec):
    tags = {"models": [TAGS["models"][0] | {"remote_host": "https://cloud.example"}]}

    assert not info_from(listing("library") | {"/api/tags": tags}, model=spec).weights_known


def test_a_cloud_model_behind_v1_keeps_the_identity_of_its_digest():
    pointer = {"models": [TAGS["models"][0] | {"remote_host": "https://cloud.example"}]}
    cloud, local = (info_from(listing("library") | {"/api/tags": t}) for t in (pointer, TAGS))

    assert cloud.identity == local.identity


@pytest.mark.parametrize(
    ("name", "held"), [("keeper:cloud", False), ("keeper:120b-cloud", False), ("my-cloud", True)]
)
def test_a_cloud_model_that_was_never_pulled_is_known_by_its_tag(name, held):
    assert info_from({}, model=f"ollama:{name}").capabilities.json_schema == held


def test_a_lora_adapter_that_is_not_applied_leaves_the_identity_alone():
    unused = {"/lora-adapters": [{"path": "gruff.gguf", "scale": 0.0}]}

    assert info_from(llama_cpp_routes() | unused).identity == info_from(llama_cpp_routes()).identity


def test_the_servers_tokeniser_is_asked_once_for_each_text():
    routes = listing("vllm") | {"/tokenize": lambda body: {"tokens": body["prompt"].split()}}
    with scripted(routes=routes) as (server, model):
        asked = len(server.calls)
        assert [model.count_tokens("a b c") for _ in range(3)] == [3, 3, 3]

    assert model.info.exact_tokens
    assert len(server.calls) == asked + 1


ALTERNATE = "{% if x %}{{ raise_exception('Conversation roles must alternate') }}{% endif %}"


@pytest.mark.parametrize(
    ("template", "name", "turns"),
    [
        ("{% for m in messages %}", "gemma-3-with-chatml", "any"),
        ("{% if role == 'system' %}" + ALTERNATE, "x", "alternating"),
        (ALTERNATE, "x", "no_system"),
        ("{{ raise_exception('System role not supported') }}" + ALTERNATE, "x", "no_system"),
        ("", "google/Gemma-3-4b-it", "alternating"),
        ("", "gemma3:1b", "alternating"),
        ("", "gemma-2-9b-it", "no_system"),
        ("", "gemma-7b-it", "no_system"),
        ("", "llama-3", "any"),
    ],
)
def test_turns_come_from_the_template_or_else_the_name(template, name, turns):
    assert turns_accepted(template, name) == turns


def test_the_pack_has_the_last_word_on_turns():
    assert info_from(llama_cpp_routes(template=ALTERNATE)).turns == "no_system"
    assert info_from(llama_cpp_routes(template=ALTERNATE), turns="any").turns == "any"


def ollama_routes(trained=131072, parameters=""):
    facts = {"general.architecture": "llama", "llama.context_length": trained}
    return {"/api/tags": TAGS, "/api/show": {"model_info": facts, "parameters": parameters}}


def test_ollama_is_told_the_context_and_forbidden_to_cut():
    answer = Answer("Aye.", message={"thinking": "Hm."})
    with scripted(lambda body: answer, ollama_routes(), model="ollama:keeper") as (server, model):
        [reply] = replies_to(model, asking("Hello."))

    [body] = server.requests
    sampler = {"temperature": 0.8, "top_k": 40, "top_p": 1.0, "min_p": 0.0}
    assert (body["truncate"], body["shift"], body["stream"]) == (False, False, False)
    assert body["options"] == {"num_ctx": 8192, "num_predict": 256, "seed": 1, **sampler}
    assert (reply.text, reply.reasoning, reply.prompt_tokens) == ("Aye.", "Hm.", 5)
    assert model.info.weights_known


@pytest.mark.parametrize(
    ("routes", "asked", "used"),
    [
        (ollama_routes(2048), None, 2048),
        (ollama_routes(2048), 4096, 2048),
        (ollama_routes(parameters="stop x\nnum_ctx    16384"), None, 16384),
        (ollama_routes(parameters="num_ctx 16384"), 32768, 32768),
        ({}, None, 8192),
    ],
)
def test_ollamas_context_is_the_packs_then_the_modelfiles_within_the_models(routes, asked, used):
    assert info_from(routes, model="ollama:keeper", context_tokens=asked).context_tokens == used


def test_a_model_that_ollama_lacks_names_the_command_that_fetches_it():
    with pytest.raises(ModelError, match="ollama pull other"):
        info_from(
            {"/api/show": Answer("model 'other' not found", status=404)}, model="ollama:other"
        )


@pytest.mark.parametrize(
    ("host", "url"),
    [
        ("", "http://127.0.0.1:11434"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        (":9000", "http://127.0.0.1:9000"),
        ("::", "http://[::1]:11434"),
        ("box.example", "http://box.example:11434"),
        ("ollama.com", "https://ollama.com"),
        ('"box:9000"', "http://box:9000"),
        ("https://box.example/ollama/", "https://box.example/ollama"),
    ],
)
def test_ollama_host_is_read_as_ollama_reads_it(host, url, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", host)

    assert str(find_ollama(ModelPack()).url) == url
