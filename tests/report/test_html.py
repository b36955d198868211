import pytest
from hypothesis import given
from hypothesis import strategies as st

from offbook.character.instructions.model import Instruction, Place
from offbook.checks.seam import Grade
from offbook.models.seam import Reply
from offbook.report.card_text import card_fields
from offbook.report.charts import chart
from offbook.report.findings import findings
from offbook.report.html import render_html
from offbook.report.paths import Redactor
from offbook.run.results import Coverage
from tests.support.measurements import covered, curve, failing, measurement, passing, unscored


def coloured(text, *coverage):
    curves = (curve("good", {0: 12}), curve("bad", {0: 0}))
    run = measurement(*curves, card_texts={"scenario": text}, coverage=coverage)
    [field] = card_fields(run, findings(run))
    return [(words, line and line.state) for words, line in field.stretches]


def test_overlapping_lines_each_show_and_holding_never_hides_untested():
    texts = {"scenario": "A tall, kind pilot. Rain. Fog. End"}
    assert coloured(
        texts["scenario"],
        covered("A tall, kind pilot.", "identity", "good", texts=texts),
        covered("kind", "trait", texts=texts),
        covered("Rain.", "setting", "good", "bad", texts=texts),
        covered("Fog.", "setting", "good", texts=texts),
        covered("gloomy", "trait", said="Fog.", texts=texts),
        covered("End", "setting", "left-out", texts=texts),
    ) == [
        ("A tall, ", "holds"),
        ("kind", "uncovered"),
        (" pilot.", "holds"),
        (" ", None),
        ("Rain.", "never_held"),
        (" ", None),
        ("Fog.", "uncovered"),
        (" ", None),
        ("End", "not_run"),
    ]


@given(st.lists(st.tuples(st.integers(0, 26), st.integers(0, 26)).map(sorted), max_size=8))
def test_the_card_reads_as_written_however_its_lines_overlap(spans):
    text = "abcdefghijklmnopqrstuvwxyz"
    coverage = [
        Coverage(instruction=Instruction(str(n), "rule", (Place("scenario", *span),)), probes=())
        for n, span in enumerate(spans)
    ]
    stretches = coloured(text, *coverage)
    assert "".join(words for words, _ in stretches) == text
    marked = {letter for words, state in stretches if state for letter in words}
    assert marked == {letter for start, end in spans for letter in text[start:end]}


def test_a_curve_has_its_band_and_floor_and_breaks_where_nothing_was_scored():
    plot = chart(curve("p", {0: 12, 5: 6, 10: [unscored()], 40: 0}, floor=0.8), [0, 5, 10, 40])
    assert plot.trace.lines == ["12.5,0.0 37.5,50.0", "87.5,100.0"]
    assert plot.trace.bands[0] == "12.5,0.0 37.5,25.4 37.5,74.6 12.5,24.2"
    assert plot.floor_y == 20


def test_a_large_run_holds_every_reply_and_each_message_once():
    curves = [
        curve(f"p{n}", {40: [passing(f"Reply {n}.{r} " + "word " * 60) for r in range(12)]})
        for n in range(50)
    ]
    page = render_html(measurement(*curves))
    assert all(f"Reply {n}.{r} word" in page for n in range(50) for r in range(12))
    assert page.count("Marker 39.2.") == 1
    assert len(page.encode()) < 1_000_000


@pytest.mark.parametrize("folder", ["/home/ines/My cards/", "C:\\Users\\ines\\My cards\\"])
def test_no_folder_of_the_users_machine_is_shared(folder):
    problem = f"could not read {folder}x.gguf"
    broken = Reply("", "error", problem=problem), Grade(None, f"failed: {problem}")
    run = measurement(
        curve("p", {0: [broken, (broken[0], Grade(None, "failed"))]}),
        notices=(f"Loaded '{folder}tiny'.",),
        conditions={
            "card_file": folder + "wenna.yaml",
            "suite_file": folder + "wenna.suite.yaml",
            "model": f"hf:{folder}tiny",
            "model_identity": f"{folder}tiny@1",
            "model_details": {"weights": folder + "x.gguf"},
        },
    )
    page = render_html(run)
    assert "ines\\" not in page
    assert "/ines" not in page
    assert "My cards" not in page
    assert "wenna.suite.yaml" in page
    assert "hf:tiny" in page


@pytest.mark.parametrize("text", ["hf:Maker/Model-1B", "3/12 and/or 4/12", "http://host:1/v1/x"])
def test_what_only_looks_like_a_path_is_kept(text):
    assert Redactor(measurement().conditions)(text) == text


def test_a_reply_with_broken_unicode_can_be_saved():
    page = render_html(measurement(curve("p", {0: [failing("a\ud83d\u202eb", marked=None)]})))
    assert b"a\\ud83d\\u202eb" in page.encode()


def test_an_unfinished_run_with_no_replies_says_so():
    page = render_html(measurement(curve("p", {0: [], 10: []}), finished=False))
    assert "This run is unfinished: 0 of 24" in page
    assert "<circle" not in page
