"""Scripted imitations of OpenRouter, vLLM, LM Studio and KoboldCpp."""

import pytest

from offbook.config.file import parse_config
from offbook.errors import ConfigError, ModelError
from offbook.hashing import digest
from offbook.models import BACKENDS
from offbook.models.pack import Prices, Sampler
from offbook.models.seam import Message, Request
from offbook.models.spending import cost_of
from tests.support.scripted_server import Answer, last_turn
from tests.support.served import asking, replies_to, scripted
from tests.support.workbench import counts

ALL_FIELDS = ["max_tokens", "seed", "temperature", "logprobs", "top_logprobs"]


def offer(tag, price, quantization="fp8", context_length=8000, fields=ALL_FIELDS):
    return {
        "tag": tag,
        "provider_name": tag.partition("/")[0].title(),
        "quantization": quantization,
        "context_length": context_length,
        "pricing": {"prompt": price, "completion": price},
        "supported_parameters": fields,
    }


OFFERS = [
    offer("dear", "0.00001", "bf16", 32000),
    offer("cheap/int4", "0.0000002", "int4", fields=["max_tokens"]),
    offer("cheap/fp8", "0.000001"),
]
OPENROUTER = {"/v1/models/maker/keeper/endpoints": {"data": {"endpoints": OFFERS}}}
VLLM = {
    "/v1/models": {
        "data": [
            {"id": "keeper", "root": "/weights/keeper", "max_model_len": 900},
            {"id": "adapter", "root": "/weights/adapter", "parent": "keeper"},
        ]
    },
    "/tokenize": lambda body: {"tokens": body["prompt"].split()},
}
LM_STUDIO = {
    "/api/v1/models": {
        "models": [
            {"key": "resting", "loaded_instances": []},
            {
                "key": "maker/keeper",
                "max_context_length": 131072,
                "quantization": {"name": "Q4_K_M"},
                "loaded_instances": [{"id": "keeper", "config": {"context_length": 900}}],
            },
        ]
    }
}
KOBOLDCPP = {
    "/v1/models": {"data": [{"id": "koboldcpp/keeper"}]},
    "/api/v1/config/max_context_length": {"value": 512},
    "/api/extra/true_max_context_length": {"value": 900},
    "/api/extra/tokencount": lambda body: {"ids": [0] * body["special"] + body["prompt"].split()},
}
PRESETS = {
    "openrouter:maker/keeper": OPENROUTER,
    "vllm:keeper": VLLM,
    "lmstudio:keeper": LM_STUDIO,
    "koboldcpp:keeper": KOBOLDCPP,
}
KEY_VARIABLES = ("OPENROUTER_API_KEY", "VLLM_API_KEY", "LM_API_TOKEN", "KCPP_PASSWORD")


def preset(spec, script=lambda body: "Aye.", routes=None, **pack):
    return scripted(script, PRESETS[spec] if routes is None else routes, model=spec, **pack)


def routed(script=lambda body: "Aye.", routes=None, **pack):
    return preset("openrouter:maker/keeper", script, routes, **pack)


def test_each_has_its_usual_address():
    assert [BACKENDS[spec.partition(":")[0]].default_address for spec in PRESETS] == [
        "https://openrouter.ai/api/v1",
        "http://127.0.0.1:8000/v1",
        "http://127.0.0.1:1234/v1",
        "http://127.0.0.1:5001/v1",
    ]


@pytest.mark.parametrize("spec", PRESETS)
def test_a_whole_run_is_measured_and_openais_key_stays_at_home(bench, spec, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "openai-secret")
    bench.server.routes, bench.model[1] = PRESETS[spec], spec
    found = counts(bench.test("--repeats", 3, "--depths", 0))

    assert found["address", 0] == (3, 3, 0)
    assert "openai-secret" not in repr(bench.server.calls)


@pytest.mark.parametrize(
    ("spec", "variable"),
    [*zip(PRESETS, KEY_VARIABLES, strict=True)],
)
def test_each_reads_its_own_key(spec, variable, monkeypatch):
    monkeypatch.setenv(variable, "its-own-key")
    with preset(spec) as (server, _):
        assert server.calls[0][2]["Authorization"] == "Bearer its-own-key"


def test_openai_keys_its_evidence_and_writes_its_requests_as_it_always_has():
    with scripted() as (server, model):
        replies_to(model, asking("Hello."))

    assert model.info.identity == "openai:" + digest(server.url, "keeper", "keeper", "", None)
    assert server.requests[0].keys() == {
        *("model", "messages", "stream", "max_tokens", "seed"),
        *("temperature", "top_k", "top_p", "min_p"),
    }


