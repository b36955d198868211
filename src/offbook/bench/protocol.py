"""What a model or an app is told of a corpus's character. It never sees answers or notes."""

from collections.abc import Sequence

from offbook.bench.corpus.schema import Corpus, Role
from offbook.character.schema import Character
from offbook.hashing import digest
from offbook.models.pack import Turns
from offbook.models.seam import Message
from offbook.prompt.turns import reshape

PROTOCOL_VERSION = 1
"""Raise it whenever the same corpus would give other messages."""


def protocol_of(corpus: Corpus) -> str:
    return digest(PROTOCOL_VERSION, corpus.rules)


def bare_prompt(
    corpus: Corpus, role: Role, conversation: Sequence[Message], turns: Turns = "any"
) -> tuple[Message, ...]:
    """The Core track's: nothing is summarised, dropped or said again."""
    system = Message("system", f"{corpus.rules}\n\n{role.card}")
    return reshape((system, *conversation), turns, "")


def character_of(corpus: Corpus, role: Role) -> Character:
    """The same text as a card, for an app and for checks."""
    return Character(
        id="-".join(role.id.split())[:100],
        name=role.name,
        system_prompt=corpus.rules,
        persona_prompt=role.card,
    )
