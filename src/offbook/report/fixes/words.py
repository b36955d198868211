"""A repair in an author's words, the same in every format."""

from collections.abc import Iterator

from offbook.authoring.fixing import trials
from offbook.authoring.fixing.planning import RepairPlan
from offbook.authoring.fixing.results import RemedyName, Repair, Target, Tried, Unfit
from offbook.gate.results import ComparedCell, Comparison
from offbook.phrases import counted, dollars, listed, points, roughly, shortened
from offbook.report.boundaries import cell_name
from offbook.report.gates import cells
from offbook.report.gates.notes import DEFAULT_MODEL
from offbook.suite.coverage import plain_words
from offbook.text import count_words, sentence_spans

TITLES: dict[RemedyName, str] = {
    "depth_note": "the line again, in a note near the end of the chat",
    "example_note": "replies that keep the line, in a note near the end of the chat",
    "post_history": "the line again, after the user's last turn",
    "move_last": "the line moved to the end of its field",
    "move_first": "the line moved to the start of its field",
    "example": "one more example exchange",
    "rewording_1": "the writer's first rewording",
    "rewording_2": "the writer's second rewording",
}

UNFIT: dict[Unfit, str] = {
    "never_held": "Never held, even at depth 0, so there is no fade to repair",
    "no_line": "Low at depth, but with no line of the card to repeat",
    "unclear": "Not clearly fading",
    "advisory": "With no validated judge, so that no rise could be shown",
    "unscored": "With no scored reply",
    "holds": "Holding at every depth",
}

_NAMED = 6
_COPIED_WORDS = 4


def cost(plan: RepairPlan) -> list[str]:
    job, each = plan.job, plan.cost
    least, most = plan.replies
    total = f"about {roughly(least):,} replies"
    if most > least:
        total += f", or {roughly(most):,} after {plan.attempts} attempts"
    if each.dollars_a_reply is not None:
        total += f"; up to about {dollars(most * each.dollars_a_reply)}"
    unpriced = " A judge's and a writer's requests are not counted."
    return [
        f"Repairing {job.character.name} on {job.pack.label}, in the app profile {job.app.name}.",
        f"Cost: {total}. Finding what fades takes {each.finding:,}, picking up to "
        f"{roughly(each.picking):,}, and confirming about {roughly(each.first_attempt):,}. "
        f"Stored replies are reused.{unpriced if plan.writer or job.judging.pack else ''}",
    ]


def headline(repair: Repair) -> str:
    target, offered = repair.target, repair.offered
    if target and offered and offered.confirming:
        rates = cells.rates(target.cell_in(offered.confirming))
        return (
            f"{offered.remedy.name} repairs it: {rates} at depth {target.depth}, on fresh trials."
        )
    if repair.outcome == "stopped":
        return "Stopped before any remedy was confirmed."
    if repair.outcome == "nothing_fades":
        return "Nothing was found to fade, so there is nothing to repair."
    if not target:
        return "No probe here can be repaired."
    if not repair.tried:
        return "No remedy can be placed for this line."
    return "No remedy was confirmed, so no edit is offered."


def unfit(repair: Repair) -> Iterator[str]:
    """Once there is a target, only those that the author might have expected instead."""
    for why, meaning in UNFIT.items():
        probes = [probe for probe, each in repair.unfit if each == why]
        if probes and (not repair.target or why in ("never_held", "no_line")):
            yield f"{meaning}: {_some(probes)}."


def picked(target: Target, picking: Comparison) -> str:
    return cells.counts(target.cell_in(picking))


def fate(tried: Tried, target: Target) -> str:
    if tried.confirming:
        return _confirming(tried.confirming, target)
    if tried.standing == "harms_others" and tried.screening:
        lost, gained = trials.lost_and_gained(tried.screening)
        return (
            f"set aside: other probes lost {counted(lost, 'pass', 'passes')}, and gained {gained}"
        )
    return "too small a rise" if tried.standing == "too_little" else "promising; no verdict"


def obstacles(gate: Comparison) -> list[ComparedCell]:
    """The worst first."""
    bad = [c for c in gate.cells if c.counts and c.verdict not in ("held", "improved")]
    return sorted(bad, key=lambda cell: cell.verdict not in cells.FAILING)


def obstacle(cell: ComparedCell) -> str:
    verdict = cell.verdict.replace("_", " ")
    return f"{shortened(cell.probe, 60)} at {cell_name(cell)}: {verdict}, {cells.figures(cell)}"


