"""A test's findings in an author's words: no depths, cells or intervals."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple, Protocol

from offbook.phrases import counted, listed
from offbook.report.boundaries import BOUNDARIES
from offbook.report.findings import Finding, by_course, every_cell
from offbook.report.headline import Headline
from offbook.run.results import Cell


class Place(Protocol):
    @property
    def depth(self) -> int: ...

    @property
    def boundary(self) -> str | None: ...


class State(NamedTuple):
    title: str
    one: str = ""
    """To follow "1"; likewise `many`."""
    many: str = ""


STATES = {
    "never_held": State("Never holds", "never holds", "never hold"),
    "fades": State("Fades", "fades", "fade"),
    "fails": State("Fails", "fails later on", "fail later on"),
    "lost": State("Gets lost", *(f"{v} lost after a summary or a break" for v in ("is", "are"))),
    "slips": State("Slips", "slips", "slip"),
    "unclear": State("Unclear", "is unclear", "are unclear"),
    "unscored": State("No result", "has no result", "have no result"),
    "advisory": State("Only a hint", "is only a hint", "are only hints"),
    "holds": State("Holds", "holds throughout", "hold throughout"),
    "not_run": State("Left out"),
    "uncovered": State("Not tested"),
}

HINT = "Only a model can grade this, and none has been checked, so it counts for nothing yet."

_STANDINGS = {
    "holds": "holds",
    "fails": "fails",
    "unclear": "unclear",
    "unscored": "no reply could be graded",
}

# By cause, in place of the advice that names a flag or a statistic.
_ADVICE = {
    "Fails alone too": "It fails even with nothing else in the card. If the replies are fair "
    "answers, the probe is too strict; if not, reword the line or try a stronger model.",
    "Lost in the card": "It works alone, so the rest of the card is crowding it out. Give it a "
    "sentence of its own near the end, or shorten the rest.",
    "Fails deep in the chat": "Repeat the line in the depth note or the post-history instructions. "
    "That helps in an app that puts them near the end of the prompt, as SillyTavern does and the "
    "plain app does not.",
    "Fails after a summary or on resuming": "Show the line in the example dialogue, since the "
    "turns that kept it going may be gone by then.",
    "Unclear": "Too few replies to tell. Test again with “A closer look”, which adds to these.",
    "Unclear, with a judge": "A model grades this, and makes mistakes. “A closer look” helps, and "
    "so does grading some replies yourself under Review.",
    "The judge scored few replies": "The model that grades this gave few answers. Test again, and "
    "those are asked for again.",
    "Advisory": HINT,
    "Unscored": "Open the replies that could not be graded: each says why.",
}


def when(places: Iterable[Place]) -> str:
    """As in "at the start and after 10 and 40 exchanges"."""
    depths = defaultdict(list)
    for place in places:
        depths[place.boundary].append(place.depth)
    said = []
    for boundary, at in depths.items():
        turn = f"{BOUNDARIES[boundary].when} " if boundary else ""
        said += [f"{turn}at the start"] if 0 in at else []
        if deep := [depth for depth in at if depth]:
            exchanges = f"{listed(deep)} exchange{'' if deep == [1] else 's'}"
            said.append(f"{turn}at {exchanges}" if boundary else f"after {exchanges}")
    return listed(said)


def among(places: Sequence[Place], tested: int) -> str:
    return "at every point tested" if len(places) == tested > 1 else when(places)


def course(finding: Finding) -> str:
    """As in "Holds at the start; fails after 10 exchanges"."""
    if finding.curve.advisory:
        return HINT
    alike = defaultdict(list)
    for cell in every_cell(finding.curve):
        alike[_STANDINGS[cell.standing] if cell.trials else "not asked yet"].append(cell)
    every = len(every_cell(finding.curve))
    said = (f"{standing} {among(cells, every)}" for standing, cells in alike.items())
    return "; ".join(said).capitalize() + "."


def after_its_state(finding: Finding) -> str:
    """Its course, without saying "Holds" twice."""
    said = course(finding)
    return said if ";" in said else said.removeprefix(f"{STATES[finding.group].title} ")


def figures(cell: Cell) -> str:
    if not cell.scored:
        nothing = _STANDINGS["unscored"] if cell.trials else "not asked yet"
        return f"{when([cell]).capitalize()}: {nothing}"
    ungraded = f", and {cell.unscored:,} could not be graded" if cell.unscored else ""
    replies = counted(cell.scored, "reply", "replies")
    return f"{when([cell]).capitalize()}: {cell.passed:,} of {replies} passed{ungraded}"


def verdict(headline: Headline, found: list[Finding]) -> str:
    """The report's headline, unless that speaks of judges."""
    groups = {finding.group for finding in found}
    if groups <= {"unscored", "advisory"}:
        return "No reply has a grade that counts, so nothing is known yet."
    if groups == {"holds", "advisory"}:
        return "Every line that could be graded for certain holds."
    return headline.verdict


def others(headline: Headline, found: list[Finding]) -> str:
    rest = [finding for finding in found if finding is not headline.finding]
    tally = [
        f"{len(some):,} {STATES[group].many if len(some) > 1 else STATES[group].one}"
        for group, some in by_course(rest).items()
    ]
    lines = counted(len(rest), "other line" if headline.finding else "line")
    return f"Of {lines} tested, {listed(tally)}." if rest else ""


def advice(finding: Finding) -> str | None:
    return finding.advice and _ADVICE.get(finding.advice.cause, finding.advice.step)


def moment(time: float | str) -> str:
    """On this machine's clock."""
    at = datetime.fromisoformat(time) if isinstance(time, str) else datetime.fromtimestamp(time)
    local = at.astimezone()
    return f"{local.day} {local:%b %Y, %H:%M}"
