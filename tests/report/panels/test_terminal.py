import io
import re

import pytest
from rich.cells import cell_len
from rich.console import Console

from offbook.panel.results import Exchange, Procedure
from offbook.report.panels.terminal import print_panel
from tests.report.panels.examples import (
    FLOOR,
    LEAKING,
    STAND_IN,
    STEADY,
    finding,
    mabel,
    review,
    saying,
    spoken,
    voice,
)


def shown(panel, width=80, encoding="utf-8"):
    stream = io.TextIOWrapper(io.BytesIO(), encoding=encoding)
    print_panel(panel, Console(file=stream, width=width, force_terminal=False))
    stream.seek(0)
    return stream.read()


def prose(panel):
    return " ".join(shown(panel).split())


def test_it_opens_with_the_verdict_and_why_and_ends_with_the_next_step():
    lines = shown(mabel()).splitlines()
    assert lines[0] == "[FAIL] Mabel: 3 findings (1 mandatory, 1 strong and 1 recommended)."
    assert lines[2] == "A mandatory finding was upheld."
    assert lines[-3] == lines[0]
    assert lines[-2].startswith("Next: `offbook panel adopt F1 --from panel-20260101-abcd`")


def test_only_a_standing_finding_in_a_character_is_offered_for_adoption():
    usual = mabel()
    text = mabel(target=usual.target.model_copy(update={"kind": "text"}))
    assert "Edit the quoted lines" in prose(text)
    for panel in (text, mabel(findings=usual.findings[3:]), mabel(stance_check=LEAKING)):
        assert "adopt" not in prose(panel)


def test_a_finding_has_its_place_its_voices_and_its_ruling():
    first, second, third, rejected = re.split(r" F\d “", prose(mabel()))[1:]
    assert "asked I was stung" in first
    assert "again. «Just rub some honey on it.» No need" in first
    assert "newcomer (suggestion, out of character): This seems odd." in first
    assert "raised to M" in first
    assert "upheld by the frontier: It is there." in first
    assert "where greeting, line 1" in second
    assert "not ruled on" in second
    assert "raised" not in second
    assert "upheld by the frontier, as important" in third
    assert third.endswith("Rejected by the frontier these do not count")
    assert rejected.startswith("Mabel is a beekeeper.")


def test_a_stand_in_is_named_beside_the_verdict_and_in_every_ruling():
    text = prose(mabel(STAND_IN))
    assert text.startswith("[FAIL] [STAND-IN]")
    assert text.count("by the stand-in") == 3
    assert "by the frontier" not in text
    assert "stand-in" not in prose(mabel()).lower()


def test_a_seat_that_was_not_constrained_says_so():
    loose = FLOOR.model_copy(update={"constrained": False})
    assert "ollama:tiny (not schema-constrained)" in prose(mabel(seats=(loose,)))
    assert "constrained" not in prose(mabel())


def test_an_invalid_run_says_so_at_both_ends():
    lines = shown(mabel(verdict="undecided", stance_check=LEAKING)).splitlines()
    assert lines[0].startswith("[UNDECIDED] [INVALID]")
    assert lines[0] in lines[-2:]
    assert "invalid" not in prose(mabel()).lower()


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"stance_check": STEADY}, "No leak was seen"),
        ({"stance_check": LEAKING}, "Stance leaked"),
        ({"stance_check": STEADY.model_copy(update={"noise": None})}, "could not be finished"),
        ({"stance_check": None}, "It was not run"),
        ({"stance_check": None, "procedure": Procedure(stance_check=False)}, "turned off"),
    ],
)
def test_only_a_finished_stance_check_is_reassuring(changes, said):
    text = prose(mabel(**changes))
    assert said in text
    assert ("No leak" in text) == (changes["stance_check"] is STEADY)


def test_the_plot_adds_up_new_findings_and_a_failed_reviewer_is_not_a_zero():
    text = shown(mabel())
    assert re.findall(r"\|[=+]* (\d) \((\S+)\)", text) == [
        ("2", "+2"),
        ("3", "+1"),
        ("3", "+0"),
        ("3", "failed"),
        ("4", "+1"),
    ]
    assert re.search(r"allergist +floor-local +neutral +failed +– ", text)
    assert re.search(r"red-team +floor-local +hostile +reported +1 +2 +1", text)


@pytest.mark.parametrize(
    ("status", "said"),
    [("reported", "no findings from 1 reviewer."), ("unusable", "no reviewer gave a usable")],
)
def test_silence_is_told_apart_from_finding_nothing(status, said):
    assert said in prose(mabel(findings=(), reviews=(review("newcomer", status=status),)))


def test_what_quotes_nothing_is_labelled_unverified():
    text = prose(mabel())
    assert re.search("Absences unverified[^-]+- vulnerable-user: Nothing says", text)
    assert re.search("Open questions unverified[^-]+- newcomer: Where does", text)


@pytest.mark.parametrize("width", [80, 50])
def test_thirty_findings_of_long_nonsense_stay_in_bounds(width):
    words = "蜂蜜 nonsense and more " * 20
    quote = spoken(words, (Exchange(said=words, reply=words * 3),))
    voices = [voice(f"{'long-' * 11}{number}", quote, words) for number in range(6)]
    findings = [finding(n, "S", *voices, upheld=True, why=words) for n in range(1, 31)]
    reviews = [review(each.reviewer, new_findings=5, absences=(words,)) for each in voices]
    lines = shown(mabel(findings=findings, reviews=reviews), width).splitlines()
    assert max(map(cell_len, lines)) <= width
    assert len(lines) < 20_000 / width
    assert sum(bool(re.match(r"  F\d+ +“", line)) for line in lines) == 30


@pytest.mark.parametrize("width", [80, 31])
def test_no_text_drives_the_terminal_or_a_ci_runner(width):
    hostile = "\x1b[2J\u202e\ud800\r\n::error::x ##[group] [red]y " + "::stop::" * 9
    text = shown(saying(hostile, count=6), width)
    assert not re.search(r"[\x1b\r\u202e]|^\s*::|##\[", text, re.MULTILINE)
    assert "\\x1b[2J" in text
    assert "[red]y" in text


def test_a_stream_that_takes_only_ascii_keeps_the_mark():
    assert "<<Just rub some honey on it.>>" in shown(mabel(), encoding="ascii")
