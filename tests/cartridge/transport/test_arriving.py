import json
import stat
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from offbook import limits
from offbook.cartridge.transport.address import read_address
from offbook.cartridge.transport.archive import HEADER, file_digest, unpack_archive, write_archive
from offbook.cartridge.transport.stores import open_store
from offbook.cartridge.transport.versions import Version
from tests.cartridge.transport.carrying import edit, files_of, hash_of, memories_of, put, remembered
from tests.support.cartridges import write_cartridge

SAMPLES = Path(__file__).parents[2] / "samples"
RECORD = '{"type": "concept", "content": "Mine."}'


def special(name, kind):
    member = zipfile.ZipInfo(name)
    member.external_attr = (kind | 0o777) << 16
    return member


def manifest(**fields):
    plain = {"agent_name": "Orla", "spec_version": "1.0", "collection_name": "orla", "layers": []}
    return {"manifest.json": json.dumps(plain | {"embedding_model": "all-MiniLM-L6-v2"} | fields)}


def publish(archive):
    """With a true digest, as a dishonest publisher would give."""
    hashes = {"content_hash": "0" * 32, "files_hash": "0" * 32}
    version = Version(digest=file_digest(archive), size=1, pushed="2026", **hashes)
    store = open_store(read_address("shelf"))
    store.upload(archive, version)
    store.name("latest", version, replace=True)


@pytest.fixture
def pulled(bench, keeper):
    bench.run("push", keeper, "shelf:1")
    bench.run("pull", "shelf", "got")
    return bench.folder / "got"


