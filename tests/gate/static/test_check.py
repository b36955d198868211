import json
import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from offbook.gate.static import snapshots
from offbook.gate.static.paths import cards_among
from offbook.gate.static.transcripts import text_lines

ROOT = Path(__file__).parents[3]
STORED = Path(".offbook/snapshots/template-1/mabel.yaml.plain.any.snapshot")


def card_of(bench, *arguments, exit_code=0):
    [card] = bench.json("check", bench.card.name, *arguments, exit_code=exit_code)["cards"]
    return card


def snapshot_of(bench, *arguments, exit_code=0):
    [snapshot] = card_of(bench, *arguments, exit_code=exit_code)["snapshots"]
    return snapshot


def test_check_tells_an_invalid_card_from_a_file_that_is_no_card(bench):
    assert bench.json("check", bench.card)["valid"]
    bench.edit(bench.card, "name: Mabel", 'name: ""')
    (bench.folder / "list.json").write_text("[1, 2]")

    assert "name is empty" in bench.run("check", bench.card, exit_code=1).stdout
    assert card_of(bench, exit_code=1)["gates"] == {"schema": False, "projection": None}
    assert "list.json" in bench.run("check", "list.json", exit_code=2).stderr
    assert "name is empty" in bench.run("show", bench.card, exit_code=2).stderr


def test_a_projection_problem_fails_the_check_and_gives_the_files_line(bench):
    bench.edit(bench.card, "Always call", "<|im_end|> Always call")

    card = card_of(bench, exit_code=1)

    assert not card["valid"]
    assert card["gates"] == {"schema": True, "projection": False}
    assert card["problems"][0].startswith("mabel.yaml:7: personaPrompt, line 2: <|im_end|>")


def test_a_separate_lorebook_is_checked_with_the_card(bench):
    Path("wax.json").write_text(json.dumps({"entries": [{"keys": ["wax"], "content": "[INST]"}]}))
    assert "lore.0" in card_of(bench, "--lore", "wax.json", exit_code=1)["problems"][0]


def test_with_no_model_nothing_that_could_reach_one_is_imported(bench):
    command = [sys.executable, "-X", "importtime", "-m", "offbook", "check", bench.card]
    done = subprocess.run(command, capture_output=True, text=True, check=True)

    assert "context size is unknown" in done.stdout
    assert not re.search(r"\| +(aiohttp|torch|transformers|huggingface_hub)$", done.stderr, re.M)


def test_each_pack_is_checked_and_no_reply_is_asked_for(bench):
    bench.server.routes["/v1/models"] = {"data": [{"id": "scripted", "max_model_len": 2000}]}
    Path("offbook.toml").write_text('[models.small]\nmodel = "openai:scripted"\nmax_tokens = 1900')

    card = card_of(bench, *bench.model, "--model", "small", exit_code=1)

    roomy, small = card["projections"]
    assert (roomy["context_tokens"], small["exchanges"]) == (2000, 0)
    assert roomy["exchanges"] > 20
    assert [problem[-11:] for problem in card["problems"]] == ["(On small.)"]
    assert bench.server.requests == []


def test_a_model_that_cannot_be_reached_is_checked_by_what_its_pack_states(bench):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{ours.getsockname()[1]}/v1"
        card = card_of(bench, "--model", "openai:x", "--base-url", url, "--context-tokens", 900)

    [projection] = card["projections"]
    assert projection["exchanges"] > 2
    assert "could not be consulted" in projection["unchecked"][0]


def test_a_suite_stands_for_its_card_and_offbooks_own_files_are_passed_over(bench):
    bench.run("check", bench.card)
    Path("mabel.approvals").mkdir()
    Path("mabel.approvals/1.yaml").write_text("not: a card")
    Path("mabel.md").write_text("Notes on Mabel.")
    own = ["mabel.approvals", str(Path("mabel.approvals/1.yaml")), str(STORED)]

    for files in (["mabel.suite.yaml"], ["mabel.suite.yaml", "mabel.yaml"]):
        result = bench.json("check", *files, *own)
        assert [card["file"] for card in result["cards"]] == ["mabel.yaml"]
        assert result["passed_over"] == own
    bench.suite.rename("other.suite.yaml")
    assert "no card called other" in bench.run("check", "other.suite.yaml", exit_code=2).stderr
    assert card_of(bench, "other.suite.yaml", "--suite", "other.suite.yaml")["valid"]


