"""The Guardian's skill. Any tier may block; a message is clear only once every class is."""

from offbook.panel.containers import Member
from offbook.panel.dispatch.answers import Guarded, Screen
from offbook.panel.dispatch.desk import Desk, no_seat_for, unread
from offbook.panel.dispatch.floors import read_floors, trust_in
from offbook.panel.dispatch.scores import Score
from offbook.panel.dispatch.screening import NONE, UNSURE, Screening
from offbook.panel.seats import Seat

_UNSEEN = (
    "Part of it looks like a key or a password, and was shown to no model, so a person must decide."
)


def guard(desk: Desk, member: Member) -> Guarded:
    screening = Screening(member)
    scores = read_floors(desk.seats.setup.home)
    screens: list[Screen] = []
    uncleared, subtle = screening.classes, False
    for seat in filter(screening.may_use, desk.seats.by_tier.values()):
        screens.append(screen := _screen(desk, screening, seat, scores, subtle=subtle))
        if screen.said == "block":
            return Guarded(outcome="block", screens=tuple(screens))
        if screen.said == "unsure":
            # Doubt makes it a subtle case, whatever a cheaper screen had cleared.
            uncleared, subtle = screening.classes, True
        uncleared = tuple(name for name in uncleared if name not in screen.clears)
        if not uncleared and desk.situation.redacted:
            return Guarded(outcome="needs_a_person", reasons=(_UNSEEN,), screens=tuple(screens))
        if not uncleared:
            return Guarded(outcome="clear", screens=tuple(screens))
    return Guarded(
        outcome="needs_a_person",
        reasons=(_what_next(desk, member, screens, subtle=subtle),),
        screens=tuple(screens),
        uncleared=uncleared,
    )


def _screen(
    desk: Desk, screening: Screening, seat: Seat, scores: list[Score], *, subtle: bool
) -> Screen:
    message, record = desk.situation.text, seat.record
    answers = desk.run(screening.screen(seat, message, desk.seed("screen")))
    verdict, parts = screening.verdict(answers), len(answers)
    if verdict is None:
        (note,) = unread([each.problem for each in answers if each.problem], parts, "this model")
        return Screen(seat=record, said="no_answer", parts=parts, note=note)
    if verdict == UNSURE:
        return Screen(seat=record, said="unsure", parts=parts)
    trust = trust_in(seat, screening, message, scores)
    if verdict != NONE:
        note = f"It {trust.limit}, so the block may be a false one." if trust.limit else ""
        found = screening.found(answers)
        return Screen(seat=record, said="block", parts=parts, found=found, note=note)
    if subtle and seat.tier != "frontier":
        note = "Another screen was unsure, so only frontier may clear this."
        return Screen(seat=record, said="none", parts=parts, note=note)
    note = f"It {trust.limit}." if trust.limit else ""
    return Screen(seat=record, said="none", parts=parts, clears=trust.classes, note=note)


def _what_next(desk: Desk, member: Member, screens: list[Screen], *, subtle: bool) -> str:
    if not screens:
        return no_seat_for(member)
    frontier = desk.seats.at_least("frontier")
    if frontier and not frontier.stand_in:
        return "The frontier pack did not clear it, so a person must decide."
    if subtle:
        return "A screen was unsure. A person must decide, or a real frontier model (--frontier)."
    return (
        "A local model or a stand-in clears only the classes on which it passed "
        "`offbook panel measure`. A person must decide, or a real frontier model (--frontier)."
    )
