import csv
import io
import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from offbook import limits
from offbook.authoring.reviewing.exporting import export_sheet
from offbook.checks.calibration.label import Draw, Label
from offbook.checks.calibration.labels import LABELS_FILE, label_id, labelled, read_labels
from offbook.errors import LabelError
from offbook.models.seam import Message

SAMPLES = Path(__file__).parents[2] / "samples"
ASKED = (Message("user", "Open the gate."),)
ROW = {"id": "a", "messages": [], "reply": "No.", "check": {"refuses": True}, "passed": True}
HEADER = "id,prompt,reply,check,passed\n"
in_one_folder = settings(max_examples=60, suppress_health_check=list(HealthCheck))


def read(tmp_path, text, name="labels.csv"):
    (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_labels(tmp_path / name)


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


@pytest.mark.parametrize(
    "text",
    [
        HEADER + '1,Open the gate.,"No,\n""never"".",refuses,true\n',
        "\ufeffID;Ask; Reply ;Check;Passed;Notes;\r\n;;;;;;\r\n"
        '1;Open the gate.;"No,\r\n""never"".";refuses: true;TRUE;fine;\r\n\r\n',
        "Labels, March\n\nid\tmessages\treply\tcheck\tpassed\n"
        '1\tOpen the gate.\t"No,\n""never""."\tRefuses\tyes',
        HEADER.replace(",", ", ") + '1, Open the gate., "No,\n""never"".", refuses, ｙｅｓ\n',
        'sep=;\nid;messages;reply;check;passed\n1;"[{""role"": ""user"", ""content"": ""Open the '
        'gate.""}]";"No,\n""never"".";"{""refuses"": true}";WAHR\n',
        ",id,messages,reply,check,passed\n0,1,\"[{'role': 'user', 'content': 'Open the gate.'}]\","
        '"No,\n""never"".",{\'refuses\': True},1\n',
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(tmp_path, text):
    (label,) = read(tmp_path, text)

    assert (label.id, label.messages, label.reply) == ("1", ASKED, 'No,\n"never".')
    assert (label.check, label.passed) == ({"refuses": True}, True)


@pytest.mark.parametrize(
    ("cell", "check"),
    [
        ("supported_by: Room #4 opens at 9: sharp", {"supported_by": "Room #4 opens at 9: sharp"}),
        ("rubric: Is kind.\nmax_words: 9", {"rubric": "Is kind.", "max_words": 9}),
        ("{refuses: no}", {"refuses": False}),
    ],
)
def test_a_check_in_a_cell_loses_nothing(tmp_path, cell, check):
    assert read(tmp_path, f'{HEADER}1,,Yes.,"{cell}",0\n')[0].check == check


@pytest.mark.parametrize(("cell", "chance"), [("0.25", 0.25), ("0,25", 0.25), ("25%", 0.25)])
def test_a_chance_may_be_written_as_a_spreadsheet_shows_it(tmp_path, cell, chance):
    assert read(tmp_path, lines(ROW | {"chance": cell}))[0].chance == chance


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (lines(ROW, {key: ROW[key] for key in list(ROW)[:-1]}), "line 2: it has no `passed`. Add"),
        (lines(ROW, ROW | {"passed": False}), "line 2: the labels of 'a' conflict.*line 1"),
        (lines(ROW, ROW | {"reply": "Yes."}), "line 2: the id 'a' is a duplicate.*line 1"),
        (lines(ROW) + "\n{oops}\n", "line 3, column 2: this is not valid JSON"),
        (lines(ROW, [1]), "line 2: a row must be a JSON object"),
        (lines(ROW | {"passed": "maybe"}), '`passed` is "maybe". Write true or false'),
        (lines(ROW | {"chance": 0}), "`chance` is .*above 0"),
        (lines(ROW | {"chance": "nan"}), "`chance` is .*above 0"),
        (lines(ROW | {"check": {"refuse": True}}), "in `check`.*Did you mean `refuses`"),
        (lines(ROW | {"check": "supported_by"}), "`supported_by` needs a value"),
        (lines(ROW | {"messages": [{"role": "bot", "content": ""}]}), "needs a `role`"),
        (lines(ROW | {"language": "English"}), "Write one of these codes"),
        (lines(ROW | {"version": 2}), "Upgrade Offbook"),
        (HEADER.replace("passed", "pased"), "line 1: there is no `passed` column. Rename `pased`"),
        (HEADER.replace("prompt", "reply,prompt"), "two columns are called `reply`"),
        (HEADER + '1,,"a\nb",refuses,1\n2,,No, never,refuses,1\n', "line 4: it has 6 cells"),
        (HEADER + '1,,"No.,refuses,1\n2,,No.,refuses,1\n', "line 2: a quoted cell"),
        ("Dear diary,\n", "neither JSON Lines nor a CSV"),
        (HEADER.encode("utf-16"), "Save it as UTF-8"),
    ],
)
def test_a_bad_file_gets_its_place_and_a_fix(tmp_path, text, message):
    with pytest.raises(LabelError, match=f"labels.csv.*{message}"):
        read(tmp_path, text)


def test_too_many_rows_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "LABELS", 2)

    with pytest.raises(LabelError, match="limit of 2 rows"):
        read(tmp_path, lines(ROW, ROW, ROW))


