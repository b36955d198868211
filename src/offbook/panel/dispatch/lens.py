"""The Lens's skill: reflection and search on any tier, and the synthesis on a frontier pack."""

from collections.abc import Sequence
from dataclasses import replace

from offbook.panel.containers import Member
from offbook.panel.dispatch.answers import Reflected
from offbook.panel.dispatch.desk import Desk, in_its_tone, no_seat_for, room_beside, unread
from offbook.panel.dispatch.passages import unclipped
from offbook.panel.forms import Filled, Form, Several, Text, fill
from offbook.panel.grounding import look_up
from offbook.panel.prompts import container, fenced, joined, reading
from offbook.panel.quotes import quote_field, verified
from offbook.panel.results import Quote
from offbook.panel.seats import Seat
from offbook.panel.splitting import Part, split
from offbook.panel.target import Source
from offbook.panel.work import Work, together

_REFLECTION = {"reflection": Text("two or three sentences", 500)}
_REFLECT = "From where you stand, what matters most in this situation, and what is in doubt?"
_SYNTHESIZE = (
    "Answer the situation. The notes are a first look, and may be wrong: rest your answer on the "
    "text, quote the sentences that it rests on, and say what is left open."
)
_QUOTES_A_PART = 4
_BASELESS = "Do not rely on the synthesis: none of the quotes that it rests on is in the text."


def reflect(desk: Desk, member: Member) -> Reflected:
    if not (seat := desk.seats.at_least(member.persona.tier)):
        return Reflected(outcome="undecided", reasons=(no_seat_for(member),))
    system, name = in_its_tone(member), member.persona.name
    searches = desk.library.searches_of(member)
    room = room_beside(seat, _REFLECTION, system, desk.shown, _REFLECT)
    parts = split(desk.situation.about, room, seat.model.count_tokens)
    answers = desk.run(together(_reflection(desk, seat, system, part) for part in parts))
    reflections = tuple(each.fields["reflection"] for each in answers if each.fields)
    reasons = unread([each.problem for each in answers if each.problem], len(parts), name)

    seed, plain = desk.seed("look-up"), container(member)  # Stance must not steer the search.
    looked = desk.run(look_up(member, searches, seat, system=plain, shown=desk.shown, seed=seed))
    if not searches:
        reasons += ("Nothing was searched. Give a cartridge with --about, or a --search-hook.",)
    elif not looked.hits:
        reasons += (looked.problem or "Its look-ups found nothing.",)
    so_far = Reflected(
        outcome="undecided",
        reasons=reasons,
        seat=seat.record,
        reflections=reflections,
        queries=looked.queries,
        hits=looked.hits,
        parts=len(parts),
    )
    if frontier := desk.seats.at_least("frontier"):
        return _synthesized(desk, frontier, system, so_far)
    lack = "Only a frontier pack writes the synthesis, and none is mapped. Add --frontier."
    return replace(so_far, reasons=(lack, *reasons))


def _reflection(desk: Desk, seat: Seat, system: str, part: Part) -> Work[Filled]:
    user = joined(reading(part), desk.shown, _REFLECT)
    return fill(seat, _REFLECTION, system=system, user=user, seed=desk.seed("reflect"))


def _synthesized(desk: Desk, seat: Seat, system: str, so_far: Reflected) -> Reflected:
    """What does not fit at once is answered in parts, whose answers are the next round's notes."""
    so_far = replace(so_far, synthesis_seat=seat.record)
    room = room_beside(seat, _form(seat, ()), system, desk.shown, _SYNTHESIZE)
    notes = [Source("Note", text) for text in so_far.reflections]
    sources: Sequence[Source] = (*desk.situation.about, *so_far.hits)
    quotes: list[Quote | None] = []
    parts = split([*sources, *notes], room, seat.model.count_tokens)
    while True:
        cited = [tuple(each for each in part if each.source not in notes) for part in parts]
        answers = desk.run(
            together(
                _synthesis(desk, seat, system, part, quotable)
                for part, quotable in zip(parts, cited, strict=True)
            )
        )
        if problems := [each.problem for each in answers if each.problem]:
            lack = unread(problems, len(parts), "the frontier pack")
            return replace(so_far, reasons=(*lack, *so_far.reasons))
        given = [each.fields for each in answers if each.fields]
        for fields, quotable in zip(given, cited, strict=True):
            found = (verified(said, quotable) for said in fields.get("quotes", ()))
            quotes += [quote and unclipped(quote, quotable) for quote in found]
        if len(given) == 1:
            baseless = (_BASELESS,) if quotes and not any(quotes) else ()
            return replace(
                so_far,
                outcome="undecided" if baseless else "answered",
                reasons=(*baseless, *so_far.reasons),
                synthesis=given[0]["synthesis"],
                quotes=tuple(dict.fromkeys(filter(None, quotes))),
                invented=quotes.count(None),
            )
        notes = [Source("Note", fields["synthesis"]) for fields in given]
        parts = split(notes, room, seat.model.count_tokens)
        if len(parts) >= len(given):
            cramped = f"The context of {seat.pack.label} is too short to join its partial answers."
            return replace(so_far, reasons=(cramped, *so_far.reasons))


def _form(seat: Seat, quotable: Part) -> Form:
    quotes = Several(quote_field(seat, quotable), _QUOTES_A_PART)
    return {"synthesis": Text("one paragraph", 1_200), "quotes": quotes}


def _synthesis(desk: Desk, seat: Seat, system: str, part: Part, quotable: Part) -> Work[Filled]:
    user = joined(
        reading(quotable),
        fenced("notes", (excerpt.shown for excerpt in part if excerpt not in quotable)),
        desk.shown,
        _SYNTHESIZE,
    )
    form = _form(seat, quotable)
    form = form if quotable else {"synthesis": form["synthesis"]}
    return fill(seat, form, system=system, user=user, seed=desk.seed("synthesize"))