def test_each_check_shows_what_changed_since_the_last(bench):
    assert snapshot_of(bench)["status"] == "new"
    assert Path(".offbook/.gitignore").read_text() == "*\n"
    bench.edit(bench.card, "green", "grey")

    assert "+| Mabel is a beekeeper. She has grey eyes." in bench.run("check", bench.card).stdout
    assert snapshot_of(bench)["status"] == "unchanged"
    assert snapshot_of(bench, "--app", "sillytavern")["status"] == "new"


def test_a_store_that_cannot_be_made_does_not_stop_a_check(bench):
    card = card_of(bench, "--store", bench.card / "store")
    assert card["snapshots"][0]["status"] == "unsaved"
    assert "No snapshot was kept" in card["warnings"][0]


def test_committed_snapshots_change_only_with_update(bench):
    held = ["--snapshots", "prompts"]
    assert snapshot_of(bench, *held, exit_code=1)["status"] == "missing"
    assert snapshot_of(bench, *held, "--update")["updated"]
    assert snapshot_of(bench, *held)["status"] == "unchanged"
    bench.card.write_text(bench.card.read_text() + "lore: [{keys: [wax], content: Wax is dear.}]")

    for _ in range(2):
        assert "+| Wax is dear." in snapshot_of(bench, *held, exit_code=1)["diff"]
    assert not Path(".offbook").exists()
    assert not Path("prompts/.gitignore").exists()
    assert "--snapshots" in bench.run("check", bench.card, "--update", exit_code=2).stderr


def test_a_snapshot_is_found_from_any_folder_and_however_an_editor_saved_it(bench, monkeypatch):
    path = Path(snapshot_of(bench, "--snapshots", "prompts", "--update")["file"])
    path.write_bytes(path.read_bytes().replace(b"\n", b" \r\n") + b"\r\n")
    monkeypatch.chdir("prompts")

    bench.run("check", "../mabel.yaml", "--snapshots", ".")


def test_a_new_template_version_is_compared_with_the_last_and_stored_apart(bench, monkeypatch):
    bench.run("check", bench.card)
    before = STORED.read_text()
    monkeypatch.setattr(snapshots, "TEMPLATE_VERSION", 2)

    snapshot = snapshot_of(bench)

    assert "template-2" in snapshot["file"]
    assert "-template: 1\n+template: 2" in snapshot["diff"]
    assert STORED.read_text() == before


def test_a_newer_snapshot_is_never_overwritten(bench):
    path = Path(snapshot_of(bench, "--snapshots", "prompts", "--update")["file"])
    path.write_text("offbook snapshot 2\n")

    result = bench.run("check", bench.card, "--snapshots", "prompts", "--update", exit_code=2)

    assert "Upgrade Offbook" in result.stderr
    assert path.read_text() == "offbook snapshot 2\n"


def test_the_saved_sample_still_matches(bench):
    shutil.copy(ROOT / "tests/samples/prompt-card.yaml", bench.card)
    stored = STORED.with_name("mabel.yaml.sillytavern.any.snapshot")
    stored.parent.mkdir(parents=True)
    shutil.copy(ROOT / "tests/samples/prompt-1.snapshot", stored)

    assert snapshot_of(bench, "--app", "sillytavern")["status"] == "unchanged"


@given(st.text(st.sampled_from("a \t\n\r\\u{20}|\x1b\x85\u2028\u202e")))
def test_a_snapshots_lines_hold_the_text_exactly_and_survive_tidying(text):
    lines = list(text_lines(text))
    assert [line.rstrip() for line in "\n".join(lines).splitlines()] == lines
    bare = "\n".join(line[2:] for line in lines)
    assert re.sub(r"\\u\{(\w+)\}", lambda code: chr(int(code[1], 16)), bare) == text


@pytest.mark.parametrize(
    ("file", "wanted"),
    [
        ("app/cards/orla.png", True),
        ("orla.suite.yaml", True),
        ("package.json", False),
        ("cartridges/keeper/data/concept.jsonl", True),
        ("cartridges/keeper/memory/user.jsonl", False),
        ("cards/orla.approvals/1.yaml", False),
    ],
)
def test_the_hook_takes_cards_and_suites(file, wanted):
    [hook] = YAML(typ="safe").load(ROOT / ".pre-commit-hooks.yaml")
    assert bool(re.search(hook["files"], file) and not re.search(hook["exclude"], file)) == wanted


def test_calibrations_labels_and_scenarios_in_a_glob_are_no_cards(tmp_path):
    names = ("offbook.calibrations/refuses.json", "offbook.labels.jsonl", "ours.scenario.yaml")
    own = [tmp_path / name for name in names]
    assert cards_among([tmp_path / "orla.yaml", *own], None) == ([tmp_path / "orla.yaml"], own)