def test_openrouter_is_held_to_the_packs_provider_with_nothing_skipped_cut_or_replayed():
    with routed(provider="Dear") as (server, model):
        replies_to(model, asking("Hello."))

    (body,) = server.requests
    strict = {"allow_fallbacks": False, "require_parameters": True}
    assert body["provider"] == {"only": ["dear"], **strict}
    assert body["plugins"] == [{"id": "context-compression", "enabled": False}]
    assert not body.keys() & {"temperature", "top_k", "top_p", "min_p"}
    assert server.calls[-1][2]["X-OpenRouter-Cache"] == "false"
    assert (model.info.context_tokens, model.info.notices) == (32000, ())


@pytest.mark.parametrize(
    ("pack", "chosen"),
    [
        ({}, "cheap/int4"),
        ({"provider": "cheap/fp8"}, "cheap/fp8"),
        ({"provider": "cheap", "quantisation": "fp8"}, "cheap/fp8"),
        ({"sampler": Sampler(temperature=0.5)}, "cheap/fp8"),
    ],
)
def test_openrouter_is_held_to_the_cheapest_provider_that_suits_the_pack(pack, chosen):
    with routed(**pack) as (server, model):
        replies_to(model, asking("Hello."))

    assert server.requests[0]["provider"]["only"] == [chosen]
    assert bool(model.info.notices) == ("provider" not in pack)


def test_replies_from_two_providers_are_never_mixed():
    with routed() as (server, cheapest):
        server.routes = {path: {"data": {"endpoints": OFFERS[:1]}} for path in OPENROUTER}
        later = BACKENDS["openrouter"](cheapest.pack)
        later.close()

    assert later.info.identity != cheapest.info.identity


@pytest.mark.parametrize("pack", [{"provider": "nobody"}, {"quantisation": "int2"}])
def test_a_provider_that_does_not_suit_is_refused_with_those_that_exist(pack):
    with pytest.raises(ConfigError, match=r"dear \(bf16\), cheap/int4"), routed(**pack):
        pass


def test_a_provider_is_not_sent_fields_that_it_lacks():
    with routed(provider="cheap/int4") as (server, model):
        replies_to(model, [Request((Message("user", "Hello."),), 1, logprobs=True)])

    assert not server.requests[0].keys() & {"seed", "logprobs"}
    assert not model.info.capabilities.seeds


def offering(*offers):
    return {path: {"data": {"endpoints": offers}} for path in OPENROUTER}


def test_a_providers_bare_tag_does_not_let_in_its_other_builds():
    routes = offering(offer("dear", "2"), offer("dear/turbo", "1", "int4"), offer("dearer", "3"))
    with routed(routes=routes, provider="dear") as (server, model):
        replies_to(model, asking("Hello."))

    routing = server.requests[0]["provider"]
    assert (routing["only"], routing["ignore"]) == (["dear"], ["dear/turbo"])


def test_a_provider_is_sent_the_cap_by_the_name_that_it_lists():
    with routed(routes=offering(offer("new", "1", fields=["max_completion_tokens"]))) as (
        server,
        model,
    ):
        replies_to(model, asking("Hello."))

    assert server.requests[0].keys() & {"max_tokens", "max_completion_tokens"} == {
        "max_completion_tokens"
    }


def test_a_provider_whose_replies_are_too_short_is_passed_over():
    routes = offering(offer("brief", "1") | {"max_completion_tokens": 100}, offer("dear", "2"))
    with routed(routes=routes) as (_, model):
        assert model.info.details["provider"] == "dear"
    with pytest.raises(ConfigError, match="for replies of 256 tokens"):
        routed(routes=routes, provider="brief").__enter__()


def test_a_gateway_with_no_list_of_providers_still_gets_the_packs():
    with routed(routes={}, provider="dear") as (server, model):
        replies_to(model, asking("Hello."))

    assert server.requests[0]["provider"]["only"] == ["dear"]


def test_an_error_inside_a_200_is_never_a_reply(short_waits):
    half = {"message": {"content": "Ay"}, "finish_reason": "error", "error": {"code": 502}}
    answers = [{"error": {"code": 429}}, {"choices": [half]}, None, {"error": {"code": 402}}]
    with routed(lambda body: Answer("Aye.", body=answers.pop(0))) as (_, model):
        assert replies_to(model, asking("Hello."))[0].text == "Aye."
        with pytest.raises(ModelError, match="out of credit"):
            replies_to(model, asking("Hello."))


@pytest.mark.parametrize(
    ("reported", "cost"),
    [
        ({"cost": 0.25}, 0.25),
        ({"cost": 0.25, "is_byok": True, "cost_details": {"upstream_inference_cost": 5}}, 5.25),
        ({"cost": -1}, 12),
    ],
)
def test_the_cost_that_openrouter_reports_is_the_one_that_counts(reported, cost):
    usage = {"prompt_tokens": 10, "completion_tokens": 2, **reported}
    with routed(lambda body: Answer("Aye.", usage=usage)) as (_, model):
        (reply,) = replies_to(model, asking("Hello."))

    assert cost_of(reply, Prices(input=1e6, output=1e6)) == cost


