from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from offbook.errors import PersonaError
from offbook.models.seam import Reply
from offbook.panel.containers import (
    STARTERS,
    parse_persona,
    persona_text,
    read_cast,
    read_member,
    starter,
)
from offbook.panel.forms import OneOf, Several, Text, read_answer
from offbook.panel.persona import SLOTS
from offbook.panel.splitting import split
from offbook.panel.target import Source

SAMPLE = Path(__file__).parents[1] / "samples" / "persona-v1.yaml"
WHOLE = {
    "lens": "A nurse",
    "logic": "Doses",
    "grounding": "none",
    "output": "review",
    "tier": "floor-local",
    "lifecycle": "synthesized",
}
quick = settings(derandomize=True, max_examples=60, deadline=None)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=4,
)


def written(folder, **slots):
    path = folder / "nurse.persona.yaml"
    path.write_text("".join(f"{k}: {v}\n" for k, v in (WHOLE | slots).items() if v is not None))
    return path


def test_the_saved_sample_opens_whole():
    persona = read_member(SAMPLE).persona

    assert (persona.name, persona.tier, persona.stance) == ("pharmacist", "heavy-local", "hostile")
    assert persona.logic.openers == ("How many of these can I take?",)
    assert (persona.grounding.lookups.most, persona.lifecycle.checked_by) == (3, "newcomer")


def test_an_omitted_stance_is_recorded_as_neutral(tmp_path):
    persona = read_member(written(tmp_path, tier="Heavy Local")).persona

    assert (persona.name, persona.tier) == ("nurse", "heavy-local")
    assert "stance: neutral" in persona_text(persona)


@pytest.mark.parametrize("name", STARTERS)
def test_a_written_container_reads_back(tmp_path, name):
    (tmp_path / "copy.yaml").write_text(persona_text(starter(name).persona))

    assert read_member(tmp_path / "copy.yaml").persona == starter(name).persona


@pytest.mark.parametrize(
    ("slot", "value"),
    [
        *((slot, None) for slot in WHOLE),
        ("lens", '""'),
        ("logic", "[]"),
        ("grounding", "nowhere.md"),
        ("grounding", "{lookups: {most: 2}}"),
        ("grounding", "{lookups: {hook: true, most: 99}}"),
        ("grounding", "mabel.suite.yaml"),
        ("output", "essay"),
        ("tier", "cheap"),
        ("stance", "grumpy"),
        ("lifecycle", "graduated"),
    ],
)
def test_an_invalid_container_names_its_slot(tmp_path, slot, value):
    (tmp_path / "mabel.suite.yaml").write_text("probes: []")

    with pytest.raises(PersonaError, match=f"nurse.persona.yaml.*slot `{slot}`"):
        read_member(written(tmp_path, **{slot: value}))


def test_a_misspelt_slot_is_named_with_its_line(tmp_path):
    with pytest.raises(PersonaError, match=r"line 6: there is no slot `lense`.* mean `lens`"):
        read_member(written(tmp_path, lens=None, lense="A nurse"))


def test_only_a_graduate_belongs_in_the_cast(tmp_path):
    (tmp_path / "cast").mkdir()
    written(tmp_path / "cast")

    with pytest.raises(PersonaError, match="slot `lifecycle`"):
        read_cast(tmp_path)


@pytest.mark.parametrize(
    ("slots", "group"),
    [
        ({"output": "verdict"}, "guardian"),
        ({"output": "quote-only"}, "relay"),
        ({}, "adversary"),
        ({"lifecycle": "synthesized"}, "lens"),
        ({"lifecycle": "synthesized", "grounding": None}, None),
    ],
)
def test_the_first_group_that_fits_is_read_off_the_slots(slots, group):
    fits_all = {
        "grounding": {"lookups": {"hook": True}},
        "lifecycle": {"stage": "synthesized", "checked_by": "newcomer"},
    }

    assert parse_persona(WHOLE | fits_all | slots, "here", "nurse").group == group


@quick
@given(st.sampled_from(SLOTS), json_values)
def test_any_value_in_a_slot_reads_or_names_it(slot, value):
    try:
        parse_persona(WHOLE | {slot: value}, "here", "nurse")
    except PersonaError as error:
        assert f"slot `{slot}`" in str(error)


@quick
@given(st.text("ab .\n。", max_size=300), st.integers(12, 60))
def test_parts_fit_and_join_to_the_whole(text, room):
    parts = split([Source("f", text)], room, len)

    assert "".join(each.text for part in parts for each in part) == text
    assert all(len("".join("".join(each.text for each in part).split())) <= room for part in parts)


FORM = {"said": Several({"word": Text("a word"), "grade": OneOf(("good", "very_bad"))}, 2)}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('Sure!\n```json\n{"said": [{"word": " hi ", "grade": "Very bad"}]}\n```', ["hi"]),
        ('{"said": [{"word": "a word", "grade": "good"}, {"word": "]", "grade": "good"}]}', []),
        ('{"said": [{"word": "hi", "grade": "fair"}, 3]}', []),
        ('{"other": []}', None),
        ("[" * 10_000, None),
    ],
    ids=["fenced", "copied", "misshapen", "another", "deep"],
)
def test_an_answer_is_read_by_its_form(text, said):
    fields = read_answer(Reply(text, "stop"), FORM).fields

    assert (fields and [each["word"] for each in fields["said"]]) == said


@quick
@given(st.text('{}[]":, saidwor\\', max_size=30), st.sampled_from(["stop", "length"]))
def test_any_answer_is_read_or_explained(text, finish):
    filled = read_answer(Reply(text, finish), FORM)

    assert filled.fields or filled.problem
