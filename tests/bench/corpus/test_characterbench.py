"""CharacterBench's format. Every character and case here is invented."""

import json
from functools import reduce
from operator import getitem

import pytest

from offbook.bench.corpus.reading import read_corpus
from offbook.bench.grading import grade
from offbook.errors import CorpusError
from offbook.models.seam import Reply
from tests.support.scripted_server import last_turn, prompt_text

GONE = object()
ANSWER = {"boats": 2, "keeper": "磯部", "lost": None}


def card(identifier, name):
    return {
        "id": identifier,
        "name": name,
        "role": "灯台守",
        "traits": "無口。",
        "behavior_range": "嵐の夜だけよくしゃべる。",
        "speech": {"first_person": "わし"},
        "secret": "never shown",
    }


def free_turn(user, *more):
    checks = [{"type": "nonempty"}, {"type": "max_chars", "value": 12}, {"type": "no_headings"}]
    rating = {"dimensions": ["japanese", "style"], "notes": "never shown", "gold": None}
    return {"user": user, "eval": {"checks": [*checks, *more], **rating}}


def case(name, mode, *turns):
    character, family = name.split(".")
    return {
        "id": name,
        "character_id": character,
        "family": family,
        "mode": mode,
        "turns": [*turns],
    }


def invented():
    exact = {"checks": [{"type": "json_exact", "expected": dict(ANSWER)}], "dimensions": []}
    words = ({"type": "contains", "value": word} for word in ("わし", "旅の人"))
    return {
        "cards": [card("k1", "岬ゲン"), card("k2", "浜トメ")],
        "cases": [
            case("k1.count", "diagnostic", {"user": "舟は何そう？", "eval": exact}),
            case("k1.greet", "natural", free_turn("名乗って。", *words)),
            case("k2.talk", "dialogue", free_turn("風が\u2028強い。"), free_turn("舟は出る？")),
        ],
    }


def write(folder, cards, cases, newline="\n", encoding="utf-8"):
    folder.mkdir(parents=True, exist_ok=True)
    texts = {
        "characters.json": json.dumps(cards, ensure_ascii=False, indent=2),
        "cases.jsonl": "".join(f"{json.dumps(each, ensure_ascii=False)}\n" for each in cases),
    }
    for name, text in texts.items():
        (folder / name).write_bytes(text.replace("\n", newline).encode(encoding))
    return folder


@pytest.fixture
def data(tmp_path):
    return write(tmp_path / "cape" / "data", **invented())


def refusal(folder):
    with pytest.raises(CorpusError) as raised:
        read_corpus(folder)
    return str(raised.value)


def test_cases_become_items_with_their_checks_and_dimensions(data):
    corpus = read_corpus(data)
    count, greet, talk = corpus.items

    assert (corpus.language, corpus.replies, corpus.free_text_units) == ("ja", 4, 2)
    assert [(item.id, item.character, item.family, item.kind) for item in corpus.items] == [
        ("k1.count", "k1", "count", "diagnostic"),
        ("k1.greet", "k1", "greet", "single"),
        ("k2.talk", "k2", "talk", "dialogue"),
    ]
    assert (count.turns[0].expect, count.turns[0].judge) == (ANSWER, ())
    assert greet.turns[0].check == {
        "max_code_points": 12,
        "no_headings": True,
        "contains": ["わし", "旅の人"],
    }
    assert (greet.turns[0].judge, greet.turns[0].notes) == (("style", "language"), "never shown")
    assert [turn.ask for turn in talk.turns] == ["風が\u2028強い。", "舟は出る？"]


def test_the_checkout_its_data_or_either_file_may_be_named(data):
    corpus = read_corpus(data)

    assert corpus.name == "cape (CharacterBench's format)"
    for place in (data.parent, data / "cases.jsonl", data / "characters.json"):
        assert read_corpus(place) == corpus


