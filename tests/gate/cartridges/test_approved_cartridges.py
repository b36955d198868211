"""An approval keeps a cartridge's knowledge, and stands until what can reach a prompt changes."""

import shutil
from pathlib import Path

import pytest

import offbook
from offbook.approvals.files import read_approvals
from offbook.approvals.knowledge import kept_knowledge
from offbook.cartridge.certification import log_head
from offbook.config.serving import require_approval
from offbook.errors import BaselineError
from offbook.loader import load_approved
from offbook.models.pack import ModelPack
from offbook.prompt.apps import APPS
from tests.approvals.building import SAMPLE_CARD
from tests.support.cartridges import PERSONA
from tests.support.lock_keeper import ASK

SAMPLE = Path(__file__).parents[2] / "samples" / "approved-v2"
PACK = ModelPack(model="openai:scripted")


def load(source):
    return load_approved(source, pack=PACK.label, entitled=lambda card: True)


@pytest.fixture
def approved(keeper):
    """The saved sample, which is that cartridge as it was once approved."""
    shutil.rmtree(keeper.folder)
    shutil.copytree(SAMPLE / "keeper", keeper.folder)
    return keeper


def test_the_saved_sample_stands_and_holds_its_knowledge():
    (approval,) = read_approvals(SAMPLE / "keeper")

    assert kept_knowledge(approval) == offbook.load(SAMPLE / "keeper").knowledge
    for source in ("", "manifest.json", "keeper", "keeper/manifest.json"):
        shelf = load(SAMPLE / source)
        assert ([*shelf.cards], shelf.quarantined) == (["orla"], ())


def test_approvals_share_files_that_are_the_data_files_own_bytes(keeper):
    first = keeper.approve()
    (keeper.folder / "data" / "more.jsonl").write_text(
        '{"type":"concept","content":"Herons nest by the weir."}\n'
    )
    second = keeper.approve()

    kept = {path.read_bytes() for path in (keeper.approvals / "knowledge").iterdir()}
    assert kept == {path.read_bytes() for path in (keeper.folder / "data").iterdir()}
    assert (first["new"], second["new"], keeper.approve()["new"]) == (True, True, False)
    # The first release reads only version 1, and so asks to be upgraded.
    assert "\noffbook_approval: 2\n" in Path(second["file"]).read_text()


def test_a_cards_approval_keeps_its_form(bench):
    bench.json("approve", bench.card, *bench.model, "--profile", "pr")

    (written,) = Path("mabel.approvals").iterdir()
    (sample,) = SAMPLE_CARD.with_suffix(".approvals").iterdir()
    old, new = (
        [line.partition(":")[0] for line in path.read_text().splitlines() if line[:1].isalpha()]
        for path in (sample, written)
    )
    assert new == old
    assert "\noffbook_approval: 1\n" in written.read_text()


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        (Path.unlink, "it is missing"),
        (lambda path: path.write_text(path.read_text().replace("four", "nine")), "been edited"),
        (lambda path: path.write_text(path.read_text()[:50]), "it is damaged"),
    ],
)
def test_kept_knowledge_that_is_missing_or_altered_is_named(approved, damage, fault):
    (kept,) = (approved.approvals / "knowledge").iterdir()
    damage(kept)

    refusal = approved.refusal("gate")

    assert fault in refusal and kept.name in refusal
    assert approved.status()[-1][0] == "damaged"
    assert not approved.bench.server.requests


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        (
            lambda keeper: keeper.raise_the_toll(),
            "the knowledge has changed: concept “Tolls” (handbook.md) was changed",
        ),
        (
            lambda keeper: keeper.set(retrieval={"tokens": 200}),
            "the cartridge's retrieval.tokens was 600 and is now 200",
        ),
        (
            lambda keeper: keeper.set(psychometrics={"big_five": {"extraversion": 4}}),
            "the Big Five's markers have changed (brief)",
        ),
        (
            lambda keeper: keeper.raise_the_toll(keeper.borrow_concepts(Path("library"))),
            "the knowledge has changed: concept “Tolls” (handbook.md) was changed",
        ),
        (
            lambda keeper: keeper.bench.edit(keeper.folder / "persona.yaml", "green", "grey"),
            "the persona has changed (personaPrompt)",
        ),
    ],
)
def test_an_edit_makes_it_stale_and_is_named(approved, edit, said):
    edit(approved)

    assert approved.status() == [("stale", said)]
    assert [each.cause for each in load(".").quarantined if each.file == "keeper"] == ["stale"]
    with pytest.raises(BaselineError, match="offbook approve keeper") as refused:
        require_approval(offbook.load("keeper"), PACK, APPS["plain"])
    assert said in str(refused.value)


def test_what_reaches_no_tested_prompt_leaves_it_standing(approved):
    bench, folder = approved.bench, approved.folder
    bench.run("memory", "add", "keeper", "The user's boat is called Heron.")
    for name in ("vectors", "raw_data"):
        (folder / name).mkdir(exist_ok=True)
        (folder / name / "orla.yaml").write_text(PERSONA)
    (folder / "certification_log.txt").write_text(log_head(offbook.load(folder), certified=True))
    for path in folder.glob("cartridge.approvals/*/*"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    Path("far").mkdir()
    folder.rename("far/moved")

    assert approved.status("far") == [("approved",)]
    assert bench.json("status")["cards"][0]["certification"] == "certified"
    assert require_approval(offbook.load("far/moved"), PACK, APPS["plain"]).record.knowledge


def test_serving_needs_an_approval_for_that_very_pack_and_app(approved):
    cartridge = offbook.load("keeper")
    with pytest.raises(BaselineError, match="It has one for openai:scripted with plain"):
        require_approval(cartridge, PACK, APPS["sillytavern"])
    with pytest.raises(BaselineError, match="context_tokens was unset and is now 999"):
        require_approval(cartridge, ModelPack(model=PACK.model, context_tokens=999), APPS["plain"])


def test_the_loader_renders_the_prompt_that_is_tested(approved):
    tested = approved.json("prompt", "--probe", "toll")

    prompt = load(".").cards["orla"].prompt([{"role": "user", "content": ASK}])

    assert [sent.content for sent in prompt.messages] == [m["content"] for m in tested["messages"]]
    assert prompt.retrieved[0].name == tested["retrieved"][0]["name"] == "Tolls"


def test_the_loader_reads_no_lender_outside_its_folder(approved):
    lent = approved.borrow_concepts(Path("library"))
    assert [*load(".").cards] == ["orla"]
    lent.write_text("Were this read, it would be invalid.")

    assert [each.cause for each in load("keeper").quarantined] == ["outside"]


@pytest.mark.parametrize("name", ["cartridge.approvals", "cartridge.suite.yaml"])
def test_a_link_out_of_the_cartridge_is_not_followed(approved, name):
    (approved.folder / name).rename("elsewhere")
    (approved.folder / name).symlink_to("../elsewhere")

    assert f"{name}: this is a link" in approved.refusal("approve")