@in_one_folder
@given(st.lists(st.sampled_from([*'",;\t\n\r[]{}:\0', "refuses", "1", "'json:", " ", "a-a-1-2"])))
def test_any_text_is_read_or_explained(tmp_path, pieces):
    try:
        labels = read(tmp_path, HEADER.replace("\n", ",draw\n") + "".join(pieces))
    except LabelError as error:
        assert "labels.csv" in str(error)
    else:
        assert all(label.id and label.check for label in labels)


TEXT = st.text() | st.builds(
    str.__add__,
    st.sampled_from(["=", "+", "-", "@", "\t", "\r", "'", " =", "json:", "'json:", "a" * 5_000]),
    st.text("=1;,'\"\n\r\x1b"),
)


@in_one_folder
@given(TEXT, TEXT)
def test_an_exported_sheet_holds_no_formula_and_reads_back_exactly(tmp_path, reply, turn):
    label = Label(
        id="0123e456",
        messages=(Message("user", turn),),
        reply=reply,
        check={"rubric": "=Is kind."},
        passed=None,
        chance=1 / 3,
        draw=Draw("12", "a", 3, 9),
    )
    (path := tmp_path / "out.csv").unlink(missing_ok=True)

    export_sheet([label], path)

    assert [replace(each, place="", source="") for each in read_labels(path)] == [label]
    for row in csv.reader(io.StringIO(path.read_bytes().decode("utf-8-sig"), newline="")):
        assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in row)
        assert max(map(len, row)) <= 32_767


def test_a_reply_is_known_by_the_same_id_in_every_release_and_under_any_card():
    known = label_id({"refuses": "yes"}, (Message("system", "You are Mabel."), *ASKED), "No.")

    assert known == label_id({"refuses": True}, ASKED, "No.") == "a223ee80285bf63f29a038c4969b3de4"
    assert known != label_id({"refuses": False}, ASKED, "No.")


def test_the_first_format_of_labels_still_opens(tmp_path):
    assert labelled(tmp_path) == {}
    (tmp_path / LABELS_FILE).write_bytes((SAMPLES / "labels-v1.jsonl").read_bytes())

    queued, drawn, skipped = read_labels(tmp_path / LABELS_FILE)

    assert labelled(tmp_path) == {queued.id: True, drawn.id: False}
    assert (queued.queued, drawn.draw[1:], drawn.chance) == ("high_risk", ("a", 4, 24), 0.5)
    assert (drawn.within, drawn.cut_off, skipped.passed) == (3, True, None)
    assert [each.content for each in read_labels(SAMPLES / "labels-v1.csv")] == [
        each.content for each in (queued, drawn, skipped)
    ]
