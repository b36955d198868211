import json
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from offbook.cartridge.reading import read_cartridge
from offbook.character.reading import read_card
from offbook.config.forging import parse_big_five
from offbook.errors import ConfigError, InputError, ModelError
from offbook.forge import chunking
from offbook.forge.forging import forge
from offbook.forge.lock import alone_in
from offbook.forge.order import Order
from offbook.forge.watcher import ForgeWatcher
from offbook.report.listings.forging import ForgeDisplay
from tests.support.cartridges import PERSONA, write_cartridge
from tests.support.scripted_server import Answer, ScriptedServer

SAMPLE = Path(__file__).parents[1] / "samples" / "forged-v1"
OUT = Path("keeper")


class Notices(ForgeWatcher):
    def __init__(self):
        self.said = ""

    def notice(self, text):
        self.said += f"{text}\n"


@pytest.fixture(autouse=True)
def sources(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("book").mkdir()
    Path("book/tolls.md").write_text("# Tolls\nFour shillings.\n# Hours\nShut at dusk.\n")
    Path("book/levels.py").write_text("def fill_time(litres, flow):\n    return litres / flow\n")
    Path("pairs.jsonl").write_text('{"input": "Can I moor?", "output": "Below the gate."}\n')


def forged(*sources, **order):
    notices = Notices()
    order = Order(**{"sources": sources or ("book",), "out": OUT, "name": "Orla"} | order)
    return forge(order, notices), notices.said


def contents():
    return [record.content for record in read_cartridge(OUT).knowledge.records]


def snapshot():
    paths = (path for path in OUT.rglob("*") if path.is_file())
    return {path: (path.read_bytes(), path.stat().st_ino) for path in paths}


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new))


def test_a_new_cartridge_has_its_layers_a_starter_and_a_gitignore():
    Path("ready.jsonl").write_text('{"type": "persona", "content": "Hum.", "source": "Ines"}\n')
    made, _ = forged("book", "pairs.jsonl", "ready.jsonl", big_five={"openness": 7})
    cartridge = read_cartridge(OUT)
    assert cartridge.content_hash == made.cartridge.content_hash
    assert list(cartridge.layer_sizes().values()) == [1, 2, 1, 1, 0]
    assert [(r.content, r.source) for r in cartridge.persona_records] == [("Hum.", "Ines")]
    assert cartridge.manifest.psychometrics.big_five.openness == 7
    assert (OUT / ".gitignore").read_text().split() == ["memory/", "raw_data/", "vectors/", ".env"]
    assert (OUT / "raw_data/Orla/book/tolls.md").is_file()
    assert forged("book")[0].persona == "starter"  # The persona record went with its source.
    assert "Edit it" in (OUT / "persona.yaml").read_text()


def test_an_unchanged_forge_splits_embeds_and_writes_nothing(monkeypatch):
    forged("book", "pairs.jsonl")
    before = snapshot()
    monkeypatch.delattr(chunking, "records_from")
    again, _ = forged("pairs.jsonl", "book")
    assert (again.changes.unchanged, again.embedded, again.reused) == (3, 0, 5)
    assert snapshot() == before


def test_only_what_changed_is_forged_again_and_the_users_files_stay():
    forged()
    theirs = ["memory/ines.jsonl", "cartridge.suite.yaml", "cartridge.approvals/a.yaml"]
    for name in theirs:
        (OUT / name).parent.mkdir(exist_ok=True)
        (OUT / name).write_text("mine")
    with (OUT / "data/concept.jsonl").open("a") as file:
        file.write('{"type":"concept","content":"By hand."}')
    edit("book/tolls.md", "Four", "Five")
    Path("book/levels.py").unlink()
    again, _ = forged()
    assert (again.changes.changed, again.changes.removed, again.embedded) == (1, 1, 2)
    assert contents() == ["By hand.", "Five shillings.", "Shut at dusk."]
    assert all((OUT / name).read_text() == "mine" for name in theirs)


def test_records_that_the_ledger_does_not_match_are_made_again():
    forged()
    edit(OUT / "data/concept.jsonl", "Four", "Nine")
    forged()
    assert "Four shillings." in contents()


def test_an_unreadable_source_keeps_its_records_and_one_left_off_loses_them():
    forged("book", "pairs.jsonl")
    before = contents()
    Path("book").rename("away")
    (OUT / "forge.json").unlink()
    _, said = forged("book", "pairs.jsonl")
    assert "Skipped book:" in said
    assert "book: records kept from what cannot be read today: 3." in said
    assert contents() == before
    _, said = forged("pairs.jsonl")
    assert "book is no longer among the sources, so its records are dropped: 3." in said
    assert contents() == before[-1:]


def test_nothing_readable_changes_nothing(bench):
    bench.run("forge", "nowhere", "--out", "new/keeper", "--name", "Orla", exit_code=2)
    assert not Path("new").exists()
    forged()
    before = snapshot()
    bench.run("forge", "nowhere", "--out", OUT, "--name", "Ines", exit_code=2)
    assert snapshot() == before


