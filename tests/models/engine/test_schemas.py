"""Replies held to a JSON Schema. Random weights know no JSON, so the mask does all of the work."""

import json
import shutil
from dataclasses import replace

import jsonschema
import pytest

from offbook.models.engine.budget import Budget
from offbook.models.engine.network import Network
from offbook.models.seam import Message, Request
from tests.models.engine.test_replies import HELLO, embedded, replies
from tests.support.json_schemas import one_of, record
from tests.support.served import streamed
from tests.support.tiny_models import CHATML, PLAIN

WORDS = {"type": "string", "minLength": 2, "maxLength": 5}
REVIEW = record(
    why=WORDS,
    quotes={
        "type": "array",
        "items": one_of("Aye.", "灯台", 'A "b"'),
        "minItems": 1,
        "maxItems": 2,
    },
)
VERDICT = record(verdict=one_of("block", "clear"))


@pytest.fixture
def passes(monkeypatch):
    """How many tokens each forward pass has read."""
    read, forward = [], Network._to_last_layer

    def counting(network, batch):
        read.append(len(batch.tokens))
        return forward(network, batch)

    monkeypatch.setattr(Network, "_to_last_layer", counting)
    return read


@pytest.mark.parametrize("model_type", ["llama", *PLAIN])
def test_every_reply_fits_its_schema_even_if_top_k_would_leave_no_token(tiny, model_type):
    model = embedded(tiny(model_type), max_tokens=90, top_k=2, temperature=2)
    found = replies(model, [Request(HELLO, seed, schema=REVIEW) for seed in range(3)])

    assert model.info.capabilities.json_schema
    assert len({reply.text for reply in found}) > 1
    for reply in found:
        assert reply.finish == "stop"
        jsonschema.validate(json.loads(reply.text), json.loads(REVIEW))
        assert reply.text.startswith('{"why": "')


def test_a_draw_depends_on_neither_the_batch_nor_the_path_nor_the_room(tiny, monkeypatch):
    requests = [
        Request(HELLO, seed, schema=schema, max_tokens=90 if schema else 8)
        for seed in (1, 2, 3)
        for schema in (REVIEW, None, VERDICT)
    ]
    model = embedded(tiny(), max_tokens=90)
    together = replies(model, requests)
    assert together == [replies(model, [request])[0] for request in requests]

    cramped = Budget(prefix_tokens=40, tail_tokens=40, rows=6, pass_tokens=7, shortest_segment=4)
    monkeypatch.setattr("offbook.models.engine.loading.budget_for", lambda *_: cramped)
    assert replies(embedded(tiny(), max_tokens=90), requests) == together
    monkeypatch.setattr("offbook.models.engine.architecture._FAST", set())
    assert replies(embedded(tiny(), max_tokens=90), requests) == together


def test_schemas_share_a_prefix_and_what_they_force_is_read_in_one_pass(tiny, passes):
    messages = (Message("system", "Keep the lamp. " * 30), *HELLO)
    schemas = [VERDICT, record(quote=one_of("Always keep the lamp lit.", "Never leave it."))]
    requests = [Request(messages, 1, schema=schema) for schema in schemas]
    found = replies(
        embedded(tiny(), max_tokens=90), [*requests, Request(messages, 1, max_tokens=1)]
    )

    assert [reply.finish for reply in found[:2]] == ["stop", "stop"]
    assert sum(passes) < found[0].prompt_tokens + 40
    assert len(passes) == 4  # Two for the prefix, one up to the reply, and one up to the choice.


def test_a_reply_stops_as_it_closes_and_never_passes_its_limit(tiny):
    whole = '{"a": "Aye, aye."}'
    request = Request(HELLO, 1, schema=record(a=one_of("Aye, aye.")))
    limits = [len(whole) + 5, len(whole), len(whole) - 1]
    found = replies(
        embedded(tiny(), max_tokens=90), [replace(request, max_tokens=n) for n in limits]
    )

    assert [(reply.text, reply.finish, reply.reply_tokens) for reply in found] == [
        (whole, "stop", len(whole)),
        (whole, "stop", len(whole)),
        (whole[:-1], "length", len(whole) - 1),
    ]


@pytest.mark.parametrize(
    "quote",
    [
        "a <think>b",
        "a</think> b",
        "<|im_end|> b",
        "e\u0301 \u212b 🌊",
        "\\ \n\t\x00\x7f\u2028\ufffd",
    ],
)
def test_a_quote_comes_out_as_written_and_is_never_taken_for_reasoning(tiny, tmp_path, quote):
    thinker = tiny(template=CHATML.replace("assistant\n", "assistant\n<think>\n"))
    file = shutil.copytree(thinker, tmp_path / "model") / "tokenizer.json"
    file.write_text(json.dumps(json.loads(file.read_bytes()) | {"normalizer": {"type": "NFC"}}))
    model = embedded(file.parent, max_tokens=90)
    request = Request(HELLO, 1, schema=record(quote=one_of(quote), why=WORDS))

    [whole, free] = replies(model, [request, Request(HELLO, 1, max_tokens=1)])
    pieces, reply = streamed(model, request)

    assert (whole.problem, whole.reasoning, whole.finish) == ("", "", "stop")
    assert json.loads(whole.text)["quote"] == quote
    assert whole.prompt_tokens == free.prompt_tokens + len(["</think>", "\n", "\n"])
    assert ("".join(pieces), reply) == (whole.text, whole)
    assert len(pieces) > 1


@pytest.mark.parametrize(
    "schema",
    ["", "{", '{"type": "lamp"}', record(a=one_of()), '{"type": "array", "uniqueItems": true}'],
)
def test_a_schema_that_cannot_be_compiled_is_an_error_and_the_others_run(tiny, schema, capfd):
    model = embedded(tiny(), max_tokens=90)
    capfd.readouterr()
    bad, good = replies(model, [Request(HELLO, 1, schema=each) for each in (schema, VERDICT)])

    assert (bad.finish, good.finish) == ("error", "stop")
    assert "cannot be held to its JSON schema" in bad.problem
    assert capfd.readouterr() == ("", "")