def test_claude_through_openrouter_is_asked_to_cache_the_card():
    with scripted(lambda body: Answer(usage=None), model="openrouter:anthropic/claude") as (
        server,
        model,
    ):
        replies_to(model, asking("Hello.", before=[Message("system", "Keep a lamp.")]))

    marked = ["cache_control" in turn["content"][0] for turn in server.requests[0]["messages"]]
    assert marked == [True, False]


def test_a_provider_is_refused_in_a_pack_that_cannot_use_one(tmp_path):
    table = '[models.a]\nprovider = "dear"\nmodel = "{}:maker/keeper"'
    assert parse_config(table.format("openrouter").encode(), tmp_path).packs["a"].provider == "dear"
    with pytest.raises(ConfigError, match="only for a model that begins with openrouter"):
        parse_config(table.format("openai").encode(), tmp_path)


@pytest.mark.parametrize("spec", list(PRESETS)[1:])
def test_a_local_program_gives_the_context_that_it_really_has(spec):
    with preset(spec, context_tokens=100_000) as (_, model):
        assert model.info.context_tokens == 900
        assert model.info.sampler == Sampler().filled()


@pytest.mark.parametrize("spec", ["vllm:keeper", "koboldcpp:keeper"])
def test_tokens_are_counted_by_the_server_that_can(spec):
    with preset(spec) as (_, model):
        assert (model.info.exact_tokens, model.count_tokens("extraordinarily long words")) == (
            True,
            3,
        )


def test_lm_studio_knows_a_loaded_model_by_either_name():
    with scripted(routes=LM_STUDIO, model="lmstudio:maker/keeper") as (_, model):
        assert (model.info.context_tokens, model.info.details["quantisation"]) == (900, "Q4_K_M")


def test_a_vllm_adapter_has_its_base_models_context():
    with scripted(routes=VLLM, model="vllm:adapter") as (_, model):
        assert model.info.context_tokens == 900


@pytest.mark.parametrize(
    ("spec", "routes", "advice"),
    [
        ("vllm:other", VLLM, "It serves: keeper, adapter"),
        ("lmstudio:resting", LM_STUDIO, "lms load resting"),
    ],
)
def test_a_model_that_is_not_being_served_is_refused_at_once(spec, routes, advice):
    with pytest.raises(ModelError, match=advice), scripted(routes=routes, model=spec):
        pass


@pytest.mark.parametrize("spec", ["lmstudio:keeper", "koboldcpp:keeper"])
def test_a_prompt_that_would_be_cut_is_never_sent(spec):
    with preset(spec, last_turn) as (server, model):
        too_long, fits = replies_to(model, asking("word " * 700, "Hello."))

    assert (too_long.finish, fits.text, len(server.requests)) == ("error", "Hello.", 1)
    assert "would drop" in too_long.problem


@pytest.mark.parametrize("spec", ["lmstudio:keeper", "koboldcpp:keeper"])
def test_an_unknown_context_is_announced_where_it_is_dangerous(spec):
    with preset(spec, routes={}) as (_, model):
        assert "--context-tokens" in model.info.notices[0]


def test_koboldcpp_never_gets_a_seed_that_means_the_clock():
    with preset("koboldcpp:keeper") as (server, model):
        replies_to(model, [Request((Message("user", "Hello."),), seed) for seed in (0, 7)])

    assert [body["seed"] for body in server.requests] == [2**31 - 1, 7]


def test_koboldcpps_placeholder_usage_is_unknown():
    answer = Answer("Aye.", usage={"prompt_tokens": 100, "completion_tokens": 100})
    with preset("koboldcpp:keeper", lambda body: answer) as (_, model):
        assert replies_to(model, asking("Hello."))[0].reply_tokens is None


@pytest.mark.parametrize(
    ("last", "finish"),
    [
        ({"stop_reason": 2, "last_token_count": 2}, "stop"),
        ({"stop_reason": 0, "last_token_count": 2}, "length"),
        ({"stop_reason": 2, "last_token_count": 9}, "length"),
    ],
)
def test_a_turn_that_koboldcpp_ends_at_a_stop_sequence_is_not_cut_off(last, finish):
    routes = KOBOLDCPP | {"/api/extra/perf": last}
    with preset("koboldcpp:keeper", lambda body: Answer("Aye.", "length"), routes) as (_, model):
        assert replies_to(model, asking("Hello."))[0].finish == finish
