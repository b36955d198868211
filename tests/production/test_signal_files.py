import csv
from datetime import UTC, date, datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from offbook import limits
from offbook.errors import InputError
from offbook.production.releases import Release
from offbook.production.signals.importing import Source, read_source
from offbook.production.signals.numbers import readings_of
from offbook.production.signals.readings import read_readings, write_readings

SAMPLE = Path(__file__).parents[1] / "samples" / "signals-v1.jsonl"
RELEASES = [Release("1", datetime(2026, 1, 5, tzinfo=UTC))]
CLEAN = "date,thumbs_down,chats\n2026-02-03,4.5,1200\n2026-02-14,0.25,980\n"
MEANT = {
    ("thumbs_down", date(2026, 2, 3)): 4.5,
    ("thumbs_down", date(2026, 2, 14)): 0.25,
    ("chats", date(2026, 2, 3)): 1200,
    ("chats", date(2026, 2, 14)): 980,
}


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        path = tmp_path / "s.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        readings = read_source(Source(path=path, **options), RELEASES).readings
        return {(each.signal, each.day): each.value for each in readings}

    return read


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        "Date;Thumbs Down (%);CHATS\n03.02.2026;4,5;1.200\n14.02.2026;0,25;980\n",
        'Day,Thumbs-down,Chats\n"Feb 3, 2026",4.5%,"1,200"\n14 February 2026,0.25 %,980\n',
        "date;thumbs_down;chats\n03/02/2026;4,5;1\u202f200\n14/02/2026;,25;980\n",
        "date,thumbs_down,chats\n2/3/26,4.5,1.2E+03\n2/14/26,0.25,980\n",
        "date,thumbs_down,chats\n46056,4.5,1200\n20260214,0.25,980\n",
        f"Feedback,,\nDate,2026-03-01,\n\n{CLEAN},,\nTotal,2.4,2180\nExported by hand\n",
        f"{CLEAN},2.4,2180\n",
        f"{CLEAN}{CLEAN}2026-02-20,N/A,\n",
        ",date,thumbs_down,chats,\n0,2026-02-03,4.5,1200,\n1,2026-02-14,0.25,980,\n",
        "metric,date,value\nThumbs down,2026-02-03,4.5\nThumbs down,2026-02-14,0.25\n"
        "chats,2026-02-03,1200\nchats,2026-02-14,980\n",
    ],
)
def test_an_export_reads_like_a_clean_file(read, text):
    assert read(text) == MEANT


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("date,x\n03/04/2026,1\n", "line 2.*3 April or 4 March.*--dates day-first"),
        ("date,x\n13/04/2026,1\n04/14/2026,1\n", "line 3.*has the month first"),
        ("date,x\n2026-02-03,1\n2026-02-30,1\n", "line 3.*not a date"),
        ('date,x\n2026-02-03,"1,234"\n', "line 2.*1234 or 1.234.*--decimal point"),
        ("date;x\n2026-02-03;1.234\n", "line 2.*--decimal comma"),
        ("date;x\n2026-02-03;1,5\n2026-02-04;2.5\n", "line 3.*on line 2"),
        ("date,x\n2026-02-03,1\n2026-02-04,lots\n", "line 3, `x`.*not a number"),
        ("date,x\n2026-02-03,4%\n2026-02-04,0.04\n", "line 3.*no % sign"),
        ("date,x\n2026-02-03,4,5\n", "line 2.*more cells"),
        ("date,x\n,4\n2026-02-03,4\n", "line 2, `date`: it is empty"),
        ('date,x\n2026-02-03,"4\n', "line 2.*quoted cell"),
        ("date,x,X\n2026-02-03,4,5\n", "two columns are called `x`"),
        ("date,x\n2025-02-03,4\n", "line 2: from before the first release"),
        ("release,x\n9,4\n", "line 2: no release is called .9."),
        ("when,x\n2026-02-03,4\n", "--date-column"),
        ("date,x\n2026-02-03,good\n", "no column holds"),
        ("date,x\n", "no row under the header"),
        ("", "no row names the columns"),
        (b"PK\x03\x04", "workbook"),
        ("date,x\n".encode("utf-16"), "Save it as UTF-8"),
        ("date,x" + "\n" * (limits.SIGNAL_ROWS + 99), "over 200,000 rows"),
    ],
    ids=lambda each: repr(each[:24]),
)
def test_a_doubt_or_a_bad_line_is_named(read, text, said):
    with pytest.raises(InputError, match=said):
        read(text)


def test_a_long_note_in_a_cell_is_no_open_quote(read):
    csv.field_size_limit(131_072)  # Python's own, which an earlier test may have raised.

    readings = read(f"date,chats,note\n2026-02-03,1200,{'long ' * 30_000}\n")

    assert readings == {("chats", date(2026, 2, 3)): 1200}


def test_flags_settle_what_the_file_does_not(read):
    text = 'when,app,x,y\n03/04/2026,web,"1,234",7\n03/04/2026,Total,9,9\n03/04/2026,ios,5,7\n'
    flags = {"date_column": "When", "columns": ("X",), "where": (("app", "WEB"),)}

    assert read(text, **flags, day_first=True, decimal="point") == {("x", date(2026, 4, 3)): 1234}
    assert read(text, **flags, day_first=False, decimal="comma") == {("x", date(2026, 3, 4)): 1.234}
    assert read(text, date_column="when", day_first=True, decimal="point") == {
        ("x", date(2026, 4, 3)): (1234 + 5) / 2,
        ("y", date(2026, 4, 3)): 7,
    }


@given(st.integers(-(10**11), 10**11), st.sampled_from([",.", ".,", " ,", "'.", "\xa0,"]))
def test_a_number_reads_back_however_it_is_grouped(hundredths, marks):
    written = f"{hundredths / 100:,.2f}".translate(str.maketrans(",.", marks))

    assert list(readings_of(written).values()) == [hundredths / 100]


@given(st.text("0123456789.,-+e% ()$'", max_size=12))
def test_no_cell_crashes_the_reader_of_numbers(cell):
    assert all(abs(value) < 1e100 for value in readings_of(cell).values())


def test_the_saved_sample_opens_and_is_written_back_the_same(tmp_path):
    readings, _ = read_readings(SAMPLE)
    write_readings(tmp_path / "again", readings)

    assert [(each.signal, each.release, each.day, each.value) for each in readings] == [
        ("retention", "3", None, 0.41),
        ("thumbs_down", None, date(2026, 1, 6), 4.5),
        ("thumbs_down", "3", date(2026, 1, 19), 3.25),
    ]
    assert (tmp_path / "again").read_text() == SAMPLE.read_text()


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ('{"offbook_signal": 2}', "Upgrade Offbook"),
        ("{oops", "not one whole JSON record"),
        ('{"offbook_signal": 1, "signal": "x", "day": "2026-01-06", "value": NaN}', "`value`"),
        ('{"offbook_signal": 1, "signal": "x", "value": 1}', "neither"),
    ],
)
def test_a_damaged_or_newer_line_is_named(tmp_path, line, said):
    (path := tmp_path / "kept").write_text(f"{SAMPLE.read_text()}{line}\n")

    with pytest.raises(InputError, match=f"line 4: .*{said}"):
        read_readings(path)