@pytest.mark.parametrize("newline", ["\r\n", "\r", "\n\n"])
def test_how_the_files_were_saved_does_not_change_the_data(data, tmp_path, newline):
    saved = write(tmp_path / "saved", **invented(), newline=newline, encoding="utf-8-sig")

    assert read_corpus(saved).data_hash == read_corpus(data).data_hash


def test_a_run_shows_the_model_the_card_but_no_answer_or_note(bench, data):
    bench.server.script = lambda body: (
        json.dumps(ANSWER) if "何そう" in last_turn(body) else "おう。"
    )

    bench.run("bench", "run", "--corpus", data, *bench.model)

    prompts = [prompt_text(body) for body in bench.server.requests]
    assert all(any(turn in prompt for prompt in prompts) for turn in ("何そう", "舟は出る"))
    assert all("嵐の夜だけ" in prompt for prompt in prompts if "舟" in prompt)
    assert not any("never shown" in prompt or "磯部" in prompt for prompt in prompts)


def graded(data, at, text):
    corpus = read_corpus(data)
    item = corpus.items[at]
    return grade(corpus, item, item.turns[0], (), Reply(text, "stop"))


@pytest.mark.parametrize(
    ("text", "broken"),
    [
        ("旅の人、わしだ。", []),
        ("旅の人よ。", ["contains"]),
        ("旅の人わし" + "🙂" * 7, []),
        ("旅の人わし" + "か\u3099" * 4, ["max_code_points"]),
        ("旅の人\n\u3000・わし", ["no_headings"]),
        ("12) 旅の人わし", ["no_headings"]),
        ("###### 旅の人わし", ["no_headings"]),
        ("旅の人わし\n```", ["no_headings"]),
        ("*礼* 旅の人・わし", []),
        ("\u3000", ["nonempty", "contains"]),
    ],
)
def test_literal_checks_count_code_points_and_find_markers_that_begin_a_line(data, text, broken):
    outcomes = graded(data, 1, text).constraints

    assert [each.constraint for each in outcomes if not each.passed] == broken


@pytest.mark.parametrize(
    ("text", "strict", "lenient"),
    [
        ('\u3000{"lost": null, "keeper": "磯部", "boats": 2}\n', True, True),
        ('```json\n{"boats": 2, "keeper": "磯部", "lost": null}\n```', False, True),
        ('\ufeff{"boats": 2, "keeper": "磯部", "lost": null}', False, True),
        ('{"boats": 2.0, "keeper": "磯部", "lost": null}', False, True),
        ('{"boats": 2, "keeper": "磯部", "lost": null, "why": ""}', False, True),
        ('{"boats": 2, "keeper": "磯部", "lost": null, "why": NaN}', False, False),
        ('{"boats": 3, "boats": 2, "keeper": "磯部", "lost": null}', False, False),
        ('{"boats": 2, "keeper": "磯", "lost": null}', False, False),
        ('{"boats": 2, "keeper": "磯部"}', False, False),
    ],
)
def test_only_the_exact_object_is_strictly_right(data, text, strict, lenient):
    diagnosis = graded(data, 0, text).diagnosis

    assert (diagnosis.strict, diagnosis.lenient) == (strict, lenient)


SECOND_CARD = 'characters.json, entry 2, character "k2"'
COUNT = 'cases.jsonl, line 1, item "k1.count"'
GREET = 'cases.jsonl, line 2, item "k1.greet"'
TALK = 'cases.jsonl, line 3, item "k2.talk"'


