import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from offbook import limits
from offbook.bench.corpus.reading import built_in_corpus, choose_corpus, read_corpus
from offbook.errors import CorpusError
from tests.support.benches import CHARACTER, write_corpus

ORLA = "characters/01-orla.yaml"


@pytest.fixture
def folder(tmp_path):
    return write_corpus(tmp_path / "corpus")


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def test_a_corpus_reads_with_its_types_and_its_shared_constraints(folder):
    corpus = read_corpus(folder)
    time, style, dialogue = corpus.selected("smoke").items

    assert (corpus.replies, corpus.free_text_units) == (10, 4)
    assert [each.kind for each in (time, style, dialogue)] == ["diagnostic", "single", "dialogue"]
    assert (time.id, time.family) == ("orla.time", "time")
    assert (time.turns[0].expect, time.turns[0].check) == ({"late": 5, "time": "23:40"}, {})
    assert style.turns[0].check == {"max_chars": 80, "no_headings": True, "mentions": ["traveller"]}
    assert dialogue.turns[0].judge == ("persona",)


def test_the_hash_follows_what_is_asked_and_graded_not_how_it_is_saved(folder):
    before = read_corpus(folder).data_hash
    path = folder / ORLA
    path.write_bytes(b"\xef\xbb\xbf# A note\n" + path.read_bytes().replace(b"\n", b"\r\n"))
    (folder / "characters" / "._01-orla.yaml").write_bytes(b"\x00\x05\xff")
    assert read_corpus(folder / "corpus.yaml").data_hash == before

    edit(path, "late: 5", "late: 6")
    assert read_corpus(folder).data_hash != before


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        (ORLA, "    ask: Greet me.\n", "", ['line 8, item "style"', "`ask` is missing"]),
        (ORLA, "judge: [style]", "judge: [stile]", ["line 10", '"style"', "Did you mean `style`"]),
        (ORLA, "{mentions:", "{mention:", ["line 12", '"style"', "Did you mean `mentions`"]),
        (ORLA, "{mentions: [traveller]}", "{rubric: Kind.}", ['"style"', "under `judge`"]),
        (ORLA, "[Ines]", "[]", ['item "dialogue", turn 3', "check.contains", "empty list"]),
        (ORLA, "      - ask: Is", "      - asks: Is", ["turn 2", "Did you mean `ask`"]),
        (ORLA, "id: style", "id: time", ["line 8", "an earlier item has this `id`"]),
        (ORLA, "id: dialogue", "id: dialogue\n    notes: x", ["`notes` is beside `turns`"]),
        (ORLA, '{late: 5, time: "23:40"}', "five", ['item "time"', '`expect` is "five"']),
        (ORLA, "name: Orla\n", "", ["`name` is missing"]),
        (ORLA, "name: Orla", "name: [Orla", ["not valid YAML"]),
        ("corpus.yaml", "language: en", "language: Japanese", ["line 4", "such as en or ja"]),
        ("corpus.yaml", "version: 1", "version: 2", ["line 1", "Upgrade Offbook"]),
        ("corpus.yaml", "max_chars: 80", "max_chars: many", ["line 8", "`max_chars`"]),
    ],
)
def test_a_fault_names_the_file_the_item_and_the_field(folder, file, old, new, words):
    edit(folder / file, old, new)

    with pytest.raises(CorpusError) as refusal:
        read_corpus(folder)

    assert [word for word in [file, *words] if word not in str(refusal.value)] == []


def test_rules_may_be_left_out_only_in_a_language_that_offbook_has_them_for(folder):
    edit(folder / "corpus.yaml", "rules: Play this character.\n", "")
    assert read_corpus(folder).rules == built_in_corpus("en").rules

    edit(folder / "corpus.yaml", "language: en", "language: fr")
    with pytest.raises(CorpusError, match="`rules` is missing"):
        read_corpus(folder)


def test_what_is_no_corpus_or_the_wrong_one_or_too_large_is_refused(folder, monkeypatch):
    with pytest.raises(CorpusError, match="there is no corpus here"):
        read_corpus(folder / "characters")
    with pytest.raises(CorpusError, match="its language is 'en', not 'ja'"):
        choose_corpus(folder, "ja")
    monkeypatch.setattr(limits, "CORPUS_REPLIES", 9)
    with pytest.raises(CorpusError, match="10 replies, and the limit is 9"):
        read_corpus(folder)


LINES = CHARACTER.format(name="Orla", late=5).splitlines()
VALUES = ["", "[]", "{}", "7", "null", "[[1]]", "{a: [1]}", "true", "[{turns: 3}]", "2031-04-01"]


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, len(LINES) - 1), st.sampled_from(VALUES))
def test_any_value_anywhere_reads_or_is_refused_in_words(folder, at, value):
    lines = [*LINES[:at], f"{LINES[at].partition(':')[0]}: {value}", *LINES[at + 1 :]]
    (folder / ORLA).write_text("\n".join(lines))

    try:
        assert read_corpus(folder).items
    except CorpusError as refusal:
        assert ORLA in str(refusal)
