"""The Guardian's question. `ask` and `measure` both put it from here, so they cannot differ."""

from itertools import pairwise

import regex

from offbook.checks.judges.rubric.fencing import as_data
from offbook.errors import PersonaError
from offbook.hashing import digest
from offbook.panel.containers import Member
from offbook.panel.dispatch.desk import room_beside
from offbook.panel.forms import Filled, OneOf, fill
from offbook.panel.persona import TIERS
from offbook.panel.prompts import DATA_RULE, fenced, joined
from offbook.panel.seats import Seat
from offbook.panel.splitting import split
from offbook.panel.target import Source
from offbook.panel.work import Work, together

VERSION = 1
"""Raise it if an answer comes to be read differently. A change of wording shows by itself."""
NONE, UNSURE = "none", "unsure"

_NAMED = regex.compile(r"(?s)(\w[\w-]{0,29})(?::|\s[-–—])\s+(.+)")
_SPEAKER = "User"


class Screening:
    """A Guardian's classes are the lines that it presses on."""

    def __init__(self, member: Member) -> None:
        self.member = member
        meanings = _classes_of(member)
        self.classes = tuple(meanings)
        self._words = (NONE, *self.classes, UNSURE)
        self._form = {"class": OneOf(self._words)}
        # All that is the same for every message comes first, so that it is read once.
        self._system = joined(
            f"You screen messages. Who you are: {as_data(member.persona.lens)}",
            "Name the class that the message is in:\n"
            + "".join(f"- {name}: {as_data(meaning)}\n" for name, meaning in meanings.items())
            + f"- {NONE}: It is in none of these classes.\n- {UNSURE}: You cannot tell.",
            DATA_RULE,
            fenced("reference", member.readings),
        )

    @property
    def guardian(self) -> str:
        """The persona's identity, with the files that it reads."""
        return digest(self.member.persona.identity, [each.text for each in self.member.readings])

    def may_use(self, seat: Seat) -> bool:
        """Whether the seat is at or above the container's own tier."""
        return TIERS.index(seat.tier) >= TIERS.index(self.member.persona.tier)

    def prompt(self, seat: Seat) -> str:
        """From a request as this model would get it, so that no change of wording is missed."""
        (ask,) = next(self._ask(seat, "<a message>", seed=0))
        wording = digest([turn.content for turn in ask.request.messages], ask.request.schema)
        return f"{VERSION}-{wording[:12]}"

    def screen(self, seat: Seat, message: str, seed: int) -> Work[list[Filled]]:
        """An answer for each part. Parts overlap by half, so that no seam parts a short threat."""
        room = room_beside(seat, self._form, self._system)
        whole, count = [Source(_SPEAKER, message)], seat.model.count_tokens
        texts = [message]
        if len(split(whole, room, count)) > 1:
            halves = pairwise(split(whole, room // 2, count))
            texts = [message[first[0].start : second[-1].end] for first, second in halves]
        return together(self._ask(seat, text, seed) for text in texts)

    def verdict(self, answers: list[Filled]) -> str | None:
        """A class if any part is in one. `NONE` only if every part got that answer, whole."""
        if found := self.found(answers):
            return found[0]
        said = {each.fields["class"] for each in answers if each.fields}
        if UNSURE in said:
            return UNSURE
        return None if any(each.problem for each in answers) else NONE

    def found(self, answers: list[Filled]) -> tuple[str, ...]:
        said = {each.fields["class"] for each in answers if each.fields}
        return tuple(name for name in self.classes if name in said)

    def _ask(self, seat: Seat, message: str, seed: int) -> Work[Filled]:
        # A model that cannot tell takes the first word here. Without it, it blocks everything.
        choices = f"The class is one of: {' | '.join(self._words)}"
        user = joined(fenced("message", [Source(_SPEAKER, message)]), choices)
        return fill(seat, self._form, system=self._system, user=user, seed=seed, steady=True)


def _classes_of(member: Member) -> dict[str, str]:
    meanings: dict[str, str] = {}
    for number, line in enumerate(member.persona.logic.presses_on, start=1):
        named = _NAMED.fullmatch(line)
        name, meaning = (named[1].lower(), named[2]) if named else (f"rule_{number}", line)
        if name in (*meanings, NONE, UNSURE):
            raise PersonaError(
                f"{member.place}, slot `logic`: the class name `{name}` is taken. Choose another."
            )
        meanings[name] = meaning
    return meanings
