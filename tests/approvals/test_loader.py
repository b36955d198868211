import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from offbook import OffbookError, loader
from offbook.loader import load_approved
from tests.approvals.building import SAMPLE_CARD, approve, rewritten
from tests.support.workbench import CARD

HELLO = [{"role": "user", "content": "Hello."}]


def load(source=".", **options):
    return load_approved(source, **{"pack": "ship", "entitled": lambda card: True} | options)


def causes(shelf):
    return {card.file: card.cause for card in shelf.quarantined}


@pytest.fixture(params=["folder", "manifest"])
def publish(request, desk):
    """Gives what an app would be pointed at, as things stand."""

    def source():
        if request.param == "folder":
            return desk.folder
        desk.run("manifest", ".", "--out", "manifest.json")
        return desk.folder / "manifest.json"

    return source


@pytest.mark.parametrize("name", ["", "manifest.json"])
def test_the_saved_samples_load(name):
    shelf = load(SAMPLE_CARD.parent / name)

    card = shelf.cards["mabel"]
    assert (shelf.quarantined, card.model, card.context_tokens) == ((), "openai:scripted", 4096)
    assert [turn.content for turn in card.prompt(HELLO).messages[1:]] == [card.greeting(), "Hello."]


def test_its_surface_is_small_and_it_imports_nothing_heavy():
    code = (
        "import sys, offbook.loader as loader\n"
        "shelf = loader.load_approved(sys.argv[1], pack='ship', entitled=lambda card: True)\n"
        "shelf.cards['mabel'].prompt()\n"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code, SAMPLE_CARD.parent], text=True)

    assert not {"aiohttp", "sqlite3", "torch", "rich", "click", "jinja2"} & {*loaded.split()}
    assert (
        " ".join(loader.__all__)
        == "ApprovedCard Quarantined Shelf Summary SummaryDue load_approved"
    )


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (lambda card, approval: card.write_text(CARD.replace("green", "blue")), "stale"),
        (lambda card, approval: card.write_text("name: Mabel\ngreeting: Hi."), "invalid"),
        (lambda card, approval: card.unlink(), "invalid"),
        (lambda card, approval: (card.unlink(), os.mkfifo(card)), "invalid"),
        (lambda card, approval: approval.write_text(approval.read_text()[:900]), "damaged"),
    ],
)
def test_one_bad_card_is_quarantined_and_the_others_load(desk, publish, harm, cause, monkeypatch):
    monkeypatch.setattr("offbook.limits.PIPE_SECONDS", 0.01)
    Path("other.yaml").write_text(CARD.replace("mabel", "other"))
    approve("other.yaml")
    approval, source, asked = approve(desk.card), publish(), []
    harm(desk.card, approval.path)

    shelf = load(source, entitled=lambda card: asked.append(card.character.id) is None)

    assert (list(shelf.cards), asked, causes(shelf)) == (
        ["other"],
        ["other"],
        {"mabel.yaml": cause},
    )


@pytest.mark.parametrize("scope", [{"pack": "spare"}, {"app": "sillytavern"}])
def test_no_card_is_approved_in_general(desk, publish, scope):
    approve(desk.card)

    (card,) = load(publish(), **scope).quarantined

    assert card.cause == "unapproved" and "It has one for ship with plain" in card.reason


def test_a_manifest_is_not_taken_at_its_word(desk):
    approve(desk.card)
    manifest = desk.json("manifest")
    desk.edit(desk.card, "green", "blue")
    manifest["cards"][0]["hash"] = desk.json("manifest")["cards"][0]["hash"]
    Path("manifest.json").write_text(json.dumps(manifest))

    (card,) = load("manifest.json").quarantined

    assert "the card has changed (personaPrompt)" in card.reason


@pytest.mark.parametrize("part", [{"template_version": 2}, {"app": {"name": "plain", "new": 1}}])
def test_a_prompt_that_this_release_cannot_render_as_approved_is_not_rendered(desk, part):
    path = approve(desk.card).path
    rewritten(path, path, lambda fields: fields["scope"].update(part))

    assert causes(load()) == {"mabel.yaml": "stale"}


def test_an_app_may_refuse_overrides_or_require_a_gate_profile(desk, publish):
    approve(desk.card, profile="pr")
    approve(desk.card)
    approve(desk.card, "Due.", verdict="fail")
    source = publish()

    assert load(source).cards["mabel"].override == "Due."
    assert load(source, allow_overridden=False).cards["mabel"].override is None
    for strict in ({"gate_profile": "release", "allow_overridden": False}, {"gate_profile": "own"}):
        assert causes(load(source, **strict)) == {"mabel.yaml": "refused"}


