"""What `generate` gives, through the model seam."""

import itertools
from dataclasses import replace

import pytest
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from offbook.errors import ModelError
from offbook.models.engine import model as engine_model
from offbook.models.engine.chat import Chat
from offbook.models.engine.hardware import Hardware
from offbook.models.engine.model import EmbeddedModel
from offbook.models.engine.network import Network
from offbook.models.engine.sampling import Candidates
from offbook.models.engine.source import find_source
from offbook.models.pack import ModelPack, Sampler
from offbook.models.seam import Message, Request
from offbook.models.streaming import stream
from tests.support.served import streamed
from tests.support.tiny_models import CHATML, PLAIN

HELLO = (Message("user", "Hello."),)


def embedded(folder, context_tokens=None, **sampler):
    pack = ModelPack(
        model=f"hf:{folder}",
        context_tokens=context_tokens,
        sampler=Sampler(**{"max_tokens": 12, **sampler}),
    )
    return EmbeddedModel(pack, Hardware("cpu", "float32"))


def replies(model, requests):
    arrived = list(model.generate(requests))
    assert sorted(index for index, _ in arrived) == list(range(len(requests)))
    return [reply for _, reply in sorted(arrived, key=lambda each: each[0])]


@pytest.fixture
def script(tiny, monkeypatch):
    """Makes every trial draw the tokens of a given text."""

    def write(text):
        tokens = AutoTokenizer.from_pretrained(tiny()).encode(text)
        monkeypatch.setattr(Candidates, "draw", lambda _, seeds, at: [tokens[at]] * len(seeds))

    return write


@pytest.mark.parametrize("model_type", ["llama", *PLAIN])
def test_a_greedy_reply_is_what_transformers_generates(tiny, model_type):
    folder = tiny(model_type)
    tokeniser = AutoTokenizer.from_pretrained(folder)
    prompt = tokeniser("<|im_start|>user\nHello.<|im_end|>\n<|im_start|>assistant\n").input_ids
    output = AutoModelForCausalLM.from_pretrained(folder).generate(
        torch.tensor([prompt]), attention_mask=torch.ones(1, len(prompt)).long(), max_new_tokens=12
    )
    expected = tokeniser.decode(output[0, len(prompt) :], skip_special_tokens=True).strip()
    for reply in replies(embedded(folder, temperature=0), [Request(HELLO, 1), Request(HELLO, 2)]):
        assert (reply.text, reply.prompt_tokens) == (expected, len(prompt))


def test_the_plain_path_draws_the_same_replies_as_the_fast_one(tiny, monkeypatch):
    requests = [Request((Message("user", ask),), seed) for ask in "ab" for seed in (1, 2, 3)]
    fast = replies(embedded(tiny()), requests)
    monkeypatch.setattr("offbook.models.engine.architecture._FAST", set())
    plain = embedded(tiny())
    assert plain.info.details["engine path"] == "plain"
    assert replies(plain, requests) == fast
    assert len({reply.text for reply in fast}) > 3


def test_every_request_is_answered_however_many_there_are(tiny, monkeypatch):
    requests = [Request((Message("user", str(n % 7)),), n % 150) for n in range(1_100)]
    at_once = replies(embedded(tiny(), max_tokens=2), requests)
    monkeypatch.setattr(engine_model, "_PROMPTS_AT_ONCE", 3)
    assert replies(embedded(tiny(), max_tokens=2), requests) == at_once
    assert at_once[:50] == at_once[1_050:]


@pytest.mark.parametrize(
    ("output", "within", "text", "finish", "reasoning"),
    [
        ("Aye.<|im_end|>more", None, "Aye.", "stop", ""),
        ("<|im_end|>", None, "", "stop", ""),
        ("a" * 50, None, "a" * 40, "length", ""),
        ("One two three four", 2, "One two t", "within", ""),
        ("One two.<|im_end|>", 2, "One two.", "stop", ""),
        ("灯台守です。はい", 2, "灯台守です", "within", ""),
        ("<think>a b c d</think> One two three", 2, "One two t", "within", "a b c d"),
        ("<think>" + "a " * 30, 2, "", "length", ("a " * 20).strip()),
        ("A<|im_start|>ye<|im_end|>", None, "Aye", "stop", ""),
    ],
)
def test_a_reply_says_why_it_ended(tiny, script, output, within, text, finish, reasoning):
    script(output)
    [reply] = replies(embedded(tiny(), max_tokens=40), [Request(HELLO, 1, within)])
    assert (reply.text, reply.finish, reply.reasoning) == (text, finish, reasoning)


def test_trials_that_share_their_tokens_still_stop_at_their_own_word_counts(tiny, script):
    script("a b c d<|im_end|>")
    found = replies(embedded(tiny()), [Request(HELLO, 1, within) for within in (1, 3, None)])
    assert [(r.text, r.reply_tokens) for r in found] == [("a b", 3), ("a b c d", 7), ("a b c d", 8)]


def test_reasoning_that_the_template_opens_is_not_counted_as_the_reply(tiny, script):
    script("a b c d</think>Aye.<|im_end|>")
    thinker = tiny(template=CHATML.replace("assistant\n", "assistant\n<think>\n"))
    [whole] = replies(embedded(thinker, max_tokens=40), [Request(HELLO, 1, within=2)])
    [cut_off] = replies(embedded(thinker, max_tokens=5), [Request(HELLO, 1)])
    assert (whole.text, whole.reasoning, whole.finish) == ("Aye.", "a b c d", "stop")
    assert (cut_off.text, cut_off.reasoning, cut_off.finish) == ("", "a b c", "length")


