import json
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from offbook.approvals.files import approvals_folder
from offbook.cartridge.reading import read_cartridge
from offbook.cartridge.transport.address import read_address
from offbook.cartridge.transport.names import Names, fault_in
from offbook.cartridge.vectors import update_vectors
from offbook.character.formats.png import blank_picture
from offbook.errors import ConfigError
from offbook.suite.reading import read_suite, suite_path_for
from offbook.suite.scenarios.expanding import with_scenarios
from tests.cartridge.transport.carrying import edit, files_of, hash_of, memories_of, put, remembered
from tests.support.cartridges import RECORDS, write_cartridge

PROBE = "probes:\n  - {id: hello, ask: Hello., check: {max_words: 9}}\n"
DIGEST = f"sha256:{'a' * 64}"


def carried(bench, folder, *flags):
    shutil.rmtree("got", ignore_errors=True)
    said = bench.run("push", folder, "shelf", *flags).output
    bench.run("pull", "shelf", "got")
    return Path("got"), said


def rules(*texts):
    return [{"type": "persona", "content": text} for text in texts]


def test_only_the_allow_list_travels(bench, keeper):
    suite = "version: 1\nscenarios:\n- crisis\n- name: scenarios\\all.yaml\n"
    going = {
        suite_path_for(keeper).relative_to(keeper).as_posix(): suite,
        "scenarios/all.yaml": "version: 1\nscenarios:\n- inner/tolls.yml: {floor: 0.9}\n",
        "scenarios/inner/tolls.yml": f"version: 1\n{PROBE}",
        f"{approvals_folder(keeper).name}/one.yaml": "approval",
        "certification_log.txt": "log",
    }
    put(keeper, going)
    expected = files_of(keeper)
    hidden = (".env", "data/.env", "raw_data/a/.env", "raw_data/a/live.env", "raw_data/a/.git/x")
    unknown = ("notes.txt", "run_agent.py", "data/a.py", "vectors/a.pkl", "scenarios/other.yaml")
    put(keeper, dict.fromkeys((*hidden, *unknown), "SECRET") | {"raw_data/a/levels.py": "pass"})
    (keeper / "raw_data/a/link.md").symlink_to(keeper / ".env")
    memories_of(keeper).add("SECRET")
    before = files_of(keeper)

    got, _ = carried(bench, keeper)
    assert files_of(got) | {".offbook-received.json": 0} == expected | {".offbook-received.json": 0}
    path = suite_path_for(got)
    probes = with_scenarios(read_suite(path), path, read_cartridge(got).character).probes
    assert "tolls/hello" in [probe.id for probe in probes]

    got, _ = carried(bench, keeper, "--sources")
    assert files_of(got / "raw_data") == {"a/levels.py": b"pass"}
    assert files_of(keeper) == before


def test_a_scenario_outside_the_folder_stays_behind_with_a_warning(bench, keeper):
    put(bench.folder, {"shared.yaml": f"version: 1\n{PROBE}"})
    put(keeper, {"cartridge.suite.yaml": "version: 1\nscenarios: crisis, ../shared.yaml\n"})
    got, said = carried(bench, keeper)
    assert "'../shared.yaml', which stays behind" in said
    assert not [name for name in files_of(got) if "shared" in name]


def test_memories_travel_on_request(bench, keeper):
    memories_of(keeper, "Ines").add("Ines keeps bees.")
    memories_of(keeper, "Sam").add("Sam has a narrowboat.")
    got, _ = carried(bench, keeper, "--memories-of", "Ines")
    assert (remembered(got, "Ines"), remembered(got, "Sam")) == (["Ines keeps bees."], [])
    got, said = carried(bench, keeper, "--memories")
    assert "2 memories of 2 users" in said
    moved = got.rename("moved")
    assert memories_of(moved, "Sam").search("Which boat?")[0].memory.content.endswith("narrowboat.")
    assert "'Ines'" in bench.run("push", keeper, "s", "--memories-of", "ines", exit_code=2).output


def test_vectors_are_brought_up_to_date_in_the_copy(bench, keeper):
    edit(keeper)
    got, _ = carried(bench, keeper)
    assert update_vectors(got, read_cartridge(got).searchable(), "all-MiniLM-L6-v2") == 0
    assert update_vectors(keeper, read_cartridge(got).searchable(), "all-MiniLM-L6-v2") == 1


