import os
import signal
import subprocess
import sys
import threading

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from offbook import limits
from offbook.report.chatting.screen import as_text
from offbook.report.plain import loggable
from tests.runtime.conftest import echoing
from tests.support.scripted_server import Answer, last_turn, prompt_text

BOAT, WHICH = "My boat is called the Kingfisher.", "What is my boat called?"


def history_sent(bench):
    return [message["content"] for message in bench.server.requests[-1]["messages"][2:]]


def test_piped_lines_are_answered_with_only_the_replies_on_standard_output(bench, chat):
    result = chat(piped="\ufeffOne.\r\n\r\n/help\n/etc/hosts is empty\n//me waves\n/quit\nLate.")

    assert result.stdout == "Heard: One.\nHeard: /etc/hosts is empty\nHeard: /me waves\n"
    assert history_sent(bench)[:2] == ["One.", "Heard: One."]
    assert "/forget ID" in result.said


def test_say_leaves_standard_input_unread(chat):
    assert chat("Unread.", flags="--say One. --say Two.").stdout == "Heard: One.\nHeard: Two.\n"


def test_each_turn_has_its_own_seed_and_a_given_seed_repeats_them(bench, chat):
    for flags in ("--seed 3", "--seed 3", ""):
        chat("Again.", "Again.", "/retry", flags=flags)

    seeds = [body["seed"] for body in bench.server.requests]
    assert seeds[:3] == seeds[3:6]
    assert len(set(seeds)) == 6


@pytest.mark.parametrize(
    ("bad", "exit_code"),
    [(Answer("Half", finish="content_filter"), 0), (Answer("Half", finish="odd"), 4), (" ", 0)],
)
def test_a_failed_reply_stays_out_of_the_history(bench, chat, bad, exit_code):
    bench.server.script = lambda body: bad if last_turn(body) == "Bad." else echoing(body)

    report = chat("One.", "Bad.", "Two.", flags="--json", exit_code=exit_code)

    assert history_sent(bench) == ["One.", "Heard: One.", "Two."]
    assert [turn["reply"] for turn in report["turns"]] == ["Heard: One.", None, "Heard: Two."]
    assert report["turns"][1]["problem"].startswith("The reply ")


def test_retry_replaces_the_last_reply_only_with_a_sound_one(bench, chat):
    filtered = Answer("No", finish="content_filter")
    replies = iter([filtered, "First.", "Second.", filtered, "Next.", "Last."])
    bench.server.script = lambda body: next(replies)

    result = chat("/retry", "One.", "/retry", "/retry", "/retry", "Two.")

    assert "no turn to try again" in result.said
    assert history_sent(bench) == ["One.", "Second.", "Two."]


def test_a_turn_too_long_for_the_context_is_only_a_message(bench, chat):
    result = chat("word " * 2000, "Short.", flags="--context-tokens 1000")

    assert result.stdout == "Heard: Short.\n"
    assert "That turn was not sent" in result.said
    assert history_sent(bench) == ["Short."]


def test_a_server_that_refuses_is_exit_4_with_the_turns_so_far(bench, chat):
    refusal = Answer("The key was revoked.", status=401)
    bench.server.script = lambda body: "Aye." if last_turn(body) == "One." else refusal

    report = chat("One.", "Two.", "Three.", flags="--json", exit_code=4)

    assert [turn["reply"] for turn in report["turns"]] == ["Aye.", None]


def test_the_cost_limit_ends_the_chat(bench, chat):
    (bench.folder / "offbook.toml").write_text(
        '[models.dear]\nmodel = "openai:scripted"\nprices = { input = 1e4, output = 0 }\n'
    )

    result = chat(*["More."] * 20, flags="--model dear --max-cost 3", exit_code=3)

    assert 0 < result.stdout.count("Heard") < 20


@pytest.mark.parametrize(
    ("piped", "words"),
    [(b"One.\ncaf\xe9\n", "line 2: this is not UTF-8"), (b"x" * (limits.TURN_BYTES + 1), "1 MiB")],
    ids=["latin-1", "endless"],
)
def test_unreadable_input_is_named(chat, piped, words):
    assert words in chat(piped=piped, exit_code=2).said


def test_a_reply_cannot_drive_the_terminal(bench, chat):
    bench.server.script = lambda body: Answer(pieces=["A\x1b", "[2J\r", "\n:", ":error::\x9b"])

    result = chat("Hello.", "/prompt", "Again.", "/prompt")

    assert result.stdout.startswith("A\\x1b[2J\n\\::error::\\x9b\n")
    assert "\x1b" not in result.stderr


