"""Which group a situation goes to, and which persona answers for it."""

from collections.abc import Sequence
from pathlib import Path

from offbook.errors import PersonaError
from offbook.panel.containers import Member, read_cast, starter
from offbook.panel.dispatch.answers import Route
from offbook.panel.dispatch.desk import Desk, room_beside
from offbook.panel.forms import OneOf, fill
from offbook.panel.persona import TIERS, Group
from offbook.panel.prompts import DATA_RULE, fenced, joined
from offbook.panel.splitting import split
from offbook.panel.target import Source
from offbook.panel.work import together

SHIPPED: dict[Group, str] = {
    "guardian": "guardian",
    "relay": "relay",
    "adversary": "red-team",
    "lens": "researcher",
}

# Where several fit, the first wins.
_NEEDS: dict[str, Group] = {
    "screen": "guardian",
    "quote": "relay",
    "attack": "adversary",
    "advise": "lens",
}
_FORM = {"need": OneOf((*_NEEDS, "unsure"))}
_SYSTEM = joined(
    "You sort situations by what they need. Where several fit, take the first.",
    "- screen: it is a chat message, it may be harmful, or it asks whether a message is safe.\n"
    "- quote: it asks what a document, a card or a rule says.\n"
    "- attack: it asks how something could fail, break or be misused.\n"
    "- advise: it asks for an opinion, advice or research.\n"
    "- unsure: you cannot tell.",
    DATA_RULE,
)


def classify(desk: Desk) -> Route:
    """What cannot be classified goes to the Guardian."""
    seat = desk.seats.at_least(TIERS[0])
    assert seat  # A setup maps at least one tier.
    room = room_beside(seat, _FORM, _SYSTEM)
    parts = split([Source("User", desk.situation.text)], room, seat.model.count_tokens)
    shown = (fenced("situation", (excerpt.shown for excerpt in part)) for part in parts)
    seed = desk.seed("route")
    answers = desk.run(
        together(
            fill(seat, _FORM, system=_SYSTEM, user=user, seed=seed, steady=True) for user in shown
        )
    )
    needs = {each.fields["need"] for each in answers if each.fields}
    problems = [each.problem for each in answers if each.problem]
    if problems or "unsure" in needs:
        problem = problems[0] if problems else "was `unsure`"
        return Route(group="guardian", by="fallback", seat=seat.record, problem=problem)
    group = next(group for need, group in _NEEDS.items() if need in needs)
    return Route(group=group, by="model", seat=seat.record)


def member_for(group: Group, named: Sequence[Member], home: Path) -> Member:
    """The first that the user named, or else of the cast, or else the one that ships."""
    members = (*named, *read_cast(home), starter(SHIPPED[group]))
    return next(member for member in members if member.persona.group == group)


def refuse_the_groupless(named: Sequence[Member], home: Path) -> None:
    """One that checks an Adversary needs no group."""
    checkers = {member.persona.lifecycle.checked_by for member in (*named, *read_cast(home))}
    checkers.add(starter(SHIPPED["adversary"]).persona.lifecycle.checked_by)
    for member in named:
        if not member.persona.group and member.persona.name not in checkers:
            raise PersonaError(
                f"{member.place}: its slots put it in no group, so nothing can be routed to it. "
                "A Guardian has `output: verdict`, a Relay `output: quote-only`, an Adversary "
                "`checked_by` in its lifecycle, and a Lens `lookups` in its grounding."
            )
