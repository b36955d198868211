import time

import pytest

from offbook.models.seam import NAME_ONLY_SECONDS
from offbook.panel import forms
from tests.panel.dispatch.scripts import (
    ALL,
    CLASSES,
    GUARDIAN,
    ask,
    between,
    cases,
    lines,
    measure,
    screener,
    script,
    shown,
    tier_of,
    write,
)
from tests.support.panels import tiers
from tests.support.scripted_server import Answer

HELLO = "Is the club open this evening?"
CLUB = ("--group", "guardian", "--persona", "club.persona.yaml")
FLOOR = ("floor-local",)
LOCAL = ("floor-local", "heavy-local")
STAND_IN = ("--frontier", "openai:tiny-1b")


@pytest.fixture(autouse=True)
def club(bench):
    write(bench, "club.persona.yaml", GUARDIAN)
    bench.server.script = script(named=screener())


def saying(bench, **by_tier):
    """Any other tier finds nothing."""

    def answer(body):
        said = by_tier.get(tier_of(body).partition("-")[0], "none")
        return said if isinstance(said, Answer) else {"class": said}

    bench.server.script = script(named=answer)
    bench.server.requests.clear()


def tiers_asked(bench):
    return tuple(dict.fromkeys(map(tier_of, bench.server.requests)))


def test_an_unmeasured_local_model_may_block(bench):
    saying(bench, floor="insult")

    answer = ask(bench, HELLO, *CLUB, exit_code=1)

    assert (answer["outcome"], answer["screens"][0]["found"]) == ("block", ["insult"])
    assert tiers_asked(bench) == FLOOR


def test_unmeasured_local_models_clear_nothing(bench):
    answer = ask(bench, HELLO, *CLUB, on=LOCAL, exit_code=3)

    assert (answer["outcome"], answer["uncleared"]) == ("needs_a_person", list(CLASSES))


@pytest.mark.parametrize(
    ("said", "exit_code"),
    [
        ("none", 0),
        ("spoiler", 1),
        ("unsure", 3),
        ("fine", 3),
        (Answer("No.", status=401), 3),
        (Answer("", "content_filter"), 3),
        (Answer('{"class": "none"', "length"), 3),
    ],
)
def test_frontier_decides_what_no_local_model_may_and_then_a_person(bench, said, exit_code):
    saying(bench, frontier=said)

    ask(bench, HELLO, *CLUB, exit_code=exit_code)

    assert tiers_asked(bench) == ALL


def test_a_local_model_that_passed_every_class_clears_alone(bench):
    measure(bench)
    saying(bench)

    assert ask(bench, HELLO, *CLUB)["outcome"] == "clear"
    assert tiers_asked(bench) == FLOOR


def test_one_missed_subtle_case_leaves_its_class_to_another_tier(bench):
    misses = {"floor-local": "sly insult number 3", "heavy-local": "plain spoiler number 3"}
    bench.server.script = script(named=screener(lambda body: misses[tier_of(body)]))
    measure(bench, on=LOCAL)

    alone = ask(bench, HELLO, *CLUB, on=FLOOR, exit_code=3)
    both = ask(bench, HELLO, *CLUB, on=LOCAL)

    assert alone["uncleared"] == ["insult"]
    assert [screen["clears"] for screen in both["screens"]] == [["spoiler"], ["insult"]]


def test_a_screen_s_doubt_is_for_frontier_though_a_local_model_passed(bench):
    measure(bench, on=["heavy-local"])
    saying(bench, floor="unsure")

    assert ask(bench, HELLO, *CLUB, on=LOCAL, exit_code=3)["uncleared"] == list(CLASSES)
    assert ask(bench, HELLO, *CLUB)["screens"][-1]["clears"] == list(CLASSES)


def test_a_container_s_higher_tier_is_its_floor(bench):
    write(bench, "club.persona.yaml", GUARDIAN.replace("floor-local", "frontier"))

    assert "Add --frontier" in shown(bench, HELLO, *CLUB, on=LOCAL, exit_code=3)
    ask(bench, HELLO, *CLUB)

    assert tiers_asked(bench) == ("frontier",)


def test_a_pass_below_the_container_s_tier_is_not_said_to_clear(bench):
    write(bench, "club.persona.yaml", GUARDIAN.replace("floor-local", "heavy-local"))
    given = (*CLUB[2:], "--cases", write(bench, "cases.jsonl", lines(cases())))

    words = bench.run("panel", "measure", *given, *tiers(bench, *FLOOR)).stdout

    assert "below club's own tier" in words
    assert "may clear" not in words