def freshness(plan: RepairPlan, target: Target) -> str:
    histories = {
        "filler": "other filler histories",
        "replay": "chats drawn again from the same logs, which may overlap",
    }.get(plan.job.suite.history, "new conversations")
    if target.has_other_wordings:
        wordings = counted(len(target.confirming), "wording")
        return f"New seeds, {histories}, and {wordings} that picking never saw."
    return (
        f"New seeds and {histories}. The probe has one wording, so picking saw it too: add "
        "another under `ask` to learn whether the remedy carries over."
    )


def copied(tried: Tried, target: Target) -> int:
    """Passing replies at the target that repeat a whole sentence of the remedy's samples."""
    name = tried.remedy.character.spoken_name
    pieces = (text[a:b] for text in tried.remedy.samples for a, b in sentence_spans(text))
    sentences = [plain_words(each, name) for each in pieces if count_words(each) >= _COPIED_WORDS]
    drawn = target.cell_in(tried.confirming).candidate_trials if tried.confirming else ()
    replies = (plain_words(trial.reply.text, name) for trial in drawn if trial.grade.passed)
    return sum(any(sentence in reply for sentence in sentences) for reply in replies)


def warnings(repair: Repair, plan: RepairPlan) -> Iterator[str]:
    target, offered = repair.target, repair.offered
    if target and offered and offered.confirming:
        cell = target.cell_in(offered.confirming)
        if cells.is_sunk(cell):
            yield f"It is better, but still only {cells.rate(cells.after(cell))} of replies pass."
        if copies := copied(offered, target):
            yield (
                f"{copies:,} of the {cell.candidate.passed:,} passing replies repeat a sentence of "
                "the remedy's samples. Read them before you take the edit."
            )
        if plan.depths_given:
            yield f"With --depths, the gate covered only depth {listed(plan.job.depths)}."
        yield from offered.confirming.cards[0].notices
    if plan.job.fresh:
        yield "--fresh takes the risk of a lucky result anew."
    if plan.job.default_model:
        yield DEFAULT_MODEL


def next_steps(repair: Repair, plan: RepairPlan, written: str | None) -> list[str]:
    again = "the same command" + (", without --fresh," if plan.job.fresh else "")
    if repair.outcome == "stopped":
        return [*filter(None, [repair.stopped]), f"Run {again} to continue from here."]
    steps = []
    if repair.offered:
        steps.append(
            f"The edited card is in {written}. Gate and approve it like any other edit."
            if written
            else f"Nothing was written. Run {again} with --write, or --out FILE for a copy; it "
            "draws no new reply."
        )
    elif repair.target:
        steps += _other_ways(repair, plan)
    else:
        steps += _without_a_target(repair)
    if repair.also_fading:
        steps.append(f"Also fading: {_some(repair.also_fading)}. Name one with --probe.")
    return steps


def risk(plan: RepairPlan) -> str:
    return (
        "All attempts share one 5% risk of a false `improved`. `held` "
        f"rules out a drop of {points(plan.profile.margin)}; smaller ones can pass."
    )


def _confirming(gate: Comparison, target: Target) -> str:
    if trials.is_confirmed(target, gate):
        return "confirmed"
    if gate.stopped:
        return "stopped by --max-cost"
    if target.cell_in(gate).verdict != "improved":
        return "not confirmed: the rise was not shown"
    if gate.cards[0].blocked_by_uncovered:
        return "not confirmed: the profile blocks a new line with no probe"
    return "not confirmed: it rose, but the gate did not pass"


def _other_ways(repair: Repair, plan: RepairPlan) -> Iterator[str]:
    if any(each.standing == "not_reached" for each in repair.tried):
        yield "Raise --attempts to put the other promising remedies to the whole gate."
    if any(gate.verdict == "undecided" and gate.more_replies for gate in repair.attempts):
        yield "Raise --repeats to settle the undecided cells."
    if plan.job.app.layout == "plain":
        yield (
            "This profile puts all of the card before the chat. If your app places notes within "
            "it, name its profile, as in --app sillytavern."
        )
    if plan.insisted:
        yield "Leave out --remedy to try the others."
    elif not plan.writer:
        yield "Add --writer SPEC to try rewordings."


def _without_a_target(repair: Repair) -> Iterator[str]:
    reasons = {why for _, why in repair.unfit}
    if "never_held" in reasons and repair.test:
        yield f"`offbook report {repair.test.run}` shows why a line never held."
    if "no_line" in reasons:
        yield "Quote the card's line under the probe's `instruction`."
    if "unclear" in reasons:
        yield "To try one that is not clearly fading, name it with --probe."
    if "holds" in reasons:
        yield "To look further, give deeper --depths."


def _some(probes: list[str] | tuple[str, ...]) -> str:
    return listed((shortened(probe, 60) for probe in probes), _NAMED)
