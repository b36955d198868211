import json
import shutil
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from offbook.approvals.manifest import manifest_schema
from offbook.character.identity import card_hash
from offbook.character.reading import read_card
from tests.approvals.building import SAMPLE_CARD, approve
from tests.support.workbench import CARD

DOCS = Path(__file__).parents[2] / "docs"
OWNED = "contentRating: teen\ncreator: Ann\ntokenOwnership: {contractAddress: '0xAb', tokenId: 7}\n"


def test_the_published_schema_is_current_and_takes_the_saved_sample(desk):
    # To renew it: offbook schema manifest > docs/manifest.schema.json
    schema = json.loads(desk.run("schema", "manifest").stdout)

    assert schema == json.loads((DOCS / "manifest.schema.json").read_bytes())
    Draft202012Validator.check_schema(schema)
    Draft202012Validator(schema).validate(
        json.loads(SAMPLE_CARD.with_name("manifest.json").read_bytes())
    )


def test_it_lists_what_each_card_is_approved_for_and_what_is_unknown(desk):
    Path("new.yaml").write_text(CARD.replace("mabel", "new"))
    desk.card.write_text(CARD + OWNED)
    approve(desk.card, model="spare")
    desk.edit(desk.card, "green", "blue")
    approval = approve(desk.card)

    manifest = desk.json("manifest", ".", "--provider", "Hive Ltd")

    Draft202012Validator(manifest_schema()).validate(manifest)
    mabel, new = manifest["cards"]
    assert (manifest["provider"], manifest["packs"], manifest["apps"]) == (
        "Hive Ltd",
        ["ship"],
        ["plain"],
    )
    assert (mabel["status"], mabel["hash"]) == ("approved", approval.scope.card.hash)
    assert [each["file"] for each in mabel["approvals"]] == [
        f"mabel.approvals/{approval.path.name}"
    ]
    assert mabel["stale"] == ["spare, plain, release: the card has changed (personaPrompt)"]
    assert (mabel["content_rating"], mabel["ownership"]["token"]["token_id"]) == ("teen", "7")
    assert (new["status"], new["approvals"], new["content_rating"]) == ("unapproved", [], None)


def test_the_same_files_give_the_same_bytes_from_anywhere(desk, monkeypatch):
    Path("cast").mkdir()
    for name in ("b", "a"):
        Path(f"cast/{name}.yaml").write_text(CARD.replace("mabel", name))
        approve(f"cast/{name}.yaml")
    desk.run("manifest", "cast/b.yaml", desk.folder / "cast/a.yaml", "--out", "cast/manifest.json")
    monkeypatch.chdir(shutil.copytree("cast", desk.folder / "moved"))

    again = desk.run("manifest", ".", "--config", desk.config).stdout

    assert again == Path("manifest.json").read_text()


def test_nothing_is_written_from_what_the_loader_could_not_follow(desk):
    Path("site").mkdir()
    path = approve(desk.card).path

    def refusal(out):
        return desk.run("manifest", "--out", out, exit_code=2).stderr

    assert "outside the manifest's folder" in refusal("site/manifest.json")
    assert "one of the cards" in refusal("mabel.yaml")
    desk.edit(path, ": 36", ": 40")
    assert "checksum" in refusal("manifest.json")
    assert not list(desk.folder.rglob("manifest.json"))


@pytest.mark.parametrize("name", ["a.png", "a.json"])
def test_a_content_rating_survives_an_export(desk, name):
    desk.card.write_text(CARD + "contentRating: 18\n")

    desk.run("convert", desk.card, name, "--to", "v2")

    assert read_card(Path(name)).character.content_rating == "18"


def test_a_card_with_no_rating_keeps_the_hash_that_it_had_before_there_were_any():
    card = read_card(SAMPLE_CARD.parents[1] / "card-v1.yaml")

    assert card_hash(card.character) == "9a39f792e2d4697d91fc9c1f2a70371b"