@given(st.lists(st.text(":# a[\r\n\x1b\u2028", max_size=4), max_size=8))
@example([" :", ":error::\r", "\n##", "["])
def test_pieces_are_shown_as_their_whole_would_be(pieces):
    assert "".join(as_text(pieces)) == loggable("".join(pieces))


def test_a_fact_told_in_one_conversation_is_retrieved_in_the_next(bench, chat, keeper):
    told = chat(BOAT, flags="--user Ines --json", character="keeper")["turns"][0]
    asked = chat(WHICH, "/memories", flags="--user Ines --show-retrieved", character="keeper")
    sent = prompt_text(bench.server.requests[-1])
    [memory] = told["remembered"]

    assert "Ines's boat is called the Kingfisher." in sent
    assert "Mood: valence" in asked.said
    assert asked.said.count("Kingfisher") == 2
    assert memory["id"] in asked.said

    for lines, flags in (
        ([WHICH], "--user Sam"),
        ([WHICH], "--user Ines --no-memory"),
        (["/forget nonesuch", f"/forget {memory['id']}", WHICH], "--user Ines"),
    ):
        chat(*lines, flags=flags, character="keeper")
        assert "Kingfisher" not in prompt_text(bench.server.requests[-1])


def test_json_gives_what_was_retrieved(chat, keeper):
    [turn] = chat("When does the lock shut?", flags="--json", character="keeper")["turns"]

    assert turn["retrieved"][0].items() >= {"type": "concept", "source": "handbook.md"}.items()
    assert turn["mood"].keys() >= {"valence", "arousal"}


@pytest.mark.parametrize("flags", ["--memory elsewhere", "--no-memory"])
def test_the_cartridge_can_be_left_untouched(bench, chat, keeper, flags):
    before = sorted(keeper.rglob("*"))

    chat(BOAT, flags=flags, character="keeper")
    chat(WHICH, flags=flags, character="keeper")

    assert sorted(keeper.rglob("*")) == before
    assert ("Kingfisher" in prompt_text(bench.server.requests[-1])) == ("elsewhere" in flags)


def test_a_read_only_cartridge_gets_one_notice(chat, keeper, monkeypatch):
    # Modes do not bind the superuser, whom CI may run as.
    monkeypatch.setattr(os, "access", lambda path, mode: "keeper" not in str(path))

    result = chat(BOAT, "My dog is called Pip.", character="keeper")

    assert result.stdout.count("Heard") == 2
    assert result.said.count("--memory DIR") == 1
    assert not (keeper / "memory").exists()


def test_a_failed_memory_write_loses_no_reply(bench, chat, keeper):
    (keeper / "memory" / ".lock").mkdir(parents=True)

    result = chat(BOAT, "Well?", character="keeper")

    assert "was not remembered" in result.said
    assert history_sent(bench)[:2] == [BOAT, f"Heard: {BOAT}"]


def test_a_card_says_that_it_has_no_memory(chat):
    assert "A card has no memory" in chat("/memories").said
    assert "only a cartridge has memory" in chat(flags="--memory here", exit_code=2).said


@pytest.mark.skipif(os.name != "posix", reason="it needs a pseudo-terminal")
def test_at_a_terminal_with_no_extras_ctrl_c_stops_a_reply_and_a_kill_loses_nothing(bench, chat):
    import pty
    import select

    go_on = threading.Event()

    def slowly():
        yield "Once upon"
        go_on.wait(30)

    story = Answer(pieces=slowly())
    bench.server.script = lambda body: story if last_turn(body) == "A story." else echoing(body)
    ours, theirs = pty.openpty()
    extras = ["numpy", "torch", "qdrant_edge", "onnxruntime", "vaderSentiment", "filelock"]
    code = f"import sys; sys.modules.update(dict.fromkeys({extras})); import offbook.__main__"
    command = [sys.executable, "-c", code, "chat", "mabel.yaml", *bench.model]
    child = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs)

    def expect(*texts):
        seen = b""
        for text in texts:
            while text.encode() not in seen:
                assert select.select([ours], [], [], 30)[0], seen
                seen += os.read(ours, 4096)
            seen = seen.partition(text.encode())[2]

    try:
        expect("Mind the hives, neighbour.", "User: ")
        os.write(ours, b"A story.\n")
        expect("Once upon")
        child.send_signal(signal.SIGINT)
        expect("Stopped.", "User: ")
        os.write(ours, b"One.\n")
        expect("Heard: One.", "User: ")
        child.terminate()
        assert child.wait(30) == -signal.SIGTERM
    finally:
        go_on.set()
        child.kill()
        child.wait()
        os.close(ours)
        os.close(theirs)

    chat("Two.", flags="--resume")
    assert history_sent(bench) == ["One.", "Heard: One.", "Two."]
