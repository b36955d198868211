import json
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from ruamel.yaml import YAML

from offbook.approvals.files import (
    is_approval_file,
    read_approval,
    read_approvals,
    write_approval,
)
from offbook.approvals.scope import differences, in_slot
from offbook.approvals.text import stored_fields
from offbook.character.formats.native import native_fields
from offbook.character.identity import card_hash
from offbook.character.reading import read_card
from offbook.character.schema import Character
from offbook.errors import BaselineError, CardError
from offbook.loader import load_approved
from offbook.models.pack import ModelPack, Sampler
from offbook.prompt.apps import APPS
from offbook.suite.reading import read_suite
from offbook.suite.schema import Suite
from tests.approvals.building import SAMPLE, SAMPLE_CARD, approve, rewritten

SHIP = ModelPack(
    name="ship", model="openai:scripted", context_tokens=4096, sampler=Sampler(temperature=0.7)
)
AWKWARD = st.lists(
    st.sampled_from([*" \t\n\r\\\"'#:-|\xa0\x85\u2028é蜂🐝", "\\u0000", "<<<<<<< a", "null", "1e3"])
).map("".join)
VALUES = st.recursive(
    AWKWARD
    | st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(AWKWARD, inner, max_size=3),
    max_leaves=5,
)


def holding(character):
    record = read_approval(SAMPLE).record
    card = record.scope.card.model_copy(update={"hash": card_hash(character)})
    scope = record.scope.model_copy(update={"card": card})
    return record.model_copy(update={"card": native_fields(character), "scope": scope})


def test_the_saved_sample_with_judges_opens_whole_and_loads():
    folder = SAMPLE_CARD.parents[1] / "approved-v1-judged"
    (approval,) = read_approvals(folder / "mabel.yaml")
    record = approval.record

    assert stored_fields(record)["checksum"] == approval.checksum
    assert (record.review.state, len(record.review.labels)) == ("confirmed", 12)
    assert [(judge.kind, judge.state) for judge in record.judges] == [
        ("refuses", "own"),
        ("rubric", "no_judge"),
    ]
    assert (record.cells[1].corrected, record.scope.gate.floors) == ((1, 0.845, 1), {"safety": 0.8})
    shelf = load_approved(folder / "manifest.json", pack="ship", entitled=lambda card: True)
    assert shelf.cards["mabel"].advisory == ("gentle",)


def test_an_approval_with_no_judge_is_written_as_it_always_was():
    approval = read_approval(SAMPLE)
    assert stored_fields(approval.record)["checksum"] == approval.checksum


def test_the_saved_sample_opens_whole():
    (approval,) = read_approvals(SAMPLE_CARD)

    assert approval.character == read_card(SAMPLE_CARD).character
    assert Suite.model_validate(approval.suite) == read_suite(
        SAMPLE_CARD.with_suffix(".suite.yaml")
    )
    assert (approval.title, approval.suite_derived) == ("version 3, approved 2026-12-25", False)
    assert approval.record.waivers == {"short": "She rambles when tired."}
    assert differences(approval, SHIP, APPS["plain"]) == ()


@settings(max_examples=10, suppress_health_check=list(HealthCheck))
@example(persona="Keeps bees. \nSells honey.\t\n", extensions={"a": [1.0, 1e-07]})
@given(persona=AWKWARD, extensions=st.dictionaries(AWKWARD, VALUES, max_size=2))
def test_any_card_comes_back_exactly_from_a_trimmed_crlf_checkout(tmp_path, persona, extensions):
    character = Character(id="m", name="M", persona_prompt=persona, extensions=extensions)
    path = write_approval(tmp_path / "m.yaml", holding(character)).path
    path.write_bytes(re.sub(rb"[ \t]*\n", b"\r\n", path.read_bytes()))

    assert read_approval(path).character == character


def test_every_public_card_comes_back_exactly(shared_data, tmp_path):
    tried = 0
    for path in sorted(shared_data.rglob("*.png"), key=lambda path: path.name)[:6]:
        try:
            character = read_card(path).character
        except CardError:
            continue
        written = write_approval(tmp_path / "card.png", holding(character))
        assert read_approval(written.path).character == character
        tried += 1

    assert tried


def test_a_card_too_big_for_yaml_can_be_approved(tmp_path):
    lore = [{"content": f"{number} " + "honey " * 30_000} for number in range(15)]
    character = Character(id="m", name="M", persona_prompt="Keeps bees.", lore=lore)

    path = write_approval(tmp_path / "m.json", holding(character)).path

    assert read_approval(path).character == character
    assert is_approval_file(Path(shutil.copy(path, tmp_path / "copy.yaml")))


@pytest.mark.parametrize("style", ["flow", "block", "json"])
def test_reformatting_keeps_the_checksum(tmp_path, style):
    yaml, path = YAML(typ="safe", pure=True), tmp_path / "a.yaml"
    fields = yaml.load(SAMPLE)
    if style == "json":
        path.write_text(json.dumps(fields, sort_keys=True).replace("1.0,", "1,"))
    else:
        yaml.default_flow_style = style == "flow"
        yaml.dump(fields, path)

    assert read_approval(path).checksum == read_approval(SAMPLE).checksum


def test_fields_that_later_releases_add_change_no_hash(tmp_path, monkeypatch):
    class LaterCharacter(Character):
        mood: str = "calm"

    monkeypatch.setattr("offbook.approvals.files.Character", LaterCharacter)
    path = rewritten(SAMPLE, tmp_path / "a.yaml", lambda fields: fields.update(judge="nli"))

    assert read_approval(path).character.mood == "calm"
    assert card_hash(read_approval(path).character) == read_approval(SAMPLE).scope.card.hash


