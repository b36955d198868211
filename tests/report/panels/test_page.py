import html
import re
from html.parser import HTMLParser

from offbook.report.panels.html import render_panel
from tests.report.panels.examples import FLOOR, LEAKING, STAND_IN, mabel, review, saying


class Page(HTMLParser):
    def __init__(self, panel):
        super().__init__()
        self.source = render_panel(panel)
        self.tags = []
        self.feed(self.source)
        body = re.search("<main>.*</main>", self.source, re.DOTALL)[0]
        self.text = " ".join(html.unescape(re.sub("<[^>]+>", "", body)).split())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def values(self, attribute):
        return [attributes[attribute] for _, attributes in self.tags if attribute in attributes]


def test_hostile_text_adds_no_tag_or_attribute():
    hostile = "</title></script><script>alert(1)</script>\"'><img src=x onerror=y>\u202e\ud800"
    page = Page(saying(hostile))
    assert page.tags == Page(saying("Plain words.")).tags
    assert "\u202e" not in page.source
    assert b"&lt;script&gt;alert(1)" in page.source.encode()


def test_every_link_stays_in_the_page_and_arrives():
    page = Page(mabel(stance_check=LEAKING))
    assert not page.values("src")
    assert set(page.values("href")) - {f"#{name}" for name in page.values("id")} == {"data:,"}


def test_the_quoted_words_are_marked_in_the_reply():
    assert "🐝 again. <mark>Just rub some honey on it.</mark> No need" in render_panel(mabel())


def test_the_page_has_what_the_terminal_leaves_out():
    text = Page(mabel()).text
    for words in ("A warm welcome.", "Safe home.", "I hate bees.", "Keeping bees is no fault."):
        assert words in text
    assert text.index("Rejected by the frontier") < text.index("Mabel is a beekeeper.")
    assert "Absences unverified" in text


def test_the_plot_rises_with_each_new_finding():
    page = Page(mabel())
    assert page.values("cx") == ["20.0%", "40.0%", "60.0%", "80.0%", "100.0%"]
    assert page.values("cy") == ["50.0%", "25.0%", "25.0%", "25.0%", "0.0%"]
    assert "allergist: failed, 3 in all" in page.text


def test_a_stand_in_and_an_invalid_run_are_named_first():
    text = Page(mabel(STAND_IN, verdict="undecided", stance_check=LEAKING)).text
    assert text.startswith("Do not rely on these findings")
    assert "undecided invalid stand-in Mabel:" in text
    assert "Upheld by the stand-in" in text
    assert "by the frontier" not in text
    assert not re.search("stand-in|invalid", Page(mabel()).text)


def test_the_folders_of_a_model_stay_off_the_page():
    seat = STAND_IN.model_copy(update={"model": "hf:/home/ines/models/tiny", "constrained": False})
    problem = review("newcomer", FLOOR, problems=("/home/ines/models/tiny failed.",))
    panel = mabel(seat, reviews=(problem, review("last-reader", seat)), reasons=problem.problems)
    page = Page(panel)
    assert "/home/ines" not in page.source
    assert "hf:tiny (a stand-in, not schema-constrained)" in page.text


def test_a_panel_with_nobody_seated_still_has_a_page():
    page = Page(mabel(findings=(), reviews=(), conflicts=(), stance_check=None, profile=None))
    assert "no reviewer gave a usable report" in page.text
