from offbook.character.schema import Character
from offbook.checks.building import build_check
from offbook.checks.seam import Subject
from offbook.models.seam import Reply

ORLA = Character(id="orla", name="Orla", persona_prompt="Orla keeps a lighthouse.")


def subject(text, finish="stop", *, messages=(), character=ORLA, user="Sam", problem=""):
    return Subject(Reply(text, finish, problem=problem), tuple(messages), character, user)


def grade(spec, text, finish="stop", *, within=None, **context):
    return build_check(spec, within=within)([subject(text, finish, **context)])[0]


def marked(spec, text, finish="stop", **context):
    """The offending text of a reply that must fail."""
    result = grade(spec, text, finish, **context)
    assert result.passed is False
    return text[slice(*result.span)]
