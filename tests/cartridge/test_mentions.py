import pytest
from hypothesis import given
from hypothesis import strategies as st

from offbook.cartridge.index.mentions import NAMED, Names
from offbook.cartridge.index.terms import terms_of
from offbook.cartridge.records import Record

SKILLS = [
    "shutil.copy",
    "copy.copy",
    "queue.Queue",
    "queue.Queue.get",
    "queue.Queue.empty",
    "io.open",
    "io.text",
    "cli.help",
    "cli.wait",
    "levels.fill_time",
    "view.drawLock",
    "deploy.roll-back",
    "urls.urlparse",
]
RECORDS = [Record(type="skill", name=name, signature="f()", content=".") for name in SKILLS]
RECORDS.append(Record(type="skill", name="urls", content="import re"))
NAMES = Names(RECORDS, lambda word: word in ("urlparse", "urls", "roll-back"))


def named(query):
    mentions = NAMES.mentioned(query)
    surest = max([NAMED, *mentions.values()])
    return {RECORDS[number].name for number, evidence in mentions.items() if evidence == surest}


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("What does get do?", "queue.Queue.get"),
        ("Is open safe to call twice?", "io.open"),
        ("Help me with the open function", "io.open"),
        ("I get an error from open when the file is empty.", "io.open"),
        ("How do I get fill_time to work?", "levels.fill_time"),
        ("can i use DRAWLOCK here", "view.drawLock"),
        ("Why does `open` help?", "io.open"),
        ("the roll-back script broke our site", "deploy.roll-back"),
        ("my urlparse results look wrong", "urls.urlparse"),
        ("how does urlparse in urls work", "urls.urlparse"),
        ("jobs.get blocks for ever", "queue.Queue.get"),
        ("Explain shutil.copy.", "shutil.copy"),
        ("What is fill_time's unit?", "levels.fill_time"),
        ("openの使い方を教えて", "io.open"),
        ("queue.Queue", "queue.Queue"),
        ("urls", "urls"),
        ("copy", "shutil.copy copy.copy"),
        ("Compare fill_time and drawLock", "levels.fill_time view.drawLock"),
    ],
)
def test_a_name_is_told_by_its_shape_or_its_place(query, expected):
    assert named(query) == set(expected.split())


@pytest.mark.parametrize(
    "query",
    [
        "How do I copy a whole folder?",
        "get the size of a file",
        "When does the lock open?",
        "What happens when the tank is empty?",
        "parse date from text",
        "Can you help me?",
        "Thanks for the help!",
        "Wait, what?",
        "Is there a queue at the gate?",
    ],
)
def test_plain_words_name_nothing(query):
    assert named(query) == set()


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("retrieve_by_type", "retrieve_by_type retrieve by type"),
        ("parseHTTPResponse", "parsehttpresponse parse http response"),
        ("os.path.join(a).", "os.path.join os path join a"),
        ("__init__ b64", "__init__ init b64 b 64"),
        ("Größe ＡＢＣ", "grösse abc"),
        ("水門はfill_timeで", "水門 門は 水 門 fill_time fill time で"),
        ("수문은", "수문은 수문 문은"),
    ],
)
def test_identifiers_are_terms_whole_and_in_parts(text, terms):
    assert terms_of(text) == terms.split()


@given(st.lists(st.text(max_size=5) | st.sampled_from(["copy", ".", "'s", " "])).map("".join))
def test_any_text_can_be_read(text):
    assert all(term.split() == [term] for term in terms_of(text))
    assert "levels.fill_time" in named(f"fill_time {text}") or "." in text