@pytest.mark.parametrize("out", ["book", "pairs.jsonl"])
def test_what_is_in_use_and_no_cartridge_is_refused(out):
    with pytest.raises(InputError, match="in use, and is not a cartridge"):
        forged("pairs.jsonl", out=Path(out))
    assert len(list(Path("book").iterdir())) == 2


def test_a_damaged_record_is_named_and_not_written_over():
    forged()
    (OUT / "data/skill.jsonl").write_text("<<<<<<< HEAD\n")
    with pytest.raises(InputError, match=r"skill\.jsonl, line 1"):
        forged()
    assert (OUT / "data/skill.jsonl").read_text() == "<<<<<<< HEAD\n"


def test_a_card_is_followed_until_the_user_edits_the_persona():
    forged()
    card = Path("book/orla.yaml")
    card.write_text(PERSONA + "tags: [canal]\nlore:\n  - {keys: [weir], content: It is old.}\n")
    assert forged()[0].persona == "card"
    assert read_cartridge(OUT).persona == read_card(card).character
    edit(card, "green", "grey")
    assert "grey" in forged()[0].cartridge.character.persona_prompt
    edit(OUT / "persona.yaml", "skipper", "captain")
    assert "edits of its own" not in forged()[1]
    edit(card, "grey", "brown")
    again, said = forged()
    assert "edits of its own" in said
    assert "captain" in again.cartridge.character.persona_prompt


def test_among_several_cards_one_must_be_named():
    Path("book/orla.yaml").write_text(PERSONA)
    Path("book/ines.yaml").write_text(PERSONA.replace("green", "brown"))
    with pytest.raises(InputError, match=r"2 cards.*--persona FILE.*ines\.yaml"):
        forged()
    assert "brown" in forged("book", "book/ines.yaml")[0].cartridge.character.persona_prompt
    assert "green" in forged(persona=Path("book/orla.yaml"))[0].cartridge.character.persona_prompt
    assert forged()[0].persona == "kept"


def test_among_cards_found_in_a_folder_the_name_chooses():
    Path("book/orla.yaml").write_text(PERSONA)
    Path("book/ines.yaml").write_text(PERSONA.replace("Orla", "Ines").replace("green", "brown"))
    made, said = forged(name="Mabel")
    assert made.persona == "starter" and "none is called Mabel" in said
    assert "brown" in forged(name="ines", out=Path("ines"))[0].cartridge.character.persona_prompt
    with pytest.raises(InputError, match="2 cards"):
        forged("book/orla.yaml", "book/ines.yaml", name="Mabel")


def test_each_chunk_is_tagged_and_what_is_left_out_is_named_on_one_line(bench):
    long = f"book/{'lock-' * 20}.pdf"
    for name in (long, "book/.env", "book/a.csv"):
        Path(name).write_text("x")
    said = bench.run("forge", "book", "pairs.jsonl", "--out", OUT, "--name", "Orla").stderr
    assert f"  Skipped {long}: This PDF is damaged" in said
    assert "  Left out book/.env: " in said
    assert "  Left out of book: Of other kinds: 1 .csv.\n" in said
    records = read_cartridge(OUT).knowledge.records
    assert {(r.type, r.source, r.language, r.library, r.complexity) for r in records} == {
        ("concept", "book/tolls.md", "markdown", "book", None),
        ("skill", "book/levels.py", "python", "book", 1),
        ("example", "pairs.jsonl", "", "pairs", None),
    }


def test_the_users_manifest_keeps_all_that_the_command_does_not_state():
    scores = {"big_five": {"openness": 9}}
    write_cartridge(OUT, psychometrics=scores, retrieval={"skill": 2}, **{"$schema": "s", "x": [1]})
    before = (OUT / "manifest.json").read_text()
    forged()
    assert (OUT / "manifest.json").read_text() == before
    assert (OUT / "persona.yaml").read_text() == PERSONA
    forged(name="../Ines", big_five={"neuroticism": 2})
    assert json.loads((OUT / "manifest.json").read_text()) == json.loads(before) | {
        "agent_name": "../Ines",
        "psychometrics": {"big_five": {"openness": 9, "neuroticism": 2}},
    }
    assert [path.name for path in (OUT / "raw_data").iterdir()] == ["-Ines"]


def test_scores_are_read_as_people_type_them():
    assert parse_big_five("Openness = 7, extroversion:2.5") == {"openness": 7, "extraversion": 2.5}
    for typed in ("openness=11", "openness", "openness=nan", "opennes=3", "openness=1,openness=2"):
        with pytest.raises(ConfigError, match="openness"):
            parse_big_five(typed)


def scripted_embeddings(body):
    rows = [[1, len(text), sum(text.encode()) % 97] for text in body["input"]]
    return {"data": [{"index": at, "embedding": row} for at, row in enumerate(rows)]}


