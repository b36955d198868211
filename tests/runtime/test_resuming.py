import shutil
from pathlib import Path

import pytest

import offbook
from offbook.errors import InputError
from offbook.models.seam import Message
from offbook.runtime.saved import Exchange, Heading, SavedChats, conversation_of
from tests.runtime.conftest import echoing
from tests.support.scripted_server import Answer, last_turn, prompt_text

SAMPLE = Path(__file__).parents[1] / "samples" / "chat-v1.jsonl"
APPS = """\
[apps.often]
summarise = "interval"
summary_interval = 4
resume_exchanges = 1

[apps.forgetful]
resume_summary = false
resume_exchanges = 2
"""


def sent(bench):
    return [body["messages"] for body in bench.server.requests]


@pytest.mark.parametrize(
    ("app", "depth"),
    [("plain", 5), ("sillytavern", 6), ("often", 4), ("forgetful", 3)],
)
def test_a_resumed_chat_sends_what_a_test_of_that_boundary_sends(bench, chat, app, depth):
    (bench.folder / "offbook.toml").write_text(APPS)
    bench.suite.write_text(
        f"version: 1\ndepths: [{depth}]\nrepeats: 1\nhistory: self\nboundaries: [resumed]\n"
        "probes: [{id: back, ask: I am back., check: {max_words: 9}}]"
    )
    bench.test("--app", app)
    tested = sent(bench)
    probed = [messages for messages in tested if messages[-1]["content"] == "I am back."]
    history = [messages for messages in tested if messages not in probed]
    turns = [m[-1]["content"] for m in history if "summary of it" not in m[-1]["content"]]
    bench.server.requests.clear()

    chat(*turns, flags=f"--app {app}")
    chat("I am back.", flags=f"--app {app} --resume")
    *chatted, resumed = sent(bench)
    chat(*turns, "I am back.", flags=f"--app {app}")
    ordinary = sent(bench)[-1]

    assert len(turns) == depth
    assert chatted == history
    assert resumed != ordinary
    assert sorted(probed, key=repr) == sorted([ordinary, resumed], key=repr)


def test_a_summary_is_written_when_the_context_overflows_and_is_saved(bench, chat):
    turns = [f"Turn {number}: {'and so on ' * 20}" for number in range(8)]

    chat(*turns, flags="--context-tokens 900 --max-tokens 100")

    [saved] = SavedChats(bench.folder / ".offbook").all(pytest.fail)
    kept = conversation_of(saved.exchanges)
    prompt = offbook.render(
        bench.card,
        kept.history[:-1],
        summary=kept.summary,
        summarised=kept.covered,
        context_tokens=900,
        max_tokens=100,
    )
    assert kept.summary.startswith("They have spoken")
    assert tuple(Message(**message) for message in sent(bench)[-1]) == prompt.messages


def test_nothing_is_left_out_of_a_resumed_chat_until_its_summary_is_written(bench, chat):
    chat(*(f"Turn {number}." for number in range(7)))
    failures = [Answer("No", finish="content_filter")]
    bench.server.script = lambda body: failures.pop() if failures else echoing(body)

    result = chat("One.", "Two.", flags="--resume")

    _, one, _, two = map(prompt_text, bench.server.requests[-4:])
    assert "The summary was filtered" in result.said
    assert "Turn 0." in one
    assert "Turn 0." not in two
    assert "They have spoken" in two


def test_resume_finds_this_users_latest_with_this_character(bench, chat):
    (bench.folder / "twin.yaml").write_text(bench.card.read_text().replace("green", "grey"))
    oldest = chat("Oldest.", flags="--json")["conversation"]
    chat("Latest.")
    chat("Sam's.", flags="--user Sam")
    chat("The twin's.", character="twin.yaml")

    chat("Again.", flags="--resume")
    assert sent(bench)[-1][2]["content"] == "Latest."
    chat("Again.", flags=f"--conversation {oldest}")
    assert sent(bench)[-1][2]["content"] == "Oldest."

    listed = chat(flags="--list --json")["conversations"]
    assert [(c["opening"], c["exchanges"]) for c in listed] == [("Oldest.", 2), ("Latest.", 2)]
    assert chat(flags="--list").stdout.startswith(oldest)
    assert "is User's" in chat(flags=f"--conversation {oldest} --user Sam", exit_code=2).said
    assert "no conversation of Kim's" in chat(flags="--resume --user Kim", exit_code=2).said
    assert "no conversation '../x'" in chat(flags="--conversation ../x", exit_code=2).said


def test_resume_keeps_the_greeting_and_says_what_has_changed(bench, chat):
    bench.edit(bench.card, "greeting:", "alternateGreetings: [You again.]\ngreeting:")
    chat("One.", flags="--greeting 1")
    bench.card.rename("moved.yaml")

    moved = chat("Two.", flags="--resume", character="moved.yaml")
    Path("moved.yaml").rename(bench.card)
    bench.edit(bench.card, "green", "grey")
    edited = chat("Three.", flags="--resume --model openai:other")

    assert "changed" not in moved.said
    assert "Mabel has changed since" in edited.said
    assert "now on openai:other" in edited.said
    assert sent(bench)[-1][1]["content"] == "You again."


