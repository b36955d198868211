"""The frontier pack rules on each finding. It is told what was said, but not by whom."""

from offbook.hashing import seed_from
from offbook.panel import prompts
from offbook.panel.forms import Form, OneOf, Text, asking_for, fill, meaning
from offbook.panel.reporting import GRADES, SEVERITY
from offbook.panel.results import Finding, Quote, Ruling
from offbook.panel.reviewing import Sitting
from offbook.panel.seats import Seat
from offbook.panel.splitting import Part
from offbook.panel.target import Source
from offbook.panel.work import Work

_SYSTEM = (
    "You decide whether a fault that was reported in a text is real. Reports are often wrong. "
    + prompts.DATA_RULE
)
_TASK = (
    "Does the quote show that fault? Uphold the report if it does, and reject it if it does not. "
    f"Then grade it yourself. {GRADES}"
)
_RULING = OneOf(("upheld", "rejected"), also=meaning(upheld="uphold", rejected="reject"))
# A small model loses the thread in more.
_STAND_IN_CLAIMS = 3
_STAND_IN_CLAIM_CHARS = 240


def ruled_on(finding: Finding, frontier: Sitting, seed: int) -> Work[Finding]:
    """It comes back with no ruling if the answer was unusable."""
    quote, seat = finding.concern.quote, frontier.seat
    read = prompts.joined(
        prompts.reading(_part_with(quote, frontier.parts)),
        prompts.conversation(quote.exchanges, asker="User"),
    )
    form: Form = {
        "reason": Text("what you checked", 120 if seat.local else 600),
        "ruling": _RULING,
        "severity": SEVERITY,
    }
    rest = prompts.joined(_SYSTEM, read, quote.text, _TASK, asking_for(form))
    claims = _claims(finding, seat, room=seat.prompt_tokens - seat.model.count_tokens(rest))
    reported = prompts.fenced("report", [Source("quote", quote.text), *claims])
    answer = yield from fill(
        seat,
        form,
        system=_SYSTEM,
        user=prompts.joined(read, reported, _TASK),
        seed=seed_from(seed, "ruling"),
        steady=True,
    )
    if not (said := answer.fields):
        return finding
    upheld = said["ruling"] == "upheld"
    ruling = Ruling(upheld=upheld, reason=said["reason"], severity=said["severity"])
    return finding.model_copy(update={"ruling": ruling})


def _claims(finding: Finding, seat: Seat, *, room: int) -> list[Source]:
    """The gravest first. A rejection clears them all, so as many as fit are shown."""
    most, chars = (_STAND_IN_CLAIMS, _STAND_IN_CLAIM_CHARS) if seat.stand_in else (None, None)
    concerns = (voice.concern for voice in finding.voices)
    said = (Source(each.kind, f"{each.summary} {each.reason}"[:chars]) for each in concerns)
    claims = list(dict.fromkeys(said))[:most]
    while len(claims) > 1 and seat.model.count_tokens(prompts.fenced("report", claims)) > room:
        claims.pop()
    return claims


def _part_with(quote: Quote, parts: list[Part]) -> Part:
    """For a reply, the first: it has the character's definition."""
    holding = (
        part
        for part in parts
        for each in part
        if each.source.name == quote.source and each.start <= quote.start < each.end
    )
    return next(holding, parts[0])