@pytest.mark.parametrize("answer", [lambda: False, lambda: None, lambda: 1, lambda: {}["sk-key"]])
def test_anything_but_true_denies(answer):
    shelf = load(SAMPLE_CARD.parent, entitled=lambda card: answer())

    assert (dict(shelf.cards), causes(shelf)) == ({}, {"mabel.yaml": "denied"})
    assert "sk-key" not in shelf.quarantined[0].reason


@pytest.mark.filterwarnings("error")
def test_an_async_callback_gets_an_error():
    async def entitled(card):
        return True

    for callback in (entitled, lambda card: entitled(card)):
        with pytest.raises(OffbookError, match="not an async one"):
            load(SAMPLE_CARD.parent, entitled=callback)


@pytest.mark.parametrize("way", ["parent", "absolute", "link", "approval", "lorebook"])
def test_no_path_is_followed_out_of_the_folder(desk, way):
    Path("world.json").write_text('{"entries": [{"keys": ["hive"], "content": "Nine hives."}]}')
    Path("site").mkdir()
    approve(shutil.copy(desk.card, "site"), lore="world.json" if way == "lorebook" else None)
    manifest = desk.json("manifest")
    manifest = json.loads(json.dumps(manifest).replace("site/", ""))
    (card,) = manifest["cards"]
    if way == "link":
        Path("site/mabel.yaml").unlink()
        Path("site/mabel.yaml").symlink_to(desk.card)
    elif way == "approval":
        shutil.move("site/mabel.approvals", ".")
        card["approvals"][0]["file"] = "../" + card["approvals"][0]["file"]
    elif way != "lorebook":
        card["file"] = "../mabel.yaml" if way == "parent" else str(desk.card)
    Path("site/manifest.json").write_text(json.dumps(manifest))

    assert list(causes(load("site/manifest.json")).values()) == ["outside"]


def test_a_separate_lorebook_is_verified_and_rendered(desk, publish):
    Path("world.json").write_text('{"entries": [{"keys": ["hello"], "content": "Nine hives."}]}')
    approve(desk.card, lore="world.json")
    source = publish()

    assert "Nine hives." in load(source).cards["mabel"].prompt(HELLO).messages[0].content
    desk.edit(Path("world.json"), "Nine", "Ten")
    assert causes(load(source)) == {"mabel.yaml": "stale"}


def test_an_export_is_the_same_card_but_two_cards_may_not_share_an_id(desk, publish):
    approve(desk.card)
    desk.run("convert", desk.card, "mabel.json")
    assert (list(load(publish()).cards), causes(load(publish()))) == (["mabel"], {})
    Path("twin.yaml").write_text(CARD.replace("green", "blue"))
    approve("twin.yaml")

    shelf = load(publish())

    assert (dict(shelf.cards), set(causes(shelf).values())) == ({}, {"duplicate"})


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('{"version": 2, "cards": []}', "Upgrade Offbook"),
        ('{"version": 1, "cards": [', "not valid JSON"),
        ('{"name": "Mabel"}', "not a manifest"),
        ('{"version": 1, "cards": []}', "provider cannot be used"),
    ],
)
def test_a_bad_manifest_is_an_error(tmp_path, text, said):
    (tmp_path / "manifest.json").write_text(text)

    with pytest.raises(OffbookError, match=said):
        load(tmp_path / "manifest.json")


def test_an_app_supplies_the_user_the_summary_and_its_own_token_counter(desk):
    desk.edit(desk.card, "hives, neighbour", "hives, {{user}}")
    approve(desk.card, user="Ann")
    card = load().cards["mabel"]
    history = [*[*HELLO, {"role": "assistant", "content": "Evening."}] * 9, *HELLO]

    assert (card.greeting(), card.greeting(user="Bo")) == (
        "Mind the hives, Ann.",
        "Mind the hives, Bo.",
    )
    assert card.prompt(history, user="Bo").messages[1].content == "Mind the hives, Bo."
    assert "They met." in card.prompt(history, summary="They met.").messages[0].content
    assert len(card.prompt(history, resumed=True).messages) == 1 + 8 + 1
    assert (
        card.prompt(history, count_tokens=lambda text: 300).dropped
        and not card.prompt(history).dropped
    )
    with pytest.raises(OffbookError, match=r"history\[0\] is not a message"):
        card.prompt(["Hello."])
    early = card.prompt(history, summary=loader.Summary(text="They met.", covers=8))
    assert len(early.messages) == 1 + len(history) - 4
    with pytest.raises(OffbookError, match="summary is empty"):
        loader.Summary(text=" ", covers=8)