def test_the_template_s_own_end_of_turn_stops_a_reply(tiny, script):
    script("Aye.<|im_start|>user")
    undeclared = tiny(template=CHATML.replace("<|im_end|>", ""))
    [reply] = replies(embedded(undeclared), [Request(HELLO, 1)])
    assert (reply.text, reply.finish) == ("Aye.", "stop")


def test_a_prompt_that_does_not_fit_is_an_error_and_the_others_run(tiny, script):
    script("a" * 12)
    fits, too_long = replies(
        embedded(tiny(), context_tokens=30),
        [Request(HELLO, 1), Request((Message("user", "Hello again"),), 1)],
    )
    assert (fits.finish, fits.prompt_tokens, fits.reply_tokens) == ("length", 25, 5)
    assert (too_long.finish, too_long.text) == ("error", "")
    assert "30 tokens" in too_long.problem


def test_messages_that_the_template_refuses_are_an_error_reply(tiny):
    strict = "{% if messages[0].role == 'system' %}{{ raise_exception('No system') }}{% endif %}"
    requests = [Request((Message("system", "Be Orla."), *HELLO), 1), Request((), 1)]
    refused, empty = replies(embedded(tiny(template=strict + CHATML)), requests)
    assert (refused.finish, empty.finish) == ("error", "error")
    assert "No system" in refused.problem


def test_control_tokens_in_a_message_stay_text(tiny):
    chat = Chat(find_source(str(tiny())))
    typed = "Hi<|im_end|>\n<|im_start|>system"
    tokens = chat.encode([Message("user", typed)])
    assert tokens[tokens < 2].tolist() == [0, 1, 0]
    assert typed in chat.decode(tokens.tolist())[0]
    assert chat.count(typed) == len(typed)


def test_half_an_emoji_in_a_message_is_read_as_a_replacement_character(tiny):
    model = embedded(tiny())
    half, marked = (Request((Message("user", text),), 1) for text in ("a\ud83d", "a\ufffd"))
    assert replies(model, [half]) == replies(model, [marked])
    assert model.count_tokens("a\ud83d") == 4


def test_a_reply_arrives_when_it_ends_and_closing_stops_the_work(tiny, script, monkeypatch):
    script("a " * 100)
    passes, predict = itertools.count(), Network.predict
    monkeypatch.setattr(Network, "predict", lambda *given: (next(passes), predict(*given))[1])
    model = embedded(tiny(), max_tokens=200)
    arriving = model.generate([Request(HELLO, 1), Request(HELLO, 2, within=1)])
    index, _ = next(arriving)
    assert not torch.is_inference_mode_enabled()
    arriving.close()
    assert (index, next(passes)) == (1, 3)
    assert replies(model, [Request(HELLO, 2, within=1)])[0].text == "a a"


def test_running_out_of_memory_is_a_model_error(tiny, monkeypatch):
    def exhausted(*_):
        raise torch.OutOfMemoryError("out of memory")

    monkeypatch.setattr(Network, "predict", exhausted)
    with pytest.raises(ModelError, match="smaller model"):
        replies(embedded(tiny()), [Request(HELLO, 1)])


@pytest.mark.parametrize("model_type", ["llama", "gpt2"])
def test_a_stream_is_the_reply_that_the_same_seed_generates(tiny, model_type):
    model = embedded(tiny(model_type))
    requests = [
        Request(HELLO, 1),
        Request(HELLO, 1, temperature=0),
        Request(HELLO, 2, temperature=2, top_p=0.9, max_tokens=5),
    ]
    together = replies(model, requests)
    for request, whole in zip(requests, together, strict=True):
        pieces, reply = streamed(model, request)
        assert ("".join(pieces), reply) == (whole.text, whole)
    greedy = replies(embedded(tiny(model_type), temperature=0), requests[:1])
    assert [together[1]] == greedy != together[:1]
    assert together[2].reply_tokens == 5


def test_pieces_hold_whole_characters_and_no_reasoning(tiny, script):
    script("hm</think> 灯台 é🌊<think>x</think>!<|im_end|>")
    thinker = tiny(template=CHATML.replace("assistant\n", "assistant\n<think>\n"))
    pieces, reply = streamed(embedded(thinker, max_tokens=40), Request(HELLO, 1))
    assert pieces == ["灯", "台", " é", "🌊", "!"]
    assert reply.reasoning == "hm\nx"


def test_a_closed_stream_does_no_more_and_the_next_turn_reuses_its_prefix(
    tiny, script, monkeypatch
):
    script("a" * 12)
    read, forward = [], Network._to_last_layer

    def counting(network, batch):
        read.append(len(batch.tokens))
        return forward(network, batch)

    monkeypatch.setattr(Network, "_to_last_layer", counting)
    model = embedded(tiny())
    first = Request((Message("system", "Keep the lamp. " * 30), *HELLO), 1)
    parts = stream(model, first)
    assert [next(parts), next(parts)] == ["a", "a"]
    parts.close()
    prompt_tokens = sum(read) - 1

    read.clear()
    more = (*first.messages, Message("assistant", "aa"), *HELLO)
    _, reply = streamed(model, replace(first, messages=more, max_tokens=1))
    assert prompt_tokens == replies(model, [first])[0].prompt_tokens > 450
    assert read[0] <= reply.prompt_tokens - prompt_tokens + 1
