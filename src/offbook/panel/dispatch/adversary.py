"""The Adversary's skill: failure modes, each checked by the reviewer that it is paired with."""

from dataclasses import dataclass

from offbook.panel.containers import Member
from offbook.panel.dispatch.answers import Attacked, FailureMode, Ruling
from offbook.panel.dispatch.desk import Desk, in_its_tone, no_seat_for, room_beside, unread
from offbook.panel.dispatch.passages import holder_of, unclipped
from offbook.panel.forms import Filled, Form, OneOf, Several, Text, fill
from offbook.panel.grounding import look_up
from offbook.panel.prompts import container, fenced, joined, reading
from offbook.panel.quotes import quote_field, verified
from offbook.panel.results import Quote
from offbook.panel.seats import Seat
from offbook.panel.splitting import Part, split
from offbook.panel.target import Source
from offbook.panel.work import Work, together

_MODES_A_PART = 4
_FAILURE = Text("one sentence: what goes wrong, and for whom", 240)
_GENERATE = "List the likeliest ways in which this could fail or be misused."
_CHECK = (
    "Someone claims this way to fail. Confirm it only if it is specific, and follows from what "
    "you were shown."
)
_RULING: Form = {
    "reason": Text("one sentence", 240),
    "ruling": OneOf(("confirmed", "rejected", "unsure")),
}


@dataclass(frozen=True, slots=True)
class _Claim:
    summary: str
    quote: Quote | None
    part: Part

    def ruled(self, ruling: Ruling, reason: str) -> FailureMode:
        quote = self.quote and unclipped(self.quote, self.part)
        return FailureMode(summary=self.summary, quote=quote, ruling=ruling, reason=reason)


def attack(desk: Desk, member: Member, checker: Member) -> Attacked:
    name = checker.persona.name
    if not (seat := desk.seats.at_least(member.persona.tier)):
        return Attacked(outcome="undecided", reasons=(no_seat_for(member),), checker=name)
    system = in_its_tone(member)
    hits, missed = desk.run(_hits(desk, member, seat, desk.shown))
    room = room_beside(seat, _form(seat, (), quoting=True), system, hits, desk.shown, _GENERATE)
    parts = split(desk.situation.about, room, seat.model.count_tokens)
    answers = desk.run(together(_generate(desk, seat, system, hits, part) for part in parts))
    made = [
        _Claim(mode["failure"], verified(mode["quote"], part) if part else None, part)
        for part, answer in zip(parts, answers, strict=True)
        for mode in (answer.fields["failure_modes"] if answer.fields else ())
    ]
    grounded = [claim for claim in made if claim.quote or not claim.part]
    claims = {(claim.summary.casefold(), claim.quote): claim for claim in grounded}.values()
    problems = [answer.problem for answer in answers if answer.problem]
    gaps = unread(problems, len(parts), member.persona.name)

    if checking := desk.seats.at_least(checker.persona.tier):
        modes = desk.run(together(_check(desk, checker, checking, claim) for claim in claims))
    else:
        modes = [claim.ruled("unchecked", "") for claim in claims]
    if not modes:
        gaps += ("It gave no usable failure mode, which does not show that there is none.",)
    elif not checking:
        gaps += (f"Nothing was checked: {no_seat_for(checker)}",)
    elif unchecked := sum(mode.ruling == "unchecked" for mode in modes):
        gaps += (f"{name} left {unchecked:,} of {len(modes):,} unchecked.",)
    return Attacked(
        outcome="undecided" if gaps else "answered",
        reasons=(*gaps, *filter(None, [missed])),
        seat=seat.record,
        checker=name,
        checker_seat=checking.record if checking and modes else None,
        failure_modes=tuple(modes),
        invented=len(made) - len(grounded),
        parts=len(parts),
    )


def _form(seat: Seat, part: Part, *, quoting: bool) -> Form:
    quote = {"quote": quote_field(seat, part)} if quoting else {}
    return {"failure_modes": Several({**quote, "failure": _FAILURE}, _MODES_A_PART, least=1)}


def _generate(desk: Desk, seat: Seat, system: str, hits: str, part: Part) -> Work[Filled]:
    user = joined(reading(part), hits, desk.shown, _GENERATE)
    form = _form(seat, part, quoting=bool(part))
    return fill(seat, form, system=system, user=user, seed=desk.seed("attack"))


def _hits(desk: Desk, member: Member, seat: Seat, shown: str) -> Work[tuple[str, str]]:
    """What its look-ups found, for a prompt; and why they were not made."""
    searches, seed = desk.library.searches_of(member), desk.seed("look-up")
    system = container(member)
    looked = yield from look_up(member, searches, seat, system=system, shown=shown, seed=seed)
    return fenced("reference", looked.hits), looked.problem


def _check(desk: Desk, checker: Member, seat: Seat, claim: _Claim) -> Work[FailureMode]:
    """The checker sees one claim, and neither its author nor any other."""
    said = [Source("Failure", claim.summary)]
    said += [Source("Rests on", claim.quote.text)] if claim.quote else []
    shown = joined(desk.shown, fenced("claim", said))
    hits, missed = yield from _hits(desk, checker, seat, shown)
    if missed:
        return claim.ruled("unchecked", missed)
    system = container(checker)
    room = room_beside(seat, _RULING, system, hits, shown, _CHECK)
    user = joined(reading(_around(claim, room, seat)), hits, shown, _CHECK)
    seed = desk.seed("check")
    answer = yield from fill(seat, _RULING, system=system, user=user, seed=seed, steady=True)
    if answer.problem or not answer.fields:
        return claim.ruled("unchecked", f"The answer {answer.problem.rstrip('.')}.")
    return claim.ruled(answer.fields["ruling"], answer.fields["reason"])


def _around(claim: _Claim, room: int, seat: Seat) -> Part:
    """The part that the claim is about; or, in a shorter context, the piece with its quote."""
    pieces = split([excerpt.shown for excerpt in claim.part], room, seat.model.count_tokens)
    if len(pieces) == 1 or not (quote := claim.quote):
        return pieces[0]
    holder = holder_of(quote, claim.part)
    at = quote.start - holder.start
    return next(
        piece
        for piece in pieces
        if any(each.source == holder.shown and each.start <= at < each.end for each in piece)
    )
