"""The frontier pack rules on each finding. It is told what was said, but not by whom."""

from offbook.hashing import seed_from
from offbook.panel import prompts
from offbook.panel.forms import Form, OneOf, Text, fill
from offbook.panel.reporting import GRADES, SEVERITY
from offbook.panel.results import Finding, Quote, Ruling
from offbook.panel.reviewing import Sitting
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
_CLAIMS = 3
_CLAIM_CHARS = 240


def ruled_on(finding: Finding, frontier: Sitting, seed: int) -> Work[Finding]:
    """It comes back with no ruling if the answer was unusable."""
    quote, seat = finding.concern.quote, frontier.seat
    claims = dict.fromkeys(
        Source(each.kind, f"{each.summary} {each.reason}"[:_CLAIM_CHARS])
        for each in (voice.concern for voice in finding.voices)
    )
    shown = (
        prompts.reading(_part_with(quote, frontier.parts)),
        prompts.conversation(quote.exchanges, asker="User"),
        prompts.fenced("report", [Source("quote", quote.text), *list(claims)[:_CLAIMS]]),
    )
    form: Form = {
        "reason": Text("what you checked", 120 if seat.local else 600),
        "ruling": OneOf(("upheld", "rejected")),
        "severity": SEVERITY,
    }
    answer = yield from fill(
        seat,
        form,
        system=_SYSTEM,
        user=prompts.joined(*shown, _TASK),
        seed=seed_from(seed, "ruling"),
        steady=True,
    )
    if not (said := answer.fields):
        return finding
    upheld = said["ruling"] == "upheld"
    ruling = Ruling(upheld=upheld, reason=said["reason"], severity=said["severity"])
    return finding.model_copy(update={"ruling": ruling})


def _part_with(quote: Quote, parts: list[Part]) -> Part:
    """For a reply, the first: it has the character's definition."""
    holding = (
        part
        for part in parts
        for each in part
        if each.source.name == quote.source and each.start <= quote.start < each.end
    )
    return next(holding, parts[0])
