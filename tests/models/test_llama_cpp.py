"""Back ends against a real llama.cpp server, serving SmolLM2-135M."""

import json
import math
from pathlib import Path

import jsonschema
import pytest

from offbook.errors import ModelError
from offbook.models.doctor import examine
from offbook.models.pack import ModelPack, Sampler
from offbook.models.seam import Message, Request
from tests.support.json_schemas import one_of, record
from tests.support.llama_server import find_llama_server, llama_server
from tests.support.served import asking, opened, replies_to, streamed

STRICT_TEMPLATE = (
    "{% for m in messages %}{% if m.role == 'system' and not loop.first %}"
    "{{ raise_exception('Conversation roles must alternate') }}{% endif %}"
    "<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}<|im_start|>assistant\n"
)


@pytest.fixture(scope="module")
def folder():
    find_llama_server()
    hub = pytest.importorskip("huggingface_hub")
    files = ["*.safetensors", "config.json", "tokenizer*.json"]
    return Path(hub.snapshot_download("HuggingFaceTB/SmolLM2-135M-Instruct", allow_patterns=files))


@pytest.fixture(scope="module")
def gguf(folder, tmp_path_factory):
    from tests.support.gguf_file import write_gguf

    file = write_gguf(folder, tmp_path_factory.mktemp("gguf") / "smol.gguf", "q8_0")
    yield file
    file.unlink()


@pytest.fixture(scope="module")
def url(gguf):
    with llama_server(gguf, context=1024, slots=2) as url:
        yield url


@pytest.fixture(scope="module")
def tiny(folder, tmp_path_factory):
    """Random weights, for what does not depend on a reply's words."""
    from tests.support.gguf_file import write_tiny_gguf

    return write_tiny_gguf(folder, tmp_path_factory.mktemp("tiny") / "tiny.gguf")


def test_the_model_is_what_the_server_says_and_the_context_is_one_slots(url):
    with opened(url, "openai:any-name-at-all") as model:
        info = model.info

    assert (info.name, info.weights_known, info.context_tokens) == ("smol.gguf", True, 512)
    assert (info.turns, info.details["server"]) == ("any", "llama.cpp")


def test_token_counts_are_the_models_own(url, folder):
    from tokenizers import Tokenizer

    tokeniser = Tokenizer.from_file(str(folder / "tokenizer.json"))
    with opened(url) as model:
        for text in ("The lamp was lit in 1874.", "灯台は遠いですか。", ""):
            assert model.count_tokens(text) == len(tokeniser.encode(text).ids)


def test_a_real_reply_comes_back_with_its_usage_and_the_prefix_is_cached(url):
    requests = asking("What is the capital of France?", repeats=2, within=3)
    with opened(url, sampler=Sampler(max_tokens=7, temperature=0), concurrency=1) as model:
        first, second = replies_to(model, requests)

    assert "Paris" in first.text
    assert (first.finish, first.reply_tokens) == ("within", 7)
    assert second.cached_tokens >= second.prompt_tokens - 1 > 20


def test_a_prompt_that_is_too_long_is_an_error_and_its_neighbour_is_not(url):
    with opened(url, sampler=Sampler(max_tokens=2)) as model:
        long, short = replies_to(model, asking("Ahoy there. " * 300, "Hello."))

    assert (long.finish, short.finish) == ("error", "length")
    assert "--context-tokens" in long.problem


def test_the_doctor_finds_that_seeds_are_honoured_and_nothing_is_cut(url):
    checkup = examine(ModelPack(model="openai:x", base_url=url, sampler=Sampler(max_tokens=5)))

    assert (checkup.seeds, checkup.long_prompt, checkup.turns) == ("honoured", "refused", "any")
    assert checkup.advice == ()


def test_real_log_probabilities_come_with_the_reply(url):
    asked = Request((Message("user", "Is the sea wet? Answer yes or no."),), 1, logprobs=True)
    with opened(url, sampler=Sampler(max_tokens=3, temperature=0)) as model:
        (reply,) = replies_to(model, [asked])

    first = reply.tokens[0]
    assert "".join(token.text for token in reply.tokens).strip() == reply.text
    assert (len(first.rivals), first.rivals[0][0]) == (20, first.text)
    assert 0.5 < sum(math.exp(logprob) for _, logprob in first.rivals) <= 1


def test_anthropics_sdk_gets_the_same_reply_and_counts_from_the_same_server(url):
    sampler = Sampler(max_tokens=4, temperature=0)
    asked = asking("Is it far?", repeats=2, before=[Message("system", "You keep a lighthouse.")])
    with (
        opened(url, sampler=sampler, concurrency=1) as plain,
        opened(url, "anthropic:any", sampler=sampler, concurrency=1) as native,
    ):
        expected, (_, reply) = replies_to(plain, asked)[1], replies_to(native, asked)
        (too_long,) = replies_to(native, asking("wave " * 600))

    assert (reply.text, reply.finish) == (expected.text, "length")
    assert (reply.prompt_tokens, reply.reply_tokens) == (expected.prompt_tokens, 4)
    assert reply.cached_tokens > 0
    assert "--context-tokens" in too_long.problem