@pytest.mark.parametrize("app", APPS)
def test_an_app_setting_that_came_in_later_leaves_an_approval_current(desk, app):
    def forget(fields):
        del fields["scope"]["app"]["summary_words"]

    path = approve(desk.card, app=app).path
    approval = read_approval(rewritten(path, path, forget))

    assert differences(approval, SHIP, APPS[app]) == ()
    assert differences(approval, SHIP, replace(APPS[app], summary_words=7)) != ()


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("green eyes", "blue eyes", "line 3: the checksum does not match"),
        ("attempts: 1", "attempts: 1\nnote: fine", "the checksum does not match"),
        (
            "verdict: pass\n",
            "<<<<<<< HEAD\na: 1\n=======\n>>>>>>> b\n",
            "line 6: it holds the mark",
        ),
        ("offbook_approval: 1", "offbook_approval: 3", "reads up to 2. Upgrade Offbook"),
        ("offbook_approval: 1", "", "this is not an approval"),
        ("sequence: 1", "sequence: [1", r"line \d+: this is not valid YAML \(.*\)\. Restore it"),
    ],
)
def test_damage_is_named_with_its_file_and_fix(tmp_path, old, new, said):
    path = tmp_path / "a.yaml"
    path.write_text(SAMPLE.read_text().replace(old, new))

    with pytest.raises(BaselineError, match=said) as caught:
        read_approval(path)

    assert str(caught.value).startswith(str(path))


def test_no_part_of_a_file_passes_for_the_whole(tmp_path):
    data, path = SAMPLE.read_bytes(), tmp_path / "a.yaml"
    for end in range(0, len(data) - 3, 397):
        path.write_bytes(data[:end])
        with pytest.raises(BaselineError, match="Restore it"):
            read_approval(path)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda fields: fields["card"].update(name="Maud"), "not the one that was approved"),
        (lambda fields: fields["card"].update(mood="calm"), "cannot read card.mood.*Upgrade"),
        (lambda fields: fields.pop("scope"), "cannot read scope"),
    ],
)
def test_a_sound_checksum_is_not_enough(tmp_path, change, said):
    with pytest.raises(BaselineError, match=said):
        read_approval(rewritten(SAMPLE, tmp_path / "a.yaml", change))


def test_order_does_not_depend_on_the_clock_or_the_name(tmp_path):
    record, card = read_approval(SAMPLE).record, tmp_path / "m.yaml"
    times = ["2031-01-01T00:00:00Z", "2020-01-01T00:00:00Z", "2020-01-01T00:00:00Z"]
    for sequence, approved in enumerate(times, start=1):
        last = write_approval(
            card, record.model_copy(update={"sequence": sequence, "approved": approved})
        )
    shutil.copy(last.path, last.path.with_name("a copy.yaml"))
    (last.path.parent / f"._{last.path.name}").write_bytes(b"\0\5")
    (last.path.parent / "README.md").write_text("Do not edit.")

    assert [approval.record.sequence for approval in read_approvals(card)] == [1, 2, 3]


def test_approvals_from_two_branches_merge(yaml_desk):
    def git(*words):
        who = ["-c", "user.name=T", "-c", "user.email=t@example.org", "-c", "commit.gpgsign=false"]
        subprocess.run(["git", *who, *words], check=True, capture_output=True)

    def commit_approval(**options):
        approval = approve(yaml_desk.card, **options)
        git("add", ".")
        git("commit", "-m", "Approve")
        return approval.checksum

    git("init", "-b", "main")
    first = commit_approval(profile="pr")
    git("switch", "-c", "other")
    theirs = commit_approval(passed=35)
    git("switch", "main")
    ours = commit_approval(passed=37)
    git("merge", "other", "-m", "Merge")

    merged = [approval.checksum for approval in read_approvals(yaml_desk.card)]
    assert (merged[0], set(merged[1:])) == (first, {ours, theirs})


def test_an_approval_is_told_from_a_card(yaml_desk):
    path = approve(yaml_desk.card).path
    moved = Path(shutil.copy(path, "elsewhere.yaml"))
    path.write_text("<<<<<<< HEAD")

    assert is_approval_file(path) and is_approval_file(moved)
    assert not any(
        map(is_approval_file, [yaml_desk.card, yaml_desk.suite, path.parent, Path("main")])
    )


def test_a_slot_is_one_pack_and_one_app(desk):
    ours = [approve(desk.card, profile="pr"), approve(desk.card)]
    approve(desk.card, app="sillytavern")
    approve(desk.card, model="spare")

    assert list(in_slot(read_approvals(desk.card), SHIP, APPS["plain"])) == ours


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"base_url": "http://127.0.0.1:1/v1", "concurrency": 9, "api_key_env": "KEY"}, ()),
        ({"sampler": Sampler(temperature=0.7, top_k=40), "turns": "any"}, ()),
        ({"sampler": Sampler()}, ("the pack's temperature was 0.7 and is now unset",)),
        ({"context_tokens": 2048}, ("the pack's context_tokens was 4096 and is now 2048",)),
        ({"turns": "no_system"}, ("the pack's turns was unset and is now 'no_system'",)),
        ({"quantisation": "Q4"}, ("the pack's quantisation was unset and is now 'Q4'",)),
        ({"model": "ollama:b"}, ("the pack's model was 'openai:scripted' and is now 'ollama:b'",)),
    ],
)
def test_only_what_changes_a_reply_makes_a_pack_differ(change, said):
    assert differences(read_approval(SAMPLE), replace(SHIP, **change), APPS["plain"]) == said