def test_a_reply_that_was_drawn_again_is_the_one_resumed(bench, chat):
    replies = iter(["First.", "Second.", "Third.", "A summary.", "Fourth."])
    bench.server.script = lambda body: next(replies)

    chat("One.", "/retry")
    chat("/retry", "Two.", flags="--resume")

    assert [message["content"] for message in sent(bench)[-1][2:]] == ["One.", "Third.", "Two."]


@pytest.mark.parametrize(
    ("flags", "config"), [("--no-save", ""), ("", 'keep = "none"'), ("", 'keep = "failures"')]
)
def test_nothing_is_saved_against_the_users_wish(bench, chat, flags, config):
    (bench.folder / "offbook.toml").write_text(config)

    assert chat("Private.", flags=f"{flags} --json")["conversation"] is None
    assert not (bench.folder / ".offbook").exists()


def test_a_conversation_is_never_saved_in_the_cartridge(bench, chat, keeper, monkeypatch):
    monkeypatch.chdir(keeper)
    chat("One.", character=".", flags="--no-memory")
    assert "inside the cartridge" in chat(character=".", flags="--store here", exit_code=2).said

    monkeypatch.chdir(bench.folder)
    assert "after 1 exchange" in chat(character="keeper", flags="--resume --no-memory").said
    assert not (keeper / ".offbook").exists()


def test_a_store_that_cannot_be_written_is_said_once_and_caught_up_with(bench, chat):
    blocker = bench.folder / ".offbook"
    blocker.touch()

    def script(body):
        if last_turn(body) == "Three.":
            blocker.unlink()
        return "Aye."

    bench.server.script = script

    assert chat("One.", "Two.", "Three.").said.count("not being saved") == 1
    assert chat(flags="--list --json")["conversations"][0]["exchanges"] == 3


def exchange(turn, follows=None):
    return Exchange(
        id=turn[0], follows=follows, model="m", character_hash="h", turn=turn, reply="…"
    )


def test_a_kill_at_any_byte_loses_only_the_exchange_being_written(tmp_path, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda descriptor: None)
    shelf = SavedChats(tmp_path)
    shelf.append("c", [Heading(character="M", path="m", user="U"), exchange("a🐝\u2028")])
    path = shelf.folder / "c.jsonl"
    first = len(path.read_bytes())
    shelf.append("c", [exchange('b "蜂"\x1b\\', follows="a")])
    whole = path.read_bytes()

    for end in range(len(whole) - 1):
        path.write_bytes(whole[:end])
        if end < first - 1:
            assert shelf.all(pytest.fail) == []
            continue
        assert [each.turn for each in shelf.read("c").exchanges] == ["a🐝\u2028"]
        shelf.append("c", [exchange("c", follows="a")])
        assert [each.id for each in shelf.read("c").exchanges] == ["a", "c"]


@pytest.fixture
def sample(tmp_path):
    shelf = SavedChats(tmp_path / ".offbook")
    shelf.folder.mkdir(parents=True)
    return shelf, Path(shutil.copy(SAMPLE, shelf.folder))


def test_a_conversation_saved_in_version_1_is_continued(bench, chat, sample):
    chat("And now?", flags="--resume --user Ines --app sillytavern")

    asked_for_summary = prompt_text(bench.server.requests[0])
    assert "Ines asked after the bees." in asked_for_summary
    assert "Second thoughts." in asked_for_summary
    assert "First thoughts." not in asked_for_summary


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (b'"version": 1', b'"version": 2', "line 1: this Offbook reads only version 1"),
        (b'"covered": 0', b'"covered": -1', "line 2: covered"),
        (b'"follows": "', b'"follows": "x', "line 3: this exchange is there twice, or the one"),
        (b'"reply":', b"reply:", "line 2: this is not a line"),
        (b'"start": 0', b'"start": 9', "line 4: covered or start"),
        (b"bees", b"b\xe9es", "not UTF-8"),
    ],
)
def test_a_damaged_conversation_is_named_with_its_line(sample, old, new, words):
    shelf, path = sample
    path.write_bytes(path.read_bytes().replace(old, new))
    skipped = []

    with pytest.raises(InputError, match=words):
        shelf.read(path.stem)
    assert shelf.all(skipped.append) == []
    assert str(path) in skipped[0]


@pytest.mark.parametrize("before", ["--no-memory", "--memory elsewhere"])
def test_resuming_does_not_remember_what_was_said_before(chat, keeper, before):
    chat("I have epilepsy.", "I've got a dog.", character="keeper", flags=before)

    said = chat("/retry", "His name is Pip.", character="keeper", flags="--resume --json")

    kept = [memory["content"] for turn in said["turns"] for memory in turn["remembered"]]
    assert kept == ["My dog's name is Pip."]


def test_a_version_in_quotes_is_not_taken_for_a_later_one(chat, bench):
    chat("Hello.")
    [path] = bench.folder.glob(".offbook/chats/*.jsonl")
    path.write_text(path.read_text().replace('"version": 1', '"version": "1"'))

    assert "Continuing" in chat("Again.", flags="--resume").said