@pytest.fixture
def embeddings(monkeypatch):
    with ScriptedServer(routes={"/v1/embeddings": scripted_embeddings}) as server:
        monkeypatch.setenv("OFFBOOK_EMBEDDING_URL", server.url)
        yield server


def test_another_embedding_model_embeds_everything_again_unless_it_fails(embeddings):
    forged()
    again, said = forged(embedding_model="scripted")
    assert "so everything is embedded again" in said
    assert (again.embedded, again.reused) == (4, 0)
    before = snapshot()
    embeddings.routes["/v1/embeddings"] = Answer("No such model.", status=400)
    with pytest.raises(ModelError):
        forged(embedding_model="scriptde")
    assert snapshot() == before


def test_a_killed_forge_opens_and_is_completed_without_embedding_again(embeddings):
    Path("book/long.md").write_text("".join(f"# Rule {n}\nMind it.\n" for n in range(300)))

    def kill_once_some_are_stored(body):
        if any(OUT.glob("vectors/*.npy")):
            process.kill()
        return scripted_embeddings(body)

    embeddings.routes["/v1/embeddings"] = kill_once_some_are_stored
    command = "-m offbook forge book --out keeper --name Orla --embedding-model scripted"
    process = subprocess.Popen([sys.executable, *command.split()], stderr=subprocess.DEVNULL)
    assert process.wait() == -signal.SIGKILL
    assert len(contents()) == 303
    embeddings.routes["/v1/embeddings"] = scripted_embeddings
    with alone_in(OUT, ForgeWatcher()):
        again, _ = forged()
    assert (again.reused, again.embedded) == (256, 48)


@pytest.mark.parametrize("renames", range(13))
def test_a_forge_that_stops_at_any_write_is_completed_by_the_next(renames, embeddings, monkeypatch):
    expected = forged(out=Path("whole"), embedding_model="scripted")[0].cartridge.content_hash
    left, replace = iter(range(renames)), Path.replace

    def replace_or_stop(path, target):
        if next(left, None) is None:
            raise KeyboardInterrupt
        return replace(path, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", replace_or_stop)
        try:
            forged(embedding_model="scripted")
        except KeyboardInterrupt:
            assert not any(OUT.iterdir()) or read_cartridge(OUT)
    assert forged(embedding_model="scripted")[0].cartridge.content_hash == expected
    assert (OUT / ".gitignore").exists()


def test_a_second_forge_waits_for_the_first(bench, monkeypatch):
    waiting = threading.Event()
    monkeypatch.setattr(ForgeDisplay, "notice", lambda *_: waiting.set())
    arguments = ("forge", "book", "--out", OUT, "--name", "Orla")
    second = threading.Thread(target=bench.run, args=arguments)
    with alone_in(OUT.resolve(), ForgeWatcher()):
        second.start()
        assert waiting.wait(30)
        assert not OUT.exists()
    second.join()
    assert len(contents()) == 3


def test_a_cartridge_forged_in_the_first_format_is_forged_again():
    shutil.copytree(SAMPLE, OUT)
    Path("book/orla.yaml").write_text(PERSONA)
    again, _ = forged("book", "nowhere/pairs.jsonl")
    assert (again.changes.new, again.changes.held, again.persona) == (0, 1, "card")
    assert len(contents()) == 4


def test_undoing_an_edit_to_a_forged_record_is_announced():
    forged()
    edit("book/levels.py", "litres / flow", "litres // flow")
    assert "edits" not in forged()[1]
    edit(OUT / "data/concept.jsonl", "Four", "Five")
    said = forged()[1]
    assert "edits" in said and "book/tolls.md" in said and "levels.py" not in said
    assert "edits" not in forged()[1]


@pytest.mark.parametrize("fields", [{"layers": ["persona", "concept"]}, {"borrow": {"skill": []}}])
def test_forging_a_layer_that_is_not_in_use_is_announced(fields):
    assert "not in use" not in forged()[1]
    path = OUT / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | fields))
    assert "skill records are not in use" in forged()[1]


def test_what_a_cartridge_as_a_source_leaves_behind_is_named():
    assert "not taken" not in forged(str(write_cartridge(Path("plain"))))[1]
    scores = {"big_five": {"extraversion": 9}}
    write_cartridge(Path("lively"), psychometrics=scores, borrow={"skill": "../plain"})
    said = forged("lively")[1]
    assert "--big-five extraversion=9" in said and "../plain" in said


def test_a_source_that_only_got_a_longer_label_is_not_said_to_be_dropped():
    forged()
    Path("old/book").mkdir(parents=True)
    Path("old/book/weirs.md").write_text("Keep clear.")
    again, said = forged("book", "old/book")
    assert not again.changes.dropped_records and "no longer" not in said
    assert "old-book is no longer" in forged("book")[1]
