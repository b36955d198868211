import pytest

from offbook.character.instructions.model import Instruction, Place
from offbook.character.schema import Character
from offbook.suite.coverage import line_is_gone, probes_for
from offbook.suite.schema import Probe

PERSONA = "{{char}} is 47 and has grey eyes.\nSay “aye”. 紅茶が好き。 Loves the sea."
ORLA = Character(id="orla", name="Orla Vey", persona_prompt=PERSONA)


def _said(text):
    start = PERSONA.index(text)
    return Instruction(text, "identity", (Place("personaPrompt", start, start + len(text)),))


LINES = [
    _said("{{char}} is 47 and has grey eyes."),
    _said("has grey eyes"),
    _said("Say “aye”."),
    _said("紅茶が好き。"),
    Instruction("Writes actions in asterisks", "style", ()),
]


def _probe(instruction):
    return Probe(id="p", instruction=instruction, ask=("Hi.",), check={"max_words": 9})


@pytest.mark.parametrize(
    ("quotation", "guarded", "gone"),
    [
        ("has grey eyes", [1], False),
        ("Writes actions in asterisks", [4], False),
        ('say  "AYE"', [2], False),
        ("Orla Vey is 47", [0], False),
        ("grey eyes. Say 'aye'", [0, 1, 2], False),
        ("紅茶", [3], False),
        ("Loves the sea.", [], False),
        (None, [], False),
        ("{{char}} is 4", [], True),
        ("has blue eyes", [], True),
        ("...", [], True),
    ],
)
def test_a_quotation_guards_the_lines_that_it_overlaps(quotation, guarded, gone):
    ids = probes_for(LINES, [_probe(quotation)], ORLA)
    assert ids == [("p",) if number in guarded else () for number in range(len(LINES))]
    assert line_is_gone(_probe(quotation), LINES, ORLA) is gone
