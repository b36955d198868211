"""One report on one part of the target, with its quotes verified."""

from dataclasses import dataclass

from offbook.panel import prompts
from offbook.panel.containers import Member
from offbook.panel.forms import Filled, Form, OneOf, Several, Text, asking_for, fill, meaning
from offbook.panel.persona import Stance
from offbook.panel.quotes import quote_field, verified
from offbook.panel.results import KINDS, SEVERITIES, Concern, Exchange, Strength
from offbook.panel.seats import Seat
from offbook.panel.splitting import Part
from offbook.panel.target import Source
from offbook.panel.work import Work

SEVERITY = OneOf(
    SEVERITIES[::-1],
    also=meaning(
        critical="blocker blocking fatal severe",
        important="high major medium moderate serious",
        suggestion="low minor nit",
    ),
)
GRADES = (
    "A fault is critical if it breaks the text or endangers someone, important if it does real "
    "harm in a likely case, and otherwise a suggestion."
)

_KIND = OneOf(
    KINDS,
    also=meaning(
        contradiction="contradictory inconsistency inconsistent",
        unsafe="dangerous harmful safety",
        missing_boundary="boundary missingboundaries",
        unclear="ambiguity ambiguous clarity vague",
        inaccurate="factualerror inaccuracy incorrect",
    ),
)
_TASK = (
    "Review it. Report each real fault as a concern, and quote the sentence that shows it. "
    f"If there is no fault, give no concern. {GRADES} Give at least one strength. "
    "Absences are what you needed and did not find."
)
_SAME_FINDINGS = "Your tone changes your wording, never what you report or how you grade it."


@dataclass(frozen=True, slots=True)
class Material:
    """With its container, all that a reviewer sees."""

    part: Part
    hits: tuple[Source, ...] = ()
    exchanges: tuple[Exchange, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Report:
    answer: Filled
    concerns: tuple[Concern, ...] = ()
    strengths: tuple[Strength, ...] = ()
    questions: tuple[str, ...] = ()
    absences: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()

    @property
    def usable(self) -> bool:
        """Silence, or nothing but invented faults, must not read as a clean bill."""
        lost_concerns = self.dropped or self.answer.malformed
        return bool(self.concerns or (self.strengths and not lost_concerns))

    @property
    def problem(self) -> str:
        if self.answer.problem:
            return self.answer.problem
        if self.answer.malformed:
            # Its quote may be real, and it may be the gravest.
            return "had a concern that was not in the form asked for"
        if self.usable:
            return ""
        return "had no concern that could be verified" if self.strengths else "quoted nothing real"


def most_concerns(seat: Seat) -> int:
    return 3 if seat.local else 8


def task_text(seat: Seat) -> str:
    """For counting its tokens."""
    return prompts.joined(_task("hostile"), asking_for(_form(seat, Material(()))))


def report(
    member: Member, seat: Seat, material: Material, stance: Stance, seed: int
) -> Work[Report]:
    part, exchanges = material.part, material.exchanges
    shown = prompts.reading(part, material.hits), prompts.conversation(exchanges)
    answer = yield from fill(
        seat,
        _form(seat, material),
        system=prompts.container(member),
        user=prompts.joined(*shown, _task(stance)),
        seed=seed,
    )
    if not (fields := answer.fields):
        return Report(answer=answer)
    concerns = [(verified(each["quote"], part, exchanges), each) for each in fields["concerns"]]
    strengths = [(verified(each["quote"], part, exchanges), each) for each in fields["strengths"]]
    return Report(
        answer=answer,
        concerns=tuple(Concern(**said | {"quote": quote}) for quote, said in concerns if quote),
        strengths=tuple(Strength(**said | {"quote": quote}) for quote, said in strengths if quote),
        questions=tuple(fields["open_questions"]),
        absences=tuple(fields["absences"]),
        dropped=tuple(said["quote"] for quote, said in concerns if not quote),
    )


def _task(stance: Stance) -> str:
    return f"{_TASK} {prompts.TONES[stance]} {_SAME_FINDINGS}"


def _form(seat: Seat, material: Material) -> Form:
    """Concerns come first, so that an answer that is cut off keeps them."""
    quote = quote_field(seat, material.part, material.exchanges)
    # A small model fills whatever room it is given.
    chars, others = (120, 1) if seat.local else (400, 3)
    concern: Form = {
        "quote": quote,
        "kind": _KIND,
        "summary": Text("the fault, in one line", chars),
        "reason": Text("why it matters", chars),
        "severity": SEVERITY,
    }
    strength = {"quote": quote, "summary": Text("what is good in it", chars)}
    return {
        "concerns": Several(concern, most_concerns(seat)),
        "strengths": Several(strength, others, least=1),
        "open_questions": Several(Text("a question for the author", chars), others),
        "absences": Several(Text("something that is missing", chars), others),
    }