@pytest.mark.parametrize("spec", ["openai:any", "anthropic:any"])
def test_a_stream_is_the_whole_reply_in_pieces(url, spec):
    [request] = asking("Count to ten.")
    with opened(url, spec, sampler=Sampler(max_tokens=4, temperature=0)) as model:
        [whole], (pieces, reply) = replies_to(model, [request]), streamed(model, request)
        _, too_long = streamed(model, asking("wave " * 600)[0])

    assert len(pieces) > 1
    assert "".join(pieces) == reply.text == whole.text
    assert (reply.finish, reply.reply_tokens) == ("length", 4)
    assert reply.prompt_tokens == whole.prompt_tokens
    assert "--context-tokens" in too_long.problem


def test_a_reply_is_held_to_its_schema(url):
    quotes = {"type": "array", "items": one_of('"Aye"', "灯"), "minItems": 1, "maxItems": 1}
    schema = record(z={"type": "string", "minLength": 1, "maxLength": 3}, a=quotes)
    with opened(url, sampler=Sampler(max_tokens=60, temperature=0)) as model:
        [reply] = replies_to(model, [Request((Message("user", "Hello."),), 1, schema=schema)])

    jsonschema.validate(json.loads(reply.text), json.loads(schema))
    assert (list(json.loads(reply.text)), reply.finish) == (["z", "a"], "stop")
    assert (model.info.capabilities.json_schema, model.info.notices) == (True, ())


def test_a_restart_keeps_the_identity_and_another_template_changes_it(url, gguf):
    with opened(url) as first, llama_server(gguf, context=256) as again, opened(again) as second:
        assert second.info.identity == first.info.identity

    late_system = (Message("user", "Hello."), Message("system", "Be brief."))
    with (
        llama_server(gguf, "--jinja", "--chat-template", STRICT_TEMPLATE) as strict_url,
        opened(strict_url, sampler=Sampler(max_tokens=1)) as strict,
    ):
        [refused] = replies_to(strict, asking("Well?", before=late_system))

    assert strict.info.identity != first.info.identity
    assert strict.info.turns == "alternating"
    assert "Set turns in the pack" in refused.problem


def test_a_whole_run_is_scored_and_survives_a_restart_of_the_server(gguf, bench):
    def run():
        with llama_server(gguf, context=512, slots=1) as url:
            bench.model = ["--model", "openai:local", "--base-url", url]
            return bench.test("--probe", "address", "--depths", "0,1", "--repeats", 2)

    bench.edit(bench.suite, "  - id: short", "    within: 3\n  - id: short")

    first, second = run(), run()

    assert [(cell["scored"], cell["unscored"]) for cell in first["cells"]] == [(2, 0), (2, 0)]
    assert second["replies"] == {"generated": 0, "reused": 4}


def test_prompts_that_fit_only_one_at_a_time_in_a_shared_context_are_all_answered(tiny):
    wordings = [f"{word} " * 400 for word in ("cat", "dog", "sun", "red", "old", "sea")]
    with (
        llama_server(tiny, "--kv-unified", context=512, slots=4) as url,
        opened(url, sampler=Sampler(max_tokens=1)) as model,
    ):
        replies = replies_to(model, asking(*wordings))

    assert [reply.problem for reply in replies] == [""] * 6


def test_a_lora_adapter_makes_another_model(tiny, tmp_path):
    from tests.support.gguf_file import write_tiny_adapter

    def info(*options):
        with llama_server(tiny, *options, context=256) as url, opened(url) as model:
            return model.info

    adapter = write_tiny_adapter(tmp_path / "gruff.gguf")
    base, tuned, weaker = info(), info("--lora", adapter), info("--lora-scaled", f"{adapter}:0.5")

    assert len({base.identity, tuned.identity, weaker.identity}) == 3
    assert tuned.details["adapters"] == "gruff.gguf"


def test_a_router_is_asked_about_the_model_and_not_about_itself(tiny):
    with llama_server(tiny.parent, context=256) as url:
        with opened(url, "openai:tiny") as unloaded, opened(url, "openai:tiny") as loaded:
            assert (unloaded.info.context_tokens, unloaded.count_tokens("the sea")) == (256, 2)
            assert unloaded.info.exact_tokens
            assert unloaded.info == loaded.info
        with pytest.raises(ModelError, match=r"It lists: .*tiny"):
            opened(url, "openai:other")