def test_the_same_files_give_the_same_archive(bench, keeper):
    first = bench.json("push", keeper, "one")["digest"]
    for path in keeper.rglob("*.*"):
        os.utime(path, (1, 1))
        path.chmod(0o755)
    shutil.rmtree(keeper / "vectors")
    assert bench.json("push", keeper.rename("elsewhere"), "two")["digest"] == first


def test_borrowed_layers_are_written_in_and_the_hash_stays(bench):
    unlent = {"type": "concept", "content": "Not lent."}
    lender = write_cartridge(bench.folder / "lender", [*rules("Z", "A"), RECORDS[2], unlent])
    (lender / "persona.avatar.png").write_bytes(blank_picture())
    unused = {"type": "skill", "content": "def unused(): ..."}
    own = write_cartridge(
        bench.folder / "own",
        [*rules("M", "A"), RECORDS[0] | {"theirs": 1}, unused],
        persona="name: Other\npersonaPrompt: Not used.\n",
        layers=["persona", "concept"],
        borrow={"persona": ["../lender", "."], "skill": "../lender"},
    )
    expected = hash_of(own)
    got, said = carried(bench, own)
    shutil.rmtree(lender)

    assert "The skill layer, borrowed from ../lender" in said
    copy = read_cartridge(got)
    assert (copy.content_hash, copy.picture) == (expected, blank_picture())
    assert [record.content for record in copy.persona_records] == ["Z", "A", "M"]
    assert "borrow" not in json.loads((got / "manifest.json").read_text())
    data = b"".join(files_of(got / "data").values())
    assert b'"theirs": 1' in data and b"Not lent" not in data and b"unused" not in data


def test_names_that_a_drive_cannot_hold_are_changed_and_the_hash_stays(bench, keeper):
    names = ("Rules.jsonl", "rules.jsonl", "rules-z.jsonl", "aux.jsonl", "why?.jsonl")
    put(keeper / "data", {name: json.dumps(*rules(f"Obey {name}")) for name in names})
    put(keeper / "raw_data", {"a/Doc/x.md": "1", "a/doc/x.md": "2", "a/doc/con": "3"})
    got, said = carried(bench, keeper, "--sources")
    assert hash_of(got) == hash_of(keeper)
    assert "so that any drive can hold it" in said
    assert sorted(files_of(got / "raw_data").values()) == [b"1", b"2", b"3"]


@given(
    st.lists(
        st.lists(st.text("aAéÉ.: ?\\nul\ud800", min_size=1, max_size=4), min_size=1, max_size=3)
    )
)
@example([["?"], ["?", "a"]])
def test_any_names_can_be_made_safe_and_distinct(paths):
    given, again = Names(), Names()
    safe = [given.claim_like("/".join(parts)) for parts in paths]
    assert not any(map(fault_in, safe)) and not any(map(again.claim, safe))
    assert len({name.casefold() for name in safe}) == len(paths)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("C:\\shelf", ("C:\\shelf", None, None)),
        ("C:\\shelf:1.0", ("C:\\shelf", "1.0", None)),
        ("me@work/shelf", ("me@work/shelf", None, None)),
        ("S3://bucket/a/:v1", ("s3://bucket/a", "v1", None)),
        ("oci://localhost:5000/a/b", ("oci://localhost:5000/a/b", None, None)),
        (f"oci://[::1]:5000/a:Latest@{DIGEST}", ("oci://[::1]:5000/a", "latest", DIGEST)),
    ],
)
def test_an_address_is_read_as_typed(typed, expected):
    address = read_address(typed)
    assert (str(address), address.tag, address.digest) == expected


@pytest.mark.parametrize(
    "typed",
    [
        *("", "shelf:", "shelf:a b", "shelf:con", "shelf@sha256:12", "s3://", "oci://host:5000"),
        *("oci://host/Upper", "https://me:hunter2@host/a", "oci://me:hunter2@host/a"),
    ],
)
def test_a_bad_address_is_refused_without_its_password(typed):
    with pytest.raises(ConfigError) as refused:
        read_address(typed)
    assert "hunter2" not in str(refused.value)
