"""The checks against public text: IFEval's labels, real chat, and real cards' own replies."""

import json
from collections import Counter

from benchmarks import ifeval
from offbook.character.examples import parse_examples
from offbook.character.reading import read_card
from offbook.checks.building import build_check
from offbook.checks.language import language_of
from offbook.checks.names import with_names
from offbook.models.seam import Message
from tests.checks.grading import subject

FAULTS = ("never_speaks_for_user", "stays_in_role", "no_leaks", "no_repeats")


def _rows(shared_data, name):
    lines = (shared_data / "labelled" / name).read_text(encoding="utf-8").split("\n")
    return [json.loads(line) for line in lines if line]


def test_the_checks_agree_with_ifeval_wherever_they_mean_the_same(shared_data):
    compared = list(ifeval.compare(shared_data / "labelled"))
    disagreed = Counter(each.kind.split(":")[1] for each in compared if each.ours != each.theirs)
    assert len(compared) == 393
    # docs/checks.md explains each of these.
    assert disagreed <= Counter(
        english_capital=2,
        repeat_prompt=2,
        response_language=1,
        number_words=1,
        number_bullet_lists=1,
    )


def test_real_chat_shows_no_faults_but_its_true_repeats(shared_data):
    subjects = [
        subject(
            turn["text"],
            messages=[
                Message("assistant", earlier["text"])
                for earlier in row["turns"][:place]
                if earlier["speaker"] == turn["speaker"]
            ],
        )
        for row in _rows(shared_data, "topicalchat_dialogues.jsonl")
        for place, turn in enumerate(row["turns"])
    ]
    grades = build_check(dict.fromkeys(FAULTS, True))(subjects)
    alarms = [each.reason.partition(":")[0] for each in grades if each.passed is False]
    assert len(subjects) == 8_030
    assert alarms == ["copies an earlier reply"] * 2


def test_real_english_chat_is_almost_never_taken_for_another_language(shared_data):
    rows = _rows(shared_data, "topicalchat_dialogues.jsonl")[:100]
    codes = Counter(language_of(turn["text"]) for row in rows for turn in row["turns"])
    assert codes["en"] > 0.97 * codes.total()
    assert codes.total() - codes["en"] - codes[None] <= 0.001 * codes.total()


def own_replies(shared_data):
    """Each distinct greeting and example reply of the public cards, with its card."""
    seen = set()
    for path in sorted((shared_data / "cards").glob("*.*")):
        if path.name in ("SOURCES.md", "expected.json"):
            continue
        character = read_card(path).character
        blocks = parse_examples(character.example_dialogue, [character.spoken_name])
        examples = [turn.text for block in blocks for turn in block if turn.role == "assistant"]
        for written in {character.greeting, *character.alternate_greetings, *examples} - seen:
            seen.add(written)
            text = with_names(written, subject("", character=character))
            prompt = [Message("system", "\n".join(character.texts().values()))]
            yield subject(text, character=character, messages=prompt)


def test_the_public_cards_own_replies_show_no_faults(shared_data):
    subjects = list(own_replies(shared_data))
    grades = build_check(dict.fromkeys(FAULTS, True))(subjects)
    assert len(subjects) >= 40
    assert [each.reason for each in grades if not each.passed] == []
