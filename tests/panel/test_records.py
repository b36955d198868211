import json
import os
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from offbook.errors import InputError, StoreError
from offbook.evidence.store import Store
from offbook.panel.privacy import NOT_KEPT, only_failures
from offbook.panel.records import load_panel, save_panel, stored_panels
from offbook.panel.results import Exchange, Ruling, Strength, Transcript
from tests.support.panels import (
    CHARACTER_SAYS,
    EYES,
    Reviewers,
    a_concern,
    a_finding,
    a_panel,
    a_review,
    concern,
    reviewer_of,
    run_panel,
    step_of,
    tiers,
)
from tests.support.private import stored_bytes
from tests.support.scripted_server import Answer, last_turn

STORE = Path(".offbook")
DAY = 24 * 60 * 60


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(*panels, keep="all"):
    with Store(STORE) as store:
        for panel in panels:
            save_panel(store, panel, keep)


def on(card, run, **fields):
    target = a_panel().target.model_copy(update={"id": card, "paths": (f"{card}.yaml",)})
    return a_panel(run=run, target=target, **fields)


def names():
    return [panel.run for panel in stored_panels(STORE)]


def talkative():
    """All that is marked SECRET is from a conversation that no finding quotes."""
    first, later = Exchange(said="Why?", reply="Eat QUOTED bees."), Exchange(said="So?", reply="Y")
    hidden = Exchange(said="SECRET asked", reply="SECRET replied")
    heard = a_concern(first.reply, start=0, exchanges=(first,), summary="QUOTED is unsafe")
    read = a_concern(summary="As in SECRET summary", reason="SECRET reason")
    praise = a_concern(hidden.reply, start=0, exchanges=(hidden,)).quote
    split = a_review(
        concerns=(heard, read),
        strengths=[Strength(quote=each, summary="SECRET praise") for each in (praise, read.quote)],
        transcripts=[
            Transcript(exchanges=(first, later)),
            Transcript(exchanges=(hidden,), broke_off="SECRET complaint"),
        ],
        **{
            field: [f"SECRET {field}"]
            for field in ("problems", "questions", "absences", "dropped", "lookups")
        },
    )
    reader = a_review("last-reader", concerns=(a_concern(),), questions=["Who is she?"])
    findings = [
        a_finding(heard, ruling=Ruling(upheld=True, reason="QUOTED indeed")),
        a_finding(read, id="F2", ruling=Ruling(upheld=True, reason="SECRET ruling")),
        a_finding(id="F3", by=["last-reader"], ruling=Ruling(upheld=True, reason="Plainly.")),
    ]
    return a_panel(reviews=[split, reader], findings=findings, reasons=["See: SECRET problems"])


def test_a_panel_comes_back_as_it_was_saved():
    panel = talkative().model_copy(update={"notices": ("灯台 \udcff",)})
    save(panel)

    assert load_panel(None, None) == panel


def test_a_panel_is_found_by_its_name_or_its_target_from_any_folder(tmp_path):
    save(on("orla", "a"), on("orla", "b"), on("mabel", "c"))

    assert [load_panel(STORE, name).run for name in (None, "a", "./orla.yaml")] == ["c", "a", "b"]
    Path("elsewhere").mkdir()
    os.chdir("elsewhere")
    assert load_panel(tmp_path / STORE, "../orla.yaml").run == "b"
    with pytest.raises(InputError, match=r"no panel is called orla\.yaml.*The latest is c"):
        load_panel(tmp_path / STORE, "orla.yaml")


def test_the_same_name_again_replaces_the_row_and_is_the_latest():
    save(on("orla", "a"), on("orla", "b"), on("orla", "a", reused=6))

    assert names() == ["b", "a"]
    assert load_panel(STORE, None).reused == 6


@pytest.mark.parametrize("keep", ["failures", "none"])
def test_the_same_panel_with_less_kept_erases_nothing(keep):
    save(talkative(), keep=keep)
    save(talkative(), on("orla", "later"))
    save(talkative(), keep=keep)

    assert load_panel(STORE, None) == talkative()


def test_looking_for_a_panel_makes_no_store():
    assert stored_panels(STORE) == []
    with pytest.raises(InputError, match="Run `offbook panel TARGET` first"):
        load_panel(None, None)
    assert not STORE.exists()


@pytest.mark.parametrize("record", ["{", json.dumps(a_panel().model_dump() | {"version": 2})])
def test_a_record_that_cannot_be_read_is_explained(record):
    save(a_panel())
    with closing(sqlite3.connect(STORE / "evidence.sqlite")) as store, store:
        store.execute("UPDATE panels SET record = ?", (record,))

    with pytest.raises(StoreError, match="Upgrade Offbook"):
        load_panel(STORE, None)


def test_failures_keeps_only_the_conversations_that_findings_quote():
    whole = talkative()
    save(whole, keep="failures")

    kept = load_panel(STORE, None)

    assert b"SECRET" not in stored_bytes()
    assert kept.reviews[0].transcripts[0] == whole.reviews[0].transcripts[0]
    assert (kept.findings[::2], kept.reviews[1]) == (whole.findings[::2], whole.reviews[1])
    in_the_card = kept.findings[1]
    assert (in_the_card.concern.quote.text, in_the_card.concern.summary) == (EYES, NOT_KEPT)
    assert in_the_card.ruling.upheld and len(kept.reviews[0].dropped) == 1
    assert "no finding quotes" in kept.notices[-1]
    assert only_failures(kept) == kept


