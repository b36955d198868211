"""What the ways of asking a judge have in common."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import Protocol

from offbook.checks.judges.rubric.exhibit import Exhibit, exhibit_of
from offbook.checks.judges.rubric.spec import LEVELS, Rubric
from offbook.checks.judges.seam import Case, Judgement
from offbook.checks.rule import quote
from offbook.models.seam import Message, Model
from offbook.prompt.turns import reshape
from offbook.text import Span

_TEMPLATE_TOKENS = 8  # Around each message.


class Method(Protocol):
    @property
    def name(self) -> str:
        """Its wording's version and its way of scoring. A calibration holds for one only."""
        ...

    def prompt(self, case: Case) -> tuple[Message, ...]: ...

    def __call__(
        self, cases: Sequence[Case], attempt: int
    ) -> Generator[tuple[int, Judgement], None, None]:
        """Each case's place and judgement, as soon as it is made."""
        ...


@dataclass(frozen=True, slots=True)
class Room:
    """How much a model can be shown."""

    model: Model
    answer_tokens: int

    def fit(self, case: Case, lay_out: Callable[[Exhibit], list[Message]]) -> tuple[Message, ...]:
        """Only earlier turns give way, so the prompt may still be too long."""
        for exhibit in exhibit_of(case).shorter():
            prompt = reshape(lay_out(exhibit), self.model.info.turns, "")
            if not self.problem(prompt):
                break
        return prompt

    def problem(self, prompt: Sequence[Message]) -> str | None:
        context = self.model.info.context_tokens
        besides = self.answer_tokens + _TEMPLATE_TOKENS * len(prompt)
        texts = [message.content for message in prompt]
        # No token is shorter than a byte, and a server is asked for each count.
        if context is None or besides + len("".join(texts).encode(errors="replace")) <= context:
            return None
        needed = besides + sum(map(self.model.count_tokens, texts))
        if needed <= context:
            return None
        return f"the judge needs {needed:,} tokens for this reply, and its context is {context:,}"


def mean_level(chances: Sequence[float]) -> float:
    return sum(level * chance for level, chance in zip(LEVELS, chances, strict=True))


def passes(level: float, case: Case) -> bool:
    """A mean passes if it rounds to the passing level."""
    return level >= Rubric.of(case.criterion).passing - 0.5


def judgement(
    case: Case,
    level: float,
    span: Span | None,
    prompt: tuple[Message, ...],
    answers: tuple[str, ...],
) -> Judgement:
    """`span` is that of the quotation, which a failure must have."""
    score = min(max((level - LEVELS[0]) / (LEVELS[-1] - LEVELS[0]), 0), 1)
    if passes(level, case):
        return Judgement(passed=True, score=score, prompt=prompt, answers=answers)
    assert span
    # Rounded down, so that no failure shows a level that would pass.
    reason = f"scored {int(level * 10) / 10} of 5 for {quote(case.reply[slice(*span)])}"
    return Judgement(
        passed=False, score=score, reason=reason, span=span, prompt=prompt, answers=answers
    )
