import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from offbook.checks.calibration.shelf import Shelf
from offbook.checks.judges import built_in
from offbook.checks.judges.seam import JudgeId
from offbook.errors import LabelError
from tests.support.calibrations import put_calibration

REFUSES = JudgeId(kind="refuses", model="scripted", weights="none", prompt="1")
RUBRIC = replace(REFUSES, kind="rubric")
SHY = "Mabel stays shy and quiet when she is praised."
SAMPLE = Path(__file__).parents[2] / "samples" / "calibration-v1.json"


def counts(true_pass, false_fail, true_fail, false_pass):
    return locals()


@pytest.fixture(autouse=True)
def _shipped(monkeypatch):
    figures = built_in.Shipped(
        judge=REFUSES, language="en", source="a set", **counts(90, 10, 80, 20)
    )
    monkeypatch.setattr(built_in, "SHIPPED", {"refuses": figures})


def test_shipped_figures_are_for_that_very_judge_and_language():
    found = Shelf(None).validation(REFUSES, True, "en")

    assert (found.state, found.labels, found.source) == ("built_in", 200, "a set")
    assert (found.error.sensitivity.value, found.error.specificity.value) == (0.9, 0.8)
    assert Shelf(None).validation(REFUSES, False, "en").error == found.error.mirrored()
    assert Shelf(None).validation(REFUSES, True, "ja").state == "unvalidated"
    assert Shelf(None).validation(replace(REFUSES, prompt="2"), True, "en").state == "unvalidated"


@pytest.mark.parametrize(
    ("own", "state"),
    [
        (counts(19, 1, 18, 2), "own"),
        (counts(30, 30, 30, 30), "chance"),
        (counts(8, 2, 6, 4), "built_in"),  # Rules out neither chance nor the shipped figures.
        (counts(0, 3, 0, 3), "built_in"),
    ],
)
def test_own_labels_win_unless_they_are_too_few_to_tell(tmp_path, own, state):
    put_calibration(tmp_path, REFUSES, **own)

    assert Shelf(tmp_path).validation(REFUSES, True, "en").state == state


@pytest.mark.parametrize(
    ("judge", "rubric", "language", "change"),
    [
        (replace(RUBRIC, model="other"), SHY, "en", "the judge was scripted"),
        (replace(RUBRIC, weights="new"), SHY, "en", "model has changed"),
        (replace(RUBRIC, prompt="2"), SHY, "en", "prompt has changed"),
        (RUBRIC, SHY.replace("quiet", "silent"), "en", "rubric has changed"),
        (RUBRIC, {"criteria": SHY, "passing": 3}, "en", "rubric has changed"),
        (RUBRIC, SHY, "ja", "in en, not ja"),
    ],
)
def test_a_calibration_goes_stale_and_says_why(tmp_path, judge, rubric, language, change):
    put_calibration(tmp_path, RUBRIC, SHY)

    found = Shelf(tmp_path).validation(judge, rubric, language)

    assert (found.state, found.error) == ("stale", None)
    assert change in found.source


def test_another_rubric_is_unvalidated_and_one_spelt_otherwise_is_not(tmp_path):
    put_calibration(tmp_path, RUBRIC, SHY)

    assert Shelf(tmp_path).validation(RUBRIC, "Talks like a pirate.", "en").state == "unvalidated"
    assert Shelf(tmp_path).validation(RUBRIC, {"criteria": f"{SHY}\n"}, "en").state == "own"


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ('"version": 1', '"version": 2', "a newer Offbook"),
        ('"version": 1,', "<<<<<<< HEAD", "damaged"),
        ('"specificity"', '"other"', "damaged .specificity"),
        ('"value": 0.95', '"value": 1.95', "damaged"),
    ],
)
def test_a_bad_file_is_an_error_and_never_unvalidated(tmp_path, old, new, problem):
    path = put_calibration(tmp_path, RUBRIC, SHY)
    path.write_text(path.read_text().replace(old, new))

    with pytest.raises(LabelError, match=f"{path.name}.*{problem}"):
        Shelf(tmp_path).validation(RUBRIC, SHY, "en")


def test_a_renamed_file_is_replaced_and_a_copy_is_refused(tmp_path):
    path = put_calibration(tmp_path, RUBRIC, SHY).rename(tmp_path / "shy.json")

    assert put_calibration(tmp_path, RUBRIC, SHY, true_pass=50) == path
    shutil.copy(path, tmp_path / "shy copy.json")
    with pytest.raises(LabelError, match="Delete one of the two"):
        Shelf(tmp_path).validation(RUBRIC, SHY, "en")


def test_the_first_format_still_opens(tmp_path):
    shutil.copy(SAMPLE, tmp_path)

    found = Shelf(tmp_path).validation(REFUSES, True, "en")

    assert (found.state, found.labels) == ("own", 40)
    assert (found.error.sensitivity.value, found.error.specificity.value) == (0.9, 0.85)