@pytest.mark.parametrize(
    ("members", "reason"),
    [
        ({"../out.txt": ""}, "leads outside"),
        ({"raw_data/../../out.txt": ""}, "leads outside"),
        ({"{folder}/out.txt": ""}, "leads outside"),
        ({"C:out.txt": ""}, "leads outside"),
        ({"raw_data\\..\\..\\out.txt": ""}, "leads outside"),
        ({"raw_data/a\\b": ""}, "forbid"),
        ({"raw_data/NUL.txt": ""}, "forbid"),
        ({"raw_data/a.md:stream": ""}, "forbid"),
        ({special("raw_data/link", stat.S_IFLNK): "../.."}, "link or a device"),
        ({special("raw_data/device", stat.S_IFCHR): ""}, "link or a device"),
        ({"data/RECORDS.jsonl": ""}, "case is ignored"),
        ({"raw_data/a/x": "", "raw_data/A/y": ""}, "case is ignored"),
        ({"raw_data/a": "", "raw_data/a/b": ""}, "case is ignored"),
        ({"raw_data/zeros": bytes(20 * limits.MIB)}, "would grow"),
        ({"run_agent.py": ""}, "no part of a cartridge"),
        ({".env": ""}, "no part of a cartridge"),
        ({"raw_data/.git/config": ""}, "no part of a cartridge"),
        ({"vectors/index.pkl": ""}, "no part of a cartridge"),
        ({"memory/nobody.jsonl": "{}"}, "no part of a cartridge"),
        ({"cartridge.suite.yaml": "scenarios: [a.json]", "a.json": "{}"}, "no part of a cartridge"),
        (manifest(borrow={"concept": "../keeper"}), "`borrow`"),
        (manifest(embedding_model="text-embedding-3-small"), "vectors were made by"),
        ({"vectors/model.json": "[]"}, "vectors were made by"),
        ({"data/records.jsonl": "{"}, "changed. data/records.jsonl, line 1"),
        ({HEADER: '{"archive_version": 2}'}, "Upgrade Offbook"),
        ({HEADER: "{"}, "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unsafe_archive_is_refused_and_nothing_is_touched(bench, keeper, members, reason):
    archive = bench.folder / "archive"
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as written:
        for name, data in ({HEADER: '{"archive_version": 1}'} | files_of(keeper) | members).items():
            written.writestr(
                name.format(folder=bench.folder) if isinstance(name, str) else name, data
            )
    publish(archive)
    before = files_of(bench.folder)
    for folder in (keeper, "new"):
        assert reason in bench.run("pull", "shelf", folder, "--force", exit_code=2).output
    assert files_of(bench.folder) == before and not Path("new").exists()


def test_an_honest_archive_never_looks_like_a_bomb(tmp_path):
    (tmp_path / "zeros").write_bytes(bytes(17 * limits.MIB))
    write_archive({"raw_data/zeros": tmp_path / "zeros"}, tmp_path / "archive", "")
    unpack_archive(tmp_path / "archive", tmp_path / "got", "")
    assert (tmp_path / "got/raw_data/zeros").stat().st_size == 17 * limits.MIB


@pytest.mark.parametrize("limit", ["SHIPPED_FILES", "SHIPPED_BYTES"])
def test_too_much_is_refused_both_ways(bench, keeper, pulled, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 2)
    bench.run("pull", "shelf", "new", exit_code=2)
    assert "the limits are" in bench.run("push", keeper, "shelf:2", exit_code=2).output


def test_a_version_saved_in_the_first_format_still_arrives(bench):
    report = bench.json("pull", f"{SAMPLES / 'pushed-v1'}:1.0", "got")
    stated = json.loads((SAMPLES / "pushed-v1/versions/1.0.json").read_text())
    assert (report["digest"], report["content_hash"]) == (stated["digest"], stated["content_hash"])
    assert remembered(Path("got"), "Sam") == ["Sam has a narrowboat."]
    assert json.loads(Path("got/.offbook-received.json").read_text()) == json.loads(
        (SAMPLES / "received-v1.json").read_text()
    )


def test_an_update_is_whole_and_keeps_what_is_the_users(bench, keeper, pulled):
    theirs = dict.fromkeys(
        (".env", "notes.txt", "data/a.txt", "cartridge.approvals/a.yaml"), "mine"
    )
    put(pulled, theirs)
    memories_of(pulled).add("Made here.")
    edit(keeper)
    (keeper / "data/records.jsonl").rename(keeper / "data/moved.jsonl")
    memories_of(keeper).add("Made there.")
    bench.run("push", keeper, "shelf", "--memories")

    assert bench.json("pull", "shelf", pulled)["memories_added"] == 1
    assert hash_of(pulled) == hash_of(keeper) and not (pulled / "data/records.jsonl").exists()
    assert all((pulled / name).read_text() == "mine" for name in theirs)
    assert remembered(pulled) == ["Made here.", "Made there."]
    before = files_of(pulled)
    assert "already" in bench.run("pull", "shelf", pulled).output
    assert files_of(pulled) == before


def test_a_forgotten_memory_does_not_come_back(bench, keeper):
    memory = memories_of(keeper).add("To be forgotten.")
    bench.run("push", keeper, "shelf", "--memories")
    bench.run("pull", "shelf", "got")
    memories_of(Path("got")).forget([memory.id])
    assert bench.json("pull", "shelf", "got")["memories_forgotten"] == 1
    assert remembered(Path("got")) == []
    assert bench.json("pull", "shelf", "got", "--force")["memories_added"] == 1


@pytest.mark.parametrize("how", ["--all", "--matching=forgotten"])
def test_nor_does_it_to_the_folder_that_was_pushed(bench, keeper, how):
    memories_of(keeper).add("To be forgotten.")
    bench.run("push", keeper, "shelf", "--memories")
    bench.run("memory", "forget", keeper, how)
    assert bench.json("pull", "shelf", keeper)["memories_forgotten"] == 1
    assert remembered(keeper) == []
    assert bench.json("pull", "shelf", keeper, "--force")["memories_added"] == 1


def test_a_log_that_names_no_user_is_not_left_behind_in_silence(bench, keeper):
    memories_of(keeper).add("I row.")
    [log] = keeper.glob("memory/*.jsonl")
    log.write_text('{"content": "I sail."}\n')
    [warning] = bench.json("push", keeper, "shelf", "--memories")["warnings"]
    assert log.name in warning


@pytest.mark.parametrize("name", ["data/records.jsonl", "data/mine.jsonl"])
def test_local_edits_are_lost_only_by_force(bench, keeper, pulled, name):
    put(pulled, {name: RECORD})
    before = files_of(pulled)
    assert name in bench.run("pull", "shelf", pulled, exit_code=2).output
    assert files_of(pulled) == before
    assert bench.json("pull", "shelf", pulled, "--force")["overwritten"] == [name]
    assert hash_of(pulled) == hash_of(keeper)


def test_the_folder_that_was_pushed_takes_anothers_update(bench, keeper, pulled):
    edit(pulled)
    bench.run("push", pulled, "shelf:2")
    persona = (keeper / "persona.yaml").read_text()
    put(keeper, {"persona.yaml": f"# Never pushed.\n{persona}"})
    bench.run("pull", "shelf", keeper, exit_code=2)
    put(keeper, {"persona.yaml": persona})
    bench.run("pull", "shelf", keeper)
    assert hash_of(keeper) == hash_of(pulled)


def test_only_the_same_cartridge_or_an_empty_folder_is_pulled_over(bench, pulled):
    put(Path("site"), {"manifest.json": '{"name": "A web app"}'})
    assert "not a cartridge" in bench.run("pull", "shelf", "site", "--force", exit_code=2).output
    other = write_cartridge(Path("other"), collection_name="mabel")
    assert "'mabel', not 'orla'" in bench.run("pull", "shelf", other, exit_code=2).output
    assert "The order is" in bench.run("pull", pulled, "new", exit_code=2).output
    put(Path("bare"), {".env": "mine"})
    bench.run("pull", "shelf", "bare")


def test_nothing_is_written_through_a_link(bench, keeper, pulled):
    put(keeper, {"raw_data/a/b.md": ""})
    bench.run("push", keeper, "shelf", "--sources")
    Path("outside").mkdir()
    (pulled / "raw_data").symlink_to(bench.folder / "outside")
    assert "link" in bench.run("pull", "shelf", pulled, "--force", exit_code=2).output
    assert not files_of(Path("outside"))


def test_an_interruption_at_any_move_puts_everything_back(bench, keeper, pulled, monkeypatch):
    edit(keeper)
    bench.run("push", keeper, "shelf")
    before, replace = files_of(pulled), Path.replace
    for moves in range(1, 9):  # A cold cache gives the vectors another part, and so more moves.
        left = iter(range(moves, -99, -1))

        def failing(source, target, left=left):
            if not next(left):
                raise KeyboardInterrupt
            return replace(source, target)

        monkeypatch.setattr(Path, "replace", failing)
        bench.run("pull", "shelf", pulled, exit_code=130)
        assert files_of(pulled) == before


def test_a_kill_leaves_no_mixture_and_the_next_pull_finishes(bench, keeper, pulled):
    memories_of(pulled).add("Made here.")
    edit(keeper)
    bench.run("push", keeper, "shelf")
    dying = """if True:
        import os, sys
        from offbook.cli import offbook
        last = os.path.join("got", "manifest.json")
        sys.addaudithook(lambda name, of: name == "os.rename" and of[1] == last and os._exit(9))
        offbook(["pull", "shelf", "got"])
    """
    assert subprocess.run([sys.executable, "-c", dying]).returncode == 9
    bench.run("show", pulled, exit_code=2)
    bench.run("pull", "shelf", pulled)
    assert (hash_of(pulled), remembered(pulled)) == (hash_of(keeper), ["Made here."])
