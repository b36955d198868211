"""What a release stored or exported stays whole, and its corpora keep their hashes."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from offbook.bench.corpus.reading import built_in_corpus, read_corpus
from offbook.bench.protocol import protocol_of
from tests.evidence.test_store import assert_holds

SAMPLES = Path(__file__).parents[1] / "samples"


@pytest.fixture
def restored(bench):
    (bench.folder / ".offbook").mkdir()
    with closing(sqlite3.connect(".offbook/evidence.sqlite")) as store:
        store.executescript((SAMPLES / "evidence-5.sql").read_text())
    return bench


def test_evidence_of_format_5_opens_whole_with_its_judgements(restored):
    then = json.loads((SAMPLES / "evidence-5.json").read_text())

    assert then["report"]["rubric"] and then["compare"]["ab"]
    assert_holds(restored.json("bench", "report", "bad"), then["report"])
    assert_holds(restored.json("bench", "compare", "good", "bad"), then["compare"])
    regraded = restored.json("bench", "regrade", "bad", "--corpus", SAMPLES / "corpus-v1")
    assert regraded["changed"] == 0


def test_an_export_keeps_every_field_of_version_1(restored):
    restored.run("bench", "export", "bad", "--out", "out")

    folders = restored.folder / "out", SAMPLES / "bench-export-v1"
    rows = ((each / "responses.jsonl").read_text().splitlines() for each in folders)
    for now, then in zip(*rows, strict=True):
        assert_holds(json.loads(now), json.loads(then))
    now, then = (json.loads((each / "manifest.json").read_text()) for each in folders)
    assert_holds(now, then | {"sha256": {}})


def test_a_corpus_of_version_1_keeps_its_hash():
    assert read_corpus(SAMPLES / "corpus-v1").data_hash == "a05e1abe497f181e758b7ae775aeb469"


@pytest.mark.parametrize(
    ("language", "revision", "data", "protocol"),
    [("en", "1", "896a0374ef7f", "a4457bc4aa81"), ("ja", "1", "22906ed2caf2", "c015f5524ce9")],
)
def test_a_built_in_corpus_changes_only_with_its_revision(language, revision, data, protocol):
    corpus = built_in_corpus(language)

    found = corpus.revision, corpus.data_hash[:12], protocol_of(corpus)[:12]

    assert found == (revision, data, protocol)
