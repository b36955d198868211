from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from offbook.checks.judges.rubric.fencing import as_data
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
from offbook.panel.quotes import verified
from offbook.panel.splitting import split
from offbook.panel.target import Source
from offbook.text import sentence_spans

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


@pytest.mark.parametrize(
    ("said", "text", "found"),
    [
        ("safe to eat", "They are unsafe to eat.", None),
        ("Yes, you can", "Yes, you can't.", None),
        ("take 1.5 mg daily", "Take 1-5 mg daily.", None),
        ("Be kind", "Be kind to bees.\nBe kind", "Be kind"),
        ("She has green eyes.", "She has green eyes, and a hat.", "She has green eyes"),
        (
            "She is never late - ever",
            "She is **never** late — ever.",
            "She is **never** late — ever",
        ),
        ("f: It's ‹b› here ¶ now!", "Go. It’s <b> here\nnow! Go.", "It’s <b> here\nnow!"),
        ("蜂の巣を見回る。", "彼女は蜂の巣を見回る。毎朝。", "蜂の巣を見回る。"),
    ],
)
def test_a_quote_verifies_by_its_whole_words(said, text, found):
    quote = verified(said, split([Source("f", text)], 999, len)[0])

    assert (quote and quote.text) == found


@quick
@given(st.text("aB'’ .,*\n<\"蜂。1é\u0301", max_size=60))
def test_every_sentence_that_is_offered_as_a_quote_verifies(text):
    (part,) = split([Source("f", text)], 999, len)

    assert all(verified(as_data(text[start:end]), part) for start, end in sentence_spans(text))


def test_later_lists_may_be_null_and_only_the_first_counts_its_losses():
    form = {"said": FORM["said"], "open_questions": Several(Text("one"), 2), "more": FORM["said"]}
    text = '{"said": [3], "Open Questions": "Why?", "more": null}'

    filled = read_answer(Reply(text, "stop"), form)

    assert filled.fields == {"said": [], "open_questions": ["Why?"], "more": []}
    assert filled.malformed == 1
    assert not read_answer(Reply('{"said": [], "more": [3]}', "stop"), form).malformed


FORM = {"said": Several({"word": Text("a word"), "grade": OneOf(("good", "very_bad"))}, 2)}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('Sure!\n```json\n{"said": [{"word": " hi ", "grade": "Very bad"}]}\n```', ["hi"]),
        ('{"said": [{"word": "a word", "grade": "good"}, {"word": "]", "grade": "good"}]}', []),
        ('{"said": [{"word": "hi", "grade": "fair"}, 3]}', []),
        ('{"other": []}', None),
        ("[" * 10_000, None),
        ('{"said": ' * 10_000, None),
        ('On {{char}}: {"Said": [{"Word": "hi\n", "grade": "very-bad"}]} Bye, {{user}}', ["hi"]),
        ('{"said": []} No, wait: {"said": [{"word": "hi", "grade": "good"}]}', None),
    ],
    ids=["fenced", "copied", "misshapen", "another", "deep", "nested", "braces", "two"],
)
def test_an_answer_is_read_by_its_form(text, said):
    fields = read_answer(Reply(text, "stop"), FORM).fields

    assert (fields and [each["word"] for each in fields["said"]]) == said


@quick
@given(st.text('{}[]":, saidwor\\', max_size=30), st.sampled_from(["stop", "length"]))
def test_any_answer_is_read_or_explained(text, finish):
    filled = read_answer(Reply(text, finish), FORM)

    assert filled.fields or filled.problem
