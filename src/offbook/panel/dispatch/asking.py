"""`panel ask`: classify a situation, route it to a group, and call that group's skill."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from offbook.errors import PersonaError
from offbook.panel.containers import Member
from offbook.panel.dispatch.adversary import attack
from offbook.panel.dispatch.answers import Answer, Result, Route
from offbook.panel.dispatch.desk import Desk
from offbook.panel.dispatch.guardian import guard
from offbook.panel.dispatch.lens import reflect
from offbook.panel.dispatch.relay import relay
from offbook.panel.dispatch.routing import classify, member_for, refuse_the_groupless
from offbook.panel.dispatch.situation import Situation
from offbook.panel.grounding import Library
from offbook.panel.lifecycle import find_member
from offbook.panel.persona import Group
from offbook.panel.seats import Setup, seating


def answer(
    situation: Situation,
    setup: Setup,
    *,
    personas: Sequence[str] = (),
    group: Group | None = None,
    search_hook: str | None = None,
    progressed: Callable[[], None] = lambda: None,
) -> Answer:
    """`personas` are names or files. With a `group`, nothing is classified."""
    named = [find_member(each, setup.home, setup.store) for each in personas]
    refuse_the_groupless(named, setup.home)
    library = Library(search_hook, situation.knowledge)
    for member in named:  # Their faults are found before any model is asked.
        library.searches_of(member)
        if member.persona.group == "adversary":
            _checker_of(member, named, setup)
    with seating(setup) as seats:
        desk = Desk(situation=situation, seats=seats, library=library, progressed=progressed)
        route = Route(group=group, by="option") if group else classify(desk)
        asked = []
        if route.by == "model" and route.group != "guardian":
            # Otherwise the cheapest model, unmeasured, could steer a message past every screen.
            asked.append(guardian := member_for("guardian", named, setup.home))
            route = replace(route, guarded=guard(desk, guardian))
        held = route.guarded if route.guarded and route.guarded.held else None
        if held:
            route = Route(group="guardian", by="guardian", seat=route.seat)
        asked.insert(0, member := member_for(route.group, named, setup.home))
        result: Result
        match route.group:
            case "guardian":
                result = held or guard(desk, member)
            case "relay":
                result = relay(desk, member)
            case "adversary":
                asked.append(checker := _checker_of(member, named, setup))
                result = attack(desk, member, checker)
            case "lens":
                result = reflect(desk, member)
        left_aside = _left_aside(situation, route.group, named, asked)
        return Answer(
            route=route,
            persona=member.persona.name,
            result=result,
            seats=tuple(seat.record for seat in seats.by_tier.values()),
            generated=seats.generated,
            reused=seats.reused,
            dollars=seats.purse.spent or None,
            notices=(*seats.notices, *situation.notices, *left_aside),
        )


def _checker_of(adversary: Member, named: Sequence[Member], setup: Setup) -> Member:
    name = adversary.persona.lifecycle.checked_by or ""
    place = f"{adversary.place}, slot `lifecycle`"
    checker = next((member for member in named if member.persona.name == name), None)
    try:
        checker = checker or find_member(name, setup.home, setup.store)
    except PersonaError as error:
        raise PersonaError(
            f"{place}: `checked_by` names {error} If it is in a file, add that with --persona."
        ) from error
    if checker.persona.identity == adversary.persona.identity:
        raise PersonaError(f"{place}: it cannot check its own output. Name another reviewer.")
    return checker


def _left_aside(
    situation: Situation, group: Group, named: Sequence[Member], asked: Sequence[Member]
) -> Iterator[str]:
    for member in named:
        if member not in asked:
            yield (
                f"{member.persona.name} was not asked: this went to the {group.title()} group, "
                f"for which {asked[0].persona.name} answers."
            )
    if group == "guardian" and situation.about:
        yield (
            "The Guardian screens only the message, not the files in --about. To screen one, run: "
            "offbook panel ask - --group guardian < FILE"
        )
    if group == "guardian" and asked[0].persona.grounding.lookups:
        yield "A Guardian makes no look-ups, so that it is asked just as it was measured."
