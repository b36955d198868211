import json
import re

import pytest

from offbook.studio import tasks
from tests.support.scripted_server import Answer
from tests.support.studio import HOSTILE, open_studio, words_of
from tests.support.studio_runs import CARD, finished, link, options, progress_with, stalling
from tests.support.workbench import depth_of

RULE = 'Always call the user "neighbour".'


@pytest.fixture(autouse=True)
def forgetful(bench):
    bench.server.script = lambda body: "Hi, stranger." if depth_of(body) else "Hi, neighbour."
    bench.edit(bench.suite, "mentions: [neighbour]", "never_says: [stranger]")
    bench.edit(bench.suite, "repeats: 12", "repeats: 9")


def test_a_test_colours_the_card_and_a_line_leads_to_its_failing_replies(studio, bench):
    offered = options(studio.html("/results", card=CARD))
    assert offered["whole"] == "The whole suite: about 36 replies"
    assert not (bench.folder / ".offbook").exists()

    page = finished(studio, "/results")
    assert len(bench.server.requests) == 36
    assert "holds at first, and fails after 4 exchanges" in words_of(page)
    assert re.search(r'<a class="line fades"[^>]*>Always call', page)
    assert re.search(r'<span class="line uncovered"[^>]*>[^<]*green eyes[^>]*> \(not tested', page)
    assert not re.search(r"\b(interval|depth|cell|advisory)\b", words_of(page), re.IGNORECASE)

    failing = studio.html(link(page, RULE))
    assert failing.count("Hi, <mark>stranger</mark>.") == 9
    assert failing.count('<details class="earlier">') == 9
    assert "✓ Passed" not in failing
    assert link(failing, "Edit this line") == "/edit?card=mabel.yaml&field=personaPrompt"
    assert studio.html(link(failing, "Passed")).count("✓ Passed") == 9
    assert "No reply failed here" in studio.text(link(page, "At the start: 9 of 9 replies passed"))


def test_each_size_draws_what_it_says_and_reuses_the_smaller(studio, bench):
    bench.edit(bench.suite, "[0, 4]", "[0, 1, 2]")
    bench.edit(bench.suite, "repeats: 9", "repeats: 1")
    offered = options(studio.html("/results", card=CARD))
    for size, replies in [("quick", 4), ("whole", 6), ("closer", 18)]:
        assert f"about {replies} replies" in offered[size]
        page = finished(studio, "/results", size=size)
        assert len(bench.server.requests) == replies
    assert page.count('href="/results?card=mabel.yaml&amp;run=') == 3
    assert "choose a size" in studio.post("/results", 400, card=CARD, size="vast")["problem"]


def test_curves_fill_in_live_and_cancelling_loses_nothing(studio, bench):
    with stalling(bench.server, after=23):
        studio.post("/results", card=CARD)
        live = progress_with(studio, ["23 of about 36 replies", "After 4 exchanges: 0 of"])
        assert "At the start: 9 of 9 replies passed" in live
        studio.post("/task/cancel")
    assert "Cancelled" in studio.text(studio.wait())
    assert "unfinished: 24 of 36 replies are in" in studio.text("/results", card=CARD)

    asked = len(bench.server.requests)
    assert "unfinished" not in finished(studio, "/results")
    assert len(bench.server.requests) - asked == 12


def test_a_terminal_s_test_shows_with_what_has_changed_since(studio, bench):
    first = bench.test("--app", "sillytavern")["run"]
    assert "another model or app: openai:scripted in sillytavern" in studio.text(
        "/results", card=CARD
    )
    bench.test()
    assert "note caution" not in studio.html("/results", card=CARD)
    assert "another model or app" in studio.text("/results", card=CARD, run=first)

    bench.edit(bench.suite, "max_words: 5", "max_words: 4")
    bench.edit(bench.card, "green", "grey")
    page = studio.text("/results", card=CARD)
    assert "earlier version of the card" in page
    assert "Probes have been added or changed" in page
    assert "green eyes" in page

    bench.suite.write_text("probes: [")
    page = studio.text("/results", card=CARD)
    assert "cannot be tested as it is. mabel.suite.yaml" in page
    assert "fails after 4 exchanges" in page


def test_a_copy_does_not_take_the_original_s_tests_but_a_renamed_card_does(studio, bench):
    run = bench.test("--depths", "0")["run"]
    (bench.folder / "copy.yaml").write_text(bench.card.read_text())
    assert "Run the test" in studio.text("/results", card="copy.yaml")
    assert "not one of this card's" in studio.text("/results", 400, card="copy.yaml", run=run)
    bench.card.unlink()
    assert "Every tested line holds" in studio.text("/results", card="copy.yaml")


@pytest.mark.parametrize(("keep", "shown"), [("none", 0), ("failures", 9)])
def test_text_that_is_not_kept_is_not_shown_and_its_grades_count(bench, keep, shown):
    model = {"model": "openai:scripted", "base_url": bench.server.url}
    with open_studio(bench.folder, keep=keep, **model) as studio:
        page = finished(studio, "/results")
        assert "fails after 4 exchanges" in words_of(page)
        failing = studio.html(link(page, RULE))
        assert (failing.count("✕ Failed"), failing.count("<mark>")) == (9, shown)
        assert studio.html(link(failing, "Passed")).count("Only its grade is stored") == 9


def test_failed_requests_are_explained_and_asked_again(studio, bench):
    bench.edit(bench.suite, "repeats: 9", "repeats: 1")
    script, bench.server.script = bench.server.script, lambda _: Answer("", finish="error")
    page = words_of(finished(studio, "/results"))
    assert "Every request to openai:scripted failed" in page
    assert "--retry-errors" not in page
    page = studio.html("/results", card=CARD)
    assert "nothing is known yet" in page
    assert "– Not graded" in studio.html(link(page, RULE))

    bench.server.script = script
    assert "1 of 1 reply passed" in finished(studio, "/results")


def test_markup_in_a_card_a_probe_or_a_reply_stays_text(studio, bench):
    bench.edit(bench.card, "name: Mabel", f"name: {json.dumps(HOSTILE)}")
    bench.edit(bench.card, "She has green eyes.", HOSTILE)
    bench.edit(bench.suite, "Good evening.", json.dumps(HOSTILE))
    bench.edit(bench.suite, "id: short", f"id: {json.dumps(HOSTILE)}")
    bench.server.script = lambda _: f"{HOSTILE} stranger"
    page = finished(studio, "/results")
    for markup in (page, studio.html(link(page, RULE)), studio.html("/task")):
        assert "<img" not in markup
        assert HOSTILE in words_of(markup)


def test_cancel_stays_in_view_and_does_not_wait_for_a_stalled_server(page, bench, monkeypatch):
    monkeypatch.setattr(tasks, "PATIENCE_SECONDS", 0)
    page.set_viewport_size({"width": 360, "height": 300})
    with stalling(bench.server, after=0):
        page.goto(f"/results?card={CARD}")
        page.get_by_role("button", name="Run the test").click()
        page.locator(".key").wait_for()
        # In one step, since each poll replaces the element.
        page.evaluate("document.querySelector('.key').scrollIntoView()")
        cancel = page.get_by_role("button", name="Cancel")
        assert page.evaluate("scrollY") > 200
        assert cancel.bounding_box()["y"] >= 0
        cancel.click()
        page.get_by_text("Cancelled.").wait_for()


def test_the_card_s_page_words_a_test_as_the_test_s_does(studio, bench):
    bench.server.script = lambda _: Answer("", finish="content_filter")
    finished(studio, "/results", size="quick")
    assert "No reply has a grade that counts" in studio.text("/card", card=CARD)
