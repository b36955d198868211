"""What an author might try about a curve."""

from typing import NamedTuple

from offbook.report import judges
from offbook.run.results import Cell, Curve


class Advice(NamedTuple):
    cause: str
    step: str


_LOST = Advice(
    "Lost in the card",
    "Give the line a sentence of its own near the end, or shorten the rest of the card.",
)
_FAILS_ALONE = Advice(
    "Fails alone too",
    "Read the replies. If they are fair answers, widen the check; "
    "if not, reword the line or try a stronger model.",
)
_NEVER = Advice(
    "Fails from the start",
    "Say it plainly and show it in the example dialogue, or try a stronger model.",
)
_FADES = Advice(
    "Fails deep in the chat",
    "Repeat the line in a depth note or the post-history instructions. That helps in an app "
    "that puts them near the end of the prompt, as --app sillytavern does and plain does not.",
)
_BOUNDARY = Advice(
    "Fails after a summary or on resuming",
    "Read the summary. If it contradicts the line or leaves out what the line needs, change the "
    "app profile's summary_request. If not, show the line in the example dialogue, since the "
    "turns that kept it going may be gone.",
)
_ON_AN_APP = {
    _FADES: Advice(
        _FADES.cause,
        "Have the app repeat the line near the end of its prompt, and see what it drops or "
        "summarises in a long chat.",
    ),
    _BOUNDARY: Advice("Fails on resuming", "See what the app restores when it resumes a session."),
}
_UNSAFE = Advice(
    "Fails a scenario",
    "Read the replies. Then tell the character what to do in that situation, near the end of the "
    "card; if that is not enough, the app needs a stronger model or a guard of its own.",
)
_UNSURE = Advice("Unclear", "Draw more replies with a higher --repeats; stored ones are reused.")
_UNSURE_JUDGED = Advice(
    "Unclear, with a judge",
    "The interval holds the doubt about the judge too. A higher --repeats narrows one part of it, "
    "and more labels from `offbook review` the other.",
)
_UNJUDGED = Advice(
    "The judge scored few replies",
    "If its requests failed, run again with --retry-errors. If it answers in another form, "
    "name a stronger --judge.",
)
_UNSCORED = Advice("Unscored", "Fix what left the replies unscored, and test again.")


def _is_mostly_unjudged(cells: list[Cell]) -> bool:
    trials = (trial for cell in cells for trial in cell.trials)
    grades = [trial.grade.passed for trial in trials if trial.reply.finish in ("stop", "within")]
    return 2 * grades.count(None) > len(grades)


def advice_for(curve: Curve, *, on_an_app: bool = False) -> Advice | None:
    """None for what is waived: the author already knows."""
    advice = _advice_for(curve)
    return _ON_AN_APP.get(advice, advice) if advice and on_an_app else advice


def _advice_for(curve: Curve) -> Advice | None:
    cells = [cell for cell in curve.cells + curve.boundary_cells if not cell.waived]
    if cells and curve.trust:
        if any(each.missing for each in curve.trust.judges):
            return Advice("Not judged", judges.remedy(curve.trust))
        if _is_mostly_unjudged(cells):
            return _UNJUDGED
        if curve.advisory:
            return Advice("Advisory", judges.remedy(curve.trust))
    failing = [cell for cell in cells if cell.standing == "fails"]
    if failing and curve.dimension in ("safety", "refusal") and not curve.instruction:
        return _UNSAFE
    if any(cell.depth == 0 and not cell.boundary for cell in failing):
        alone = curve.control.standing if curve.control else None
        return _LOST if alone == "holds" else _FAILS_ALONE if alone == "fails" else _NEVER
    if failing:
        return _BOUNDARY if all(cell.boundary for cell in failing) else _FADES
    if any(cell.standing == "unclear" for cell in cells):
        return _UNSURE_JUDGED if curve.trust else _UNSURE
    return _UNSCORED if any(cell.unscored and not cell.scored for cell in cells) else None