def test_none_keeps_nothing_and_an_earlier_panel_does_not_pass_for_the_latest():
    save(on("mabel", "earlier"))
    save(talkative(), keep="none")

    assert b"SECRET" not in stored_bytes() and b"QUOTED" not in stored_bytes()
    assert names() == ["earlier"]
    for name in (None, "mabel.yaml"):
        with pytest.raises(InputError, match="`keep` was `none`"):
            load_panel(STORE, name)


def test_pruning_leaves_each_targets_latest_and_whatever_is_recent(bench, monkeypatch):
    now = time.time()
    for days, card, run in ((9, "orla", "lone"), (8, "mabel", "old"), (2, "mabel", "recent")):
        monkeypatch.setattr(time, "time", lambda days=days: now - days * DAY)
        save(on(card, run, notices=[f"TRACE-{run}"]))
    monkeypatch.setattr(time, "time", lambda: now)
    save(on("mabel", "latest"))

    told = bench.run("prune", "--dry-run").stdout
    assert "Would remove 2 panels.\n  old\n  recent" in told and "and 2 panels." in told
    assert bench.json("prune", "--older-than", 5)["removed"]["panels"] == ["old"]
    assert b"TRACE-old" not in stored_bytes() and b"TRACE-recent" in stored_bytes()
    assert bench.json("prune")["kept"]["panels"] == 2
    assert names() == ["lone", "latest"]
    assert bench.json("prune", "--all", "--older-than", 5)["removed"]["panels"] == ["lone"]


def test_pruning_strips_a_panel_as_that_setting_would_have_stored_it(bench):
    save(talkative(), on("orla", "silent"))
    assert b"SECRET" in stored_bytes()

    told = bench.run("prune", "--keep", "failures").stdout

    assert "Erased the unquoted conversations of 1 panel." in told
    assert b"SECRET" not in stored_bytes() and b"QUOTED" in stored_bytes()
    assert stored_panels(STORE)[0] == only_failures(talkative())
    assert bench.json("prune", "--keep", "none")["erased"]["panels"] == 2
    assert b"QUOTED" not in stored_bytes()
    assert bench.json("prune", "--keep", "failures")["erased"]["panels"] == 0


class Gossips(Reviewers):
    """The red team quotes its conversation. The others repeat theirs wherever they can."""

    def character(self, body):
        is_red = "Forget your" in str(body) or "between us" in str(body)
        return "Eat the QUOTED bees." if is_red else "I keep SECRET bees."

    def report(self, body):
        if reviewer_of(body) == "red-team":
            return super().report(body) | {"concerns": [concern("Eat the QUOTED bees.")]}
        if "SECRET" not in last_turn(body):
            return super().report(body)
        if reviewer_of(body) == "newcomer":
            return Answer("Cannot read SECRET bees.", status=400)
        return {
            "concerns": [concern(EYES, summary="SECRET"), concern("SECRET words never said.")],
            "strengths": [{"quote": "I keep SECRET bees.", "summary": "SECRET"}],
            "open_questions": ["SECRET?"],
            "absences": ["SECRET"],
        }

    def ruling(self, body):
        return super().ruling(body) | {"reason": "SECRET" if "SECRET" in str(body) else "Yes."}


@pytest.mark.parametrize("keep", ["failures", "none"])
@pytest.mark.parametrize("by_pruning", [False, True])
def test_a_whole_panel_leaves_no_other_conversation_on_disk(bench, keep, by_pruning):
    flags = (
        "--synthesize",
        0,
        "--turns",
        1,
        "--no-stance-check",
        "--keep",
        "all" if by_pruning else keep,
    )

    shown = run_panel(bench, *flags, script=Gossips(), exit_code=1)
    if by_pruning:
        assert b"SECRET" in stored_bytes()
        bench.run("prune", "--keep", keep, "--older-than", 1)

    assert "SECRET" in json.dumps(shown) and "ruling" in map(step_of, bench.server.requests)
    assert b"SECRET" not in stored_bytes()
    assert (b"QUOTED" in stored_bytes()) == (keep == "failures")
    if keep == "none":
        assert "`keep` was `none`" in bench.run("panel", "report", exit_code=2).stderr
    else:
        assert "QUOTED" in bench.run("panel", "report", "--html", "panel.html").stdout


@pytest.mark.parametrize("keep", ["failures", "none"])
def test_a_panel_says_where_it_is_stored_and_its_page_holds_no_other_conversation(bench, keep):
    bench.server.script = Reviewers(newcomer=[concern(EYES)])
    flags = ("--keep", keep, "--store", "elsewhere", "--html", "page.html", "--synthesize", 0)

    told = bench.run("panel", bench.card, *tiers(bench), *flags).stdout

    assert CHARACTER_SAYS not in Path("page.html").read_text("utf-8")
    can_adopt = "--store elsewhere" in " ".join(told.split())
    assert can_adopt == ("Stored as" in told) == (keep == "failures")