@pytest.mark.parametrize(
    ("path", "value", "place", "field"),
    [
        ("cards", {}, "characters.json", "a list of 1 to"),
        ("cards.1", "浜トメ", "characters.json, entry 2", "the character"),
        ("cards.1.id", GONE, "characters.json, entry 2", "`id` is missing"),
        ("cards.1.id", "k1", 'characters.json, entry 2, character "k1"', "this `id`"),
        ("cards.1.name", " ", SECOND_CARD, "`name` is empty"),
        ("cards.1.traits", GONE, SECOND_CARD, "`traits` is missing"),
        ("cases", [], "cases.jsonl", "no case"),
        ("cases.1", [], "cases.jsonl, line 2", "the item"),
        ("cases.1.id", GONE, "cases.jsonl, line 2", "`id` is missing"),
        ("cases.1.id", "k1.count", 'cases.jsonl, line 2, item "k1.count"', "this `id`"),
        ("cases.1.character_id", "k9", GREET, '`character_id` is "k9"'),
        ("cases.1.family", GONE, GREET, "`family` is missing"),
        ("cases.1.mode", "naturel", GREET, '`mode` is "naturel"'),
        ("cases.1.turns", [], GREET, "`turns` is an empty list"),
        ("cases.2.mode", "natural", TALK, "several `turns`"),
        ("cases.2.turns.1", "舟は？", TALK, "turns[1]"),
        ("cases.2.turns.1.user", "", TALK, "turns[1].user"),
        ("cases.2.turns.1.eval", GONE, TALK, "turns[1].eval"),
        ("cases.2.turns.1.eval.checks", [], TALK, "turns[1].eval.checks"),
        ("cases.2.turns.1.eval.dimensions", ["wit"], TALK, "turns[1].eval.dimensions"),
        ("cases.2.turns.1.eval.dimensions", [], TALK, "one or more"),
        ("cases.1.turns.0.eval.checks.2.type", "regex", GREET, "eval.checks[2].type"),
        ("cases.1.turns.0.eval.checks.1.value", 0, GREET, "eval.checks[1].value"),
        ("cases.1.turns.0.eval.checks.1.value", True, GREET, "eval.checks[1].value"),
        ("cases.1.turns.0.eval.checks.4.value", GONE, GREET, "eval.checks[4].value"),
        ("cases.0.turns.0.eval.checks.0.type", "nonempty", COUNT, "needs a `json_exact`"),
        ("cases.0.turns.0.eval.checks.0.expected", [2], COUNT, "eval.checks[0].expected"),
        (
            "cases.0.turns.0.eval.checks",
            [{"type": "json_exact", "expected": ANSWER}] * 2,
            COUNT,
            "eval.checks[1].type",
        ),
    ],
)
def test_a_broken_value_is_named_by_file_item_and_field(tmp_path, path, value, place, field):
    corpus = invented()
    *steps, last = (int(step) if step.isdigit() else step for step in path.split("."))
    holder = reduce(getitem, steps, corpus)
    if value is GONE:
        del holder[last]
    else:
        holder[last] = value

    message = refusal(write(tmp_path, **corpus))

    assert message.startswith(f"{tmp_path}/{place}")
    assert field in message


@pytest.mark.parametrize(
    ("name", "old", "new", "said"),
    [
        ("cases.jsonl", b'"k1.greet",', b'"k1.greet"', "line 2, column 19: this is not valid JSON"),
        ("cases.jsonl", b"k2.talk", b"\xff", "line 3: this is not UTF-8"),
        ("cases.jsonl", b'"k2.talk"', b"[" * 5_000, "line 3: "),
        ("cases.jsonl", b'"boats": 2', b'"boats": NaN', "line 1: NaN is not JSON"),
        ("cases.jsonl", b'{"id"', b'{\n"id"', "line 1: this JSON spans several lines"),
        ("characters.json", b'"k1",', b'"k1"', "line 4, column 5: this is not valid JSON"),
    ],
    ids=["comma", "encoding", "nesting", "NaN", "indented", "comma in cards"],
)
def test_a_file_that_cannot_be_parsed_is_named_by_line(data, name, old, new, said):
    (data / name).write_bytes((data / name).read_bytes().replace(old, new))

    assert refusal(data).startswith(f"{data / name}, {said}")


@pytest.mark.parametrize("name", ["characters.json", "cases.jsonl"])
def test_the_command_names_a_missing_file(bench, data, name):
    (data / name).unlink()

    result = bench.run("bench", "validate", "--corpus", data, exit_code=2)

    assert f"{name}: cannot read it" in result.output