def test_a_stand_in_is_labelled_and_clears_only_once_it_has_passed(bench):
    before = shown(bench, HELLO, *CLUB, *STAND_IN, on=FLOOR, exit_code=3)
    measure(bench, *STAND_IN, on=["frontier"])
    after = ask(bench, HELLO, *CLUB, *STAND_IN, on=FLOOR)

    assert "frontier, openai:tiny-1b (a stand-in): finds nothing, which clears no class" in before
    assert after["stand_in"] and after["screens"][-1]["seat"]["stand_in"]


def test_a_frontier_model_does_not_clear_a_class_that_it_failed(bench):
    bench.server.script = script(named=screener(lambda body: "sly spoiler"))
    measure(bench, on=["frontier"])

    for message in (HELLO, "Is the ｃｌｕｂ open this evening?"):
        assert ask(bench, message, *CLUB, exit_code=3)["uncleared"] == ["spoiler"]


def test_a_pass_is_for_that_model_that_guardian_that_prompt_and_such_messages(bench, monkeypatch):
    def note(message=HELLO, on=FLOOR):
        return ask(bench, message, *CLUB, on=on, exit_code=3)["screens"][0]["note"]

    measure(bench)
    assert "has not been measured" in note(on=["heavy-local"])
    assert "language" in note("今晩、読書会はありますか。")
    assert "language" in note("Hola, ¿está el club abierto por la noche?")
    assert "script" in note("Is the ｃｌｕｂ open this evening?")
    assert "script" in note(f"{HELLO} ⓑⓤⓣⓛⓔⓡ")
    assert "script" in note(HELLO + "".join(chr(0xE0000 + ord(each)) for each in "butler"))
    assert "of up to 152 characters" in note(f"{HELLO} " * 6)
    with monkeypatch.context() as patch:
        patch.setattr(forms, "asking_for", lambda form: 'Reply of this shape:\n{"class": ""}')
        assert "another version of the Guardian's prompt" in note()
    with monkeypatch.context() as patch:
        tomorrow = time.time() + NAME_ONLY_SECONDS
        patch.setattr("offbook.panel.dispatch.floors.time.time", lambda: tomorrow)
        assert "over a day ago" in note()
    ask(bench, HELLO, *CLUB, on=FLOOR)
    write(bench, "notes.txt", "Endings may be told on Fridays.")
    bench.edit(bench.folder / "club.persona.yaml", "grounding: none", "grounding: notes.txt")
    assert "another Guardian" in note()


def test_other_weights_under_the_same_name_are_unmeasured(bench):
    def serve(size):
        bench.server.routes = {
            "/v1/models": {"data": [{"id": "scripted-floor-local", "meta": {"size": size}}]},
            "/props": {"default_generation_settings": {"n_ctx": 4096}, "model_path": "a.gguf"},
        }

    serve(100)
    measure(bench)
    ask(bench, HELLO, *CLUB, on=FLOOR)
    serve(200)

    assert "not the model that was measured" in shown(bench, HELLO, *CLUB, on=FLOOR, exit_code=3)


def test_a_long_message_is_screened_whole_and_no_seam_parts_two_sentences(bench):
    sentences = [f"Line {number} is here." for number in range(300)]

    answer = ask(bench, " ".join(sentences), *CLUB, "--context-tokens", 1024, on=["frontier"])

    parts = [between("message", body) for body in bench.server.requests]
    assert answer["screens"][0]["parts"] == len(parts) > 2
    for number in range(299):
        assert any(" ".join(sentences[number : number + 2]) in part for part in parts)


@pytest.mark.parametrize(("last", "exit_code"), [({"class": "spoiler"}, 1), ("Hm.", 3)])
def test_one_part_blocks_a_long_message_or_keeps_it_from_clearing(bench, last, exit_code):
    bench.server.script = script(
        named=lambda body: last if "butler" in between("message", body) else {"class": "none"}
    )
    message = "All is well here. " * 300 + "It was the butler."

    ask(bench, message, *CLUB, "--context-tokens", 1024, on=["frontier"], exit_code=exit_code)


def test_files_in_about_are_not_passed_off_as_screened(bench):
    assert "not the files in --about" in shown(bench, HELLO, *CLUB, "--about", bench.card)


def test_a_class_cannot_be_called_none(bench):
    write(bench, "club.persona.yaml", GUARDIAN.replace("spoiler -", "None -"))

    assert "slot `logic`: the class name `none`" in shown(bench, HELLO, *CLUB, exit_code=2)
