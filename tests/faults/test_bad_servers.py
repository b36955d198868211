"""Every back end against a server that stalls, drops connections or sends garbage."""

import json
import zlib
from itertools import chain, repeat

import pytest

from offbook import limits
from offbook.errors import ModelError
from offbook.models import health
from offbook.report.plain import printable
from tests.faults.raw_server import STALL, RawServer, head
from tests.support.scripted_server import Answer, ScriptedServer
from tests.support.served import asking, opened, replies_to, streamed
from tests.support.workbench import counts

BACK_ENDS = ("openai:keeper", "ollama:keeper", "anthropic:keeper", "gemini:keeper")
ESCAPES = "\x1b[2J\x1b]0;title\x07\u202e"
WORD = b'data: {"choices": [{"delta": {"content": "%s"}}]}\n\n' % (b"and " * 1000)


def bomb():
    """A gigabyte of spaces in a megabyte."""
    packer = zlib.compressobj(wbits=31)
    first, rest = (packer.compress(b" " * 2**20) + packer.flush(zlib.Z_FULL_FLUSH) for _ in "ab")
    return chain([head("Content-Encoding: gzip"), first], repeat(rest, 1023))


STALLS = {
    "before the headers": lambda: [STALL],
    "in the body": lambda: [head("Content-Length: 90"), b'{"choices": [', STALL],
    "trickling": lambda: chain([head()], chain.from_iterable(repeat((b": \n", 0.01)))),
}
GARBAGE = {
    "nothing": (list, "connection broke"),
    "half a body": (lambda: [head("Content-Length: 90"), b'{"choices": ['], "connection broke"),
    "not HTTP": (lambda: [f"SSH-2.0 {ESCAPES}\r\n\r\n".encode()], "not valid HTTP"),
    "not JSON": (lambda: [head(), f"<html>{ESCAPES}".encode(), b"\xff\xfe"], "not a chat reply"),
    "no object": (lambda: [head(), b"[NaN]"], "not a chat reply"),
    "too deep": (lambda: [head(), b"[" * 50_000], "not a chat reply"),
    "not gzip": (lambda: [head("Content-Encoding: gzip"), 0.01, b"plain"], "connection broke"),
    "endless": (lambda: chain([head()], repeat(b"a" * 2**16)), "larger than"),
    "a bomb": (bomb, "larger than"),
    "a loud error": (
        lambda: [head(status="400 Bad"), json.dumps({"error": f"No{ESCAPES}\ud83d"}).encode()],
        "HTTP 400: No",
    ),
}


@pytest.fixture(autouse=True)
def little_patience(monkeypatch):
    for name in ("FIRST_WAIT", "LONGEST_WAIT"):
        monkeypatch.setattr(health, name, 0.001)
    monkeypatch.setattr(health, "PATIENCE", (0, 0))
    for name in ("RESPONSE_BYTES", "STREAM_BYTES"):
        monkeypatch.setattr(limits, name, limits.MIB)


def complaints(spec, answer, **pack):
    """Of a run, which must stop, and of a streamed reply, which must fail."""
    with RawServer(answer) as server, opened(server.root, spec, **pack) as model:
        _, reply = streamed(model, *asking("Hello."))
        with pytest.raises(ModelError) as stopped:
            replies_to(model, asking("Hello."))
    assert reply.finish == "error"
    return str(stopped.value), reply.problem


@pytest.mark.parametrize("spec", BACK_ENDS)
@pytest.mark.parametrize("stall", STALLS)
def test_a_server_that_stalls_is_given_up_on(spec, stall):
    with RawServer(STALLS[stall]) as server, opened(server.root, spec) as model:
        model.timeout_seconds = 0.05  # Only now, since it also holds for describing the model.
        assert "no answer in 0.05 s" in streamed(model, *asking("Hello."))[1].problem
        with pytest.raises(ModelError, match=r"no answer in 0\.05 s"):
            replies_to(model, asking("Hello."))


@pytest.mark.parametrize("spec", BACK_ENDS)
@pytest.mark.parametrize("garbage", GARBAGE)
def test_garbage_is_named_and_is_never_a_reply(spec, garbage):
    answer, cause = GARBAGE[garbage]

    for said in complaints(spec, answer):
        assert cause in said
        assert said == printable(said)


def test_a_reply_that_never_ends_is_given_up_on(monkeypatch):
    monkeypatch.setattr(limits, "STREAM_CHARS", 10_000)

    assert "reply is longer" in complaints(BACK_ENDS[0], lambda: chain([head()], repeat(WORD)))[1]


@pytest.mark.parametrize("spec", BACK_ENDS)
@pytest.mark.parametrize("status", ["302 Found", "307 Temporary Redirect"])
def test_a_redirect_to_another_server_is_not_followed(spec, status):
    with ScriptedServer() as elsewhere:
        moved = head(f"Location: {elsewhere.url}/chat/completions", status=status)
        with RawServer(lambda: [moved]) as server, opened(server.root, spec) as model:
            for ask in (
                lambda: replies_to(model, asking("?")),
                lambda: streamed(model, *asking("?")),
            ):
                with pytest.raises(ModelError, match="does not follow that redirect"):
                    ask()

    assert elsewhere.calls == []


def test_odd_text_and_numbers_reach_no_terminal_and_break_no_report(bench):
    usage = {"prompt_tokens": float("nan"), "completion_tokens": 1e999, "cost": float("nan")}
    bench.server.script = lambda body: Answer(f"Aye\0{ESCAPES}\udc80", usage=usage, model=ESCAPES)

    shown = bench.run("test", bench.card, *bench.model, "--repeats", 2, "--html", "page.html")
    stored = bench.run("report", "--json", "--replies").stdout

    assert shown.output == printable(shown.output)
    report = json.loads(stored, parse_constant=pytest.fail)
    assert counts(report)["address", 0] == (0, 2, 0)
    assert report["cells"][0]["trials"][0]["reply"]["text"].startswith(f"Aye\0{ESCAPES}")
