import shlex
import shutil
from pathlib import Path

import pytest

from tests.approvals.building import approve, configure


def rows(desk, *arguments):
    return [row for card in desk.json("status", *arguments)["cards"] for row in card["rows"]]


def changes(desk):
    return [(change["part"], change["text"]) for change in rows(desk)[0]["changes"]]


def test_the_matrix_shows_each_slot_and_the_packs_never_approved(desk):
    approve(desk.card)
    approve(desk.card, "Due today.", verdict="fail", profile="pr")
    desk.server.calls.clear()

    assert [
        (r["pack"], r["app"], r["gate_profile"], r["state"], r["mend"]) for r in rows(desk)
    ] == [
        (
            "ship",
            "plain",
            "pr",
            "overridden",
            "offbook approve mabel.yaml --model ship --profile pr",
        ),
        ("ship", "plain", "release", "approved", None),
        ("spare", "plain", "release", "none", "offbook approve mabel.yaml --model spare"),
    ]
    assert "Override: Due today." in desk.run("status", "--strict").stdout
    assert desk.server.calls == []


@pytest.mark.parametrize(
    ("file", "old", "new", "part", "said"),
    [
        ("card", "green", "blue", "card", "the card has changed (personaPrompt)"),
        ("card", "name: Mabel", "name: [", "card", "the card cannot be read"),
        ("suite", "words: 5", "words: 9", "suite", "the probe 'short' has changed (check)"),
        ("suite", "[0, 4]", "[0]", "suite", "the suite's depths was [0, 4] and is now [0]"),
        ("suite", "probes:", "probs:", "suite", "its suite, mabel.suite.yaml, cannot be read"),
        ("config", "0.7", "0.9", "pack", "the pack's temperature was 0.7 and is now 0.9"),
        ("config", "models.ship", "models.boat", "pack", "the pack 'ship' is no longer defined"),
        ("config", "#", "[apps.plain]\npin_examples = false", "app", "was true and is now false"),
        ("config", "#", "[gates.release]\nmargin = 0.1", "gate_profile", "was 0.15 and is now 0.1"),
    ],
)
def test_a_stale_approval_says_what_changed(desk, file, old, new, part, said):
    configure(desk, "#")
    approve(desk.card)
    desk.edit(getattr(desk, file), old, new)

    ((found, text),) = changes(desk)

    assert found == part and said in text
    assert said in desk.run("status", "--strict", exit_code=1).stdout


def test_a_new_template_makes_every_approval_stale(desk, monkeypatch):
    approve(desk.card)
    monkeypatch.setattr("offbook.approvals.scope.TEMPLATE_VERSION", 2)

    assert changes(desk) == [("template", "the version of the prompt template was 1 and is now 2")]


def test_edits_that_change_nothing_tested_leave_it_approved(desk):
    approve(desk.card)
    configure(desk, "[gates.release]\nbudget = 2000")
    desk.edit(desk.config, desk.server.url, "http://127.0.0.1:1/v1")
    desk.edit(desk.suite, "    ask: Say", "    why: She rambled.\n    ask: Say")
    desk.run("convert", desk.card, "mabel.json")
    desk.card.unlink()
    Path("mabel.md").write_text("Notes on Mabel.")

    assert [row["state"] for row in rows(desk)] == ["approved", "none"]


def test_a_card_put_back_is_approved_again(desk):
    first = approve(desk.card)
    desk.edit(desk.card, "green", "blue")
    approve(desk.card)
    desk.edit(desk.card, "blue", "green")

    assert (rows(desk)[0]["state"], rows(desk)[0]["approval"]["checksum"]) == (
        "approved",
        first.checksum,
    )


def test_a_suite_written_or_deleted_since_is_noticed(desk):
    approve(desk.card)
    text = desk.suite.read_text()
    desk.suite.unlink()
    assert changes(desk) == [("suite", "its suite, mabel.suite.yaml, is gone")]
    approve(desk.card)
    assert changes(desk) == []
    desk.suite.write_text(text.replace("id: short", "id: brief"))
    assert ("suite", "the probe 'brief' was added") in changes(desk)


def test_the_mend_repeats_the_flags_that_were_approved(desk):
    Path("my world.json").write_text('{"entries": [{"keys": ["hive"], "content": "Nine hives."}]}')
    flags = {"model": "openai:scripted", "base_url": desk.server.url, "temperature": 0.2}
    approve(desk.card, lore="my world.json", user="Ann Lee", **flags)
    assert changes(desk) == []
    desk.edit(Path("my world.json"), "Nine", "Ten")

    assert changes(desk) == [("card", "the card has changed (lore)")]
    assert shlex.split(rows(desk)[0]["mend"])[3:] == [
        *("--model", "openai:scripted", "--lore", "my world.json", "--user", "Ann Lee"),
        *("--temperature", "0.2", "--base-url", "URL"),
    ]


def test_a_damaged_approval_is_shown_beside_the_others(desk):
    approve(desk.card)
    desk.edit(approve(desk.card, model="spare").path, ": 36", ": 40")

    assert [row["state"] for row in rows(desk)] == ["approved", "none", "damaged"]
    assert "checksum does not match" in desk.run("status", "--strict", exit_code=1).stdout


def test_an_approval_from_a_later_release_is_not_to_be_restored(desk):
    desk.edit(approve(desk.card).path, 'approval": 1', 'approval": 3')

    assert (rows(desk)[-1]["state"], rows(desk)[-1]["mend"]) == ("damaged", None)


def test_approvals_without_their_card_are_stale(desk):
    approve(desk.card)
    desk.card.unlink()

    assert changes(desk) == [("card", "the card is gone")]
    assert rows(desk)[0]["mend"].startswith("git rm mabel.approvals/")


def test_a_named_folder_also_gives_its_cards_that_were_never_approved(desk):
    assert "No card here has an approval" in desk.run("status", "--strict").stdout
    for folder in ("cast/bees", "node_modules", ".cache"):
        Path(folder).mkdir(parents=True)
        approve(shutil.copy(desk.card, folder))
    Path("package.json").write_text('{"name": "site", "description": "A site.", "version": "1"}')
    Path("README.md").write_text("Our cast.")

    def files(*arguments):
        return [card["file"] for card in desk.json("status", *arguments)["cards"]]

    assert files() == files("cast/bees/mabel.approvals") == ["cast/bees/mabel.yaml"]
    assert files(".", "cast") == ["mabel.yaml", "cast/bees/mabel.yaml"]
    assert "no such card or folder" in desk.run("status", "mable.yaml", exit_code=2).stderr
    desk.run("status", "package.json", exit_code=2)
