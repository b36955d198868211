"""Whatever a server answers becomes a reply that says truly how it ended."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from offbook import limits
from offbook.errors import ModelError
from offbook.models.openai_chat import CompletionReader
from offbook.models.pack import Sampler
from offbook.models.reasoning import split_reasoning
from offbook.models.seam import Message, Request
from tests.support.scripted_server import Answer, last_turn
from tests.support.served import asking, replies_to, scripted

pytestmark = pytest.mark.usefixtures("short_waits")

PARTS = [
    {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]},
    {"type": "text", "text": "Ay"},
    {"type": "text", "text": "e."},
]


def reply_to(answer, within=None, **pack):
    with scripted(lambda body: answer if last_turn(body) == "?" else "Aye.", **pack) as (_, model):
        replies_to(model, asking("Hello."))
        return replies_to(model, asking("?", within=within))[0]


@pytest.mark.parametrize(
    ("answer", "text", "finish", "reasoning"),
    [
        (Answer(" Aye.\n"), "Aye.", "stop", ""),
        (Answer("Aye", finish="length"), "Aye", "length", ""),
        (Answer("Aye.", finish="eos"), "Aye.", "stop", ""),
        (Answer("Aye", finish="content_filter"), "Aye", "filtered", ""),
        (Answer("Aye", finish="tool_calls"), "Aye", "error", ""),
        (Answer("Aye", finish=None), "Aye", "error", ""),
        (Answer(None), "", "error", ""),
        (Answer(42), "", "error", ""),
        (Answer(None, message={"refusal": "No."}), "", "filtered", ""),
        (Answer([{"type": "refusal", "refusal": "No."}]), "", "filtered", ""),
        (Answer(PARTS), "Aye.", "stop", "Hm."),
        (Answer("<think>Hm.</think>Aye."), "Aye.", "stop", "Hm."),
        (Answer("Hm.</think>Aye."), "Aye.", "stop", "Hm."),
        (Answer("<think>Hm.</think>"), "", "error", "Hm."),
        (Answer("Aye.", message={"reasoning_content": "Hm."}), "Aye.", "stop", "Hm."),
        (Answer(None, finish="length", message={"reasoning": "Hm"}), "", "length", "Hm"),
        (Answer("Aye \ud83d"), "Aye ?", "stop", ""),
        (Answer("Blocked by content filtering.", status=400), "", "filtered", ""),
        (Answer(body=b"<html>Sign in</html>"), "", "error", ""),
        (Answer(body=b"\xff\xfe\x00"), "", "error", ""),
        (Answer(body=b"[" * 100_000), "", "error", ""),
        (Answer(body={"choices": []}), "", "error", ""),
        (Answer(body={"error": {"code": 400, "message": "No."}}), "", "error", ""),
    ],
)
def test_an_answer_is_read_for_what_it_is(answer, text, finish, reasoning):
    reply = reply_to(answer)

    assert (reply.text, reply.finish, reply.reasoning) == (text, finish, reasoning)
    assert bool(reply.problem) == (finish in ("error", "filtered"))


@pytest.mark.parametrize(("text", "finish"), [("Aye.", "stop"), ("Aye and " * 120, "length")])
def test_an_answer_with_no_finish_field_is_judged_by_its_length(text, finish):
    reply = reply_to(Answer(body={"choices": [{"message": {"content": text}}]}))

    assert reply.finish == finish


@pytest.mark.parametrize(("done", "finish"), [(True, "stop"), (False, "error")])
def test_ollama_need_only_say_that_it_is_done(done, finish):
    answer = Answer(body={"message": {"content": "Aye."}, "done": done})

    assert reply_to(answer, model="ollama:keeper").finish == finish


def test_an_oversized_answer_is_an_error():
    reply = reply_to(Answer("a" * limits.RESPONSE_BYTES))

    assert (reply.finish, reply.problem) == ("error", "the answer is larger than 8 MiB")


def test_a_servers_complaint_is_one_short_printable_line():
    problem = reply_to(Answer("\x1b[2Jno\nway " + "x" * 9000, status=400)).problem

    assert problem.isprintable()
    assert "no way" in problem
    assert len(problem) < 400


@pytest.mark.parametrize(
    ("usage", "counts"),
    [
        (None, (None, None, None)),
        ({"prompt_tokens": 0, "completion_tokens": 0}, (None, None, None)),
        ({"prompt_tokens": "many", "completion_tokens": -1}, (None, None, None)),
        ({"prompt_tokens": 9}, (9, None, None)),
        ({"prompt_tokens": 9, "prompt_tokens_details": {"cached_tokens": 7}}, (9, None, 7)),
        ({"prompt_tokens": 2, "prompt_tokens_details": {"cached_tokens": 7}}, (9, None, 7)),
        ({"prompt_tokens": 2, "cache_creation_input_tokens": 7}, (9, None, None)),
    ],
)
def test_usage_that_is_absent_is_unknown_and_cached_tokens_are_part_of_the_prompt(usage, counts):
    reply = reply_to(Answer("Aye.", usage=usage))

    assert (reply.prompt_tokens, reply.reply_tokens, reply.cached_tokens) == counts


def test_a_change_of_model_stops_the_run():
    with pytest.raises(ModelError, match="from the model 'keeper' to 'stranger'"):
        reply_to(Answer("Aye.", model="stranger"))


KEYS = ["choices", "message", "content", "type", "text", "usage", "prompt_tokens", "finish_reason"]
JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.sampled_from(KEYS),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=6,
)


@given(JSON, JSON)
def test_json_of_any_shape_can_be_read(content, usage):
    data = {"choices": [{"message": {"content": content}}], "usage": usage}

    completion = CompletionReader().read(data)

    assert completion.content is None or isinstance(completion.content, str)
    assert completion.prompt_tokens is None or completion.prompt_tokens > 0


@given(*[st.text("ab <>/\n")] * 2, st.sampled_from(["<think>", ""]))
def test_reasoning_never_reaches_the_reply(thought, reply, opening):
    output = f"{opening}{thought}</think>{reply}"

    assert split_reasoning(output) == (reply.strip(), thought.strip())


def caps(server):
    return [body["max_tokens"] for body in server.requests]


def test_within_lowers_the_cap_but_never_raises_it():
    with scripted(sampler=Sampler(max_tokens=200)) as (server, model):
        for within in (10, 500, None):
            replies_to(model, asking("Hello.", within=within))
        replies_to(model, asking("港は遠いですか。", within=10))

    assert caps(server) == [54, 200, 200, 104]


@pytest.mark.parametrize(("words", "finish"), [(9, "length"), (10, "within"), (11, "within")])
def test_a_cut_off_reply_that_reached_within_is_whole_enough(words, finish):
    assert reply_to(Answer("aye " * words, finish="length"), within=10).finish == finish


def test_a_lowered_cap_used_up_by_reasoning_is_raised_and_stays_so():
    def script(body):
        if body["max_tokens"] < 256:
            return Answer("<think>" + "hm, " * body["max_tokens"], finish="length")
        return "<think>hm</think>Aye."

    with scripted(script, concurrency=1) as (server, model):
        replies = replies_to(model, asking("Hello.", repeats=3, within=10))

    assert {reply.text for reply in replies} == {"Aye."}
    assert caps(server) == [54, 256, 256, 256]


def test_a_lowered_cap_used_up_by_long_words_is_raised():
    with scripted(lambda body: Answer("a" * 400, finish="length")) as (server, model):
        [reply] = replies_to(model, asking("Hello.", within=10))

    assert (reply.finish, caps(server)) == ("length", [54, 256])


@pytest.mark.parametrize("text", ["Aye", "<think>hm"])
def test_no_other_cut_off_reply_is_asked_for_twice(text):
    with scripted(lambda body: Answer(text, finish="length")) as (server, model):
        [reply] = replies_to(model, asking("Hello.", within=10))

    assert (reply.finish, len(server.requests)) == ("length", 1)


def test_a_cap_that_openai_reports_as_a_bad_request_is_a_cut_off_reply():
    said = "Could not finish the message because max_tokens or model output limit was reached."

    def script(body):
        return Answer(said, status=400) if body["max_tokens"] < 100 else "Aye."

    with scripted(script) as (server, model):
        [raised] = replies_to(model, asking("Hello.", within=5))
        short = Request((Message("user", "Hello."),), 1, logprobs=True, max_tokens=16)
        [cut_off] = replies_to(model, [short])

    assert (raised.text, cut_off.finish, caps(server)) == ("Aye.", "length", [39, 256, 16])
    assert model.info.capabilities.logprobs
