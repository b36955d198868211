import tempfile
from dataclasses import replace

import pytest
from click.testing import CliRunner

from offbook.adapters.own import open_own_app
from offbook.cartridge.converting import write_as_cartridge
from offbook.character.card import Card
from offbook.cli import offbook
from offbook.conversation.app import SessionError
from offbook.errors import MissingExtraError
from offbook.models import embedders
from offbook.models.openai import OpenAIModel
from offbook.models.pack import ModelPack, Sampler
from offbook.prompt.apps import APPS
from tests.adapters.conftest import ORLA, exchanges, opening, say, say_to_each, text_of
from tests.support.scripted_server import Answer, last_turn

TOLD = ("My dog is called Biscuit.", *(f"Wave {number} came in." for number in range(6)))
ASKED = "What is my dog called?"
PLAIN = APPS["plain"]


@pytest.fixture
def pack(bench):
    bench.server.script = lambda body: "Waves." if "summary of it" in last_turn(body) else "Aye."
    return ModelPack(model="openai:scripted", base_url=bench.server.url, context_tokens=2048)


def test_a_session_sends_what_chat_sends_and_recalls_after_resuming(bench, pack):
    write_as_cartridge(Card(ORLA, bench.folder / "orla.yaml", "YAML"), bench.folder / "orla")
    command = ["chat", "orla", "--model", pack.model, "--base-url", pack.base_url]
    command += ["--context-tokens", "2048", "--user", "Ines"]
    for lines, flags in ((TOLD, []), ([ASKED], ["--resume"])):
        result = CliRunner().invoke(offbook, command + flags, input="\n".join(lines))
        assert result.exit_code == 0, result.output
    chatted = [body["messages"] for body in bench.server.requests]
    bench.server.requests.clear()

    with open_own_app(pack, PLAIN, None) as app:
        session = app.start(opening())
        for text in TOLD:
            say(app, session, text)
        assert app.resume(session) == len(TOLD)
        prompt = say(app, session, ASKED).prompt

    assert [body["messages"] for body in bench.server.requests] == chatted
    assert [message.content for message in prompt] == [each["content"] for each in chatted[-1]]
    assert TOLD[0] not in [message.content for message in prompt]
    assert "Biscuit" in text_of(prompt)


def test_a_history_counts_as_real_turns_and_leaves_nothing_behind(pack, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    monkeypatch.setenv("OFFBOOK_CACHE", str(scratch))
    often = replace(PLAIN, summarise="interval", summary_interval=4)
    with open_own_app(pack, often, None) as app:
        real, given = app.start(opening()), app.start(opening(history=exchanges(*TOLD)))
        stranger = app.start(opening(history=exchanges(*TOLD[1:])))
        for text in TOLD:
            say(app, real, text)
        prompts = [text_of(say(app, each, ASKED).prompt) for each in (real, given, stranger)]
        with pytest.raises(SessionError, match="whole exchanges"):
            app.start(opening(history=exchanges(*TOLD)[1:]))

    assert prompts[0] == prompts[1]
    assert ["Biscuit" in prompt for prompt in prompts] == [True, True, False]
    assert "Waves." in prompts[1]
    assert [path for path in scratch.rglob("*") if path.is_file()] == []
    with open_own_app(pack, often, None) as app, pytest.raises(SessionError):
        app.resume(real)


def test_turns_go_in_one_batch_and_a_failed_one_is_not_kept(bench, pack, monkeypatch):
    batches, generate = [], OpenAIModel.generate
    monkeypatch.setattr(
        OpenAIModel,
        "generate",
        lambda model, requests: batches.append(len(requests)) or generate(model, requests),
    )
    bench.server.script = lambda body: Answer(last_turn(body).strip("-"))
    with open_own_app(pack, PLAIN, None) as app:
        answers = say_to_each(app, "One.", "word " * 9000, "Three.")
        assert batches == [2]
        session = app.start(opening())
        assert say(app, session, "-").reply.fault == "was empty"
        assert app.resume(session) == 0
    assert [answer.reply.text for answer in answers] == ["One.", "", "Three."]
    assert answers[1].reply.finish == "error"


def test_the_version_follows_all_that_shapes_a_reply(pack):
    def version(pack, profile=PLAIN):
        with open_own_app(pack, profile, None) as app:
            return app.info.version

    others = [
        version(replace(pack, model="openai:other")),
        version(replace(pack, context_tokens=4096)),
        version(replace(pack, sampler=Sampler(temperature=0.1))),
        version(pack, replace(PLAIN, resume_exchanges=1)),
    ]
    assert version(pack) == version(replace(pack, concurrency=2))
    assert len({version(pack), *others}) == 5


def test_it_does_not_run_without_memory(pack, monkeypatch):
    monkeypatch.setattr(embedders, "find_spec", lambda name: None)
    with pytest.raises(MissingExtraError, match="cartridge"), open_own_app(pack, PLAIN, None):
        pass
